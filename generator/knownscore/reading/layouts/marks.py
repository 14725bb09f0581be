"""A column for each item, already marked: 0 for wrong, and the item's points for right."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np

from knownscore import limits
from knownscore.errors import InputError, counted, listing, quote
from knownscore.model.exam import Exam, parse_exam
from knownscore.options import ReadingOptions
from knownscore.reading.answer_cells import AnswerCells
from knownscore.reading.cells import Status, markers, parse_value, plain, tidy
from knownscore.reading.key import BLANK, RIGHT, WRONG, Item, Key
from knownscore.reading.layouts.answers import tally
from knownscore.reading.roster import Roster
from knownscore.reading.rows import examinees
from knownscore.reading.sheet import read_sheet
from knownscore.reading.sitting import Reading, Sitting

_TRUTH = {"true": Decimal(1), "false": Decimal(0)}


def read_marks(data: Any, options: ReadingOptions) -> Reading:
    wanted = options["marks"]
    sheet = read_sheet(data, lambda names: len(_places(names, wanted)) > 1, options)
    places = _places(sheet.names, wanted)
    if unmatched := [part for part in _parts(wanted) if not _places(sheet.names, [part])]:
        raise InputError(
            f"--marks {quote(unmatched[0])} matches no column. The columns are "
            f"{listing(map(quote, sheet.names))}."
        )
    exam = parse_exam({"items": len(places), **options})  # type: ignore[typeddict-unknown-key]
    if exam.items != len(places):
        names = listing((quote(sheet.names[place]) for place in places), 4)
        raise InputError(
            f"--marks matches {counted(len(places), 'column')} ({names}), but the test has "
            f"{exam.items} items. Correct the one or the other."
        )
    if {"0", "1"} & (markers(options.get("absent", ())) | markers(options.get("blank_code", ()))):
        raise InputError(
            "With --marks, 0 is a wrong answer and 1 a right one. Clear the cells of blanks and "
            "absences instead."
        )
    roster = examinees(sheet, places, options)
    limits.EXAMINEES_WITH_ANSWERS.check(len(roster.sheet))
    cells = AnswerCells(roster.sheet, {str(place): place for place in places}, options)
    tops = {
        max((_points(text) or 0 for text in cells.column(str(place)).texts), default=0)
        for place in places
    }
    unequal = "The file" if len(tops - {0}) > 1 else ""
    return Reading(
        roster,
        options,
        partial(_count, roster, cells, exam, options),
        items=exam.items,
        unequal_points=unequal,
    )


def _parts(wanted: str | Sequence[str]) -> list[str]:
    return wanted.split(",") if isinstance(wanted, str) else list(map(str, wanted)) or [""]


def _places(names: Sequence[str], wanted: str | Sequence[str]) -> list[int]:
    """Names with `*` for anything, separated by commas, or a range such as `Q1:Q20`."""
    tidied, found = list(map(tidy, names)), set[int]()
    for part in map(tidy, _parts(wanted)):
        first, _, last = (each.strip() for each in part.partition(":"))
        if part not in tidied and first in tidied and last in tidied:
            found.update(range(tidied.index(first), tidied.index(last) + 1))
        else:
            pattern = re.compile(re.escape(part).replace(r"\*", ".*").replace(r"\?", "."))
            found.update(i for i, name in enumerate(tidied) if name and pattern.fullmatch(name))
    return sorted(found)


def _points(text: str) -> Decimal | None:
    value = parse_value(text)
    return value.points if value else _TRUTH.get(tidy(text))


def _count(roster: Roster, cells: AnswerCells, exam: Exam, options: ReadingOptions) -> Sitting:
    sheet, status = roster.sheet, cells.statuses()

    def mark(top: Decimal, text: str) -> int:
        if cells.is_blank(text):
            return BLANK
        if (points := _points(text)) not in (0, top) or (points or 0) < 0:
            raise InputError(
                f"{quote(plain(text))} is neither 0 nor the item's full points. Partial credit "
                "and penalties can't be scored. If the cells are answers, give their key with "
                "--key instead of --marks."
            )
        return RIGHT if points else WRONG

    marks = []
    for place in roster.scores:
        column = cells.column(str(place))
        top = max(_points(text) or Decimal(0) for text in column.texts)
        marks.append(column.spread(column.read(partial(mark, top)), np.int8))
    # A mix doesn't say which item is of which kind, so its blanks can only be counted in all.
    guess = exam.kinds[0][0]
    items = [
        Item(sheet.names[place], ("1", "0"), frozenset({RIGHT}), "marked", guess)
        for place in roster.scores
    ]
    part = replace(tally(Key(sheet.origin, items), marks, np.arange(len(sheet))), exam=exam)
    if exam.is_mix and options.get("blanks") == "skip":
        raise InputError(
            "With --mix, --marks doesn't tell which kinds of item were skipped. Use --blanks "
            "wrong, or score the answers with --key."
        )
    right = part.right[status == Status.scored]
    span = f": from {right.min()} to {right.max()} right" if len(right) else ""
    account = (
        f"Read the marks in {counted(exam.items, 'column')}, {quote(items[0].name)} to "
        f"{quote(items[-1].name)}{span}."
    )
    return Sitting(
        roster,
        account,
        status,
        [part],
        lambda row: {tidy(sheet.names[p]): roster.text(row, p) for p in roster.scores},
    )
