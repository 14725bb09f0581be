"""Which items need a look, and why."""

from fractions import Fraction
from math import sqrt

import numpy as np
from scipy.special import bdtr

from knownscore.analysis.figures import (
    SIGNIFICANCE,
    TINY,
    Concern,
    ItemFigures,
    Reason,
    number_right,
)
from knownscore.analysis.items import Pooled
from knownscore.analysis.keys import FEWEST_WEIGHED
from knownscore.analysis.voiding import Voiding
from knownscore.scoring.scores import Scores

LOW_CORRELATION = 0.15
CLEARLY_LOWER = 2.5  # in standard errors, than the median item's correlation
EASY = 0.9  # An item that this share had right can't correlate much, however good it is.
# How many times the key's takers a wrong choice must have. In a class that is large enough for its
# abler half to show a wrong key, twice as many is usually just a hard item.
OUTVOTED, OUTVOTED_IN_LARGE_CLASS = 2, 3


def look_first(scores: Scores, items: list[ItemFigures], pooled: list[Pooled]) -> list[Concern]:
    """The gravest reason first, and within a reason the worst item first."""
    found: list[tuple[tuple[int, float], Concern]] = []
    usual = float(np.median([each["item_total_correlation"] or 0 for each in items] or [0]))
    voiding = Voiding(scores)
    for item, each in zip(items, pooled, strict=True):
        share, answered = item["share_right"], item["examinees"] - item["blank"]
        reason: Reason
        if item["suggested_key"]:
            reason, rank = "suspect_key", (0, share)
        elif versions := item["suspect_versions"]:
            least = min(version["right"] / version["examinees"] for version in versions)
            reason, rank = "suspect_version", (0, least)
        elif _is_outvoted(item):
            reason, rank = "outvoted", (1, share)
        elif not answered:
            reason, rank = "unanswered", (2, 0)
        elif not share and item["examinees"] >= TINY:
            reason, rank = "nobody_right", (2, 0)
        elif _chance_of_so_few(item, _least_guess(scores, each)) < SIGNIFICANCE / len(items):
            reason, rank = "below_chance", (3, share)
        elif _has_low_correlation(item, usual):
            reason, rank = "low_correlation", (4, item["item_total_correlation"] or 0)
        else:
            continue
        concern: Concern = {
            "item": item["item"],
            "reason": reason,
            "passed_without": voiding.passed_without(each),
            "passed_with_suggested": voiding.passed_with(each, item["suggested_key"]),
        }
        found.append((rank, concern))
    return [concern for _, concern in sorted(found, key=lambda each: each[0])]


def _is_outvoted(item: ItemFigures) -> bool:
    """One wrong choice has far more takers than the key, and a sign test doubts that it is luck."""
    right, rival = number_right(item), item["counts"].get(item["dominant_wrong"] or "", 0)
    times = OUTVOTED if item["examinees"] < 2 * FEWEST_WEIGHED else OUTVOTED_IN_LARGE_CLASS
    if not rival or rival < times * right:
        return False
    return bool(bdtr(right, right + rival, 0.5) < SIGNIFICANCE)


def _has_low_correlation(item: ItemFigures, usual: float) -> bool:
    """In a small class, some item's correlation is low by luck. It must stand out from the rest."""
    correlation = item["item_total_correlation"]
    if correlation is None or correlation >= LOW_CORRELATION or item["share_right"] >= EASY:
        return False
    return (usual - correlation) * sqrt(max(item["examinees"] - 3, 0)) > CLEARLY_LOWER


def _least_guess(scores: Scores, pooled: Pooled) -> Fraction:
    if pooled.members[0].item.kind == "marked":  # Marks don't say of which kind an item is.
        return min(guess for guess, _ in scores.exam.kinds)
    return min(member.item.guess for member in pooled.members)


def _chance_of_so_few(item: ItemFigures, guess: Fraction) -> float:
    """The chance of this few right answers, if all who answered had guessed blindly."""
    return float(bdtr(number_right(item), item["examinees"] - item["blank"], float(guess)))
