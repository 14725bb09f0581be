"""A scored class, to be handed back as a sheet for each examinee."""

from dataclasses import dataclass
from typing import Any, Unpack

from knownscore import limits
from knownscore.errors import InputError, listing, quote
from knownscore.files.read_file import Origin
from knownscore.options import FeedbackOptions, takes
from knownscore.reading.cells import tidy
from knownscore.reading.headings import find_column, may_be_anothers_id, says_own_name
from knownscore.reading.roster import Roster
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
        hint = (
            " To add a name, give --name-column." if roster.names and not self.name_places else ""
        )
        return [*self.scores.account, f"Each sheet is headed by {heads}.{hint}"]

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
    id_place = _own_id(roster)
    if given := options.get("name_column"):
        wanted = [given] if isinstance(given, str | int) else given
        names = [find_column(roster.sheet.names, str(each), "--name-column") for each in wanted]
    else:
        names = _own_names(roster, id_place is not None)
    return Feedback(scores, options.get("show_key", False), names, id_place)


def _own_id(roster: Roster) -> int | None:
    if (place := roster.person_place) is None:
        return 0 if not roster.names and roster.others[:1] == [0] else None
    # An id that stands beside several names is a supervisor's or a group's.
    people = {(roster.text(row, place), tidy(roster.name(row))) for row in range(len(roster.sheet))}
    ids = [id_ for id_, _ in people if id_]
    is_shared = may_be_anothers_id(roster.sheet.names[place]) and len(set(ids)) < len(ids)
    return None if is_shared else place


def _own_names(roster: Roster, has_id: bool) -> list[int]:
    """A tutor's name or a remark looks just like an examinee's, so a guess is the last resort."""
    if all(says_own_name(roster.sheet.names[place]) for place in roster.names):
        return roster.names
    if has_id:
        return []
    if roster.other_names:
        headings = [quote(roster.sheet.names[p]) for p in sorted(roster.names + roster.other_names)]
        raise InputError(
            f"Any of {listing(headings)} could be the examinees' names. Say which heads the sheets "
            "with --name-column; give it twice for a name in two parts."
        )
    return roster.names
