"""Whose each paper is. Only an id decides that."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knownscore.errors import InputError, listing, printable, quote
from knownscore.reading.cells import Flags, Integers
from knownscore.reading.roster import NO_ID, Roster

NOBODY, SEVERAL = -1, -2  # in place of a student: no id is like it, or it can't be told apart


class Pair(NamedTuple):
    """A column of the class's and one of the gradebook's, and the student that each row gets."""

    ours: int
    theirs: int
    owners: Integers


@dataclass(frozen=True)
class Pairing:
    papers: Roster
    students: Roster
    graded: Flags  # for each row of the class: is it a paper with a grade?
    pair: Pair
    others: list[Pair]  # by the class's other columns, where they pair most papers too

    @property
    def owners(self) -> Integers:
        return self.pair.owners

    def columns(self, pair: Pair) -> str:
        ours, theirs = self.papers.sheet.where(pair.ours), self.students.sheet.where(pair.theirs)
        return f"{ours} with the gradebook's {theirs}"

    def these_papers(self, rows: Integers) -> pa.Table:
        return _who(self.papers, self.pair.ours, rows)

    def these_students(self, rows: Integers) -> pa.Table:
        return _who(self.students, self.pair.theirs, rows)


def _who(roster: Roster, place: int, rows: Integers) -> pa.Table:
    """Each one's row in the file, id and name. Whoever lacks this id goes by another."""
    ids = (roster.sheet.joined([each], rows) for each in [place, *roster.ids])
    first = pc.coalesce(*(pc.if_else(pc.equal(each, ""), None, each) for each in ids), "")
    names = roster.sheet.joined(roster.names, rows)
    return pa.table({"row": roster.sheet.rows[rows], "id": first, "name": names})


def labels(people: pa.Table) -> list[str]:
    """`Jansen, Wei (0412351)` for each of these papers or students."""
    columns = (people[name].to_pylist() for name in ("row", "id", "name"))
    return [
        printable(f"{name} ({id_})" if name and id_ else name or id_ or f"row {row}")
        for row, id_, name in zip(*columns, strict=True)
    ]


def pair_up(papers: Roster, students: Roster, graded: Flags) -> Pairing:
    """Pair by the two columns that match the most papers."""
    if not papers.ids:
        raise papers.sheet.stop(
            "Only an id can pair a paper with a student, and no heading says which column has "
            "the ids. Name it with --id-column."
        )
    theirs = {place: _Ids.of(students.sheet.columns[place]) for place in students.ids}
    pairs = []
    for place in papers.ids:
        ours = _Ids.of(papers.sheet.columns[place])
        pairs += [Pair(place, other, _owners(ours, ids)) for other, ids in theirs.items()]

    def matched(pair: Pair) -> int:
        return int((pair.owners[graded] >= 0).sum())

    best, *rest = sorted(pairs, key=matched, reverse=True)
    others = [each for each in rest if each.ours != best.ours and 2 * matched(each) > matched(best)]
    pairing = Pairing(papers, students, graded, best, others)
    if graded.any() and not matched(best):
        raise _no_match(papers, students)
    for other in (each for each in rest if matched(each) == matched(best)):
        differ = np.maximum(other.owners, NOBODY) != np.maximum(best.owners, NOBODY)
        if len(rows := papers.sheet.rows[differ & graded]):
            raise papers.sheet.stop(
                f"Pairing {pairing.columns(best)} matches as many papers as pairing "
                f"{pairing.columns(other)}, but they disagree on row {listing(map(str, rows))}. "
                "Correct the ids in those rows.",
                rows=rows.tolist(),
                places=list({best.ours, other.ours}),
            )
    return pairing


class _Ids(NamedTuple):
    """A column's ids without spaces, letter case or Brightspace's #."""

    whole: pa.Array
    bare: pa.Array  # without leading zeros too

    @classmethod
    def of(cls, column: pa.ChunkedArray) -> "_Ids":
        whole = pc.ascii_ltrim(pc.utf8_lower(pc.utf8_trim_whitespace(column.combine_chunks())), "#")
        return cls(whole, pc.ascii_ltrim(whole, "0"))


def _owners(papers: _Ids, students: _Ids) -> Integers:
    """For each paper, the place of the one student with its id, or else NOBODY or SEVERAL."""
    loose = _places(papers.bare, students.bare)
    if (loose == NOBODY).all():
        return loose
    exact = _places(papers.whole, students.whole)
    has_no_id = np.asarray(pc.match_substring_regex(papers.whole, NO_ID))
    is_exact = (exact != NOBODY) & ~has_no_id
    # Without its zeros, the id 0 would be that of a student who has none.
    needs_zeros = (
        ~is_exact & (loose != NOBODY) & ~has_no_id & np.asarray(pc.not_equal(papers.bare, ""))
    )
    owners = np.select([is_exact, needs_zeros], [exact, loose], NOBODY)
    # Zeros are not ignored where that would give two of the class's ids to one student.
    is_unclear = needs_zeros & _is_spelled_two_ways(papers)
    if needs_zeros.any() and papers.whole.equals(papers.bare):
        is_unclear |= is_exact & (loose == SEVERAL)  # with all its zeros lost, 123 may be 0123
    return np.where(is_unclear, SEVERAL, owners)


def _places(wanted: pa.Array, among: pa.Array) -> Integers:
    encoded = pa.concat_arrays([among, wanted]).dictionary_encode()
    theirs, ours = np.split(encoded.indices.to_numpy(), [len(among)])
    places = np.full(len(encoded.dictionary), NOBODY)
    places[theirs] = np.arange(len(theirs))
    places[np.bincount(theirs, minlength=len(places)) > 1] = SEVERAL
    return places.take(ours)


def _is_spelled_two_ways(ids: _Ids) -> Flags:
    codes = ids.bare.dictionary_encode().indices.to_numpy()
    lengths, one_of_them = pc.binary_length(ids.whole).to_numpy(), np.zeros(len(codes), np.int32)
    one_of_them[codes] = lengths
    return np.isin(codes, codes[lengths != one_of_them[codes]])


def _no_match(papers: Roster, students: Roster) -> InputError:
    def examples(roster: Roster) -> str:
        firsts = {at: next(filter(None, roster.sheet.texts(at)), "") for at in roster.ids}
        return listing(f"{quote(text)} in {roster.sheet.where(at)}" for at, text in firsts.items())

    return InputError(
        f"No paper's id belongs to one student in the gradebook. The papers have ids such as "
        f"{examples(papers)}. The gradebook has ids such as {examples(students)}. Check that it is "
        "this class's. If the ids are in another column, name the papers' with --id-column, and "
        "give the gradebook's the same heading.",
        option="gradebook",
    )
