"""A table of text: the names in its header, and the rows under them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knownscore.errors import InputError, listing, quote
from knownscore.files.read_file import Origin
from knownscore.reading.cells import Distinct, Flags, Integers
from knownscore.reading.excerpt import draw, letter

SAMPLED_ROWS = 120  # enough to tell what a column holds
MOST_REMEMBERED = 60  # of the rows left out; a maximum is stated near the top
NAME_THE_ROWS = "Give the first and the last of the examinees' rows, as in --rows FIRST-LAST."


@dataclass(frozen=True)
class Sheet:
    origin: Origin
    title: str | None  # a worksheet's name
    names: list[str]
    columns: list[pa.ChunkedArray]
    rows: Integers  # each row's number as the user's spreadsheet shows it
    letters: list[int]  # each column's number there, with 0 for A
    header: int | None = None  # its last row's number; a data frame's header is in no row
    frame: pa.Table | None = None  # a data frame's columns, in their own types
    outside: tuple[tuple[int, list[str]], ...] = ()  # titles and other rows that are nobody's

    def __len__(self) -> int:
        return len(self.rows)

    def distinct(self, place: int) -> Distinct:
        return Distinct(self.columns[place], self.rows, self.names[place])

    def where(self, *places: int) -> str:
        """These columns in words: each by its heading, or else by its letter."""
        names = [
            quote(self.names[place]) if self.names[place] else letter(self.letters[place])
            for place in places
        ]
        if len(places) == 1:
            return f"column {names[0]}"
        if len(places) > 3 and places == tuple(range(places[0], places[-1] + 1)):
            return f"columns {names[0]} to {names[-1]}"
        return f"columns {listing(names, 4)}"

    def text(self, row: int, place: int) -> str:
        return str(self.columns[place][row].as_py()).strip()

    def cells(self, row: int) -> list[str]:
        return [self.text(row, place) for place in range(len(self.columns))]

    def sample(self, most: int = SAMPLED_ROWS) -> Integers:
        """The positions of rows spread evenly over the sheet."""
        return np.linspace(0, len(self) - 1, min(len(self), most)).astype(np.int64)

    def texts(self, place: int, rows: Integers | None = None) -> list[str]:
        """A column's cells in these rows, or else in a sample of all."""
        column, rows = self.columns[place], self.sample() if rows is None else rows
        if column.num_chunks > 1:  # `take` would first join all of a long column's chunks
            return [self.text(row, place) for row in rows.tolist()]
        return [cell.strip() for cell in column.take(rows).to_pylist()]

    def joined(self, places: Sequence[int], rows: Integers | None = None) -> pa.Array:
        """The text of these columns with a space between, in these rows or else in all."""
        columns = [
            self.columns[at] if rows is None else self.columns[at].take(rows) for at in places
        ]
        if not columns:
            return pa.repeat("", len(self if rows is None else rows))
        joined = pc.binary_join_element_wise(*columns, " ") if columns[1:] else columns[0]
        return pc.utf8_trim_whitespace(joined).combine_chunks()

    def excerpt(self, rows: Sequence[int] = (), places: Sequence[int] = ()) -> str:
        """The file as a spreadsheet shows it, around these row numbers and columns."""
        header = self.header or 0
        known = {**dict(self.outside), **({header: self.names} if any(self.names) else {})}

        def cells(number: int) -> list[str]:
            found = known.get(number) or self.cells(int(self.rows.searchsorted(number)))
            return found[: len(self.names)]

        numbers = np.union1d(self.rows, [n for n in known if any(cells(n))]).astype(int)
        return draw(numbers, cells, self.letters, [header, *self.rows[:1], *rows], places)

    def stop(
        self,
        message: str,
        *,
        rows: Sequence[int] = (),
        places: Sequence[int] = (),
        option: str | None = None,
    ) -> InputError:
        """An error about rows or columns, which shows them."""
        return InputError(
            message,
            option=option,
            row=rows[0] if len(rows) else None,
            column=self.names[places[0]] if len(places) == 1 else None,
            excerpt=self.excerpt(rows, places),
        )

    def examinees(self, keep: Flags) -> "Sheet":
        """Just these rows. The first of the others are remembered, for the checks."""
        others = np.flatnonzero(~keep)[:MOST_REMEMBERED]
        outside = self.outside + tuple((int(self.rows[row]), self.cells(row)) for row in others)
        return replace(self.keeping(keep), outside=outside)

    def with_columns(self, places: Sequence[int]) -> "Sheet":
        """Just these columns of a file."""
        others = sorted(set(range(len(self.names))) - set(places))
        outside = tuple(
            (number, [*(cells[place] for place in (*places, *others)), *cells[len(self.names) :]])
            for number, cells in self.outside
        )
        return replace(
            self,
            names=[self.names[place] for place in places],
            columns=[self.columns[place] for place in places],
            letters=[self.letters[place] for place in places],
            outside=outside,
        )

    def keeping(self, keep: Flags) -> "Sheet":
        if keep.all():
            return self
        first, count, mask = int(keep.argmax()), int(keep.sum()), pa.array(keep)
        in_one_piece = keep[first : first + count].all()  # then nothing need be copied

        def kept(data: Any) -> Any:
            return data.slice(first, count) if in_one_piece else data.filter(mask)

        frame = None if self.frame is None else kept(self.frame)
        return replace(
            self, columns=list(map(kept, self.columns)), rows=self.rows[keep], frame=frame
        )


def is_blank(column: pa.ChunkedArray) -> Flags:
    blank = pc.or_(pc.equal(column, ""), pc.utf8_is_space(column)).fill_null(True)
    return np.asarray(blank.combine_chunks().to_numpy(zero_copy_only=False))


def all_blank(columns: Iterable[pa.ChunkedArray], height: int) -> Flags:
    blank = np.ones(height, bool)
    for column in columns:
        if not blank.any():
            break
        blank &= is_blank(column)
    return blank


def spanning_rows(rows: Iterable[Sequence[str]]) -> list[int]:
    """The rows that fill more than half as many cells as the fullest. A title doesn't."""
    filled = [sum(map(bool, row)) for row in rows]
    half = max(filled, default=0) / 2
    return [row for row, count in enumerate(filled) if count > half]
