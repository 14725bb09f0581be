"""A scored class: everyone's result, by the best key and the attempt that counts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from knownscore import limits
from knownscore.errors import InputError
from knownscore.files.read_frame import is_pandas
from knownscore.files.write_data import plain_schema
from knownscore.model.columns import Scorer
from knownscore.model.exam import Exam
from knownscore.model.settings import ScoreOptions, Settings
from knownscore.options import NEED_A_KEY
from knownscore.reading.cells import Flags, Integers, Status
from knownscore.reading.checks import accepted
from knownscore.reading.key_file import earlier_keys, keys_of_one_test
from knownscore.reading.layout import Kind
from knownscore.reading.read import read_sitting
from knownscore.reading.sitting import Sitting, notes, status_counts
from knownscore.scoring.cases import (
    Cases,
    any_pass,
    best_grades,
    best_merits,
    counting_keys,
    score_cases,
)
from knownscore.scoring.correction import Correction, correction_of, correction_text, key_origins
from knownscore.scoring.keep import Kept, kept_account
from knownscore.scoring.record import Record, key_roles
from knownscore.scoring.repeats import (
    CHOOSING,
    People,
    find_people,
    policy,
    repeats_told,
    stand_ins_told,
    superseded,
)
from knownscore.scoring.rows import Rows

if TYPE_CHECKING:  # most runs have no gradebook, and need not wait for its code
    from knownscore.gradebook.upload import Upload


@dataclass(frozen=True, repr=False)
class Scores:
    """Every examinee's score. `table` has the rows, and `account` says what was read."""

    sitting: Sitting
    options: ScoreOptions
    settings: Settings
    blanks: str | None
    cases: Cases
    originals: list[Cases]  # under each earlier key
    people: People | None = None  # if anyone has several rows
    pandas_frame: Any = None
    to_html: Callable[["Scores"], str | None] | None = None  # for a notebook
    kept: Sequence[Kept] = ()  # the columns that --keep chose
    attempts: "Scores | None" = None  # all of them, before --repeats best chose
    upload: "Upload | None" = None  # for --gradebook

    @property
    def repeats(self) -> str | None:
        return self.options.get("repeats")

    @cached_property
    def rows(self) -> Rows:
        stated = {"blanks": self.blanks, "accepted": " ".join(accepted(self.options))}
        return Rows(self.sitting, self.cases, self.originals, stated, self.kept, self.counts)

    @cached_property
    def table(self) -> pa.Table:
        """The input's columns and ours, or those in `keep`. A frame's columns keep their types.

        With `gradebook`, it has the rows to upload.
        """
        if self.upload:
            return self.upload.table
        rows = self.rows.only_kept(self.rows.whole("doubles", keep_types=True))
        return rows.cast(plain_schema(rows.schema))

    def to_pandas(self) -> Any:
        """The rows for pandas. A pandas frame keeps its index, so that assignments line up."""
        if self.pandas_frame is None or self.upload:
            return self.table.to_pandas()
        return self.rows.beside(self.pandas_frame, self.table)

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any:
        return self.table.__arrow_c_stream__(requested_schema)

    def _repr_html_(self) -> str | None:
        return self.to_html(self) if self.to_html else None

    def __repr__(self) -> str:
        more = self.upload.account if self.upload else []
        return "\n".join(["Scores (the rows are in .table)", *self.account, *more])

    @property
    def exam(self) -> Exam:
        return self.sitting.parts[0].exam

    @property
    def record(self) -> Record:
        origins = {"input": self.sitting.sheet.origin}
        if self.sitting.roster.layout.kind is Kind.answers:
            keys = key_origins(self.sitting)
            origins |= zip(key_roles(len(keys)), keys, strict=True)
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

    @cached_property
    def counts(self) -> Flags:
        """For each row: is it the one that counts for its examinee?

        Of several attempts, that is the scored one, else a paper that waits, else the last.
        """
        status = self.sitting.status
        if self.people is None or self.repeats not in CHOOSING:
            return np.ones(len(status), bool)
        is_waiting = np.isin(status, (Status.pending, Status.check_version))
        return ~superseded(
            self.people, np.ones(len(status), bool), [self.sitting.scored, is_waiting]
        )

    @cached_property
    def saved(self) -> Flags:
        """For each row: does it pass only by an earlier key?"""
        found = np.zeros(len(self.sitting.sheet), bool)
        if self.originals:
            found[self.sitting.scored] = self.passed != self.cases.of_examinees("passed", bool)
        return found

    @cached_property
    def counting_keys(self) -> Integers:
        """For each examinee scored: 0 for the present key, or which earlier key does better."""
        if not self.originals:
            return np.zeros_like(self.cases.index)
        return counting_keys([self.cases, *self.originals])

    @cached_property
    def by_original(self) -> Flags:
        """For each row: does an earlier key give it a better result than the present one?"""
        found = np.zeros(len(self.sitting.sheet), bool)
        found[self.sitting.scored] = self.counting_keys > 0
        return found

    @cached_property
    def account(self) -> list[str]:
        sitting, repeats = self.sitting, len(self.people.again) if self.people else 0
        lines = [sitting.account, status_counts(sitting.status, repeats)]
        if self.passed is not None:
            lines.append(f"{self.passed.sum():,} passed and {(~self.passed).sum():,} did not.")
        if self.correction:
            lines.append(correction_text(self.correction))
        is_chosen_here = self.repeats in CHOOSING and not self.upload  # an upload goes by students
        if self.people is not None:
            counts = {
                "best": "The best attempt counts.",
                "last": "The last attempt with a score counts.",
            }
            default = "Each row is scored on its own; --repeats best or last keeps one."
            if self.people.strangers:
                default = "Each row is scored on its own."
            outcome = counts.get(self.repeats or "", default)
            lines.append(f"{repeats_told(sitting.roster, self.people)} {outcome}")
        elif is_chosen_here:
            who = sitting.sheet.where(*(sitting.roster.ids or sitting.roster.names))
            lines.append(f"Nobody stands twice in {who}, so every row counts.")
        if self.kept or is_chosen_here:
            lines += stand_ins_told(sitting.roster)
        lines += notes(sitting.roster, accepted(self.options))
        if self.kept:
            lines += kept_account(self.kept, repeats if self.repeats in CHOOSING else 0)
        return lines

    @cached_property
    def correction(self) -> Correction | None:
        if not self.originals:
            return None
        every = self.attempts or self  # under an earlier key, another attempt may have been best
        return correction_of(every.sitting, [every.cases, *every.originals], self.best_of_each)

    def best_of_each(self, values: Any) -> Any:
        """From a value for each attempt that could count, the highest for each examinee."""
        if self.attempts is None or self.people is None:
            return values
        return self.people.highest(self.attempts.sitting.scored, values)


def score_class(data: Any, options: ScoreOptions) -> Scores:
    scores = score_attempts(data, options)
    people = find_people(scores.sitting.roster, options)
    return with_repeats(scores, people, scores.repeats) if people else scores


def score_attempts(data: Any, options: ScoreOptions) -> Scores:
    """Score every row on its own."""
    settings = Settings.parse(options)
    policy(options.get("repeats"))
    if "original_key" in options and not settings.has_verdicts:
        raise InputError(
            "--original-key decides who passes, so it needs --standard.", option="original_key"
        )
    limits.EARLIER_KEYS.check(len(earlier_keys(options.get("original_key"))))
    if settings.pass_mark is not None and options.get("blanks") == "skip":
        raise InputError(
            "--pass-mark fixes the number right that passes, so it can't go with --blanks skip. "
            "Give --standard instead, or use --blanks wrong.",
            option="pass_mark",
        )
    if "key" in options and "column" in options:
        options = _totals_on_the_keys_test(options)
    sitting = read_sitting(data, options)
    longest = max((part.exam for part in sitting.parts), key=lambda exam: exam.items)
    settings.check(longest)
    settings.refuse_grade_as_standard(longest)
    blanks = None if sitting.parts[0].blank is None else options.get("blanks")
    frame = data.copy() if is_pandas(data) else None  # its owner may go on to sort or change it
    cases, *originals = _by_key(sitting, settings, blanks)
    return Scores(sitting, options, settings, blanks, cases, originals, pandas_frame=frame)


def _by_key(sitting: Sitting, settings: Settings, blanks: str | None) -> list[Cases]:
    """The scores by the present key, and then by each earlier one."""
    return [
        score_cases(parts, sitting.scored, settings, blanks == "skip")
        for parts in (sitting.parts, *sitting.originals)
    ]


def with_repeats(scores: Scores, people: People, repeats: str | None) -> Scores:
    """The scores with these rows as one person's, of which `repeats` may choose one."""
    scores, sitting = replace(scores, people=people), scores.sitting
    if repeats not in CHOOSING:
        return scores
    dropped = superseded(people, sitting.scored, _merits(scores) if repeats == "best" else [])
    sitting = replace(sitting, status=np.where(dropped, np.int8(Status.superseded), sitting.status))
    cases, *originals = _by_key(sitting, scores.settings, scores.blanks)
    attempts = scores if repeats == "best" else None
    return replace(scores, sitting=sitting, cases=cases, originals=originals, attempts=attempts)


def _totals_on_the_keys_test(options: ScoreOptions) -> Any:
    """The options with the key's test in its place, since totals need nothing else of a key."""
    mix = keys_of_one_test(options)[0].exam.mix
    if "original_key" in options:
        raise InputError(
            "--original-key needs each examinee's answers, and --column has only totals. If they "
            f'are by the corrected key, give --mix "{mix}" in place of the keys.',
            option="original_key",
        )
    unused = ("key", "items", "choices", *NEED_A_KEY)
    return {name: value for name, value in options.items() if name not in unused} | {"mix": mix}


def _merits(scores: Scores) -> list[Any]:
    """What makes an attempt the best: a pass, then the grade, then the share of its test known."""
    cases = scores.cases
    grade = best_merits([cases, *scores.originals])
    share = cases.of_examinees("known", float) / cases.of_examinees("n_items", float)
    return [grade, share] if scores.passed is None else [scores.passed, grade, share]
