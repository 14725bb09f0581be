"""Every place where a file can state the maximum of a column of scores."""

import re
from collections.abc import Iterator
from decimal import Decimal

from knownscore.errors import quote
from knownscore.scoring import headings
from knownscore.scoring.cells import parse_value
from knownscore.scoring.sheet import Sheet

TOP_ROWS = 40


def in_header(sheet: Sheet, place: int) -> Iterator[tuple[Decimal, str]]:
    """From the column's name and the rows above it, each with where it stands."""
    name = sheet.names[place]
    if (stated := headings.stated_maximum(name)) is not None:
        yield stated, f"Column {quote(name)}"
    for row in sheet.above:
        if any(map(headings.says_maximum, row)) and (value := parse_value(row[place])):
            yield value.points, f"The row above column {quote(name)}"


def in_brackets(name: str) -> Decimal | None:
    """`Quiz (25)`. It may also be a serial number, so the scores must bear it out."""
    match = re.search(r"[(\[](\d{1,3})[)\]]$", name)
    return Decimal(match[1]) if match else None


def in_columns(sheet: Sheet, place: int) -> list[int]:
    """The columns of maxima: those named after this one, else any such as `Max Points`."""
    name, others = sheet.names[place], list(enumerate(sheet.names))
    found = [i for i, other in others if i != place and headings.says_maximum(other, name)]
    own = [i for i in found if headings.words(sheet.names[i]).startswith(headings.words(name))]
    return own or found


def is_stated(sheet: Sheet, place: int) -> bool:
    """For this very column: a `Grade` beside a test's scores can be a school year."""
    for row in map(sheet.cells, range(min(len(sheet), TOP_ROWS))):
        value = parse_value(row[place])
        if value and (value.maximum or any(map(headings.says_maximum, row))):
            return True
    return any(in_header(sheet, place)) or place + 1 in in_columns(sheet, place)
