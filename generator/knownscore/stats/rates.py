"""Beliefs about a rate, such as a group's pass rate."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

import numpy as np
from scipy.special import betainc, betaincc, betaincinv, expit

from knownscore.errors import InputError
from knownscore.model.settings import parse_level


@dataclass(frozen=True)
class Beta:
    """A Beta distribution. The default, Beta(1, 1), holds every rate equally likely."""

    a: float = 1
    b: float = 1

    def __post_init__(self) -> None:
        if not (0 < self.a < inf and 0 < self.b < inf):
            raise InputError(f"A Beta's a and b must be above 0, not {self.a} and {self.b}.")

    def update(self, successes: float, failures: float) -> "Beta":
        if successes < 0 or failures < 0:
            raise InputError("Successes and failures are counts, so neither can be below 0.")
        return Beta(self.a + successes, self.b + failures)

    @property
    def mean(self) -> float:
        return self.a / (self.a + self.b)

    @property
    def mode(self) -> float | None:
        """The likeliest rate. A flat or U-shaped distribution has none."""
        if self.a > 1 and self.b > 1:
            return (self.a - 1) / (self.a + self.b - 2)
        if self.a == self.b or max(self.a, self.b) < 1:
            return None
        return float(self.a > self.b)

    def tail(self, rate: float) -> float:
        """The probability of a rate above this one."""
        return float(betaincc(self.a, self.b, min(max(rate, 0), 1)))

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        outside = float(1 - parse_level(level)) / 2
        low, high = betaincinv(self.a, self.b, [outside, 1 - outside])
        return float(low), float(high)


def thompson(arms: Sequence[Beta], *, seed: int | np.random.Generator | None = None) -> int:
    """Draw a rate for each arm, and return the place of the highest. Random unless seeded."""
    return int(np.random.default_rng(seed).beta(*_parameters(arms)).argmax())


def chance_best(arms: Sequence[Beta]) -> list[float]:
    """Each arm's probability of having the highest rate: its share of Thompson's draws."""
    a, b = (each[:, None] for each in _parameters(arms))
    # ∫ Π_{j≠i} F_j dF_i, on every arm's own quantiles so that no narrow one is stepped over.
    shares = expit(np.linspace(-14, 14, max(8_000 // len(arms), 100)))
    below = betainc(a, b, np.unique([0, 1, *betaincinv(a, b, shares).ravel()]))
    middles = np.maximum((below[:, 1:] + below[:, :-1]) / 2, 1e-300)
    logs = np.log(middles)
    chances = (np.diff(below) * np.exp(logs.sum(axis=0) - logs)).sum(axis=1)
    return [float(chance) for chance in chances / chances.sum()]


def _parameters(arms: Sequence[Beta]) -> tuple[np.ndarray, np.ndarray]:
    if not len(arms):
        raise InputError("There are no arms to choose from.")
    return np.array([arm.a for arm in arms], float), np.array([arm.b for arm in arms], float)
