"""`odd-row`: a row that would be scored, but may be nobody's, by its label or its shape."""

from collections.abc import Iterable, Iterator

from knownscore.errors import InputError, listing, quote, spans
from knownscore.reading.checks import row_shapes, summary_rows
from knownscore.reading.checks.reading import Reading
from knownscore.reading.describe.rows import label_of
from knownscore.reading.roster import Roster
from knownscore.reading.sheet import NAME_THE_ROWS

MOST_LABELS = 12  # in one stop; of more rows, it gives just the numbers
MOST_RANGES = 200  # of rows; more than these are mended in the file, and not with --rows


def odd_row(reading: Reading) -> Iterator[InputError]:
    if "rows" in reading.options or not (odd := _doubtful_rows(reading)):
        return
    roster, sheet = reading.roster, reading.roster.sheet
    evidence = []
    for why in dict.fromkeys(odd[row] for row in sorted(odd)):
        rows = [row for row in sorted(odd) if odd[row] == why]
        if len(odd) <= MOST_LABELS:
            evidence.append(f"Row {', '.join(_named(roster, row) for row in rows)}: {why}.")
        else:
            evidence.append(f"Row {_ranges(sheet.rows[rows].tolist())}: {why}.")
    # With --rows, nothing is set aside any more, so the user needs these numbers too.
    if aside := sorted(row for row in roster.layout.left_out if row > (sheet.header or 0)):
        evidence.append(f"Row {_ranges(aside)}: no examinee in any case.")
    yield sheet.stop(
        f"It isn't clear which rows are the examinees. {' '.join(evidence)} {NAME_THE_ROWS} To "
        "leave out a row amid them, give two such ranges with a comma between.",
        rows=sheet.rows[sorted(odd)].tolist(),
    )


def _doubtful_rows(reading: Reading) -> dict[int, str]:
    """Each with the first reason that is found. `setAside` in templates/odd_rows.js is the twin."""
    # In a union of two dictionaries, the reason on the right wins.
    odd = dict(summary_rows.statistics(reading)) | dict(summary_rows.labelled(reading))
    odd = dict(summary_rows.beside_a_summary(reading, odd)) | odd
    for rule in (
        summary_rows.scanned_keys,
        row_shapes.nameless,
        row_shapes.unlike_the_ids,
        row_shapes.bare_rows,
        row_shapes.set_apart,
        row_shapes.unlike_the_answers,
    ):
        odd = dict(rule(reading)) | odd
    return dict(summary_rows.repeated_labels(reading, odd)) | odd


def _named(roster: Roster, row: int) -> str:
    label = label_of(roster, row) or roster.name(row)
    return f"{roster.sheet.rows[row]}" + (f" ({quote(label, 30)})" if label else "")


def _ranges(numbers: Iterable[int]) -> str:
    """`3, 12-14`, as --rows takes them."""
    return listing(spans(numbers, "-"), MOST_RANGES)
