"""What a second run of unchanged code says of the first."""

import json
import math
import os
import statistics
import sys
from pathlib import Path
from typing import Iterator

import suite
from common import LOOPS, ROOT, Bench, Failure, Json, Row, busy_loops, document, execute, results, thinned

PAIRS_PER_WORKLOAD = 2
MOST_TRIPPED, LEAST_JUDGED = 1 / 200, 0.95
RUNS, LEAST_RUNS, LEAST_COVERAGE = 50, 10, 0.9


def gate_workloads(bench: Bench) -> dict[str, list[tuple[str, list[str]]]]:
    """For each group, the names and the arguments of its workloads. A glob can name a group or a workload."""
    groups = {"suite": [(name, case.arguments()) for name, case in suite.all_cases().items()]}
    for group in ("string", "libm"):
        names = sorted(path.name.removesuffix("-inputs") for path in (ROOT / "workloads" / group).glob("*-inputs"))
        groups[group] = [(name, [name]) for name in names]
    return {group: [workload for workload in workloads if bench.wants(group) or bench.wants(workload[0])]
            for group, workloads in groups.items()}


def gate_pair(latput: str, arguments: list[str]) -> str:
    """The gate's outcome: passed, tripped, incomplete, or failed if there was nothing to give it."""
    try:
        for name in ("old.json", "new.json"):
            Path(name).write_text(json.dumps(document(latput, "run", *arguments)))
        outcome = execute(latput, "diff", "old.json", "new.json", "--fail-above", "3%", "--format", "json")
        if not outcome.output:
            raise Failure(outcome.complaint())
    except Failure as failure:
        print(failure, file=sys.stderr)
        return "failed"
    return str(json.loads(outcome.output)["gate"])


def gate_row(what: str, pairs: list[tuple[str, str]]) -> Row:
    tripped = sum(gate == "tripped" for _, gate in pairs)
    judged = sum(gate in ("passed", "tripped") for _, gate in pairs)
    others = ", ".join(f"{name} {gate}" for name, gate in pairs if gate != "passed")
    return Row(what, "at most 1 in 200 trips; 95% judged",
               f"of {len(pairs)} pairs, {tripped} tripped, {judged} judged" + f" ({others})" * bool(others),
               tripped <= MOST_TRIPPED * len(pairs) and judged >= LEAST_JUDGED * len(pairs)
               and all(gate != "failed" for _, gate in pairs))


def run_gate(bench: Bench) -> Iterator[Row]:
    groups = {group: thinned(workloads, PAIRS_PER_WORKLOAD * bench.scale)
              for group, workloads in gate_workloads(bench).items() if workloads}
    if not groups:
        return
    loads: dict[str, list[int]] = {"quiet": [], "all CPUs loaded": sorted(os.sched_getaffinity(0))}
    for load, cpus in loads.items():
        pairs = []
        with busy_loops(cpus):
            for group, workloads in groups.items():
                print(f"{len(workloads)} pairs of {group}, {load}", file=sys.stderr)
                pairs += [(name, gate_pair(bench.latput, arguments)) for name, arguments in workloads]
        yield gate_row(f"{', '.join(groups)}; {load}", pairs)


def coverage_row(name: str, runs: list[Json]) -> Row:
    texts, met = [], True
    for loop in LOOPS:
        figures = [run[loop] for run in runs if run.get(loop)]
        if not figures:
            continue
        median = statistics.median(figure["cycles"] for figure in figures)
        held = sum(figure["low"] <= median <= figure["high"] for figure in figures)
        width = statistics.median(figure["high"] - figure["low"] for figure in figures) / 2 / median
        texts.append(f"{loop} {held} of {len(runs)}, typically ±{width:.1%}")
        met &= held >= LEAST_COVERAGE * len(runs)
    return Row(name, f"{LEAST_COVERAGE:.0%}", "; ".join(texts) or "no figure", met and bool(texts))


def run_coverage(bench: Bench) -> Iterator[Row]:
    # A small scale takes from both the runs and the functions; but not from functions that were asked for.
    count = max(LEAST_RUNS, round(RUNS * (math.sqrt(bench.scale) if bench.glob == "*" else bench.scale)))
    cases = thinned(suite.cases(bench), min(1, bench.scale * RUNS / count) if bench.glob == "*" else 1)
    runs: dict[str, list[Json]] = {case.name: [] for case in cases}
    failures: dict[str, Failure] = {}
    for turn in range(count):
        if turn % LEAST_RUNS == 0:
            print(f"Run {turn + 1} of {count}, of {len(cases)} functions", file=sys.stderr)
        for case in cases:
            try:
                if case.name not in failures:
                    runs[case.name] += results(bench.latput, "run", *case.arguments())
            except Failure as failure:
                failures[case.name] = failure
    for name in runs:
        yield (Row(name, f"{LEAST_COVERAGE:.0%}", f"failed: {failures[name]}", False) if name in failures
               else coverage_row(name, runs[name]))
