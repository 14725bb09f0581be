"""`maximum`: the file states another maximum than the options give."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from knownscore.errors import InputError, keyword, listing, quote
from knownscore.reading import headings
from knownscore.reading.cells import Status, parse_value, tidy
from knownscore.reading.checks.reading import Reading, Totals
from knownscore.reading.describe.columns import implied_maximum, maximum_columns
from knownscore.reading.maxima import BRACKETED, LENGTH, stated_maximum

FEWEST_IN_STEPS = 16  # luck makes so many counts all even once in 65,000 classes
_LENGTH = re.compile(LENGTH, re.I)
_DATE = re.compile(
    r"\d{1,2}[-./] ?[^\W\d]{3,5}\.?([-./ ]+\d+)?|[^\W\d]{3,5}[-./] ?\d{1,4}"  # 08-Oct or Oct-08
    r"|\d+[-./]\d+[-./]\d+\b.*|\d+月\d+日"
)


class Stated(NamedTuple):
    maximum: float
    source: str
    row: int | None = None
    differs_by_row: bool = False


def maximum(reading: Reading) -> Iterator[InputError]:
    if not (totals := reading.totals):
        return
    column = totals.column
    # Dates come first, since their neighbours, such as 0/10, would mislead.
    column.distinct.read(_refuse_date, column.status == Status.scored)
    stated = [*_in_heading(totals), *_in_other_rows(totals), *_in_other_columns(totals)]
    if (place := reading.roster.layout.lengths) is not None:
        yield from _against_own_lengths(totals, place, stated)
        return
    stated += [*_in_cells(totals), *_in_percentages(totals)]
    yield from _other_lengths(totals, reading.items)
    if wrong := [each for each in stated if each.maximum != totals.expected]:
        yield _contradiction(reading, totals, wrong)
    elif not stated and totals.top <= totals.expected:
        yield from _hints(totals, reading)


def _contradiction(reading: Reading, totals: Totals, wrong: list[Stated]) -> InputError:
    """The stop for another maximum. It offers no value, since that may be of items or points."""
    column = totals.column
    if any(each.differs_by_row for each in wrong):
        advice = "For tests of different lengths, name that column with --items-column, for --items"
    elif "out_of" in reading.options:
        advice = "If that is the most points that one can get, correct --out-of"
    else:
        advice = (
            f"If the test had that many items, correct --items. If its {reading.items} items' "
            "equal points were rescaled, give that maximum with --out-of. Or name another column "
            "with --column"
        )
    shown = (f"{each.source} shows a maximum of {each.maximum:g}" for each in wrong)
    return totals.sheet.stop(
        f"{listing(shown, 4)}, but {column.option} is {totals.expected:g}. {advice}.",
        rows=[each.row for each in wrong if each.row],
        places=[column.place],
        option=keyword(column.option),
    )


def _refuse_date(text: str) -> None:
    if _DATE.fullmatch(tidy(text)) and not parse_value(text):
        raise InputError(
            f"{quote(text)} is a date. A spreadsheet makes one of a score such as 8/10. Type the "
            "numbers right again, or export the file again and give it here without opening it."
        )


def _in_heading(totals: Totals) -> Iterator[Stated]:
    if (stated := stated_maximum(totals.column.name)) is not None:
        yield Stated(float(stated), f"Column {quote(totals.column.name)}")


def _in_cells(totals: Totals) -> Iterator[Stated]:
    """Cells such as `15 / 20` or `75%`."""
    distinct = totals.column.distinct
    maxima = {v.maximum: at for at, v in enumerate(distinct.values) if v and v.maximum}
    for most, at in maxima.items():
        row = int(totals.sheet.rows[(distinct.places == at).argmax()])
        yield Stated(float(most), f"Row {row} ({quote(distinct.texts[at])})", row)
    if totals.expected == 100 and totals.top <= 1 and (totals.values % 1).any():
        name = quote(totals.column.name)
        yield Stated(1, f"A spreadsheet stores 75% as 0.75, so column {name}")


def _in_other_rows(totals: Totals) -> Iterator[Stated]:
    """A row of points possible, or a title or remark above the class that says `out of 10`."""
    for number, cells in totals.sheet.outside:
        own, is_above = cells[totals.column.place], number < totals.sheet.rows[0]
        filled, value = [cell for cell in cells if cell], parse_value(own)
        label = next((cell for cell in filled if headings.says_maximum(cell)), "")
        # Max is a name too, so by itself it counts only right under the headings.
        if number - 1 == totals.sheet.header and value and value.points >= totals.top:
            label = label or next((cell for cell in filled if headings.words(cell) == "max"), "")
        # Under the class, "Max score" is the best that anyone did.
        if value and label and (is_above or "max" not in tidy(label)):
            yield Stated(float(value.points), f"Row {number} ({quote(label)})", number)
        elif is_above and not value:
            text = " ".join(filled) if len(filled) <= 2 else own
            # In a title, a percentage is the test's weight.
            stated = stated_maximum(text if text == "%" else text.replace("%", ""))
            if stated is not None and stated >= totals.top:
                yield Stated(float(stated), f"Row {number} ({quote(text)})", number)


def _in_other_columns(totals: Totals) -> Iterator[Stated]:
    """Columns such as `Max Points` or `n_items`."""
    sheet, column = totals.sheet, totals.column
    places = maximum_columns(sheet, column.place)
    if column.option == "--items":
        places += [place for place, name in enumerate(sheet.names) if headings.says_length(name)]
    for place in places:
        values = sheet.distinct(place).points()
        values[column.status != Status.scored] = np.nan
        found = np.unique(values[~np.isnan(values)])
        for value in found[:3] if place != column.place else ():
            row = int(sheet.rows[(values == value).argmax()])
            yield Stated(value, f"Row {row}, {sheet.where(place)},", row, len(found) > 1)


def _in_percentages(totals: Totals) -> Iterator[Stated]:
    """The maximum that follows from a column which gives the totals as percentages."""
    sheet = totals.sheet
    for place, values in totals.beside.items():
        is_marked = "%" in sheet.text(totals.rows[0], place)
        if not (is_marked or stated_maximum(sheet.names[place]) == 100):
            continue
        if (most := implied_maximum(totals.values, values)) and most >= totals.top:
            yield Stated(most, f"Column {quote(sheet.names[place])}, as percentages,")


def _against_own_lengths(totals: Totals, place: int, stated: list[Stated]) -> Iterator[InputError]:
    lengths = {float(value.points) for value in totals.sheet.distinct(place).values if value}
    for each in stated:
        if each.maximum not in lengths or (not each.differs_by_row and len(lengths) > 1):
            yield InputError(
                f"{each.source} shows a maximum of {each.maximum:g}, which isn't each row's number "
                "of items. The scores seem to be points or percentages: name the numbers right "
                "with --column.",
                column=totals.column.name,
            )


def _other_lengths(totals: Totals, items: int | None) -> Iterator[InputError]:
    """The column's heading, or one amid the class, speaks of another test."""
    name, rows = totals.column.name, totals.sheet.rows
    if (length := _LENGTH.search(name)) and items not in (None, int(length[1])):
        yield InputError(
            f"Column {quote(name)} speaks of {length[0]}, but the test was given as {items}. "
            "Correct --items, and if the column holds points, give their maximum with --out-of.",
            option="items",
            column=name,
        )
    for number, cells in totals.sheet.outside:
        text = cells[totals.column.place] or " ".join(cells).strip()
        if not rows[0] < number < rows[-1] or parse_value(text):
            continue
        length, stated = _LENGTH.search(text), stated_maximum(text.replace("%", ""))
        if (length and items not in (None, int(length[1]))) or stated not in (
            None,
            totals.expected,
        ):
            yield InputError(
                f"Row {number} ({quote(text)}) heads a test of another length or maximum. Score "
                "the rows above it and those under it in two runs, with --rows for each.",
                row=number,
            )


def _hints(totals: Totals, reading: Reading) -> Iterator[InputError]:
    """Signs of another maximum where none is stated: `Quiz (25)`, or totals that come in steps."""
    name = totals.column.name
    bracketed = re.search(BRACKETED, name)
    if bracketed and totals.top <= int(bracketed[1]) != totals.expected:
        yield _contradiction(reading, totals, [Stated(int(bracketed[1]), f"Column {quote(name)}")])
    points = [value.points for value in totals.column.distinct.values if value]
    if "out_of" in reading.options or len(totals.values) < FEWEST_IN_STEPS or len(points) < 5:
        return
    if not any(each % 1 for each in points) and (step := np.gcd.reduce(list(map(int, points)))) > 1:
        yield InputError(
            f"Every score in column {quote(name)} is a multiple of {step}, so it seems to hold "
            "points or percentages. Give the number of items with --items, and the most points "
            "that one can get with --out-of.",
            column=name,
        )
