"""Truths: the cycles per call of the plain C loops under truth/. latput has no part in them.

A process times one loop in many windows, each a whole number of the function's periods on inputs of its own, so
a window is already a whole mean. Only windows on a quiet core count. The truth is the mean of the middle half of
several fresh processes: a median would flip where the host moves between two states.
"""

import functools
import hashlib
import json
import os
import platform
import statistics
import sys
import time
from pathlib import Path
from typing import Iterable, NamedTuple, Sequence

from common import ROOT, Bench, Failure, succeed

SOURCES = ROOT / "bench" / "truth"
# As latput compiles a source file. It is given these very objects.
COMPILE = ("cc", "-O2", "-g", "-falign-functions=64", "-D_GNU_SOURCE")

# More are taken of a loop whose processes differ by more than the spread.
PROCESSES, MOST_PROCESSES, SETTLED_SPREAD = 9, 24, 0.01
QUIET_WINDOWS = 4
# A host's sibling can be busy for seconds on end.
PATIENCE_SECONDS = 120
# Time in which to see a quiet core, for the canaries to be judged by.
LEAST_SECONDS = 2
# A busy sibling slows some canary by half or more, and a coarse timer by a few percent.
CANARY_LIMIT = 1.1
CLOCK_CHANGE_LIMIT = 0.01
# Most windows beyond this length hold an interrupt or a sibling's spell, which only add time.
LONG_WINDOW_CYCLES = 500_000
# The AND and the OR of after(), in truth/plain/plain.h.
LINK_CYCLES = 2
# As in truth/plain/probes.h.
STEPS_PER_LAP = 64


class Truth(NamedTuple):
    cycles: float
    # Half the range of the middle four fifths of the processes, over the cycles.
    spread: float


class Window(NamedTuple):
    cycles: float
    cycles_per_call: float
    canaries: tuple[float, ...]


def quantile(values: Iterable[float], share: float) -> float:
    ordered = sorted(values)
    return ordered[round(share * (len(ordered) - 1))]


def sources(folder: str) -> list[str]:
    return sorted(str(path) for path in (SOURCES / folder).glob("*.c"))


@functools.cache
def objects(folder: str) -> list[str]:
    """Compiles a folder of truth/ into the working folder."""
    Path(folder).mkdir()
    paths = {source: str(Path(folder, Path(source).stem + ".o").resolve()) for source in sources(folder)}
    for source, path in paths.items():
        succeed(*COMPILE, "-c", source, "-o", path)
    return list(paths.values())


@functools.cache
def program() -> str:
    succeed(*COMPILE, "-rdynamic", *objects("functions"), *objects("loops"), *sources("plain"), "-ldl", "-lm",
            "-o", "plain")
    return os.path.abspath("plain")


def run_process(loop: str, turn: int) -> list[Window]:
    """The windows during which the clock kept its rate."""
    cpus = sorted(os.sched_getaffinity(0))
    outcome = succeed("taskset", "-c", str(cpus[turn % len(cpus)]), program(), loop)
    lines = ([float(word) for word in line.split()] for line in outcome.output.splitlines())
    return [Window(cycles, per_call, tuple(canaries)) for cycles, per_call, clock_change, *canaries in lines
            if clock_change <= CLOCK_CHANGE_LIMIT]


def quiet_canaries(processes: Iterable[list[Window]], known: Sequence[float]) -> list[float]:
    """The best state seen, now or before. Not the very least, which the timer's step flatters."""
    columns = zip(*(window.canaries for windows in processes for window in windows))
    seen = [quantile(column, 0.02) for column in columns]
    return [min(pair) for pair in zip(seen or known, known or seen)]


def process_figure(windows: list[Window], canaries: Sequence[float]) -> float | None:
    quiet = [window for window in windows
             if all(cycles <= CANARY_LIMIT * best for cycles, best in zip(window.canaries, canaries))]
    # The few quiet-looking windows of a busy spell were seldom quiet throughout.
    if len(quiet) < max(QUIET_WINDOWS, len(windows) / 4):
        return None
    return quantile((window.cycles_per_call for window in quiet), 0.25 if quiet[0].cycles > LONG_WINDOW_CYCLES else 0.5)


def reduce(loop: str, figures: list[float]) -> Truth:
    quarter = len(figures) // 4
    cycles = statistics.mean(sorted(figures)[quarter:len(figures) - quarter])
    if loop.endswith("_linked"):
        cycles -= LINK_CYCLES
    return Truth(cycles, (quantile(figures, 0.9) - quantile(figures, 0.1)) / 2 / cycles)


def settled(loop: str, figures: list[float]) -> bool:
    return len(figures) >= MOST_PROCESSES or (len(figures) >= PROCESSES
                                              and reduce(loop, figures).spread <= SETTLED_SPREAD)


def measure(loops: list[str], canaries: list[float]) -> tuple[dict[str, Truth], list[float]]:
    """Loops and CPUs take turns, so that one spell of load cannot meet all processes of a loop."""
    program()
    processes: dict[str, list[list[Window]]] = {loop: [] for loop in loops}
    figures: dict[str, list[float]] = {}
    pending, start = loops, time.monotonic()
    while pending:
        if time.monotonic() - start > PATIENCE_SECONDS + len(loops):
            if short := [loop for loop in loops if len(figures[loop]) < PROCESSES]:
                raise Failure(f"the core was never quiet for the plain loops {', '.join(short)}")
            break
        for loop in pending * 3:
            processes[loop].append(run_process(loop, len(processes[loop])))
        canaries = quiet_canaries((windows for runs in processes.values() for windows in runs), canaries)
        figures = {loop: [figure for windows in runs if (figure := process_figure(windows, canaries))]
                   for loop, runs in processes.items()}
        early = time.monotonic() - start < LEAST_SECONDS
        pending = [loop for loop in loops if early or not settled(loop, figures[loop])]
    return {loop: reduce(loop, figures[loop]) for loop in loops}, canaries


def cpu_model() -> str:
    keys = ("vendor_id", "cpu family", "model", "CPU implementer", "CPU part")
    return " ".join(sorted({line for line in Path("/proc/cpuinfo").read_text().splitlines() if line.startswith(keys)}))


def fingerprint() -> str:
    """Of all that a truth depends on."""
    digest = hashlib.sha256((platform.release() + cpu_model() + succeed("cc", "--version").output).encode())
    for path in [Path(__file__), *sorted(SOURCES.glob("*/*.[ch]"))]:
        if path.parent.name != "library":
            digest.update(path.read_bytes())
    return digest.hexdigest()


def truths(bench: Bench, loops: Iterable[str]) -> dict[str, Truth]:
    """Measures the loops, named FUNCTION_KIND, and stores their truths in the build folder."""
    path = bench.build / "truths.json"
    store = json.loads(path.read_text()) if path.exists() else {}
    if store.get("fingerprint") != fingerprint():
        store = {"fingerprint": fingerprint(), "canaries": [], "truths": {}}
    wanted = list(dict.fromkeys(loops))
    missing = [loop for loop in wanted if not (bench.stored_truths and loop in store["truths"])]
    if missing:
        print(f"Timing {len(missing)} plain loops", file=sys.stderr)
        measured, canaries = measure(missing, store["canaries"])
        if any(before > CANARY_LIMIT * now for before, now in zip(store["canaries"], canaries)):
            # What passed for quiet then was not.
            store["truths"] = {loop: truth for loop, truth in store["truths"].items() if loop in measured}
        store["canaries"] = canaries
        store["truths"].update(measured)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_text(json.dumps(store, indent=1))
        draft.replace(path)
    if any(loop not in store["truths"] for loop in wanted):
        return truths(bench, wanted)
    return {loop: Truth(*store["truths"][loop]) for loop in wanted}


@functools.cache
def multiplication_cycles(bench: Bench) -> dict[str, int]:
    """The latency of one multiplication of long, float and double, which is a whole number."""
    kinds = ("long", "float", "double")
    laps = truths(bench, (f"{kind}_lap_chained" for kind in kinds))
    cycles = {kind: laps[f"{kind}_lap_chained"].cycles / STEPS_PER_LAP for kind in kinds}
    for kind, value in cycles.items():
        if abs(value - round(value)) > 0.01 * value:
            raise Failure(f"a plain chain of {kind} multiplications takes {value:.3f} cycles each, not a whole number")
    return {kind: round(value) for kind, value in cycles.items()}
