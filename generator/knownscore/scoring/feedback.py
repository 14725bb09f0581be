"""A scored class, to be handed back as a sheet for each examinee."""

from dataclasses import dataclass
from typing import Any, Unpack

from knownscore import limits
from knownscore.files.read_file import Origin
from knownscore.options import FeedbackOptions, takes
from knownscore.scoring.scores import ScoreOptions, Scores, score_class


class SheetOptions(FeedbackOptions, ScoreOptions):
    """The keywords of `feedback`."""


@dataclass(frozen=True, repr=False)
class Feedback:
    """`save` writes it as one PDF, or as a zip with a PDF for each examinee."""

    scores: Scores
    show_key: bool

    @property
    def origins(self) -> dict[str, Origin]:
        return self.scores.origins

    def __repr__(self) -> str:
        return "\n".join(["Feedback (save it as .pdf or .zip)", *self.scores.account])


@takes(SheetOptions)
def feedback(data: Any, **options: Unpack[SheetOptions]) -> Feedback:
    """Score a class as `score` does, for a sheet to each examinee. Give the result to `save`."""
    scores = score_class(data, options)
    size = len(scores.sitting.sheet)
    limits.SHEETS.check(size)
    limits.DIGITS_IN_PRINT.check(scores.settings.digits)
    if scores.sitting.as_read:
        limits.ANSWERS_ON_SHEETS.check(size * scores.exam.items)
    return Feedback(scores, options.get("show_key", False))
