"""Error against known costs, agreement between runs, and the honesty of intervals."""

import os
import random
import statistics
from pathlib import Path
from typing import Iterator

import plain
import suite
from common import (KNOWN, LATENCY, LOOPS, THROUGHPUT, Bench, Failure, Json, Row, busy_loops, each, results, spread,
                    succeed)

FUNCTIONS = ("exp", "expf", "log", "powf", "sin")
CHAIN_TARGET = "within 0.05 cycle or 0.2%"
MOST_ARGUMENTS = 12
# Both ABIs pass at least so many of each kind in registers. A way through the stack has no known cost.
REGISTER_ARGUMENTS = {"long": 6, "double": 8}
# A statement that squares x, and that the compiler must keep.
SQUARINGS = {"long": 'x *= x; __asm__ volatile("" : "+r"(x));', "double": "x *= x;"}


def chain_row(bench: Bench, what: str, truths: dict[str, int], *arguments: str) -> Row:
    """The truths are the cycles of each function to time."""
    try:
        runs = [results(bench.latput, "run", *arguments, *each("-f", list(truths))) for _ in range(bench.count(5))]
    except Failure as failure:
        return Row(what, CHAIN_TARGET, f"failed: {failure}", False)
    pairs = [((result[LATENCY] or {}).get("cycles", 0), truths[result["name"]]) for run in runs for result in run]
    shares = [abs(cycles - truth) / max(0.05, 0.002 * truth) for cycles, truth in pairs]
    cycles, truth = pairs[shares.index(max(shares))]
    return Row(what, CHAIN_TARGET, f"{sum(share <= 1 for share in shares)} of {len(shares)} within; "
               f"the worst is {cycles:.3f} for {truth}", max(shares) <= 1)


def chains(bench: Bench) -> Iterator[Row]:
    for kind, stem in (("long", "multiply"), ("float", "float"), ("double", "double")):
        truths = {f"{stem}_{n}": n * plain.multiplication_cycles(bench)[kind] for n in (3, 8, 30, 100, 200)}
        yield chain_row(bench, f"Latency of {kind} chains, {min(truths.values())} to {max(truths.values())} cycles",
                        truths, f"{kind} f({kind} x)", KNOWN, "--arg", "x=1")


def run_arguments(bench: Bench) -> Iterator[Row]:
    for kind, squaring in SQUARINGS.items():
        for count in range(1, MOST_ARGUMENTS + 1):
            parameters = ", ".join(f"{kind} a{i}" for i in range(count))
            shapes = {f"from_{start}_{n}": (start, n)
                      for start in (0, min(count, REGISTER_ARGUMENTS[kind]) - 1) for n in (8, 30)}
            Path("chains.c").write_text("".join(
                f"{kind} {name}({parameters}) {{ {kind} x = a{start}; {squaring * n} return x; }}\n"
                for name, (start, n) in shapes.items()))
            succeed(*plain.COMPILE, "-fwrapv", "-c", "chains.c")
            truths = {name: n * plain.multiplication_cycles(bench)[kind] for name, (_, n) in shapes.items()}
            yield chain_row(bench, f"{count} × {kind}", truths, f"{kind} f({parameters})", "chains.o",
                            *each("--arg", [f"a{i}=1" for i in range(count)]))


def port_bound(bench: Bench) -> Row:
    truth = plain.truths(bench, ["port_bound_throughput"])["port_bound_throughput"].cycles
    cycles = results(bench.latput, "run", *suite.Case("port_bound", [], {}).arguments())[0][THROUGHPUT]["cycles"]
    return Row("Throughput of a port-bound function", "within 2%", f"{cycles:.2f} for {truth:.2f}",
               abs(cycles / truth - 1) <= 0.02)


def trace(bench: Bench) -> list[Row]:
    case = suite.Case("branch_on_bit", ["--arg", "x=bits"], {})
    truth = plain.truths(bench, ["branch_on_bit_throughput"])["branch_on_bit_throughput"].cycles
    chance = random.Random(1)
    Path("branch_on_bit-inputs").write_text("## args: unsigned\n## ret: unsigned\n## name: workload-t\n"
                                            + "".join(f"{chance.randrange(2)}\n" for _ in range(500)))
    listed = results(bench.latput, "run", "branch_on_bit-inputs", case.code())[0]
    fresh = results(bench.latput, "run", *case.arguments())[0]
    error = listed[THROUGHPUT]["cycles"] / truth - 1
    ratios = [listed[loop]["cycles"] / fresh[loop]["cycles"] for loop in LOOPS]
    return [Row("A 500-row trace against a plain loop on fresh inputs", "within 10%", f"throughput {error:+.1%}",
                abs(error) <= 0.1),
            Row("That trace against drawn inputs", "within 10%",
                "latency {:+.1%}, throughput {:+.1%}".format(*(ratio - 1 for ratio in ratios)),
                all(abs(ratio - 1) <= 0.1 for ratio in ratios)),
            Row("Measuring that trace", "60 ms", f"{listed['measuring-seconds'] * 1e3:.0f} ms",
                listed["measuring-seconds"] <= 0.06)]


def run(bench: Bench) -> Iterator[Row]:
    yield from chains(bench)
    yield port_bound(bench)
    yield from trace(bench)


def repeated(latput: str, count: int, *options: str) -> dict[tuple[str, str], list[Json]]:
    runs = [results(latput, "run", *FUNCTIONS, *options) for _ in range(count)]
    return {(name, loop): [run[i][loop] for run in runs] for i, name in enumerate(FUNCTIONS) for loop in LOOPS}


def ranges(bench: Bench, title: str, *options: str) -> Iterator[Row]:
    runs = bench.count(30, least=2)
    figures = repeated(bench.latput, runs, "--precision", "0.2%", *options)
    for loop, limit in zip(LOOPS, (0.003, 0.01)):
        spreads = {name: spread([figure["cycles"] for figure in figures[name, loop]]) for name in FUNCTIONS}
        converged = sum(figure["converged"] for name in FUNCTIONS for figure in figures[name, loop])
        yield Row(f"Range of {loop} over {runs} runs at 0.2%{title}", f"{limit:.1%}",
                  ", ".join(f"{name} {value:.2%}" for name, value in spreads.items())
                  + f"; {converged} of {runs * len(FUNCTIONS)} converged", max(spreads.values()) <= limit)


def coverage(bench: Bench) -> list[Row]:
    runs = bench.count(100, least=10)
    shares: dict[tuple[str, str], float] = {}
    narrow = 0
    for key, figures in repeated(bench.latput, runs).items():
        median = statistics.median(figure["cycles"] for figure in figures)
        shares[key] = sum(figure["low"] <= median <= figure["high"] for figure in figures) / runs
        narrow += sum(figure["precision"] <= 0.01 for figure in figures)
    worst = min(shares, key=lambda key: shares[key])
    return [Row(f"Default intervals that hold the median of {runs} runs", "90%",
                f"{statistics.mean(shares.values()):.1%}; worst {' '.join(worst)} {shares[worst]:.0%}",
                shares[worst] >= 0.9),
            Row("Their half-widths within the precision", "all", f"{narrow} of {runs * len(shares)}",
                narrow == runs * len(shares))]


def run_repeatability(bench: Bench) -> Iterator[Row]:
    yield from coverage(bench)
    yield from ranges(bench, "")
    cpu = min(os.sched_getaffinity(0))
    with busy_loops([cpu]):
        yield from ranges(bench, ", beside a busy loop", "--cpu", str(cpu))
