"""A scored class, and the rows that it writes: the input's columns, the scores, then the test."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from knownscore.errors import InputError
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
from knownscore.model.settings import ScoreOptions, Settings
from knownscore.options import NEED_A_KEY
from knownscore.reading.cells import Flags, Status
from knownscore.reading.checks import accepted
from knownscore.reading.key_file import keys_of_one_test
from knownscore.reading.read import read_sitting
from knownscore.reading.sitting import Sitting, notes, status_counts
from knownscore.scoring.cases import Cases, any_pass, best_grades, best_merits, score_cases
from knownscore.scoring.correction import Correction, correction_of, correction_text
from knownscore.scoring.record import Record
from knownscore.scoring.repeats import CHOOSING, People, find_people, policy, repeated, superseded
from knownscore.table.build import field

# An input column is renamed for one of these only where we write that column too.
COMMON_HEADINGS = ("grade", "grade_scale", "pass_rule", "accepted")


@dataclass(frozen=True, repr=False)
class Scores:
    """Every examinee's score. `table` has the rows, and `account` says what was read."""

    sitting: Sitting
    options: ScoreOptions
    settings: Settings
    blanks: str | None
    cases: Cases
    originals: list[Cases]  # under each earlier key
    people: People | None  # if anyone has several rows
    pandas_frame: Any = None
    to_html: Callable[["Scores"], str | None] | None = None  # for a notebook

    @property
    def repeats(self) -> str | None:
        return self.options.get("repeats")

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
        return self.to_html(self) if self.to_html else None

    def __repr__(self) -> str:
        return "\n".join(["Scores (the rows are in .table)", *self.account])

    @property
    def exam(self) -> Exam:
        return self.sitting.parts[0].exam

    @property
    def record(self) -> Record:
        part, origins = self.sitting.parts[0], {"input": self.sitting.sheet.origin}
        for role, own in (("key", part), *(("original_key", p) for p in part.originals)):
            if role in self.options and own and own.key:
                origins[role] = own.key.origin
        return Record("score", self.options, origins)

    @property
    def tests(self) -> list[Scorer]:
        """One for each different test that was sat. Versions of one test share theirs."""
        return list({scorer.exam.kinds: scorer for scorer in self.cases.scorers}.values())

    @cached_property
    def passed(self) -> Flags | None:
        """The verdicts of those scored. Whoever passes under any of the keys passes."""
        return any_pass([self.cases, *self.originals]) if self.settings.has_verdicts else None

    @cached_property
    def grades(self) -> Any:
        """Those of the scored, or None. Each gets the best grade under any of the keys."""
        return best_grades([self.cases, *self.originals]) if self.settings.grades else None

    @property
    def rows_that_count(self) -> list[int]:
        """One for each person: the scored attempt, else a paper that waits, else the last."""
        status = self.sitting.status
        if self.people is None or self.repeats not in CHOOSING:
            return list(range(len(status)))
        is_waiting = np.isin(status, (Status.pending, Status.check_version))
        order = np.lexsort((is_waiting, self.sitting.scored))
        return sorted(dict(zip(self.people.firsts[order], order.tolist(), strict=True)).values())

    @cached_property
    def by_original(self) -> Flags:
        """For each row: does the original key give it a pass or a grade that the other doesn't?"""
        found = np.zeros(len(self.sitting.sheet), bool)
        if self.originals:
            is_saved = self.passed != self.cases.of_examinees("passed", bool)
            found[self.sitting.scored] = is_saved | (
                best_merits(self.originals) > self.cases.merits
            )
        return found

    @cached_property
    def account(self) -> list[str]:
        sitting, repeats = self.sitting, len(self.people.again) if self.people else 0
        lines = [sitting.account, status_counts(sitting.status, repeats)]
        if self.passed is not None:
            lines.append(f"{self.passed.sum():,} passed and {(~self.passed).sum():,} did not.")
        if self.correction:
            lines.append(correction_text(self.correction))
        if self.people is not None:
            counts = {
                "best": "The best attempt counts.",
                "last": "The last attempt with a score counts.",
            }
            default = "Each row is scored on its own; --repeats best or last keeps one."
            outcome = counts.get(self.repeats or "", default)
            lines.append(f"{repeated(sitting.roster, self.people)} {outcome}")
        return [*lines, *notes(sitting.roster, accepted(self.options))]

    @cached_property
    def correction(self) -> Correction | None:
        return correction_of(self.sitting, self.cases, self.originals) if self.originals else None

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
        stated = {"blanks": self.blanks, "accepted": " ".join(accepted(self.options))}
        return entries | {name: [v] * len(entries["known"]) for name, v in stated.items() if v}

    def _individual(self) -> dict[str, Any]:
        """Columns that a case doesn't decide, for those scored."""
        found, sitting = {}, self.sitting
        if sitting.parts[0].blank is not None:
            blank = sitting.gathered(sum(part.blank or []) for part in sitting.parts)
            found["n_blank"] = blank[sitting.scored]
        if self.originals:
            found["passed"] = self.passed
            found["passed_original"] = any_pass(self.originals)
            if self.grades is not None:
                found["grade"] = self.grades
                found["grade_original"] = best_grades(self.originals)
        return found


def score_class(data: Any, options: ScoreOptions) -> Scores:
    settings = Settings.parse(options)
    repeats = policy(options.get("repeats"))
    if "original_key" in options and not settings.has_verdicts:
        raise InputError("--original-key decides who passes, so it needs --standard.")
    if settings.pass_mark is not None and options.get("blanks") == "skip":
        raise InputError(
            "--pass-mark fixes the number right that passes, so it can't go with --blanks skip. "
            "Give --standard instead, or use --blanks wrong."
        )
    if "key" in options and "column" in options:
        options = _totals_on_the_keys_test(options)
    sitting = read_sitting(data, options)
    longest = max((part.exam for part in sitting.parts), key=lambda exam: exam.items)
    settings.check(longest)
    settings.refuse_grade_as_standard(longest)
    blanks = None if sitting.parts[0].blank is None else options.get("blanks")
    frame = data.copy() if is_pandas(data) else None  # its owner may go on to sort or change it
    people = find_people(sitting.roster, options)

    def scored(sitting: Sitting) -> Scores:
        cases, *originals = (
            score_cases(parts, sitting.scored, settings, blanks == "skip")
            for parts in (sitting.parts, *sitting.originals)
        )
        return Scores(sitting, options, settings, blanks, cases, originals, people, frame)

    scores = scored(sitting)
    if repeats not in CHOOSING or people is None:
        return scores
    dropped = superseded(people, sitting.scored, _merits(scores) if repeats == "best" else [])
    status = np.where(dropped, np.int8(Status.superseded), sitting.status)
    return scored(replace(sitting, status=status))


def _totals_on_the_keys_test(options: ScoreOptions) -> Any:
    """Totals need a key only to tell what the items were."""
    mix = keys_of_one_test(options)[0].exam.mix
    if "original_key" in options:
        raise InputError(
            "--original-key needs each examinee's answers, and --column has only totals. If they "
            f"are by the corrected key, give --mix '{mix}' in place of both keys."
        )
    unused = ("key", "items", "choices", *NEED_A_KEY)
    return {name: value for name, value in options.items() if name not in unused} | {"mix": mix}


def _merits(scores: Scores) -> list[Any]:
    """What makes an attempt the best: a pass, then the grade, then the share of its test known."""
    cases = scores.cases
    grade = best_merits([cases, *scores.originals])
    share = cases.of_examinees("known", float) / cases.of_examinees("n_items", float)
    return [grade, share] if scores.passed is None else [scores.passed, grade, share]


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
