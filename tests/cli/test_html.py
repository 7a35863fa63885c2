"""The HTML report, in headless Chromium."""

import json
import os
import re
import shutil
import subprocess
from urllib.parse import unquote

import pytest

from results.documents import VALIDATION, crossing_sweep, failed, figure, result, store

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium")

HELPERS = """
const all = selector => [...document.querySelectorAll(selector)];
const texts = selector => all(selector).map(node => node.textContent);
const names = () => texts("section:not([hidden]) td:first-child");
const sortBy = title => all("th button").find(node => node.textContent.startsWith(title)).click();
const type = text => {
  const box = document.querySelector("input");
  box.value = text;
  box.dispatchEvent(new Event("input"));
};
"""


def browse(latput, arguments, script, address=""):
    """What SCRIPT returns when run in the page that the command writes."""
    page = latput.folder / "page.html"
    latput(*arguments, "-o", page)
    with page.open("a") as file:
        file.write(f"""<script>{{ {HELPERS}
            let answer;
            try {{ answer = (() => {{ {script} }})(); }} catch (error) {{ answer = `${{error}}`; }}
            document.documentElement.textContent = "@" + encodeURIComponent(JSON.stringify(answer));
            }}</script>""")
    dom = subprocess.run(
        [CHROMIUM, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-sync",
         *(["--no-sandbox"] if os.geteuid() == 0 else []),
         f"--user-data-dir={latput.folder / 'profile'}", "--dump-dom", page.as_uri() + address],
        capture_output=True, text=True, timeout=120, check=True).stdout
    return json.loads(unquote(re.search(r">@([^<]*)", dom)[1]))


def test_searching_sorting_and_details(latput):
    file = store(latput, "r.json", result("expf", 9, inputs={"x": "bits"}), failed("crash"),
                 result("exp", 100), result("sin", figure(20, at_floor=True)))
    assert browse(latput, ["report", file], """
        const seen = {linked: names()};
        type(""); sortBy("latency"); seen.up = names();
        sortBy("latency"); seen.down = names();
        type("EXPF"); seen.address = location.hash;
        all("tbody tr")[0].click(); seen.details = texts(".details dd");
        type("nothing"); seen.told = !document.getElementById("no-match").hidden;
        return seen;""", "#q=exp") == {
            "linked": ["expf", "exp"], "up": ["expf", "sin", "exp", "crash"],
            "down": ["exp", "sin", "expf", "crash"], "address": "#q=EXPF", "details": ["x=bits"],
            "told": True}


def test_bars_are_to_scale_and_show_intervals(latput):
    file = store(latput, "r.json", result("f", figure(80, 0.25), figure(40, 0)))
    assert browse(latput, ["report", file], """
        return [all(".bar").map(bar => bar.style.width),
                all(".interval").map(mark => [mark.style.left, mark.style.width])];""") == [
        ["80%", "40%"], [["60%", "40%"], ["40%", "0%"]]]


def test_curves_comparisons_validation_and_provenance(latput):
    file = store(latput, "r.json", *crossing_sweep(), validation=VALIDATION)
    curves, text, loaded = browse(latput, ["report", file], """
        return [all("polyline").map(line => line.points.length), document.body.innerText,
                performance.getEntriesByType("resource").length + all("[src], link").length];""")
    assert curves == [7] * 4 and loaded == 0
    for words in ("0.500 (0.496–0.504) faster", "takes the lead", "Zen3 row 300", "glibc 2.36"):
        assert words in text


def test_names_stay_text(latput):
    name = """</script></title><!--<b id="planted">"'&amp;\\"""
    file = store(latput, "r.json", failed(name, name), cpu=name, label=name, *(
        result(name, parameters={name: name + size}, inputs={"x": name}) for size in "12"))
    planted, cells, title = browse(latput, ["report", file], """
        const cells = names();
        all("tbody tr").forEach(row => row.click());
        return [all("#planted").length, cells, document.title];""")
    assert planted == 0 and cells == [name] * 3 and name in title


def test_a_large_report_draws_a_part_and_searches_the_whole(latput):
    forms = [result(f"op{i} r64", 1 + i % 7, kind="instruction") for i in range(5000)]
    files = [store(latput, f"{i}.json", *forms, cpu=f"CPU {i}") for i in range(10)]
    assert browse(latput, ["report", *files], """
        const first = names().length;
        all(".more")[0].click();
        const extended = names().length;
        type("r64 op4999");
        return [first, extended, names(), all("tbody tr")[0].cells.length];""") == [
        200, 300, ["op4999 r64"] * 2, 11]


def test_a_diff(latput):
    files = [store(latput, f"{cycles}.json", result("f", cycles)) for cycles in (30, 60)]
    assert browse(latput, ["diff", *files], 'return texts("td.note");') == ["slower", "unchanged"]
