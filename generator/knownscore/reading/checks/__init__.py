"""The checks that stop a run where a file contradicts how it was read.

Each takes a `Reading`, and yields every contradiction that it finds with the way through.
"""

from collections.abc import Callable, Iterator

from knownscore.errors import InputError, quote
from knownscore.options import ReadingOptions
from knownscore.reading.cells import markers
from knownscore.reading.checks.key_fit import key_misfit, unused_choice
from knownscore.reading.checks.low_scores import at_chance, zero_absent
from knownscore.reading.checks.maximum import maximum
from knownscore.reading.checks.odd_row import odd_row
from knownscore.reading.checks.points import amended, weights
from knownscore.reading.checks.reading import Reading

CHECKS: dict[str, Callable[[Reading], Iterator[InputError]]] = {
    "odd-row": odd_row,
    "weights": weights,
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
    """Stop with all the evidence at once, so that --accept hides nothing that wasn't shown."""
    overridden = accepted(reading.options)
    found = {name: list(check(reading)) for name, check in CHECKS.items() if name not in overridden}
    if reading.column and found.get("weights"):  # no maximum makes a count of unequal points
        found.pop("maximum", None)
    lines = []
    for name, errors in found.items():
        evidence = " ".join(error.args[0] for error in errors)
        if errors and "--accept" not in evidence:
            evidence += f" If the file is right as it was read, add --accept {name}."
        if errors:
            lines.append(f"Check “{name}”: {evidence}")
    if lines:
        first = next(error for errors in found.values() for error in errors)
        raise InputError("\n".join(lines), row=first.row, column=first.column) from None
