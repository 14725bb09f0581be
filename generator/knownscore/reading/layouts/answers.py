"""Numbers right from a scanner's answers and a key."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from knownscore import limits, progress
from knownscore.errors import InputError, counted, listing, quote
from knownscore.model.numbers import whole
from knownscore.options import ReadingOptions
from knownscore.reading.cells import NOTHING, Integers, Status, markers, statuses, tidy
from knownscore.reading.headings import words
from knownscore.reading.key import Item, Key, read_key
from knownscore.reading.rows import Rows, set_aside
from knownscore.reading.sheet import Sheet, read_sheet
from knownscore.reading.sitting import Part, Sitting

# A cell is a choice from 1, a blank, a mark that is no one choice, or minus a person's status.
BLANK, SPOILED = 0, 99


def read_answers(data: Any, options: ReadingOptions) -> Sitting:
    key = read_key(options["key"], options, "--key")
    original = None
    if options.get("original_key") is not None:
        original = read_key(options["original_key"], options, "--original-key")
    _check_keys(key, original, options)
    # An item that is void now is still read if the original key scores it.
    items = {
        tidy(item.name): item for item in (*(original.scored if original else ()), *key.scored)
    }

    def recognises(names: Sequence[str]) -> bool:
        # Answers needn't be numbers, so a lone name must not pass for a column of scores.
        return bool(names[1:]) and len(items.keys() & set(map(tidy, names))) > len(items) / 2

    sheet = read_sheet(data, recognises, options.get("sheet"), options.get("encoding"))
    places = item_places(sheet, key, items)
    sheet, _ = set_aside(
        sheet, list(places.values()), statuses(options.get("absent", ())), totals=False
    )
    limits.EXAMINEES_WITH_ANSWERS.check(len(sheet))
    if options.get("blanks") == "skip" and key.exam.is_mix and key.exam.items > 100:
        limits.EXAMINEES_SKIPPING.check(len(sheet))
    sheet = without_key_rows(sheet, places, original or key)
    check_one_version(sheet, places)
    marks, status, spoiled = _read_marks(sheet, places, items, options)
    tally = _tally(key, marks)
    account = _account(sheet, key, marks, tally.right[status == Status.scored], spoiled)
    part = replace(tally, original=_tally(original, marks) if original else None)
    return Sitting(sheet, list(places.values()), account, status, [part])


def _account(
    sheet: Sheet, key: Key, marks: dict[str, Integers], right: Integers, spoiled: int
) -> str:
    source = f" from sheet {quote(sheet.title)}" if sheet.title else ""
    span = f": from {right.min()} to {right.max()} right" if len(right) else ""
    parts = [f"Read the answers to {counted(key.exam.items, 'item')}{source}{span}."]
    notable = {
        "Void": [item for item in key.items if not item.accepted],
        "Scored as having fewer choices": [item for item in key.scored if len(item.accepted) > 1],
        "Answered by nobody": [item for item in key.scored if not marks[tidy(item.name)].any()],
    }
    for note, items in notable.items():
        parts += [f"{note}: {listing(quote(item.name) for item in items)}."] if items else []
    parts += [f"{counted(spoiled, 'double mark')} counted as blank."] if spoiled else []
    return " ".join(parts)


def _check_keys(key: Key, original: Key | None, options: ReadingOptions) -> None:
    lengths = (len(key.items), key.exam.items)
    if (
        options.get("items") is not None
        and whole(str(options["items"]), "--items", 1) not in lengths
    ):
        raise InputError(
            f"The key has {lengths[0]} items, not {options['items']}. Leave --items out."
        )
    if options.get("choices") is not None:
        for item in key.scored:
            if len(item.labels) != whole(str(options["choices"]), "--choices", 2):
                raise InputError(
                    f"The key gives {quote(item.name)} {len(item.labels)} choices, not "
                    f"{options['choices']}. Leave --choices out."
                )
    if original:
        now, before = ({tidy(item.name): item for item in each.items} for each in (key, original))
        for name in sorted(now.keys() | before.keys()):
            sizes = {len(each[name].labels) if name in each else -1 for each in (now, before)} - {0}
            if len(sizes) > 1 or -1 in sizes:
                raise InputError(
                    f"Item {quote((now | before)[name].name)} is missing from one key, or has "
                    "other choices there. Both keys need the same items; write void to drop one."
                )


def _read_marks(
    sheet: Sheet, places: dict[str, int], items: dict[str, Item], options: ReadingOptions
) -> tuple[dict[str, Integers], Integers, int]:
    codes, absent = markers(options.get("blank_code", ())), markers(options.get("absent", ()))
    special = {text: -status.value for text, status in statuses(options.get("absent", ())).items()}
    special |= dict.fromkeys((NOTHING | {"blank"}) - absent | codes, BLANK)

    @cache  # items with the same choices read the same
    def mark(labels: tuple[str, ...], text: str) -> int:
        return _mark(Item("", labels), text, special)

    answered = np.zeros(len(sheet), bool)
    status = np.zeros(len(sheet), np.int8)
    marks, spoiled = {}, 0
    for name in progress.track(places, "Reading answers"):
        item, distinct = items.get(name), sheet.distinct(places[name])
        if item and (clash := [code for code in sorted(codes | absent) if item.choice(code)]):
            raise InputError(
                f"{quote(clash[0])} is a choice of {quote(item.name)}, so it can't mark a blank "
                "or an absence. Check --blank-code and --absent."
            )
        meanings = distinct.read(partial(mark, item.labels if item else ()))
        column = distinct.spread(meanings, np.int8)
        answered |= column > 0
        status = np.maximum(status, -column)
        spoiled += int((column == SPOILED).sum()) if item else 0
        marks[name] = np.where(column == SPOILED, np.int8(BLANK), column.clip(min=BLANK))
    for row in np.flatnonzero(answered & (status != Status.scored))[:1]:
        raise InputError(
            f"Row {sheet.rows[row]} has answers, but is also marked {Status(status[row]).name}. "
            "Remove the one or the other."
        )
    status[~answered & (status == Status.scored)] = Status.no_answers
    return marks, status, spoiled


def _mark(item: Item, text: str, special: dict[str, int]) -> int:
    plain = tidy(text)
    if (whole_number := re.sub(r"(?<=\d)[.,]0+$", "", plain)) in special:
        return special[whole_number]
    if not item.labels:  # a void item only shows that the sheet was filled in
        return SPOILED
    if choice := item.choice(plain):
        return choice
    pieces = re.findall(r"[^\s,;|/+&()]+", whole_number)
    if len(pieces) == 1 and (len(item.labels) < 10 or not plain.isdigit()):
        pieces = list(pieces[0])
    choices = {item.choice(piece) for piece in pieces}
    if None not in choices and len(choices) == len(pieces) > 1:
        return SPOILED
    raise InputError(
        f"{quote(text)} is not among the item's choices, {item.span}. Correct it or the key, "
        f"or if it marks a blank, add --blank-code {quote(text.strip())}."
        + " If the cells are points and not answers, score their total instead."
        * (whole_number == "0")
    )


def _tally(key: Key, marks: dict[str, Integers]) -> Part:
    exam, height = key.exam, len(next(iter(marks.values())))
    right = np.zeros(height, np.int16)
    blank = {guess: np.zeros(height, np.int16) for guess, _ in exam.kinds}
    for item in key.scored:
        column = marks[tidy(item.name)]
        for choice in item.accepted:
            right += column == choice
        blank[item.guess] += column == BLANK
    return Part(np.arange(height), exam, right, list(blank.values()), key, marks)


_KEY_ROW = re.compile(r"(answer |master )?key( \w{1,2})?|master|correct answers?")
_VERSION = re.compile(r"((test|exam|key) )?(version|booklet)|(test|exam) form")


def item_places(sheet: Sheet, key: Key, items: dict[str, Item]) -> dict[str, int]:
    """Each item's column, and those of void items after them."""
    found = defaultdict(list)
    for place, name in enumerate(sheet.names):
        found[tidy(name)].append(place)
    if missing := [quote(item.name) for name, item in items.items() if name not in found]:
        raise InputError(
            f"The key doesn't match the columns: there is none for {listing(missing, 6)}. "
            f"The columns are {listing(map(quote, sheet.names))}."
        )
    if repeated := [quote(item.name) for name, item in items.items() if len(found[name]) > 1]:
        raise InputError(f"More than one column is named {listing(repeated)}. Rename one.")
    listed = dict.fromkeys([*items, *(tidy(item.name) for item in key.items)])
    # A column named like the items, but for its number, is an item that the key forgot.
    shapes = {re.sub(r"\d+", "#", name) for name in listed if re.search(r"\d", name)}
    if extra := [
        quote(sheet.names[at[0]])
        for name, at in found.items()
        if name not in listed and re.sub(r"\d+", "#", name) in shapes
    ]:
        raise InputError(
            f"The key doesn't match the columns: it has no row for {listing(extra, 6)}. "
            "Add the item to the key, as void if it shouldn't count."
        )
    return {name: found[name][0] for name in listed if name in found}


def without_key_rows(sheet: Sheet, places: dict[str, int], key: Key) -> Sheet:
    """Scanners often list the teacher's own sheet among the others."""
    rows, reasons = Rows(sheet, list(places.values())), {}
    for row in rows.suspects():
        names = [name for name in rows.identity(row) if not re.fullmatch("0+|9{3,}", name)]
        label = rows.label(row) or (names[0] if len(names) == 1 else "")  # beside a dummy id
        # Key is a surname too, though not in capitals, or where everyone else has an id.
        is_plain = rows.lacks_id(row) or label.isupper() or words(label) not in ("key", "master")
        named = "answer key" in map(words, rows.identity(row))
        if named or (_KEY_ROW.fullmatch(words(label)) and is_plain):
            marks = ((item, tidy(rows.text(row, places[tidy(item.name)]))) for item in key.scored)
            others = [i.name for i, mark in marks if (i.choice(mark) or 0) not in {0, *i.accepted}]
            differs = f", which differs from --key on {listing(others, 5)}" if others else ""
            reasons[row] = quote(label or "answer key") + differs
    keys = {tuple(tidy(rows.text(row, place)) for place in places.values()) for row in reasons}
    if len(keys) > 1:
        raise InputError(
            f"Rows {listing(str(sheet.rows[row]) for row in reasons)} hold different keys. "
            "Put each version of the test in a file of its own."
        )
    return sheet.without(reasons) if len(reasons) < len(sheet) else sheet


def check_one_version(sheet: Sheet, places: dict[str, int]) -> None:
    for place, name in enumerate(sheet.names):
        if place not in places.values() and _VERSION.fullmatch(words(name)):
            versions = sorted(set(map(tidy, sheet.distinct(place).texts)) - {""})
            if len(versions) > 1:
                raise InputError(
                    f"Column {quote(name)} shows several versions of the test, but there is one "
                    "key. Put each version in a file of its own. If one key fits them all, rename "
                    "that column."
                )
