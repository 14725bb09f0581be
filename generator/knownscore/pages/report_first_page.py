"""The first page of a report: who passed, the grades, how sure the verdicts are, and what to do."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import count, pairwise
from math import ceil, floor

import numpy as np

from knownscore.errors import and_list, counted
from knownscore.model.standards import Scale
from knownscore.pages import plots, wording
from knownscore.pages.facts import verdict_notes
from knownscore.pages.findings import Style, who_is_close
from knownscore.pages.what_to_do import what_to_do
from knownscore.reading.cells import Status
from knownscore.render.document import Block, Figure, Heading, Table, Text
from knownscore.scoring.correction import correction_text
from knownscore.scoring.scores import Scores

MOST_GRADE_COLUMNS = 12
LEFT_OUT = {
    Status.absent: ("examinee", "who was absent", "who were absent"),
    Status.excused: ("examinee", "who was excused", "who were excused"),
    Status.no_answers: ("examinee", "who gave no answers", "who gave no answers"),
    Status.pending: ("paper", "that isn’t marked yet", "that aren’t marked yet"),
    Status.check_version: ("paper", "whose version is unclear", "whose versions are unclear"),
    Status.superseded: ("attempt", "that doesn’t count", "that don’t count"),
}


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
    rest: list[Block] = []
    if scores:
        rest = [*_grades(style), *_how_sure(style, scores), *what_to_do(style, scores)]
    yield replace(_histogram(style), yields_to=len(rest))
    yield from rest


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
    if style.data["not_scored"]:
        text += f" These figures leave out {and_list(list(_left_out(style)))}."
    return Text(text)


def _left_out(style: Style) -> Iterator[str]:
    if not (scores := style.report.scores):
        yield f"{counted(style.data['not_scored'], 'examinee')} without a score"
        return
    for status, (noun, one, several) in LEFT_OUT.items():
        if number := int((scores.sitting.status == status).sum()):
            yield f"{counted(number, noun)} {one if number == 1 else several}"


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
        if mark is not None and passing[:mark].any() and scores.originals:
            caption += " An earlier key can pass someone under the pass mark."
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
                f"It was close for {near:,} of {style.size:,}, {who_is_close(style, border)}: "
                f"{passed:,} passed and {near - passed:,} failed."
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
