"""Equal items under the uniform prior: the closed form, proved in docs/model.md.

With p = a/b, c = b − a and N = n + 1, a cell is three running sums of binomial weights. Those
integers grow with n, so a table brackets each value between short integers, and returns to the
full sums only where the two ends of a bracket would give different results.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, islice
from math import ceil, sqrt
from operator import truediv
from typing import TypeVar

from knownscore.model.brackets import Brackets
from knownscore.model.exam import Exam
from knownscore.model.posterior import Cell, Estimates, Posterior
from knownscore.model.quantile_walk import walk
from knownscore.model.rounding import root_units, spell, units
from knownscore.model.settings import Settings

T = TypeVar("T")


def binomial_weights(trials: int, guess: Fraction, scale: int = 1) -> Iterator[int]:
    """scale·C(trials, j)·a^j·c^(trials − j) for j = 0..trials."""
    a, c = guess.numerator, guess.denominator - guess.numerator
    weight = scale * c**trials
    for j in range(trials + 1):
        yield weight
        weight = weight * ((trials - j) * a) // ((j + 1) * c)


class Uniform(Posterior):
    def __init__(self, exam: Exam, settings: Settings) -> None:
        super().__init__(exam, settings)
        self.p, self.n = exam.kinds[0]
        self.a, self.b = self.p.as_integer_ratio()
        self.c = self.b - self.a
        # Enough that about one bracket in a million straddles two doubles.
        self.bits = 72 + 3 * self.n.bit_length() + 2 * self.b.bit_length()
        self._x = self.n + 1  # where the running sums stand; past the end, they start again
        self._sums = self._running_sums()
        self._current = (0, 0, 0)

    def _running_sums(self) -> Iterator[tuple[int, int, int]]:
        s1 = s2 = s3 = 0
        for weight in binomial_weights(self.n + 1, self.p):
            s1, s2, s3 = s1 + weight, s2 + s1, s3 + s2
            yield s1, s2, s3

    def cell(self, x: int) -> Cell:
        if x < self._x:
            self._x, self._sums = -1, self._running_sums()
        while self._x < x:
            self._x, self._current = self._x + 1, next(self._sums)
        (s1, s2, s3), b, c = self._current, self.b, self.c

        def at_least(k: int) -> int:
            if k > x:
                return 0
            scale: int = b**k * c * c
            return scale * sum(islice(binomial_weights(self.n + 1 - k, self.p), x - k + 1))

        return Cell(c * c * s1, b * c * s2, b * b * s3, at_least)

    def reaches(self, x: int, standard: Fraction) -> bool:
        # Rounding keeps order, so unequal doubles settle it.
        if self._known[x] != float(standard):
            return self._known[x] > float(standard)
        bound = Fraction(self.b * x - self.a * (self.n + 1), self.c)  # the score is over this
        return bound >= standard or super().reaches(x, standard)

    def estimates(
        self, rights: Sequence[int], standard: Fraction | None, *, text: bool, exact: bool
    ) -> Estimates:
        digits = self.settings.digits
        bits = self.bits + max(digits - 12, 0) * 10 // 3
        brackets = self._brackets if bits == self.bits else Brackets(self.n, self.p, bits)
        found = Estimates(known=self._known, rounded=spell(self._rounded(brackets), digits))
        found.sd = list(map(sqrt, self._variances()))
        shrinks = self._brackets.shrinks()
        found.low, found.high = (
            walk(self.n, self.p, shrinks, cut, self.cell) for cut in self.settings.cuts
        )
        if text:
            found.sd_rounded = spell(self._rounded_sd(brackets), digits)
        if standard is not None:
            self._add_chances(found, ceil(standard), rights[-1], text)
        if len(rights) <= self.n:
            columns = (getattr(found, column.name) for column in fields(found))
            found = Estimates(*([column[x] for x in rights if column] for column in columns))
        if exact:
            found.exact = [self.cell(x).mean for x in rights]
        return found

    @cached_property
    def _brackets(self) -> Brackets:
        return Brackets(self.n, self.p, self.bits)

    @cached_property
    def _known(self) -> list[float]:
        means, slack, unit = self._brackets.means, self._brackets.mean_slack, 0.5**self.bits
        lows, highs = [m * unit for m in means], [(m + slack) * unit for m in means]
        return self._settle(lows, highs, lambda cell: cell.first / cell.total)

    def _variances(self) -> list[float]:
        variances, slack = self._brackets.variances, self._brackets.variance_slack
        unit = 0.25**self.bits
        lows, highs = [v * unit for v in variances], [(v + slack) * unit for v in variances]
        return self._settle(lows, highs, lambda cell: truediv(*cell.variance))

    def _rounded(self, brackets: Brackets) -> list[int]:
        digits, bits = self.settings.digits, brackets.bits
        scale, half = 10**digits, 1 << bits - 1
        halfway, slack = [m * scale + half for m in brackets.means], brackets.mean_slack * scale
        lows, highs = [h >> bits for h in halfway], [h + slack >> bits for h in halfway]
        return self._settle(lows, highs, lambda cell: units(cell.first, cell.total, digits))

    def _rounded_sd(self, brackets: Brackets) -> list[int]:
        digits, one = self.settings.digits, 1 << 2 * brackets.bits
        lows, highs = (
            [root_units(max(v + slack, 0), one, digits) for v in brackets.variances]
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
            tails = accumulate(binomial_weights(self.n + 1 - least, self.p, self.b**least))
            for _, tail, total in zip(range(least, last + 1), tails, totals, strict=False):
                found.add_chance(tail, total, digits)
