"""From the tarball and from a clone, into a prefix with a space, with the sources gone."""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from conftest import KNOWN, LATPUT, ROOT

JOBS = f"-j{len(os.sched_getaffinity(0))}"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def from_tarball(folder):
    build = Path(LATPUT).parent
    run("make", "-s", JOBS, "distcheck", "DISTCHECK_CONFIGURE_FLAGS=CFLAGS=-O1", cwd=build)
    run("tar", "xf", next(build.glob("latput-*.tar.gz")), "--strip-components=1", cwd=folder)


def from_git(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    run("git", "clone", "-q", ROOT.as_uri(), folder)
    run("autoreconf", "-i", cwd=folder)


@pytest.fixture(scope="module", params=[from_tarball, from_git])
def prefix(request):
    with tempfile.TemporaryDirectory() as name:
        top = Path(name)
        top.chmod(0o755)
        (top / "source").mkdir()
        request.param(top / "source")
        run("./configure", f"--prefix={top}/my prefix", "CFLAGS=-O2", cwd=top / "source")
        run("make", JOBS, "install", cwd=top / "source")
        shutil.rmtree(top / "source")
        yield top / "my prefix"


def test_the_main_job_as_an_ordinary_user(prefix):
    shutil.copy(KNOWN, prefix)
    user = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
    text = run(prefix / "bin/latput", "run", "long add_40(long x)", "exp", "known.S", "--format", "json",
               "--max-time", "0.02", cwd=prefix, env={"PATH": "/usr/bin:/bin"}, **user)
    chain, shipped = json.loads(text)["results"]
    assert chain["resolved"] == "known.S" and chain["latency"] and shipped["latency"]
    assert (prefix / "share/man/man1/latput.1").exists()


def flags(prefix, *options):
    return shlex.split(run("pkg-config", "--cflags", "--libs", *options, "latput",
                           env={**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}))


def test_the_example_links_statically(prefix, tmp_path):
    run("cc", "-O2", "-Wall", "-Wextra", "-Werror", "-static", ROOT / "examples/library.c",
        *flags(prefix, "--static"), "-o", tmp_path / "example")
    assert float(run(tmp_path / "example").split()[1]) > 0


@pytest.mark.parametrize("optimization", ["-O0", "-O2"])
def test_the_shared_library_from_cplusplus(prefix, tmp_path, optimization):
    run("c++", optimization, "-Wall", "-Wextra", "-Werror", ROOT / "tests/code/library_test.cc", KNOWN,
        *flags(prefix), "-o", tmp_path / "test")
    function, loops, error = run(tmp_path / "test", env={"LD_LIBRARY_PATH": str(prefix / "lib")}).split(maxsplit=2)
    assert float(function) > 0 and float(loops) > 0
    assert "no-such-event" in error


def test_only_the_interface_is_exported(prefix):
    symbols = run("nm", "-D", "--defined-only", "-P", prefix / "lib/liblatput.so").splitlines()
    assert {line.split()[0] for line in symbols} == {"latput_time_function", "latput_time_loops"}
