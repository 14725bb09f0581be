"""Choosing the layout that the options describe, and reading a class with it."""

from typing import Any

import numpy as np

from knownscore import progress
from knownscore.errors import InputError, counted, quote
from knownscore.model.exam import parse_exam
from knownscore.options import ReadingOptions, flag
from knownscore.reading.layouts.answers import read_answers
from knownscore.reading.layouts.totals import read_totals
from knownscore.reading.sitting import Sitting

BLANKS_CHOICE = (
    "  --blanks wrong   a blank is a wrong answer: use it if examinees were free to guess\n"
    "  --blanks skip    only attempted items are scored: use it if they were told not to guess"
)


def read_sitting(data: Any, options: ReadingOptions) -> Sitting:
    progress.begin("Reading")
    _check_options(options)
    if "key" in options:
        sitting = read_answers(data, options)
    elif "items" in options or "mix" in options:
        sitting = read_totals(data, options, parse_exam(options))
    else:
        raise InputError(
            "Describe the test, as in --items 40 --choices 4, or give its answer key with --key."
        )
    if "blanks" not in options:
        _refuse_blanks(sitting)
    return sitting


def _check_options(options: ReadingOptions) -> None:
    if (blanks := options.get("blanks")) not in (None, "wrong", "skip"):
        raise InputError(f"--blanks can't be {quote(blanks)}. Choose one:\n{BLANKS_CHOICE}")
    if "key" in options:
        for name in ("column", "blank_column", "out_of", "guess", "mix"):
            if name in options:
                raise InputError(f"{flag(name)} is for a file of totals. Leave it out with --key.")
    elif "original_key" in options:
        raise InputError("--original-key needs the corrected key too. Give that with --key.")
    elif "blank_column" not in options and (blanks == "skip" or options.get("blank_code")):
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
