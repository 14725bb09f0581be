"""The quickest float code that we know for equal items. Each gives means, sds, lows and highs.

As a script, it writes the published grid to a Parquet file.
"""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

CUTS = (0.975, 0.025)  # that set a 95% interval


def log_factorials(most: int) -> Any:
    """From 0 to `most`. SciPy has them too, but takes longer to load than a grid to compute."""
    return np.r_[0, np.log(np.arange(1, most + 1)).cumsum()]


def many_tables(lengths: Sequence[int], choices: int) -> tuple[Any, ...]:
    """Given the number wrong, the lucky guesses have the same weights at every length."""
    lucky = np.arange(max(lengths) + 1)
    wrong, factorials = lucky[:, None], log_factorials(2 * len(lucky))
    logs = factorials[wrong + lucky] - factorials[wrong] - factorials[lucky]
    logs -= lucky * np.log(choices)
    weights = np.exp(logs - logs.max(axis=1, keepdims=True))
    total, first, second = ((weights * lucky**power).cumsum(axis=1) for power in range(3))
    most, fewest = (
        np.array([row.searchsorted(cut * row, "right") for row in total]) for cut in CUTS
    )
    right = np.concatenate([np.arange(n + 1) for n in lengths])
    at = np.repeat(lengths, np.array(lengths) + 1) - right, right
    mean = first[at] / total[at]
    sd = np.sqrt(np.maximum(second[at] / total[at] - mean**2, 0))
    return right - mean, sd, right - most[at], right - fewest[at]


def one_table(lengths: Sequence[int], choices: int) -> tuple[Any, ...]:
    """In linear time: the closed form for the moments, and our walk without its bound on errors."""
    from scipy.special import gammaln  # a running sum would lose digits at this length

    (n,) = lengths
    p, q, j = 1 / choices, 1 - 1 / choices, np.arange(n + 1)
    s1 = np.logaddexp.accumulate(j * np.log(p / q) - gammaln(j + 1) - gammaln(n + 2 - j))
    s2 = np.r_[-np.inf, np.logaddexp.accumulate(s1)[:-1]]
    s3 = np.r_[-np.inf, np.logaddexp.accumulate(s2)[:-1]]
    mean = np.exp(s2 - s1) / q
    sd = np.sqrt(np.maximum(2 * np.exp(s3 - s1) / q**2 + mean - mean**2, 0))
    shrinks = (np.exp(s1[:-1] - s1[1:]) / q).tolist()

    def walk(cut: float) -> Any:
        tail, mass, lucky, unknown, ends = 1.0, 1.0, 0.0, float(n), [0.0]
        for shrink in shrinks:
            lucky += 1
            ratio = mass * p * shrink / lucky
            mass, tail = ratio * (unknown + 1 - lucky), tail * q * shrink + ratio * (unknown + 1)
            while tail - mass > cut and lucky:
                tail, mass = tail - mass, mass * lucky / (unknown * p)
                lucky, unknown = lucky - 1, unknown - 1
            ends.append(n - unknown)
        return np.array(ends, int)

    return mean, sd, *map(walk, CUTS)


def beta_table(lengths: Sequence[int], choices: int, a: float, b: float) -> tuple[Any, ...]:
    """Our own recurrence and walk for a Beta prior, in floats and with no bound on errors."""
    (n,) = lengths
    p, q, rights = 1 / choices, 1 - 1 / choices, np.arange(n + 1.0)
    aheads, mean, means, sums = (n + b - rights[1:]).tolist(), 0.0, [0.0], []
    for x, ahead in enumerate(aheads, 1):
        u = a + q * mean
        sums.append(total := u + p * ahead)
        means.append(mean := x * u / total)
    known = np.array(means)
    variance = a * rights / q + known * ((rights - a - p * (b + n)) / q - known)
    steps = list(zip(rights[1:].tolist(), aheads, sums, strict=True))

    def walk(cut: float) -> Any:
        tail, mass, moment, k, ends = 1.0, 1.0, 0.0, 0.0, [0.0]
        for x, ahead, total in steps:
            shrink = p * ahead / total
            mass *= shrink * x / (x - k)
            moment = x * (a * tail + q * moment) / total + k * (n - k + b) * mass / ahead
            tail = shrink * tail + moment / x
            while tail - mass > cut and k < x:
                tail, moment = tail - mass, moment - k * mass
                mass *= (x - k) * (a + k) / ((k + 1) * p * (n - k - 1 + b))
                k += 1
            ends.append(k)
        return np.array(ends, int)

    return known, np.sqrt(np.maximum(variance, 0)), *map(walk, CUTS)


if __name__ == "__main__":
    import pyarrow as pa
    import pyarrow.parquet as pq

    # Buffers spare Arrow from importing pandas, as knownscore does.
    grid = zip(*(many_tables(range(1, 51), each) for each in (2, 3, 4, 5)), strict=True)
    arrays = [
        pa.Array.from_buffers(
            pa.from_numpy_dtype(each.dtype), len(each), [None, pa.py_buffer(each)]
        )
        for each in map(np.concatenate, grid)
    ]
    pq.write_table(pa.Table.from_arrays(arrays, ["known", "sd", "low", "high"]), sys.argv[1])
