"""Did one group really do better?"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from knownscore.errors import InputError
from knownscore.stats.intervals import studentised as studentised_interval
from knownscore.stats.sample import RESAMPLES, SEED, Moments, Resampling, Sample, ratio

TIE = 1e-9  # closer than this share, two results differ only by rounding


@dataclass(frozen=True)
class Comparison:
    """The first mean minus the second. A group of one gives no interval and no test."""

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

    The plain test rejects too often when a small group is the more widely spread. `studentised`
    divides each difference by its own Welch standard error, which cures that.
    """
    groups, plan = (Sample.of(first), Sample.of(second)), Resampling.parse(resamples, level, seed)
    difference = groups[0].mean - groups[1].mean
    if min(group.size for group in groups) < 2:
        return Comparison(difference)
    rng, pool = plan.generator(), groups[0] + groups[1]
    noise = TIE * (pool.values[-1] - pool.values[0]) / pool.size

    def contrast(pair: Iterable[Moments], centre: float = 0) -> tuple[Any, Any]:
        one, other = pair
        gap = one.mean - other.mean - centre
        return gap * (np.abs(gap) > noise), np.hypot(one.standard_error, other.standard_error)

    def extremity(gap: Any, error: Any) -> Any:
        return np.abs(ratio(gap, error) if studentised else gap)

    gap, error = contrast(group.moments for group in groups)
    pooled = contrast(pool.resample(group.size, plan.resamples, rng) for group in groups)
    as_extreme = np.count_nonzero(extremity(*pooled) >= extremity(gap, error) * (1 - TIE))
    apart = (group.own_resamples(plan, stream) for stream, group in enumerate(groups, 1))
    gaps, errors = contrast(apart, difference)
    low, high = studentised_interval(
        difference, error, ratio(gaps, errors), difference + gaps, plan
    )
    return Comparison(difference, low, high, (int(as_extreme) + 1) / (plan.resamples + 1))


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
