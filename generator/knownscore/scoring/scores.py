"""A scored class, and the rows that it writes: the input's columns, the scores, then the test."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from typing import Any, Unpack

import numpy as np
import pyarrow as pa

from knownscore import limits
from knownscore.errors import InputError
from knownscore.files.read_file import Origin
from knownscore.files.read_frame import is_pandas
from knownscore.files.write_data import plain_schema
from knownscore.model.columns import (
    SCORE_COLUMNS,
    TEST_COLUMNS,
    Columns,
    Form,
    Scorer,
)
from knownscore.model.exam import Exam
from knownscore.model.settings import SettingOptions, Settings
from knownscore.options import ReadingOptions, takes
from knownscore.reading.cells import Flags, Status
from knownscore.reading.checks import accepted
from knownscore.reading.read import read_sitting
from knownscore.reading.sitting import Sitting, notes, status_counts
from knownscore.scoring.cases import Cases, score_cases
from knownscore.scoring.correction import Correction, correction_of, correction_text
from knownscore.scoring.repeats import CHOOSING, People, find_people, policy, repeated, superseded
from knownscore.table.build import field

MOST_IN_A_NOTEBOOK = 2_000
# An input column is renamed for one of these only where we write that column too.
COMMON_HEADINGS = ("grade", "grade_scale", "pass_rule", "accepted")


class ScoreOptions(SettingOptions, ReadingOptions):
    """The keywords of `score`."""


@dataclass(frozen=True, repr=False)
class Scores:
    """Every examinee's score. `table` has the rows, and `account` says what was read."""

    sitting: Sitting
    settings: Settings
    blanks: str | None
    cases: Cases
    original: Cases | None  # under the key before its correction
    people: People | None  # if anyone has several rows
    repeats: str | None
    accepted: list[str]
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

    def _repr_html_(self) -> str | None:
        """For a notebook. Writers lie in a higher layer, so this one is fetched by its name."""
        if (
            len(self.sitting.sheet) > MOST_IN_A_NOTEBOOK
            or self.settings.digits > limits.DIGITS_IN_PRINT.most
        ):
            return None  # the account, as text
        return str(import_module("knownscore").show(self)._repr_html_())

    def __repr__(self) -> str:
        return "\n".join(["Scores (the rows are in .table)", *self.account])

    @property
    def exam(self) -> Exam:
        return self.sitting.parts[0].exam

    @property
    def origins(self) -> dict[str, Origin]:
        part = self.sitting.parts[0]
        keys = {"key": part.key, "original_key": part.original and part.original.key}
        found = {
            role: key.origin for role, key in keys.items() if key and key.items[0].kind != "marked"
        }
        return {"input": self.sitting.sheet.origin} | found

    @property
    def tests(self) -> list[Scorer]:
        """One for each different test that was sat. Versions of one test share theirs."""
        return list({scorer.exam.kinds: scorer for scorer in self.cases.scorers}.values())

    @cached_property
    def passed(self) -> Flags | None:
        """The verdicts of those scored. Whoever passes under either key passes."""
        if not self.settings.has_verdicts:
            return None
        passed: Flags = self.cases.of_examinees("passed", bool)
        return passed | self.original.of_examinees("passed", bool) if self.original else passed

    @cached_property
    def grades(self) -> Any:
        """Those of the scored, or None. A pass under the original key alone gets the pass grade."""
        if not self.settings.grades:
            return None
        lowest_passes = [scorer.grader.name(0) for scorer in self.cases.scorers if scorer.grader]
        part = self.sitting.gathered(range(len(lowest_passes)))[self.sitting.scored]
        is_raised = self.passed != self.cases.of_examinees("passed", bool)
        return np.where(
            is_raised,
            np.array(lowest_passes, object)[part],
            self.cases.of_examinees("grade", object),
        )

    @cached_property
    def account(self) -> list[str]:
        sitting, firsts = self.sitting, self.people.firsts if self.people else None
        lines = [sitting.account, status_counts(sitting.status, firsts)]
        if self.passed is not None:
            lines.append(f"{self.passed.sum():,} passed and {(~self.passed).sum():,} did not.")
        if self.correction:
            lines.append(correction_text(self.correction))
        if self.people is not None:
            counts = {"best": "The best attempt counts.", "last": "The last row of each counts."}
            default = "Each row is scored on its own; --repeats best or last keeps one."
            outcome = counts.get(self.repeats or "", default)
            lines.append(f"{repeated(sitting.roster, self.people)} {outcome}")
        return [*lines, *notes(sitting.roster, self.accepted)]

    @cached_property
    def correction(self) -> Correction | None:
        return correction_of(self.sitting, self.cases, self.original) if self.original else None

    def rows(self, form: Form, *, keep_types: bool = False) -> pa.Table:
        """Our columns are dictionaries over one index, so a case's cells are formatted once."""
        sheet, scored = self.sitting.sheet, self.sitting.scored
        # After the cases comes an entry for each part and status, for those without a score.
        starts = range(
            self.cases.count, self.cases.count + len(Status) * len(self.sitting.parts), len(Status)
        )
        index = self.sitting.gathered(starts) + self.sitting.status
        index[scored] = self.cases.index
        indices = pa.array(index)
        ours = {
            name: pa.DictionaryArray.from_arrays(
                indices, pa.array(entries, field(name, form).type), safe=False
            )
            for name, entries in self._entries(form).items()
        }
        for name, values in self._individual().items():
            ours[name] = pa.array(values).take(pa.array(scored.cumsum() - 1, mask=~scored))
        theirs = sheet.frame.columns if keep_types and sheet.frame is not None else sheet.columns
        reserved = [
            n for n in SCORE_COLUMNS + TEST_COLUMNS if n in ours or n not in COMMON_HEADINGS
        ]
        names = distinct_names(sheet.names, reserved)
        order = [name for name in SCORE_COLUMNS + TEST_COLUMNS if name in ours]
        fields = [pa.field(name, column.type) for name, column in zip(names, theirs, strict=True)]
        fields += [field(name, form).with_type(ours[name].type) for name in order]
        return pa.table([*theirs, *(ours[name] for name in order)], pa.schema(fields))

    def _entries(self, form: Form) -> Columns:
        unscored = [
            scorer.constants(form) | {"score_status": status.name}
            for scorer in self.cases.scorers
            for status in Status
        ]
        cases = self.cases.columns[form] | {"score_status": ["scored"] * self.cases.count}
        entries = {
            name: column + [row.get(name) for row in unscored]
            for name, column in cases.items()
            if form == "doubles" or name != "known_rounded"  # in other forms, `known` is that
        }
        stated = {"blanks": self.blanks, "accepted": " ".join(self.accepted)}
        return entries | {name: [v] * len(entries["known"]) for name, v in stated.items() if v}

    def _individual(self) -> dict[str, Any]:
        """Columns that a case doesn't decide, for those scored."""
        found, sitting = {}, self.sitting
        if sitting.parts[0].blank is not None:
            blank = sitting.gathered(sum(part.blank or []) for part in sitting.parts)
            found["n_blank"] = blank[sitting.scored]
        if self.original:
            found["passed"] = self.passed
            found["passed_original"] = self.original.of_examinees("passed", bool)
            if self.grades is not None:
                found["grade"] = self.grades
        return found


@takes(ScoreOptions)
def score(data: Any, **options: Unpack[ScoreOptions]) -> Scores:
    """Score a class. `data` and the keys are paths, or pyarrow, pandas or Polars tables.

    >>> score({"id": ["007"], "correct": [15]}, items=20, choices=4).table["known_rounded"][0]
    <pyarrow.StringScalar: '13.00'>
    """
    return score_class(data, options)


def score_class(data: Any, options: ScoreOptions) -> Scores:
    settings = Settings.parse(options)
    repeats, overridden = policy(options.get("repeats")), accepted(options)
    if "original_key" in options and not settings.has_verdicts:
        raise InputError("--original-key decides who passes, so it needs --standard.")
    if settings.pass_mark is not None and options.get("blanks") == "skip":
        raise InputError(
            "--pass-mark fixes the number right that passes, so it can't go with --blanks skip. "
            "Give --standard instead, or use --blanks wrong."
        )
    sitting = read_sitting(data, options)
    longest = max((part.exam for part in sitting.parts), key=lambda exam: exam.items)
    settings.check(longest)
    settings.refuse_grade_as_standard(longest)
    originals = [part.original for part in sitting.parts if part.original]
    blanks = None if sitting.parts[0].blank is None else options.get("blanks")
    frame = data.copy() if is_pandas(data) else None  # its owner may go on to sort or change it
    people = find_people(sitting.roster, options)

    def scored(sitting: Sitting) -> Scores:
        cases = score_cases(sitting.parts, sitting.scored, settings, blanks == "skip")
        original = (
            score_cases(originals, sitting.scored, settings, blanks == "skip")
            if originals
            else None
        )
        return Scores(
            sitting, settings, blanks, cases, original, people, repeats, overridden, frame
        )

    scores = scored(sitting)
    if repeats not in CHOOSING or people is None:
        return scores
    merit = np.zeros(len(scores.cases.index))
    if repeats == "best":  # a pass first, then the share of its test known
        merit = scores.cases.of_examinees("known", float) / scores.cases.of_examinees(
            "n_items", float
        )
        merit += 0 if scores.passed is None else scores.passed
    dropped = superseded(people, sitting.scored, merit)
    return scored(
        replace(sitting, status=np.where(dropped, np.int8(Status.superseded), sitting.status))
    )


def distinct_names(names: list[str], reserved: Collection[str]) -> list[str]:
    """The input's names, changed only where one is empty, repeated or ours."""
    given = {name.casefold() for name in names}
    taken, result = set(reserved), []
    for place, name in enumerate(names, 1):
        stem = f"{name}_input" if name.casefold() in reserved else name or f"column_{place}"
        new, number = stem, 1
        while new.casefold() in taken or (new != name and new.casefold() in given):
            number += 1
            new = f"{stem}_{number}"
        taken.add(new.casefold())
        result.append(new)
    return result
