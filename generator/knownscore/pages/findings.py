"""A report's findings in plain sentences, and how it writes its numbers."""

from collections.abc import Iterator
from fractions import Fraction

from knownscore.analysis.figures import Difference, Interval, number_right
from knownscore.analysis.groups import THE_REST
from knownscore.analysis.report import Report
from knownscore.errors import counted
from knownscore.model.numbers import rounded
from knownscore.pages import wording
from knownscore.pages.facts import verdict_notes
from knownscore.render.document import Text
from knownscore.scoring.correction import correction_text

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
        self.size = self.data["examinees"]
        self.unit = "right" if report.scores else "points"
        self.measure = "Number right" if report.scores else "Points"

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
        """`section 2`, where the name alone would read as a number."""
        by = wording.visible(self.data["settings"]["by"])
        return f"{by} {wording.visible(name)}" if len(name) < 3 else wording.visible(name)


FEW = 15  # the smallest class for which the intervals' coverage has been measured
MOST_NAMED, MOST_CONCERNS = 3, 5
CLEAR_LEAD = 2  # in log-likelihood: the usual threshold for preferring one fit


def passes(style: Style) -> Iterator[Text]:
    scores, passed = style.report.scores, style.data["passed"]
    if scores and passed is not None:
        lead = (
            f"{passed:,} of {style.size:,} passed "
            f"({wording.percent(Fraction(passed, style.size))})."
        )
        yield Text(verdict_notes(scores, brief=True)[0].whole, lead)
    if correction := style.data["correction"]:
        yield Text(wording.visible(correction_text(correction)))


def level(style: Style) -> Iterator[Text]:
    data, size = style.data, style.size
    score, maximum = data["summary"]["score"], f"{data['settings']['maximum']:g}"
    mean = f"{style.number(score['mean']['value'])} {style.unit} out of {maximum}"
    parts = []
    if score["sd"]["value"]:
        lead = f"The {size:,} examinees averaged {mean}."
        parts.append(
            f"The median is {style.number(score['median']['value'])} and the standard deviation "
            f"{style.number(score['sd']['value'])}."
        )
    else:
        lead = f"{'The one examinee' if size == 1 else f'All {size:,} examinees'} had {mean}."
    if known := data["summary"].get("known"):
        average = " on average" if size > 1 else ""
        parts.append(
            f"Allowing for lucky guesses, they knew about {style.number(known['mean']['value'])} "
            f"items{average}."
        )
    if data["not_scored"]:
        parts.append(
            f"These figures leave out {counted(data['not_scored'], 'row')} without a score."
        )
    yield Text(" ".join(parts), lead)


def near_the_line(style: Style) -> Iterator[Text]:
    sem, border = style.data["sem"], style.data["borderline"]
    if sem is None:
        return
    rough = "" if style.data["items"] else "about "
    lead = f"The standard error of measurement is {rough}{fixed(sem, 1)} right."
    text = (
        "Another test of the same kind would typically move an examinee’s number right that far "
        "from their own usual level."
    )
    if border and border["near"] is not None:
        near, passed = border["near"], border["near_passed"] or 0
        text += f" Within that of the pass line: {counted(near, 'examinee')}"
        text += f", of whom {passed:,} passed and {near - passed:,} failed." if near else "."
    yield Text(text, lead)


def concerns(style: Style) -> Iterator[Text]:
    items, found = {item["item"]: item for item in style.data["items"]}, style.data["look_first"]
    for concern in found[:MOST_CONCERNS]:
        item = items[concern["item"]]
        first, *others = [f"{own} in {each}" for each, own in item["versions"].items()] or [
            item["item"]
        ]
        name = wording.visible(f"{first} ({', '.join(others)})" if others else first)
        share, r = wording.percent(item["share_right"]), item["item_total_correlation"]
        right = number_right(item)
        if rival := item["suggested_key"]:
            text = (
                f"It is keyed {item['key']}, but {rival} is preferred when abler examinees count "
                f"for more: {item['counts'][rival]:,} chose it, and {right:,} the key. Check the "
                f"key, and whether {rival} is a trap."
            )
        elif concern["reason"] == "outvoted":
            choice = item["dominant_wrong"] or ""
            text = (
                f"{item['counts'][choice]:,} chose {choice}, and only {right:,} the key, "
                f"{item['key']}. Check the key, and whether {choice} is a trap."
            )
        elif concern["reason"] == "unanswered":
            text = "Nobody answered it. Check that it was on the paper, and void it if not."
        elif concern["reason"] == "below_chance":
            text = (
                f"Only {share} had it right, fewer than blind guessing would give. Check its "
                "wording."
            )
        else:
            how = (
                "did worse on the rest of the test"
                if (r or 0) < 0
                else "did hardly better on the rest of the test"
            )
            text = (
                f"Those who had it right ({share}) {how}: the correlation is {fixed(r, 2)}. Check "
                "its wording and its key."
            )
        yield Text(wording.visible(text), f"{name}.")
    if found[MOST_CONCERNS:]:
        yield Text(f"The table of items marks {len(found) - MOST_CONCERNS:,} more.")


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
        largest = "The largest one tested is this. " if len(tested) > 1 else ""
        text = (
            f"{largest}{_difference(style, ranked[0])} This doesn’t show that the groups are equal."
        )
        yield Text(text, "No difference between groups is clearly more than chance.")


def _difference(style: Style, each: Difference) -> str:
    size = each["difference"]
    gap = f"{style.number(abs(size))} {'above' if size > 0 else 'below'}" if size else "equal to"
    other = "the rest" if each["second"] == THE_REST else f"“{style.group(each['second'])}”"
    interval = (
        ""
        if each["low"] is None
        else f"{style.level} interval for the difference {style.interval(each)}; "
    )
    p, adjusted = p_value(each["p_adjusted"]), "adjusted " if style.data["comparisons"][1:] else ""
    return (
        f"The mean {style.compared} of “{style.group(each['first'])}” is {gap} that of {other} "
        f"({interval}{adjusted}p {'< ' + p[1:] if p[0] == '<' else '= ' + p})."
    )


def certainty(style: Style) -> Iterator[Text]:
    summary = style.data["summary"]
    if not summary["score"]["sd"]["value"]:
        yield Text(
            f"With no spread in the {style.counted}, this class can’t show how much "
            "another would differ."
        )
        return
    text = (
        f"The {style.level} interval for the mean {style.counted} is "
        f"{style.interval(summary['score']['mean'])}"
    )
    if "known" in summary:
        text += f", and for the mean number known {style.interval(summary['known']['mean'])}"
    rough = " With so few examinees, every interval here is rough." if style.size < FEW else ""
    yield Text(f"{text}.{rough}", "Another class like this one would differ.")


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
    keyed = [item for item in style.data["items"] if not item["suggested_key"]]
    tested = [item for item in keyed if item["p_value"] is not None]
    among = " Items with a doubtful key aren’t counted." * (len(keyed) < len(style.data["items"]))
    uneven = [item for item in tested if "unequal_wrong_choices" in item["flags"]]
    if not uneven:
        if tested:
            text = (
                "That is what blind guessing predicts, though a small class can hide a real effect."
            )
            yield Text(
                text + among, "No item has wrong choices that are clearly unequal in popularity."
            )
        return
    worst = max(uneven, key=lambda item: item["effect_size"] or 0)
    version = "".join(f" in {each}" for each in list(worst["versions"])[:1])
    text = (
        f"The most unequal is {worst['item']}{version}, with w = {fixed(worst['effect_size'], 2)} "
        "(0.1 is small, 0.5 large)"
    )
    if choice := worst["dominant_wrong"]:
        wrong = sum(worst["counts"].values()) - number_right(worst)
        text += f": choice {choice} drew {worst['counts'][choice]:,} of {wrong:,} wrong answers"
    yield Text(
        wording.visible(
            f"{text}.{among} The score assumes blind guesses, so take “known” as approximate."
        ),
        f"On {len(uneven)} of {counted(len(tested), 'item')} tested, some wrong choices are "
        "clearly more popular than others.",
    )
    if cases := style.data["what_if"]:
        least, most = cases["least"], cases["most"]
        passing = (
            ""
            if least["passed"] is None
            else f" The number who pass would be {least['passed']:,} and {most['passed']:,}."
        )
        yield Text(
            "If each key drew guessers like its least popular wrong choice, the mean number "
            f"known would be {fixed(least['known'], 1)} instead of "
            f"{fixed(style.data['summary']['known']['mean']['value'], 1)}; like its most popular "
            f"one, {fixed(most['known'], 1)}.{passing} This is a what-if, not a bound.",
            "How much could that matter?",
        )


def reliability(style: Style) -> Iterator[Text]:
    if (kr20 := style.data["kr20"]) is not None:
        text = "It can be at most 1; decisions about individuals usually call for 0.8 or more."
        yield Text(text, f"The test’s reliability (KR-20) is {fixed(kr20, 2)}.")
