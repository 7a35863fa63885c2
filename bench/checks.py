"""How many mutants the checks of compare catch, and whether they pass right code."""

import concurrent.futures
import itertools
import json
import os
from pathlib import Path
from typing import Callable, Iterator, NamedTuple, Sequence

import check_costs
from common import Bench, Failure, Row, each, execute
from contracts import CONTRACTS, FAMILIES
from mutants import (HALVES, Rival, Subject, mutants_of, mutated_subjects, right_variants_of, shared_library,
                     unmutated_subjects)
from oracle import FOLDER, Oracle

LEAST_MUTANTS, LEAST_CAUGHT, LEAST_RIGHT_VARIANTS = 300, 0.98, 50
# Neither alters the checks.
QUICKLY = ("--max-time", "0.01", "--timeout", "0.5")


class Trial(NamedTuple):
    rival: Rival
    # Why latput failed the rival, if it did.
    error: str = ""
    # Why latput gave no answer, which neither catches a mutant nor passes a right variant.
    refusal: str = ""


def compare(bench: Bench, plain: Path, rivals: Sequence[Rival]) -> list[Trial]:
    """The rivals are of one subject."""
    contract = CONTRACTS[rivals[0].subject.contract]
    functions = [contract.baseline(plain), *(f"{rival.library}:{rival.symbol}" for rival in rivals)]
    outcome = execute(bench.latput, "compare", *contract.workload, *each("-f", functions), *QUICKLY, "--format", "json")
    try:
        errors = [result.get("error", "") for result in json.loads(outcome.output)["results"]]
    except ValueError:
        return [Trial(rival, refusal=outcome.complaint()) for rival in rivals]
    if len(errors) != len(functions):
        raise Failure(f"{len(errors)} results for {len(functions)} functions of {rivals[0].subject.name}")
    if errors[0]:
        return [Trial(rival, refusal=f"the baseline failed: {errors[0]}") for rival in rivals]
    return [Trial(rival, error) for rival, error in zip(rivals, errors[1:])]


def selected(bench: Bench, subjects: list[Subject], kind: str) -> list[Subject]:
    return [subject for subject in subjects if any(map(bench.wants, (
        kind, subject.half, subject.family, f"{subject.half}-{subject.family}", subject.name)))]


def trials_of(bench: Bench, oracle: Oracle, plain: Path, subjects: list[Subject],
              make: Callable[[Oracle, Subject], list[Rival]]) -> list[Trial]:
    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        batches = list(pool.map(make, itertools.repeat(oracle), subjects))
    # One at a time, since a call that is starved for the timeout would count as caught.
    return [trial for batch in batches for trial in compare(bench, plain, batch)]


def unanswered(trials: list[Trial]) -> str:
    refusals = [trial.refusal for trial in trials if trial.refusal]
    return f"; no answer on {len(refusals)} ({refusals[0]})" if refusals else ""


def share_caught(trials: list[Trial]) -> str:
    caught = sum(bool(trial.error) for trial in trials)
    return f"{caught} of {len(trials)} ({caught / len(trials):.1%})"


def caught_row(what: str, trials: list[Trial], least: int = 0) -> Row:
    halves = {half: part for half in HALVES if (part := [t for t in trials if t.rival.subject.half == half])}
    shares = "; ".join(f"{half} {share_caught(part)}" for half, part in halves.items())
    return Row(f"Mutants caught, {what}", f"{LEAST_CAUGHT:.0%}" + f" of at least {least}" * bool(least),
               f"{share_caught(trials)}; " * (len(halves) > 1) + shares + unanswered(trials),
               len(trials) >= least and sum(bool(trial.error) for trial in trials) >= LEAST_CAUGHT * len(trials))


def listed_failures(label: str, trials: list[Trial]) -> int:
    failed = [trial for trial in trials if trial.error]
    for trial in failed:
        print(f"  {label} {trial.rival.description}: {' '.join(trial.error.split())}")
    return len(failed)


def mutant_rows(trials: list[Trial], whole: bool) -> Iterator[Row]:
    differing = [trial for trial in trials if trial.rival.differs]
    for trial in differing:
        if not trial.error and not trial.refusal:
            print(f"  uncaught {trial.rival.description}: {trial.rival.verdict}")
    for family in FAMILIES:
        if members := [trial for trial in differing if trial.rival.subject.family == family]:
            yield caught_row(family, members)
    if differing:
        yield caught_row("in all", differing, LEAST_MUTANTS * whole)
    if others := [trial for trial in trials if not trial.rival.differs]:
        yield Row("Mutants failed in which the oracle found no fault", "none: they are not proven right",
                  f"{listed_failures('disputed', others)} of {len(others)}{unanswered(others)}", True)


def right_row(trials: list[Trial], whole: bool) -> Row:
    failed, least = listed_failures("failed", trials), LEAST_RIGHT_VARIANTS * whole
    return Row("Right variants failed", "0" + f" of at least {least}" * whole,
               f"{failed} of {len(trials)}{unanswered(trials)}",
               not failed and not unanswered(trials) and len(trials) >= least)


def run(bench: Bench) -> Iterator[Row]:
    plain = shared_library(FOLDER / "plain.c", "plain")
    all_mutated = mutated_subjects()
    all_right = all_mutated + unmutated_subjects()
    mutated, right = selected(bench, all_mutated, "mutants"), selected(bench, all_right, "right")
    if mutated or right:
        oracle = Oracle(bench.build)
        yield from mutant_rows(trials_of(bench, oracle, plain, mutated, mutants_of), mutated == all_mutated)
        if right:
            yield right_row(trials_of(bench, oracle, plain, right, right_variants_of), right == all_right)
    yield from check_costs.run(bench, plain)
