"""`at-chance` and `zero-absent`: scores too low to be anyone's real result."""

import re

import numpy as np

from knownscore.errors import InputError, quote
from knownscore.reading.cells import NOTHING, Status, fills_much, markers, parse_value, tidy
from knownscore.reading.headings import says_name
from knownscore.reading.roster import SAMPLED_COLUMNS, SAMPLED_ROWS
from knownscore.reading.sitting import Reading
from knownscore.reading.versions import by_chance

FEWEST = 5
_AWAY = re.compile(
    r"\b(abs|absent|absence|missing|missed|excused|exempt|sick|pending|in progress|ungraded"
    r"|not (submitted|attempted|taken|started)|no (show|submission|attempt)|did not \w+"
    r"|needs grading)\b"
)


def at_chance(reading: Reading) -> InputError | None:
    if not (sitting := reading.sitting):
        return None
    scored = sitting.scored
    right = sitting.gathered(part.right for part in sitting.parts)[scored]
    if reading.column and len(right) > 3 and right.max() == 1 and (reading.items or 2) > 1:
        roster = reading.roster
        texts = (
            roster.sheet.texts(place, roster.sheet.sample(SAMPLED_ROWS))
            for place in roster.others[:SAMPLED_COLUMNS]
        )
        if roster.people(by_name=True) is not None or (
            not roster.ids and any(len(set(each)) <= len(each) / 2 for each in texts)
        ):
            return InputError(
                "Names repeat and every score is 0 or 1, so the file seems to have a row for "
                "each item. Make it a row for each examinee: see “A row for each item” in the "
                "manual."
            )
    if len(right) < FEWEST:
        return None
    for part in sitting.parts:
        lucky, _ = by_chance(part.exam)
        # Whoever skips items gives up their lucky guesses.
        attempted = 1 - np.sum(part.blank or 0, axis=0) / part.exam.items
        if ((part.right > lucky * attempted + 1e-9) & scored[part.rows]).any():
            return None
    advice = (
        "Name the column of numbers right with --column, or correct the number of items."
        if reading.column
        else "Check that the key or marks belong to these answers."
    )
    return InputError(
        f"None of the {len(right):,} examinees beats blind guessing: the best has {right.max()} "
        f"right. {advice}"
    )


def zero_absent(reading: Reading) -> InputError | None:
    """Some gradebooks give 0 to whoever was away, and say so only in another column."""
    roster, sheet = reading.roster, reading.roster.sheet
    if column := reading.column:
        scored = column.status == Status.scored
        zero = scored & column.distinct.spread(
            (v and not v.points for v in column.distinct.values), bool
        )
    elif "marks" in reading.options and reading.sitting:
        scored = reading.sitting.scored
        zero = scored & (reading.sitting.parts[0].right == 0)
    else:
        return None
    zeros, others = np.flatnonzero(zero), np.flatnonzero(scored & ~zero)
    zeros, others = zeros[:2_000], others[:: len(others) // SAMPLED_ROWS + 1]
    own_words = markers(reading.options.get("absent", ()))
    found: dict[int, tuple[int, str]] = {}
    for place in (
        [p for p in roster.others if p not in roster.ids and not says_name(sheet.names[p])]
        if len(zeros)
        else ()
    ):
        cells = sheet.texts(place, zeros)
        # A column of another test's scores says nothing about this one.
        usual = list(map(tidy, sheet.texts(place, others)))
        if sum(bool(parse_value(cell)) for cell in usual) > len(usual) / 2:
            continue
        # In any language: a word that only zeros have, in a column where the rest are alike.
        is_alike = (
            len(usual) >= 3
            and len(set(usual)) <= max(len(usual) / 8, 1)
            and len(zeros) + len(others) == scored.sum()
        )
        is_alike = is_alike and sum(tidy(cell) not in usual for cell in cells) >= len(cells) / 2
        for row, cell in zip(zeros.tolist(), cells, strict=True):
            text = tidy(cell)
            is_apart = (
                is_alike
                and text not in usual
                and text not in NOTHING
                and not re.search(r"\d", text)
            )
            # Even a guesser gets some right, so a remark of its own most likely explains a zero.
            is_remark = (
                usual.count("") > len(usual) / 2
                and text not in usual
                and re.search(r"[^\W\d]{2}", text)
            )
            if _AWAY.search(text) or text in own_words or is_apart or is_remark:
                found.setdefault(row, (place, cell))
    if not found:
        return None
    row = min(found)
    place, cell = found[row]
    advice = "Clear the score of everyone who didn't sit the test"
    if re.search(r"\d", cell):
        advice += ", and give anyone who did their real number right"
    elif reading.column and len(found) == zero.sum() and not fills_much(len(found), len(sheet)):
        advice += ", or add --absent 0, since every 0 has such a remark"
    more = f" ({len(found) - 1:,} more like it.)" if len(found) > 1 else ""
    return InputError(
        f"Row {sheet.rows[row]} has a score of 0, but {sheet.where(place)} says "
        f"{quote(cell)}.{more} {advice}.",
        row=sheet.rows[row],
        column=sheet.names[place],
    )
