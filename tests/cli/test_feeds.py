"""state(), --feed, --reset-every and --raw-rounds, as options and as directives."""

import pytest
from conftest import HASTY, each

CODE = """
#define FOLLOWS(condition) do { static long streak; streak = (condition) ? streak + 1 : 0; \\
                                if (streak == 3) __builtin_trap(); } while (0)
struct pair { long a, b; };
static long last;
long value(long x) { FOLLOWS(x == last); return last += 1000; }
struct pair whole(struct pair p) { FOLLOWS(p.b == last); return (struct pair){0, last += 1000}; }
void buffers(long *z, const long *x) { FOLLOWS(*x == last); *z = last += 1000; }
void output(long *z, long x) { FOLLOWS(x == last); *z = last += 1000; }
void in_place(long *x) { FOLLOWS(*x == last); *x = last += 1000; }
long stored(const long *x) { FOLLOWS(*x == last); return last += 1000; }
"""


@pytest.mark.parametrize("prototype, values, feed", [
    ("long value(long x)", [], "result:x"),
    ("struct pair whole(struct pair p)", [], "result:p"),
    ("void buffers(long *z, const long *x)", ["z=buffer(8)", "x=buffer(8)"], "z:x"),
    ("void buffers(long *z, const long *x)", ["z=out", "x=buffer(8)"], "z:x"),
    ("void output(long *z, long x)", ["z=out"], "z:x"),
    ("void in_place(long *x)", ["x=buffer(8)"], "x:x"),
    ("long stored(const long *x)", ["x=buffer(8)"], "result:x"),
])
def test_each_output_is_the_next_input(latput, prototype, values, feed):
    """These functions trap once three calls in a row have each got the output of the one before."""
    latput.write("f.h", CODE)
    [result] = latput.results("run", prototype, "--include", "f.h", *each("--arg", *values), "--feed", feed,
                              *HASTY, status=1)
    assert result["feed"] == [feed] and any(name in result["error"] for name in ("SIGILL", "SIGTRAP"))


MIXED = "int f(long *z, const long *x, double *w, int n, long m, int k, int j, int i, int h)"


@pytest.mark.parametrize("feeds, message", [
    (["z"], "expected OUT:IN"),
    (["y:x"], "no parameter 'y'"),
    (["z:result"], "no parameter 'result'"),
    (["n:k"], "only a buffer, an 'out' or 'result'"),
    (["x:z"], "only reads"),
    (["z:w"], "only writes"),
    (["x:x"], "only reads"),
    (["w:w"], "only writes"),
    (["z:m"], "can only feed a buffer"),
    (["w:m"], "different types"),
    (["result:m"], "different types"),
    (["result:x"], "type of that buffer's elements"),
    (["z:x", "w:x"], "fed twice"),
    (["z:x", "result:n", "result:k", "result:j", "result:i"], "limit of 4"),
])
def test_what_cannot_be_fed(latput, feeds, message):
    stderr = latput("run", MIXED, *each("--arg", "z=buffer(8)", "x=buffer(8)", "w=out"), *each("--feed", *feeds),
                    status=2).stderr
    assert f"--feed '{feeds[-1]}': " in stderr and message in stderr


def test_no_result_can_be_fed(latput):
    assert "has no result" in latput("run", "void f(long x)", "--feed", "result:x", status=2).stderr


def test_a_state_is_one_object(latput):
    latput.write("f.c", """
        long f(long *s) {
            static long *last, streak;
            streak = s == last ? 0 : streak + 1;
            last = s;
            if (streak == 4) __builtin_trap();
            return ++*s;
        }""")
    [result] = latput.results("run", "long f(long *s)", "f.c", "--arg", "s=state(8)", *HASTY)
    assert result["inputs"] == {"s": "state(8)"} and result["latency"]


DRAINS = "long f(long *s) { if (--*s < 0) __builtin_trap(); return *s; }"


def test_a_reset_comes_as_often_as_asked(latput):
    latput.write("f.c", DRAINS)
    [result] = latput.results("run", "long f(long *s)", "f.c", "--arg", "s=state(8)", "--init", "*s = 16",
                              "--reset", "*s = 16", "--reset-every", "16", *HASTY)
    assert result["reset-every"] <= 16


@pytest.mark.parametrize("options, message", [
    (["--reset-every", "16"], "there is no --reset"),
    (["--reset", ";", "--reset-every", "0"], "a whole number of calls"),
    (["--reset", ";", "--reset-every", "1.5"], "a whole number of calls"),
])
def test_a_bad_reset_interval(latput, options, message):
    assert message in latput("run", "exp", *options, status=2).stderr


def test_directives(latput):
    latput.write("f.c", DRAINS.replace("*s)", "*s, long x, long y)"))
    latput.write("f-inputs", "## proto: long f(long *s, long x, long y)\n## arg: s=state(8, fill=9)\n"
                 "## reset: *s = 9\n## reset-every: 9\n## feed: result : x\n")
    [result] = latput.results("run", "f-inputs", "f.c", *HASTY)
    assert result["feed"] == ["result:x"] and result["reset-every"] <= 9
    assert latput.results("run", "f-inputs", "f.c", "--feed", "result:y", *HASTY)[0]["feed"] == ["result:y"]


def test_raw_rounds_are_kept_on_request(latput):
    latput.write("exp-inputs", "## proto: double exp(double x)\n## raw-rounds: yes\n")
    plain, asked, directed = (latput.results("run", *arguments, *HASTY)[0]["latency"]
                              for arguments in (["exp"], ["exp", "--raw-rounds"], ["exp-inputs"]))
    assert "raw-rounds" not in plain and asked["raw-rounds"] and directed["raw-rounds"]
