"""A column for each item, already marked: 0 for wrong, and the item's points for right."""

from dataclasses import replace
from decimal import Decimal
from functools import partial

import numpy as np

from knownscore.errors import InputError, counted, quote
from knownscore.model.exam import parse_exam
from knownscore.options import ReadingOptions
from knownscore.reading.answer_cells import AnswerCells
from knownscore.reading.cells import Status, parse_value, plain, tidy
from knownscore.reading.follow.answers import span_right, tally
from knownscore.reading.key import BLANK, RIGHT, WRONG, Item, Key
from knownscore.reading.roster import Roster
from knownscore.reading.sitting import Sitting

_TRUTH = {"true": Decimal(1), "false": Decimal(0)}


def read_marks(roster: Roster, options: ReadingOptions) -> Sitting:
    sheet, places = roster.sheet, roster.scores
    with_length: ReadingOptions = {"items": len(places), **options}
    exam = parse_exam(with_length)
    if exam.items != len(places):
        raise sheet.stop(
            f"--marks matches {counted(len(places), 'column')} ({sheet.where(*places)}), but the "
            f"test has {exam.items} items. Correct the one or the other.",
            places=places,
            option="marks",
        )
    if exam.is_mix and options.get("blanks") == "skip":
        raise InputError(
            "With --mix, --marks doesn't tell which kinds of item were skipped. Use --blanks "
            "wrong, or score the answers with --key.",
            option="blanks",
        )
    cells = AnswerCells(sheet, {str(place): place for place in places}, options)
    if {"0", "1"} & cells.own_markers:
        raise InputError(
            "With --marks, 0 is a wrong answer and 1 a right one. Clear the cells of blanks and "
            "absences instead."
        )
    status, marks = cells.statuses(), []
    for place in places:
        column = cells.column(str(place))
        meanings = column.read(partial(_mark, cells, full_points(column.texts)))
        marks.append(column.spread(meanings, np.int8))
    # A mix doesn't say which item is of which kind, so its blanks can only be counted in all.
    guess = exam.kinds[0][0]
    items = [Item(sheet.names[p], ("1", "0"), frozenset({RIGHT}), "marked", guess) for p in places]
    part = replace(tally(Key(sheet.origin, items), marks, np.arange(len(sheet))), exam=exam)
    span = span_right(part.right[status == Status.scored])
    account = f"Read the marks in {sheet.where(*places)}{span}."

    def as_read(row: int) -> dict[str, str]:
        return {tidy(sheet.names[place]): sheet.text(row, place) for place in places}

    return Sitting(roster, account, status, [part], as_read, cells)


def full_points(texts: list[str]) -> Decimal:
    return max(_points(text) or Decimal(0) for text in texts)


def _points(text: str) -> Decimal | None:
    value = parse_value(text)
    return value.points if value else _TRUTH.get(tidy(text))


def _mark(cells: AnswerCells, full: Decimal, text: str) -> int:
    if cells.is_blank(text):
        return BLANK
    if (points := _points(text)) not in (0, full) or (points or 0) < 0:
        raise InputError(
            f"{quote(plain(text))} is neither 0 nor the item's full points. Partial credit and "
            "penalties can't be scored. If the cells are answers, give their key with --key "
            "instead of --marks."
        )
    return RIGHT if points else WRONG
