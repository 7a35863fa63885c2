"""Real measurements of code with memory and state: one for each kind of wrong figure."""

import json
import os
import statistics
import subprocess
from pathlib import Path

import pytest
from code_cases import CODE, workload
from conftest import HASTY, KNOWN, LATPUT, ROOT, each, latency, throughput
from truth import PRECISE, multiplications, plain_loop, within

USUAL = ("--max-time", "10")
TWO_WORDS = each("--arg", "z=buffer(8)", "x=buffer(8)")


def run(latput, name, *options):
    [result] = latput.results("run", *workload(name), *options)
    return result


def compare(latput, names, *options):
    return latput.results("compare", *workload(names[0]), *each("-f", *names), *options)


def test_six_arguments(latput):
    assert latency(run(latput, "six", *PRECISE)) == within(0.01, multiplications(10))


@pytest.mark.parametrize("period", [16, 256, 4096, 65536])
def test_a_periodic_cost_counts_in_full(latput, period):
    result = run(latput, "batched", f"-DPERIOD={period}", *USUAL)
    assert latency(result) == within(0.03, multiplications(48))


def test_a_periodic_cost_decides_a_verdict(latput):
    versus = compare(latput, ["even", "batched"], *USUAL)[1]["versus"]["latency"]
    assert versus["verdict"] == "slower" and versus["ratio"] == within(0.03, 48 / 36)


def test_a_memo_never_hits_on_fresh_keys(latput):
    result = run(latput, "memo", "--arg", "key=bits", *USUAL)
    assert latency(result) == within(0.03, multiplications(90)) and "not-chained" not in result["latency"]


def test_a_table_beyond_the_caches(latput):
    """One that fits the last cache would share it with whatever else the host runs."""
    result = run(latput, "look_up", "--init", "build_table(1 << 24)", "--arg", "i=uniform(0,(1<<24)-1)",
                 "--precision", "5%", *USUAL)
    assert latency(result) == within(0.15, plain_loop("look_up"))


def test_branches_on_a_buffer_cost_the_same_among_rivals(latput):
    """What a misprediction costs moves with the host's state, so the two commands take turns."""
    options = (*each("--arg", "p=buffer(n)", "n=24"), "--max-time", "0.5")
    turns = [[run(latput, "count_by_branch", *options),
              *compare(latput, ["count_evenly", "count_by_branch", "count_by_branch"], *options)] for _ in range(5)]
    alone, evenly, first, second = (statistics.mean(map(throughput, results)) for results in zip(*turns))
    # Twelve mispredictions, which no core gets for under five cycles each.
    assert alone > evenly + 12 * 5
    assert [first, second] == within(0.03, [alone, alone])


def test_the_slowest_word_is_waited_for(latput):
    result = run(latput, "slow_first", *each("--arg", "z=buffer(32)", "x=buffer(32)"), *USUAL)
    assert latency(result) == within(0.03, plain_loop("slow_first"))


@pytest.mark.parametrize("name, values", [("slow_field", []), ("slow_pointer", ["s=string(8)", "first=out"]),
                                          ("outs", [f"{out}=out" for out in "abcde"])])
def test_every_output_is_waited_for(latput, name, values):
    figure = run(latput, name, *each("--arg", *values), *USUAL)["latency"]
    # The function's own load or store comes on top, and takes under 12 cycles.
    assert 0.97 * multiplications(40) < figure["cycles"] < multiplications(40) + 12


@pytest.mark.parametrize("feed", [(), ("--feed", "z:x")], ids=["found", "asked-for"])
def test_a_real_chain_and_its_verdict(latput, feed):
    results = compare(latput, ["four", "five"], *TWO_WORDS, *feed, *USUAL)
    for result in results:
        assert result["latency"]["link"] == "z feeds x"
        assert latency(result) == pytest.approx(plain_loop(result["name"]), rel=0.03, abs=0.5)
    assert results[1]["versus"]["latency"]["verdict"] == "slower"


def test_a_fed_result_has_no_link(latput):
    result = run(latput, "even", "--feed", "result:x", *PRECISE)
    assert latency(result) == within(0.01, multiplications(36)) and result["latency"]["link"] == "result feeds x"


def test_one_state_binds_the_throughput_too(latput):
    one, many = (run(latput, "next", "--arg", f"s={kind}(8)", *USUAL) for kind in ("state", "buffer"))
    truth = plain_loop("next")
    assert [latency(one), throughput(one), latency(many)] == within(0.03, [truth] * 3)
    assert throughput(many) < 0.8 * truth and "state(" in many["notes"][0]


@pytest.mark.parametrize("every", [(), ("--reset-every", "24")], ids=["found", "given"])
def test_a_state_that_runs_out(latput, every):
    result = run(latput, "decode", "--arg", "s=state(8)", "--init", "s->left = 24", "--reset", "s->left = 24",
                 *every, *USUAL)
    truth = plain_loop("decode")
    assert [latency(result), throughput(result)] == within(0.03, [truth] * 2)
    assert 12 <= result["reset-every"] <= 24


def test_listed_rows_with_a_drawn_argument(latput):
    latput.write("late_rows-inputs", f"## proto: {workload('late_rows')[0]}\n## name: workload-rows\n"
                 + "".join(f"{row}, 1\n" for row in range(6000)))
    [result] = latput.results("run", "late_rows-inputs", CODE / "figures.c", "--arg", "x=uniform(1,9)", *USUAL)
    assert latency(result) == within(0.03, multiplications(50))


def test_a_mix_of_inputs_is_not_blamed_on_placement(latput):
    figure = run(latput, "repeat", "--arg", "n=choice(300,301,30000)", "--chain", "x", *USUAL)["latency"]
    assert figure["cycles"] == within(0.03, multiplications(30601 / 3)) and "modes" not in figure


def test_time_asleep_is_real_time(latput):
    [result] = latput.results("run", "int usleep(unsigned microseconds)", "--arg", "microseconds=2000",
                              "--max-time", "0.2")
    assert 2e6 < result["reciprocal-throughput"]["ns"] < 4e6


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two CPUs")
def test_threads_may_use_the_allowed_cpus(latput):
    """Whether a second CPU is free is up to the host, so the threads check their own masks."""
    result = run(latput, "in_two_threads", "--max-time", "1")
    assert throughput(result) > 0.9 * multiplications(20e6)
    assert "not pinned" in result["notes"][0]


def test_the_set_up_of_a_large_buffer_is_no_time_out(latput):
    result = run(latput, "load", "--arg", "p=buffer(64<<20)", "--timeout", "0.02", *HASTY)
    assert 0 < throughput(result) < 1000


def test_the_library_passes_every_argument(tmp_path):
    subprocess.run(["cc", "-O2", f"-I{ROOT}/src/lib", CODE / "library_calls.c", KNOWN,
                    Path(LATPUT).parent / "liblatput.a", "-lpfm", "-lm", "-o", tmp_path / "calls"], check=True)
    cases = json.loads(subprocess.run([tmp_path / "calls", "10"], check=True, capture_output=True).stdout)
    assert "clobbers" in cases.pop("breach")["error"] and len(cases) == 6
    assert cases["constants"]["latency"] == within(0.01, multiplications(60))
    for name, case in cases.items():
        assert (case["error"], case["wrong-calls"]) == ("", 0), name
        # A load, a store or a conversion of the function's own comes on top.
        assert 0.97 * multiplications(60) < case["latency"] < multiplications(60) + 15, name


RARELY_SLOW = """
#include "chains.h"
uint64_t f(uint64_t x, uint64_t k) {
    for (int i = k == 0 ? 5000 : 50; i > 0; i--) MULTIPLY(x, 100);
    return x;
}"""


def test_a_rare_input_of_a_slow_pure_function_counts(latput):
    latput.write("f.c", RARELY_SLOW)
    [result] = latput.results("run", "uint64_t f(uint64_t x, uint64_t k)", "f.c", "-I", CODE,
                              "--arg", "k=uniform(0,199)", *USUAL)
    assert latency(result) == within(0.03, multiplications(100) * (199 * 50 + 5000) / 200)


def test_an_upper_bound_holds_where_the_written_word_moves(latput):
    latput.write("f.c", '#include "chains.h"\n'
                        'void f(uint64_t *out, uint64_t x, long i) { MULTIPLY(x, 30); out[i] = x; }')
    [result] = latput.results("run", "void f(uint64_t *out, uint64_t x, long i)", "f.c", "-I", CODE,
                              *each("--arg", "out=buffer(256)", "i=uniform(0,31)"), *USUAL)
    assert latency(result) >= multiplications(30)
