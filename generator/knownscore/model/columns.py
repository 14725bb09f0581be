"""The columns of a score table, for one test. Every output takes its numbers from here."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import ceil
from typing import Any, Literal, NamedTuple

from knownscore.model.exam import Exam
from knownscore.model.grades import Grader
from knownscore.model.mix import UniformMix
from knownscore.model.numbers import in_full, percent_text, rounded
from knownscore.model.passing import (
    HALF,
    PassMarks,
    chance_of_passing,
    mark_under,
    pass_mark,
    standard_of,
)
from knownscore.model.posterior import Posterior
from knownscore.model.priors import BetaPrior
from knownscore.model.recurrence import Recurrence
from knownscore.model.settings import RULES, Settings
from knownscore.model.uniform import Uniform
from knownscore.model.weighted import Weighted

Columns = dict[str, list[Any]]

# How fractional columns are written: as doubles; as correctly rounded decimals, with more digits
# where rounding would seem to contradict a verdict; or as those, shown with chances as percentages.
Form = Literal["doubles", "decimals", "shown"]


class Column(NamedTuple):
    """A column's type and meaning, and where it is written."""

    # Some reader in R, JavaScript or Spark misreads each other type.
    type: Literal["int32", "double", "string", "bool"]
    meaning: str
    # In a table: "always", only with a "verdict", "optional" or "never".
    in_table: str = "optional"
    # In a scored class: with the "scores", last as a part of the "test", or "never".
    in_class: str = "scores"


# Every column of a table or a scored class, in the order written.
COLUMNS = {
    "n_items": Column("int32", "The number of items, n", "always", "test"),
    "n_choices": Column(
        "int32", "Choices to an item; null for a mix, or where p is not 1/A", "always", "test"
    ),
    "n_correct": Column("int32", "The number right, x", "always"),
    "n_blank": Column("int32", "The number left blank", "never"),
    "guess": Column(
        "string", "The chance p of a right guess, exactly, or the mix", "always", "test"
    ),
    "prior": Column("string", "The prior on the number known", "always", "test"),
    "known": Column("double", "E(K | x), the expected number known: the nearest double", "always"),
    "known_rounded": Column(
        "string", "The exact score rounded half up, as the book prints it", "always"
    ),
    "known_sd": Column(
        "double", "The posterior standard deviation, within one last place", "always", "never"
    ),
    "known_low": Column("int32", "The lower end of the interval for the number known", "always"),
    "known_high": Column("int32", "The upper end of the interval for the number known", "always"),
    "level": Column("double", "The interval's level", "always", "test"),
    "formula_score": Column(
        "double", "The classical score (x - np)/(1 - p), for comparison", "always"
    ),
    "known_exact": Column("string", "The score as a fraction in lowest terms", in_class="never"),
    "standard": Column("double", "What it takes to pass, in items known", "verdict"),
    "pass_mark": Column(
        "int32", "The lowest passing number right; null if there is none", "verdict"
    ),
    "passed": Column("bool", "The verdict", "verdict"),
    "passed_original": Column("bool", "The best verdict under the earlier keys", "never"),
    "p_meets_standard": Column("double", "P(K >= standard | x)", "verdict"),
    "pass_rule": Column("string", "likely, score or classical; mark for a fixed pass mark"),
    "grade": Column("string", "The grade"),
    "grade_original": Column("string", "The best grade under the earlier keys", "never"),
    "grade_scale": Column("string", "The scale and its step, or the bands", in_class="test"),
    "score_status": Column("string", "Whether the row was scored, or why not", "never"),
    "blanks": Column("string", "How blanks count", "never", "test"),
    "accepted": Column("string", "The checks that were overridden", "never", "test"),
}
SCORE_COLUMNS = [name for name, column in COLUMNS.items() if column.in_class == "scores"]
TEST_COLUMNS = [name for name, column in COLUMNS.items() if column.in_class == "test"]


def posterior_of(exam: Exam, settings: Settings) -> Posterior:
    prior = settings.prior
    if isinstance(prior, BetaPrior) and not exam.is_mix:
        return (Uniform if prior.is_uniform else Recurrence)(exam, settings, prior)
    return (UniformMix if prior.is_uniform else Weighted)(exam, settings)


class Scorer:
    """One whole test under the settings."""

    def __init__(self, exam: Exam, settings: Settings) -> None:
        self.exam, self.settings = exam, settings
        self.posterior = posterior_of(exam, settings)
        self.standard, self.grader = standard_of(self.posterior), None
        if self.standard is not None and settings.grades:
            self.grader = Grader(self.posterior, self.standard, settings.grades)

    def constants(self, form: Form) -> dict[str, Any]:
        """The columns that are the same in all of the test's rows."""
        exam, settings = self.exam, self.settings
        number = float if form == "doubles" else in_full
        found = {
            "n_items": exam.items,
            "n_choices": exam.choices,
            "guess": exam.guess,
            "prior": settings.prior.spec,
            "level": number(settings.level),
        }
        if self.standard is None:
            return found
        if settings.pass_mark is None:
            found |= {"standard": number(self.standard), "pass_rule": settings.pass_rule}
        else:  # a score, which is rounded like the others
            text = rounded(*self.standard.as_integer_ratio(), settings.digits)
            found |= {
                "standard": float(self.standard) if form == "doubles" else text,
                "pass_rule": "mark",
            }
        if settings.grades:
            found["grade_scale"] = settings.grades.spec
        return found

    def scores(
        self,
        rights: Sequence[int],
        forms: Sequence[Form],
        exact: bool = False,
        attempted: Exam | None = None,
    ) -> dict[Form, Columns]:
        """The columns that depend on the number right, for ascending ones, in each form."""
        posterior, standard, digits = self.posterior, self.standard, self.settings.digits
        if attempted and attempted is not self.exam:
            posterior = posterior_of(attempted, self.settings)
        text = any(form != "doubles" for form in forms)
        least = None if standard is None else ceil(standard)
        found = posterior.estimates(rights, least, text=text, exact=exact)
        classical, scale = posterior.exam.classical(rights)
        common: Columns = {
            "n_correct": list(rights),
            "known_rounded": found.rounded,
            "known_low": found.low,
            "known_high": found.high,
        }
        if exact:
            common["known_exact"] = found.exact
        doubles: Columns = {
            "known": found.known,
            "known_sd": found.sd,
            "formula_score": [top / scale for top in classical],
        }
        decimals: Columns = {"known": found.rounded, "known_sd": found.sd_rounded}
        if text:
            decimals["formula_score"] = [rounded(top, scale, digits) for top in classical]
        shown: Columns = {}
        if standard is not None:
            mark = pass_mark(posterior, standard)
            common["pass_mark"] = [mark] * len(rights)
            common["passed"] = [mark is not None and x >= mark for x in rights]
            doubles["p_meets_standard"] = found.meets
            if self.grader:
                judged = "formula_score" if self.settings.pass_rule == "classical" else "known"
                common["grade"] = self.grader.grade(posterior, rights, doubles[judged], mark)
            if text:
                decimals["p_meets_standard"] = found.meets_rounded
                if self.settings.pass_mark is None:
                    decimals |= _decisive(posterior, standard, rights, doubles, decimals)
                chances = zip(rights, decimals["p_meets_standard"], strict=True)
                shown["p_meets_standard"] = [
                    _percent(each, x >= standard, standard > 0) for x, each in chances
                ]
        by_form = {"doubles": doubles, "decimals": decimals, "shown": decimals | shown}
        return {form: common | by_form[form] for form in forms}

    @cached_property
    def pass_marks(self) -> PassMarks | None:
        if (standard := self.standard) is None:
            return None
        mark, others = pass_mark(self.posterior, standard), {}
        if self.settings.pass_mark is None:
            marks = {rule: mark_under(rule, self.posterior, standard) for rule in RULES}
            others = {rule: other for rule, other in marks.items() if other != mark}
        chance = chance_of_passing(self.exam, ceil(standard), mark)
        return PassMarks(standard, mark, chance, others)


def _decisive(
    posterior: Posterior,
    standard: Fraction,
    rights: Sequence[int],
    doubles: Columns,
    decimals: Columns,
) -> Columns:
    """The figures that a rule can go by, with more digits where rounding would cross its line."""

    def exactly(name: str, x: int) -> tuple[int, int]:
        if name == "formula_score":
            (top,), scale = posterior.exam.classical([x])
            return top, scale
        cell = posterior.cell(x)
        return cell.first if name == "known" else cell.at_least(ceil(standard)), cell.total

    lines = {"known": standard}
    lines |= {"likely": {"p_meets_standard": HALF}, "classical": {"formula_score": standard}}.get(
        posterior.settings.pass_rule, {}
    )
    found = {name: list(decimals[name]) for name in lines}
    for name, line in lines.items():
        rough = float(line)
        for row, (value, text) in enumerate(zip(doubles[name], found[name], strict=True)):
            if (float(text) - rough) * (value - rough) > 0:
                continue  # both lie on one side
            top, bottom = exactly(name, rights[row])
            digits, meets = (
                len(text.partition(".")[2]),
                top * line.denominator >= bottom * line.numerator,
            )
            while (Fraction(found[name][row]) >= line) != meets:
                digits += 1
                found[name][row] = rounded(top, bottom, digits)
    return found


def _percent(decimal: str, is_possible: bool, is_uncertain: bool) -> str:
    digits = len(decimal) - len("0.00")
    return percent_text(int(decimal.replace(".", "")), digits, is_possible, is_uncertain)
