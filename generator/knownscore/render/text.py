"""Laying a document out as plain text."""

import sys
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from knownscore.render.document import Block, Bullets, Document, Facts, Figure, Heading, Table, Text

WIDTH, LONGEST_NAME = 88, 40


def document_text(document: Document) -> str:
    blocks = [block for page in document.pages for block in page.blocks]
    opening: list[Block] = [Text(document.course), Heading(document.title), Text(document.subtitle)]
    return blocks_text([*opening, *blocks])


def blocks_text(blocks: Iterable[Block]) -> str:
    return "\n\n".join(filter(None, ("\n".join(_lines(block)) for block in blocks))) + "\n"


def _lines(block: Block) -> Iterator[str]:
    if isinstance(block, Heading):
        yield from (block.text, "=" * min(_width(block.text), WIDTH))
    elif isinstance(block, Text):
        yield from _wrapped(block)
    elif isinstance(block, Bullets):
        for point in block.points:
            yield from _wrapped(point, "- ")
    elif isinstance(block, Facts):
        indent = max(len(name) for name, _ in block.facts) + 2
        for name, text in block.facts:
            yield from _wrapped(Text(text), name.ljust(indent))
    elif isinstance(block, Table):
        yield from table_lines(block)
    elif not isinstance(block, Figure):  # a terminal shows no plots
        raise TypeError(f"Text has no layout for the block {block!r}.")


def _wrapped(text: Text, margin: str = "") -> list[str]:
    return textwrap.wrap(
        text.whole,
        WIDTH,
        initial_indent=margin,
        subsequent_indent=" " * len(margin),
        break_long_words=False,
        break_on_hyphens=False,
    )


def table_lines(table: Table) -> Iterator[str]:
    head = list(zip_longest(*(name.split("\n")[::-1] for name in table.head), fillvalue=""))[::-1]
    columns = enumerate(zip(*head, *table.rows, strict=True))
    # One very long name pushes its own row aside, and not every row.
    widths = [
        min(max(map(_width, cells)), LONGEST_NAME if place in table.words else sys.maxsize)
        for place, cells in columns
    ]
    for row in (*head, ["-" * min(width, WIDTH) for width in widths], *table.rows):
        gaps = (" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True))
        cells = (
            cell + gap if place in table.words else gap + cell
            for place, (cell, gap) in enumerate(zip(row, gaps, strict=True))
        )
        yield "  ".join(cells).rstrip()


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    drawn = (c for c in text if not unicodedata.combining(c))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in drawn)
