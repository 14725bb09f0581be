"""The checks that stop a run where a file contradicts how it was read, in the order they run.

Each takes a `Reading` and gives its evidence and the way through, or None.
"""

from collections.abc import Callable

from knownscore.errors import InputError, quote
from knownscore.options import ReadingOptions
from knownscore.reading.cells import markers
from knownscore.reading.checks.amended import amended
from knownscore.reading.checks.key_fit import key_misfit, unused_choice
from knownscore.reading.checks.low_scores import at_chance, zero_absent
from knownscore.reading.checks.maximum import maximum
from knownscore.reading.checks.odd_row import odd_row
from knownscore.reading.checks.points import weights
from knownscore.reading.sitting import Reading

CHECKS: dict[str, Callable[[Reading], InputError | None]] = {
    "odd-row": odd_row,
    "weights": weights,  # before `maximum`, whose advice would rescale unequal points
    "maximum": maximum,
    "amended": amended,
    "key-misfit": key_misfit,
    "unused-choice": unused_choice,
    "at-chance": at_chance,
    "zero-absent": zero_absent,
}


def accepted(options: ReadingOptions) -> list[str]:
    names, given = [*CHECKS, "wrong-version"], markers(options.get("accept", ()))
    if unknown := sorted(given - set(names)):
        raise InputError(
            f"There is no check {quote(unknown[0])} for --accept. The checks are "
            f"{', '.join(names)}."
        )
    return [name for name in names if name in given]


def run_checks(reading: Reading) -> None:
    overridden = accepted(reading.options)
    for name, check in CHECKS.items():
        if name not in overridden and (found := check(reading)):
            way = (
                ""
                if "--accept" in found.args[0]
                else f" If the file is right as it was read, add --accept {name}."
            )
            raise InputError(
                f"Check “{name}”: {found.args[0]}{way}", row=found.row, column=found.column
            )
