"""Equal items under the uniform prior: the closed form, proved in docs/model.md.

With p = a/b, c = b − a and N = n + 1, a cell is three running sums of binomial weights. Those
integers grow with n, so a table brackets each value between short integers, and returns to the
full sums only where the two ends of a bracket would give different results.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, count, islice, repeat
from math import ceil, sqrt
from operator import add, floordiv, truediv
from typing import TypeVar

from knownscore.model.exam import Exam
from knownscore.model.numbers import fraction_text, root_units, spell, units
from knownscore.model.posterior import Cell, Estimates, Posterior
from knownscore.model.settings import Settings

T = TypeVar("T")

DIGITS_OF_A_DOUBLE = 12  # brackets that settle a double settle this many decimals too


def binomial_weights(trials: int, guess: Fraction, first: int | None = None) -> Iterator[int]:
    """C(trials, j)·a^j·c^(trials − j) for j = 0..trials, or those in proportion from `first`."""
    a, c = guess.numerator, guess.denominator - guess.numerator
    weight = c**trials if first is None else first
    for ahead, behind in zip(range(trials * a, -1, -a), count(c, c)):
        yield weight
        weight = weight * ahead // behind


def at_most(successes: int, trials: int, guess: Fraction) -> int:
    """The binomial distribution function, times b^trials."""
    if successes < 0:
        return 0
    c = guess.denominator - guess.numerator
    common: int = c ** (trials - successes)  # left out of the terms, which keeps them short
    return common * sum(islice(binomial_weights(trials, guess, c**successes), successes + 1))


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


class Uniform(Posterior):
    def __init__(self, exam: Exam, settings: Settings) -> None:
        super().__init__(exam, settings)
        self.p, self.n = exam.kinds[0]
        self.a, self.b = self.p.as_integer_ratio()
        self.c = self.b - self.a
        # Enough that about one bracket in a million straddles two doubles.
        self.bits = 72 + 3 * self.n.bit_length() + 2 * self.b.bit_length()
        self._x = self.n + 1  # where the running sums stand; past the end, they start again
        self._weights: Iterator[int] = iter(())
        self._sums = (0, 0, 0)
        self._known: list[float] = []

    def cell(self, x: int) -> Cell:
        if x < self._x:
            self._x, self._weights, self._sums = -1, binomial_weights(self.n + 1, self.p), (0, 0, 0)
        (s1, s2, s3), b, c = self._sums, self.b, self.c
        for weight in islice(self._weights, x - self._x):
            s1, s2, s3 = s1 + weight, s2 + s1, s3 + s2
        self._x, self._sums = x, (s1, s2, s3)

        def at_least(k: int) -> int:
            return int(b**k * c * c * at_most(x - k, self.n + 1 - k, self.p))

        return Cell(c * c * s1, b * c * s2, b * b * s3, at_least)

    def reaches(self, x: int, standard: Fraction) -> bool:
        if not self._known:
            self._known = self._nearest_means(self._brackets(self.bits))
        # Rounding keeps order, so unequal doubles settle it.
        if self._known[x] != float(standard):
            return self._known[x] > float(standard)
        bound = Fraction(self.b * x - self.a * (self.n + 1), self.c)  # the score is over this
        return bound >= standard or super().reaches(x, standard)

    def estimates(
        self, rights: Sequence[int], standard: Fraction | None, *, text: bool, exact: bool
    ) -> Estimates:
        digits, brackets = self.settings.digits, self._brackets(self.bits)
        self._known, shrinks = self._nearest_means(brackets), brackets.shrinks()
        low, high = (walk(self.n, self.p, shrinks, cut, self.cell) for cut in self.settings.cuts)
        sd = list(map(sqrt, self._nearest_variances(brackets)))
        if digits > DIGITS_OF_A_DOUBLE:
            brackets = self._brackets(self.bits + (digits - DIGITS_OF_A_DOUBLE) * 10 // 3)
        found = Estimates(self._known, spell(self._rounded(brackets), digits), low, high, sd)
        if text:
            found.sd_rounded = spell(self._rounded_sd(brackets), digits)
        if standard is not None:
            self._add_chances(found, ceil(standard), rights[-1], text)
        if len(rights) <= self.n:
            found = Estimates(*([each[x] for x in rights if each] for each in vars(found).values()))
        if exact:  # only where asked for: lowest terms are slow to find
            s1 = list(islice(accumulate(binomial_weights(self.n + 1, self.p)), rights[-1] + 1))
            s2, b, c = list(accumulate(s1, initial=0)), self.b, self.c
            found.exact = [fraction_text(b * s2[x], c * s1[x]) for x in rights]
        return found

    def _brackets(self, bits: int) -> Brackets:
        return Brackets(self.n, self.a, self.b, bits)

    def _nearest_means(self, brackets: Brackets) -> list[float]:
        means, slack, unit = brackets.means, brackets.mean_slack, 0.5**self.bits
        lows, highs = [unit * m for m in means], [unit * (m + slack) for m in means]
        return self._settle(lows, highs, lambda cell: cell.first / cell.total)

    def _nearest_variances(self, brackets: Brackets) -> list[float]:
        variances, slack, unit = brackets.variances(), brackets.variance_slack, 0.25**self.bits
        lows, highs = [unit * v for v in variances], [unit * (v + slack) for v in variances]
        return self._settle(lows, highs, lambda cell: truediv(*cell.variance))

    def _rounded(self, brackets: Brackets) -> list[int]:
        digits, bits = self.settings.digits, brackets.bits
        scale, half = 10**digits, 1 << bits - 1
        halfway, slack = [m * scale + half for m in brackets.means], brackets.mean_slack * scale
        lows, highs = [h >> bits for h in halfway], [h + slack >> bits for h in halfway]
        return self._settle(lows, highs, lambda cell: units(cell.first, cell.total, digits))

    def _rounded_sd(self, brackets: Brackets) -> list[int]:
        digits, one, variances = self.settings.digits, 1 << 2 * brackets.bits, brackets.variances()
        lows, highs = (
            [root_units(max(v + slack, 0), one, digits) for v in variances]
            for slack in (0, brackets.variance_slack)
        )
        return self._settle(lows, highs, lambda cell: root_units(*cell.variance, digits))

    def _settle(self, lows: list[T], highs: list[T], exactly: Callable[[Cell], T]) -> list[T]:
        """The result that both ends of each bracket give, or else the exact one."""
        lows[0] = highs[0] = type(lows[0])()  # none right, none known: exactly zero
        if lows == highs:
            return lows
        return [
            low if low == high else exactly(self.cell(x))
            for x, (low, high) in enumerate(zip(lows, highs, strict=True))
        ]

    def _add_chances(self, found: Estimates, least: int, last: int, text: bool) -> None:
        """P(K ≥ least | x) for x = 0..last: one binomial distribution function over another."""
        digits = self.settings.chance_digits if text else None
        totals = accumulate(binomial_weights(self.n + 1, self.p))
        for _ in range(min(least, last + 1)):
            found.add_chance(0, next(totals), digits)
        if least <= last:
            trials = self.n + 1 - least
            tails = accumulate(binomial_weights(trials, self.p, self.b**least * self.c**trials))
            for _, tail, total in zip(range(least, last + 1), tails, totals, strict=False):
                found.add_chance(tail, total, digits)


def walk(
    n: int, p: Fraction, shrinks: list[float], cut: Fraction, cell: Callable[[int], Cell]
) -> list[int]:
    """For x = 0..n, the last k with P(K ≥ k | x) over the cut.

    That k never falls as x rises, so one walk along (x, k) finds them all. The walk carries
    floats and a bound on their error; a step that the bound leaves open is decided exactly.
    """
    a, b = p.as_integer_ratio()
    guess, odds, target = a / b, a / (b - a), cut.numerator / cut.denominator
    # Each item costs `mass` and `tail` under 25 roundings together. So `tail` is off by at most
    # that share of all that was added to it and taken from it, each part shrunk as it was.
    error = 32 * (n + 1) * 2.0**-53
    widest = (2 * n + 1) * error
    floor, ceiling = target - widest, target + widest
    tail = mass = 1.0  # P(K ≥ k | x) and P(K = k | x), at k = x = 0
    taken = 0.0
    lucky, unknown = 0.0, float(n)  # x − k and n − k
    k, ends = 0, [0]
    for shrink in shrinks:
        lucky += 1.0
        ratio = mass * odds * shrink / lucky
        mass = ratio * (unknown + 1.0 - lucky)
        tail = tail * shrink + ratio * (unknown + 1.0)
        taken *= shrink
        while (above := tail - mass) > floor and lucky:
            if above < ceiling:
                is_open = abs(above - target) < (tail + 2 * taken) * error
                if not (cell(len(ends)).exceeds(k + 1, cut) if is_open else above > target):
                    break
            tail = above
            taken += mass
            mass *= lucky / (unknown * guess)
            lucky -= 1.0
            unknown -= 1.0
            k += 1
        ends.append(k)
    return ends
