"""Who is who in a sheet: its ids and names, and what an examinee's row looks like."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from knownscore.reading.cells import NOTHING, Integers, parse_value, tidy
from knownscore.reading.headings import says_id, says_name, says_own_id, says_own_name, words
from knownscore.reading.sheet import Sheet

Points = NDArray[np.float64]  # NaN for someone with no score

SAMPLED_ROWS, SAMPLED_COLUMNS = 120, 30
_TOKEN, _SPACED = r"^\s*\S*[\d@]\S*\s*$", r"[\d@]"
_OF_A_PAPER = "submission|attempt|response"
_OF_A_GROUP = r"\b(class|course|section|group|team|quiz|test|school)\b"
_NO_ID = re.compile(r"\d+[-/.]\d+[-/.]\d+|.*\d:\d.*|.*%|[+-]?\d*[.,/]\d+")  # dates, times, figures

# What everyone else's name may have, and a label lacks.
_HABITS: dict[str, Callable[[str], bool]] = {
    "a second name": lambda name: len(name.replace(",", " ").split()) > 1,
    "a comma": lambda name: "," in name,
    "a name in capitalised words": lambda name: (
        "," in name or not re.search(r" [^\W\d]{4,}$", name) or not name.split()[-1].islower()
    ),
    "no colon": lambda name: not name.endswith(":"),
    "a number": lambda name: name[-1].isdigit(),
}


def _scripts(text: str) -> set[str]:
    """LATIN, CYRILLIC and the like; each symbol counts as one of its own."""
    found = (
        unicodedata.name(c, "").split(" ")[0]
        for c in set(text)
        if unicodedata.category(c)[0] in "LS" and c not in "<>=+"
    )
    return {"CJK" if script in ("HIRAGANA", "KATAKANA") else script for script in found}


class Roster:
    def __init__(self, sheet: Sheet, scores: Sequence[int]) -> None:
        self.sheet, self.scores = sheet, scores
        self.others = sorted(set(range(len(sheet.names))) - set(scores))
        headed = [p for p in self.others if says_id(sheet.names[p]) or says_name(sheet.names[p])]
        self._rows = sheet.sample(SAMPLED_ROWS)
        looked_at = sorted({*self.others[:SAMPLED_COLUMNS], *headed[:SAMPLED_COLUMNS]})
        self._cells = {place: sheet.texts(place, self._rows) for place in looked_at}
        self._id_forms = {p: form for p in looked_at if (form := self._id_form(p))}
        self.ids = list(self._id_forms)
        self.names = self._find_names([p for p in looked_at if p not in self.ids])

    def text(self, row: int, place: int) -> str:
        return str(self.sheet.columns[place][row].as_py()).strip()

    def _id_form(self, place: int) -> str | None:
        """The pattern of the ids in this column, if it holds them: by its heading, or its shape."""
        cells, is_headed = (
            [cell for cell in self._cells[place] if cell],
            says_id(self.sheet.names[place]),
        )
        spaced = sum(" " in cell and bool(re.search(_SPACED, cell)) for cell in cells)
        form = _SPACED if is_headed and spaced > len(cells) / 2 else _TOKEN
        at = [i for i, cell in enumerate(cells) if re.search(form, cell)]
        ids = [cells[i] for i in at]
        if not ids or len(ids) < 0.8 * (at[-1] - at[0] + 1) or len(set(ids)) < len(ids) / 4:
            return None
        if is_headed:
            return form if len(set(ids)) > 1 or len(ids) < 3 else None
        if len(ids) <= len(self._rows) / 2 or any(map(_NO_ID.fullmatch, ids)):
            return None
        if all("@" in each for each in ids):
            return form
        if len(set(ids)) < max(0.6 * len(ids), 2):
            return None
        if not all(each.isdecimal() for each in ids):
            return None if any(map(parse_value, ids)) and place > min(self.scores) else form
        # Plain numbers can be another test's scores, unless they are long or count the rows.
        counts_rows = (
            place == 0 and all(int(a) < int(b) for a, b in pairwise(ids)) and int(ids[0]) < 2
        )
        return (
            form
            if counts_rows or min(map(len, ids)) >= (3 if place < min(self.scores) else 5)
            else None
        )

    def _find_names(self, places: list[int]) -> list[int]:
        """The examinee's own name: never a parent's, a partner's or a remark."""
        if own := [place for place in places if says_own_name(self.sheet.names[place])]:
            return own
        found = [p for p in places if p < min(self.scores) + 2 and self._is_names(p)] or [
            p for p in places if says_name(self.sheet.names[p])
        ]
        if not found or found[0] + 1 not in places:
            return found[:1]

        def is_part_of_a_name(place: int) -> bool:
            cells = self._cells[place]
            single = sum(
                bool(re.fullmatch(r"[^\W\d_]+([-'’][^\W\d_]+)?", c)) and not c.islower()
                for c in cells
            )
            return single > 0.6 * len(cells) and len(set(cells)) > len(cells) / 2

        pair = [found[0], found[0] + 1]
        return (
            pair if all(map(is_part_of_a_name, pair)) and pair[1] < min(self.scores) else found[:1]
        )

    @property
    def other_names(self) -> list[int]:
        """Further columns that look as much like names."""
        taken = (*self.ids, *self.names)
        return [place for place in self._cells if place not in taken and self._is_names(place)]

    def _is_names(self, place: int) -> bool:
        cells = [
            cell
            for cell in self._cells[place]
            if re.search(r"[^\W\d_]", cell) and not parse_value(cell)
        ]
        return (
            len(cells) > len(self._rows) / 2
            and len(set(cells)) > len(cells) * (0.75 if self.ids else 0.5)
            and not any(map(_NO_ID.fullmatch, cells))
        )

    def has_id(self, row: int) -> bool:
        texts = {place: self.text(row, place) for place in self.ids}
        if any(re.search(self._id_forms[place], text) for place, text in texts.items()):
            return True
        return any(tidy(text) not in NOTHING for text in texts.values()) and bool(self.name(row))

    def lacks_id(self, row: int) -> bool:
        """Do examinees have ids, while this row has none?"""
        return bool(self.ids) and not self.has_id(row)

    @cached_property
    def without_id(self) -> Integers:
        """The rows where no column of ids has one, found without a loop over the rows."""
        rows = np.arange(len(self.sheet) if self.ids else 0)
        for place, form in self._id_forms.items():
            column = self.sheet.columns[place]
            if not len(rows) or pc.all(pc.ascii_is_decimal(column)).as_py():
                return rows[:0]
            rows = rows[~pc.match_substring_regex(column, form).to_numpy()[rows]]
        return rows

    def name(self, row: int, places: Sequence[int] | None = None) -> str:
        texts = (self.text(row, place) for place in (self.names if places is None else places))
        return " ".join(text for text in texts if tidy(text) not in NOTHING)

    def label(self, row: int) -> str:
        """The one text that heads a row. An examinee with an id or a second name has two."""
        for places in ((*self.ids, *self.names), self.others[:SAMPLED_COLUMNS]):
            texts = {self.text(row, place) for place in places}
            wordy = [t for t in texts if tidy(t) not in NOTHING and not parse_value(t)]
            if wordy:
                return wordy[0] if len(wordy) == 1 and not self.has_id(row) else ""
        return ""

    def differences(self, row: int, doubted: Sequence[int]) -> list[str]:
        """What all the examinees have and this row lacks, ids apart. `doubted` rows don't count."""
        usual = np.flatnonzero(~np.isin(self._rows, [row, *doubted])).tolist()
        if len(usual) < 2:
            return []
        found = []
        for place, cells in self._cells.items():
            is_ours = place in self.names or (
                self.ids and place not in self.ids and place < min(self.scores)
            )
            if is_ours and not self.text(row, place) and all(cells[i] for i in usual):
                found.append(f"something in {self.sheet.where(place)}")
        names = [" ".join(self._cells[place][i] for place in self.names).strip() for i in usual]
        name = self.name(row)
        # A label is plain words in the file's own script. Anything else is someone's name.
        is_plain = name.isprintable() and _scripts(name) <= _scripts(
            "".join(names + self.sheet.names[:SAMPLED_COLUMNS])
        )
        if name and is_plain and all(names) and len(usual) > 2:
            found += [
                what for what, has in _HABITS.items() if all(map(has, names)) and not has(name)
            ]
        return found

    @cached_property
    def points(self) -> Points:
        """The figure in each row's first column of scores."""
        return self.sheet.distinct(self.scores[0]).points()

    @cached_property
    def person_place(self) -> int | None:
        """The column that best tells one person from another."""
        names = {place: words(self.sheet.names[place]) for place in self._cells}
        headed = [
            p
            for p, cells in self._cells.items()
            if says_id(names[p]) and len(set(cells)) > max(len(cells) / 4, 1)
        ]
        places = [p for p in sorted({*self.ids, *headed}) if not re.search(_OF_A_GROUP, names[p])]

        def doubt(place: int) -> tuple[bool, ...]:
            is_of_a_paper = re.search(_OF_A_PAPER, names[place])
            first = self._cells[place][0]
            return (
                bool(is_of_a_paper),
                first in ("0", "1"),
                not (place in headed or "@" in first),
                place not in self.ids,
                not says_own_id(names[place]),
            )

        return min(places, key=doubt, default=None)

    def person_places(self, by_name: bool) -> list[int]:
        """Names tell people apart only on request, and where an id counts rows or attempts."""
        if (place := self.person_place) is None:
            return self.names if by_name else []
        name, last = words(self.sheet.names[place]), self.text(len(self.sheet) - 1, place)
        counts_rows = not says_id(name) and last in (str(len(self.sheet)), str(len(self.sheet) - 1))
        return (
            self.names
            if by_name and self.names and (counts_rows or re.search(_OF_A_PAPER, name))
            else [place]
        )

    def people(self, by_name: bool = False) -> Integers | None:
        """For each row, the first row with its id. None if no id repeats."""
        places = self.person_places(by_name)
        columns = [self.sheet.columns[place] for place in places]
        if not columns:
            return None
        with suppress(pa.ArrowInvalid):  # numbers sort many times faster than text
            numbers = np.sort(columns[0].cast(pa.int64()).to_numpy())
            if not (numbers[1:] == numbers[:-1]).any():
                return None
        ids = pc.utf8_lower(
            pc.binary_join_element_wise(*map(pc.utf8_trim_whitespace, columns), " ")
        ).combine_chunks()
        # By sorting: a hash table of millions of ids takes a gigabyte.
        order = pc.sort_indices(ids)
        ordered, rows = ids.take(order), order.to_numpy().astype(np.int64)
        again = np.append(False, pc.equal(ordered[1:], ordered[:-1]).to_numpy(zero_copy_only=False))
        # A scanner gives everyone who left the id out the same empty one.
        again[again] = ~pc.match_substring_regex(
            ordered.filter(again), r"^(00+|[^\pL\pN]*)$"
        ).to_numpy(zero_copy_only=False)
        if not again.any():
            return None
        first: Integers = np.empty_like(rows)
        first[rows] = rows[np.maximum.accumulate(np.where(again, 0, np.arange(len(rows))))]
        return first
