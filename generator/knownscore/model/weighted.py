"""A posterior summed term by term, for a prior that has no quicker way."""

from functools import cached_property
from itertools import accumulate

from knownscore.model.exam import Exam
from knownscore.model.mix import binomials, patterns
from knownscore.model.posterior import Cell, Posterior
from knownscore.model.settings import Settings


class Weighted(Posterior):
    """w(k) = P(knowing k given items) · C(x, k) · P(x − k given guesses right, n − x wrong)."""

    def __init__(self, exam: Exam, settings: Settings) -> None:
        super().__init__(exam, settings)
        self._sets = settings.prior.set_weights(exam.items, settings.digits)
        self._row: list[int] = []

    def cell(self, x: int) -> Cell:
        weights = self._mixed_weights(x) if self.exam.is_mix else self._plain_weights(x)
        tails = list(accumulate(reversed(weights)))  # from k = x down
        sums = list(accumulate(tails[:-1], initial=0))
        return Cell(tails[-1], sums[-1], sum(sums[:-1]), lambda k: tails[x - k] if k <= x else 0)

    def _plain_weights(self, x: int) -> list[int]:
        a, b = self.exam.kinds[0][0].as_integer_ratio()
        if len(self._row) == x:  # from the row before, without a product of two long integers
            row = [weight * (a * x) // (x - k) for k, weight in enumerate(self._row)]
            self._row = [*row, self._sets[x] * b**x]
        else:
            self._row, guessed = [], a**x
            for k in range(x + 1):
                self._row.append(self._sets[k] * guessed)
                guessed = guessed * ((x - k) * b) // ((k + 1) * a)
        return self._row

    def _mixed_weights(self, x: int) -> list[int]:
        terms = zip(self._sets, binomials(x), self._patterns, strict=False)
        return [sets * (ways * row[x - k]) for k, (sets, ways, row) in enumerate(terms)]

    @cached_property
    def _patterns(self) -> list[list[int]]:
        return list(patterns(self.exam))
