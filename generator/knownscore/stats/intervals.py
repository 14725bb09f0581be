"""Bootstrap standard errors and intervals."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf, isfinite, sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from knownscore.errors import InputError, quote
from knownscore.stats.sample import (
    BATCH_DRAWS,
    RESAMPLES,
    SEED,
    Floats,
    Moments,
    Resampling,
    Sample,
    numbers,
    ratio,
)

STATISTICS = ("mean", "variance", "sd", "median")


@dataclass(frozen=True)
class Bootstrap:
    """A statistic with its standard error and interval. What one value can't give is None."""

    value: float | None
    se: float | None = None
    low: float | None = None
    high: float | None = None
    distribution: Floats = field(default_factory=lambda: np.empty(0), repr=False, compare=False)

    def probability(self, low: float = -inf, high: float = inf) -> float:
        """The share of resamples whose statistic lies from `low` to `high`, ends included."""
        if not len(self.distribution):
            raise InputError("A single value has no bootstrap distribution.")
        noise = 1e-12 * np.abs(self.distribution).max()
        return float(
            np.mean((self.distribution >= low - noise) & (self.distribution <= high + noise))
        )


def bootstrap(
    data: ArrayLike,
    statistic: str | Callable[..., Any] = "mean",
    *,
    resamples: int = RESAMPLES,
    level: float = 0.95,
    seed: int = SEED,
) -> Bootstrap:
    """Resample `"mean"`, `"variance"`, `"sd"`, `"median"` or any function of an array.

    A function gets a percentile interval. One that takes `axis` gets many resamples at once.
    """
    if not callable(statistic):
        if statistic not in STATISTICS:
            raise InputError(f"{quote(statistic)} is not a function or one of {STATISTICS}.")
        return summarise(data, resamples=resamples, level=level, seed=seed)[statistic]
    values, plan = numbers(data), Resampling.parse(resamples, level, seed)
    if len(values) == 1:
        return Bootstrap(float(statistic(values)))
    rng, step = plan.generator(), max(BATCH_DRAWS // len(values), 1)
    takes_axis, batches = _takes_axis(statistic), []
    for done in range(0, plan.resamples, step):
        drawn = rng.choice(values, (min(step, plan.resamples - done), len(values)))
        batches.append(statistic(drawn, axis=1) if takes_axis else list(map(statistic, drawn)))
    replicates = np.concatenate(batches).astype(float)
    if not np.isfinite(replicates).all():
        raise InputError("The statistic is not a finite number on every resample.")
    return _result(float(statistic(values)), replicates, plan.ends(replicates))


def summarise(
    data: ArrayLike | Sample, *, resamples: int = RESAMPLES, level: float = 0.95, seed: int = SEED
) -> dict[str, Bootstrap]:
    """The mean, unbiased variance, sd and median, each with its standard error and interval."""
    sample, plan = Sample.of(data), Resampling.parse(resamples, level, seed)
    size, rng = sample.size, plan.generator()
    if size == 1:
        only, nothing = Bootstrap(sample.mean), Bootstrap(None)
        return {"mean": only, "variance": nothing, "sd": nothing, "median": only}
    own, drawn = sample.moments, sample.resample(size, plan.resamples, rng)
    variance = float(own.variance)
    # Binning shrinks the variance a little. The resamples are scaled back to the exact one.
    variances = drawn.variance * ratio(variance, sample.binned.moments.variance)
    pivots = ratio(drawn.mean - sample.mean, drawn.standard_error)
    mean_ends = studentised(sample.mean, own.standard_error, pivots, drawn.mean, plan)
    low, high = _variance_ends(own, drawn, variances, plan)
    medians = _medians(sample, plan.resamples, rng)
    median = float(sample.ranked([(size - 1) // 2, size // 2]).mean())
    # In a class of two extremes, every resample varies less, and the interval can miss the value.
    low, high = min(low, variance), max(high, variance)
    mean_ends = min(mean_ends[0], sample.mean), max(mean_ends[1], sample.mean)
    return {
        "mean": _result(sample.mean, drawn.mean, mean_ends),
        "variance": _result(variance, variances, (low, high)),
        "sd": _result(sqrt(variance), np.sqrt(variances), (sqrt(low), sqrt(high))),
        "median": _result(median, medians, plan.ends(medians)),
    }


def studentised(
    value: float, error: float, pivots: Floats, replicates: Floats, plan: Resampling
) -> tuple[float, float]:
    """The bootstrap-t interval, or the percentile one where tied data leave an end infinite."""
    low, high = plan.ends(pivots)
    if not (isfinite(low) and isfinite(high) and error):
        return plan.ends(replicates)
    return float(value - high * error), float(value - low * error)


def _variance_ends(
    own: Moments, drawn: Moments, variances: Floats, plan: Resampling
) -> tuple[float, float]:
    """Bootstrap-t on the log scale: percentiles of a variance cover it too seldom."""

    def error(of: Moments) -> Any:
        return np.sqrt((of.kurtosis - (of.size - 3) / (of.size - 1)) / of.size)

    with np.errstate(divide="ignore", over="ignore"):
        logs = np.log(ratio(variances, own.variance))
        low, high = own.variance * np.exp(
            studentised(0, error(own), logs / error(drawn), logs, plan)
        )
    return (float(low), float(high)) if isfinite(high) else plan.ends(variances)


def _medians(sample: Sample, resamples: int, rng: np.random.Generator) -> Floats:
    """A resample's middle values, drawn directly: order statistics of uniforms follow Betas."""
    size, middle = sample.size, (sample.size + 1) // 2
    lower = rng.beta(middle, size - middle + 1, resamples)
    upper = lower if size % 2 else lower + (1 - lower) * rng.beta(1, size - middle, resamples)
    ranks = np.minimum((np.array([lower, upper]) * size).astype(np.int64), size - 1)
    return np.asarray(sample.ranked(ranks).mean(axis=0))


def _result(value: float, replicates: Floats, ends: tuple[float, float]) -> Bootstrap:
    return Bootstrap(value, float((replicates - value).std(ddof=1)), *ends, replicates)


def _takes_axis(statistic: Callable[..., Any]) -> bool:
    try:
        return "axis" in inspect.signature(statistic).parameters
    except ValueError:  # a builtin such as max has no signature
        return False
