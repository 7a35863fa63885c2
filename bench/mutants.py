"""Builds the mutants and the right variants of each subject, and has the oracle judge them."""

import functools
import itertools
import platform
import re
import shutil
from pathlib import Path
from typing import NamedTuple, Sequence

from common import Failure, execute, succeed
from contracts import CONTRACTS, contract_name
from edits import Edit, edits_of
from oracle import FOLDER, SAME, Oracle

HALVES = ("open", "held")
MUTANTS_PER_SUBJECT = 22
SHARED = ("-shared", "-fPIC", "-Wl,-z,noexecstack", "-Wl,--no-as-needed", "-lm")
# The flags leave the compiler less undefined behaviour to exploit.
MUTANT_BUILD = ("cc", "-O2", "-w", "-fwrapv", "-fno-strict-aliasing")
RIGHT_BUILDS = (("cc", "-O2"), ("cc", "-Os"), ("cc", "-O3", "-march=native"), ("clang", "-O2"))


class Subject(NamedTuple):
    """A right implementation. Its name starts with that of its contract."""

    name: str
    half: str
    path: Path

    @property
    def contract(self) -> str:
        return contract_name(self.name)

    @property
    def family(self) -> str:
        return CONTRACTS[self.contract].family

    @property
    def assembly(self) -> bool:
        return self.path.suffix == ".S"


class Rival(NamedTuple):
    subject: Subject
    library: Path
    symbol: str
    description: str
    verdict: str

    @property
    def differs(self) -> bool:
        return self.verdict != SAME


def mutated_subjects() -> list[Subject]:
    subjects = [Subject(path.stem, half, path) for half in HALVES for path in sorted((FOLDER / half).glob("*.[cS]"))]
    return [subject for subject in subjects
            if platform.machine() == "x86_64" or not (subject.assembly or subject.name.endswith("_sse2"))]


def unmutated_subjects() -> list[Subject]:
    """They take liberties that their contracts allow."""
    return [Subject(name, "open", path) for path in sorted((FOLDER / "right").glob("*.c"))
            for name in re.findall(r"^\w[\w *]*?(\w+)\(", path.read_text(), re.MULTILINE)]


@functools.cache
def compiler_version(compiler: str) -> str:
    return succeed(compiler, "--version").output


def shared_library(source: Path, name: str, build: Sequence[str] = RIGHT_BUILDS[0]) -> Path:
    library = Path(f"{name}.so").resolve()
    succeed(*build, str(source), "-o", str(library), *SHARED)
    return library


def judged(oracle: Oracle, subject: Subject, library: Path, descriptions: dict[str, str], source: Path,
           build: Sequence[str]) -> list[Rival]:
    recipe = " ".join([source.read_text(), compiler_version(build[0]), *build, *SHARED])
    verdicts = oracle.verdicts(subject.contract, library, list(descriptions), recipe)
    return [Rival(subject, library, symbol, description, verdict)
            for (symbol, description), verdict in zip(descriptions.items(), verdicts)]


def renamed(source: str, subject: Subject, number: int) -> str:
    """Gives the function, its helpers and its labels names of their own, so that one file can hold many mutants."""
    names = [subject.name, *re.findall(r"^static [\w *]*?(\w+)[(\[]", source, re.MULTILINE)]
    return f'#line 1 "mutant{number}"\n' + re.sub(rf"\b(?:{'|'.join(names)})\b|\.L\w+", rf"\g<0>_{number}", source)


def compile_batch(subject: Subject, batch: Path, library: Path) -> dict[int, Edit]:
    """Returns the edits that are in the library. One that does not compile gives way to the next."""
    source = subject.path.read_text()
    waiting = enumerate(edits_of(source, subject.assembly))
    edits: dict[int, Edit] = {}
    while True:
        edits.update(itertools.islice(waiting, MUTANTS_PER_SUBJECT - len(edits)))
        batch.write_text("".join(renamed(edit.applied(source), subject, number) for number, edit in edits.items()))
        outcome = execute(*MUTANT_BUILD, f"-I{subject.path.parent}", str(batch), "-o", str(library), *SHARED)
        if not outcome.status:
            return edits
        refused = set(map(int, re.findall(r"^mutant(\d+):\d", outcome.errors, re.MULTILINE)))
        if not refused & edits.keys():
            raise Failure(f"{subject.name}: {outcome.complaint()}")
        edits = {number: edit for number, edit in edits.items() if number not in refused}


def mutants_of(oracle: Oracle, subject: Subject) -> list[Rival]:
    batch = Path(f"{subject.name}-mutants{subject.path.suffix}").resolve()
    library = batch.with_suffix(".so")
    descriptions = {f"{subject.name}_{number}":
                    f"{subject.half}/{subject.path.name}:{edit.line}: `{edit.before.strip()}` to `{edit.after.strip()}`"
                    for number, edit in compile_batch(subject, batch, library).items()}
    return judged(oracle, subject, library, descriptions, batch, MUTANT_BUILD)


def right_variants_of(oracle: Oracle, subject: Subject) -> list[Rival]:
    """A mutated C subject in each build; any other in the first."""
    many = subject.path.parent.name in HALVES and not subject.assembly
    variants = []
    for number, build in enumerate(RIGHT_BUILDS if many else RIGHT_BUILDS[:1]):
        if shutil.which(build[0]):
            symbol = f"{subject.name}_right{number}"
            build = (*build, f"-D{subject.name}={symbol}")
            description = f"{subject.path.relative_to(FOLDER)}: {subject.name}, by {' '.join(build[:-1])}"
            library = shared_library(subject.path, symbol, build)
            variants += judged(oracle, subject, library, {symbol: description}, subject.path, build)
    for variant in variants:
        if variant.differs:
            raise Failure(f"the oracle rejects {variant.description}: {variant.verdict}")
    return variants
