"""latput's figures against plain loops: for the suite, and for periodic cost."""

import functools
import os
import time
from typing import Callable, Iterator

import plain
import suite
from common import LATENCY, LOOPS, THROUGHPUT, Bench, Failure, Json, Row, execute, parse, results, succeed, thinned
from suite import Case

TOLERANCE, TOLERANCE_BEYOND_L2, TOLERANCE_CYCLES = 0.03, 0.15, 0.5
TITLES = {LATENCY: "latency", THROUGHPUT: "throughput"}

# A way to use latput. It gives a result for each time that it measured the case: none if it cannot express it.
Route = Callable[[Bench, Case], list[Json]]


def through_run(bench: Bench, case: Case) -> list[Json]:
    return results(bench.latput, "run", *case.arguments())


def through_compare(bench: Bench, case: Case) -> list[Json]:
    """Against itself, which is the rival that shares the most with it: code, branches and data."""
    return results(bench.latput, "compare", *case.arguments(), "-f", case.name, "-f", case.name)


@functools.cache
def library_program(bench: Bench) -> str:
    succeed(*plain.COMPILE, "-rdynamic", *plain.objects("functions"), *plain.objects("loops"),
            str(plain.SOURCES / "plain" / "inputs.c"), *plain.sources("library"), *bench.library_flags(), "-ldl",
            "-o", "library")
    return os.path.abspath("library")


def through_library(bench: Bench, case: Case) -> list[Json]:
    result = parse(execute(library_program(bench), case.name, *(case.loops.get(loop, "-") for loop in LOOPS)))
    if result["used"] == "loops" and LATENCY in result and case.loops[LATENCY].endswith("_linked"):
        # The library times a loop as written.
        result[LATENCY]["cycles"] -= plain.LINK_CYCLES
    return [result] if result["used"] else []


ROUTES: dict[str, Route] = {"run": through_run, "compare": through_compare, "library": through_library}


def judge_figure(loop: str, measured: list[Json], truth: plain.Truth, allowed_cycles: float) -> tuple[str, bool]:
    """Judges the worst of the results."""
    title = f"{TITLES[loop]} {truth.cycles:.2f} ±{truth.spread:.1%}"
    if not all(result.get(loop) for result in measured):
        return f"{title}: no figure", False
    estimates: list[float] = [result[loop]["cycles"] for result in measured]
    cycles = max(estimates, key=lambda estimate: abs(estimate - truth.cycles))
    converged = all(result[loop]["converged"] for result in measured)
    verdicts = {"faster", "slower"} & {(result.get("versus", {}).get(loop) or {}).get("verdict") for result in measured}
    near = abs(cycles - truth.cycles) <= allowed_cycles
    remarks = [f"{cycles / truth.cycles - 1:+.1%}{'' if near else ' (out)'}",
               "converged" if converged else "not converged", *(f"{verdict} than itself" for verdict in verdicts)]
    return f"{title}: {cycles:.2f}, {', '.join(remarks)}", near and not verdicts


def judge(bench: Bench, case: Case, route: str, truths: dict[str, plain.Truth]) -> Row | None:
    tolerance = TOLERANCE_BEYOND_L2 if case.data_bytes > suite.l2_bytes() else TOLERANCE
    what, target = f"{case.name}, {route}", f"{tolerance:.0%}"
    start = time.monotonic()
    try:
        measured = ROUTES[route](bench, case)
    except Failure as failure:
        return Row(what, target, f"failed: {failure}", False)
    seconds = time.monotonic() - start
    if not measured and route == "library":
        return None
    figures = [judge_figure(loop, measured, truths[name], max(tolerance * truths[name].cycles, TOLERANCE_CYCLES))
               for loop, name in case.loops.items()]
    return Row(what, target, "; ".join([*(text for text, _ in figures), f"{seconds:.2f} s"]),
               all(met for _, met in figures))


def score(bench: Bench, cases: list[Case], routes: list[str]) -> Iterator[Row]:
    truths = plain.truths(bench, (loop for case in cases for loop in case.loops.values()))
    if "library" in routes:
        library_program(bench)
    suite.definitions()
    outcomes: dict[str, list[bool]] = {route: [] for route in routes}
    for case in cases:
        for route in routes:
            if row := judge(bench, case, route, truths):
                outcomes[route].append(row.met)
                yield row
    for route, met in outcomes.items():
        if met:
            yield Row(f"Cases right through {route}", "all", f"{sum(met)} of {len(met)}", all(met))


def run_suite(bench: Bench) -> Iterator[Row]:
    return score(bench, thinned(suite.cases(bench), bench.scale), ["run"] if bench.run_only else list(ROUTES))


def run_periodic(bench: Bench) -> Iterator[Row]:
    names = sorted((name for name in suite.definitions() if name.startswith("every_") and bench.wants(name)),
                   key=lambda name: int(name.removeprefix("every_")))
    cases = [Case(name, [], {LATENCY: f"{name}_chained", THROUGHPUT: f"{name}_throughput"}) for name in names]
    return score(bench, thinned(cases, 3 * bench.scale), ["run"] if bench.run_only else ["run", "compare"])
