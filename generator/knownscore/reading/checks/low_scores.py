"""`at-chance` and `zero-absent`: scores too low to be anyone's real result."""

import re
from collections.abc import Iterator

import numpy as np

from knownscore.errors import InputError, listing, quote
from knownscore.reading.cells import Flags, Status, markers, parse_value, tidy
from knownscore.reading.checks.reading import Reading
from knownscore.reading.sheet import SAMPLED_ROWS
from knownscore.reading.sitting import Part
from knownscore.reading.versions import by_chance

FEWEST_AT_CHANCE = 5  # in a smaller class, everyone may really have guessed
FEWEST_ITEMS = 10  # on a shorter test, a zero needs no explanation
MOST_ZEROS = 2_000
_AWAY = re.compile(
    r"\b(abs|absent|absence|missing|missed|excused|exempt|sick|pending|in progress|ungraded"
    r"|not (submitted|attempted|taken|started)|no (show|submission|attempt)|did not \w+"
    r"|needs grading)\b"
)


def at_chance(reading: Reading) -> Iterator[InputError]:
    if not (sitting := reading.sitting) or not sitting.scored.any():
        return
    best = max(part.right[sitting.scored[part.rows]].max(initial=0) for part in sitting.parts)
    size = int(sitting.scored.sum())
    if reading.column and best == 1 != reading.items and _has_a_row_for_each_item(reading):
        yield InputError(
            "Names repeat and every score is 0 or 1, so the file seems to have a row for each "
            "item. Make it a row for each examinee: see “A row for each item” in the manual."
        )
        return
    beats_chance = any(
        _beats_chance(part)[sitting.scored[part.rows]].any() for part in sitting.parts
    )
    if best == 0 or (size >= FEWEST_AT_CHANCE and not beats_chance):
        advice = "Check that the key or marks belong to these answers."
        if reading.column:
            advice = "Name the numbers right with --column, or score the answers with --key."
        yield InputError(f"Nobody beats blind guessing: the best has {best} right. {advice}")


def _beats_chance(part: Part) -> Flags:
    # Whoever skips items gives up their lucky guesses.
    attempted = 1 - np.sum(part.blank or 0, axis=0) / part.exam.items
    return np.asarray(part.right > by_chance(part.exam)[0] * attempted + 1e-9)


def _has_a_row_for_each_item(reading: Reading) -> bool:
    roster = reading.roster
    columns = (roster.sheet.texts(place) for place in roster.ids or roster.names or roster.others)
    return len(roster.sheet) > 3 and any(len(set(each)) <= len(each) / 2 for each in columns)


def zero_absent(reading: Reading) -> Iterator[InputError]:
    """Some gradebooks give 0 to whoever was away, and say so only in another column."""
    roster, sheet = reading.roster, reading.roster.sheet
    if column := reading.column:
        scored = column.status == Status.scored
        zero = column.distinct.spread((v and not v.points for v in column.distinct.values), bool)
    elif reading.sitting and not reading.key:
        scored, zero = reading.sitting.scored, reading.sitting.parts[0].right == 0
    else:
        return
    zeros, others = np.flatnonzero(scored & zero)[:MOST_ZEROS], np.flatnonzero(scored & ~zero)
    others = others[:: len(others) // SAMPLED_ROWS + 1]
    own_words = markers(reading.options.get("absent", ()))
    is_long = (reading.items or len(roster.scores)) >= FEWEST_ITEMS
    found: dict[int, str] = {}
    for place in sorted(set(roster.others) - {*roster.ids, *roster.names}) if len(zeros) else ():
        usual = list(map(tidy, sheet.texts(place, others)))
        if sum(bool(parse_value(cell)) for cell in usual) > len(usual) / 2:
            continue  # another test's scores say nothing about this one
        # In any language, a status is the same for all who sat the test.
        is_status = is_long and len(usual) >= 3 and len(set(usual)) == 1
        for row, cell in zip(zeros.tolist(), sheet.texts(place, zeros), strict=True):
            text = tidy(cell)
            is_other = is_status and text != usual[0] and re.search(r"[^\W\d]{3}", text)
            if is_other or _AWAY.search(text) or text in own_words:
                found.setdefault(int(sheet.rows[row]), f"{quote(cell)} in {sheet.where(place)}")
    if found:
        advice = "Clear the score of everyone who didn't sit the test"
        if reading.column and len(found) == len(zeros):
            advice += ", or add --absent 0, since every 0 has such a remark"
        rows = (f"Row {row} has a score of 0 beside {cell}" for row, cell in sorted(found.items()))
        yield InputError(f"{listing(rows, 3)}. {advice}.", row=min(found))
