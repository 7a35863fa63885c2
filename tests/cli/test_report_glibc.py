"""--format glibc, against glibc's own schema and script."""

import json
import os
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from results.documents import failed, figure, result, store


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    archives = sorted(Path("/usr/src/glibc").glob("glibc-*.tar.xz"))
    if not archives:
        pytest.skip("needs Debian's glibc-source")
    folder = tmp_path_factory.mktemp("glibc")
    members = [archives[-1].name.replace(".tar.xz", f"/benchtests/scripts/{name}")
               for name in ("benchout.schema.json", "compare_bench.py", "import_bench.py")]
    subprocess.run(["tar", "-xf", archives[-1], "-C", folder, "--strip-components=3",
                    "--occurrence", *members], check=True)
    # compare_bench.py imports pylab, but plots only detailed timings, which we do not write.
    (folder / "pylab.py").touch()
    return folder


def convert(latput, name, *results):
    done = latput("report", store(latput, "r.json", *results), "--format", "glibc", "-o", name)
    return json.loads((latput.folder / name).read_text()), done.stderr


def test_times_are_nanoseconds(latput):
    each = {"min-ns": 1, "mean-ns": 2, "max-ns": 3}
    output, _ = convert(latput, "bench.out", result("expf", 32, 16, calls=100, per_input=each))
    assert output["functions"]["expf"][""] == {
        "duration": 750, "iterations": 100, "latency": 10, "reciprocal-throughput": 5,
        "min-throughput": 1e8, "max-throughput": 2e8, "min": 1, "mean": 2, "max": 3}


def test_awkward_names_pass_the_schema_and_none_is_lost(latput, scripts):
    output, warnings = convert(
        latput, "bench.out", result("f"), result("f"), result("2.S:é"), result("sink", None),
        result("imul r64, r64", variant="a b", parameters={"n": 64, "x": "0..1"}),
        result("floor", figure(4, at_floor=True)), failed("crash"))
    schema = json.loads((scripts / "benchout.schema.json").read_text())
    schema["properties"]["functions"]["additionalProperties"] = False
    jsonschema.validate(output, schema)
    assert sum(map(len, output["functions"].values())) == 6
    assert list(output["functions"]["imul_r64__r64"]) == ["a_b,n=64,x=0..1"]
    assert "crash: SIGSEGV" in warnings and "upper bounds" in warnings


def test_compare_bench_finds_a_slowdown(latput, scripts):
    convert(latput, "old.out", result("expf", 32, 16))
    convert(latput, "new.out", result("expf", 32, 24))
    found = subprocess.check_output(
        [sys.executable, scripts / "compare_bench.py", "old.out", "new.out"], cwd=latput.folder,
        text=True, env={**os.environ, "PYTHONPATH": scripts})
    assert "--- expf()[mean]: (50.00%) from 5 to 7.5" in found


def test_what_the_format_cannot_hold_is_refused(latput):
    files = [store(latput, f"{cpu}.json", failed("f"), cpu=cpu) for cpu in ("a", "b")]
    assert "one CPU" in latput("report", *files, "--format", "glibc", status=2).stderr
    assert "no result" in latput("report", files[0], "--format", "glibc", status=1).stderr
