"""Several tests: the score alone, a block for each number of items."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from math import ceil

from knownscore.errors import and_list, counted
from knownscore.model.columns import Columns, Scorer
from knownscore.model.exam import Exam
from knownscore.model.settings import Settings
from knownscore.pages import plots, wording
from knownscore.pages.box import box, test_key
from knownscore.pages.card import example_row
from knownscore.pages.plan import covers_planning, planning_pages
from knownscore.render import shelving
from knownscore.render.document import (
    Block,
    Document,
    Figure,
    Heading,
    Page,
    Panel,
    Table,
    Text,
)
from knownscore.render.prose import prose
from knownscore.render.shelving import Type
from knownscore.version import CITATION, VERSION

TYPE = Type(10, 11.4, 4)
HEAD_LINES = 3  # the title, the spanner and the column heads

EMPTY = "\xa0"  # a cell with nothing in it would have no height, and shift those below
TITLE_WIDTH = 110
MOST_COLUMNS, MOST_ACROSS = 8, 4
PAPERS_LENGTHS = (20, 30, 40, 50)  # the tests that van der Ven's paper draws

Test = tuple[Exam, Columns]


def book(
    exams: Sequence[Exam], tables: Sequence[Columns], settings: Settings, *, has_box: bool
) -> Document:
    tests = list(zip(exams, tables, strict=True))
    lengths = sorted({exam.items for exam in exams})
    kinds = list(dict.fromkeys(map(_kind, exams)))
    widest = max(len(score) for table in tables for score in table["known"])
    key, score = (
        7 if settings.has_verdicts else 4,
        max(widest, 6 if settings.has_verdicts else 5, *map(len, kinds)),
    )
    if settings.grades:  # beside each score
        score += 1 + max(5, *(len(grade) for table in tables for grade in table["grade"]))
    fitting = [
        n for n in range(1, MOST_COLUMNS + 1) if TYPE.width([key] + [score] * n) <= shelving.WIDTH
    ]
    columns = min(len(kinds), max(fitting, default=1))
    width = max(TYPE.width([key] + [score] * columns), TITLE_WIDTH)
    across = shelving.how_many_across(width, MOST_ACROSS)
    blocks = []
    for _, group in groupby(tests, lambda test: test[0].items):
        same = list(group)
        blocks += [_panels(same[i : i + columns], settings) for i in range(0, len(same), columns)]
    pages = [_page(shelves, across, width) for shelves in _sheets(_shelves(blocks, across))]
    if not settings.has_verdicts and settings.prior.is_uniform and covers_planning(exams):
        pages += planning_pages()
    exam, table, x = example_of(tests)
    second: list[Block] = [*figure(tests), *shelving.contents(pages, 3)]
    what = f"{_range(kinds)} choices" if exam.choices else wording.kind_of_item(exam.kinds[0][0])
    subtitle = f"Tables for multiple-choice tests of {_range(lengths)} items with {what}"
    if not settings.prior.is_uniform:
        subtitle += f". {wording.prior_name(settings)}"
    foot = wording.foot(settings).replace("“Known” is", "Each entry is")
    if not exam.choices:
        foot += f" Items have {what}."
    if settings.standard:
        foot += f" {wording.standard_and_rule(settings)}"
    if settings.has_verdicts:
        foot += " Under each block is the number right that passes (see page 1)."
    return Document(
        "Items known, from the number right",
        subtitle,
        foot,
        [Page(guide(exam, table, x, settings, has_box)), Page(second), *pages],
        partial(box, exams, tables, settings),
    )


def _kind(exam: Exam) -> str:
    return str(exam.choices or "Known")


def _range(numbers: Sequence[int | str]) -> str:
    if 1 < len(numbers) <= 5 and int(numbers[-1]) - int(numbers[0]) >= len(numbers):
        return and_list(list(map(str, numbers)))
    return str(numbers[0]) if len(numbers) == 1 else f"{numbers[0]} to {numbers[-1]}"


def _panels(tests: list[Test], settings: Settings) -> list[Panel]:
    """One block. Too long for a page's height, it goes on in further panels."""
    first, foot = tests[0][0], _foot(tests, settings)
    title, names = (
        counted(first.items, "item"),
        ("known", "grade") if settings.grades else ("known",),
    )
    length = TYPE.rows_in(shelving.HEIGHT - 12 * bool(foot), HEAD_LINES + len(foot))
    return [
        Panel(
            head=[
                "Right",
                *(
                    _kind(exam) if name == "known" else "Grade"
                    for exam, _ in tests
                    for name in names
                ),
            ],
            rows=[
                [str(x), *(table[name][x] for _, table in tests for name in names)] for x in part
            ],
            title=f"{title}, continued" if part.start else title,
            anchor="" if part.start else f"items-{first.items}-{_kind(first)}",
            spanner="Choices per item" if len(tests) > 1 else "Choices" if first.choices else "",
            foot=foot if first.items in part else (),
            attached=list(range(2, 2 * len(tests) + 1, 2)) if settings.grades else [],
            items=first.items,
            tests=[
                "",
                *(test_key(exam) if name == "known" else "" for exam, _ in tests for name in names),
            ],
        )
        for part in shelving.cut(range(first.items + 1), length)
    ]


def _foot(tests: list[Test], settings: Settings) -> list[list[str]]:
    if not settings.has_verdicts:
        return []
    row = ["Pass"]
    for _, table in tests:
        mark = table["pass_mark"][0]
        row.append("none" if mark is None else str(mark))
        if settings.grades:
            row.append(EMPTY)
    return [row]


def _shelves(blocks: list[list[Panel]], across: int) -> Iterator[list[Panel]]:
    """Rows of panels. A block that fits on one shelf is never split between two."""
    shelf: list[Panel] = []
    for block in blocks:
        for place, panel in enumerate(block):
            needed = min(len(block), across) if place == 0 else 1
            if len(shelf) + needed > across:
                yield shelf
                shelf = []
            shelf.append(panel)
    yield shelf


def _sheets(shelves: Iterator[list[Panel]]) -> Iterator[list[list[Panel]]]:
    sheet: list[list[Panel]] = []
    used = 0.0
    for shelf in shelves:
        height = max(
            TYPE.height(len(p.rows), HEAD_LINES + len(p.foot) + bool(p.foot)) for p in shelf
        )
        if sheet and used + height > shelving.HEIGHT:
            yield sheet
            sheet, used = [], 0
        sheet.append(shelf)
        used += height + shelving.SHELF_GAP
    yield sheet


def _page(shelves: list[list[Panel]], across: int, width: float) -> Page:
    first, last = shelves[0][0], shelves[-1][-1]
    if first.items != last.items:
        keys = f"{wording.span(first.items, last.items)} items"
    else:
        keys = counted(first.items or 0, "item")
        if first.rows[0][0] != "0" or last.rows[-1][0] != str(last.items):
            keys += f", {wording.span(first.rows[0][0], last.rows[-1][0])} right"
    return Page([TYPE.shelf(shelf, across, width) for shelf in shelves], keys)


def example_of(tests: Sequence[tuple[Exam, Columns]]) -> tuple[Exam, Columns, int]:
    """The test nearest to 40 four-choice items, and a good result on it."""
    exam, table = min(tests, key=lambda t: (abs(t[0].items - 40), abs((t[0].choices or 4) - 4)))
    return exam, table, example_row(exam)


def guide(exam: Exam, table: Columns, x: int, settings: Settings, has_box: bool) -> list[Block]:
    known, n = table["known"], exam.items
    around = range(x - 1, min(x + 1, n) + 1)
    record = [
        wording.rule(settings) if settings.has_verdicts else None,
        wording.grading(settings),
        f"The model is from {CITATION}. Computed exactly by knownscore {VERSION}.",
    ]
    return prose(
        "book_guide.md.j2",
        has_box=has_box,
        test=wording.test_name(exam),
        items=n,
        right=x,
        block=counted(n, "item"),
        column=f"the column for {exam.choices} choices" if exam.choices else "the score",
        score=wording.score(x, n, known[x]),
        example=Table(
            ["Right", f"{exam.choices} choices" if exam.choices else "Known", ""],
            [[str(i), known[i], "← this one" if i == x else ""] for i in around],
            frozenset({2}),
        ),
        perfect=f"just under {n} before rounding" if float(known[n]) == n else known[n],
        classical=wording.signed(table["formula_score"][x]),
        is_uniform=settings.prior.is_uniform,
        interval=wording.interval(x, table["known_low"][x], table["known_high"][x], settings),
        passing=wording.passing(Scorer(exam, settings)).whole if settings.has_verdicts else "",
        grades=Text(wording.grades(settings)) if settings.grades else None,
        record=Text(wording.sentences(*record), small=True),
    )


def figure(tests: Sequence[tuple[Exam, Columns]]) -> list[Block]:
    lengths = sorted({exam.items for exam, _ in tests})
    is_papers = set(PAPERS_LENGTHS) <= set(lengths)
    drawn = PAPERS_LENGTHS if is_papers else lengths[:: -ceil(len(lengths) / 4)]
    guesses = sorted({exam.kinds[0][0] for exam, _ in tests}, reverse=True)[:4]
    curves = [
        (exam.items, wording.kind_of_item(exam.kinds[0][0]), table["known"])
        for exam, table in tests
        if exam.items in drawn and exam.kinds[0][0] in guesses
    ]
    caption = "The share of items known against the share right."
    if is_papers and len(guesses) == 4:
        caption += (
            " The number of choices separates the curves; the test’s length matters much less."
        )
    return [Heading("The tables at a glance"), Figure(partial(plots.curves, curves), caption)]
