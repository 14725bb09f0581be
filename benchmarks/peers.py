"""The float code that a user would write instead. Each gives the means for x = 0..n first."""

import sys
from math import comb
from typing import Any

import numpy as np
from scipy import stats
from scipy.special import gammaln


def mpmath_sum(n: int, choices: int) -> tuple[Any, ...]:
    """The paper's sum at 50 digits, as the paper writes it."""
    import mpmath  # not at the top, where the whole-process peer would pay for it

    with mpmath.workdps(50):
        p, means = mpmath.mpf(1) / choices, []
        for x in range(n + 1):
            weights = [comb(n - k, x - k) * p ** (x - k) for k in range(x + 1)]
            first = mpmath.fsum(k * weight for k, weight in enumerate(weights))
            means.append(float(first / mpmath.fsum(weights)))
    return (np.array(means),)


def tuned_sum(n: int, choices: int) -> tuple[Any, ...]:
    """The same, with its powers computed once and a fused dot product."""
    import mpmath

    with mpmath.workdps(50):
        powers = [mpmath.mpf(choices) ** -j for j in range(n + 1)]
        means = []
        for x in range(n + 1):
            weights = [comb(n - k, x - k) * powers[x - k] for k in range(x + 1)]
            means.append(float(mpmath.fdot(range(x + 1), weights) / mpmath.fsum(weights)))
    return (np.array(means),)


def scipy_matrix(n: int, choices: int) -> tuple[Any, ...]:
    """The posterior matrix from SciPy's binomial, in logarithms so that nothing underflows."""
    k = np.arange(n + 1)
    return _summaries(stats.binom.logpmf(k[:, None] - k, n - k, 1 / choices))


def tuned_matrix(n: int, choices: int) -> tuple[Any, ...]:
    """The same, from one vector of log-factorials in place of SciPy's binomial."""
    k = np.arange(n + 1)
    lucky, factorials = k[:, None] - k, gammaln(k + 1)
    by_lucky = -factorials - k * np.log(choices)
    return _summaries(np.where(lucky >= 0, factorials[::-1] + by_lucky[lucky], -np.inf))


def _summaries(logs: Any) -> tuple[Any, ...]:
    k = np.arange(len(logs))
    posterior = np.exp(logs - logs.max(axis=1, keepdims=True))
    posterior /= posterior.sum(axis=1, keepdims=True)
    mean, below = posterior @ k, posterior.cumsum(axis=1)
    sd = np.sqrt(np.maximum(posterior @ k**2 - mean**2, 0))
    return mean, sd, (below >= 0.025).argmax(axis=1), (below >= 0.975).argmax(axis=1)


def closed_form(n: int, choices: int) -> tuple[Any, ...]:
    """Our own closed form, through SciPy's distribution function."""
    below = stats.binom.cdf(np.arange(n + 1), n + 1, 1 / choices)
    with np.errstate(invalid="ignore", divide="ignore"):
        return (np.append(0, below.cumsum()[:-1]) / ((1 - 1 / choices) * below),)


def scipy_bootstrap(scores: Any, batch: int | None = None) -> Any:
    """One set of resamples for all three, and percentiles: SciPy's quickest method."""

    def three(sample: Any, axis: int) -> Any:
        return np.stack([sample.mean(axis), sample.std(axis, ddof=1), np.median(sample, axis)])

    return stats.bootstrap(
        (scores,), three, n_resamples=10_000, batch=batch, method="percentile", rng=0
    )


if __name__ == "__main__":  # the bootstrap alone as a whole process, on a class's file
    right = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1, usecols=2)
    print(scipy_bootstrap(right, batch=100).confidence_interval)
