"""The look-up box of every page on screen, and the page that is nothing but that box."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from knownscore.model.columns import Columns, Scorer
from knownscore.model.exam import Exam
from knownscore.model.passing import mark_under
from knownscore.model.request import Request
from knownscore.model.settings import Settings
from knownscore.pages import wording
from knownscore.render.document import Box, Document, Page

STANDARDS = range(30, 91)  # in percent


def test_key(exam: Exam) -> str:
    return f"{exam.items}/{exam.choices or 0}"


def box(exams: Sequence[Exam], tables: Sequence[Columns], settings: Settings, example: Exam) -> Box:
    from knownscore.reading.labels import SUMMARY_LABELS  # late: `lookup` must not wait for Arrow

    tests: dict[str, dict[str, Any]] = {}
    for exam, table in zip(exams, tables, strict=True):
        rows = zip(table["known"], table["known_low"], table["known_high"], strict=True)
        test = tests[test_key(exam)] = {
            "name": wording.test_name(exam),
            "rows": "|".join(f"{k} {low} {high}" for k, low, high in rows),
        }
        if settings.has_verdicts and (marks := Scorer(exam, settings).pass_marks):
            note = (
                f"{wording.pass_marks(marks, settings, brief=True).whole} "
                f"{wording.grading(settings)}"
            )
            test |= {"mark": marks.mark, "note": note.strip()}
        if settings.grades:
            test["grades"] = table["grade"]
    lengths, choices = (
        sorted({exam.items for exam in exams}),
        sorted({exam.choices or 0 for exam in exams}),
    )
    elsewhere = "For another test, make a page with the command knownscore table."
    data = {
        "tests": tests,
        "items": lengths,
        "choices": choices,
        "example": {"items": example.items, "choices": example.choices},
        "level": wording.level(settings),
        "summary": "|".join(SUMMARY_LABELS),
        "foot": f"{wording.foot(settings)} {wording.LUCK}",
        "advice": {
            "items": f"This page has tests of {wording.runs(lengths, ' to ')} items. {elsewhere}",
            "choices": (
                f"This page has items with {wording.runs(choices, ' to ')} choices. {elsewhere}"
            ),
        },
    }
    return Box(
        data, len(exams) > 1, len(exams) > 1 and bool(example.choices), has_contents=len(exams) > 1
    )


def lookup_page() -> Document:
    """Every usual test, with a pass mark for each usual standard."""
    from knownscore.render.prose import prose

    request = Request.parse({"items": "1-200", "choices": "2-5"})
    scorers = [Scorer(exam, request.settings) for exam in request.exams]
    tables = [each.scores(range(each.exam.items + 1), ["shown"])["shown"] for each in scorers]
    data = box(request.exams, tables, request.settings, Exam.plain(40, Fraction(1, 4))).data
    for each in scorers:
        standards = (Fraction(share * each.exam.items, 100) for share in STANDARDS)
        marks = [mark_under("likely", each.posterior, standard) for standard in standards]
        assert None not in marks, "a perfect paper passes each of these"
        data["tests"][test_key(each.exam)]["marks"] = " ".join(map(str, marks))
    data["standards"], data["rule"] = [STANDARDS[0], STANDARDS[-1]], wording.rule(request.settings)
    data["advice"]["standard"] = (
        f"The standard must be a whole percentage from {STANDARDS[0]} to {STANDARDS[-1]}. Leave "
        "it empty for scores alone."
    )
    return Document(
        "Score a multiple-choice test",
        "From the number right to the number known, allowing for lucky guesses",
        data["foot"],
        [Page(prose("lookup_page.md.j2"))],
        lambda: Box(data, has_items=True, has_choices=True, has_standard=True),
    )
