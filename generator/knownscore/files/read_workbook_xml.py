"""What calamine doesn't show of an xlsx or ods file, read from its XML.

A program that writes formulas may leave them without a value, which would read as an absence or a
score of 0. And calamine doesn't report the merged cells of an ods file, or the formats that
show an id with leading zeros.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple
from xml.etree import ElementTree

from xlsxwriter.utility import xl_cell_to_rowcol

from knownscore import limits

Place = tuple[int, int]  # row and column

# A formula whose value is missing, empty or zero.
_NO_VALUE = re.compile(
    rb"<(?:\w+:)?c (?P<cell>[^>]*[^/>])>\s*"
    rb"<(?:\w+:)?f\b(?P<formula>[^>]*)(?:(?<=/)>|>[^<]*</(?:\w+:)?f>)\s*"
    rb"(?:(?P<value><(?:\w+:)?v)(?: ?/>|>(?P<zero>0|0\.0)?</(?:\w+:)?v>))?\s*</(?:\w+:)?c>"
)
_ONLY_ZEROS = re.compile(r"(?:\[[^\]]*\])*(00+)(?:;.*)?")  # a format, perhaps after its language
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


class Unseen(NamedTuple):
    uncalculated: set[Place]
    merged: list[tuple[Place, Place]]
    digits: dict[Place, int]  # that a whole number is filled up to, with zeros


def inspect(data: bytes) -> dict[str, Unseen]:
    """For each sheet by name. The archive's size is checked on the way."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.UNPACKED.check(sum(part.file_size for part in archive.infolist()) / 1e6)
        if "xl/workbook.xml" in archive.namelist():
            return _xlsx(archive)
        return _ods(_part(archive, "content.xml"), _part(archive, "styles.xml"))


def _part(archive: zipfile.ZipFile, path: str | None) -> bytes:
    return archive.read(path) if path and path in archive.namelist() else b""


def _xlsx(archive: zipfile.ZipFile) -> dict[str, Unseen]:
    book = archive.read("xl/workbook.xml")
    # Such a workbook asks to be calculated on opening, so its zeros are only placeholders.
    is_stale = re.search(rb'fullCalcOnLoad="(1|true)"', book)
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    paths = {link.get("Id"): "xl/" + link.get("Target", "").removeprefix("/xl/") for link in links}
    lengths = list(map(len, _part(archive, "xl/sharedStrings.xml").split(b"</si>")))
    padding = _padding_styles(_part(archive, "xl/styles.xml"))
    found = {}
    for sheet in ElementTree.fromstring(book).iterfind(".//{*}sheet"):
        path = next((paths.get(link) for name, link in sheet.items() if name.endswith("}id")), None)
        xml = _part(archive, path)
        if max(lengths) * xml.count(b't="s"') > limits.UNPACKED.most * 10**6:  # long text, repeated
            uses = map(int, re.findall(rb't="s"[^>]*><v>(\d+)', xml))
            limits.UNPACKED.check(sum(lengths[i] for i in uses if i < len(lengths)) / 1e6)
        uncalculated = _uncalculated(xml, bool(is_stale))
        found[sheet.get("name", "")] = Unseen(uncalculated, [], _padded(xml, padding))
    return found


def _padding_styles(xml: bytes) -> dict[int, int]:
    """The styles whose format is like `0000000`, by their numbers, with their digits."""
    if b"formatCode" not in xml:
        return {}
    styles = ElementTree.fromstring(xml)
    digits = {
        each.get("numFmtId"): len(zeros[1])
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
        if (zeros := _ONLY_ZEROS.fullmatch(each.get("formatCode", "")))
    }
    formats = [each.get("numFmtId") for each in styles.iterfind("{*}cellXfs/{*}xf")]
    return {style: digits[each] for style, each in enumerate(formats) if each in digits}


def _padded(xml: bytes, styles: dict[int, int]) -> dict[Place, int]:
    if not styles:  # as in most workbooks, which needn't be searched
        return {}
    numbers = "|".join(map(str, styles))
    cell = rf'<(?:\w+:)?c(?=[^>]* s="({numbers})")[^>]* r="(\w+)"[^>]*(?<!/)>'
    found = re.findall(cell.encode(), xml)
    return {xl_cell_to_rowcol(name.decode()): styles[int(style)] for style, name in found}


def _uncalculated(xml: bytes, is_stale: bool) -> set[Place]:
    places: set[Place] = set()
    for match in _NO_VALUE.finditer(xml) if b"<f" in xml or b":f" in xml else ():
        # A spreadsheet writes a zero as 0. Apache POI writes 0.0 where it has calculated nothing.
        is_empty_text = match["value"] and b't="str"' in match["cell"]
        if (match["zero"] == b"0" or is_empty_text) and not is_stale:
            continue
        # Only the first cell of an array formula holds it, and names the range that it fills.
        is_array = b't="array"' in match["formula"]
        span = re.search(rb'\br(?:ef)?="([\w:]+)"', match["formula" if is_array else "cell"])
        if span:
            corners = [xl_cell_to_rowcol(each) for each in span[1].decode().split(":")]
            (top, left), (bottom, right) = corners[0], corners[-1]
            limits.WORKBOOK_CELLS.check(len(places) + (bottom - top + 1) * (right - left + 1))
            places.update(product(range(top, bottom + 1), range(left, right + 1)))
    return places


def _ods(xml: bytes, styles: bytes) -> dict[str, Unseen]:
    pads = any(re.search(rb':min-integer-digits="(?![01]")', each) for each in (styles, xml))
    if not pads and b":formula=" not in xml and b":number-rows-spanned=" not in xml:
        return {}
    found, unseen, row = {}, Unseen(set(), [], {}), 0
    for _, element in ElementTree.iterparse(io.BytesIO(xml)):
        if element.tag == f"{_TABLE}table":
            found[element.get(f"{_TABLE}name", "")], unseen, row = unseen, Unseen(set(), [], {}), 0
        elif element.tag == f"{_TABLE}table-row":
            height, column = _count(element, "rows-repeated"), 0
            for cell in element:
                width, span = _count(cell, "columns-repeated"), _count(cell, "rows-spanned")
                if span > 1:
                    unseen.merged.append(((row, column), (row + span - 1, column)))
                if cell.get(f"{_TABLE}formula") and not cell.get(_VALUE_TYPE) and not len(cell):
                    limits.WORKBOOK_CELLS.check(len(unseen.uncalculated) + height * width)
                    unseen.uncalculated.update(_block(row, column, height, width))
                # Here a cell also holds the text that it shows.
                if pads and re.fullmatch(r"0\d+", shown := cell.findtext("{*}p", "")):
                    limits.WORKBOOK_CELLS.check(len(unseen.digits) + height * width)
                    unseen.digits.update(
                        dict.fromkeys(_block(row, column, height, width), len(shown))
                    )
                column += width
            row += height
            element.clear()
    return found


def _block(row: int, column: int, height: int, width: int) -> Iterator[Place]:
    return product(range(row, row + height), range(column, column + width))


def _count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))
