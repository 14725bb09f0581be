"""The checks that stop a run where a file contradicts how it was read.

Each takes a `Reading`, and yields every contradiction that it finds with the way through.
"""

from collections.abc import Callable, Iterator

from knownscore.errors import InputError, quote
from knownscore.options import ReadingOptions
from knownscore.reading.cells import markers
from knownscore.reading.checks.key_fit import key_misfit, letter_case, unused_choice
from knownscore.reading.checks.low_scores import at_chance, ungraded
from knownscore.reading.checks.maximum import maximum
from knownscore.reading.checks.odd_row import odd_row
from knownscore.reading.checks.points import amended, weights
from knownscore.reading.checks.reading import Reading
from knownscore.reading.checks.zero_absent import zero_absent

CHECKS: dict[str, Callable[[Reading], Iterator[InputError]]] = {
    "odd-row": odd_row,
    "weights": weights,
    "maximum": maximum,
    "amended": amended,
    "key-misfit": key_misfit,
    "unused-choice": unused_choice,
    "letter-case": letter_case,
    "at-chance": at_chance,
    "zero-absent": zero_absent,
    "ungraded": ungraded,
}
PAIRING_CHECKS = ("unmatched", "wrong-id")  # those of gradebook/doubts.py


def accepted(options: ReadingOptions) -> list[str]:
    names, given = [*CHECKS, "wrong-version", *PAIRING_CHECKS], markers(options.get("accept", ()))
    if unknown := sorted(given - set(names)):
        raise InputError(
            f"There is no check {quote(unknown[0])} for --accept. The checks are "
            f"{', '.join(names)}.",
            option="accept",
        )
    return [name for name in names if name in given]


def run_checks(reading: Reading) -> None:
    """Stop with all the evidence at once, so that --accept hides nothing that wasn't shown."""
    overridden = accepted(reading.options)
    found: dict[str, list[InputError]] = {}
    for name, check in CHECKS.items():
        if name not in overridden and (errors := list(check(reading))):
            found[name] = errors
        if "odd-row" in found:  # while a row may be nobody's, the other checks would mislead
            break
    if reading.column and "weights" in found:  # no maximum makes a count of unequal points
        found.pop("maximum", None)
    if not found:
        return
    lines = [f"Check “{name}”: {' '.join(e.message for e in found[name])}" for name in found]
    if "odd-row" not in found:  # there, --rows serves either way
        # This is no option to paste, since on a file that is wrong it gives wrong scores.
        lines.append("If the file is right as it was read, give the check's name to --accept.")
    first = next(iter(found.values()))[0]
    raise InputError(
        "\n".join(lines),
        option=first.option,
        row=first.row,
        column=first.column,
        excerpt=first.excerpt,
    ) from None
