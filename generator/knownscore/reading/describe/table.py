"""Which sheet holds the table, and which row is its header."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from knownscore import limits
from knownscore.errors import InputError, listing, quote
from knownscore.files.grid import Grid
from knownscore.files.read_file import Origin, read_grids
from knownscore.model.numbers import wholes
from knownscore.options import ReadingOptions, Wholes
from knownscore.reading.cells import Flags, parse_value, statuses, tidy
from knownscore.reading.headings import says_name
from knownscore.reading.sheet import Sheet, all_blank, is_blank, spanning_rows

SEARCH_ROWS = 60
FEWEST_IN_A_TABLE = 3  # rows of numbers; fewer can be the details of an export

Top = list[list[str]]


class Wanted(NamedTuple):
    """How to know the header, and the rows of data, for what is being read."""

    has_names: Callable[[Sequence[str]], bool]
    results: Callable[[Sequence[str]], list[int]]  # where a row has answers; empty if it has none


class Table(NamedTuple):
    sheet: Sheet
    header: int | None
    other_sheets: list[str]
    titles: dict[int, str]  # the filled rows above the header


def find_table(data: Any, options: ReadingOptions, wanted: Wanted) -> Table:
    grids, origin = read_grids(data, options.get("sheet"), options.get("encoding"))
    grid = _choose_sheet(grids, wanted)
    chosen = _chosen_rows(options["rows"], grid) if "rows" in options else None
    if grid.frame is None:
        top = grid.top(SEARCH_ROWS)
        has_items = "key" in options or "marks" in options
        header = _choose_header(top, wanted, grid.height, chosen)
        sheet, last = _below_header(grid, origin, top, header, has_items)
    else:
        names, last = [name.strip() for name in grid.frame.column_names], None
        rows = np.arange(1, grid.height + 1, dtype=np.int32)
        sheet = Sheet(origin, None, names, grid.columns, rows, list(range(len(names))), grid.frame)
    titles = {n: f"{quote(next(filter(None, row)))}, above the header" for n, row in sheet.outside}
    if grid.frame is None or len(sheet.names) > 1:  # in a frame's one column, empty is absent
        sheet = sheet.keeping(~all_blank(sheet.columns, len(sheet)))
    if chosen is not None:
        sheet = sheet.examinees(chosen[sheet.rows])
    _refuse_side_by_side(sheet)
    if not len(sheet):
        raise InputError(f"{quote(origin.name)} has no rows under its header. Export it again.")
    return Table(sheet, last, [each.sheet or "" for each in grids if each is not grid], titles)


def _choose_sheet(grids: list[Grid], wanted: Wanted) -> Grid:
    if len(grids) == 1:
        return grids[0]
    likely = [grid for grid in grids if _named_header(grid.top(SEARCH_ROWS), wanted) is not None]
    if len(likely) != 1:
        listed = listing(quote(grid.sheet) for grid in likely or grids)
        raise InputError(f"The workbook has several sheets: {listed}. Choose one with --sheet.")
    return likely[0]


def _chosen_rows(given: Wholes, grid: Grid) -> Flags:
    """A flag for each row number. The header of a file needs a row above them."""
    limit = limits.Limit(grid.height, "rows in this file", "Correct --rows.")
    chosen = np.zeros(grid.height + 1, bool)
    chosen[wholes(given, "--rows", 2 if grid.frame is None else 1, limit)] = True
    return chosen


def _choose_header(top: Top, wanted: Wanted, height: int, chosen: Flags | None) -> int:
    """The row with the names looked for, or else the one row of headings above the data."""
    end = len(top) if chosen is None else int(chosen.argmax()) - 1  # --rows begins under it
    named = _named_header(top, wanted)
    if named is not None and named < end:
        return named
    spanning = [row for row in spanning_rows(top) if row < end] or [0]
    candidates = _above_the_answers(top, spanning, wanted)
    if chosen is not None:
        return candidates[-1] if candidates else spanning[0]
    if len(candidates) > 1 and candidates[1:] != [_second_line(top, candidates[0])]:
        ways = (f"for row {row + 1}, give --rows {row + 2}-{height}" for row in candidates[::-1])
        raise InputError(f"More than one row could be the header: {'; '.join(ways)}.")
    first = spanning[0]
    if not candidates and wanted.results(top[first]) and not _heads_ids(top[first:]):
        raise InputError(
            f"The file seems to have no header: row {first + 1} could hold answers. Add a first "
            "row that names the columns, such as id,Q1,Q2. If that row is the header, give "
            f"--rows {first + 2}-{height}."
        )
    return (candidates or spanning)[0]


def _heads_ids(top: Top) -> bool:
    """Does the first row number the items from 1, beside a word that stands over ids?"""
    ids = [word for word, *below in zip(*top, strict=True) if all(map(str.isdecimal, below))]
    return ",1,2,3" in ",".join(top[0]) and any(word.isalpha() for word in ids)


def _named_header(top: Top, wanted: Wanted) -> int | None:
    """The row that has the names looked for, and scores under them before any other such row."""
    spanning = spanning_rows(top) or [0]
    named = [row for row, cells in enumerate(top) if wanted.has_names(cells)]
    for row, following in zip(named, [*named[1:], len(top)], strict=False):
        is_title = sum(map(bool, top[row])) == 1 and row < spanning[0]
        if is_title or not _has_scores(top[row], top[row + 1 : following + 1], wanted):
            continue
        above = [top[each] for each in spanning[1:] if each < row]
        is_second_table = sum(any(map(parse_value, cells)) for cells in above) >= FEWEST_IN_A_TABLE
        return None if is_second_table and not _is_wider(top[row], above) else row
    return None


def _is_wider(row: list[str], others: Top) -> bool:
    return sum(map(bool, row)) > max(sum(map(bool, each)) for each in others)


def _has_scores(names: list[str], below: Top, wanted: Wanted) -> bool:
    """A column of totals must have some. The names of many items are evidence enough."""
    places = [place for place, name in enumerate(names) if wanted.has_names([name])]
    cells = [row[place] for row in below for place in places if row[place]]
    return not places or any(parse_value(cell) or tidy(cell) in statuses(()) for cell in cells)


def _above_the_answers(top: Top, spanning: list[int], wanted: Wanted) -> list[int]:
    """The rows that head the first row of answers. Answers with none above them are a key."""
    headings: list[int] = []
    for row, cells in enumerate(top):
        places = wanted.results(cells)
        if not places and row in spanning:
            headings.append(row)
        # Someone absent has nothing where the answers stand, so theirs is no row of headings.
        found = [
            each
            for each in headings
            if sum(tidy(top[each][place]) not in statuses(()) for place in places) > len(places) / 2
        ]
        if found:
            return found
    return []


def _below_header(
    grid: Grid, origin: Origin, top: Top, header: int, has_items: bool
) -> tuple[Sheet, int]:
    """The table, and the number of its header's last row."""
    first, last, names = _header_lines(top, header)
    is_named = [whole[first].is_valid or whole[last].is_valid for whole in grid.columns]
    if has_items and is_named[-2:] == [True, False] and _has_row_names(top[last + 1 :]):
        names, is_named[-1] = ["", *names[:-1]], True
    rows = np.arange(last + 2, grid.height + 1, dtype=np.int32)
    places, columns = [], []
    for place, (name, whole) in enumerate(zip(names, grid.columns, strict=True)):
        column = whole[last + 1 :]
        if not name and is_blank(column).all():
            continue
        if not is_named[place]:
            row = rows[is_blank(column).argmin()]
            raise InputError(
                f"Row {row} has more cells than the header, so its columns may have shifted. Put "
                "quotes around any cell that holds the separator, or name every column.",
                row=row,
            )
        places.append(place)
        columns.append(column.fill_null(""))
    # A title can stand in a column that is otherwise empty, so such cells come last.
    order = places + sorted(set(range(len(names))) - set(places))
    above = tuple((n, [row[p] for p in order]) for n, row in enumerate(top[:first], 1) if any(row))
    names, letters = [names[place] for place in places], [grid.left + place for place in places]
    return Sheet(origin, grid.sheet, names, columns, rows, letters, outside=above), last + 1


def _second_line(top: Top, row: int) -> int | None:
    """The next row, if it continues this one as a header: `Part A` and `Total` under `Score`."""
    if not 0 <= row < len(top) - 2:
        return None
    pairs = [pair for pair in zip(top[row], top[row + 1], strict=True) if any(pair)]
    is_text = not any(parse_value(low) or tidy(low) in statuses(()) for _, low in pairs if low)
    spans = any(lower and not upper for upper, lower in pairs)
    if is_text and spans and pairs[0][0] and pairs[0][1] in ("", pairs[0][0]):
        return row + 1
    return None


def _header_lines(top: Top, header: int) -> tuple[int, int, list[str]]:
    """A header's first and last row, and its names."""
    if _second_line(top, header - 1) and sum(map(bool, top[header - 1])) > 1:
        lines = zip(top[header - 1], top[header], strict=True)
        return header - 1, header, [lower or upper for upper, lower in lines]
    if not _second_line(top, header):
        return header, header, top[header]
    names, span = [], ""
    for upper, lower in zip(top[header], top[header + 1], strict=True):
        span = upper or span
        names.append(f"{span} {lower}".strip() if lower and lower != upper else upper)
    return header, header + 1, names


def _has_row_names(below: Top) -> bool:
    """R leaves the first column unnamed. Then the last one holds answers like those before it."""
    rows = [row for row in below if any(row)]
    firsts, lasts = [row[0] for row in rows], [row[-1] for row in rows if row[-1]]
    longest = max((len(cell) for row in rows for cell in row[1:-1]), default=0)
    is_filled = len(lasts) > len(rows) / 2
    return is_filled and len(set(firsts)) == len(firsts) and max(map(len, lasts)) <= longest


def _refuse_side_by_side(sheet: Sheet) -> None:
    """Neighbouring columns under one heading are parts of a name, and equal ones are copies."""
    named = [place for place, name in enumerate(sheet.names) if says_name(name)]
    for one, other in combinations(named[:SEARCH_ROWS], 2):
        is_repeated = sheet.names[one] == sheet.names[other] and other > one + 1
        if is_repeated and not sheet.columns[one].equals(sheet.columns[other]):
            raise InputError(
                f"Two columns are headed {quote(sheet.names[one])}, as if two lists stood side by "
                "side. Put one list under the other."
            )
