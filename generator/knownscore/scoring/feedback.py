"""A scored class, to be handed back as a sheet for each examinee."""

from dataclasses import dataclass
from typing import Any, Unpack

from knownscore import limits
from knownscore.errors import InputError, listing, quote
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
    name_places: list[int]
    id_place: int | None

    @property
    def origins(self) -> dict[str, Origin]:
        return self.scores.origins

    @property
    def account(self) -> list[str]:
        roster = self.scores.sitting.roster
        names = [quote(name) for name in roster.sheet.names]
        places = [place for place in (*self.name_places, self.id_place) if place is not None]
        heads = listing(names[place] for place in places) or "its row's number"
        return [*self.scores.account, f"Each sheet is headed by {heads}."]

    def __repr__(self) -> str:
        return "\n".join(["Feedback (save it as .pdf or .zip)", *self.account])


@takes(SheetOptions)
def feedback(data: Any, **options: Unpack[SheetOptions]) -> Feedback:
    """Score a class as `score` does, for a sheet to each examinee. Give the result to `save`."""
    scores = score_class(data, options)
    size = len(scores.sitting.sheet)
    limits.SHEETS.check(size)
    limits.DIGITS_IN_PRINT.check(scores.settings.digits)
    if scores.sitting.as_read:
        limits.ANSWERS_ON_SHEETS.check(size * scores.exam.items)
    roster = scores.sitting.roster
    headings = (quote(roster.sheet.names[place]) for place in roster.others)
    if roster.others and not roster.ids and not roster.names:
        raise InputError(
            "No heading says which column is the examinee's own, so a sheet could reach somebody "
            f"else. Name it with --id-column or --name-column: one of {listing(headings)}."
        )
    return Feedback(
        scores, options.get("show_key", False), roster.names, next(iter(roster.ids), None)
    )
