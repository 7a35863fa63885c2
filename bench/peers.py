"""Debian's glibc benchtests and Google Benchmark, on the same chains in the same run.

Both give nanoseconds. To find their error, these become cycles at the clock rate that latput measures
between their runs, which their users would have to guess.
"""

import json
import statistics
import sys
import time
from pathlib import Path
from typing import Callable

import plain
from common import KNOWN, Bench, Row, document, glibc_source, spread, succeed

RUNS = 8
CHAINS = {"multiply_8": "long", "double_8": "double"}

GOOGLE = """#include <benchmark/benchmark.h>
extern "C" {kind} {name}({kind});
static void latency(benchmark::State &state) {{
    {kind} x = 1;
    for (auto _ : state) x = {name}(x);
    benchmark::DoNotOptimize(x);
}}
static void throughput(benchmark::State &state) {{
    for (auto _ : state) {name}(1);
}}
BENCHMARK(latency);
BENCHMARK(throughput);
BENCHMARK_MAIN();
"""

# One run: latency and reciprocal throughput, in nanoseconds.
Runner = Callable[[], list[float]]


def build_glibc(name: str, kind: str) -> Runner:
    source = glibc_source()
    tests = source / "benchtests"
    # glibc's timing header includes this for a macro that the benchmark does not use.
    Path("_itoa.h").touch()
    Path("chain.h").write_text(f"{kind} {name}({kind});\n")
    Path(f"{name}-inputs").write_text(f"## args: {kind}\n## ret: {kind}\n## includes: chain.h\n"
                                      "## name: workload-ones\n" + "1\n" * 100)
    Path("glibc.c").write_text(succeed(sys.executable, str(tests / "scripts/bench.py"), name).output)
    succeed("cc", "-O2", "-w", "-D_GNU_SOURCE", "-DUSE_CLOCK_GETTIME", "-D_ISOMAC", "-DDURATION=1", "-I.",
            f"-I{tests}", f"-I{source}", f"-I{source}/sysdeps/generic", "glibc.c", str(tests / "json-lib.c"),
            KNOWN, "-o", "glibc-peer")

    def once() -> list[float]:
        variant = json.loads("{" + succeed("./glibc-peer").output + "}")[name]["workload-ones"]
        return [variant["latency"], variant["reciprocal-throughput"]]
    return once


def build_google(name: str, kind: str) -> Runner:
    Path("google.cc").write_text(GOOGLE.format(name=name, kind=kind))
    succeed("c++", "-O2", "google.cc", KNOWN, "-lbenchmark", "-o", "google-peer")
    return lambda: [entry["cpu_time"] for entry in
                    json.loads(succeed("./google-peer", "--benchmark_format=json").output)["benchmarks"]]


def on_chain(bench: Bench, name: str, kind: str) -> list[Row]:
    glibc_source()
    runners, building = {}, {"latput": 0.0}
    for tool, build in (("glibc", build_glibc), ("Google Benchmark", build_google)):
        start = time.monotonic()
        runners[tool] = build(name, kind)
        building[tool] = time.monotonic() - start
    samples: dict[str, list[tuple[float, ...]]] = {tool: [] for tool in building}
    for _ in range(bench.count(RUNS, least=2)):
        start = time.monotonic()
        ours = document(bench.latput, "run", f"{kind} {name}({kind} x)", KNOWN, "--arg", "x=1")
        result, ghz = ours["results"][0], ours["machine"]["ghz"]
        samples["latput"].append((result["latency"]["cycles"], result["reciprocal-throughput"]["cycles"],
                                  time.monotonic() - start))
        for tool, once in runners.items():
            start = time.monotonic()
            samples[tool].append((*(ns * ghz for ns in once()), time.monotonic() - start))

    truth = 8 * plain.multiplication_cycles(bench)[kind]
    scores = {}
    for tool, runs in samples.items():
        latencies, throughputs, seconds = (list(column) for column in zip(*runs))
        scores[tool] = (abs(statistics.median(latencies) / truth - 1), spread(latencies), spread(throughputs),
                        statistics.median(seconds) + building[tool])
    titles = (f"latency error against {truth} cycles", "latency range", "throughput range", "time to an answer")
    return [Row(f"{name}: {title}", "half the best peer's",
                ", ".join(f"{tool} {score[i]:.2f} s" if i == 3 else f"{tool} {score[i]:.2%}"
                          for tool, score in scores.items()),
                2 * scores["latput"][i] <= min(scores[tool][i] for tool in runners))
            for i, title in enumerate(titles)]


def run(bench: Bench) -> list[Row]:
    return [row for name, kind in CHAINS.items() for row in on_chain(bench, name, kind)]
