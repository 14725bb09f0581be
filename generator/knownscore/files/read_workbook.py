"""Reading xlsx, xls and ods."""

import datetime
import io
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice, zip_longest

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
)

from knownscore import limits
from knownscore.errors import InputError, listing, quote
from knownscore.files.grid import BATCH_CELLS, UNCALCULATED, Grid, batch_of, columns_of
from knownscore.files.read_workbook_xml import Place, Unseen, inspect


def read_workbook(data: bytes, wanted: str | None) -> list[Grid]:
    """The sheet asked for, or else every visible sheet that holds anything."""
    with _damage_reported():
        hidden = inspect(data) if data.startswith(b"PK") else {}
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if wanted is None:
            sheets = book.sheets_metadata
            names = [each.name for each in sheets if str(each.visible).endswith(".Visible")]
        else:
            names = [name for name in book.sheet_names if name.lower() == wanted.strip().lower()]
            if not names:
                known = listing(map(quote, book.sheet_names))
                raise InputError(
                    f"There is no sheet {quote(wanted)}. Give --sheet one of: {known}.",
                    option="sheet",
                )
        grids = [
            _read_sheet(book, name, hidden.get(name) or Unseen(set(), [], {})) for name in names
        ]
    return [grid for grid in grids if grid.height]


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except BaseException as error:
        damage = (
            CalamineError,
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            SyntaxError,
            KeyError,
            ValueError,
            RuntimeError,
        )
        # A Rust panic has no class to import, and isn't an Exception.
        if not isinstance(error, damage) and type(error).__name__ != "PanicException":
            raise
        if "limit" in str(error):  # calamine's own, on the rectangle that holds every cell
            raise InputError(
                "The sheet is past the limit on cells. Delete any stray cell far from the table, "
                "or save the sheet as CSV."
            ) from None
        raise InputError(
            "The file is damaged, locked with a password, or not a workbook. "
            "Open it in a spreadsheet and save it again."
        ) from None


def _read_sheet(book: CalamineWorkbook, name: str, unseen: Unseen) -> Grid:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        ranges = sheet.merged_cell_ranges or []
    except MergedCellsNotSupported:  # ods
        sheet, ranges = book.get_sheet_by_name(name, load_merged_cells=False), unseen.merged
    if not sheet.start:
        return Grid([], name)
    limits.WORKBOOK_CELLS.check(sheet.height * sheet.width)
    left = sheet.start[1]  # calamine gives rows from the first, but columns from the first in use
    merged = {(top, column - left): end for (top, column), (end, _) in ranges if end > top}
    uncalculated = {(row, column - left) for row, column in unseen.uncalculated}
    padded = defaultdict(list)
    for (row, column), digits in unseen.digits.items():
        padded[row].append((column - left, digits))
    rows = _rows(sheet, merged, uncalculated, padded)
    batches, size = [], 0
    while batch := list(islice(rows, max(BATCH_CELLS // sheet.width, 1))):
        size += sum(sum(map(len, row)) for row in batch)
        limits.UNPACKED.check(size / 1e6)
        batches.append(batch_of(batch))
    return Grid(columns_of(batches), name, left=left)


def _rows(
    sheet: CalamineSheet,
    merged: dict[Place, int],
    uncalculated: set[Place],
    padded: dict[int, list[tuple[int, int]]],
) -> Iterator[list[str]]:
    """A sheet's rows as text. A cell merged down, such as a class, belongs to each of its rows."""
    carried: dict[int, tuple[int, str]] = {}
    # calamine leaves out last rows and columns that hold nothing but formulas without a value.
    height, width = (max((place[i] + 1 for place in uncalculated), default=0) for i in (0, 1))
    limits.WORKBOOK_CELLS.check(height * width)
    cells: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for number, (values, _) in enumerate(zip_longest(cells, range(height), fillvalue=None)):
        row = list(map(_text, values or ()))
        for place, digits in padded.get(number, ()):
            is_number = values and 0 <= place < len(row) and not isinstance(values[place], str)
            if is_number and row[place].isdecimal():
                row[place] = row[place].zfill(digits)
        row += [""] * (width - len(row))
        is_used = any(row)
        for place, text in enumerate(row if merged or uncalculated else ()):
            bottom, above = carried.get(place, (-1, ""))
            if (number, place) in uncalculated and text in ("", "0"):
                row[place] = UNCALCULATED
            elif number <= bottom and is_used and not text:
                row[place] = above
            if (number, place) in merged:
                carried[place] = merged[number, place], row[place]
        yield row


def _text(cell: object) -> str:
    """A cell as a spreadsheet shows it in its general format."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ")
    return str(cell)
