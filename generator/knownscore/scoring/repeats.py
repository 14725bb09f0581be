"""Several attempts by one examinee."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from knownscore.errors import InputError, listing, quote
from knownscore.options import ReadingOptions
from knownscore.reading.cells import Flags, Integers, tidy
from knownscore.reading.roster import Roster

MOST_COMPARED = 2_000
CHOOSING = ("best", "last")
WHO_IS_WHO = (
    "Name the column of ids with --id-column. If the same name is always the same person, give "
    "--name-column for each column of the name."
)


class People(NamedTuple):
    """Which rows are one person's."""

    firsts: Integers  # for each row, that person's first
    places: list[int]  # the columns that show it

    @property
    def again(self) -> Integers:
        return np.flatnonzero(self.firsts != np.arange(len(self.firsts)))


def policy(given: str | None) -> str | None:
    if given not in (None, *CHOOSING, "all"):
        message = f"--repeats can't be {quote(given)}. Choose best, last or all."
        raise InputError(message, option="repeats")
    return given


def find_people(roster: Roster, options: ReadingOptions) -> People | None:
    """Which rows are one person's, by an id or by the columns that the user names.

    None if nobody repeats.
    """
    sheet, ways = roster.sheet, [[place] for place in roster.ids]
    if options.get("repeats") not in CHOOSING:
        return next(_repeating(roster, ways[:1]), None)
    if not roster.ids and not roster.names:
        raise sheet.stop(f"--repeats needs to know who is who, and no heading says. {WHO_IS_WHO}")
    found = list(_repeating(roster, ways or [roster.names]))
    if not found:
        return None
    if len(found) < len(ways) or any((each.firsts != found[0].firsts).any() for each in found):
        raise sheet.stop(
            f"The {sheet.where(*roster.ids)} disagree on which rows are one person's. Name the "
            "examinee's own with --id-column.",
            rows=_first_repeat(roster, found[0]),
            places=roster.ids,
        )
    if roster.ids:
        _refuse_shared_ids(roster, found[0])
        _refuse_roll_numbers(roster, found[0])
        _refuse_id_zero(roster, found[0])
    elif not options.get("name_column"):
        raise sheet.stop(
            f"{repeated(roster, found[0])} Two people can share a name, so that merges no rows. "
            f"{WHO_IS_WHO}",
            rows=_first_repeat(roster, found[0]),
            places=roster.names,
        )
    return found[0]


def alike_in(roster: Roster, places: list[int]) -> People | None:
    """The rows that these columns don't tell apart, if they do tell most rows apart.

    That merges nobody, but a gradebook that goes by those columns would.
    """
    places = [place for place in places if place in roster.others]
    if not places or roster.ids:  # ids have told already whether anyone repeats
        return None
    sample = [roster.name(row, places) for row in roster.sheet.sample().tolist()]
    return next(_repeating(roster, [places]), None) if len(set(sample)) > len(sample) / 2 else None


def _first_repeat(roster: Roster, people: People) -> list[int]:
    """The numbers of the first two rows that seem to be one person's."""
    return list(roster.sheet.rows[[people.firsts[people.again[0]], people.again[0]]])


def _repeating(roster: Roster, ways: list[list[int]]) -> Iterator[People]:
    for places in ways:
        if (firsts := roster.people(places)) is not None:
            yield People(firsts, places)


def repeated(roster: Roster, people: People) -> str:
    """The first few ids that repeat."""
    firsts = np.unique(people.firsts[people.again])
    more = f" and {len(firsts) - 8:,} more" if len(firsts) > 8 else ""
    shown = listing(quote(roster.name(row, people.places)) for row in firsts[:8])
    return f"Repeated in {roster.sheet.where(*people.places)}: {shown}{more}."


def superseded(people: People, scored: Flags, merits: list[Any]) -> Flags:
    """All of each person's scored attempts but the best by each merit in turn, or the last."""
    rows, firsts = np.flatnonzero(scored), people.firsts
    order = rows[np.lexsort((rows, *reversed(merits), firsts[rows]))]
    found = np.zeros(len(scored), bool)
    found[order[:-1][firsts[order[:-1]] == firsts[order[1:]]]] = True
    return found


def _refuse_shared_ids(roster: Roster, people: People) -> None:
    """Stop where two names share an id, since one mistyped id would cost somebody their score."""
    for row in people.again[:MOST_COMPARED].tolist():
        first, numbers = people.firsts[row], roster.sheet.rows
        one, other = (set(tidy(roster.name(each)).split()) for each in (first, row))
        if not (one <= other or other <= one):
            raise roster.sheet.stop(
                f"Rows {numbers[first]} and {numbers[row]} have one id, but the names "
                f"{quote(roster.name(first))} and {quote(roster.name(row))}. Correct the id or "
                "the name, so that --repeats drops nobody.",
                rows=[numbers[row], numbers[first]],
            )


def _refuse_id_zero(roster: Roster, people: People) -> None:
    """Stop where the id 0 repeats without a name, since some scanners write it for no id."""
    for row in [] if roster.names else people.again[:MOST_COMPARED].tolist():
        if roster.name(row, people.places) == "0":
            raise roster.sheet.stop(
                "Several rows have the id 0, which may stand for no id. If they are different "
                "people, fill in their ids. If they are one person, give them another id.",
                rows=[roster.sheet.rows[people.firsts[row]], roster.sheet.rows[row]],
            )


def _refuse_roll_numbers(roster: Roster, people: People) -> None:
    """Stop where ids start again from 1 in each section, and look like second attempts."""
    sheet, again = roster.sheet, people.again[:MOST_COMPARED]
    if roster.names or len(again) < 2 or roster.name(again[0], people.places).lstrip("0") != "1":
        return
    for place in roster.others:
        firsts, laters = (set(sheet.texts(place, rows)) for rows in (people.firsts[again], again))
        counts_attempts = re.search("attempt|try|resit|date", tidy(sheet.names[place]))
        if len(firsts) == 1 and not firsts & laters and not counts_attempts:
            raise sheet.stop(
                f"The ids start again from 1 where {sheet.where(place)} changes, so they may be "
                "different people. If so, give --repeats all. If that column counts attempts, "
                "head it Attempt.",
                rows=_first_repeat(roster, people),
                places=[place],
            )
