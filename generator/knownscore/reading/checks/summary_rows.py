"""Rows that are doubtful by their label, or by the company of such a row.

Each rule has a twin in templates/summary_rows.js.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import groupby, takewhile

import pyarrow.compute as pc

from knownscore.reading.cells import parse_value
from knownscore.reading.checks.reading import Reading
from knownscore.reading.checks.row_shapes import LIKE_AN_ID, SHORT_BLOCK, Doubts, has_id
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

LIKE_A_KEY = 0.9  # of the answers right; a key that has been corrected since has a few wrong
FEWEST_FOR_A_KEY = 10  # items; on a shorter test, many an examinee has a perfect total
FEWEST_COMPARED = 3  # scores, before it means something that Max and Min lie on either side
MOST_COLUMNS = 30  # beside the results, in which rows are compared
# These are names too, so one alone is no evidence.
STATISTICS = ("mean", "max", "min", "high", "low", "sum", "mode", "range", "count", "n", "sd")
NO_NAMES = sorted({*KEY_LABELS, *MAXIMUM_LABELS, *SUMMARY_LABELS} - {"key"})
# These still label a row when other words stand beside them, as in `7A average`.
PHRASES = [*SUMMARY_LABELS, *(label for label in (*KEY_LABELS, *MAXIMUM_LABELS) if " " in label)]
_PHRASE = rf"(?i)(^|\s)({'|'.join(PHRASES)})($|[\s:.])"

Form = frozenset[tuple[int, str]]


def labelled(reading: Reading) -> Doubts:
    """Rows such as `Section average`, wherever they stand. Beside an id, it takes a whole label."""
    roster, sheet = reading.roster, reading.roster.sheet
    rows = {row for end in ends(roster) for row in end[: 2 * SHORT_BLOCK]}
    rows.update(roster.without_id[:MOST_AT_AN_END].tolist())
    first = roster.ids[:1] or roster.names or roster.others[:1]
    for place in {*first, *roster.own}:
        # Searching every name of a very long list would take longer than scoring it.
        column = sheet.columns[place][: None if place in first else 2 * MOST_AT_AN_END]
        if not (sheet.text(0, place).isdecimal() and pc.all(pc.ascii_is_decimal(column)).as_py()):
            matches = pc.match_substring_regex(column, _PHRASE)
            rows.update(pc.indices_nonzero(matches)[:MOST_AT_AN_END].to_pylist())
    # Without headings to go by, a label can follow a running number.
    places = roster.ids or ([] if roster.names else roster.others[:2])
    for row in rows:
        texts = [_words_on(roster, row), *(words(roster.text(row, place)) for place in places)]
        if any(text in NO_NAMES for text in texts) or re.search(_PHRASE, label_of(roster, row)):
            yield row, "labelled like a key or a summary"


def statistics(reading: Reading) -> Doubts:
    """Max and Min together, at an end or with their figures, and a last Mean with the mean."""
    roster, rows = reading.roster, range(len(reading.roster.sheet))
    last = next((row for row in ends(roster)[1] if has_result(roster, row, reading.options)), 0)
    near_an_end = sorted({*rows[: 2 * SHORT_BLOCK], *rows[-2 * SHORT_BLOCK :]})

    def kind(row: int) -> tuple[bool, bool]:
        return _words_on(roster, row) in STATISTICS, has_id(roster, row)

    for (is_statistic, are_numbered), group in groupby(near_an_end, kind):
        block = list(group)
        if not is_statistic or len(block) == len(rows):
            continue
        named = {_words_on(roster, row): row for row in block}
        is_first, is_last = (end in block and not are_numbered for end in (0, last))
        is_pair = {"max", "min"} <= set(named) and (
            is_first or is_last or _enclose(roster, named["min"], named["max"], rows[: block[0]])
        )
        if is_pair or (is_last and "mean" in named and is_mean(roster, named["mean"], block)):
            yield from ((row, "an examinee or a summary") for row in block)


def _enclose(roster: Roster, lowest: int, highest: int, above: range) -> bool:
    """Do the totals just above lie between those of these two rows?"""
    rows = (lowest, highest, *above[-SHORT_BLOCK:])
    least, most, *others = (parse_value(roster.text(row, roster.scores[0])) for row in rows)
    totals = [value.points for value in others if value]
    if not least or not most or len(totals) < FEWEST_COMPARED or roster.layout.kind.is_by_item:
        return False
    return least.points <= min(totals) and max(totals) <= most.points


def beside_a_summary(reading: Reading, summaries: Collection[int]) -> Doubts:
    """Rows under a summary, and a Max or the like above one, that have no more on them than it."""
    roster, rows = reading.roster, range(len(reading.roster.sheet))
    usual = _usual_form(roster) if summaries else frozenset()
    for summary in summaries:
        lacking = usual - _form(roster, summary)
        above, below = (
            _as_bare(roster, each[:MOST_AT_AN_END], lacking, summaries)
            for each in (rows[:summary][::-1], rows[summary + 1 :])
        )
        doubted = _statistics_in(roster, below)
        # Where a summary looks just like an examinee, the class goes on if many rows follow it.
        is_footer = any(row not in summaries for row in rows[:summary])
        if is_footer and (lacking or len(below) <= len(doubted) + SHORT_BLOCK):
            doubted = below
        doubted = [row for row in doubted if has_result(roster, row, reading.options)]
        doubted += _statistics_in(roster, above)
        yield from ((row, "beside a summary") for row in doubted)
    for end, step in zip(ends(roster), (-1, 1), strict=True):
        beyond = dict(roster.sheet.outside).get(int(roster.sheet.rows[end[0]]) + step, [])
        if any(words(cell) in SUMMARY_LABELS for cell in beyond):  # one that was set aside
            without_id = takewhile(lambda row: not has_id(roster, row), end)
            yield from ((row, "beside a summary") for row in _statistics_in(roster, without_id))


def _as_bare(roster: Roster, rows: range, lacking: Form, summaries: Collection[int]) -> list[int]:
    """The first of these rows, up to a summary or one that has something of `lacking`."""
    return list(
        takewhile(lambda row: row not in summaries and not _form(roster, row) & lacking, rows)
    )


def _statistics_in(roster: Roster, rows: Iterable[int]) -> list[int]:
    """The first of these rows, for as long as each is named like a statistic."""
    return list(takewhile(lambda row: _words_on(roster, row) in STATISTICS, rows))


def repeated_labels(reading: Reading, doubted: Collection[int]) -> Doubts:
    """Rows just like a doubtful one, as where each section ends with the same labels."""
    roster = reading.roster
    if not doubted:
        return
    usual = _usual_form(roster)
    models = {(_words_on(roster, row), _form(roster, row) & usual) for row in doubted}
    labels = {label for label, _ in models if label}
    named = {row for end in ends(roster) for row in end if _words_on(roster, row) in labels}
    alike = {row for row in named if (_words_on(roster, row), _form(roster, row) & usual) in models}
    company = {*alike, *doubted}
    for row in alike:
        # A row with an examinee's form, between examinees, is one: a Max, say.
        if usual - _form(roster, row) or {row - 1, row + 1} & company:
            yield row, "labelled like another of these"


def scanned_keys(reading: Reading) -> Doubts:
    """The teacher's own sheet: a row with the key's name and answers, at an end or named KEY."""
    roster, sitting = reading.roster, reading.sitting
    has_answers = roster.layout.kind is Kind.answers
    rows = [end[0] for end in ends(roster)]
    for place in roster.own if has_answers else ():
        rows += pc.indices_nonzero(pc.equal(roster.sheet.columns[place], "KEY"))[:9].to_pylist()
    labels = {row: label_of(roster, row) for row in rows}
    named = [
        r for r, text in labels.items() if is_key_label(text) or words(text) in OTHER_WORDS_FOR_KEY
    ]
    if named and sitting and "the key" not in roster.layout.left_out.values():
        shares = sitting.gathered((part.right / part.exam.items for part in sitting.parts), float)
        is_like_it = shares >= LIKE_A_KEY
        if not has_answers:
            is_like_it = (shares == 1) & (sitting.parts[0].exam.items >= FEWEST_FOR_A_KEY)
        yield from ((row, "an examinee or the key") for row in named if is_like_it[row])


def _words_on(roster: Roster, row: int) -> str:
    """The words that say whose a row is, whatever id stands beside them. Two names give none."""
    cells = {roster.text(row, place) for place in roster.own} - {""} or {label_of(roster, row)}
    texts = [c for c in cells if re.search(r"[^\W\d]", c) and not re.search(LIKE_AN_ID, c)]
    return words(texts[0]) if len(texts) == 1 else ""


def _form(roster: Roster, row: int) -> Form:
    """What a row has beside its result: the columns that it fills, and those with an id's shape."""
    cells = {place: roster.text(row, place) for place in roster.others[:MOST_COLUMNS]}
    filled = {(place, "filled") for place, cell in cells.items() if cell}
    ids = {(place, "id") for place, cell in cells.items() if re.search(LIKE_AN_ID, cell)}
    return frozenset(filled | ids)


def _usual_form(roster: Roster) -> Form:
    """What most rows have."""
    rows = roster.sheet.sample().tolist()
    counts = Counter(part for row in rows for part in _form(roster, row))
    return frozenset(part for part, count in counts.items() if count > len(rows) / 2)
