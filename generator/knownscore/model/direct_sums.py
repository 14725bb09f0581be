"""Posteriors summed term by term: for a mix of unlike items, or a prior with no recurrence.

In a mix, every set of known items is equally likely, so all that matters is m(j): the chance that
guesses at j items, drawn at random, are all wrong. The rest follows by inclusion and exclusion.
"""

from fractions import Fraction
from functools import cache, cached_property, lru_cache
from itertools import accumulate, pairwise
from math import comb, lcm, prod
from operator import mul, sub

from knownscore.model.exam import Exam
from knownscore.model.posterior import Cell, Posterior
from knownscore.model.settings import Settings


def all_wrong(exam: Exam) -> list[int]:
    """m(j)·m(0) for j = 0..n: the symmetric sums of the q's, each over its number of terms."""
    # The sums are the coefficients of E = Π(b + c·y)^count. With Q = Π(b + c·y), the equation
    # E′·Q = E·R gives each coefficient from the few before it.
    q, r = [1], [0]
    for guess, count in exam.kinds:
        b, c = guess.denominator, guess.denominator - guess.numerator
        r = [b * x + c * y + count * c * z for x, y, z in zip(r, [0, *r], q, strict=False)] + [0]
        q = [b * x + c * y for x, y in zip([*q, 0], [0, *q], strict=True)]
    sums = [prod(guess.denominator**count for guess, count in exam.kinds)]
    factors = [x + i * y for i, (x, y) in enumerate(zip(r, q[1:], strict=False))]
    lead, fall = q[0], q[1:]
    for j in range(1, exam.items + 1):
        sums.append(sum(map(mul, factors, reversed(sums))) // (j * lead))
        factors = list(map(sub, factors, fall))
    return list(map(mul, sums, _reciprocal_binomials(exam.items)))


def patterns(exam: Exam) -> list[list[int]]:
    """[r][w] / [0][0]: the chance that r given guesses are right and w others wrong."""
    table = [all_wrong(exam)]
    for _ in range(exam.items):
        table.append(list(map(sub, table[-1], table[-1][1:])))
    return table


class UniformMix(Posterior):
    """A mix under the uniform prior, in O(n) steps a cell."""

    @cached_property
    def _all_wrong(self) -> list[int]:
        return all_wrong(self.exam)

    def cell(self, x: int) -> Cell:
        n, terms = self.exam.items, self._terms(x)

        # Σ_k C(k, r)·C(n−k, j) = C(n+1, j+r+1), so each moment is one sum.
        def moment(top: int, r: int) -> int:
            return sum(map(mul, terms, binomials(top)[n - x + r + 1 :]))

        def at_least(k: int) -> int:
            return moment(n + 1 - k, 0) if k <= x else 0

        return Cell(moment(n + 1, 0), moment(n + 1, 1), moment(n + 1, 2), at_least)

    def reaches(self, x: int, standard: Fraction) -> bool:
        n = self.exam.items
        return sum(map(mul, self._terms(x), _surplus(n, standard)[n - x :])) >= 0

    def _terms(self, x: int) -> list[int]:
        """From j = n − x up, such that w(k) = Σ_j terms[j]·C(n−k, j)."""
        wrong = self.exam.items - x
        # Asking for a power of two lets many cells share one cached row.
        return list(
            map(mul, self._all_wrong[wrong:], _signed_binomials(wrong, 1 << x.bit_length()))
        )


@lru_cache(maxsize=512)
def _surplus(n: int, standard: Fraction) -> list[int]:
    """Σ_k (k − standard)·C(n−k, j) for j = 0..n, times the standard's denominator."""
    top, bottom = standard.as_integer_ratio()
    return [bottom * first - top * total for total, first in pairwise([*binomials(n + 1)[1:], 0])]


@lru_cache(maxsize=512)
def binomials(n: int) -> list[int]:
    row = [1]
    for j in range(n):
        row.append(row[-1] * (n - j) // (j + 1))
    return row


@cache
def _reciprocal_binomials(n: int) -> list[int]:
    common = lcm(*binomials(n))
    return [common // binomial for binomial in binomials(n)]


@cache
def _signed_binomials(wrong: int, length: int) -> list[int]:
    return [(-1) ** i * comb(wrong + i, i) for i in range(length)]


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
        wrong = self.exam.items - x
        return [
            self._sets[k] * (ways * self._patterns[x - k][wrong])
            for k, ways in enumerate(binomials(x))
        ]

    @cached_property
    def _patterns(self) -> list[list[int]]:
        return patterns(self.exam)
