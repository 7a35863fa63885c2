"""The whole command on counters that this machine lacks: a PMU, and the coarse timers of Arm boards."""

import os
import subprocess
from pathlib import Path

import conftest
import pytest
from code_cases import workload
from conftest import KNOWN, ROOT, each, latency, x86_only
from truth import PRECISE, multiplications, plain_loop, within

pytestmark = x86_only
LONG = "long f(long x)"


def check_commands(latput, environment, counts_per_cycle=1):
    """Returns the machine that a run describes."""
    def results(*arguments):
        return latput.results(*arguments, *PRECISE, env=environment)

    document = latput.json("run", LONG, KNOWN, *each("-f", "add_40", "multiply_30"), *PRECISE, env=environment)
    short, long = results("compare", LONG, KNOWN, "--arg", "x=1", *each("-f", "multiply_100", "multiply_200"))
    [buffered] = results("run", *workload("slow_first"), *each("--arg", "z=buffer(32)", "x=buffer(32)"))
    figures = [*document["results"], short, long]
    if "needs Zydis" not in subprocess.run([conftest.LATPUT, "insn", "nop"], capture_output=True, text=True).stderr:
        figures += results("insn", "imul rax, rbx")
    truths = [40, *map(multiplications, (30, 100, 200, 1))][:len(figures)]

    assert [latency(figure) / counts_per_cycle for figure in figures] == within(0.01, truths)
    assert latency(buffered) / counts_per_cycle == within(0.03, plain_loop("slow_first"))
    assert long["versus"]["latency"]["verdict"] == "slower"
    return document["machine"]


@pytest.fixture(scope="module")
def with_pmu(tmp_path_factory):
    setting = Path("/sys/bus/event_source/devices/cpu/rdpmc")
    if os.access(setting, os.R_OK) and setting.read_text().strip() == "2":
        pytest.skip("rdpmc never faults here")
    library = tmp_path_factory.mktemp("rdpmc") / "rdpmc.so"
    subprocess.run(["cc", "-O2", "-D_GNU_SOURCE", "-shared", "-fPIC", ROOT / "tests/emulation/rdpmc.c", "-ldl",
                    "-o", library], check=True)
    return {**os.environ, "LD_PRELOAD": str(library)}


def test_an_emulated_pmu(latput, with_pmu):
    for machine in latput.json("info", env=with_pmu)["machine"], check_commands(latput, with_pmu, 1.25):
        assert (machine["counter"], machine["timer"]) == ("pmu", "rdpmc")


def test_an_overrun_is_still_caught_with_a_pmu(latput, with_pmu):
    latput.write("f.c", "long f(const char *p, long n) { return p[n]; }")
    done = latput("run", "long f(const char *p, long n)", "f.c", "--arg", "p=buffer(n)", status=1, env=with_pmu)
    assert "reads past the end" in done.stderr


@pytest.mark.skipif("LATPUT_COARSE" not in os.environ, reason="scripts/check makes the build for this")
@pytest.mark.parametrize("is_scaled", [False, True], ids=["plain", "scaled"])
@pytest.mark.parametrize("megahertz", [19.2, 24, 25])
def test_a_coarse_timer(latput, monkeypatch, megahertz, is_scaled):
    step_ns = 1000 / megahertz
    real_ticks = latput.json("info")["machine"]["timer-ghz"] * step_ns
    environment = {**os.environ, "SIMULATED_TIMER": f"{real_ticks} {step_ns if is_scaled else 1}"}
    monkeypatch.setattr(conftest, "LATPUT", os.environ["LATPUT_COARSE"])

    machines = [latput.json("info", env=environment)["machine"] for _ in range(8)]
    machines.append(check_commands(latput, environment))
    for machine in machines:
        assert machine["timer-ghz"] == within(0.01, 1 if is_scaled else megahertz / 1000)
        # A scaled step is a whole number of nanoseconds.
        assert machine["timer-step-ns"] == pytest.approx(step_ns, abs=1.1)
