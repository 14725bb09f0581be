"""What calamine doesn't show of an xlsx or ods file, read from its XML.

A program that writes formulas may leave them without a value, which would read as an absence or a
score of 0. And calamine doesn't report the merged cells of an ods file.
"""

import io
import re
import zipfile
from itertools import product
from typing import NamedTuple
from xml.etree import ElementTree

from xlsxwriter.utility import xl_cell_to_rowcol

from knownscore import limits

Place = tuple[int, int]  # row and column

_FORMULA = re.compile(
    rb"<(?:\w+:)?c ([^>]*[^/>])>\s*<(?:\w+:)?f\b(?:[^>]*/>|[^<]*</(?:\w+:)?f>)\s*"
    rb"(?:(<(?:\w+:)?v)(?: ?/>|>(0?)</(?:\w+:)?v>))?\s*</(?:\w+:)?c>"
)
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


class Unseen(NamedTuple):
    uncalculated: set[Place]
    merged: list[tuple[Place, Place]]


def inspect(data: bytes) -> dict[str, Unseen]:
    """For each sheet by name. The archive's size is checked on the way."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.UNPACKED.check(sum(part.file_size for part in archive.infolist()) / 1e6)
        if "xl/workbook.xml" in archive.namelist():
            return _xlsx(archive)
        return _ods(archive.read("content.xml")) if "content.xml" in archive.namelist() else {}


def _xlsx(archive: zipfile.ZipFile) -> dict[str, Unseen]:
    book = archive.read("xl/workbook.xml")
    # Such a workbook asks to be calculated on opening, so its zeros are only placeholders.
    is_stale = re.search(rb'fullCalcOnLoad="(1|true)"', book)
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    paths = {link.get("Id"): "xl/" + link.get("Target", "").removeprefix("/xl/") for link in links}
    shared = (
        archive.read("xl/sharedStrings.xml")
        if "xl/sharedStrings.xml" in archive.namelist()
        else b""
    )
    lengths = list(map(len, shared.split(b"</si>")))
    found = {}
    for sheet in ElementTree.fromstring(book).iterfind(".//{*}sheet"):
        path = next((paths.get(link) for name, link in sheet.items() if name.endswith("}id")), None)
        xml = archive.read(path) if path and path in archive.namelist() else b""
        if max(lengths) * xml.count(b't="s"') > limits.UNPACKED.most * 10**6:  # long text, repeated
            uses = map(int, re.findall(rb't="s"[^>]*><v>(\d+)', xml))
            limits.UNPACKED.check(sum(lengths[i] for i in uses if i < len(lengths)) / 1e6)
        places = set()
        for attributes, has_value, zero in (
            _FORMULA.findall(xml) if b"<f" in xml or b":f" in xml else ()
        ):
            is_calculated = zero or (has_value and b't="str"' in attributes)  # 0, or empty text
            if (is_stale or not is_calculated) and (cell := re.search(rb'\br="(\w+)"', attributes)):
                places.add(xl_cell_to_rowcol(cell[1].decode()))
        found[sheet.get("name", "")] = Unseen(places, [])
    return found


def _ods(xml: bytes) -> dict[str, Unseen]:
    if b":formula=" not in xml and b":number-rows-spanned=" not in xml:
        return {}
    found, unseen, row = {}, Unseen(set(), []), 0
    for _, element in ElementTree.iterparse(io.BytesIO(xml)):
        if element.tag == f"{_TABLE}table":
            found[element.get(f"{_TABLE}name", "")], unseen, row = unseen, Unseen(set(), []), 0
        elif element.tag == f"{_TABLE}table-row":
            height, column = _count(element, "rows-repeated"), 0
            for cell in element:
                width, span = _count(cell, "columns-repeated"), _count(cell, "rows-spanned")
                if span > 1:
                    unseen.merged.append(((row, column), (row + span - 1, column)))
                if cell.get(f"{_TABLE}formula") and not cell.get(_VALUE_TYPE) and not len(cell):
                    limits.WORKBOOK_CELLS.check(len(unseen.uncalculated) + height * width)
                    unseen.uncalculated.update(
                        product(range(row, row + height), range(column, column + width))
                    )
                column += width
            row += height
            element.clear()
    return found


def _count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))
