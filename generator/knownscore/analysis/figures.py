"""The figures of a report, as its JSON has them. docs/reference/report.md explains each key."""

from typing import Any, Literal, NotRequired, TypedDict

from knownscore.scoring.correction import Correction

SIGNIFICANCE = 0.05
TINY = 5  # A class or a group of fewer examinees says next to nothing.
# How often each of the five checks may list any item of a sound test. Together that is 5%.
FALSE_ALARM = 0.01


class Interval(TypedDict):
    low: float | None
    high: float | None


class Statistic(Interval):
    value: float | None
    se: float | None
    se_formula: NotRequired[float | None]


class FittedPrior(TypedDict):
    spec: str
    log_likelihood: float
    converged: bool


class Group(TypedDict):
    name: str
    examinees: int
    mean: float
    pass_rate: dict[str, Any] | None


class Difference(Interval):
    first: str
    second: str
    difference: float
    p_value: float | None
    p_adjusted: float | None


class WrongChoices(TypedDict):
    chi_square: float | None
    effect_size: float | None
    dominant_wrong: str | None
    p_value: float | None


class SuspectVersion(TypedDict):
    """An item in one version, with that version's own letters."""

    version: str
    key: str
    examinees: int
    right: int
    item_total_correlation: float | None
    suggested_key: str | None


class ItemFigures(WrongChoices):
    item: str
    versions: dict[str, str]  # its name in each, where versions are pooled
    key: str
    counts: dict[str, int]
    blank: int
    examinees: int
    share_right: float
    item_total_correlation: float | None
    p_adjusted: float | None
    suggested_key: str | None
    chose_suggested: int | None
    key_checked: bool
    suspect_versions: list[SuspectVersion]
    flags: list[str]


def number_right(item: ItemFigures) -> int:
    """How many had the item right."""
    return round(item["share_right"] * item["examinees"])


def has_key(items: list[ItemFigures]) -> bool:
    """Were answers marked by a key? Marks of 0 and 1 come without one, and totals without items."""
    return any(item["key"] for item in items)


Reason = Literal[
    "suspect_key",
    "suspect_version",
    "outvoted",
    "unanswered",
    "nobody_right",
    "low_correlation",
    "below_chance",
]


class Effect(TypedDict):
    """What a change to the key would do to the verdicts."""

    gain: int  # who fail now, and would pass
    lose: int  # who pass now, and would fail if the present key no longer counted
    passed: int  # in all, if it still counts; for marks, which have no key, if it doesn't
    # Of the shortened test, with no blanks. None if no item is dropped, or if versions differ.
    pass_mark: int | None
    n_items: int | None


class Effects(TypedDict):
    without: Effect | None
    with_suggested: Effect | None


class Concern(Effects):
    item: str
    reason: Reason
    passed_without: int | None
    passed_with_suggested: int | None


class Borderline(TypedDict):
    """Each offset is in items right, from the examinee's own pass mark."""

    would_pass: list[dict[str, int]]  # each with its `offset` and how many have `passed`
    error: float | None  # the standard error of measurement at the line
    reach: int | None  # the right answers, more or fewer, that lie within that error
    near: int | None  # whose verdict so many would change
    near_passed: int | None
    near_right: list[dict[str, int]]  # from `low` to `high` right of `n_items`, for each pass mark
    is_long_enough: bool | None  # for the margin and the risk that a plan takes by default


class WhatIf(TypedDict):
    known: float
    passed: int | None


class Figures(TypedDict):
    examinees: int
    not_scored: int
    settings: dict[str, Any]
    summary: dict[str, dict[str, Statistic]]
    passed: int | None
    fits: list[dict[str, Any]]
    priors: list[FittedPrior]
    groups: list[Group]
    comparisons: list[Difference]
    items: list[ItemFigures]
    kr20: float | None
    kr21: float | None
    sem: float | None
    borderline: Borderline | None
    grades: dict[str, int]
    correction: Correction | None
    look_first: list[Concern]
    all_listed: Effects | None
    what_if: dict[str, WhatIf]


def within(low: float | None, high: float | None, least: float, most: float) -> Interval:
    """An interval cut back to the scale, which it can pass with an outlier in a small class."""
    if low is None or high is None:
        return {"low": None, "high": None}
    return {"low": max(low, least), "high": min(high, most)}
