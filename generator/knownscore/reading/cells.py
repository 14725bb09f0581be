"""What a cell's text means. A column is read once for each distinct text, not for each row."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from decimal import Decimal
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from knownscore import limits
from knownscore.errors import InputError, counted, quote
from knownscore.files.grid import UNCALCULATED, characters
from knownscore.options import Markers

T = TypeVar("T")
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
_NO_LETTER = 0xFF  # never a byte of UTF-8


class Status(IntEnum):
    scored = 0
    absent = 1
    excused = 2
    pending = 3
    no_answers = 4
    superseded = 5
    check_version = 6


NOTHING = frozenset({"", "-", "--", "–", "—", "n/a", "na"})
_STATUS_WORDS = {
    Status.absent: (*sorted(NOTHING), "abs", "absent"),
    Status.excused: ("ex", "exc", "excused", "exempt"),
    Status.pending: (
        *("needs grading", "requires grading", "not yet graded", "not graded", "ungraded"),
        *("pending", "in progress"),
    ),
}
# Blackboard adds the points so far, as in `Needs Grading(8.00)`.
WAITING_WITH_POINTS = rf"(?:{'|'.join(_STATUS_WORDS[Status.pending])}) ?\([^()]*\)"
_DECIMAL = r"[+-]?(?:\d{1,30}(?:[.,]\d{0,30})?|[.,]\d{1,30})(?:e[+-]?\d{1,2})?"
# Unicode takes none of these for a letter with an accent.
_UNSTROKED = str.maketrans("łøđðıħ", "loddih", "'’`") | str.maketrans({"æ": "ae", "œ": "oe"})
_WHOLE = re.compile(r"(\d+)[.,]00?")
_VALUE = re.compile(
    rf"({_DECIMAL}) ?(?:(%)|(?:/|out of|of) ?({_DECIMAL})|pts?|points?|marks?)?", re.A
)


class Value(NamedTuple):
    """`15`, or `15 / 20` or `75%` with the maximum that it states."""

    points: Decimal
    maximum: Decimal | None


def tidy(text: str) -> str:
    """Text without what doesn't change its meaning: case, spacing, width and invisible marks."""
    if not text.isascii():
        text = re.sub("[\u200b-\u200f\u2060\ufeff]", "", unicodedata.normalize("NFKC", text))
    return " ".join(text.replace("−", "-").casefold().split())


def unaccented(name: str) -> str:
    """A name as a scanner would have it: without letter case, accents or apostrophes."""
    letters = unicodedata.normalize("NFKD", name.casefold()).translate(_UNSTROKED)
    return re.sub("[\u0300-\u036f]", "", letters)


def markers(given: Markers) -> frozenset[str]:
    each = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return frozenset(plain(str(marker)) for marker in each)


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Tidy text, with a whole number's decimals left off: `0.00` is `0`."""
    whole = _WHOLE.fullmatch(text := tidy(text))
    return whole[1] if whole else text


def statuses(absent: Markers) -> dict[str, Status]:
    """The tidy texts that stand for no score."""
    words = {word: status for status, group in _STATUS_WORDS.items() for word in group}
    return words | dict.fromkeys(markers(absent), Status.absent)


def status_of(text: str, known: dict[str, Status]) -> Status:
    """What a cell says of its examinee, given the `statuses`. Any other text is to be a score."""
    waiting = re.fullmatch(WAITING_WITH_POINTS, tidy(text))
    return Status.pending if waiting else known.get(tidy(text), Status.scored)


@lru_cache(maxsize=4096)
def parse_value(text: str) -> Value | None:
    # An apostrophe in front is a spreadsheet's way to keep a number as typed.
    if not (match := _VALUE.fullmatch(tidy(text).removeprefix("'"))):
        return None
    points, percent, maximum = match.groups()
    stated = "100" if percent else maximum
    return Value(_decimal(points), _decimal(stated) if stated else None)


def _decimal(text: str) -> Decimal:
    return Decimal(text.replace(",", "."))


@lru_cache(maxsize=4096)
def is_no_result(text: str) -> bool:
    """Is this a blank, a string of blanks, or a word for having no score?"""
    return status_of(text, statuses(())) != Status.scored or not text.strip("-._ ")


def reads_as_paper(cells: Iterable[str], is_result: Callable[[str], bool]) -> bool:
    """Are these cells somebody's answers or score? Any number of blanks may stand among them."""
    filled = [cell for cell in cells if not is_no_result(cell)]
    # Half will do, so that a stray mark or two can't make a paper look like headings.
    return bool(filled) and sum(map(is_result, filled)) >= len(filled) / 2


def in_cell(row: int, column: str, fault: str) -> InputError:
    return InputError(f"Row {row}, column {quote(column)}: {fault}", row=row, column=column)


def _encoded(column: pa.ChunkedArray) -> tuple[list[str], Integers]:
    lengths = pc.binary_length(column)
    if column.null_count or pc.max(lengths).as_py() != 1:
        encoded = column.dictionary_encode().combine_chunks()
        limits.DISTINCT_VALUES.check(len(encoded.dictionary))
        return encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
    # Answers are mostly one letter, and bytes are told apart much faster than texts.
    letters = np.full(len(column), _NO_LETTER, np.uint8)
    letters[lengths.to_numpy() > 0] = np.frombuffer(characters(column.combine_chunks()), np.uint8)
    encoded = pa.array(letters).dictionary_encode()
    texts = ["" if each == _NO_LETTER else chr(each) for each in encoded.dictionary.to_pylist()]
    return texts, encoded.indices.to_numpy().astype(np.uint8)


class Distinct:
    """A column as its distinct texts, and each row's place among them."""

    def __init__(self, column: pa.ChunkedArray, rows: Integers, name: str) -> None:
        self.texts, self.places = _encoded(column)
        self._rows, self._name = rows, name

    @cached_property
    def counts(self) -> list[int]:
        return list(np.bincount(self.places, minlength=len(self.texts)).tolist())

    @cached_property
    def values(self) -> list[Value | None]:
        return list(map(parse_value, self.texts))

    def points(self) -> NDArray[np.float64]:
        """Each row's figure, or NaN where it has none."""
        return self.spread((v.points if v else np.nan for v in self.values), float)

    def read(self, meaning: Callable[[str], T], among: Flags | None = None) -> list[T | None]:
        """Each text's meaning. A refusal names the first row at fault, `among` those that count."""
        meanings: list[T | None] = []
        faults: dict[int, str] = {}
        for place, text in enumerate(self.texts):
            try:
                if text == UNCALCULATED:
                    raise InputError(
                        "This formula has no value yet. Open the workbook and save it."
                    )
                meanings.append(meaning(text))
            except InputError as error:
                meanings.append(None)
                faults[place] = error.message
        if faults:
            wrong = np.isin(self.places, list(faults))
            at = np.flatnonzero(wrong if among is None else wrong & among)
            if len(at):
                more = f" ({counted(len(at) - 1, 'more row')} like it.)" if len(at) > 1 else ""
                fault = faults[self.places[at[0]]]
                raise in_cell(self._rows[at[0]], self._name, fault + more)
        return meanings

    def spread(self, values: Iterable[Any], kind: Any) -> NDArray[Any]:
        """From one value for each text to one for each row."""
        found = np.fromiter(values, kind, len(self.texts))
        if not found.any():  # as where nobody is absent, or has 0
            return np.zeros(len(self.places), kind)
        return np.asarray(found.take(self.places))
