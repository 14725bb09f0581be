"""Which version of a shuffled test each examinee sat."""

from collections.abc import Sequence
from math import lgamma, log, sqrt
from typing import Any

import numpy as np

from knownscore.errors import InputError, listing, quote
from knownscore.model.exam import Exam
from knownscore.options import ReadingOptions
from knownscore.reading.cells import NOTHING, Flags, Integers, fills_much, in_cell, plain
from knownscore.reading.headings import find_column
from knownscore.reading.key import Key
from knownscore.reading.key_file import KeyFile
from knownscore.reading.roster import SAMPLED_ROWS, Roster

AT_CHANCE = 2  # in standard deviations of a pure guesser's number right
ODDS_FOR_EACH = 10  # examinee and other version, before a version is doubted


def by_chance(exam: Exam) -> tuple[float, float]:
    """The mean and standard deviation of a pure guesser's number right."""
    mean = sum(count * guess for guess, count in exam.kinds)
    return float(mean), sqrt(sum(count * guess * (1 - guess) for guess, count in exam.kinds))


def versions_of(roster: Roster, found: KeyFile, options: ReadingOptions) -> tuple[Integers, str]:
    """Each row's place among the keys, or −1 where it names none; and the column."""
    sheet, versions = roster.sheet, {plain(key.version): i for i, key in enumerate(found.keys)}
    if "version_column" in options:
        if not found.keys[0].version:
            raise InputError(
                "--version-column needs a key that names its versions, in a column version."
            )
        place = find_column(sheet.names, options["version_column"], "--version-column")
    elif len(versions) == 1:
        return np.zeros(len(sheet), np.int8), ""
    else:
        place = _find_column(roster, found, list(versions))
    distinct = sheet.distinct(place)
    for at, (text, count) in enumerate(zip(distinct.texts, distinct.counts, strict=True)):
        if plain(text) not in {*versions, *NOTHING} and (
            count > 2 or fills_much(count, len(sheet))
        ):
            known = listing(quote(key.version) for key in found.keys)
            fault = (
                f"The key has no version {quote(text)}, only {known}. Add it to the key, or "
                "correct the cells."
            )
            raise in_cell(sheet.rows[(distinct.places == at).argmax()], sheet.names[place], fault)
    places = (versions.get(plain(text), -1) for text in distinct.texts)
    return distinct.spread(places, np.int8), sheet.where(place)


def _find_column(roster: Roster, found: KeyFile, versions: list[str]) -> int:
    sheet = roster.sheet
    sample = sheet.sample(SAMPLED_ROWS)
    cells = {place: tuple(map(plain, sheet.texts(place, sample))) for place in roster.others}
    fitting = [
        p for p, each in cells.items() if sum(cell in versions for cell in each) > len(each) / 2
    ]
    headed = [p for p in fitting if plain(sheet.names[p]) == plain(found.version_heading)]
    varied = [p for p in fitting if len(set(cells[p]) & set(versions)) > 1]
    fitting = headed or varied or fitting
    if len({cells[place] for place in fitting}) == 1:
        return fitting[0]
    which = (
        f"Columns {listing(quote(sheet.names[p]) for p in fitting)} all hold"
        if fitting
        else "No column holds"
    )
    raise InputError(
        f"{which} the key's versions, {listing(quote(key.version) for key in found.keys)}. "
        "Name the column that does with --version-column."
    )


def in_doubt(version: Integers, keys: Sequence[Key], rights: Sequence[Integers]) -> Flags:
    """Who is at chance under their own version's key, and far above it under another's?

    Under a key that isn't theirs, an examinee is a guesser. So each reading says which of their
    two numbers right came from guessing, and which from a class like this one.
    """
    chances = [by_chance(key.exam) for key in keys]
    leads = np.array(
        [(right - mean) / sd for right, (mean, sd) in zip(rights, chances, strict=True)]
    )
    everyone = np.arange(len(version))
    own = leads[version, everyone]
    is_torn = (own <= AT_CHANCE) & (leads.max(axis=0) - own >= AT_CHANCE)
    if not is_torn.any():
        return np.asarray(is_torn)
    usual = np.concatenate(
        [
            (right / key.exam.items)[(version == i) & ~is_torn]
            for i, (key, right) in enumerate(zip(keys, rights, strict=True))
        ]
    )
    odds = np.array(
        [
            _log_odds(key.exam.items, mean / key.exam.items, usual)[right]
            for key, right, (mean, _) in zip(keys, rights, chances, strict=True)
        ]
    )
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
    return (
        np.array(
            [
                lgamma(a + x) + lgamma(b + n - x) - x * log(guess) - (n - x) * log(1 - guess)
                for x in range(n + 1)
            ]
        )
        + lgamma(a + b)
        - lgamma(a)
        - lgamma(b)
        - lgamma(a + b + n)
    )
