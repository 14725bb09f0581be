"""Finding the table in a file: the sheet, the header and the rows under it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knownscore.errors import InputError, listing, quote
from knownscore.files.grid import Grid
from knownscore.files.read_file import Origin, read_grids
from knownscore.reading.cells import Distinct, Flags, Integers, parse_value, statuses, tidy
from knownscore.reading.headings import says_id, says_name

SEARCH_ROWS = 60

Top = list[list[str]]
# Does a row hold the names that the caller is looking for?
Recognises = Callable[[Sequence[str]], bool]


def find_header(top: Top, recognises: Recognises) -> int:
    """The first row with the names looked for and scores under them.

    A title, details of the export or a row of group names can stand above it. A second table can
    stand below, so a later row never wins over one that has examinees.
    """
    filled = [sum(map(bool, row)) for row in top]
    first = next((i for i, count in enumerate(filled) if count > max(filled) / 2), 0)
    known = [i for i, row in enumerate(top) if recognises(row)]
    for row, following in zip(known, [*known[1:], len(top)], strict=False):
        is_title = filled[row] == 1 and row < first
        if not is_title and has_scores(top[row], top[row + 1 : following + 1], recognises):
            numbered = sum(any(map(parse_value, cells)) for cells in top[first + 1 : row])
            is_second_table = numbered > 2 and filled[first] >= filled[row] - 1 > 1
            return first if is_second_table else row
    return next((i for i in known if i >= first and not any(map(parse_value, top[i]))), first)


def has_scores(names: list[str], below: Top, recognises: Recognises) -> bool:
    """Where no one name is enough, as with answers, having the names is."""
    places = [place for place, name in enumerate(names) if recognises([name])]
    cells = (row[place] for row in below for place in places if row[place])
    return not places or any(parse_value(cell) or tidy(cell) in statuses(()) for cell in cells)


@dataclass(frozen=True)
class Sheet:
    origin: Origin
    title: str | None  # a worksheet's name
    names: list[str]
    columns: list[pa.ChunkedArray]
    rows: Integers  # each row's number as the user's spreadsheet shows it
    frame: pa.Table | None = None  # a data frame's columns, in their own types
    set_aside: tuple[tuple[int, str], ...] = ()
    above: tuple[list[str], ...] = ()  # the rows over the header
    unread: tuple[str, ...] = ()  # the workbook's other sheets

    def __len__(self) -> int:
        return len(self.rows)

    def distinct(self, place: int) -> Distinct:
        return Distinct(self.columns[place], self.rows, self.names[place])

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
    titles = [grid.sheet or "" for grid in grids]
    if len(grids) > 1:
        likely = [grid for grid in grids if _holds_table(_top_rows(grid), recognises)]
        if len(likely) != 1:
            listed = listing(quote(grid.sheet) for grid in likely or grids)
            raise InputError(f"The workbook has several sheets: {listed}. Choose one with --sheet.")
        grids = likely
    grid = grids[0]
    if grid.frame is None:
        sheet = _below_header(grid, origin, recognises)
    else:
        names = [name.strip() for name in grid.frame.column_names]
        rows = np.arange(1, grid.height + 1, dtype=np.int32)
        sheet = Sheet(origin, None, names, grid.columns, rows, grid.frame)
    if grid.frame is None or sheet.names[1:]:  # a frame's one column can hold only an absence
        sheet = sheet.keeping(~all_blank(sheet.columns, len(sheet)))
    _refuse_side_by_side(sheet)
    if not len(sheet):
        raise InputError(f"{quote(origin.name)} has no rows under its header. Export it again.")
    return replace(sheet, unread=tuple(each for each in titles if each != (grid.sheet or "")))


def _refuse_side_by_side(sheet: Sheet) -> None:
    """Neighbouring columns under one heading are parts of a name, and equal ones are copies."""
    for one, other in combinations(sheet.name_places[:20], 2):
        is_repeated = sheet.names[one] == sheet.names[other] and other > one + 1
        if is_repeated and not sheet.columns[one].equals(sheet.columns[other]):
            raise InputError(
                f"Two columns are headed {quote(sheet.names[one])}, as if two lists stood side by "
                "side. Put one list under the other."
            )


def _top_rows(grid: Grid) -> Top:
    return [[(cell or "").strip() for cell in row] for row in grid.top(SEARCH_ROWS)]


def _holds_table(top: Top, recognises: Recognises) -> bool:
    header = find_header(top, recognises)
    return recognises(top[header]) and has_scores(top[header], top[header + 1 :], recognises)


def _below_header(grid: Grid, origin: Origin, recognises: Recognises) -> Sheet:
    top = _top_rows(grid)
    header = find_header(top, recognises)
    rows = np.arange(header + 2, grid.height + 1, dtype=np.int32)
    places, columns = [], []
    for place, (name, whole) in enumerate(zip(top[header], grid.columns, strict=True)):
        column = whole[header + 1 :]
        if name or not (blank := is_blank(column)).all():
            if not whole[header].is_valid:
                raise InputError(
                    f"Row {rows[blank.argmin()]} has more cells than the header, so its columns "
                    "may have shifted. Put quotes around any cell that holds the separator, "
                    "or name every column.",
                    row=rows[blank.argmin()],
                )
            places.append(place)
            columns.append(column.fill_null(""))
    *above, names = ([row[place] for place in places] for row in top[: header + 1])
    notes = tuple(
        (i + 1, f"{quote(next(filter(None, row)))}, above the header")
        for i, row in enumerate(top[:header])
        if any(row)
    )
    return Sheet(origin, grid.sheet, names, columns, rows, set_aside=notes, above=tuple(above))
