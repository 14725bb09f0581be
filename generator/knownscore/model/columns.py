"""The columns of a score table, for one test. Every output takes its numbers from here."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from knownscore.model.direct_sums import UniformMix, Weighted
from knownscore.model.exam import Exam
from knownscore.model.numbers import in_full, rounded
from knownscore.model.passing import PassMarks, pass_mark, pass_marks, shown_score
from knownscore.model.posterior import Posterior
from knownscore.model.settings import Settings
from knownscore.model.uniform import Uniform

Columns = dict[str, list[Any]]

# How fractional columns are written: as doubles, as correctly rounded decimals, or as decimals
# for the eye, where a score gets more digits if rounding would contradict its verdict.
Form = Literal["doubles", "decimals", "shown"]


class Column(NamedTuple):
    """Only these four types: some reader in R, JavaScript or Spark misreads each other one."""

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
    "passed_original": Column("bool", "The verdict under the original key", "never"),
    "p_meets_standard": Column("double", "P(K >= standard | x)", "verdict"),
    "score_status": Column("string", "Whether the row was scored, or why not", "never"),
    "blanks": Column("string", "How blanks count", "never", "test"),
}
SCORE_COLUMNS = [name for name, column in COLUMNS.items() if column.in_class == "scores"]
TEST_COLUMNS = [name for name, column in COLUMNS.items() if column.in_class == "test"]


def posterior_of(exam: Exam, settings: Settings) -> Posterior:
    if not settings.prior.is_uniform:
        return Weighted(exam, settings)
    return UniformMix(exam, settings) if exam.is_mix else Uniform(exam, settings)


def pass_marks_of(exam: Exam, settings: Settings) -> PassMarks | None:
    """None without a standard."""
    standard = settings.standard_for(exam)
    return None if standard is None else pass_marks(posterior_of(exam, settings), standard)


def constants(exam: Exam, settings: Settings, form: Form) -> dict[str, Any]:
    """The columns that are the same in all of a test's rows."""
    number = float if form == "doubles" else in_full
    found = {
        "n_items": exam.items,
        "n_choices": exam.choices,
        "guess": exam.guess,
        "prior": settings.prior.spec,
        "level": number(settings.level),
    }
    if (standard := settings.standard_for(exam)) is not None:
        found["standard"] = number(standard)
    return found


def scores(
    posterior: Posterior,
    rights: Sequence[int],
    standard: Fraction | None,
    forms: Sequence[Form],
    exact: bool = False,
) -> dict[Form, Columns]:
    """The columns that depend on the number right, for ascending ones, in each form."""
    text = any(form != "doubles" for form in forms)
    found = posterior.estimates(rights, standard, text=text, exact=exact)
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
        digits = posterior.settings.digits
        decimals["formula_score"] = [rounded(top, scale, digits) for top in classical]
    shown: Columns = {}
    if standard is not None:
        mark = pass_mark(posterior, standard)
        common["pass_mark"] = [mark] * len(rights)
        common["passed"] = [mark is not None and x >= mark for x in rights]
        doubles["p_meets_standard"] = found.meets
        decimals["p_meets_standard"] = found.meets_rounded
        if "shown" in forms:
            shown["known"] = [
                shown_score(posterior, x, score, standard, passed)
                for x, score, passed in zip(rights, found.rounded, common["passed"], strict=True)
            ]
    by_form = {"doubles": doubles, "decimals": decimals, "shown": decimals | shown}
    return {form: common | by_form[form] for form in forms}
