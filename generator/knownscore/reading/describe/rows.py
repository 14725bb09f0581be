"""Which rows are surely nobody's. The check `odd-row` stops at those that are only doubtful."""

import re
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from knownscore.errors import listing, quote
from knownscore.options import ReadingOptions
from knownscore.reading.cells import parse_value, plain, statuses, tidy
from knownscore.reading.headings import says_points, words
from knownscore.reading.key import Item, is_choice
from knownscore.reading.key_file import KeyFile
from knownscore.reading.labels import MAXIMUM_LABELS, SUMMARY_LABELS, is_key_label, may_be_a_name
from knownscore.reading.roster import Roster

MOST_AT_AN_END = 2_000
HASH = "^[0-9a-fA-F]{32,40}$"
TEST_STUDENT = "^(student,? test|test student)$"
LABELS = frozenset((*MAXIMUM_LABELS, *SUMMARY_LABELS))


class Aside(NamedTuple):
    """Why a row is nobody's."""

    reason: str
    is_by_shape: bool = False  # nothing in the row says so, and the guard must agree


def rows_aside(roster: Roster, key: KeyFile | None, options: ReadingOptions) -> dict[int, Aside]:
    """The rows that are nobody's, by their places in the sheet."""
    found = dict.fromkeys(_headers_again(roster), Aside("the header again"))
    found |= dict.fromkeys(_test_students(roster), Aside("the test student"))
    found |= dict.fromkeys(_rows_of_the_key(roster, key), Aside("the key"))
    for end in ends(roster):
        for row in end:
            if row in found:
                continue
            if aside := _why_nobody(roster, row, key, options, list(found)):
                found[row] = aside
            elif has_result(roster, row, options):
                break  # at the first examinee, or the last
    return found


def ends(roster: Roster) -> tuple[range, range]:
    """The rows from the top down, and from the bottom up."""
    rows = range(len(roster.sheet))
    return rows[:MOST_AT_AN_END], rows[::-1][:MOST_AT_AN_END]


def has_result(roster: Roster, row: int, options: ReadingOptions) -> bool:
    no_score = statuses(options.get("absent", ()))
    return any(tidy(roster.text(row, place)) not in no_score for place in roster.scores)


def label_of(roster: Roster, row: int) -> str:
    """The one text that says whose a row is. Someone with both an id and a name has no label."""
    own = {roster.text(row, place) for place in (*roster.ids, *roster.names)}
    own = {text for text in own if re.search(r"[^\W0]", text)}  # a scanner's empty id is zeros
    if own:
        return own.pop() if len(own) == 1 else ""
    # Without those, it is the only text before the scores. A long number may be an id.
    texts = [roster.text(row, place) for place in roster.others if place < roster.scores[0]]
    texts = [text for text in texts if re.search(r"[^\W\d]|^[1-9]\d{3,}$", text)]
    return texts[0] if len(texts) == 1 else ""


def is_mean(roster: Roster, row: int, others: list[int]) -> bool:
    """Is this row's total the mean of all the rest but `others`, to the digits shown?"""
    value = parse_value(roster.text(row, roster.scores[0]))
    if value is None or len(roster.scores) > 1:
        return False
    rest = np.delete(roster.sheet.distinct(roster.scores[0]).points(), [row, *others])
    if np.isnan(rest).all():
        return False
    rounding = 0.5 * 10.0 ** int(value.points.as_tuple().exponent) + 1e-9
    means = (np.nanmean(rest), np.nan_to_num(rest).mean())  # an absence may have counted as 0
    return any(abs(mean - float(value.points)) <= rounding for mean in means)


def differences(roster: Roster, cells: list[str], key: KeyFile) -> list[str] | None:
    """The items on which a row differs from the key that it is nearest to. None for strings."""

    def differs(item: Item) -> bool:
        place = roster.layout.items.get(tidy(item.name))
        text = "" if place is None else plain(cells[place])
        return text != plain(item.answer) and not (item.choices(text) or {0}) <= item.accepted

    if not roster.layout.items:
        return None
    keys = chain(key.keys, *key.originals)
    return min(([item.name for item in each.scored if differs(item)] for each in keys), key=len)


def _why_nobody(
    roster: Roster, row: int, key: KeyFile | None, options: ReadingOptions, found: list[int]
) -> Aside | None:
    """What shows that a row above the first examinee, or below the last, is nobody's."""
    label = label_of(roster, row)
    if words(label) in LABELS:
        return Aside(quote(label))
    if is_key_label(label):
        return _as_a_key(roster, row, label, key)
    if _is_nameless(roster, row):
        if key and _is_the_exports_key(roster, row, key):
            return Aside("the key")
        if not _may_hold_results(roster, row, key):
            return Aside("no name, id or score", is_by_shape=True)
    if _is_unlabelled_mean(roster, row, options, found):
        return Aside(quote(label) if label else "the mean", is_by_shape=True)
    return None


def _as_a_key(roster: Roster, row: int, label: str, key: KeyFile | None) -> Aside | None:
    """A row that is labelled as the key.

    Key is a surname too. It is no name if it alone is in capitals, or stands for an id.
    """
    items = differences(roster, roster.sheet.cells(row), key) if key else None
    middle = roster.name(len(roster.sheet) // 2, roster.names or roster.others[:1])
    others_shout = bool(re.search(r"[^\W\d]{3}", middle)) and middle.isupper() and middle != label
    stands_out = label.isupper() and not others_shout
    is_the_key = items == [] and (bool(roster.ids) or " " in label)
    if may_be_a_name(label) and not stands_out and not is_the_key:
        return None
    if items:
        return Aside(f"{quote(label)}, which differs from --key on {listing(items, 5)}")
    return Aside(quote(label))


def _is_nameless(roster: Roster, row: int) -> bool:
    """Has the row no name and no id, where the others have?"""
    own = [*roster.ids, *roster.names] or roster.others
    # A table copied from Markdown comes between two fences, and the first names its format.
    texts = (roster.text(row, place).removeprefix("```csv") for place in own)
    if roster.sheet.frame is not None or any(re.search(r"\w", text) for text in texts):
        return False
    return any(roster.name(other, own) for other in roster.sheet.sample().tolist())


def _is_the_exports_key(roster: Roster, row: int, key: KeyFile) -> bool:
    """Does the row hold the key and nothing else, where every paper comes with its own score?"""
    sheet = roster.sheet
    if roster.name(row, roster.others) or differences(roster, sheet.cells(row), key) != []:
        return False
    return any(says_points(sheet.names[place]) for place in roster.others)


def _may_hold_results(roster: Roster, row: int, key: KeyFile | None) -> bool:
    """Could any cell be a score or an answer? Topics and links can't."""
    cells = [roster.text(row, place) for place in roster.scores]
    if key and (key.has_text or not roster.layout.items):
        return any(re.search(r"\w", cell) for cell in cells)
    return any(parse_value(cell) or is_choice(cell) for cell in cells)


def _is_unlabelled_mean(
    roster: Roster, row: int, options: ReadingOptions, found: list[int]
) -> bool:
    """Has the row no id, and the others' mean as a fraction? That needs no word for it."""
    value = parse_value(roster.text(row, roster.scores[0]))
    if not value or value.points == value.points.to_integral_value():
        return False
    # A count is never a fraction. But points can be, and then a part of the name must lack too.
    has_name = all(roster.text(row, place) for place in roster.names) and label_of(roster, row)
    could_be_somebody = "out_of" in options and (not roster.ids or has_name)
    has_id = bool(roster.name(row, roster.ids))
    return not has_id and not could_be_somebody and is_mean(roster, row, found)


def _headers_again(roster: Roster) -> list[int]:
    sheet = roster.sheet
    place = max(range(len(sheet.names)), key=lambda place: len(sheet.names[place]))
    same = pc.indices_nonzero(pc.equal(sheet.columns[place], sheet.names[place]))
    return [row for row in same[:MOST_AT_AN_END].to_pylist() if sheet.cells(row) == sheet.names]


def _test_students(roster: Roster) -> list[int]:
    """The rows that Canvas adds for a teacher to try things with. Their login is a hash."""
    sheet, headings = roster.sheet, list(map(tidy, roster.sheet.names))
    has_names = "student" in headings or {"lastname", "firstname"} <= set(headings)
    if not (has_names and {"id", "section"} <= set(headings)) and "sis login id" not in headings:
        return []
    names = pc.binary_join_element_wise(*(sheet.columns[at] for at in roster.names or [0]), " ")
    is_named = pc.match_substring_regex(names, TEST_STUDENT, ignore_case=True)
    rows = set(pc.indices_nonzero(is_named).to_pylist())
    if "sis login id" in headings:
        logins = sheet.texts(headings.index("sis login id"))
        *others, last = (re.search(HASH, login) for login in logins)
        if last and not any(others):
            rows.add(len(sheet) - 1)
    if "sis user id" in headings:
        return [row for row in rows if not sheet.text(row, headings.index("sis user id"))]
    return list(rows)


def _rows_of_the_key(roster: Roster, key: KeyFile | None) -> list[int]:
    """The rows that the key was read from, if that is this very sheet."""
    sheet = roster.sheet
    if not key or not sheet.origin.sha256:
        return []
    if (key.keys[0].origin.sha256, key.sheet) != (sheet.origin.sha256, sheet.title):
        return []
    numbers = [entry.row for entry in key.found.entries]
    return list(np.flatnonzero(np.isin(sheet.rows, numbers)).tolist())
