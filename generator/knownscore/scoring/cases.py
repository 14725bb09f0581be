"""Scoring each distinct case once: a number right, and under `skip` the items attempted."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa

from knownscore import progress
from knownscore.model.columns import Columns, Form, posterior_of, scores
from knownscore.model.effort import check_effort
from knownscore.model.exam import Exam
from knownscore.model.settings import Settings
from knownscore.scoring.cells import Flags, Integers
from knownscore.scoring.sitting import Tally

FORMS: tuple[Form, ...] = ("doubles", "decimals", "shown")


@dataclass(frozen=True)
class Cases:
    tests: list[tuple[Exam, list[int]]]  # the items attempted, and the numbers right of them
    columns: dict[Form, Columns]  # an entry for each case, in that order
    index: Integers  # each scored examinee's case

    def __len__(self) -> int:
        return sum(len(rights) for _, rights in self.tests)

    def of_examinees(self, name: str, kind: Any) -> Any:
        return np.array(self.columns["doubles"][name], kind)[self.index]


def score_cases(tally: Tally, scored: Flags, settings: Settings, skip: bool) -> Cases:
    exam = tally.exam
    settings.check(exam)
    skipped = tally.blank if skip and tally.blank and len(tally.blank) == len(exam.kinds) else []
    distinct, index = _distinct_rows([column[scored] for column in (*skipped, tally.right)])
    tests = [
        (_attempted(exam, blanks), [case[-1] for case in group])
        for blanks, group in groupby(distinct, lambda case: case[:-1])
    ]
    check_effort([(test, len(rights)) for test, rights in tests], settings)
    standard = settings.standard_for(exam)  # of the whole test, whatever was attempted
    columns: dict[Form, Columns] = {form: defaultdict(list) for form in FORMS}
    for test, rights in progress.track(tests, "Scoring"):
        for form, found in scores(posterior_of(test, settings), rights, standard, FORMS).items():
            for name, column in found.items():
                columns[form][name] += column
    return Cases(tests, columns, index)


def _attempted(exam: Exam, blanks: list[int]) -> Exam:
    if not any(blanks):
        return exam
    left = zip(exam.kinds, blanks, strict=True)
    kinds = tuple((guess, count - blank) for (guess, count), blank in left if count > blank)
    return Exam(kinds or ((exam.kinds[0][0], 0),))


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
