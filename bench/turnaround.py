"""Time to an answer, in multiples of compiling and linking a tiny C program."""

import contextlib
import os
import pty
import statistics
import termios
import threading
import time
from pathlib import Path
from typing import Callable, Iterator, Mapping

from common import LOOPS, Bench, Failure, Json, Row, glibc_inputs_files, parse, succeed, with_peak_memory, write_trace

SHIPPED = ("expf", "sin", "memcpy", "strlen")
QUICK_RUNS, SLOW_RUNS = 21, 3
SLOW_CALL_SECONDS, SLOW_CALLS = 0.1, 20

SLOW = """#include <stdio.h>
#include <time.h>
unsigned long slow(unsigned long x) {
    for (long i = 0; i < STEPS; i++)
        x = x * x + 1;
    return x;
}
#ifdef TIME_ITSELF
int main(int argc, char **argv) {
    clock_t start = clock();
    volatile unsigned long result = slow(argc);
    printf("%f", (double)(clock() - start) / CLOCKS_PER_SEC);
}
#endif
"""


def tiny_seconds() -> float:
    Path("tiny.c").write_text('#include <stdio.h>\nint main(void) { return puts("x"); }\n')
    return succeed("cc", "-O2", "tiny.c", "-o", "tiny").seconds


def converged(document: Json) -> tuple[int, int]:
    """How many results have converged, and how many there are."""
    figures = [[result[loop] for loop in LOOPS if result.get(loop)] for result in document["results"]]
    return sum(bool(pair) and all(figure["converged"] for figure in pair) for pair in figures), len(figures)


def multiple(bench: Bench, what: str, limit: float, runs: int, arguments: list[str], *, megabytes: float | None = None,
             must_converge: bool = False, environment: Mapping[str, str] | None = None) -> Row:
    """The tiny program is timed between the runs, so that both meet the same load."""
    target = f"{limit:g}" + f", and {megabytes} MB" * bool(megabytes) + ", converged" * must_converge
    command = (bench.latput, "run", *arguments, "--format", "json")
    units, times, peaks, counts = [], [], [], []
    try:
        for _ in range(bench.count(runs)):
            units += [tiny_seconds() for _ in range(QUICK_RUNS // runs)]
            outcome, peak = with_peak_memory(*command, environment=environment)
            peaks.append(peak)
            counts.append(converged(parse(outcome)))
            times.append(outcome.seconds)
    except Failure as failure:
        return Row(what, target, f"failed: {failure}", False)
    unit, seconds, (good, total) = statistics.median(units), statistics.median(times), min(counts)
    return Row(what, target, f"{seconds / unit:.2f} ({seconds:.3f} s over {unit:.3f} s), {max(peaks):.0f} MB; "
               f"{good} of {total} converged; runs: {len(times)}",
               seconds <= limit * unit and max(peaks) <= (megabytes or max(peaks))
               and (good == total or not must_converge))


def shipped(bench: Bench) -> Iterator[Row]:
    Path("no-programs").mkdir(exist_ok=True)
    environment = {key: value for key, value in os.environ.items() if key != "CC"}
    environment["PATH"] = os.path.abspath("no-programs")
    for name in SHIPPED:
        yield multiple(bench, f"{name}, with no compiler on the PATH", 0.6, QUICK_RUNS, [name], environment=environment)


def source(bench: Bench) -> Iterator[Row]:
    Path("mine.c").write_text("double mine(double x) { return x * x * x * x + 1; }\n")
    yield multiple(bench, "A prototype with a source file", 1.5, QUICK_RUNS, ["double mine(double x)", "mine.c"])


def trace(bench: Bench) -> Iterator[Row]:
    yield multiple(bench, "A trace of a million rows", 30, SLOW_RUNS, [write_trace(1_000_000)], megabytes=150)


def sweep(bench: Bench) -> Iterator[Row]:
    yield multiple(bench, "A 40-point memcpy sweep to 1 MiB", 40, SLOW_RUNS, ["memcpy", "--sweep", "n=1..1M"],
                   must_converge=True)


def glibc(bench: Bench) -> Iterator[Row]:
    files = glibc_inputs_files()
    yield multiple(bench, f"glibc's {len(files)} inputs files", 100, SLOW_RUNS, files)


def call_seconds(steps: int) -> float:
    succeed("cc", "-O2", f"-DSTEPS={steps}", "-DTIME_ITSELF", "slow.c", "-o", "slow")
    return statistics.median(float(succeed("./slow").output) for _ in range(3))


@contextlib.contextmanager
def watched_terminal() -> Iterator[tuple[int, list[float]]]:
    """A terminal, and the times at which something visible was written to it."""
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    moments: list[float] = []

    def watch() -> None:
        # Reading fails once the other side is closed.
        with contextlib.suppress(OSError):
            while text := os.read(screen, 4096):
                if text.replace(b"\x1b[K", b"").strip():
                    moments.append(time.monotonic())

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield terminal, moments
    finally:
        os.close(terminal)
        watcher.join()
        os.close(screen)


def slow(bench: Bench) -> Iterator[Row]:
    what, target = "A function of 100 ms", f"{SLOW_CALLS} calls' time, with progress"
    Path("slow.c").write_text(SLOW)
    trial_steps = 30_000_000
    steps = round(trial_steps * SLOW_CALL_SECONDS / call_seconds(trial_steps))
    call = call_seconds(steps)
    with watched_terminal() as (terminal, moments):
        start = time.monotonic()
        outcome, peak = with_peak_memory(bench.latput, "run", "unsigned long slow(unsigned long x)", "slow.c",
                                         f"-DSTEPS={steps}", "--format", "json", terminal=terminal,
                                         environment={**os.environ, "TERM": "xterm"})
    try:
        parse(outcome)
    except Failure as failure:
        yield Row(what, target, f"failed: {failure}", False)
        return
    # What comes at the very start or end says nothing of progress.
    updates = sum(0.1 < (moment - start) / outcome.seconds < 0.9 for moment in moments)
    yield Row(what, target, f"{outcome.seconds / call:.1f} calls ({outcome.seconds:.2f} s over {call:.3f} s), "
              f"{peak:.0f} MB; {updates} updates of progress", outcome.seconds <= SLOW_CALLS * call and updates >= 2)


TARGETS: tuple[Callable[[Bench], Iterator[Row]], ...] = (shipped, source, trace, sweep, glibc, slow)


def run(bench: Bench) -> Iterator[Row]:
    for target in TARGETS:
        if bench.wants(target.__name__):
            yield from target(bench)
