"""Who sat the test and how many they had right: what a file comes to before any scoring."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from knownscore.errors import counted
from knownscore.model.exam import Exam
from knownscore.reading.answer_cells import AnswerCells, Oddity
from knownscore.reading.cells import Flags, Integers, Status
from knownscore.reading.key import Key
from knownscore.reading.roster import Roster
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
    originals: Sequence["Part"] = ()  # the same people under each earlier key
    oddities: Sequence[Oddity] = ()  # its double marks, and marks outside the choices


@dataclass(frozen=True)
class Sitting:
    roster: Roster
    account: str
    status: Integers
    parts: list[Part]
    # The text of one row's answers, by item, as the file has it.
    as_read: Callable[[int], dict[str, str]] | None = None
    cells: AnswerCells | None = None

    @property
    def sheet(self) -> Sheet:
        return self.roster.sheet

    @property
    def scored(self) -> Flags:
        return self.status == Status.scored.value  # type: ignore[no-any-return]

    @property
    def originals(self) -> list[Sequence[Part]]:
        """For each earlier key, its parts."""
        return list(zip(*(part.originals for part in self.parts), strict=True))

    def gathered(self, values: Iterable[Any], kind: Any = np.int32) -> Any:
        """One array in the sheet's order, from an array or a number for each part."""
        found = np.zeros(len(self.sheet), kind)
        for part, each in zip(self.parts, values, strict=True):
            found[part.rows if len(self.parts) > 1 else slice(None)] = each
        return found


def not_scored(status: Integers) -> str:
    """`3 absent, 1 excused`."""
    counts = list(enumerate(np.bincount(status)))[1:]
    return ", ".join(f"{n:,} {Status(i).name.replace('_', ' ')}" for i, n in counts if n)


def status_counts(status: Integers, repeats: int) -> str:
    """How many were scored, in words. `repeats` counts the rows that are a later attempt."""
    parts = filter(None, (f"{(status == 0).sum():,} scored", not_scored(status)))
    who = counted(len(status), "examinee")
    if repeats:
        who = f"{len(status):,} attempts by {counted(len(status) - repeats, 'examinee')}"
    return f"{who}: {', '.join(parts)}."


def notes(roster: Roster, accepted: Sequence[str]) -> Iterator[str]:
    """The rest of the account."""
    yield from roster.account()
    if accepted:
        yield f"Checks overridden by the user: {', '.join(accepted)}."
