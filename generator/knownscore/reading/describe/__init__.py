"""From cells and options to a `Layout`. Each decision has one candidate, or the run stops."""

from dataclasses import replace
from typing import Any

from knownscore.errors import InputError
from knownscore.options import ReadingOptions
from knownscore.reading.describe import answers, columns
from knownscore.reading.describe.rows import rows_left_out
from knownscore.reading.describe.table import find_table
from knownscore.reading.key_file import KeyFile
from knownscore.reading.layout import Layout
from knownscore.reading.roster import Roster
from knownscore.reading.sheet import Sheet


def describe(data: Any, options: ReadingOptions, key: KeyFile | None) -> tuple[Sheet, Layout]:
    """The table that the file holds, and where everything is in it."""
    wanted = answers.wanted(key, options) if key else columns.wanted(options)
    sheet, header, other_sheets, titles = find_table(data, options, wanted)
    items: dict[str, int] = {}
    if key:
        scores, items = answers.answer_columns(sheet, key, options)
    elif "marks" in options:
        scores = columns.listed_columns(sheet, options["marks"], "--marks")
    else:
        scores = [columns.score_column(sheet, options)]
    ids, names = columns.who_is_who(sheet, scores, options)
    layout = Layout(
        header,
        other_sheets,
        scores,
        ids,
        names,
        items,
        version=answers.version_column(sheet, scores, key, options) if key else None,
        lengths=columns.beside(sheet, scores, options.get("items_column"), "--items-column"),
        blanks=columns.beside(sheet, scores, options.get("blank_column"), "--blank-column"),
        key_source=key.found.source if key else "",
    )
    # --rows has named the examinees already.
    left_out = {} if "rows" in options else rows_left_out(Roster(sheet, layout), key, options)
    if len(left_out) == len(sheet):
        raise InputError(
            "The file has no examinees in it. Export it again, or name their rows with --rows. If "
            "the key is one row among the answers, write KEY for its name."
        )
    return sheet, replace(layout, left_out=titles | left_out)
