"""Prints each target beside what this machine measures. The exit status is 1 if any is missed."""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable, Iterable, NamedTuple

import accuracy
import checks
import expressions
import figures
import instructions
import library
import paired_gate
import peers
import reruns
import rivals
import scoring
import speed
import turnaround
from common import Bench, Failure, Row


class Part(NamedTuple):
    run: Callable[[Bench], Iterable[Row]]
    method: str
    # The scale at which it takes about a minute.
    short_scale: float = 1
    takes_glob: bool = False


PARTS = {
    "truth": Part(scoring.run_suite, "each function of the suite at latput's defaults, against its plain C loops. A "
                  "figure reads `truth ±its spread: latput's cycles, error`, and may also be half a cycle out.",
                  0.25, True),
    "periodic": Part(scoring.run_periodic, "functions that pay half their cost in one call of each period, against "
                     "plain C loops of whole periods.", 1 / 3, True),
    "arguments": Part(accuracy.run_arguments, "chains of 8 and 30 multiplications from the first and from the last "
                      "register argument, against the multiplication's latency in a plain C loop.", 0.4),
    "gate": Part(reruns.run_gate, "two runs of one workload make a pair for `diff --fail-above 3%`; under load, a busy "
                 "loop is pinned to every CPU.", 0.1, True),
    "identical": Part(rivals.run_identical, "`compare` of one function many times over, as one symbol and as copies of "
                      "its object; each rival's latency and throughput is a verdict.", 0.05, True),
    "coverage": Part(reruns.run_coverage, "the suite's functions take turns; each run's interval is set against the "
                     "median of all runs.", 0.07, True),
    "turnaround": Part(turnaround.run, "wall time of the whole command, as a multiple of compiling and linking a tiny "
                       "C program; the peak memory of its largest process.", 0.3, True),
    "accuracy": Part(accuracy.run, "functions of known cost, against their instructions and plain C loops."),
    "repeatability": Part(accuracy.run_repeatability, "repeated runs of five libm functions.", 0.1),
    "speed": Part(speed.run, "wall time, and the peak memory of the largest process.", 0.3),
    "rivals": Part(rivals.run, "repeated runs of `compare` on chains of multiplications."),
    "checks": Part(checks.run, "`compare` at its defaults on mutants that an independent oracle finds to differ, and "
                   "on right variants; wall time against `--no-check`, and against plain C loops on one CPU.",
                   0.1, True),
    "expr": Part(expressions.run, "inline assembly as expressions: chains against their instructions' latencies, and "
                 "independent instructions against a plain C loop."),
    "suite": Part(paired_gate.run, "`suite --against HEAD --fail-above 1%` on the 20 benchmarks in `bench/project`; "
                  "under load, a busy loop is pinned to every CPU.", 0.02, True),
    "instructions": Part(instructions.run, "two runs of the instruction table, the self-test, and any references."),
    "library": Part(library.run, "a program that times a chain of 30 multiplications with the library."),
    "peers": Part(peers.run, "each tool in turn on chains of 8 multiplications, at its defaults; the peers' "
                  "nanoseconds become cycles at the clock rate that latput measured.", 0.5),
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"The parts are {', '.join(PARTS)}.")
    parser.add_argument("build", type=Path, metavar="BUILD-FOLDER")
    parser.add_argument("parts", nargs="*", default=[], metavar="PART[:GLOB,...]", help="all, if none is named")
    size = parser.add_mutually_exclusive_group()
    size.add_argument("--scale", type=float, default=1, help="multiply the number of runs or cases by this")
    size.add_argument("--short", action="store_true", help="scale each part to about a minute")
    parser.add_argument("--run-only", action="store_true", help="truth, periodic: leave out compare and the library")
    parser.add_argument("--stored-truths", action="store_true", help="reuse the truths in the build folder")
    parser.add_argument("--figures", type=Path, metavar="PAGE",
                        help="replace each part's section of this page, unless a GLOB or --run-only narrows it")
    arguments = parser.parse_intermixed_args()
    for name, _, glob in (part.partition(":") for part in arguments.parts):
        if name not in PARTS:
            parser.error(f"the parts are {', '.join(PARTS)}")
        if glob and not PARTS[name].takes_glob:
            parser.error(f"{name} takes no GLOB")
    if not 0 < arguments.scale <= 1000:
        parser.error("--scale must be above 0, and at most 1000")
    if not os.access(arguments.build / "latput", os.X_OK):
        parser.error(f"no latput is built in {arguments.build}")
    arguments.build = arguments.build.resolve()
    arguments.figures = arguments.figures and arguments.figures.resolve()
    return arguments


def rows_of(part: Part, bench: Bench) -> Iterable[Row]:
    """A part that breaks off, or measures nothing, has missed."""
    count = 0
    try:
        for count, row in enumerate(part.run(bench), 1):
            yield row
    except Failure as failure:
        yield Row("The whole part", "runs to its end", f"failed: {failure}", False)
        return
    if not count:
        yield Row("The whole part", "measures something", f"nothing matches {bench.glob}", False)


def run_part(selection: str, arguments: argparse.Namespace) -> int:
    """Returns how many targets were missed."""
    name, _, glob = selection.partition(":")
    part = PARTS[name]
    scale = part.short_scale if arguments.short else arguments.scale
    bench = Bench(arguments.build, glob or "*", scale, arguments.run_only, arguments.stored_truths)
    print(f"== {selection}", flush=True)
    start, rows = time.monotonic(), []
    for row in rows_of(part, bench):
        print(f"{'met' if row.met else 'MISSED':6} {row.what + ' [' + row.target + ']':34} {row.measured}", flush=True)
        rows.append(row)
    missed = sum(not row.met for row in rows)
    print(f"== {selection}: {missed} of {len(rows)} missed, in {time.monotonic() - start:.0f} s", flush=True)
    if arguments.figures and not glob and not bench.run_only:
        words = name + (f" --scale {scale:.3g}" if scale != 1 else "") + " --stored-truths" * bench.stored_truths
        text = figures.section(name, f"make bench BENCH='{words}'", part.method, figures.machine(bench.latput), rows)
        figures.replace_section(arguments.figures, name, text, list(PARTS))
    return missed


def main() -> int:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        missed = sum(run_part(selection, arguments) for selection in arguments.parts or PARTS)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
