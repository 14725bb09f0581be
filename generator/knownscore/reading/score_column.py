"""Finding the column of scores, and reading it as points with a maximum."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knownscore import limits
from knownscore.errors import InputError, listing, quote
from knownscore.model.numbers import exact, in_full
from knownscore.options import ReadingOptions
from knownscore.reading import headings
from knownscore.reading.cells import (
    NOTHING,
    Distinct,
    Flags,
    Integers,
    Status,
    parse_value,
    statuses,
    tidy,
)
from knownscore.reading.rows import set_aside
from knownscore.reading.sheet import Sheet, read_sheet

FLOAT_NOISE = Decimal("1e-9")  # what a spreadsheet's arithmetic leaves on a whole number


@dataclass(frozen=True)
class ScoreColumn:
    sheet: Sheet
    place: int
    maximum: Fraction
    option: str  # the option that gave the maximum
    markers: dict[str, Status]

    @cached_property
    def distinct(self) -> Distinct:
        return self.sheet.distinct(self.place)

    @cached_property
    def status(self) -> Integers:
        found = (self.markers.get(tidy(text), Status.scored) for text in self.distinct.texts)
        return self.distinct.spread(found, "int8")

    @cached_property
    def _most(self) -> Decimal:
        return Decimal(self.maximum.numerator) / self.maximum.denominator

    def points(self, text: str) -> Decimal | None:
        """A cell's points, or None for someone with no score."""
        if (plain := tidy(text)) in self.markers:
            return None
        if (value := parse_value(text)) is None:
            raise InputError(
                f"{quote(text)} is not a score. Correct it, or if it marks someone who didn't sit "
                f"the test, add --absent {quote(text.strip())}."
            )
        self.check_maximum(value.maximum, quote(text))
        if value.points < 0:
            raise InputError(f"{plain} is below 0. Give scores without a penalty for guessing.")
        if value.points > self._most + FLOAT_NOISE:
            raise InputError(
                f"{plain} is more than {in_full(self.maximum)}. Correct it, or if the column holds "
                "points or percentages, give their maximum with --out-of."
            )
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", plain) and value.points * 1000 <= self._most:
            raise InputError(
                f"{plain} could be a decimal or have a thousands separator. "
                "Save the column without separators."
            )
        return value.points

    def check_maximum(self, stated: Decimal | None, source: str) -> None:
        if stated is not None and stated != self.maximum:
            most = f"{stated.normalize():f}"
            raise InputError(
                f"{source} shows a maximum of {most}, but {self.option} is "
                f"{in_full(self.maximum)}. If the scores were rescaled, give --out-of {most}; "
                f"if not, correct {self.option}."
            )

    def account(self, least: object, most: object) -> str:
        sheet = f" of sheet {quote(self.sheet.title)}" if self.sheet.title else ""
        return f"Read {self.sheet.where(self.place)}{sheet}: from {least} to {most}"


def read_score_column(data: Any, options: ReadingOptions, items: int | None) -> ScoreColumn:
    def recognises(names: Sequence[str]) -> bool:
        if options.get("column") is None:
            return any(map(headings.says_points, names))
        return bool(headings.matches(names, str(options["column"])))

    if options.get("out_of") is None:
        maximum, option = Fraction(items or 0), "--items"
    else:
        maximum, option = exact(options["out_of"], "--out-of", "100"), "--out-of"
    if maximum <= 0:
        raise InputError("--out-of must be above 0: it is the most points that one can get.")
    sheet = read_sheet(data, recognises, options.get("sheet"), options.get("encoding"))
    markers = statuses(options.get("absent", ()))
    if options.get("column") is None:
        place = _choose(sheet)
    else:
        place = headings.find_column(sheet.names, options["column"], "--column")
    if parse_value(sheet.names[place]) and sheet.frame is None:
        raise _no_header(sheet.names[place])
    sheet, possible = set_aside(sheet, [place], markers, totals=True)
    limits.EXAMINEES.check(len(sheet))
    column = ScoreColumn(sheet, place, maximum, option, markers)
    if not any(text.strip() for text in column.distinct.texts):
        raise InputError(
            f"Column {quote(sheet.names[place])} is empty. Choose another with --column."
        )
    _check_scale(column, possible)
    _check_attendance(column)
    return column


def _check_scale(column: ScoreColumn, possible: list[Decimal]) -> None:
    sheet, place = column.sheet, column.place
    name = sheet.names[place]
    for stated, source in in_header(sheet, place):
        column.check_maximum(stated, source)
    for stated in possible:
        column.check_maximum(stated, f"The row of points possible, in column {quote(name)},")
    for other in in_columns(sheet, place):
        sheet.distinct(other).read(
            lambda text: column.check_maximum((v := parse_value(text)) and v.points, "it"),
            column.status == Status.scored,
        )
    points = [value.points for value in column.distinct.values if value]
    bracketed = in_brackets(name)
    if bracketed and not possible and max(points, default=0) <= bracketed:
        column.check_maximum(bracketed, f"Column {quote(name)}")
    if column.maximum == 100 and any(each % 1 for each in points) and max(points) <= 1:
        raise InputError(
            f"No value in column {quote(name)} is over 1. A spreadsheet stores 75% as 0.75, so "
            "give --out-of 1."
        )


def _check_attendance(column: ScoreColumn) -> None:
    """Some gradebooks give 0 to whoever was away, and say so only in another column."""
    sheet = column.sheet
    for place, name in enumerate(sheet.names):
        if headings.words(name) in ("status", "state", "attendance"):
            said, scores = sheet.distinct(place), column.distinct
            away = (tidy(t) in column.markers and tidy(t) not in NOTHING for t in said.texts)
            zero = (value and not value.points for value in scores.values)
            for row in np.flatnonzero(said.spread(away, bool) & scores.spread(zero, bool))[:1]:
                raise InputError(
                    f"Row {sheet.rows[row]} has a score of 0, but {sheet.where(place)} says "
                    f"{quote(said.texts[said.places[row]])}. Clear the one or the other."
                )


def _choose(sheet: Sheet) -> int:
    """The one column that says it is the score. Anything less is for the user to settle."""
    names = list(enumerate(sheet.names))
    clear = [i for i, name in names if headings.says_count(name)]
    clear = clear or [i for i, n in names if headings.says_points(n) and is_stated(sheet, i)]
    if len(clear) == 1:
        return clear[0]
    top = [sheet.cells(row) for row in range(min(len(sheet), TOP_ROWS))]
    numeric = [i for i, _ in names if any(parse_value(row[i]) for row in top)]
    candidates = [sheet.names[i] for i in clear or numeric if i not in sheet.id_places]
    if candidates and all(map(parse_value, candidates)):
        raise _no_header(candidates[-1])
    if not candidates:
        raise InputError(
            f"No column holds scores. The columns are {listing(map(quote, sheet.names))}. "
            "If they hold answers, give the key with --key."
        )
    if len(candidates) == 1:
        name = quote(candidates[0])
        raise InputError(f"If column {name} holds the number right, say so with --column {name}.")
    raise InputError(
        "It isn't clear which column holds the number right. Name it with --column. "
        f"Candidates: {listing(map(quote, candidates), 20)}."
    )


def _no_header(name: str) -> InputError:
    return InputError(
        f"The file seems to have no header: a column is named {quote(name)}. "
        "Add a first row that names the columns, such as id,correct."
    )


TOP_ROWS = 40


def in_header(sheet: Sheet, place: int) -> Iterator[tuple[Decimal, str]]:
    """From the column's name and the rows above it, each with where it stands."""
    name = sheet.names[place]
    if (stated := headings.stated_maximum(name)) is not None:
        yield stated, f"Column {quote(name)}"
    for row in sheet.above:
        if any(map(headings.says_maximum, row)) and (value := parse_value(row[place])):
            yield value.points, f"The row above column {quote(name)}"


def in_brackets(name: str) -> Decimal | None:
    """`Quiz (25)`. It may also be a serial number, so the scores must bear it out."""
    match = re.search(r"[(\[](\d{1,3})[)\]]$", name)
    return Decimal(match[1]) if match else None


def in_columns(sheet: Sheet, place: int) -> list[int]:
    """The columns of maxima: those named after this one, else any such as `Max Points`."""
    name, others = sheet.names[place], list(enumerate(sheet.names))
    found = [i for i, other in others if i != place and headings.says_maximum(other, name)]
    own = [i for i in found if headings.words(sheet.names[i]).startswith(headings.words(name))]
    return own or found


def is_stated(sheet: Sheet, place: int) -> bool:
    """For this very column: a `Grade` beside a test's scores can be a school year."""
    for row in map(sheet.cells, range(min(len(sheet), TOP_ROWS))):
        value = parse_value(row[place])
        if value and (value.maximum or any(map(headings.says_maximum, row))):
            return True
    return any(in_header(sheet, place)) or place + 1 in in_columns(sheet, place)


class Points(NamedTuple):
    """Ordinary points, for a report on a test that isn't multiple choice."""

    sheet: Sheet
    scored: Flags
    values: NDArray[np.float64]  # of those scored
    maximum: Fraction
    account: str


def read_points(data: Any, options: ReadingOptions) -> Points:
    column = read_score_column(data, options, None)
    points = column.distinct.read(column.points)
    scored = column.status == Status.scored
    values = column.distinct.spread((each or 0 for each in points), float)[scored]
    present = [each for each in points if each is not None] or [Decimal(0)]
    account = column.account(min(present), max(present)) + " points."
    return Points(column.sheet, scored, values, column.maximum, account)
