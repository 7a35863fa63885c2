"""Inputs that are made to break code, and the ways in which right code passes them."""

import os
import shlex
import subprocess

import pytest
from conftest import HASTY, each, unsanitized, x86_only

HEADERS = "".join(f"#include <{name}.h>\n" for name in ("errno", "limits", "math", "stdint", "stdlib", "string"))


def against(latput, workload, code, *options, baseline=None, status=1):
    """The result of the function 'other'."""
    latput.write("f.c", HEADERS + code)
    return latput.results("compare", workload, "f.c", "-f", baseline or workload, "-f", "other", *options, *HASTY,
                          status=status)[1]


def bodies(latput, prototype, right, other, *options, status=1):
    code = f"{prototype} {{ {right} }}\n{prototype.replace(' f(', ' other(')} {{ {other} }}"
    return against(latput, prototype, code, *options, baseline="f", status=status)


@unsanitized
@pytest.mark.parametrize("workload, code", [
    ("memcmp", "int other(const void *a, const void *b, size_t n) { return 0; }"),
    ("memcmp", "int other(const signed char *a, const signed char *b, size_t n)"
               "{ for (; n--; a++, b++) if (*a != *b) return *a - *b; return 0; }"),
    ("strchr", "char *other(const char *s, int c) { return NULL; }"),
    ("strchr", "char *other(const char *s, int c) { return (char)c ? strchr(s, c) : NULL; }"),
    ("memmove", "void *other(volatile char *d, const char *s, size_t n)"
                "{ for (size_t i = 0; i < n; i++) d[i] = s[i]; return (void *)d; }"),
    ("memcpy", "void *other(void *d, const void *s, size_t n) { return memcpy(d, s, n < 32768 ? n : n & -16); }"),
    ("memchr", "void *other(char *s, int c, size_t n)"
               "{ for (char *end = s + n; s < end; s++) if (*s == (char)c) return s; return 0; }"),
    ("memset", "void *other(void *p, int c, size_t n) { return n ? memset(p, c, n) : NULL; }"),
    ("expf", "float other(float x) { return expf(x > 88 ? 88 : x); }"),
    ("round", "double other(double x) { return rint(x); }"),
    ("fabs", "double other(double x) { return x < 0 ? -x : x; }"),
    ("sqrt", "double other(double x) { return x > 0 && x < 0x1p-1022 ? 0 : sqrt(x); }"),
])
def test_a_shipped_workload_holds_its_whole_contract(latput, workload, code):
    assert "wrong result" in against(latput, workload, code)["error"]


@unsanitized
def test_the_c_library_keeps_every_contract(latput):
    for name in (line.split()[0] for line in latput("list", "--names").stdout.splitlines()):
        rival = latput.results("compare", name, "-f", name, "-f", name, "--max-time", "0.001")[1]
        assert rival["check"]["inputs"] > 0 and "warnings" not in rival, name


@pytest.mark.parametrize("kind, condition, named", [
    ("int", "x == INT_MIN", "x=-2147483648"),
    ("uint64_t", "x == UINT64_MAX", "x=18446744073709551615"),
    ("long", "x == (1L << 40) - 1", "x=1099511627775"),
    ("uint64_t", "x == 10000000000000000", "x=10000000000000000"),
    ("double", "isnan(x)", "nan"),
    ("float", "x == -INFINITY", "x=-inf"),
    ("double", "x == 0 && signbit(x)", "x=-0"),
])
def test_an_argument_without_a_range_is_tried_over_its_type(latput, kind, condition, named):
    assert named in bodies(latput, f"int f({kind} x)", "return 0;", f"return {condition};")["error"].lower()


@pytest.mark.parametrize("value", [1000, 1024, 9999])
def test_a_difference_inside_a_stated_range_fails(latput, value):
    result = bodies(latput, "int f(int x)", "return 0;", f"return x == {value};", "--arg", "x=uniform(1000,9999)")
    assert f"x={value}" in result["error"]


@pytest.mark.parametrize("other", ["return x < 0;", "if (x < 0) __builtin_trap(); return 0;"])
def test_one_outside_it_warns_and_loses_nothing(latput, other):
    result = bodies(latput, "int f(int x)", "return 0;", other, "--arg", "x=uniform(1,99)", status=0)
    assert "outside the stated or default range" in result["warnings"][0] and "x=-1" in result["warnings"][0]
    assert result["versus"]["latency"]


def test_inputs_that_nobody_asked_for_cannot_reach_the_system(latput):
    escape = 'if (x < 0 || x > 100) creat("escaped", 0600); return 0;'
    bodies(latput, "int f(int x)", escape, escape, "--cflags", "-include fcntl.h", status=0)
    assert not (latput.folder / "escaped").exists()


def test_a_difference_in_errno_warns(latput):
    result = bodies(latput, "int f(int x)", "if (x == 7) errno = EDOM; return 0;", "return 0;", status=0)
    assert "leaves errno 0 where f leaves 33" in result["warnings"][0]


def test_slow_edges_end_a_check_and_say_so(latput):
    spin = "for (volatile int i = 0; i < 1e8; i++);"
    result = bodies(latput, "int f(long x)", "return 0;", f"if (x == 0) {spin} return 0;",
                    "--arg", "x=uniform(0,1L<<40)", status=0)
    assert "a check ended after" in result["warnings"][0]


def test_a_file_can_carry_a_contract(latput):
    latput.write("f-inputs", "## proto: int f(int x)\n## arg: x=uniform(1,9)\n## check: large\n"
                             "## arg: x=uniform(1000,2000)\n")
    code = "int f(int x) { return 0; } int other(int x) { return %s; }"
    assert "x=2000" in against(latput, "f-inputs", code % "x == 2000", baseline="f")["error"]
    assert "warnings" not in against(latput, "f-inputs", code % "x == 500", baseline="f", status=0)


@x86_only
def test_the_upper_bits_of_a_narrow_argument_are_junk(latput):
    code = 'unsigned f(unsigned x) { return x / 2; } __asm__(".globl other; other: mov %rdi,%rax; shr %rax; ret");'
    assert "leaves undefined" in against(latput, "unsigned f(unsigned x)", code, baseline="f")["error"]


@pytest.mark.parametrize("index", [-1, -200, -5000, 256, 300, 5000])
def test_both_sides_of_a_buffer_are_guarded(latput, index):
    result = bodies(latput, "void f(char *p)", "*p = 1;", f"*p = 1; p[{index}] = 1;", "--arg", "p=buffer(256)")
    assert f"{'before the start' if index < 0 else 'past the end'} of buffer 'p'" in result["error"]


def test_a_failure_is_shrunk_shown_and_repeated_by_its_command(latput):
    result = bodies(latput, "void f(char *p, size_t n)", "memset(p, 1, n);", "memset(p, 1, n); if (n > 40) p[33] = 2;",
                    *each("--arg", "p=buffer(n)", "n=uniform(1,4000)"))
    assert "p[33] is 2" in result["error"] and "n=41" in result["error"]
    assert "01 01 02 01" in result["failure"]["details"][-1]
    words = shlex.split(result["failure"]["command"])
    assert "n=41" in words and latput.results(*words[1:], status=1)[1]["error"] == result["error"]


@unsanitized
def test_fresh_pointers_are_compared_by_what_they_hold(latput):
    options = ("--arg", "s=string(9)", "--after", "free(result)")
    bodies(latput, "char * f(const char *s)", "return strdup(s);", "return strcpy(malloc(99), s);", *options, status=0)
    result = bodies(latput, "char * f(const char *s)", "return strdup(s);", "return NULL;", *options)
    assert "wrong result" in result["error"]


@pytest.mark.parametrize("prototype, right, other, values, advice, remedy", [
    ("float f(float x)", "return x - 1;", "return (x * 3 - 3) / 3;", ["x=uniform(0.5,2)"],
     "--abs-tolerance", ("--abs-tolerance", "1e-6")),
    ("void f(char *p)", "*p = 1;", "*p = 2;", ["p=buffer(1)"],
     "role=scratch for 'p'", ("--arg", "p=buffer(1, role=scratch)")),
    ("int f(int x)", "return 1;", "return 2;", [], "--sign-only", ("--sign-only",)),
    ("int f(int x)", "return 1;", "return -1;", [], "--no-check", ("--no-check",)),
])
def test_a_failure_names_the_option_that_allows_it(latput, prototype, right, other, values, advice, remedy):
    assert advice in bodies(latput, prototype, right, other, *each("--arg", *values))["error"]
    allowed = bodies(latput, prototype, right, other, *each("--arg", *values), *remedy, status=0)
    assert allowed["versus"]["reciprocal-throughput"]


def test_outputs_that_were_not_compared_say_so(latput):
    result = bodies(latput, "int f(int x)", "return 1;", "return -1;", "--no-check", status=0)
    assert result["check"] == {"inputs": 0, "skipped": True}
    assert "NOT CHECKED" in latput("compare", "int f(int x)", "f.c", "-f", "f", "-f", "other", "--no-check",
                                   *HASTY).stdout


def test_exhaustive_finds_a_needle(latput):
    needle = ("int f(uint16_t a, uint8_t b)", "return 0;", "return a == 0x5a3c && b == 77;")
    bodies(latput, *needle, status=0)
    assert "a=23100, b=77" in bodies(latput, *needle, "--exhaustive")["error"]


def test_exhaustive_counts_every_input(latput):
    result = bodies(latput, "int f(uint16_t a, uint8_t b)", "return a ^ b;", "return (a | b) - (a & b);",
                    "--exhaustive", status=0)
    assert (result["check"]["inputs"], result["check"]["exhaustive"]) == (1 << 24, True)


def test_exhaustive_refuses_more_than_32_bits(latput):
    assert "have 64" in bodies(latput, "int f(double x)", "return 0;", "return 0;", "--exhaustive", status=2)["error"]


@unsanitized
def test_the_number_of_inputs_does_not_depend_on_the_load(latput):
    def count():
        return bodies(latput, "float f(float x)", "return x * 2;", "return x + x;", status=0)["check"]["inputs"]

    quiet = count()
    loads = [subprocess.Popen(["yes"], stdout=subprocess.DEVNULL) for _ in range(2 * len(os.sched_getaffinity(0)))]
    try:
        assert count() == quiet
    finally:
        for load in loads:
            load.kill()
            load.wait()


def test_exhaustive_never_passes_what_it_left_out(latput):
    options = ("--exhaustive", "--cflags", "-include unistd.h")
    never = bodies(latput, "int f(uint8_t x)", "return !getppid();", "return !getppid();", *options, status=2)
    assert "system calls" in never["error"]
    some = bodies(latput, "int f(uint8_t x)", "return x > 249 && !getppid();", "return 0;", *options, status=0)
    assert "left out 6 inputs" in str(some["warnings"]) and "exhaustive" not in some["check"]


def test_exhaustive_sees_a_missing_store_of_zero(latput):
    result = bodies(latput, "void f(uint16_t x, int *o)", "*o = x != 0x5a3c;", "if (x != 0x5a3c) *o = 1;",
                    "--arg", "o=out", "--exhaustive")
    assert "x=23100" in result["error"]


@unsanitized
def test_a_baseline_that_asserts_does_not_end_the_search(latput):
    result = bodies(latput, "int f(int x)", "assert(x > 0); return 0;", "return x == INT_MAX;",
                    "--cflags", "-include assert.h")
    assert "x=2147483647" in result["error"]


@unsanitized
@pytest.mark.parametrize("ending, message", [("abort()", "SIGABRT"), ("exit(3)", "status 3")])
def test_a_rival_that_ends_the_process_on_an_edge_fails(latput, ending, message):
    assert message in bodies(latput, "int f(int x)", "return 0;", f"if (x == INT_MIN) {ending}; return 0;")["error"]


def test_the_listed_rows_of_a_contract_are_tried_however_slow_the_function(latput):
    latput.write("f-inputs", "## proto: int f(int x)\n1\n## check: few\n5\n6\n-7\n")
    spin = "for (volatile int i = 0; i < 1e6; i++);"
    code = f"int f(int x) {{ {spin} return 0; }} int other(int x) {{ {spin} return x == -7; }}"
    assert "x=-7" in against(latput, "f-inputs", code, baseline="f")["error"]


def test_an_expression_gets_no_input_beyond_its_range(latput):
    code = "long f(long x, long y) { return x + y; } long other(long x, long y) { return y + x; }" \
           "long slow(long x) { for (volatile long i = 0; i != x; i++); return x; }"
    against(latput, "long f(long x, long y)", code, *each("--arg", "x=uniform(1,20)", "y=slow(x)"), baseline="f",
            status=0)


@unsanitized
def test_memory_that_is_not_compared_is_named(latput):
    result = bodies(latput, "void f(char *p)", "*p = 1;", "*p = 2;", "--arg", "p=malloc(8)", "--after", "free(p)",
                    status=0)
    assert "what 'p' points to is not compared" in result["warnings"][0]


@unsanitized
def test_a_long_returned_string_is_compared_whole(latput):
    bodies(latput, "char * f(const char *s)", "return strdup(s);", "char *d = strdup(s); d[4500] ^= 1; return d;",
           "--arg", "s=string(5000)", "--after", "free(result)")


def test_a_state_of_numbers_is_compared_even_if_they_look_like_addresses(latput):
    bodies(latput, "void f(uint64_t *s)", "*s = (uint64_t)f;", "*s = (uint64_t)f + 1;", "--arg", "s=state(8)")


def test_a_context_with_no_other_argument_gets_many_calls(latput):
    code = "int *make(void) { return calloc(1, 4); } int f(int *c) { return ++*c; }" \
           "int other(int *c) { return ++*c % 625; }"
    result = against(latput, "int f(int *c)", code, "--arg", "c=once(make())", baseline="f")
    assert "where f gives 625" in result["error"]


def test_a_function_without_outputs_says_that_nothing_was_compared(latput):
    assert "nothing was compared" in bodies(latput, "void f(int x)", "", "", status=0)["warnings"][0]


@pytest.mark.parametrize("prototype, right, other, value", [
    ("float f(const float *p)", "return *p > 0 ? *p : 0;", "return *p;", "p=buffer(4)"),
    ("int f(const char *p)", "return *p >= 'A' && *p <= 'Z' ? *p + 32 : *p;", "return *p;", "p=string(4)"),
])
def test_a_default_fill_is_no_stated_range(latput, prototype, right, other, value):
    assert "wrong result" in bodies(latput, prototype, right, other, "--arg", value)["error"]


@pytest.mark.parametrize("other", ["return a[s] + b[s];", "return a[(uint32_t)s] + b[t];"])
def test_default_strides_differ_and_go_both_ways(latput, other):
    bodies(latput, "int f(const char *a, long s, const char *b, long t)", "return a[s] + b[t];", other,
           *each("--arg", "a=plane(8,2,stride=s)", "b=plane(8,2,stride=t)"))
