"""Who sat the test and how many they had right: what a file comes to before any scoring."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from knownscore.errors import counted, listing, quote
from knownscore.model.exam import Exam
from knownscore.options import ReadingOptions
from knownscore.reading.cells import Flags, Integers, Status
from knownscore.reading.key import Key
from knownscore.reading.roster import Roster
from knownscore.reading.rows import KeyComparison
from knownscore.reading.sampled_totals import SampledTotals
from knownscore.reading.score_column import ScoreColumn
from knownscore.reading.sheet import Sheet


@dataclass(frozen=True)
class Part:
    """Those who sat one test, marked by one key. Each array has an entry for each of them."""

    rows: Integers  # their places in the sheet, from 0
    exam: Exam
    right: Integers
    blank: list[Integers] | None = None  # for each kind of item, or in all; None where unknown
    key: Key | None = None
    marks: list[Integers] | None = None  # for each scored item: choices from 1, and 0 for a blank
    original: "Part | None" = None  # the same people under the key before its correction


@dataclass(frozen=True)
class Sitting:
    roster: Roster
    account: str
    status: Integers
    parts: list[Part]
    # The text of one row's answers, by item, as the file has it.
    as_read: Callable[[int], dict[str, str]] | None = None

    @property
    def sheet(self) -> Sheet:
        return self.roster.sheet

    @property
    def scored(self) -> Flags:
        return self.status == Status.scored.value  # type: ignore[no-any-return]

    def gathered(self, values: Iterable[Any], kind: Any = np.int32) -> Any:
        """One array in the sheet's order, from an array or a number for each part."""
        found = np.zeros(len(self.sheet), kind)
        for part, each in zip(self.parts, values, strict=True):
            found[part.rows if self.parts[1:] else slice(None)] = each
        return found


@dataclass(frozen=True)
class Reading:
    """What every layout returns. Cells are read only after the checks on rows and headings."""

    roster: Roster
    options: ReadingOptions
    read: Callable[[], Sitting] | None = None  # None for ordinary points
    column: ScoreColumn | None = None  # of totals
    items: int | None = None
    unequal_points: str = ""  # where a key or marks show them
    key_remark: str = ""  # where the key has one, and what it says
    against_key: KeyComparison | None = None

    @cached_property
    def sitting(self) -> Sitting | None:
        return self.read() if self.read else None

    @cached_property
    def totals(self) -> SampledTotals:
        """One sample for all the checks."""
        assert self.column, "only a column of totals has one"
        return SampledTotals(self.column)


def status_counts(status: Integers, people: Integers | None) -> str:
    counts = np.bincount(status)
    parts = (f"{count:,} {Status(i).name}" for i, count in enumerate(counts) if count or not i)
    who = counted(len(status), "examinee")
    if people is not None:
        who = (
            f"{len(status):,} attempts by "
            f"{counted(int((people == np.arange(len(people))).sum()), 'examinee')}"
        )
    return f"{who}: {', '.join(parts)}."


def notes(roster: Roster, accepted: Iterable[str]) -> Iterator[str]:
    """The rest of the account, for the person who must answer for the scores."""
    sheet = roster.sheet
    if sheet.set_aside:
        rows = (f"row {row} ({reason})" for row, reason in sheet.set_aside)
        yield f"Set aside as not people: {listing(rows, 8)}."
    if sheet.unread:
        yield f"Sheets not read: {listing(map(quote, sheet.unread), 8)}. Choose one with --sheet."
    if len(lacking := sheet.rows[roster.without_id]):
        yield f"Without an id in {sheet.where(roster.ids[0])}: row {listing(map(str, lacking), 8)}."
    if accepted := list(accepted):
        yield f"Checks overridden by the user: {', '.join(accepted)}."
