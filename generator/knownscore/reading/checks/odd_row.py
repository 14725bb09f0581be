"""`odd-row`: a row that would be scored, but may be nobody's."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

import numpy as np
import pyarrow.compute as pc

from knownscore.errors import InputError, listing, quote
from knownscore.reading.cells import is_no_result, parse_value, tidy
from knownscore.reading.checks.reading import Reading
from knownscore.reading.describe.columns import own_markers
from knownscore.reading.describe.rows import MOST_AT_AN_END, has_result, is_mean, label_of
from knownscore.reading.headings import words
from knownscore.reading.key import is_choice
from knownscore.reading.labels import (
    KEY_LABELS,
    MAXIMUM_LABELS,
    OTHER_WORDS_FOR_KEY,
    SUMMARY_LABELS,
    is_key_label,
)
from knownscore.reading.layout import Kind
from knownscore.reading.roster import Roster
from knownscore.reading.sheet import NAME_THE_ROWS, all_blank

SHORT_BLOCK = 6  # rows; a longer block is part of the class
MOST_LABELS = 5  # columns beside the results in which to look for anything at all
LIKE_A_KEY = 0.9  # of the answers right; a key that has been corrected since has a few wrong
# These are names too, so one alone is no evidence.
_STATISTICS = ("mean", "max", "min", "high", "low", "sum", "mode", "range", "count", "n", "sd")
_NO_NAMES = {*KEY_LABELS, *SUMMARY_LABELS} - {"key"}
_PHRASES = [label for label in (*KEY_LABELS, *MAXIMUM_LABELS) if " " in label]
_LABEL = rf"(?i)(^|\s)({'|'.join((*SUMMARY_LABELS, *_PHRASES))})($|[\s:.])"
# What ids can have in common, each with the words for a text that lacks it.
_SHAPES_OF_IDS = [
    (r"[\d@]", "no digit"),
    (r"^[^\s=:%]*[\d@][^\s=:%]*$", "a remark"),
    (r"\S", "nothing"),
]

Doubts = Iterator[tuple[int, str]]


def odd_row(reading: Reading) -> Iterator[InputError]:
    if "rows" in reading.options:
        return
    roster, sheet = reading.roster, reading.roster.sheet
    odd: dict[int, str] = {}
    for rule in (
        _labelled,
        _statistics,
        _scanned_keys,
        _set_apart,
        _bare_last_rows,
        _unlike_the_answers,
    ):
        for row, why in rule(reading):
            if has_result(roster, row, reading.options):
                odd.setdefault(row, why)
    # Without a result, such a row would still be listed as somebody absent.
    for rule in (_nameless, _unlike_the_ids, _headings_of_blocks):
        for row, why in rule(reading):
            odd.setdefault(row, why)
    if not odd:
        return
    evidence = []
    for why in dict.fromkeys(odd[row] for row in sorted(odd)):
        rows = [row for row in sorted(odd) if odd[row] == why]
        evidence.append(f"Row {listing((_named(roster, row) for row in rows[:200]), 4)}: {why}.")
    yield sheet.stop(
        f"It isn't clear which rows are the examinees. {' '.join(evidence[:4])} {NAME_THE_ROWS} To "
        "leave out a row amid them, give two such ranges with a comma between.",
        rows=sheet.rows[sorted(odd)].tolist(),
    )


def _named(roster: Roster, row: int) -> str:
    label = label_of(roster, row) or roster.name(row)
    return f"{roster.sheet.rows[row]}" + (f" ({quote(label, 30)})" if label else "")


def _ends(roster: Roster) -> tuple[range, range]:
    """The rows from the top down, and from the bottom up."""
    rows = range(len(roster.sheet))
    return rows[:MOST_AT_AN_END], rows[::-1][:MOST_AT_AN_END]


def _nameless(reading: Reading) -> Doubts:
    """Rows with no id and no name, anywhere, where the others have both: second attempts, say."""
    roster, sheet = reading.roster, reading.roster.sheet
    if len(roster.own) < 2:
        return
    rows = np.flatnonzero(all_blank((sheet.columns[place] for place in roster.own), len(sheet)))
    named = [row for row in sheet.sample().tolist() if roster.name(row, roster.own)]
    with_both = [row for row in named if sum(bool(roster.text(row, p)) for p in roster.own) > 1]
    for row in rows[:MOST_AT_AN_END].tolist() if 2 * len(with_both) > len(named) else ():
        is_paper = has_result(roster, row, reading.options)
        yield (
            row,
            "no id and no name" + (". If it is somebody's, fill those in" if is_paper else ""),
        )


def _unlike_the_ids(reading: Reading) -> Doubts:
    """Rows at either end with no id, or with a text that isn't shaped like all the others' ids."""
    roster, sheet = reading.roster, reading.roster.sheet
    # Where no heading says which column has the ids, they stand first, or before the name.
    first = [place for place in roster.own if place < min([2, *roster.names])][:1]
    names = roster.names or (roster.others[:MOST_LABELS] if roster.layout.kind.is_by_item else [])
    for places in filter(None, [roster.ids] if roster.ids else [first, names]):
        is_name = places is names  # a name has no shape, and any part of it will do
        for shape, what in _SHAPES_OF_IDS[-1:] if is_name else _SHAPES_OF_IDS:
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

    found = {row for end in _ends(roster) for row in takewhile(misfits, end)}
    between = [row for row in sheet.sample().tolist() if row not in found] if found else []
    # A label such as a section's average can stand amid the class too.
    labels = {roster.name(row, places) for row in found} - {""}
    found |= {row for row in between if roster.name(row, places) in labels}
    between = [row for row in between if row not in found]
    filled = [row for row in between if roster.name(row, places)]
    is_usual = len(filled) >= max(0.8 * len(between), 2) and not any(map(misfits, filled))
    return sorted(found) if is_usual else []


def _bare_last_rows(reading: Reading) -> Doubts:
    """With no ids to go by, last rows that have just a label where every other row has more."""
    roster, sheet = reading.roster, reading.roster.sheet
    if roster.ids:
        return

    def is_bare(row: int) -> bool:
        return sum(bool(roster.text(row, place)) for place in roster.others) < 2

    found = list(takewhile(is_bare, _ends(roster)[1][: 2 * SHORT_BLOCK]))
    rest = [row for row in sheet.sample().tolist() if row not in found] if found else []
    rest = [row for row in rest if has_result(roster, row, reading.options)]
    if rest and not any(map(is_bare, rest)):
        yield from ((row, "just a label and a result, unlike the others") for row in found)


def _unlike_the_answers(reading: Reading) -> Doubts:
    """A first or last row with nothing in the form of the others' answers: topics, or counts."""
    roster, sheet = reading.roster, reading.roster.sheet
    if not reading.key or reading.key.has_text or not roster.layout.items:
        return

    def forms(row: int) -> set[str]:
        cells = (roster.text(row, place) for place in roster.scores[:MOST_AT_AN_END])
        return {_form(cell) for cell in cells if not is_no_result(cell)}

    ends = [row for end in _ends(roster) for row in end[:1]]
    usual = set[str]().union(*(forms(row) for row in sheet.sample(20).tolist()[1:-1]))
    for row in ends if usual else ():
        if not forms(row) & usual and not any(
            tidy(roster.text(row, p)) in own_markers(reading.options) for p in roster.scores
        ):
            yield row, "no answers like the others'"


def _form(cell: str) -> str:
    return "words" if not is_choice(cell) else "digits" if cell[0].isdigit() else "letters"


def _labelled(reading: Reading) -> Doubts:
    """Rows such as `Section average`, wherever they stand."""
    roster, sheet = reading.roster, reading.roster.sheet
    rows = {row for end in _ends(roster) for row in end[:SHORT_BLOCK]}
    rows.update(roster.without_id[:MOST_AT_AN_END].tolist())
    for place in roster.ids[:1] or roster.names or roster.others[:1]:
        if not pc.all(pc.ascii_is_decimal(sheet.columns[place])).as_py():
            matches = pc.match_substring_regex(sheet.columns[place], _LABEL)
            rows.update(pc.indices_nonzero(matches)[:MOST_AT_AN_END].to_pylist())
    for row in sorted(rows):
        # Without headings to go by, a label can follow a running number.
        whole = [
            roster.text(row, p) for p in roster.ids or ([] if roster.names else roster.others[:2])
        ]
        is_label = any(words(text) in _NO_NAMES for text in whole)
        if is_label or words(roster.name(row)) == "answer key" or _is_summary(roster, row):
            yield row, "labelled like a key or a summary"


def _is_summary(roster: Roster, row: int) -> bool:
    return bool(re.search(_LABEL, label_of(roster, row)))


def _statistics(reading: Reading) -> Doubts:
    """Last rows such as Max and Min: those two together, Mean with the mean, or above a summary."""
    roster, sheet = reading.roster, reading.roster.sheet
    labels = {}
    for row in _ends(roster)[1][: 2 * SHORT_BLOCK]:
        if words(label_of(roster, row)) in _STATISTICS:
            labels[row] = words(label_of(roster, row))
        elif has_result(roster, row, reading.options) and not _is_summary(roster, row):
            break
    if not 0 < len(labels) < len(sheet):
        return
    has_mean = any(
        each == "mean" and is_mean(roster, row, [*labels]) for row, each in labels.items()
    )
    is_followed = sheet.rows[-1] + 1 in roster.layout.left_out
    has_summary = is_followed and roster.layout.kind is not Kind.answers
    follows_summary = _is_summary(roster, min(labels) - 1)
    if has_mean or has_summary or follows_summary or {"max", "min"} <= set(labels.values()):
        yield from ((row, "an examinee or a summary") for row in labels)


def _scanned_keys(reading: Reading) -> Doubts:
    """The teacher's own sheet: a row with the key's name and answers, at an end or named KEY."""
    roster, sitting = reading.roster, reading.sitting
    rows = [end[0] for end in _ends(roster)]
    for place in roster.own if roster.layout.kind is Kind.answers else ():
        rows += pc.indices_nonzero(pc.equal(roster.sheet.columns[place], "KEY"))[:9].to_pylist()
    labels = {row: label_of(roster, row) for row in rows}
    named = [
        r for r, text in labels.items() if is_key_label(text) or words(text) in OTHER_WORDS_FOR_KEY
    ]
    lacks_key = (
        roster.layout.kind is Kind.answers and "the key" not in roster.layout.left_out.values()
    )
    if named and sitting and lacks_key:
        shares = sitting.gathered((part.right / part.exam.items for part in sitting.parts), float)
        yield from ((row, "an examinee or the key") for row in named if shares[row] >= LIKE_A_KEY)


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


def _set_apart(reading: Reading) -> Doubts:
    """With no ids to go by, a few last rows after an empty one."""
    roster, height = reading.roster, len(reading.roster.sheet)
    if roster.ids or roster.layout.kind.is_by_item:
        return
    starts = [row for row in _after_gaps(roster) if height - row <= min(height / 3, SHORT_BLOCK)]
    for row in range(min(starts, default=height), height):
        if label_of(roster, row) or is_mean(roster, row, []):
            yield row, "apart from the list, after an empty row"


def _headings_of_blocks(reading: Reading) -> Doubts:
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
