"""The closed form cut short: each mean and variance between two integers of fixed length.

Write c·E(K | x) = b·x − a·N + t(x). The excess t obeys t(0) = a·N and

    t(x) = a·(N − x)·t(x−1) / (t(x−1) + c·x),

a rising function with a slope of at most 1. Rounding down at each step therefore leaves t(x) too
low by at most x units. docs/model.md derives this, and the variance from the mean.
"""

from itertools import repeat
from operator import add, floordiv


class Brackets:
    """Lower bounds for x = 0..n, with p = a/b. Adding the slack gives an upper bound."""

    def __init__(self, n: int, a: int, b: int, bits: int) -> None:
        self.n, self.b, self.c, self.bits = n, b, b - a, bits
        # From here on these three are in units of 2^−bits, like t.
        a, b, c = a << bits, b << bits, b - a << bits
        start = t = a * (n + 1)
        steps = zip(range(a * n, 0, -a), range(c, c * (n + 1), c), strict=True)
        self._excesses = [t, *[t := ahead * t // (t + behind) for ahead, behind in steps]]
        self._scaled_means = list(map(add, range(-start, b * (n + 1) - start, b), self._excesses))
        self.means = list(map(floordiv, self._scaled_means, repeat(self.c)))  # of 2^−bits
        self.mean_slack = n + 1
        # Either factor of the variance's product is under b·(n + 3), and at most n units low.
        self.variance_slack = 2 * n * b * (n + 3) // self.c**2 + 3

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
