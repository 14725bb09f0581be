"""Where everything is in a file: the plain data that describing gives and reading follows."""

from dataclasses import dataclass, field
from enum import Enum, auto


class Kind(Enum):
    """What the columns being scored hold."""

    totals = auto()  # each examinee's number right, perhaps rescaled
    marks = auto()  # for each item, 0 or its points
    answers = auto()  # for each item, the choice made
    points = auto()  # the results of a test that isn't multiple choice, for a report

    @property
    def is_by_item(self) -> bool:
        return self in (Kind.marks, Kind.answers)


@dataclass(frozen=True)
class Layout:
    """What a file holds, and where.

    A column is a place in the sheet, from 0. A row has its number in the user's spreadsheet.
    """

    kind: Kind
    other_sheets: list[str]
    scores: list[int]  # the column of totals or of answer strings, or a column for each item
    ids: list[int]
    names: list[int]
    items: dict[str, int] = field(default_factory=dict)  # each key item's column; none for strings
    version: int | None = None
    lengths: int | None = None  # the column of each row's number of items
    blanks: int | None = None  # the column that counts each row's blanks
    key_source: str = ""  # where the answers stand in the key's own file
    left_out: dict[int, str] = field(default_factory=dict)  # each row with a word on what it is
