"""What a result needs beside it to be defended a year later."""

from collections.abc import Mapping
from fractions import Fraction

from knownscore.files.read_file import Origin
from knownscore.model.passing import pass_mark
from knownscore.model.settings import Settings
from knownscore.pages import wording
from knownscore.render.document import Text
from knownscore.scoring.scores import Scores
from knownscore.version import CITATION, VERSION

Fact = tuple[str, str]
MOST_MARKS = 8


def settings_facts(settings: Settings) -> list[Fact]:
    return [
        ("Prior", settings.prior.spec),
        ("Interval", wording.level(settings)),
        ("Rounding", wording.rounding(settings)),
    ]


def class_facts(scores: Scores) -> list[Fact]:
    facts = [("Test", class_test(scores)), *settings_facts(scores.settings)]
    if scores.blanks:
        facts.append(("Blanks", wording.BLANKS[scores.blanks]))
    if not scores.tests[1:] and (standard := scores.tests[0].standard) is not None:
        facts.append(("Standard", wording.standard_name(scores.settings, standard)))
    if scores.original:
        facts.append(("Corrected key", "Whoever passes under this key or the original one passes."))
    return facts


def verdict_notes(scores: Scores, *, brief: bool = False) -> list[Text]:
    settings, tests, notes = scores.settings, scores.tests, []
    if settings.has_verdicts and tests[1:]:
        marks = []
        for test in tests[:MOST_MARKS]:
            mark = pass_mark(test.posterior, test.standard or Fraction())
            marks.append(f"{'none' if mark is None else mark} of {test.exam.items}")
        more = ", and others" if tests[MOST_MARKS:] else ""
        standard = f"The standard is {settings.standard} known. " if settings.standard else ""
        notes.append(
            Text(standard + wording.rule(settings), f"Pass marks: {', '.join(marks)}{more}.")
        )
    elif found := tests[0].pass_marks:
        notes.append(wording.pass_marks(found, settings, scores.blanks, brief=brief))
    return notes + ([Text(wording.grading(settings))] if settings.grades else [])


def class_test(scores: Scores) -> str:
    exams = [each.exam for each in scores.tests]
    if not exams[1:]:
        return wording.test_name(exams[0])
    lengths = sorted({exam.items for exam in exams})
    kind = (
        f" with {wording.kind_of_item(exams[0].kinds[0][0])}"
        if len({p for e in exams for p, _ in e.kinds}) == 1
        else ""
    )
    return f"Tests of {lengths[0]}{f' to {lengths[-1]}' if lengths[1:] else ''} items{kind}"


def source_facts(origins: Mapping[str, Origin], account: list[str]) -> list[Fact]:
    facts = [("What was read", wording.visible(" ".join(account)))] if account else []
    for role, origin in origins.items():
        digest = f", SHA-256 {origin.sha256}" if origin.sha256 else ""
        facts.append((role.replace("_", " ").capitalize(), wording.visible(origin.name) + digest))
    return [*facts, ("Made by", f"knownscore {VERSION}, after {CITATION}")]
