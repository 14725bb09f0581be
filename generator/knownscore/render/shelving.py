"""Fitting panels on sheets. Sizes are in points, and suit both A4 and Letter."""

from collections.abc import Sequence
from typing import NamedTuple

from knownscore.render.document import ROWS_TO_A_GROUP, Contents, Heading, Page, Panel, Shelf

WIDTH, HEIGHT = 503, 670  # inside the margins: A4's width and Letter's height
GUTTER, SHELF_GAP = 18, 18
DIGIT, PADDING = 0.465, 0.5  # of the type size
STRETCH = 1.5  # wider than this many times its need, a panel's rows are hard to follow
PAGES_WITHOUT_CONTENTS = 4


class Type(NamedTuple):
    size: float
    pitch: float
    gap: float

    def width(self, characters: Sequence[float]) -> float:
        """Of a panel whose columns hold so many digits."""
        return sum(self.size * (count * DIGIT + PADDING) for count in characters)

    def height(self, rows: int, extra_lines: int) -> float:
        groups = -(-rows // ROWS_TO_A_GROUP)
        return (rows + extra_lines) * self.pitch + (groups - 1) * self.gap + 14

    def rows_in(self, height: float, extra_lines: int) -> int:
        """The most whole groups of rows that fit, with room for one row more."""
        steps = range(ROWS_TO_A_GROUP, 100, ROWS_TO_A_GROUP)
        return max((n for n in steps if self.height(n + 1, extra_lines) <= height), default=5)

    def shelf(self, panels: list[Panel], across: int, needed: float) -> Shelf:
        fills = (WIDTH + GUTTER) / across - GUTTER
        width = min(max(1.15 * needed, fills - 8), fills, STRETCH * needed)
        return Shelf(panels, across, round(width, 1), *self)


def how_many_across(width: float, most: int) -> int:
    return max(1, min(int((WIDTH + GUTTER) // (width + GUTTER)), most))


def cut(rows: range, length: int) -> list[range]:
    """Parts of one length. A last row on its own stays with the part before it."""
    starts = range(0, max(len(rows) - 1, 1), length)
    return [rows[start : None if start == starts[-1] else start + length] for start in starts]


def contents(pages: Sequence[Page], first_number: int) -> list[Heading | Contents]:
    """At most 60 entries: in a thick book, one for every few pages."""
    step = -(-len(pages) // 60)
    entries = [(page.guide, first_number + i) for i, page in enumerate(pages)][::step]
    return [Heading("Contents"), Contents(entries)]
