"""Who is near the pass line, and who would pass without an item."""

from fractions import Fraction as F
from math import sqrt

import numpy as np
import pytest
from pytest import approx

import definition
import knownscore

NAMES = [f"Q{i}" for i in range(1, 13)]
CHOICES = [4] * 8 + [2] * 4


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


@pytest.fixture(scope="module")
def answers():
    """Two attempts each, with blanks. The key is all A, but Q2 and Q11 should be keyed B."""
    rng = np.random.default_rng(3)
    knows = rng.random((160, 12)) < rng.beta(5, 3, (160, 1))
    marks = np.where(knows, 0, rng.integers(0, CHOICES, (160, 12)))
    marks[:, [1, 10]] = (marks[:, [1, 10]] + 1) % [4, 2]
    letters = np.where(rng.random((160, 12)) < 0.1, "", np.array(list("ABCD"))[marks])
    ids = {"id": [f"s{i // 2}" for i in range(160)], "version": list("AABB") * 40}
    return ids | dict(zip(NAMES, letters.T, strict=True))


def key(versions="one", **changes):
    """With several versions, `changes` are to the last one, or to all where they are linked."""
    plain, changed = ["A"] * 12, [changes.get(name, "A") for name in NAMES]
    if versions == "one":
        return {"item": NAMES, "key": changed, "choices": CHOICES}
    both = {"version": ["A"] * 12 + ["B"] * 12, "item": NAMES * 2, "choices": CHOICES * 2}
    if versions == "unlinked":
        return both | {"key": plain + changed}
    return both | {"key": changed + [""] * 12, "same_as": [""] * 12 + NAMES}


@pytest.mark.parametrize("versions", ["one", "linked", "unlinked"])
@pytest.mark.parametrize(
    "options",
    [
        {"standard": "50%", "blanks": "wrong", "repeats": "all"},
        {"standard": "50%", "blanks": "skip", "repeats": "last"},
        {"standard": "45%", "blanks": "skip", "repeats": "best", "pass_rule": "classical"},
        {"standard": 5, "blanks": "wrong", "repeats": "best", "pass_rule": "score"},
        {"pass_mark": 8, "blanks": "wrong", "repeats": "all"},
    ],
    ids=str,
)
@pytest.mark.parametrize("is_corrected", [False, True])
def test_the_count_without_an_item_is_what_the_advice_gives(
    answers, versions, options, is_corrected
):
    if versions == "one":
        answers = {name: column for name, column in answers.items() if name != "version"}
    original = key(versions, Q5="C") if is_corrected else key(versions)
    given = {"original_key": original} if is_corrected else {}
    report = knownscore.report(answers, key=key(versions), resamples=200, **given, **options)
    found = {each["item"]: each["passed_without"] for each in report.data["look_first"]}
    for name in ("Q2", "Q11"):
        voided = key(versions, **{name: "void"})
        keys = {"key": voided, "original_key": original, "accept": "amended"}
        scores = knownscore.score(answers, **keys, **options)
        assert found[f"{name} in B" if versions == "unlinked" else name] == scores.passed.sum()
    for each in report.data["look_first"] if versions != "unlinked" else ():
        if each["item"] == "Q2":
            keys = {"key": key(versions, Q2="B"), "original_key": original}
            rekeyed = knownscore.score(answers, **keys, **options)
            assert each["passed_with_suggested"] == rekeyed.passed.sum()


def test_with_marks_the_count_is_for_leaving_the_column_out(answers):
    marks = {name: (answers[name] == "A").astype(int) for name in NAMES[:8]}
    first = knownscore.report(marks, marks="Q*", choices=4, standard="50%").data["look_first"][0]
    rights = sum(column for name, column in marks.items() if name != "Q2")
    passed = sum(definition.meets("likely", 7, F(1, 4), int(x), F(7, 2)) for x in rights)
    assert (first["item"], first["passed_without"]) == ("Q2", passed)


@pytest.mark.parametrize(
    "options",
    [{"mix": "8x4,4x2", "standard": "50%"}, {"choices": 4, "pass_mark": 12}, {"choices": 4}],
    ids=["kind unknown", "mark past the shorter test", "no verdicts"],
)
def test_no_count_where_there_can_be_none(answers, options):
    marks = {name: (answers[name] == "A").astype(int) for name in NAMES}
    found = knownscore.report(marks, marks="Q*", resamples=200, **options).data["look_first"]
    assert {each["passed_without"] for each in found} == {None}


def test_another_answer_follows_each_versions_order(answers):
    """Version B has Q2's choices in the order CADB, so A's B is its D."""
    shuffled = np.array(
        [{"C": "A", "A": "B", "D": "C", "B": "D"}.get(x, "") for x in answers["Q2"]]
    )
    data = answers | {"Q2": np.where(np.array(answers["version"]) == "B", shuffled, answers["Q2"])}
    order = {"order": [""] * 13 + ["CADB"] + [""] * 10}
    first, second = key("linked") | order, key("linked", Q2="B") | order
    options = {"standard": "50%", "blanks": "wrong", "repeats": "all"}
    concerns = knownscore.report(data, key=first, resamples=200, **options).data["look_first"]
    found = {each["item"]: each["passed_with_suggested"] for each in concerns}
    assert (
        found["Q2"]
        == knownscore.score(data, key=second, original_key=first, **options).passed.sum()
    )
