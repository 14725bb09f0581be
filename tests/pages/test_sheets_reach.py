"""Each sheet reaches its own examinee."""

import io
import random
import zipfile

import pdfplumber
import pytest

from conftest import INPUTS

FORTY = "--items 40 --choices 4"


def sheets(run, line, *paths):
    outcome = run(f"feedback -o sheets.zip {line}", *paths)
    assert outcome.status == 0, outcome.err
    with zipfile.ZipFile("sheets.zip") as archive:
        files = {name: io.BytesIO(archive.read(name)) for name in archive.namelist()}
    found = {}
    for name, file in files.items():
        with pdfplumber.open(file) as pdf:
            found[name] = " ".join(pdf.pages[0].extract_text().split())
    return found


def test_the_attempt_that_counts_has_the_ids_file(run):
    found = sheets(run, f"{FORTY} --repeats best", INPUTS / "kinds" / "repeats-zip.csv")
    assert sorted(found) == ["1001.pdf", "1002.pdf", "1003.pdf", "1004.pdf"]
    assert "29 right of 40" in found["1001.pdf"]


@pytest.mark.parametrize("repeats", ["best", "last"])
def test_everyone_has_one_file_with_the_class_lists_result(run, write, repeats):
    rng = random.Random(3)
    rows = [(id_, rng.choice(["absent", *range(15, 35)])) for id_ in [*range(100, 110)] * 2]
    rows += [(110, "absent"), (110, "absent"), (111, "pending"), (111, "absent"), (112, 30)]
    write("id,Score\n" + "".join(f"{id_},{score}\n" for id_, score in rows))
    line = f"class.csv {FORTY} --standard 50% --grades 1,5.5,10 --repeats {repeats}"
    found = sheets(run, line)
    assert sorted(found) == [f"{id_}.pdf" for id_ in range(100, 113)]
    scored = {row["id"]: row for row in run(f"score {line}").rows if row["grade"]}
    for name, text in found.items():
        row = scored.get(name.removesuffix(".pdf"))
        assert ("You have no score" in text) == (row is None)
        if row:
            verdict = "passed" if row["passed"] == "true" else "did not pass"
            assert f"You {verdict} this multiple-choice test, with the grade {row['grade']}" in text
            assert f"{row['n_correct']} right of 40" in text
    assert "marked yet" in found["111.pdf"]


def test_a_partners_address_heads_no_sheet(run):
    found = sheets(run, FORTY, INPUTS / "kinds" / "partner-first.csv")
    assert "28 right of 40" in found["Ana_Silva.pdf"]
    assert not any("@" in name + text for name, text in found.items())


def test_a_column_that_may_not_be_the_examinees_own_is_a_question(run, write):
    write("Rank,Tunnus,Score\n1,x7,30\n2,y9,20\n")
    run(f"feedback class.csv {FORTY} -o sheets.zip").refuses("--id-column", "'Tunnus'")
    assert sorted(sheets(run, f"class.csv {FORTY} --id-column Tunnus")) == ["x7.pdf", "y9.pdf"]


def test_a_sheet_says_which_key_gave_its_grade(run, write):
    write("id,Q1,Q2,Q3,Q4,Q5,Q6\n101,A,A,A,A,A,B\n102,B,A,A,A,A,A\n")
    line = "class.csv --key BAAAAA --original-key AAAAAA --choices 4"
    found = sheets(run, f"{line} --standard 30% --grades 1,5.5,10")
    assert "Your result is by the original key" in found["101.pdf"]
    assert "Your result is by the corrected key" in found["102.pdf"]


def test_namesakes_never_get_the_same_heading(run, write):
    write("name,Score\nStudent A,30\nStudent B,25\nstudent  a,20\n")
    first, other, second = sheets(run, f"class.csv {FORTY}").values()
    assert "Student A · row 2 30 right" in first
    assert "Student B 25 right" in other
    assert "student a · row 4 20 right" in second
    assert "rows 2, 4 apart" in run(f"feedback class.csv {FORTY} -o sheets.pdf").err


def test_long_answers_count_in_the_limit(run, write, tmp_path):
    answers = ["x" * 80, "y" * 80]
    names = [f"Q{i}" for i in range(100)]
    write("item,key\n" + "".join(f"{name},{answers[0]}\n" for name in names), "key.csv")
    rows = [["id", *names], *([str(i), *[answers[i % 3 // 2]] * 100] for i in range(400))]
    write("\n".join(map(",".join, rows)))
    line = "feedback class.csv --key key.csv --choices 2 --show-key --accept key-misfit"
    run(f"{line} -o sheets.pdf").refuses("a long one counting as several", "--rows")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["class.csv", "key.csv"]
