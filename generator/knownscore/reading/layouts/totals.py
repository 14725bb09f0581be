"""Numbers right from a gradebook's column of totals."""

from decimal import Decimal
from fractions import Fraction
from math import ceil, floor
from typing import Any

import numpy as np

from knownscore.errors import InputError, quote
from knownscore.model.exam import Exam
from knownscore.model.numbers import in_full
from knownscore.options import ReadingOptions
from knownscore.reading.cells import Flags, Integers, Status, in_cell, parse_value
from knownscore.reading.headings import find_column
from knownscore.reading.score_column import FLOAT_NOISE, ScoreColumn, read_score_column
from knownscore.reading.sheet import Sheet
from knownscore.reading.sitting import Part, Sitting


def read_totals(data: Any, options: ReadingOptions, exam: Exam) -> Sitting:
    column = read_score_column(data, options, exam.items)
    sheet, status, places = column.sheet, column.status, [column.place]
    right = _counts(column, exam.items)
    scored = status == Status.scored
    blank = None
    if options.get("blank_column") is not None:
        places.append(find_column(sheet.names, options["blank_column"], "--blank-column"))
        if places[0] == places[1]:
            raise InputError("--blank-column names the column of scores. Name the one of blanks.")
        blank = [_blanks(sheet, places[1], exam.items - right, scored)]
        if exam.is_mix and options.get("blanks") == "skip" and blank[0].any():
            raise InputError(
                "In a mix, a count of blanks doesn't tell which items were skipped. "
                "Score the answers with --key, or use --blanks wrong."
            )
    present = right[scored] if scored.any() else right
    account = f"{column.account(present.min(), present.max())} right of {exam.items}"
    if column.maximum != exam.items:
        account += f", converted from points out of {in_full(column.maximum)}"
    return Sitting(
        sheet, places, account + ".", status, [Part(np.arange(len(sheet)), exam, right, blank)]
    )


def _counts(column: ScoreColumn, items: int) -> Integers:
    worth = column.maximum / items
    slack = Fraction(FLOAT_NOISE)
    if worth != 1:  # rescaled points are rounded, to the most decimals that the column shows
        values = filter(None, column.distinct.values)
        last = min((int(value.points.as_tuple().exponent) for value in values), default=0)
        slack += Fraction(Decimal(1).scaleb(min(last, 0))) / 2

    def count(text: str) -> int:
        if (points := column.points(text)) is None:
            return 0
        least = max(ceil((Fraction(points) - slack) / worth), 0)
        most = min(floor((Fraction(points) + slack) / worth), items)
        if least > most:
            scale = "" if worth == 1 else f" worth {float(worth):.4g} points each"
            raise InputError(
                f"{points} is not a count of items{scale}. Partial credit can't be scored: give "
                "the number of items right, or for rescaled points their maximum with --out-of."
            )
        if least < most:
            raise InputError(
                f"{points} out of {in_full(column.maximum)} could be {least} or {most} right. "
                "Export the points with more decimals, or export the number right."
            )
        return least

    counts = column.distinct.read(count)
    return column.distinct.spread(counts, np.int32)


def _blanks(sheet: Sheet, place: int, room: Integers, scored: Flags) -> Integers:
    def count(text: str) -> int:
        value = parse_value(text)
        if value is None or not 0 <= value.points < 10**9 or value.points % 1:
            raise InputError(f"{quote(text)} is not a number of blanks. Write 0 for none.")
        return int(value.points)

    distinct = sheet.distinct(place)
    counts = distinct.read(count, scored)
    blank: Integers = distinct.spread((each or 0 for each in counts), np.int32) * scored
    if (too_many := blank > room).any():
        row = too_many.argmax()
        fault = f"{blank[row]} blank and the number right add up to more than the test's items."
        raise in_cell(sheet.rows[row], sheet.names[place], f"{fault} Correct the row, or --items.")
    return blank
