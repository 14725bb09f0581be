"""`unmatched` and `wrong-id`: the papers that might not reach whoever wrote them."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from knownscore.errors import and_list
from knownscore.gradebook.names import find_rivals
from knownscore.gradebook.pairing import NOBODY, SEVERAL, Pairing, labels
from knownscore.reading.cells import Flags, Integers


class Doubts:
    def __init__(self, pairing: Pairing, has_attempts: bool) -> None:
        self.pairing, self.rivals = pairing, find_rivals(pairing, has_attempts)
        is_paired = pairing.graded & (pairing.owners >= 0)
        self.unmatched: Flags = pairing.graded & ~is_paired
        self.wrong_id: Flags = is_paired & (self.rivals.first != NOBODY)
        for other in pairing.others:  # a paper's address may be one student's, and its id another's
            self.wrong_id |= is_paired & (other.owners >= 0) & (other.owners != pairing.owners)

    def told(self, papers: Flags) -> Iterator[str]:
        """For each of these papers, what was seen."""
        rows, pairing = np.flatnonzero(papers), self.pairing
        numbers, written = pairing.papers.sheet.rows[rows], labels(pairing.these_papers(rows))
        for row, number, label in zip(rows.tolist(), numbers.tolist(), written, strict=True):
            yield " ".join([f"Row {number}: {label}.", *self._evidence(row)])

    def _evidence(self, row: int) -> Iterator[str]:
        owner = self.pairing.owners[row]
        if owner == SEVERAL:
            yield "That id doesn't single out one student: it repeats, or differs only in zeros."
        elif owner != NOBODY:
            yield f"That id belongs to {self._students[owner]}."
        rivals = sorted({self.rivals.first[row], self.rivals.last[row]} - {NOBODY})
        if rivals:
            yield f"The name fits {and_list([self._with_remark(each) for each in rivals])}."
        for other in self.pairing.others:
            if other.owners[row] >= 0 and other.owners[row] != owner:
                column = self.pairing.papers.sheet.where(other.ours)
                yield f"By {column}, it is the paper of {self._students[other.owners[row]]}."

    def _with_remark(self, student: int) -> str:
        return self._students[student] + ("" if self._has_paper[student] else ", who has no paper")

    @cached_property
    def _everyone(self) -> Integers:
        return np.arange(len(self.pairing.students.sheet))

    @cached_property
    def _students(self) -> list[str]:
        return labels(self.pairing.these_students(self._everyone))

    @cached_property
    def _has_paper(self) -> Flags:
        return np.isin(self._everyone, self.pairing.owners[self.pairing.graded])
