"""A sample as its histogram, which makes resampling cost the same for a class of any size."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knownscore import limits
from knownscore.errors import InputError
from knownscore.model.numbers import whole
from knownscore.model.settings import parse_level
from knownscore.options import Number

Floats = NDArray[np.float64]

RESAMPLES, SEED = 10_000, 1974
MOST_BINS = 1_000
MOST_THREADS = 4
BATCH_DRAWS = 40_000  # small enough to stay in the processor's cache
ROUND_DRAWS = MOST_THREADS * BATCH_DRAWS
FEWEST_FOR_THREADS = 100  # batches of single draws; fewer are done sooner without threads
DRAWS_PER_COUNT = 8  # a multinomial count costs about as much as this many single draws


class Resampling(NamedTuple):
    resamples: int
    level: float
    seed: int

    @classmethod
    def parse(cls, resamples: int, level: Number, seed: int) -> "Resampling":
        return cls(
            whole(resamples, "--resamples", 100, limits.RESAMPLES),
            float(parse_level(level)),
            whole(seed, "--seed", 0),
        )

    def generator(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    def ends(self, replicates: Floats) -> tuple[float, float]:
        """The percentile interval. Not interpolated, so that infinities and ties stay whole."""
        outside = int((len(replicates) + 1) * (1 - self.level) / 2 + 1e-9)
        ordered, rank = np.sort(replicates), max(outside, 1)
        return float(ordered[rank - 1]), float(ordered[-rank])


class Moments(NamedTuple):
    """Of one sample, or of each of many resamples."""

    size: int
    mean: Any
    variance: Any  # unbiased
    kurtosis: Any

    @property
    def standard_error(self) -> Any:
        return np.sqrt(self.variance / self.size)


def numbers(data: ArrayLike) -> Floats:
    try:
        given = np.asanyarray(list(data) if isinstance(data, Iterator | set) else data, float)
        values = np.asarray(np.ma.filled(given, np.nan), float)
    except (TypeError, ValueError):
        raise InputError("The data must be numbers.") from None
    if values.ndim != 1 or not len(values) or not (np.abs(values) < 1e70).all():
        raise InputError("The data must be one list of finite numbers, with none missing.")
    return values


@dataclass(frozen=True)
class Sample:
    values: Floats  # distinct and ascending
    counts: NDArray[np.int64]

    @classmethod
    def of(cls, data: "ArrayLike | Sample") -> "Sample":
        return (
            data if isinstance(data, Sample) else cls(*np.unique(numbers(data), return_counts=True))
        )

    def __add__(self, other: "Sample") -> "Sample":
        values, places = np.unique(np.concatenate([self.values, other.values]), return_inverse=True)
        counts = np.bincount(places, np.concatenate([self.counts, other.counts]))
        return Sample(values, counts.astype(np.int64))

    @cached_property
    def size(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def mean(self) -> float:
        is_constant = len(self.values) == 1
        return float(self.values[0] if is_constant else dot(self.values, self.counts) / self.size)

    @cached_property
    def moments(self) -> Moments:
        return self._moments(self.size, dot(self._powers(self.values), self.counts) / self.size)

    def ranked(self, ranks: Any) -> Any:
        """The values at places, from 0, of the sorted sample."""
        if self.size <= np.size(ranks):  # then writing the sample out is quicker than searching
            return np.repeat(self.values, self.counts)[ranks]
        return self.values[np.searchsorted(self.counts.cumsum(), ranks, side="right")]

    @cached_property
    def binned(self) -> "Sample":
        """The sample to draw from: itself, or past 1,000 values the means of 1,000 bins."""
        if len(self.values) <= MOST_BINS:
            return self
        counts, edges = np.histogram(self.values, MOST_BINS, weights=self.counts)
        sums, _ = np.histogram(self.values, edges, weights=self.counts * self.values)
        return Sample(sums[counts > 0] / counts[counts > 0], counts[counts > 0])

    def resample(self, size: int, resamples: int, rng: np.random.Generator) -> Moments:
        """The moments of resamples of any size, drawn with replacement."""
        source = self.binned
        powers, width = self._powers(source.values), len(source.values)
        singly = size < DRAWS_PER_COUNT * width
        pool = np.repeat(powers[0], source.counts) if singly else powers[0]

        def power_sums(batch: int, rng: np.random.Generator) -> Floats:
            if not singly:
                counts = rng.multinomial(size, source.counts / source.size, batch)
                return np.asarray(np.einsum("pj,ij->pi", powers, counts.astype(float)))
            drawn = pool.take(rng.integers(len(pool), size=(batch, size)))
            squares = drawn * drawn
            pairs = ((drawn, drawn), (drawn, squares), (squares, squares))
            return np.array(
                [np.einsum("ij->i", drawn), *(np.einsum("ij,ij->i", *p) for p in pairs)]
            )

        # NumPy draws without the interpreter's lock. Each batch has a generator of its own, so
        # the result doesn't depend on the number of threads.
        count = MOST_THREADS * ceil(resamples * (size if singly else width) / ROUND_DRAWS)
        batches = [(resamples + i) // count for i in range(count)]  # equal, to end together
        with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as threads:
            each = map if singly and count < FEWEST_FOR_THREADS else threads.map
            sums = list(each(power_sums, batches, rng.spawn(len(batches))))
        return self._moments(size, np.hstack(sums) / size)

    def draws(self, size: int) -> float:
        """The work in one resample, in multinomial counts."""
        return 2 + min(size / DRAWS_PER_COUNT, len(self.values), MOST_BINS)

    def _powers(self, values: Floats) -> Floats:
        """Powers 1 to 4 of the distances from the mean."""
        return np.cumprod(np.tile(values - self.mean, (4, 1)), axis=0, dtype=np.float64)

    def _moments(self, size: int, averages: Floats) -> Moments:
        shift, squares, cubes, fourths = averages
        second = squares - shift**2
        second = np.where(second > 1e-12 * squares, second, 0.0)  # equal values, but for rounding
        fourth = fourths - shift * (4 * cubes - shift * (6 * squares - 3 * shift**2))
        kurtosis = np.maximum(ratio(fourth * (second > 0), second**2), 1)
        return Moments(size, self.mean + shift, second * size / max(size - 1, 1), kurtosis)


def ratio(top: Any, bottom: Any) -> Any:
    """A quotient in which 0/0 is 0, and anything else over 0 is infinite."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(top == 0, 0.0, np.divide(top, bottom))


def dot(rows: Any, weights: Any) -> Any:
    """`rows @ weights` without BLAS, whose last digits vary with its kernel and its threads."""
    return np.einsum("...i,i->...", rows, np.asarray(weights, float))
