"""Every verdict, mark and formula, read back from each format on data where a swap would show."""

import re
from fractions import Fraction as F
from pathlib import Path

import openpyxl
import pytest

import definition
from readback import HtmlTables, prose_of, records, text_of

DATA, PAGES = ["csv", "json", "parquet", "xlsx"], ["html", "pdf", "txt"]
# On 40 four-choice items this pass mark is 26, and the classical one 25.
TEST = "--items 40 --choices 4 --standard 50% --pass-rule score"
CLASS = "id,correct\nP1,26\nP2,25\nP3,3\nP4,absent\nP5,40\n"


@pytest.fixture
def output(run):
    def written(command, extension):
        if extension == "txt":
            outcome = run(f"{command} --format text")
            Path("out.txt").write_text(outcome.out + outcome.err, "utf-8")
        else:
            outcome = run(f"{command} -o out.{extension}")
        assert outcome.status == 0, outcome.err
        return f"out.{extension}"

    return written


def results(path):
    return dict(re.findall(r"(P\d) .*?(pass \(.*?\)|pass|fail|absent)", text_of(path)))


@pytest.mark.parametrize("extension", DATA)
def test_a_class_as_data(output, write, extension):
    write(CLASS)
    rows = records(output(f"score class.csv {TEST}", extension))
    assert [row["passed"] for row in rows] == ["true", "false", "false", "", "true"]
    assert [row["pass_mark"] for row in rows] == ["26", "26", "26", "", "26"]
    chance = sum(definition.posterior(40, F(1, 4), 26)[20:])
    assert float(rows[0]["p_meets_standard"]) == pytest.approx(chance, abs=0.005)


@pytest.mark.parametrize("extension", PAGES)
def test_a_class_list(output, write, extension):
    write(CLASS)
    path = output(f"score class.csv {TEST}", extension)
    assert results(path) == {"P1": "pass", "P2": "fail", "P3": "fail", "P4": "absent", "P5": "pass"}
    assert "Pass mark: 26 right. The standard is to know 20 of the 40" in prose_of(path)
    if extension != "txt":
        assert re.search(r"38\.3%.*“classical”, the mark would be 25", prose_of(path))
    assert "2 passed and 2 did not" in prose_of(path)


@pytest.mark.parametrize("extension", PAGES)
def test_a_report(output, write, extension):
    write(CLASS + "P6,30\n")
    text = prose_of(output(f"report class.csv {TEST}", extension))
    assert "3 of 5 passed (60%)" in text
    assert "Pass mark: 26 right" in text


@pytest.fixture
def corrected(write):
    """Four items, and three right to pass. Q4 was keyed D, and is now keyed A."""
    key = "item,key,choices\nQ1,A,4\nQ2,B,4\nQ3,C,4\nQ4,{},4\n"
    write(key.format("D"), "old.csv")
    write(key.format("A"), "new.csv")
    write("id,Q1,Q2,Q3,Q4\nP1,A,B,C,B\nP2,A,B,D,A\nP3,A,B,D,D\nP4,A,B,D,B\n")
    return "class.csv --key new.csv --original-key old.csv --standard 50% --grades 1,6,10"


@pytest.mark.parametrize("extension", DATA)
def test_either_key_passes_as_data(output, corrected, extension):
    rows = records(output(f"score {corrected}", extension))
    assert [row["n_correct"] for row in rows] == ["3", "3", "2", "2"]
    assert [row["passed"] for row in rows] == ["true", "true", "true", "false"]
    assert [row["grade"] for row in rows] == ["7", "7", "7", "4"]
    assert [row["grade_original"] for row in rows] == ["7", "4", "7", "4"]
    assert [row["passed_original"] for row in rows] == ["true", "false", "true", "false"]


@pytest.mark.parametrize("extension", PAGES)
def test_either_key_passes_on_a_page(output, corrected, extension):
    found = results(output(f"score {corrected}", extension))
    assert found == {"P1": "pass", "P2": "pass", "P3": "pass (3 of 4 by key 1)", "P4": "fail"}
    assert "3 of 4 passed" in prose_of(output(f"report {corrected}", extension))


@pytest.mark.parametrize("extension", DATA)
def test_a_table_as_data(output, extension):
    rows = records(output(f"table {TEST}", extension))
    assert [row["passed"] for row in rows] == ["false"] * 26 + ["true"] * 15
    assert {row["pass_mark"] for row in rows} == {"26"}


def test_a_look_up(output):
    assert re.findall(
        r"(?m)^ (\d+) .* (pass|fail)$", text_of(output(f"lookup 25 26 {TEST}", "txt"))
    ) == [
        ("25", "fail"),
        ("26", "pass"),
    ]
    for extension in ("csv", "json"):
        rows = records(output(f"lookup 26 25 {TEST}", extension))
        assert [row["passed"] for row in rows] == ["true", "false"]


@pytest.mark.parametrize("extension", ["html", "pdf"])
def test_the_marks_under_a_block_of_a_book(output, extension):
    text = prose_of(
        output("table --items 40 --choices 4,5 --standard 50% --pass-rule score", extension)
    )
    assert "Pass 26 25 " in text


def test_the_pass_line_on_a_card(output):
    tables = HtmlTables(output(f"table {TEST}", "html")).tables
    keys = [row[0]["text"] for table in tables for row in table]
    assert keys[keys.index("Pass from here") + 1] == "26"
    assert re.search(r"Pass from here.*\n(.* )?26 21\.00", text_of(output(f"table {TEST}", "pdf")))


@pytest.mark.parametrize(
    "tests",
    ["--items 30 --choices 3", "--items 30,31 --choices 3,4", "--items 30,31 --guess 1/3"],
    ids=["one test", "a grid", "a grid with a guess"],
)
def test_the_formula_in_a_spreadsheet_finds_the_score(output, tests):
    book = openpyxl.load_workbook(output(f"table {tests}", "xlsx"))
    formula = dict(book["About"].values)["To look a score up"]
    columns = dict(
        zip("ABCDEFGHIJ", zip(*list(book["Table"].values)[1:], strict=True), strict=False)
    )
    if found := re.search(r"VLOOKUP\(B2, Table!A:(\w), (\d), FALSE\)", formula):
        assert found[1] >= "ABCDEFGH"[int(found[2]) - 1]
        score = columns["ABCDEFGH"[int(found[2]) - 1]][columns["A"].index(21)]
    else:
        wanted = re.findall(r"Table!(\w):\1, (B2|\d+)", formula)
        summed = columns[re.search(r"SUMIFS\(Table!(\w):\1", formula)[1]]
        score = sum(
            value
            for row, value in enumerate(summed)
            if all(columns[name][row] == int(text.replace("B2", "21")) for name, text in wanted)
        )
    assert score == float(
        definition.rounded(definition.mean(definition.posterior(30, F(1, 3), 21)))
    )


GRADED = "--items 40 --choices 4 --standard 50% --grades 1,5.5,10"
GRADES = {"0": "1.0", "10": "1.5", "24": "5.1", "25": "5.5", "28": "6.3", "40": "10.0"}


@pytest.mark.parametrize("extension", DATA + PAGES)
def test_a_graded_class(output, write, extension):
    write("id,Grade,correct\n" + "".join(f"P{x},x,{x}\n" for x in GRADES))
    path = output(f"score class.csv {GRADED} --title 'Biology, 9 May'", extension)
    if extension in DATA:
        rows = records(path)
        assert {row["n_correct"]: float(row["grade"]) for row in rows} == {
            x: float(g) for x, g in GRADES.items()
        }
        assert (rows[0]["Grade_input"], rows[0]["pass_rule"]) == ("x", "likely")
    else:
        assert dict(re.findall(r"P(\d+) .* (\S+) (?:pass|fail)", text_of(path))) == GRADES
        assert "Biology, 9 May" in prose_of(path)
    assert "Grade" in records(output("score class.csv --items 40 --choices 4", "csv"))[0]


@pytest.mark.parametrize("extension", ["html", "pdf"])
@pytest.mark.parametrize("items", ["40", "40,1"], ids=["card", "book"])
def test_grades_on_a_card_and_in_a_book(output, extension, items):
    text = prose_of(output(f"table {GRADED} --items {items} --title 'Biology, 9 May'", extension))
    for x, grade in GRADES.items():
        score = definition.rounded(definition.mean(definition.posterior(40, F(1, 4), int(x))))
        assert f" {x} {score} {grade} " in text
    assert "Biology, 9 May" in text


@pytest.mark.parametrize("command", ["score class.csv", "table"])
def test_a_spreadsheet_can_compute_with_grades(output, write, command):
    write("id,correct\nP1,0\nP2,30\n")
    head, first, *_ = (
        openpyxl.load_workbook(output(f"{command} {GRADED}", "xlsx")).worksheets[0].rows
    )
    cell = first[[each.value for each in head].index("grade")]
    assert (cell.value, cell.data_type, cell.number_format) == (1, "n", "0.0")
