"""No command replaces its own input, or a complete file with an incomplete one."""

import json
import os
import signal
import subprocess
import zipfile

import pytest

from conftest import HASTY, LATPUT
from results.documents import result, store

LONG = "long f(long x)"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def inputs(latput):
    latput.write("f.c", "long f(long x) { return x; }")
    latput.write("f.S", "ret\n")
    latput.write("k.s", "nop\n")
    latput.write("values", "1\n2\n")
    latput.write("pow-inputs", "## args: double:double\n## ret: double\n2, 3\n")
    latput.write("sheet.csv", "Instruction,Operands,Latency\nADD,\"r,r\",1\n")
    with zipfile.ZipFile(latput.folder / "tables.ods", "w") as archive:
        archive.writestr("content.xml", "<office/>")
    store(latput, "a.json", result("f"))
    store(latput, "b.json", result("f"))
    return contents(latput.folder)


@pytest.mark.parametrize("file, command", [
    ("f.S", ["run", LONG, "f.S", "-o"]),
    ("f.S", ["run", LONG, "f.S", "--emit"]),
    ("f.c", ["compare", LONG, "-f", "labs", "-f", "f.c:f", "-o"]),
    ("pow-inputs", ["run", "exp", "pow-inputs", "-o"]),
    ("values", ["run", LONG, "f.c", "--arg", "x=file(values)", "-o"]),
    ("sheet.csv", ["validate", "sheet.csv", "-o"]),
    ("tables.ods", ["validate", "tables.ods", "-o"]),
    ("b.json", ["diff", "a.json", "b.json", "-o"]),
    ("a.json", ["report", "b.json", "a.json", "-o"]),
    ("k.s", ["asm", "k.s", "-o"]),
    ("k.s", ["asm", "nop", "--setup", "k.s", "--emit"]),
])
@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_an_output_that_is_an_input_is_refused(latput, inputs, file, command, link):
    if link:
        link(latput.folder / file, latput.folder / "link")
        inputs["link"] = inputs[file]
    done = latput(*command, "link" if link else file, status=2)
    assert f"{file} is both an input and the output" in done.stderr
    assert contents(latput.folder) == inputs


@pytest.mark.parametrize("output", [[], ["-o", "-"], ["-o", "/dev/stdout"], ["-o", "/dev/fd/1"]])
def test_standard_output_that_is_an_input_is_refused(latput, inputs, output):
    with (latput.folder / "a.json").open("a") as stream:
        done = subprocess.run([LATPUT, "report", "a.json", *output], cwd=latput.folder, text=True,
                              stdout=stream, stderr=subprocess.PIPE)
    assert done.returncode == 2 and "both an input and the output" in done.stderr
    assert contents(latput.folder) == inputs


def test_standard_input_that_is_the_output_is_refused(latput, inputs):
    with (latput.folder / "a.json").open() as stream:
        latput("report", "/dev/stdin", "-o", "a.json", stdin=stream, status=2)
    assert contents(latput.folder) == inputs


def test_a_device_may_be_both(latput):
    assert "is empty" in latput("report", "/dev/null", "-o", "/dev/null", status=2).stderr


@pytest.mark.parametrize("other", ["new", "./new", "link"])
def test_two_outputs_cannot_be_one_file(latput, other):
    (latput.folder / "link").symlink_to("new")
    assert "same file" in latput("run", "exp", "--emit", "new", "-o", other, status=2).stderr
    assert not (latput.folder / "new").exists()


def test_a_complete_run_keeps_no_copy(latput):
    latput.write("out.json", "old")
    latput("run", "exp", "-o", "out.json", *HASTY)
    assert list(contents(latput.folder)) == ["out.json"]


def test_one_failed_result_keeps_the_old_file_and_earlier_copies(latput):
    latput.write("out.json", "old")
    latput.write("out.json.~1~", "older")
    (latput.folder / "out.json.~2~").symlink_to("unmounted")
    done = latput("run", LONG, "-f", "labs", "-f", "abort", "-o", "out.json", *HASTY, status=1)
    assert "some results failed; the old out.json is kept as out.json.~3~" in done.stderr
    assert [(latput.folder / f"out.json.~{n}~").read_text() for n in (1, 3)] == ["older", "old"]
    assert json.loads((latput.folder / "out.json").read_text())["results"][0]["latency"]


def test_an_interrupted_run_with_results_keeps_the_old_file(latput):
    latput.write("out.json", "old")
    os.mkfifo(latput.folder / "started")
    latput.write("f.c", """
        #include <stdio.h>
        #include <unistd.h>
        long f(long x) { fclose(fopen("started", "w")); for (;;) pause(); }""")
    with subprocess.Popen([LATPUT, "run", LONG, "f.c", "-f", "labs", "-f", "f", "-o", "out.json",
                           "--timeout", "100", *HASTY], cwd=latput.folder) as process:
        try:
            subprocess.run(["cat", latput.folder / "started"], timeout=60, check=True)
        finally:
            process.send_signal(signal.SIGINT)
    assert json.loads((latput.folder / "out.json").read_text())["results"][0]["latency"]
    assert (latput.folder / "out.json.~1~").read_text() == "old"
