"""What a result needs beside it to be defended a year later."""

from collections.abc import Mapping

from knownscore.files.read_file import Origin
from knownscore.model.settings import Settings
from knownscore.pages import wording
from knownscore.render.document import Text
from knownscore.scoring.scores import Scores
from knownscore.version import CITATION, VERSION

Fact = tuple[str, str]


def settings_facts(settings: Settings) -> list[Fact]:
    return [
        ("Prior", settings.prior.spec),
        ("Interval", wording.level(settings)),
        ("Rounding", wording.rounding(settings)),
    ]


def class_facts(scores: Scores) -> list[Fact]:
    facts = [("Test", wording.test_name(scores.exam)), *settings_facts(scores.settings)]
    if scores.blanks:
        facts.append(("Blanks", wording.BLANKS[scores.blanks]))
    if scores.pass_marks:
        facts.append(
            ("Standard", wording.standard_name(scores.settings, scores.pass_marks.standard))
        )
    if scores.original:
        facts.append(("Corrected key", "Whoever passes under this key or the original one passes."))
    return facts


def verdict_notes(scores: Scores) -> list[Text]:
    marks = scores.pass_marks
    notes = [wording.pass_marks(marks, scores.settings, scores.blanks)] if marks else []
    return notes + ([Text(wording.grading(scores.settings))] if scores.settings.grades else [])


def source_facts(origins: Mapping[str, Origin], account: list[str]) -> list[Fact]:
    facts = [("What was read", wording.visible(" ".join(account)))] if account else []
    for role, origin in origins.items():
        digest = f", SHA-256 {origin.sha256}" if origin.sha256 else ""
        facts.append((role.replace("_", " ").capitalize(), wording.visible(origin.name) + digest))
    return [*facts, ("Made by", f"knownscore {VERSION}, after {CITATION}")]
