"""Choosing the layout that the options describe, and reading a class with it."""

from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from knownscore import progress
from knownscore.errors import InputError, counted, quote
from knownscore.options import ReadingOptions, flag
from knownscore.reading.cells import Flags, Status
from knownscore.reading.checks import run_checks
from knownscore.reading.layouts.answers import read_answers
from knownscore.reading.layouts.marks import read_marks
from knownscore.reading.layouts.totals import read_totals
from knownscore.reading.roster import Roster
from knownscore.reading.score_column import read_score_column
from knownscore.reading.sitting import Reading, Sitting

BLANKS_CHOICE = (
    "  --blanks wrong   a blank is a wrong answer: use it if examinees were free to guess\n"
    "  --blanks skip    only attempted items are scored: use it if they were told not to guess"
)


# Each layout under the option that asks for it, with the options that don't go with it.
LAYOUTS = {
    "key": (
        read_answers,
        ("marks", "column", "blank_column", "items_column", "out_of", "guess", "mix"),
    ),
    "marks": (read_marks, ("column", "blank_column", "items_column", "out_of")),
    "items_column": (read_totals, ("items", "mix", "out_of")),
    "items": (read_totals, ()),
    "mix": (read_totals, ()),
}


class Points(NamedTuple):
    """Ordinary points, for a report on a test that isn't multiple choice."""

    roster: Roster
    scored: Flags
    values: Any  # of those scored
    maximum: Fraction
    account: str


def read_sitting(data: Any, options: ReadingOptions) -> Sitting:
    progress.begin("Reading")
    if isinstance(data, np.ndarray) and "key" not in options:
        options = {"marks": "*", **options}
    chosen = next((name for name in LAYOUTS if name in options), None)
    if chosen is None:
        raise InputError(
            "Describe the test, as in --items 40 --choices 4, or give its answer key with --key."
        )
    layout, unfit = LAYOUTS[chosen]
    if clash := [name for name in unfit if name in options]:
        raise InputError(f"{flag(clash[0])} doesn't go with {flag(chosen)}. Leave it out.")
    _check_options(options)
    reading = layout(data, options)
    run_checks(reading)
    sitting = reading.sitting
    assert sitting, "every layout has one"
    if "blanks" not in options:
        _refuse_blanks(sitting)
    return sitting


def read_points(data: Any, options: ReadingOptions) -> Points:
    column = read_score_column(data, options, None)
    run_checks(Reading(column.roster, options, column=column))
    points, scored = column.distinct.read(column.points), column.status == Status.scored
    values = column.distinct.spread((each or 0 for each in points), float)[scored]
    present = [each for each in points if each is not None] or [Decimal(0)]
    account = column.account(min(present), max(present)) + " points."
    return Points(column.roster, scored, values, column.maximum, account)


def _check_options(options: ReadingOptions) -> None:
    if (blanks := options.get("blanks")) not in (None, "wrong", "skip"):
        raise InputError(f"--blanks can't be {quote(blanks)}. Choose one:\n{BLANKS_CHOICE}")
    for name in ("original_key", "version_column"):
        if name in options and "key" not in options:
            raise InputError(f"{flag(name)} needs the key too. Give that with --key.")
    shows_blanks = options.keys() & {"key", "marks", "blank_column"}
    if not shows_blanks and (blanks == "skip" or options.get("blank_code")):
        raise InputError(
            "Totals alone don't show blanks. Name the column that counts them with "
            "--blank-column, or score the answers with --key."
        )


def _refuse_blanks(sitting: Sitting) -> None:
    has_blanks = np.zeros(len(sitting.sheet), bool)
    for part in sitting.parts:
        for counts in (part.blank or []) + ((part.original and part.original.blank) or []):
            has_blanks[part.rows] |= counts > 0
    if len(rows := sitting.sheet.rows[has_blanks & sitting.scored]):
        raise InputError(
            f"{counted(len(rows), 'examinee')} left items blank, the first in row {rows[0]}. "
            f"Say how blanks count:\n{BLANKS_CHOICE}",
            row=rows[0],
        )
