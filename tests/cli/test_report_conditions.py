"""Every format shows how a result was measured, its notes and its other metrics."""

import json

import jsonschema
import pytest

from conftest import ROOT
from results.documents import crossing_sweep, document, figure, result, store

MISSES = dict(name="misses", estimate=2, low=1.9, high=2.1, unit="per call")
FED = result("f", figure(30, link="z feeds x", chain="real", raw_rounds=[30, 30.1]), feed=["z:x"],
             reset_every=16, notes=["calls rotate over 8 buffers"], metrics=[MISSES])


def shown(latput, *arguments):
    return " ".join(latput("report", *arguments).stdout.split())


@pytest.mark.parametrize("format", ["text", "markdown", "html", "csv"])
@pytest.mark.parametrize("labels", [["one"], ["one", "two"]])
def test_in_every_format(latput, format, labels):
    text = shown(latput, *(store(latput, label, FED, label=label) for label in labels),
                 "--format", format)
    for phrase in ("feed z:x", "reset every 16 calls", "z feeds x (real chain)",
                   "calls rotate over 8 buffers", "misses: 2.00 (1.90 to 2.10) per call"):
        assert phrase in text


@pytest.mark.parametrize("command", ["run", "compare"])
def test_notes_in_a_sweep(latput, command):
    results = [{**each, "notes": ["calls rotate"]} for each in crossing_sweep()
               if command == "compare" or "versus" not in each]
    text = shown(latput, store(latput, "r.json", *results, command=command))
    assert text.count("[1]") == len(results) + 1 and "[1] calls rotate" in text


def test_other_chains_are_marked_side_by_side(latput):
    old = store(latput, "old", result("f", figure(50, link="last word written in z to x")))
    assert "Chained differently" in shown(latput, old, store(latput, "new", FED))


def test_two_modes_are_given_no_cause(latput):
    text = latput("report", store(latput, "r", result("f", figure(5, modes=[5, 6])))).stdout
    assert "latency has two modes, 5.00 and 6.00\n" in text


def test_the_schema_has_the_keys():
    schema = jsonschema.Draft7Validator(json.loads((ROOT / "docs/result.schema.json").read_text()))
    assert schema.is_valid(document(FED))
    for wrong in ({"feed": "z:x"}, {"reset-every": 0}, {"metrics": [{"name": "misses"}]},
                  {"latency": figure(1, chain="other")}, {"latency": figure(1, raw_rounds=["1"])}):
        assert not schema.is_valid(document({**FED, **wrong}))


@pytest.mark.parametrize("wrong, place", [
    ({"feed": "z:x"}, "feed"), ({"reset-every": "16"}, "reset-every"),
    ({"latency": figure(1, chain="other")}, "latency.chain"),
    ({"metrics": [{"name": "misses"}]}, "metrics[0]"),
    ({"metrics": [{**MISSES, "low": 3}]}, "metrics[0]")])
def test_malformed_keys_are_refused(latput, wrong, place):
    done = latput("report", store(latput, "r", {**FED, **wrong}), status=2)
    assert f"results[0].{place}" in done.stderr
