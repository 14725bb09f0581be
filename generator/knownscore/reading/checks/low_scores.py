"""`at-chance` and `ungraded`: scores too low to be anyone's real result."""

from collections.abc import Iterator

import numpy as np

from knownscore.errors import InputError, listing, quote
from knownscore.reading.cells import (
    Flags,
    Status,
    statuses,
    tidy,
)
from knownscore.reading.checks.reading import Reading
from knownscore.reading.headings import words
from knownscore.reading.layout import Kind
from knownscore.reading.sitting import Part
from knownscore.reading.versions import by_chance

FEWEST_AT_CHANCE = 5  # in a smaller class, everyone may really have guessed
STATUS = ("status", "state")


def at_chance(reading: Reading) -> Iterator[InputError]:
    if not (sitting := reading.sitting) or not sitting.scored.any():
        return
    best = max(part.right[sitting.scored[part.rows]].max(initial=0) for part in sitting.parts)
    size = int(sitting.scored.sum())
    are_totals = reading.roster.layout.kind is Kind.totals
    if are_totals and best == 1 and _has_a_row_for_each_item(reading):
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
