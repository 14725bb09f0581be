"""Finding the table in a file: the sheet, the header and the rows under it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knownscore.errors import InputError, listing, quote
from knownscore.files.grid import Grid
from knownscore.files.source import Origin, read_grids
from knownscore.scoring.cells import Distinct, Flags, Integers, parse_value
from knownscore.scoring.headings import says_id, says_name

HEADER_SEARCH_ROWS = 60

# Does a row hold the names that the caller is looking for?
Recognises = Callable[[Sequence[str]], bool]


@dataclass(frozen=True)
class Sheet:
    origin: Origin
    title: str | None  # a worksheet's name
    names: list[str]
    columns: list[pa.ChunkedArray]
    rows: Integers  # each row's number as the user's spreadsheet shows it
    frame: pa.Table | None = None  # a data frame's columns, in their own types
    set_aside: tuple[tuple[int, str], ...] = ()

    def __len__(self) -> int:
        return len(self.rows)

    def distinct(self, place: int) -> Distinct:
        return Distinct(self.columns[place], self.rows)

    def where(self, place: int) -> str:
        return f"column {quote(self.names[place])}"

    def cells(self, row: int) -> list[str]:
        return [column[row].as_py().strip() for column in self.columns]

    @cached_property
    def id_places(self) -> list[int]:
        return [place for place, name in enumerate(self.names) if says_id(name)]

    @cached_property
    def name_places(self) -> list[int]:
        return [place for place, name in enumerate(self.names) if says_name(name)]

    def without(self, reasons: dict[int, str]) -> "Sheet":
        """Set rows aside, by position, each with a word on what it was."""
        keep = np.ones(len(self), bool)
        keep[list(reasons)] = False
        notes = tuple((int(self.rows[row]), reason) for row, reason in reasons.items())
        return replace(self.keeping(keep), set_aside=tuple(sorted(self.set_aside + notes)))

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


def read_sheet(
    given: Any, recognises: Recognises, title: str | None, encoding: str | None
) -> Sheet:
    grids, origin = read_grids(given, title, encoding)
    if len(grids) > 1:
        likely = [grid for grid in grids if _holds_table(_top_rows(grid), recognises)]
        if len(likely) != 1:
            titles = listing(quote(grid.sheet) for grid in likely or grids)
            raise InputError(f"The workbook has several sheets: {titles}. Choose one with --sheet.")
        grids = likely
    grid = grids[0]
    if grid.frame is None:
        sheet = _below_header(grid, origin, recognises)
    else:
        names = [name.strip() for name in grid.frame.column_names]
        rows = np.arange(1, grid.height + 1, dtype=np.int32)
        sheet = Sheet(origin, None, names, grid.columns, rows, grid.frame)
    # In a data frame, a row with nothing in it is still somebody's place.
    if grid.frame is None:
        sheet = sheet.keeping(~all_blank(sheet.columns, len(sheet)))
    if not len(sheet):
        raise InputError(f"{quote(origin.name)} has no rows under its header. Export it again.")
    return sheet


def _top_rows(grid: Grid) -> list[list[str]]:
    return [[(cell or "").strip() for cell in row] for row in grid.top(HEADER_SEARCH_ROWS)]


def _holds_table(top: list[list[str]], recognises: Recognises) -> bool:
    """Is the header there? Where one name is enough, there must be numbers under it too."""
    header = _find_header(top, recognises)
    places = [place for place, name in enumerate(top[header]) if recognises([name])]
    cells = (row[place] for row in top[header + 1 :] for place in places)
    return recognises(top[header]) and (not places or any(map(parse_value, cells)))


def _find_header(top: list[list[str]], recognises: Recognises) -> int:
    """The fullest row with the names looked for; else the first that is over half full."""
    filled = [sum(map(bool, row)) for row in top]
    first = next((i for i, count in enumerate(filled) if count > max(filled) / 2), 0)
    # Details of the export, or a row of group names, can stand above the header. A row with a
    # number in it is more likely somebody's, unless the names themselves are numbers.
    known = [i for i, row in enumerate(top) if recognises(row)]
    wordy = [i for i in known if not any(map(parse_value, top[i]))]
    early = [
        i for i in known if i <= first or recognises([c * bool(parse_value(c)) for c in top[i]])
    ]
    return max(wordy or early[:1] or [first], key=lambda i: (filled[i], -i))


def _below_header(grid: Grid, origin: Origin, recognises: Recognises) -> Sheet:
    top = _top_rows(grid)
    header = _find_header(top, recognises)
    rows = np.arange(header + 2, grid.height + 1, dtype=np.int32)
    names, columns = [], []
    for name, whole in zip(top[header], grid.columns, strict=True):
        column = whole[header + 1 :]
        if name or not (blank := is_blank(column)).all():
            if not whole[header].is_valid:
                raise InputError(
                    f"Row {rows[blank.argmin()]} has more cells than the header, so its columns "
                    "may have shifted. Put quotes around any cell that holds the separator, "
                    "or name every column."
                )
            names.append(name)
            columns.append(column.fill_null(""))
    above = tuple(
        (i + 1, f"{quote(next(filter(None, row)))}, above the header")
        for i, row in enumerate(top[:header])
        if any(row)
    )
    return Sheet(origin, grid.sheet, names, columns, rows, set_aside=above)
