"""The three steps in turn: describe the file, read it so, and check what was read."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from knownscore import limits, progress
from knownscore.errors import InputError, counted, quote
from knownscore.model.exam import parse_exam
from knownscore.options import CLASHES, NEED_A_KEY, ReadingOptions, flag
from knownscore.reading.cells import Flags, Status
from knownscore.reading.checks import run_checks
from knownscore.reading.checks.odd_answers import refuse_odd_answers
from knownscore.reading.checks.reading import Reading
from knownscore.reading.describe import describe
from knownscore.reading.follow.answers import read_answers
from knownscore.reading.follow.marks import read_marks
from knownscore.reading.follow.score_column import ScoreColumn
from knownscore.reading.follow.totals import read_own_lengths, read_totals
from knownscore.reading.key_file import KeyFile, read_keys
from knownscore.reading.layout import Kind
from knownscore.reading.roster import Roster
from knownscore.reading.sheet import Sheet
from knownscore.reading.sitting import Sitting

BLANKS_CHOICE = (
    "  --blanks wrong   a blank is a wrong answer: use it if examinees were free to guess\n"
    "  --blanks skip    only attempted items are scored: use it if they were told not to guess"
)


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
    _check_options(options)
    kind = Kind.answers if "key" in options else Kind.marks if "marks" in options else Kind.totals
    key = read_keys(data, options) if kind is Kind.answers else None
    reading = Reading(_examinees(data, kind, options, key), options, key)
    with _showing(reading.roster.sheet):
        if kind is Kind.totals:
            items = None if "items_column" in options else parse_exam(options).items
            column = ScoreColumn.of(reading.roster, options, items or limits.ITEMS.most)
            reading = replace(reading, column=column, items=items)
        try:
            sitting = _follow(reading)
        except InputError:
            run_checks(reading)  # a summary row or another maximum may be why a cell can't be read
            raise
        run_checks(replace(reading, sitting=sitting))
    if "blanks" not in options:
        _refuse_blanks(sitting)
    return sitting


def read_points(data: Any, options: ReadingOptions) -> Points:
    roster = _examinees(data, Kind.points, options, None)
    with _showing(roster.sheet):
        column = ScoreColumn.of(roster, options, 0)
        run_checks(Reading(roster, options, column=column))
        points, scored = column.distinct.read(column.points), column.status == Status.scored
    values = column.distinct.spread((each or 0 for each in points), float)[scored]
    present = [each for each in points if each is not None] or [Decimal(0)]
    account = column.account(min(present), max(present)) + " points."
    return Points(roster, scored, values, column.maximum, account)


def _examinees(data: Any, kind: Kind, options: ReadingOptions, key: KeyFile | None) -> Roster:
    sheet, layout = describe(data, kind, options, key)
    if layout.left_out:
        sheet = sheet.examinees(~np.isin(sheet.rows, list(layout.left_out)))
    (limits.EXAMINEES_WITH_ANSWERS if kind.is_by_item else limits.EXAMINEES).check(len(sheet))
    return Roster(sheet, layout)


@contextmanager
def _showing(sheet: Sheet) -> Iterator[None]:
    """Draw the file in any error that names one of its rows or columns."""
    try:
        yield
    except InputError as error:
        places = [place for place, name in enumerate(sheet.names) if name == error.column]
        if not error.excerpt and (error.row or places):
            error.excerpt = sheet.excerpt([error.row] if error.row else [], places)
        raise


def _follow(reading: Reading) -> Sitting:
    if reading.key:
        sitting = read_answers(reading.roster, reading.key, reading.options)
        refuse_odd_answers(sitting)
        return sitting
    if not reading.column:
        return read_marks(reading.roster, reading.options)
    if reading.roster.layout.lengths is not None:
        return read_own_lengths(reading.column, reading.options)
    return read_totals(reading.column, reading.options)


def _check_options(options: ReadingOptions) -> None:
    chosen = next((name for name in CLASHES if name in options), None)
    if chosen is None:
        raise InputError(
            "Describe the test with --items and --choices, or give its answer key with --key."
        )
    if clash := [name for name in CLASHES[chosen] if name in options]:
        message = f"{flag(clash[0])} doesn't go with {flag(chosen)}. Leave it out."
        raise InputError(message, option=clash[0])
    if (blanks := options.get("blanks")) not in (None, "wrong", "skip"):
        message = f"--blanks can't be {quote(blanks)}. Choose one:\n{BLANKS_CHOICE}"
        raise InputError(message, option="blanks")
    for name in NEED_A_KEY:
        if name in options and "key" not in options:
            raise InputError(f"{flag(name)} needs the key too. Give that with --key.", option=name)
    shows_blanks = options.keys() & {"key", "marks", "blank_column"}
    if not shows_blanks and (blanks == "skip" or options.get("blank_code")):
        raise InputError(
            "Totals alone don't show blanks. Name the column that counts them with "
            "--blank-column, or score the answers with --key.",
            option="blanks" if blanks == "skip" else "blank_code",
        )


def _refuse_blanks(sitting: Sitting) -> None:
    has_blanks = np.zeros(len(sitting.sheet), bool)
    for part in chain(sitting.parts, *sitting.originals):
        for counts in part.blank or []:
            has_blanks[part.rows] |= counts > 0
    if len(rows := sitting.sheet.rows[has_blanks & sitting.scored]):
        raise InputError(
            f"{counted(len(rows), 'examinee')} left items blank, the first in row {rows[0]}. "
            f"Say how blanks count:\n{BLANKS_CHOICE}",
            row=rows[0],
        )
