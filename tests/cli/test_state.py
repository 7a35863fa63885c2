"""Functions with memory and state must survive what latput does to find out about them."""

import os
import signal
import subprocess
import time

import pytest
from conftest import HASTY, LATPUT, each, unsanitized, x86_only

LIST = """
#include <stdlib.h>
long push(void **head, long value) {
    long *node = malloc(sizeof *node), old = *head ? *(long *)*head : 0;
    *node = value + old % 7;
    free(*head);
    *head = node;
    return old;
}
long push_wrongly(void **head, long value) { return push(head, value + 1); }"""
PUSH = "long push(void **head, long value)"
EMPTY = ("--arg", "head=state(8)", "--init", "*head = 0")
FILLED = ("--arg", "head=state(8)", "--include", "stdlib.h", "--init", "*head = calloc(1, 8)")


@pytest.mark.parametrize("start", [EMPTY, FILLED])
def test_a_state_that_owns_memory_is_never_taken_back(latput, start):
    latput.write("f.c", LIST)
    [alone] = latput.results("run", PUSH, "f.c", *start, *HASTY)
    assert "head feeds head" in [path["name"] for path in alone["paths"]]
    _, same, wrong = latput.results("compare", PUSH, "f.c", *start, *HASTY,
                                    *each("-f", "push", "push", "push_wrongly"), status=1)
    assert same["check"]["inputs"] >= 4 and "error" not in same
    assert "wrong result" in wrong["error"]


@unsanitized
def test_a_function_may_unmap_memory(latput):
    latput.write("f.c", """
        #include <sys/mman.h>
        long f(long pages) {
            static void *kept;
            static long bytes;
            if (kept) munmap(kept, bytes);
            kept = mmap(0, bytes = pages * 4096, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            return pages;
        }""")
    assert latput.results("run", "long f(long pages)", "f.c", *HASTY)[0]["reciprocal-throughput"]


@pytest.mark.parametrize("on_own_output", ["__builtin_trap()", "for (;;) __asm__ volatile(\"\")"])
def test_a_function_may_fail_on_its_own_output(latput, on_own_output):
    latput.write("f.c", f"void f(int *p) {{ if (!p[1]) {on_own_output}; p[0] /= p[1]; p[1] = 0; }}")
    [result] = latput.results("run", "void f(int *p)", "f.c", "--arg", "p=buffer(8,fill=uniform(1,99))", *HASTY)
    assert result["latency"]["chain"] == "link"


@pytest.mark.parametrize("calls", [1, 5, 16, 3000])
@pytest.mark.parametrize("listed", [False, True])
def test_no_call_comes_later_after_a_reset_than_asked(latput, calls, listed):
    latput.write("f.c", "long left; long f(long x, long *s) { if (left-- <= 0) __builtin_trap(); return *s += x; }")
    latput.write("f-inputs", "## proto: long f(long x, long *s)\n## arg: s=state(8)\n" +
                 ("1\n2\n3\n" if listed else "## arg: x=uniform(1,9)\n"))
    [result] = latput.results("run", "f-inputs", "f.c", "--reset", f"extern long left; left = {calls}",
                              "--reset-every", calls, *HASTY)
    assert result["reset-every"] == calls and ("per-input" in result) == listed


def test_both_loops_share_a_reset_interval_that_the_output_gives(latput):
    latput.write("f.c", "long count; long f(long x) { return x + count++; }")
    [result] = latput.results("run", "long f(long x)", "f.c", "--reset", "extern long count; count = 0", *HASTY)
    assert f"first {result['reset-every']} calls" in result["notes"][0]


def test_a_distant_reset_keeps_to_the_time_limit(latput):
    latput.write("f.c", "long count; long f(long x) { return x + count++; }")
    [result] = latput.results("run", "long f(long x)", "f.c", "--reset", "extern long count; count = 0",
                              "--reset-every", 10 ** 9, *HASTY)
    assert result["calls"] < 10 ** 9


def test_a_reset_does_not_cut_another_calls_buffer_short(latput):
    latput.write("f.c", "long f(const char *p, long n) { if (__builtin_strlen(p) != n) __builtin_trap(); return n; }")
    [result] = latput.results("run", "long f(const char *p, long n)", "f.c", *HASTY,
                              *each("--arg", "p=buffer(n+1,fill=1)", "n=uniform(100,300)"),
                              "--reset", "((char *)p)[n] = 0")
    assert result["reciprocal-throughput"]


def test_a_size_cannot_be_fed(latput):
    latput.write("f.c", "long f(const char *p, long n) { return p[n - 1]; }")
    done = latput("run", "long f(const char *p, long n)", "f.c", "--arg", "p=buffer(n)", "--feed", "result:n", status=2)
    assert "gives the size of 'p'" in done.stdout + done.stderr


def test_a_store_of_the_same_value_is_an_output(latput):
    latput.write("f.c", "void f(volatile long *s) { *s = *s; }")
    [result] = latput.results("run", "void f(long *s)", "f.c", "--arg", "s=state(8)", *HASTY)
    assert result["latency"]["link"] == "s feeds s"


def test_an_output_that_moves_gets_a_fenced_bound(latput):
    latput.write("f.c", "void f(long *out, long x, long i) { out[i] = x; }")
    [result] = latput.results("run", "void f(long *out, long x, long i)", "f.c", *HASTY,
                              *each("--arg", "out=buffer(256)", "i=uniform(0,31)"))
    assert [path["not-chained"] for path in result["paths"] if "fence" in path["name"]] == [True]


@x86_only
def test_both_parts_of_a_long_double_complex_are_waited_for(latput):
    latput.write("f.c", "long double _Complex f(long double x) { return __builtin_complex(x, x * x); }")
    [result] = latput.results("run", "long double _Complex f(long double x)", "f.c", *HASTY)
    assert [path["name"] for path in result["paths"]] == ["result to x", "part 2 of the result to x"]


def test_a_range_reaches_the_high_word_of_a_wide_integer(latput):
    latput.write("f.c", "long f(unsigned __int128 x) { if (x >> 90) __builtin_trap(); return 0; }")
    command = ("run", "long f(unsigned __int128 x)", "f.c", *HASTY, "--arg")
    latput(*command, "x=uniform(0,1e27)")
    assert "crashed" in latput.results(*command, "x=uniform(0,1e30)", status=1)[0]["error"]


def test_an_ignored_hang_up_stays_ignored(latput):
    latput.write("f.c", """
        #include <fcntl.h>
        #include <unistd.h>
        long f(long x) {
            static int seen;
            if (!seen++) close(creat("started", 0600));
            while (access("go", F_OK) != 0) usleep(1000);
            return x;
        }""")
    with subprocess.Popen([LATPUT, "run", "long f(long x)", "f.c", *HASTY], cwd=latput.folder,
                          stdout=subprocess.DEVNULL, start_new_session=True,
                          preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)) as process:
        while process.poll() is None and not (latput.folder / "started").exists():
            time.sleep(0.01)
        for pid in [process.pid, *open(f"/proc/{process.pid}/task/{process.pid}/children").read().split()]:
            os.kill(int(pid), signal.SIGHUP)
        latput.write("go", "")
    assert process.returncode == 0
