"""The answer key."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from string import ascii_lowercase
from typing import Any

from knownscore import limits
from knownscore.errors import InputError, listing, quote
from knownscore.files.read_file import Origin
from knownscore.model.exam import Exam
from knownscore.model.numbers import whole
from knownscore.options import ReadingOptions
from knownscore.reading.cells import parse_value, tidy
from knownscore.reading.sheet import Sheet, read_sheet

MOST_CHOICES = 26
_SYNONYMS = {"question": "item", "answer": "key", "correct answer": "key"}
_PAIRS = (({"t", "true"}, {"f", "false"}), ({"y", "yes"}, {"n", "no"}))


@dataclass(frozen=True)
class Item:
    name: str
    labels: tuple[str, ...]  # the choices, in the key's own style
    accepted: frozenset[int] = frozenset()  # choices count from 1; a void item accepts none

    @property
    def guess(self) -> Fraction:
        return Fraction(len(self.accepted), len(self.labels))

    def choice(self, text: str) -> int | None:
        """The choice that a tidy text names. A and 1 are the same."""
        for first, second in _PAIRS:
            if self.labels[0].lower() in first and text in first | second:
                return 1 if text in first else 2
        if self.labels[0] in "TY":  # whether true is A, 1 or 0 differs between scanners
            return None
        if len(text) == 1 and text in ascii_lowercase[: len(self.labels)]:
            return ascii_lowercase.index(text) + 1
        value = parse_value(text)
        if value and not value.maximum and value.points in range(1, len(self.labels) + 1):
            return int(value.points)
        return None

    @property
    def span(self) -> str:
        return f"{self.labels[0]} {'or' if len(self.labels) == 2 else 'to'} {self.labels[-1]}"


@dataclass(frozen=True)
class Key:
    origin: Origin
    items: list[Item]

    @cached_property
    def scored(self) -> list[Item]:
        return [item for item in self.items if item.accepted]

    @cached_property
    def exam(self) -> Exam:
        return Exam.of((item.guess, 1) for item in self.scored)


def read_key(given: Any, options: ReadingOptions, option: str) -> Key:
    try:
        key = _read(given, options)
    except InputError as error:
        raise InputError(f"{option}: {error.args[0]}", row=error.row, column=error.column) from None
    key.exam.check()
    return key


def _entries(sheet: Sheet) -> list[tuple[int, str, str, str]]:
    """Each item's row number, name, key and number of choices."""
    plain = list(map(tidy, sheet.names))  # beside a column `item`, `question` is its wording
    names = [name if _role(name) in plain else _role(name) for name in plain]
    if len(sheet) == 1 and not {"item", "key"} & set(names):  # one row, like an answer sheet
        cells = enumerate(zip(sheet.names, sheet.cells(0), strict=True))
        others = sheet.id_places + sheet.name_places
        return [(sheet.rows[0], name, text, "") for i, (name, text) in cells if i not in others]
    if names.count("item") != 1 or names.count("key") != 1 or names.count("choices") > 1:
        raise InputError(
            "A key has the columns item,key,choices, and a row such as Q1,B,4 for each item. "
            f"This one has {listing(map(quote, sheet.names), 6)}."
        )
    columns = {name: column.to_pylist() for name, column in zip(names, sheet.columns, strict=True)}
    counts = columns.get("choices", [""] * len(sheet))
    return list(zip(sheet.rows, columns["item"], columns["key"], counts, strict=True))


def _role(name: str) -> str:
    return _SYNONYMS.get(tidy(name), tidy(name))


def _read(given: Any, options: ReadingOptions) -> Key:
    sheet = read_sheet(
        given,
        lambda names: {"item", "key"} <= set(map(_role, names)),
        None,
        options.get("encoding"),
    )
    limits.ITEMS.check(len(sheet))
    items: dict[str, Item] = {}
    for row, name, text, count in _entries(sheet):
        try:
            if not tidy(name) or tidy(name) in items:
                raise InputError(
                    "Each item needs a name of its own: that of its column of answers."
                )
            items[tidy(name)] = _parse_item(
                name.strip(), tidy(text), tidy(count), options.get("choices")
            )
        except InputError as error:
            raise InputError(f"Row {row}, item {quote(name)}: {error.args[0]}", row=row) from None
    key = Key(sheet.origin, list(items.values()))
    if not key.scored:
        raise InputError("Every item is void, so there is nothing to score.")
    return key


def _parse_item(name: str, text: str, count: str, usual: Any) -> Item:
    if text == "void":
        return Item(name, ())
    if not count and usual is None:
        raise InputError(
            "Its number of choices is missing. Fill in the column choices, or give --choices."
        )
    choices = whole(count.replace(",", ".") or usual or 0, "The number of choices", 2)
    if choices > MOST_CHOICES:
        raise InputError(f"The limit is {MOST_CHOICES} choices to an item in a key.")
    parts = re.split(r" ?\| ?", text)
    pair = next((pair for pair in _PAIRS if choices == 2 and parts[0] in pair[0] | pair[1]), None)
    if pair:
        labels = tuple(min(words).upper() for words in pair)
    elif text[:1].isdigit():
        labels = tuple(str(i + 1) for i in range(choices))
    else:
        labels = tuple(ascii_lowercase[:choices].upper())
    item = Item(name, labels)
    accepted = frozenset(item.choice(part) or 0 for part in parts)
    if 0 in accepted:
        raise InputError(
            f"{quote(text.upper())} is not among its choices, {item.span}. "
            "Write one choice, B|C to accept two, or void."
        )
    if len(accepted) == choices:
        raise InputError("It accepts every choice. Write void to drop the item.")
    return Item(name, labels, accepted)
