"""Globs, static and undefined symbols, and names that no header declares."""

import json
import os
import subprocess

import pytest
from conftest import HASTY, each, unsanitized, x86_only

LONG = "long f(long x)"
UNDEFINED = "the symbol '{}' is used but not defined; name the file or the -l library"
both_compilers = pytest.mark.parametrize("cc", ["gcc", "clang"])


def shell(latput, *commands):
    for command in commands:
        subprocess.run(command.split(), cwd=latput.folder, check=True)


def returning(*names, storage="", value="x"):
    return "".join(f"{storage} long {name}(long x) {{ return {value}; }}\n" for name in names)


def timed(latput, *arguments, command="run", **options):
    results = latput.results(command, *arguments, *HASTY, **options)
    assert all(result["latency"] for result in results)
    return [result["name"] for result in results]


def refusal(latput, *arguments, command="run"):
    return latput(command, *arguments, *HASTY, status=2).stderr


def built(latput, form, source, flags="-O2"):
    """The operands that give latput SOURCE in some FORM."""
    latput.write("f.c", source)
    latput.write("other.c", "int other;")
    shell(latput, f"cc {flags} -fPIC -c f.c other.c", "ar cr libf.a other.o f.o", "cc -shared f.o -o f.so")
    return form.split()


@pytest.mark.parametrize("form", ["f.c", "f.o", "libf.a", "f.so", "-L. -lf"])
def test_a_glob_gives_functions_in_order_and_once(latput, form):
    code = built(latput, form, returning("f_16", "f_c", "f_8", "g_8") + "long f_data = 1;")
    assert timed(latput, LONG, *code, *each("-f", "f_c", "f_*", "f_8"), command="compare") == ["f_c", "f_8", "f_16"]


def test_a_glob_tells_files_apart(latput):
    latput.write("old.c", returning("f_a", "f_b"))
    latput.write("new.c", returning("f_a") + returning("f_b", "f_c", storage="static inline"))
    assert timed(latput, LONG, "old.c", "new.c", "-f", "f_?") == ["old.c:f_a", "new.c:f_a", "f_b", "f_c"]
    assert timed(latput, LONG, "old.c", "-f", "f_c", "-f", "new.c:f_[bc]") == ["f_c", "new.c:f_b"]


def test_a_glob_turns_to_the_c_library_last(latput):
    assert timed(latput, LONG, "-f", "l*abs") == ["labs", "llabs"]
    assert timed(latput, LONG, latput.write("f.c", returning("l_abs")), "-f", "l*abs") == ["l_abs"]


def test_globs_with_too_few_or_too_many_matches(latput):
    latput.write("f.c", returning(*(f"f_{n}" for n in range(65))))
    assert "no function in your code or the C library matches 'q_*'" in refusal(latput, LONG, "f.c", "-f", "q_*")
    assert "no function in f.c matches 'lab?'" in refusal(latput, LONG, "-f", "f.c:lab?")
    assert "limit of 64: 'f_*' matches 65" in refusal(latput, LONG, "f.c", "-f", "f_*")
    assert "at least two" in refusal(latput, LONG, "f.c", "-f", "f_64", "-f", "f_64*", command="compare")


STATICS = """
#include <stdlib.h>
static long s_unused(long x, long y) { return x * y; }
static inline long s_inline(long x, long y) { return x * y; }
static inline __attribute__((always_inline)) long s_always(long x, long y) { return x * y; }
inline long s_c99(long x, long y) { return x * y; }
__attribute__((noinline)) static long s_cloned(long x, long y) { return x * y; }
#define DEFINE(n) static long s_##n(long x, long y) { return x * y; }
DEFINE(macro)
long whole(long x, long y) { return x * y; }
long user(long x) { return s_cloned(3, x) + s_cloned(3, x + 1) + s_always(x, x); }
"""


@both_compilers
def test_static_functions_of_a_source_are_whole(latput, cc):
    latput.write("f.c", STATICS)
    names = timed(latput, "long whole(long x, long y)", "f.c", "-f", "whole", "-f", "s_*", "--cc", cc,
                  command="compare")
    assert names == ["whole", "s_always", "s_c99", "s_cloned", "s_inline", "s_macro", "s_unused"]


@pytest.mark.parametrize("form", ["f.c", "f.o", "libf.a"])
def test_a_prototype_may_name_a_static_function(latput, form):
    code = built(latput, form, returning("f", storage="static") + "void *table[] = {f};")
    assert latput.results("run", LONG, *code, *HASTY)[0]["resolved"] == form


@x86_only
@pytest.mark.parametrize("file, text", [
    ("f.s", ".intel_syntax noprefix\n.text\nud2\nmine: lea rax, [rdi + 1]\nret\n"),
    ("f.asm", "section .text\nud2\nmine: lea rax, [rdi + 1]\nret\n"),
])
def test_a_local_label(latput, file, text):
    latput.write("f.c", returning("f", value="x + 1"))
    timed(latput, LONG, "f.c", latput.write(file, text), "-f", "f", "-f", "mine", command="compare")


def test_statics_of_one_name(latput):
    latput.write("a.c", returning("f", storage="static") + "void *a = f;")
    latput.write("b.c", returning("f", storage="static", value="-x") + "void *b = f;")
    assert "both a.c and b.c have a static 'f'; choose with -f FILE:f" in refusal(latput, LONG, "a.c", "b.c")
    same, other = latput.results("compare", LONG, *each("-f", "labs", "a.c:f", "b.c:f"), *HASTY,
                                 "--arg", "x=uniform(1,9)", status=1)[1:]
    assert same["latency"] and other["error"]
    latput.write("c.c", returning("f"))
    assert latput.results("run", LONG, "a.c", "c.c", "b.c", *HASTY)[0]["resolved"] == "c.c"
    shell(latput, "cc -c a.c b.c", "ar cr both.a a.o b.o")
    assert "both.a has more than one 'f'" in refusal(latput, LONG, "both.a")


def test_a_static_that_the_c_library_hides_is_pointed_out(latput):
    latput.write("f.c", returning("labs", storage="static") + "void *a = labs;")
    assert "-f f.c:labs" in latput("run", "long labs(long x)", "f.c", *HASTY).stderr


def test_an_altered_copy_is_not_timed(latput):
    latput.write("f.c", STATICS)
    shell(latput, "gcc -O2 -c f.c")
    assert "has only s_cloned.constprop" in refusal(latput, "long s_cloned(long x, long y)", "f.o")


def test_a_function_that_clang_may_have_altered_is_pointed_out(latput):
    latput.write("f.c", STATICS + "void *table[] = {s_unused};")
    shell(latput, "clang -O2 -c f.c")
    command = ("run", "long whole(long x, long y)", "f.o", *HASTY)
    assert "may have changed the parameters" in latput(*command, "-f", "s_cloned").stderr
    assert latput(*command, "-f", "s_unused").stderr == ""


INCOMPLETE = """
extern long absent_table[], absent_call(long), absent_too(long);
long f(long x) { return x < 0 ? absent_too(x) : x; }
long calls(long x) { return absent_call(x) + 1; }
long reads(long x) { return absent_table[1000 * x]; }
"""


@pytest.mark.parametrize("form", ["f.c", "f.o", "libf.a", "f.so", "f.so --init f(1)", "f.c --cc clang",
                                  "f.o --cflags -fuse-ld=lld"])
def test_an_undefined_symbol_matters_only_if_it_is_reached(latput, form):
    code = built(latput, form, INCOMPLETE)
    good, calls, reads = latput.results("run", LONG, *code, *each("-f", "f", "calls", "reads"), *HASTY, status=1)
    assert good["latency"] and not calls["latency"] and not reads["latency"]
    assert UNDEFINED.format("absent_call") in calls["error"] and UNDEFINED.format("absent_table") in reads["error"]


def test_an_undefined_symbol_among_many_in_a_function_with_a_buffer(latput):
    names = [f"absent_{n}" for n in range(500)]
    latput.write("f.c", f"extern long {', '.join(names)}; long *all[] = {{&{', &'.join(names)}}};"
                 "long f(const char *p) { return all[321][*p & 15]; }")
    [result] = latput.results("run", "long f(const char *p)", "f.c", "--arg", "p=buffer(8)", *HASTY, status=1)
    assert result["error"].startswith(UNDEFINED.format("absent_321"))


def test_an_undefined_symbol_in_a_constructor(latput):
    latput.write("f.c", INCOMPLETE + "__attribute__((constructor)) static void start(void) { absent_too(1); }")
    assert UNDEFINED.format("absent_too") in latput.results("run", LONG, "f.c", *HASTY, status=1)[0]["error"]


def test_the_function_itself_must_be_defined(latput):
    assert "no symbol 'absent_call'" in refusal(latput, LONG, latput.write("f.c", INCOMPLETE), "-f", "absent_call")


@unsanitized
def test_an_emitted_program_may_lack_symbols(latput):
    latput("run", LONG, latput.write("f.c", INCOMPLETE), "-f", "f", "-f", "reads", "--emit", "alone", *HASTY)
    good, bad = json.loads(subprocess.run([latput.folder / "alone"], capture_output=True).stdout)["results"]
    assert good["latency"] and UNDEFINED.format("absent_table") in bad["error"]


NAMES = """
#include <stdlib.h>
struct node { struct node *next; float weight; };
typedef struct {
    char tag;
    unsigned low : 3, : 7, high : 9;
    union { double real; long whole; };
    struct __attribute__((packed)) { char c; int i; } tight;
    _Alignas(32) short grid[2][3];
    enum { A = -1, B } kind;
    struct node *head;
    double (*scale)(float);
} context;
struct pair { float a; double b; };
context ctx;
int table_size, table[16];
__thread short per_thread;
double half(float x) { return x / 2; }
int minus(void) { return -1; }
struct pair make_pair(double b) { return (struct pair){1, b}; }
struct node *new_node(void) { static struct node *p; return p = calloc(1 << 20, 1); }
long f(long x) {
    if (table_size != 5 || table[3] != -1 || per_thread != 2 || ctx.low != 5 || ctx.high != 300 ||
        ctx.real != 1.5 || ctx.tight.i != 7 || ctx.grid[1][2] != 9 || ctx.kind != A || ctx.head->weight != 0.25 ||
        ctx.scale != half || ctx.tag != sizeof ctx)
        abort();
    return x;
}
"""

SET_UP = """table_size = 5; *(table + 3) = minus(); per_thread = 2; (&ctx)->low = 5; ctx.high = 300;
    ctx.real = half(3); ctx.tight.i = 7; ctx.grid[1][2] = 9; ctx.kind = -1; ctx.head = new_node();
    ctx.head->weight = make_pair(0.25).b; ctx.scale = half; ctx.tag = sizeof ctx"""


@both_compilers
@pytest.mark.parametrize("form", ["f.c", "f.o", "libf.a", "f.so", "f.c --include stdint.h --cflags -w"])
def test_names_get_their_types_from_dwarf(latput, form, cc):
    timed(latput, LONG, *built(latput, form, NAMES, "-O2 -g"), "--init", SET_UP, "--cc", cc)


def test_an_assignment_reaches_a_library_that_binds_its_own_symbols(latput):
    latput.write("f.c", "int ready; long f(long x) { if (!ready) __builtin_trap(); return x; }")
    shell(latput, "cc -g -shared -fPIC -Wl,-Bsymbolic f.c -o f.so")
    timed(latput, LONG, "f.so", "--init", "ready = 1")


@both_compilers
def test_a_hook_may_use_static_names(latput, cc):
    latput.write("f.c", """
        static int y1 = 1, (*action)(void);
        static inline double third(double x) { return x / 3; }
        static int one(void) { return 1; }
        long f(long x) { if (y1 != 5 || !action()) __builtin_trap(); return x; }""")
    timed(latput, LONG, "f.c", "--init", "y1 = third(15); action = one", "--cc", cc)


def test_a_constant_cannot_be_assigned(latput):
    latput.write("f.c", "const int size = 1;" + returning("f"))
    assert "read-only" in refusal(latput, LONG, "f.c", "--init", "size = 5", "--cc", "gcc")


def test_values_and_sizes_may_use_names(latput):
    latput.write("f.c", """
        int table[16] = {[8] = 42};
        unsigned long size(void) { return 100; }
        long f(const int *p, char *q) { if (*p != 42) __builtin_trap(); return q[99]; }""")
    shell(latput, "cc -c f.c")
    workload = ("long f(const int *p, char *q)", "--arg", "q=buffer(size())")
    timed(latput, *workload, "f.c", "--arg", "p=table+8")
    timed(latput, *workload, "f.o", "--arg", "p=table+32")
    assert "the type of 'table' is unknown" in refusal(latput, "long labs(long x)", "f.o", "--arg", "x=table")


@both_compilers
def test_without_dwarf_addresses_and_pointers_still_work(latput, cc):
    timed(latput, "long labs(long x)", *built(latput, "f.o", NAMES), "--cc", cc, "--init", """
        char *p = new_node(); p[9] = 1; *(int *)&table_size = 1; memset(table, 1, sizeof table);
        if (sizeof table != 64 || ((int *)table)[15] != 0x01010101) abort()""")


@both_compilers
@pytest.mark.parametrize("name, statement", [
    ("table_size", "table_size = 5"), ("table_size", "long n = table_size"), ("table", "table[3] = 1"),
    ("table", "long n = table"), ("table_size", "srand(table_size)"), ("half", "double y = half(3)"),
])
def test_without_dwarf_values_are_never_guessed(latput, cc, name, statement):
    message = refusal(latput, LONG, *built(latput, "f.o", NAMES), "--cc", cc, "--init", statement)
    assert f"the type of '{name}' is unknown" in message and "--include" in message


@both_compilers
@pytest.mark.parametrize("options", [[], ["--include", "stdint.h"], ["--cflags", "-fno-builtin -Wall -Werror"]])
def test_the_c_library_needs_no_headers(latput, cc, options):
    latput.write("f.c", "void encrypt(double *x) { *x = 1; } int y1;" + returning("f"))
    timed(latput, LONG, "f.c", "--cc", cc, *options, "--init", """
        char *p = strdup("abc"), *q = aligned_alloc(64, 1 << 20); double y; encrypt(&y);
        FILE *file = fopen("f.c", "r"); int fd = open("f.c", O_RDONLY);
        if (strlen(p) != 3 || sqrt(6.25) != 2.5 || atof("1.5") != 1.5 || fgetc(file) != 'v' || close(fd) ||
            difftime(3, 1) != 2 || *setlocale(LC_ALL, NULL) != 'C' || rand() < 0) abort();
        q[0] = 1; free(p); free(q)""")


@both_compilers
def test_a_hook_may_declare_names_itself(latput, cc):
    latput.write("f.c", "struct s { int n; }; void start(struct s *s) { s->n = 1; }" + returning("f"))
    timed(latput, LONG, "f.c", "--cc", cc, "--init", "void start(int *); int n = 0; start(&n); if (!n) abort()")


def test_a_hook_that_calls_nothing_known_is_refused(latput):
    assert UNDEFINED.format("prepar") in refusal(latput, "exp", "--init", "prepar()")


def test_a_plain_hook_costs_one_compile(latput):
    (latput.folder / "bin").mkdir()
    latput.write("bin/cc", '#!/bin/sh\necho "$*" >>log\nexec gcc "$@"\n')
    (latput.folder / "bin/cc").chmod(0o755)
    environment = {name: value for name, value in os.environ.items() if name != "CC"}
    timed(latput, LONG, latput.write("f.c", NAMES), "--init", f"{SET_UP}; free(malloc(1))",
          env={**environment, "PATH": f"{latput.folder}/bin:{os.environ['PATH']}"})
    log = (latput.folder / "log").read_text()
    assert log.count(" -c ") == 2 and " -E " not in log


@x86_only
def test_libmvec_needs_no_option_and_no_compiler(latput):
    environment = {**{name: value for name, value in os.environ.items() if name != "CC"}, "PATH": "/nowhere"}
    workload = ("run", "__m128d f(__m128d x)", *HASTY)
    results = latput.results(*workload, "-f", "_ZGVbN2v_log", "-f", "_ZGVb?2v_ex[p]", env=environment)
    assert [result["name"] for result in results if result["latency"] and "libmvec" in result["resolved"]] == [
        "_ZGVbN2v_log", "_ZGVbN2v_exp"]
    assert latput.results(*workload, "-f", "_ZGVbN2v_exp", "--cflags", "-fno-builtin")[0]["latency"]
