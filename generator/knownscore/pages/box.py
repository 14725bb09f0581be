"""The look-up box of every page on screen, and the page that is nothing but that box."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import ceil
from typing import Any

from knownscore.model.columns import Columns, Scorer
from knownscore.model.exam import Exam
from knownscore.model.passing import mark_under
from knownscore.model.posterior import Cell
from knownscore.model.request import Request
from knownscore.model.settings import RULES, Settings
from knownscore.model.standards import LONGEST_GRADE, Bands, Standard
from knownscore.pages import wording
from knownscore.render.document import Box, Document, Page

# Scores of this many decimals give the exact grade on every scale of up to this many steps on
# either side of the pass. tests/pages/test_lookup_data.py proves it; ten decimals are too few.
DECIMALS, MOST_STEPS = 11, 1_000
ELSEWHERE = "make a page with the command knownscore table."
LONGEST_TEST, MOST_CHOICES = 200, 5  # in the look-up page


def test_key(exam: Exam) -> str:
    return f"{exam.items}/{exam.choices or 0}"


def box(exams: Sequence[Exam], tables: Sequence[Columns], settings: Settings) -> Box:
    """The controls and data for these tests. templates/box.js says what the data hold."""
    from knownscore.pages.plan import STANDARDS  # late: `lookup` must not wait for Arrow or NumPy

    is_book = len(exams) > 1
    if not settings.has_verdicts:  # A stored table without verdicts names no rule of its own.
        settings = replace(settings, pass_rule=RULES[0])
    rule = wording.rule(settings) if settings.has_verdicts or is_book else ""
    bands = settings.grades if isinstance(settings.grades, Bands) else None
    tests: dict[str, dict[str, Any]] = {}
    for exam, table in zip(exams, tables, strict=True):
        test = tests[test_key(exam)] = {"name": wording.test_name(exam), "rows": _rows(table)}
        if settings.has_verdicts:
            passing = wording.passing(Scorer(exam, settings))
            test |= {"mark": table["pass_mark"][0], "passing": [passing.lead, passing.text]}
        elif is_book:
            test["usual"] = _marks(Scorer(exam, settings), STANDARDS)
        if settings.grades:
            test["grades"] = table["grade"]
        if bands:
            test["needs"] = [ceil(each.in_items(exam.items)) for each in bands.standards]
    lengths = sorted({exam.items for exam in exams})
    choices = sorted({exam.choices or 0 for exam in exams})
    sizes = {"items": lengths, "choices": choices}
    data = {
        "tests": tests,
        **sizes,
        # A field starts empty unless it has one value, since one that was filled in goes unnoticed.
        "given": {name: str(values[0]) for name, values in sizes.items() if len(values) == 1},
        "level": wording.level(settings),
        "grading": wording.grades(settings),
        "usualStandards": STANDARDS,
        "bands": bands and bands.names,
        **_reading(),
        "foot": wording.sentences(wording.foot(settings), wording.LUCK, rule),
        "words": {
            "score": wording.SCORE,
            "interval": wording.INTERVAL,
            "pointInterval": wording.POINT_INTERVAL,
            "byNumberRight": wording.BY_NUMBER_RIGHT,
            "luck": wording.LUCK,
        },
        "advice": _advice(lengths, choices, *_other_pages(settings)),
    }
    return Box(data, is_book, is_book and bool(exams[0].choices), has_contents=is_book)


def _advice(
    lengths: list[int], choices: list[int], for_items: str, for_choices: str
) -> dict[str, str]:
    """What to say of a test that the page lacks."""
    tests, counts = (wording.runs(numbers, " to ") for numbers in (lengths, choices))
    return {
        "items": f"This page has tests of {tests} items. {for_items}",
        "choices": f"This page has items with {counts} choices. {for_choices}",
    }


def _other_pages(settings: Settings) -> tuple[str, str]:
    """Where a book's reader finds other items, and other choices.

    That is the look-up page only if it judges a test alike.
    """
    is_usual = settings.prior.is_uniform and settings.pass_rule == RULES[0]
    if not is_usual or settings.pass_mark is not None:
        ask = "For another test under the same rules, ask whoever made this page."
        return ask, ask
    look_up = "use knownscore’s look-up page, lookup.html."
    return (
        f"For up to {LONGEST_TEST} items, {look_up}",
        f"For up to {MOST_CHOICES} choices, {look_up} For more, {ELSEWHERE}",
    )


def _reading() -> dict[str, Any]:
    """The words and patterns by which the command reads a class, for the page to go by too."""
    from knownscore.reading import cells, headings, labels, maxima
    from knownscore.reading.checks.low_scores import STATUS
    from knownscore.reading.checks.row_shapes import LIKE_AN_ID, PART_OF_AN_ID, SHAPES_OF_IDS
    from knownscore.reading.checks.summary_rows import NO_NAMES, PHRASES, STATISTICS
    from knownscore.reading.describe.rows import HASH, TEST_STUDENT
    from knownscore.reading.roster import NO_ID
    from knownscore.reading.zeros import AWAY

    whole_headings = {
        "id": headings.ID.pattern,
        "address": headings.ADDRESS.pattern,
        "name": headings.NAME.pattern,
        "score": f"{headings.COUNT.pattern}|{headings.POINTS.pattern}",
        "lengths": headings.LENGTHS.pattern,
    }
    return {
        "statuses": {text: status.name for text, status in cells.statuses(()).items()},
        "labels": {
            "noName": NO_NAMES,
            "phrase": PHRASES,
            "otherKey": labels.OTHER_WORDS_FOR_KEY,
            "maximum": labels.MAXIMUM_LABELS,
            "summary": labels.SUMMARY_LABELS,
            "status": STATUS,
            "statistic": STATISTICS,
        },
        "idShapes": SHAPES_OF_IDS,
        "maxima": maxima.MAXIMA,
        "patterns": {
            **{name: f"^(?:{pattern})$" for name, pattern in whole_headings.items()},
            "percentage": maxima.PERCENTAGE,
            "bracketed": maxima.BRACKETED,
            "length": maxima.LENGTH,
            "away": AWAY.pattern,
            "waiting": f"^{cells.WAITING_WITH_POINTS}$",
            "partOfAnId": PART_OF_AN_ID,
            "likeAnId": LIKE_AN_ID,
            "noId": NO_ID,
            "hash": HASH,
            "testStudent": TEST_STUDENT,
        },
    }


def _rows(table: Columns) -> str:
    rows = zip(table["known"], table["known_low"], table["known_high"], strict=True)
    return "|".join(f"{known} {low} {high}" for known, low, high in rows)


def _marks(scorer: Scorer, percentages: Sequence[int]) -> list[int | None]:
    standards = (Fraction(each * scorer.exam.items, 100) for each in percentages)
    return [mark_under(scorer.settings.pass_rule, scorer.posterior, each) for each in standards]


def _reason(scorer: Scorer, cells: list[Cell], percentage: int, mark: int) -> tuple[str, ...]:
    """Which sentence explains this mark, and the chances of knowing enough at it and below it."""
    standard = Standard(Fraction(percentage), is_percentage=True)
    least, rights = ceil(standard.in_items(scorer.exam.items)), range(max(mark - 1, 0), mark + 1)
    chances = [wording.percent(Fraction(cells[x].at_least(least), cells[x].total)) for x in rights]
    if "50%" in chances:  # A table may show this one with more digits. Making one takes longer.
        judge = Scorer(scorer.exam, replace(scorer.settings, standard=standard))
        chances = judge.scores(rights, ["shown"])["shown"]["p_meets_standard"]
    return wording.pass_case(scorer.settings, mark, chances[-1]), chances[-1], chances[0]


def lookup_page() -> Document:
    """Every usual test under any standard. templates/grading.js says what it adds to the data."""
    from knownscore.render.prose import prose

    request = Request.parse({"items": f"1-{LONGEST_TEST}", "choices": f"2-{MOST_CHOICES}"})
    tables, judged = [], []
    reasons: dict[tuple[str, ...], int] = {}  # Many marks share one, so each is stored once.
    for exam in request.exams:
        scorer, rights = Scorer(exam, request.settings), range(exam.items + 1)
        cells = [scorer.posterior.cell(x) for x in rights]
        scores = [ceil(cell.mean * 10**DECIMALS) for cell in cells]
        tables.append(scorer.scores(rights, ["shown"])["shown"] | {"known": scores})
        marks, places = _marks(scorer, range(101)), []
        for percentage, mark in enumerate(marks):
            assert mark is not None, "a perfect paper meets every standard"
            reason = _reason(scorer, cells, percentage, mark)
            places.append(reasons.setdefault(reason, len(reasons)))
        judged.append({"marks": " ".join(map(str, marks)), "reasons": " ".join(map(str, places))})
    data = box(request.exams, tables, request.settings).data
    for test, extra in zip(data["tests"].values(), judged, strict=True):
        test |= extra
    data |= {
        "advice": _advice(
            data["items"],
            data["choices"],
            f"For another test, {ELSEWHERE}",
            f"For another number of choices, {ELSEWHERE}",
        ),
        "reasons": list(reasons),
        "decimals": DECIMALS,
        "mostSteps": MOST_STEPS,
        "longestGrade": LONGEST_GRADE,
    }
    data["words"] |= {
        "passMark": wording.PASS_MARK,
        "standard": wording.STANDARD,
        "why": wording.WHY_THIS_MARK,
        "scale": wording.SCALE,
        "band": wording.BAND,
        "bands": wording.BANDS,
    }
    data["advice"]["steps"] = (
        f"This page has up to {MOST_STEPS:,} grades on either side of the pass. Use fewer "
        f"decimals, or {ELSEWHERE}"
    )
    return Document(
        "Score a multiple-choice test",
        "From the number right to the number known, and a grade",
        data["foot"],
        [Page(prose("lookup_page.md.j2"))],
        lambda: Box(data, has_items=True, has_choices=True, has_standard=True),
    )
