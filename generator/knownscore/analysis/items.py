"""Item checks: difficulty, discrimination, the key, and whether guesses look blind."""

from functools import lru_cache
from math import sqrt
from typing import Any

import numpy as np
from scipy.special import chdtrc

from knownscore import progress
from knownscore.analysis.figures import ItemFigures, WrongChoices
from knownscore.reading.cells import Flags, Integers, tidy
from knownscore.reading.key import Item, Key
from knownscore.reading.sitting import Part
from knownscore.stats import holm
from knownscore.stats.sample import Floats

SIGNIFICANCE = 0.05
SUSPECT_MARGIN = 2.0  # standard errors by which a wrong choice's takers must lead the others
SIMULATIONS = 20_000


def analyse_items(part: Part, key: Key, scored: Flags, seed: int) -> list[ItemFigures]:
    marks, right = part.marks or {}, part.right[scored].astype(float)
    items = [
        _analyse(item, marks[tidy(item.name)][scored], right, seed)
        for item in progress.track(key.scored, "Checking items")
    ]
    for item, adjusted in zip(items, holm([each["p_value"] for each in items]), strict=True):
        item["p_adjusted"] = adjusted
        if adjusted is not None and adjusted < SIGNIFICANCE:
            item["flags"].append("unequal_wrong_choices")
    return items


def kr20(items: list[ItemFigures], right: Floats) -> float | None:
    """Kuder and Richardson's reliability, with every variance taken over N."""
    if len(items) < 2 or not right.var():
        return None
    within = sum(item["share_right"] * (1 - item["share_right"]) for item in items)
    return float(len(items) / (len(items) - 1) * (1 - within / right.var()))


def _analyse(item: Item, marks: Integers, right: Floats, seed: int) -> ItemFigures:
    size, width = len(marks), len(item.labels) + 1
    is_key = np.isin(np.arange(width), list(item.accepted))
    is_right = is_key[marks]
    rest = right - is_right  # the score on the other items
    counts, sums = np.bincount(marks, minlength=width), np.bincount(marks, rest, width)
    wrong = [choice for choice in range(1, width) if not is_key[choice]]
    share, spread = float(is_right.mean()), float(rest.std())
    correlation = None
    if 0 < share < 1 and spread:
        covariance = sums[is_key].sum() / size - share * rest.mean()
        correlation = float(np.clip(covariance / (spread * sqrt(share * (1 - share))), -1, 1))
    discriminates = correlation is not None and correlation > 0 and share > 0.05
    rival = None if discriminates else _rival(counts, sums, wrong, share, spread)
    return {
        "item": item.name,
        "key": "|".join(item.labels[choice - 1] for choice in sorted(item.accepted)),
        "counts": dict(zip(item.labels, counts[1:].tolist(), strict=True)),
        "blank": int(counts[0]),
        "share_right": share,
        "item_total_correlation": correlation,
        **_wrong_choices({item.labels[choice - 1]: int(counts[choice]) for choice in wrong}, seed),
        "p_adjusted": None,
        "suggested_key": item.labels[rival - 1] if rival else None,
        "flags": ["suspect_key"] if rival else [],
    }


def _rival(counts: Any, sums: Any, wrong: list[int], share: float, spread: float) -> int | None:
    """A wrong choice that behaves like a key: the abler examinees take it, or nearly all do."""
    size, leads = counts.sum(), {}
    for choice in wrong:
        takers = counts[choice]
        if takers >= max(10, 0.8 * size) and share <= 0.05:
            return choice
        if 3 <= takers < size and spread:
            lead = sums[choice] / takers - (sums.sum() - sums[choice]) / (size - takers)
            leads[choice] = lead / (spread * sqrt(1 / takers + 1 / (size - takers)))
    best = max(leads, key=leads.__getitem__, default=None)
    return best if best and leads[best] > SUSPECT_MARGIN else None


def _wrong_choices(wrong: dict[str, int], seed: int) -> WrongChoices:
    """Are the wrong choices equally popular? One wrong choice, or no wrong answer, can't tell."""
    total, cells = sum(wrong.values()), len(wrong)
    if cells < 2 or not total:
        return {"chi_square": None, "effect_size": None, "dominant_wrong": None, "p_value": None}
    squares = sum(count**2 for count in wrong.values())
    chi_square = (cells * squares - total**2) / total
    if total >= 5 * cells:
        p_value = float(chdtrc(cells - 1, chi_square))
    else:
        simulated = _simulated_squares(total, cells, seed)
        p_value = (int((simulated >= squares).sum()) + 1) / (SIMULATIONS + 1)
    leaders = [label for label, count in wrong.items() if count == max(wrong.values())]
    return {
        "chi_square": chi_square,
        "effect_size": sqrt(chi_square / total),
        "dominant_wrong": leaders[0] if len(leaders) == 1 else None,
        "p_value": p_value,
    }


@lru_cache(maxsize=512)
def _simulated_squares(total: int, cells: int, seed: int) -> Integers:
    """χ² rises with the sum of squared counts, and integers have no rounding to decide a tie."""
    counts = np.random.default_rng(seed).multinomial(total, [1 / cells] * cells, SIMULATIONS)
    return (counts**2).sum(axis=1).astype(np.int16)  # type: ignore[no-any-return]
