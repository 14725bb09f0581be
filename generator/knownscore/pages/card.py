"""One test with all its columns: a card on paper, or its rows in a terminal."""

from collections.abc import Sequence
from functools import partial
from math import ceil

from knownscore.errors import counted, listing
from knownscore.model.columns import Columns, Scorer
from knownscore.model.exam import Exam
from knownscore.model.passing import pass_mark
from knownscore.model.settings import Settings
from knownscore.pages import wording
from knownscore.pages.box import box, test_key
from knownscore.render import shelving
from knownscore.render.document import (
    Beside,
    Block,
    Document,
    Figure,
    Heading,
    Page,
    Panel,
    Table,
    Text,
)
from knownscore.render.shelving import Type

TYPES = [Type(13, 18, 7), Type(12, 15, 6), Type(11, 13.5, 5), Type(10, 11.5, 4), Type(9, 10, 3)]
HEAD_LETTER = 3.7
HEAD_LINES = 3  # two for the column heads, one for the pass line
TITLE_HEIGHT, PLOT_HEIGHT, LINE_HEIGHT = 62, 125, 11.8  # in points
LINE_BESIDE_PLOT, WIDE_LINE = 74, 105  # in characters


def card(exam: Exam, columns: Columns, settings: Settings) -> Document:
    from knownscore.pages import plots  # late: `lookup` in a terminal must not wait for NumPy

    marks, name = Scorer(exam, settings).pass_marks, wording.test_name(exam)
    table = score_table(columns, settings)
    if settings.grades and marks:
        # A conversion table to pin up: only what leads from the number right to the grade.
        table = table.only(
            "Right", "Classical\nscore" if settings.pass_rule == "classical" else "Known", "Grade"
        )
        texts = [wording.pass_marks(marks, settings, brief=True), Text(wording.grading(settings))]
        opening: list[Block] = [*texts]
        height = sum(ceil(len(t.whole) / WIDE_LINE) + 0.7 for t in texts) * (LINE_HEIGHT + 2)
    else:
        texts = [_how_to_read(columns, settings)]
        if marks:
            texts.append(wording.pass_marks(marks, settings))
        plot = partial(plots.card, columns, marks.standard if marks else None)
        opening = [Beside(texts, Figure(plot, "Known against right, with the interval."))]
        height = max(
            PLOT_HEIGHT,
            sum(ceil(len(t.whole) / LINE_BESIDE_PLOT) + 0.5 for t in texts) * LINE_HEIGHT,
        )
    subtitle = name if settings.prior.is_uniform else f"{name}. {wording.prior_name(settings)}"
    taken = TITLE_HEIGHT + 15 * (len(subtitle) // 95) + height
    type_, across, width, sheets = _fit(table, shelving.HEIGHT - taken, 4 if settings.grades else 3)
    mark = marks.mark if marks else None
    pages: list[Page] = []
    for parts in sheets:
        panels = [
            Panel(
                table.head,
                table.rows[part.start : part.stop],
                pass_row=mark - part.start if mark is not None and mark in part else None,
                tests=["", test_key(exam), *[""] * (len(table.head) - 2)],
            )
            for part in parts
        ]
        guide = f"{wording.span(parts[0][0], parts[-1][-1])} right" if len(sheets) > 1 else ""
        pages.append(Page([*([] if pages else opening), type_.shelf(panels, across, width)], guide))
    if len(pages) > shelving.PAGES_WITHOUT_CONTENTS:
        pages.append(Page(list(shelving.contents(pages, 1))))
    foot = wording.foot(settings, chances=not settings.grades)
    if len(pages) > 1:
        passing_mark = "" if mark is None else f" Pass mark: {mark} right (see page 1)."
        foot = f"{counted(exam.items, 'item') if exam.is_mix else name}.{passing_mark} {foot}"
    title = (
        "Grades, from the number right" if settings.grades else "Items known, from the number right"
    )
    return Document(title, subtitle, foot, pages, partial(box, [exam], [columns], settings, exam))


def _how_to_read(columns: Columns, settings: Settings) -> Text:
    x = ceil(0.7 * columns["n_correct"][-1])
    return Text(
        f"Find the number right and read across: {x} right means about {columns['known'][x]} items "
        f"known, and with at least {wording.level(settings)} probability from "
        f"{columns['known_low'][x]} to {columns['known_high'][x]} (the grey band). {wording.LUCK} "
        "Even a perfect paper may hold a lucky guess.",
        "How to read it.",
    )


def _fit(table: Table, room: float, most_across: int) -> tuple[Type, int, float, list[list[range]]]:
    """The largest type that puts every row on the first sheet; else the smallest, on several."""
    rows = range(len(table.rows))
    for type_ in TYPES:
        width = _width(table, type_)
        across, length = (
            shelving.how_many_across(width, most_across),
            type_.rows_in(room, HEAD_LINES),
        )
        needed = len(shelving.cut(rows, length))
        if needed <= across and width <= shelving.WIDTH:
            even = 5 * ceil((len(rows) - 1) / needed / 5)
            return type_, needed, width, [shelving.cut(rows, even)]
    first = shelving.cut(rows, length)[:across]
    rest = rows[first[-1].stop :]
    later = shelving.cut(rest, type_.rows_in(shelving.HEIGHT, HEAD_LINES)) if rest else []
    sheets = [first, *(later[i : i + across] for i in range(0, len(later), across))]
    return type_, across, width, sheets


def _width(table: Table, type_: Type) -> float:
    """The least that a panel needs. Its heads are in 9 pt, whatever the type."""
    columns = zip(table.head, zip(*table.rows, strict=True), strict=True)
    return sum(
        max(type_.width([max(map(len, cells))]), HEAD_LETTER * max(map(len, name.split("\n"))) + 4)
        for name, cells in columns
    ) - type_.width([0])


def screen(exams: Sequence[Exam], tests: Sequence[Columns], settings: Settings) -> list[Block]:
    blocks: list[Block] = []
    for exam, columns in zip(exams, tests, strict=True):
        after = {}
        if "passed" in columns:
            after["Result"] = ["pass" if passed else "fail" for passed in columns["passed"]]
        if "known_exact" in columns:
            after["Exactly"] = columns["known_exact"]
        blocks += [
            Heading(wording.test_name(exam)),
            widened(score_table(columns, settings), {}, after),
        ]
        if marks := Scorer(exam, settings).pass_marks:
            blocks.append(wording.pass_marks(marks, settings))
    return [
        *blocks,
        Text(f"{wording.grading(settings)} {wording.foot(settings, chances=True)}".strip()),
    ]


def unpassable(exams: Sequence[Exam], settings: Settings) -> list[str]:
    """A plain word on the tests that nobody can pass. Data shows just a null."""
    scorers = (Scorer(exam, settings) for exam in exams)
    names = [
        wording.test_name(s.exam)
        for s in scorers
        if s.standard and pass_mark(s.posterior, s.standard) is None
    ]
    reason = f"Not even a perfect paper meets the standard of {settings.standard}"
    return [f"No score can pass on {listing(names, 3)}. {reason}."] if names else []


def score_table(columns: Columns, settings: Settings) -> Table:
    """`columns` are in the shown form. A row without a score has empty cells."""
    shown = {
        "Right": columns["n_correct"],
        "Blank": columns.get("n_blank"),
        "Known": columns["known"],
        f"{wording.level(settings)}\ninterval": [
            None if low is None else wording.span(low, high)
            for low, high in zip(columns["known_low"], columns["known_high"], strict=True)
        ],
        "Classical\nscore": [each and wording.signed(each) for each in columns["formula_score"]],
        "Knew\nenough": columns.get("p_meets_standard"),
        "Grade": columns.get("grade"),
    }
    present = {name: cells for name, cells in shown.items() if cells is not None}
    rows = zip(*present.values(), strict=True)
    return Table(list(present), [["" if c is None else str(c) for c in row] for row in rows])


def widened(table: Table, before: dict[str, list[str]], after: dict[str, list[str]]) -> Table:
    """The table with columns of text on either side."""
    head = [*before, *table.head, *after]
    sides = list(zip(*before.values(), *after.values(), table.rows, strict=True))
    rows = [[*side[: len(before)], *side[-1], *side[len(before) : -1]] for side in sides]
    words = frozenset({*range(len(before)), *range(len(head) - len(after), len(head))})
    return Table(head, rows, words, len(before) + table.head.index("Known"))
