"""Planning a test."""

from fractions import Fraction as F
from itertools import count, product
from math import ceil, gcd, prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import definition
import knownscore
from knownscore import plan
from readback import prose_of, records


def rows(table):
    names = ["n_choices", "n_items", "pass_mark", "false_pass", "false_fail"]
    return [
        tuple(round(value, 4) for value in row.values()) for row in table.select(names).to_pylist()
    ]


def test_reference_risks():
    assert rows(plan(items=[20, 40, 100], choices=4, standard="50%")) == [
        (4, 20, 13, 0.2520, 0.2277),
        (4, 40, 25, 0.2142, 0.1151),
        (4, 100, 63, 0.0651, 0.0530),
    ]


def test_reference_shortest_tests():
    assert rows(plan(choices="2-5", standard="50%", margin="10%", risk=0.1)) == [
        (2, 127, 96, 0.0990, 0.0905),
        (3, 83, 56, 0.0998, 0.0935),
        (4, 71, 45, 0.0961, 0.0909),
        (5, 67, 41, 0.0827, 0.0942),
    ]


def worst_risk(n, p, share, margin, rule):
    marks = (x for x in range(n + 1) if definition.meets(rule, n, p, x, share * n))
    mark = next(marks, n + 1)
    weak, able = (
        definition.at_least_right(n, s + (1 - s) * p, mark)
        for s in (share - margin, share + margin)
    )
    return max(weak, 1 - able)


@settings(max_examples=20)
@given(st.integers(3, 5), st.integers(30, 80), st.sampled_from(["likely", "score", "classical"]))
def test_the_shortest_is_the_first_length_within_the_risk(choices, percent, rule):
    within = (
        n
        for n in count(1)
        if worst_risk(n, F(1, choices), F(percent, 100), F(1, 5), rule) <= F(1, 5)
    )
    found = plan(choices=choices, standard=f"{percent}%", margin="20%", risk="20%", pass_rule=rule)
    assert found["n_items"].to_pylist() == [next(within)]


def test_a_mix_with_a_fixed_mark():
    ps = [F(1, 2)] * 2 + [F(1, 4)] * 3
    share = definition.mean(definition.mixed_posterior(ps, 4)) / 5 - F(1, 10)
    passing = (each for each in product([0, 1], repeat=5) if sum(each) >= 4)
    expected = sum(
        prod(
            share + (1 - share) * p if is_right else (1 - share) * (1 - p)
            for is_right, p in zip(paper, ps, strict=True)
        )
        for paper in passing
    )
    assert plan(mix="2x2,3x4", pass_mark=4)["false_pass"].to_pylist() == [float(expected)]


def risk_of_a_mix(ps, share, margin):
    """The pass mark by the classical rule, and the greater risk."""
    n = len(ps)
    mark = ceil(sum(ps) + share * (n - sum(ps)))

    def passes(known):
        chances = [F(1)]
        for p in (known + (1 - known) * each for each in ps):
            chances = [
                a * (1 - p) + b * p for a, b in zip([*chances, 0], [0, *chances], strict=True)
            ]
        return sum(chances[mark:])

    return mark, max(passes(share - margin), 1 - passes(share + margin))


@pytest.mark.parametrize(("twos", "fours"), [(1, 1), (2, 4), (9, 3), (2, 3), (40, 80)])
def test_for_a_mix_the_shortest_test_in_the_same_proportions(run, twos, fours):
    unit = gcd(twos, fours)
    for times in count(1):
        a, b = twos // unit * times, fours // unit * times
        mark, risk = risk_of_a_mix([F(1, 2)] * a + [F(1, 4)] * b, F(1, 2), F(3, 20))
        if risk <= F(1, 10):
            break
    line = f"plan --mix {twos}x2,{fours}x4 --standard 50% --margin 15% --pass-rule classical"
    (row,) = run(line).rows
    assert [row[f"shortest_{name}"] for name in ("items", "mix", "pass_mark")] == [
        str(a + b),
        f"{a}x2,{b}x4",
        str(mark),
    ]
    assert f"ask {a + b} items: {a} with 2 choices and {b} with 4 choices. Pass {mark} right." in (
        said(run, line)
    )


def said(run, line):
    return " ".join(run(f"{line} --format text").out.split())


@pytest.mark.parametrize(
    ("options", "words"),
    [("--standard 15", "in percent"), ("--standard 50% --margin 1%", "ended at its limit")],
)
def test_a_mix_keeps_its_own_risks_where_no_shortest_is_found(run, options, words):
    (row,) = run(f"plan --mix 11x2,20x4 {options}").rows
    assert (row["n_items"], row["shortest_items"]) == ("31", "")
    assert words in said(run, f"plan --mix 11x2,20x4 {options}")


def test_a_plan_for_a_mix_can_be_saved_as_a_page(tmp_path):
    knownscore.save(plan(mix="10x2,20x4", standard="50%"), tmp_path / "plan.html")
    assert "In the same proportions, ask" in prose_of(tmp_path / "plan.html")


@pytest.mark.parametrize(
    ("options", "answer"),
    [
        ("--choices 4", "With 4 choices, ask 71 items and pass 45 right."),
        ("--choices 4 --items 40", "This test is over the risk of 10%."),
        ("--choices 4 --items 100", "This test is within the risk of 10%."),
        ("--choices 4 --items 20,40", "None of these tests is within the risk of 10%."),
        ("--choices 4 --items 40,100,200", "Ask 100 items with 4 choices, and pass 63 right."),
    ],
)
def test_a_plan_gives_its_answer_first(run, options, answer):
    text = said(run, f"plan {options} --standard 50%")
    assert text.partition("and a risk of 10% ")[2].startswith(answer)


@pytest.mark.parametrize("extension", ["csv", "json", "parquet", "xlsx", "html", "pdf"])
def test_each_format_has_the_plan(tmp_path, extension):
    path = tmp_path / f"plan.{extension}"
    knownscore.save(plan(choices=4, standard="50%"), path, title="Biology <1>")
    if extension in ("html", "pdf"):
        assert "4 71 45 9.6% 9.1%" in prose_of(path)
        assert "knows 40% of the subject passes" in prose_of(path)
    else:
        (row,) = records(path)
        assert (row["pass_mark"], row["false_pass"][:5], row["false_fail"][:5]) == (
            "45",
            "0.096",
            "0.090",
        )


@pytest.mark.parametrize(("choices", "margin"), [(4, 10), (4, 20), (3, 20)])
def test_the_safe_round_length_is_the_first_within_the_risk(run, choices, margin):
    safe = next(
        n
        for n in count(5, 5)
        if worst_risk(n, F(1, choices), F(1, 2), F(margin, 100), "likely") <= F(1, 10)
    )
    mark = sum(
        not definition.meets("likely", safe, F(1, choices), x, F(safe, 2)) for x in range(safe)
    )
    out = run(f"plan --choices {choices} --standard 50% --margin {margin}% --format text").out
    assert f"round length is {safe} items with {choices} choices (pass mark {mark})" in " ".join(
        out.split()
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("", "--standard"),
        ("--standard 50% --margin 0", "--margin"),
        ("--standard 50% --margin 10", "10%"),
        ("--standard 95%", "Narrow the margin"),
        ("--standard 20", "percentage"),
        ("--standard 50% --margin 0.5% --risk 1%", "20,000 items"),
    ],
)
def test_nonsense_is_refused(run, options, words):
    run(f"plan --choices 4 {options}").refuses(words)
