"""The first page of a report: who passed, the grades, how sure the verdicts are, and what to do."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import count, pairwise
from math import ceil, floor

import numpy as np

from knownscore.analysis.figures import TINY
from knownscore.errors import counted
from knownscore.model.standards import Scale
from knownscore.pages import findings, plots, wording
from knownscore.pages.facts import verdict_notes
from knownscore.pages.findings import FEW, Style, fixed
from knownscore.reading.sitting import not_scored
from knownscore.render.document import Block, Bullets, Figure, Heading, Table, Text
from knownscore.scoring.correction import correction_text
from knownscore.scoring.scores import Scores

MOST_CONCERNS = 4  # More wouldn't fit, and follow on the next page.
MOST_BESIDE_HISTOGRAM = 2  # of items to look at, the grades and a correction
MOST_GRADE_COLUMNS = 12
SMALL_CLASS = 100  # In a smaller one, the checks often miss a wrong key.
RELIABLE = 0.8  # the usual floor for decisions about individuals


def for_the_board(style: Style) -> Iterator[Block]:
    scores, passed = style.report.scores, style.data["passed"]
    if scores and passed is not None:
        share = wording.percent(Fraction(passed, style.size))
        lead = f"{passed:,} of {style.size:,} passed ({share})."
        yield Heading("Who passed")
        yield Text(verdict_notes(scores)[0].whole, lead)
    else:
        yield Heading("The scores")
    if correction := style.data["correction"]:
        yield Text(wording.visible(correction_text(correction)))
    yield _average(style)
    if not _is_crowded(style):
        yield _histogram(style)
    if scores:
        yield from _grades(style)
        yield from _how_sure(style, scores)
        yield from _what_to_do(style)


def overflow(style: Style) -> Iterator[Block]:
    """What page one has no room for."""
    if more := style.data["look_first"][MOST_CONCERNS:]:
        yield Heading("More items to look at")
        yield Bullets(findings.concerns(style, more))
    if _is_crowded(style):
        yield Heading("The scores")
        yield _histogram(style)


def _is_crowded(style: Style) -> bool:
    data = style.data
    extras = len(data["look_first"]) + bool(data["grades"]) + bool(data["correction"])
    return extras > MOST_BESIDE_HISTOGRAM


def _average(style: Style) -> Text:
    summary, size = style.data["summary"], style.size
    if summary["score"]["sd"]["value"]:
        who = f"The {size:,} examinees averaged"
    else:
        who = "The one examinee had" if size == 1 else f"All {size:,} examinees had"
    mean, maximum = summary["score"]["mean"]["value"], style.data["settings"]["maximum"]
    text = f"{who} {style.number(mean)} {style.unit} out of {maximum:g}."
    if "known" in summary:
        known = style.number(summary["known"]["mean"]["value"])
        text += f" Allowing for lucky guesses, they knew about {known} items"
        text += " on average." if size > 1 else "."
    if left_out := style.data["not_scored"]:
        scores = style.report.scores
        kinds = f": {not_scored(scores.sitting.status)}" if scores else ""
        text += f" These figures leave out {counted(left_out, 'row')} without a score{kinds}."
    return Text(text)


def _histogram(style: Style) -> Figure:
    report, scores, settings = style.report, style.report.scores, style.data["settings"]
    caption = f"How many examinees had each {'number right' if scores else 'score'}."
    passing = mark = None
    if scores and scores.passed is not None:
        right = scores.cases.of_examinees("n_correct", int)
        passing = np.bincount(right[scores.passed], minlength=len(report.histogram))
        mark = settings["pass_mark"]
        if mark is not None and scores.blanks == "skip":
            caption += " The line is for those who attempted every item."
    maximum = settings["maximum"]
    draw = partial(plots.histogram, report.histogram, passing, mark, maximum, style.measure)
    return Figure(draw, caption)


def _grades(style: Style) -> Iterator[Block]:
    counts, settings = style.data["grades"], style.report.settings
    if not settings.grades:
        return
    yield Heading("Grades")
    yield Text(wording.visible(wording.grades(settings)))
    if isinstance(settings.grades, Scale):
        counts = _by_whole_grades(settings.grades, counts)
    names = list(counts)
    for start in range(0, len(names), MOST_GRADE_COLUMNS):
        head = names[start : start + MOST_GRADE_COLUMNS]
        row = ["Examinees", *(f"{counts[name]:,}" for name in head)]
        yield Table(["Grade", *head], [row], frozenset({0}), key=None)


def _by_whole_grades(scale: Scale, counts: dict[str, int]) -> dict[str, int]:
    """The whole scale, worst first, in ranges that never hold both a pass and a fail."""
    least, most = sorted((scale.lowest, scale.highest))
    widths = (factor * 10**power for power in count() for factor in (1, 2, 5))
    width = next(each for each in widths if most - least <= each * (MOST_GRADE_COLUMNS - 2))
    is_rising = scale.highest > scale.lowest
    # A range is known by its worst grade, in steps from the pass grade.
    starts = {0, int(scale.steps_to(scale.lowest)), int(scale.steps_to(scale.highest)) + 1}
    for multiple in range(floor(least / width) + 1, floor(most / width) + 1):
        steps = scale.steps_to(Fraction(multiple * width))
        starts.add(ceil(steps) if is_rising else floor(steps) + 1)
    by_steps = {scale.merit(name): each for name, each in counts.items()}
    found = {}
    for start, end in pairwise(sorted(starts)):
        ends = sorted({scale.name(start), scale.name(end - 1)}, key=Fraction)
        name = (" to " if least < 0 else "–").join(map(wording.signed, ends))
        found[name] = sum(each for steps, each in by_steps.items() if start <= steps < end)
    return found


def _how_sure(style: Style, scores: Scores) -> Iterator[Block]:
    if not (border := style.data["borderline"]):
        return
    yield Heading("How sure the verdicts are")
    if reach := border["reach"]:
        near, passed = border["near"] or 0, border["near_passed"] or 0
        lead = "No verdict is close."
        text = (
            "Near the pass mark, luck and the choice of items typically move a result by about "
            f"{counted(reach, 'right answer')}. That much would change "
        )
        if near:
            lead = (
                f"It was close for {counted(near, 'examinee')}: {passed:,} passed and "
                f"{near - passed:,} failed."
            )
        yield Text(text + ("their verdict." if near else "nobody’s."), lead)
    mark, head, row = style.data["settings"]["pass_mark"], ["With a pass mark"], ["Would pass"]
    has_one_mark = mark is not None and scores.blanks != "skip" and not scores.originals
    for each in border["would_pass"]:
        offset, passed = each["offset"], each["passed"]
        if not offset:
            head.append("as set")
        elif not has_one_mark:
            head.append(f"{abs(offset)} {'higher' if offset > 0 else 'lower'}")
        elif 0 <= mark + offset <= scores.exam.items:
            head.append(f"of {mark + offset}")
        else:
            continue
        row.append(f"{passed:,} ({wording.percent(Fraction(passed, style.size))})")
    yield Table(head, [row], frozenset({0}), key=head.index("as set"))
    yield Text("The standard is set before the exam, and a pass rate is no reason to move it.")


def _what_to_do(style: Style) -> Iterator[Block]:
    yield Heading("What to do")
    concerns = style.data["look_first"]
    tasks = findings.concerns(style, concerns[:MOST_CONCERNS])
    if more := len(concerns[MOST_CONCERNS:]):
        tasks.append(Text(f"The next page has {counted(more, 'more item')} to look at."))
    tasks += _too_short(style)
    if not style.data["items"]:
        checked = "The items weren’t checked, as only totals were read."
    elif style.size < TINY:
        checked = "There are too few examinees to check the items."
    else:
        checked = "No item has a doubtful key, or stands out in the other checks."
        if style.size < SMALL_CLASS:
            checked += " A class this small can hide a fault."
    if not tasks:
        yield Text(checked, "Nothing.")
        return
    yield Bullets(tasks)
    if not concerns:
        yield Text(checked)
    elif any(concern["passed_without"] is not None for concern in concerns):
        yield Text(
            f"Each count is for changing that one item. {_how_to_correct(style)}", small=True
        )


def _too_short(style: Style) -> Iterator[Text]:
    kr20, kr21 = style.data["kr20"], style.data["kr21"]
    value = kr21 if kr20 is None else kr20
    if value is None or round(wording.intended(value), 2) >= wording.intended(RELIABLE):
        return
    is_rough = kr20 is None or style.size < FEW
    # A wrong key lowers the reliability too.
    is_sure = not is_rough and not any(map(findings.has_doubtful_key, style.data["items"]))
    yield Text(
        f"Its reliability in this class is {'roughly ' if is_rough else ''}{fixed(value, 2)}, and "
        f"such decisions usually call for {RELIABLE} or more. Weigh other evidence in close cases.",
        f"The test {'is' if is_sure else 'may be'} too short to decide about individuals.",
    )


def _how_to_correct(style: Style) -> str:
    """The way that analysis/voiding.py assumes."""
    scores, origins = style.report.scores, style.report.record.origins
    if "key" not in origins:
        return "To drop it, leave its column out of --marks. Someone can lose a pass by that."
    is_pooled = any(item["versions"] for item in style.data["items"])
    if not is_pooled and scores and len(scores.sitting.parts) > 1:
        return "It is for that version alone, but a correction belongs in every version’s key."
    change = "Write its right answer, or void to drop it,"
    if "original_key" in origins:
        return f"{change} in the corrected key, and keep the same --original-key."
    return f"{change} in a copy of the key. Give the old key as --original-key, and nobody loses."
