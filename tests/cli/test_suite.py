"""latput suite, alone and against a revision. tests/unit/test_gate.c has the gate's rules."""

import json
import shutil

import jsonschema
import pytest
from conftest import HASTY, ROOT, commit_all

CODE = "long f(long x) { for (int i = 0; i < STEPS; i++) __asm__ volatile(\"\" : \"+r\"(x)); return x + ERROR; }"
SUITE = """\
define = ERROR=0

[first]
workload = long f(long x)
code = f.c
define = STEPS=50

[sizes]
workload = strlen
sweep = n=8,16
cold = false
"""


@pytest.fixture
def project(latput):
    latput.write("f.c", CODE)
    latput.write("latput.ini", SUITE)
    commit_all(latput.folder)
    return latput


def names(results):
    return [result["name"] for result in results]


def test_all_or_by_name_into_one_document(project):
    assert names(project.results("suite", *HASTY)) == ["first", "sizes", "sizes"]
    assert names(project.results("suite", "fir*", *HASTY)) == ["first"]
    assert "did you mean first" in project("suite", "frist", status=2).stderr


def test_a_suite_as_people_type_it(project):
    project.write("latput.ini", "\ufeff; mine\r\n  [ first ]\r\nWorkload=\"long\u00a0f(long x)\"\r\n\r\n"
                                "\tCODE = f.c  # mine\r\n"
                                "define = STEPS=1; ERROR=0\r\narg = x=choice('\\n', ';')\r\nRaw_Rounds = Yes")
    [result] = project.results("suite", *HASTY)
    assert result["inputs"] == {"x": "choice('\\n', ';')"} and "raw-rounds" in result["reciprocal-throughput"]


@pytest.mark.parametrize("lines, message", [
    ("workload = expf\nswep = x=1..2", "latput.ini:3: no key 'swep'; did you mean sweep"),
    ("workload = expf\narg = y=1", "latput.ini:3: --arg 'y=1': no parameter 'y'"),
    ("workload = expf\nprecision = 3", "latput.ini:3: --precision"),
    ("workload = expf\ncold = maybe", "latput.ini:3: 'cold' is true or false"),
    ("workload = expf\noutput = x", "latput.ini:3: 'output' is not for one benchmark"),
    ("workload = expf\ncode = lost.c", "latput.ini:3: lost.c: No such file"),
    ("workload = expf\nprepare = false", "latput.ini:3: 'false' failed"),
    ("workload = expf\nprepare = true && true", "latput.ini:3: no shell reads this"),
    ("code = f.c", "latput.ini:1: [bad] has no workload"),
])
def test_a_bad_benchmark_names_its_line_and_the_rest_go_on(project, lines, message):
    project.write("latput.ini", f"[bad]\n{lines}\n[good]\nworkload = fabs\n")
    bad, good = project.results("suite", *HASTY, status=2)
    assert message in bad["error"] and good["reciprocal-throughput"]


@pytest.mark.parametrize("text, message", [
    ("My benchmarks\n[a]", "latput.ini:1: 'My benchmarks' is neither"),
    ("[a]\n[a]", "latput.ini:2: line 1 has a benchmark 'a' already"),
    ("# none", "no benchmark"),
])
def test_a_file_that_is_no_suite(project, text, message):
    project.write("latput.ini", text)
    assert message in project("suite", status=2).stderr


def test_paths_are_from_the_suites_folder_and_the_output_from_ours(project):
    (project.folder / "bench").mkdir()
    project.write("bench/my.ini", SUITE.replace("f.c", "../f.c"))
    project("suite", "--file", "bench/my.ini", "first", "-o", "out.json", *HASTY)
    assert names(json.loads((project.folder / "out.json").read_text())["results"]) == ["first"]


def test_a_slower_benchmark_trips_the_gate_after_three_attempts(project):
    project.write("latput.ini", SUITE.replace("STEPS=50", "STEPS=2000"))
    project("suite", "first", "--against", "HEAD", "--fail-above", "100%", "-o", "out.json", status=1)
    document = json.loads((project.folder / "out.json").read_text())
    jsonschema.validate(document, json.loads((ROOT / "docs/result.schema.json").read_text()))
    old, new = document["results"]
    assert (old["name"], new["name"], new["gate"]["verdict"]) == ("HEAD:first", "first", "tripped")
    assert new["gate"]["attempts"] >= 3 and old["commit"] == document["against"]["commit"]
    markdown = project("report", "out.json", "--format", "markdown").stdout
    assert "FAILED against HEAD" in markdown.split("\n\n")[1] and "| first | " in markdown
    project("suite", "first", "--against", "HEAD", *HASTY)


def test_outputs_must_agree(project):
    project.write("f.c", CODE.replace("ERROR", "1"))
    assert "where HEAD:first gives" in project.results("suite", "first", "--against", "HEAD", *HASTY,
                                                       status=1)[1]["error"]


def test_new_and_removed_benchmarks_are_reported(project):
    project.write("g.c", "long g(long x) { return x; } long labs(long x) { return x < 0 ? -x : x; }")
    project.write("latput.ini", "[new]\nworkload = long g(long x)\ncode = g.c\n"
                                "[own-labs]\nworkload = long labs(long x)\ncode = g.c\n")
    document = project.json("suite", "--against", "HEAD", "--fail-above", "1%", *HASTY)
    assert names(document["results"]) == ["new", "own-labs"] and document["against"]["removed"] == ["first", "sizes"]
    assert "2 new" in project("suite", "--against", "HEAD", *HASTY).stdout


@pytest.mark.parametrize("old", ["long f(long x) { __builtin_trap(); }", "no C",
                                 "__attribute__((constructor)) void c(void) { __builtin_trap(); } long f() { }"])
def test_old_code_that_is_broken_fails_nothing(project, old):
    project.write("f.c", old)
    commit_all(project.folder)
    project.write("f.c", CODE)
    assert "no old figure" in project("suite", "first", "--against", "HEAD", "--fail-above", "1%", *HASTY).stdout


def test_old_code_is_not_called_through_a_new_prototype(project):
    project.write("f.c", CODE.replace("long x)", "long y, long x)"))
    project.write("latput.ini", SUITE.replace("long x)", "long y, long x)"))
    [result] = project.results("suite", "first", "--against", "HEAD", *HASTY)
    assert result["old-code"] == "its prototype has changed"


def test_the_old_code_has_its_own_header(project):
    suite = "[inline]\nworkload = long g(long x)\ninclude = %s\n"
    project.write("latput.ini", suite % project.write("old.h", "static inline long g(long x) { return 1; }"))
    commit_all(project.folder)
    project.write("latput.ini", suite % project.write("new.h", "static inline long g(long x) { return 2; }"))
    assert "returns 2 where" in project.results("suite", "--against", "HEAD", *HASTY, status=1)[1]["error"]


def test_prepare_builds_each_side_in_its_own_tree(project):
    project.write("latput.ini", "[built]\nprepare = cc -c f.c -DSTEPS=1 -DERROR=0\nprepare = ar rc libf.a f.o\n"
                                "workload = long f(long x)\nlibrary-dir = .\nlibrary = f\n")
    commit_all(project.folder)
    project.write("f.c", CODE.replace("ERROR", "1"))
    assert "wrong result" in project.results("suite", "--against", "HEAD", *HASTY, status=1)[1]["error"]


def test_a_product_that_both_sides_would_share_is_refused(project, tmp_path_factory):
    product = tmp_path_factory.mktemp("outside") / "f.o"
    project.write("latput.ini", f"[built]\nprepare = cc -c f.c -DSTEPS=1 -DERROR=0 -o {product}\n"
                                f"workload = long f(long x)\ncode = {product}\n")
    assert "latput.ini:4: " in project("suite", "--against", "HEAD", *HASTY, status=2).stderr


def test_each_function_is_paired_with_itself(project):
    project.write("latput.ini", "[all]\nworkload = long f(long x)\ncode = f.c\nfunction = f_*\n")
    project.write("f.c", "long f_a(long x) { return 1; } long f_b(long x) { return 2; } long f_c(void) { return 0; }")
    commit_all(project.folder)
    project.write("f.c", "long f_b(long x) { return 2; } long f_c(void) { return 0; } long f_d(long x) { return 4; }")
    document = project.json("suite", "--against", "HEAD", *HASTY)
    assert names(document["results"]) == ["HEAD:all/f_b", "all/f_b", "HEAD:all/f_c", "all/f_c", "all/f_d"]
    assert document["against"]["removed"] == ["all/f_a"]


def test_this_projects_own_suite(latput):
    shutil.copytree(ROOT / "examples", latput.folder / "examples")
    shutil.copy(ROOT / "latput.ini", latput.folder)
    commit_all(latput.folder)
    assert all("versus" in result for result in latput.results("suite", "--against", "HEAD", *HASTY)[1::2])


def test_google_benchmarks_format(project):
    project("suite", "-o", "out.json", *HASTY)
    results = json.loads((project.folder / "out.json").read_text())["results"]
    document = json.loads(project("report", "out.json", "--format", "google-benchmark").stdout)
    benchmarks = {benchmark["name"]: benchmark for benchmark in document["benchmarks"]}
    figure, benchmark = results[2]["reciprocal-throughput"], benchmarks["sizes/n:16/throughput"]
    assert (benchmark["real_time"], benchmark["cpu_time"], benchmark["time_unit"]) == (figure["ns"], figure["ns"], "ns")
    assert benchmark["cycles"] == figure["cycles"] and len(benchmarks) == 6
