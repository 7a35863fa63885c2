"""Time and memory to an answer, on small and large inputs."""

import json
import random
import statistics
from pathlib import Path

from common import KNOWN, Row, glibc_source, results, timed


def median_seconds(*command: str) -> float:
    return statistics.median(timed(*command)[0] for _ in range(21))


def one_function(latput: str) -> list[Row]:
    rows = []
    for name, arguments in (("a 90-cycle chain", ["long multiply_30(long x)", KNOWN]), ("expf", ["expf"]),
                            ("sin", ["sin"])):
        times = sorted(results(latput, "run", *arguments)[0]["measuring-seconds"] * 1e3 for _ in range(21))
        rows.append((f"Measuring {name}, both loops", "20 ms", f"median {times[10]:.0f} ms, least {times[0]:.0f} ms",
                     times[10] <= 20))
    Path("tiny.c").write_text('#include <stdio.h>\nint main(void) { return puts("x"); }\n')
    Path("mine.c").write_text("double mine(double x) { return x * x * x * x + 1; }\n")
    tiny = median_seconds("cc", "-O2", "tiny.c", "-o", "tiny")
    whole = median_seconds(latput, "run", "double mine(double x)", "mine.c")
    return rows + [("The whole command, source file to answer", "twice a tiny compile and link",
                    f"{whole * 1e3:.0f} ms against {tiny * 1e3:.0f} ms", whole <= 2 * tiny)]


def within(what: str, seconds: float, megabytes: float, *command: str) -> Row:
    took, peak, text = timed(*command)
    detail = ""
    if "json" in command:
        measured = [result for result in json.loads(text)["results"] if result["reciprocal-throughput"]]
        converged = sum(result["reciprocal-throughput"]["converged"] for result in measured)
        detail = f"; {converged} of {len(measured)} converged"
    return (what, f"{seconds:g} s" + (f", {megabytes:g} MB" if megabytes else ""),
            f"{took:.2f} s, {peak:.0f} MB{detail}", took <= seconds and peak <= (megabytes or peak))


def long_trace(latput: str) -> Row:
    chance = random.Random(1)
    costs = []
    for rows in (100_000, 1_000_000):
        Path("exp-inputs").write_text("## args: double\n## ret: double\n## name: workload-long\n"
                                      + "".join(f"{chance.uniform(-9, 9)!r}\n" for _ in range(rows)))
        costs.append(timed(latput, "run", "exp-inputs")[:2])
    (small, small_peak), (large, large_peak) = costs
    return ("A trace of 100,000 rows, then a million", "linear",
            f"{small:.1f} s and {small_peak:.0f} MB, then {large:.1f} s and {large_peak:.0f} MB",
            large <= 12 * small and large_peak <= 12 * small_peak)


def tables(latput: str) -> list[Row]:
    row = within("latput table", 60, 0, latput, "table", "-o", "table.json")
    table = json.loads(Path("table.json").read_text())
    table["results"] = [{**result, "variant": f"{result['variant']}{copy}"}
                        for copy in range(9) for result in table["results"]][:5000]
    names = [f"cpu{number}.json" for number in range(10)]
    for name in names:
        Path(name).write_text(json.dumps({**table, "label": name}))
    return [row, within("An HTML report of 10 files of 5,000 results", 2, 300, latput, "report", *names,
                        "--format", "html")]


def run(latput: str) -> list[Row]:
    files = sorted(str(path) for path in (glibc_source() / "benchtests").glob("*-inputs") if path.is_file())
    return [*one_function(latput),
            within(f"glibc's {len(files)} inputs files", 20, 200, latput, "run", *files, "--format", "json"),
            within("A 40-point memcpy sweep", 1, 0, latput, "run", "memcpy", "--sweep", "n=1..1M", "--format", "json"),
            long_trace(latput), *tables(latput)]
