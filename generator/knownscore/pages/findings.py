"""A report's findings in plain sentences, and how it writes its numbers."""

from collections.abc import Iterator
from statistics import median
from typing import Any

from knownscore.analysis.figures import Interval
from knownscore.analysis.report import Report
from knownscore.errors import counted, listing
from knownscore.model.numbers import rounded
from knownscore.pages import wording
from knownscore.pages.facts import verdict_notes
from knownscore.render.document import Text

MOST_DIGITS = 6  # a report's figures are doubles, and more decimals would claim too much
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
        self.unit = "right" if report.scores else "points"
        self.measure = "Number right" if report.scores else "Points"

    def number(self, value: float | None) -> str:
        return fixed(value, self.digits)

    def interval(self, of: Interval) -> str:
        return (
            "–" if of["low"] is None else f"{self.number(of['low'])} to {self.number(of['high'])}"
        )

    def group(self, name: str) -> str:
        """`section 2`, where the name alone would read as a number."""
        by = wording.visible(self.data["settings"]["by"])
        return f"{by} {wording.visible(name)}" if len(name) < 3 else wording.visible(name)


FEW = 15  # the smallest class for which the intervals' coverage has been measured
MOST_NAMED = 3
CLEAR_LEAD = 2  # in log-likelihood: the usual threshold for preferring one fit


def findings(style: Style) -> list[Text]:
    parts = (_level, _passes, _keys, _groups, _shape, _items)
    return [finding for part in parts for finding in part(style)]


def _level(style: Style) -> Iterator[Text]:
    data, size = style.data, style.data["examinees"]
    score, maximum = data["summary"]["score"], f"{data['settings']['maximum']:g}"
    mean = f"{style.number(score['mean']['value'])} {style.unit} out of {maximum}"
    if size == 1 or not score["sd"]["value"]:
        who = "The one examinee" if size == 1 else f"All {size:,} examinees"
        text = "With no spread in the scores, they can’t show how much another class would differ."
        yield Text(text, f"{who} had {mean}.")
    else:
        text = (
            f"The {style.level} interval for the mean is {style.interval(score['mean'])}. The "
            f"median is {style.number(score['median']['value'])} and the standard deviation "
            f"{style.number(score['sd']['value'])}."
        )
        if size < FEW:
            text += " With so few examinees, every interval here is rough."
        yield Text(text, f"The {size:,} examinees averaged {mean}.")
    if known := data["summary"].get("known"):
        text = "The rest of the right answers are put down to lucky guesses."
        if known["sd"]["value"]:
            text = f"The {style.level} interval is {style.interval(known['mean'])}. {text}"
        if blanks := data["settings"]["blanks"]:
            text += f" {wording.BLANKS[blanks]}"
        if not style.report.settings.prior.is_uniform:
            text += f" {wording.prior_name(style.report.settings)}."
        average = " on average" if size > 1 else ""
        yield Text(text, f"They knew about {style.number(known['mean']['value'])} items{average}.")
    if data["not_scored"]:
        yield Text(f"Left out for having no score: {counted(data['not_scored'], 'examinee')}.")


def _passes(style: Style) -> Iterator[Text]:
    scores, passed, size = style.report.scores, style.data["passed"] or 0, style.data["examinees"]
    for marks in verdict_notes(scores)[:1] if scores else ():
        lead = f"{passed:,} of {size:,} passed ({wording.percent(passed / size)})."
        yield Text(marks.whole, lead)


def _keys(style: Style) -> Iterator[Text]:
    suspects = [item for item in style.data["items"] if item["suggested_key"]]
    if suspects:
        details = (
            f"{wording.visible(item['item'])} is keyed {item['key']}, but {item['suggested_key']} "
            "behaves more like the right answer"
            for item in suspects
        )
        yield Text(listing(details, 6) + ".", f"Check the key of {counted(len(suspects), 'item')}.")


def _groups(style: Style) -> Iterator[Text]:
    if not style.data["groups"]:
        return
    tested = [each for each in style.data["comparisons"] if each["p_value"] is not None]
    clear = [each for each in tested if (each["p_adjusted"] or 1) < style.significance]
    ranked = sorted(clear or tested, key=lambda each: -abs(each["difference"]))
    if not tested:
        yield Text("That takes two groups of two or more.", "The groups can’t be compared.")
    elif not clear:
        largest = "The largest is this. " if len(tested) > 1 else ""
        text = (
            f"{largest}{_difference(style, ranked[0])} This doesn’t show that the groups are equal."
        )
        yield Text(text, "No difference between groups is clearly more than chance.")
    else:
        lead = f"{len(clear)} of {len(tested)} comparisons show more than chance would explain."
        if len(tested) == 1:
            lead = "The groups differ by more than chance would explain."
        text = " ".join(_difference(style, each) for each in ranked[:MOST_NAMED])
        yield Text(f"{text} Unless groups were assigned at random, this shows no cause.", lead)


def _difference(style: Style, each: Any) -> str:
    ahead, behind, ends = each["first"], each["second"], each
    if each["difference"] < 0:
        ahead, behind, ends = behind, ahead, {"low": -each["high"], "high": -each["low"]}
    p = p_value(each["p_adjusted"])
    adjusted = "adjusted " if style.data["comparisons"][1:] else ""
    return (
        f"The mean of “{style.group(ahead)}” is {style.number(abs(each['difference']))} above that "
        f"of “{style.group(behind)}” ({style.level} interval {style.interval(ends)}; "
        f"{adjusted}p {'< ' + p[1:] if p[0] == '<' else '= ' + p})."
    )


def _shape(style: Style) -> Iterator[Text]:
    fits, size = style.report.fits, style.data["examinees"]
    if size < FEW or not any(fit.converged for fit in fits):
        return
    best = fits[0].mean_log_likelihood
    close = [fit for fit in fits if (best - fit.mean_log_likelihood) * size < CLEAR_LEAD]
    names = [FAMILY_NAMES[fit.family] for fit in close]
    if "Normal" in names:
        text = "None of the three other shapes that were tried fits clearly better."
        yield Text(text, "A bell curve (the Normal) can describe the scores.")
    else:
        rivals = f" The {wording.and_list(names[1:])} did about as well." if names[1:] else ""
        text = f"Of the four shapes tried, the {names[0]} fits best.{rivals}"
        yield Text(text, "Another shape describes the scores better than a plain bell curve.")


def _items(style: Style) -> Iterator[Text]:
    # A wrong key makes its right answer look like a trap, and has a finding of its own.
    keyed = [item for item in style.data["items"] if not item["suggested_key"]]
    tested = [item for item in keyed if item["p_value"] is not None]
    noun = "other item" if len(keyed) < len(style.data["items"]) else "item"
    uneven = [item for item in tested if "unequal_wrong_choices" in item["flags"]]
    if uneven:
        worst = max(uneven, key=lambda item: item["effect_size"] or 0)
        typical = fixed(median(item["effect_size"] or 0 for item in uneven), 2)
        text = (
            f"Their median effect size is w = {typical} (0.1 is small, 0.5 large). The clearest "
            f"case is {wording.visible(worst['item'])}, with w = {fixed(worst['effect_size'], 2)}"
        )
        if choice := worst["dominant_wrong"]:
            wrong = sum(
                n for label, n in worst["counts"].items() if label not in worst["key"].split("|")
            )
            text += f": choice {choice} drew {worst['counts'][choice]:,} of {wrong:,} wrong answers"
        yield Text(
            f"{text}. The model assumes blind guesses, so take “known” as approximate.",
            f"On {len(uneven)} of {counted(len(tested), noun)} tested, some wrong choices are "
            "clearly more popular than others.",
        )
    elif tested:
        text = "That is what blind guessing predicts, though a small class can hide a real effect."
        yield Text(text, f"No {noun}’s wrong choices are clearly unequal in popularity.")
    if (kr20 := style.data["kr20"]) is not None:
        text = "It can be at most 1; decisions about individuals usually call for 0.8 or more."
        yield Text(text, f"The test’s reliability (KR-20) is {fixed(kr20, 2)}.")
