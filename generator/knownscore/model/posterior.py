"""The distribution of the number known K given the number right x, and its summaries."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from math import sqrt
from operator import truediv
from typing import NamedTuple

from knownscore import progress
from knownscore.model.exam import Exam
from knownscore.model.numbers import fraction_text, root_units, spell, units
from knownscore.model.settings import Settings


class Cell(NamedTuple):
    """One x, as sums of the integer weights w(k) ∝ P(K = k | x)."""

    total: int  # Σ w(k)
    first: int  # Σ k·w(k)
    pairs: int  # Σ C(k, 2)·w(k)
    at_least: Callable[[int], int]  # k ↦ Σ w(j) over j ≥ k

    @property
    def mean(self) -> Fraction:
        return Fraction(self.first, self.total)

    @property
    def variance(self) -> tuple[int, int]:
        return (2 * self.pairs + self.first) * self.total - self.first**2, self.total**2

    def compare_tail(self, k: int, cut: Fraction) -> int:
        """Above, at or below 0 as P(K ≥ k) is above, at or below the cut."""
        return self.at_least(k) * cut.denominator - self.total * cut.numerator


@dataclass
class Estimates:
    """Columns with an entry for each number right. Those after `sd` are filled on request."""

    known: list[float] = field(default_factory=list)
    rounded: list[str] = field(default_factory=list)
    low: list[int] = field(default_factory=list)
    high: list[int] = field(default_factory=list)
    sd: list[float] = field(default_factory=list)
    sd_rounded: list[str] = field(default_factory=list)
    meets: list[float] = field(default_factory=list)
    meets_rounded: list[str] = field(default_factory=list)
    exact: list[str] = field(default_factory=list)


class Posterior(ABC):
    """A test and a prior. A subclass gives the cells, and may summarise them in a faster way."""

    def __init__(self, exam: Exam, settings: Settings) -> None:
        self.exam, self.settings = exam, settings

    @abstractmethod
    def cell(self, x: int) -> Cell: ...

    def reaches(self, x: int, standard: Fraction) -> bool:
        """Is E(K | x) at least the standard?"""
        cell = self.cell(x)
        return cell.first * standard.denominator >= cell.total * standard.numerator

    def compare_tail(self, x: int, k: int, cut: Fraction) -> int:
        return self.cell(x).compare_tail(k, cut)

    def weights(self, x: int) -> Iterator[int]:
        """In proportion to P(K = k | x), from k = x down to 0."""
        tails = map(self.cell(x).at_least, range(x + 1, -1, -1))
        return (tail - shorter for shorter, tail in pairwise(tails))

    def fractions(self, rights: Sequence[int]) -> list[str]:
        return [fraction_text(cell.first, cell.total) for cell in map(self.cell, rights)]

    def interval(self, x: int, cell: Cell) -> tuple[int, int]:
        """Each end is the last k whose P(K ≥ k) is over its cut."""
        mean, sd = cell.first / cell.total, sqrt(truediv(*cell.variance))

        def end(cut: Fraction, deviates: int) -> int:
            near = int(mean + deviates * sd - 0.7)  # where the exact search starts; K skews low
            return first_true(lambda k: cell.compare_tail(k + 1, cut) <= 0, near, x - 1)

        return end(self.settings.cuts[0], -2), end(self.settings.cuts[1], 2)

    def estimates(
        self, rights: Sequence[int], least: int | None, *, text: bool, exact: bool
    ) -> Estimates:
        """Summarise ascending numbers right.

        `least` asks for P(K ≥ least), and `text` rounds every column, not only the score.
        """
        digits, found, amounts = self.settings.digits, Estimates(), []
        for x in progress.track(rights, "Computing"):
            cell = self.cell(x)
            spread, scale = cell.variance
            found.known.append(cell.first / cell.total)
            amounts.append(units(cell.first, cell.total, digits))
            found.sd.append(sqrt(spread / scale))
            low, high = self.interval(x, cell)
            found.low.append(low)
            found.high.append(high)
            if text:
                found.sd_rounded += spell([root_units(spread, scale, digits)], digits)
            if least is not None:
                weight, places = cell.at_least(least), self.settings.chance_digits
                found.meets.append(weight / cell.total)
                if text:
                    found.meets_rounded += spell([units(weight, cell.total, places)], places)
            if exact:
                found.exact.append(fraction_text(cell.first, cell.total))
        found.rounded = spell(amounts, digits)
        return found


def first_true(holds: Callable[[int], bool], near: int, last: int) -> int:
    """The least of 0..last where a rising condition holds, else last + 1. Quick if `near` is."""
    no, yes, probe, stride = -1, last + 1, near, 1
    while yes - no > 1:
        probe = min(max(probe, no + 1), yes - 1)
        if holds(probe):
            yes, probe = probe, max(probe - stride, (no + probe) // 2)
        else:
            no, probe = probe, min(probe + stride, (probe + yes) // 2)
        stride *= 2
    return yes
