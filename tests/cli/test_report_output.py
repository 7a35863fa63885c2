"""Where results go: files, devices, pipes and terminals."""

import os
import pty
import resource
import subprocess

import pytest

from conftest import LATPUT
from results.documents import failed, result, store


@pytest.fixture
def report(latput):
    return ["report", latput.folder / store(latput, "r.json", result("expf"), failed("crash"))]


@pytest.mark.parametrize("file, start", [("a.json", "{"), ("a.CSV", "name,"), ("a.md", "## "),
                                         ("a.html", "<!DOCTYPE"), ("a.txt", "Test CPU")])
def test_the_ending_picks_the_format_unless_one_is_given(latput, report, file, start):
    assert latput(*report, "-o", file).stdout == ""
    assert (latput.folder / file).read_text().startswith(start)
    latput(*report, "-o", file, "--format", "csv")
    assert (latput.folder / file).read_text().startswith("name,")


@pytest.mark.parametrize("options, message", [
    (["--format", "xml"], "no format 'xml'"), (["-o", "."], "Is a directory"),
    (["-o", "no/a.txt"], "no/a.txt: No such file"), (["-o", "/dev/full"], "No space left")])
def test_bad_output_options(latput, report, options, message):
    assert message in latput(*report, *options, status=2).stderr


def test_a_failed_write_leaves_the_old_file_and_no_other(latput, report):
    latput.write("old.html", "old")
    done = latput(*report, "-o", "old.html", status=2,
                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
    assert "old.html: File too large" in done.stderr
    assert (latput.folder / "old.html").read_text() == "old"
    assert sorted(os.listdir(latput.folder)) == ["old.html", "r.json"]


def test_links_and_modes_are_kept(latput, report):
    link, target = latput.folder / "link", latput.folder / "target"
    link.symlink_to("target")
    latput(*report, "-o", link)
    target.chmod(0o600)
    latput(*report, "-o", link)
    assert link.is_symlink() and "expf" in target.read_text()
    assert target.stat().st_mode & 0o777 == 0o600


def test_a_fifo_is_written_into(latput, report):
    fifo = latput.folder / "fifo"
    os.mkfifo(fifo)
    with open(os.open(fifo, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        latput(*report, "-o", fifo)
        assert "expf" in reader.read() and fifo.is_fifo()


def test_dev_stdout_appends_where_the_shell_does(latput, report):
    log = latput.folder / latput.write("log", "earlier\n")
    with log.open("a") as stream:
        subprocess.run([LATPUT, *report, "-o", "/dev/stdout"], stdout=stream, check=True)
    assert log.read_text().startswith("earlier\nTest CPU")
    assert latput(*report, "-o", "/dev/null").stdout == ""


def test_a_closed_pipe_is_an_error(report):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([LATPUT, *report], stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert done.returncode == 2 and "standard output: Broken pipe" in done.stderr


@pytest.mark.parametrize("settings, coloured", [({}, True), ({"NO_COLOR": ""}, True),
                                                ({"NO_COLOR": "1"}, False),
                                                ({"TERM": "dumb"}, False)])
def test_colour_on_a_terminal(report, settings, coloured):
    screen, terminal = pty.openpty()
    subprocess.run([LATPUT, *report], stdout=terminal, check=True,
                   env={**os.environ, "TERM": "xterm", "NO_COLOR": "", **settings})
    text = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert (b"\x1b[" in text) == coloured
