"""Time and memory to an answer, on small and large inputs."""

import json
import statistics
from pathlib import Path
from typing import Iterator

from common import (KNOWN, THROUGHPUT, Bench, Failure, Outcome, Row, glibc_inputs_files, results, succeed,
                    with_peak_memory, write_trace)
from turnaround import tiny_seconds


def one_function(bench: Bench) -> Iterator[Row]:
    runs = range(bench.count(21))
    for name, arguments in (("a 90-cycle chain", ["long multiply_30(long x)", KNOWN]), ("expf", ["expf"]),
                            ("sin", ["sin"])):
        times = [results(bench.latput, "run", *arguments)[0]["measuring-seconds"] * 1e3 for _ in runs]
        yield Row(f"Measuring {name}, both loops", "20 ms",
                  f"median {statistics.median(times):.0f} ms, least {min(times):.0f} ms",
                  statistics.median(times) <= 20)
    Path("mine.c").write_text("double mine(double x) { return x * x * x * x + 1; }\n")
    tiny = statistics.median(tiny_seconds() for _ in runs)
    whole = statistics.median(succeed(bench.latput, "run", "double mine(double x)", "mine.c").seconds for _ in runs)
    yield Row("The whole command, source file to answer", "twice a tiny compile and link",
              f"{whole * 1e3:.0f} ms against {tiny * 1e3:.0f} ms", whole <= 2 * tiny)


def cost(*command: str) -> tuple[Outcome, float]:
    outcome, peak = with_peak_memory(*command)
    if outcome.status:
        raise Failure(outcome.complaint())
    return outcome, peak


def within(what: str, seconds: float, megabytes: float, *command: str) -> Row:
    outcome, peak = cost(*command)
    detail = ""
    if "json" in command:
        figures = [result[THROUGHPUT] for result in json.loads(outcome.output)["results"] if result[THROUGHPUT]]
        detail = f"; {sum(figure['converged'] for figure in figures)} of {len(figures)} converged"
    return Row(what, f"{seconds:g} s" + (f", {megabytes:g} MB" if megabytes else ""),
               f"{outcome.seconds:.2f} s, {peak:.0f} MB{detail}",
               outcome.seconds <= seconds and peak <= (megabytes or peak))


def long_trace(latput: str) -> Row:
    (small, small_peak), (large, large_peak) = (cost(latput, "run", write_trace(rows)) for rows in (100_000, 1_000_000))
    return Row("A trace of 100,000 rows, then a million", "linear",
               f"{small.seconds:.1f} s and {small_peak:.0f} MB, then {large.seconds:.1f} s and {large_peak:.0f} MB",
               large.seconds <= 12 * small.seconds and large_peak <= 12 * small_peak)


def tables(latput: str) -> Iterator[Row]:
    yield within("latput table", 60, 0, latput, "table", "-o", "table.json")
    table = json.loads(Path("table.json").read_text())
    table["results"] = [{**result, "variant": f"{result['variant']}{copy}"}
                        for copy in range(9) for result in table["results"]][:5000]
    names = [f"cpu{number}.json" for number in range(10)]
    for name in names:
        Path(name).write_text(json.dumps({**table, "label": name}))
    yield within("An HTML report of 10 files of 5,000 results", 2, 300, latput, "report", *names, "--format", "html")


def run(bench: Bench) -> Iterator[Row]:
    latput, files = bench.latput, glibc_inputs_files()
    yield from one_function(bench)
    yield within(f"glibc's {len(files)} inputs files", 20, 200, latput, "run", *files, "--format", "json")
    yield within("A 40-point memcpy sweep", 1, 0, latput, "run", "memcpy", "--sweep", "n=1..1M", "--format", "json")
    yield long_trace(latput)
    # The table alone takes a minute, and cannot be scaled.
    if bench.scale >= 1:
        yield from tables(latput)
