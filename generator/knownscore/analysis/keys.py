"""Whether the answers to an item speak against its key, in all versions or in one."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from knownscore.analysis.figures import FALSE_ALARM, TINY, SuspectVersion
from knownscore.reading.cells import Flags, Integers
from knownscore.reading.key import STRAY, Item

SUSPECT_LEAD = 1.8  # in standard errors; docs/reference/report.md has its rates of error
FEWEST_WEIGHED = 25  # A smaller class can't spare its weaker half.


def beyond_luck(comparisons: int) -> float:
    """In standard errors, what luck seldom gives to any one of so many comparisons."""
    return -float(ndtri(FALSE_ALARM / comparisons))


class Usual(NamedTuple):
    """Of all the class's answers, the share that is right, and what guessing alone would give."""

    share: float
    guess: float

    def on_item(self, guess: Fraction, share: float | None = None) -> float:
        """The share right on an item with this chance of a guess, which differs within a mix."""
        share = self.share if share is None else share
        unknown = (1 - share) / (1 - self.guess)
        return max(share + unknown * (float(guess) - self.guess), 0)


@dataclass(frozen=True)
class Answers:
    """The answers to one item. Each array has an entry for each examinee."""

    item: Item
    marks: Integers
    is_right: Flags
    rest: Integers  # the number right on the other items
    usual: Usual
    items: int  # how many are checked

    @property
    def size(self) -> int:
        return len(self.marks)

    @cached_property
    def right(self) -> int:
        return int(np.count_nonzero(self.is_right))

    @property
    def share(self) -> float:
        return self.right / self.size

    @cached_property
    def correlation(self) -> float | None:
        """Between having the item right and the number right on the others."""
        counts = np.bincount(self.rest)
        scores = np.arange(len(counts))
        # The sums are integers, so a correlation of exactly 0 has no sign.
        total, squares = int(counts @ scores), int(counts @ scores**2)
        total_of_right = int((self.rest * self.is_right).sum(dtype=np.int64))
        spread = (self.size * squares - total**2) * self.right * (self.size - self.right)
        if not spread:
            return None
        covariance = self.size * total_of_right - self.right * total
        return min(max(covariance / sqrt(spread), -1.0), 1.0)

    @cached_property
    def rival(self) -> int | None:
        """The mark of a wrong answer that the abler examinees clearly prefer to the key."""
        if not self.item.possible_marks:
            return None
        # Weak examinees fall for traps, so they count for nothing, and others by their rank.
        unweighed = min(self.size / 2, max(self.size - FEWEST_WEIGHED, 0))
        ties = np.bincount(self.rest)
        weights = np.maximum(ties.cumsum() - (ties - 1) / 2 - unweighed, 0)[self.rest]
        sums = np.bincount(self.marks, weights, STRAY + 1)
        squares = np.bincount(self.marks, weights**2, STRAY + 1)
        keyed = list(self.item.right_marks)
        for_key, key_squares = sums[keyed].sum(), squares[keyed].sum()
        leads = {
            mark: (sums[mark] - for_key) / sqrt(squares[mark] + key_squares)
            for mark in range(1, self.item.possible_marks + 1)
            if sums[mark] > for_key
        }
        best = max(leads, key=leads.__getitem__, default=None)
        if not best:
            return None
        # A weak class hardly prefers a sound key, so luck puts one of its many wrong choices ahead.
        rivals = self.item.possible_marks - len(keyed)
        right = self.usual.on_item(self.item.guess, self._expected_share(weights))
        wrong = (1 - right) / rivals
        usual = (wrong - right) * sums.sum() / sqrt((wrong + right) * squares.sum())
        by_luck = min(usual, 0) + beyond_luck(self.items * rivals)
        return best if leads[best] >= max(SUSPECT_LEAD, by_luck) else None

    def _expected_share(self, weights: NDArray[np.float64]) -> float:
        """How many of the weighed examinees would have a usual item right, as a share."""
        mean, variance = float(self.rest.mean()), float(self.rest.var())
        if not variance:
            return self.usual.share
        # Part of their lead on the other items was luck, and won't show on this one.
        not_luck = max(1 - mean * (1 - self.usual.share) / variance, 0)
        ahead = float(np.average(self.rest, weights=weights)) / mean - 1
        return min(self.usual.share * (1 + not_luck * ahead), 1)

    @property
    def suggested_key(self) -> str | None:
        """The rival, as a user would write it in the key."""
        if not self.rival:
            return None
        labels = self.item.labels
        if self.item.kind == "all":  # Each choice is one bit of the mark.
            return "".join(label for bit, label in enumerate(labels) if self.rival >> bit & 1)
        return labels[self.rival - 1]


def suspect_versions(versions: dict[str, Answers], shares_choices: bool) -> list[SuspectVersion]:
    """The versions in which an item stands out from the others, as pooling would hide that."""
    if len(versions) < 2:
        return []
    found: list[SuspectVersion] = [
        {
            "version": name,
            "key": own.item.answer,
            "examinees": own.size,
            "right": own.right,
            "item_total_correlation": own.correlation,
            "suggested_key": own.suggested_key,
        }
        for name, own in versions.items()
        if (not shares_choices and own.rival)
        or _stands_out(own, [each for each in versions.values() if each is not own])
    ]
    if found and shares_choices and all(each.rival for each in versions.values()):
        return []  # The fault is in every version, and the pooled answers show it.
    return found


def _stands_out(own: Answers, others: list[Answers]) -> bool:
    size, right = sum(each.size for each in others), sum(each.right for each in others)
    pooled = (right + own.right) / (size + own.size)
    if pooled in (0, 1) or min(size, own.size) < TINY:
        return False
    clear = beyond_luck(own.items * (len(others) + 1))
    unit = sqrt(1 / size + 1 / own.size)  # the standard error of a difference in correlation
    harder = (right / size - own.share) / (unit * sqrt(pooled * (1 - pooled)))
    if harder >= clear and (own.rival or own.share < right / size / 2):
        return True
    # On a hard item a wrong key is about as popular as the right one, but with weak examinees.
    usual = sum((each.correlation or 0) * each.size for each in others) / size
    correlation = own.correlation or 0
    return correlation < 0 and (usual - correlation) / unit >= clear
