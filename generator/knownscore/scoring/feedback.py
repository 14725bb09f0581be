"""A scored class, to be handed back as a sheet for each examinee."""

from dataclasses import dataclass, replace
from typing import Any

import pyarrow.compute as pc

from knownscore import limits
from knownscore.errors import InputError, listing, quote
from knownscore.model.settings import SheetOptions
from knownscore.scoring.record import Record
from knownscore.scoring.scores import Scores, score_class


@dataclass(frozen=True, repr=False)
class Feedback:
    """`save` writes it as one PDF, or as a zip with a PDF for each examinee."""

    scores: Scores
    show_key: bool
    rows: list[int]  # those that get a sheet
    answers: float  # on all the sheets, with long ones counted as several

    @property
    def record(self) -> Record:
        return replace(self.scores.record, command="feedback")

    @property
    def account(self) -> list[str]:
        roster = self.scores.sitting.roster
        places = [*roster.names, *roster.ids[:1]]
        heads = roster.sheet.where(*places) if places else "its row's number"
        return [*self.scores.account, f"Each sheet is headed by {heads}."]

    def __repr__(self) -> str:
        return "\n".join(["Feedback (save it as .pdf or .zip)", *self.account])


def feedback_for(data: Any, options: SheetOptions) -> Feedback:
    scores, show_key = score_class(data, options), options.get("show_key", False)
    roster, rows = scores.sitting.roster, scores.rows_that_count
    if roster.others and not roster.ids and not roster.names:
        headings = listing(quote(roster.sheet.names[place]) for place in roster.others)
        raise InputError(
            "No heading says which column is the examinee's own, so a sheet could reach somebody "
            f"else. Name it with --id-column, or with --name-column. The columns are {headings}."
        )
    limits.SHEETS.check(len(rows))
    limits.DIGITS_IN_PRINT.check(scores.settings.digits)
    answers = len(rows) * _answers_on_a_sheet(scores, show_key)
    limits.ANSWERS_ON_SHEETS.check(answers)
    return Feedback(scores, show_key, rows, answers)


def _answers_on_a_sheet(scores: Scores, show_key: bool) -> float:
    sitting = scores.sitting
    if not (key := sitting.parts[0].key):
        return 0
    columns = (sitting.sheet.columns[place] for place in sitting.roster.scores)
    characters = sum(pc.mean(pc.utf8_length(column)).as_py() for column in columns)
    characters += sum(len(item.name) + (len(item.answer) if show_key else 0) for item in key.items)
    return float(max(len(key.items), characters / limits.CHARACTERS_IN_AN_ANSWER))
