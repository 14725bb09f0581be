"""Who is near the pass line."""

from fractions import Fraction as F
from math import sqrt

import pytest
from pytest import approx

import definition
import knownscore


def borderline(data, **options):
    return knownscore.report(data, choices=4, resamples=200, **options).data["borderline"]


def test_a_strong_class_is_near_the_line_by_the_error_there():
    rights = [21, 22, 24, 25, 27, 28] + [38, 39, 40] * 10
    found = borderline({"correct": rights}, items=40, standard="50%")  # The pass mark is 25.
    assert found["error"] == approx(sqrt(24.5 * 15.5 / 39))
    assert (found["reach"], found["near"], found["near_passed"]) == (3, 4, 2)
    assert [each["passed"] for each in found["would_pass"]] == [34, 34, 33, 32, 32]


@pytest.mark.parametrize("rule", ["likely", "score", "classical"])
def test_under_skip_whoever_a_few_more_right_answers_would_pass_is_near(rule):
    cases = [(attempted, x) for attempted in range(1, 13) for x in range(attempted + 1)]

    def passes_with(more):
        """Wrong answers become right first, and then blanks."""
        return sum(
            definition.meets(rule, max(attempted, min(x + more, 12)), F(1, 4), min(x + more, 12), 6)
            for attempted, x in cases
        )

    data = {"blank": [12 - attempted for attempted, _ in cases], "correct": [x for _, x in cases]}
    options = {"blank_column": "blank", "blanks": "skip", "pass_rule": rule}
    found = borderline(data, items=12, standard="50%", **options)
    assert found["near"] - found["near_passed"] == passes_with(found["reach"]) - passes_with(0)
    assert [each["passed"] for each in found["would_pass"][:3]] == [*map(passes_with, (2, 1, 0))]
