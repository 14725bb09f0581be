"""Reading xlsx, xls and ods."""

import datetime
import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

from python_calamine import CalamineError, CalamineWorkbook, CellError

from knownscore import limits
from knownscore.errors import InputError, listing, quote
from knownscore.files.grid import Grid, batch_of, columns_of

BATCH_CELLS = 1_000_000


def read_workbook(data: bytes, wanted: str | None) -> list[Grid]:
    """The sheet asked for, or else every visible sheet that holds anything."""
    with _damage_reported():
        if data.startswith(b"PK"):
            _check_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if wanted is None:
            sheets = book.sheets_metadata
            names = [each.name for each in sheets if str(each.visible).endswith(".Visible")]
        else:
            names = [name for name in book.sheet_names if name.lower() == wanted.strip().lower()]
            if not names:
                known = listing(map(quote, book.sheet_names))
                raise InputError(
                    f"There is no sheet {quote(wanted)}. Give --sheet one of: {known}."
                )
        grids = [_read_sheet(book, name) for name in names]
    return [grid for grid in grids if grid.height]


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except BaseException as error:
        damage = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError)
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


def _check_size(data: bytes) -> None:
    """A small archive can unpack to more than memory holds."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.WORKBOOK.check(sum(part.file_size for part in archive.infolist()) / 1e6)


def _read_sheet(book: CalamineWorkbook, name: str) -> Grid:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    if not sheet.height:
        return Grid([], name)
    limits.WORKBOOK_CELLS.check(sheet.height * sheet.width)
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    batches = []
    while batch := list(islice(rows, max(BATCH_CELLS // sheet.width, 1))):
        batches.append(batch_of([list(map(_text, row)) for row in batch]))
    return Grid(columns_of(batches), name)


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
