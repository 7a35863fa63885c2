"""latput suite --against, on a project that is unchanged, and with one routine made 2% slower."""

import json
import os
import shutil
import statistics
from collections import Counter
from pathlib import Path
from typing import Iterator, NamedTuple

from common import ROOT, Bench, Failure, Row, busy_loops, execute, succeed

LEAST_RIGHT, MOST_SECONDS = 0.99, 3
SLOWED = {"integer-chain": "INTEGER_STEPS", "real-chain": "REAL_STEPS"}


class Verdict(NamedTuple):
    status: int
    blamed: list[str]
    seconds: float


def make_project() -> Path:
    folder = Path(shutil.copytree(ROOT / "bench" / "project", "project"))
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        succeed("git", "-C", str(folder), "-c", "user.name=bench", "-c", "user.email=", *words)
    return folder


def gate(bench: Bench, folder: Path, seed: int) -> Verdict:
    outcome = execute(bench.latput, "suite", "--file", str(folder / "latput.ini"), "--against", "HEAD",
                      "--fail-above", "1%", "--seed", str(seed), "--format", "json")
    if not outcome.output:
        raise Failure(outcome.complaint())
    document = json.loads(outcome.output)
    blamed = [result["name"] for result in document["results"]
              if "error" in result or result.get("gate", {}).get("verdict") == "tripped"]
    return Verdict(outcome.status, blamed, document["measuring-seconds"])


def rate_row(what: str, verdicts: list[Verdict], wanted: list[list[str]]) -> Row:
    wrong = [verdict for verdict, names in zip(verdicts, wanted) if verdict[:2] != (int(bool(names)), names)]
    names = Counter(", ".join(verdict.blamed) or "none" for verdict in wrong)
    return Row(what, f"{LEAST_RIGHT:.0%}", f"{len(verdicts) - len(wrong)} of {len(verdicts)}"
               + "".join(f"; {count} named {name}" for name, count in names.items()),
               len(wrong) <= (1 - LEAST_RIGHT) * len(verdicts) + 1e-9)


def time_row(what: str, verdicts: list[Verdict]) -> Row:
    seconds = [verdict.seconds for verdict in verdicts]
    return Row(what, f"{MOST_SECONDS} s", f"median {statistics.median(seconds):.1f} s, least {min(seconds):.1f} s",
               statistics.median(seconds) <= MOST_SECONDS)


def run(bench: Bench) -> Iterator[Row]:
    folder, seeds = make_project(), range(1, bench.count(100) + 1)
    if bench.wants("quiet"):
        verdicts = [gate(bench, folder, seed) for seed in seeds]
        yield rate_row("Unchanged: passes", verdicts, [[]] * len(seeds))
        yield time_row("Its time, without compiling", verdicts)
    if bench.wants("loaded"):
        with busy_loops(sorted(os.sched_getaffinity(0))):
            verdicts = [gate(bench, folder, seed) for seed in seeds]
        yield rate_row("Unchanged, every CPU loaded: passes", verdicts, [[]] * len(seeds))
    if bench.wants("slower"):
        source, verdicts = (folder / "tunable.c").read_text(), []
        names = [list(SLOWED)[seed % len(SLOWED)] for seed in seeds]
        for seed, name in zip(seeds, names):
            (folder / "tunable.c").write_text(source.replace(f"{SLOWED[name]} 100", f"{SLOWED[name]} 102"))
            verdicts.append(gate(bench, folder, seed))
        yield rate_row("One made 2% slower: fails, naming only that", verdicts, [[name] for name in names])
