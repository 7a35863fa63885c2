"""The time that the checks of compare take."""

import functools
import os
import statistics
from pathlib import Path
from typing import Callable, Iterator

from common import Bench, Failure, Row, execute, parse, succeed
from contracts import CONTRACTS
from mutants import shared_library
from oracle import FOLDER

MOST_ADDED_SECONDS, MOST_EXHAUSTIVE_RATIO = 0.1, 1.5
# Each contract's rival, in a file of its own name.
RIVALS = {"expf": "open/expf_table.c", "pow": "forward_pow.c", "memcpy": "open/memmove_blocks.c",
          "strstr": "open/strstr_horspool.c", "filter4": "open/filter4_sliding.c", "mul": "open/mul_rows.c"}


def built_rival(name: str) -> tuple[Path, str]:
    source = FOLDER / RIVALS[name]
    return shared_library(source, source.stem), source.stem


def seconds_of(*command: str) -> float:
    outcome = execute(*command, "--format", "json")
    parse(outcome)
    return outcome.seconds


def added_time(bench: Bench, plain: Path, name: str) -> tuple[str, bool]:
    library, symbol = built_rival(name)
    contract = CONTRACTS[name]
    # A short measurement keeps its own noise out of the difference.
    command = [bench.latput, "compare", *contract.workload, "-f", contract.baseline(plain), "-f", f"{library}:{symbol}",
               "--max-time", "0.01"]
    pairs = [(seconds_of(*command), seconds_of(*command, "--no-check")) for _ in range(bench.count(15, 3))]
    checked, unchecked = (statistics.median(pair[side] for pair in pairs) for side in (0, 1))
    return (f"{(checked - unchecked) * 1e3:.0f} ms: {checked * 1e3:.0f} against {unchecked * 1e3:.0f}",
            checked - unchecked <= MOST_ADDED_SECONDS)


def plain_loop_seconds(bench: Bench, library: Path, symbol: str) -> float:
    succeed("cc", "-O2", str(FOLDER / "every_float.c"), "-o", "every_float", "-ldl")
    step = max(1, round(1 / bench.scale))
    return float(succeed("taskset", "-c", str(min(os.sched_getaffinity(0))), "./every_float", str(step), str(library),
                         "expf", symbol).output)


def exhaustive_time(bench: Bench) -> tuple[str, bool]:
    library, symbol = built_rival("expf")
    outcome = execute(bench.latput, "compare", "expf", str(library), "-f", "expf", "-f", symbol, "--exhaustive",
                      "--format", "json")
    seconds, check = outcome.seconds, parse(outcome)["results"][1]["check"]
    if check["inputs"] != 1 << 32:
        raise Failure(f"it checked {check['inputs']} inputs")
    loops = plain_loop_seconds(bench, library, symbol)
    return (f"{seconds / loops:.2f}: {seconds:.1f} s on {len(os.sched_getaffinity(0))} CPUs, against {loops:.1f} s"
            + " (extrapolated)" * (round(1 / bench.scale) > 1), seconds <= MOST_EXHAUSTIVE_RATIO * loops)


def row(what: str, target: str, measure: Callable[[], tuple[str, bool]]) -> Row:
    try:
        return Row(what, target, *measure())
    except Failure as failure:
        return Row(what, target, f"failed: {failure}", False)


def run(bench: Bench, plain: Path) -> Iterator[Row]:
    for name in RIVALS:
        if bench.wants("cost") or bench.wants(f"cost-{name}"):
            yield row(f"Time that checks add, {name}", f"{MOST_ADDED_SECONDS * 1e3:.0f} ms",
                      functools.partial(added_time, bench, plain, name))
    if bench.wants("exhaustive"):
        yield row("`--exhaustive` on expf, over two plain loops", f"{MOST_EXHAUSTIVE_RATIO}",
                  functools.partial(exhaustive_time, bench))
