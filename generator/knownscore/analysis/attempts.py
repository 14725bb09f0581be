"""The papers that could decide someone's verdict, if the key or the pass mark were different."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knownscore.reading.cells import Status
from knownscore.scoring.cases import Cases, score_cases
from knownscore.scoring.scores import Scores


class Attempts:
    """The scored rows. Under --repeats best, also the superseded: one may become the best."""

    def __init__(self, scores: Scores) -> None:
        self.scores, self.rows = scores, scores.sitting.scored
        self._people = None
        if scores.people and scores.repeats == "best":
            self.rows = self.rows | (scores.sitting.status == Status.superseded)
            _, self._people = np.unique(scores.people.firsts[self.rows], return_inverse=True)

    @cached_property
    def by_key(self) -> list[Cases]:
        """Their scores under the present key, and then under each earlier one."""
        scores, sitting = self.scores, self.scores.sitting
        if self._people is None:
            return [scores.cases, *scores.originals]
        return [
            score_cases(parts, self.rows, scores.settings, scores.blanks == "skip")
            for parts in (sitting.parts, *sitting.originals)
        ]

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
