"""A column of totals, read as points with a maximum."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

from knownscore.errors import InputError, quote
from knownscore.model.numbers import exact, in_full
from knownscore.options import ReadingOptions
from knownscore.reading.cells import (
    Distinct,
    Integers,
    Status,
    parse_value,
    status_of,
    statuses,
    tidy,
)
from knownscore.reading.roster import Roster
from knownscore.reading.sheet import Sheet
from knownscore.reading.zeros import Zeros

FLOAT_NOISE = Decimal("1e-9")  # what a spreadsheet's arithmetic leaves on a whole number


@dataclass(frozen=True)
class ScoreColumn:
    roster: Roster
    place: int
    maximum: Fraction
    option: str  # the option that gave the maximum
    markers: dict[str, Status]

    @classmethod
    def of(cls, roster: Roster, options: ReadingOptions, items: int) -> "ScoreColumn":
        maximum, option = Fraction(items), "--items"
        if "out_of" in options:
            maximum, option = exact(options["out_of"], "--out-of", "100"), "--out-of"
        if maximum <= 0:
            message = "--out-of must be above 0: it is the most points that one can get."
            raise InputError(message, option="out_of")
        column = cls(roster, roster.scores[0], maximum, option, statuses(options.get("absent", ())))
        if not any(text.strip() for text in column.distinct.texts):
            message = f"Column {quote(column.name)} is empty. Choose another with --column."
            raise roster.sheet.stop(message, places=[column.place])
        return column

    @property
    def name(self) -> str:
        return self.sheet.names[self.place]

    @property
    def sheet(self) -> Sheet:
        return self.roster.sheet

    @cached_property
    def distinct(self) -> Distinct:
        return self.sheet.distinct(self.place)

    @cached_property
    def statuses(self) -> list[Status]:
        """One for each different text."""
        return list(map(self._status, self.distinct.texts))

    @cached_property
    def status(self) -> Integers:
        return self.distinct.spread(self.statuses, "int8")

    @cached_property
    def zeros(self) -> Zeros:
        is_zero = self.distinct.spread((v and not v.points for v in self.distinct.values), bool)
        return Zeros(self.roster, self.status == Status.scored, is_zero)

    @cached_property
    def _most(self) -> Decimal:
        return Decimal(self.maximum.numerator) / self.maximum.denominator

    def points(self, text: str) -> Decimal | None:
        """A cell's points, or None for someone with no score."""
        if self._status(text) != Status.scored:
            return None
        if (value := parse_value(text)) is None:
            raise InputError(_not_a_score(text.strip()))
        shown = tidy(text)
        if value.points < 0:
            raise InputError(f"{shown} is below 0. Give scores without a penalty for guessing.")
        if value.points > self._most + FLOAT_NOISE:
            advice = "Or name another column with --column."
            if self.option == "--items":
                advice = (
                    "If the column holds percentages, or points that are equal for every item, "
                    f"give their maximum with --out-of. {advice}"
                )
            fault = f"{shown} is more than {in_full(self.maximum)}."
            raise InputError(f"{fault} Correct it or {self.option}. {advice}")
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", shown) and value.points * 1000 <= self._most:
            raise InputError(
                f"{shown} could be a decimal or have a thousands separator. "
                "Save the column without separators."
            )
        return value.points

    def _status(self, text: str) -> Status:
        # "0 / 20" is a 0 too, where that marks an absence.
        value = parse_value(text)
        if value and (number := f"{value.points.normalize():f}") in self.markers:
            return self.markers[number]
        return status_of(text, self.markers)

    def account(self, least: object, most: object) -> str:
        sheet = f" of sheet {quote(self.sheet.title)}" if self.sheet.title else ""
        return f"Read {self.sheet.where(self.place)}{sheet}: from {least} to {most}"


def _not_a_score(text: str) -> str:
    if re.search(r"\d", text) or text.startswith("#"):
        advice = "Correct it, or if the row is nobody's, leave it out with --rows"
    else:
        advice = (
            "If it marks someone who didn't sit the test, give that text to --absent. If not, "
            "correct it, or name the numbers right with --column"
        )
    return f"{quote(text)} is not a score. {advice}."
