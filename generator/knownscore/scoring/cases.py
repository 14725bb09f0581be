"""Scoring each distinct case once: a number right, and under `skip` the items attempted."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa

from knownscore import progress
from knownscore.model.columns import Columns, Form, Scorer
from knownscore.model.exam import Exam
from knownscore.model.request import check_effort
from knownscore.model.settings import Settings
from knownscore.reading.cells import Flags, Integers
from knownscore.reading.sitting import Part

FORMS: tuple[Form, ...] = ("doubles", "decimals", "shown")


@dataclass(frozen=True)
class Cases:
    scorers: list[Scorer]  # one for each part of the sitting
    tests: list[tuple[Exam, list[int]]]  # the items attempted, and the numbers right of them
    columns: dict[Form, Columns]  # an entry for each case, in that order
    index: Integers  # each scored examinee's case

    @property
    def count(self) -> int:
        return sum(len(rights) for _, rights in self.tests)

    def of_examinees(self, name: str, kind: Any) -> Any:
        return np.array(self.columns["doubles"][name], kind)[self.index]

    def of_examinee(self, name: str, examinee: int) -> Any:
        return self.columns["shown"][name][self.index[examinee]]

    @cached_property
    def merits(self) -> Integers:
        """For each examinee scored, a number that is higher for a better grade."""
        if not (grades := self.scorers[0].settings.grades):
            return np.zeros_like(self.index)
        merit = cache(grades.merit)
        return np.array([merit(name) for name in self.columns["doubles"]["grade"]], int)[self.index]


def any_pass(by_key: Sequence[Cases]) -> Flags:
    """For each examinee scored: do they pass under any of these keys?"""
    return np.asarray(np.any([each.of_examinees("passed", bool) for each in by_key], axis=0))


def best_merits(by_key: Sequence[Cases]) -> Integers:
    return np.asarray(np.max([each.merits for each in by_key], axis=0))


def best_grades(by_key: Sequence[Cases]) -> Any:
    """For each examinee scored, their best grade under any of these keys."""
    best = np.argmax([each.merits for each in by_key], axis=0)
    grades = np.array([each.of_examinees("grade", object) for each in by_key])
    return grades[best, np.arange(len(best))]


def counting_keys(by_key: Sequence[Cases]) -> Integers:
    """For each examinee scored, the place of the key that gives their result.

    That is the first, unless another gives a better one. Of several such, it has the most right.
    """
    passed, right = (
        np.array([each.of_examinees(name, int) for each in by_key])
        for name in ("passed", "n_correct")
    )
    right[0] = right.max(initial=0) + 1
    worst_first = np.lexsort((right, [each.merits for each in by_key], passed), axis=0)
    return np.asarray(worst_first[-1])


def score_cases(parts: Sequence[Part], scored: Flags, settings: Settings, skip: bool) -> Cases:
    tests: list[tuple[Exam, list[int]]] = []
    scorers, owners = [], []  # of each part, and of each of those tests
    index, done = np.zeros(len(scored), np.int32), 0
    for part in parts:
        scorers.append(Scorer(part.exam, settings))
        own = scored[part.rows]
        by_kind = part.blank if part.blank and len(part.blank) == len(part.exam.kinds) else []
        counts = [*by_kind, part.right] if skip else [part.right]
        distinct, places = _distinct_rows([column[own] for column in counts])
        index[part.rows[own]] = places + done
        done += len(distinct)
        for blanks, group in groupby(distinct, lambda case: case[:-1]):
            tests.append((part.exam.without(blanks), [case[-1] for case in group]))
            owners.append(scorers[-1])
    check_effort([(test, len(rights)) for test, rights in tests], settings)
    # Every column is there even if nobody has a score.
    columns: dict[Form, Columns] = {
        form: {name: [] for name in found | scorers[0].constants(form)}
        for form, found in scorers[0].scores([0], FORMS).items()
    }
    for (test, rights), scorer in zip(progress.track(tests, "Scoring"), owners, strict=True):
        for form, found in scorer.scores(rights, FORMS, attempted=test).items():
            for name, column in found.items():
                columns[form][name] += column
            for name, value in scorer.constants(form).items():
                columns[form][name] += [value] * len(rights)
    return Cases(scorers, tests, columns, index[scored])


def _distinct_rows(columns: list[Integers]) -> tuple[list[list[int]], Integers]:
    """The distinct rows in order, and each row's place among them."""
    index = np.zeros(len(columns[0]), np.int32)
    for column in columns:
        # Hashing finds the few distinct codes much sooner than sorting every row would.
        codes = pa.array(index * np.int64(column.max(initial=0) + 1) + column).dictionary_encode()
        ranks = codes.dictionary.to_numpy().argsort().argsort().astype(np.int32)
        index = ranks[codes.indices.to_numpy()]
    example = np.empty(len(ranks), np.int64)
    example[index] = np.arange(len(index))
    return np.column_stack([column[example] for column in columns]).tolist(), index
