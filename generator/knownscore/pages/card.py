"""One test with all its columns: a card on paper, or its rows in a terminal."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import ceil

from knownscore.errors import counted, listing
from knownscore.model.columns import Columns, Scorer
from knownscore.model.exam import Exam
from knownscore.model.passing import PassMarks, pass_mark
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

HOW_TO_READ = "How to read a row."
TYPES = [Type(13, 18, 7), Type(12, 15, 6), Type(11, 13.5, 5), Type(10, 11.5, 4), Type(9, 10, 3)]
HEAD_LETTER = 3.7  # the width of a letter in a column's head, in points
HEAD_LINES = 3  # two for the column heads, one for the pass line
TITLE_HEIGHT, PLOT_HEIGHT, LINE_HEIGHT = 62, 125, 11.8  # in points
LINE_BESIDE_PLOT, WIDE_LINE, SUBTITLE_LINE = 74, 105, 95  # in characters
EXAMPLE_SHARE = 0.7  # of the items right, in the row that is read out as an example


def card(exam: Exam, columns: Columns, settings: Settings) -> Document:
    from knownscore.pages import plots  # late: `lookup` in a terminal must not wait for NumPy

    scorer, name = Scorer(exam, settings), wording.test_name(exam)
    marks, table = scorer.pass_marks, score_table(columns, settings)
    texts = [_passing(scorer)] if marks else []
    example = example_row(exam)
    if settings.grades:
        # A conversion table to pin up: only what leads from the number right to the grade.
        judged = "Classical\nscore" if settings.pass_rule == "classical" else "Known"
        table = table.only("Right", judged, "Grade")
        texts += [Text(wording.grades(settings)), _how_to_grade(columns, example, settings)]
        opening: list[Block] = [*texts]
        height = sum(ceil(len(t.whole) / WIDE_LINE) + 0.7 for t in texts) * (LINE_HEIGHT + 2)
    else:
        row = row_in_words(columns, example, exam.items, settings)
        texts += [Text(f"{row} The grey band shows that range.", HOW_TO_READ), Text(legend(table))]
        plot = partial(plots.card, columns, scorer.standard)
        opening = [Beside(texts, Figure(plot, "Known against right, with the interval."))]
        lines = sum(ceil(len(t.whole) / LINE_BESIDE_PLOT) for t in texts) + (len(texts) - 1) / 2
        height = max(PLOT_HEIGHT, lines * LINE_HEIGHT)
    subtitle = name if settings.prior.is_uniform else f"{name}. {wording.prior_name(settings)}"
    taken = TITLE_HEIGHT + 15 * (len(subtitle) // SUBTITLE_LINE) + height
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
    pages[0] = replace(pages[0], foot=_record(marks, settings))
    foot = wording.sentences(
        f"{counted(exam.items, 'item') if exam.is_mix else name}.",
        texts[0].lead if marks else None,
        wording.foot(settings),
    )
    title = (
        "Grades, from the number right" if settings.grades else "Items known, from the number right"
    )
    return Document(title, subtitle, foot, pages, partial(box, [exam], [columns], settings))


def _passing(scorer: Scorer) -> Text:
    """The pass mark and its reason, beside a table that shows the score at that mark."""
    passing = wording.passing(scorer)
    if wording.passes_under_standard(scorer):
        return replace(passing, text=f"{passing.text} {wording.BY_NUMBER_RIGHT}")
    return passing


def example_row(exam: Exam) -> int:
    return ceil(EXAMPLE_SHARE * exam.items)


def row_in_words(columns: Columns, row: int, items: int, settings: Settings) -> str:
    right, low, high = (columns[name][row] for name in ("n_correct", "known_low", "known_high"))
    score = wording.score(right, items, columns["known"][row])
    return f"{score} {wording.interval(right, low, high, settings)}"


def legend(table: Table) -> str:
    """What the columns mean that `row_in_words` leaves out."""
    meanings = {"Classical\nscore": wording.CLASSICAL, "Knew\nenough": wording.ENOUGH}
    return wording.sentences(*(meanings.get(name) for name in table.head))


def _how_to_grade(columns: Columns, right: int, settings: Settings) -> Text:
    items = columns["n_correct"][-1]
    score = wording.score(right, items, columns["known"][right])
    if settings.pass_rule == "classical":
        classical = wording.signed(columns["formula_score"][right])
        score = (
            f"{right} right of {items} has a classical score of {classical}. {wording.CLASSICAL}"
        )
    return Text(f"{score} The grade is {columns['grade'][right]}.", HOW_TO_READ)


def _record(marks: PassMarks | None, settings: Settings) -> str:
    """A card's record, for the foot of its first page: it has no room elsewhere."""
    notes = [wording.grading(settings) if settings.grades else wording.LUCK]
    if marks and settings.standard:
        notes.append(wording.standard_and_rule(settings))
        notes.append(wording.other_marks(marks))
    return wording.sentences(*notes, wording.record(settings))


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
        if exam is exams[-1]:
            row = example_row(exam) if len(columns["known"]) > exam.items else 0
            blocks.append(Text(row_in_words(columns, row, exam.items, settings)))
        if settings.has_verdicts:
            blocks.append(_passing(Scorer(exam, settings)))
    return [*blocks, Text(wording.grades(settings)), unusual_prior(settings)]


def unusual_prior(settings: Settings) -> Text:
    """The prior's name, for a terminal, unless it is the one that a reader would assume."""
    return Text("" if settings.prior.is_uniform else f"{wording.prior_name(settings)}.")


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
    """The scores as a table, from columns in the shown form. A row without one has empty cells."""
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
