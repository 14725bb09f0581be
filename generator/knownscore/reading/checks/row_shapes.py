"""Rows that are doubtful by their shape, which needs no words and so serves any language.

Each rule that needs no key has a twin in templates/row_shapes.js.
"""

import re
from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from knownscore.errors import quote
from knownscore.reading.answer_cells import written_for_answers
from knownscore.reading.cells import is_no_result, parse_value, plain
from knownscore.reading.checks.reading import Reading
from knownscore.reading.describe.rows import MOST_AT_AN_END, ends, has_result, is_mean, label_of
from knownscore.reading.key import is_choice
from knownscore.reading.roster import Roster
from knownscore.reading.sheet import all_blank

SHORT_BLOCK = 6  # rows; a longer block is part of the class
PART_OF_AN_ID = r"[\d@]"
LIKE_AN_ID = r"^[^\s=:%]*[\d@][^\s=:%]*$"  # and not like `Top 10%` or `N=4`
SHAPES_OF_IDS = [PART_OF_AN_ID, LIKE_AN_ID, r"\S"]  # what a list's ids can have in common
Doubts = Iterator[tuple[int, str]]


def has_id(roster: Roster, row: int) -> bool:
    return bool(re.search(PART_OF_AN_ID, roster.name(row, roster.ids)))


def nameless(reading: Reading) -> Doubts:
    """Rows with no id and no name, anywhere: second attempts, say, or a section's mean.

    In a list that has nothing but ids, such a row is someone who forgot theirs.
    """
    roster, sheet = reading.roster, reading.roster.sheet
    if roster.ids and not len(roster.without_id):
        return
    half = len(sheet.sample()) / 2
    used = [place for place in roster.own if sum(map(bool, sheet.texts(place))) >= half]
    # Where no heading says which column has the names, it is the first.
    has_names = any(place in (roster.names or [0]) and place not in roster.ids for place in used)
    if len(used) < 2 and not has_names:
        return
    rows = np.flatnonzero(all_blank((sheet.columns[place] for place in roster.own), len(sheet)))
    for row in rows[:MOST_AT_AN_END].tolist():
        if has_result(roster, row, reading.options):
            yield row, "no id and no name. If it is somebody's, fill those in"
        elif len(used) > 1:
            yield row, "no id and no name"


def unlike_the_ids(reading: Reading) -> Doubts:
    """Rows at either end with no id, or with a text that isn't shaped like all the others' ids."""
    roster, sheet = reading.roster, reading.roster.sheet
    # Where no heading says which column has the ids, they stand first, or before the name.
    places = roster.ids or [place for place in roster.own if place < min([2, *roster.names])][:1]
    for shape in SHAPES_OF_IDS if places else ():
        for row in _misfits_at_the_ends(roster, places, shape):
            text = roster.name(row, places)
            seen = "no id" if text in ("", label_of(roster, row)) else quote(text, 30)
            yield row, f"{seen} in {sheet.where(*places)}, unlike the others"


def _misfits_at_the_ends(roster: Roster, places: list[int], shape: str) -> list[int]:
    """The first and last rows that lack a shape in these columns, if the rows between have it.

    Amid the class, an empty cell is someone who forgot their id.
    """

    def misfits(row: int) -> bool:
        return not any(re.search(shape, roster.name(row, [place])) for place in places)

    found = {row for end in ends(roster) for row in takewhile(misfits, end)}
    if not found:
        return []
    # The same labels can stand amid the class too, under each section.
    labels = {roster.name(row, roster.own) for row in found}
    between = [
        r for r in roster.sheet.sample().tolist() if roster.name(r, roster.own) not in labels
    ]
    filled = [row for row in between if roster.name(row, places)]
    is_usual = len(filled) >= max(0.8 * len(between), 2) and not any(map(misfits, filled))
    return sorted(found) if is_usual else []


def bare_rows(reading: Reading) -> Doubts:
    """Rows at either end with just a label, where there are no ids and every other has more."""
    roster, sheet = reading.roster, reading.roster.sheet
    if roster.ids:
        return

    def is_bare(row: int) -> bool:
        return sum(bool(roster.text(row, place)) for place in roster.others) < 2

    found = {row for end in ends(roster) for row in takewhile(is_bare, end[: 2 * SHORT_BLOCK])}
    rest = [row for row in sheet.sample().tolist() if row not in found] if found else []
    rest = [row for row in rest if has_result(roster, row, reading.options)]
    # A few rows can all have a remark by chance, but everybody has both parts of a name.
    is_telling = len(rest) >= (1 if len(roster.names) > 1 else 2 * len(found))
    if is_telling and not any(map(is_bare, rest)):
        scored = (row for row in found if has_result(roster, row, reading.options))
        yield from ((row, "just a label and a result, unlike the others") for row in scored)


def unlike_the_answers(reading: Reading) -> Doubts:
    """A first or last row with nothing in the form of the others' answers: topics, or counts."""
    roster, sheet = reading.roster, reading.roster.sheet
    if not reading.key or reading.key.has_text or not roster.layout.items:
        return

    markers = written_for_answers(reading.options)

    def forms(row: int) -> set[str]:
        cells = (roster.text(row, place) for place in roster.scores[:MOST_AT_AN_END])
        return {_form(c) for c in cells if not is_no_result(c) and plain(c) not in markers}

    usual = set[str]().union(*map(forms, sheet.sample(20).tolist()[1:-1]))
    for row in (0, len(sheet) - 1):
        if usual and forms(row) and not forms(row) & usual:
            yield row, "no answers like the others'"


def _form(cell: str) -> str:
    return "words" if not is_choice(cell) else "digits" if cell[0].isdigit() else "letters"


def _after_gaps(roster: Roster) -> list[int]:
    """The rows that follow an empty one, unless the whole list is spaced out."""
    sheet, aside = roster.sheet, list(roster.layout.left_out)
    if sheet.rows[-1] - sheet.rows[0] < len(sheet):
        return []
    present = np.union1d(sheet.rows, aside)
    numbers = present[1:][np.diff(present) > 1]
    if len(numbers) > max(len(sheet) / 3, 1):
        return []
    rows = sheet.rows.searchsorted(numbers[:MOST_AT_AN_END]).tolist()
    return [row for row in rows if 0 < row < len(sheet)]


def set_apart(reading: Reading) -> Doubts:
    """Rows after an empty one: a heading over more results, or a few last rows without ids."""
    roster, options = reading.roster, reading.options
    rows = range(len(roster.sheet))
    for start in _after_gaps(roster):
        block = rows[start:]
        scored = [row for row in block[:SHORT_BLOCK] if has_result(roster, row, options)]
        is_heading = start not in scored
        if reading.column and (cell := roster.text(start, reading.column.place)):
            is_heading = start in scored and not parse_value(cell)  # `absent` is no heading
        if is_heading and not has_id(roster, start) and set(scored) - {start}:
            yield start, "a heading after a gap, over more results"
        is_short = len(block) <= min(len(rows) / 3, SHORT_BLOCK)
        if is_short and not roster.ids and not roster.layout.kind.is_by_item:
            footer = (row for row in scored if label_of(roster, row) or is_mean(roster, row, []))
            yield from ((row, "apart from the list, after an empty row") for row in footer)
