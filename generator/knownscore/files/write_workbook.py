"""Writing xlsx: text as text, numbers as numbers."""

import datetime
import io
import tempfile
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from knownscore import limits, progress
from knownscore.files.write_data import plain_schema

BATCH_CELLS = 200_000
SPREADSHEET_DIGITS = 15  # a longer number would change, so it stays text

CellWriter = Callable[[int, int, Any], object]


def write_spreadsheet(
    table: pa.Table, facts: Sequence[tuple[str, str]], file: BinaryIO, name: str
) -> None:
    """The rows on one sheet, and what they all share on a second."""
    limits.ROWS_IN_SPREADSHEET.check(table.num_rows)
    limits.COLUMNS_IN_SPREADSHEET.check(table.num_columns)
    limits.CELLS_IN_SPREADSHEET.check(table.num_rows * table.num_columns)
    table = table.cast(plain_schema(table.schema))
    lengths = [pc.max(pc.utf8_length(c.cast(pa.string()))).as_py() or 0 for c in table.columns]
    limits.TEXT_IN_SPREADSHEET.check(max(*lengths, *map(len, table.column_names)))
    packed = io.BytesIO()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": scratch})
        # A fixed date, so that one input gives one file.
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})
        _write_rows(book, book.add_worksheet(name), table, lengths)
        _write_facts(book, book.add_worksheet("About"), facts)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
    file.write(packed.getbuffer())


def _write_rows(book: Any, sheet: Any, table: pa.Table, lengths: list[int]) -> None:
    writers = []
    for place, (field, length) in enumerate(zip(table.schema, lengths, strict=True)):
        is_text = pa.types.is_string(field.type) and not field.metadata
        style = {"bold": True, "bottom": 1, **({"indent": 1} if is_text else {"align": "right"})}
        sheet.set_column(place, place, min(max(length, len(field.name), 5), 50) * 1.1 + 3)
        _text_writer(sheet, book.add_format(style))(0, place, field.name)
        writers.append(_cell_writer(book, sheet, field))
    sheet.freeze_panes(1, 0)
    sheet.repeat_rows(0)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    step = max(BATCH_CELLS // table.num_columns, 1)
    for start in progress.track(range(0, table.num_rows, step), "Writing"):
        columns = [column.to_pylist() for column in table.slice(start, step).columns]
        for row, cells in enumerate(zip(*columns, strict=True), start + 1):
            for place, cell in enumerate(cells):
                if cell is not None and cell != "":
                    writers[place](row, place, cell)


def _cell_writer(book: Any, sheet: Any, field: pa.Field) -> CellWriter:
    if pa.types.is_boolean(field.type):
        # Without a format, LibreOffice can show 1 and 0.
        words = book.add_format({"num_format": '"TRUE";"TRUE";"FALSE"', "align": "right"})
        return lambda row, place, value: sheet.write_boolean(row, place, value, words)
    if not pa.types.is_string(field.type):
        return sheet.write_number  # type: ignore[no-any-return]
    if not field.metadata:
        return _text_writer(sheet, book.add_format({"num_format": "@", "indent": 1}))

    @cache
    def style(decimals: int) -> Any:
        return book.add_format({"num_format": ("0." + "0" * decimals).rstrip(".")})

    def write_decimal(row: int, place: int, text: str) -> None:
        if len(text.lstrip("-0").replace(".", "")) > SPREADSHEET_DIGITS:
            sheet.write_string(row, place, text)
        else:
            sheet.write_number(row, place, float(text), style(len(text.partition(".")[2])))

    return write_decimal


def _text_writer(sheet: Any, style: Any) -> CellWriter:
    def write_text(row: int, place: int, text: str) -> None:
        # XlsxWriter takes <r>…</r> for its own rich-text XML, unless it is given in pieces.
        if text[:3] == "<r>" and text.endswith("</r>"):
            sheet.write_rich_string(row, place, text[0], text[1], text[2:], style)
        else:
            sheet.write_string(row, place, text, style)

    return write_text


def _write_facts(book: Any, sheet: Any, facts: Sequence[tuple[str, str]]) -> None:
    sheet.set_column(0, 0, 20)
    sheet.set_column(1, 1, 100)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    label = book.add_format({"bold": True, "valign": "top"})
    write_text = _text_writer(sheet, book.add_format({"text_wrap": True, "valign": "top"}))
    for row, (name, text) in enumerate(facts):
        sheet.set_row(row, 15 * (len(text) // 95 + 1))
        sheet.write_string(row, 0, name, label)
        write_text(row, 1, text)
