"""Equal items under the uniform prior: the closed form, proved in docs/model.md.

With p = a/b, c = b − a and N = n + 1, a cell is three running sums of binomial weights. Those
integers grow with n, so a table brackets each value between short integers, and returns to the
full sums only where the two ends of a bracket would give different results.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, count, islice
from math import ceil, sqrt
from operator import truediv
from typing import TypeVar

from knownscore.model.brackets import Brackets
from knownscore.model.exam import Exam
from knownscore.model.posterior import Cell, Estimates, Posterior
from knownscore.model.quantile_walk import walk
from knownscore.model.rounding import fraction_text, root_units, spell, units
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
