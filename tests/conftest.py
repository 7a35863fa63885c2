"""Runs the built command, which $LATPUT names, as a user would."""

import json
import os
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
        assert done.returncode == status, done.stderr + done.stdout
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
