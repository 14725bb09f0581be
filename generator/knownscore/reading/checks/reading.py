"""What a check is given to look at."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from knownscore.options import ReadingOptions
from knownscore.reading.cells import Integers, Status, parse_value
from knownscore.reading.follow.score_column import ScoreColumn
from knownscore.reading.key_file import KeyFile
from knownscore.reading.roster import Roster
from knownscore.reading.sheet import SAMPLED_ROWS
from knownscore.reading.sitting import Sitting

Points = NDArray[np.float64]
MOST_COLUMNS = 1_000


class Totals:
    """Some examinees' totals, and the numbers beside them."""

    def __init__(self, column: ScoreColumn) -> None:
        self.column, self.sheet, self.expected = column, column.sheet, float(column.maximum)
        distinct = column.distinct
        # Each different text is judged once, so only the sampled rows need a figure.
        points = np.array(
            [
                float(value.points) if value and status == Status.scored else np.nan
                for value, status in zip(distinct.values, column.statuses, strict=True)
            ]
        )
        has_points = ~np.isnan(points)
        scored = np.flatnonzero(distinct.spread(has_points, bool))
        self.rows: Integers = scored[:: len(scored) // SAMPLED_ROWS + 1]
        self.values = points[distinct.places[self.rows]]
        self.top = float(points[has_points].max(initial=0))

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


@dataclass(frozen=True)
class Reading:
    roster: Roster
    options: ReadingOptions
    key: KeyFile | None = None
    column: ScoreColumn | None = None  # of totals
    items: int | None = None  # that the totals are of, if that is the same for all
    sitting: Sitting | None = None  # None for ordinary points, or where a cell can't be read

    @cached_property
    def totals(self) -> Totals | None:
        return Totals(self.column) if self.column else None
