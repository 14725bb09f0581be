"""Who would gain a pass, and who would lose one, if items were dropped or keyed otherwise."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import cache, cached_property
from math import ceil, inf
from typing import NamedTuple

import numpy as np

from knownscore.analysis.attempts import Attempts
from knownscore.analysis.figures import Effect, ItemFigures
from knownscore.analysis.items import Member, Pooled
from knownscore.errors import InputError
from knownscore.model.columns import Scorer, posterior_of
from knownscore.model.exam import Exam
from knownscore.model.passing import pass_mark
from knownscore.reading.cells import Flags, Integers
from knownscore.reading.key import BLANK
from knownscore.reading.layout import Kind
from knownscore.scoring.cases import any_pass

Kinds = tuple[tuple[Fraction, int], ...]


class Change(NamedTuple):
    """To one item of one version's key."""

    member: Member
    choice: int | None  # its new key, or None to drop it


def dropping(pooled: Pooled) -> list[Change]:
    return [Change(member, None) for member in pooled.members]


def rekeying(pooled: Pooled, item: ItemFigures) -> list[Change]:
    """The suggested key in place of the present one; empty unless both are one choice."""
    members = pooled.members
    if any(not each.item.tells_choices or len(each.item.accepted) > 1 for each in members):
        return []
    if (answer := item["suggested_key"]) and members[0].item.kind == "text":
        if any(answer not in each.item.labels for each in members):
            return []
        return [Change(each, each.item.labels.index(answer) + 1) for each in members]
    if answer:  # in the first version's letters
        choice = pooled.members[0].item.labels.index(answer) + 1
        return [
            Change(each, each.item.order.index(choice) + 1 if each.item.order else choice)
            for each in pooled.members
        ]
    answers = {each["version"]: each["suggested_key"] for each in item["suspect_versions"]}
    return [
        Change(each, each.item.labels.index(own) + 1)
        for each in pooled.members
        if (own := answers.get(each.version))
    ]


class Trial:
    """Tries changes to the key on a class, with the verdicts that `score` would give."""

    def __init__(self, attempts: Attempts) -> None:
        self.attempts, self.scores = attempts, attempts.scores
        self._standard, self._mark = cache(self._find_standard), cache(self._find_mark)

    def effect(self, changes: list[Change]) -> Effect | None:
        """What the changes do together; None where the changed test would have no verdicts."""
        scores, attempts = self.scores, self.attempts
        if not changes or not scores.settings.has_verdicts:
            return None
        is_marked = scores.sitting.roster.layout.kind is Kind.marks
        if is_marked and scores.exam.is_mix:  # Marks don't say of which kind an item is.
            return None
        by_part = defaultdict(list)
        for change in changes:
            by_part[change.member.part].append(change)
        passes = attempts.by_row(any_pass(attempts.by_key[:1]))
        try:
            for place, own in by_part.items():
                passes[scores.sitting.parts[place].rows] = self._passes(place, own)
        except InputError:  # No item is left, or the standard or a band is past the shorter test.
            return None
        changed = attempts.best(passes[attempts.rows])
        gain = int((changed & ~self._passed).sum())
        lose = int((self._passed & ~changed & ~self._passed_by_earlier_keys).sum())
        # The present key can go on counting, but marks have no key.
        passed = int(self._passed.sum()) + gain - (lose if is_marked else 0)
        shortened = {self._shortened(place, own) for place, own in by_part.items()}
        mark, items = shortened.pop() if len(shortened) == 1 else (None, None)
        return {"gain": gain, "lose": lose, "passed": passed, "pass_mark": mark, "n_items": items}

    def _shortened(self, place: int, changes: list[Change]) -> tuple[int | None, int | None]:
        """One version's pass mark and length without the dropped items, if there are any."""
        dropped = [member for member, choice in changes if not choice]
        exam = _without(self.scores.sitting.parts[place].exam, dropped)
        mark = self._mark(exam.kinds, self._standard(exam.kinds))
        return (int(mark), exam.items) if dropped and mark < inf else (None, None)

    def _passes(self, place: int, changes: list[Change]) -> Flags:
        """The verdicts in one version. They need only a pass mark for each test attempted."""
        part = self.scores.sitting.parts[place]
        right = part.right.copy()
        for member, choice in changes:
            right -= np.isin(member.marks, list(member.item.right_marks))
            if choice:
                right += member.marks == choice
        dropped = [member for member, choice in changes if not choice]
        standard = self._standard(_without(part.exam, dropped).kinds)
        # No rule passes anyone with fewer right than the standard.
        rows = np.flatnonzero(self.attempts.rows[part.rows] & (right >= ceil(standard)))
        # Whoever skipped an item attempts no less without it.
        is_skipping = self.scores.blanks == "skip"
        tests = old_tests = self._test_of_row[part.rows[rows]]
        for member in dropped if is_skipping else ():
            _, tests = np.unique(2 * tests + (member.marks[rows] != BLANK), return_inverse=True)
        _, examples, tests = np.unique(tests, return_index=True, return_inverse=True)
        marks = []
        for example in examples.tolist():
            attempted, _ = self.attempts.by_key[0].tests[old_tests[example]]
            gone = [m for m in dropped if not is_skipping or m.marks[rows[example]] != BLANK]
            marks.append(self._mark(_without(attempted, gone).kinds, standard))
        passes = np.zeros(len(right), bool)
        passes[rows] = right[rows] >= np.array(marks)[tests]
        return passes

    @cached_property
    def _test_of_row(self) -> Integers:
        cases = self.attempts.by_key[0]
        sizes = [len(rights) for _, rights in cases.tests]
        return self.attempts.by_row(np.repeat(np.arange(len(sizes)), sizes)[cases.index])

    @cached_property
    def _passed(self) -> Flags:
        return self.attempts.best(any_pass(self.attempts.by_key))

    @cached_property
    def _passed_by_earlier_keys(self) -> Flags:
        earlier = self.attempts.by_key[1:]
        return self.attempts.best(any_pass(earlier)) if earlier else np.zeros_like(self._passed)

    def _find_standard(self, kinds: Kinds) -> Fraction:
        exam = Exam(kinds)
        if not exam.items:
            raise InputError("No item is left.")
        self.scores.settings.check(exam)
        return Scorer(exam, self.scores.settings).standard or Fraction(0)

    def _find_mark(self, kinds: Kinds, standard: Fraction) -> float:
        mark = pass_mark(posterior_of(Exam(kinds), self.scores.settings), standard)
        return inf if mark is None else mark


def _without(exam: Exam, dropped: Iterable[Member]) -> Exam:
    guesses = [member.item.guess for member in dropped]
    return exam.without([guesses.count(guess) for guess, _ in exam.kinds])
