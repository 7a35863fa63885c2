"""Arguments as C expressions, once(), --after, lines() and arrays.

Most functions here trap unless they get what was asked for, so a run that ends well is the proof."""

import pytest
from conftest import HASTY, each, unsanitized

HEADERS = "#include <stdint.h>\n#include <stdlib.h>\n#include <string.h>\n"


def demanding(latput, prototype, condition, *values, more="", options=(), status=0):
    latput.write("f.c", f"{HEADERS}{more}\n{prototype} {{ if (!({condition})) __builtin_trap(); return 0; }}")
    return latput.results("run", prototype, "f.c", *each("--arg", *values), *options, *HASTY, status=status)


def test_the_trap_springs(latput):
    [result] = demanding(latput, "int f(int w, int h)", "h == w", "w=uniform(1,64)", "h=w+1", status=1)
    assert "crashed" in result["error"]


@pytest.mark.parametrize("prototype, condition, values", [
    ("int f(int w, int h)", "h == w", ["w=uniform(1,64)", "h=w"]),
    ("int f(int w, int h)", "h == w * w % 7", ["h=w*w%7", "w=uniform(1,64)"]),
    ("int f(int w, int h)", "h >= w && h <= 2 * w", ["w=uniform(1,64)", "h=uniform(w,2*w)"]),
    ("int f(uint64_t x, uint64_t y)", "y == 3 * x + 1", ["x=bits", "y=3*x+1"]),
    ("int f(const char p[sizeof (long)])", "p", []),
    ("int f(double x, double y)", "y == x / 4", ["y=x/4"]),
    ("int f(long *z, const long *x)", "x == z", ["z=buffer(32)", "x=z"]),
    ("int f(char *d, const char *s)", "d == s + 8", ["s=buffer(64)", "d=s+8"]),
    ("int f(int *d, int *s, int n)", "d == s + n", ["s=buffer(8*n)", "d=s+n"]),
    ("int f(const char *s, size_t n)", "n == strlen(s)", ["s=string(k)", "k=uniform(0,50)", "n=strlen(s)"]),
    ("int f(long n, long m)", "n == 4096 && m == (1 << 20) + 1", ["n=4K", "m=1M+1"]),
    ("int f(const char *a, const char *b)", "b - a == 100", ["both=buffer(200)", "a=both", "b=both+100"]),
    ("int f(const uint64_t z[4])", "z[0] != z[3]", []),
    ("int f(const uint64_t z[static 4])", "z[0] != z[3]", []),
    ("int f(const char *p)", "p[-1] == 7 && p[-3] == 7", ["p=buffer(16, before=3, fill=7)"]),
    ("int f(const char *p, int c)", "p[0] == c && p[15] == c", ["p=buffer(16, fill=c)"]),
])
def test_an_argument_follows_from_others(latput, prototype, condition, values):
    [result] = demanding(latput, prototype, condition, *values)
    assert result["reciprocal-throughput"]


def test_an_array_parameter_is_no_longer_than_it_says(latput):
    [result] = demanding(latput, "int f(const uint64_t z[8])", "((const volatile uint64_t *)z)[8] + 1", status=1)
    assert "past the end of buffer 'z'" in result["error"]


def test_the_users_own_names_need_no_header(latput):
    demanding(latput, "int f(const int *p, double x)", "p == table + 2 && x == 1.25",
              "p=table+2", "x=half(2.5)", more="int table[4]; double half(double x) { return x / 2; }")


def test_each_call_gets_its_own_value_and_once_gives_one(latput):
    counter = "long next(void) { static long count; return ++count; } static long last;"
    demanding(latput, "int f(long x)", "x == 1", "x=once(next())", more=counter)
    demanding(latput, "int f(long x)", "x == 1", "x=next()", more=counter, status=1)


@unsanitized
def test_free_gets_a_fresh_block_and_malloc_gives_its_own_back(latput):
    [freed] = latput.results("run", "void free(void *p)", "--arg", "p=malloc(64)", *HASTY)
    allocate = ("run", "void *malloc(size_t n)", "--arg", "n=64", *HASTY)
    [tidy], [leaky] = latput.results(*allocate, "--after", "free(result)"), latput.results(*allocate)
    assert freed["reciprocal-throughput"] and "leaks" not in str(tidy.get("warnings"))
    assert "leaks about 80 bytes on every call" in leaky["warnings"][0]


def test_after_runs_once_for_each_call_with_its_result(latput):
    latput.write("f.c", """
        static long open_calls;
        long f(long x) { if (++open_calls > 1 << 20) __builtin_trap(); return 3 * x; }
        void finish(long x, long result) { if (result != 3 * x || --open_calls < 0) __builtin_trap(); }""")
    latput("run", "long f(long x)", "f.c", "--after", "finish(x, result)", *HASTY)
    [result] = latput.results("run", "long f(long x)", "f.c", "--after", "finish(x, 0)", *HASTY, status=1)
    assert "--after" in result["error"]


def test_a_sweep_reaches_init_and_fill(latput):
    results = demanding(latput, "int f(const char *p, int n)", "n == prepared && p[3] == n", "p=buffer(4, fill=n)",
                        more="int prepared;", options=("--sweep", "n=1,5,9", "--init", "prepared = n"))
    assert [result["parameters"]["n"] for result in results] == [1, 5, 9]


@pytest.mark.parametrize("options, message", [
    (("--init", "x = 5"), "A hook cannot change an argument"),
    (("--arg", "x=once(2*y)"), "'y' changes from call to call"),
    (("--arg", "x=y", "--arg", "y=x"), "depend"),
    (("--arg", "x=unifrom(1,2)"), "uniform"),
    (("--arg", "x=uniform(1,2)+1"), "variable"),
    (("--arg", "x=nowhere+1"), "nowhere"),
])
def test_what_cannot_be_meant_is_refused(latput, options, message):
    latput.write("f.c", "long f(long x, long y) { return x + y; }")
    assert message in latput("run", "long f(long x, long y)", "f.c", *options, *HASTY, status=2).stderr


@pytest.mark.parametrize("text", ["one\ntwo, 2\n#3\n", "\ufeffone\r\ntwo, 2\r\n\r\n#3"])
def test_lines_are_strings(latput, text):
    latput.write("words.txt", text)
    [result] = demanding(latput, "int f(const char *s, size_t n)",
                         'n == strlen(s) && !(strcmp(s, "one") && strcmp(s, "two, 2") && strcmp(s, "#3"))',
                         "s=lines(words.txt)", "n=strlen(s)")
    assert result["rows"] == 3


def test_a_failure_names_its_line(latput):
    latput.write("words.txt", "one\n\ntwo\nthree\n")
    [result] = demanding(latput, "int f(const char *s)", 'strcmp(s, "two")', "s=lines(words.txt)", status=1)
    assert "words.txt:3" in result["error"]
