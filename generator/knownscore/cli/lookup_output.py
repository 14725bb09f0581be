"""A few looked-up rows as text, through the standard library: Arrow would triple the wait."""

import csv
import io
from collections.abc import Sequence

from knownscore.model.exam import Exam
from knownscore.model.lookup import look_up
from knownscore.model.settings import Settings


def lookup_text(
    rights: Sequence[str],
    exam: Exam,
    settings: Settings,
    extension: str,
    *,
    exact: bool,
    rounded: bool,
) -> str:
    if extension == "txt":
        from knownscore.pages.screen import screen
        from knownscore.pages.terminal import blocks_text

        return blocks_text(
            screen([exam], [look_up(rights, exam, settings, "shown", exact)], settings)
        )
    columns = look_up(
        rights, exam, settings, "decimals" if rounded and extension == "csv" else "doubles", exact
    )
    rows = list(zip(*columns.values(), strict=True))
    if extension == "json":
        import json

        return json.dumps([dict(zip(columns, row, strict=True)) for row in rows], indent=2) + "\n"
    text = io.StringIO()
    cells = (
        [str(cell).lower() if isinstance(cell, bool) else cell for cell in row] for row in rows
    )
    csv.writer(text, lineterminator="\n").writerows([list(columns), *cells])
    return text.getvalue()
