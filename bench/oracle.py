"""Asks the oracle of mutation/oracle which functions really differ, and remembers its verdicts."""

import hashlib
import os
from pathlib import Path
from typing import Sequence

from common import ROOT, Failure, succeed

FOLDER = ROOT / "bench" / "mutation"
SAME = "same"


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()


class Oracle:
    def __init__(self, build: Path) -> None:
        sources = [*sorted(FOLDER.glob("oracle/*.c")), FOLDER / "plain.c"]
        self.program = str(Path("oracle").resolve())
        succeed("cc", "-O2", *map(str, sources), "-o", self.program, "-lm", "-ldl")
        self.version = digest(*(path.read_text() for path in [*sources, *sorted(FOLDER.rglob("*.h"))]),
                              str(os.confstr("CS_GNU_LIBC_VERSION")))
        self.cache = build / "mutant-verdicts"
        self.cache.mkdir(exist_ok=True)

    def verdicts(self, contract: str, library: Path, symbols: Sequence[str], recipe: str) -> list[str]:
        """SAME, or how each function differs. The recipe holds the library's source, compiler and flags."""
        stored = self.cache / digest(self.version, contract, recipe, *symbols)
        lines = stored.read_text().splitlines() if stored.exists() else []
        if len(lines) != len(symbols):
            output = succeed(self.program, contract, str(library), *symbols).output
            lines = output.splitlines()
            if len(lines) != len(symbols):
                raise Failure(f"the oracle gave {len(lines)} verdicts on {len(symbols)} functions of {library.name}")
            stored.write_text(output)
        return lines
