"""The cases of truth/suite.ini, as latput is given them."""

import configparser
import functools
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

import plain
from common import LATENCY, THROUGHPUT, Bench, Failure, succeed

HEADER = plain.SOURCES / "functions" / "functions.h"
KEYS = {"options", "latency", "throughput", "data-bytes"}


@dataclass(frozen=True)
class Case:
    name: str
    options: list[str]
    # For each figure that has a truth, its plain loop.
    loops: dict[str, str]
    data_bytes: int = 0

    def workload(self) -> list[str]:
        """The prototype and the options: all but the code."""
        declaration = re.search(rf"^\w[^;(\n]*\b{self.name}\([^;]*(?=;)", declarations(), re.MULTILINE)
        if not declaration:
            raise Failure(f"{HEADER.name} does not declare {self.name}")
        return [" ".join(declaration[0].split()), "--include", HEADER.name, "-I", str(HEADER.parent), *self.options]

    def code(self) -> str:
        if self.name not in definitions():
            raise Failure(f"nothing in {HEADER.parent.name}/ defines {self.name}")
        return definitions()[self.name]

    def arguments(self) -> list[str]:
        return [*self.workload(), self.code()]


@functools.cache
def declarations() -> str:
    return succeed("cc", "-E", "-P", str(HEADER)).output.replace("; ", ";\n")


@functools.cache
def definitions() -> dict[str, str]:
    """The object that holds each function."""
    return {line.split()[-1]: path for path in plain.objects("functions")
            for line in succeed("nm", "--defined-only", "--extern-only", path).output.splitlines()}


def to_bytes(size: str) -> int:
    return int(size.rstrip("KMG")) << {"K": 10, "M": 20, "G": 30}.get(size[-1], 0)


def l2_bytes() -> int:
    """Where the kernel does not say, a size so large that no doubtful case gets the wider tolerance."""
    sizes = Path("/sys/devices/system/cpu/cpu0/cache").glob("index*/size")
    return next((to_bytes(size.read_text().strip()) for size in sizes
                 if size.with_name("level").read_text().strip() == "2"), 2 << 20)


def read_case(section: configparser.SectionProxy) -> Case:
    if set(section) - KEYS:
        raise Failure(f"suite.ini, {section.name}: the keys are {', '.join(sorted(KEYS))}")
    loops = {}
    if "latency" in section:
        loops[LATENCY] = f"{section.name}_{section['latency']}"
    if section.getboolean("throughput", True):
        loops[THROUGHPUT] = f"{section.name}_throughput"
    if not loops:
        raise Failure(f"suite.ini, {section.name}: no figure has a truth")
    return Case(section.name, shlex.split(section.get("options", "")), loops, to_bytes(section.get("data-bytes", "0")))


def all_cases() -> dict[str, Case]:
    parser = configparser.ConfigParser(interpolation=None)
    parser.read_string((plain.SOURCES / "suite.ini").read_text())
    return {name: read_case(parser[name]) for name in parser.sections()}


def cases(bench: Bench) -> list[Case]:
    return [case for name, case in all_cases().items() if bench.wants(name)]
