"""Standards, pass rules and grades."""

from fractions import Fraction as F
from itertools import pairwise

import openpyxl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import definition
import knownscore
from knownscore import build_table, lookup
from readback import prose_of

RULES = ("likely", "score", "classical")
FORTY = {"items": 40, "choices": 4, "standard": "50%"}


@pytest.mark.parametrize(
    ("test", "standard", "marks"),
    [
        ("40x4", "50%", (25, 26, 25)),
        ("50x4", "60%", (35, 36, 35)),
        ("50x3", "55%", (36, 36, 35)),
        ("10x5", "50%", (6, 7, 6)),
        ("20x4", "100%", (20, None, 20)),
        ("7x3,11x4,2x5", "50%", (13, 14, 13)),
    ],
)
def test_reference_pass_marks(test, standard, marks):
    assert (
        tuple(lookup(0, mix=test, standard=standard, pass_rule=r).pass_mark for r in RULES) == marks
    )
    assert lookup(0, mix=test, standard=standard).pass_mark == marks[0]


@pytest.mark.parametrize(
    ("scale", "rule", "grades"),
    [
        ("1,5.5,10", "likely", "1.0 1.5 5.1 5.5 5.7 6.3 9.7 10.0"),
        ("1,5.5,10", "score", "1.0 1.5 5.1 5.4 5.7 6.3 9.7 10.0"),
        ("0,10,20", "classical", "0 0 9 10 11 12 19 20"),
    ],
)
def test_reference_grades(scale, rule, grades):
    found = build_table(**FORTY, grades=scale, pass_rule=rule)["grade"].to_pylist()
    assert [found[x] for x in (0, 10, 24, 25, 26, 28, 39, 40)] == grades.split()


@pytest.mark.parametrize(
    ("verdict", "mark"),
    [({}, 28), ({"standard": "70%"}, 31), ({"pass_mark": 31}, 31)],
    ids=["lowest band", "standard", "pass mark"],
)
def test_reference_bands(verdict, mark):
    table = build_table(items=40, choices=4, grades="A=90%,B=80%,C=70%,D=60%,F", **verdict)
    assert [table["grade"].to_pylist().index(band) for band in "ABCDF"] == [37, 34, 31, 28, 0]
    assert table["passed"].to_pylist().index(True) == mark


tests = st.tuples(st.integers(2, 30), st.integers(2, 5), st.integers(5, 80))
priors = st.sampled_from([(1, 1), (1, 1), (4, 3), (F(1, 2), F(1, 2))])


@settings(max_examples=150)
@given(tests, priors)
def test_verdicts_follow_the_definition_and_likely_never_fails_what_score_passes(test, shape):
    (n, choices, share), found = test, {}
    prior = "uniform" if shape == (1, 1) else f"beta:{shape[0]},{shape[1]}"
    weights = definition.beta_prior(n, *shape)
    for rule in RULES:
        table = build_table(
            items=n, choices=choices, standard=f"{share}%", pass_rule=rule, prior=prior
        )
        found[rule] = table["passed"].to_pylist()
        assert found[rule] == [
            definition.meets(rule, n, F(1, choices), x, F(share * n, 100), weights)
            for x in range(n + 1)
        ]
    assert all(
        likely >= score for likely, score in zip(found["likely"], found["score"], strict=True)
    )


@settings(max_examples=200)
@given(
    tests,
    st.sampled_from(RULES),
    st.sampled_from(
        [("1,5.5,10", "0.1"), ("1,4,6", "0.5"), ("6,4,1", "1"), ("0,10,20", "1"), ("5,4,1", "0.25")]
    ),
)
def test_grades_rise_agree_with_the_verdict_and_follow_the_lines(test, rule, scale):
    (n, choices, share), (lowest, passing, highest) = test, map(F, scale[0].split(","))
    p, standard, step = (
        F(1, choices),
        F(share * n, 100),
        F(scale[1]) * (1 if highest > lowest else -1),
    )
    scores = [
        max((x - n * p) / (1 - p), 0)
        if rule == "classical"
        else definition.mean(definition.posterior(n, p, x))
        for x in range(n + 1)
    ]
    assume(standard < scores[n])
    table = build_table(
        items=n,
        choices=choices,
        standard=f"{share}%",
        pass_rule=rule,
        grades=scale[0],
        grade_step=scale[1],
    )
    steps = [(F(grade) - passing) / step for grade in table["grade"].to_pylist()]
    assert all(a <= b for a, b in pairwise(steps))
    assert (steps[0], steps[n]) == ((lowest - passing) / step, (highest - passing) / step)
    for x, (score, found) in enumerate(zip(scores, steps, strict=True)):
        end, at = (lowest, 0) if score < standard else (highest, scores[n])
        line = ((end - passing) / step * (score - standard) / (at - standard) + F(1, 2)) // 1
        assert found == (
            max(line, 0) if definition.meets(rule, n, p, x, standard) else min(line, -1)
        )
    assert knownscore.verify(table)


def test_a_fixed_pass_mark_sets_the_standard():
    table = build_table(items=40, choices=4, pass_mark=24, grades="1,5.5,10").to_pylist()
    assert [row["passed"] for row in table].index(True) == 24
    assert table[0]["standard"] == float(definition.mean(definition.posterior(40, F(1, 4), 24)))
    assert (table[23]["grade"], table[24]["grade"], table[0]["pass_rule"]) == ("5.2", "5.5", "mark")


def test_the_borderline_chance_in_a_mix(run):
    ps = [F(1, 2)] * 3 + [F(1, 5)] * 4
    means = [definition.mean(definition.mixed_posterior(ps, x)) for x in range(8)]
    mark = sum(mean < F(5, 2) for mean in means)
    chance = sum(definition.chance_right(ps, 3, x) for x in range(mark, 8))
    run("table --mix 3x2,4x5 --standard 2.5 --pass-rule score -o t.xlsx")
    about = dict(openpyxl.load_workbook("t.xlsx")["About"].values)
    assert f"Pass mark: {mark} right" in about["Passing"]
    assert (
        f"3 and guesses the rest passes {definition.rounded(100 * chance, 1)}%"
        in about["Pass rule"]
    )


@pytest.mark.parametrize("prior", ["uniform", "beta:1,1"])
def test_exactly_at_the_line_passes(prior):
    test = {"items": 3, "choices": 3, "prior": prior, "pass_rule": "score"}
    assert lookup(3, standard=2.55, **test).passed
    assert not lookup(3, standard=2.55000001, **test).passed


def test_an_even_chance_passes():
    score = lookup(1, items=1, choices=2, prior="beta:1,2", standard=1)
    assert (score.p_meets_standard, score.passed) == (0.5, True)


@pytest.mark.parametrize("format_", ["text", "csv --digits 2"])
def test_a_figure_that_would_round_across_the_line_shows_more_digits(run, format_):
    def shown(options):
        return run(f"lookup {options} --format {format_}").out

    assert "4.9996" in shown("19 --items 50 --choices 3 --standard 5 --pass-rule score")
    assert "1.541" in shown("5 --items 20 --choices 4 --standard 1.541")
    assert "6.667" in shown("10 --items 20 --choices 4 --standard 6.67 --pass-rule classical")
    # One right of one, at odds of 1 to 1.01 that it was known.
    chance = shown("1 --items 1 --choices 2 --prior beta:1,2.02 --standard 1")
    assert ("49.8%" if format_ == "text" else "0.498,likely") in chance


def test_a_chance_reads_0_or_100_percent_only_if_it_is(run):
    lines = run("lookup 999 1000 2000 --items 2000 --choices 2 --standard 50% --format text").out
    assert [line.split()[-2] for line in lines.splitlines()[6:9]] == ["0%", "<1%", ">99%"]
    assert " 100% " in run("lookup 0 --items 9 --choices 2 --standard 0 --format text").out


def test_a_card_has_one_chance_and_names_only_marks_that_differ(run):
    run("table --items 40 --choices 4 --standard 50% -o c.pdf")
    text = prose_of("c.pdf")
    assert "With 25 right, an examinee more likely than not knew enough (57%)" in text
    assert "By “score”, the mark would be 26" in text
    assert ("“classical”" in text, "58.5%" in text) == (False, False)


@pytest.mark.parametrize(
    "command", ["lookup 10", "table", "table --format text", "table -o c.html"]
)
def test_it_says_so_when_no_score_can_pass(run, command):
    outcome = run(f"{command} --items 10 --choices 4 --standard 100% --pass-rule score")
    assert "No score can pass" in outcome.out + outcome.err


def test_a_standard_longer_than_one_of_the_tests(run):
    assert (
        "No score can pass" in run("table --items 5,30 --choices 4 --standard 20 --format text").out
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--standard 0.5", "write 50%"),
        ("--standard 5.5", "looks like a pass grade"),
        ("--standard 10 --grades 0,10,20", "looks like a pass grade"),
        ("--standard 50% --grades 1,5,5,10", "Decimals take a point"),
        ("--standard 50% --grades 1,10,5", "between"),
        ("--standard 50% --grades 1,5.5,10 --grade-step 1", "don't lead"),
        ("--standard 50% --grades 1,5.5,10 --grade-step 0", "above 0"),
        ("--standard 100% --grades 1,5.5,10", "perfect paper"),
        ("--standard 0 --grades 1,5.5,10", "above 0"),
        ("--grades 1,5.5,10", "--standard"),
        ("--grades A=60%,B=80%,F", "out of order"),
        ("--grades A=80%,B=60%", "the last has none"),
        ("--grades A=80%,A=60%,F", "name of its own"),
        ("--grades A=90,B=80,F", "percentage"),
        ("--grades A=100%,F --pass-rule score", "perfect paper"),
        ("--grades A=80%,B=60%,F --standard 70%", "both pass and fail"),
        ("--standard 50% --pass-mark 24", "not both"),
        ("--pass-mark 41", "more than"),
        ("--standard 50% --pass-rule kind", "likely, score, classical"),
    ],
)
def test_nonsense_is_refused(run, options, words):
    run(f"lookup 5 --items 40 --choices 4 {options}").refuses(words)
