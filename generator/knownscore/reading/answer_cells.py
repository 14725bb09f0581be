"""What the cells of an answer sheet mean: choices, blanks, double marks and stray ones."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from difflib import get_close_matches

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knownscore import limits
from knownscore.errors import InputError, counted, listing, quote
from knownscore.options import ReadingOptions
from knownscore.reading.cells import (
    NOTHING,
    Distinct,
    Flags,
    Integers,
    Status,
    fills_much,
    in_cell,
    markers,
    plain,
    statuses,
    tidy,
)
from knownscore.reading.headings import pattern_for, says_id
from knownscore.reading.key import BLANK, DOUBLE, STRAY, Item, Key
from knownscore.reading.roster import SAMPLED_ROWS
from knownscore.reading.sheet import Sheet

UNUSED = "(unused"  # starts the label of a choice in text that nobody took
RARE_IN_A_COLUMN, RARE_IN_ALL = 0.05, 0.02
_DOUBLES = ("*", "mult", "multi", "multiple")
_IN_A_STRING = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|.", re.S)


class AnswerCells:
    """Each item's column, read once for each distinct text."""

    def __init__(self, sheet: Sheet, places: dict[str, int], options: ReadingOptions) -> None:
        self.sheet, self.places = sheet, places
        self._codes, self._absent = (
            markers(options.get("blank_code", ())),
            markers(options.get("absent", ())),
        )
        self._special = {
            text: -status.value for text, status in statuses(options.get("absent", ())).items()
        }
        self._special |= dict.fromkeys((NOTHING | {"blank"}) - self._absent | self._codes, BLANK)
        with ThreadPoolExecutor(2) as threads:  # Arrow works without the interpreter's lock
            self._columns = dict(
                zip(places, threads.map(sheet.distinct, places.values()), strict=True)
            )
        self._doubles, self._strays = 0, Counter[str]()
        self._seen = {
            plain(text) for column in self._columns.values() for text in column.texts
        } - NOTHING

    def column(self, name: str) -> Distinct:
        return self._columns[name]

    def is_blank(self, text: str) -> bool:
        return plain(text) in self._special

    def statuses(self) -> Integers:
        answered, status = np.zeros(len(self.sheet), bool), np.zeros(len(self.sheet), np.int8)
        for column in self._columns.values():
            meanings = [
                each or 0 for each in column.read(lambda text: self._special.get(plain(text), 1))
            ]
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
        column, right = self._columns[tidy(item.name)], list(item.labels[: len(item.accepted)])
        met = zip(column.texts, np.bincount(column.places[rows]).tolist(), strict=False)
        given = {
            text.strip(): count for text, count in met if count and not self._is_no_answer(text)
        }
        # Letter case is a slip in a word, but it is the very point of a symbol such as Aa or CO.
        is_symbol = re.fullmatch(r"[^\W\d]{1,3}|\S+[A-Z]\S*", right[0])
        item = replace(
            item,
            minds_case=bool(is_symbol) and right[0] in given and len(given) <= len(item.labels),
        )
        counts, spellings = Counter[str](), dict[str, str]()
        for text, count in given.items():
            counts[_spelling(item, text)] += count
            spellings.setdefault(_spelling(item, text), text)
        keyed = {_spelling(item, text) for text in right}
        wrong = [spellings[text] for text, _ in counts.most_common() if text not in keyed]
        unused = [f"{UNUSED} {i})" for i in range(1, len(item.labels))]
        return replace(item, labels=tuple((right + wrong + unused)[: len(item.labels)]))

    def marks(self, item: Item, rows: Integers) -> Integers:
        """Choices from 1, with a double mark as a blank, and a mark that fits nothing as STRAY."""
        column = self._columns[tidy(item.name)]
        meanings = [self._mark(item, text) for text in column.texts]
        marks = column.spread((BLANK if each == DOUBLE else each for each in meanings), np.int8)
        return marks if len(rows) == len(marks) else marks[rows]

    def _is_no_answer(self, text: str) -> bool:
        """Among texts, Na is sodium."""
        return plain(text) in self._special and text.strip() != "Na"

    def _mark(self, item: Item, cell: str) -> int:
        text = plain(cell)
        if item.kind == "text":
            labels = [_spelling(item, label) for label in item.labels]
            if _spelling(item, cell) in labels:
                return labels.index(_spelling(item, cell)) + 1
        if text in self._special:
            return BLANK
        chosen = None if item.kind == "text" else item.choices(text)
        if chosen is None:
            return DOUBLE if text in _DOUBLES else STRAY
        if item.kind == "all":
            return item.mark_for(chosen)
        return DOUBLE if len(chosen) > 1 else min(chosen)

    def review(self, key: Key, marks: Sequence[Integers], rows: Integers, scored: Flags) -> None:
        """Count what the account reports, and refuse what is too common to be a slip of the pen."""
        self._refuse_marks_as_answers(key)
        size, strays = int(scored.sum()), []
        for item in key.scored:
            column = self._columns[tidy(item.name)]
            meanings = [self._mark(item, text) for text in column.texts]
            self._refuse_clash(item)
            self._refuse_either_as_all(item, column, size)
            if not {DOUBLE, STRAY} & set(meanings):
                self._refuse_unmatched_text(item, meanings, column)
                continue
            own, doubles = column.places[rows[scored]], 0
            for at, count in enumerate(np.bincount(own, minlength=len(meanings)).tolist()):
                if not count or meanings[at] not in (DOUBLE, STRAY):
                    continue
                text, row = column.texts[at], int(rows[scored][(own == at).argmax()])
                if meanings[at] == STRAY:
                    strays.append((count, item, text, row))
                elif item.choices(plain(text)) == item.accepted and fills_much(count, size):
                    fault = (
                        f"Many marked {quote(text)}, but the key {item.answer} takes either one. "
                        f"If all must be marked, write {item.answer.replace('|', '')} in the key."
                    )
                    raise self._fault(row, item, fault)
                else:
                    doubles += count
            if doubles > max(size / 10, 1) and any(each.kind == "all" for each in key.scored):
                raise InputError(
                    f"Many marked several choices for {quote(item.name)}, on a test with "
                    f"select-all items. If it is one too, write [{item.answer}] in the key. If "
                    "not, clear those cells.",
                    column=item.name,
                )
            self._doubles += doubles
            self._refuse_unmatched_text(item, meanings, column)
        if not strays:
            return
        # A row of nothing but stray marks is no answer sheet: it may say why someone was away.
        has_answer = np.any([(each != BLANK) & (each != STRAY) for each in marks], axis=0)
        is_rare = sum(count for count, *_ in strays) <= max(
            RARE_IN_ALL * size * len(marks), size > 2
        )
        for count, item, text, row in sorted(strays, key=lambda stray: -stray[0]):
            is_alone = not has_answer[np.searchsorted(rows, row)]
            if (
                is_alone
                or not is_rare
                or count > max(RARE_IN_A_COLUMN * size, 2)
                or plain(text) == "0"
            ):
                raise self._fault(
                    row,
                    item,
                    self._advice(
                        item,
                        text,
                        is_alone,
                        fills_much(max(n for n, _, each, _ in strays if each == text), size),
                    ),
                )
            self._strays[text.strip()] += count

    def _advice(self, item: Item, text: str, is_alone: bool, is_common: bool) -> str:
        mark, size = plain(text), len(item.labels)
        if item.kind == "text":
            return (
                f"The column has more different answers than the item's {size} choices, such as "
                f"{quote(text)}. Correct the number of choices, or the spelling of the key and "
                "the cells. For select-all in digits, write the key as 1+3. Open questions can't "
                "be scored: make them void."
            )
        fault = f"{quote(text)} is not among the item's choices, {item.span}."
        if mark == "0" and {"1", "a", "b"} <= self._seen:
            return (
                f"{fault} Some cells have 0 and 1 among the letters, like marks for wrong and "
                "right. Type the answers there, or score those rows on their own with --marks."
            )
        if mark == "0" and str(size) not in self._seen and "1" in self._seen:
            if is_common or len(self.sheet) >= 10:
                return (
                    f"{fault} Nobody has a {size}, so the choices seem to count from 0. Write the "
                    f"key in those same digits (A is 0), with 0-{size - 1} for its choices."
                )
        elif mark in (str(size + 1), chr(ord("a") + size)) and not is_alone:
            return (
                f"{fault} If it has {size + 1} choices, say so in the key or with --choices. If "
                "not, clear the cell."
            )
        if is_common:
            return (
                f"{fault} It fills much of the column, so the key may name choices in another way "
                "than the answers do. Write both alike. If these are blanks, clear the cells."
            )
        if is_alone and len(mark) > 1:
            return (
                f"{fault} If it marks someone who didn't sit the test, add --absent "
                f"{quote(text.strip())}."
            )
        return (
            f"{fault} Correct it or the key, or if it marks a blank, add --blank-code "
            f"{quote(text.strip())}."
        )

    def _refuse_marks_as_answers(self, key: Key) -> None:
        is_keyed_otherwise = any(item.answer not in ("0", "1") for item in key.scored)
        if (
            self._seen - self._special.keys() - {"0"} == {"1"}
            and "0" in self._seen
            and is_keyed_otherwise
        ):
            pattern = pattern_for(self.sheet.names, sorted(self.places.values()))
            raise InputError(
                "The cells hold only 0 and 1, so they seem to be marks for wrong and right, not "
                f"answers. Leave --key out, and give --marks {quote(pattern)} with the number of "
                "choices."
            )

    def _refuse_either_as_all(self, item: Item, column: Distinct, size: int) -> None:
        if item.kind != "all" or len(item.accepted) < 2 or size < 4:
            return
        if all(len(item.choices(plain(text)) or ()) < 2 for text in column.texts):
            either = "|".join(item.labels[choice - 1] for choice in sorted(item.accepted))
            raise InputError(
                f"The key of {quote(item.name)} asks for all of {item.answer}, but nobody marked "
                f"more than one. If any of them is right, write {either} in the key; to drop the "
                "item, write void.",
                column=item.name,
            )

    def _refuse_clash(self, item: Item) -> None:
        for code in sorted(self._codes | self._absent):
            if item.kind != "text" and item.choice(code):
                raise InputError(
                    f"{quote(code)} is a choice of {quote(item.name)}, so it can't mark a blank "
                    "or an absence. Check --blank-code and --absent."
                )

    def _refuse_unmatched_text(self, item: Item, meanings: list[int], column: Distinct) -> None:
        given = {
            plain(text) for text, mark in zip(column.texts, meanings, strict=True) if mark != BLANK
        }
        if item.kind != "text" or not given or item.accepted & set(meanings):
            return
        wanted = plain(item.labels[0])
        is_near = get_close_matches(wanted, given, 1, 0.8) or any(
            len(wanted) > 3 and wanted in text for text in given
        )
        spelled = {text.strip() for text in column.texts if plain(text) in given}
        if is_near or len(given) >= len(item.labels) or max(map(len, given)) == 1:
            raise InputError(
                f"Nobody's answer to {quote(item.name)} is the key's {quote(item.answer)}. Write "
                f"the key as the answers have it: {listing(map(quote, sorted(spelled)), 5)}. "
                "Write A|B if either is right, or void to drop the item.",
                column=item.name,
            )

    def _fault(self, row: int, item: Item, fault: str) -> InputError:
        return in_cell(self.sheet.rows[row], item.name, fault)

    def notes(self) -> Iterator[str]:
        if self._doubles:
            yield f"{counted(self._doubles, 'double mark')} counted as blank."
        if self._strays:
            yield (
                f"{counted(self._strays.total(), 'mark')} outside the choices counted as wrong: "
                f"{listing(map(quote, self._strays), 5)}."
            )


def _spelling(item: Item, text: str) -> str:
    return " ".join(text.split()) if item.minds_case else plain(text)


def _pieces(text: str, count: int) -> list[str]:
    """A string's answers: a character or a bracket each, or else separated."""
    found = _IN_A_STRING.findall(text)
    for other in (re.split("[,;|]", text), text.split(), _IN_A_STRING.findall(text.strip())):
        found = other if len(found) != count == len(other) else found
    return found


def string_column(sheet: Sheet, key: Key, names: list[str]) -> int:
    """The column that holds all of an examinee's answers in one string."""
    sample, found, item = sheet.sample(SAMPLED_ROWS), [], key.scored[0]
    for place in range(len(sheet.names)):
        strings = [_pieces(text, len(names)) for text in sheet.texts(place, sample) if text]
        pieces = [piece for each in strings for piece in each if piece.strip("-._ *")]
        is_long_enough = (
            sum(abs(len(each) - len(names)) <= len(names) / 5 for each in strings)
            > len(strings) / 2
        )
        fitting = sum(bool(item.choices(plain(piece))) for piece in pieces)
        if is_long_enough and fitting > 0.8 * len(pieces) and not says_id(sheet.names[place]):
            found.append(place)
    if len(found) != 1:
        raise InputError(
            "The key doesn't match the columns: there is none for "
            f"{listing((quote(i.name) for i in key.scored), 4)}, nor one run of {len(names)} "
            f"columns of answers, nor one column with a string of {len(names)}. Name the key's "
            f"items as the columns are named: {listing(map(quote, sheet.names), 8)}. If the key "
            "has more items than that, type one to a line, such as 1. B."
        )
    return found[0]


def split_strings(sheet: Sheet, place: int, names: list[str]) -> Sheet:
    """The same rows, with a column for each item in place of the sheet's own."""
    column, count = sheet.columns[place], len(names)
    is_regular = (
        pc.match_substring_regex(column, rf"^([\w .*?-]{{{count}}})?$")
        if count <= 1000
        else pa.array([False])
    )
    if pc.all(is_regular).as_py():
        column = pc.replace_substring_regex(column, "[._]", " ")
        return replace(
            sheet,
            names=names,
            columns=[
                pc.binary_slice(column.cast(pa.binary()), i, i + 1).cast(pa.string())
                for i in range(count)
            ],
        )
    limits.IRREGULAR_STRINGS.check(len(sheet) * count)
    rows = []
    for number, text in zip(sheet.rows, column.to_pylist(), strict=True):
        pieces = [text] * count if tidy(text) in statuses(()) else _pieces(text, count)
        if len(pieces) != count:
            fault = (
                f"It has {len(pieces)} answers, not {count}. Write - for each blank, or clear the "
                "cell of someone absent."
            )
            raise in_cell(number, sheet.names[place], fault)
        rows.append([piece.strip("._") for piece in pieces])
    return replace(
        sheet,
        names=names,
        columns=[pa.chunked_array([each], pa.string()) for each in zip(*rows, strict=True)],
    )
