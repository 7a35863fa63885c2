"""What the parts of the benchmark share."""

import contextlib
import fnmatch
import json
import os
import platform
import random
import re
import signal
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator, Mapping, NamedTuple, Sequence, TypeVar

Json = dict[str, Any]
Item = TypeVar("Item")

ROOT = Path(__file__).resolve().parent.parent
KNOWN = str(ROOT / "tests" / "code" / platform.machine() / "known.S")
LATENCY, THROUGHPUT = LOOPS = ("latency", "reciprocal-throughput")
LONG = "long f(long x)"
# Far beyond any target, so that only a command that hangs meets it.
TIMEOUT_SECONDS = 900


class Row(NamedTuple):
    what: str
    target: str
    measured: str
    met: bool


class Failure(Exception):
    """A command gave no answer."""


@dataclass(frozen=True)
class Bench:
    """What a part is asked to measure."""

    build: Path
    glob: str
    scale: float
    run_only: bool
    stored_truths: bool

    @property
    def latput(self) -> str:
        return str(self.build / "latput")

    def count(self, full: int, least: int = 1) -> int:
        return max(least, round(full * self.scale))

    def wants(self, name: str) -> bool:
        return any(fnmatch.fnmatchcase(name, glob) for glob in self.glob.split(","))

    def library_flags(self) -> list[str]:
        """What builds a program with the library, when it follows the program's sources."""
        source = re.findall(r"^abs_top_srcdir = (.*)", (self.build / "Makefile").read_text(), re.MULTILINE)[0]
        header = next(Path(source).glob("src/*/latput.h"))
        return [f"-I{header.parent}", str(self.build / "liblatput.a"), "-lpfm", "-lm"]


class Outcome(NamedTuple):
    seconds: float
    status: int
    output: str
    errors: str

    def complaint(self) -> str:
        if self.status < 0:
            return f"killed by {signal.Signals(-self.status).name}"
        return next((line for line in self.errors.splitlines() if line.strip()), f"exit status {self.status}")


def execute(*command: str, environment: Mapping[str, str] | None = None, terminal: int | None = None) -> Outcome:
    """Standard error goes to the terminal, if one is given. Files, unlike pipes, need no reader on the other core."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+", errors="replace") as errors:
        start = time.monotonic()
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=terminal or errors,
                              env=environment) as process:
            # wait() with a timeout polls, which would round the time up.
            watchdog = threading.Timer(TIMEOUT_SECONDS, process.kill)
            watchdog.start()
            try:
                status = process.wait()
            finally:
                watchdog.cancel()
        seconds = time.monotonic() - start
        output.seek(0)
        errors.seek(0)
        return Outcome(seconds, status, output.read(), errors.read())


def succeed(*command: str) -> Outcome:
    outcome = execute(*command)
    if outcome.status:
        raise Failure(outcome.complaint())
    return outcome


def with_peak_memory(*command: str, environment: Mapping[str, str] | None = None,
                     terminal: int | None = None) -> tuple[Outcome, float]:
    """Also the peak megabytes of any one process. GNU time starts it, since a child's peak begins at its parent's."""
    outcome = execute("/usr/bin/time", "-f", "%M", "-o", "peak", *command, environment=environment, terminal=terminal)
    return outcome, int(Path("peak").read_text().split()[-1]) * 1024 / 1e6


def parse(outcome: Outcome) -> Json:
    """The document of a command in which nothing failed."""
    try:
        parsed: Json = json.loads(outcome.output)
    except ValueError:
        raise Failure(outcome.complaint()) from None
    for result in parsed.get("results", ()):
        if "error" in result:
            raise Failure(f"{result['name']}: {result['error']}")
    if outcome.status:
        raise Failure(outcome.complaint())
    return parsed


def document(latput: str, *arguments: str) -> Json:
    return parse(execute(latput, *arguments, "--format", "json"))


def results(latput: str, *arguments: str) -> list[Json]:
    return list(document(latput, *arguments)["results"])


def each(option: str, values: Sequence[str]) -> list[str]:
    return [word for value in values for word in (option, value)]


def spread(values: list[float]) -> float:
    return (max(values) - min(values)) / min(values)


def thinned(items: Sequence[Item], share: float, shift: int = 0) -> list[Item]:
    """That share of the items, evenly spaced; above 1, each several times. Another shift picks others."""
    count = max(1, round(len(items) * share)) if items else 0
    return [items[(i * len(items) // count + shift) % len(items)] for i in range(count)]


@contextlib.contextmanager
def busy_loops(cpus: Sequence[int]) -> Iterator[None]:
    """Keeps these CPUs busy. A loop also ends by itself if this process is killed."""
    with contextlib.ExitStack() as stack:
        for cpu in cpus:
            loop = stack.enter_context(subprocess.Popen(
                ["taskset", "-c", str(cpu), "sh", "-c", f"while [ -d /proc/{os.getpid()} ]; do :; done"]))
            stack.callback(loop.kill)
        yield


def glibc_source() -> Path:
    """Unpacks the little that is needed of Debian's glibc-source into the working folder."""
    if not Path("glibc").exists():
        Path("glibc").mkdir()
        archive = next(Path("/usr/src/glibc").glob("glibc-*.tar.xz"))
        succeed("tar", "xf", str(archive), "-C", "glibc", "--strip-components=1", "--wildcards",
                "*/benchtests/*", "*/hp-timing*.h")
    return Path("glibc").resolve()


def glibc_inputs_files() -> list[str]:
    """All but the one that needs glibc's own test support library."""
    return sorted(str(path) for path in (glibc_source() / "benchtests").glob("*-inputs")
                  if path.is_file() and path.name != "thread_create-inputs")


def write_trace(rows: int) -> str:
    chance = random.Random(1)
    with open("exp-inputs", "w") as file:
        file.write("## args: double\n## ret: double\n## name: workload-long\n")
        file.writelines(f"{chance.uniform(-9, 9)!r}\n" for _ in range(rows))
    return file.name
