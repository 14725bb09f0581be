"""The choices that apply to every test in a call."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Annotated, TypedDict

from knownscore import limits
from knownscore.errors import InputError, quote
from knownscore.model.exam import Exam
from knownscore.model.numbers import in_full, whole
from knownscore.model.priors import FORMS, Prior, parse_prior
from knownscore.model.standards import Bands, Grades, Scale, Standard, parse_grades, parse_standard
from knownscore.options import (
    AnalysisOptions,
    FeedbackOptions,
    Help,
    KeepOptions,
    Number,
    ReadingOptions,
    UploadOptions,
)

RULES = ("likely", "score", "classical")


class PassOptions(TypedDict, total=False):
    standard: Annotated[
        Number | None, Help("S", "What it takes to pass, in items known: 20 or 50%.")
    ]
    pass_rule: Annotated[str, Help("RULE", "likely (the default), score or classical.")]
    pass_mark: Annotated[int, Help("N", "The number right that passes, in place of --standard.")]
    prior: Annotated[str, Help("PRIOR", f"{FORMS}; default uniform.")]
    digits: Annotated[int, Help("N", "Decimals; default 2.")]


class SettingOptions(PassOptions, total=False):
    grades: Annotated[
        Grades, Help("GRADES", "A scale, as in 1,5.5,10, or bands, as in A=80%,B=60%,F.")
    ]
    grade_step: Annotated[Number, Help("STEP", "Round a scale's grades to this step, such as 0.5.")]
    level: Annotated[Number, Help("L", "The level of intervals; default 0.95.")]


class ScoreOptions(ReadingOptions, SettingOptions):
    """What decides a class's scores. `score`, `report` and `feedback` share these."""


class ListOptions(ScoreOptions, KeepOptions, UploadOptions):
    """The keywords of `score`."""


class ReportOptions(ScoreOptions, AnalysisOptions):
    """The keywords of `report`."""


class SheetOptions(ScoreOptions, FeedbackOptions):
    """The keywords of `feedback`."""


@dataclass(frozen=True)
class Settings:
    prior: Prior
    level: Fraction
    digits: int
    standard: Standard | None
    pass_mark: int | None
    pass_rule: str
    grades: Scale | Bands | None

    @classmethod
    def parse(cls, options: SettingOptions) -> "Settings":
        prior, rule = (
            parse_prior(options.get("prior", "uniform")),
            options.get("pass_rule", RULES[0]),
        )
        if str(rule).lower() not in RULES:
            raise InputError(
                f"--pass-rule can't be {quote(rule)}. Choose one of {', '.join(RULES)}.",
                option="pass_rule",
            )
        standard = mark = grades = None
        if (given := options.get("standard")) is not None:
            standard = parse_standard(given, "--standard")
        if "pass_mark" in options:
            mark = whole(options["pass_mark"], "--pass-mark", 0)
            if standard:
                raise InputError("Give --standard or --pass-mark, not both.", option="pass_mark")
        if "grades" in options:
            grades = parse_grades(options["grades"], options.get("grade_step"))
            if standard is None and mark is None:
                if isinstance(grades, Scale):
                    raise InputError(
                        "A scale in --grades needs to know who passes. Add --standard 50%, say.",
                        option="grades",
                    )
                standard = grades.standards[-1]
        elif "grade_step" in options:
            raise InputError(
                '--grade-step needs a scale. Add --grades "1,5.5,10", say.', option="grade_step"
            )
        level = parse_level(options.get("level", 0.95))
        digits = whole(options.get("digits", 2), "--digits", 0, prior.most_digits)
        return cls(prior, level, digits, standard, mark, rule.lower(), grades)

    @property
    def options(self) -> SettingOptions:
        """What a stored table records: options that give these settings again."""
        found: SettingOptions = {
            "prior": self.prior.spec,
            "level": float(self.level),
            "standard": str(self.standard) if self.standard else None,
            "digits": self.digits,
        }
        if self.has_verdicts:
            found["pass_rule"] = self.pass_rule
        if self.pass_mark is not None:
            found["pass_mark"] = self.pass_mark
        if isinstance(scale := self.grades, Scale):
            found["grades"] = ",".join(scale.ends)
            found["grade_step"] = in_full(scale.step)
        elif isinstance(self.grades, Bands):
            found["grades"] = self.grades.spec
        return found

    @property
    def has_verdicts(self) -> bool:
        return self.standard is not None or self.pass_mark is not None

    @cached_property
    def cuts(self) -> tuple[Fraction, Fraction]:
        """The chances that set an interval: each end is the last k with P(K ≥ k) over its cut."""
        return (1 + self.level) / 2, (1 - self.level) / 2

    @property
    def chance_digits(self) -> int:
        """The decimals of a probability, which says nothing with fewer than two."""
        return max(self.digits, 2)

    def check(self, exam: Exam) -> None:
        """Refuse what can't go with this test, the longest of the call."""
        self.prior.most_items.check(exam.items)
        if exam.is_mix and not self.prior.is_uniform:
            limits.ITEMS_IN_MIX_WITH_PRIOR.check(exam.items)
        bands = self.grades.standards if isinstance(self.grades, Bands) else ()
        for option, name, standard in [
            *(("grades", "A band of", each) for each in bands),
            ("standard", "--standard", self.standard),
        ]:
            if not standard:
                continue
            if not standard.is_percentage and 0 < standard.amount < 1 and exam.items > 4:
                raise InputError(
                    f"{name} {standard} is less than one item. "
                    f"For that share of the items, write {in_full(100 * standard.amount)}%.",
                    option=option,
                )
            if standard.in_items(exam.items) > exam.items:
                raise InputError(
                    f"{name} {standard} is more than the test's {exam.items} items. "
                    "Give a number of items known, or a percentage such as 50%.",
                    option=option,
                )

    def refuse_grade_as_standard(self, exam: Exam) -> None:
        """Refuse a standard that looks like a pass grade. A stored table is spared this."""
        if not self.standard or self.standard.is_percentage:
            return
        amount = self.standard.amount
        is_pass_grade = isinstance(self.grades, Scale) and amount == self.grades.passing
        looks_like_a_grade = amount.denominator == 2 and 1 < amount < 10
        if (is_pass_grade or looks_like_a_grade) and 3 * amount < exam.items:
            raise InputError(
                f"--standard {self.standard} looks like a pass grade, but it would mean knowing "
                f"{self.standard} of the {exam.items} items. Give the share that must be known, "
                "such as --standard 50%. The pass grade goes in --grades.",
                option="standard",
            )


def parse_level(value: Number) -> Fraction:
    share = Standard.parse(value, "--level", "0.95").in_items(1)
    # A stored double has to give the level back exactly.
    if not 0 < share <= Fraction(99999, 100000) or (share * 10**12).denominator != 1:
        raise InputError(
            f"--level can't be {quote(value)}. Give a decimal above 0, such as 0.95; "
            "the limits are 0.99999 and 12 digits.",
            option="level",
        )
    return share
