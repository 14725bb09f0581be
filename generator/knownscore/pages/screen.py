"""What `lookup` and `table` show in a terminal."""

from collections.abc import Sequence
from fractions import Fraction

from knownscore.errors import listing
from knownscore.model.columns import Columns, pass_marks_of, posterior_of
from knownscore.model.exam import Exam
from knownscore.model.settings import Settings
from knownscore.pages import wording
from knownscore.pages.document import Block, Heading, Text
from knownscore.pages.score_rows import score_table, widened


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
        if marks := pass_marks_of(exam, settings):
            blocks.append(wording.pass_marks(marks, settings))
    return [*blocks, Text(wording.foot(settings, chances=True))]


def unpassable(exams: Sequence[Exam], settings: Settings) -> list[str]:
    """A plain word on the tests where no score reaches the standard. Data shows just a null."""
    names = [
        wording.test_name(exam)
        for exam in exams
        if not posterior_of(exam, settings).reaches(
            exam.items, settings.standard_for(exam) or Fraction()
        )
    ]
    reason = f"Even a perfect paper scores under the standard of {settings.standard}"
    return [f"No score can pass on {listing(names, 3)}. {reason}."] if names else []
