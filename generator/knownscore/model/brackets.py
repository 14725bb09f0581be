"""The closed form cut short: each mean and variance between two integers of fixed length.

Write c·E(K | x) = b·x − a·N + t(x). The excess t obeys t(0) = a·N and

    t(x) = a·(N − x)·t(x−1) / (t(x−1) + c·x),

a rising function with a slope of at most 1. Rounding down at each step therefore leaves t(x) too
low by at most x units. docs/model.md derives this, and the variance from the mean.
"""

from fractions import Fraction
from functools import cached_property


class Brackets:
    """Lower bounds for x = 0..n. Adding the slack gives an upper bound."""

    def __init__(self, n: int, p: Fraction, bits: int) -> None:
        a, b = p.as_integer_ratio()
        self.n, self.b, self.c, self.bits = n, b, b - a, bits
        start = t = a * (n + 1) << bits
        self._excesses = [t]
        for ahead, behind in zip(
            self._multiples(-a, start=a * n), self._multiples(self.c, start=self.c), strict=True
        ):
            t = ahead * t // (t + behind)
            self._excesses.append(t)
        bases = range(-start, (b * (n + 1) << bits) - start, b << bits)
        self._scaled_means = [base + t for base, t in zip(bases, self._excesses, strict=True)]
        self.mean_slack = n + 1
        # Either factor of the variance's product is under b·(n + 2), and at most n units low.
        self.variance_slack = (2 * n * b * (n + 3) << bits) // self.c**2 + 2

    def _multiples(self, step: int, start: int) -> range:
        return range(start << self.bits, start + step * self.n << self.bits, step << self.bits)

    @cached_property
    def means(self) -> list[int]:
        """E(K | x), in units of 2^−bits."""
        c = self.c
        return [mean // c for mean in self._scaled_means]

    @cached_property
    def variances(self) -> list[int]:
        """Var(K | x) = (b·c·x − c·E(K | x)·(b + t)) / c², in units of 4^−bits."""
        b, square = self.b << self.bits, self.c**2
        step, margin = self.b * self.c << 2 * self.bits, (self.variance_slack - 2) * square
        tops = range(-margin, step * (self.n + 1) - margin, step)
        return [
            (top - mean * (b + t)) // square
            for top, mean, t in zip(tops, self._scaled_means, self._excesses, strict=True)
        ]

    def shrinks(self) -> list[float]:
        """F(x−1) / F(x) for x = 1..n, to a few units in the last place."""
        unit = 0.5**self.bits / self.c
        return [x / (x + t * unit) for x, t in enumerate(self._excesses[:-1], 1)]
