"""Which version of a shuffled test each examinee sat."""

from collections.abc import Sequence
from math import sqrt

import numpy as np

from knownscore.errors import InputError, listing, quote
from knownscore.model.exam import Exam
from knownscore.model.planning import bulk
from knownscore.options import ReadingOptions
from knownscore.reading.cells import NOTHING, Flags, Integers, fills_much, in_cell, plain
from knownscore.reading.headings import find_column
from knownscore.reading.key import Key
from knownscore.reading.key_file import KeyFile
from knownscore.reading.roster import SAMPLED_ROWS, Roster

AT_CHANCE = 2  # in standard deviations of a pure guesser's number right
FALSE_ALARMS = 0.01  # the share of classes in which a version is doubted by luck alone


def by_chance(exam: Exam) -> tuple[float, float]:
    """The mean and standard deviation of a pure guesser's number right."""
    mean = sum(count * guess for guess, count in exam.kinds)
    return float(mean), sqrt(sum(count * guess * (1 - guess) for guess, count in exam.kinds))


def versions_of(roster: Roster, found: KeyFile, options: ReadingOptions) -> Integers:
    """Each row's place among the keys, or −1 where its cell names none of them."""
    sheet, versions = roster.sheet, {plain(key.version): i for i, key in enumerate(found.keys)}
    if "version_column" in options:
        if not found.keys[0].version:
            raise InputError(
                "--version-column needs a key that names its versions, in a column version."
            )
        place = find_column(sheet.names, options["version_column"], "--version-column")
    elif len(versions) == 1:
        return np.zeros(len(sheet), np.int8)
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
    return distinct.spread((versions.get(plain(text), -1) for text in distinct.texts), np.int8)


def _find_column(roster: Roster, found: KeyFile, versions: list[str]) -> int:
    sheet = roster.sheet
    sample = sheet.sample(SAMPLED_ROWS)
    cells = {place: tuple(map(plain, sheet.texts(place, sample))) for place in roster.others}
    fitting = [
        p for p, each in cells.items() if sum(cell in versions for cell in each) > len(each) / 2
    ]
    headed = [p for p in fitting if plain(sheet.names[p]) == plain(found.version_heading)]
    whole = [p for p in fitting if set(cells[p]) - NOTHING == set(versions)]
    fitting = headed or whole or fitting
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
    """Who is at chance under their own version's key, and far above it under another's?"""
    chances = [by_chance(key.exam) for key in keys]
    leads = np.array(
        [(right - mean) / sd for right, (mean, sd) in zip(rights, chances, strict=True)]
    )
    own = leads[version, np.arange(len(version))]
    # So far above that luck would seldom take any of the class's weak examinees there.
    rare = FALSE_ALARMS / max((own <= AT_CHANCE).sum() * (len(keys) - 1), 1)
    found = np.zeros(len(version), bool)
    for key, right, lead, (mean, _) in zip(keys, rights, leads, chances, strict=True):
        n = key.exam.items
        likely = bulk(n, mean / n)
        tails = np.cumsum([likely.get(x, 0) for x in range(n, -1, -1)])[::-1]
        found |= (tails[right] < rare) & (lead - own >= AT_CHANCE)
    return np.asarray(found & (own <= AT_CHANCE))
