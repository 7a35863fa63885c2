"""How the command line is split into options, values and operands."""

import pytest

from conftest import HASTY


@pytest.mark.parametrize("label", ["-flto", "-O2 -flto", "-DFAST", "-o", "--", "--cflags"])
def test_a_value_is_never_split(latput, label):
    document = latput.json("run", "--label", label, "exp", "-fexp2", "-lm", *HASTY)
    assert document["label"] == label
    assert [result["name"] for result in document["results"]] == ["exp2"]


def test_values_of_short_options_and_of_a_commands_own(latput):
    latput.write("-lead.s", "nop\n")
    latput("asm", "nop", "--setup", "-lead.s", "-o", "-flto.json", *HASTY)
    assert (latput.folder / "-flto.json").exists()


def test_a_flag_takes_no_value(latput):
    [result] = latput.results("run", "exp", "--sign-only", "-fexp2", *HASTY)
    assert result["name"] == "exp2"


def test_all_after_two_dashes_is_an_operand(latput):
    files = [latput.write(name, "nop\n") for name in ("-first.s", "-last.s")]
    text = latput("asm", *HASTY, "--", *files).stdout
    assert all(name in text for name in files)


def test_a_missing_value(latput):
    assert "Missing argument for --label" in latput("run", "exp", "--label", status=2).stderr
