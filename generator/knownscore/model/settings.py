"""The choices that apply to every test in a call."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Annotated, TypedDict

from knownscore import limits
from knownscore.errors import InputError, quote
from knownscore.model.exam import Exam
from knownscore.model.numbers import exact, in_full, whole
from knownscore.model.priors import FORMS, Prior, parse_prior
from knownscore.options import Help, Number


class SettingOptions(TypedDict, total=False):
    standard: Annotated[
        Number | None, Help("S", "What it takes to pass, in items known: 20 or 50%.")
    ]
    prior: Annotated[str, Help("PRIOR", f"{FORMS}; default uniform.")]
    level: Annotated[Number, Help("L", "The level of intervals; default 0.95.")]
    digits: Annotated[int, Help("N", "Decimals; default 2.")]


@dataclass(frozen=True)
class Standard:
    """What it takes to pass: a number of items known, or a percentage of them."""

    amount: Fraction
    is_percentage: bool

    def in_items(self, items: int) -> Fraction:
        return self.amount * items / 100 if self.is_percentage else self.amount

    def __str__(self) -> str:
        return in_full(self.amount) + ("%" if self.is_percentage else "")


@dataclass(frozen=True)
class Settings:
    prior: Prior
    level: Fraction
    standard: Standard | None
    digits: int

    @classmethod
    def parse(cls, options: SettingOptions) -> "Settings":
        prior, standard = parse_prior(options.get("prior", "uniform")), options.get("standard")
        return cls(
            prior,
            parse_level(options.get("level", 0.95)),
            None if standard is None else _parse_standard(standard),
            whole(options.get("digits", 2), "--digits", 0, prior.most_digits),
        )

    @property
    def options(self) -> SettingOptions:
        """What a stored table records: options that give these settings again."""
        return {
            "prior": self.prior.spec,
            "level": float(self.level),
            "standard": str(self.standard) if self.standard else None,
            "digits": self.digits,
        }

    @cached_property
    def cuts(self) -> tuple[Fraction, Fraction]:
        """Each end of an interval is the last k whose P(K ≥ k) is over its cut."""
        return (1 + self.level) / 2, (1 - self.level) / 2

    @property
    def chance_digits(self) -> int:
        """A probability says nothing with fewer than two decimals."""
        return max(self.digits, 2)

    def standard_for(self, exam: Exam) -> Fraction | None:
        return self.standard.in_items(exam.items) if self.standard else None

    def check(self, exam: Exam) -> None:
        """Refuse what can't go with this test, the longest of the call."""
        if not self.prior.is_uniform:
            limits.ITEMS_WITH_PRIOR.check(exam.items)
        standard = self.standard
        if standard and not standard.is_percentage and 0 < standard.amount < 1 and exam.items > 4:
            raise InputError(
                f"--standard {standard} is less than one item. "
                f"For that share of the items, write {in_full(100 * standard.amount)}%."
            )
        if (self.standard_for(exam) or 0) > exam.items:
            raise InputError(
                f"--standard {self.standard} is more than the test's {exam.items} items. "
                "Give a number of items known, or a percentage such as 50%."
            )


def parse_level(value: Number) -> Fraction:
    level = _percentage(value, "--level", "0.95")
    share = level.in_items(1)
    # A stored double has to give the level back exactly.
    if not 0 < share <= Fraction(99999, 100000) or (share * 10**12).denominator != 1:
        raise InputError(
            f"--level can't be {quote(value)}. Give a decimal above 0, such as 0.95; "
            "the limits are 0.99999 and 12 digits."
        )
    return share


def _parse_standard(value: Number) -> Standard:
    standard = _percentage(value, "--standard", "20 or 50%")
    # A decimal, so that some number of printed digits always agrees with the verdict.
    if standard.amount < 0 or (standard.amount * 10**8).denominator != 1:
        raise InputError(
            f"--standard can't be {quote(value)}. Give items known, such as 20 or 50%, "
            "with at most 8 decimals."
        )
    return standard


def _percentage(value: Number, option: str, example: str) -> Standard:
    if isinstance(value, str) and value.strip().endswith("%"):
        return Standard(exact(value.strip()[:-1], option, example), True)
    return Standard(exact(value, option, example), False)
