"""Did one group really do better?"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from knownscore.errors import InputError
from knownscore.model.settings import parse_level
from knownscore.stats.sample import RESAMPLES, SEED, Moments, Resampling, Sample, ratio

TIE = 1e-9  # closer than this share, two results differ only by rounding


@dataclass(frozen=True)
class Comparison:
    """The first mean minus the second. A group of one gives no test; too many ties, no interval."""

    difference: float
    low: float | None = None
    high: float | None = None
    p_value: float | None = None


def compare(
    first: ArrayLike | Sample,
    second: ArrayLike | Sample,
    *,
    studentised: bool = True,
    resamples: int = RESAMPLES,
    level: float = 0.95,
    seed: int = SEED,
) -> Comparison:
    """The pooled-bootstrap test of two means, two-sided, with an interval for the difference.

    The interval comes from the same resamples, so it excludes 0 just when p is under 1 − level.

    Keywords:
        studentised: Divide each difference by its own Welch standard error. Without that, the
            test rejects too often when a small group is the more widely spread.
        resamples, level, seed: As for a report.
    """
    groups, plan = (Sample.of(first), Sample.of(second)), Resampling.parse(resamples, level, seed)
    difference = groups[0].mean - groups[1].mean
    if min(group.size for group in groups) < 2:
        return Comparison(difference)
    rng, pool = plan.generator(), groups[0] + groups[1]
    noise = TIE * (pool.values[-1] - pool.values[0]) / pool.size

    def extremity(one: Moments, other: Moments) -> Any:
        gap = np.abs(one.mean - other.mean)
        gap = np.where(gap > noise, gap, 0)
        return (
            ratio(gap, np.hypot(one.standard_error, other.standard_error)) if studentised else gap
        )

    pooled = np.sort(
        extremity(*(pool.resample(group.size, plan.resamples, rng) for group in groups))
    )
    as_extreme = np.count_nonzero(
        pooled >= extremity(*(group.moments for group in groups)) * (1 - TIE)
    )
    p_value = (int(as_extreme) + 1) / (plan.resamples + 1)
    error = float(np.hypot(*(group.moments.standard_error for group in groups)))
    outside = ceil((plan.resamples + 1) * (1 - parse_level(level))) - 1
    if not error or outside < 1 or np.isinf(pooled[-outside]):
        return Comparison(difference, p_value=p_value)
    reach = float(pooled[-outside]) * (error if studentised else 1) / (1 - TIE)
    return Comparison(difference, difference - reach, difference + reach, p_value)


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's adjustment for several tests. A None is no test, and stays None."""
    if not all(p is None or 0 <= p <= 1 for p in p_values):
        raise InputError("Each p-value must be from 0 to 1, or None for no test.")
    ranked = sorted((p, place) for place, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    highest = 0.0
    for rank, (p, place) in enumerate(ranked):
        adjusted[place] = highest = min(max(highest, p * (len(ranked) - rank)), 1.0)
    return adjusted
