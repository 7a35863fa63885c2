"""What needs a compiler and what does not, and whose symbols reach whom."""

import json
import os
import pty
import subprocess

import pytest
from conftest import HASTY, LATPUT, unsanitized, x86_only

LONG = "long f(long x)"
NO_TOOLS = {**{name: value for name, value in os.environ.items() if name != "CC"}, "PATH": "/nowhere"}


def shell(latput, *commands):
    for command in commands:
        subprocess.run(command.split(), cwd=latput.folder, check=True)


@pytest.mark.parametrize("arguments", [
    ["expf", "memcpy", "strspn", "strnlen", "strcat", "nan", "nexttoward", "sincos"],
    ["memset", "--sweep", "n=1,4K", "--arg", "c='a'", "--sweep", "dst.offset=0,1"],
    ["exp", "--arg", "x=choice(-0x1p-3, 2.5f, -INFINITY)", "-lm"],
    ["double strtod(const char *s, char **end)", "--arg", 's="1.5\\n"', "--arg", "end=out"],
    ["float _Complex cexpf(float _Complex z)"],
    ["size_t wcslen(const wchar_t *s)", "--arg", "s=string(2*n + 1)", "--arg", "n=uniform(1,9)"],
])
def test_the_c_library_needs_no_tools(latput, arguments):
    document = latput.json("run", *arguments, *HASTY, env=NO_TOOLS)
    assert "build" not in document and all(result["latency"] for result in document["results"])
    latput.write("stored.json", json.dumps(document))
    assert "Compiler" not in latput("report", "stored.json", "--format", "markdown").stdout


def test_nor_does_a_shared_library_with_a_neighbour(latput):
    latput.write("inner.c", "long inner(long x) { return x; }")
    latput.write("f.c", "long inner(long); long f(long x) { return inner(x); }")
    shell(latput, "cc -shared -fPIC inner.c -o libinner.so", "cc -shared -fPIC f.c -L. -linner -o f.so")
    [result] = latput.results("run", LONG, "f.so", *HASTY, env=NO_TOOLS)
    assert result["resolved"] == "f.so" and result["latency"]


def test_a_missing_compiler_is_named_when_it_is_needed(latput):
    assert "cannot run 'cc'" in latput("run", "exp", "--arg", "x=M_PI", status=2, env=NO_TOOLS).stderr


@pytest.fixture
def count_runs(latput):
    """Runs latput with a `cc` that logs, and returns how often that compiled and linked."""
    (latput.folder / "bin").mkdir()
    latput.write("bin/cc", '#!/bin/sh\necho "$*" >>log\nexec gcc "$@"\n')
    (latput.folder / "bin/cc").chmod(0o755)

    def run(*arguments):
        latput("run", *arguments, *HASTY, env={**NO_TOOLS, "PATH": f"{latput.folder}/bin:{os.environ['PATH']}"})
        lines = (latput.folder / "log").read_text().splitlines()
        return sum(" -c " in line for line in lines), sum("noexecstack" in line for line in lines)
    return run


def test_files_with_the_same_headers_share_one_compile(latput, count_runs):
    files = [latput.write(f"{name}-inputs", "## includes: math.h\n## args: double\n## ret: double\n1\n"
                          "__builtin_nans (\"\")\n") for name in ("exp", "log", "sin", "cos")]
    assert count_runs(*files) == (1, 0)


def test_constants_need_no_link(count_runs):
    assert count_runs("exp", "--sweep", "x=M_PI,M_E") == (1, 0)


def test_constants_keep_a_file_in_the_shared_link(latput, count_runs):
    latput.write("f.c", "long f(long x) { return x; } long g(long y) { return y; }")
    assert count_runs(LONG, "long g(long y)", "f.c", "--arg", "x=INT_MAX") == (2, 1)


def test_functions_of_one_file_share_one_link(latput, count_runs):
    latput.write("f.c", "long f(long x) { return x; } long g(long x) { return x; }")
    assert count_runs(LONG, "long g(long x)", "f.c") == (1, 1)


@pytest.mark.parametrize("source, flags", [
    ("long table[4]; long f(long x) { return table[x & 3]; }", "-fno-pic"),
    ("long f(long x) { return x; }", "-fvisibility=hidden"),
    ("__thread long calls; long f(long x) { return calls += x; }", "-fPIE"),
    ('long g(long x) { return x; } static void *choose(void) { return g; }\n'
     'long f(long x) __attribute__((ifunc("choose")));', "-fno-pic -fvisibility=hidden"),
])
def test_an_object_that_makes_no_library_is_linked(latput, source, flags):
    latput.write("f.c", source)
    shell(latput, f"cc -O2 -c {flags} f.c")
    assert latput.results("run", LONG, "f.o", *HASTY)[0]["resolved"] == "f.o"


def test_one_bad_file_does_not_spoil_a_shared_compile(latput):
    files = [latput.write(f"{name}-inputs", f"## includes: math.h\n## args: {kind}\n## ret: int\n1\n")
             for name, kind in (("ilogb", "double"), ("logb", "dubble"), ("isfinite", "double"))]
    good, bad, macro = latput.results("run", *files, *HASTY, status=2)
    assert good["latency"] and macro["latency"] and "logb-inputs:2: unknown type name" in bad["error"]


USURPERS = """
#define TRAP(name) void name(void) { __builtin_trap(); }
TRAP(memcpy) TRAP(memset) TRAP(qsort) TRAP(malloc) TRAP(calloc) TRAP(sqrt) TRAP(fprintf) TRAP(main)
TRAP(latput_runner_main) TRAP(latput_links) TRAP(latput_seconds) TRAP(__multf3)
double hypot(double a, double b) { return 42; }
"""

HYPOT_USER = """
double hypot(double, double);
long f(long x) { if (hypot(x, x) != 42) __builtin_trap(); return x; }
"""


@unsanitized
@pytest.mark.parametrize("code", [["mine.c"], ["libmine.a"], ["-L.", "-lmine"]])
@pytest.mark.parametrize("emits", [False, True])
def test_users_symbols_serve_only_their_own_code(latput, code, emits):
    latput.write("mine.c", USURPERS)
    latput.write("f.c", HYPOT_USER)
    shell(latput, "cc -fno-builtin -c mine.c", "ar cr libmine.a mine.o")
    command = ("run", LONG, "f.c", *code, "--cflags", "-fno-builtin", *HASTY, "--init",
               "double hypot(double, double); if (hypot(3, 4) != 42) __builtin_trap()")
    if emits:
        latput(*command, "--emit", "alone")
        text = subprocess.run([latput.folder / "alone"], capture_output=True, check=True).stdout
    else:
        text = latput(*command, "--format", "json").stdout
    assert json.loads(text)["results"][0]["latency"]


@unsanitized
def test_so_do_those_of_an_included_source(latput):
    latput.write("mine.c", USURPERS + HYPOT_USER)
    latput.write("f-inputs", "## args: long\n## ret: long\n## include-sources: mine.c\n1\n")
    assert latput.results("run", "f-inputs", "--cflags", "-fno-builtin", *HASTY)[0]["latency"]


LIBC_USURPERS = "".join(f"void {name}(void) {{ __builtin_trap(); }}\n"
                        for name in ("memcpy", "memset", "qsort", "calloc", "hypot", "sqrt", "fprintf"))


@unsanitized
@pytest.mark.parametrize("code", [["libmine.so"], ["-lmine"]])
def test_so_do_those_of_a_shared_library_that_is_called(latput, code):
    latput.write("mine.c", LIBC_USURPERS + "long helper(long x) { return x; }")
    latput.write("f.c", "long helper(long); long f(long x) { return helper(x); }")
    shell(latput, "cc -fno-builtin -shared -fPIC mine.c -o libmine.so")
    latput("run", LONG, "f.c", *code, *HASTY, env={**os.environ, "LIBRARY_PATH": str(latput.folder)})


@unsanitized
@pytest.mark.parametrize("make", ["ar cr libmine.a mine.o", "cc -shared mine.o -o libmine.so"])
def test_so_do_those_of_a_library_in_the_linkers_own_folders(latput, make):
    latput.write("mine.c", USURPERS + HYPOT_USER)
    shell(latput, "cc -fno-builtin -fPIC -c mine.c", make)
    [result] = latput.results("run", LONG, "-lmine", *HASTY, env={**os.environ, "LIBRARY_PATH": str(latput.folder)})
    assert result["latency"] and f"{latput.folder}/libmine." in result["resolved"]


@pytest.mark.parametrize("caller", ["mine.c", "other.c"])
def test_a_linked_library_still_serves_those_who_call_its_libc_names(latput, caller):
    sources = {"mine.c": "double j1(double x) { return 42; } void prepare(void) {}", "other.c": "int other;"}
    sources[caller] += "double j1(double); long f(long x) { if (j1(x) != 42) __builtin_trap(); return x; }"
    for name, text in sources.items():
        latput.write(name, text)
    shell(latput, "cc -fno-builtin -shared -fPIC mine.c -o mine.so")
    latput("run", LONG, "other.c", "mine.so", "--init", "prepare()", *HASTY)


def test_a_hook_can_call_into_a_shared_library(latput):
    latput.write("f.c", "long ready; void prepare(void) { ready = 1; }\n"
                 "long f(long x) { if (!ready) __builtin_trap(); return x; }")
    shell(latput, "cc -shared -fPIC -Wl,-soname,libother.so.3 f.c -o f.so")
    latput("run", LONG, "f.so", "--init", "prepare()", *HASTY)


def test_a_library_that_the_linker_finds(latput):
    [result] = latput.results("run", "unsigned long crc32(unsigned long crc, const void *p, unsigned n)",
                              "-lz", "--arg", "p=buffer(n)", *HASTY)
    assert "libz.so" in result["resolved"]


@pytest.mark.parametrize("code", [["libthin.a"], ["-L.", "-l:libthin.a"]])
def test_code_that_only_the_linker_reads_gets_its_libraries(latput, code):
    latput.write("f.c", "char *zlibVersion(void); long f(long x) { return x + *zlibVersion(); }")
    shell(latput, "cc -c f.c", "ar crT libthin.a f.o")
    latput("run", LONG, *code, "-lz", *HASTY)


@x86_only
@unsanitized
def test_an_emitted_program_times_the_function_and_not_its_stub(latput):
    """An IFUNC's stub starts with an indirect jump."""
    latput("run", "memcpy", "--emit", "alone", *HASTY, "--init", """
        extern const unsigned short *const latput_links[]; extern const long latput_link_count;
        for (long i = 0; i < latput_link_count; i++) if (*latput_links[i] == 0x25ff) __builtin_trap()""")
    subprocess.run([latput.folder / "alone"], capture_output=True, check=True)


def test_a_missing_symbol_names_the_files(latput):
    latput.write("f.c", "long f(long x) { return x; }")
    shell(latput, "cc -shared -fPIC f.c -o f.so")
    assert "'g' in f.c or f.so or the libraries" in latput("run", "int g(void)", "f.so", "f.c", status=2).stderr


def test_a_header_may_rename_a_function(latput):
    latput.write("f.h", 'long f(long x) __asm__("labs");\n#define g llabs\n')
    results = latput.results("run", LONG, "--include", "f.h", "-f", "f", "-f", "g", *HASTY)
    assert [result["name"] for result in results if result["latency"]] == ["f", "g"]


def test_a_strong_definition_beats_a_weak_one(latput):
    latput.write("weak.c", "__attribute__((weak)) long f(long x) { __builtin_trap(); }")
    latput.write("strong.c", "long f(long x) { return x; }")
    assert latput.results("run", LONG, "weak.c", "strong.c", *HASTY)[0]["resolved"] == "strong.c"
    latput.write("second.c", "long f(long x) { return x; }")
    assert "both strong.c and second.c" in latput("run", LONG, "strong.c", "second.c", status=2).stderr


@pytest.mark.parametrize("file, arguments", [
    ("f.h", [LONG, "--include", "f.h"]),
    ("sub/g.h", [LONG, "--include", "g.h", "-Isub"]),
    ("sub/g.h", ["sub/f-inputs"]),
    ("sub/libf.a", [LONG, "-Lsub", "-lf"]),
])
def test_no_output_replaces_a_header_or_a_library(latput, file, arguments):
    (latput.folder / "sub").mkdir()
    latput.write("sub/f-inputs", "## args: long\n## include-sources: g.h\n1\n")
    latput.write(file, "static long f(long x) { return x; }")
    assert "both an input and the output" in latput("run", *arguments, "-o", file, status=2).stderr
    assert (latput.folder / file).read_text().startswith("static")


def test_each_variant_may_have_its_own_variable(latput):
    variants = "".join(f"## name: v{n}\n## arg: s=string(n{n})\n## arg: n{n}={n + 1}\n" for n in range(60))
    latput.write("strlen-inputs", "## proto: size_t strlen(const char *s)\n" + variants)
    results = latput.results("run", "strlen-inputs", "--max-time", "0.001")
    assert [result["per"]["count"] for result in results] == list(range(1, 61))


def test_a_terminal_ends_up_without_the_progress_bar(latput):
    screen, terminal = pty.openpty()
    with subprocess.Popen([LATPUT, "run", "int usleep(unsigned n)", "--arg", "n=50000", *HASTY],
                          stdout=subprocess.DEVNULL, stderr=terminal, env={**os.environ, "TERM": "xterm"}) as process:
        os.close(terminal)
        shown = b""
        try:
            while block := os.read(screen, 4096):
                shown += block
        except OSError:
            os.close(screen)
    assert process.returncode == 0 and b"s left  usleep" in shown and shown.endswith(b"\r\033[K")
