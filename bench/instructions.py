"""Targets for instruction tables and their validation.

$LATPUT_SHEET names Agner Fog's instruction_tables.ods, and $LATPUT_DUMP an InstLatx64 dump of this
kind of core. The rows that need them are left out without them.
"""

import json
import os
import platform
import re
import statistics

from common import LOOPS, Bench, Failure, Json, Row, execute, with_peak_memory

# Reasons for which a row lies outside the instruction sets that the table covers.
OUT_OF_SCOPE = re.compile("x87|MMX|not in the instruction sets|transfers control|32-bit mode"
                          "|prefix|addresses change|CPU lacks|privileged")
MEMORY_OPERAND = re.compile(r"(^|[ ,])(m\d*(/m?\d+)*|\[r\+[^]]*\])(\{k\})?(,|$)")


def timed(latput: str, *arguments: str) -> tuple[float, Json]:
    """The exit status is ignored, since a figure that disagrees sets it."""
    outcome = execute(latput, *arguments, "--format", "json")
    if not outcome.output:
        raise Failure(outcome.complaint())
    return outcome.seconds, json.loads(outcome.output)


def cycles_by_figure(document: Json) -> dict[tuple[str, str], float]:
    return {(result["name"], loop): result[loop]["cycles"]
            for result in document["results"] for loop in LOOPS if result.get(loop)}


def table_rows(latput: str) -> list[Row]:
    runs = [timed(latput, "table", "instructions") for _ in range(2)]
    first, second = (cycles_by_figure(document) for _, document in runs)
    # The tolerance of validate, for a figure printed with two decimals.
    same = sum(abs(second.get(key, -1) - cycles) <= 0.05 * cycles + 0.005
               for key, cycles in first.items()) / len(first)
    forms = len({name for name, _ in first})
    slowest = max(seconds for seconds, _ in runs)
    return [Row("table: forms", ">= 1500", str(forms), forms >= 1500),
            Row("table: time", "<= 20 s", f"{slowest:.1f} s", slowest <= 20),
            Row("table: figures that two runs agree on", ">= 99%", f"{same:.1%}", same >= 0.99)]


def quick_rows(latput: str) -> list[Row]:
    instruction = "imul rax, rbx" if platform.machine() == "x86_64" else "mul x0, x1, x2"
    one = statistics.median(timed(latput, "insn", instruction)[0] for _ in range(5))
    seconds, document = timed(latput, "validate")
    summary = document["summary"]
    return [Row("one insn: time", "<= 0.2 s", f"{one:.2f} s", one <= 0.2),
            Row("self-test: time", "< 2 s", f"{seconds:.2f} s", seconds < 2),
            Row("self-test: figures that agree", "all", f"{summary['agree']} of {summary['compared']}",
                summary["disagree"] == 0)]


def reading_rows(latput: str, sheet: str) -> list[Row]:
    """Asking for a sheet that is not there reads the whole file and measures nothing."""
    outcome, megabytes = with_peak_memory(latput, "validate", sheet, "--sheet", "absent")
    seconds = outcome.seconds
    return [Row("spreadsheet: time to read", "<= 1 s", f"{seconds:.2f} s", seconds <= 1),
            Row("spreadsheet: memory", "<= 150 MB", f"{megabytes:.0f} MB", megabytes <= 150)]


def coverage(validation: Json) -> float:
    compared = {figure["source"] for figure in validation["figures"]}
    missed = {entry["source"] for entry in validation["skipped"]
              if not OUT_OF_SCOPE.search(entry["reason"])} - compared

    def count(sources: set[str]) -> int:
        return sum(not MEMORY_OPERAND.search(source.split(": ", 1)[1]) for source in sources)

    return count(compared) / (count(compared) + count(missed))


def verdicts(*validations: Json) -> dict[tuple[str, str], bool]:
    """Whether each measured figure agrees with any published one."""
    agreed: dict[tuple[str, str], bool] = {}
    for validation in validations:
        for figure in validation["figures"]:
            key = (figure["name"], figure["loop"])
            agreed[key] = agreed.get(key, False) or figure["agree"]
    return agreed


def validation_rows(latput: str, sheet: str, dump: str | None) -> list[Row]:
    document = timed(latput, "validate", sheet)[1]
    summary, validation = document["summary"], document["validation"]
    covered = coverage(validation)
    rows = [Row("sheet: figures compared", ">= 1000", str(summary["compared"]),
                summary["compared"] >= 1000),
            Row("sheet: register and immediate rows covered", ">= 90%", f"{covered:.1%}",
                covered >= 0.9),
            Row("sheet: figures that agree", "a finding",
                f"{summary['agree'] / summary['compared']:.1%}", True)]
    if dump:
        other = timed(latput, "validate", dump)[1]["validation"]
        either = verdicts(validation, other)
        in_both = verdicts(validation).keys() & verdicts(other).keys()
        neither = sum(not either[key] for key in in_both) / len(in_both)
        unmatched = list(either.values()).count(False) / len(either)
        rows += [Row(f"figures in both references ({len(in_both)}) that match neither", "< 3%",
                     f"{neither:.1%}", neither < 0.03),
                 Row(f"figures in either reference ({len(either)}) that match none", "a finding",
                     f"{unmatched:.1%}", True)]
    return rows


def run(bench: Bench) -> list[Row]:
    latput, sheet = bench.latput, os.environ.get("LATPUT_SHEET")
    rows = reading_rows(latput, sheet) if sheet else []
    rows += quick_rows(latput) + table_rows(latput)
    if sheet:
        rows += validation_rows(latput, sheet, os.environ.get("LATPUT_DUMP"))
    return rows
