"""The figures and verdicts of each command."""

import re
import shlex
import shutil
import subprocess

import pytest
from code_cases import SIGNATURE_CASES, TYPES_HEADER
from conftest import HASTY, KNOWN, PATIENT, ROOT, SIGNATURES, each, latency, throughput, x86_only
from truth import PRECISE, multiplications, within

LONG = "long f(long x)"


@x86_only
def test_an_expression_is_timed_below_the_cost_of_a_call(latput):
    [result] = latput.results("expr", "long x, long y", "x + y", *PATIENT)
    assert latency(result) == pytest.approx(1, abs=0.1) and throughput(result) < 1.5


def test_verdicts_and_ratios(latput):
    base, slower, faster = latput.results("compare", LONG, KNOWN, "--arg", "x=1", *PRECISE,
                                          *each("-f", "multiply_100", "multiply_200", "multiply_30"))
    assert "versus" not in base
    for rival, ratio, verdict in ((slower, 2, "slower"), (faster, 0.3, "faster")):
        versus = rival["versus"]["latency"]
        assert versus["verdict"] == verdict and versus["low"] < versus["ratio"] < versus["high"]
        assert versus["ratio"] == within(0.01, ratio)
        assert versus["ratio"] == pytest.approx(latency(rival) / latency(base), rel=1e-4)


SLOW_TO_WRITE = """
void *f(long *p, long seed) {
    p[0] = seed;
    seed += p[1];
    for (int i = 0; i < 30; i++) { seed *= seed | 1; __asm__("" : "+r"(seed)); }
    p[1] = seed;
    return p;
}"""


def test_latency_waits_for_the_last_word_and_throughput_does_not(latput):
    latput.write("f.c", SLOW_TO_WRITE)
    [result] = latput.results("run", "void *f(long *p, long seed)", "f.c", "--arg", "p=buffer(16)",
                              "--arg", "seed=3", *PATIENT)
    assert result["latency"]["link"] == "p feeds p"
    assert latency(result) > 85 and throughput(result) < 0.8 * latency(result)


def test_an_in_place_kernel_never_meets_its_own_output(latput):
    latput.write("f.c", """
        void f(unsigned char *p) {
            for (int i = p[0] | p[1] | p[2] ? 400 : 0; i > 0; i--) __asm__ volatile("" : "+r"(i));
            p[0] = p[1] = p[2] = 0;
        }""")
    [result] = latput.results("run", "void f(unsigned char *p)", "f.c", "--arg", "p=buffer(4096)", *PATIENT)
    assert throughput(result) > 180


def test_one_function_is_the_same_from_a_source_an_object_and_two_libraries(latput):
    for command in (["-c", "-o", "k.o"], ["-shared", "-o", "a.so"], ["-shared", "-o", "b.so"]):
        subprocess.run(["cc", KNOWN, *command], cwd=latput.folder, check=True)
    names = [f"{file}:multiply_30" for file in (KNOWN, "k.o", "a.so", "b.so")]
    results = latput.results("compare", LONG, *each("-f", *names), *PATIENT)
    assert {result["versus"]["latency"]["verdict"] for result in results[1:]} == {"same"}


def test_cold_buffers_cost_more(latput):
    warm, cold = (latput.results("run", "strlen", "--variant", "64", "--max-time", "0.2", *flag)[0]
                  for flag in ([], ["--cold"]))
    assert latency(cold) > 3 * latency(warm)


@pytest.mark.parametrize("prototype, values", SIGNATURE_CASES)
def test_latency_runs_from_the_arguments_to_the_result(latput, prototype, values):
    latput.write("types.h", TYPES_HEADER)
    [result] = latput.results("run", prototype, SIGNATURES, "--include", "types.h", *each("--arg", *values), *PATIENT)
    assert 185 < latency(result) < 290
    assert "not-chained" not in result["latency"]


@x86_only
@pytest.mark.parametrize("arguments, low, high", [
    (["; ".join(["rol rax, 3"] * 10)], 7, 20),
    (["mov rax, [rax]", "--setup", "mov rax, rdi; mov [rax], rax; .rept 50; imul rbx, rbx; .endr"], 2, 12),
    (["mov ecx, 8; again: rol rax, 3; dec ecx; jnz again"], 6, 80),
    (["imulq factor(%rip), %rax", "--setup", ".data; factor: .quad 3"], 2, 9),
])
def test_cycles_per_pass_of_a_snippet(latput, arguments, low, high):
    assert low < latency(latput.results("asm", *arguments, *PATIENT)[0]) < high


@x86_only
def test_the_chains_of_instructions(latput):
    multiply, load, shift, xor, divide = latput.results(
        "insn", "imul rax, rbx", "add rax, [rbx]", "shld rax, rbx, cl", "pxor xmm0, xmm1", "div rbx", *PRECISE)

    def paths(result):
        return {path["name"]: path["cycles"] for path in result["paths"]}

    assert latency(multiply) == within(0.01, multiplications()) and throughput(multiply) < 0.9 * latency(multiply)
    assert latency(load) < 2.9 < paths(load)["address -> op1"]
    assert paths(shift)["cl -> flags"] < 25, "the count has drifted to zero"
    assert min(paths(xor).values()) > 0.8, "it has become a zero idiom"
    assert latency(divide["ranges"][1]) > 5


@x86_only
def test_validate_tells_right_figures_from_wrong_ones(latput):
    figures = latput.json("validate", ROOT / "tests/references/sheet.csv", *PATIENT)["validation"]["figures"]
    verdicts = {(figure["name"], figure["loop"]): figure["agree"] for figure in figures}
    assert verdicts["sub r64, r64", "latency"] and not verdicts["neg r32", "latency"]
    assert verdicts["psubusw xmm, xmm", "reciprocal-throughput"]
    assert not verdicts["cvttps2dq xmm, xmm", "latency"]


@x86_only
def test_the_worked_example(latput):
    shutil.copytree(ROOT / "examples/tuning", latput.folder, dirs_exist_ok=True)
    commands = re.findall(r"^\$ latput (.*)$", (ROOT / "docs/tuning.md").read_text(), re.M)
    baseline, first, second, sweep, *gate = map(shlex.split, commands)
    assert latput.results(*baseline)[0]["latency"]
    assert "depends on bytes outside its buffers" in latput(*first, status=1).stderr
    versus = latput.results(*second)[1]["versus"]["reciprocal-throughput"]
    assert versus["verdict"] == "faster"
    assert len(latput.results(*sweep, *HASTY)) > 10
    *store, diff = gate
    for command in store:
        latput(*command, "--max-time", "30")
    latput(*diff, status=1)
