"""A scored class."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from knownscore import progress
from knownscore.errors import InputError, counted
from knownscore.files.frames import is_pandas
from knownscore.files.parquet import plain_schema
from knownscore.files.source import Origin
from knownscore.model.columns import pass_marks_of
from knownscore.model.exam import Exam, parse_exam
from knownscore.model.numbers import Number
from knownscore.model.passing import PassMarks
from knownscore.model.settings import Settings
from knownscore.scoring.account import sheet_notes, status_counts
from knownscore.scoring.answers import read_answers
from knownscore.scoring.cases import score_cases
from knownscore.scoring.options import BLANKS_CHOICE, Markers, Options
from knownscore.scoring.rows import ResultRows
from knownscore.scoring.sitting import Sitting
from knownscore.scoring.totals import read_totals


@dataclass(frozen=True, repr=False)
class Scores(ResultRows):
    """Every examinee's score. `table` has the rows, and `account` says what was read."""

    pandas_frame: Any = None

    @cached_property
    def table(self) -> pa.Table:
        """The input's columns, then ours. A data frame's columns keep their types."""
        rows = self.rows("doubles", keep_types=True)
        return rows.cast(plain_schema(rows.schema))

    def to_pandas(self) -> Any:
        """For a pandas frame: its own index and columns, so that assignments line up."""
        table, sheet = self.table, self.sitting.sheet
        if self.pandas_frame is None:
            return table.to_pandas()
        result = self.pandas_frame.iloc[sheet.rows - 1].copy()
        result.columns = table.column_names[len(sheet.names) - result.shape[1] : len(sheet.names)]
        for name in table.column_names[len(sheet.names) :]:
            result[name] = table[name].to_pandas().array
        return result

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any:
        return self.table.__arrow_c_stream__(requested_schema)

    def __repr__(self) -> str:
        return "\n".join(["Scores (the rows are in .table)", *self.account])

    @property
    def exam(self) -> Exam:
        return self.sitting.tally.exam

    @property
    def origins(self) -> dict[str, Origin]:
        keys = {"key": self.sitting.key, "original_key": self.sitting.original_key}
        return {"input": self.sitting.sheet.origin} | {
            n: key.origin for n, key in keys.items() if key
        }

    @cached_property
    def pass_marks(self) -> PassMarks | None:
        return pass_marks_of(self.exam, self.settings)

    @cached_property
    def account(self) -> list[str]:
        lines = [self.sitting.account, status_counts(self.sitting.status)]
        if self.passed is not None:
            lines.append(f"{self.passed.sum():,} passed and {(~self.passed).sum():,} did not.")
        return [*lines, *sheet_notes(self.sitting.sheet)]


def score(
    data: Any,
    *,
    items: int | None = None,
    choices: int | None = None,
    guess: Number | None = None,
    mix: str | None = None,
    column: str | None = None,
    blank_column: str | None = None,
    out_of: Number | None = None,
    key: Any = None,
    original_key: Any = None,
    blanks: str | None = None,
    blank_code: Markers = (),
    absent: Markers = (),
    sheet: str | None = None,
    encoding: str | None = None,
    prior: str = "uniform",
    level: Number = 0.95,
    standard: Number | None = None,
    digits: int = 2,
) -> Scores:
    """Score a class. `data` and the keys are paths, or pyarrow, pandas or Polars tables.

    >>> score({"id": ["007"], "correct": [15]}, items=20, choices=4).table["known_rounded"][0]
    <pyarrow.StringScalar: '13.00'>
    """
    given = locals()
    options = Options(**{name: given[name] for name in Options.__dataclass_fields__})
    return score_class(data, options, Settings.parse(prior, level, standard, digits))


def score_class(data: Any, options: Options, settings: Settings) -> Scores:
    progress.begin("Reading")
    if options.original_key is not None and not settings.standard:
        raise InputError("--original-key decides who passes, so it needs --standard.")
    if options.key is not None:
        sitting = read_answers(data, options)
    elif options.items is not None or options.mix is not None:
        exam = parse_exam(options.items, options.choices, options.guess, options.mix)
        settings.check(exam)
        sitting = read_totals(data, options, exam)
    else:
        raise InputError(
            "Describe the test, as in --items 40 --choices 4, or give its answer key with --key."
        )
    if options.blanks is None:
        _refuse_blanks(sitting)
    skip, scored = options.blanks == "skip", sitting.scored
    cases, before = score_cases(sitting.tally, scored, settings, skip), None
    if sitting.original:
        before = score_cases(sitting.original, scored, settings, skip).of_examinees("passed", bool)
    blanks = None if sitting.tally.blank is None else options.blanks
    frame = data.copy() if is_pandas(data) else None  # its owner may go on to sort or change it
    return Scores(sitting, settings, blanks, cases, before, frame)


def _refuse_blanks(sitting: Sitting) -> None:
    counts = [each for t in (sitting.tally, sitting.original) if t for each in t.blank or ()]
    rows = np.flatnonzero(np.any(counts, axis=0) & sitting.scored)
    if len(rows):
        raise InputError(
            f"{counted(len(rows), 'examinee')} left items blank, the first in row "
            f"{sitting.sheet.rows[rows[0]]}. Say how blanks count:\n{BLANKS_CHOICE}"
        )
