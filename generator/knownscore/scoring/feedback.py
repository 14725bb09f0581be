"""A scored class, to be handed back as a sheet for each examinee."""

from dataclasses import dataclass
from typing import Any, Unpack

from knownscore import limits
from knownscore.errors import InputError, listing, quote
from knownscore.files.read_file import Origin
from knownscore.options import FeedbackOptions, takes
from knownscore.reading.cells import tidy
from knownscore.reading.headings import find_column, says_own_id, says_own_name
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
        hint = ""
        if roster.names and not self.name_places:
            hint = " To add a name, give --name-column."
        elif roster.ids and self.id_place is None:
            hint = " To add an id, give --id-column."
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
    headings, given = roster.sheet.names, options.get("name_column", [])
    wanted = [given] if isinstance(given, str | int) else given
    names = [find_column(headings, str(each), "--name-column") for each in wanted]
    names = names or [place for place in roster.names if says_own_name(headings[place])]
    if "id_column" in options:
        id_place: int | None = find_column(headings, options["id_column"], "--id-column")
    else:
        id_place = _own_id(roster, has_name=bool(names))
    if id_place is None and not names:
        names = _only_names(roster)
    return Feedback(scores, options.get("show_key", False), names, id_place)


def _own_id(roster: Roster, has_name: bool) -> int | None:
    """Beside a name, an id may be a supervisor's, unless its heading or place vouches for it."""
    if (place := roster.person_place) is None:
        return 0 if not has_name and not roster.names and roster.others[:1] == [0] else None
    if not (has_name or roster.names) or says_own_id(roster.sheet.names[place]):
        return place
    people = {(roster.text(row, place), tidy(roster.name(row))) for row in range(len(roster.sheet))}
    ids = [id_ for id_, _ in people if id_]
    return place if place == 0 and len(set(ids)) == len(ids) else None


def _only_names(roster: Roster) -> list[int]:
    """A tutor's name or a remark looks just like an examinee's, so a guess is the last resort."""
    if rivals := roster.other_names + roster.ids:
        headings = [quote(roster.sheet.names[p]) for p in sorted(roster.names + rivals)]
        raise InputError(
            f"Any of {listing(headings)} could be the examinee's own. Say what heads the sheets "
            "with --id-column or --name-column; give that twice for a name in two parts."
        )
    return roster.names
