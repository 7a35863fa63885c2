"""Real measurements: each is a way in which a cycle count goes wrong."""

import os
import random
import subprocess

import pytest
from conftest import HASTY, KNOWN, PATIENT, cpu_has, each, latency, throughput, x86_only
from truth import PRECISE, multiplications, within

LONG = "long f(long x)"

BRANCHY = """
long f(long x) {
    if (x & 1) __asm__ volatile("nop; nop"); else __asm__ volatile("nop");
    return x;
}"""


def test_cycles_are_core_cycles_with_no_link_and_no_call_in_them(latput):
    results = latput.results("run", LONG, KNOWN, *PRECISE,
                             *each("-f", "add_40", "multiply_8", "multiply_30", "multiply_200"))
    assert list(map(latency, results)) == within(0.01, [40, *map(multiplications, (8, 30, 200))])
    for figure in (result["latency"] for result in results):
        assert figure["low"] < figure["cycles"] < figure["high"] and figure["converged"]


@pytest.mark.parametrize("kind", ["double", "float"])
def test_the_floating_point_link_is_taken_out(latput, kind):
    short, long = latput.results("run", f"{kind} f({kind} x)", KNOWN, "--arg", "x=1", *PRECISE,
                                 *each("-f", f"{kind}_8", f"{kind}_60"))
    # A multiplication takes a whole number of cycles, and a link left in would come on top.
    each_one = round(latency(long) / 60)
    assert [latency(short), latency(long)] == within(0.01, [8 * each_one, 60 * each_one])


def test_ns_and_rates_follow_from_cycles(latput):
    document = latput.json("run", LONG, KNOWN, "-f", "add_40", *PATIENT)
    [result] = document["results"]
    ghz = document["machine"]["ghz"]
    assert result["latency"]["ns"] == pytest.approx(latency(result) / ghz, rel=0.2)
    assert result["min-throughput"] == pytest.approx(1e9 / result["latency"]["ns"], rel=1e-4)
    assert result["max-throughput"] > result["min-throughput"]


def test_an_empty_function_is_an_upper_bound_not_zero(latput):
    empty, busy = latput.results("run", LONG, KNOWN, "-f", "empty", "-f", "multiply_100", *PATIENT)
    assert empty["reciprocal-throughput"]["at-floor"] and throughput(empty) > 1
    assert empty["latency"]["at-floor"]
    assert not busy["reciprocal-throughput"]["at-floor"]


def test_a_loop_that_the_chain_does_not_bind_says_so(latput):
    bound, chained = latput.results("run", LONG, KNOWN, "-f", "port_bound", "-f", "add_40",
                                    *PATIENT)
    assert bound["latency"]["not-chained"]
    assert latency(bound) == pytest.approx(throughput(bound), rel=0.1)
    assert "not-chained" not in chained["latency"]


def test_every_argument_is_chained_unless_one_is_named(latput):
    command = ("run", "long second_only(long a, long b)", KNOWN, *PATIENT)
    [both] = latput.results(*command)
    [first] = latput.results(*command, "--chain", "a")
    assert latency(both) == within(0.03, multiplications(30) + 1) and both["latency"]["link"] == "result to a, b"
    assert first["latency"]["not-chained"]


def test_a_link_across_register_files_reports_what_is_unknown(latput):
    [result] = latput.results("run", "long to_integer(double x)", KNOWN, *PATIENT)
    assert 0 < result["latency"]["systematic"] < 12 and latency(result) > 60


def trace(rows):
    return "## args: long\n## ret: long\n## name: workload-t\n" + "".join(f"{r}\n" for r in rows)


def test_the_predictor_does_not_learn_a_trace(latput):
    chance = random.Random(1)
    latput.write("f.c", BRANCHY)
    latput.write("f-inputs", trace(chance.randrange(2) for _ in range(500)))
    [listed] = latput.results("run", "f-inputs", "f.c", *PATIENT)
    [fresh] = latput.results("run", LONG, "f.c", "--arg", "x=bits", *PATIENT)
    [steady] = latput.results("run", LONG, "f.c", "--arg", "x=1", *PATIENT)
    assert throughput(fresh) > throughput(steady) + 3
    assert throughput(listed) == pytest.approx(throughput(fresh), rel=0.25)


def test_a_trace_keeps_its_order_and_other_rows_are_drawn_at_random(latput):
    latput.write("f.c", BRANCHY)
    rows = [0] * 500 + [1] * 500
    latput.write("f-inputs", trace(rows) + "## name: few\n0\n1\n")
    ordered, few = latput.results("run", "f-inputs", "f.c", *PATIENT)
    assert (ordered["order"], few["order"]) == ("trace", "random")
    assert throughput(few) > throughput(ordered) + 3
    assert few["per-input"]["max"] < throughput(few) and "per-input" not in ordered


SLOW_AT_7 = """
long f(long x) {
    for (long i = x == 7 ? 20000 : 0; i > 0; i--) __asm__ volatile("" : "+r"(i));
    return x;
}"""


def test_rare_slow_inputs_count_and_are_named(latput):
    latput.write("f.c", SLOW_AT_7)
    latput.write("f-inputs", "## args: long\n## ret: long\n" + "\n".join(map(str, range(1000))))
    [listed] = latput.results("run", "f-inputs", "f.c", *PATIENT)
    [drawn] = latput.results("run", LONG, "f.c", "--arg", "x=uniform(1,1000)", *PATIENT)
    extremes = listed["per-input"]
    assert extremes["slowest"] == "arg1=7 (f-inputs:10)"
    assert extremes["min"] < extremes["mean"] < extremes["max"]
    for result in (listed, drawn):
        assert throughput(result) > 0.7 * extremes["max"] / 1000


def test_the_library_function_is_called_not_a_builtin(latput):
    [result] = latput.results("run", "fmod", "--arg", "x=1e300", "--arg", "y=3", *HASTY)
    assert throughput(result) > 30
    assert "libm.so" in result["resolved"] and result["call"] == "direct"


def test_rounds_are_fresh_pinned_processes_with_new_placements(latput):
    latput.write("f.c", """
        #define _GNU_SOURCE
        #include <sched.h>
        #include <stdio.h>
        #include <unistd.h>
        long f(long x) {
            static int seen;
            if (!seen++) {
                cpu_set_t set;
                sched_getaffinity(0, sizeof set, &set);
                FILE *log = fopen("log", "a");
                fprintf(log, "%d %d %d %p\\n", getpid(), CPU_COUNT(&set), sched_getcpu(),
                        __builtin_return_address(0));
                fclose(log);
            }
            return x;
        }""")
    cpu = max(os.sched_getaffinity(0))
    latput("run", LONG, "f.c", *PATIENT, preexec_fn=lambda: os.sched_setaffinity(0, {cpu}))
    pids, counts, cpus, callers = zip(*map(str.split, (latput.folder / "log").open()))
    assert len(set(pids)) > 10 and len(set(callers)) > 5
    assert set(counts) == {"1"} and set(cpus) == {str(cpu)}


def test_a_busy_process_on_the_same_cpu_changes_nothing(latput):
    cpu = min(os.sched_getaffinity(0))
    with subprocess.Popen(["sh", "-c", "while :; do :; done"],
                          preexec_fn=lambda: os.sched_setaffinity(0, {cpu})) as rival:
        try:
            [result] = latput.results("run", LONG, KNOWN, "-f", "add_40", "--cpu", cpu, *PRECISE)
        finally:
            rival.kill()
    assert latency(result) == within(0.01, 40)


def test_the_time_cap_gives_the_precision_reached_and_a_cause(latput):
    command = ("run", "sin", "--precision", "0.001%", "--max-time", "0.1")
    figure = latput.results(*command)[0]["latency"]
    assert not figure["converged"] and figure["cause"] and figure["precision"] > 1e-5
    assert "not converged" in latput(*command).stdout.lower()


@pytest.mark.parametrize("variant", ["workload-t", "other"])
def test_slow_calls_over_a_long_list_keep_to_the_time_limit(latput, variant):
    latput.write("f.c", "#include <unistd.h>\nlong f(long x) { return x + usleep(2000); }")
    latput.write("f-inputs", trace(range(100000)).replace("workload-t", variant))
    [result] = latput.results("run", "f-inputs", "f.c", "--max-time", "0.2")
    assert result["latency"]["ns"] > 2e6 and result["latency"]["rounds"] < 100


def test_time_in_the_kernel_counts(latput):
    [result] = latput.results("run", "int getppid(void)", *HASTY)
    assert throughput(result) > 50
    assert result["latency"] is None and "no argument" in result["latency-reason"]


def test_page_faults_are_counted_without_a_pmu(latput):
    if "page-faults\n" not in latput("list", "--events").stdout:
        pytest.skip("perf_event is not permitted here")
    latput.write("f.c", """
        #include <sys/mman.h>
        #include <unistd.h>
        long f(long x) {
            volatile char *pages = mmap(0, 3 << 16, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            pages[0] = pages[1 << 16] = pages[2 << 16] = 1;
            munmap((void *)pages, 3 << 16);
            usleep(1);
            return x;
        }""")
    [result] = latput.results("run", LONG, "f.c", "--events", "page-faults,cs", *HASTY)
    for loop in ("latency", "reciprocal-throughput"):
        assert result[loop]["events"]["page-faults"] == pytest.approx(3, abs=0.1)
        assert result[loop]["events"]["cs"] > 0.5


def test_the_pmu_and_calibration_agree(latput):
    if latput.json("info")["machine"]["counter"] != "pmu":
        assert "PMU" in latput("run", "exp", "--counter", "pmu", status=1).stderr
        refusal = latput("run", "exp", "--events", "instructions", status=1)
        assert "cannot count 'instructions'" in refusal.stderr and refusal.stdout == ""
        pytest.skip("this machine has no PMU")
    counted, calibrated = (
        latput.results("run", LONG, KNOWN, "-f", "multiply_30", "--counter", counter,
                       "--precision", "0.3%", "--max-time", "30")[0]
        for counter in ("pmu", "calibrated"))
    assert latency(counted) == pytest.approx(latency(calibrated), rel=0.01)


@x86_only
@pytest.mark.skipif(not cpu_has("avx2"), reason="needs AVX2")
def test_libmvec_is_timed_from_a_prototype(latput):
    [result] = latput.results("run", "__m256d _ZGVdN4v_exp(__m256d x)", "-lmvec",
                              "--arg", "x=uniform(-5,5)", *HASTY)
    assert result["per"] == {"count": 4, "unit": "element"}
    figure = result["reciprocal-throughput"]
    assert figure["cycles-per-unit"] == pytest.approx(figure["cycles"] / 4, rel=1e-4)
