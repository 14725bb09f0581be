"""`key-misfit`, `unused-choice` and `letter-case`: the answers don't bear the key out."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from knownscore.errors import InputError, listing, quote
from knownscore.reading.cells import Flags, Integers, plain
from knownscore.reading.checks.papers import Papers
from knownscore.reading.checks.reading import Reading
from knownscore.reading.headings import says_version
from knownscore.reading.key import BLANK, GENOTYPE, STRAY, Item
from knownscore.reading.labels import is_key_label
from knownscore.reading.roster import Roster

MOST_GROUPS, MOST_COLUMNS = 8, 60
FEWEST_WRONG_ANSWERS = 200
_ADVICE = "If the test had versions, give a key for each; the manual shows how."


def key_misfit(reading: Reading) -> Iterator[InputError]:
    if not reading.key or not (sitting := reading.sitting):
        return
    if reading.roster.layout.version is None:
        yield from _signs_of_versions(reading)
    for part in sitting.parts:
        whose = f" of version {quote(part.key.version)}" if part.key and part.key.version else ""
        yield from _misfits(reading.roster, Papers(part, sitting.scored), whose)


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
    sheet, is_explained = roster.sheet, False
    if start := papers.shifted_from():
        is_explained = True
        yield InputError(
            f"From about item {quote(start)} on, most examinees{whose} give the key of a "
            "neighbouring item. The key seems to be shifted there, by an answer left out or "
            "typed twice. Correct it."
        )
    for place, groups in _groupings(roster, papers.rows):
        off = [
            v for v, own in groups.items() if papers.misfit(own) or papers.has_other_answers(own)
        ]
        if 0 < len(off) < len(groups):
            yield InputError(
                f"The key{whose} doesn't fit those with {listing(map(quote, off), 4)} in "
                f"{sheet.where(place)}, as if that column showed versions. {_ADVICE}",
                column=sheet.names[place],
            )
            return
    if is_explained:
        return
    if papers.misfit(np.ones(len(papers.rows), bool)):
        yield InputError(
            f"The examinees{whose} are at chance under the key, yet agree with one another. "
            "The key may be shifted by an item, or be another test's. Correct it."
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
