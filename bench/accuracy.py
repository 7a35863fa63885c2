"""Error against known costs, agreement between runs, and the honesty of intervals."""

import os
import random
import statistics
import subprocess
from pathlib import Path

from common import KNOWN, LONG, LOOPS, Json, Row, results, spread

FUNCTIONS = ("exp", "expf", "log", "powf", "sin")

# Sixty independent multiplications: bound by the multipliers, of which a core has a whole number.
PORT_BOUND = """
long f(long x) {
#pragma GCC unroll 60
    for (int i = 0; i < 60; i++) {
        long y = x;
        __asm__ volatile("" : "+r"(y));
        __asm__ volatile("" : : "r"(y * x));
    }
    return x;
}"""

BRANCHY = 'long f(long x) { if (x & 1) __asm__ volatile("nop; nop"); else __asm__ volatile("nop"); return x; }'


def chains(latput: str) -> list[Row]:
    rows = []
    lengths = (3, 8, 30, 100, 200)
    for kind, stem in (("long", "multiply"), ("float", "float"), ("double", "double")):
        names = [word for n in lengths for word in ("-f", f"{stem}_{n}")]
        runs = [[result["latency"]["cycles"] for result in
                 results(latput, "run", f"{kind} f({kind} x)", KNOWN, "--arg", "x=1", *names)] for _ in range(5)]
        # One operation takes a whole number of cycles.
        each = round(runs[0][-1] / lengths[-1])
        shares = [abs(cycles - each * n) / max(0.05, 0.002 * each * n)
                  for run in runs for cycles, n in zip(run, lengths)]
        rows.append((f"Latency of {kind} chains, {each * 3} to {each * 200} cycles", "within 0.05 cycle or 0.2%",
                     f"{sum(share <= 1 for share in shares)} of {len(shares)} within; worst {max(shares):.2f} of the "
                     "allowance", max(shares) <= 1))
    return rows


def port_bound(latput: str) -> Row:
    Path("ports.c").write_text(PORT_BOUND)
    cycles = results(latput, "run", LONG, "ports.c")[0]["reciprocal-throughput"]["cycles"]
    truth = 60 / max(round(60 / cycles), 1)
    return ("Throughput of a port-bound function", "within 2%", f"{cycles:.2f} for {truth:.0f}",
            abs(cycles / truth - 1) <= 0.02)


def repeated(latput: str, count: int, *options: str) -> dict[tuple[str, str], list[Json]]:
    runs = [results(latput, "run", *FUNCTIONS, *options) for _ in range(count)]
    return {(name, loop): [run[i][loop] for run in runs] for i, name in enumerate(FUNCTIONS) for loop in LOOPS}


def ranges(latput: str, title: str, *options: str) -> list[Row]:
    figures = repeated(latput, 30, "--precision", "0.2%", *options)
    rows = []
    for loop, limit in zip(LOOPS, (0.003, 0.01)):
        spreads = {name: spread([figure["cycles"] for figure in figures[name, loop]]) for name in FUNCTIONS}
        converged = sum(figure["converged"] for name in FUNCTIONS for figure in figures[name, loop])
        rows.append((f"Range of {loop} over 30 runs at 0.2%{title}", f"{limit:.1%}",
                     ", ".join(f"{name} {value:.2%}" for name, value in spreads.items())
                     + f"; {converged} of 150 converged", max(spreads.values()) <= limit))
    return rows


def ranges_beside_a_busy_loop(latput: str) -> list[Row]:
    cpu = min(os.sched_getaffinity(0))
    with subprocess.Popen(["taskset", "-c", str(cpu), "sh", "-c", "while :; do :; done"]) as busy:
        try:
            return ranges(latput, ", beside a busy loop", "--cpu", str(cpu))
        finally:
            busy.kill()


def coverage(latput: str) -> list[Row]:
    shares: dict[tuple[str, str], int] = {}
    narrow = 0
    for key, figures in repeated(latput, 100).items():
        median = statistics.median(figure["cycles"] for figure in figures)
        shares[key] = sum(figure["low"] <= median <= figure["high"] for figure in figures)
        narrow += sum(figure["precision"] <= 0.01 for figure in figures)
    worst = min(shares, key=lambda key: shares[key])
    mean = statistics.mean(shares.values())
    return [("Default intervals that hold the median of 100 runs", "90%",
             f"{mean:.1f}%; worst {' '.join(worst)} {shares[worst]}%", shares[worst] >= 90),
            ("Their half-widths within the precision", "all", f"{narrow} of 1000", narrow == 1000)]


def trace(latput: str) -> list[Row]:
    chance = random.Random(1)
    Path("f.c").write_text(BRANCHY)
    Path("f-inputs").write_text("## args: long\n## ret: long\n## name: workload-t\n"
                                + "".join(f"{chance.randrange(2)}\n" for _ in range(500)))
    listed = results(latput, "run", "f-inputs", "f.c")[0]
    fresh = results(latput, "run", LONG, "f.c", "--arg", "x=bits")[0]
    ratios = [listed[loop]["cycles"] / fresh[loop]["cycles"] for loop in LOOPS]
    return [("A 500-row trace against fresh inputs", "within 10%",
             "latency {:+.1%}, throughput {:+.1%}".format(*(ratio - 1 for ratio in ratios)),
             all(abs(ratio - 1) <= 0.1 for ratio in ratios)),
            ("Measuring that trace", "60 ms", f"{listed['measuring-seconds'] * 1e3:.0f} ms",
             listed["measuring-seconds"] <= 0.06)]


def run(latput: str) -> list[Row]:
    return [*chains(latput), port_bound(latput), *trace(latput)]


def run_repeatability(latput: str) -> list[Row]:
    return [*coverage(latput), *ranges(latput, ""), *ranges_beside_a_busy_loop(latput)]
