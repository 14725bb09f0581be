"""Nobody is lost or invented, no classmate moves a mark, and no advice misleads."""

import csv
import shlex
import shutil
from pathlib import Path

import pytest
from rich.cells import cell_len

import knownscore
from awkward_classes import OFFER, tally
from conftest import INPUTS, right

KEYED = "--key BADCCABDACDB --choices 4 --blanks wrong"
TWELVE = "--items 12 --choices 4"
CLASS = "4 8 7 6 8 9 10 11 11 10 11 11 10 11"
TWO_AWAY = "4 8 7 6 - 9 10 11 11 - 11 11 10 11"


@pytest.fixture(autouse=True)
def inputs(tmp_path):
    shutil.copytree(INPUTS / "promises", tmp_path, dirs_exist_ok=True)


def test_the_promises_hold_for_awkward_classes(tmp_path):
    counts, faults = tally(range(250), tmp_path)
    assert not faults
    assert counts["ordinary stopped"] <= 0.01 * counts["ordinary"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "unheaded-blanks.csv --key unheaded-blanks-key.csv --blanks wrong",
            "3 5 5 6 4 7 5 10 4 5",
        ),
        ("unheaded.csv --key BBCDAADCBBDD --choices 4 --blanks wrong", "8 11 10 4 9 9 7 11"),
        (f"plickers.csv {KEYED}", TWO_AWAY),
        (f"plickers.csv {KEYED} --rows 7-20", TWO_AWAY),
        (
            "gradescope-bubbles.csv --key gradescope-bubbles-key.csv --choices 4 --blanks wrong",
            CLASS,
        ),
        (f"brightspace.csv {TWELVE}", "4 8 7 6 - 9 10 11 11 10 11 11 10 11"),
        (f"brightspace.csv {TWELVE} --column E:E", "4 8 7 6 - 9 10 11 11 10 11 11 10 11"),
        ("q1.csv --key q01-key.csv --choices 4 --blanks wrong", CLASS),
        ("percent-first.csv --items 5 --choices 5", "4 5 3 4"),
        ("percent-first.csv --items 5 --choices 5 --out-of 100", "4 5 3 4"),
        ("forename.csv --items 40 --choices 4 --repeats best", "30 25 15 22"),
        ("bar-in-text.csv --key bar-in-text-key.csv --blanks wrong", "1 3 2 3 1 2 2 3 2 2 2 2 2 3"),
    ],
)
def test_read_at_once(run, line, expected):
    assert right(run(f"score {line}")) == expected


@pytest.mark.parametrize(
    ("line", "words", "way", "expected"),
    [
        (f"plickers.csv {TWELVE} --column Correct", ["row 11", "row 16"], "--absent 0", TWO_AWAY),
        ("footer.csv --items 24 --choices 3", ["Row 7", "Row 8"], "--rows 2-6", "20 14 22 9 18"),
        ("late-absentee.csv --items 40 --choices 4", ["Row 5"], "--rows 2-5", "30 22 25 -"),
        (
            "second-attempt.csv --marks 'Frage *' --choices 4 --blanks wrong",
            ["Row 5, 10", "no id and no name"],
            "--rows 2-4,6-9,11-17",
            "4 8 1 6 8 9 5 11 11 10 11 11 10 11",
        ),
        (
            "moodle-two-means.csv --items 10 --choices 4 --column Оценка/10,00",
            ["Row 9"],
            "--rows 2-8",
            "5 9 5 10 5 6 6",
        ),
    ],
)
def test_a_stop_and_the_way_through(run, line, words, way, expected):
    stop = run(f"score {line}")
    stop.refuses(*words, way.split()[0])
    assert stop.err.count("Check “") == 1
    assert [" ".join(each) for each in OFFER.findall(stop.err)] in ([], [way[2:]])
    assert right(run(f"score {line} {way}")) == expected


def test_rows_leaves_the_header_where_it_is(run):
    assert run(f"score plickers.csv {KEYED} --rows 7-20").column("First name")[0] == "Ada"
    run(f"score plickers.csv {KEYED} --rows 3-20").refuses("row 3, the header")


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n101,Ax,B,,,D\n102,Bx,B,A,C,D\n103,Cx,A,A,C,\n",
        "Nro,Nimi,,,,,,\n101,Ax,B,,,D,,\n102,Bx,B,A,C,D,,\n103,Cx,A,A,C,,,\n",
        "name,Answers,,,,\nAx,B,,,D,\nBx,B,A,C,D,\nCx,A,A,C,,\n",
        "Quiz 4\nname,Group,,,,\nAx,A,B,,,D\nBx,B,B,A,C,D\nCx,A,A,A,C,\n",
    ],
    ids=["a short header", "foreign", "one heading", "beside a group"],
)
def test_unheaded_answers(run, write, text):
    assert right(run("score --key BACD --choices 4 --blanks wrong", write(text))) == "2 4 2"


def test_a_key_row_under_unheaded_answers(run, write):
    write("id,name,Answers,,,\n,KEY,B,A,C,D\n101,Ax,B,B,B,D\n102,Bx,B,A,C,D\n")
    assert right(run("score class.csv --key class.csv --choices 4")) == "2 4"


def test_a_file_without_a_header_needs_rows(run, write):
    write("101,Ax,B,,,\n102,Bx,B,A,C,D\n103,Cx,A,A,C,D\n")
    line = "score class.csv --key BACD --choices 4 --blanks wrong"
    run(line).refuses("no header")
    assert right(run(f"{line} --rows 1-3")) == "1 4 3"


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("101,Ax,7\nid,name,score\n102,Bx,9\n103,Cx,4\n", TWELVE),
        ("Ax,B,A,A\nName,Q1,Q2,Q3\nOx,B,A,C\nPx,A,A,C\n", "--key BAC --choices 4"),
        ("Ax,B,,\nName,,,\nOx,B,A,C\nPx,A,A,C\n", "--key BAC --choices 4 --blanks wrong"),
        ("id,Grade/10\n101,5\n102,10\n,7.5\n", "--items 20 --choices 4 --out-of 10"),
        (
            "Ax,Lyon,Bari\nBx,Paris,Rome\nCx,Paris,Rome\nDx,Paris,Rome\nEx,Lyon,Bari\n",
            "--key words.csv",
        ),
    ],
    ids=["a sorted header", "sorted answers", "unheaded", "points at the mean", "wrong words"],
)
def test_no_paper_is_left_out_in_silence(run, write, text, options):
    write("item,key,choices\n1,Paris,3\n2,Rome,3\n", "words.csv")
    run(f"score {options}", write(text)).refuses("would be left out")


@pytest.mark.parametrize("footer", ["Top 10%,17", "N=4,4", "Exported on 2 May,", "Ortalama,17"])
def test_a_footer_is_doubted_by_its_shape(run, write, footer):
    write(f"Nro,Score\nS1,20\nS2,14\nS3,22\nS4,9\n{footer}\n")
    run("score class.csv --items 24 --choices 3").refuses("Row 6")


def test_a_zero_that_nothing_explains_is_a_score_and_is_counted(run, write):
    outcome = run(f"score {TWELVE}", write("id,score\n1,9\n2,0\n3,0\n"))
    assert right(outcome) == "9 0 0"
    assert "2 examinees scored 0. If 0 marks an absence, add --absent 0." in outcome.err
    assert "--absent" not in run("score --items 9 --choices 4 class.csv").err


def test_absent_0_is_not_offered_for_a_paper_with_an_answer(run, write):
    header = "id,score," + ",".join(f"Q{i}" for i in range(1, 9))
    write(f"{header}\n1,3,A,B,C,D,,,,\n2,4,A,B,C,A,,,,\n3,0,B,,,,,,,\n")
    outcome = run("score class.csv --items 4 --choices 4")
    assert "--absent 0" not in outcome.err


def test_only_canvas_own_test_student_is_dropped(run, write):
    head = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7701)\nAx,1,S1,ax,A,7\n"
    line = f"score class.csv {TWELVE} --column Quiz"
    write(f'{head}"Student, Test",2,S2,ts,A,9\n')
    assert right(run(line)) == "7 9"
    write(f'{head}"Student, Test",2,,{"ab" * 20},A,9\n')
    assert right(run(line)) == "7"


def test_a_stray_letter_case_moves_no_other_mark(run, write):
    line = "--key genotypes-key.csv --blanks wrong"
    run(f"score genotypes.csv {line}").refuses("'aA'", "letter case")
    _, *rows = csv.reader(Path("genotypes.csv").read_text().splitlines()[:31])
    key = ["Aa", "Paris", "Rome", "Oslo"]
    expected = [str(sum(a == k for a, k in zip(row[1:], key, strict=True))) for row in rows]
    assert run(f"score genotypes.csv {line} --rows 2-31").column("n_correct") == expected


def test_letter_case_is_the_point_of_a_long_genotype(run, write):
    write("item,key,choices\nQ1,aabb,3\nQ2,Paris,3\n", "key.csv")
    path = write("id,Q1,Q2\n1,aabb,paris\n2,AaBb,Paris\n")
    assert right(run("score --key key.csv", path)) == "2 1"


def test_a_classmate_makes_no_wrong_answer_a_blank(run, write):
    write("item,key,choices\nQ1,plus,2\nQ2,Paris,3\n", "key.csv")
    rows = "id,Q1,Q2\n1,*,Paris\n" + "".join(f"{i},plus,Paris\n" for i in range(2, 60))
    for more in ("", "60,minus,Lyon\n61,minus,Lyon\n"):
        assert (
            run("score --key key.csv --blanks skip", write(rows + more)).rows[0]["n_blank"] == "0"
        )


def test_a_bar_that_could_be_meant_the_other_way(run, write):
    write("id,Q1,Q2\n1,P(A|B),Paris\n2,P(B),Lyon\n3,P(B),Nice\n")
    key = "item,key,choices\nQ1,{},3\nQ2,{},4\n"
    line = "score class.csv --key key.csv"
    write(key.format("P(A|B)", "Paris|Lyon"), "key.csv")
    run(line).refuses("\\|")
    write(key.format("P(A\\|B)", "Paris | Lyon"), "key.csv")
    run(line).refuses("take the spaces")
    write(key.format("P(A\\|B)", "Paris|Lyon"), "key.csv")
    assert right(run(line)) == "2 1 0"


def test_a_surname_merges_nobody(run, write):
    write(Path("forename.csv").read_text().replace("Forename", "Etunimi"))
    run("score class.csv --items 40 --choices 4 --repeats best").refuses("'Smith'", "--id-column")


@pytest.mark.parametrize(
    "key",
    ["Item,Difficulty\nQ1,1\nQ2,2\nQ3,1\nQ4,3\n", "Frage,Niveau\nQ1,A\nQ2,B\nQ3,A\nQ4,C\n"],
)
def test_an_unknown_heading_is_no_key(run, write, key):
    run("score difficulty.csv --choices 4 --key", write(key)).refuses("isn't headed as a key")


def test_spanish_names(run):
    lines = Path("spanish.csv").read_text("cp1252").splitlines()[1:]
    found = run("score spanish.csv --items 40 --choices 4").column("Last name")
    assert found[0] == "Muñoz"
    assert all(name in line for name, line in zip(found, lines, strict=True))


def test_true_and_false_among_four_choices(run):
    name = "key-row-true-false.csv"
    outcome = run(f"score {name} --key {name} --choices 4 --blanks wrong")
    assert (right(outcome), outcome.rows[0]["guess"]) == ("10 9 9 9 8 8", "2x2,8x4")


def test_a_row_for_each_item(run):
    line = "score item-rows.csv --key item-rows.csv --choices 5 --blanks wrong"
    run(line).refuses("a row for each item")


def test_a_stop_draws_the_file_in_python_too():
    with pytest.raises(knownscore.InputError) as caught:
        knownscore.score(INPUTS / "promises" / "footer.csv", items=24, choices=3)
    assert "rows='FIRST-LAST'" in str(caught.value)
    assert str(caught.value).splitlines()[-8:] == [
        "     A           B",
        "  1  ID          correct",
        "  2  1007        20",
        "  3  1008        14",
        "  …",
        "  6  1011        18",
        "  7  Class avg.  17",
        "  8  Max         22",
    ]


def test_an_excerpt_fits_a_terminal_and_keeps_a_users_text(write):
    head = ",".join(["id", "score", *(f"学生の名前 {i}" for i in range(60))])
    path = write(f"{head}\n1,5,\x1b[2J\n2,--out-of 3,\n")
    with pytest.raises(knownscore.InputError) as caught:
        knownscore.score(path, items=20, choices=4)
    error = caught.value
    assert (error.option, error.row, error.column) == (None, 3, "score")
    assert str(error).endswith(error.excerpt)
    assert "--out-of 3" in error.excerpt
    assert "BJ" in error.excerpt
    assert "\x1b" not in error.excerpt
    assert max(map(cell_len, error.excerpt.splitlines())) <= 100


@pytest.mark.parametrize("stem", ["Q", "The $5 question, part ", "A very long heading " * 20])
def test_an_offered_pattern_can_be_pasted_whole(run, write, stem):
    marks = [[1, 0, 2, 3], [0, 0, 2, 0], [1, 1, 2, 3], [1, 1, 0, 0]]
    head = ",".join(f'"{stem}{i}"' for i in range(1, 5))
    rows = "".join(f"{i},{sum(m)},{','.join(map(str, m))}\n" for i, m in enumerate(marks, 101))
    write(f"id,score,{head}\n{rows}")
    offers = dict(OFFER.findall(run("score class.csv --items 7 --choices 4").err))
    assert offers["marks"][0] == offers["marks"][-1] == '"'
    pasted = " ".join(f"--{name} {value}" for name, value in offers.items())
    assert len(shlex.split(pasted)) == 2
    assert right(run(f"score class.csv --choices 4 {pasted} --accept weights")) == "3 1 4 2"


FIVE = "--key ABCDA --choices 4 --blanks wrong"
PAPERS = "Bx,A,B,C,D,A\nCx,A,B,C,D,B\nDx,A,C,C,D,A\n"
NAMED = f"Name,Q1,Q2,Q3,Q4,Q5\n{PAPERS}"


@pytest.mark.parametrize(
    ("text", "options", "rows", "expected"),
    [
        (f"Ax,BLANK,BLANK,BLANK,D,A\n{PAPERS}", FIVE, "1-4", "2 5 4 4"),
        (f"Ax,9,9,9,D,A\n{PAPERS}", f"{FIVE} --blank-code 9", "1-4", "2 5 4 4"),
        (f"Ax,AB,*,CD,D,A\n{PAPERS}", FIVE, "1-4", "2 5 4 4"),
        ("Ax,sick\nBx,9\nCx,7\n", f"{TWELVE} --column B:B --absent sick", "1-3", "- 9 7"),
        ("Name,2024\nAx,9\nBx,7\n", f"{TWELVE} --column B:B", "2-3", "9 7"),
        ("Details,25\nName,Score\nOx,9\nPx,7\n", TWELVE, "3-4", "9 7"),
        ("id,score\n101,9\n102,7\nSnitt,8\n103,5\n104,7\nSnitt,6\n", TWELVE, "2-3,5-6", "9 7 5 7"),
        (NAMED.replace("Cx", "KEY,A,B,C,D,A\nCx"), FIVE, "2,4-5", "5 4 4"),
        ("Surname,First name,Score\nYläraja,,12\nAx,Ay,9\nBx,By,7\n", TWELVE, "3-4", "9 7"),
        ("Surname,First name,Score\nAx,Ay,9\nBx,By,7\nSnitt,,8\n", TWELVE, "2-3", "9 7"),
        (
            "id,name,Q1,Q2,Q3,Q4,Q5\n,,A,B,C,D,A\n1,Ax,A,B,C,D,B\n2,Bx,B,B,C,D,B\n",
            FIVE,
            "2-4",
            "5 4 3",
        ),
        (f"{NAMED}No. right,3,2,3,3,2\n", FIVE, "2-4", "5 4 4"),
        (
            "Name,Q1,Q2,Q3,Q4,Q5\nADA,A,B,C,A,B\nBEN,A,B,C,A,A\nKEY,A,B,C,D,A\n",
            FIVE,
            "2-4",
            "3 4 5",
        ),
    ],
)
def test_where_a_row_is_unclear_the_true_rows_settle_it(run, write, text, options, rows, expected):
    run(f"score {options}", write(text)).refuses()
    assert right(run(f"score {options} --rows {rows} class.csv")) == expected


def test_a_header_after_a_long_preamble(run, write):
    write("note,,,,,\n" * 70 + "Name,Q5,Q4,Q3,Q2,Q1\nAx,A,D,C,B,A\nBx,B,D,C,B,A\n")
    assert right(run(f"score class.csv {FIVE} --rows 72-73 --answers B:F")) == "5 4"


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("Name,Group,,,,\nAx,A,A,B,C,D\nBx,B,A,B,C,A\nCx,A,A,C,C,D\n", FIVE, "no run"),
        ("Name,Q1,Q2,Q3\nAx,0,1,1,1\nBx,0,0,1,1\n", "--marks Q* --choices 4", "more cells"),
        (
            "Class,Roll No,Score\n7A,1,9\n7A,2,7\n7B,1,8\n7B,2,5\n",
            f"{TWELVE} --repeats best",
            "start",
        ),
        ("ID,Score\n0,9\n0,7\n3,8\n", f"{TWELVE} --repeats best", "no id"),
    ],
    ids=["a group as an item", "a column past the header", "roll numbers", "id 0"],
)
def test_what_could_shift_or_merge_stops(run, write, text, options, words):
    run(f"score {options}", write(text)).refuses(words)


@pytest.mark.parametrize(
    "key",
    [
        "item,Format,Right one\n" + "".join(f"Q{i},A,(a) Sun\n" for i in range(1, 6)),
        "Difficulty\nA\nB\nC\nA\nA\n",
        "Item,Correct,Ans\n" + "".join(f"Q{i},3,A\n" for i in range(1, 6)),
    ],
)
def test_no_other_column_becomes_the_key(run, write, key):
    run(f"score {write(NAMED).name} --choices 4 --key", write(key, "key.csv")).refuses("--key")


def test_logins_that_are_all_hashes_drop_nobody(run, write):
    rows = "".join(f"{name},{i},,{str(i) * 32},A,7\n" for i, name in enumerate(["Ax", "Bx"], 1))
    write(f"Student,ID,SIS User ID,SIS Login ID,Section,Score\n{rows}")
    assert right(run(f"score class.csv {TWELVE}")) == "7 7"


def test_a_word_in_another_letter_case_is_never_wrong_in_silence(run, write):
    write("item,key,choices\nQ1,NULL,4\nQ2,Oxygen,4\n", "key.csv")
    write("Name,Q1,Q2\nAx,NULL,oxygen\nBx,null,Oxygen\n")
    run("score class.csv --key key.csv").refuses("letter-case", "'null'")
    assert right(run("score class.csv --key key.csv --accept letter-case")) == "2 1"


@pytest.mark.parametrize("slip", ["Cx,A,null,JOIN", "Cx,B,JOIN,null"])
def test_letter_case_is_checked_in_every_version(run, write, slip):
    write("version,item,key\nA,Q1,NULL\nA,Q2,JOIN\nB,Q1,JOIN\nB,Q2,NULL\n", "key.csv")
    write(f"Name,Version,Q1,Q2\nAx,A,NULL,JOIN\nBx,B,JOIN,NULL\n{slip}\n")
    run("score class.csv --key key.csv --choices 4").refuses("letter-case", "'null'")


def test_an_item_that_nobody_reached_is_still_an_item(run, write):
    write("Name,Score,Q1,Q2,Q3,Q4,Q5\nAx,4,1,1,1,1,\nBx,2,0,0,1,1,\nCx,3,0,1,1,1,\n")
    assert right(run("score class.csv --items 5 --choices 4")) == "4 2 3"


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("Name,Score,Result\nAx,9,Pass\nBx,0,Fail\nCx,8,Pass\nDx,7,Pass\n", 12),
        ("Name,Score,Q1a,Q1b,Q2,Q3,Q4,Q5\nAx,4,0,0,1,1,1,1\nBx,2,0,0,0,0,1,1\n", 6),
    ],
    ids=["a real 0", "items named in two ways"],
)
def test_a_hunch_offers_no_value(run, write, text, items):
    stop = run(f"score --items {items} --choices 4", write(text))
    stop.refuses("Check")
    assert not OFFER.findall(stop.err)


def test_a_paper_that_is_still_being_graded_is_not_failed(run, write):
    text = "name,id,Total Score,Status\nAx,1,9.0,Graded\nBx,2,2.0,Ungraded\n"
    run(f"score {TWELVE}", write(text)).refuses("ungraded", "Row 3")
    outcome = run(f"score {TWELVE}", write(text.replace("2.0", "pending")))
    assert outcome.column("score_status") == ["scored", "pending"]


def test_numbered_topics_leave_the_names_their_headings(run, write):
    write("name,id,Why?,Who?,How?\n,,Unit 1,Unit 2,Unit 3\nAx,1,A,B,C\nBx,2,A,B,D\n")
    outcome = run("score class.csv --key ABD --choices 4")
    assert (outcome.column("name"), right(outcome)) == (["Ax", "Bx"], "2 3")
