"""`odd-row`: a row that would be scored, but may be nobody's."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow.compute as pc

from knownscore.errors import InputError, listing, quote
from knownscore.reading.cells import parse_value
from knownscore.reading.checks.reading import Reading
from knownscore.reading.describe.rows import MOST_AT_AN_END, has_result, is_mean, label_of
from knownscore.reading.headings import words
from knownscore.reading.labels import KEY_LABELS, MAXIMUM_LABELS, SUMMARY_LABELS, is_key_label
from knownscore.reading.roster import Roster
from knownscore.reading.sheet import rows_option

SHORT_BLOCK = 6  # rows; a longer block is part of the class
LIKE_A_KEY = 0.9  # of the answers right; a key that has been corrected since has a few wrong
# These are names too, so one alone is no evidence.
_STATISTICS = ("mean", "max", "min", "high", "low", "sum", "mode", "range", "count", "n", "sd")
_NO_NAMES = {*KEY_LABELS, *SUMMARY_LABELS} - {"key"}
_PHRASES = [label for label in (*KEY_LABELS, *MAXIMUM_LABELS) if " " in label]
_LABEL = rf"(?i)(^|\s)({'|'.join((*SUMMARY_LABELS, *_PHRASES))})($|[\s:])"

Doubts = Iterator[tuple[int, str]]


def odd_row(reading: Reading) -> Iterator[InputError]:
    if "rows" in reading.options:
        return
    roster, sheet = reading.roster, reading.roster.sheet
    rules = (_without_an_id, _labelled, _statistics, _scanned_keys, _set_apart)
    odd: dict[int, str] = {}
    for row, why in (doubt for rule in rules for doubt in rule(reading)):
        if has_result(roster, row, reading.options):
            odd.setdefault(row, why)
    blocks = list(_blocks(reading))
    for block in blocks:
        heading = quote(next(filter(None, sheet.cells(block[0]))))
        odd |= dict.fromkeys(block[1:], f"after a gap, under the heading {heading}")
    if not odd:
        return
    evidence = []
    for why in dict.fromkeys(odd[row] for row in sorted(odd)):
        rows = [row for row in sorted(odd) if odd[row] == why]
        evidence.append(f"Row {listing((_named(roster, row) for row in rows[:200]), 4)}: {why}.")
    headings = [block[0] for block in blocks]
    if (
        blocks
        and not has_result(roster, 0, reading.options)
        and sum(map(bool, sheet.cells(0))) == 1
    ):
        headings.append(0)  # the first block has one too
    keep = (
        f"give {rows_option(np.delete(sheet.rows, headings))}" if blocks else "add --accept odd-row"
    )
    yield InputError(
        f"{' '.join(evidence[:4])} If those are examinees, {keep}. If not, name the examinees' "
        f"rows with {rows_option(np.delete(sheet.rows, [*odd, *headings]))}.",
        row=sheet.rows[min(odd)],
    )


def _named(roster: Roster, row: int) -> str:
    label = label_of(roster, row) or roster.name(row) or roster.text(row, roster.scores[0])
    return f"{roster.sheet.rows[row]} ({quote(label, 30)})"


def _ends(roster: Roster) -> tuple[range, range]:
    """The rows from the top down, and from the bottom up."""
    rows = range(len(roster.sheet))
    return rows[:MOST_AT_AN_END], rows[::-1][:MOST_AT_AN_END]


def _without_an_id(reading: Reading) -> Doubts:
    """Amid the class, such a row is someone who forgot their id. At an end, it may be a label."""
    roster, sheet = reading.roster, reading.roster.sheet
    # Where no heading says which column has the ids, they stand first or beside a name.
    before = [p for p in roster.others[:2] if p < min([*roster.scores, *roster.names])]
    for places in [roster.ids] if roster.ids else [*([p] for p in before), roster.names]:
        sampled = [roster.name(row, places) for row in sheet.sample().tolist()]
        filled = [at for at, text in enumerate(sampled) if text]
        different = len(set(sampled) - {""})
        is_usual = filled and len(filled) >= 0.8 * (filled[-1] - filled[0] + 1)
        is_ones_own = different > max(len(sampled) / 2, 0.8 * len(filled))
        if not is_usual or not (is_ones_own or places in (roster.ids, roster.names)):
            continue
        for end in _ends(roster):
            for row in end:
                if roster.name(row, places) or (not roster.ids and roster.text(row, 0).isdecimal()):
                    break
                yield row, f"nothing in {sheet.where(*places)}, unlike the others"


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
    has_summary = sheet.rows[-1] + 1 in roster.layout.left_out and not reading.key
    follows_summary = _is_summary(roster, min(labels) - 1)
    if has_mean or has_summary or follows_summary or {"max", "min"} <= set(labels.values()):
        yield from ((row, "an examinee or a summary") for row in labels)


def _scanned_keys(reading: Reading) -> Doubts:
    """A teacher's own sheet goes through the scanner first or last."""
    roster, sitting = reading.roster, reading.sitting
    named = [end[0] for end in _ends(roster) if is_key_label(label_of(roster, end[0]))]
    if named and sitting and reading.key and "the key" not in roster.layout.left_out.values():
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
    if roster.ids or not reading.column:
        return
    starts = [row for row in _after_gaps(roster) if height - row <= min(height / 3, SHORT_BLOCK)]
    for row in range(min(starts, default=height), height):
        if label_of(roster, row) or is_mean(roster, row, []):
            yield row, "apart from the list, after an empty row"


def _blocks(reading: Reading) -> Iterator[range]:
    """Each block of results that follows an empty row, and starts with a heading."""
    roster, options = reading.roster, reading.options
    for start, end in pairwise([*_after_gaps(roster), len(roster.sheet)]):
        has_id = any(re.search(r"[\d@]", roster.text(start, place)) for place in roster.ids)
        is_heading = not has_result(roster, start, options)
        if reading.column:
            is_heading = not parse_value(roster.text(start, reading.column.place))
        below = range(start + 1, end)[:SHORT_BLOCK]
        if is_heading and not has_id and any(has_result(roster, row, options) for row in below):
            yield range(start, end)
