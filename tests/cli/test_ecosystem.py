"""The manuals, the completion, the schema and stored results, held against the real command."""

import json
import re
import subprocess

import jsonschema
import pytest
from conftest import HASTY, LATPUT, ROOT

COMMANDS = "run compare insn asm table validate report diff info list".split()


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_and_the_man_page_has_every_option(latput, command):
    text = latput(command, "--help").stdout
    manual = (ROOT / "docs/latput.1").read_text().replace("\\-", "-")
    assert f"  latput {command}" in text.split("Examples:")[1]
    for option in re.findall(r"^  (?:-., )?(--[a-z-]+)", text, re.M):
        assert option in manual or option == "--help"


def test_the_man_page_formats_cleanly():
    done = subprocess.run(["man", "--warnings", "-l", ROOT / "docs/latput.1"], capture_output=True)
    assert b"latput" in done.stdout and done.stderr == b""


@pytest.mark.parametrize("line, expected", [
    ("co", "compare"), ("run --prec", "--precision"), ("run sincos", "sincos sincosf"),
    ("report --format m", "markdown"), ("table li", "libm"),
])
def test_completion(line, expected):
    script = '. "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _latput; echo "${COMPREPLY[*]}"'
    done = subprocess.run(["bash", "-c", script, "bash", ROOT / "completion/latput", LATPUT, *line.split()],
                          capture_output=True, text=True, check=True)
    assert done.stdout.strip() == expected


@pytest.mark.parametrize("arguments, status", [
    (["info"], 0),
    (["run", "ldexp", "sincos", "void abort(void)", "--label", "x", *HASTY], 1),
    (["run", "exp-inputs", *HASTY], 0),
    (["compare", "memcpy", "-f", "memcpy", "-f", "memmove", "--sweep", "n=8,64", *HASTY], 0),
    (["asm", "nop", *HASTY], 0),
    (["table", "instructions", "--filter", "*div *", *HASTY], 0),
])
def test_real_output_keeps_to_the_schema_in_every_format(latput, arguments, status):
    latput.write("exp-inputs", "## args: double\n## ret: double\n1\n2\n")
    document = latput.json(*arguments, status=status)
    jsonschema.validate(document, json.loads((ROOT / "docs/result.schema.json").read_text()))
    latput.write("stored.json", json.dumps(document))
    for form in ("text", "csv", "markdown", "html"):
        assert latput("report", "stored.json", "--format", form).stdout


def test_a_format_1_file_opens_whole(latput):
    stored = ROOT / "tests/results/format-1.json"
    assert latput.json("report", stored) == json.loads(stored.read_text())
    assert all(result["name"] in latput("report", stored).stdout
               for result in json.loads(stored.read_text())["results"][:3])
