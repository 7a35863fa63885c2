"""The manual's recipe for many machines, with a stand-in for ssh that measures on this one."""

import csv
import io
import os
import re
import shutil
import subprocess

import pytest

from conftest import LATPUT, ROOT

pytestmark = pytest.mark.skipif(not shutil.which("parallel"), reason="needs GNU parallel")

# Called as `ssh -n HOST COMMAND...`. A few forms are enough, and one host measures at a time.
SSH = """#!/bin/sh
host=$2
shift 2
echo "$host" >>visits
test ! -e "$host.down" && exec flock lock "$@" instructions --filter 'add *' --label "$host"
"""


def test_the_recipe_merges_every_host_and_retries_those_that_failed(latput):
    manual = (ROOT / "docs" / "reports.md").read_text()
    recipe = re.search(r"## Many machines.*?```sh\n(.*?)```", manual, re.DOTALL)[1]
    folder = latput.folder
    (folder / latput.write("ssh", SSH)).chmod(0o755)
    (folder / "latput").symlink_to(os.path.abspath(LATPUT))
    latput.write("hosts", "one\ntwo\n")

    def follow_recipe():
        return subprocess.run(["sh", "-c", recipe], cwd=folder, capture_output=True, text=True,
                              timeout=300, env={**os.environ, "HOME": str(folder),
                                                "PATH": f"{folder}:{os.environ['PATH']}"})

    latput.write("two.down", "")
    assert "fleet/two.json: the file is empty" in follow_recipe().stderr
    (folder / "two.down").unlink()
    assert follow_recipe().returncode == 0
    assert sorted((folder / "visits").read_text().split()) == ["one", "two", "two"]
    assert "Cycle counts from 2 sources" in (folder / "fleet.html").read_text()

    merged = latput("report", "fleet/one.json", "fleet/two.json", "--format", "csv").stdout
    first = next(csv.DictReader(io.StringIO(merged)))
    hosts = [re.search(r"(\w+): ", title)[1] for title, cycles in first.items()
             if title.endswith("reciprocal-throughput-cycles") and float(cycles) > 0]
    assert hosts == ["one", "two"]
