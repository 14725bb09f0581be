"""Where everything is in a file: the plain data that describing gives and reading follows."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Layout:
    """A column is a place in the sheet, from 0. A row has its number in the user's spreadsheet."""

    header: int | None  # a data frame's header is in no row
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
