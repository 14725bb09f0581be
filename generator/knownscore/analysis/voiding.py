"""How many would pass if an item were dropped, or keyed otherwise."""

from fractions import Fraction
from functools import cache, cached_property
from math import ceil, inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knownscore.analysis.items import Member, Pooled
from knownscore.errors import InputError
from knownscore.model.columns import Scorer, posterior_of
from knownscore.model.exam import Exam
from knownscore.model.passing import pass_mark
from knownscore.reading.cells import Flags, Integers, Status
from knownscore.reading.key import BLANK
from knownscore.reading.sitting import Part
from knownscore.scoring.cases import Cases, any_pass, score_cases
from knownscore.scoring.scores import Scores

Kinds = tuple[tuple[Fraction, int], ...]


class Voiding:
    """Who would pass without an item, if it were dropped as the report advises.

    The item is void in every version that has it. The key as it stands becomes --original-key,
    unless there is one already. With --marks there is no key, and the column is just left out.
    """

    def __init__(self, scores: Scores) -> None:
        self.scores, self.skip = scores, scores.blanks == "skip"
        self.rows = scores.sitting.scored
        # Without the item, another attempt can be someone's best.
        self.people = scores.people.firsts if scores.people and scores.repeats == "best" else None
        if self.people is not None:
            self.rows = self.rows | (scores.sitting.status == Status.superseded)
        self._standard, self._mark = cache(self._find_standard), cache(self._find_mark)

    def passed_without(self, pooled: Pooled) -> int | None:
        """None if there are no verdicts, or if the test couldn't be scored without the item."""
        scores, is_marked = self.scores, pooled.members[0].item.kind == "marked"
        if not scores.settings.has_verdicts or scores.exam.items == 1:
            return None
        if is_marked and scores.exam.is_mix:  # Nothing says of which kind the item is.
            return None
        kept = np.zeros_like(self.rows) if is_marked else self._passed_by_original
        passed = self._passed.copy()
        try:
            for member in pooled.members:
                rows = scores.sitting.parts[member.part].rows
                passed[rows] = self._passes(member, (self.rows & ~kept)[rows])
        except InputError:  # The standard or a band is past the shorter test.
            return None
        return self._count(passed | kept)

    def passed_with(self, pooled: Pooled, answer: str | None) -> int | None:
        """With this answer as the key. None unless one choice takes the place of one."""
        first = pooled.members[0].item
        is_plain = first.kind == "one" and len(first.accepted) == 1 and pooled.shares_choices
        if not is_plain or answer is None or not self.scores.settings.has_verdicts:
            return None
        choice, passed = first.labels.index(answer) + 1, self._passed.copy()
        # Where no number right passes, the mark is NaN, which nobody reaches.
        marks = self._by_row(self._cases.of_examinees("pass_mark", float))
        for member in pooled.members:
            part, order = self.scores.sitting.parts[member.part], member.item.order
            own = order.index(choice) + 1 if order else choice
            right = _right_on_the_rest(part, member)
            passed[part.rows] = right + (member.marks == own) >= marks[part.rows]
        return self._count(passed & self.rows | self._passed_by_original)

    def _count(self, passed: Flags) -> int:
        return int(passed.sum()) if self.people is None else len(np.unique(self.people[passed]))

    def _passes(self, member: Member, wanted: Flags) -> Flags:
        """The verdicts in one version. Scoring needs only a pass mark for each test attempted."""
        part, item = self.scores.sitting.parts[member.part], member.item
        standard = self._standard(_without(part.exam, item.guess).kinds)
        right = _right_on_the_rest(part, member)
        wanted = wanted & (right >= ceil(standard))  # No rule passes anyone with fewer.
        # Whoever skipped the item has attempted the same test as before.
        is_shorter = member.marks[wanted] != BLANK if self.skip else True
        tests = 2 * self._test_of_row[part.rows[wanted]] + is_shorter
        marks = np.zeros(2 * len(self._cases.tests))
        for test in np.flatnonzero(np.bincount(tests)).tolist():
            attempted, _ = self._cases.tests[test // 2]
            attempted = _without(attempted, item.guess) if test % 2 else attempted
            marks[test] = self._mark(attempted.kinds, standard)
        passes = np.zeros_like(wanted)
        passes[wanted] = right[wanted] >= marks[tests]
        return passes

    @cached_property
    def _cases(self) -> Cases:
        return self.scores.cases if self.people is None else self._score(self.scores.sitting.parts)

    @cached_property
    def _test_of_row(self) -> Integers:
        sizes = [len(rights) for _, rights in self._cases.tests]
        return self._by_row(np.repeat(np.arange(len(sizes)), sizes)[self._cases.index])

    @cached_property
    def _passed(self) -> Flags:
        return self._by_row(self._cases.of_examinees("passed", bool))

    @cached_property
    def _passed_by_original(self) -> Flags:
        if not (by_key := self.scores.originals):
            return self._passed
        if self.people is not None:
            by_key = [self._score(list(parts)) for parts in self.scores.sitting.originals]
        return self._by_row(any_pass(by_key))

    def _score(self, parts: list[Part]) -> Cases:
        return score_cases(parts, self.rows, self.scores.settings, self.skip)

    def _by_row(self, values: NDArray[Any]) -> NDArray[Any]:
        found = np.zeros(len(self.rows), values.dtype)
        found[self.rows] = values
        return found

    def _find_standard(self, kinds: Kinds) -> Fraction:
        self.scores.settings.check(Exam(kinds))
        return Scorer(Exam(kinds), self.scores.settings).standard or Fraction(0)

    def _find_mark(self, kinds: Kinds, standard: Fraction) -> float:
        mark = pass_mark(posterior_of(Exam(kinds), self.scores.settings), standard)
        return inf if mark is None else mark


def _without(exam: Exam, dropped: Fraction) -> Exam:
    """The test with one item fewer of a kind."""
    return exam.without([guess == dropped for guess, _ in exam.kinds])


def _right_on_the_rest(part: Part, member: Member) -> Integers:
    return part.right - np.isin(member.marks, list(member.item.right_marks))
