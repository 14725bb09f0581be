"""A scored class, to be handed back as a sheet for each examinee."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow.compute as pc

from knownscore import limits
from knownscore.errors import InputError, listing, quote
from knownscore.model.settings import SheetOptions
from knownscore.reading.cells import tidy
from knownscore.reading.roster import Roster
from knownscore.scoring.record import Record
from knownscore.scoring.scores import Scores, score_class

LONGEST_HEADING = 200


@dataclass(frozen=True, repr=False)
class Feedback:
    """The examinees' sheets. `save` writes them as one PDF, or as a zip with a PDF for each."""

    scores: Scores
    show_key: bool
    notes: list[str]  # paragraphs for every sheet
    rows: list[int]  # those that get a sheet
    answers: float  # on all the sheets, with long ones counted as several

    @property
    def record(self) -> Record:
        return replace(self.scores.record, command="feedback")

    @cached_property
    def headings(self) -> list[str]:
        """Whose each sheet is. Those that would look alike also give their row in the file."""
        numbers = self.scores.sitting.sheet.rows
        return [
            f"{name} · row {numbers[row]}" if row in self._alike else name
            for row, name in self._names.items()
        ]

    @cached_property
    def _names(self) -> dict[int, str]:
        return {row: name_and_id(self.scores.sitting.roster, row) for row in self.rows}

    @cached_property
    def _alike(self) -> set[int]:
        uses = Counter(map(tidy, self._names.values()))
        return {row for row, name in self._names.items() if uses[tidy(name)] > 1}

    @property
    def account(self) -> list[str]:
        roster = self.scores.sitting.roster
        places = [*roster.names, *roster.ids[:1]]
        heads = roster.sheet.where(*places) if places else "its row's number"
        lines = [*self.scores.account, f"Each sheet is headed by {heads}."]
        if self._alike:
            numbers = listing(map(str, roster.sheet.rows[sorted(self._alike)]))
            lines.append(
                f"That doesn't tell rows {numbers} apart, so their sheets also give the row. "
                "Check who gets which."
            )
        return lines

    def __repr__(self) -> str:
        return "\n".join(["Feedback (save it as .pdf or .zip)", *self.account])


def feedback_for(data: Any, options: SheetOptions) -> Feedback:
    given = options.get("note", ())
    notes = list(map(str, given if isinstance(given, list | tuple) else [given]))
    limits.CHARACTERS_IN_NOTE.check(sum(map(len, notes)))
    scores, show_key = score_class(data, options), options.get("show_key", False)
    roster, rows = scores.sitting.roster, np.flatnonzero(scores.counts).tolist()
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
    return Feedback(scores, show_key, [note for note in notes if note.strip()], rows, answers)


def own_id(roster: Roster, row: int) -> str:
    """The first of a row's ids that is filled in."""
    return next(filter(None, (roster.name(row, [place]) for place in roster.ids)), "")


def name_and_id(roster: Roster, row: int) -> str:
    name = " · ".join(filter(None, [roster.name(row), own_id(roster, row)]))
    return name[:LONGEST_HEADING] or f"Row {roster.sheet.rows[row]}"


def _answers_on_a_sheet(scores: Scores, show_key: bool) -> float:
    sitting = scores.sitting
    if not (key := sitting.parts[0].key):
        return 0
    columns = (sitting.sheet.columns[place] for place in sitting.roster.scores)
    characters = sum(pc.mean(pc.utf8_length(column)).as_py() for column in columns)
    characters += sum(len(item.name) + (len(item.answer) if show_key else 0) for item in key.items)
    return float(max(len(key.items), characters / limits.CHARACTERS_IN_AN_ANSWER))
