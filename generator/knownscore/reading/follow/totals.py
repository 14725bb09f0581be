"""Numbers right from a gradebook's column of totals."""

from decimal import Decimal
from fractions import Fraction
from math import ceil, floor

import numpy as np

from knownscore import limits
from knownscore.errors import InputError, counted, quote
from knownscore.model.exam import Exam, parse_exam
from knownscore.model.numbers import in_full
from knownscore.options import ReadingOptions
from knownscore.reading.cells import Flags, Integers, Status, in_cell, parse_value
from knownscore.reading.follow.score_column import FLOAT_NOISE, ScoreColumn
from knownscore.reading.sheet import Sheet
from knownscore.reading.sitting import Part, Sitting

FEWEST_ITEMS = 10  # on a shorter test, a real 0 is common


def read_totals(column: ScoreColumn, options: ReadingOptions) -> Sitting:
    exam = parse_exam(options)
    right = _counts(column, exam.items)
    blank = _blanks(column, exam.items - right)
    if blank and exam.is_mix and options.get("blanks") == "skip" and blank[0].any():
        raise InputError(
            "In a mix, a count of blanks doesn't tell which items were skipped. "
            "Score the answers with --key, or use --blanks wrong.",
            option="blanks",
        )
    account = f"{_account(column, right)} of {exam.items}"
    if column.maximum != exam.items:
        account += f", converted from points out of {in_full(column.maximum)}"
    part = Part(np.arange(len(right)), exam, right, blank)
    return Sitting(column.roster, account + "." + _zeros(column, exam.items), column.status, [part])


def read_own_lengths(column: ScoreColumn, options: ReadingOptions) -> Sitting:
    """Totals where each row has its own number of items."""
    sheet, scored = column.sheet, column.status == Status.scored
    place = column.roster.layout.lengths or 0
    lengths = _whole_numbers(sheet, place, scored, 1, "items")
    right = _counts(column, limits.ITEMS.most)
    maxima = ((value and value.maximum) or 0 for value in column.distinct.values)
    stated = column.distinct.spread(maxima, float)
    if (wrong := scored & ((right > lengths) | ((stated > 0) & (stated != lengths)))).any():
        row = int(wrong.argmax())
        fault = (
            f"{quote(sheet.text(row, column.place))} doesn't fit the {lengths[row]} items in "
            f"{sheet.where(place)}. Correct the one or the other."
        )
        raise in_cell(sheet.rows[row], column.name, fault)
    lengths[lengths == 0] = max(lengths.max(), 1)  # someone absent may have none
    blank, order = _blanks(column, lengths - right), np.argsort(lengths, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(lengths[order])) + 1)
    limits.LENGTHS.check(len(groups))
    with_length: ReadingOptions = {**options, "items": int(lengths.max())}
    guess, parts = parse_exam(with_length).kinds[0][0], []
    for rows in groups:
        exam = Exam.plain(int(lengths[rows[0]]), guess)
        parts.append(Part(rows, exam, right[rows], blank and [blank[0][rows]]))
    account = f"{_account(column, right)}, of the items in {sheet.where(place)}."
    account += _zeros(column, int(lengths.min()))
    return Sitting(column.roster, account, column.status, parts)


def _account(column: ScoreColumn, right: Integers) -> str:
    scored = column.status == Status.scored
    present = right[scored] if scored.any() else right
    return f"{column.account(present.min(), present.max())} right"


def _zeros(column: ScoreColumn, items: int) -> str:
    """A word on scores of 0, since some gradebooks write an absence so."""
    if not (count := len(column.zeros.rows)):
        return ""
    advice = "If 0 marks an absence, add --absent 0."
    if items < FEWEST_ITEMS or column.zeros.may_be_real:
        advice = "Clear the score of anyone who didn't sit the test."
    return f" {counted(count, 'examinee')} scored 0. {advice}"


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
        if least > most and column.option == "--out-of":
            raise InputError(
                f"No number right of {items} gives {points} out of {in_full(column.maximum)}. Is "
                "--out-of the test's maximum? Partial credit can't be scored."
            )
        if least > most:
            raise InputError(
                f"{points} is not a count of items. Partial credit can't be scored: give the "
                "number of items right. If every item has equal points, give their maximum with "
                "--out-of."
            )
        if least < most:
            raise InputError(
                f"{points} out of {in_full(column.maximum)} could be {least} or {most} right. "
                "Export the points with more decimals, or export the number right."
            )
        return least

    counts = column.distinct.read(count)
    return column.distinct.spread(counts, np.int32)


def _blanks(column: ScoreColumn, room: Integers) -> list[Integers] | None:
    if (place := column.roster.layout.blanks) is None:
        return None
    sheet, scored = column.sheet, column.status == Status.scored
    blank = _whole_numbers(sheet, place, scored, 0, "blanks") * scored
    if (too_many := blank > room).any():
        row = too_many.argmax()
        fault = f"{blank[row]} blank and the number right add up to more than the test's items."
        raise in_cell(sheet.rows[row], sheet.names[place], f"{fault} Correct the row, or --items.")
    return [blank]


def _whole_numbers(sheet: Sheet, place: int, scored: Flags, least: int, what: str) -> Integers:
    def count(text: str) -> int:
        value = parse_value(text)
        if value is None or not least <= value.points < 10**9 or value.points % 1:
            raise InputError(f"{quote(text)} is not a number of {what}. Write {least} or more.")
        return int(value.points)

    distinct = sheet.distinct(place)
    return distinct.spread((each or 0 for each in distinct.read(count, scored)), np.int32)
