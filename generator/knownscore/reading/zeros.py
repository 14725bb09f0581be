"""What stands beside a score of 0, since some gradebooks write an absence so."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from knownscore.errors import quote
from knownscore.reading.cells import Flags, is_no_result, parse_value, tidy
from knownscore.reading.headings import neighbours, shape
from knownscore.reading.key import is_choice
from knownscore.reading.roster import Roster
from knownscore.reading.sheet import SAMPLED_ROWS

MOST_ZEROS = 2_000
FEWEST_WITH_A_STATUS = 3
_STRING = re.compile(r"[A-Ja-j ._*-]+|[1-6 ._*-]+")  # all of a paper's answers in one cell
AWAY = re.compile(
    r"\b(abs|absent|absence|missing|missed|excused|exempt|sick|pending|in progress|ungraded"
    r"|not (submitted|attempted|taken|started)|no (show|submission|attempt)|did not \w+"
    r"|needs grading)\b"
)


class Beside(NamedTuple):
    """Another column's cells: in the rows that score 0, and in a sample of the others."""

    place: int
    numbered_as: str  # `q#` for Q1, and nothing for a heading without a number
    at_zeros: list[str]
    usual: list[str]


class Zeros:
    """The rows that score 0. Each is known by its place among `rows`."""

    def __init__(self, roster: Roster, scored: Flags, is_zero: Flags) -> None:
        self.roster, self.rows = roster, np.flatnonzero(scored & is_zero)
        self._others = scored & ~is_zero

    @cached_property
    def columns(self) -> list[Beside]:
        roster, sheet, others = self.roster, self.roster.sheet, np.flatnonzero(self._others)
        zeros, others = self.rows[:MOST_ZEROS], others[:: len(others) // SAMPLED_ROWS + 1]
        found = []
        for place in sorted(set(roster.others) - {*roster.ids, *roster.names}):
            numbered_as = shape(sheet.names[place]) if re.search(r"\d", sheet.names[place]) else ""
            cells = (sheet.texts(place, zeros), sheet.texts(place, others))
            found.append(Beside(place, numbered_as, *cells))
        return found

    @cached_property
    def may_be_real(self) -> bool:
        """Does any of them have what could be an answer or a mark? Then 0 marks no absence."""
        if self.columns and len(self.rows) > MOST_ZEROS:
            return True
        return any(
            self._could_answer(each, cell) for each in self.columns for cell in {*each.at_zeros}
        )

    def _could_answer(self, column: Beside, cell: str) -> bool:
        is_like_everyone = (
            len(column.usual) > 1 and set(column.usual) == {cell} and not is_choice(cell)
        )
        if is_no_result(cell) or is_like_everyone or AWAY.search(tidy(cell)):
            return False
        if value := parse_value(cell):  # a 0 under `Answered` is no mark, but one under Q1 is
            is_count = not value.points or column.place in self.roster.own
            return bool(column.numbered_as) or not is_count
        is_after_score = column.place > self.roster.scores[0]
        return is_after_score or bool(column.numbered_as or _STRING.fullmatch(cell))

    def unanswered(self, items: int) -> Iterator[int]:
        """Those with an empty cell or a dash for each item, where the others have answers."""
        answers = {each.place: _answers_in(each.usual, items) for each in self.columns}
        for at in range(min(len(self.rows), MOST_ZEROS)):
            empty = {each.place: each for each in self.columns if is_no_result(each.at_zeros[at])}
            # An item that everybody skipped stands among the others. An unused column needn't.
            runs = [run for run in neighbours(empty) if any(answers[place] for place in run)]
            lacking = [answers[place] for run in runs for place in run]
            if sum(max(each, 1) for each in lacking) < items or sum(lacking) < items / 3:
                continue
            kinds = Counter(each.numbered_as for each in empty.values() if each.numbered_as)
            filled = (each for each in self.columns if each.place not in empty)
            has_answered = any(kinds[each.numbered_as] > items / 2 for each in filled)
            if not has_answered:
                yield at

    def remarked(self, own_words: frozenset[str]) -> Iterator[tuple[int, str, bool]]:
        """Those beside a word such as `absent` (true), or beside a status that nobody else has."""
        for column in self.columns:
            usual = list(map(tidy, column.usual))
            if sum(bool(parse_value(cell)) for cell in usual) > len(usual) / 2:
                continue  # another test's scores say nothing about this one
            # In any language, a status is the same for all who sat the test.
            is_status = len(usual) >= FEWEST_WITH_A_STATUS and len(set(usual)) == 1
            for at, cell in enumerate(column.at_zeros):
                text = tidy(cell)
                is_other = is_status and text != usual[0] and re.search(r"[^\W\d]{3}", text)
                says_away = bool(AWAY.search(text)) or text in own_words
                if is_other or says_away:
                    yield at, f"{quote(cell)} in {self.roster.sheet.where(column.place)}", says_away


def _answers_in(cells: list[str], items: int) -> int:
    """How many items a column has answers to: none, one, or all of them in a string."""
    filled = [cell for cell in cells if not is_no_result(cell)]
    if filled and all(len(cell) == items and _STRING.fullmatch(cell) for cell in filled):
        return items
    return int(bool(filled))
