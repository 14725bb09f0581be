"""A scored class: skipped blanks, repeated attempts, a corrected key and the pass line."""

from fractions import Fraction as F

import pandas as pd
import pytest

import definition
import knownscore

TWENTY = "--items 20 --choices 4"
REPORT = {"choices": 4, "resamples": 200}


def known(n, x, p=F(1, 4)):
    return definition.mean(definition.posterior(n, p, x))


def mark(n, standard, rule="likely"):
    return next((x for x in range(n + 1) if definition.meets(rule, n, F(1, 4), x, standard)), None)


def sheet(*papers):
    """Each paper is a string of answers, with a dash for a blank."""
    return {f"Q{i + 1}": list(column) for i, column in enumerate(zip(*papers, strict=True))}


@pytest.mark.parametrize("rule", ["likely", "score", "classical"])
def test_skipped_blanks_leave_a_shorter_test_with_the_same_standard(rule):
    cases = [(blank, x) for blank in range(9) for x in range(9 - blank)][::-1]
    data = {"blank": [blank for blank, _ in cases], "correct": [x for _, x in cases]}
    options = {"blank_column": "blank", "blanks": "skip", "standard": "50%", "pass_rule": rule}
    rows = knownscore.score(data, items=8, choices=4, **options).table.to_pylist()
    for (blank, x), row in zip(cases, rows, strict=True):
        assert (row["n_blank"], row["known"], row["pass_mark"], row["passed"]) == (
            blank,
            float(known(8 - blank, x)),
            mark(8 - blank, 4, rule),
            definition.meets(rule, 8 - blank, F(1, 4), x, 4),
        )
        assert row["formula_score"] == float(x - F(8 - blank - x, 3))


@pytest.mark.parametrize(
    ("grades", "expected"),
    [("0,6,10", "10 8 6 5 3 0"), ("A=100%,B=75%,C=50%,F", "A B C F F F")],
    ids=["scale", "bands"],
)
def test_skipped_blanks_are_graded_against_the_whole_test(grades, expected):
    """The classical scores are 8, 6, 4, 11/3, 2 and −1/3, against a standard of 4."""
    data = {"blank": [0, 2, 4, 3, 6, 7], "correct": [8, 6, 4, 4, 2, 0]}
    options = {"blank_column": "blank", "blanks": "skip", "pass_rule": "classical"}
    table = knownscore.score(
        data, items=8, choices=4, standard="50%", grades=grades, **options
    ).table
    assert table["grade"].to_pylist() == expected.split()


def test_in_a_mix_it_matters_which_items_were_skipped(run, write):
    write("item,key,choices\nQ1,A,2\nQ2,A,2\nQ3,A,5\nQ4,A,5\n", "key.csv")
    write("id,Q1,Q2,Q3,Q4\n1,,A,A,B\n2,A,B,A,\n3,,,A,A\n4,A,A,,\n5,A,A,A,B\n")
    attempted = [("255", 2), ("225", 2), ("55", 2), ("22", 2), ("2255", 3)]
    outcome = run("score class.csv --key key.csv --blanks skip")
    assert outcome.column("n_blank") == ["1", "1", "2", "2", "0"]
    assert outcome.column("known") == [
        definition.rounded(
            definition.mean(definition.mixed_posterior([F(1, int(a)) for a in choices], x))
        )
        for choices, x in attempted
    ]


@pytest.mark.parametrize(
    ("repeats", "kept"), [("best", [1, 2, 6]), ("last", [3, 4, 6]), ("all", [0, 1, 2, 3, 4, 6])]
)
def test_which_attempt_counts(run, write, repeats, kept):
    """Of equal attempts the last counts, and an absence never does."""
    write("id,correct\n7,17\n8,14\n7,17\n8,13\n7,9\n7,absent\n9,11\n")
    statuses = run(f"score class.csv {TWENTY} --repeats {repeats}").column("score_status")
    assert [row for row, status in enumerate(statuses) if status == "scored"] == kept
    assert statuses[5] == "absent"


@pytest.mark.parametrize(
    ("attempts", "standard"),
    [
        ("7,20,18\n7,40,30", ""),
        ("7,20,18\n7,40,30", "--standard 50%"),
        ("7,40,20\n7,10,5", ""),
        ("7,40,30\n7,20,19", "--standard 21"),
    ],
    ids=["the larger share", "both pass", "the same share right", "a pass before a larger share"],
)
def test_the_best_of_attempts_on_different_lengths(run, write, attempts, standard):
    write(f"id,n,correct\n{attempts}\n")
    outcome = run(f"score class.csv --items-column n --choices 4 --repeats best {standard}")
    assert outcome.column("score_status") == ["scored", "superseded"]


@pytest.mark.parametrize(
    "names",
    ["Ana Lee,Ana Lee", "Ana,Ana Lee", "Ana Lee,Ana", "Lee Ana,ana lee", ",Ana", "Ana,"],
)
def test_one_id_may_have_its_name_written_differently(run, write, names):
    write("id,name,correct\n101,{},9\n101,{},16\n102,Bo Chan,3\n".format(*names.split(",")))
    assert run(f"score class.csv {TWENTY} --repeats best").column("n_correct") == ["", "16", "3"]


@pytest.mark.parametrize(
    ("repeats", "right", "words"),
    [
        ("best", ["16", "3", ""], "The best attempt counts"),
        ("last", ["", "3", "9"], "The last attempt"),
    ],
    ids=["best", "last"],
)
def test_without_ids_attempts_go_by_name(run, write, repeats, right, words):
    write("name,correct\nAna Lee,16\nBo Chan,3\nAna Lee,9\n")
    outcome = run(f"score class.csv {TWENTY} --repeats {repeats} --name-column name")
    assert outcome.column("n_correct") == right
    assert f"'Ana Lee'. {words}" in " ".join(outcome.err.split())


def test_repeats_need_to_know_who_is_who(run, write):
    for heading in ("id", "name"):
        write(f"{heading},correct\nP1,9\nP2,16\n")
        assert run(f"score class.csv {TWENTY} --repeats best").column("n_correct") == ["9", "16"]
    write("correct\n9\n16\n")
    run(f"score class.csv {TWENTY} --repeats best").refuses("--id-column", "--name-column")


@pytest.mark.parametrize(("count", "ending"), [(1, "'1'."), (8, "'8'."), (9, "'8' and 1 more.")])
def test_repeated_ids_are_listed_and_counted(count, ending):
    ids = [str(i + 1) for i in range(count)]
    data = {"id": ["50", *ids, *ids], "correct": [15] * (2 * count + 1)}
    account = " ".join(knownscore.score(data, items=20, choices=4).account)
    assert f"{ending} Each row is scored on its own" in account


def test_what_a_correction_changed_is_counted():
    """Three right pass. Q4 goes from D to A."""
    papers = ["ABDA"] * 2 + ["ABCA"] * 3 + ["ABDD"] + ["ADDD"] * 3 + ["ABCB"] * 6 + ["ADDB"]
    scores = knownscore.score(
        sheet(*papers), key="ABCA", original_key="ABCD", choices=4, standard="50%"
    )
    assert scores.correction == {
        "keys": ["the original key"],
        "items": [{"item": "Q4", "original": "D", "earlier": ["D"], "key": "A"}],
        "more_right": 5,
        "fewer_right": 4,
        "most_gained": 1,
        "most_lost": 1,
        "newly_passed": 2,
        "passed_by_original": 1,
        "grades_rose": None,
        "grades_kept": None,
        "since_first": {"passed_before": 10, "newly_passed": 2, "grades_rose": None},
    }
    assert "12 passed and 4 did not." in scores.account


def test_a_correction_to_one_version(run, write):
    key = "version,item,key,choices\n" + "".join(
        f"{version},Q{i + 1},{answer},4\n"
        for version, answers in (("A", "ABCD"), ("B", "BADC"))
        for i, answer in enumerate(answers)
    )
    write(key, "old.csv")
    write(key.replace("B,Q4,C", "B,Q4,D"), "new.csv")
    write("id,version,Q1,Q2,Q3,Q4\n1,B,B,A,A,C\n2,A,A,B,C,D\n3,B,B,A,A,D\n4,A,A,B,A,A\n")
    outcome = run("score class.csv --key new.csv --original-key old.csv --standard 50%")
    assert outcome.column("passed") == ["true", "true", "true", "false"]
    assert "Q4 in version B now accepts D, not C. " in " ".join(outcome.err.split())


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--original-key ABCD --blanks wrong", "needs --standard"),
        ("--pass-mark 3 --blanks skip", "can't go with --blanks skip"),
    ],
    ids=["an original key without a verdict", "a fixed mark with skipped blanks"],
)
def test_options_that_cannot_go_together(run, write, options, words):
    write("id,Q1,Q2,Q3,Q4\n1,A,B,C,\n")
    run(f"score class.csv --key ABCA --choices 4 {options}").refuses(words)


def test_another_mark_would_also_apply_to_the_original_key():
    papers = sheet("ABCB", "ABDA", "ABDD", "ABDB", "ABCD", "ADDB")  # at best 3, 3, 3, 2, 4 and 1
    data = knownscore.report(papers, key="ABCA", original_key="ABCD", standard="50%", **REPORT).data
    assert [each["passed"] for each in data["borderline"]["would_pass"]] == [6, 5, 4, 1, 0]


@pytest.mark.parametrize(
    ("grades", "counts"),
    [
        ("0,5,10", [("0", 1), ("5", 3), ("8", 1), ("10", 2)]),
        ("10,5,0", [("10", 1), ("5", 3), ("2", 1), ("0", 2)]),
        ("A=100%,B=90%,C=50%,F", [("F", 1), ("C", 4), ("B", 0), ("A", 2)]),
    ],
    ids=["scale", "descending", "bands"],
)
def test_grades_are_counted_from_the_worst(grades, counts):
    data = {"correct": [40, 25, 34, 10, 25, 40, 25]}  # classical scores of 40, 20, 32 and 0
    options = {"standard": "50%", "pass_rule": "classical", "grades": grades}
    found = knownscore.report(data, items=40, **options, **REPORT).data["grades"]
    assert list(found.items()) == counts


def test_a_data_frame_gets_its_own_rows_back():
    frame = pd.DataFrame({"id": ["a", "b", "c"], "correct": [9, 15, 20]}, index=[7, 3, 5])
    result = knownscore.score(frame, items=20, choices=4).to_pandas()
    assert result[["id", "correct"]].equals(frame)
    assert result["known"].tolist() == [float(known(20, x)) for x in (9, 15, 20)]


def test_the_standards_own_band_passes_even_where_a_better_one_starts_with_it():
    """On the whole test A and B both need four right. Three of three is a B, for a score of 3."""
    data = {"blank": [0, 1, 0], "correct": [4, 3, 3]}
    options = {"blank_column": "blank", "blanks": "skip", "pass_rule": "classical"}
    table = knownscore.score(
        data, items=4, choices=2, grades="A=100%,B=75%,F", standard="75%", **options
    ).table
    assert table["grade"].to_pylist() == ["A", "B", "F"]
    assert table["passed"].to_pylist() == [True, True, False]
