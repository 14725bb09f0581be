"""The summary of an upload, which accounts for every student and every paper."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knownscore.errors import counted, listing, quote
from knownscore.gradebook.doubts import Doubts
from knownscore.gradebook.entries import Entries
from knownscore.gradebook.existing import Effect, highest_number, holds_something
from knownscore.gradebook.export import Export
from knownscore.gradebook.pairing import labels
from knownscore.reading.cells import Flags, Integers, Status

WITHOUT_A_GRADE = {
    Status.absent: "Without a paper",
    Status.no_answers: "Without any answers",
    Status.excused: "Excused",
    Status.pending: "Not yet marked",
    Status.check_version: "With a version to check",
}


def account(
    doubts: Doubts,
    entries: Entries,
    is_set: Flags,
    status: Integers,
    lacking: pa.Table,
    existing: str | None,
) -> Iterator[str]:
    """What was done and what to do next. What needs attention comes last, where it is seen.

    `lacking` are the students `without_paper`.
    """
    export, pairing = entries.export, entries.pairing
    kind = f"{export.system.name} export" if export.system.name else "gradebook"
    students = counted(len(export.sheet), "student")
    yield f"The {kind} has {students}. Paired {pairing.columns(pairing.pair)}."
    if encoding := export.sheet.origin.encoding:
        yield f"Read the gradebook as {encoding}."
    yield f"Grades for column {quote(export.heading)}: {_counts(entries, is_set)}."
    if is_set.any():
        step = export.system.next_step.format(column=quote(export.heading))
        yield f"The upload has {counted(int(is_set.sum()), 'grade')}. {step}"
        if highest_number(entries.grading) is None:
            yield "The grades aren't numbers, so that column must be one that takes such grades."
    else:
        yield "No grade changes, so there is nothing to upload."
    yield from _unchecked(doubts)
    yield from _without_a_grade(export, lacking)
    is_open = np.isin(status, (Status.pending, Status.check_version, Status.excused))
    rows = np.flatnonzero(is_open & np.isin(pairing.owners, entries.students))
    lead = "Graded, but another of their rows is excused or not yet marked"
    yield from _list(lead, labels(pairing.these_papers(rows)))
    unknown = pairing.these_papers(np.flatnonzero(~pairing.graded & (pairing.owners < 0)))
    yield from _list("Not in the gradebook, and without a grade", labels(unknown))
    kept, replaced = entries.takes_away & ~is_set, entries.takes_away & is_set
    yield from _list("Kept", entries.told(kept, "{who} keeps {held}, and the paper earns {grade}"))
    yield from _list("Replaced", entries.told(replaced, "{who} goes from {held} to {grade}"))
    if fault := other_maximum(entries):
        yield f"{fault} The grades are written as they are."
    if existing and not holds_something(export.sheet.joined([export.into])).any():
        yield (
            "That column is empty in this export. If you have uploaded grades to it since, export "
            "again and rerun, or this file could lower them."
        )
    yield from _doubted(doubts)


def _counts(entries: Entries, is_set: Flags) -> str:
    counts = {
        effect.name: (entries.effects == effect).sum()
        for effect in (Effect.new, Effect.raised, Effect.unchanged)
    }
    counts["kept"] = (entries.takes_away & ~is_set).sum()
    if replaced := (entries.takes_away & is_set).sum():
        counts["replaced"] = replaced
    return ", ".join(f"{count:,} {what}" for what, count in counts.items())


def _list(lead: str, entries: list[str]) -> Iterator[str]:
    if entries:
        yield f"{lead} ({len(entries):,}): {'; '.join(entries)}."


def _unchecked(doubts: Doubts) -> Iterator[str]:
    """The papers on which a wrong id couldn't have been seen."""
    pairing = doubts.pairing
    if count := int((pairing.graded & (pairing.owners >= 0) & ~doubts.rivals.is_checked).sum()):
        why = "as there was no name to compare."
        if not pairing.papers.names:
            why = "as no heading says where their names are. If they have any, give --name-column."
        elif not pairing.students.names:
            why = "as no heading in the gradebook says where the names are. Head that column Name."
        yield f"{counted(count, 'paper')} went by the id alone, {why}"


def _without_a_grade(export: Export, lacking: pa.Table) -> Iterator[str]:
    """The students who get none. At a resit most have one already, so those come first."""
    cells = export.sheet.joined([export.into], export.sheet.rows.searchsorted(lacking["row"]))
    has_one = holds_something(cells)
    for outcome, which in ("keeping what they have", has_one), ("without a grade", ~has_one):
        for status, lead in WITHOUT_A_GRADE.items():
            own = lacking.filter(pc.and_(pc.equal(lacking["score_status"], status.name), which))
            yield from _list(f"{lead}, so {outcome}", labels(own))


def _doubted(doubts: Doubts) -> Iterator[str]:
    """The papers whose names didn't bear their ids out, and those that were left out."""
    pairing = doubts.pairing
    if len(rows := np.flatnonzero(doubts.rivals.is_unlike_owner & ~doubts.wrong_id)):
        numbers = listing(map(str, pairing.papers.sheet.rows[rows]))
        yield f"Check row {numbers}: the name has no word in common with the student's."
    yield from (f"Went by the id. {each}" for each in doubts.told(doubts.wrong_id))
    left_out = pairing.these_papers(np.flatnonzero(doubts.unmatched))
    yield from _list("Left out of the upload, as no one student has the id", labels(left_out))


def other_maximum(entries: Entries) -> str:
    """A sentence if the column's stated maximum isn't the highest grade."""
    stated, highest = entries.export.maximum, highest_number(entries.grading)
    if stated is None or highest is None or stated == highest:
        return ""
    return (
        f"Column {quote(entries.export.heading)} shows a maximum of {stated.normalize():f}, but "
        f"the grades go up to {highest.normalize():f}."
    )


def without_paper(entries: Entries, status: Integers) -> pa.Table:
    """The students who get no grade, with the status of any row that the class has for them."""
    pairing = entries.pairing
    reasons = np.full(len(pairing.students.sheet), Status.absent)
    listed = np.flatnonzero(pairing.owners >= 0)
    np.maximum.at(reasons, pairing.owners[listed], status[listed])
    rows = np.delete(np.arange(len(reasons)), entries.students)
    names = pa.array([each.name for each in Status]).take(reasons[rows])
    return pairing.these_students(rows).append_column("score_status", names)
