"""Reading stored results."""

import json

import jsonschema
import pytest

from conftest import ROOT
from results.documents import VALIDATION, crossing_sweep, document, figure, result

SCHEMA = json.loads((ROOT / "docs" / "result.schema.json").read_text())
GOOD = json.dumps(document(result("f")), indent=1)


def with_result(**changes):
    return json.dumps(document(result("f"), {**result("g"), **changes}))


@pytest.mark.parametrize("text, message", [
    ("", "bad.json: the file is empty"),
    (GOOD[:200], "the JSON is cut short"),
    ('{\n"format": 1,\n}', "bad.json:3:1: not valid JSON"),
    ('{"format": 1, "format": 1}', "duplicate"),
    ("[]", "not a result file"),
    ("{}", "not a latput result file"),
    ('{"format": 2}', "format 2 is newer"),
    ('{"format": "1"}', "format: expected a number, found a string"),
    ('{"format": 1, "machine": {}}', '"results" is missing'),
    ('{"format": 1, "documents": []}', "the collection is empty"),
    ('{"timing_type": "hp_timing", "functions": {}}', "glibc's format"),
    (json.dumps(document(None)), "results[0]: expected an object, found null"),
    (with_result(name=None), 'results[1]: "name" is missing'),
    (with_result(latency=3), "results[1].latency: expected an object, found a number"),
    (with_result(latency={"cycles": "3"}), "results[1].latency.cycles: expected a number"),
    (with_result(latency={"cycles": None}), '"cycles" is missing'),
    (with_result(latency=figure(3, low=4)), '"low" is above "high"'),
    (with_result(latency=figure(3, converged="false")), "converged: expected true or false"),
    (with_result(kind="macro"), "'macro' is none of function, instruction, snippet"),
    (with_result(warnings=["w"] * 1001), "more than the limit of 1000 items"),
], ids=lambda value: value[-30:])
def test_a_bad_file_is_refused_with_its_place_and_cause(latput, text, message):
    done = latput("report", latput.write("good.json", GOOD), latput.write("bad.json", text),
                  status=2)
    assert message in done.stderr and "bad.json" in done.stderr and not done.stdout


def test_a_missing_file_is_named(latput):
    assert "absent.json: No such file" in latput("report", "absent.json", status=2).stderr
    assert "needs a result file" in latput("report", status=2).stderr


def test_a_file_saved_on_windows_reads_the_same(latput):
    saved = latput.write("saved.json", "\ufeff" + GOOD.replace("\n", "\r\n"))
    assert latput("report", saved).stdout == latput("report", latput.write("a.json", GOOD)).stdout
    assert latput.json("report", saved) == json.loads(GOOD)


def places_in(value):
    members = value.items() if isinstance(value, dict) else enumerate(value)
    for key, member in members:
        yield value, key
        if isinstance(member, (dict, list)):
            yield from places_in(member)


def test_every_value_of_a_wrong_type_is_refused(latput):
    whole = document(crossing_sweep()[1], validation=VALIDATION)
    jsonschema.validate(whole, SCHEMA)
    for parent, key in list(places_in(whole)):
        right = parent[key]
        parent[key] = {} if isinstance(right, list) else [1]
        done = latput("report", latput.write("r.json", json.dumps(whole)), status=2)
        assert f"{key}" in done.stderr and "expected" in done.stderr
        parent[key] = right
