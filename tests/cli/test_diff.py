"""`latput diff` and its gate."""

import json

import pytest

from results.documents import failed, figure, result, store

GATE = ("--fail-above", "3%")


def files(latput, old, new, **about_new):
    return store(latput, "old.json", *old), store(latput, "new.json", *new, **about_new)


def bench_out(latput, name, timing_type, **variants):
    variants = {variant: {"duration": 1e9, "iterations": 1e6, **figures}
                for variant, figures in variants.items()}
    return latput.write(name, json.dumps({"timing_type": timing_type,
                                          "functions": {"expf": variants}}))


@pytest.mark.parametrize("old, new, verdict, status", [
    (figure(100), figure(100.5), "unchanged", 0),
    (figure(100), figure(80), "faster", 0),
    (figure(100), figure(102), "slower", 0),
    (figure(100), figure(105), "slower", 1),
    (figure(100, 0.1), figure(110, 0.1), "unchanged", 0),
    (figure(5, modes=[5, 6]), figure(6), "unchanged", 0),
    (figure(20, link="a", systematic=3), figure(22, link="b"), "unchanged", 0),
    (figure(20, link="a", systematic=3), figure(22, link="a", systematic=3), "slower", 1),
    (figure(4, at_floor=True), figure(5, at_floor=True), "unknown", 0),
    (figure(4, at_floor=True), figure(9), "slower", 1),
    (figure(9), figure(4, at_floor=True), "faster", 0),
    (figure(40), figure(44, not_chained=True), "unknown", 2),
    (figure(40, not_chained=True), figure(50, not_chained=True), "slower", 1),
    (figure(0), figure(0.02), "unchanged", 0),
    (figure(0), figure(1), "slower", 1),
    (figure(100), figure(100, 0.1, converged=False), "unchanged", 2),
    (figure(100), figure(200, 0.1, converged=False), "slower", 1),
])
def test_verdict_and_gate(latput, old, new, verdict, status):
    both = files(latput, [result("f", old)], [result("f", new)])
    assert latput.json("diff", *both, *GATE, status=status)["changes"][0]["verdict"] == verdict
    assert latput.json("diff", *both)["gate"] == "none"


OLD_MEMORY, OLD_RESULT = dict(link="last word written in z to x"), dict(link="result to x")
MEMORY = dict(link="words written in z to x", chain="link")
FED = dict(link="z feeds x", chain="real")
LINKED_RESULT, REAL_RESULT = ({**OLD_RESULT, "chain": chain} for chain in ("link", "real"))


@pytest.mark.parametrize("old, new", [
    (OLD_MEMORY, MEMORY), (OLD_MEMORY, FED), (FED, OLD_MEMORY), (OLD_MEMORY, LINKED_RESULT),
    (OLD_RESULT, MEMORY), (MEMORY, FED), (LINKED_RESULT, REAL_RESULT)])
@pytest.mark.parametrize("cycles", [10, 30, 90])
def test_latencies_that_were_chained_differently_are_not_judged(latput, old, new, cycles):
    both = files(latput, [result("f", figure(30, **old))], [result("f", figure(cycles, **new))])
    diff = latput.json("diff", *both, *GATE, status=2)
    latency, throughput = diff["changes"]
    assert (latency["verdict"], latency["ratio"], latency["unjudged"]) == ("unknown", None, True)
    assert old["link"] in latency["reason"] and new["link"] in latency["reason"]
    assert throughput["verdict"] == "unchanged" and diff["geometric-mean"] == 1
    done = latput("diff", *both, *GATE, "--allow-incomplete")
    assert "chained differently: 1" in done.stderr and old["link"] in " ".join(done.stdout.split())


@pytest.mark.parametrize("old, new", [
    (OLD_RESULT, LINKED_RESULT), (OLD_RESULT, REAL_RESULT), (OLD_MEMORY, OLD_MEMORY),
    (MEMORY, MEMORY), (FED, FED), (MEMORY, LINKED_RESULT)])
def test_latencies_that_were_chained_alike_are_judged(latput, old, new):
    both = files(latput, [result("f", figure(30, **old))], [result("f", figure(60, **new))])
    assert latput.json("diff", *both, *GATE, status=1)["changes"][0]["verdict"] == "slower"


def test_another_feed_is_another_chain(latput):
    both = files(latput, [result("f", figure(30, **FED), feed=["z:x"])],
                 [result("f", figure(60, **FED), feed=["z:x", "z:y"])])
    assert latput.json("diff", *both)["changes"][0]["verdict"] == "unknown"


def test_noise_between_runs_is_allowed_for(latput):
    both = files(latput, [result("f", figure(100, 0))], [result("f", figure(103.5, 0))])
    assert "within noise" in latput("diff", *both, *GATE).stderr
    assert "FAILS" in latput("diff", *both, *GATE, "--noise", "0%", status=1).stdout


def test_an_unconverged_figure_below_the_limit_passes_with_a_warning(latput):
    both = files(latput, [result("f", 100)], [result("f", figure(50, 0.1, converged=False))])
    assert "not converged: 1" in latput("diff", *both, *GATE).stderr


@pytest.mark.parametrize("new", [[], [failed("g")], [result("g", None)],
                                 [result("g", None, None, skipped="absent")]])
def test_lost_results_do_not_pass(latput, new):
    both = files(latput, [result("f"), result("g")], [result("f"), *new])
    [lost] = latput.json("diff", *both, *GATE, status=2)["missing-in-new"]
    assert lost["name"] == "g"
    assert "missing or failed: 1" in latput("diff", *both, *GATE, "--allow-incomplete").stderr


def test_a_gate_with_nothing_to_compare_never_passes(latput):
    both = files(latput, [result("f")], [result("g")])
    done = latput("diff", *both, *GATE, "--allow-incomplete", status=2)
    assert "nothing was compared" in done.stderr


def test_results_match_by_name_variant_and_parameters(latput):
    def sized(cycles, variant="", **parameters):
        return result("f", cycles, cycles, variant=variant, parameters=parameters)

    diff = latput.json("diff", *files(
        latput, [sized(10, n=1, a=0), sized(20, n=2, a=0), sized(30, "x"), sized(40, "x")],
        [sized(30, "x"), sized(40, "x"), sized(5, a=0, n=2.0), sized(160, a=0, n=1), result("g")]))
    assert [change["ratio"] for change in diff["changes"][::2]] == [16, 0.25, 1, 1]
    assert diff["geometric-mean"] == pytest.approx(2 ** 0.5)
    assert [gained["name"] for gained in diff["missing-in-old"]] == ["g"]


def test_other_machines_and_inputs_are_pointed_out(latput):
    text = latput("diff", *files(latput, [result("f", inputs={"x": "1"})],
                                 [result("f", inputs={"x": "2"})], cpu="Other")).stdout
    assert "machines differ: Test CPU (zen3), then Other" in text and "inputs differ" in text


@pytest.mark.parametrize("change, differs", [
    ({"inputs_file": "moved/f-inputs"}, False), ({"inputs_digest": "b"}, True),
    ({"cold": True}, True), ({"feed": ["z:x"]}, True), ({"reset_every": 16}, False)])
def test_listed_inputs_are_known_by_their_digest(latput, change, differs):
    listed = dict(rows=9, inputs_file="f-inputs", inputs_digest="a")
    both = files(latput, [result("f", **listed)], [result("f", **{**listed, **change})])
    assert latput.json("diff", *both)["changes"][0]["inputs-differ"] == differs


def test_a_long_diff_shows_only_what_changed(latput):
    same = [result(f"same{i}") for i in range(40)]
    both = files(latput, [*same, result("moved", 30)], [*same, result("moved", 33)])
    text = latput("diff", *both).stdout
    assert "+10.0%" in text and "same0" not in text
    assert "same0" in latput("diff", *both, "--all").stdout


def test_two_of_glibcs_files(latput):
    old, new = (bench_out(latput, f"{mean}.out", "hp_timing", plain={"mean": mean},
                          trace={"latency": 30, "reciprocal-throughput": 10}) for mean in (20, 30))
    diff = latput.json("diff", old, new, *GATE, status=1)
    assert diff["unit"] == "hp_timing ticks"
    assert [(change["loop"], change["ratio"]) for change in diff["changes"]] == [
        ("mean", 1.5), ("latency", 1), ("reciprocal-throughput", 1)]


def test_glibcs_nanoseconds_compare_with_ours_and_its_ticks_do_not(latput):
    ours = store(latput, "new.json", result("expf", 32, 16, variant="trace"))
    times = {"latency": 10, "reciprocal-throughput": 10}
    diff = latput.json("diff", bench_out(latput, "ns.out", "clock_gettime", trace=times), ours)
    assert diff["unit"] == "ns" and [change["ratio"] for change in diff["changes"]] == [1, 0.5]
    ticks = bench_out(latput, "ticks.out", "hp_timing", trace=times)
    assert "unlike units" in latput("diff", ticks, ours, status=2).stderr


def test_bad_usage(latput):
    both = files(latput, [result("f")], [result("f")])
    bad = bench_out(latput, "bad.out", "hp_timing", plain={"mean": "9"})
    latput("report", *both, "-o", "both.json")
    for arguments, message in [(both[:1], "two result files"),
                               ((*both, "--fail-above", "3"), "percentage"),
                               ((*both, "--format", "csv"), "not csv"),
                               ((bad, bad), "functions.expf.plain.mean: expected a number"),
                               (("both.json", both[1]), "a collection of 2 runs")]:
        assert message in latput("diff", *arguments, status=2).stderr
