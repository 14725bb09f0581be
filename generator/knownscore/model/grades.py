"""From a score to a grade that agrees with its verdict."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from math import floor
from typing import TypeVar

from knownscore.errors import InputError
from knownscore.model.numbers import rounded
from knownscore.model.passing import judged_score, mark_under, pass_mark
from knownscore.model.posterior import Posterior
from knownscore.model.standards import Bands, Scale

Real = TypeVar("Real", float, Fraction)
FLOAT_ERROR = 1e-12  # far more than the few roundings on the way to a grade


class Grader:
    """The grades of one whole test. A rank counts grades upward, from 0 at the lowest pass."""

    def __init__(self, whole: Posterior, standard: Fraction, grades: Scale | Bands) -> None:
        self.whole, self.standard, self.grades = whole, standard, grades
        self.name = cache(self._name)
        if isinstance(grades, Bands):
            self._pass_band = self._find_pass_band(grades)
            return
        self._perfect = judged_score(whole, whole.exam.items)
        if not 0 < standard < self._perfect:
            raise InputError(
                "The scale in --grades needs a standard above 0 and under a perfect paper's "
                f"score, which on {whole.exam.items} items is "
                f"{rounded(*self._perfect.as_integer_ratio(), 2)}. Change --standard or "
                "--pass-mark.",
                option="grades",
            )

    def grade(
        self, attempted: Posterior, rights: Sequence[int], scores: Sequence[float], mark: int | None
    ) -> list[str]:
        """The grades, given the doubles of the scores that the rule goes by."""
        if isinstance(self.grades, Bands):
            starts = [start for start in self._starts(attempted, self.grades) if start is not None]
            failing = len(self.grades.standards) - self._pass_band
            ranks = [sum(x >= start for start in starts) - failing for x in rights]
        else:
            ranks = self._on_scale(attempted, rights, scores, self.grades)
        return [
            self.name(min(rank, -1) if mark is None or x < mark else max(rank, 0))
            for x, rank in zip(rights, ranks, strict=True)
        ]

    def _name(self, rank: int) -> str:
        if isinstance(self.grades, Bands):
            return self.grades.names[self._pass_band - rank]
        return self.grades.name(rank)

    def _on_scale(
        self, attempted: Posterior, rights: Sequence[int], scores: Sequence[float], scale: Scale
    ) -> list[int]:
        below, above = int(-scale.steps_to(scale.lowest)), int(scale.steps_to(scale.highest))

        def steps(score: Real, standard: Real, span: Real) -> Real:
            return (score - standard) * (below / standard if score < standard else above / span)

        span = self._perfect - self.standard
        roughly, ranks = (float(self.standard), float(span)), []
        doubt = FLOAT_ERROR * self.whole.exam.items * (below / roughly[0] + above / roughly[1])
        for x, score in zip(rights, scores, strict=True):
            rough = steps(score, *roughly) + 0.5
            rank = floor(rough)
            if floor(rough - doubt) != floor(rough + doubt):
                rank = floor(
                    steps(judged_score(attempted, x), self.standard, span) + Fraction(1, 2)
                )
            ranks.append(min(max(rank, -below), above))
        return ranks

    def _starts(self, attempted: Posterior, bands: Bands) -> list[int | None]:
        rule, n = self.whole.settings.pass_rule, self.whole.exam.items
        return [mark_under(rule, attempted, each.in_items(n)) for each in bands.standards]

    def _find_pass_band(self, bands: Bands) -> int:
        n, starts = self.whole.exam.items, self._starts(self.whole, bands)
        if starts[0] is None:
            raise InputError(
                f"Not even a perfect paper on {n} items gets the grade {bands.names[0]}. "
                "Lower that band in --grades, or choose another --pass-rule.",
                option="grades",
            )
        edges, mark = (
            [each.in_items(n) for each in bands.standards],
            pass_mark(self.whole, self.standard),
        )
        if self.standard in edges and starts[edges.index(self.standard)] == mark:
            return edges.index(self.standard)
        if mark in starts:
            return starts.index(mark)
        listed = ", ".join(str(each) for each in starts if each is not None)
        raise InputError(
            f"On {n} items the bands in --grades start at {listed} right, but the pass mark is "
            f"{mark or 'none of them'}, so one grade would both pass and fail. Give a band's own "
            "figure as --standard.",
            option="grades",
        )
