"""--keep: a file to upload, and a list for the notice board."""

import random
import re
import shlex
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest

import definition
import knownscore
from readback import prose_of, records

SCORE = "score class.csv --items 20 --choices 4 --column correct --standard 50%"
GRADES = "--grades P=50%,F"
OPTIONS = {"items": 20, "choices": 4, "column": "correct", "standard": "50%"}
LONG = "Quiz 1, part B: what is 2*3? [Total Pts: 20 Score] |" + "1234567890" * 9


@pytest.fixture(autouse=True)
def gradebook(run, write):
    write(
        f'id,name,Grade,level,"{LONG}",correct\n'
        "012,Student A,x,B2,1,15\n9,Student B,y,C1,2,absent\n007,Student C,z,A1,3,7\n"
    )


@pytest.mark.parametrize("extension", ["csv", "xlsx", "json", "parquet"])
def test_every_data_format_has_just_these_columns_in_this_order(run, extension):
    run(f"{SCORE} {GRADES} --keep 'grade, id,n_items,known_rounded' -o out.{extension}")
    first, third = (
        definition.rounded(definition.mean(definition.posterior(20, Fraction(1, 4), right)))
        for right in (15, 7)
    )
    rows = records(f"out.{extension}")
    assert list(rows[0]) == ["grade", "id", "n_items", "known_rounded"]
    assert [(row["grade"], row["id"]) for row in rows] == [("P", "012"), ("", "9"), ("F", "007")]
    assert [float(rows[i]["known_rounded"]) for i in (0, 2)] == [float(first), float(third)]


@pytest.mark.parametrize(
    ("keep", "expected"),
    [
        ("grade,Grade", {"grade": "P", "Grade": "x"}),
        ("Grade_input", {"Grade": "x"}),
        ("level_input", {"level": "B2"}),
        ("level,level_input", {"level": "0.95", "level_input": "B2"}),
        (f"id,{LONG},grade", {"id": "012", LONG: "1", "grade": "P"}),
        ("Quiz*,ID", {LONG: "1", "id": "012"}),
        ("id:name,known_l*,id", {"id": "012", "name": "Student A", "known_low": "9"}),
        ("A:B", {"id": "012", "name": "Student A"}),
    ],
)
def test_what_an_entry_means(run, keep, expected):
    row = run(f"{SCORE} {GRADES} --keep {shlex.quote(keep)}").rows[0]
    assert list(row.items()) == list(expected.items())


def test_an_exam_files_list_and_pythons_can_hold_a_heading_with_commas(run):
    Path("exam.toml").write_text(f'keep = ["passed", "{LONG}"]')
    assert list(run(f"{SCORE} --exam exam.toml").rows[0]) == ["passed", LONG]
    table = knownscore.score("class.csv", keep=["passed", LONG], **OPTIONS).table
    assert table.to_pydict() == {"passed": [True, None, False], LONG: ["1", "2", "3"]}


@pytest.mark.parametrize("keep", ["id,nmae", "id,", "", 5, []])
def test_an_unknown_name_is_refused_with_those_that_exist(keep):
    with pytest.raises(knownscore.InputError, match=r"(?s)'name', 'Grade'.*known_low") as caught:
        knownscore.score("class.csv", keep=keep, **OPTIONS)
    assert caught.value.option == "keep"


def test_without_grades_the_gradebooks_own_grade_never_passes_for_ours(run, write):
    run(f"{SCORE} --keep id,grade").refuses("without --grades", "'Grade'")
    write("id,grade,correct\n1,year 7,15\n")
    assert run(f"{SCORE} --format text").out.count("year 7") == 1


def test_the_inputs_grade_stays_text_in_a_workbook(run, write):
    write("id,grade,correct\n1,A<B,15\n")
    run(f"{SCORE} --grades 1,5.5,10 --keep grade_input -o out.xlsx")
    assert records("out.xlsx") == [{"grade": "A<B"}]


def test_one_column_keeps_the_absentees_line(run):
    assert run(f"{SCORE} {GRADES} --keep grade").column("grade") == ["P", "", "F"]


ATTEMPTS = "id,correct\n11,15\n12,absent\n11,7\n12,14\n13,16\n13,absent\n14,absent\n14,absent\n"


@pytest.mark.parametrize(("repeats", "of_11"), [("best", "15"), ("last", "7")])
def test_an_upload_has_one_row_for_each_examinee(run, write, repeats, of_11):
    write(ATTEMPTS)
    line = f"{SCORE} --keep id,n_correct"
    rows = [tuple(row.values()) for row in run(f"{line} --repeats {repeats}").rows]
    assert rows == [("11", of_11), ("12", "14"), ("13", "16"), ("14", "")]
    assert run(f"{line} --repeats {repeats} --format text").out.count("\n11 ") == 1
    assert len(run(f"{line} --repeats all").rows) == 8
    run(line).refuses("'11'", "--repeats best")


def test_a_pandas_frame_keeps_its_index_and_types():
    frame = pd.DataFrame(
        {"id": [11, 11, 12], "room": pd.Categorical(["a", "b", "a"]), "correct": [7, 15, 3]},
        index=pd.Index(["x", "y", "z"], name="paper"),
    )
    scores = knownscore.score(frame, keep="passed,room,id", repeats="best", **OPTIONS)
    expected = frame.loc[["y", "z"]].assign(passed=[True, False])[["passed", "room", "id"]]
    pd.testing.assert_frame_equal(scores.to_pandas(), expected)


@pytest.mark.parametrize("extension", ["pdf", "html"])
def test_a_notice_board_has_everyones_grade_by_id_and_no_name(run, write, extension):
    rng = random.Random(1)
    rights = {id_: rng.choice([5, 18, "absent"]) for id_ in rng.sample(range(1000, 9999), 200)}
    rows = [f"{id_},Student {i},{right}\n" for i, (id_, right) in enumerate(rights.items())]
    write("id,name,correct\n" + "".join(rows) + rows[0])
    run(f"{SCORE} {GRADES} --repeats best --keep id,grade -o out.{extension}")
    text, grades = prose_of(f"out.{extension}"), {5: "F", 18: "P", "absent": "no score"}
    found = re.findall(r"\b(\d{4}) (P|F|no score)\b", text)
    expected = [(str(id_), grades[right]) for id_, right in sorted(rights.items())]
    assert (found if extension == "html" else sorted(found)) == expected
    assert found[0] == expected[0]
    assert "Student" not in text
    assert "right of 20" not in text


def test_too_many_columns_for_a_page(run):
    run(f"{SCORE} --keep * -o out.pdf").refuses("too wide", ".xlsx")


def test_the_sheets_and_a_narrowed_list_have_one_fingerprint():
    narrowed = knownscore.score("class.csv", keep="id,passed", **OPTIONS)
    sheets = knownscore.feedback("class.csv", note="Appeal by Friday.", **OPTIONS)
    assert narrowed.record.fingerprint == sheets.record.fingerprint


def test_a_list_without_names_has_only_the_fingerprint_of_the_record(run, write, tmp_path):
    write("id,name,score\n101,Student A,15\n102,Student B,9\n")
    line = "score class.csv --items 20 --choices 4 --standard 50% -o list.html --keep"
    for keep, is_named in (("id,passed", False), ("id,name,passed", True)):
        assert run(f"{line} {keep}").status == 0
        page = (tmp_path / "list.html").read_text("utf-8")
        assert ("SHA-256" in page, "Fingerprint" in page) == (is_named, True)


@pytest.mark.parametrize("heading", ["Student", "Kandidat"])
def test_an_upload_never_has_one_person_twice_whatever_the_heading(run, write, heading):
    write(f"{heading},score\n907,15\n102,9\n907,5\n555,12\n")
    line = f"score class.csv --items 20 --choices 4 --keep {heading},n_correct"
    run(line).refuses("'907'", "--repeats")
    best = run(f"{line} --repeats best --id-column {heading}")
    assert best.column("n_correct") == ["15", "9", "12"]


@pytest.mark.parametrize("keep", ["Candidate,known", "known,Candidate", "room,Candidate,known"])
def test_a_list_without_names_never_keeps_the_inputs_order(run, write, tmp_path, keep):
    write("Candidate,room,score\nc907,North,15\nc102,North,9\nc555,North,12\n")
    assert run(f"score class.csv --items 20 --choices 4 --keep {keep} -o l.html").status == 0
    page = (tmp_path / "l.html").read_text("utf-8")
    assert page.index("c102") < page.index("c555") < page.index("c907")
