"""Several attempts by one examinee."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knownscore.errors import InputError, listing, quote
from knownscore.options import ReadingOptions
from knownscore.reading.cells import NOTHING, Flags, Integers, tidy, unaccented
from knownscore.reading.roster import Roster

MOST_COMPARED = 2_000
MOST_NAMES_FOLDED = 100_000  # for more, it would take much longer than scoring them
CHOOSING = ("best", "last")
WHO_IS_WHO = (
    "Name the column of ids with --id-column. If the same name is always the same person, give "
    "--name-column for each column of the name."
)


class People(NamedTuple):
    """Which rows are one person's."""

    firsts: Integers  # for each row, that person's first
    places: list[int]  # the columns that show it
    strangers: Sequence[Sequence[int]] = ()  # pairs of rows that have one id, but two names

    @property
    def again(self) -> Integers:
        return np.flatnonzero(self.firsts != np.arange(len(self.firsts)))

    @property
    def repeating(self) -> Integers:
        """All the rows of those who have several."""
        return np.union1d(self.again, self.firsts[self.again])

    def highest(self, rows: Flags, values: Any) -> Any:
        """From a value for each of these rows, the highest for each person."""
        people, whose = np.unique(self.firsts[rows], return_inverse=True)
        found = np.empty(len(people), values.dtype)
        found[whose] = values
        np.maximum.at(found, whose, values)
        return found


def policy(given: str | None) -> str | None:
    if given not in (None, *CHOOSING, "all"):
        message = f"--repeats can't be {quote(given)}. Choose best, last or all."
        raise InputError(message, option="repeats")
    return given


def find_people(roster: Roster, options: ReadingOptions) -> People | None:
    """Which rows are one person's, by an id or by the columns that the user names.

    None if nobody repeats.
    """
    if options.get("repeats") != "all":
        for place in roster.ids:
            _refuse_lost_zeros(roster, place)
    if options.get("repeats") not in CHOOSING:
        people = next(_repeating(roster, [[place] for place in roster.ids[:1]]), None)
        return told_apart(roster, people) if people else None
    sheet, lacking = roster.sheet, roster.unidentified
    if len(lacking) == len(sheet) and options.get("name_column"):  # as in an anonymous form
        roster, lacking = Roster(sheet, replace(roster.layout, ids=[])), lacking[:0]
    if not roster.ids and not roster.names:
        raise sheet.stop(f"--repeats needs to know who is who, and no heading says. {WHO_IS_WHO}")
    _refuse_attempts_without_ids(roster, lacking)
    ways = [[place] for place in roster.ids]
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
        advice = "Correct the id or the name, so that --repeats drops nobody."
        refuse_strangers(roster, told_apart(roster, found[0]), advice)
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
    shown = ", ".join(quote(roster.name(row, people.places)) for row in firsts[:8])
    return f"Repeated in {roster.sheet.where(*people.places)}: {shown}{more}."


def repeats_told(roster: Roster, people: People) -> str:
    """The first few ids that repeat, as attempts or under two names."""
    attempts = [repeated(roster, people)] if len(people.again) else []
    return " ".join([*islice(one_id_two_names(roster, people), 3), *attempts])


def told_apart(roster: Roster, people: People) -> People:
    """The same people, but for rows that have one id and two names. Those are never attempts."""
    rows = people.repeating
    names = pc.utf8_lower(roster.sheet.joined(roster.names, rows)).dictionary_encode()
    texts, codes = names.dictionary, names.indices.to_numpy().astype(np.int64)
    # Each row is compared with the one that has the person's fullest name, as one may lack a part.
    person = np.unique(people.firsts[rows], return_inverse=True)[1]
    by_length = np.lexsort((-pc.utf8_length(texts).to_numpy()[codes], person))
    fullest = by_length[np.unique(person[by_length], return_index=True)[1]][person]
    differing = np.flatnonzero(codes != codes[fullest])
    is_stranger = np.zeros(len(rows), bool)
    is_stranger[differing] = True
    for at in differing[:MOST_COMPARED].tolist():
        own, other = (_parts_of(texts[codes[each]].as_py()) for each in (at, fullest[at]))
        is_stranger[at] = not (own <= other or other <= own)
    # Strangers with one name are one person again.
    group = person * (len(texts) + 1) + np.where(is_stranger, codes + 1, 0)
    _, first, which = np.unique(group, return_index=True, return_inverse=True)
    firsts = people.firsts.copy()
    firsts[rows] = rows[first[which]]
    pairs = np.column_stack([rows[fullest], rows])[is_stranger]
    return People(firsts, people.places, np.sort(pairs, axis=1)[:MOST_COMPARED].tolist())


def _parts_of(name: str) -> set[str]:
    return set(tidy(unaccented(name).replace(",", " ")).split()) - NOTHING


def one_id_two_names(roster: Roster, people: People) -> Iterator[str]:
    for one, other in people.strangers:
        yield (
            f"Rows {roster.sheet.rows[one]} and {roster.sheet.rows[other]} have one id, but the "
            f"names {quote(roster.name(one))} and {quote(roster.name(other))}."
        )


def superseded(people: People, scored: Flags, merits: list[Any]) -> Flags:
    """All of each person's scored attempts but the best by each merit in turn, or the last."""
    rows, firsts = np.flatnonzero(scored), people.firsts
    order = rows[np.lexsort((rows, *reversed(merits), firsts[rows]))]
    found = np.zeros(len(scored), bool)
    found[order[:-1][firsts[order[:-1]] == firsts[order[1:]]]] = True
    return found


def refuse_strangers(roster: Roster, people: People, advice: str) -> None:
    """Stop where two names share an id, since one mistyped id would cost somebody their score."""
    if people.strangers:
        raise roster.sheet.stop(
            f"{' '.join(islice(one_id_two_names(roster, people), 3))} {advice}",
            rows=roster.sheet.rows[people.strangers[0][::-1]].tolist(),
        )


def stand_ins_told(roster: Roster) -> list[str]:
    """The rows that only seem to have an id. The reader's account has those with none at all."""
    rows = np.setdiff1d(roster.unidentified, roster.without_id)
    if len(rows) in (0, len(roster.sheet)):
        return []
    return [f"{_no_id(roster, rows)}. Each such row counts as another examinee."]


def _no_id(roster: Roster, rows: Integers) -> str:
    sheet = roster.sheet
    shown = listing(map(quote, filter(None, sheet.joined(roster.ids, rows).unique().to_pylist())))
    return (
        f"There is no id{f', only {shown},' if shown else ''} in {sheet.where(*roster.ids)} for "
        f"row {listing(map(str, sheet.rows[rows]), 8)}"
    )


def _refuse_lost_zeros(roster: Roster, place: int) -> None:
    """Stop where 0123 and 123 may be one person, as when a spreadsheet has opened a resit."""
    column = roster.sheet.columns[place]
    lengths = pc.min_max(pc.binary_length(column))
    if lengths["min"] == lengths["max"] or not pc.any(pc.starts_with(column, "0")).as_py():
        return
    if (firsts := roster.people([place], ignore_zeros=True)) is None:
        return
    people = told_apart(roster, People(firsts, [place]))
    pairs = np.column_stack([people.firsts[people.again], people.again])
    first, later = (pc.utf8_length(roster.sheet.joined([place], rows)) for rows in pairs.T)
    if len(differing := pairs[np.asarray(first) != np.asarray(later)]):
        rows = roster.sheet.rows[differing[0]].tolist()
        one, other = (quote(roster.text(row, place)) for row in differing[0])
        raise roster.sheet.stop(
            f"Rows {rows[0]} and {rows[1]} have the ids {one} and {other}, which differ only in "
            "leading zeros. If they are one person's, write the id the same way in both. If not, "
            "give one of them another id.",
            rows=rows,
            places=[place],
        )


def _refuse_attempts_without_ids(roster: Roster, rows: Integers) -> None:
    """Stop where these rows, which have no id, may be attempts that --repeats would miss."""
    sheet = roster.sheet
    if roster.names and 0 < len(rows) < len(sheet):  # a name that stands once is no repeat
        names = pc.utf8_lower(sheet.joined(roster.names))
        if len(names) <= MOST_NAMES_FOLDED:  # so that LEE ANN is Ann Lee
            names = pa.array([" ".join(sorted(_parts_of(name))) for name in names.to_pylist()])
        places = np.asarray(pc.index_in(names, names.take(rows)).fill_null(len(rows)))
        rows = rows[np.bincount(places)[places[rows]] > 1]
    elif len(rows) == 1:  # a sheet whose id was forgotten, which the summary names
        return
    if len(rows):
        raise sheet.stop(
            f"{_no_id(roster, rows)}, so --repeats can't tell whose attempts those are. "
            f"Fill in the ids. {WHO_IS_WHO if len(rows) == len(sheet) else ''}".strip(),
            rows=sheet.rows[rows].tolist(),
            places=roster.ids,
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
