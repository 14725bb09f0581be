"""Equal items under any Beta prior, in time proportional to n. docs/model.md has the proofs.

    E(x) = x·u / (u + v),    where u = a + q·E(x−1) and v = p·(b + n − x).

Exact fractions grow with n, so a table brackets each value between short integers, and returns to
the fractions only where the two ends of a bracket would give different results.
"""

from collections.abc import Callable, Iterator, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, count, islice
from math import floor, prod, sqrt
from operator import mul, truediv
from typing import NamedTuple, TypeVar

from knownscore.model.exam import Exam
from knownscore.model.numbers import root_units, spell, units
from knownscore.model.posterior import Cell, Estimates, Posterior
from knownscore.model.priors import BetaPrior
from knownscore.model.settings import Settings

T = TypeVar("T")

DIGITS_OF_A_DOUBLE = 12  # brackets that settle a double settle this many decimals too
DIGITS_IN_FLOATS = 3  # a score times 10³ is within 10⁻⁸ of its double's
ROUNDINGS = 32  # more than one item costs any float here


class Brackets(NamedTuple):
    """Lower bounds for x = 0..n, in units of 2^−bits. Adding the slack gives upper bounds."""

    lows: list[int]
    slack: int
    bits: int


class Recurrence(Posterior):
    def __init__(self, exam: Exam, settings: Settings, prior: BetaPrior) -> None:
        super().__init__(exam, settings)
        self.p, self.n = exam.kinds[0]
        (lucky, choices), (a, b, scale) = self.p.as_integer_ratio(), prior.shape
        self.chance = lucky / choices  # p as a float
        self.a, self.b, self.q = a / scale, b / scale, (choices - lucky) / choices
        # With every denominator cleared, u = base + gain·E(x−1) and v = rest − fall·x.
        self.base, self.gain = a * choices, (choices - lucky) * scale
        self.rest, self.fall = lucky * (b + scale * self.n), lucky * scale
        # Errors grow with n, and with how far the largest mean lies from the least. So many bits
        # seldom leave a bracket astride two doubles.
        spread = (self.base + self.rest) ** 2 // (
            self.base * min(self.gain, self.rest - self.fall * self.n)
        )
        self.bits = 64 + 2 * self.n.bit_length() + spread.bit_length()
        self._exact = (0, 1, 0)  # the last x found exactly, with its Σ w(k) and Σ k·w(k)

    def cell(self, x: int) -> Cell:
        done, total, first = self._exact if self._exact[0] <= x else (0, 1, 0)
        for step in range(done + 1, x + 1):
            u = self.base * total + self.gain * first
            total, first = u + (self.rest - self.fall * step) * total, step * u
        self._exact = x, total, first
        whole = self.gain + self.fall
        second = (x * self.base * total + (x * whole - self.base - self.rest) * first) // self.gain

        def at_least(k: int) -> int:
            return sum(islice(self.weights(x), max(x - k + 1, 0)))

        return Cell(total, first, (second - first) // 2, at_least)

    def weights(self, x: int) -> Iterator[int]:
        whole = self.gain + self.fall
        weight = prod(range(self.base, self.base + x * whole, whole))
        yield weight
        for k in range(x, 0, -1):
            weight *= k * (self.rest - self.fall * k)
            weight //= (x - k + 1) * (self.base + whole * (k - 1))
            yield weight

    def means(self, bits: int) -> Brackets:
        """A step never widens a relative error, and its rounding down adds 1/mean to it."""
        one, base, gain, n = 1 << bits, self.base << bits, self.gain, self.n
        steps = zip(
            range(one, one * (n + 1), one), count(self.rest - self.fall << bits, -self.fall << bits)
        )
        mean = 0
        lows = [mean := x * (u := base + gain * mean) // (u + v) for x, v in steps]
        return Brackets([0, *lows], 2 * n * max(lows) // min(lows) + 1 if n else 0, bits)

    def variances(self, means: Brackets) -> Brackets:
        """Var(K | x) = a·x/q + E·((x − a − p·(b + n))/q − E)."""
        bits, gain, n = means.bits, self.gain, self.n
        start, step = (-(self.base + self.rest) << bits) // gain, (gain + self.fall << bits) // gain
        # E is up to its slack too low, and the three quotients here are rounded down.
        margin = (n * step - start + (2 * n + 2 << bits)) * (means.slack + n + 2)
        tops = count(-margin, (self.base << 2 * bits) // gain)
        lows = [
            top + mean * (factor - mean)
            for mean, top, factor in zip(means.lows, tops, count(start, step))
        ]
        return Brackets(lows, 2 * margin, 2 * bits)

    @cached_property
    def _means(self) -> Brackets:
        return self.means(self.bits)

    @cached_property
    def known(self) -> list[float]:
        return self._doubles(self._means, lambda cell: cell.first / cell.total)

    def reaches(self, x: int, standard: Fraction) -> bool:
        top, bottom = standard.as_integer_ratio()
        low, slack, needed = self._means.lows[x], self._means.slack, top << self.bits
        if low * bottom < needed <= (low + slack) * bottom:
            return super().reaches(x, standard)
        return low * bottom >= needed

    def compare_tail(self, x: int, k: int, cut: Fraction) -> int:
        """Floats settle it unless it is close: each side is a sum of positive terms."""
        if not 0 < k <= x:
            return 1 if k <= 0 else -1
        a, b, n, p = self.a, self.b, self.n, self.chance
        ratios = [(x - j) * (a + j) / ((j + 1) * p * (n - j - 1 + b)) for j in range(x)]
        above = sum(accumulate(ratios[k:], mul, initial=1.0)) * float(1 - cut)
        below = sum(accumulate(ratios[: k - 1][::-1], truediv, initial=1 / ratios[k - 1])) * float(
            cut
        )
        margin = 1 + ROUNDINGS * (n + 1) * 2.0**-53
        if above > below * margin or below > above * margin:
            return 1 if above > below else -1
        return super().compare_tail(x, k, cut)

    def estimates(
        self, rights: Sequence[int], least: int | None, *, text: bool, exact: bool
    ) -> Estimates:
        digits, means = self.settings.digits, self._means
        variances = self.variances(means)
        sd = list(map(sqrt, self._doubles(variances, lambda cell: truediv(*cell.variance))))
        a, q, p, b = self.a, self.q, self.chance, self.b
        wrongs = count(self.n - 1.0, -1.0)
        sums = [
            a + q * mean + p * (wrong + b)
            for mean, wrong in zip(self.known[:-1], wrongs, strict=False)
        ]
        low, high = (self.walk(sums, cut) for cut in self.settings.cuts)
        if digits > DIGITS_OF_A_DOUBLE:
            means = self.means(self.bits + (digits - DIGITS_OF_A_DOUBLE) * 10 // 3)
            variances = self.variances(means)
        found = Estimates(self.known, spell(self._rounded(means), digits), low, high, sd)
        if text:
            found.sd_rounded = spell(self._rounded_roots(variances), digits)
        if least is not None:
            self._add_chances(found, means, least, rights, text)
        if len(rights) <= self.n:
            found = Estimates(*([each[x] for x in rights if each] for each in vars(found).values()))
        if exact:  # only where asked for: lowest terms are slow to find
            found.exact = self.fractions(rights)
        return found

    def walk(self, sums: list[float], cut: Fraction) -> list[int]:
        """For x = 0..n, the last k with P(K ≥ k | x) over the cut. `sums` are u + v, from x = 1.

        That k never falls as x rises, so one walk along (x, k) finds them all. It carries floats
        and a bound on their error; a step that the bound leaves open is decided afresh.
        """
        a, b, q, p, n, target = self.a, self.b, self.q, self.chance, self.n, float(cut)
        error = ROUNDINGS * (n + 1) * 2.0**-53
        # P(K ≥ k | x), P(K = k | x), and Σ j·P(K = j | x) from k up. Then what was subtracted.
        tail, mass, moment, taken = 1.0, 1.0, 0.0, 0.0
        k, ends = 0, [0]
        for x, total in enumerate(sums, 1):
            ahead = n - x + b
            shrink = p * ahead / total
            mass *= shrink * x / (x - k)
            moment = x * (a * tail + q * moment) / total + k * (n - k + b) * mass / ahead
            tail = shrink * tail + moment / x
            while k < x:
                gap = tail - mass - target
                if abs(gap) < (2 + 2 * taken) * error:
                    gap = self.compare_tail(x, k + 1, cut)
                if gap <= 0:
                    break
                tail, moment = tail - mass, moment - k * mass
                taken += mass * (1 + k / self.known[x])
                mass *= (x - k) * (a + k) / ((k + 1) * p * (n - k - 1 + b))
                k += 1
            ends.append(k)
        return ends

    def _doubles(self, of: Brackets, exactly: Callable[[Cell], float]) -> list[float]:
        unit, slack = 0.5**of.bits, of.slack
        lows, highs = [unit * low for low in of.lows], [unit * (low + slack) for low in of.lows]
        return self._settle(lows, highs, exactly)

    def _rounded(self, means: Brackets) -> list[int]:
        digits, bits = self.settings.digits, means.bits
        if digits <= DIGITS_IN_FLOATS:  # the doubles are brackets too, and quicker ones
            factor = float(10**digits)
            lows, highs = (
                [floor(factor * mean + half) for mean in self.known]
                for half in (0.499999, 0.500001)
            )
        else:
            scale, half = 10**digits, 1 << bits - 1
            lows, highs = (
                [(m + slack) * scale + half >> bits for m in means.lows]
                for slack in (0, means.slack)
            )
        return self._settle(lows, highs, lambda cell: units(cell.first, cell.total, digits))

    def _rounded_roots(self, variances: Brackets) -> list[int]:
        digits, one = self.settings.digits, 1 << variances.bits
        lows, highs = (
            [root_units(max(v + slack, 0), one, digits) for v in variances.lows]
            for slack in (0, variances.slack)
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

    def _add_chances(
        self, found: Estimates, means: Brackets, least: int, rights: Sequence[int], text: bool
    ) -> None:
        """In decimal floats, whose exponents reach the far tails that a double's don't."""
        digits, places = self.settings.chance_digits, means.bits * 3 // 10 + 5
        with localcontext(Context(prec=places, Emin=MIN_EMIN, Emax=MAX_EMAX)):
            of_a_mean = Decimal(2 * self.n) / min(means.lows[1:], default=1)
            error = 4 * (self.n + 1) * (of_a_mean + ROUNDINGS * Decimal(10) ** (1 - places))
            half = Decimal("0.5")
            for x, tail in zip(range(rights[-1] + 1), self._tails(means, least), strict=False):
                low, high = tail - tail * error, tail + tail * error
                double, amount = float(low), int(low.scaleb(digits) + half)
                if double != float(high) or (text and amount != int(high.scaleb(digits) + half)):
                    cell = self.cell(x)
                    weight = cell.at_least(least)
                    double, amount = weight / cell.total, units(weight, cell.total, digits)
                found.meets.append(double)
                if text:
                    found.meets_rounded += spell([amount], digits)

    def _tails(self, means: Brackets, k: int) -> Iterator[Decimal]:
        """P(K ≥ k | x) for x = 0..n, by the walk's steps at one k. Every term is positive."""
        base, gain, rest, fall = self.base, self.gain, self.rest, self.fall
        unit, mass = gain / Decimal(1 << means.bits), Decimal(1)
        tail, moment = Decimal(int(k == 0)), Decimal(0)
        yield tail
        for x, mean in enumerate(means.lows[:-1], 1):
            v = rest - fall * x
            total = base + v + unit * mean
            if x <= k:  # P(K = x | x), until x gets to k
                mass *= (base + (gain + fall) * (x - 1)) / total
                tail, moment = (mass, k * mass) if x == k else (tail, moment)
            else:
                mass *= v * x / (total * (x - k))
                moment = (
                    x * (base * tail + gain * moment) / total + k * (rest - fall * k) * mass / v
                )
                tail = v * tail / total + moment / x
            yield tail
