"""A column for each item, already marked: 0 for wrong, and the item's points for right."""

from dataclasses import replace
from decimal import Decimal
from functools import partial

import numpy as np
import pyarrow as pa

from knownscore.errors import InputError, counted, quote
from knownscore.model.exam import parse_exam
from knownscore.options import ReadingOptions
from knownscore.reading.answer_cells import AnswerCells
from knownscore.reading.cells import Status, parse_value, plain, tidy
from knownscore.reading.follow.answers import span_right, tally
from knownscore.reading.key import BLANK, RIGHT, WRONG, Item, Key
from knownscore.reading.roster import Roster
from knownscore.reading.sheet import is_blank
from knownscore.reading.sitting import Sitting

_TRUTH = {"true": Decimal(1), "false": Decimal(0)}


def read_marks(roster: Roster, options: ReadingOptions) -> Sitting:
    sheet, places = roster.sheet, _item_columns(roster, options)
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
    if empty := [place for place in roster.scores if place not in places]:
        account += f" Left out as empty: {sheet.where(*empty)}."

    def as_read(row: int) -> dict[str, str]:
        return {tidy(sheet.names[place]): sheet.text(row, place) for place in places}

    return Sitting(roster, account, status, [part], as_read, cells)


def _item_columns(roster: Roster, options: ReadingOptions) -> list[int]:
    """The columns that are items. An empty one may be a question without points."""
    sheet, places = roster.sheet, roster.scores
    filled = [place for place in places if not _is_empty(sheet.columns[place])]
    items = parse_exam(options).items if options.keys() & {"items", "mix"} else None
    if len(places) > 1 and (items == len(places) or len(filled) in (0, len(places))):
        return places
    if len(places) < 2 or items == 1:
        raise sheet.stop(
            "One column of marks is no test. Give --marks a column for each item. If the file has "
            "a row for each item, make it a row for each examinee: see “A row for each item” in "
            "the manual.",
            places=filled,
            option="marks",
        )
    if items == len(filled):
        return filled
    empty = sorted(set(places) - set(filled))
    raise sheet.stop(
        f"Nobody has a mark in {sheet.where(*empty)}. An empty column can be a question without "
        f"points, or an item that nobody answered. Say with --items whether the test has "
        f"{len(filled)} items or {len(places)}, or name just its items with --marks.",
        places=empty,
    )


def _is_empty(column: pa.ChunkedArray) -> bool:
    return bool(is_blank(column[:1]).all() and is_blank(column).all())  # most end at the first cell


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
