"""Runs the built command, which $LATPUT names, as a user would."""

import json
import os
import platform
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
LATPUT = os.environ.get("LATPUT", str(ROOT / "build" / "latput"))


class Latput:
    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=0, **options):
        done = subprocess.run([LATPUT, *map(str, arguments)], cwd=self.folder, text=True,
                              capture_output=True, timeout=300, **options)
        assert done.returncode == status, done.stderr + done.stdout[:2000]
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--format", "json", **options).stdout)

    def results(self, *arguments, **options):
        return self.json(*arguments, **options)["results"]

    def write(self, name, text):
        (self.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return name


@pytest.fixture
def latput(tmp_path):
    return Latput(tmp_path)


ARCHITECTURE = platform.machine()
KNOWN = ROOT / "tests" / "code" / ARCHITECTURE / "known.S"
SIGNATURES = ROOT / "tests" / "code" / "signatures.c"

# Tests of figures wait for a quiet core for as long as it takes; the others do not wait at all.
PATIENT = ("--max-time", "30", "--precision", "3%")
HASTY = ("--max-time", "0.02")

x86_only = pytest.mark.skipif(ARCHITECTURE != "x86_64", reason="x86-64 only")
unsanitized = pytest.mark.skipif("LATPUT_SANITIZED" in os.environ,
                                 reason="the sanitizers replace libc functions and take signals")


def cpu_has(flag):
    return flag in Path("/proc/cpuinfo").read_text().split()


def latency(result):
    return result["latency"]["cycles"]


def throughput(result):
    return result["reciprocal-throughput"]["cycles"]


def each(option, *values):
    return [word for value in values for word in (option, value)]


def git(folder, *words):
    return subprocess.run(["git", "-c", "user.name=test", "-c", "user.email=", *words], cwd=folder, check=True,
                          text=True, capture_output=True).stdout


def commit_all(folder):
    git(folder, "init", "-q")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "Change")
