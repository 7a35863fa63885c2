"""compare, and the checks and buffers that it shares with run."""

import subprocess

import pytest
from conftest import ARCHITECTURE, HASTY, KNOWN, cpu_has, each, unsanitized, x86_only

LONG = "long f(long x)"


def test_one_symbol_from_a_source_an_object_and_two_libraries(latput):
    for command in (["-c", "-o", "k.o"], ["-shared", "-o", "a.so"], ["-shared", "-o", "b.so"]):
        subprocess.run(["cc", KNOWN, *command], cwd=latput.folder, check=True)
    names = [f"{file}:multiply_30" for file in (KNOWN, "k.o", "a.so", "b.so")]
    results = latput.results("compare", LONG, *each("-f", *names), *HASTY)
    assert [result["name"] for result in results] == names
    assert [result["resolved"] for result in results] == [str(KNOWN), "k.o", "a.so", "b.so"]
    assert {result["call"] for result in results} == {"direct"}
    assert all(result["versus"]["latency"]["verdict"] for result in results[1:])


@pytest.mark.parametrize("shared", [False, pytest.param(True, marks=unsanitized)])
def test_each_file_keeps_its_own_helpers(latput, shared):
    for name, value in (("old", 1), ("new", 2)):
        latput.write(f"{name}.c", f"long table = {value}; {LONG} {{ return table; }}")
        subprocess.run(["cc", "-shared", "-fPIC", f"{name}.c", "-o", f"{name}.so"],
                       cwd=latput.folder, check=True)
    old, new = (f"{name}.{'so' if shared else 'c'}:f" for name in ("old", "new"))
    results = latput.results("compare", LONG, "-f", old, "-f", new, *HASTY, status=1)
    assert f"returns 2 where {old} gives 1" in results[1]["error"] and results[0]["latency"]


@unsanitized
def test_a_plain_name_means_the_library_when_a_file_is_named_too(latput):
    latput.write("mine.c", "double fabs(double x) { return __builtin_fabs(x); }")
    theirs, mine = latput.results("compare", "fabs", "-f", "fabs", "-f", "mine.c:fabs", *HASTY)
    assert "libm" in theirs["resolved"] and mine["resolved"] == "mine.c"


def test_floating_point_tolerance(latput):
    latput.write("f.c", """
        float exact(float x) { return x; }
        float off(float x) { if (x == 1.5f) return x + 6 * 0x1p-23f; return x + 0x1p-23f; }""")
    command = ("compare", "float f(float x)", "f.c", "-f", "exact", "-f", "off", *HASTY,
               "--arg", "x=choice(1, 1.25, 1.5)")
    error = latput.results(*command, status=1)[1]["error"]
    assert "6 ULP" in error and "x=1.5" in error
    check = latput.results(*command, "--tolerance", "6")[1]["check"]
    assert (check["max-ulps"], check["input"]) == (6, "x=1.5")


@pytest.mark.parametrize("body, message", [
    ("memcpy(a, b, n); if (n == 37) a[36] ^= 1; return a;", "dst[36] is"),
    ("return (char *)memcpy(a, b, n) + 1;", "returns dst+1 where memcpy gives dst+0"),
    ("memcpy(a, b, n); a[n] = 0; return a;", "writes past the end of buffer 'dst'"),
    ("memcpy(a, b, n); a[-1] = 0; return a;", "writes before the start of buffer 'dst'"),
    ("((volatile char *)b)[n]; return memcpy(a, b, n);", "reads past the end of buffer 'src'"),
    ("memcpy(a, b, n); b[0] ^= 1; return a;", "writes to its input 'src'"),
])
def test_wrong_buffer_code(latput, body, message):
    latput.write("f.c", f"#include <string.h>\nvoid *f(char *a, char *b, size_t n) {{ {body} }}")
    base, rival = latput.results("compare", "memcpy", "f.c", "-f", "memcpy", "-f", "f", *HASTY,
                                 status=1)
    assert message in rival["error"] and "n=" in rival["error"] and base["latency"]


def test_pad_and_aligned_over_reads_pass(latput):
    latput.write("f.c", """
        long padded(const volatile char *p, long n) { return p[n + 7]; }
        long aligned(const char *p, long n) { return *(long *)((long)(p + n - 1) & -8); }""")
    command = ("run", "long f(const char *p, long n)", "f.c", "--arg", "n=uniform(1,70)", *HASTY)
    latput(*command, "-f", "aligned", "--arg", "p=buffer(n)")
    latput(*command, "-f", "padded", "--arg", "p=buffer(n, pad=8)")
    latput(*command, "-f", "padded", "--arg", "p=buffer(n, pad=7)", status=1)


def test_only_the_sign_of_a_comparison_counts(latput):
    latput.write("f.c", "#include <string.h>\n"
                 "int big(void *a, void *b, size_t n) { return 9 * memcmp(a, b, n); }\n"
                 "int flipped(void *a, void *b, size_t n) { return -memcmp(a, b, n); }")
    _, big, flipped = latput.results("compare", "memcmp", "f.c", "--arg", "b=buffer(n)", *HASTY,
                                     *each("-f", "memcmp", "big", "flipped"), status=1)
    assert "error" not in big and "wrong result" in flipped["error"]


def test_output_arguments_are_checked(latput):
    latput.write("f.c", "#include <math.h>\n"
                 "void f(double x, double *s, double *c) { *s = sin(x); *c = -cos(x); }")
    rival = latput.results("compare", "sincos", "f.c", "-f", "sincos", "-f", "f", *HASTY, status=1)[1]
    assert "cosine[0] is" in rival["error"]


BREACHES = {
    "x86_64": {"clobbers_first": "rbx", "clobbers_last": "r15", "changes_rounding": "MXCSR",
               "loses_stack": "rsp", "sets_direction": "direction flag", "leaves_mmx": "emms"},
    "aarch64": {"clobbers_first": "x19", "clobbers_last": "d15", "changes_rounding": "FPCR",
                "loses_stack": "stack pointer"},
}[ARCHITECTURE]


def test_run_names_what_breaks_the_abi(latput):
    *broken, sound = latput.results("run", LONG, KNOWN, *each("-f", *BREACHES, "empty"), *HASTY,
                                    status=1)
    assert all(BREACHES[result["name"]] in result["error"] for result in broken)
    assert len(broken) == len(BREACHES) and "error" not in sound


@x86_only
@pytest.mark.skipif(not cpu_has("xgetbv1"), reason="needs xgetbv")
def test_a_missing_vzeroupper_is_reported(latput):
    dirty, clean = latput.results("run", LONG, KNOWN, "-f", "dirties_upper", "-f", "empty", *HASTY)
    assert "vzeroupper" in dirty["warnings"][0] and "vzeroupper" not in str(clean.get("warnings"))


@pytest.mark.parametrize("kind, value, condition", [
    ("float", "buffer(4*n)", "p[0] >= 0.5 && p[n - 1] <= 2"),
    ("char", "buffer(n, align=256, offset=3, fill='x')", "(long)p % 256 == 3 && p[n - 1] == 'x'"),
    ("short", "buffer(2*n, type=short, fill=uniform(-9,-7))", "p[n - 1] >= -9 && p[n - 1] <= -7"),
    ("char", "string(n, fill=bits)", "(long)__builtin_strlen(p) == n"),
])
def test_buffers_hold_what_was_asked_for(latput, kind, value, condition):
    prototype = f"long f(const {kind} *p, long n)"
    latput.write("f.c", f"{prototype} {{ if (!({condition})) *(volatile int *)8 = 0; return n; }}")
    latput("run", prototype, "f.c", "--arg", f"p={value}", "--arg", "n=uniform(1,300)", *HASTY)


def test_a_sweep_of_offsets(latput):
    latput.write("f.c", "long f(const char *p) { if ((long)p % 64 == 2) __builtin_trap(); return 0; }")
    results = latput.results("run", "long f(const char *p)", "f.c", "--arg", "p=buffer(9, align=64)",
                             "--sweep", "p.offset=0..3", *HASTY, status=1)
    assert ["error" in result for result in results] == [False, False, True, False]


@unsanitized
def test_cold_buffers_and_cycles_per_byte(latput):
    warm, cold = (latput.results("run", "strlen", "--variant", "64", *HASTY, *flag)[0] for flag in ([], ["--cold"]))
    assert cold["cold"] and "cold" not in warm
    assert warm["per"] == {"count": 64, "unit": "byte"}
    [blocks] = latput.results("run", "strlen", "--variant", "64", "--per", "n/16", *HASTY)
    assert blocks["per"] == {"count": 4, "unit": "n/16"}
