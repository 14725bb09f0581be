"""What `score` writes. Users' text stays text in every format."""

import csv
import hashlib
import io
import json
import shutil
import subprocess
from fractions import Fraction as F
from pathlib import Path

import openpyxl
import pandas as pd
import pdfplumber
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

import definition
import knownscore
from conftest import INPUTS
from readback import records

SCORE = "score --items 20 --choices 4"
NAMES = [
    "=1+1",
    " @SUM(A1)",
    "+31 D",
    "-",
    "-3.5",
    '<b>x</b> #text(red)[x] $ "q" \\ {{ 7 }}',
    "<r>&</r>",
    "http://example.org",
    "Ωμέγα Жук",
]


@pytest.fixture
def roster(write):
    text = io.StringIO()
    csv.writer(text).writerows([["id", "name", "correct"], *(["007", name, 15] for name in NAMES)])
    return write(text.getvalue())


def test_the_columns_of_a_csv(run):
    header = run(f"{SCORE} --standard 50%", INPUTS / "plain.csv").out.split("\n")[0]
    assert header == (
        "id,name,correct,n_correct,known,known_low,known_high,formula_score,standard,pass_mark,"
        "passed,p_meets_standard,pass_rule,score_status,n_items,n_choices,guess,prior,level"
    )


def test_csv_disarms_formulas_but_not_numbers(run, roster):
    assert run(SCORE, roster).column("name") == ["'" + name for name in NAMES[:3]] + NAMES[3:]


def test_json_and_parquet_hold_text_unchanged_and_full_doubles(run, roster):
    run(f"{SCORE} --digits 1 -o s.parquet", roster)
    rows = json.loads(run(f"{SCORE} --digits 1 --format json", roster).out)
    assert rows == pq.read_table("s.parquet").to_pylist()
    assert [row["name"] for row in rows] == NAMES
    known = float(knownscore.lookup(15, items=20, choices=4).known)
    assert (rows[0]["id"], rows[0]["known"], rows[0]["known_rounded"]) == ("007", known, "13.0")


def test_a_spreadsheet_has_text_real_numbers_and_its_provenance(run, roster):
    run(f"{SCORE} -o s.xlsx", roster)
    book = openpyxl.load_workbook("s.xlsx")
    sheet = book["Scores"]
    assert [(cell.value, cell.data_type) for cell in sheet["B"][1:]] == [(n, "s") for n in NAMES]
    assert (sheet["A2"].value, sheet["D2"].value, sheet["D2"].number_format) == ("007", 13, "0.00")
    assert sheet.freeze_panes == "A2"
    assert hashlib.sha256(roster.read_bytes()).hexdigest() in dict(book["About"].values)["Input"]
    assert run(f"{SCORE} --column n_correct s.xlsx").column("known_input") == ["13"] * len(NAMES)


def test_pages_interpret_no_markup(run, roster):
    run(f"{SCORE} -o s.html", roster)
    assert "&lt;b&gt;x&lt;/b&gt; #text(red)[x] $" in Path("s.html").read_text("utf-8")
    run(f"{SCORE} -o s.pdf", roster)
    with pdfplumber.open("s.pdf") as pdf:
        text = pdf.pages[0].extract_text(x_tolerance=1.5)
    assert all(f"007 {name.strip()} 15 13.00 9–15 13.33" in text for name in NAMES)


@pytest.mark.filterwarnings("default")
def test_a_character_without_a_font_is_spelled_out_and_reported(run, write):
    outcome = run(f"{SCORE} -o s.pdf", write("name,correct\nA\U0010fffdB,15\n"))
    assert "U+10FFFD" in outcome.err
    with pdfplumber.open("s.pdf") as pdf:
        assert "A[U+10FFFD]B" in pdf.pages[0].extract_text()


def test_a_wrapped_name_leaves_the_next_rows_level(run, write):
    run(f"{SCORE} -o s.pdf", write(f"name,correct\n{'Very long ' * 30},15\nShort,7\n"))
    with pdfplumber.open("s.pdf") as pdf:
        assert "\nShort 7 3.01 " in pdf.pages[0].extract_text(x_tolerance=1.5)


def test_the_longest_lists_print_in_fixed_width(run, monkeypatch):
    monkeypatch.setattr("knownscore.render.line_breaks.MOST_TYPESET_CELLS", 10)
    run(f"{SCORE} -o s.pdf", INPUTS / "plain.csv")
    with pdfplumber.open("s.pdf") as pdf:
        assert "104 Student D 7 3.01 0–6 2.67" in pdf.pages[0].extract_text()


def test_a_terminal_obeys_no_control_character(run, write):
    out = run(f"{SCORE} --format text", write("name,correct\n\x1b[31mA,15\n")).out
    assert "[U+001B][31mA" in out


def test_names_that_are_ours_empty_or_repeated_are_all_kept(run, write):
    row = run(SCORE, write("Known,,x,x,LEVEL,level_input,correct\n1,2,3,4,5,6,7\n")).rows[0]
    names = ["Known_input", "column_2", "x", "x_2", "LEVEL_input_2", "level_input", "correct"]
    assert list(row.items())[:7] == list(zip(names, "1234567", strict=True))


def test_rows_stay_whole_across_batches(run, write, monkeypatch):
    monkeypatch.setattr("knownscore.files.write_data.BATCH_BYTES", 1)
    path = write("id,correct\n" + "".join(f"{i},{i % 21}\n" for i in range(4500)))
    rows = json.loads(run(f"{SCORE} --format json", path).out)
    assert [(row["id"], row["n_correct"]) for row in rows] == [
        (str(i), i % 21) for i in range(4500)
    ]


def test_a_table_that_went_through_pandas_is_written_safely(tmp_path):
    frame = pd.DataFrame({"name": ["=1+1", "a,b"], "x": [float("inf"), 1], "list": [[1], None]})
    for name in ("t.csv", "t.json"):
        knownscore.save(pa.table(frame), tmp_path / name)
    assert (tmp_path / "t.csv").read_text() == 'name,x,list\n\'=1+1,,[1]\n"a,b",1.0,\n'
    assert json.loads((tmp_path / "t.json").read_text())[0] == {
        "name": "=1+1",
        "x": None,
        "list": "[1]",
    }


def test_a_very_tall_row_pushes_nobody_off_the_page(run, write):
    run(f"{SCORE} -o s.pdf", write(f"name,correct\n{'W' * 3000},15\nLast,7\n"))
    with pdfplumber.open("s.pdf") as pdf:
        assert any(
            "Last 7 3.01"
            in page.crop((0, 0, page.width, page.height - 60)).extract_text(x_tolerance=1.5)
            for page in pdf.pages
        )


def test_a_spreadsheet_holds_any_text_and_long_numbers_unchanged(tmp_path):
    names = ["a\x01b", "_x000A_", " two\nlines ", "&amp;"]
    scores = knownscore.score({"name": names, "correct": [15] * 4}, items=20, choices=4, digits=20)
    knownscore.save(scores, tmp_path / "s.xlsx")
    rows = (
        CalamineWorkbook.from_path(tmp_path / "s.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert [row[0] for row in rows[1:]] == names
    assert rows[1][2] == definition.rounded(
        definition.mean(definition.posterior(20, F(1, 4), 15)), 20
    )


def test_a_workbook_has_the_results_after_the_names_and_the_answers_last(run, write):
    write("Q1,Q2,accepted,name,id\nA,B,yes,Student A,7\n")
    run("score class.csv --key AB --choices 4 --answers Q1:Q2 -o s.xlsx")
    assert ",".join(records("s.xlsx")[0]) == (
        "name,id,n_correct,n_blank,known,known_low,known_high,formula_score,score_status,"
        "accepted,Q1,Q2"
    )


def typed_into(path):
    book = openpyxl.load_workbook(path)
    book.active["Z2"] = 7.5
    book.save(path)


def saved_by_libreoffice(path):
    """It can keep the date of modification, so the date alone doesn't show that it saved."""
    if not shutil.which("soffice"):
        pytest.skip("needs LibreOffice")
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    line = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved", path]
    subprocess.run(line, check=True, capture_output=True)
    shutil.move(Path("saved", path.name), path)


def made_by_another_script(path):
    xlsxwriter.Workbook(path).close()


def not_a_workbook(path):
    path.write_text("id,grade\n")


@pytest.mark.parametrize(
    "change", [typed_into, saved_by_libreoffice, made_by_another_script, not_a_workbook]
)
def test_someones_workbook_is_never_replaced(run, tmp_path, change):
    path, scores = tmp_path / "s.xlsx", knownscore.score(INPUTS / "plain.csv", items=20, choices=4)
    knownscore.save(scores, path)
    change(path)
    theirs = path.read_bytes()
    run(f"{SCORE} not-yet-read.csv -o s.xlsx").refuses("another name", "delete")
    run("table --items 5 --choices 4 -o s.xlsx").refuses("another name")
    with pytest.raises(knownscore.InputError, match="another name"):
        knownscore.save(scores, path)
    assert path.read_bytes() == theirs


def test_an_empty_file_and_our_own_untouched_workbooks_are_replaced(run, write):
    for old in (b"", (INPUTS / "written" / "by-0.3.0.xlsx").read_bytes()):
        write(old, "s.xlsx")
        for digits, known in ((1, "3.0"), (2, "3.01")):
            assert run(f"{SCORE} --digits {digits} -o s.xlsx", INPUTS / "plain.csv").status == 0
            assert known in [row["known"] for row in records("s.xlsx")]
