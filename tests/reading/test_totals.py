"""Gradebooks as people save them."""

import io
import random
import zipfile

import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

import knownscore
from conftest import INPUTS, named_by_words

SCORE = "score --items 20 --choices 4"
KNOWN = ["13.00", "19.67", "0.00", "3.01", ""]
PLAIN = (INPUTS / "plain.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "options", "status"),
    [
        ("plain.csv", "", "absent"),
        ("excel-semicolons.csv", "", "absent"),
        ("canvas-gradebook.csv", "--column midterm", "excused"),
        ("moodle-grades.csv", "--out-of 10", "absent"),
        ("gradescope.csv", "", "absent"),
        ("google-forms.csv", "", "absent"),
        ("blackboard.xls", "--column midterm", "pending"),
        ("formula-text.csv", "", "absent"),
    ],
)
def test_sample_exports(run, name, options, status):
    outcome = run(f"{SCORE} {options}", INPUTS / name)
    assert outcome.column("known") == KNOWN
    assert outcome.column("score_status") == ["scored"] * 4 + [status]
    assert "007" in outcome.rows[0].values()
    assert name == "formula-text.csv" or "Student Ø" in outcome.rows[1].values()


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("refuse-partial-credit.csv", ["Row 3", "12.5 is not a count of items"]),
        ("refuse-over-maximum.csv", ["Row 3", "75 is more than 20"]),
        ("refuse-two-scores.csv", ["quiz 1", "quiz 2", "--column"]),
        ("moodle-grades.csv", ["rescaled", "maximum of 10"]),
    ],
)
def test_sample_refusals_write_nothing(run, tmp_path, name, words):
    run(f"{SCORE} -o out.csv", INPUTS / name).refuses(*words)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", "\r\n").encode("utf-16"),
        PLAIN.replace(",", ", "),
        PLAIN.replace(",", "|"),
        "sep=;\n" + PLAIN.replace(",", ";"),
        "Biology\nExported by,the office\nScore,20\n\n" + PLAIN,
        "Who,Who,Result\n" + PLAIN,
        PLAIN.replace("correct\n", "CORRECT \n,,(items)\n"),
        PLAIN.replace("\n", ",\n") + ",,,\n   \n",
        PLAIN.replace(",15", ",1.5E+01").replace(",7", ",７").replace(",20", ",20 out of 20"),
        PLAIN.replace("Élève A", '"Élève,\nA"').replace("Student C", 'Student "C'),
        PLAIN.replace("Student C", "Student C\0"),
        PLAIN.replace("103,", "id,name,correct\n103,"),
        PLAIN + "Total,,42\n",
        PLAIN + ",Average of class,10.5\n,Top score,20\n,Max score,20\n,Pass mark,13\n",
        PLAIN.replace(",15", ",15 pts"),
        PLAIN.replace("correct\n", "correct\nPoints,,20\n"),
        PLAIN.replace("correct\n", "correct\nid,name,Score\n"),
        f"```csv\n{PLAIN}```\n",
        PLAIN.replace("correct\n", "correct\n,,-\n"),
        PLAIN + ",,10.5\n",
    ],
    ids=[
        "old Mac line ends",
        "UTF-16",
        "spaces after commas",
        "bars",
        "sep line",
        "title rows",
        "group names above",
        "remark under header",
        "trailing commas",
        "numbers spelled otherwise",
        "quotes and line breaks",
        "zero byte",
        "header repeated",
        "total row",
        "summary block",
        "units in cells",
        "points row",
        "second header line",
        "code fence",
        "dash row",
        "unlabelled mean",
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(run, write, text):
    assert run(SCORE, write(text)).column("known") == KNOWN


@pytest.mark.parametrize("name", ["Min", "Max", "Mean", "Ann Total", "NA"])
@pytest.mark.parametrize("first", [True, False])
def test_a_student_is_kept_whatever_their_name(run, write, name, first):
    rows = [f"9,{name},10", "1,A,10", "2,B,10"]
    text = "\n".join(["id,name,correct", *(rows if first else rows[::-1])])
    assert name in run(SCORE, write(text)).column("name")


@pytest.mark.parametrize(
    "last", ["Min,5", "Max,15", "Mean,7", "Student C,10", "Date,5", "Mode,5", "Range,9"]
)
def test_a_last_student_without_an_id_is_kept(run, write, last):
    assert len(run(SCORE, write(f"name,correct\nA,5\nB,15\n{last}\n")).rows) == 3
    path = write(f"id,name,correct\n1,A,5\n2,B,15\n,{last}\n")
    run(SCORE, path).refuses("Row 4", "--rows")
    assert len(run(f"{SCORE} --accept odd-row", path).rows) == 3


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", ["empty"]),
        ("id,correct\n", ["no rows"]),
        ("007,15\n012,20\n", ["no header"]),
        ("id,age\n1,15\n", ["--column", "age"]),
        ("id,grade\n1,15\n", ["--column", "grade"]),
        ("id,score,correct\n1,15,3\n", ["--column", "score", "correct"]),
        ("id,correct\n1,\n2,\n", ["is empty"]),
        ("id,correct\n1,15\n2,sick\n", ["Row 3", "'sick'", "--absent"]),
        ("id,correct\n1,15\n2,#N/A\n", ["Row 3", "#N/A"]),
        ("id,correct\n1,-1\n", ["Row 2", "below 0"]),
        ("id,correct\n1,15/25\n", ["Row 2", "maximum of 25"]),
        ("id,correct\n1,15%\n", ["Row 2", "maximum of 100"]),
        ("id,Score (%)\n1,15\n", ["maximum of 100"]),
        ("id,Score (40 pts)\n1,15\n", ["maximum of 40"]),
        ("id,score,max points\n1,15,20\n2,15,30\n", ["Row 3", "30"]),
        ("name,score\nPoints Possible,40\nA,15\n", ["maximum of 40"]),
        ("id,name,correct\n1,A,3\n2,B,4\n3,C,7,15\n", ["Row 4", "more cells"]),
        ('id,correct,name\n1,3,"A\n2,4,B\n3,5,C\n', ["Row 2", "quotation mark"]),
        ("name,correct\nA,5\nB,15\nMax,15\nMean,10\n", ["Row 4", "an examinee or a summary"]),
        ("name,id,Grade,Midterm\nPoints Possible,,,20\nA,1,9,15\n", ["--column", "Midterm"]),
        ("name,Grade,Midterm,Max Points\nA,9,15,20\n", ["--column", "Midterm"]),
        ("Points Possible,,25\nid,name,score\n1,A,15\n", ["maximum of 25"]),
        ("id,name,score\n,Maximum,25 pts\n1,A,15\n2,B,3\n", ["maximum of 25"]),
        ("id,Score 25 pts\n1,15\n", ["maximum of 25"]),
        ("id,Score (of 25)\n1,15\n", ["maximum of 25"]),
        ("name,status,score\nA,Present,0\nB,Absent,0\n", ["row 3", "'Absent'"]),
        ("name,score,,\nA,15,,\n,,,\nband,score,count,share\nhigh,15,1,1\n", ["Row 4", "--rows"]),
        ("id,name,mark\n1,A,15\n2,B,3\n3,C,4\n\nband,score,n\nhigh,15,1\n", ["--column"]),
        ('id,name,score\n1,"A,15\n2,B,12\n3,"C,9\n4,D,1\n', ["Row 2", "quotation mark"]),
        ('name,set,score\nA,x,15\nB,",12\nC,",9\n', ["Row 3", "quotation mark"]),
        ("Name,Score,,Name,Marks\nA,15,,B,7\n", ["side by side"]),
        ("<html><table><tr><td>1", ["web page"]),
        (b"PK\x03\x04 cut short", ["damaged"]),
        (b"PAR1 cut short", ["damaged"]),
    ],
    ids=named_by_words,
)
def test_what_is_unclear_is_refused_with_its_cause(run, write, text, words):
    run(SCORE, write(text)).refuses(*words)


def test_points_possible_is_found_in_any_order_of_columns(run, write):
    text = "Total,Score,ID,Student\n(read only),20,,Points Possible\n75,15,007,A\n"
    assert run(SCORE, write(text)).column("Student") == ["A"]


@pytest.mark.parametrize(
    "summaries", ["Average,14\nStdev,1\n", "Moyenne,14\n", "平均分,14\n最高分,15\n"]
)
def test_summaries_where_nobody_has_an_id(run, write, summaries):
    outcome = run(SCORE, write(f"name,score\nA,15\nB,13\n{summaries}Exported today,\n"))
    assert outcome.column("n_correct") == ["15", "13", ""]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (PLAIN + ",,0\n,,0\n", "2-6"),
        (PLAIN + ",7A Average,10.5\n,St. dev.,8.81\n,Full marks,20\n,Passed,2\n", "2-6"),
        (PLAIN + ",Mean,10.5\n,Min,0\n,Max,20\n,SD,8.81\n", "2-6"),
        (PLAIN.replace("103,", ",Section average,17.5\n103,"), "2-3,5-7"),
        ("name,score\nA,15\nB,20\nAverage,18\nC,0\nD,7\nE,\nAverage,4\n", "2-3,5-7"),
        ("name,score\nA,15\nB,20\nC,0\nD,7\nE,\nMax,20\nMin,0\nAverage,10.5\n", "2-6"),
        ("name,score\nA,15\nB,20\nC,0\nD,7\nE,\nMean,11\n", "2-6"),
    ],
    ids=["zeros", "unlisted", "names too", "amid", "amid names", "above an average", "mean"],
)
def test_a_doubtful_row_is_a_question(run, write, text, rows):
    run(SCORE, write(text)).refuses("odd-row", "--rows FIRST-LAST")
    assert run(f"{SCORE} --rows {rows}", write(text)).column("known") == KNOWN


def test_a_label_beside_an_id_is_a_name(run, write):
    assert len(run(SCORE, write("id,name,score\nmm1,Max Mark,20\n1,A,3\n2,B,4\n")).rows) == 3


def test_someone_absent_without_an_id_is_kept(run, write):
    assert len(run(SCORE, write("Learner,id,score\nA,1,15\nB,,\n")).rows) == 2


def test_someone_amid_the_class_who_forgot_an_id_is_kept_and_pointed_out(run, write):
    outcome = run(SCORE, write("id,name,score\n1,A,15\n,B,7\n3,C,13\n"))
    assert outcome.column("n_correct") == ["15", "7", "13"]
    assert "Without an id in column 'id': row 3" in outcome.err


def test_a_remark_that_names_the_column_is_no_header(run, write):
    text = "name,midterm,,\nA,absent,midterm resit,\nB,9,14,\n"
    assert run(f"{SCORE} --column midterm", write(text)).column("n_correct") == ["", "9"]


def test_a_part_of_a_name_never_means_another_thing(run, write):
    path = write("id,incorrect,Test II,Quiz (25)\n1,3,4,5\n")
    run(f"{SCORE} --column correct", path).refuses("matches no column")
    run(f"{SCORE} --column 'Test I'", path).refuses("matches no column")
    run(f"{SCORE} --column quiz", path).refuses("maximum of 25")


def test_a_thousands_separator_is_not_taken_for_a_point(run, write):
    run("score --items 2000 --choices 4", write("id;correct\n1;1.000\n")).refuses("thousands")


def test_points_are_converted_only_where_one_count_fits(run, write):
    thirds = write("id,grade/10\n1,3.33\n2,6.67\n3,10\n")
    assert run("score --items 30 --choices 4 --out-of 10", thirds).column("n_correct") == [
        "10",
        "20",
        "30",
    ]
    run("score --items 30 --choices 4 --out-of 10", write("id,grade/10\n1,7\n")).refuses("could be")
    run(f"{SCORE} --out-of 10", write("id,grade/10\n1,7.25\n")).refuses("No number right of 20")


def test_column_matches_exactly_then_in_any_case_then_as_a_part(run, write):
    path = write("id,quiz,Quiz,Quiz 10,Final exam\n1,1,2,3,4\n")
    for wanted, expected in (("Quiz", "2"), ("'quiz 10'", "3"), ("final", "4")):
        assert run(f"{SCORE} --column {wanted}", path).column("n_correct") == [expected]
    run(f"{SCORE} --column QUIZ", path).refuses("matches 'quiz', 'Quiz'")
    run(f"{SCORE} --column 'quiz 1'", path).refuses("matches no column")


def test_more_markers_another_encoding_and_the_account(run, write):
    path = write("id,имя,correct\n1,Ж,болен\n1,Я,7\n".encode("cp1251"))
    outcome = run(f"{SCORE} --absent болен --encoding cp1251", path)
    assert outcome.column("имя") == ["Ж", "Я"]
    assert "1 scored, 1 absent" in outcome.err
    assert "Repeated in column 'id': '1'" in outcome.err


def workbook(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def test_a_workbook_with_one_clear_sheet(run, write):
    scores = [[], [None, "id", "Score"], [None, "007", 15], [None, 20270001234, 7.0]]
    outcome = run(SCORE, write(workbook(Notes=[["Score", "is out of twenty"]], Marks=scores)))
    assert [(row["id"], row["known"]) for row in outcome.rows] == [
        ("007", "13.00"),
        ("20270001234", "3.01"),
    ]
    run(SCORE, write(workbook(Marks=[*scores, [None, "9", "#DIV/0!"]]))).refuses("Row 5", "#DIV/0!")


def test_a_workbook_with_two_candidates_needs_sheet(run, write):
    path = write(workbook(Midterm=[["id", "score"], [1, 15]], Final=[["id", "score"], [1, 7]]))
    run(SCORE, path).refuses("'Midterm', 'Final'", "--sheet")
    assert run(f"{SCORE} --sheet final", path).column("known") == ["3.01"]


@pytest.mark.parametrize("name", ["plain.ods", "plain.xls"])
def test_other_workbooks(run, name):
    assert run(SCORE, INPUTS / name).column("known") == KNOWN


def test_a_workbook_cut_short_or_with_a_stray_far_cell(run, write):
    data = workbook(Marks=[["id", "score"], [1, 15]])
    run(SCORE, write(data[: len(data) // 2])).refuses("damaged")
    stray = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(stray, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'"B2"', b'"XFD1048576"'))
    run(SCORE, write(stray.getvalue())).refuses("stray cell")


def test_formulas_without_a_value_are_not_absences_or_zeros(run, write):
    rows = [["id", "score"], [1, 15], [2, "=3+4"]]
    run(SCORE, write(workbook(Marks=rows))).refuses("Row 3", "Open the workbook")
    with xlsxwriter.Workbook("zeros.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number + 2, 3, row)
    run(f"{SCORE} zeros.xlsx").refuses("Row 5", "Open the workbook")


def test_an_array_formula_without_values(run):
    with xlsxwriter.Workbook("array.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["id", "score"])
        sheet.write_column("A2", [1, 2, 3])
        sheet.write_array_formula("B2:B4", "{=A2:A4+9}")
    run(f"{SCORE} array.xlsx --rows 3-4").refuses("Row 3", "Open the workbook")


def test_letters_count_a_worksheets_empty_columns(run, write):
    rows = [[None, "id", "x", "y", "z"], [None, 101, 1, 1, 0], [None, 102, 1, 0, 1]]
    path = write(workbook(Marks=rows))
    assert run("score --marks C:D --choices 4", path).column("n_correct") == ["2", "1"]


def test_a_cell_merged_down_belongs_to_each_examinee(run):
    with xlsxwriter.Workbook("merged.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("B2", ["class", "score"])
        sheet.write_column("C3", [15, 7, None, 20])
        sheet.merge_range("B3:B5", "9A")
        book.add_worksheet("Notes").write("A1", "Nothing yet")
    outcome = run(f"{SCORE} merged.xlsx")
    assert outcome.column("class") == ["9A", "9A", ""]
    assert "Sheets not read: 'Notes'" in outcome.err


def test_percentages_as_a_spreadsheet_stores_them(run, write):
    path = write(workbook(Marks=[["id", "result"], [1, 0.75], [2, 1]]))
    run("report --column result --out-of 100", path).refuses("maximum of 1")
    assert run(f"{SCORE} --column result --out-of 1", path).column("n_correct") == ["15", "20"]


def test_parquet(run):
    pq.write_table(
        pa.table({"id": [2.0270001234e10, 2], "correct": [15, float("nan")]}), "c.parquet"
    )
    assert [(r["id"], r["known"]) for r in run(f"{SCORE} c.parquet").rows] == [
        ("20270001234", "13.00"),
        ("2", ""),
    ]


@pytest.mark.parametrize("frame", [pa.table, pd.DataFrame, pl.DataFrame, dict])
def test_data_frames_keep_their_types(frame):
    data = frame({"id": [7, 12], "name": ["A", "B"], "correct": [15, None]})
    table = pa.table(knownscore.score(data, items=20, choices=4))
    assert table["id"].to_pylist() == [7, 12]
    assert table["known_rounded"].to_pylist() == ["13.00", None]


def test_pandas_with_an_index_of_ids_and_text_among_numbers():
    data = pd.DataFrame({"correct": [15, "EX", None]}, pd.Index(["007", "012", "103"], name="id"))
    scored = knownscore.score(data, items=20, choices=4).to_pandas()
    assert list(scored.index) == ["007", "012", "103"]
    assert list(scored["score_status"]) == ["scored", "excused", "absent"]


def test_pandas_results_line_up_with_a_sorted_frame():
    data = pd.DataFrame({"id": [1, 2, None, 10**20], "score": [7, 15, None, 20]}, dtype=object)
    data = data.assign(band=pd.cut([1, 2, float("nan"), 9], 2)).sort_values(
        "score", ascending=False
    )
    scores = knownscore.score(data, items=20, choices=4)
    data["known"] = scores.to_pandas()["known_rounded"]
    assert data["known"].dropna().to_dict() == {0: "3.01", 1: "13.00", 3: "19.67"}
    assert scores.table["band"][0].as_py() == "(5.0, 9.0]"


def test_changing_a_frame_after_scoring_moves_nobodys_score():
    data = pd.DataFrame({"id": [1, 2], "score": [5, 15]})
    scores = knownscore.score(data, items=20, choices=4)
    data.iloc[:] = [[2, 15], [1, 5]]
    assert scores.to_pandas()[["id", "n_correct"]].to_numpy().tolist() == [[1, 5], [2, 15]]


def test_polars_categories_and_lists():
    data = pl.DataFrame(
        {"set": ["a", "b", "Class average"], "notes": [["x"], [], []], "score": [7, 15, 11]}
    )
    scores = knownscore.score(data.cast({"set": pl.Categorical}), items=20, choices=4)
    assert pl.DataFrame(scores)["set"].to_list() == ["a", "b"]


def test_shuffling_changes_no_score_and_score_lookup_and_the_book_agree(run, write):
    book = knownscore.load_table().to_pandas().query("n_items == 37 and n_choices == 3")
    expected = dict(zip(map(str, book["n_correct"]), book["known_rounded"], strict=True))
    for seed in range(3):
        rights = random.Random(seed).sample(list(expected), 38)
        path = write("id,correct\n" + "".join(f"s{x},{x}\n" for x in rights))
        for command in (f"score {path.name}", f"lookup {' '.join(rights)} --digits 2"):
            known = run(f"{command} --items 37 --choices 3").column("known")
            assert known == [expected[x] for x in rights]


@pytest.mark.parametrize(
    "text", ["id,Grade/10\n1,5\n2,10\n3,7.5\n", "name,Grade/10\nA,5\nB,10\nC,7.5\n"]
)
def test_someone_whose_points_are_the_others_mean_is_kept(run, write, text):
    assert run(f"{SCORE} --out-of 10", write(text)).column("n_correct") == ["10", "20", "15"]


def test_an_examinee_who_looks_a_little_like_a_summary_is_never_dropped(run, write):
    path = write("Ability,Code,correct\nAverage,S101,12\nHigh,S103,18\nLow,S104,9\n")
    assert len(run(f"{SCORE} --accept odd-row", path).rows) == 3
    path = write("id,name,score\n101,Ax,6\n102,Bx,9\n,Student D,7.5\n")
    run(f"{SCORE} --out-of 10", path).refuses("Row 4", "--rows")
    path = write("Schüler,correct\nStudent A,12\nStudent B,14\nStudent de C,\n")
    assert run(f"{SCORE} --id-column Schüler", path).column("score_status")[-1] == "absent"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Email,Score\nanonymous,12\nanonymous,14\n", None),
        ("id,Score\n101,12\nNA,14\nNA,9\n101,15\n", None),
        ("id,name,Score\n101,Ax,12\nNA,Bx,14\nNA,Cx,9\n101,Ax,15\n", ["", "14", "9", "15"]),
        ("ID number,Email address,Score\n,a@example.org,9\n,a@example.org,12\n", ["", "12"]),
        ("ID,Email,Score\n1,a@example.org,9\n2,a@example.org,12\n", ["", "12"]),
    ],
    ids=["anonymous", "missing", "missing beside names", "an unused column", "numbered responses"],
)
def test_only_a_real_id_makes_two_rows_one_person(run, write, text, expected):
    outcome = run(f"{SCORE} --repeats best", write(text))
    if expected:
        assert outcome.column("n_correct") == expected
    else:
        outcome.refuses("There is no id")
