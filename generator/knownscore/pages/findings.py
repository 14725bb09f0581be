"""A report's findings in plain sentences, and how it writes its numbers."""

from collections.abc import Iterator

from knownscore.analysis.figures import (
    Borderline,
    Difference,
    Interval,
    ItemFigures,
    WhatIf,
    number_right,
)
from knownscore.analysis.groups import THE_REST
from knownscore.analysis.report import Report
from knownscore.errors import counted
from knownscore.model.numbers import rounded
from knownscore.pages import wording
from knownscore.render.document import Text

MOST_DIGITS = 6  # a report's figures are doubles, and more decimals would claim too much
FEW = 15  # In a smaller class a reliability means nothing, and intervals weren't measured.
MOST_NAMED = 3  # differences between groups
CLEAR_LEAD = 2  # in log-likelihood: the usual threshold for preferring one fit
FAMILY_NAMES = {
    "normal": "Normal",
    "truncated_normal": "truncated Normal",
    "beta": "Beta",
    "logit_normal": "logit-normal",
}


def fixed(value: float | None, digits: int) -> str:
    if value is None:
        return "–"
    return wording.signed(rounded(*wording.intended(value).as_integer_ratio(), digits))


def p_value(value: float | None) -> str:
    return "<0.001" if value is not None and value < 0.001 else fixed(value, 3)


class Style:
    def __init__(self, report: Report) -> None:
        self.report, self.data = report, report.data
        self.digits = min(report.settings.digits, MOST_DIGITS)
        self.level = wording.level(report.settings)
        self.significance = float(1 - report.settings.level)
        self.size = self.data["examinees"]
        self.unit = "right" if report.scores else "points"
        self.measure = "Number right" if report.scores else "Points"

    @property
    def by(self) -> str:
        """The heading of the column of groups."""
        return wording.visible(self.data["settings"]["by"])

    @property
    def compared(self) -> str:
        """What groups are compared by."""
        return "number known" if self.data["settings"]["compared"] == "known" else self.counted

    @property
    def counted(self) -> str:
        return "number right" if self.report.scores else "number of points"

    def number(self, value: float | None) -> str:
        return fixed(value, self.digits)

    def interval(self, of: Interval) -> str:
        return (
            "–" if of["low"] is None else f"{self.number(of['low'])} to {self.number(of['high'])}"
        )

    def group(self, name: str) -> str:
        """A group's name in a sentence: `section 2`, where `2` alone would read as a number."""
        return f"{self.by} {wording.visible(name)}" if len(name) < 3 else wording.visible(name)


def lucky_correlation(style: Style) -> Iterator[str]:
    """Why an item with a negative correlation isn't listed. One beyond luck always is."""
    listed = {concern["item"] for concern in style.data["look_first"]}
    others = [item for item in style.data["items"] if item["item"] not in listed]
    lowest = min(others, key=lambda item: item["item_total_correlation"] or 0, default=None)
    if lowest and (shown := fixed(lowest["item_total_correlation"], 2)).startswith("−"):
        size = counted(lowest["examinees"], "examinee")
        yield f"With {size}, a correlation as low as {shown} can be luck."


def who_is_close(style: Style, border: Borderline) -> str:
    spans, reach = border["near_right"], border["reach"] or 1
    if not spans:
        over = f"{reach - 1} over it" if reach > 1 else "the mark itself"
        return f"those from {counted(reach, 'right answer')} under their own pass mark to {over}"
    if not style.data["correction"]:
        return f"those with {spans[0]['low']} to {spans[0]['high']} right"
    ranges = (f"{each['low']} to {each['high']} right of {each['n_items']}" for each in spans)
    return f"those whose best key gives {' or '.join(ranges)}"


def group_differences(style: Style) -> Iterator[Text]:
    if not style.data["groups"]:
        return
    tested = [each for each in style.data["comparisons"] if each["p_value"] is not None]
    clear = [each for each in tested if (each["p_adjusted"] or 1) < style.significance]
    alone = [each for each in tested if (each["p_value"] or 1) < style.significance]
    ranked = sorted(clear or alone or tested, key=lambda each: -abs(each["difference"]))
    if not tested:
        yield Text("That takes two groups of two or more.", "The groups can’t be compared.")
    elif clear:
        lead = f"Chance doesn’t explain {len(clear)} of {len(tested)} comparisons of groups."
        if len(tested) == 1:
            lead = "Two groups differ by more than chance would explain."
        text = " ".join(_difference(style, each) for each in ranked[:MOST_NAMED])
        yield Text(f"{text} Unless groups were assigned at random, this shows no cause.", lead)
    elif alone:
        text = (
            f"{_difference(style, ranked[0])} Taken alone, that would be more than chance, but "
            f"among {len(tested)} comparisons one that large can be luck."
        )
        yield Text(text, "The groups may differ, but the evidence is weak.")
    else:
        text = "The largest one tested: " if len(tested) > 1 else ""
        text += f"{_difference(style, ranked[0])} This doesn’t show that the groups are equal."
        yield Text(text, "No difference between groups is clearly more than chance.")


def _difference(style: Style, each: Difference) -> str:
    size = each["difference"]
    unit = "items known" if style.data["settings"]["compared"] == "known" else style.unit
    gap = f"{style.number(abs(size))} {'more' if size > 0 else 'fewer'} {unit} than"
    other = "the rest" if each["second"] == THE_REST else f"“{style.group(each['second'])}”"
    return f"“{style.group(each['first'])}” averaged {gap if size else 'the same as'} {other}."


def certainty(style: Style) -> Iterator[Text]:
    summary = style.data["summary"]
    if not summary["score"]["sd"]["value"]:
        yield Text(
            f"With no spread in the {style.counted}, this class can’t show how much "
            "another would differ."
        )
        return
    text = (
        "Taken over many such classes, the average would probably be "
        f"{style.interval(summary['score']['mean'])} {style.unit}"
    )
    if "known" in summary:
        text += f", or {style.interval(summary['known']['mean'])} items known"
    text += f" (the {style.level} interval)."
    if style.size < FEW:
        text += " With so few examinees, every interval here is rough."
    yield Text(text, "Another class like this one would differ.")


def shape(style: Style) -> Iterator[Text]:
    fits = [fit for fit in style.report.fits if fit.converged]
    if style.size < FEW or not fits:
        return
    good = [fit for fit in fits if fit.describes(style.report.histogram)]
    best = fits[0].mean_log_likelihood
    close = [
        FAMILY_NAMES[fit.family]
        for fit in good
        if (best - fit.mean_log_likelihood) * style.size < CLEAR_LEAD
    ]
    if not close:
        yield Text(
            "Go by the histogram.",
            "Even the best of the four shapes tried doesn’t describe the scores closely.",
        )
    elif "Normal" in close:
        text = (
            "The scores don’t clearly depart from it, and no other shape with a finite fit does "
            "clearly better."
        )
        yield Text(text, "A bell curve (the Normal) can describe the scores.")
    else:
        yield Text(
            "The scores don’t clearly depart from that.",
            f"Of the four shapes tried, the {' or the '.join(close)} can describe the scores.",
        )


def guessing(style: Style) -> Iterator[Text]:
    # A wrong key makes its right answer look like a trap, and has a finding of its own.
    keyed = [item for item in style.data["items"] if not has_doubtful_key(item)]
    tested = [item for item in keyed if item["p_value"] is not None]
    if not tested:
        return
    left_out = ""
    if len(keyed) < len(style.data["items"]):
        left_out = " Items with a doubtful key aren’t counted."
    uneven = [item for item in tested if "unequal_wrong_choices" in item["flags"]]
    if not uneven:
        yield Text(
            f"That fits blind guessing, though a small class can hide a difference.{left_out}",
            "No item has wrong choices that are clearly unequal in popularity.",
        )
        return
    worst = max(uneven, key=lambda item: item["effect_size"] or 0)
    text = f"The most unequal is {worst['item']}"
    if worst["versions"]:
        text += f" in {next(iter(worst['versions']))}"
    if choice := worst["dominant_wrong"]:
        wrong = sum(worst["counts"].values()) - number_right(worst)
        text += f", where {choice} drew {worst['counts'][choice]:,} of {wrong:,} wrong answers"
    text += (
        f".{left_out} That alone is no reason to change an item. But the score assumes blind "
        "guesses, so take “known” as approximate."
    )
    yield Text(
        wording.visible(text),
        f"On {len(uneven)} of {counted(len(tested), 'item')} tested, some wrong choices are "
        "clearly more popular than others.",
    )
    if cases := style.data["what_if"]:
        yield Text(
            "Suppose that each right answer drew as many guessers as the least popular wrong "
            f"choice: the class would have known {_outcome(cases['least'])}. With as many as the "
            f"most popular: {_outcome(cases['most'])}. These are examples, not limits.",
            "How much could that matter?",
        )


def _outcome(case: WhatIf) -> str:
    passing = "" if case["passed"] is None else f", and {case['passed']:,} would pass"
    return f"{fixed(case['known'], 1)} items on average{passing}"


def has_doubtful_key(item: ItemFigures) -> bool:
    return bool(item["suggested_key"] or item["suspect_versions"])


def reliability(style: Style) -> Iterator[Text]:
    kr20, sem = style.data["kr20"], style.data["sem"]
    if style.size < FEW:  # Three examinees can give −13.
        return
    if kr20 is not None and kr20 > 0:
        yield Text(
            "At 1, another test like it would put the examinees in the same order; at 0, their "
            "order would be luck.",
            f"The test’s reliability is {fixed(kr20, 2)}.",
        )
    elif kr20 is not None:
        yield Text(
            "Their numbers right differ no more than luck would make them.",
            "The test doesn’t tell these examinees apart.",
        )
    if sem is not None:
        yield Text(
            "Averaged over the class, that is how far luck and the choice of items move a result "
            "from the examinee’s usual level.",
            f"A result is typically off by about {fixed(sem, 1)} right answers.",
        )
