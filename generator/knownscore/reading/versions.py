"""How a guesser does, and whose answers belong to another version than the one marked."""

from collections.abc import Sequence
from math import lgamma, log, sqrt
from typing import Any

import numpy as np

from knownscore.model.exam import Exam
from knownscore.reading.cells import Flags, Integers
from knownscore.reading.key import Key

AT_CHANCE = 2  # in standard deviations of a pure guesser's number right
ODDS_FOR_EACH = 10  # examinee and other version, before a version is doubted


def by_chance(exam: Exam) -> tuple[float, float]:
    """The mean and standard deviation of a pure guesser's number right."""
    mean = sum(count * guess for guess, count in exam.kinds)
    return float(mean), sqrt(sum(count * guess * (1 - guess) for guess, count in exam.kinds))


def in_doubt(version: Integers, keys: Sequence[Key], rights: Sequence[Integers]) -> Flags:
    """Who is at chance under their own version's key, and far above it under another's?

    Under a key that isn't theirs, an examinee is a guesser. So each reading says which of their
    two numbers right came from guessing, and which from a class like this one.
    """
    means, sds = np.array([by_chance(key.exam) for key in keys]).T
    leads = (np.array(rights) - means[:, None]) / sds[:, None]
    everyone = np.arange(len(version))
    own = leads[version, everyone]
    is_torn = (own <= AT_CHANCE) & (leads.max(axis=0) - own >= AT_CHANCE)
    if not is_torn.any():
        return np.asarray(is_torn)
    lengths = np.array([key.exam.items for key in keys])
    shares = (np.array(rights) / lengths[:, None])[version, everyone]
    usual = shares[(version >= 0) & ~is_torn]
    tests = zip(lengths.tolist(), means / lengths, rights, strict=True)
    odds = np.array([_log_odds(n, guess, usual)[right] for n, guess, right in tests])
    # The more examinees and versions, the more often luck alone gives such odds.
    needed = log(ODDS_FOR_EACH * max(len(version), 10) * (len(keys) - 1))
    return np.asarray(is_torn & (odds.max(axis=0) - odds[version, everyone] > needed))


def _log_odds(n: int, guess: float, shares: Any) -> Any:
    """For each number right: that it is a real result of this class, against a guesser's."""
    # A Beta-binomial with the class's mean and spread, kept wide by two made-up papers.
    shares = np.append(shares, [guess, (2 + guess) / 3])
    mean = float(shares.mean())
    excess = min(max((shares.var() / (mean * (1 - mean)) * n - 1) / max(n - 1, 1), 0.02), 0.5)
    a, b = mean * (1 / excess - 1), (1 - mean) * (1 / excess - 1)
    real = np.array([lgamma(a + x) + lgamma(b + n - x) for x in range(n + 1)])
    real += lgamma(a + b) - lgamma(a) - lgamma(b) - lgamma(a + b + n)
    rights = np.arange(n + 1)
    return real - rights * log(guess) - (n - rights) * log(1 - guess)
