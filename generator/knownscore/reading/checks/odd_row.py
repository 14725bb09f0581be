"""`odd-row`: a row that would be scored, but may be nobody's, by its label or its shape."""

import re
from collections.abc import Iterator

import pyarrow.compute as pc

from knownscore.errors import InputError, listing, quote
from knownscore.reading.checks import row_shapes
from knownscore.reading.checks.reading import Reading
from knownscore.reading.checks.row_shapes import SHORT_BLOCK, Doubts
from knownscore.reading.describe.rows import MOST_AT_AN_END, ends, has_result, is_mean, label_of
from knownscore.reading.headings import words
from knownscore.reading.labels import (
    KEY_LABELS,
    MAXIMUM_LABELS,
    OTHER_WORDS_FOR_KEY,
    SUMMARY_LABELS,
    is_key_label,
)
from knownscore.reading.layout import Kind
from knownscore.reading.roster import Roster
from knownscore.reading.sheet import NAME_THE_ROWS

LIKE_A_KEY = 0.9  # of the answers right; a key that has been corrected since has a few wrong
# These are names too, so one alone is no evidence.
STATISTICS = ("mean", "max", "min", "high", "low", "sum", "mode", "range", "count", "n", "sd")
_NO_NAMES = {*KEY_LABELS, *SUMMARY_LABELS} - {"key"}
_PHRASES = [label for label in (*KEY_LABELS, *MAXIMUM_LABELS) if " " in label]
_LABEL = rf"(?i)(^|\s)({'|'.join((*SUMMARY_LABELS, *_PHRASES))})($|[\s:.])"


def odd_row(reading: Reading) -> Iterator[InputError]:
    if "rows" in reading.options:
        return
    roster, sheet = reading.roster, reading.roster.sheet
    odd: dict[int, str] = {}
    by_shape = (
        row_shapes.set_apart,
        row_shapes.bare_rows,
        row_shapes.averages,
        row_shapes.unlike_the_answers,
    )
    for rule in (_labelled, _statistics, _scanned_keys, *by_shape):
        for row, why in rule(reading):
            if has_result(roster, row, reading.options):
                odd.setdefault(row, why)
    # Without a result, such a row would still be listed as somebody absent.
    for rule in (row_shapes.nameless, row_shapes.unlike_the_ids, row_shapes.headings_of_blocks):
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


def _labelled(reading: Reading) -> Doubts:
    """Rows such as `Section average`, wherever they stand."""
    roster, sheet = reading.roster, reading.roster.sheet
    rows = {row for end in ends(roster) for row in end[:SHORT_BLOCK]}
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
    for row in ends(roster)[1][: 2 * SHORT_BLOCK]:
        if words(label_of(roster, row)) in STATISTICS:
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
    rows = [end[0] for end in ends(roster)]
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
