"""The figures on feedback sheets, in class lists and beside a spreadsheet."""

import re
from fractions import Fraction as F
from hashlib import sha256
from pathlib import Path

import openpyxl
import pytest

import definition
from readback import prose_of, records

TWENTY = "--items 20 --choices 4"


@pytest.fixture
def sheets(run):
    def written(options):
        outcome = run(f"feedback class.csv {options} -o out.pdf")
        assert outcome.status == 0, outcome.err
        return prose_of("out.pdf")

    return written


@pytest.fixture
def about(run):
    def facts(line):
        outcome = run(f"{line} -o out.xlsx")
        assert outcome.status == 0, outcome.err
        return dict(openpyxl.load_workbook("out.xlsx")["About"].values)

    return facts


def test_the_figures_on_a_sheet(sheets, write):
    write("id,correct\n101,10\n102,17\n")
    text = sheets(f"{TWENTY} --standard 50% --pass-rule classical")
    for own, x in zip(text.split("102"), (10, 17), strict=True):
        chances = definition.posterior(20, F(1, 4), x)
        known = definition.rounded(definition.mean(chances))
        assert f"{x} right of 20. Allowing for lucky guesses, that is about {known} items" in own
        assert "you knew from {} to {} of these items".format(*definition.interval(chances)) in own
        assert f"Your classical score is {definition.rounded(F(4 * x - 20, 3))}." in own
    assert re.findall(r"You (passed|did not pass) .*?Pass mark: (.*?) The standard", text) == [
        ("did not pass", "13 right. You were 3 short."),
        ("passed", "13 right."),
    ]


@pytest.mark.parametrize("rule", ["likely", "score"])
def test_a_sheet_names_no_rule_and_has_no_classical_score_under_the_others(sheets, write, rule):
    write("id,correct\n101,13\n")
    text = sheets(f"{TWENTY} --standard 50% --pass-rule {rule}")
    assert "The standard is to know 10 of the 20 items." in text
    assert ("classical" in text, "rule" in text) == (False, False)


@pytest.mark.parametrize(
    ("blanks", "marks"),
    [
        (
            "wrong",
            [
                "A blank counts as wrong. Pass mark: 13 right. You were 3 short.",
                "A blank counts as wrong. Pass mark: 13 right. You were 7 short.",
            ],
        ),
        (
            "skip",
            [
                "Your score is based on the 13 that you attempted, and so is your pass mark. "
                "Pass mark: 11 right. You were 1 short.",
                "Your score is based on the 8 that you attempted, and so is your pass mark. "
                "No score can pass.",
            ],
        ),
    ],
)
def test_a_sheet_gives_the_mark_for_the_items_that_count(sheets, write, blanks, marks):
    """Of 13 attempted, 11 right has a classical score of 31/3, and 10 right has 9."""
    write("id,correct,left\n101,10,7\n102,6,12\n")
    text = sheets(
        f"{TWENTY} --blank-column left --blanks {blanks} --standard 50% --pass-rule classical"
    )
    assert re.findall(r"You left (\d+) blank. (.*?) The standard", text) == [
        ("7", marks[0]),
        ("12", marks[1]),
    ]
    assert ("reaches the standard (10.33); with 10, it doesn’t (9.00)" in text) == (
        blanks == "skip"
    )


@pytest.mark.parametrize("n", [7, 23, 61])
def test_every_answer_is_on_the_sheet_once_with_its_mark(sheets, write, n):
    key, given = ("ABCD" * n)[:n], ("ABCDABCCB" * n)[:n]
    names = [f"Q{i + 1}" for i in range(n)]
    write(f"id,{','.join(names)}\n101,{','.join(given)}\n")
    write(f"{','.join(names)}\n{','.join(key)}\n", "key.csv")
    text = sheets("--key key.csv --choices 4 --show-key")
    assert sorted(re.findall(r"(Q\d+) (\w) (\w) (yes|no)", text)) == sorted(
        (name, took, right, "yes" if took == right else "no")
        for name, took, right in zip(names, given, key, strict=True)
    )
    assert "Void" not in text
    assert "Version" not in text


def test_void_items_and_blanks_on_a_sheet(sheets, write):
    answers = ["A", "B", "C", "D", "A", "void", "void"]
    write("item,key\n" + "".join(f"Q{i + 1},{a}\n" for i, a in enumerate(answers)), "key.csv")
    write("id,Q1,Q2,Q3,Q4,Q5,Q6,Q7\n101,A,,BC,A,A,B,\n")
    text = sheets("--key key.csv --choices 4 --blanks wrong --show-key")
    assert "Q1 A A yes Q2 blank B no Q3 BC (as blank) C no Q4 A D no Q5 A A yes Q6 B (void)" in text
    assert "Q7 blank (void)" in text
    assert "Void: 2 items" in text


def test_each_sheet_has_its_own_version_and_answers(sheets, write):
    write("version,item,key\nA,Q1,A\nA,Q2,B\nB,Q1,C\nB,Q2,D\n", "key.csv")
    write("id,version,Q1,Q2\n101,B,C,A\n102,A,A,B\n103,B,C,D\n")
    text = sheets("--key key.csv --choices 4 --show-key")
    assert re.findall(r"(\d) right of 2 .*? Version (\w).*? Q2 (\w \w \w+)", text) == [
        ("1", "B", "A D no"),
        ("2", "A", "B B yes"),
        ("2", "B", "D D yes"),
    ]


def test_a_pass_at_the_mark_owes_nothing_to_an_original_key(run, write):
    write("id,correct\n" + "".join(f"P{x},{x}\n" for x in (12, 13, 14, 20)))
    text = run(f"score class.csv {TWENTY} --standard 50% --format text").out
    assert re.findall(r"(?m)^P.*% +(.*)$", text) == ["fail", "pass", "pass", "pass"]
    assert re.search(r"(?m) Result$", text)


def test_without_verdicts_a_list_says_only_who_has_no_score(run, write):
    write("id,correct\nP1,15\nP2,absent\nP3,excused\n")
    text = run(f"score class.csv {TWENTY} --format text").out
    assert re.findall(r"(?m)^P\d.* (\S+)$", text) == ["13.33", "absent", "excused"]


@pytest.mark.parametrize(
    ("size", "more"), [(3, []), (5_000, []), (5_001, ["1"]), (10_002, ["5,002"])]
)
def test_rows_that_are_not_on_the_screen_are_counted(run, write, size, more):
    write("id,correct\n" + "".join(f"P{i},15\n" for i in range(size)))
    text = run(f"score class.csv {TWENTY} --format text").out
    assert (text.count("13.33"), re.findall(r"And (\S+) more row", text)) == (
        min(size, 5_000),
        more,
    )


def test_columns_that_are_not_printed_are_counted(run, write):
    write("room,seat,tutor,year,name,id,correct\nr,s,t,y,Ana Lee,A101,15\n")
    assert run(f"score class.csv {TWENTY} --column correct -o out.html").status == 0
    assert "Ana Lee A101 15 13.00" in prose_of("out.html")
    assert "4 more columns of the input" in prose_of("out.html")


@pytest.mark.parametrize("lengths", [[40, 20], [*range(10, 18)], [*range(10, 19)]], ids=len)
def test_the_facts_of_tests_of_several_lengths(about, write, lengths):
    write("id,n,correct\n" + "".join(f"P{n},{n},9\n" for n in lengths))
    facts = about("score class.csv --items-column n --choices 4 --standard 50%")
    assert facts["Test"] == f"Tests of {min(lengths)} to {max(lengths)} items with 4 choices"
    marks = [
        f"{sum(not definition.meets('likely', n, F(1, 4), x, F(n, 2)) for x in range(n))} of {n}"
        for n in sorted(lengths)
    ]
    assert facts["Passing"].startswith(
        f"Pass marks: {', '.join(marks[:8])}{', and others' if marks[8:] else ''}. "
        f"Take the first of these. The standard is to know {min(lengths) // 2} of the "
    )
    assert "Standard" not in facts


def test_the_facts_of_one_test(about, write):
    write("id,correct\nP1,15\n")
    for line in ("score class.csv", "table"):
        facts = about(f"{line} {TWENTY} --standard 50% --grades 1,6,10")
        assert facts["Test"] == "20 items with 4 choices"
        assert facts["Passing"].startswith("Pass mark: 13 right. The standard is to know 10 of")
        assert "from 1 (worst) to 10 (best), and 6 passes" in facts["Grades"]
        assert not {"Passing", "Grades", "Standard"} & set(about(f"{line} {TWENTY}"))
    assert about(f"score class.csv {TWENTY} --standard 50%")["Standard"] == "10 items known (50%)"


def test_the_facts_of_a_corrected_key(about, write):
    key = "item,key,choices\nQ1,A,4\nQ2,B,4\nQ3,C,4\nQ4,{},4\n"
    files = {
        "Input": write("id,Q1,Q2,Q3,Q4\nP1,A,B,C,B\nP2,A,B,D,A\n"),
        "Key": write(key.format("A"), "new.csv"),
        "Original key": write(key.format("D"), "old.csv"),
    }
    line = "score class.csv --key new.csv --standard 50%"
    assert "Corrected key" not in about(line)
    facts = about(f"{line} --original-key old.csv")
    assert "best result counts" in facts["Corrected key"]
    for role, path in files.items():
        assert facts[role] == f"{path.name}, SHA-256 {sha256(path.read_bytes()).hexdigest()}"


def test_a_spreadsheet_of_several_tests_tells_them_apart(about):
    line = "table --items 20,30 --choices 4"
    assert not {"Test", "Passing"} & set(about(line))
    assert [row["n_items"] for row in records("out.xlsx")] == ["20"] * 21 + ["30"] * 31
    assert "“likely”" in about(f"{line} --standard 50%")["Pass rule"]


def test_a_sheet_explains_its_grade(sheets, write):
    write("id,correct\n101,20\n")
    text = sheets(f"{TWENTY} --standard 50% --grades 1,6,10")
    assert "You passed this multiple-choice test, with the grade 10" in text
    assert "Grades run from 1 (worst) to 10 (best), and 6 passes." in text
    assert "straight lines" not in text


def test_a_test_is_named_from_its_key(sheets, about, write):
    write("item,key\nQ1,A\nQ2,A|B\nQ3,AC\nQ4,D\nQ5,void\n", "key.csv")
    write("id,Q1,Q2,Q3,Q4,Q5\n101,A,B,AC,D,A\n")
    name = "4 items with 4 choices; Q2 accepts two answers; Q3 is select-all"
    assert f"The test: {name}." in sheets("--key key.csv --choices 4")
    assert about("score class.csv --key key.csv --choices 4")["Test"] == name


def test_a_correction_is_told_once_for_all_versions(run, write):
    key = (
        "version,item,key,choices,same_as,order\nA,Q1,{},4,,\nA,Q2,{},4,,\nA,Q3,{},4,,\n"
        "B,Q1,,4,Q3,ABCD\nB,Q2,,4,Q1,DCBA\nB,Q3,,4,Q2,ABCD\n"
    )
    write(key.format("A", "B", "C"), "old.csv")
    write(key.format("A|B", "void", "D"), "new.csv")
    write("id,version,Q1,Q2,Q3\n101,A,A,B,C\n102,B,D,C,A\n")
    assert (
        "Q1 in version A (Q2 in version B) now accepts A or B. Q2 in version A (Q3 in version B) "
        "was dropped. Q3 in version A (Q1 in version B) now accepts D, not C. "
        "1 examinee has more right answers. 1 examinee has fewer right answers, "
        "and keeps their earlier result if it was better. 1 examinee gained a pass. 1 examinee "
        "passes only by the original key. Nobody has a lower result than under old.csv.\n"
    ) in run("score class.csv --key new.csv --original-key old.csv --pass-mark 2").err


def test_a_class_list_counts_its_results_and_marks_those_that_need_a_look(run, write):
    write("id,correct\nP1,absent\nP2,5\nP3,13\nP4,excused\nP5,20\nP6,absent\n")
    run(f"score class.csv {TWENTY} --standard 50% -o out.html")
    assert "2 passed, 1 failed, 2 absent, 1 excused Pass mark: 13 right." in prose_of("out.html")
    marked = re.findall("<mark>(.*?)</mark>", Path("out.html").read_text("utf-8"))
    assert marked == ["absent", "fail", "excused", "absent"]


@pytest.mark.parametrize(
    ("text", "who"),
    [
        ("room,id,correct\nnorth,A101,15\nnorth,A102,12\n", "A101"),
        ("room,name,correct\nnorth,Ana Lee,15\nnorth,Bo Chan,12\n", "Ana Lee"),
    ],
    ids=["an id", "a name"],
)
def test_a_sheet_says_whose_it_is(sheets, write, text, who):
    write(text)
    found = sheets(f"{TWENTY} --column correct")
    assert (who in found, "north" in found) == (True, False)
