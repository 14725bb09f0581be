"""A score as a Python object."""

import pickle
from fractions import Fraction as F

import pytest

import definition
import knownscore
from knownscore import lookup


def test_a_long_score_prints_formats_and_is_a_fraction():
    known = lookup(9800, items=14042, choices=4).known
    assert isinstance(known, F)
    assert len(str(known)) > 8600 and len(repr(known)) > 8600
    assert (f"{known:.2f}", f"{known:>10,.1f}", f"{known:.3e}") == (
        "8385.67",
        "   8,385.7",
        "8.386e+3",
    )


def test_formatting_rounds_a_tie_as_the_tables_do():
    score = lookup(1, items=37, choices=3)
    assert (f"{score.known:.2f}", f"{score.known:.0%}", f"{score.known}") == ("0.08", "8%", "3/40")
    assert f"{lookup(0, items=1, choices=3).formula_score:.0f}" == "-1"
    assert pickle.loads(pickle.dumps(score)) == score


@pytest.mark.parametrize(
    ("test", "chances"),
    [
        ({"items": 6, "choices": 4}, definition.posterior(6, F(1, 4), 4)),
        (
            {"items": 6, "guess": 0.3, "prior": "beta:0.5,3"},
            definition.posterior(6, F(3, 10), 4, definition.beta_prior(6, F(1, 2), 3)),
        ),
        ({"mix": "2x2,4x5"}, definition.mixed_posterior([F(1, 2)] * 2 + [F(1, 5)] * 4, 4)),
    ],
    ids=["uniform", "beta", "mix"],
)
def test_the_whole_posterior(test, chances):
    assert lookup(4, **test).posterior == [*map(float, chances), 0, 0]


def test_results_show_in_a_notebook():
    data, test = {"name": ["<b>A", "B"], "correct": [5, 12]}, {"items": 20, "choices": 4}
    shown = [
        lookup(5, **test),
        knownscore.score(data, **test),
        knownscore.show(knownscore.build_table(**test)),
    ]
    assert all("1.54" in each._repr_html_() for each in shown)
    assert "&amp;lt;b&amp;gt;A" in shown[1]._repr_html_()
    assert "averaged 8.50" in knownscore.report(data, **test, resamples=100)._repr_html_()
