"""Marking answers by a key."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from knownscore import limits
from knownscore.errors import InputError, counted, listing, quote
from knownscore.options import ReadingOptions
from knownscore.reading.answer_cells import AnswerCells, split_strings
from knownscore.reading.cells import Flags, Integers, Status, markers, plain, tidy
from knownscore.reading.headings import in_order
from knownscore.reading.key import BLANK, DOUBLE, Key
from knownscore.reading.key_file import KeyFile
from knownscore.reading.roster import Roster
from knownscore.reading.sitting import Part, Sitting
from knownscore.reading.versions import in_doubt


def read_answers(roster: Roster, found: KeyFile, options: ReadingOptions) -> Sitting:
    sheet, places, exam = roster.sheet, roster.layout.items, found.keys[0].exam
    limits.ANSWERS.check(len(sheet) * len(found.names) * max(len(found.originals), 1))
    if options.get("blanks") == "skip" and exam.is_mix and exam.items > 100:
        limits.EXAMINEES_SKIPPING.check(len(sheet))
    if places:
        keys, originals, places = _named_by_columns(found, roster)
    else:
        keys, originals, names = found.keys, found.originals, in_order(found.names)
        sheet = split_strings(sheet, roster.scores[0], names)
        places = {name: place for place, name in enumerate(names)}
    cells = AnswerCells(sheet, places, options)
    status, version = cells.statuses(found.has_text), _versions(roster, keys)
    is_unsure = version < 0
    if len(keys) > 1 and "wrong-version" not in markers(options.get("accept", ())):
        # A correction must withhold no score that an earlier key gave.
        is_unsure |= np.all([_doubts(cells, each, version) for each in (keys, *originals)], axis=0)
    status[is_unsure & (status == Status.scored)] = Status.check_version
    parts = []
    for number, key in enumerate(keys):
        rows = np.flatnonzero(version.clip(min=0) == number)
        part, scored = _part(cells, key, rows), rows[status[rows] == Status.scored]
        odd = [each for item in (part.key or key).scored for each in cells.oddities(item, scored)]
        earlier = []
        for original in originals:
            _refuse_other_items(key, original[number])
            earlier.append(_part(cells, original[number], rows))
        parts.append(replace(part, originals=earlier, oddities=odd))

    def as_read(row: int) -> dict[str, str]:
        return {name: sheet.text(row, place) for name, place in places.items()}

    account = " ".join(_account(roster, parts, status, version))
    return Sitting(roster, account, status, parts, as_read, cells)


def _named_by_columns(
    found: KeyFile, roster: Roster
) -> tuple[list[Key], list[list[Key]], dict[str, int]]:
    """The keys, the originals and each item's place. A number gives way to its column's heading."""
    places = roster.layout.items
    headings = {name: roster.sheet.names[place] for name, place in places.items()}
    are_distinct = len(set(map(tidy, headings.values())) - {""}) == len(headings)
    if not are_distinct or not any(map(str.isdecimal, headings)):
        return found.keys, found.originals, places

    def renamed(name: str) -> str:
        heading = headings.get(tidy(name), name)
        return name if tidy(heading) == tidy(name) else heading

    def named(key: Key) -> Key:
        items = [replace(i, name=renamed(i.name), same_as=renamed(i.same_as)) for i in key.items]
        return replace(key, items=items)

    places = {tidy(headings[name]): place for name, place in places.items()}
    originals = [list(map(named, each)) for each in found.originals]
    return list(map(named, found.keys)), originals, places


def _refuse_other_items(key: Key, original: Key) -> None:
    now, before = ({tidy(item.name): item for item in each.items} for each in (key, original))
    for name, item in (now | before).items():
        sizes = {len(each[name].labels) for each in (now, before) if name in each} - {0}
        if name not in now or name not in before or len(sizes) > 1:
            raise InputError(
                f"Item {quote(item.name)} is missing from one key, or has other choices there. "
                "Both keys need the same items; write void to drop one."
            )


def _versions(roster: Roster, keys: list[Key]) -> Integers:
    """Each row's place among the keys, or −1 where it names none."""
    if roster.layout.version is None:
        return np.zeros(len(roster.sheet), np.int8)
    column = roster.sheet.distinct(roster.layout.version)
    places = {plain(key.version): place for place, key in enumerate(keys)}
    return column.spread((places.get(plain(text), -1) for text in column.texts), np.int8)


def _doubts(cells: AnswerCells, keys: list[Key], version: Integers) -> Flags:
    """Whose answers belong to another version than the one that they marked?"""
    everyone = np.arange(len(version))
    return in_doubt(version, keys, [_part(cells, key, everyone).right for key in keys])


def _part(cells: AnswerCells, key: Key, rows: Integers) -> Part:
    """Mark some rows by one key."""
    items = [cells.with_texts(item, rows) if item.kind == "text" else item for item in key.items]
    key = replace(key, items=items)
    return tally(key, [cells.marks(item, rows) for item in key.scored], rows)


def tally(key: Key, marks: list[Integers], rows: Integers) -> Part:
    right = np.zeros(len(rows), np.int16)
    blank = {guess: np.zeros(len(rows), np.int16) for guess, _ in key.exam.kinds}
    for item, column in zip(key.scored, marks, strict=True):
        for choice in item.right_marks:
            right += column == choice
        blank[item.guess] += column == BLANK
    return Part(rows, key.exam, right, list(blank.values()), key, marks)


def span_right(right: Integers) -> str:
    return f": from {right.min()} to {right.max()} right" if len(right) else ""


def _account(
    roster: Roster, parts: list[Part], status: Integers, version: Integers
) -> Iterator[str]:
    sheet = roster.sheet
    right = np.concatenate([part.right[status[part.rows] == Status.scored] for part in parts])
    source = f" from sheet {quote(sheet.title)}" if sheet.title else ""
    lengths = " or ".join(sorted({counted(part.exam.items, "item") for part in parts}))
    yield f"Read the answers to {lengths}{source}{span_right(right)}."
    if roster.layout.version is not None:
        sizes = (
            f"{p.key.version} ({(version == i).sum():,})" for i, p in enumerate(parts) if p.key
        )
        yield f"Versions in {sheet.where(roster.layout.version)}: {', '.join(sizes)}."
    yield from _notable_items(parts)
    doubted = status == Status.check_version
    if len(rows := sheet.rows[doubted & (version < 0)]):
        yield (
            f"No score for row {listing(map(str, rows), 8)}: no version of the key is marked. "
            "Fill it in, or add that version to the key."
        )
    if len(rows := sheet.rows[doubted & (version >= 0)]):
        yield (
            f"No score for row {listing(map(str, rows), 8)}: the answers fit another version's "
            "key, not the one marked. Correct the version. If it is right as marked, give the name "
            "wrong-version to --accept."
        )
    doubles, strays = 0, Counter[str]()
    for odd in (each for part in parts for each in part.oddities):
        if odd.mark == DOUBLE:
            doubles += len(odd.rows)
        else:
            strays[odd.text] += len(odd.rows)
    if doubles:
        yield f"{counted(doubles, 'double mark')} counted as blank."
    if strays:
        texts = listing(map(quote, strays), 5)
        yield f"{counted(strays.total(), 'mark')} outside the choices counted as wrong: {texts}."


def _notable_items(parts: list[Part]) -> Iterator[str]:
    notable: dict[str, list[str]] = defaultdict(list, {"Void": []})
    for part in parts:
        assert part.key, "answers are marked by a key"
        marks = dict(zip((item.name for item in part.key.scored), part.marks or [], strict=True))
        for item in part.key.items:
            name = quote(item.name) + (f" in {part.key.version}" if len(parts) > 1 else "")
            if not item.accepted:
                notable["Void"].append(name)
            elif item.kind == "all" or item.own_guess:
                notable["Chance of a right guess"].append(f"{item.guess} for {name}")
            elif len(item.accepted) > 1:
                notable["More than one answer accepted"].append(name)
            if item.accepted and len(part.rows) and not marks[item.name].any():
                notable["Answered by nobody"].append(name)
    return (f"{note}: {listing(names)}." for note, names in notable.items() if names)
