"""A sample of the totals, and of the numbers beside them, for the checks to compare."""

from functools import cached_property

import numpy as np

from knownscore.reading.cells import Status, parse_value
from knownscore.reading.roster import SAMPLED_ROWS, Points
from knownscore.reading.score_column import ScoreColumn

MOST_COLUMNS, NEIGHBOURS = 1_000, 8


class SampledTotals:
    """Some examinees' totals, and the numbers beside them."""

    def __init__(self, column: ScoreColumn) -> None:
        self.column, self.sheet = column, column.sheet
        self.name, self.expected = self.sheet.names[column.place], float(column.maximum)
        points = column.distinct.points()
        scored = np.flatnonzero((column.status == Status.scored) & ~np.isnan(points))
        self.rows = scored[:: len(scored) // SAMPLED_ROWS + 1]
        self.totals, self.top = points[self.rows], float(points[scored].max(initial=0))

    @cached_property
    def beside(self) -> dict[int, Points]:
        """The other columns of numbers, with 0 for an empty cell."""
        found, roster = {}, self.column.roster
        for place in [place for place in roster.others if place not in roster.ids][:MOST_COLUMNS]:
            cells = self.sheet.texts(place, self.rows)
            values = [parse_value(cell if cell.strip("-") else "0") for cell in cells]
            if any(cells) and all(values):
                found[place] = np.array([value.points for value in values if value], float)
        return found

    @cached_property
    def near(self) -> list[int]:
        """The nearest of those columns that differ from row to row."""
        varying = [place for place, values in self.beside.items() if np.ptp(values)]
        return sorted(varying, key=lambda place: abs(place - self.column.place))[:NEIGHBOURS]

    def could_be_maximum(self, number: float) -> bool:
        """Do the scores reach for this number, and stay under it, though more was possible?"""
        return 0.6 * number <= self.top <= number < self.expected
