"""latput expr."""

import json

import pytest
from conftest import HASTY, each, x86_only


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_expressions_are_checked_compared_and_listed(latput, compiler):
    results = latput.results("expr", "uint64_t x", "x % 7", "x - x / 7 * 7", "x % 8", "--build", compiler, *HASTY,
                             status=1)
    assert [result["name"] for result in results] == ["x % 7", "x - x / 7 * 7", "x % 8"]
    assert results[1]["versus"]["latency"] and "wrong result" in results[2]["error"]
    assert results[0]["call"] == "inline" and "mul" in str(results[0]["listing"])
    assert not any(line.startswith(("ret", "call")) for line in results[0]["listing"])


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_copied_body_keeps_its_constants_calls_branches_and_stack(latput, compiler):
    """Every call in the timed loops reaches --after, with the result of its copy."""
    latput.write("f.h", """
        #include <math.h>
        static const double table[] = {1.5, 2.5, 3.5, 4.5};
        static inline double f(double x, int i, long a, long b, long c, long d, long e, long last) {
            switch (i % 7) {
            case 0: return exp(x);
            case 1: return table[i / 7 % 4];
            case 2: return x * 1.25;
            case 3: return last;
            case 4: return sin(x) + cos(x + a);
            default: return b + c + d + e;
            }
        }""")
    call = "f(x, i, a, b, c, d, e, last)"
    [result] = latput.results("expr", "double x, int i, long a, long b, long c, long d, long e, long last", call,
                              "--include", "f.h", "--after", f"if (result != {call}) __builtin_trap()",
                              "--build", compiler, *HASTY)
    assert result["call"] == "inline" and result["reciprocal-throughput"]


def test_a_computed_goto_is_called_instead(latput):
    latput.write("f.h", "#define PICK(x) ({ __label__ a, b; void *volatile to = x & 1 ? &&a : &&b; long y = x;"
                        "goto *to; a: y *= 3; b: y; })")
    assert latput.results("expr", "long x", "PICK(x) // odd", "--include", "f.h", *HASTY)[0]["call"] == "direct"


def test_init_and_the_expression_share_a_headers_data(latput):
    latput.write("f.h", "static int ready;\n#define CHECKED(x) ({ if (!ready) __builtin_trap(); x; })")
    command = ("expr", "int x", "CHECKED(x)", "--include", "f.h", *HASTY)
    latput(*command, "--init", "ready = 1")
    latput(*command, "--init", "ready = 0", status=1)


def test_the_wider_type_counts_so_that_no_difference_is_cut_off(latput):
    _, wide = latput.results("expr", "uint64_t x", "(uint32_t)x", "x", *HASTY, status=1)
    assert "wrong result" in wide["error"]


@pytest.mark.parametrize("words", [
    ("expf", "expf(x)", "expf(x + 0)"),
    ("const char *s", "s + 1", "&s[1]", "--arg", "s=string(4)"),
    ("int *p", "(void)(*p = 1)", "(void)(p[0] = 1)", "--arg", "p=buffer(4)"),
    ("int x", "--", "-x", "0 - x"),
    ("float f(float x)", "x", "(double)x"),
    ("long x", "x * 3", *each("--build", "gcc", "clang -O1")),
])
def test_operands(latput, words):
    document = json.loads(latput("expr", *HASTY, "--format", "json", *words).stdout)
    assert document["results"][1]["check"]["inputs"] > 0


@x86_only
def test_a_vector(latput):
    [result] = latput.results("expr", "__m128 v", "v * v", *HASTY)
    assert result["listing"] == ["mulps %xmm0, %xmm0"] and result["per"]["count"] == 4


@pytest.mark.parametrize("words, message", [
    (("int x", "x +"), "expression 'x +'"),
    (("int x", "nowhere(x)"), "nowhere"),
    (("float x", "x * 0.1f", "x * 0.1"), "cast one of them"),
    (("int x",), "then expressions"),
    (("int x", "x", "-f", "f"), "no -f"),
])
def test_refusals(latput, words, message):
    assert message in latput("expr", *words, status=2).stderr


def test_the_output_shows_the_instructions_and_run_points_here(latput):
    assert "Instructions of x * 9" in latput("expr", "long x", "x * 9", *HASTY).stdout
    document = latput.json("run", "fabs", *HASTY)
    document["results"][0]["reciprocal-throughput"]["at-floor"] = True
    latput.write("a.json", json.dumps(document))
    assert "latput expr" in " ".join(latput("report", "a.json").stdout.split())
