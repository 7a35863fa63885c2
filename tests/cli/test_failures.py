"""Bad input, bad code and bad surroundings: a clear message, and nothing lost or left behind."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import HASTY, LATPUT, unsanitized

LONG = "long f(long x)"


@pytest.mark.parametrize("arguments, message", [
    (["expff"], "did you mean exp2f or expf?"),
    (["double f(double x"], "brackets do not match"),
    (["double f(dubble x)"], "prototype 'double f(dubble x)': unknown type name 'dubble'"),
    (["double f(struct nope x)"], "'struct nope'"),
    (["double nowhere(double x)"], "no symbol 'nowhere'"),
    (["size_t strlen(const char *s)"], "add --arg 's=buffer(BYTES)'"),
    (["exp", "--arg", "y=1"], "no parameter 'y'; exp has x"),
    (["exp", "--arg", "x=unifrom(1,2)"], "did you mean uniform"),
    (["exp", "--arg", "x=uniform(1)"], "takes two values"),
    (["exp", "--arg", "x=uniform(2,1)"], "low end first"),
    (["exp", "--arg", "x=loguniform(0,1)"], "leaves out zero"),
    (["exp", "--arg", "x=oops"], "--arg 'x=oops': 'oops' undeclared"),
    (["exp", "--arg", "x=1,5"], "not one value"),
    (["exp", "--arg", "x=file(none.txt)"], "none.txt: No such file"),
    (["int abs(int n)", "--arg", "n=uniform(0,1e10)"], "cannot hold"),
    (["memcpy", "--arg", "n=1L << 40"], "the limit is"),
    (["memcpy", "--sweep", "n=1..100000:1"], "limit of 4096"),
    (["memcpy", "--arg", "src=buffer(n, align=3)"], "power of two"),
    (["exp", "--init", "int = 1"], "--init: expected"),
    (["exp", "missing.S"], "missing.S: No such file"),
    (["exp", "--cc", "no-such-cc"], "cannot run 'no-such-cc'"),
    (["exp", "--precision", "1"], "a percentage"),
    (["exp", "--cpu", "1023"], "not among"),
    (["exp", "--events", "instructoins"], "did you mean instructions"),
    (["exp", "--chain", "y"], "no parameter 'y'"),
    (["exp", "--cold"], "has none"),
])
def test_bad_usage(latput, arguments, message):
    stderr = latput("run", *arguments, status=2).stderr
    assert message in stderr and "latput-" not in stderr and "latput_" not in stderr and "<latput>" not in stderr


@pytest.mark.parametrize("text, message", [
    ("## args: double\n## ret: double\n1\n\n2,5\n", "exp-inputs:5: '2,5' has 2 values"),
    ("## args: double:double\n1\n", "exp-inputs:2: '1' has 1 value"),
    ("## args: double\n## ret: double\n1\n# note\n1.2.3\n", "exp-inputs:5: too many decimal"),
    ("## args: double\n## inclodes: math.h\n", "exp-inputs:2: no directive 'inclodes'"),
    ("## args: double\n## includes: no.h\n1\n", "exp-inputs:2: no.h: No such file"),
    ("\n## args: real\n1\n", "exp-inputs:2: unknown type name 'real'"),
    ("## args: double\n(1\n", "exp-inputs:2: brackets"),
    ("1\n2\n", "exp-inputs: not an inputs file"),
])
def test_a_malformed_file_names_its_line(latput, text, message):
    assert message in latput("run", latput.write("exp-inputs", text), status=2).stderr


@pytest.mark.parametrize("text", ["1.5\n2,5\n", "x\nn/a\n1\n", "x\nabout 1.5\n1\n", "1\n#DIV/0!\n", "x\n\uff11\n2"])
def test_a_values_file_is_never_guessed_at(latput, text):
    latput.write("v", text)
    assert "v:2: " in latput("run", "exp", "--arg", "x=file(v)", status=2).stderr


def test_a_compile_error_points_at_the_users_line(latput):
    latput.write("f.c", "long f(long x)\n{\n    return y;\n}\n")
    assert "f.c:3:" in latput("run", LONG, "f.c", status=2).stderr


def test_a_bad_workload_costs_only_its_own_result(latput):
    latput.write("bad-inputs", "## args: (\n")
    first, bad, last = latput.results("run", "exp", "bad-inputs", "log", *HASTY, status=2)
    assert first["latency"] and last["latency"] and "bad-inputs:1" in bad["error"]


@pytest.mark.parametrize("misdeed, message", [
    ("*(volatile int *)8 = 1", "SIGSEGV"),
    ("assert(!\"held\")", "SIGABRT"),
    ("exit(0)", "exited with status 0"),
    ("for (;;) puts(\"}\")", "timed out"),
])
def test_failing_code_names_the_input_and_others_go_on(latput, misdeed, message):
    latput.write("f.c", "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
                 f"long f(long x) {{ if (x == 777) {misdeed}; return x; }}")
    bad, good = latput.results("run", LONG, "f.c", "-f", "f", "-f", "labs", "--timeout", "1",
                               "--arg", "x=uniform(1,1000)", *HASTY, status=1)
    assert message in bad["error"] and bad["error"].endswith("on input x=777")
    assert bad["latency"] is None and good["latency"]


def test_what_the_code_prints_stays_out_of_the_results(latput):
    latput.write("f.c", """
        #include <stdio.h>
        #include <unistd.h>
        __attribute__((constructor)) static void hello(void) { puts("]hello"); }
        long f(long x) { puts("}"); return write(2, "x", 1) + write(3, "]", 1); }""")
    done = latput("run", LONG, "f.c", "--format", "json", *HASTY)
    assert json.loads(done.stdout)["results"][0]["latency"] and done.stderr == ""


def processes_under(folder):
    found = []
    for link in Path("/proc").glob("[0-9]*/exe"):
        try:
            found += [link] if str(folder) in os.readlink(link) else []
        except OSError:
            pass
    return found


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_keeps_results_and_leaves_nothing_behind(latput, number):
    temporary = latput.folder / "tmp dir"
    temporary.mkdir()
    latput.write("f.c", """
        #include <stdio.h>
        #include <unistd.h>
        long f(long x) { fork(); fclose(fopen("started", "w")); for (;;) pause(); }""")
    with subprocess.Popen([LATPUT, "run", LONG, "f.c", "-f", "labs", "-f", "f", "-o", "out.json",
                           "--timeout", "100", *HASTY], cwd=latput.folder,
                          env={**os.environ, "TMPDIR": str(temporary)}) as process:
        while not (latput.folder / "started").exists() and process.poll() is None:
            time.sleep(0.02)
        assert processes_under(temporary)
        process.send_signal(number)
        assert process.wait(30) == -number
    time.sleep(0.2)
    assert not list(temporary.iterdir()) and not processes_under(temporary)
    document = json.loads((latput.folder / "out.json").read_text())
    assert document["interrupted"] and [r["name"] for r in document["results"]] == ["labs"]


def test_an_old_output_file_survives_a_failed_run(latput):
    latput.write("out.json", "old")
    latput("run", "double nowhere(double)", "-o", "out.json", status=2)
    assert (latput.folder / "out.json").read_text() == "old"
    latput("run", "void abort(void)", "-o", "out.json", status=1)
    assert "old" in [path.read_text() for path in latput.folder.glob("out.json*")]


def test_a_full_disk_and_a_closed_pipe(latput):
    assert "No space" in latput("run", "exp", "-o", "/dev/full", *HASTY, status=2).stderr
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([LATPUT, "run", "exp", *HASTY], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.returncode == 2 and b"Broken pipe" in done.stderr


@pytest.mark.parametrize("options, message", [("noexec", "mounted noexec"), ("size=64k", "No space")])
def test_an_unusable_temporary_folder(latput, options, message):
    script = 'mount -t tmpfs -o "$1" none "$2" || exit 77; TMPDIR=$2 exec "$3" run exp'
    done = subprocess.run(["unshare", "-rm", "sh", "-c", script, "sh", options, latput.folder, LATPUT],
                          capture_output=True, text=True)
    if done.returncode == 77 or "unshare" in done.stderr:
        pytest.skip("cannot mount here")
    assert done.returncode == 2 and message in done.stderr


@unsanitized
def test_a_decimal_comma_locale(latput):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", latput.folder / "de"], check=True)
    environment = {**os.environ, "LOCPATH": str(latput.folder), "LC_ALL": "de"}
    assert subprocess.run(["/usr/bin/printf", "%.1f", "1"], env=environment,
                          capture_output=True).stdout == b"1,0"
    document = latput.json("run", "exp", "--precision", "2.5%", "--sweep", "x=0.5..1.5/2", *HASTY,
                           env=environment)
    assert document["settings"]["precision"] == 0.025
    assert document["results"][0]["parameters"] == {"x": "0.5..1"}


def test_two_runs_at_once(latput):
    command = [LATPUT, "run", "exp", "--format", "json", *HASTY]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    assert all(json.loads(run.communicate()[0])["results"][0]["latency"] for run in runs)
