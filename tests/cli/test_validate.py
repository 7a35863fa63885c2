"""latput validate, on invented references whose figures any CPU meets, or none does."""

import csv
import io
import json
import platform
import subprocess
import zipfile
from xml.sax.saxutils import escape

import pytest
from conftest import LATPUT, ROOT

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="the references are x86")
QUICK = ("--precision", "10%", "--max-time", "0.1")
SHEET = (ROOT / "tests/references/sheet.csv").read_text()
ROWS = list(csv.reader(io.StringIO(SHEET)))
HEADER = "Instruction,Operands,Latency,Reciprocal throughput\n"


def validate(latput, *arguments):
    return latput.json("validate", *arguments, *QUICK)


def compared(document):
    return sorted((figure["name"], figure["loop"], figure["source"].split(" ", 1)[1])
                  for figure in document["validation"]["figures"])


def reasons(document):
    return {entry["source"].split(": ")[1]: entry["reason"]
            for entry in document["validation"]["skipped"]}


def spreadsheet(sheets):
    def cell(text):
        return f"<table:table-cell><text:p>{escape(text)}</text:p></table:table-cell>"

    padding = '<table:table-cell table:number-columns-repeated="16000"/>'
    end = f'<table:table-row table:number-rows-repeated="1048000">{padding}</table:table-row>'
    xml = "".join(
        f'<table:table table:name="{name}">'
        + "".join(f"<table:table-row>{''.join(map(cell, row))}{padding}</table:table-row>"
                  for row in rows) + end + "</table:table>" for name, rows in sheets.items())
    return archive("content.xml", f"<office:document-content>{xml}</office:document-content>")


def archive(name, text):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr(name, text)
    return data.getvalue()


def test_a_sheet_is_compared_row_by_row(latput):
    document = validate(latput, latput.write("sheet.csv", SHEET))
    figures = document["validation"]["figures"]
    assert {(figure["name"], figure["loop"]) for figure in figures} > {
        ("sub r64, r64", "latency"), ("psubusw xmm, xmm", "reciprocal-throughput")}
    assert "sheet.csv row 8: NEG r32/64" in [figure["source"] for figure in figures]

    agreements = [figure["agree"] for figure in figures]
    assert agreements == sorted(agreements)
    # Seven figures, and an eighth where the CPU has vmovd.
    assert document["summary"].pop("skipped") in (7, 8)
    assert document["summary"] == {"compared": len(figures), "agree": sum(agreements),
                                   "disagree": agreements.count(False)}


def test_skipped_rows_say_why(latput):
    why = reasons(validate(latput, latput.write("sheet.csv", SHEET)))
    assert "pointer chase" in why["XOR r32,m"]
    assert "not a number" in why["NOT r64"]
    assert "round trip" in why["MOVD r32,x"]
    assert "prefix" in why["REP STOS"]
    assert "no single instruction" in why["FROB r"]


def test_calibration_does_not_count(latput):
    sheet = HEADER + 'ADD IMUL,"r64,r64",1,1\nNOP,,,0.25\nNEG,r64,1,\n'
    document = validate(latput, latput.write("sheet.csv", sheet))
    assert [name for name, _, _ in compared(document)] == ["neg r64"]
    assert "calibrated" in reasons(document)["NOP"]


def test_every_way_of_saving_gives_the_same_comparisons(latput):
    european = io.StringIO()
    csv.writer(european, delimiter=";").writerows(
        [cell.replace(".", ",") for cell in row] for row in ROWS)
    expected = compared(validate(latput, latput.write("plain.csv", SHEET)))
    saved = latput.write("excel.csv", european.getvalue().encode("cp1252"))
    assert compared(validate(latput, saved)) == expected
    ods = latput.write("tables.ods", spreadsheet({"Other": ROWS[:8], "Invented2": ROWS}))
    assert compared(validate(latput, ods, "--sheet", "invented 2")) == expected


def test_a_dump(latput):
    document = validate(latput, ROOT / "tests/references/dump.txt")
    assert compared(document) == [
        ("paddd xmm, m128", "reciprocal-throughput", "line 7: PADDD xmm, [m128]"),
        ("xor r64, r64", "latency", "line 6: XOR r1_64, r2_64"),
        ("xor r64, r64", "reciprocal-throughput", "line 6: XOR r1_64, r2_64")]
    assert "one register twice" in reasons(document)["XOR r64, r64"]
    assert "InstLatx64" in document["validation"]["credit"]


def test_text_puts_disagreements_first(latput):
    text = latput("validate", latput.write("sheet.csv", SHEET), *QUICK).stdout
    assert text.index("row 8: NEG") < text.index("row 7: ADD") < text.index("row 10: REP")


def test_nothing_to_compare_is_a_failure_that_says_why(latput):
    name = latput.write("sheet.csv", HEADER + "FSIN,,60,\n")
    assert "x87" in latput("validate", name, status=1).stdout


def test_the_self_test_fails_exactly_when_a_figure_is_off():
    done = subprocess.run([LATPUT, "validate", "--format", "json"], capture_output=True, text=True,
                          timeout=300)
    document = json.loads(done.stdout)
    summary = document["summary"]
    assert done.returncode == (summary["disagree"] > 0)
    known = [figure for figure in document["validation"]["figures"]
             if figure["source"].startswith("known cost")]
    assert len(known) == 3
    assert all(0.7 < figure["measured"] / int(figure["published"]) < 2 for figure in known)


@pytest.mark.parametrize("content, arguments, message", [
    (b"", [], "header row"),
    (b"name,cycles\nadd,1\n", [], "header row"),
    (HEADER.encode(), [], "no row"),
    (HEADER.encode() + b'NEG,r,1,1\nADD,"r,r,1,1\n', [], "row 3: a quotation mark"),
    (HEADER.encode() + b"NEG,r,1,1\n" * 20001, [], "limit of 20000 rows"),
    (b" " * (17 << 20), [], "limit of 16 MiB"),
    (archive("xl/workbook.xml", ""), [], "not an .ods"),
    (archive("content.xml", "<a><b></a>"), [], "line 1"),
    (spreadsheet({"A": ROWS})[:200], [], "damaged"),
    (spreadsheet({"A": ROWS, "B": []}), [], "pick one with --sheet: A, B"),
    (spreadsheet({"A": ROWS}), ["--sheet", "C"], "no sheet 'C'"),
    (spreadsheet({"A": ROWS[:4]}), ["--sheet", "A"], "lacks a header"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_bad_references(latput, content, arguments, message):
    error = latput("validate", latput.write("reference", content), *arguments, status=2).stderr
    assert "reference: " in error and message in error
