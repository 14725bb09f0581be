"""Numbers right from a scanner's answers and a key."""

import re
from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from knownscore import limits, progress
from knownscore.errors import InputError, counted, listing, quote
from knownscore.model.numbers import whole
from knownscore.scoring.answer_sheet import check_one_version, item_places, without_key_rows
from knownscore.scoring.cells import NOTHING, Integers, Status, markers, statuses, tidy
from knownscore.scoring.key import Item, Key, read_key
from knownscore.scoring.options import Options
from knownscore.scoring.people import set_aside
from knownscore.scoring.sheet import Sheet, read_sheet
from knownscore.scoring.sitting import Sitting, Tally

# A cell is a choice from 1, a blank, a mark that is no one choice, or minus a person's status.
BLANK, SPOILED = 0, 99


def read_answers(data: Any, options: Options) -> Sitting:
    key = read_key(options.key, options, "--key")
    original = None
    if options.original_key is not None:
        original = read_key(options.original_key, options, "--original-key")
    _check_keys(key, original, options)
    # An item that is void now is still read if the original key scores it.
    items = {
        tidy(item.name): item for item in (*(original.scored if original else ()), *key.scored)
    }

    def recognises(names: Sequence[str]) -> bool:
        # Answers needn't be numbers, so a lone name must not pass for a column of scores.
        return bool(names[1:]) and len(items.keys() & set(map(tidy, names))) > len(items) / 2

    sheet = read_sheet(data, recognises, options.sheet, options.encoding)
    places = item_places(sheet, key, items)
    sheet, _ = set_aside(sheet, list(places.values()), statuses(options.absent), totals=False)
    limits.EXAMINEES_WITH_ANSWERS.check(len(sheet))
    if options.blanks == "skip" and key.exam.is_mix and key.exam.items > 100:
        limits.EXAMINEES_SKIPPING.check(len(sheet))
    sheet = without_key_rows(sheet, places, original or key)
    check_one_version(sheet, places)
    marks, status, spoiled = _read_marks(sheet, places, items, options)
    tally = _tally(key, marks)
    account = _account(sheet, key, marks, tally.right[status == Status.scored], spoiled)
    before = _tally(original, marks) if original else None
    return Sitting(
        sheet, list(places.values()), account, status, tally, before, key, original, marks
    )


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


def _check_keys(key: Key, original: Key | None, options: Options) -> None:
    lengths = (len(key.items), key.exam.items)
    if options.items is not None and whole(options.items, "--items", 1) not in lengths:
        raise InputError(f"The key has {lengths[0]} items, not {options.items}. Leave --items out.")
    if options.choices is not None:
        for item in key.scored:
            if len(item.labels) != whole(options.choices, "--choices", 2):
                raise InputError(
                    f"The key gives {quote(item.name)} {len(item.labels)} choices, not "
                    f"{options.choices}. Leave --choices out."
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
    sheet: Sheet, places: dict[str, int], items: dict[str, Item], options: Options
) -> tuple[dict[str, Integers], Integers, int]:
    codes, absent = markers(options.blank_code), markers(options.absent)
    special = {text: -status.value for text, status in statuses(options.absent).items()}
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
        meanings = distinct.read(
            partial(mark, item.labels if item else ()), sheet.where(places[name])
        )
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


def _tally(key: Key, marks: dict[str, Integers]) -> Tally:
    exam, height = key.exam, len(next(iter(marks.values())))
    right = np.zeros(height, np.int16)
    blank = {guess: np.zeros(height, np.int16) for guess, _ in exam.kinds}
    for item in key.scored:
        column = marks[tidy(item.name)]
        for choice in item.accepted:
            right += column == choice
        blank[item.guess] += column == BLANK
    return Tally(exam, right, list(blank.values()))
