"""What `latput report` shows, in text, Markdown and CSV."""

import csv
import io
import json
import re

import pytest

from results.documents import VALIDATION, crossing_sweep, failed, figure, result, store, versus


def shown(latput, *results, **more):
    return latput("report", store(latput, "r.json", *results, **more)).stdout


def prose(text):
    return " ".join(text.split())


def line_of(text, start):
    return next(prose(line) for line in text.splitlines() if line.startswith(start))


def rows_of(latput, *files):
    return list(csv.DictReader(io.StringIO(latput("report", *files, "--format", "csv").stdout)))


def test_a_row_has_cycles_intervals_times_and_rate(latput):
    text = shown(latput, result("expf", 32, 16))
    assert line_of(text, "expf") == "expf 32.00 ±0.16 10.00 16.00 ±0.08 5.00 200 M"
    assert "calibrated from rdtsc" in text


def test_an_interval_is_its_longer_arm_rounded_up(latput):
    assert "30.00 ±0.21" in shown(latput, result("f", figure(30, low=29.99, high=30.201)))


@pytest.mark.parametrize("flags, cell, footnote", [
    (dict(at_floor=True), "≤30.00 ±0.15 [1]", "At the floor"),
    (dict(not_chained=True), "≤30.00 ±0.15 [1]", "Not chained"),
    (dict(converged=False, cause="a busy sibling"), "±0.15 [1]", "Not converged: a busy sibling"),
    (dict(systematic=1.5), "±0.15 [1]", "A systematic error of up to ±1.5"),
    (dict(kernel_time=True), "±0.15 [1]", "Mostly time in the kernel")])
def test_a_flag_marks_its_figure_and_is_explained_once(latput, flags, cell, footnote):
    text = shown(latput, *(result(name, figure(30, **flags)) for name in ("one", "two")))
    assert cell in line_of(text, "one") and cell in line_of(text, "two")
    assert prose(text).count(f"[1] {footnote}") == 1


def test_what_went_wrong_is_shown(latput):
    text = prose(shown(latput, failed("crash"), result("sink", None, latency_reason="no result"),
                       result("avx", figure(5, modes=[5, 6]), warnings=["missing vzeroupper"]),
                       result("hlt", None, None, skipped="privileged"),
                       result("mul", notes=["resets rax"]), interrupted=True))
    for words in ("SIGSEGV at x=0", "No latency: no result", "missing vzeroupper", "privileged",
                  "two modes, 5.00 and 6.00", "resets rax", "interrupted"):
        assert words in text


def test_conditions_are_said_once_for_those_that_share_them(latput):
    common = dict(resolved="/lib/libm.so.6", inputs={"x": "uniform(0,1)"}, default_inputs=["x"])
    text = prose(shown(latput, result("sin", **common), result("cos", **common),
                       result("cos", variant="huge", resolved="/lib/libm.so.6", rows=3,
                              inputs_file="cos-inputs", order="trace")))
    assert "sin, cos (no variant): x=uniform(0,1) (default)" in text
    assert "cos huge: 3 rows of cos-inputs, in order" in text
    assert "Code /lib/libm.so.6" in text


def test_per_input_figures_events_and_units(latput):
    each = {"min": 12, "mean": 30, "max": 190, "fastest": "0.125", "slowest": "1e300"}
    counted = figure(16, events={"branches": 7.0}, ipc=2.5, cycles_per_unit=0.25)
    text = prose(shown(latput, result("f", 32, counted, per_input=each,
                                      per={"unit": "byte", "count": 64})))
    assert "perfectly predicted" in text
    assert "f 12.00 30.00 190.00 fastest: 0.125; slowest: 1e300" in text
    assert "IPC branches f reciprocal throughput 2.50 7.00" in text
    assert "cycles per byte" in text and "200 M 0.250" in text


def test_a_snippet_has_one_figure(latput):
    text = shown(latput, result("nop", 8, 8, kind="snippet"))
    assert text.count("8.00") == 1 and "per pass" in text


def test_a_long_instruction_table_has_a_line_per_form(latput):
    def form(number, second_path):
        return result(f"op{number} ymm, ymm, m256", 4, 0.5, kind="instruction", group="AVX2",
                      paths=[figure(4, name="a"), figure(second_path, name="b")])

    lines = shown(latput, form(0, 1), *(form(i, 4) for i in range(1, 6000))).splitlines()
    assert len(lines) < 6010 and max(map(len, lines)) <= 100
    assert [line.split()[0] for line in lines if "a: 4.00, b: " in line] == ["op0"]


def test_a_comparison_says_where_the_lead_changes_hands(latput):
    text = shown(latput, *crossing_sweep(), command="compare")
    assert "new.S:copy n=256 0.500 (0.496–0.504) faster" in prose(text)
    assert "largest error 2 ULP at x=4096" in text
    assert ("old.S:copy leads for n=1 to 16; no clear lead for n=64; "
            "new.S:copy takes the lead for n=256 to 4096") in prose(text)
    assert "o old.S:copy  x new.S:copy" in text
    assert max(map(len, text.splitlines())) <= 100


def test_two_rivals_within_noise_of_each_other_have_no_leader(latput):
    results = [result(name, parameters={"n": size}, **more) for size in (1, 2) for name, more in
               (("base", {}), ("a", {"versus": versus(0.5)}), ("b", {"versus": versus(0.501)}))]
    assert "latency no clear lead for n=1 to 2" in prose(shown(latput, *results))


def test_two_parameters_give_a_chart_for_each_value_of_the_lesser(latput):
    text = shown(latput, *(result("copy", 10 * size, size, parameters={"n": size, "align": align})
                           for align in (0, 1) for size in (3, 1, 2)))
    assert re.findall(r"copy align=(\d): cycles by n", text) == ["0", "1"]
    top = line_of(text, "    30.0")
    assert top.endswith("o") and re.search(r"\n +1 +2 +3\n", text)


def test_validation_puts_disagreements_first(latput):
    text = shown(latput, result("unlisted"), validation=VALIDATION)
    assert text.index("pcmpgtq") < text.index("imul") < text.index("privileged")
    assert "1 agree, 1 disagree" in text and "unlisted" not in text
    assert [row["outcome"] for row in rows_of(latput, "r.json")] == ["disagree", "agree", "skipped"]


def test_info_lists_the_machine(latput):
    machine = {"cpu": "Test CPU", "timer-step-ns": 10, "disturbances": {"governor": "powersave"},
               "counters": [{"name": "pmu", "chosen": False, "reason": "denied", "enable": "x=2"}]}
    text = prose(shown(latput, command="info", machine=machine))
    assert text.startswith("CPU Test CPU Timer step 10 ns Counter pmu not used: denied; "
                           "to enable it: x=2 Frequency governor powersave")


@pytest.mark.parametrize("second, titles", [
    (dict(cpu="Other"), ["Test CPU (zen3)", "Other (zen3)"]),
    (dict(label="lto"), ["Test CPU (zen3)", "Test CPU (zen3), lto"]),
    (dict(libc="musl"), ["Test CPU (zen3), glibc 2.36", "Test CPU (zen3), musl"]),
    ({}, ["Test CPU (zen3), a.json", "Test CPU (zen3), b.json"])])
def test_each_source_gets_a_column(latput, second, titles):
    files = store(latput, "a.json", result("f", 30)), store(latput, "b.json", result("f", 40),
                                                            **second)
    [row] = rows_of(latput, *files)
    assert [row[f"{title}: latency-cycles"] for title in titles] == ["30", "40"]
    assert line_of(latput("report", *files).stdout, "f ") == "f 30.00 ±0.15 40.00 ±0.20"


def test_files_of_one_machine_with_nothing_in_common_share_a_column(latput):
    rows = rows_of(latput, store(latput, "a.json", result("f")),
                   store(latput, "b.json", result("g")))
    assert [(row["name"], row["latency-cycles"]) for row in rows] == [("f", "30"), ("g", "30")]


def test_repeats_are_all_kept(latput):
    file = store(latput, "a.json", result("f", 30), result("f", 31))
    cycles = [value for row in rows_of(latput, file, file) for title, value in row.items()
              if title.endswith("latency-cycles")]
    assert cycles == ["30", "30", "31", "31"]


def test_figures_from_other_inputs_are_marked(latput):
    files = [store(latput, f"{x}.json", result("f", inputs={"x": x}), cpu=x) for x in ("1", "2")]
    assert "other inputs" in latput("report", *files).stdout


def test_json_loses_nothing_and_collections_read_back(latput):
    files = [store(latput, f"{cpu}.json", result("f", 0.1 + 0.2, future=[2 ** 60]), cpu=cpu)
             for cpu in ("a", "b")]
    stored = [json.loads((latput.folder / file).read_text()) for file in files]
    assert latput.json("report", files[0]) == stored[0]
    latput("report", *files, "-o", "both.json")
    assert latput.json("report", "both.json")["documents"] == stored
    assert rows_of(latput, "both.json") == rows_of(latput, *files)


def test_csv_keeps_flags_and_keeps_names_from_being_formulas(latput):
    names = ["=1+1", "+x", "-x", "@x", "\t=x", 'a, "b"']
    rows = rows_of(latput, store(latput, "r.json", *(
        result(name, figure(4, at_floor=True, converged=False)) for name in names)))
    assert [row["name"] for row in rows] == ["'=1+1", "'+x", "'-x", "'@x", "' =x", 'a, "b"']
    assert rows[0]["latency-flags"] == "not-converged at-floor"


def test_markdown_keeps_names_as_text(latput):
    file = store(latput, "r.json", result("<b>a|b</b> *c* [d](http://e) __f\ng"), cpu="- <i>")
    text = latput("report", file, "--format", "markdown").stdout
    assert r"| &lt;b&gt;a\|b&lt;/b&gt; \*c\* \[d\](http\://e) \_\_f g | 30.00 ±0.15 |" in text
    assert "<" not in text and "\n\\- &lt;i&gt;" in text


@pytest.mark.parametrize("form", ["text", "csv", "markdown", "html"])
def test_control_characters_never_reach_the_output(latput, form):
    name = "a\x1b[2J\x9b\u202eb"
    file = store(latput, "r.json", failed(name, name), result("f", parameters={name: name}),
                 cpu=name)
    text = latput("report", file, "--format", form).stdout
    assert "x1b" in text and not set(text) & set("\x1b\x9b\u202e")
