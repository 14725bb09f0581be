"""The rows that `score` writes: the input's columns, the scores, then the test."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from knownscore.model.columns import Form, constants
from knownscore.model.settings import Settings
from knownscore.scoring.cases import Cases
from knownscore.scoring.cells import Flags, Integers, Status
from knownscore.scoring.sitting import Sitting
from knownscore.table.schema import field

SCORE_COLUMNS = (
    "n_correct",
    "n_blank",
    "known",
    "known_rounded",
    "known_low",
    "known_high",
    "formula_score",
    "standard",
    "pass_mark",
    "passed",
    "passed_original",
    "p_meets_standard",
    "score_status",
)
TEST_COLUMNS = ("n_items", "n_choices", "guess", "prior", "level", "blanks")


@dataclass(frozen=True, repr=False)
class ResultRows:
    sitting: Sitting
    settings: Settings
    blanks: str | None
    cases: Cases
    passed_original: Flags | None  # of those scored

    @cached_property
    def passed(self) -> Flags | None:
        """The verdicts of those scored."""
        if not self.settings.standard:
            return None
        passed: Flags = self.cases.of_examinees("passed", bool)
        return passed if self.passed_original is None else passed | self.passed_original

    def rows(self, form: Form, *, keep_types: bool = False) -> pa.Table:
        """Our columns are dictionaries over one index: a case, or past the cases a status."""
        sheet, scored = self.sitting.sheet, self.sitting.scored
        index = self.sitting.status.astype(np.int32) + (len(self.cases) - 1)
        index[scored] = self.cases.index
        indices = pa.array(index)
        ours: dict[str, tuple[pa.Field, pa.Array]] = {}
        for name, entries in self._entries(form).items():
            kind = pa.field(name, pa.string()) if name in _TEXT else field(name, form)
            column = pa.DictionaryArray.from_arrays(
                indices, pa.array(entries, kind.type), safe=False
            )
            ours[name] = kind.with_type(column.type), column
        for name, values in self._individual().items():
            spread = np.zeros(len(sheet), values.dtype)
            spread[scored] = values
            column = pa.array(spread, mask=~scored)
            ours[name] = pa.field(name, column.type), column
        theirs = sheet.frame.columns if keep_types and sheet.frame is not None else sheet.columns
        names = distinct_names(sheet.names, SCORE_COLUMNS + TEST_COLUMNS)
        pairs = [
            (pa.field(n, column.type), column) for n, column in zip(names, theirs, strict=True)
        ]
        pairs += [ours[name] for name in SCORE_COLUMNS + TEST_COLUMNS if name in ours]
        return pa.table([column for _, column in pairs], pa.schema(kind for kind, _ in pairs))

    def _entries(self, form: Form) -> dict[str, list[Any]]:
        unscored = [status.name for status in Status if status != Status.scored]
        names = ["n_correct", "known", "known_low", "known_high", "formula_score"]
        names += ["known_rounded"] if form == "doubles" else []
        names += ["pass_mark", "passed", "p_meets_standard"] if self.settings.standard else []
        entries = {name: self.cases.columns[form][name] + [None] * len(unscored) for name in names}
        entries["score_status"] = [Status.scored.name] * len(self.cases) + unscored
        fixed = constants(self.sitting.tally.exam, self.settings, form)
        fixed |= {"blanks": self.blanks} if self.blanks else {}
        return entries | {name: [v] * len(entries["known"]) for name, v in fixed.items()}

    def _individual(self) -> dict[str, Integers | Flags]:
        """Columns that a case doesn't decide, for those scored."""
        found: dict[str, Integers | Flags] = {}
        if (blank := self.sitting.tally.blank) is not None:
            found["n_blank"] = np.array(blank).sum(axis=0, dtype=np.int32)[self.sitting.scored]
        if self.passed is not None and self.passed_original is not None:
            found |= {"passed": self.passed, "passed_original": self.passed_original}
        return found


_TEXT = ("score_status", "blanks")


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
