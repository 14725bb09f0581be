"""A sheet with its layout: who each row is, and which rows are one person's."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knownscore.errors import listing, quote
from knownscore.reading.cells import NOTHING, Integers, tidy
from knownscore.reading.layout import Kind, Layout
from knownscore.reading.sheet import Sheet, all_blank

# What scanners and forms give to everyone who left the id out.
NO_ID = r"^(00+|n/?a|anonymous|[^\p{L}\p{N}]*)$"
FIRST_EXAMINEE = "The first examinee is"
FIRST_COLUMNS = 3  # where ids and names stand


class Roster:
    def __init__(self, sheet: Sheet, layout: Layout) -> None:
        self.sheet, self.layout, self.text = sheet, layout, sheet.text
        self.scores, self.ids, self.names = layout.scores, layout.ids, layout.names
        self.others = sorted(set(range(len(sheet.names))) - set(self.scores))

    def name(self, row: int, places: Sequence[int] | None = None) -> str:
        texts = (self.text(row, place) for place in (self.names if places is None else places))
        return " ".join(text for text in texts if tidy(text) not in NOTHING)

    @cached_property
    def own(self) -> list[int]:
        """The columns that seem to say who a row is, whatever their headings' language.

        Beside those headed as ids and names, they stand before the scores and differ from row to
        row. That is a hunch, good only for doubting a row.
        """
        found = [*self.ids, *self.names]
        if self.ids and self.names:
            return found
        for place in [place for place in self.others if place < self.scores[0]][:FIRST_COLUMNS]:
            texts = [text for text in self.sheet.texts(place) if text]
            is_usual = len(texts) > len(self.sheet.sample()) / 2
            if place not in found and is_usual and len(set(texts)) > 0.8 * len(texts):
                found.append(place)
        return found

    @cached_property
    def without_id(self) -> Integers:
        """The rows where every column of ids is empty. None is, if there is no such column."""
        if not self.ids:
            return np.arange(0)
        columns = (self.sheet.columns[place] for place in self.ids)
        return np.flatnonzero(all_blank(columns, len(self.sheet)))

    @cached_property
    def unidentified(self) -> Integers:
        """The rows whose ids are all empty, or stand-ins such as `anonymous` and `0000000`."""
        found = []
        for column in (self.sheet.columns[place] for place in self.ids):
            # Most ids are numbers, which is much quicker to see than to match a pattern.
            is_other = pc.invert(pc.ascii_is_decimal(pc.ascii_ltrim(column, "0")))
            others = pc.utf8_lower(pc.utf8_trim_whitespace(column.filter(is_other)))
            rows = pc.indices_nonzero(is_other).filter(pc.match_substring_regex(others, NO_ID))
            found.append(np.asarray(rows, np.int64))
        return reduce(np.intersect1d, found) if found else np.arange(0)

    def people(self, places: Sequence[int], ignore_zeros: bool = False) -> Integers | None:
        """For each row, the first row with the same text in these columns. None if none repeats."""
        columns = [self.sheet.columns[place] for place in places]
        with suppress(pa.ArrowInvalid):  # numbers sort many times faster than text
            numbers = np.sort(columns[0].cast(pa.int64()).to_numpy())
            if not (numbers[1:] == numbers[:-1]).any():
                return None
        joined = pc.binary_join_element_wise(*map(pc.utf8_trim_whitespace, columns), " ")
        ids = pc.utf8_lower(joined).combine_chunks()
        if ignore_zeros:
            ids = pc.ascii_ltrim(ids, "0")
        # Sorting finds the repeats, since a hash table of millions of ids takes a gigabyte.
        order = pc.sort_indices(ids)
        ordered, rows = ids.take(order), order.to_numpy().astype(np.int64)
        again = np.append(False, pc.equal(ordered[1:], ordered[:-1]).to_numpy(zero_copy_only=False))
        is_nobody = pc.match_substring_regex(ordered.filter(again), NO_ID)
        again[again] = ~is_nobody.to_numpy(zero_copy_only=False)
        if not again.any():
            return None
        first: Integers = np.empty_like(rows)
        first[rows] = rows[np.maximum.accumulate(np.where(again, 0, np.arange(len(rows))))]
        return first

    def account(self) -> Iterator[str]:
        """What was decided, for the person who must answer for the scores."""
        sheet, layout = self.sheet, self.layout
        found = []
        if sheet.header:
            found.append(f"the header in row {sheet.header}")
        if layout.kind is Kind.answers:
            found.append(f"the answers in {sheet.where(*self.scores)}")
            found.append(f"the key in {layout.key_source}")
        if self.ids:
            found.append(f"ids in {sheet.where(*self.ids)}")
        if self.names:
            found.append(f"names in {sheet.where(*self.names)}")
        if found:
            yield f"Found {'; '.join(found)}."
        if not self.ids and (first_and_last := self._first_and_last()):
            yield first_and_last
        if encoding := sheet.origin.encoding:
            yield f"Read the text as {encoding}. If a name looks wrong, give --encoding."
        if layout.left_out:
            rows = (f"row {row} ({reason})" for row, reason in sorted(layout.left_out.items()))
            yield f"Set aside as not people: {listing(rows, 8)}."
        if layout.other_sheets:
            titles = listing(map(quote, layout.other_sheets), 8)
            yield f"Sheets not read: {titles}. Choose one with --sheet."
        if len(lacking := sheet.rows[self.without_id]):
            yield f"Without an id in {sheet.where(*self.ids)}: row {listing(map(str, lacking), 8)}."

    def _first_and_last(self) -> str:
        """Without ids, a footer can look just like an examinee, and only the user can tell."""
        places, rows = self.names or self.own or self.others[:1], self.sheet.rows
        first, last = self.name(0, places), self.name(len(rows) - 1, places)
        if len(rows) < 2 or not (first or last):
            return ""
        return (
            f"{FIRST_EXAMINEE} {quote(first)} in row {rows[0]}, and the last is {quote(last)} "
            f"in row {rows[-1]}."
        )
