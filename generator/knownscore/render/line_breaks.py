"""Breaking a table's text into lines for the PDF.

Typst needs four times the memory for a cell per number as for five rows to a cell. Rows that
share a cell stay level only if no line wraps by itself, so the wrapping is done here. Even so, the
longest lists fit in memory only as lines of fixed-width type, one cell wide.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from knownscore import limits
from knownscore.render.document import Table
from knownscore.render.shelving import WIDTH
from knownscore.render.text import table_lines

SIZE = 9.5  # of the type, in points; the widths below are in ems
LANDSCAPE_WIDTH = 700
PORTRAIT, LANDSCAPE = WIDTH / SIZE, LANDSCAPE_WIDTH / SIZE
PADDING, ROOMY_PADDING = 0.9, 2.0
NARROWEST, COMFORTABLE, LONGEST_WORD = 4, 13, 32
LINES_TO_A_CELL = 15
MOST_TYPESET_CELLS = 60_000
FIXED_WIDTH, FIXED_SIZE = 0.603, 9


class Fitted(NamedTuple):
    widths: list[float]
    padding: float
    head: list[str]
    groups: list[list[str]]  # each column's lines, joined
    fixed_width: bool = False


def least_width(table: Table) -> float:
    """In ems, with text wrapped between words and never within one."""
    pairs = enumerate(zip(_widths(table), _word_widths(table), strict=True))
    widths = [
        max(min(full, COMFORTABLE), word) if i in table.words else full for i, (full, word) in pairs
    ]
    return sum(widths) + PADDING * (len(widths) - 1)


def needs_landscape(table: Table) -> bool:
    return _is_long(table) or least_width(table) > PORTRAIT


def _word_widths(table: Table) -> list[float]:
    """Of each column's longest word. One that is longer than any name or address may break."""
    return [
        min(
            1.02 * max(map(_width, " ".join([name, *set(column)]).split()), default=0), LONGEST_WORD
        )
        for name, *column in zip(table.head, *table.rows, strict=True)
    ]


def fit(table: Table, landscape: bool) -> Fitted:
    if _is_long(table):
        return _in_fixed_width(table)
    widths, room = _widths(table), LANDSCAPE if landscape else PORTRAIT
    gaps = max(len(widths) - 1, 1)
    words, longest = [i for i in table.words if i < len(widths)], _word_widths(table)
    while sum(widths) + PADDING * gaps > room and max(widths) > NARROWEST:
        wide_words = [i for i in words if widths[i] - 0.25 >= longest[i]]
        wide_words = wide_words or [i for i in words if widths[i] > COMFORTABLE / 2]
        widest = max(wide_words or range(len(widths)), key=widths.__getitem__)
        widths[widest] = min(widths[widest] - 0.25, room)
    padding = min(max((room - sum(widths)) / gaps, PADDING), ROOMY_PADDING)
    head = [
        "\n".join(part for line in name.split("\n") for part in _wrap(line, width / 1.08))
        for name, width in zip(table.head, widths, strict=True)
    ]
    groups = list(_groups(table, widths))
    limits.LINES_IN_PDF.check(sum(cell.count("\n") + 1 for group in groups for cell in group))
    return Fitted([round(width, 2) for width in widths], round(padding, 2), head, groups)


def _is_long(table: Table) -> bool:
    return len(table.rows) * len(table.head) > MOST_TYPESET_CELLS


def _in_fixed_width(table: Table) -> Fitted:
    lines, most = list(table_lines(table)), int(LANDSCAPE_WIDTH / FIXED_SIZE / FIXED_WIDTH)

    def cell(rows: list[str]) -> str:
        return "\n".join(row[i : i + most] for row in rows for i in range(0, len(row), most))

    head, rows = lines[: -len(table.rows) - 1], lines[-len(table.rows) :]
    groups = [[cell(rows[i : i + table.group])] for i in range(0, len(rows), table.group)]
    limits.LINES_IN_PDF.check(sum(group[0].count("\n") + 1 for group in groups))
    return Fitted([round(LANDSCAPE_WIDTH / FIXED_SIZE, 2)], 0, [cell(head)], groups, True)


def _groups(table: Table, widths: list[float]) -> Iterator[list[str]]:
    for start in range(0, len(table.rows), table.group):
        lines: list[list[str]] = []
        for row in table.rows[start : start + table.group]:
            cells = [_wrap(cell, width) for cell, width in zip(row, widths, strict=True)]
            lines += [
                [c[i] if i < len(c) else "" for c in cells] for i in range(max(map(len, cells)))
            ]
        for first in range(0, len(lines), LINES_TO_A_CELL):
            # An empty line would have no height.
            columns = zip(*lines[first : first + LINES_TO_A_CELL], strict=True)
            yield ["\n".join(line or "\xa0" for line in column) for column in columns]


def _widths(table: Table) -> list[float]:
    return [
        max(1.08 * max(map(_width, name.split("\n"))) + 0.01, *map(_width, set(column)))
        for name, *column in zip(table.head, *table.rows, strict=True)
    ]


def _wrap(text: str, width: float) -> list[str]:
    if len(text) * 1.1 <= width or _width(text) <= width:
        return [text]
    lines, used = [""], 0.0
    for word in re.findall(r"[^ ]+ *", text):
        for piece in [word] if _width(word.rstrip(" ")) <= width else word:
            if lines[-1] and used + _width(piece.rstrip(" ")) > width:
                lines.append("")
                used = 0
            lines[-1] += piece
            used += _width(piece)
    return [line.rstrip(" ") for line in lines]


def _width(text: str) -> float:
    return sum(map(_character_width, text))


@cache
def _character_width(character: str) -> float:
    """A generous guess, which also covers bold and the fallback fonts."""
    if unicodedata.combining(character):
        return 0
    if character in " \xa0.,:;'’|()iljtfrI-":
        return 0.34
    if character in "mwMW@%" or character > "\u2fff":
        return 1.1 if character > "\u2fff" else 0.98
    return 0.72 if character.isupper() or "\u017f" < character < "\u2000" else 0.52
