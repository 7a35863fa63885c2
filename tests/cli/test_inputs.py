"""Workloads, values and the user's code, in every form."""

import glob
import subprocess
import tarfile

import pytest
from conftest import HASTY, each, unsanitized, x86_only

LONG = "long f(long x)"


def expecting(parameters, condition):
    return f"#include <stdlib.h>\nlong f({parameters}) {{ if (!({condition})) abort(); return 1; }}"


@pytest.mark.parametrize("kind, value, condition", [
    ("long", "1L << 40", "x == 1L << 40"),
    ("unsigned long", "uniform(UINT64_MAX - 3, UINT64_MAX)", "x >= -4UL"),
    ("int", "uniform(-3,3)", "x >= -3 && x <= 3"),
    ("int", "loguniform(2,9)", "x >= 2 && x <= 9"),
    ("double", "uniform(-M_PI, M_PI)", "x > -3.15 && x < 3.15"),
    ("float", "LogUniform(-8, -2)", "x >= -8 && x <= -2"),
    ("double", "choice(0.5, INFINITY)", "x == 0.5 || x > 1e308"),
    ("_Bool", "bits", "*(char *)&x == 0 || *(char *)&x == 1"),
    ("double", "file(values.txt)", "x == 1.5 || x == -10 || x == 0.25"),
])
def test_values_are_what_was_asked_for(latput, kind, value, condition):
    latput.write("values.txt", "\ufeffMy values\r\nx\r\n1.5\r\n\r\n-010 # ten\r\n0x1p-2\r\n")
    latput.write("f.c", expecting(f"{kind} x", condition))
    [result] = latput.results("run", f"long f({kind} x)", "f.c", "--arg", f"x={value}", *HASTY)
    assert result["inputs"] == {"x": value}


@pytest.mark.parametrize("value, forbidden", [("uniform(-3,3)", "3"), ("uniform(-3,3)", "-3"),
                                              ("choice(1,5,9)", "9"), ("loguniform(1,9)", "9")])
def test_every_value_occurs(latput, value, forbidden):
    latput.write("f.c", expecting("int x", f"x != {forbidden}"))
    [result] = latput.results("run", "long f(int x)", "f.c", "--arg", f"x={value}", status=1)
    assert result["error"].endswith(f"on input x={forbidden}")


GLIBC_STYLE = """# A comment
## args: const char *:<int*>:long
## ret: long
## includes : stdlib.h, string.h
## include-sources: f-source.c
## init: prepare
"a,#", LIMIT + 1   # a comment
## name: second
GREETING, sizeof(char[5])
"""

GLIBC_SOURCE = """
#define LIMIT 2
#define GREETING "hello"
static int ready;
static void prepare(void) { ready = 1; }
static long f(const char *text, int *out, long length) {
    if (!ready || (long)strlen(text) != length) abort();
    return *out = length;
}"""


@pytest.mark.parametrize("save", [
    lambda text: text,
    lambda text: text.replace('", L', '";L').replace("G, ", "G\t"),
    lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n"),
    lambda text: "Inputs for f\n" + text.replace("## args", "  ##ARGS").replace("5])\n", "5]),\n,,"),
])
def test_glibc_inputs_format(latput, save):
    (latput.folder / "sub").mkdir()
    latput.write("sub/f-source.c", GLIBC_SOURCE)
    latput.write("sub/f-inputs", save(GLIBC_STYLE))
    results = latput.results("run", "sub/f-inputs", *HASTY)
    assert [(r["name"], r["variant"], r["rows"]) for r in results] == [("f", "", 1),
                                                                       ("f", "second", 1)]


def test_our_directives_and_variant_selection(latput):
    latput.write("f.c", expecting("const char *s, int n", "__builtin_strlen(s) == (unsigned)n"))
    latput.write("any-inputs", "## proto: long f(const char *s, int n)\n## arg: s=string(n)\n"
                 "## name: listed\n3\n40\n## name: drawn\n## arg: n=uniform(0,99)\n")
    assert len(latput.results("run", "any-inputs", "f.c", *HASTY)) == 2
    [only] = latput.results("run", "any-inputs", "f.c", "--variant", "dr*", *HASTY)
    assert only["variant"] == "drawn"
    assert "'listed', 'drawn'" in latput("run", "any-inputs", "--variant", "x", status=2).stderr


@unsanitized
def test_glibcs_own_files(latput):
    archives = glob.glob("/usr/src/glibc/glibc-*.tar.xz")
    if not archives:
        pytest.skip("needs Debian's glibc-source")
    with tarfile.open(archives[0], "r|xz") as archive:
        for member in archive:
            if member.name.endswith(("-inputs", "-source.c")) and member.isfile():
                latput.write(member.name.rsplit("/")[-1], archive.extractfile(member).read())
            elif member.name.split("/")[1:2] > ["benchtests~"] and any(latput.folder.iterdir()):
                break
    files = sorted(path.name for path in latput.folder.glob("*-inputs"))
    results = latput.results("run", *files, *HASTY, status=2)
    [failed] = [result for result in results if "error" in result]
    assert failed["name"] == "thread_create" and "thread_create-source.c:" in failed["error"]
    assert {result["name"] + "-inputs" for result in results} == set(files)


@unsanitized
def test_every_shipped_workload_runs(latput):
    results = latput.results("table", "libm", "string", "--max-time", "0.001")
    names = set(latput("list", "--names").stdout.split())
    assert {result["name"] for result in results} == names > {"sincosf", "exp10", "nan", "strlen"}
    assert all(result["latency"] and result["reciprocal-throughput"] for result in results)


def test_a_listed_workload_can_be_copied(latput):
    latput.write("mine-inputs", latput("list", "cbrt").stdout)
    assert [r["variant"] for r in latput.results("run", "mine-inputs", *HASTY)] == [
        "typical", "subnormal"]
    assert len(latput.results("run", "cbrt", *HASTY)) == 1


def build(latput, *commands):
    latput.write("f.c", "long table[4]; long f(long x) { return table[x & 3]; }\n"
                 "int main(void) { return 1; }")
    for command in commands:
        subprocess.run(command.split(), cwd=latput.folder, check=True)


@pytest.mark.parametrize("commands, code, resolved", [
    ([], ["f.c"], "f.c"),
    (["cc -S f.c"], ["f.s"], "f.s"),
    (["cc -c -fno-pic f.c"], ["f.o"], "f.o"),
    (["cc -c f.c", "ar cr libf.a f.o"], ["libf.a"], "libf.a"),
    (["cc -shared -fPIC -Wl,-soname,libother.so.3 f.c -o libf.so"], ["libf.so"], "libf.so"),
    (["cc -shared -fPIC f.c -o libf.so"], ["-L.", "-lf"], "libf.so"),
])
def test_code_in_every_form(latput, commands, code, resolved):
    build(latput, *commands)
    [result] = latput.results("run", LONG, *code, *HASTY)
    assert resolved in result["resolved"] and "latput-" not in result["resolved"]


@x86_only
def test_nasm(latput):
    latput.write("f.asm", "global f\nsection .text\nf: lea rax, [rdi + STEP]\nret\n")
    assert latput.results("run", LONG, "f.asm", "-DSTEP=1", *HASTY)[0]["resolved"] == "f.asm"


def test_flags_reach_the_compiler_and_the_record(latput):
    (latput.folder / "a b").mkdir()
    latput.write("a b/h.h", "#define C 3")
    latput.write("$(f);.c", '#include "h.h"\n_Static_assert(A + B + C == 6, "");\n' + expecting("long x", "1"))
    document = latput.json("run", LONG, "$(f);.c", "-I", "a b", "-DA=1", "--cflags", "-DB=2 -O1", *HASTY)
    assert "-DB=2 -O1" in document["build"]["cflags"] and document["build"]["compiler"]


@unsanitized
def test_users_code_never_replaces_the_libc_that_latput_uses(latput):
    latput.write("mine.c", "double exp(double x) { return 0; } void *memcpy() { return 0; }")
    [result] = latput.results("run", "exp", "mine.c", "--arg", "x=loguniform(1,2)", *HASTY)
    assert result["resolved"] == "mine.c"


@unsanitized
def test_another_c_library(latput):
    document = latput.json("run", "exp", "--cc", "musl-gcc", *HASTY)
    assert document["machine"]["libc"] == "not glibc" and document["results"][0]["latency"]


def test_code_in_a_header_is_compiled_as_its_users_would(latput):
    latput.write("f.h", "#include <string.h>\n"
                 "static inline long f(long x) {"
                 " return __builtin_constant_p(strlen(\"ab\")) ? x : *(volatile int *)8; }")
    latput("run", LONG, "--include", "f.h", *HASTY)


def test_init_and_reset(latput):
    latput.write("f.c", """
        #include <stdlib.h>
        long calls;
        void expand(long *key) { key[0] = (long)key; }
        long f(const long *key) { if (key[0] != (long)key || ++calls > 50000) abort(); return 0; }
        """)
    command = ("run", "long f(const long *key)", "f.c", "--arg", "key=buffer(64)", *HASTY)
    latput(*command, "--init", "expand(key)", "--reset", "extern long calls; calls = 0;")
    latput(*command, status=1)


@pytest.mark.parametrize("prototype, sweep, points", [
    (LONG, "x=1..16", [1, 2, 3, 4, 6, 8, 12, 16]),
    (LONG, "x=0..20:8", [0, 8, 16]),
    (LONG, "x=1..1K/3", [1, 32, 1024]),
    (LONG, "x=5,4k", [5, 4096]),
    ("long f(double x)", "x=-1..1/2", ["-1..0", "0..1"]),
])
def test_sweeps(latput, prototype, sweep, points):
    latput.write("f.c", prototype + " { return x; }")
    results = latput.results("run", prototype, "f.c", "--sweep", sweep, *HASTY)
    assert [result["parameters"]["x"] for result in results] == points


def test_an_emitted_program_stands_alone(latput):
    latput("run", "expf", "strlen", "--emit", "board", *each("--label", "mine"), *HASTY)
    done = subprocess.run(["./board"], cwd=latput.folder, env={}, capture_output=True, check=True)
    assert b"ld-linux" not in (latput.folder / "board").read_bytes()[:4096]
    document = latput.json("report", latput.write("board.json", done.stdout))
    assert [result["name"] for result in document["results"]] == ["expf", "strlen"]
    assert document["label"] == "mine" and document["machine"]["counter"]
