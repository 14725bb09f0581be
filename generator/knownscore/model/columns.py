"""The columns of a score table, for one test. Every output takes its numbers from here."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Literal

from knownscore.model.exam import Exam
from knownscore.model.mixed import UniformMix
from knownscore.model.passing import PassMarks, pass_mark, pass_marks, shown_score
from knownscore.model.posterior import Posterior
from knownscore.model.rounding import in_full, rounded
from knownscore.model.settings import Settings
from knownscore.model.uniform import Uniform
from knownscore.model.weighted import Weighted

Columns = dict[str, list[Any]]

# How fractional columns are written: as doubles, as correctly rounded decimals, or as decimals
# for the eye, where a score gets more digits if rounding would contradict its verdict.
Form = Literal["doubles", "decimals", "shown"]

FRACTIONAL = ("known", "known_sd", "level", "formula_score", "standard", "p_meets_standard")
ORDER = (
    "n_items",
    "n_choices",
    "n_correct",
    "guess",
    "prior",
    "known",
    "known_rounded",
    "known_sd",
    "known_low",
    "known_high",
    "level",
    "formula_score",
    "known_exact",
    "standard",
    "pass_mark",
    "passed",
    "p_meets_standard",
)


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
