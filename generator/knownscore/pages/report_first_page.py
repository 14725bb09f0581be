"""The first page of a report: what an exam board must decide on."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import groupby

import numpy as np

from knownscore.model.standards import Scale
from knownscore.pages import findings, plots, wording
from knownscore.pages.findings import Style
from knownscore.render.document import Block, Bullets, Figure, Heading, Table, Text

MOST_GRADE_COLUMNS, SMALL_CLASS = 8, 100


def for_the_board(style: Style) -> Iterator[Block]:
    yield from findings.passes(style)
    yield from findings.level(style)
    yield _histogram(style)
    yield from _grades(style)
    yield from _other_marks(style)
    yield from findings.near_the_line(style)
    if not style.data["items"]:
        yield from findings.group_differences(style)
    elif concerns := list(findings.concerns(style)):
        yield Heading("Look first at these items")
        yield Bullets(concerns)
    else:
        few = " A class this small can hide a fault." if style.size < SMALL_CLASS else ""
        yield Text(
            f"None has a doubtful key, or stands out in the other checks.{few}",
            "No item needs a first look.",
        )


def _histogram(style: Style) -> Figure:
    report, scores = style.report, style.report.scores
    passing, mark, caption = (
        None,
        None,
        f"How many examinees had each {'number right' if scores else 'score'}.",
    )
    if scores and scores.passed is not None:
        right = scores.cases.of_examinees("n_correct", int)
        passing, mark = (
            np.bincount(right[scores.passed], minlength=len(report.histogram)),
            style.data["settings"]["pass_mark"],
        )
        if mark is not None and scores.blanks == "skip":
            caption += (
                " The line is for those who attempted every item; others have marks of their own."
            )
    draw = partial(
        plots.histogram,
        report.histogram,
        passing,
        mark,
        style.data["settings"]["maximum"],
        style.measure,
    )
    return Figure(draw, caption)


def _grades(style: Style) -> Iterator[Block]:
    counts, scale = style.data["grades"], style.report.settings.grades
    columns = [[name] for name in counts]
    if isinstance(scale, Scale):  # gather neighbours, but never a pass with a fail
        for width in (factor * 10**power for power in range(12) for factor in (1, 2, 5)):
            if len(columns) > MOST_GRADE_COLUMNS:
                ranks = {name: scale.steps_to(Fraction(name)) // width for name in counts}
                columns = [list(names) for _, names in groupby(counts, ranks.get)]
    for start in range(0, len(columns), MOST_GRADE_COLUMNS + 4):
        part = columns[start : start + MOST_GRADE_COLUMNS + 4]
        head = [wording.span(names[0], names[-1]) if names[1:] else names[0] for names in part]
        totals = [f"{sum(counts[name] for name in names):,}" for names in part]
        yield Table(["Grade", *head], [["Examinees", *totals]], frozenset({0}), key=None)


def _other_marks(style: Style) -> Iterator[Block]:
    border, scores = style.data["borderline"], style.report.scores
    if not border or not scores:
        return
    mark, n = style.data["settings"]["pass_mark"], scores.exam.items
    is_one_mark = mark is not None and scores.blanks != "skip"
    shown = [
        each for each in border["would_pass"] if not is_one_mark or 0 <= mark + each["offset"] <= n
    ]

    def name(offset: int) -> str:
        if is_one_mark:
            return f"{mark + offset}" + ("" if offset else " (as set)")
        return f"{abs(offset)} {'higher' if offset > 0 else 'lower'}" if offset else "as set"

    head = ["If the pass mark were", *(name(each["offset"]) for each in shown)]
    cells = [
        f"{each['passed']:,} ({wording.percent(Fraction(each['passed'], style.size))})"
        for each in shown
    ]
    key = 1 + [each["offset"] for each in shown].index(0)
    yield Table(head, [["So many would pass", *cells]], frozenset({0}), key=key)
