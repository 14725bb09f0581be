"""Ordinary points, for a report on a test that isn't multiple choice."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knownscore.scoring.cells import Flags, Status
from knownscore.scoring.options import Options
from knownscore.scoring.score_column import read_score_column
from knownscore.scoring.sheet import Sheet


@dataclass(frozen=True)
class Points:
    sheet: Sheet
    scored: Flags
    values: NDArray[np.float64]  # of those scored
    maximum: Fraction
    account: str


def read_points(data: Any, options: Options) -> Points:
    column = read_score_column(data, options, None)
    points = column.distinct.read(column.points, column.sheet.where(column.place))
    scored = column.status == Status.scored
    values = column.distinct.spread((each or 0 for each in points), float)[scored]
    present = [each for each in points if each is not None] or [Decimal(0)]
    account = column.account(min(present), max(present)) + " points."
    return Points(column.sheet, scored, values, column.maximum, account)
