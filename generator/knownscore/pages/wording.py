"""The sentences and number formats that documents share.

A sentence with figures is a format string with plain named fields, because the look-up page fills
in the same ones in JavaScript.
"""

import re
from fractions import Fraction

from knownscore.errors import and_list, counted, spans
from knownscore.model.columns import Scorer, posterior_of
from knownscore.model.exam import Exam
from knownscore.model.numbers import in_full, percent_text, rounded, units
from knownscore.model.passing import PassMarks, pass_mark
from knownscore.model.settings import Settings
from knownscore.model.standards import Bands, Scale
from knownscore.render.document import Text, code_point

SCORE = "{right} right of {items}. Allowing for lucky guesses, that is about {known} items known."
# In these two, `who` is "the examinee" or "you". The second is for an interval of one number.
INTERVAL = (
    "With {right} right, it is at least {level} likely that {who} knew from {low} to {high} of "
    "these items."
)
POINT_INTERVAL = (
    "With {right} right, it is at least {level} likely that {who} knew exactly {low} of these "
    "items."
)

PASS_MARK = "Pass mark: {mark} right."
NO_PASS_MARK = "No score can pass."
STANDARD = "The standard is to know {standard} of the {items} items."
GUESSING = (
    "Guessing adds some right answers. Allowing for that, knowing {standard} takes {mark} right."
)
# Why the mark is where it is. `below` is one right answer fewer, and `pass_case` picks the case.
WHY_THIS_MARK = {
    "likely": (
        GUESSING + " With {mark} right, an examinee more likely than not knew enough ({chance}); "
        "with {below}, not ({chance_below})."
    ),
    "even": (
        GUESSING + " With {mark} right, an examinee at least as likely as not knew enough "
        "({chance}); with {below}, not ({chance_below})."
    ),
    "score": (
        GUESSING + " With {mark} right, the score reaches the standard ({known} known); "
        "with {below}, it doesn’t ({known_below})."
    ),
    "classical": (
        GUESSING + " With {mark} right, the classical score, which takes off a share for each "
        "wrong answer, reaches the standard ({classical}); with {below}, it doesn’t "
        "({classical_below})."
    ),
    "fixed": "This mark was set as a number right. It stands for about {known} items known.",
    "all": "Every paper meets it.",
    "none": "Even with every answer right, a paper doesn’t meet it.",
}
BY_NUMBER_RIGHT = (
    "Go by the number right, since a paper can pass with a score a little under the standard."
)
OWN_MARKS = "A paper with blanks has a mark of its own, as a blank can’t be a lucky guess."

SCALE = "Grades run from {lowest} (worst) to {highest} (best), and {passing} passes."
BAND = "{edge} for {name}"  # `edges` lists these
BANDS = "Each grade has its own standard: to know {edges}. A paper that meets none gets {lowest}."

MEANING = (
    "“Known” is the number of items that an examinee can be expected to have known, allowing for "
    "lucky guesses."
)
ENOUGH = "“Knew enough” is the chance that the examinee met the standard."
CLASSICAL = "The classical score takes off a share for each wrong answer."
LUCK = "An interval allows for luck on these items, not for which items were asked."
BLANKS = {
    "wrong": "A blank counts as wrong.",
    "skip": "Blanks are skipped: each examinee is scored on the items attempted.",
}


def fill(sentence: str, **figures: object) -> str:
    return re.sub(r"(?<= 1 item)s", "", sentence.format(**figures))


def score(right: int, items: int, known: str) -> str:
    return fill(SCORE, right=right, items=items, known=known)


def interval(right: int, low: int, high: int, settings: Settings, who: str = "the examinee") -> str:
    sentence = POINT_INTERVAL if low == high else INTERVAL
    return fill(sentence, right=right, level=level(settings), who=who, low=low, high=high)


def pass_case(settings: Settings, mark: int | None, chance: str) -> str:
    """Which of WHY_THIS_MARK is true. `chance` is that of knowing enough at the mark, as shown."""
    if settings.pass_mark is not None:
        return "fixed"
    if not mark:
        return "none" if mark is None else "all"
    if settings.pass_rule != "likely":
        return settings.pass_rule
    # A shown chance has enough digits to be under 50% whenever the exact one is.
    shown = Fraction(chance.strip("<>%"))
    if shown == 50:
        return "even"
    return "likely" if shown > 50 else "score"


def passing(scorer: Scorer, attempted: Exam | None = None) -> Text:
    """The pass mark, and why it is there. Give the items `attempted` where blanks are skipped."""
    settings, standard = scorer.settings, scorer.standard
    assert standard is not None, "only a test with verdicts has a pass mark"
    mark = pass_mark(posterior_of(attempted, settings) if attempted else scorer.posterior, standard)
    figures: dict[str, object] = {"mark": mark}
    if settings.standard:
        figures["standard"] = in_full(standard)
    for suffix, right in [("", mark), ("_below", mark - 1 if mark else None)]:
        if right is not None:
            row = scorer.scores([right], ["shown"], attempted=attempted)["shown"]
            figures[f"known{suffix}"] = row["known"][0]
            figures[f"chance{suffix}"] = row["p_meets_standard"][0]
            figures[f"classical{suffix}"] = signed(row["formula_score"][0])
            figures["below"] = right
    case = pass_case(settings, mark, str(figures.get("chance")))
    text = fill(WHY_THIS_MARK[case], **figures)
    if case != "fixed":
        text = f"{fill(STANDARD, items=scorer.exam.items, **figures)} {text}"
    return Text(text, NO_PASS_MARK if mark is None else fill(PASS_MARK, mark=mark))


def passes_under_standard(scorer: Scorer) -> bool:
    """Is the score at the pass mark under the standard, as 9.98 is under 10?"""
    if not scorer.settings.standard or not (standard := scorer.standard):
        return False
    mark = pass_mark(scorer.posterior, standard)
    return mark is not None and not scorer.posterior.reaches(mark, standard)


def grades(settings: Settings) -> str:
    """What the grades are, in a sentence; empty without them."""
    given = settings.grades
    if isinstance(given, Bands):
        unit = "" if given.standards[0].is_percentage else " items"
        pairs = zip(given.standards, given.names, strict=False)
        edges = [BAND.format(edge=f"{edge}{unit}", name=name) for edge, name in pairs]
        return fill(BANDS, edges=and_list(edges), lowest=given.names[-1])
    if not given:
        return ""
    lowest, passes, highest = map(signed, given.ends)
    return fill(SCALE, lowest=lowest, passing=passes, highest=highest)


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


def runs(numbers: list[int], dash: str = "–") -> str:
    """`3, 5–8 and 11`, from ascending numbers."""
    return and_list(spans(numbers, dash))


def kind_of_item(guess: Fraction) -> str:
    return (
        f"{guess.denominator} choices" if guess.numerator == 1 else f"a {guess} chance of guessing"
    )


def kinds_of(exam: Exam) -> dict[str, int]:
    return {kind_of_item(guess): count for guess, count in exam.kinds}


def items_of(kinds: dict[str, int]) -> str:
    items = counted(sum(kinds.values()), "item")
    if len(kinds) == 1:
        return f"{items} with {next(iter(kinds))}"
    return f"{items}: " + and_list([f"{count} with {kind}" for kind, count in kinds.items()])


def test_name(exam: Exam) -> str:
    return exam.name or items_of(kinds_of(exam))


def prior_name(settings: Settings) -> str:
    prior = settings.prior
    return "Uniform prior" if prior.is_uniform else f"Prior {prior.spec}, not the uniform default"


def rounding(settings: Settings) -> str:
    places = counted(settings.digits, "decimal") if settings.digits else "whole numbers"
    return f"Rounded to {places}, halves away from zero"


def foot(settings: Settings, blanks: str | None = "wrong") -> str:
    """What lets a page without its first one stand alone."""
    return sentences(MEANING, record(settings, blanks))


def record(settings: Settings, blanks: str | None = "wrong") -> str:
    """The small print that every score rests on."""
    return sentences(BLANKS.get(blanks or ""), f"{rounding(settings)}. {prior_name(settings)}.")


def sentences(*parts: str | None) -> str:
    return " ".join(part for part in parts if part)


def other_marks(marks: PassMarks) -> str:
    return " ".join(
        f"By “{name}”, " + ("nobody would pass." if mark is None else f"the mark would be {mark}.")
        for name, mark in marks.others.items()
    )


def standard_name(settings: Settings, standard: Fraction) -> str:
    if settings.standard is None:
        return f"{rounded(*standard.as_integer_ratio(), settings.digits)} items known"
    share = f" ({settings.standard})" if settings.standard.is_percentage else ""
    return f"{in_full(standard)} {'item' if standard == 1 else 'items'} known{share}"


def standard_and_rule(settings: Settings) -> str:
    """Both in brief, for a page's foot."""
    return f"Standard {settings.standard}, by the rule “{settings.pass_rule}”."


def rule(settings: Settings) -> str:
    """The pass rule in full, for the record."""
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
    """How grades follow from scores, for the record; empty without them."""
    if not isinstance(settings.grades, Scale):
        return "Each grade’s standard is judged by the pass rule." if settings.grades else ""
    judged = "classical score" if settings.pass_rule == "classical" else "score"
    return (
        f"Grades follow the {judged} in straight lines through 0, the standard and a perfect "
        f"paper, in steps of {in_full(settings.grades.step)}, but always agree with the verdict."
    )


def visible(text: str) -> str:
    """Users' text on one line, with any control character spelled out instead of obeyed."""
    if text.isprintable():
        return text.strip()
    hidden = "[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
    return re.sub(hidden, lambda match: code_point(match[0]), " ".join(text.split()))
