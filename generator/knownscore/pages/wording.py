"""Phrases and number formats that several documents share."""

import re
from fractions import Fraction

from knownscore.errors import counted
from knownscore.model.exam import Exam
from knownscore.model.numbers import in_full, rounded
from knownscore.model.passing import PassMarks
from knownscore.model.settings import Settings
from knownscore.render.document import Text, code_point

MEANING = "“Known” is the number of items that an examinee can be expected to have known"
ENOUGH = (
    "“Knew enough” is the chance that the examinee met the standard; the verdict goes by the score."
)
BLANKS = {
    "wrong": "A blank counts as wrong.",
    "skip": "Blanks are skipped: each examinee is scored on the items attempted.",
}


def signed(number: str) -> str:
    return number.replace("-", "−")


def span(low: object, high: object) -> str:
    return f"{low}–{high}"


def intended(value: Fraction | float) -> Fraction:
    """The decimal that a double stands for: 29/40 is a tie, though its double is a hair off."""
    return Fraction(f"{value:.15g}" if isinstance(value, float) else value)


def percent(share: Fraction | float, digits: int = 0) -> str:
    """A chance that rounds to none or all, but isn't, doesn't say so."""
    top, bottom = (100 * intended(share)).as_integer_ratio()
    text, step = rounded(top, bottom, digits), Fraction(1, 10**digits)
    if Fraction(text) == 0 and share > 0:
        return f"<{in_full(step)}%"
    if Fraction(text) == 100 and share < 1:
        return f">{in_full(100 - step)}%"
    return text + "%"


def level(settings: Settings) -> str:
    return in_full(100 * settings.level) + "%"


def and_list(words: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def kind_of_item(guess: Fraction) -> str:
    return (
        f"{guess.denominator} choices" if guess.numerator == 1 else f"a {guess} chance of guessing"
    )


def test_name(exam: Exam) -> str:
    items = counted(exam.items, "item")
    if not exam.is_mix:
        return f"{items} with {kind_of_item(exam.kinds[0][0])}"
    return f"{items}: " + and_list([f"{n} with {kind_of_item(p)}" for p, n in exam.kinds])


def prior_name(settings: Settings) -> str:
    prior = settings.prior
    return "Uniform prior" if prior.is_uniform else f"Prior {prior.spec}, not the uniform default"


def rounding(settings: Settings) -> str:
    places = counted(settings.digits, "decimal") if settings.digits else "whole numbers"
    return f"Rounded to {places}, halves away from zero"


def foot(settings: Settings, blanks: str | None = "wrong", *, chances: bool = False) -> str:
    parts = [f"{MEANING}, allowing for lucky guesses.", BLANKS.get(blanks or "")]
    parts.insert(1, ENOUGH if chances and settings.standard else None)
    return " ".join(filter(None, [*parts, f"{rounding(settings)}. {prior_name(settings)}."]))


def standard_name(settings: Settings, standard: Fraction) -> str:
    share = (
        f" ({settings.standard})" if settings.standard and settings.standard.is_percentage else ""
    )
    return f"{in_full(standard)} {'item' if standard == 1 else 'items'} known{share}"


def pass_marks(marks: PassMarks, settings: Settings, blanks: str | None = None) -> Text:
    """Both pass marks, each with the borderline examinee's chance."""
    standard = standard_name(settings, marks.standard)
    someone = f"Someone who knows exactly {marks.borderline}"
    classical = (
        f"The classical pass mark is {marks.classical_mark} right, which they would reach with "
        f"chance {percent(marks.classical_chance, 1)}."
    )
    if marks.classical_mark is None:
        return Text(
            f"The test has fewer items than the standard of {standard}.", "No score can pass."
        )
    if marks.mark is None:
        lead = "No score can pass."
        text = f"Even a perfect paper scores under the standard of {standard}. {someone} fails."
    else:
        lead = f"Pass mark: {marks.mark} right."
        text = (
            f"The standard is {standard}. {someone} passes with chance {percent(marks.chance, 1)}."
        )
    skipping = " These marks are for those who attempt every item." if blanks == "skip" else ""
    return Text(f"{text} {classical}{skipping}", lead)


def visible(text: str) -> str:
    """Users' text on one line, with any control character spelled out instead of obeyed."""
    if text.isprintable():
        return text.strip()
    hidden = "[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
    return re.sub(hidden, lambda match: code_point(match[0]), " ".join(text.split()))
