"""A long, narrow table, cut into runs of rows that stand side by side."""

from dataclasses import replace
from math import ceil

from knownscore.render.document import ROWS_TO_A_GROUP, Table
from knownscore.render.line_breaks import needs_landscape

MOST_ACROSS = 6
SHORT_RUN = 15  # rows; a PDF never breaks such a table between pages
GAP = "\xa0" * 8  # heads an empty column, so that no grade stands nearer to somebody else's id


def side_by_side(table: Table) -> Table:
    """The table with as many runs across as an upright page holds."""
    for across in range(min(MOST_ACROSS, ceil(len(table.rows) / SHORT_RUN)), 0, -1):
        length = ROWS_TO_A_GROUP * ceil(len(table.rows) / (ROWS_TO_A_GROUP * across))
        if not needs_landscape(wide := _in_runs(table, length)):
            break
    return wide


def in_bands(table: Table) -> list[Table]:
    """For a table of several pages: bands of short runs, so that the order holds on each page."""
    spaced = replace(table, head=[*table.head, GAP], rows=[[*row, ""] for row in table.rows])
    for across in range(MOST_ACROSS, 1, -1):
        step = across * SHORT_RUN
        bands = [
            _in_runs(replace(spaced, rows=spaced.rows[start : start + step]), SHORT_RUN)
            for start in range(0, len(table.rows), step)
        ]
        if not any(map(needs_landscape, bands)):
            return bands
    return [table]


def _in_runs(table: Table, length: int) -> Table:
    width = len(table.head)
    runs = [table.rows[start : start + length] for start in range(0, len(table.rows), length)]
    lines = [
        [cell for run in runs for cell in (run[i] if i < len(run) else [""] * width)]
        for i in range(len(runs[0]))
    ]
    places = range(width * len(runs))
    words = frozenset(place for place in places if place % width in table.words)
    bold = frozenset(place for place in places if place % width == table.key)
    return Table([*table.head] * len(runs), lines, words, key=None, bold=bold)
