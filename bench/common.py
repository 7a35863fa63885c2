"""What the parts of the benchmark share."""

import json
import os
import platform
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

# What was measured, its target, the figure, and whether that meets the target.
Row = tuple[str, str, str, bool]
Json = dict[str, Any]

ROOT = Path(__file__).resolve().parent.parent
KNOWN = str(ROOT / "tests" / "code" / platform.machine() / "known.S")
LOOPS = ("latency", "reciprocal-throughput")
LONG = "long f(long x)"


def timed(*command: str) -> tuple[float, float, str]:
    """The seconds, the peak megabytes of any one process, and the output."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.monotonic()
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        usage = os.wait4(process.pid, 0)[2]
        seconds = time.monotonic() - start
        output.seek(0)
        return seconds, usage.ru_maxrss / 1024, output.read()


def document(latput: str, *arguments: str) -> Json:
    parsed: Json = json.loads(timed(latput, *arguments, "--format", "json")[2])
    return parsed


def results(latput: str, *arguments: str) -> list[Json]:
    return list(document(latput, *arguments)["results"])


def spread(values: list[float]) -> float:
    return (max(values) - min(values)) / min(values)


def glibc_source() -> Path:
    """Unpacks the little that is needed of Debian's glibc-source into the working folder."""
    if not Path("glibc").exists():
        Path("glibc").mkdir()
        archive = next(Path("/usr/src/glibc").glob("glibc-*.tar.xz"))
        subprocess.run(["tar", "xf", archive, "-C", "glibc", "--strip-components=1", "--wildcards",
                        "*/benchtests/*", "*/hp-timing*.h"], check=True)
    return Path("glibc").resolve()
