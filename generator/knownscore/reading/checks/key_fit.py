"""`key-misfit`, `unused-choice` and `letter-case`: the answers don't bear the key out."""

import re
from collections import Counter
from collections.abc import Iterator
from math import sqrt

import numpy as np

from knownscore.errors import InputError, listing, quote
from knownscore.reading.cells import Flags, Integers, plain
from knownscore.reading.checks.papers import Papers
from knownscore.reading.checks.reading import Reading
from knownscore.reading.headings import says_version
from knownscore.reading.key import BLANK, GENOTYPE, STRAY, Item
from knownscore.reading.labels import is_key_label
from knownscore.reading.roster import Roster
from knownscore.reading.sitting import Part

MOST_GROUPS, MOST_COLUMNS = 8, 60
FEWEST_WRONG_ANSWERS = 200
FEWEST_TURNED, CLEARLY_TURNED = 3, 4  # items, and standard deviations of luck
_CAUSES = "It may be another exam's or another version's, or shifted."
_ADVICE = "If the test had versions, give a key for each; the manual shows how."


def key_misfit(reading: Reading) -> Iterator[InputError]:
    if not reading.key or not (sitting := reading.sitting):
        return
    if reading.roster.layout.version is None:
        yield from _signs_of_versions(reading)
    if turned := [part.key.version for part in sitting.parts if part.key and _is_turned(part)]:
        yield InputError(
            f"The answers in version {listing(map(quote, turned))} fit the key's column order "
            "better when it is read the other way round. See that it lists, for this version's "
            f"choices in turn, their letters in version {quote(reading.key.keys[0].version)}.",
            option="key",
        )
        return
    for part in sitting.parts:
        whose = f" in version {quote(part.key.version)}" if part.key and part.key.version else ""
        yield from _misfits(reading.roster, Papers(part, sitting.scored), whose)


def _is_turned(part: Part) -> bool:
    """Do the examinees clearly go by the key that `order` would give, read the other way round?"""
    gains, involved = [], 0
    for item, marks in zip(part.key.scored if part.key else [], part.marks or [], strict=True):
        if not item.order or not item.tells_choices:
            continue
        in_first_version = [item.order[choice - 1] for choice in item.accepted]
        turned = {item.order[choice - 1] for choice in in_first_version}
        if turned != item.accepted:
            theirs, own = (
                int(np.isin(marks, list(each)).sum()) for each in (turned, item.accepted)
            )
            gains.append(theirs - own)
            involved += theirs + own
    # A tempting wrong choice can beat the key on one item, but not on nearly all.
    is_usual = sum(gain > 0 for gain in gains) >= max(0.75 * len(gains), FEWEST_TURNED)
    return is_usual and sum(gains) > CLEARLY_TURNED * sqrt(involved)


def _signs_of_versions(reading: Reading) -> Iterator[InputError]:
    """There is one key, but the file itself says that there were more."""
    roster, sheet = reading.roster, reading.roster.sheet
    for place in (place for place in roster.others if says_version(sheet.names[place])):
        texts = set(map(plain, sheet.distinct(place).texts))
        versions = sorted(text.upper() for text in texts if re.fullmatch(r"\w", text))
        if 1 < len(versions) <= MOST_GROUPS:
            yield InputError(
                f"Column {quote(sheet.names[place])} shows the versions {listing(versions)}, but "
                f"there is one key. {_ADVICE}",
                column=sheet.names[place],
            )
    keys = {
        tuple(plain(cells[place]) for place in roster.scores): str(number)
        for number, cells in sheet.outside
        if any(is_key_label(cells[place]) for place in roster.others[:MOST_COLUMNS])
    }
    if len(keys) > 1 + len(reading.key.originals if reading.key else ()):
        yield InputError(
            f"Rows {listing(keys.values())} hold different keys. For versions of a test, give "
            "this file as --key too. Otherwise delete the rows that don't apply."
        )


def _misfits(roster: Roster, papers: Papers, whose: str) -> Iterator[InputError]:
    sheet, start = roster.sheet, papers.shifted_from()
    for place, groups in _groupings(roster, papers.rows):
        off = [
            v for v, own in groups.items() if papers.misfit(own) or papers.has_other_answers(own)
        ]
        if 0 < len(off) < len(groups) and whose:  # the versions have a column already
            yield InputError(f"Some of the answers{whose} don't fit this key. {_CAUSES}")
            return
        if 0 < len(off) < len(groups):
            yield InputError(
                f"The key doesn't fit those with {listing(map(quote, off), 4)} in "
                f"{sheet.where(place)}. {_ADVICE}",
                column=sheet.names[place],
            )
            return
    if papers.misfit(np.ones(len(papers.rows), bool)):
        yield InputError(f"The answers{whose} don't fit this key. {_CAUSES}")
    elif start:
        yield InputError(
            f"From about item {quote(start)} on, the answers{whose} don't fit this key. {_CAUSES}"
        )
    elif papers.low_group_misfits():
        rows = listing(map(str, sheet.rows[papers.rows[papers.is_low]]), 5)
        yield InputError(
            f"Some examinees{whose} are at chance under the key, yet agree with one another: "
            f"row {rows}. {_ADVICE}"
        )


def _groupings(roster: Roster, rows: Integers) -> list[tuple[int, dict[str, Flags]]]:
    """The columns that split the class into a few groups, those with the fewest first."""
    found = []
    for place in [place for place in roster.others if place not in roster.ids][:MOST_COLUMNS]:
        texts = roster.sheet.texts(place, rows)
        values, firsts, groups = np.unique(
            list(map(plain, texts)), return_index=True, return_inverse=True
        )
        if 1 < len(values) <= MOST_GROUPS:
            found.append((place, {texts[first]: groups == i for i, first in enumerate(firsts)}))
    return sorted(found, key=lambda each: len(each[1]))


def unused_choice(reading: Reading) -> Iterator[InputError]:
    if not reading.key or not (sitting := reading.sitting):
        return
    wrong, used = Counter[int](), {2}  # by the number of choices; two can't be too many
    for part in sitting.parts:
        for item, marks in zip(part.key.scored if part.key else [], part.marks or [], strict=True):
            size = len(item.labels)
            if not item.tells_choices or size in used:
                continue
            if size in item.accepted or (marks == size).any():
                used.add(size)
            wrong[size] += int((~np.isin(marks, [BLANK, STRAY, *item.accepted])).sum())
    for size, count in wrong.items():
        if size not in used and count >= FEWEST_WRONG_ANSWERS:
            yield InputError(
                f"In {count:,} wrong answers to items with {size} choices, nobody took the last "
                "choice. If they had fewer, give that number with --choices, or in the key."
            )


def letter_case(reading: Reading) -> Iterator[InputError]:
    """Answers that differ from a symbol in the key by letter case alone, which may be a slip."""
    if not (sitting := reading.sitting) or not (cells := sitting.cells):
        return
    keys = [part.key for part in sitting.parts if part.key]
    faults = []
    for item in (item for key in keys for item in key.scored if item.minds_case):
        keyed, given = item.labels[: len(item.accepted)], set(cells.answers(item.name))
        others = sorted(text for text in given - set(keyed) if plain(text) in map(plain, keyed))
        if others and not _are_choices(item, given):
            spellings = listing(map(quote, others), 4)
            faults.append(f"{spellings} for {quote(item.answer)} in {quote(item.name)}")
    if faults := list(dict.fromkeys(faults)):  # versions can share an answer
        yield InputError(
            f"Some answers differ from the key only in letter case: {listing(faults, 4)}. In a "
            "symbol that can be the very point, so they would count as wrong. If they are right, "
            "write them as the key does."
        )


def _are_choices(item: Item, given: set[str]) -> bool:
    """Are an item's different spellings surely its choices, as Co and CO are?"""
    key = item.labels[0]
    if len(given) > len(item.labels):
        return False
    is_word = len(key) > 2 and key.isalpha() and (key.istitle() or key.isupper() or key.islower())
    return bool(GENOTYPE.fullmatch(key)) or (key in given and not is_word)
