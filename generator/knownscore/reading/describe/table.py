"""The table that a file holds: its sheet, its header and the rows under that."""

from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from knownscore import limits
from knownscore.errors import InputError, listing, quote
from knownscore.files.grid import Grid
from knownscore.files.read_file import Origin, read_grids
from knownscore.model.numbers import wholes
from knownscore.options import ReadingOptions, Wholes
from knownscore.reading.cells import Flags
from knownscore.reading.describe.header import (
    Top,
    Unnamed,
    Wanted,
    has_second_line,
    header_lines,
    named_header,
)
from knownscore.reading.excerpt import draw
from knownscore.reading.headings import families, says_name, says_who
from knownscore.reading.layout import Kind
from knownscore.reading.sheet import NAME_THE_ROWS, Sheet, all_blank, is_blank

SEARCH_ROWS, LONGEST_PREAMBLE = 60, 500


class Table(NamedTuple):
    sheet: Sheet
    is_found_by_name: bool  # its header has the names looked for, or is a data frame's
    other_sheets: list[str]
    titles: dict[int, str]  # the filled rows above the header


def find_table(data: Any, options: ReadingOptions, kind: Kind, wanted: Wanted) -> Table:
    grids, origin = read_grids(data, options.get("sheet"), options.get("encoding"))
    grid = _choose_sheet(grids, wanted)
    chosen = _chosen_rows(options["rows"], grid) if "rows" in options else None
    if grid.frame is None:
        start = 0 if chosen is None else int(chosen.argmax())  # --rows can follow a long preamble
        top = grid.top(SEARCH_ROWS + (start if start < LONGEST_PREAMBLE else 0))
        header, is_found_by_name = _choose_header(grid, top, wanted, chosen)
        lines = (-1, -1, [""] * len(grid.columns))
        if header is not None:
            lines = header_lines(top, header, wanted)
        sheet = _below_header(grid, origin, top, lines, kind)
    else:
        names, is_found_by_name = [name.strip() for name in grid.frame.column_names], True
        rows, letters = np.arange(1, grid.height + 1, dtype=np.int32), list(range(len(names)))
        sheet = Sheet(origin, None, names, grid.columns, rows, letters, frame=grid.frame)
    titles = {n: f"{quote(next(filter(None, row)))}, above the header" for n, row in sheet.outside}
    if grid.frame is None or len(sheet.names) > 1:  # in a frame's one column, empty is absent
        sheet = sheet.keeping(~all_blank(sheet.columns, len(sheet)))
    if chosen is not None:
        sheet = sheet.examinees(chosen[sheet.rows])
    if not len(sheet):
        raise InputError(f"{quote(origin.name)} has no rows under its header. Export it again.")
    _refuse_side_by_side(sheet)
    other_sheets = [each.sheet or "" for each in grids if each is not grid]
    return Table(sheet, is_found_by_name, other_sheets, titles)


def _choose_sheet(grids: list[Grid], wanted: Wanted) -> Grid:
    if len(grids) == 1:
        return grids[0]
    likely = [grid for grid in grids if named_header(grid.top(SEARCH_ROWS), wanted) is not None]
    if len(likely) != 1:
        listed = listing(quote(grid.sheet) for grid in likely or grids)
        raise InputError(f"The workbook has several sheets: {listed}. Choose one with --sheet.")
    return likely[0]


def _chosen_rows(given: Wholes, grid: Grid) -> Flags:
    """For each row number: does --rows name it?"""
    far_past_the_end = limits.Limit(grid.height + limits.EXAMINEES_WITH_ANSWERS.most, "rows here")
    numbers = wholes(given, "--rows", 1, far_past_the_end)
    if max(numbers) > grid.height:
        message = f"--rows goes up to {max(numbers):,}, but the file ends at row {grid.height:,}."
        raise InputError(message, option="rows", excerpt=_excerpt(grid, []))
    chosen = np.zeros(grid.height + 1, bool)
    chosen[numbers] = True
    return chosen


def _choose_header(
    grid: Grid, top: Top, wanted: Wanted, chosen: Flags | None
) -> tuple[int | None, bool]:
    """The header's place, and whether it has the names looked for. Only --rows can do without."""
    named = named_header(top, wanted)
    if chosen is not None:
        first = int(chosen.argmax()) - 1
        if named is not None and named < first:
            return named, True
        unnamed = Unnamed(top, wanted)
        for header in [named] if named is not None else filter(unnamed.says_who, unnamed.headers()):
            if chosen[header + 1] and not any(paper < header for paper in unnamed.papers[1:]):
                message = f"--rows includes row {header + 1}, the header. {NAME_THE_ROWS}"
                raise InputError(message, option="rows", excerpt=_excerpt(grid, [header + 1]))
        return unnamed.header_above(first), False
    if named is not None:
        return named, True
    unnamed = Unnamed(top, wanted)
    found = unnamed.headers()
    is_one_header = len(found) == 2 and found[1] == found[0] + 1 and has_second_line(top, found[0])
    if len(found) == 1 or is_one_header:
        return found[0], False
    fault = "More than one row could be the header" if found else "The file seems to have no header"
    raise InputError(
        f"{fault}, so it isn't clear which rows are the examinees. {NAME_THE_ROWS}",
        excerpt=_excerpt(grid, [row + 1 for row in (*found, *unnamed.papers[:1])]),
    )


def _excerpt(grid: Grid, rows: list[int]) -> str:
    def cells(number: int) -> list[str]:
        return [(column[number - 1].as_py() or "").strip() for column in grid.columns]

    filled = np.flatnonzero(~all_blank(grid.columns, grid.height)) + 1
    return draw(filled, cells, range(grid.left, grid.left + len(grid.columns)), rows)


def _below_header(
    grid: Grid, origin: Origin, top: Top, lines: tuple[int, int, list[str]], kind: Kind
) -> Sheet:
    """The table under a header, given by its first and last row and its names."""
    first, last, names = lines
    columns = [whole[last + 1 :] for whole in grid.columns]
    is_reached = [last < 0 or each[first].is_valid or each[last].is_valid for each in grid.columns]
    if (
        kind.is_by_item
        and is_reached[-2:] == [True, False]
        and _has_row_names(names, top[last + 1 :])
    ):
        names, is_reached[-1] = ["", *names[:-1]], True
    used = [at for at, name in enumerate(names) if name or not is_blank(columns[at]).all()]
    has_unheaded_items = kind.is_by_item and sum(not names[place] for place in used) > 1
    rows = np.arange(last + 2, grid.height + 1, dtype=np.int32)
    for place in (place for place in used if not is_reached[place]):
        # A header can end before the answers, but then most rows go as far as any.
        if not has_unheaded_items or 2 * columns[place].null_count >= len(rows):
            row = rows[is_blank(columns[place]).argmin()]
            raise InputError(
                f"Row {row} has more cells than the header, so its columns may have shifted. Put "
                "quotes around any cell that holds the separator, or name every column.",
                row=row,
                excerpt=_excerpt(grid, [last + 1, row]),
            )
    above = tuple((n, row) for n, row in enumerate(top[: max(first, 0)], 1) if any(row))
    letters = list(range(grid.left, grid.left + len(names)))
    columns = [column.fill_null("") for column in columns]
    sheet = Sheet(origin, grid.sheet, names, columns, rows, letters, last + 1 or None, None, above)
    # Among unheaded items, an empty column may be one that nobody answered.
    return sheet if has_unheaded_items else sheet.with_columns(used)


def _has_row_names(names: list[str], below: Top) -> bool:
    """Has R left the first column unnamed? Then the last holds answers like those before it."""
    rows = [row for row in below if any(row)]
    firsts, lasts = [row[0] for row in rows], [row[-1] for row in rows if row[-1]]
    longest = max((len(cell) for row in rows for cell in row[1:-1]), default=0)
    is_filled = len(lasts) > len(rows) / 2
    # A first heading that is no item's must then stand over ids or names, and not over answers.
    is_no_item = says_who(names[0]) or list(range(1, len(names) - 1)) in families(names)
    longest_second = max((len(row[1]) for row in rows), default=0)
    if is_no_item and longest_second <= max(map(len, lasts), default=0):
        return False
    return is_filled and len(set(firsts)) == len(firsts) and max(map(len, lasts)) <= longest


def _refuse_side_by_side(sheet: Sheet) -> None:
    """Stop at two lists of names side by side, since only one of them would be scored.

    Neighbouring columns under one heading are parts of a name, and equal ones are copies.
    """
    named = [place for place, name in enumerate(sheet.names) if says_name(name)]
    for one, other in combinations(named[:SEARCH_ROWS], 2):
        is_repeated = sheet.names[one] == sheet.names[other] and other > one + 1
        if is_repeated and not sheet.columns[one].equals(sheet.columns[other]):
            raise sheet.stop(
                f"Two columns are headed {quote(sheet.names[one])}, as if two lists stood side by "
                "side. Put one list under the other.",
                places=[one, other],
            )
