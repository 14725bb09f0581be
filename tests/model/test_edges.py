"""Pass marks and grades at their limits: ties, the ends of a test, and figures on the line."""

from fractions import Fraction as F

import openpyxl
import pytest

import definition
from knownscore import build_table, lookup


def prose(outcome):
    assert outcome.status == 0, outcome.err
    return " ".join(outcome.out.split())


@pytest.mark.parametrize("rule", ["likely", "score", "classical"])
@pytest.mark.parametrize(("n", "p"), [(1, F(1, 2)), (2, F(1, 5)), (7, F(1, 3)), (9, F(2, 5))])
def test_the_pass_mark_for_every_standard_from_nothing_to_everything(rule, n, p):
    for share in range(0, 101, 10):
        meeting = (x for x in range(n + 1) if definition.meets(rule, n, p, x, F(share * n, 100)))
        found = lookup(0, items=n, guess=str(p), standard=f"{share}%", pass_rule=rule)
        assert found.pass_mark == next(meeting, None), share


def test_a_fixed_pass_mark_may_be_a_perfect_paper():
    table = build_table(items=5, choices=4, pass_mark=5)
    assert table["passed"].to_pylist() == [False] * 5 + [True]


def test_a_fixed_pass_mark_under_chance_has_a_standard_of_nothing():
    score = lookup(2, items=20, choices=4, pass_mark=2, pass_rule="classical")
    assert (score.standard, score.passed) == (0, True)


@pytest.mark.parametrize(
    ("choices", "n", "scale"), [(3, 30, "1,5.5,10"), (4, 48, "1,5.5,10"), (4, 80, "10,5.5,1")]
)
def test_a_grade_halfway_between_two_goes_to_the_better(choices, n, scale):
    lowest, _, highest = map(F, scale.split(","))
    table = build_table(
        items=n, choices=choices, standard="50%", pass_rule="classical", grades=scale
    )
    # With the pass grade in the middle, one line of 90 steps runs from end to end.
    steps = [90 * max(F(choices * x - n, choices - 1), 0) / n for x in range(n + 1)]
    assert any(each % 1 == F(1, 2) for each in steps)
    assert list(map(F, table["grade"].to_pylist())) == [
        lowest + (each + F(1, 2)) // 1 * (highest - lowest) / 90 for each in steps
    ]


def test_a_standard_of_one_item_can_have_a_scale():
    table = build_table(items=3, choices=2, standard=1, pass_rule="classical", grades="0,4,10")
    assert table["grade"].to_pylist() == ["0", "0", "4", "10"]  # for scores of −3, −1, 1 and 3


@pytest.mark.parametrize(
    ("verdict", "mark"),
    [({}, 3), ({"standard": "90%"}, 4), ({"pass_mark": 4}, 4)],
    ids=["lowest band", "top band", "pass mark"],
)
def test_where_two_bands_start_together_the_better_is_given(verdict, mark):
    """Three right of four has a classical score of 2, and four right has 4."""
    table = build_table(
        items=4, choices=2, pass_rule="classical", grades="A=90%,B=80%,C=50%,F", **verdict
    )
    assert "".join(table["grade"].to_pylist()) == "FFFCA"
    assert table["passed"].to_pylist().index(True) == mark


@pytest.mark.parametrize(("step", "words"), [({}, " by 0.1"), ({"grade_step": "0.5"}, " by 0.5")])
def test_the_scale_is_recorded(step, words):
    score = lookup(5, items=20, choices=4, standard="50%", grades="1.0,4.0,6.0", **step)
    assert score.grade_scale == f"1.0,4.0,6.0{words}"


@pytest.mark.parametrize(
    ("n", "p", "known"),
    [(12, F(1, 4), 6), (12, F(2, 5), 7), (5, F(1, 2), 0), (5, F(1, 2), 5)],
    ids=["four choices", "two of five", "nothing", "everything"],
)
def test_the_borderline_chance(run, n, p, known):
    mark = next(x for x in range(n + 1) if definition.meets("likely", n, p, x, known))
    chance = definition.at_least_right(n - known, p, max(mark - known, 0))
    run(f"table --items {n} --guess {p} --standard {known} -o t.xlsx")
    text = " ".join(str(c.value) for s in openpyxl.load_workbook("t.xlsx") for r in s for c in r)
    shown = text.partition(f"exactly {known} and guesses the rest passes ")[2].partition("%")[0]
    assert F(shown) == F(definition.rounded(100 * chance, 1))


@pytest.mark.parametrize("rule", ["likely", "score", "classical"])
@pytest.mark.parametrize("standard", ["1", "1.541", "6.668", "6.67", "10", "12.999"])
def test_a_figure_has_more_digits_only_as_far_as_it_needs_them(run, rule, standard):
    def shown(value, line):
        texts = (definition.rounded(value, digits) for digits in range(2, 9))
        return next(text for text in texts if (F(text) >= line) == (value >= line))

    line = f"table --items 20 --choices 4 --standard {standard} --pass-rule {rule}"
    for x, row in enumerate(run(f"{line} --format csv --digits 2").rows):
        chances, classical = definition.posterior(20, F(1, 4), x), F(4 * x - 20, 3)
        enough = sum(chance for k, chance in enumerate(chances) if k >= F(standard))
        assert (row["known"], row["formula_score"], row["p_meets_standard"]) == (
            shown(definition.mean(chances), F(standard)),
            shown(classical, F(standard)) if rule == "classical" else definition.rounded(classical),
            shown(enough, F(1, 2)) if rule == "likely" else definition.rounded(enough),
        )


def test_a_chance_is_nothing_only_with_fewer_right_than_the_standard(run):
    text = prose(run("lookup 19 20 --items 40 --choices 2 --standard 20 --format text"))
    assert " 0% fail 20 " in text
    assert " <1% fail " in text


def test_a_chance_is_never_certain_if_the_standard_is_one_item(run):
    assert " >99% pass" in prose(run("lookup 20 --items 20 --choices 4 --standard 1 --format text"))


def test_a_fixed_pass_marks_standard_is_rounded_like_a_score(run):
    (row,) = run("lookup 5 --items 40 --choices 4 --pass-mark 24 --format csv --digits 2").rows
    assert row["standard"] == definition.rounded(
        definition.mean(definition.posterior(40, F(1, 4), 24))
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--grades A=100%,B=50%,F --pass-rule score", ["gets the grade A."]),
        ("--grades A=80%,B=60%,F --standard 70%", ["start at 34, 28 right", "pass mark is 31,"]),
    ],
    ids=["a top band out of reach", "a pass mark inside a band"],
)
def test_bands_that_cannot_work_are_named(run, options, words):
    run(f"lookup 5 --items 40 --choices 4 {options}").refuses(*words)
