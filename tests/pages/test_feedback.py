"""A sheet for each examinee."""

import io
import re
import zipfile
from random import Random

import pdfplumber
import pytest

import knownscore
from knownscore import limits

KEY = "item,key,choices\nQ1,A,4\nQ2,B,4\nQ3,C,4\nQ4,D,4\nQ5,void,4\n"
ANSWERS = (
    "id,name,Q1,Q2,Q3,Q4,Q5\n101,Student P,A,B,C,A,A\n102,Student F,A,B,AB,,A\n103,Student "
    "N,absent,,,,\n"
)
LINE = "feedback class.csv --key key.csv --blanks wrong --standard 50% --grades 1,6,10"


@pytest.fixture(autouse=True)
def files(write):
    write(KEY, "key.csv")
    write(ANSWERS)


def pages(file):
    with pdfplumber.open(file) as pdf:
        return [" ".join(page.extract_text(x_tolerance=1.5).split()) for page in pdf.pages]


def test_a_pass_a_narrow_fail_and_an_absence(run):
    assert run(f"{LINE} --title Biology -o sheets.pdf").status == 0
    passed, failed, absent = pages("sheets.pdf")
    assert all(
        words in passed
        for words in (
            "Biology",
            "Student P · 101",
            "You passed this multiple-choice test, with the grade 7",
            "3 right of 4",
        )
    )
    assert all(
        words in failed
        for words in (
            "You did not pass this multiple-choice test, with the grade 4",
            "3 right. You were 1 short",
            "The standard is to know 2 of the 4 items",
        )
    )
    assert "Q3 AB (as blank) Q4 blank Q5 A (void)" in failed
    assert ("recorded as absent" in absent, "pass" in absent) == (True, False)
    assert [page.count("Student") for page in (passed, failed, absent)] == [1, 1, 1]


def test_the_key_is_shown_only_on_request(run, write):
    run(f"{LINE} -o hidden.pdf")
    run(f"{LINE} --show-key -o shown.pdf")
    assert "Item You Q1 A Q2 B Q3 C Q4 A Q5" in pages("hidden.pdf")[0]
    assert "Q3 C C yes Q4 A D no" in pages("shown.pdf")[0]
    write("id,Q1,Q2\n1,1,0\n")
    run("feedback class.csv --marks Q* --choices 4 -o marks.pdf")
    assert "Q1" not in pages("marks.pdf")[0]


def test_a_zip_has_a_pdf_each_under_a_safe_and_distinct_name(tmp_path):
    ids = ["../a", "A", "a", "CON", "x/y", "x\\y", "Éé", "", "z" * 300]
    data = {"id": ids, "name": [f"Person {i}" for i in range(9)], "correct": [15] * 9}
    knownscore.save(knownscore.feedback(data, items=20, choices=4), tmp_path / "s.zip")
    with zipfile.ZipFile(tmp_path / "s.zip") as archive:
        names = archive.namelist()
        assert names == [
            f"{stem}.pdf"
            for stem in (
                "a",
                "A_row-2",
                "a_row-3",
                "_CON",
                "x_y",
                "x_y_row-6",
                "Éé",
                "Person_7",
                "z" * 60,
            )
        ]
        for i, name in enumerate(names):
            (text,) = pages(io.BytesIO(archive.read(name)))
            assert (f"Person {i}" in text, text.count("Person"), "13.00 items known" in text) == (
                True,
                1,
                True,
            )


def test_a_pass_by_the_original_key_is_explained(run, write):
    write(KEY.replace("Q3,C", "Q3,D"), "new.csv")
    run(f"{LINE.replace('key.csv', 'new.csv')} --original-key key.csv -o s.pdf")
    touched, untouched, _ = pages("s.pdf")
    for words in ("You passed", "2 right of 4", "you had 3 right of 4: a pass"):
        assert words in touched
    assert "corrected" not in untouched


@pytest.mark.parametrize("extension", ["pdf", "zip"])
def test_each_sheet_shows_its_own_examinees_answers(run, write, extension):
    """Versions, absences and rows set aside each shift an examinee's place in some list."""
    generator, names = Random(20), [f"Q{i}" for i in range(1, 13)]
    keys = {version: generator.choices("ABCD", k=12) for version in "AB"}
    entries = [f"{v},{q},{a},4" for v in keys for q, a in zip(names, keys[v], strict=True)]
    write("\n".join(["version,item,key,choices", *entries]), "key.csv")
    lines, expected = [f"id,version,{','.join(names)}"], {}
    for id_, version in enumerate("BAABBABAAB", 101):
        answers = [
            a if generator.random() < 0.7 else generator.choice("ABCD") for a in keys[version]
        ]
        if id_ in (102, 105):
            lines.append(f"{id_},{version},absent" + "," * 11)
            expected[str(id_)] = []
        else:
            lines.append(f"{id_},{version},{','.join(answers)}")
            expected[str(id_)] = list(zip(names, answers, keys[version], strict=True))
    assert len({tuple(each) for each in expected.values() if each}) == 8
    lines.insert(1, f"Key,A,{','.join(keys['A'])}")
    lines.insert(5, "," * 13)
    write("\n".join(lines))
    outcome = run(f"feedback class.csv --key key.csv --show-key -o s.{extension}")
    assert "Set aside" in outcome.err
    if extension == "pdf":
        texts = pages("s.pdf")
    else:
        with zipfile.ZipFile("s.zip") as archive:
            texts = [pages(io.BytesIO(archive.read(f"{id_}.pdf")))[0] for id_ in expected]
    for (id_, answers), text in zip(expected.items(), texts, strict=True):
        assert text.startswith(f"Your result {id_} ")
        assert re.findall(r"(Q\d+) (\w) (\w) (?:yes|no)", text) == answers
        marks = ["yes" if given == key else "no" for _, given, key in answers]
        assert re.findall(r"Q\d+ \w \w (yes|no)", text) == marks
        assert (f"{marks.count('yes')} right of 12" if answers else "recorded as absent") in text


def test_the_limit(run, monkeypatch):
    monkeypatch.setattr(limits, "SHEETS", limits.SHEETS._replace(most=2))
    run(f"{LINE} -o s.pdf").refuses("2 feedback sheets")


@pytest.mark.parametrize(
    ("head", "cells", "heading"),
    [
        ("ID,Uwagi", ["501,Chyba ściągał", "502,Bardzo słaby"], "501"),
        ("ID,Tutor name", ["501,Tutor Ax", "502,Tutor Bx"], "501"),
        ("Tutor ID,Student ID,Name", ["901,501,Student A", "902,502,Student B"], "Student A · 501"),
        ("Name,Nummer begeleider", ["Student A,90011", "Student B,90012"], "Student A"),
        ("Tutor email,Email", ["t@x.org,a@x.org", "u@x.org,b@x.org"], "a@x.org"),
        (
            "Who did you study with?,What is your name?",
            ["Student B,Student A", "Student A,Student B"],
            "Student A",
        ),
        ("Tutor ID,Name", ["901,Student A", "901,Student B", "902,Student C"], "Student A"),
        (
            "Lab partner name,Student's name",
            ["Student B,Student A", "Student A,Student B"],
            "Student A",
        ),
    ],
    ids=[
        "a remark",
        "a tutor",
        "a tutor's id",
        "an unknown id",
        "a tutor's address",
        "a form",
        "a shared id",
        "someone else",
    ],
)
def test_only_the_examinees_own_name_heads_a_sheet(run, write, head, cells, heading):
    write(f"{head},score\n" + "".join(f"{each},15\n" for each in cells))
    run("feedback class.csv --items 20 --choices 4 -o s.pdf")
    assert pages("s.pdf")[0].startswith(f"Your result {heading} 15 right")


def test_where_two_columns_could_be_the_names_the_teacher_says_which(run, write):
    write("Mentor,Leerling,score\nMentor Ax,Leerling Ax,15\nMentor Bx,Leerling Bx,9\n")
    line = "feedback class.csv --items 20 --choices 4 -o s.pdf"
    run(line).refuses("--name-column")
    run(f"{line} --name-column leerling")
    assert pages("s.pdf")[0].startswith("Your result Leerling Ax 15 right")


def test_a_name_in_two_parts_under_unknown_headings(run, write):
    write("Nazwisko,Imię,score\nAxowa,Ala,15\nBxowy,Bo,15\n")
    line = "feedback class.csv --items 20 --choices 4 -o s.pdf"
    run(line).refuses("--name-column")
    run(f"{line} --name-column Nazwisko --name-column Imię")
    assert pages("s.pdf")[0].startswith("Your result Axowa Ala 15 right")


def test_an_id_under_an_unknown_heading_is_added_on_request(run, write):
    write("Name,Číslo,score\nStudent A,90011,15\nStudent B,90012,9\n")
    run("feedback class.csv --items 20 --choices 4 --id-column číslo -o s.pdf")
    assert pages("s.pdf")[0].startswith("Your result Student A · 90011 15 right")


def test_a_note_is_on_every_sheet_as_text(run):
    note = '#text(red)[Appeal] by *Friday* at $5 "sharp" \\ <b>'
    assert run(f"{LINE} -o sheets.pdf --note", note).status == 0
    assert [f"Note: {note}" in page for page in pages("sheets.pdf")] == [True] * 3
    run(f"{LINE} -o sheets.pdf --note", "x" * 501).refuses("500 characters in --note")
