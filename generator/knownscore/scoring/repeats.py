"""Several attempts by one examinee."""

import re
from typing import Any

import numpy as np

from knownscore.errors import InputError, listing, quote
from knownscore.reading.cells import Flags, Integers, tidy
from knownscore.reading.roster import SAMPLED_COLUMNS, Roster

MOST_COMPARED = 2_000


def policy(given: str | None) -> str | None:
    if given not in (None, "best", "last", "all"):
        raise InputError(f"--repeats can't be {quote(given)}. Choose best, last or all.")
    return given


def repeated(roster: Roster, people: Integers, by_name: bool = False) -> str:
    """The first few ids that repeat."""
    firsts = np.unique(people[people != np.arange(len(people))])
    place = roster.person_places(by_name)[0]
    more = f" and {len(firsts) - 8:,} more" if len(firsts) > 8 else ""
    return (
        f"Repeated in {roster.sheet.where(place)}: "
        f"{listing(quote(roster.text(row, place)) for row in firsts[:8])}{more}."
    )


def superseded(roster: Roster, people: Integers, scored: Flags, merit: Any) -> Flags:
    """All of each person's scored attempts but that of the most merit, or the last of equals."""
    _refuse_shared_ids(roster, people)
    _refuse_roll_numbers(roster, people)
    rows = np.flatnonzero(scored)
    order = rows[np.lexsort((rows, merit, people[rows]))]
    found = np.zeros(len(scored), bool)
    found[order[:-1][people[order[:-1]] == people[order[1:]]]] = True
    return found


def _refuse_shared_ids(roster: Roster, people: Integers) -> None:
    """One mistyped id would otherwise cost somebody their score."""
    for row in np.flatnonzero(people != np.arange(len(people)))[:MOST_COMPARED].tolist():
        one, other = (roster.name(each) for each in (people[row], row))
        if (
            one
            and other
            and not set(tidy(one).split()) <= set(tidy(other).split())
            and not set(tidy(other).split()) <= set(tidy(one).split())
        ):
            rows = roster.sheet.rows
            raise InputError(
                f"Rows {rows[people[row]]} and {rows[row]} have one id, but the names "
                f"{quote(one)} and {quote(other)}. Correct the id or the name, so that --repeats "
                "drops nobody.",
                row=rows[row],
            )


def _refuse_roll_numbers(roster: Roster, people: Integers) -> None:
    """Without names, numbers that start again from 1 in each section look like second attempts."""
    again, place = (
        np.flatnonzero(people != np.arange(len(people)))[:MOST_COMPARED],
        roster.person_place,
    )
    if (
        roster.names
        or place is None
        or len(again) < 3
        or roster.text(again[0], place).lstrip("0") != "1"
    ):
        return
    for other in roster.others[:SAMPLED_COLUMNS]:
        firsts, laters = (set(roster.sheet.texts(other, rows)) for rows in (people[again], again))
        if (
            len(firsts) == 1
            and not firsts & laters
            and not re.search("attempt|try|resit|date", tidy(roster.sheet.names[other]))
        ):
            raise InputError(
                f"The ids start again from 1 where {roster.sheet.where(other)} changes, so they "
                "may be different people. If so, give --repeats all. If that column counts "
                "attempts, head it Attempt."
            )
