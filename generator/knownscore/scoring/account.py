"""The short account of what was read, for the person who must answer for the scores."""

from collections.abc import Iterable

import numpy as np

from knownscore.errors import counted, listing
from knownscore.scoring.cells import Integers, Status
from knownscore.scoring.people import repeated_ids
from knownscore.scoring.sheet import Sheet


def status_counts(status: Integers) -> str:
    counts = np.bincount(status)
    parts = (f"{count:,} {Status(i).name}" for i, count in enumerate(counts) if count or not i)
    return f"{counted(len(status), 'examinee')}: {', '.join(parts)}."


def sheet_notes(sheet: Sheet) -> Iterable[str]:
    if sheet.set_aside:
        rows = (f"row {row} ({reason})" for row, reason in sheet.set_aside)
        yield f"Set aside as not people: {listing(rows, 8)}."
    if repeated := repeated_ids(sheet):
        yield repeated
