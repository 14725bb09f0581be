"""Writing xlsx: text as text, numbers as numbers.

XlsxWriter makes the workbook, its styles and the header. It takes a Python call for each cell,
though, so the rows themselves are put together a column at a time, as for CSV.
"""

import io
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name

from knownscore import limits, progress
from knownscore.files.grid import characters
from knownscore.files.write_data import joined, plain_schema
from knownscore.files.write_file import WORKBOOK_DATE

BATCH_CELLS = 200_000
SPREADSHEET_DIGITS = 15  # a longer number would change, so it stays text
MOST_DECIMALS = 30
ROWS_PART = "xl/worksheets/sheet1.xml"

# Without a format, LibreOffice can show a truth value as 1 or 0.
STYLES = [
    {"num_format": "@", "indent": 1},
    {"num_format": '"TRUE";"TRUE";"FALSE"', "align": "right"},
    *({"num_format": ("0." + "0" * decimals).rstrip(".")} for decimals in range(MOST_DECIMALS + 1)),
]
_UNSAFE = r"[\x00-\x08\x0b-\x1f\x{fffe}\x{ffff}]|_x[0-9a-fA-F]{4}_"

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
    frame = io.BytesIO()
    with xlsxwriter.Workbook(frame, {"in_memory": True}) as book:
        book.set_properties({"created": datetime.fromisoformat(WORKBOOK_DATE)})
        _write_header(book, book.add_worksheet(name), table, lengths)
        _write_facts(book, book.add_worksheet("About"), facts)
    with (
        zipfile.ZipFile(frame) as parts,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for part in parts.namelist():
            with archive.open(part, "w") as target:
                pieces = (
                    _with_rows(parts.read(part), table) if part == ROWS_PART else [parts.read(part)]
                )
                target.writelines(pieces)


def _write_header(book: Any, sheet: Any, table: pa.Table, lengths: list[int]) -> None:
    for place, (field, length) in enumerate(zip(table.schema, lengths, strict=True)):
        is_text = pa.types.is_string(field.type) and not field.metadata
        style = {"bold": True, "bottom": 1, **({"indent": 1} if is_text else {"align": "right"})}
        sheet.set_column(place, place, min(max(length, len(field.name), 5), 50) * 1.1 + 3)
        _text_writer(sheet, book.add_format(style))(0, place, field.name)
    for place, each in enumerate(STYLES):  # a row that shows each style's number, and is replaced
        sheet.write_blank(1, place, None, book.add_format(each))
    sheet.freeze_panes(1, 0)
    sheet.repeat_rows(0)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)


def _with_rows(xml: bytes, table: pa.Table) -> Iterator[Any]:
    start, end = xml.index(b'<row r="2"'), xml.index(b"</sheetData>")
    styles = [each.decode() for each in re.findall(rb' s="(\d+)"', xml[start:end])]
    corner = f'<dimension ref="A1:{xl_col_to_name(table.num_columns - 1)}{table.num_rows + 1}"'
    yield re.sub(
        rb' spans="[^"]*"', b"", re.sub(rb'<dimension ref="[^"]*"', corner.encode(), xml[:start])
    )
    step = max(BATCH_CELLS // table.num_columns, 1)
    for first in progress.track(range(0, table.num_rows, step), "Writing"):
        batch = table.slice(first, step)
        numbers = pa.array(range(first + 2, first + 2 + batch.num_rows)).cast(pa.string())
        cells = (
            joined(
                [
                    f'<c r="{xl_col_to_name(place)}',
                    numbers,
                    '"',
                    _contents(column.combine_chunks(), field, styles),
                    "</c>",
                ]
            ).fill_null("")
            for place, (field, column) in enumerate(zip(batch.schema, batch.columns, strict=True))
        )
        yield characters(joined(['<row r="', numbers, '">', *cells, "</row>"]))
    yield xml[end:]


def _contents(column: pa.Array, field: pa.Field, styles: list[str]) -> pa.Array:
    """Each cell's attributes and value, or null for an empty one."""
    if pa.types.is_boolean(field.type):
        return joined([f' s="{styles[1]}" t="b"><v>', pc.if_else(column, "1", "0"), "</v>"])
    if not pa.types.is_string(field.type):
        return joined(["><v>", column.cast(pa.string()), "</v>"])
    if not field.metadata:
        return _as_text(pc.if_else(pc.equal(column, ""), None, column), f' s="{styles[0]}"')
    point, length = pc.find_substring(column, "."), pc.binary_length(column)
    decimals = pc.if_else(pc.less(point, 0), 0, pc.subtract(length, pc.add(point, 1)))
    style = pa.array(styles[2:]).take(pc.min_element_wise(decimals, MOST_DECIMALS))
    digits = pc.binary_length(pc.ascii_ltrim(pc.replace_substring(column, ".", ""), "-0"))
    is_long = pc.or_(pc.greater(digits, SPREADSHEET_DIGITS), pc.greater(decimals, MOST_DECIMALS))
    return pc.if_else(
        is_long, _as_text(column, ""), joined([' s="', style, '"><v>', column, "</v>"])
    )


def _as_text(column: pa.Array, style: str) -> pa.Array:
    for character, entity in (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;")):
        column = pc.replace_substring(column, character, entity)
    if pc.any(pc.match_substring_regex(column, _UNSAFE)).as_py():
        # A workbook spells what XML can't hold as _x0001_, and the _ of text that looks like that.
        unsafe = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")
        cells = (
            text and unsafe.sub(lambda m: f"_x{ord(m[0]):04X}_", text)
            for text in column.to_pylist()
        )
        column = pa.array(cells, pa.string())
    return joined([f'{style} t="inlineStr"><is><t xml:space="preserve">', column, "</t></is>"])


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
