"""`at-chance`, `zero-absent` and `ungraded`: scores too low to be anyone's real result."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from knownscore.errors import InputError, listing, quote
from knownscore.reading.cells import (
    Flags,
    Status,
    is_no_result,
    markers,
    parse_value,
    statuses,
    tidy,
)
from knownscore.reading.checks.reading import Reading
from knownscore.reading.follow.totals import FEWEST_ITEMS
from knownscore.reading.headings import words
from knownscore.reading.key import is_choice
from knownscore.reading.layout import Kind
from knownscore.reading.sheet import SAMPLED_ROWS
from knownscore.reading.sitting import Part
from knownscore.reading.versions import by_chance

FEWEST_AT_CHANCE = 5  # in a smaller class, everyone may really have guessed
MOST_ZEROS = 2_000
STATUS = ("status", "state")
_STRING = re.compile(r"[A-Ja-j ._*-]+|[1-6 ._*-]+")  # all of a paper's answers in one cell
AWAY = re.compile(
    r"\b(abs|absent|absence|missing|missed|excused|exempt|sick|pending|in progress|ungraded"
    r"|not (submitted|attempted|taken|started)|no (show|submission|attempt)|did not \w+"
    r"|needs grading)\b"
)


def at_chance(reading: Reading) -> Iterator[InputError]:
    if not (sitting := reading.sitting) or not sitting.scored.any():
        return
    best = max(part.right[sitting.scored[part.rows]].max(initial=0) for part in sitting.parts)
    size = int(sitting.scored.sum())
    are_totals = reading.roster.layout.kind is Kind.totals
    if are_totals and best == 1 != reading.items and _has_a_row_for_each_item(reading):
        yield sitting.sheet.stop(
            "Names repeat and every score is 0 or 1, so the file seems to have a row for each "
            "item. Make it a row for each examinee: see “A row for each item” in the manual."
        )
        return
    beats_chance = any(
        _beats_chance(part)[sitting.scored[part.rows]].any() for part in sitting.parts
    )
    if best == 0 or (size >= FEWEST_AT_CHANCE and not beats_chance):
        advice = "Check that the key or marks belong to these answers."
        if are_totals:
            advice = "Name the numbers right with --column, or score the answers with --key."
        message = f"Nobody beats blind guessing: the best has {best} right. {advice}"
        yield sitting.sheet.stop(message, places=reading.roster.scores)


def _beats_chance(part: Part) -> Flags:
    # Whoever skips items gives up their lucky guesses.
    attempted = 1 - np.sum(part.blank or 0, axis=0) / part.exam.items
    return np.asarray(part.right > by_chance(part.exam)[0] * attempted + 1e-9)


def _has_a_row_for_each_item(reading: Reading) -> bool:
    roster = reading.roster
    columns = (roster.sheet.texts(place) for place in roster.ids or roster.names or roster.others)
    return len(roster.sheet) > 3 and any(len(set(each)) <= len(each) / 2 for each in columns)


def ungraded(reading: Reading) -> Iterator[InputError]:
    """Results beside a status such as `Ungraded`, which are only what has been marked so far."""
    roster, sheet, sitting = reading.roster, reading.roster.sheet, reading.sitting
    if not sitting or roster.layout.kind is Kind.answers:
        return
    meanings = statuses(())
    for place in (place for place in roster.others if words(sheet.names[place]) in STATUS):
        column = sheet.distinct(place)
        waits = column.spread((meanings.get(tidy(t)) == Status.pending for t in column.texts), bool)
        if len(rows := np.flatnonzero(waits & sitting.scored)):
            yield sheet.stop(
                f"Row {listing(map(str, sheet.rows[rows[:200]]), 5)} has a result, but says "
                f"{quote(sheet.text(rows[0], place))} in {sheet.where(place)}. Finish the grading "
                "and export again, or write pending in place of the result.",
                rows=sheet.rows[rows].tolist(),
                places=[place, roster.scores[0]],
            )


def zero_absent(reading: Reading) -> Iterator[InputError]:
    """Zeros that other cells show to be absences, as some gradebooks write those."""
    roster, sheet = reading.roster, reading.roster.sheet
    if column := reading.column:
        scored = column.status == Status.scored
        zero = column.distinct.spread((v and not v.points for v in column.distinct.values), bool)
    elif reading.sitting and roster.layout.kind is Kind.marks:
        scored, zero = reading.sitting.scored, reading.sitting.parts[0].right == 0
    else:
        return
    zeros, others = np.flatnonzero(scored & zero), np.flatnonzero(scored & ~zero)
    if not len(zeros):
        return
    others = others[:: len(others) // SAMPLED_ROWS + 1]
    places = sorted(set(roster.others) - {*roster.ids, *roster.names})
    beside = [
        _Beside(place, sheet.texts(place, zeros[:MOST_ZEROS]), sheet.texts(place, others))
        for place in places
    ]
    items = reading.items or FEWEST_ITEMS
    found = dict.fromkeys(_unanswered(beside, items) if column else (), "no answers")
    # A few answers among many empty columns can be a real 0.
    cells = [each.at_zeros for each in beside if each.place not in roster.own]
    sure = {at for at in found if not any(is_choice(c[at]) and c[at].strip("0.,") for c in cells)}
    for at, remark, says_away in _remarked(reading, beside):
        found[at] = remark
        sure |= {at} if says_away else set()
    if not found:
        return
    advice = "Clear the score of everyone who didn't sit the test"
    if column and len(sure) == len(zeros):
        advice += ", or add --absent 0, since every 0 is like that"
    elif column:
        advice += ". If nobody who sat it has 0, you can give 0 to --absent instead"
    rows = {int(sheet.rows[zeros[at]]): found[at] for at in sorted(found)}
    evidence = (f"row {row} beside {what}" for row, what in rows.items())
    yield sheet.stop(
        f"A score of 0 stands in {listing(evidence, 3)}. {advice}.",
        rows=list(rows),
        places=roster.scores[:1],
    )


class _Beside(NamedTuple):
    """Another column's cells: in the rows that score 0, and in a sample of the others."""

    place: int
    at_zeros: list[str]
    usual: list[str]


def _unanswered(beside: list[_Beside], items: int) -> list[int]:
    """The zeros that have an empty cell or a dash for each item, where the others have answers."""
    if items < 3:  # so few empty cells mean nothing
        return []
    lacking, unlike_others = Counter[int](), Counter[int]()
    for _, at_zeros, usual in beside:
        filled = [cell for cell in usual if not is_no_result(cell)]
        are_strings = filled and all(len(c) == items and _STRING.fullmatch(c) for c in filled)
        for at in (at for at, cell in enumerate(at_zeros) if is_no_result(cell)):
            lacking[at] += items if are_strings else 1
            unlike_others[at] += items if are_strings else bool(filled)
    # In a small class that skips a lot, the others leave some of those columns empty too.
    return [at for at in lacking if lacking[at] >= items and unlike_others[at] >= items / 3]


def _remarked(reading: Reading, beside: list[_Beside]) -> Iterator[tuple[int, str, bool]]:
    """The zeros beside a word such as `absent` (true), or beside a status that nobody else has."""
    own_words = markers(reading.options.get("absent", ()))
    is_long = (reading.items or len(reading.roster.scores)) >= FEWEST_ITEMS
    for place, at_zeros, cells in beside:
        usual = list(map(tidy, cells))
        if sum(bool(parse_value(cell)) for cell in usual) > len(usual) / 2:
            continue  # another test's scores say nothing about this one
        # In any language, a status is the same for all who sat the test.
        is_status = is_long and len(usual) >= 3 and len(set(usual)) == 1
        for at, cell in enumerate(at_zeros):
            text = tidy(cell)
            is_other = is_status and text != usual[0] and re.search(r"[^\W\d]{3}", text)
            says_away = bool(AWAY.search(text)) or text in own_words
            if is_other or says_away:
                yield at, f"{quote(cell)} in {reading.roster.sheet.where(place)}", says_away
