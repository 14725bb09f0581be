"""Which items need a look, and why."""

from fractions import Fraction
from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr

from knownscore.analysis.changes import Change, Trial, dropping, rekeying
from knownscore.analysis.figures import (
    FALSE_ALARM,
    SIGNIFICANCE,
    Concern,
    Effects,
    ItemFigures,
    Reason,
    number_right,
)
from knownscore.analysis.items import Pooled, usual_share
from knownscore.analysis.keys import FEWEST_WEIGHED, beyond_luck
from knownscore.scoring.scores import Scores

LOW_CORRELATION = 0.15
FEWEST_OF_A_KIND = 5  # items, for their median to be what is usual for them
EASY = 0.9  # An item that this share had right can't correlate much, however good it is.
# How many times the key's takers a wrong choice must have. In a class that is large enough for its
# abler half to show a wrong key, twice as many is usually just a hard item.
OUTVOTED, OUTVOTED_IN_LARGE_CLASS = 2, 3


class Listed(NamedTuple):
    """An item that needs a look."""

    rank: tuple[int, float]  # its reason's, and then its own within that reason
    reason: Reason
    item: ItemFigures
    pooled: Pooled


def listed_items(scores: Scores, items: list[ItemFigures], pooled: list[Pooled]) -> list[Listed]:
    """The items that need a look: the gravest reason first, and within it the worst item."""
    if not items:
        return []
    found = []
    guesses = [_least_guess(scores, each) for each in pooled]
    correlations = _usual_correlations(items, guesses)
    overall, allowed = usual_share(scores.sitting), FALSE_ALARM / len(items)
    for item, each, least in zip(items, pooled, guesses, strict=True):
        share, answered = item["share_right"], item["examinees"] - item["blank"]
        guess, usual = float(least), overall.on_item(least)
        reason: Reason
        if item["suggested_key"]:
            reason, rank = "suspect_key", (0, share)
        elif versions := item["suspect_versions"]:
            lowest = min(version["right"] / version["examinees"] for version in versions)
            reason, rank = "suspect_version", (0, lowest)
        elif _is_outvoted(item, usual, allowed):
            reason, rank = "outvoted", (1, share)
        elif not answered:
            reason, rank = "unanswered", (2, 0)
        elif not share and bdtr(0, answered, max(usual, guess)) < allowed:
            reason, rank = "nobody_right", (2, 0)
        elif bdtr(number_right(item), answered, guess) < allowed:
            reason, rank = "below_chance", (3, share)
        elif _has_low_correlation(item, correlations[least], len(items)):
            reason, rank = "low_correlation", (4, item["item_total_correlation"] or 0)
        else:
            continue
        found.append(Listed(rank, reason, item, each))
    return sorted(found, key=lambda each: each.rank)


def look_first(listed: list[Listed], trial: Trial) -> list[Concern]:
    """Each listed item, with what changing it alone would do."""
    concerns: list[Concern] = []
    for _, reason, item, pooled in listed:
        without = trial.effect(dropping(pooled))
        with_suggested = trial.effect(rekeying(pooled, item))
        concerns.append(
            {
                "item": item["item"],
                "reason": reason,
                "passed_without": without["passed"] if without else None,
                "passed_with_suggested": with_suggested["passed"] if with_suggested else None,
                "without": without,
                "with_suggested": with_suggested,
            }
        )
    return concerns


def all_listed(listed: list[Listed], trial: Trial) -> Effects | None:
    """What dropping them all would do; and taking each suggested key, and dropping the rest."""
    if not listed:
        return None
    dropped: list[Change] = []
    mended: list[Change] = []
    for _, _, item, pooled in listed:
        dropped += dropping(pooled)
        mended += rekeying(pooled, item) or dropping(pooled)
    has_new_key = any(change.choice for change in mended)
    return {
        "without": trial.effect(dropped),
        "with_suggested": trial.effect(mended) if has_new_key else None,
    }


def _is_outvoted(item: ItemFigures, usual: float, allowed: float) -> bool:
    """Does one wrong choice have far more takers than the key, and more than luck would give it?"""
    right, rival = number_right(item), item["counts"].get(item["dominant_wrong"] or "", 0)
    times = OUTVOTED if item["examinees"] < 2 * FEWEST_WEIGHED else OUTVOTED_IN_LARGE_CLASS
    if not rival or rival < times * right or bdtr(right, right + rival, 0.5) >= SIGNIFICANCE:
        return False
    # Of those who take either the key or a given wrong choice, this share usually takes the key.
    rivals = len(item["counts"]) - 1
    for_key = max(usual / (usual + (1 - usual) / rivals), 0.5)
    return bool(bdtr(right, right + rival, for_key) < allowed / rivals)


def _usual_correlations(items: list[ItemFigures], guesses: list[Fraction]) -> dict[Fraction, float]:
    """The median for each kind of item, since one that is easier to guess correlates less."""
    every = np.array([each["item_total_correlation"] or 0 for each in items])
    found = {}
    for guess in set(guesses):
        own = every[[each == guess for each in guesses]]
        found[guess] = float(np.median(own if len(own) >= FEWEST_OF_A_KIND else every))
    return found


def _has_low_correlation(item: ItemFigures, usual: float, items: int) -> bool:
    """Is its correlation low, and further under the usual one than luck would put any item's?"""
    correlation = item["item_total_correlation"]
    if correlation is None or correlation >= LOW_CORRELATION:
        return False
    expected = 0 if item["share_right"] >= EASY else max(usual, 0)
    return (expected - correlation) * sqrt(max(item["examinees"] - 3, 0)) > beyond_luck(items)


def _least_guess(scores: Scores, pooled: Pooled) -> Fraction:
    if pooled.members[0].item.kind == "marked":  # Marks don't say of which kind an item is.
        return min(guess for guess, _ in scores.exam.kinds)
    return min(member.item.guess for member in pooled.members)
