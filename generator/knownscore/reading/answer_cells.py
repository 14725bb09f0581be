"""What the cells of an answer sheet mean: choices, blanks, double marks and stray ones."""

import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knownscore import limits
from knownscore.errors import InputError
from knownscore.options import ReadingOptions
from knownscore.reading.cells import (
    NOTHING,
    Distinct,
    Integers,
    Status,
    in_cell,
    markers,
    plain,
    statuses,
    tidy,
)
from knownscore.reading.key import BLANK, DOUBLE, STRAY, Item
from knownscore.reading.sheet import Sheet

UNUSED = "(unused"  # starts the label of a choice in text that nobody took
LONGEST_REGULAR = 1_000  # Arrow's patterns count no further
_DOUBLES = ("*", "mult", "multi", "multiple")
_IN_A_STRING = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|.", re.S)


class Oddity(NamedTuple):
    """A text in an item's column that is a double mark, or none of its choices."""

    item: Item
    text: str
    mark: int  # DOUBLE or STRAY
    rows: Integers


def own_markers(options: ReadingOptions) -> frozenset[str]:
    """The user's own texts for a blank or an absence."""
    return markers(options.get("absent", ())) | markers(options.get("blank_code", ()))


def written_for_answers(options: ReadingOptions) -> frozenset[str]:
    """The texts that stand in an answer's place, and so show a row to be an examinee's."""
    return own_markers(options) | {"blank", *_DOUBLES}


class AnswerCells:
    """Each item's column, read once for each distinct text."""

    def __init__(self, sheet: Sheet, places: dict[str, int], options: ReadingOptions) -> None:
        self.sheet, self.places = sheet, places
        absent, codes = markers(options.get("absent", ())), markers(options.get("blank_code", ()))
        self.own_markers = own_markers(options)
        self._special = {text: -status.value for text, status in statuses(absent).items()}
        self._special |= dict.fromkeys((NOTHING | {"blank"}) - absent | codes, BLANK)
        with ThreadPoolExecutor(2) as threads:  # Arrow works without the interpreter's lock
            columns = threads.map(sheet.distinct, places.values())
        self._columns = dict(zip(places, columns, strict=True))

    def column(self, name: str) -> Distinct:
        return self._columns[tidy(name)]

    def answers(self, name: str) -> list[str]:
        """The different texts in an item's column, but for blanks."""
        return [text.strip() for text in self.column(name).texts if not self.is_blank(text)]

    def is_blank(self, text: str) -> bool:
        return plain(text) in self._special

    def statuses(self, in_words: bool = False) -> Integers:
        """Each row's status. `in_words` says that some answers are texts."""

        def meaning(text: str) -> int:
            is_blank = self._is_no_answer(text) if in_words else self.is_blank(text)
            return self._special[plain(text)] if is_blank else 1

        answered, status = np.zeros(len(self.sheet), bool), np.zeros(len(self.sheet), np.int8)
        for column in self._columns.values():
            meanings = [each or 0 for each in column.read(meaning)]
            if min(meanings) < 0:
                status = np.maximum(status, -column.spread(meanings, np.int8))
            if not answered.all():
                answered |= column.spread(meanings, np.int8) > 0
        if (both := answered & (status != Status.scored)).any():
            row = self.sheet.rows[both.argmax()]
            raise InputError(
                f"Row {row} has answers, but is also marked {Status(status[both.argmax()]).name}. "
                "Remove the one or the other.",
                row=row,
            )
        status[~answered & (status == Status.scored)] = Status.no_answers
        return status

    def with_texts(self, item: Item, rows: Integers) -> Item:
        """An item keyed by text, with the commonest other answers for its wrong choices."""
        column, right = self.column(item.name), list(item.labels[: len(item.accepted)])
        met = zip(column.texts, np.bincount(column.places[rows]).tolist(), strict=False)
        given = {
            text.strip(): count for text, count in met if count and not self._is_no_answer(text)
        }
        counts, spellings = Counter[str](), dict[str, str]()
        for text, count in given.items():
            spelling = _spelling(item, text)
            counts[spelling] += count
            spellings.setdefault(spelling, text)
        keyed = {_spelling(item, text) for text in right}
        wrong = [spellings[text] for text, _ in counts.most_common() if text not in keyed]
        unused = [f"{UNUSED} {i})" for i in range(1, len(item.labels))]
        return replace(item, labels=tuple((right + wrong + unused)[: len(item.labels)]))

    def marks(self, item: Item, rows: Integers) -> Integers:
        """Choices from 1, with a double mark as a blank, and a mark that fits nothing as STRAY."""
        column, meanings = self.column(item.name), self._meanings(item)
        marks = column.spread((BLANK if each == DOUBLE else each for each in meanings), np.int8)
        return marks if len(rows) == len(marks) else marks[rows]

    def _is_no_answer(self, text: str) -> bool:
        """Is this a blank among answers in words? There, Na is sodium."""
        return plain(text) in self._special and text.strip() != "Na"

    def _meanings(self, item: Item) -> list[int]:
        """The mark for each different text in an item's column."""
        texts = self.column(item.name).texts
        if item.kind != "text":
            return [self._mark(item, text) for text in texts]
        labels = [_spelling(item, label) for label in item.labels]
        return [self._mark_of_text(item, labels, text) for text in texts]

    def _mark(self, item: Item, cell: str) -> int:
        text = plain(cell)
        if text in self._special:
            return BLANK
        if (chosen := item.choices(text)) is None:
            return DOUBLE if text in _DOUBLES else STRAY
        if item.kind == "all":
            return item.mark_for(chosen)
        return DOUBLE if len(chosen) > 1 else min(chosen)

    def _mark_of_text(self, item: Item, labels: list[str], cell: str) -> int:
        """The key alone decides right, blank or wrong. The class only numbers the wrong answers."""
        spelling = _spelling(item, cell)
        if spelling not in labels[: len(item.accepted)] and self._is_no_answer(cell):
            return BLANK
        return labels.index(spelling) + 1 if spelling in labels else STRAY

    def oddities(self, item: Item, rows: Integers) -> list[Oddity]:
        column, marks = self.column(item.name), self._meanings(item)
        odd = [at for at, mark in enumerate(marks) if mark in (DOUBLE, STRAY)]
        if not odd:
            return []
        # An open question has as many texts as rows, so the rows are sorted by text just once.
        rows = rows[np.isin(column.places[rows], odd)]
        rows = rows[column.places[rows].argsort(kind="stable")]
        texts, starts = np.unique(column.places[rows], return_index=True)
        return [
            Oddity(item, column.texts[at].strip(), marks[at], own)
            for at, own in zip(texts.tolist(), np.split(rows, starts)[1:], strict=True)
        ]


def _spelling(item: Item, text: str) -> str:
    return " ".join(text.split()) if item.minds_case else plain(text)


def string_pieces(text: str, count: int) -> list[str]:
    """A string's answers: a character or a bracket each, or else separated."""
    characters = _IN_A_STRING.findall(text)
    others = (re.split("[,;|]", text), text.split(), _IN_A_STRING.findall(text.strip()))
    return next((each for each in (characters, *others) if len(each) == count), characters)


def split_strings(sheet: Sheet, place: int, names: list[str]) -> Sheet:
    """The same rows, with a column for each item in place of the sheet's own."""
    column, count = sheet.columns[place], len(names)
    regular = rf"^([\w .*?-]{{{count}}})?$"
    if count <= LONGEST_REGULAR and pc.all(pc.match_substring_regex(column, regular)).as_py():
        letters = pc.replace_substring_regex(column, "[._]", " ").cast(pa.binary())
        columns = [pc.binary_slice(letters, i, i + 1).cast(pa.string()) for i in range(count)]
        return replace(sheet, names=names, columns=columns)
    limits.IRREGULAR_STRINGS.check(len(sheet) * count)
    rows = []
    for number, text in zip(sheet.rows, column.to_pylist(), strict=True):
        pieces = [text] * count if tidy(text) in statuses(()) else string_pieces(text, count)
        if len(pieces) != count:
            fault = (
                f"It has {len(pieces)} answers, not {count}. Write - for each blank, or clear the "
                "cell of someone absent."
            )
            raise in_cell(number, sheet.names[place], fault)
        rows.append([piece.strip("._") for piece in pieces])
    columns = [pa.chunked_array([each], pa.string()) for each in zip(*rows, strict=True)]
    return replace(sheet, names=names, columns=columns)
