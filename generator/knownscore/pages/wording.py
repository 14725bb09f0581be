"""Phrases and number formats that several documents share."""

import re
from fractions import Fraction
from itertools import groupby
from math import ceil

from knownscore.errors import counted
from knownscore.model.exam import Exam
from knownscore.model.numbers import in_full, percent_text, rounded, units
from knownscore.model.passing import PassMarks
from knownscore.model.settings import Settings
from knownscore.model.standards import Bands
from knownscore.render.document import Text, code_point

MEANING = "“Known” is the number of items that an examinee can be expected to have known"
ENOUGH = "“Knew enough” is the chance that the examinee met the standard."
LUCK = "An interval allows for luck on these items, not for which items were asked."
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
    amount = units(*intended(share).as_integer_ratio(), digits + 2)
    return percent_text(amount, digits, share > 0, share < 1)


def level(settings: Settings) -> str:
    return in_full(100 * settings.level) + "%"


def and_list(words: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def runs(numbers: list[int], dash: str = "–") -> str:
    """`3, 5–8 and 11`, from ascending numbers."""
    groups = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    return and_list([f"{run[0]}{dash}{run[-1]}" if run[1:] else str(run[0]) for run in groups])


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
    parts.insert(1, ENOUGH if chances and settings.has_verdicts else None)
    return " ".join(filter(None, [*parts, f"{rounding(settings)}. {prior_name(settings)}."]))


def standard_name(settings: Settings, standard: Fraction) -> str:
    if settings.standard is None:
        return f"{rounded(*standard.as_integer_ratio(), settings.digits)} items known"
    share = f" ({settings.standard})" if settings.standard.is_percentage else ""
    return f"{in_full(standard)} {'item' if standard == 1 else 'items'} known{share}"


def rule(settings: Settings) -> str:
    """The pass rule, in a sentence for a student."""
    if settings.pass_mark is not None:
        return f"The pass mark is fixed: a paper passes with {settings.pass_mark} or more right."
    passes_if = {
        "likely": (
            "it is at least as likely as not that the examinee knew that much, or if its score "
            "reaches it"
        ),
        "score": "its score, “Known”, reaches it",
        "classical": (
            "its classical score (the number right, less a share of the wrong answers) reaches it"
        ),
    }
    return (
        f"By the rule “{settings.pass_rule}”, a paper meets the standard if "
        f"{passes_if[settings.pass_rule]}."
    )


def grading(settings: Settings) -> str:
    """How grades follow from scores; empty without them."""
    grades = settings.grades
    if isinstance(grades, Bands):
        edges = [
            f"{name} from {each}"
            for name, each in zip(grades.names, grades.standards, strict=False)
        ]
        return (
            f"Grades: {', '.join(edges)} known, each judged like a standard; otherwise "
            f"{grades.names[-1]}."
        )
    if not grades:
        return ""
    lowest, passing, highest = map(signed, str(settings.options["grades"]).split(","))
    score = "classical score" if settings.pass_rule == "classical" else "score"
    return (
        f"Grades follow the {score} in straight lines: {lowest} at 0, {passing} at the standard "
        f"and {highest} for a perfect paper, in steps of {in_full(grades.step)}. A pass never "
        f"gets worse than {passing}, and a fail always does."
    )


def pass_marks(
    marks: PassMarks, settings: Settings, blanks: str | None = None, *, brief: bool = False
) -> Text:
    """The mark and its rule. Unless `brief`, also a borderline chance and other rules' marks."""
    standard = standard_name(settings, marks.standard)
    if settings.pass_mark is not None:
        parts = [rule(settings), f"That mark’s score, {standard}, is the standard."]
    else:
        parts = [f"The standard is {standard}.", rule(settings)]
    if marks.at_mark and settings.standard and settings.pass_rule == "likely":
        score, chance = marks.at_mark
        parts.append(
            f"So {marks.mark} right passes with a score of {score}: the chance that this examinee "
            f"knew {ceil(marks.standard)} or more is {chance}."
        )
    if marks.mark is None:
        parts.append("Not even a perfect paper does.")
    elif not brief:
        parts.append(
            f"Someone who knows exactly {ceil(marks.standard)} passes with chance "
            f"{percent(marks.chance, 1)}."
        )
    for name, mark in () if brief else marks.others.items():
        parts.append(
            f"By the rule “{name}” "
            + ("nobody would pass." if mark is None else f"the mark would be {mark}.")
        )
    if blanks == "skip":
        parts.append("The mark is for those who attempt every item.")
    return Text(
        " ".join(parts),
        "No score can pass." if marks.mark is None else f"Pass mark: {marks.mark} right.",
    )


def visible(text: str) -> str:
    """Users' text on one line, with any control character spelled out instead of obeyed."""
    if text.isprintable():
        return text.strip()
    hidden = "[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
    return re.sub(hidden, lambda match: code_point(match[0]), " ".join(text.split()))
