"""What an expert would write instead: for equal accuracy, for a mix, and for a bootstrap."""

import sys
from collections.abc import Sequence
from math import comb
from typing import Any

import numpy as np
from scipy import stats


def tuned_sum(lengths: Sequence[int], choices: int) -> tuple[Any, ...]:
    """The paper's sum at 50 digits, with its powers computed once and a fused dot product."""
    import mpmath  # not at the top, where the whole-process peer would pay for it

    with mpmath.workdps(50):
        powers = [mpmath.mpf(choices) ** -j for j in range(max(lengths) + 1)]
        means = []
        for n in lengths:
            for x in range(n + 1):
                weights = [comb(n - k, x - k) * powers[x - k] for k in range(x + 1)]
                means.append(float(mpmath.fdot(range(x + 1), weights) / mpmath.fsum(weights)))
    return (np.array(means),)


def float_recurrence(kinds: list[tuple[int, int]]) -> tuple[Any, ...]:
    """A mix of (items, choices): the chances of each number wrong, dropping an item at a time."""
    wrong = np.ones(1)
    for count, choices in kinds:
        wrong = np.convolve(wrong, stats.binom.pmf(np.arange(count + 1), count, 1 - 1 / choices))
    n = len(wrong) - 1
    joint, steps = np.zeros((n + 1, n + 1)), np.arange(1.0, n + 1)
    joint[0] = wrong
    for known, u in enumerate(range(n, 0, -1), 1):
        wrong = (steps[u - 1 :: -1] * wrong[:-1] + steps[:u] * wrong[1:]) / u
        joint[known, :u] = wrong
    return _summaries(joint.T[::-1])


def _summaries(posterior: Any) -> tuple[Any, ...]:
    k = np.arange(len(posterior))
    posterior /= posterior.sum(axis=1, keepdims=True)
    mean, below = posterior @ k, posterior.cumsum(axis=1)
    sd = np.sqrt(np.maximum(posterior @ k**2 - mean**2, 0))
    return mean, sd, (below >= 0.025).argmax(axis=1), (below >= 0.975).argmax(axis=1)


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
