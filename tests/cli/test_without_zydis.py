"""A build from `configure --without-zydis`, which $LATPUT_WITHOUT_ZYDIS announces."""

import os

import pytest

from conftest import HASTY, latency

pytestmark = pytest.mark.skipif("LATPUT_WITHOUT_ZYDIS" not in os.environ,
                                reason="needs a build without Zydis")


@pytest.mark.parametrize("command", [["insn", "nop"], ["validate"], ["table", "instructions"],
                                     ["table", "libm", "instructions"]])
def test_instruction_commands_say_what_is_missing(latput, command):
    assert "needs Zydis" in latput(*command, status=2).stderr


def test_the_table_has_its_other_parts(latput):
    done = latput("table", "--filter", "fabs", *HASTY)
    assert "needs Zydis" in done.stderr and "fabs" in done.stdout


def test_snippets_are_measured(latput):
    [result] = latput.results("asm", "imul rax, rax", *HASTY)
    assert latency(result) > 0
