"""Which rows the command doubts. pages/test_browser_rows.py holds the page to the same cases."""

import pytest

from conftest import INPUTS, right
from knownscore.reading.checks import row_shapes, summary_rows
from row_cases import clean_list, kept_from_the_command, sections, table

CASES = {title: case for title, case in table().items() if not title.endswith("(page)")}
RULES = {
    summary_rows: ["labelled", "statistics", "beside_a_summary", "repeated_labels", "scanned_keys"],
    row_shapes: ["nameless", "unlike_the_ids", "bare_rows", "set_apart", "unlike_the_answers"],
}
FORTY, ROWS = "score --items 40 --choices 4", INPUTS / "rows"


@pytest.mark.parametrize("title", CASES)
def test_the_table_of_cases(tmp_path, title):
    assert kept_from_the_command(CASES[title].text, tmp_path) == CASES[title].nobodys


@pytest.mark.parametrize(("module", "rule"), [(m, rule) for m in RULES for rule in RULES[m]])
def test_no_rule_is_needless(tmp_path, monkeypatch, module, rule):
    monkeypatch.setattr(module, rule, lambda *_: iter(()))
    assert any(nobodys - kept_from_the_command(text, tmp_path) for text, nobodys in CASES.values())


def test_clean_lists_seldom_stop(tmp_path):
    stopped = [
        seed for seed in range(400) if kept_from_the_command(clean_list(seed).text, tmp_path)
    ]
    assert len(stopped) <= 0.005 * 400, stopped


def test_a_stop_names_the_summaries_of_every_section_and_no_examinee(tmp_path):
    for seed in range(150):
        text, nobodys = sections(seed)
        assert kept_from_the_command(text, tmp_path) == nobodys, seed


def test_a_stop_names_the_rows_that_were_set_aside_too(run, write):
    write("id,name,score\n,Points possible,40\n1,Ax,28\n2,Bx,31\n,Snitt,30\n")
    run(f"{FORTY} class.csv").refuses("Row 5 ('Snitt')", "Row 2: no examinee")


def test_max_under_the_headings_contradicts_the_items(run, write):
    run(f"{FORTY} --rows 3-22", ROWS / "max-row.tsv").refuses("('Max') shows a maximum of 36")
    assert len(run("score --items 36 --choices 4 --rows 3-22", ROWS / "max-row.tsv").rows) == 20
    # Nobody has more than the maximum, so this Max is a pupil.
    assert right(run(f"{FORTY} --rows 3-4", write("Name,Score\nMax,30\nAx,28\nBx,31\n"))) == "28 31"


def test_a_pupil_called_key_may_have_a_short_test_all_right(run, write):
    path = write("Name,Score\nKey,9\nAx,7\nBx,5\n")
    assert right(run("score --items 9 --choices 4", path)) == "9 7 5"


def test_without_ids_the_summary_names_the_first_and_the_last(run, write):
    ends = "The first examinee is 'Ava Lind' in row 2, and the last is 'Ali Abbas' in row 8."
    assert ends in run(FORTY, ROWS / "late-joiner.csv").err
    assert (
        "the last is 'Snitt' in row 4" in run(FORTY, write("Navn,Score\nA,9\nB,31\nSnitt,20")).err
    )
    for text in ("ID,Name,Score\n1,Ax,28\n2,Bx,31\n", "Score\n28\n31\n"):
        outcome = run(FORTY, write(text))
        assert (right(outcome), "first examinee" in outcome.err) == ("28 31", False)


@pytest.mark.parametrize(
    "line",
    ["score --keep Code,known -o out.html", "report -o out.html", "report -o out.json"],
)
def test_a_document_without_names_does_not_name_the_first_and_the_last(run, write, tmp_path, line):
    path = write("Code,Name,Score\nx,Ava Lind,28\ny,Ben Ortiz,31\nz,Cy Park,22\n")
    assert "Ava Lind" in run(f"{line} --items 40 --choices 4", path).err
    assert "Ava Lind" not in (tmp_path / line.split()[-1]).read_text("utf-8")


@pytest.mark.parametrize("spelled", [str, str.upper, str.lower])
def test_canvas_test_student_is_set_aside_in_any_letter_case(run, write, spelled):
    path = write(spelled((ROWS / "canvas-split-names.csv").read_text()))
    outcome = run("score --items 12 --choices 4 --column 'Quiz 1'", path)
    assert (right(outcome), "the test student" in outcome.err) == ("4 8 7 6 - 8 10 12", True)


def test_a_stop_says_what_stands_for_an_address(run):
    line = "score --column 'Total points' --id-column Email --items 20 --choices 4"
    stop = run(line, ROWS / "forms-anonymous.csv")
    stop.refuses("Row 6 ('Ed Ee'), 7 ('Ed Ee'): 'anonymous' in column 'Email', unlike the others.")
    assert right(run(f"{line} --rows 2-7", ROWS / "forms-anonymous.csv")) == "18 12 15 16 9 17"
