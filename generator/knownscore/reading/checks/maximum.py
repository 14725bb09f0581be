"""`maximum`: the file states or implies another maximum than the options give."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

import numpy as np

from knownscore.errors import InputError, quote
from knownscore.model.numbers import in_full
from knownscore.reading import headings
from knownscore.reading.cells import Status, parse_value
from knownscore.reading.checks.points import in_steps, with_bonus, with_penalty
from knownscore.reading.roster import Points
from knownscore.reading.sampled_totals import SampledTotals
from knownscore.reading.score_column import in_columns, refuse_date
from knownscore.reading.sitting import Reading

_LENGTH = re.compile(r"(?<![\w.,–-])(\d+) (?:questions|items)\b", re.I)


class Stated(NamedTuple):
    maximum: float
    source: str
    is_sure: bool = True  # a mere number is overruled by anything that agrees with the options
    column: str | None = None  # where each row has a maximum of its own
    row: int | None = None


def maximum(reading: Reading) -> InputError | None:
    if not (column := reading.column):
        return None
    # Dates first: their neighbours, such as 0/10, would mislead.
    column.distinct.read(refuse_date, column.status == Status.scored)
    figures = reading.totals
    if "items_column" in reading.options:
        return _against_own_lengths(figures, reading.options["items_column"])
    if other := _block_of_another_test(figures, reading.items):
        return other
    length = _LENGTH.search(figures.name)
    if length and reading.items not in (None, int(length[1])):
        return InputError(
            f"Column {quote(figures.name)} speaks of {length[0]}, but the test was given as "
            f"{reading.items}. Give --items {length[1]}, and if the column holds points, their "
            "maximum with --out-of.",
            column=figures.name,
        )
    if reading.items and (adjusted := with_penalty(figures) or with_bonus(figures)):
        return adjusted
    sources = (_in_cells, _in_heading, _in_other_rows, _in_other_columns, _in_percentages, _in_sums)
    stated = [each for source in sources for each in source(figures)]
    wrong = [each for each in stated if each.maximum != figures.expected]
    if len(wrong) < len(stated):
        wrong = [each for each in wrong if each.is_sure]
    if not wrong:
        return in_steps(figures, is_count=column.option == "--items" and not stated)
    found, given = wrong[0], f"{column.option} is {in_full(column.maximum)}"
    if not found.is_sure:
        given += ". If that number means something else, add --accept maximum"
    if found.column:
        advice = (
            f"For tests of different lengths, give --items-column {quote(found.column)} instead "
            "of --items."
        )
    elif "out_of" in reading.options:
        advice = f"If that is the most points that one can get, give --out-of {found.maximum:g}."
    else:
        advice = (
            f"If the test had that many items, give --items {found.maximum:g}. If its "
            f"{reading.items} items' equal points were rescaled, give --out-of {found.maximum:g}; "
            "or name the numbers right with --column."
        )
    return InputError(
        f"{found.source} {'shows' if found.is_sure else 'suggests'} a maximum of "
        f"{found.maximum:g}, but {given}. {advice}",
        row=found.row,
        column=figures.name,
    )


def _block_of_another_test(figures: SampledTotals, items: int | None) -> InputError | None:
    """A heading amid the class states another maximum or length, for the rows under it."""
    rows = figures.sheet.rows
    for number, cells in figures.sheet.outside:
        filled, own = [cell for cell in cells if cell], cells[figures.column.place]
        text = filled[0] if len(filled) == 1 else own
        if not rows[0] < number < rows[-1] or parse_value(text):
            continue
        length = _LENGTH.search(text)
        if (length and items not in (None, int(length[1]))) or (
            "%" not in text and headings.stated_maximum(text) not in (None, figures.column.maximum)
        ):
            return InputError(
                f"Row {number} ({quote(text)}) heads a test of another length or maximum. Score "
                "the rows above it and those under it in two runs, with --rows for each.",
                row=number,
            )
    return None


def _against_own_lengths(figures: SampledTotals, name: str) -> InputError | None:
    place = headings.find_column(figures.sheet.names, name, "--items-column")
    lengths = {float(value.points) for value in figures.sheet.distinct(place).values if value}
    for_all = [
        each
        for source in (_in_heading, _in_other_rows)
        for each in source(figures)
        if {each.maximum} != lengths
    ]
    by_row = [each for each in _in_other_columns(figures) if each.maximum not in lengths]
    if found := next((each for each in for_all + by_row if each.is_sure), None):
        return InputError(
            f"{found.source} shows a maximum of {found.maximum:g}, which isn't each row's number "
            "of items. The scores seem to be points or percentages: name the numbers right with "
            "--column.",
            column=figures.name,
        )
    return None


def _in_cells(figures: SampledTotals) -> Iterator[Stated]:
    column = figures.column
    for at, value in enumerate(column.distinct.values):
        if value and value.maximum and value.maximum != column.maximum:
            row = int(figures.sheet.rows[(column.distinct.places == at).argmax()])
            yield Stated(
                float(value.maximum), f"Row {row}, {quote(column.distinct.texts[at])},", row=row
            )
            return
    if any(value and value.maximum for value in column.distinct.values):
        yield Stated(figures.expected, "")
    if figures.expected == 100 and figures.top <= 1 and (figures.totals % 1).any():
        yield Stated(1, f"A spreadsheet stores 75% as 0.75, so column {quote(figures.name)}")


def _numbers_in(text: str) -> Iterator[float]:
    """The numbers in a title or heading, but for those near a date or a time."""
    for part in re.split(r"[,;()\[\]（）|]| [-–] ", text):
        if not headings.says_category(part) and not re.search(
            r"\d{4}|\d[-./:]\d+[-./]\d|\d:\d|\d/\d", part
        ):
            yield from map(
                float, re.findall(r"(?<![\dA-Za-z.])\d{1,3}(?![\d%]|\.\d|[A-Z]\b)", part)
            )


def _in_heading(figures: SampledTotals) -> Iterator[Stated]:
    name, source = figures.name, f"Column {quote(figures.name)}"
    if (stated := headings.stated_maximum(name)) is not None:
        yield Stated(float(stated), source)
    elif bracketed := re.search(r"[(\[](\d{1,3})[)\]]$", name):  # or a serial number
        if figures.top <= int(bracketed[1]):
            yield Stated(int(bracketed[1]), source, is_sure=False)
    elif not re.fullmatch(r"[^\W\d]+ ?\d+", name):
        likely = (
            n for n in _numbers_in(name) if figures.could_be_maximum(n) or n == figures.expected
        )
        yield from (Stated(number, source, is_sure=False) for number in likely)


def _in_other_rows(figures: SampledTotals) -> Iterator[Stated]:
    """Titles, a row of points possible, and a remark under the header."""
    for number, cells in figures.sheet.outside:
        own, is_above = cells[figures.column.place], number < figures.sheet.rows[0]
        filled, value = [cell for cell in cells if cell], parse_value(own)
        source = f"Row {number} ({quote(own if own and not value else filled[0])})"
        labels = [headings.words(cell) for cell in filled if headings.says_maximum(cell)]
        # Under the class, "Max score" is the best that anyone did.
        if value and labels and (is_above or "max" not in labels[0]):
            yield Stated(float(value.points), source)
        elif not is_above:
            continue
        elif value and not value.maximum and figures.top <= value.points <= 5 * figures.expected:
            yield Stated(float(value.points), source, is_sure=False)
        elif len(filled) <= 2 or own:
            text = (
                " ".join(filled)
                if len(filled) <= 2 and not (own and number > 1 and not value)
                else own
            )
            stated: Decimal | None = headings.stated_maximum(
                text.replace("%", "") if text != own or len(own) > 12 else own
            )
            if stated is not None and stated >= figures.top:
                yield Stated(float(stated), source, is_sure=text == own)
            likely = (
                n for n in _numbers_in(text) if figures.could_be_maximum(n) or n == figures.expected
            )
            yield from (Stated(n, source, is_sure=False) for n in likely)


def _in_other_columns(figures: SampledTotals) -> Iterator[Stated]:
    sheet, column = figures.sheet, figures.column
    lengths = [
        i
        for i, name in enumerate(sheet.names)
        if headings.says_length(name) and column.option == "--items"
    ]
    for place in (*in_columns(sheet, column.place), *lengths):
        values = sheet.distinct(place).points()
        values[column.status != Status.scored] = np.nan
        found = np.unique(values[~np.isnan(values)])
        for value in found[:3] if place != column.place else ():
            row = int(sheet.rows[(values == value).argmax()])
            name = sheet.names[place] if len(found) > 1 else None
            yield Stated(value, f"Row {row}, {sheet.where(place)},", column=name, row=row)
    # Under any heading: one number, or a few far apart, that no examinee's score exceeds.
    for place, values in figures.beside.items():
        found, source = np.unique(values), f"Column {quote(sheet.names[place])}"
        if (
            headings.says_category(sheet.names[place])
            or not np.ptp(figures.totals)
            or (values < figures.totals).any()
        ):
            continue
        if len(found) == 1 and (figures.could_be_maximum(found[0]) or found[0] == figures.expected):
            yield Stated(found[0], source, is_sure=False)
        elif (
            1 < len(found) <= len(values) / 3
            and figures.expected in found
            and 5 <= found[0] <= 0.8 * found[-1]
            and (np.diff(found) > 1).all()
        ):
            other = found[found != figures.expected][0]
            yield Stated(other, source, is_sure=False, column=sheet.names[place])


def _in_percentages(figures: SampledTotals) -> Iterator[Stated]:
    """A column of percentages implies a maximum, and the totals may be such a column."""
    totals, sheet = figures.totals, figures.sheet
    if len(np.unique(totals[totals > 0])) < 2:
        return
    for place, values in figures.beside.items():
        name, first = sheet.names[place], sheet.texts(place, figures.rows[:1])[0]
        is_marked = "%" in first or headings.stated_maximum(name) == 100
        percents = values * 100 if values.max() <= 1 else values
        most = _scale(totals, percents)
        if most and (is_marked or figures.could_be_maximum(most) or most == figures.expected):
            yield Stated(most, f"Column {quote(name)}, as percentages,", is_sure=is_marked)
        counts = figures.expected >= 100 and not (values % 1).any() and _scale(values, totals)
        if counts and counts < 100 and figures.column.option == "--items":
            yield Stated(
                100,
                f"Column {quote(figures.name)} holds {sheet.where(place)} as percentages, and so",
                is_sure=False,
            )


def _scale(counts: Points, percents: Points) -> int | None:
    """The whole number of which the counts are those percentages, as rounded."""
    if not percents.any() or percents.max() > 100:
        return None
    most = round(100 * counts.sum() / percents.sum())
    rounding = 0.051 if (percents.round(6) % 1).any() else 0.51
    return (
        most
        if most >= counts.max() > 0 and np.allclose(100 * counts / most, percents, 0, rounding)
        else None
    )


def _in_sums(figures: SampledTotals) -> Iterator[Stated]:
    """Right, wrong and blank add up to the length; and so many marks of 0 and 1 to the total."""
    totals, beside = figures.totals, figures.beside
    if len(np.unique(totals)) < 4:
        return
    for places in (*combinations(figures.near, 1), *combinations(figures.near, 2)):
        sums = totals + sum(beside[place] for place in places)
        if not np.ptp(sums) and sums[0] >= figures.top:
            names = " and ".join(quote(figures.sheet.names[place]) for place in places)
            yield Stated(sums[0], f"Column {quote(figures.name)}, added to {names},", is_sure=False)
    marks = [place for place, values in beside.items() if np.isin(values, (0, 1)).all()]
    if marks and np.array_equal(sum(beside[place] for place in marks), totals):
        used = sum(bool(beside[place].any()) for place in marks)
        yield Stated(
            min(max(figures.expected, used), len(marks)),
            "The run of marks that add up to the total",
            is_sure=False,
        )
