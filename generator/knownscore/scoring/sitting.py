"""Who sat the test and how many they had right: what a file comes to before any scoring."""

from dataclasses import dataclass

from knownscore.model.exam import Exam
from knownscore.scoring.cells import Flags, Integers, Status
from knownscore.scoring.key import Key
from knownscore.scoring.sheet import Sheet


@dataclass(frozen=True)
class Tally:
    """Counts for each row, under one key."""

    exam: Exam
    right: Integers
    blank: list[Integers] | None = None  # for each kind of item, or in all; None where unknown


@dataclass(frozen=True)
class Sitting:
    sheet: Sheet
    places: list[int]  # the columns that were read
    account: str
    status: Integers
    tally: Tally
    original: Tally | None = None
    key: Key | None = None
    original_key: Key | None = None
    marks: dict[str, Integers] | None = None  # each item's choices from 1, with 0 for a blank

    @property
    def scored(self) -> Flags:
        return self.status == Status.scored.value  # type: ignore[no-any-return]
