"""Takes each way of sampling once, for the sanitizers' sake. No figure is judged."""

import pytest
from code_cases import workload
from conftest import each

RESET = ("--init", "s->left = 24", "--reset", "s->left = 24")


@pytest.mark.parametrize("name, values, options", [
    ("batched", [], ()),
    ("memo", ["key=bits"], ()),
    ("look_up", ["i=uniform(0,65535)"], ("--init", "build_table(65536)")),
    ("count_by_branch", ["p=buffer(n)", "n=uniform(1,64)"], ()),
    ("load", ["p=buffer(1<<20)"], ("--cold",)),
    ("slow_first", ["z=buffer(32)", "x=buffer(32)"], ()),
    ("slow_field", [], ()),
    ("outs", [f"{out}=out" for out in "abcde"], ()),
    ("four", ["z=buffer(8)", "x=buffer(8)"], ("--feed", "z:x")),
    ("decode", ["s=state(8)"], RESET),
])
def test_it_ends_with_both_figures(latput, name, values, options):
    [result] = latput.results("run", *workload(name), *each("--arg", *values), *options, "--max-time", "0.1")
    assert result["latency"]["rounds"] > 0 and result["reciprocal-throughput"]["rounds"] > 0
