"""No command replaces its own input, or a complete file with an incomplete one."""

import os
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
