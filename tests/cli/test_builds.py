"""--build, and code from git revisions."""

import os
import subprocess

import pytest
from conftest import HASTY, commit_all, each, git, unsanitized

LONG = "long f(long x)"


def test_each_build_is_a_rival_with_its_own_flags(latput):
    latput.write("f.c", f"long helper(void) {{ return N; }} {LONG} {{ return helper(); }}")
    results = latput.results("compare", LONG, "f.c", *each("--build", "gcc -O1 -DN=1", "clang -O1 -DN=2"), *HASTY,
                             status=1)
    assert [result["name"] for result in results] == ["f (gcc -DN=1)", "f (clang -DN=2)"]
    assert "returns 2 where f (gcc -DN=1) gives 1" in results[1]["error"]
    assert [result["build"]["compiler"].split()[0] for result in results] == ["gcc", "clang"]
    assert "-O2 -falign-functions=64 -O1 -DN=2" in results[1]["build"]["cflags"]


def test_equal_builds_get_distinct_names_and_a_library_function_comes_once(latput):
    latput.write("f.c", "double mine(double x) { return __builtin_fabs(x); }")
    results = latput.results("compare", "fabs", "f.c", "-f", "fabs", "-f", "mine", *each("--build", "-O2", "-O2"),
                             *HASTY)
    assert [result["name"] for result in results] == ["fabs", "mine (-O2)", "mine (-O2, 2)"]


def test_each_build_sets_up_its_own_data(latput):
    latput.write("f.c", "static long ready; void prepare(void) { ready = 1; }"
                        f"{LONG} {{ if (!ready) __builtin_trap(); return x; }}")
    latput("compare", LONG, "f.c", "--init", "prepare()", *each("--build", "-O1", "-O2"), *HASTY)


def test_every_build_is_timed_at_the_same_address(latput):
    latput.write("f.c", f"{LONG} {{ __builtin_trap(); }}")
    results = latput.results("run", LONG, "f.c", *each("--build", "-DA", "-DB", "-DC"), *HASTY, status=1)
    assert len({result["crash"]["pc"] for result in results}) == 1 and len(results) == 3


def test_implied_flags_are_recorded(latput):
    latput.write("f.c", f"{LONG} {{ return x; }}")
    [result] = latput.results("run", LONG, "f.c", "-I", "inc", "-D", "A=1", *HASTY)
    assert {"-Iinc", "-DA=1", "-fno-lto", "-falign-functions=64"} <= set(result["build"]["cflags"].split())


@pytest.mark.parametrize("options, message", [
    (("--cc", "gcc", "--cc", "clang"), "--build 'gcc' --build 'clang'"),
    (("--build", "gcc", "--build", "no-such-cc -O3"), "cannot run 'no-such-cc'"),
    (("--build", "gcc", "--build", "gcc -Dlong=+"), "(gcc -Dlong=+): f.c does not compile"),
    (("--build", "gcc", "--build", "musl-gcc"), "C library"),
    (("--build", "gcc", "--build", "rustc -O"), "has no source to compile"),
    (("--build", "gcc"), "at least two"),
])
def test_refusals(latput, options, message):
    latput.write("f.c", f"{LONG} {{ return x; }}")
    assert message in latput("compare", LONG, "f.c", *options, status=2).stderr


@pytest.fixture
def project(latput):
    """Its f gives 111 in HEAD, from a header beside it, one in a folder, and another source."""
    for folder in ("src", "inc"):
        (latput.folder / folder).mkdir()
    latput.write("src/f.c", f'#include "own.h"\n#include <far.h>\nlong other(void);'
                            f"{LONG} {{ return OWN + FAR + other(); }}")
    latput.write("src/own.h", "#define OWN 1")
    latput.write("inc/far.h", "#define FAR 10")
    latput.write("src/other.c", "long other(void) { return 100; }")
    commit_all(latput.folder)
    return latput


def against_head(latput, *options, status=1):
    return latput("compare", LONG, "src/other.c", "-f", "HEAD:src/f.c:f", "-f", "src/f.c:f", *options, *HASTY,
                  status=status)


@pytest.mark.parametrize("include", [("-I", "inc"), ("--cflags", "-Iinc"), ("--cflags", "-isystem inc")])
def test_a_revision_brings_its_headers_and_other_sources(project, include):
    project.write("src/own.h", "#define OWN 2")
    project.write("inc/far.h", "#define FAR 20")
    project.write("src/other.c", "long other(void) { return 200; }")
    git(project.folder, "add", "src/own.h")
    before = git(project.folder, "status", "--porcelain")
    assert "returns 222 where HEAD:src/f.c:f gives 111" in against_head(project, *include).stderr
    assert git(project.folder, "status", "--porcelain") == before


def test_a_generated_header_comes_from_the_work_tree(project):
    git(project.folder, "rm", "-q", "--cached", "inc/far.h")
    git(project.folder, "commit", "-qm", "Generate it")
    assert "takes inc/far.h from the work tree" in " ".join(against_head(project, "-I", "inc", status=0).stdout.split())


@pytest.mark.parametrize("name, message", [
    ("nowhere:src/f.c:f", "nowhere: this repository has no such revision"),
    ("--output=x:src/f.c:f", "no such revision"),
    ("HEAD:new.c:f", "HEAD:new.c: No such file"),
    ("HEAD:src/other.c:f", "has no symbol 'f'"),
])
def test_what_a_revision_lacks_is_named(project, name, message):
    project.write("new.c", f"{LONG} {{ return x; }}")
    assert message in project("compare", LONG, f"--function={name}", "-f", "new.c:f", status=2).stderr


@unsanitized
def test_libraries_of_one_name_stay_apart(latput):
    def make(value):
        latput.write("inner.c", f"long inner(void) {{ return {value}; }}")
        subprocess.run(["cc", "-shared", "-fPIC", "inner.c", "-Wl,-soname,libinner.so", "-o", "libinner.so"],
                       cwd=latput.folder, check=True)

    latput.write("f.c", f"long inner(void); {LONG} {{ return ((volatile char *)inner())[0]; }}")
    make(8)
    commit_all(latput.folder)
    make(16)
    results = latput.results("run", LONG, "libinner.so", "-f", "HEAD:f.c:f", "-f", "f.c:f", *HASTY, status=1)
    assert [result["crash"]["address"] for result in results] == ["0x8", "0x10"]


@pytest.mark.parametrize("options", [("--cc", "gcc -Iinc"), ("--cflags", "@flags"), ("--cflags", "-idirafter inc")])
def test_any_relative_path_leads_into_the_revision(project, options):
    project.write("flags", "-Iinc")
    commit_all(project.folder)
    project.write("inc/far.h", "#define FAR 20")
    assert "returns 121 where HEAD:src/f.c:f gives 111" in against_head(project, *options).stderr


def test_an_assembler_includes_the_revisions_files(latput):
    latput.write("f.c", f'__asm__(".data; .globl value; value: .include \\"value.inc\\"; .text"); extern long value;'
                        f"{LONG} {{ return value; }}")
    latput.write("value.inc", ".quad 1\n")
    commit_all(latput.folder)
    latput.write("value.inc", ".quad 2\n")
    assert "returns 2 where" in latput("compare", LONG, "-f", "HEAD:f.c:f", "-f", "f.c:f", *HASTY, status=1).stderr


def test_a_hooks_variables_do_not_move_the_repository(project):
    project.write("src/own.h", "#define OWN 2")
    environment = {**os.environ, "GIT_DIR": str(project.folder / ".git")}
    done = project("compare", LONG, "src/other.c", "-I", "inc", "-f", "HEAD:src/f.c:f", "-f", "src/f.c:f", *HASTY,
                   status=1, env=environment)
    assert "gives 111" in done.stderr


CONTEXT = """
    struct context { char padding[PADDING]; long value; } one;
    void prepare(struct context *c) { c->value = VALUE; }
    struct context *make(void) { static struct context c; prepare(&c); return &c; }
    long f(const void *c) { return ((const struct context *)c)->value; }
"""


@pytest.mark.parametrize("options", [("--arg", "c=&one", "--init", "prepare(&one)"), ("--arg", "c=once(make())"),
                                     ("--arg", "c=state(64, role=scratch)", "--init", "prepare((void *)c)")])
def test_in_the_checks_each_build_has_its_own_context(latput, options):
    command = ("compare", "long f(const void *c)", latput.write("f.c", CONTEXT), *options, *HASTY,
               "--build", "-DPADDING=8 -DVALUE=7")
    latput(*command, "--build", "-DPADDING=24 -DVALUE=7")
    assert "returns 8 where" in latput(*command, "--build", "-DPADDING=8 -DVALUE=8", status=1).stderr


@unsanitized
def test_a_library_calls_back_into_each_build(latput):
    latput.write("outer.c", "long back(void); long outer(void) { return back(); }")
    subprocess.run(["cc", "-shared", "-fPIC", "outer.c", "-o", "outer.so"], cwd=latput.folder, check=True)
    latput.write("f.c", f"long outer(void); long back(void) {{ return N; }} {LONG} {{ return *(char *)outer(); }}")
    results = latput.results("run", LONG, "f.c", "outer.so", *each("--build", "-DN=8", "-DN=16"), *HASTY, status=1)
    assert [result["crash"]["address"] for result in results] == ["0x8", "0x10"]
