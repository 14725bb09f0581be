"""Maximising a likelihood of two parameters."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize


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
