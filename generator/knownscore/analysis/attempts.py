"""The papers that could decide someone's verdict, if the key or the pass mark were different."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knownscore.scoring.scores import Scores


class Attempts:
    """The scored rows. Under --repeats best, also the superseded: one may become the best."""

    def __init__(self, scores: Scores) -> None:
        every = scores.attempts or scores
        self.scores, self.rows = scores, every.sitting.scored
        self.by_key = [every.cases, *every.originals]  # the present key, and then each earlier one
        self.best: Callable[[NDArray[Any]], NDArray[Any]] = scores.best_of_each

    def by_row(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a value for each attempt, one for each row of the sheet."""
        found = np.zeros(len(self.rows), values.dtype)
        found[self.rows] = values
        return found
