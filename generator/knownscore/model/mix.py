"""A mix of unlike items, in integers. docs/model.md has the proofs.

Every set of known items is equally likely, so the items not known are u items drawn at random.
All follows from g(w), the chance that someone who guesses every item gets w wrong.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache, cached_property, lru_cache, partial
from itertools import accumulate, count, islice
from math import comb, lcm, prod
from operator import add, floordiv, mul, sub

from knownscore.model.exam import Exam
from knownscore.model.posterior import Cell, Estimates, Posterior
from knownscore.model.settings import Settings

FEW_CELLS = 8  # for no more than these, searching each one's tails is quicker than a walk


def ways_right(kinds: Iterable[tuple[Fraction, int]], scale: int = 1) -> list[int]:
    """For x = 0..n, in proportion to the chance of x right. Each kind has its chance and count."""
    # These are the coefficients of E = Π(c + a·y)^count, for chances a/(a + c). With
    # Q = Π(c + a·y), the equation E′·Q = E·R gives each coefficient from the few before it.
    q, r, first, items = [1], [0], [scale], 0
    for chance, many in kinds:
        a, c = chance.numerator, chance.denominator - chance.numerator
        r = [c * x + a * y + many * a * z for x, y, z in zip(r, [0, *r], q, strict=False)] + [0]
        q = [c * x + a * y for x, y in zip([*q, 0], [0, *q], strict=True)]
        first.append(c**many)
        items += many
    factors = [x + i * y for i, (x, y) in enumerate(zip(r, q[1:], strict=False))]
    ways, lead, fall = [prod(first)], q[0], q[1:]
    for x in range(1, items + 1):
        ways.append(sum(map(mul, factors, reversed(ways))) // (x * lead))
        factors = list(map(sub, factors, fall))
    return ways


def binomials(n: int) -> Iterator[int]:
    return accumulate(range(n), lambda ways, j: ways * (n - j) // (j + 1), initial=1)


def patterns(exam: Exam) -> Iterator[list[int]]:
    """A row for k = 0..n items known. Its entry r is in proportion to the chance that r given
    guesses are right and the other n − k − r wrong. The last row is that proportion's whole."""
    n = exam.items
    ways = ways_right(exam.kinds, _common_multiple(n) // (n + 1))
    row = list(map(floordiv, ways, binomials(n)))
    while row:
        yield row
        row = list(map(add, row, row[1:]))  # an item that is left out was right or wrong


@cache
def _common_multiple(n: int) -> int:
    """Every divisor in this module goes into it, (n + 1)·C(n, j) included."""
    return lcm(*range(1, n + 4))


@lru_cache(maxsize=1024)
def _diagonal(j: int, length: int) -> list[int]:
    """C(j, j), C(j + 1, j) and so on."""
    return list(accumulate(range(1, length), lambda ways, i: ways * (j + i) // i, initial=1))


class UniformMix(Posterior):
    """Under the uniform prior, w(k) = C(n − k, x − k)·patterns[k][x − k]."""

    def __init__(self, exam: Exam, settings: Settings) -> None:
        super().__init__(exam, settings)
        # What a pass through the patterns has found for every x: both ends, and tails by their k.
        self._ends: list[list[int]] = []
        self._tails: dict[int, list[int]] = {}

    @cached_property
    def _sums(self) -> list[list[int]]:
        """M₀, M₁ and M₂, each for x = 0..n."""
        n, found = self.exam.items, []
        terms = ways_right(self.exam.kinds, _common_multiple(n))[::-1]  # by the number wrong
        for power in range(3):
            sums: Iterable[int] = list(map(floordiv, terms, count(1)))[::-1]
            for _ in range(power + 1):
                sums = accumulate(sums)
            found.append(list(islice(sums, n + 1)))
            terms = list(map(sub, [0, *terms], [*terms, 0]))
        return found

    def cell(self, x: int) -> Cell:
        n, (zeroth, first, second) = self.exam.items, self._sums
        total, once, twice = zeroth[x], (n + 2) * first[x], (n + 2) * (n + 3) // 2 * second[x]
        # Those sum U + 1 and C(U + 2, 2) over the number unknown, U = n − K.
        pairs = n * (n + 1) // 2 * total - (n + 1) * once + twice
        return Cell(total, (n + 1) * total - once, pairs, partial(self._at_least, x))

    def _at_least(self, x: int, k: int) -> int:
        if k > x:
            return 0
        if k in self._tails:
            return self._tails[k][x - k]
        n, length = self.exam.items, 1 << k.bit_length()  # so that many cells share a cached list
        ways = map(mul, _diagonal(x - k, length), _diagonal(n - x, length)[k::-1])
        return sum(map(mul, ways, self._sums[0][x - k :])) // comb(n + 1, k)

    def weights(self, x: int) -> Iterator[int]:
        n, rows = self.exam.items, zip(range(x + 1), patterns(self.exam), strict=False)
        return reversed([comb(n - k, x - k) * row[x - k] for k, row in rows])

    def interval(self, x: int, cell: Cell) -> tuple[int, int]:
        return (self._ends[0][x], self._ends[1][x]) if self._ends else super().interval(x, cell)

    def estimates(
        self, rights: Sequence[int], least: int | None, *, text: bool, exact: bool
    ) -> Estimates:
        if len(rights) > FEW_CELLS and not self._ends:
            walks = [_Walk(self._sums[0], cut) for cut in self.settings.cuts]
            for k, row in enumerate(patterns(self.exam)):
                for walk in walks:
                    walk.through(k, row)
                if k == least:
                    self._tails[k] = list(accumulate(map(mul, row, binomials(len(row)))))
            self._ends = [walk.ends for walk in walks]
        return super().estimates(rights, least, text=text, exact=exact)


class _Walk:
    """For each x, the last k with P(K ≥ k | x) over a cut. That k never falls as x rises."""

    def __init__(self, totals: list[int], cut: Fraction) -> None:
        top, bottom = cut.as_integer_ratio()
        self.bars, self.ends = [total * top // bottom for total in totals], list[int]()
        self.tail, self.ways = totals[0], 1  # Σ w(j) over j ≥ k, and C(n − k, x − k)

    def through(self, k: int, row: list[int]) -> None:
        """Find each x whose end is k, and stop at the first whose end is further on."""
        tail, ways, unknown = self.tail, self.ways, len(row) - 1
        for x in range(len(self.ends), len(self.bars)):
            lucky = x - k
            above = tail - ways * row[lucky]
            if above > self.bars[x]:
                self.tail, self.ways = above, ways * lucky // unknown
                return
            self.ends.append(k)
            if lucky < unknown:
                tail += ways * (unknown + 1) // (lucky + 1) * row[lucky + 1]
                ways = ways * (unknown - lucky) // (lucky + 1)
