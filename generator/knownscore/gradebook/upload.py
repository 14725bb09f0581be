"""The file to upload, or else one stop with everything that stands in its way."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knownscore.errors import InputError, counted, quote
from knownscore.files.write_data import looks_like_a_formula
from knownscore.gradebook.account import account, other_maximum, without_paper
from knownscore.gradebook.doubts import Doubts
from knownscore.gradebook.entries import Entries
from knownscore.gradebook.existing import Effect
from knownscore.gradebook.pairing import labels
from knownscore.reading.cells import Integers, tidy


@dataclass(frozen=True, repr=False)
class Upload:
    """What goes to the gradebook. Those who don't are tables of their `row`, `id` and `name`."""

    table: pa.Table
    students_without_paper: pa.Table  # with the `score_status` of any row that they have
    papers_without_student: pa.Table  # a paper with a grade is here only if that was accepted
    account: list[str]
    quotes_every_cell: bool

    def __repr__(self) -> str:
        return "\n".join(["Upload (the rows are in .table)", *self.account])


def refuse_problems(
    doubts: Doubts,
    entries: Entries,
    twice: list[str],
    existing: str | None,
    accepted: Sequence[str],
) -> None:
    """Stop with every problem, so that one round of corrections is enough.

    `twice` tells of the students with several papers, and `entries` are the grades beyond doubt.
    """
    checks = {
        name: lines
        for name, lines in {
            "unmatched": list(_unmatched(doubts)),
            "wrong-id": list(_wrong_ids(doubts)),
            "maximum": list(_maximum(entries)),
        }.items()
        if lines and name not in accepted
    }
    lines = [line for each in checks.values() for line in each]
    if checks:
        lines.append("To go on as things are, give the check's name to --accept.")
    lines += [*twice, *(() if existing else _taken_away(entries))]
    if lines:
        raise InputError("\n".join(["The grades can't be uploaded yet.", *lines]))


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)


def _unmatched(doubts: Doubts) -> Iterator[str]:
    if count := int(doubts.unmatched.sum()):
        columns = doubts.pairing.columns(doubts.pairing.pair)
        yield f"Check “unmatched”: pairing {columns} leaves {counted(count, 'paper')} over."
        yield from _indented(doubts.told(doubts.unmatched))
        yield "  Correct the id, or enrol the student and export again. Accepting leaves them out."


def _wrong_ids(doubts: Doubts) -> Iterator[str]:
    if count := int(doubts.wrong_id.sum()):
        yield f"Check “wrong-id”: {counted(count, 'paper')} may have somebody else's id."
        yield from _indented(doubts.told(doubts.wrong_id))
        yield "  Look at the paper, and correct its id or its name. Accepting goes by the id."


def _maximum(entries: Entries) -> Iterator[str]:
    if fault := other_maximum(entries):
        yield f"Check “maximum”: {fault}"
        yield (
            "  Correct what the column is worth and export again, or correct --grades. Accepting "
            "writes the grades as they are."
        )


def _taken_away(entries: Entries) -> Iterator[str]:
    if count := int(entries.takes_away.sum()):
        column = quote(entries.export.heading)
        yield f"{counted(count, 'student')} would lose what column {column} holds for them."
        yield from _indented(
            entries.told(entries.takes_away, "{who}: {held} would become {grade}.")
        )
        yield "  First check that this is the exam's own column. If it is, choose:"
        yield "  --existing best leaves those cells as they are, as after a resit."
        yield "  --existing replace overwrites them."
        if entries.pairing.papers.layout.key_source:
            yield "  After a correction, neither is needed if --original-key has every earlier key."


def upload_of(doubts: Doubts, entries: Entries, status: Integers, existing: str | None) -> Upload:
    """The upload, once nothing is in its way. `status` is that of each row of the class."""
    is_set = entries.effects != Effect.unchanged
    if existing != "replace":
        is_set &= ~entries.takes_away
    table, pairing = entries.rows(is_set), entries.pairing
    _refuse_formulas(table, entries)
    _refuse_unknown_to_importer(entries, entries.students[is_set])
    lacking = without_paper(entries, status)
    return Upload(
        table,
        lacking,
        pairing.these_papers(np.flatnonzero(pairing.owners < 0)),
        list(account(doubts, entries, is_set, status, lacking, existing)),
        entries.export.system.quotes_every_cell,
    )


def _refuse_unknown_to_importer(entries: Entries, students: Integers) -> None:
    """Stop where the importer would find nobody for a row, or perhaps somebody else."""
    sheet, system = entries.export.sheet, entries.export.system
    for place in (
        at for at, name in enumerate(sheet.names) if name and tidy(name) == system.goes_by
    ):
        keys = pc.utf8_lower(sheet.joined([place]))
        codes = keys.dictionary_encode().indices.to_numpy()
        is_unclear = (np.bincount(codes)[codes] > 1) | np.asarray(pc.equal(keys, ""))
        if len(rows := students[is_unclear[students]]):
            who = "; ".join(labels(entries.pairing.these_students(rows)))
            raise InputError(
                f"{system.name} finds a student by {sheet.where(place)}, which is empty or shared "
                f"with another for {who}. Correct that in {system.name}, and export again."
            )


def _refuse_formulas(table: pa.Table, entries: Entries) -> None:
    """A CSV file guards such text with an apostrophe, which an importer would take literally."""
    export = entries.export
    exact = [
        at for at, place in enumerate(export.places) if place in (export.into, *export.students.ids)
    ]
    for texts in (pa.array([export.heading]), *(table.column(at).combine_chunks() for at in exact)):
        if found := texts.filter(looks_like_a_formula(texts))[:1].to_pylist():
            raise InputError(
                f"A spreadsheet would take {quote(found[0])} for a formula, so it can't stand in "
                "an upload as an id, a grade or its heading. Change it to begin with a letter."
            )
