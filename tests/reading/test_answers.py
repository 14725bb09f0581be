"""Answers and a key."""

import random
from fractions import Fraction as F

import pytest

import definition
import knownscore
from conftest import INPUTS, named_by_words

KEY = "item,key,choices\nQ1,A,4\nQ2,B,4\nQ3,C,4\n"


@pytest.fixture
def score(run, write):
    def command(answers, key=KEY, options="--blanks wrong"):
        write(key, "key.csv")
        return run(f"score --key key.csv {options}", write(answers))

    return command


def test_the_sample_needs_blanks_and_then_gives_its_figures(run):
    files = ("--key", INPUTS / "answers-key.csv", INPUTS / "answers.csv")
    run("score", *files).refuses("--blanks wrong", "--blanks skip")
    outcome = run("score --blanks skip", *files)
    assert outcome.column("n_correct") == ["4", "3", "2", "0", ""]
    assert outcome.column("n_blank") == ["0", "0", "2", "1", ""]
    assert outcome.column("known") == ["3.57", "2.24", "1.71", "0.00", ""]
    assert outcome.column("score_status")[-1] == "no_answers"
    assert list(outcome.rows[0].values())[-6:] == ["4", "", "1x2,3x4", "uniform", "0.95", "skip"]


@pytest.mark.parametrize("prior", ["uniform", "beta:2,3"])
def test_skip_scores_the_attempted_items_against_the_whole_standard(prior):
    rng, choices = random.Random(1), [2, 2, 3, 4, 4, 5]
    key = {"item": list("UVWXYZ"), "key": ["A"] * 6, "choices": choices}
    sheets = [[rng.choice(["A", "A", "B", ""]) for _ in choices] for _ in range(60)]
    data = dict(zip(key["item"], map(list, zip(*sheets, strict=True)), strict=True))
    rows = knownscore.score(
        data, key=key, blanks="skip", standard="25%", prior=prior
    ).table.to_pylist()
    for sheet, row in zip(sheets, rows, strict=True):
        ps = [F(1, a) for a, mark in zip(choices, sheet, strict=True) if mark]
        weights = None if prior == "uniform" else definition.beta_prior(len(ps), 2, 3)
        chances = definition.mixed_posterior(ps, sheet.count("A"), weights)
        assert row["known"] == float(definition.mean(chances))
        assert (row["known_low"], row["known_high"]) == definition.interval(chances)
        assert row["passed"] == (definition.mean(chances) >= F(3, 2) or sum(chances[2:]) >= 0.5)
        assert row["p_meets_standard"] == float(sum(chances[2:]))


def test_a_count_of_blanks(run, write):
    path = write("id,correct,blank\n1,21,19\n2,25,0\n3,0,40\n4,,\n")
    command = "score --items 40 --choices 4 --blank-column blank"
    run(command, path).refuses("--blanks")
    assert run(f"{command} --blanks skip", path).column("known") == ["20.67", "19.67", "0.00", ""]
    run("score --mix 20x2,20x4 --blank-column blank --blanks skip", path).refuses("which items")
    run(f"{command} --blanks skip", write("id,correct,blank\n1,22,19\n")).refuses("Row 2", "add up")


def test_letters_digits_case_double_marks_and_absences(score):
    outcome = score(
        'id,q1,q2,q3\n1,a, B ,c\n2,1,2.0,4\n3,"A,B",13,C\n4,ABS,,\n5,EX,EX,EX\n6,AB,,\n'
    )
    assert outcome.column("n_correct") == ["3", "2", "1", "", "", "0"]
    assert outcome.column("n_blank") == ["0", "0", "2", "", "", "3"]
    assert outcome.column("score_status")[3:] == ["absent", "excused", "scored"]


def test_true_false_blank_codes_and_the_teachers_own_sheet(score):
    key = "item,key,choices\n1,T,2\n2,false,2\n3,2,3\n"
    outcome = score(
        "id,1,2,3\nKEY,T,F,2\n7,true,F,0\n8,f,f,2\n", key, "--blanks wrong --blank-code 0"
    )
    assert outcome.column("n_correct") == ["2", "2"]
    assert "row 2 ('KEY')" in outcome.err


@pytest.mark.parametrize(
    "rows", ["name\nKEY\nKey", "id,name\n,ANSWER KEY\n1,Key", "id,name\n0000,KEY\n1,Key"]
)
def test_a_key_row_is_set_aside_and_compared(score, rows):
    header, *others = rows.split("\n")
    outcome = score("\n".join([f"{header},Q1,Q2,Q3", *(f"{row},A,B,D" for row in others)]))
    assert outcome.column("name") == ["Key"]
    assert "differs from --key on Q3" in outcome.err


def test_a_first_sheet_without_a_name_is_kept(score):
    assert score("Q1,Q2,Q3,comment\nBCD,B,C,\nA,B,C,x\n").column("n_correct") == ["2", "3"]


@pytest.mark.parametrize("key", ["Question,Answer\nQ1,A\nQ2,B\n", "name,Q1,Q2\nKEY,A,B\n"])
def test_other_shapes_of_key(score, key):
    assert score("id,Q1,Q2\n1,A,C\n", key, "--choices 4").column("n_correct") == ["1"]


@pytest.mark.parametrize(
    ("answers", "key", "words"),
    [
        ("id,Q1,Q2,Q3\n1,A,E,C\n", KEY, ["Row 2", "'Q2'", "'E'", "A to D"]),
        ("id,Q1,Q2,Q3\n1,A,0,C\n", KEY, ["'0'", "--blank-code"]),
        ("id,Q1,Q2\n1,A,B\n", KEY, ["none for 'Q3'"]),
        ("id,Q1,Q2,Q3,Q4\n1,A,B,C,D\n", KEY, ["no answer for 'Q4'"]),
        ("id,Q1,Q2,Q3,q3\n1,A,B,C,D\n", KEY, ["More than one column"]),
        ("id,Q1,Q2,Q3\n1,A,absent,C\n", KEY, ["Row 2", "also marked absent"]),
        ("id,Q1\n1,A\n", "item,key,choices\nQ1,A|B,2\n", ["every choice", "void"]),
        ("id,Q1\n1,A\n", "item,key,choices\nQ1,E,4\n", ["Row 2", "'E'"]),
        ("id,Q1\n1,A\n", "item,key,choices\nQ1,void,4\n", ["Every item is void"]),
        ("id,Q1\n1,A\n", "item,key,choices\nQ1,A,4\nq1,B,4\n", ["Row 3", "of its own"]),
        ("id,Q1\n1,A\n", "item,key\nQ1,A\n", ["--choices"]),
        ("id,Q1\n1,A\n", "Who,What,When\nsome,other,table\nof,plain,words\n", ["item,key,choices"]),
        ("id,name,Q1,Q2,Q3\n7,ANSWER KEY,A,B,C\n8,Key,A,B,C\n", KEY, ["odd-row", "Row 2"]),
        ("id,Version,Q1,Q2,Q3\n1,A,A,B,C\n2,B,C,B,A\n", KEY, ["'Version'", "versions"]),
        ("name,Q1,Q2,Q3\nKEY A,A,B,C\nKEY B,C,B,A\nD,A,A,A\n", KEY, ["different keys"]),
    ],
    ids=named_by_words,
)
def test_refusals_name_the_cause(score, answers, key, words):
    score(answers, key).refuses(*words)
