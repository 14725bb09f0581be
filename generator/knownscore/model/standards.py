"""What it takes to pass, and to get each grade, as users write it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from knownscore.errors import InputError, keyword, quote
from knownscore.model.numbers import exact, in_full, rounded
from knownscore.options import Number

Grades = str | Sequence[Number] | Mapping[str, Number | None]

_FORMS = (
    "Write a scale such as 1,5.5,10 (lowest, pass, highest), or bands such as A=90%,B=75%,C=60%,F."
)
LONGEST_GRADE = 24


@dataclass(frozen=True)
class Standard:
    """A number of items known, or a percentage of them."""

    amount: Fraction
    is_percentage: bool

    @classmethod
    def parse(cls, value: Number, option: str, example: str = "20 or 50%") -> "Standard":
        text = value.strip() if isinstance(value, str) else ""
        is_percentage = text.endswith("%")
        return cls(exact(text[:-1] if is_percentage else value, option, example), is_percentage)

    def in_items(self, items: int) -> Fraction:
        return self.amount * items / 100 if self.is_percentage else self.amount

    def __str__(self) -> str:
        return in_full(self.amount) + ("%" if self.is_percentage else "")


def parse_standard(value: Number, option: str) -> Standard:
    standard = Standard.parse(value, option)
    # A decimal, so that some number of printed digits always agrees with the verdict.
    if standard.amount < 0 or (standard.amount * 10**8).denominator != 1:
        raise InputError(
            f"{option} can't be {quote(value)}. Give items known, such as 20 or 50%, "
            "with at most 8 decimals.",
            option=keyword(option),
        )
    return standard


@dataclass(frozen=True)
class Scale:
    """A grade is a whole number of steps from the pass grade, counted toward the better."""

    lowest: Fraction
    passing: Fraction
    highest: Fraction
    step: Fraction
    decimals: int

    def steps_to(self, grade: Fraction) -> Fraction:
        return (grade - self.passing) / (self.step if self.highest > self.lowest else -self.step)

    @property
    def ends(self) -> list[str]:
        """The lowest grade, the pass grade and the highest."""
        grades = (self.lowest, self.passing, self.highest)
        return [rounded(*each.as_integer_ratio(), self.decimals) for each in grades]

    @property
    def spec(self) -> str:
        """As `parse_grades` reads it."""
        return f"{','.join(self.ends)} by {in_full(self.step)}"

    def merit(self, name: str) -> int:
        """A number that is higher for a better grade."""
        return int(self.steps_to(Fraction(name)))

    def name(self, steps: int) -> str:
        grade = self.passing + steps * (self.step if self.highest > self.lowest else -self.step)
        return rounded(grade.numerator, grade.denominator, self.decimals)


@dataclass(frozen=True)
class Bands:
    names: tuple[str, ...]  # the best first
    standards: tuple[Standard, ...]  # of all but the last

    def merit(self, name: str) -> int:
        return -self.names.index(name)

    @property
    def spec(self) -> str:
        edges = (f"{name}={each}" for name, each in zip(self.names, self.standards, strict=False))
        return ",".join([*edges, self.names[-1]])


def parse_grades(given: Grades, step: Number | None) -> Scale | Bands:
    if isinstance(given, Mapping):
        parts = [str(name) if at is None else f"{name}={at}" for name, at in given.items()]
    else:
        pieces = given if isinstance(given, list | tuple) else str(given).split(",")
        parts = [str(piece).strip() for piece in pieces]
    if not any("=" in part for part in parts):
        ends, _, own_step = ",".join(parts).partition(" by ")
        return _parse_scale(ends.split(","), own_step or step)
    if step is not None:
        raise InputError(
            "--grade-step is for a scale such as 1,5.5,10. Leave it out with bands.",
            option="grade_step",
        )
    return _parse_bands(parts)


def _parse_scale(parts: list[str], given_step: Number | None) -> Scale:
    if len(parts) != 3 or not all(
        re.fullmatch(r"-?\d{1,9}(\.\d{1,6})?", each, re.A) for each in parts
    ):
        raise InputError(
            f"--grades can't be {quote(','.join(parts))}. Decimals take a point. {_FORMS}",
            option="grades",
        )
    lowest, passing, highest = map(Fraction, parts)
    if not (lowest < passing < highest or lowest > passing > highest):
        raise InputError(
            f"In --grades, the pass grade must lie between the other two. {_FORMS}", option="grades"
        )
    decimals = max(len(each.partition(".")[2]) for each in parts)
    step = Fraction(1, 10**decimals)
    if given_step is not None:
        step = exact(given_step, "--grade-step", "0.5")
        if step <= 0 or (step * 10**6).denominator != 1:
            raise InputError(
                "--grade-step must be a decimal above 0, such as 0.5.", option="grade_step"
            )
        decimals = max(decimals, len(in_full(step).partition(".")[2]))
    scale = Scale(lowest, passing, highest, step, decimals)
    if scale.steps_to(lowest).denominator != 1 or scale.steps_to(highest).denominator != 1:
        raise InputError(
            f"Steps of {in_full(step)} don't lead from the pass grade, {parts[1]}, to both "
            f"{parts[0]} and {parts[2]}. Change --grade-step, or the pass grade in --grades.",
            option="grade_step",
        )
    return scale


def _parse_bands(parts: list[str]) -> Bands:
    names = [part.partition("=")[0].strip() for part in parts]
    if "=" in parts[-1] or not all("=" in part for part in parts[:-1]):
        raise InputError(
            f"In --grades, every band but the last needs a figure, and the last has none. {_FORMS}",
            option="grades",
        )
    if len(set(names)) < len(names) or not all(
        0 < len(n) <= LONGEST_GRADE and n.isprintable() for n in names
    ):
        raise InputError(
            f"In --grades, each band needs a name of its own, of at most {LONGEST_GRADE} "
            "characters.",
            option="grades",
        )
    standards = [
        parse_standard(part.partition("=")[2], "A band in --grades") for part in parts[:-1]
    ]
    if len({each.is_percentage for each in standards}) > 1:
        raise InputError(
            "In --grades, give every band as a percentage, or every one in items.", option="grades"
        )
    if any(upper.amount <= lower.amount for upper, lower in pairwise(standards)):
        raise InputError(
            f"In --grades, the bands are out of order: start with the highest. {_FORMS}",
            option="grades",
        )
    return Bands(tuple(names), tuple(standards))
