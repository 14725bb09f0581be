"""From cells and options to a `Layout`. Each decision has one candidate, or the run stops."""

from dataclasses import replace
from typing import Any

from knownscore.options import ReadingOptions
from knownscore.reading.describe import answers, columns
from knownscore.reading.describe.guard import refuse_lost_papers
from knownscore.reading.describe.rows import rows_aside
from knownscore.reading.describe.table import find_table
from knownscore.reading.key_file import KeyFile
from knownscore.reading.layout import Kind, Layout
from knownscore.reading.roster import Roster
from knownscore.reading.sheet import NAME_THE_ROWS, Sheet, is_blank


def describe(
    data: Any, kind: Kind, options: ReadingOptions, key: KeyFile | None
) -> tuple[Sheet, Layout]:
    """The table that the file holds, and where everything is in it."""
    wanted = answers.wanted(key, options) if key else columns.wanted(kind, options)
    table = find_table(data, options, kind, wanted)
    sheet = table.sheet
    items: dict[str, int] = {}
    if key:
        scores, items = answers.answer_columns(sheet, key, options)
    elif kind is Kind.marks:
        scores = columns.listed_columns(sheet, options["marks"], "--marks")
    else:
        scores = [columns.score_column(sheet, options)]
    sheet, scores, items = _without_unused_columns(sheet, scores, items)
    ids, names = columns.who_is_who(sheet, scores, options)
    layout = Layout(
        kind,
        table.other_sheets,
        scores,
        ids,
        names,
        items,
        version=answers.version_column(sheet, scores, key, options) if key else None,
        lengths=columns.beside(sheet, scores, options.get("items_column"), "--items-column"),
        blanks=columns.beside(sheet, scores, options.get("blank_column"), "--blank-column"),
        key_source=key.found.source if key else "",
        left_out=table.titles,
    )
    if "rows" in options:  # the user has said who the examinees are
        return sheet, layout
    roster = Roster(sheet, layout)
    aside = rows_aside(roster, key, options)
    refuse_lost_papers(table, roster, aside, key, wanted.is_result)
    if len(aside) == len(sheet):
        raise sheet.stop(
            "The file seems to have no examinees. If the key is one row among the answers, write "
            f"KEY for its name. {NAME_THE_ROWS}"
        )
    left_out = {int(sheet.rows[row]): each.reason for row, each in aside.items()}
    return sheet, replace(layout, left_out=table.titles | left_out)


def _without_unused_columns(
    sheet: Sheet, scores: list[int], items: dict[str, int]
) -> tuple[Sheet, list[int], dict[str, int]]:
    """Drop a file's columns that have no heading and no cells, and turned out to be no items."""
    unheaded = {place for place, name in enumerate(sheet.names) if not name} - set(scores)
    unused = {place for place in unheaded if is_blank(sheet.columns[place]).all()}
    if not unused or sheet.frame is not None:
        return sheet, scores, items
    kept = [place for place in range(len(sheet.names)) if place not in unused]
    moved = {old: new for new, old in enumerate(kept)}
    items = {name: moved[place] for name, place in items.items()}
    return sheet.with_columns(kept), [moved[place] for place in scores], items
