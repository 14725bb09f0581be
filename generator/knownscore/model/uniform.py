"""The uniform prior: the recurrence for Beta(1, 1), with two short cuts from its closed form.

An exact cell is three running sums of binomial weights, which are a tenth as long as the
recurrence's integers. And a tail follows from the one before it without its moment.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, count, islice

from knownscore.model.exam import Exam
from knownscore.model.numbers import fraction_text
from knownscore.model.posterior import Cell
from knownscore.model.priors import BetaPrior
from knownscore.model.recurrence import ROUNDINGS, Recurrence
from knownscore.model.settings import Settings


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


class Uniform(Recurrence):
    def __init__(self, exam: Exam, settings: Settings, prior: BetaPrior) -> None:
        super().__init__(exam, settings, prior)
        self._x = self.n + 1  # where the running sums stand; past the end, they start again
        self._weights: Iterator[int] = iter(())
        self._sums = (0, 0, 0)

    def cell(self, x: int) -> Cell:
        if x < self._x:
            self._x, self._weights, self._sums = -1, binomial_weights(self.n + 1, self.p), (0, 0, 0)
        (s1, s2, s3), b, c = self._sums, self.base, self.gain
        for weight in islice(self._weights, x - self._x):
            s1, s2, s3 = s1 + weight, s2 + s1, s3 + s2
        self._x, self._sums = x, (s1, s2, s3)

        def at_least(k: int) -> int:
            return int(b**k * c * c * at_most(x - k, self.n + 1 - k, self.p))

        return Cell(c * c * s1, b * c * s2, b * b * s3, at_least)

    def fractions(self, rights: Sequence[int]) -> list[str]:
        s1 = list(islice(accumulate(binomial_weights(self.n + 1, self.p)), rights[-1] + 1))
        s2 = list(accumulate(s1, initial=0))
        return [fraction_text(self.base * s2[x], self.gain * s1[x]) for x in rights]

    def walk(self, sums: list[float], cut: Fraction) -> list[int]:
        p, q, target = self.chance, self.q, cut.numerator / cut.denominator
        # `tail` is off by at most this share of all that was added to it and taken from it.
        error = ROUNDINGS * (self.n + 1) * 2.0**-53
        widest = (2 * self.n + 2) * error
        floor, ceiling = target - widest, target + widest
        tail = mass = 1.0  # P(K ≥ k | x) and P(K = k | x), at k = x = 0
        x = lucky = taken = 0.0  # lucky is x − k
        unknown, k, ends = float(self.n), 0, [0]  # and unknown n − k
        for total in sums:
            x += 1.0
            lucky += 1.0
            shrink = x / total
            ratio = mass * p * shrink / lucky
            mass = ratio * (unknown + 1.0 - lucky)
            tail = tail * q * shrink + ratio * (unknown + 1.0)
            while (above := tail - mass) > floor and lucky:
                if above < ceiling:
                    is_open = abs(above - target) < (2 + 2 * taken) * error
                    if (self.compare_tail(int(x), k + 1, cut) if is_open else above - target) <= 0:
                        break
                tail = above
                taken += mass
                mass *= lucky / (unknown * p)
                lucky -= 1.0
                unknown -= 1.0
                k += 1
            ends.append(k)
        return ends
