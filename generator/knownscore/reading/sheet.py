"""Finding the table in a file: the sheet, the header and the rows under it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, combinations
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knownscore import limits
from knownscore.errors import InputError, listing, quote
from knownscore.files.grid import Grid
from knownscore.files.read_file import Origin, read_grids
from knownscore.model.numbers import wholes
from knownscore.options import ReadingOptions, Wholes
from knownscore.reading.cells import Distinct, Flags, Integers, parse_value, statuses, tidy
from knownscore.reading.headings import says_name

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
    outside: tuple[tuple[int, list[str]], ...] = ()  # numbered rows that are nobody's
    unread: tuple[str, ...] = ()  # the workbook's other sheets

    def __len__(self) -> int:
        return len(self.rows)

    def distinct(self, place: int) -> Distinct:
        return Distinct(self.columns[place], self.rows, self.names[place])

    def where(self, place: int) -> str:
        return f"column {quote(self.names[place])}"

    def cells(self, row: int) -> list[str]:
        return [column[row].as_py().strip() for column in self.columns]

    def without(self, reasons: dict[int, str]) -> "Sheet":
        """Set rows aside, by position, each with a word on what it was."""
        keep = np.ones(len(self), bool)
        keep[list(reasons)] = False
        notes = tuple((int(self.rows[row]), reason) for row, reason in reasons.items())
        return replace(self.examinees(keep), set_aside=tuple(sorted(self.set_aside + notes)))

    def examinees(self, keep: Flags) -> "Sheet":
        """Just these rows. The first of the others are remembered: they may state a maximum."""
        others = np.flatnonzero(~keep)[:SEARCH_ROWS]
        outside = self.outside + tuple((int(self.rows[row]), self.cells(row)) for row in others)
        return replace(self.keeping(keep), outside=outside)

    def sample(self, most: int) -> Integers:
        """The positions of rows spread evenly over the sheet."""
        return np.unique(np.linspace(0, len(self) - 1, min(len(self), most)).astype(np.int64))

    def texts(self, place: int, rows: Integers) -> list[str]:
        column = self.columns[place]
        # `take` would first join all of a long column's chunks.
        cells = (
            column.take(rows).to_pylist()
            if column.num_chunks == 1
            else [column[int(r)].as_py() for r in rows]
        )
        return [cell.strip() for cell in cells]

    def occasional(self, place: int, one_in: int) -> Integers:
        """The rows with something in this column, unless more than one in so many have."""
        filled = np.flatnonzero(~is_blank(self.columns[place]))
        return filled if len(filled) <= len(self) / one_in else filled[:0]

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


def read_sheet(given: Any, recognises: Recognises, options: ReadingOptions) -> Sheet:
    grids, origin = read_grids(given, options.get("sheet"), options.get("encoding"))
    titles = [grid.sheet or "" for grid in grids]
    if len(grids) > 1:
        likely = [grid for grid in grids if _holds_table(_top_rows(grid), recognises)]
        if len(likely) != 1:
            listed = listing(quote(grid.sheet) for grid in likely or grids)
            raise InputError(f"The workbook has several sheets: {listed}. Choose one with --sheet.")
        grids = likely
    grid = grids[0]
    chosen = _chosen_rows(options["rows"], grid) if "rows" in options else None
    if grid.frame is None:
        top = _top_rows(grid)
        header = find_header(top, recognises)
        if chosen is not None and header >= chosen.argmax() - 1:
            header = find_header(top[: chosen.argmax() - 1], recognises)
        sheet = _below_header(
            grid, origin, top, header, has_items="key" in options or "marks" in options
        )
    else:
        names = [name.strip() for name in grid.frame.column_names]
        rows = np.arange(1, grid.height + 1, dtype=np.int32)
        sheet = Sheet(origin, None, names, grid.columns, rows, grid.frame)
    if grid.frame is None or sheet.names[1:]:  # a frame's one column can hold only an absence
        sheet = sheet.keeping(~all_blank(sheet.columns, len(sheet)))
    if chosen is not None:
        sheet = sheet.examinees(chosen[sheet.rows])
    _refuse_side_by_side(sheet)
    if not len(sheet):
        raise InputError(f"{quote(origin.name)} has no rows under its header. Export it again.")
    return replace(sheet, unread=tuple(each for each in titles if each != (grid.sheet or "")))


def _chosen_rows(given: Wholes, grid: Grid) -> Flags:
    """A flag for each row number. The header of a file needs a row above them."""
    limit = limits.Limit(grid.height, "rows in this file", "Correct --rows.")
    chosen = np.zeros(grid.height + 1, bool)
    chosen[wholes(given, "--rows", 2 if grid.frame is None else 1, limit)] = True
    return chosen


def _refuse_side_by_side(sheet: Sheet) -> None:
    """Neighbouring columns under one heading are parts of a name, and equal ones are copies."""
    for one, other in combinations(
        [i for i, name in enumerate(sheet.names) if says_name(name)][:20], 2
    ):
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


def _below_header(grid: Grid, origin: Origin, top: Top, header: int, has_items: bool) -> Sheet:
    first, header, names = _header_lines(top, header)
    is_named = [whole[header].is_valid or whole[first].is_valid for whole in grid.columns]
    are_rows_longer = is_named[-2:] == [True, False] and (
        grid.columns[-1][header + 1 :].null_count < (grid.height - header) / 4
    )
    if has_items and are_rows_longer and _has_row_names(top[header + 1 :]):
        names, is_named[-1] = ["", *names[:-1]], True
    rows = np.arange(header + 2, grid.height + 1, dtype=np.int32)
    places, columns = [], []
    for place, (name, whole) in enumerate(zip(names, grid.columns, strict=True)):
        column = whole[header + 1 :]
        if name or not (blank := is_blank(column)).all():
            if not is_named[place]:
                raise InputError(
                    f"Row {rows[blank.argmin()]} has more cells than the header, so its columns "
                    "may have shifted. Put quotes around any cell that holds the separator, "
                    "or name every column.",
                    row=rows[blank.argmin()],
                )
            places.append(place)
            columns.append(column.fill_null(""))
    above = [(number, row) for number, row in enumerate(top[:first], 1) if any(row)]
    return Sheet(
        origin,
        grid.sheet,
        [names[place] for place in places],
        columns,
        rows,
        set_aside=tuple(
            (n, f"{quote(next(filter(None, row)))}, above the header") for n, row in above
        ),
        # A title can stand in a column that is otherwise empty, so such cells come last.
        outside=tuple(
            (n, [row[p] for p in places] + [c for p, c in enumerate(row) if c and p not in places])
            for n, row in above
        ),
    )


def _header_lines(top: Top, header: int) -> tuple[int, int, list[str]]:
    """A header's first and last row, and its names. `Score` can span `Part A` and `Total`."""

    def is_second_line(row: int) -> bool:
        if not 0 < row < len(top) - 1:
            return False
        pairs = [
            (upper, lower)
            for upper, lower in zip(top[row - 1], top[row], strict=True)
            if upper or lower
        ]
        is_text = not any(
            parse_value(lower) or tidy(lower) in statuses(()) for _, lower in pairs if lower
        )
        spans = any(lower and not upper for upper, lower in pairs)
        return is_text and spans and bool(pairs[0][0]) and pairs[0][1] in ("", pairs[0][0])

    if is_second_line(header) and sum(map(bool, top[header - 1])) > 1:
        return (
            header - 1,
            header,
            [b or a for a, b in zip(top[header - 1], top[header], strict=True)],
        )
    if not is_second_line(header + 1):
        return header, header, top[header]
    spanning = accumulate(top[header], _or_left)
    lines = zip(top[header], spanning, top[header + 1], strict=True)
    return (
        header,
        header + 1,
        [
            f"{span} {lower}".strip() if lower and lower != own else own
            for own, span, lower in lines
        ],
    )


def _or_left(left: str, name: str) -> str:
    return name or left


def _has_row_names(below: Top) -> bool:
    """R leaves the first column unnamed. Then the last one holds answers like those before it."""
    rows = [row for row in below if any(row)]
    firsts, lasts = [row[0] for row in rows], {row[-1] for row in rows}
    inner = {cell for row in rows for cell in row[1:-1]}
    return (
        len(set(firsts)) == len(firsts)
        and any(lasts)
        and len(lasts - inner) <= 1
        and max(map(len, lasts)) <= max(map(len, inner), default=0)
    )
