"""Rows that are doubtful by their shape, which needs no words and so serves any language."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

import numpy as np

from knownscore.reading.answer_cells import written_for_answers
from knownscore.reading.cells import is_no_result, parse_value, plain
from knownscore.reading.checks.reading import Reading
from knownscore.reading.describe.rows import MOST_AT_AN_END, ends, has_result, is_mean, label_of
from knownscore.reading.key import is_choice
from knownscore.reading.roster import Roster
from knownscore.reading.sheet import all_blank

SHORT_BLOCK = 6  # rows; a longer block is part of the class
FEWEST_NAMES, NAMES_COMPARED = 4, 30  # to show what a list's names have in common
MOST_LABELS = 5  # columns beside the results in which to look for anything at all
# What ids can have in common, each with the words for a text that lacks it.
SHAPES_OF_IDS = [
    (r"[\d@]", "no digit"),
    (r"^[^\s=:%]*[\d@][^\s=:%]*$", "a remark"),
    (r"\S", "nothing"),
]
Doubts = Iterator[tuple[int, str]]


def nameless(reading: Reading) -> Doubts:
    """Rows with no id and no name, anywhere, where the others have both: second attempts, say."""
    roster, sheet = reading.roster, reading.roster.sheet
    if len(roster.own) < 2 or (roster.ids and not len(roster.without_id)):
        return
    rows = np.flatnonzero(all_blank((sheet.columns[place] for place in roster.own), len(sheet)))
    named = [row for row in sheet.sample().tolist() if roster.name(row, roster.own)]
    with_both = [row for row in named if sum(bool(roster.text(row, p)) for p in roster.own) > 1]
    if len(with_both) <= len(named) / 2:
        return
    for row in rows[:MOST_AT_AN_END].tolist():
        if has_result(roster, row, reading.options):
            yield row, "no id and no name. If it is somebody's, fill those in"
        else:
            yield row, "no id and no name"


def unlike_the_ids(reading: Reading) -> Doubts:
    """Rows at either end with no id, or with a text that isn't shaped like all the others' ids."""
    roster, sheet = reading.roster, reading.roster.sheet
    # Where no heading says which column has the ids, they stand first, or before the name.
    first = [place for place in roster.own if place < min([2, *roster.names])][:1]
    names = roster.names or (roster.others[:MOST_LABELS] if roster.layout.kind.is_by_item else [])
    for places in filter(None, [roster.ids] if roster.ids else [first, names]):
        is_name = places is names  # a name has no shape, and any part of it will do
        for shape, what in SHAPES_OF_IDS[-1:] if is_name else SHAPES_OF_IDS:
            for row in _misfits_at_the_ends(roster, places, shape):
                has = what if roster.name(row, places) else "nothing"
                yield row, f"{has} in {sheet.where(*places)}, unlike the others"


def _misfits_at_the_ends(roster: Roster, places: list[int], shape: str) -> list[int]:
    """The first and last rows that lack a shape in these columns, if the rows between have it.

    Amid the class, an empty cell is someone who forgot their id.
    """
    sheet = roster.sheet

    def misfits(row: int) -> bool:
        return not any(re.search(shape, roster.name(row, [place])) for place in places)

    found = {row for end in ends(roster) for row in takewhile(misfits, end)}
    between = [row for row in sheet.sample().tolist() if row not in found] if found else []
    # A label such as a section's average can stand amid the class too.
    labels = {roster.name(row, places) for row in found} - {""}
    found |= {row for row in between if roster.name(row, places) in labels}
    between = [row for row in between if row not in found]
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
        yield from ((row, "just a label and a result, unlike the others") for row in found)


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
    """A few last rows after an empty one, where there are no ids to go by."""
    roster, height = reading.roster, len(reading.roster.sheet)
    if roster.ids or roster.layout.kind.is_by_item:
        return
    starts = [row for row in _after_gaps(roster) if height - row <= min(height / 3, SHORT_BLOCK)]
    for row in range(min(starts, default=height), height):
        if label_of(roster, row) or is_mean(roster, row, []):
            yield row, "apart from the list, after an empty row"


def averages(reading: Reading) -> Doubts:
    """Last rows that hold the mean of the rest and don't go on like the names, without ids.

    Many a last examinee has the mean too, so that alone is no reason to stop.
    """
    roster = reading.roster
    if roster.ids or roster.layout.kind.is_by_item:
        return
    rows = range(len(roster.sheet))[-NAMES_COMPARED:]
    names = [label_of(roster, row) for row in rows]
    for start in range(max(FEWEST_NAMES, len(rows) - SHORT_BLOCK), len(rows)):
        above, footer = names[:start], list(rows[start:])
        is_shorter = all(" " in name for name in above) and " " not in names[start]
        if not is_shorter and not _breaks_order(above, names[start]):
            continue
        if any(is_mean(roster, row, footer) for row in footer):
            yield from ((row, "unlike the names above, at or beside their mean") for row in footer)


def _breaks_order(names: list[str], following: str) -> bool:
    """Are the names sorted, and the next out of place? Programs differ on where `de Vries` goes."""
    is_sorted = names in (sorted(names), sorted(names, key=plain))
    return is_sorted and following < names[-1] and plain(following) < plain(names[-1])


def headings_of_blocks(reading: Reading) -> Doubts:
    """Rows that follow an empty one, and head more results."""
    roster, options = reading.roster, reading.options
    for start, end in pairwise([*_after_gaps(roster), len(roster.sheet)]):
        has_id = any(re.search(r"[\d@]", roster.text(start, place)) for place in roster.ids)
        is_heading = not has_result(roster, start, options)
        if reading.column:
            is_heading = not parse_value(roster.text(start, reading.column.place))
        below = range(start + 1, end)[:SHORT_BLOCK]
        if is_heading and not has_id and any(has_result(roster, row, options) for row in below):
            yield start, "a heading after a gap, over more results"
