"""Planning a test."""

from fractions import Fraction as F
from itertools import count, product
from math import prod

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
