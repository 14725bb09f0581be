"""Finding the column of scores, and reading it as points with a maximum."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any

from knownscore import limits
from knownscore.errors import InputError, listing, quote
from knownscore.model.numbers import exact, in_full
from knownscore.options import ReadingOptions
from knownscore.reading import headings
from knownscore.reading.cells import (
    Distinct,
    Integers,
    Status,
    fills_much,
    parse_value,
    statuses,
    tidy,
)
from knownscore.reading.roster import Roster
from knownscore.reading.rows import examinees
from knownscore.reading.sheet import Sheet, read_sheet

_DATE = re.compile(
    r"\d{1,2}[-./] ?[^\W\d]{3,5}\.?([-./ ]+\d+)?|[^\W\d]{3,5}[-./] ?\d{1,4}"  # 08-Oct or Oct-08
    r"|\d+[-./]\d+[-./]\d+\b.*|\d+月\d+日"
)
FLOAT_NOISE = Decimal("1e-9")  # what a spreadsheet's arithmetic leaves on a whole number


@dataclass(frozen=True)
class ScoreColumn:
    roster: Roster
    place: int
    maximum: Fraction
    option: str  # the option that gave the maximum
    markers: dict[str, Status]

    @property
    def sheet(self) -> Sheet:
        return self.roster.sheet

    @cached_property
    def distinct(self) -> Distinct:
        return self.sheet.distinct(self.place)

    @cached_property
    def status(self) -> Integers:
        return self.distinct.spread(map(self._status, self.distinct.texts), "int8")

    @cached_property
    def _most(self) -> Decimal:
        return Decimal(self.maximum.numerator) / self.maximum.denominator

    def points(self, text: str) -> Decimal | None:
        """A cell's points, or None for someone with no score."""
        if self._status(text) != Status.scored:
            return None
        if (value := parse_value(text)) is None:
            raise InputError(self._not_a_score(text))
        shown = tidy(text)
        if value.points < 0:
            raise InputError(f"{shown} is below 0. Give scores without a penalty for guessing.")
        if value.points > self._most + FLOAT_NOISE:
            raise InputError(
                f"{shown} is more than {in_full(self.maximum)}. Correct it or {self.option}. If "
                "the column holds percentages, or points that are equal for every item, give "
                "their maximum with --out-of."
            )
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", shown) and value.points * 1000 <= self._most:
            raise InputError(
                f"{shown} could be a decimal or have a thousands separator. "
                "Save the column without separators."
            )
        return value.points

    def _status(self, text: str) -> Status:
        # "0 / 20" is a 0 too, where that marks an absence.
        value = parse_value(text)
        return self.markers.get(
            f"{value.points.normalize():f}" if value else tidy(text),
            self.markers.get(tidy(text), Status.scored),
        )

    def _not_a_score(self, text: str) -> str:
        if re.search(r"\d", text) or text.startswith("#"):
            return (
                f"{quote(text)} is not a score. Correct it, or if the row is nobody's, leave it "
                "out with --rows."
            )
        values, counts = self.distinct.values, self.distinct.counts
        wordy = sum(
            n
            for each, value, n in zip(self.distinct.texts, values, counts, strict=True)
            if not value and self._status(each) == Status.scored
        )
        if fills_much(wordy, len(self.sheet)):
            return (
                f"{quote(text)} is not a score, and such text fills much of the column. It may "
                "hold grades or answers: name the numbers right with --column. If these are "
                "absences, clear the cells."
            )
        return (
            f"{quote(text)} is not a score. Correct it, or if it marks someone who didn't sit the "
            f"test, add --absent {quote(text.strip())}."
        )

    def account(self, least: object, most: object) -> str:
        sheet = f" of sheet {quote(self.sheet.title)}" if self.sheet.title else ""
        return f"Read {self.sheet.where(self.place)}{sheet}: from {least} to {most}"


def refuse_date(text: str) -> None:
    if _DATE.fullmatch(tidy(text)) and not parse_value(text):
        raise InputError(
            f"{quote(text)} is a date. A spreadsheet makes one of a score such as 8/10. Type the "
            "numbers right again, or export the file again and give it here without opening it."
        )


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
    sheet = read_sheet(data, recognises, options)
    markers = statuses(options.get("absent", ()))
    if options.get("column") is None:
        place = _choose(sheet)
    else:
        place = headings.find_column(sheet.names, options["column"], "--column")
    if parse_value(sheet.names[place]) and sheet.frame is None:
        raise _no_header(sheet.names[place])
    roster = examinees(sheet, [place], options)
    limits.EXAMINEES.check(len(roster.sheet))
    column = ScoreColumn(roster, place, maximum, option, markers)
    if not any(text.strip() for text in column.distinct.texts):
        raise InputError(
            f"Column {quote(sheet.names[place])} is empty. Choose another with --column."
        )
    return column


def _choose(sheet: Sheet) -> int:
    """The one column that says it is the score. Anything less is for the user to settle."""
    names = list(enumerate(sheet.names))
    clear = [i for i, name in names if headings.says_count(name)]
    clear = clear or [i for i, n in names if headings.says_points(n) and is_stated(sheet, i)]
    if len(clear) == 1:
        return clear[0]
    top = [sheet.cells(row) for row in range(min(len(sheet), TOP_ROWS))]
    numeric = [i for i, _ in names if any(parse_value(row[i]) for row in top)]
    candidates = [sheet.names[i] for i in clear or numeric if not headings.says_id(sheet.names[i])]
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
        "It isn't clear which column holds the number right. Name it with --column. Candidates: "
        f"{listing(map(quote, candidates), 20)}. For a column of 0 and 1 to each item, give "
        "--marks."
    )


def _no_header(name: str) -> InputError:
    return InputError(
        f"The file seems to have no header: a column is named {quote(name)}. "
        "Add a first row that names the columns, such as id,correct."
    )


TOP_ROWS = 40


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
    above = (row for _, row in sheet.outside if any(map(headings.says_maximum, row)))
    in_header = headings.stated_maximum(sheet.names[place]) or any(
        parse_value(row[place]) for row in above
    )
    return bool(in_header) or place + 1 in in_columns(sheet, place)
