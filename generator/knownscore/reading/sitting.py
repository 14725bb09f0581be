"""Who sat the test and how many they had right: what a file comes to before any scoring."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knownscore.errors import counted, listing, quote
from knownscore.model.exam import Exam
from knownscore.reading.cells import Flags, Integers, Status
from knownscore.reading.key import Key
from knownscore.reading.sheet import Sheet, is_blank


@dataclass(frozen=True)
class Part:
    """Those who sat one test, marked by one key. Each array has an entry for each of them."""

    rows: Integers  # their places in the sheet, from 0
    exam: Exam
    right: Integers
    blank: list[Integers] | None = None  # for each kind of item, or in all; None where unknown
    key: Key | None = None
    marks: dict[str, Integers] | None = None  # each item's choices from 1, with 0 for a blank
    original: "Part | None" = None  # the same people under the key before its correction


@dataclass(frozen=True)
class Sitting:
    sheet: Sheet
    places: list[int]  # the columns that were read
    account: str
    status: Integers
    parts: list[Part]

    @property
    def scored(self) -> Flags:
        return self.status == Status.scored.value  # type: ignore[no-any-return]

    def gathered(self, values: Iterable[Any]) -> Any:
        """One array in the sheet's order, from an array or a number for each part."""
        found = np.zeros(len(self.sheet), np.int32)
        for part, each in zip(self.parts, values, strict=True):
            found[part.rows] = each
        return found


def status_counts(status: Integers) -> str:
    counts = np.bincount(status)
    parts = (f"{count:,} {Status(i).name}" for i, count in enumerate(counts) if count or not i)
    return f"{counted(len(status), 'examinee')}: {', '.join(parts)}."


def sheet_notes(sheet: Sheet) -> Iterable[str]:
    if sheet.set_aside:
        rows = (f"row {row} ({reason})" for row, reason in sheet.set_aside)
        yield f"Set aside as not people: {listing(rows, 8)}."
    if sheet.unread:
        yield f"Sheets not read: {listing(map(quote, sheet.unread), 8)}. Choose one with --sheet."
    for place in (sheet.id_places or sheet.name_places)[:1]:
        if 0 < len(lacking := sheet.rows[is_blank(sheet.columns[place])]) < len(sheet):
            first = listing(map(str, lacking[:8])) + (" and more" if len(lacking) > 8 else "")
            yield f"Taken for people, though {sheet.where(place)} is empty: row {first}."
    if not sheet.id_places:  # nothing tells a second class from a table of grade boundaries
        after_gap = sheet.rows[1:][np.diff(sheet.rows) > 1]
        for number in np.setdiff1d(after_gap, [row + 1 for row, _ in sheet.set_aside])[-1:]:
            label = quote(next(filter(None, sheet.cells(int(sheet.rows.searchsorted(number)))), ""))
            yield f"Taken for people, though they stand apart: from row {number} ({label}) on."
    for place in sheet.id_places[:1]:
        if len(ids := _repeated(sheet.columns[place])):
            shown = listing(map(quote, ids[:8].to_pylist()))
            more = f" and {len(ids) - 8:,} more" if len(ids) > 8 else ""
            yield f"Repeated in {sheet.where(place)}: {shown}{more}. Each row is scored on its own."


def _repeated(column: pa.ChunkedArray) -> pa.Array:
    """By sorting: a hash table of millions of ids takes a gigabyte."""
    with suppress(pa.ArrowInvalid):  # numbers sort many times faster than text
        numbers = np.sort(column.cast(pa.int64()).to_numpy())
        if not (numbers[1:] == numbers[:-1]).any():
            return pa.array([], pa.string())
    ids = pc.utf8_trim_whitespace(column).combine_chunks().sort()
    again = ids[1:].filter(pc.and_(pc.equal(ids[1:], ids[:-1]), pc.not_equal(ids[1:], "")))
    return pc.run_end_encode(again).values
