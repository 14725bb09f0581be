"""The papers that could decide someone's verdict, if the key or the pass mark were different."""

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
        self._people = None
        if scores.attempts and scores.people:
            _, self._people = np.unique(scores.people.firsts[self.rows], return_inverse=True)

    def best(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a value for each attempt, the highest for each examinee."""
        if self._people is None:
            return values
        highest = np.full(self._people.max() + 1, values.min())
        np.maximum.at(highest, self._people, values)
        return highest

    def by_row(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a value for each attempt, one for each row of the sheet."""
        found = np.zeros(len(self.rows), values.dtype)
        found[self.rows] = values
        return found
