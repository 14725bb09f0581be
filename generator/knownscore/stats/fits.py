"""The shape of a class's scores: four families, by maximum likelihood.

Real classes have zeros and perfect scores, where two of the densities are 0 or infinite. So with
M steps up to the maximum, score j stands for the interval from j/(M+1) to (j+1)/(M+1).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import exp, gcd, lcm, log, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import betainc, log_ndtr, logit

from knownscore import limits
from knownscore.errors import InputError
from knownscore.model.numbers import whole
from knownscore.stats.sample import Floats, Sample, dot

FAMILIES = ("normal", "truncated_normal", "beta", "logit_normal")
MOST_STEPS, ROUNDED_STEPS = 200, 100
FITS_WELL = 0.631  # the 10% point of A², for a Normal with both parameters estimated
_LEAST = 1e-300  # keeps a far tail's logarithm finite


@dataclass(frozen=True)
class Fit:
    """A family on the scale 0 to 1. Not `converged`: the best fit lies at infinity or at σ = 0."""

    family: str
    parameters: dict[str, float]
    mean_log_likelihood: float
    converged: bool
    steps: int

    def probabilities(self) -> Floats:
        """The fitted chance of each score step, from 0 to the maximum."""
        scores = np.arange(self.steps + 1)
        first, second = self.parameters.values()
        return np.asarray(np.exp(_log_chances(self.family, first, second, scores, self.steps)))

    def describes(self, counts: Floats) -> bool:
        """Does the histogram pass Anderson and Darling's test against this fit, at about 10%?"""
        chances, (first, second) = self.probabilities(), self.parameters.values()
        under_zero = np.exp(log_ndtr(-first / second)) if self.family == "normal" else 0
        expected = np.clip(under_zero + chances.cumsum()[:-1], 1e-12, 1 - 1e-12)
        gaps = counts.cumsum()[:-1] / counts.sum() - expected
        distance = counts.sum() * dot(
            gaps**2 / (expected * (1 - expected)), (chances[:-1] + chances[1:]) / 2
        )
        return self.converged and bool(distance < FITS_WELL)


def fit_distributions(
    data: ArrayLike | Sample, maximum: float, *, steps: int | None = None
) -> list[Fit]:
    """All four fits to scores from 0 to `maximum`, best first."""
    sample = Sample.of(data)
    if not (0 < maximum < 1e70 and 0 <= sample.values[0] <= sample.values[-1] <= maximum + 1e-9):
        raise InputError(f"The scores must lie from 0 to the maximum, {maximum}.")
    steps = (
        common_steps(sample, maximum) if steps is None else whole(steps, "steps", 1, limits.ITEMS)
    )
    counts = histogram(sample, maximum, steps)
    fits = [_fit(family, counts) for family in FAMILIES]
    return sorted(fits, key=lambda fit: -round(fit.mean_log_likelihood, 10))


def common_steps(sample: Sample, maximum: float) -> int:
    """The maximum over the values' common step, unless that is too fine to mean anything."""
    most = step = Fraction(f"{maximum:.12g}")
    for value in (Fraction(f"{each:.12g}") for each in sample.values):
        step = Fraction(
            gcd(step.numerator, value.numerator), lcm(step.denominator, value.denominator)
        )
        if most / step > MOST_STEPS:
            return ROUNDED_STEPS
    return int(most / step)


def histogram(sample: Sample, maximum: float, steps: int) -> Floats:
    # Halves go to the even step, so that a class graded in half points isn't shifted upwards.
    scores = np.rint(np.round(sample.values * steps / maximum, 9)).astype(np.int64)
    return np.bincount(scores, sample.counts, steps + 1).astype(float)


def _fit(family: str, counts: Floats) -> Fit:
    steps, scores = len(counts) - 1, np.flatnonzero(counts)
    shares = counts[scores] / counts.sum()
    middles = (scores + 0.5) / (steps + 1)
    centres = logit(middles) if family == "logit_normal" else middles
    mean = float(dot(shares, centres))
    spread = sqrt(dot(shares, (centres - mean) ** 2) + 0.01 / (steps + 1) ** 2)

    # Each family is searched in coordinates where the moments' estimate lies at about (0, 0).
    def parameters(u: float, v: float) -> tuple[float, float]:
        if family == "beta":
            strength = max(mean * (1 - mean) / spread**2 - 1, 0.01) * exp(v)
            return mean * strength * exp(u * spread), (1 - mean) * strength * exp(-u * spread)
        # The truncated Normal's are its natural ones: v = −1 is an infinite σ.
        sigma = spread / sqrt(1 + v) if family == "truncated_normal" else spread * exp(v)
        return mean + u * (sigma**2 / spread if family == "truncated_normal" else sigma), sigma

    def height(u: float, v: float) -> float:
        return float(dot(shares, _log_chances(family, *parameters(u, v), scores, steps)))

    widths = (-1 + 1e-5, 400) if family == "truncated_normal" else (-6, 6)
    peak = climb(height, (0, 0), [(-30, 30), widths])
    # One or two adjoining scores fit ever better as σ shrinks; only the two ends, as it grows.
    at_ends = family != "normal" and list(scores) == [0, steps]
    converged = peak.is_inside and scores[-1] - scores[0] > 1 and not at_ends
    names = ("a", "b") if family == "beta" else ("mu", "sigma")
    found = dict(zip(names, parameters(*peak.at), strict=True))
    return Fit(family, found, peak.height + log(steps + 1), bool(converged), steps)


def _log_chances(family: str, first: float, second: float, scores: Any, steps: int) -> Any:
    edges = np.array([scores, scores + 1]) / (steps + 1)
    if family == "beta":
        # Above the mean, take the difference of upper tails, which hasn't cancelled.
        lower, upper = betainc(first, second, edges), betainc(second, first, 1 - edges)
        chances = np.where(lower[0] < 0.5, lower[1] - lower[0], upper[0] - upper[1])
        return np.log(np.maximum(chances, _LEAST))
    if family == "logit_normal":
        edges = logit(edges)
    logs = _log_normal_between(*((edges - first) / second))
    if family == "truncated_normal":
        logs -= _log_normal_between(-first / second, (1 - first) / second)
    return logs


def _log_normal_between(low: Any, high: Any) -> Any:
    near, far = log_ndtr(np.where(low > 0, [-low, -high], [high, low]))
    return near + np.log(np.maximum(-np.expm1(far - near), _LEAST))


class Peak(NamedTuple):
    at: tuple[float, float]
    height: float
    is_inside: bool  # False where the likelihood still rises at a bound


def climb(
    height: Callable[[float, float], float],
    start: Sequence[float],
    bounds: Sequence[tuple[float, float]],
) -> Peak:
    """Nelder–Mead needs no slopes, which these likelihoods lose in their flat tails."""
    low, high = np.array(bounds).T
    point = np.clip(start, low, high)
    for stride in (0.3, 0.05):  # a restart frees a simplex that has collapsed on a bound
        steps = np.diag(np.where(point + stride < high, stride, -stride))
        found = minimize(
            lambda at: -height(*at),
            point,
            method="Nelder-Mead",
            bounds=bounds,
            options={"initial_simplex": [point, *(point + steps)], "xatol": 1e-6, "fatol": 1e-11},
        )
        point = found.x
    is_inside = bool(((point > low + 1e-5) & (point < high - 1e-5)).all())
    return Peak((float(point[0]), float(point[1])), -float(found.fun), is_inside)
