"""Nobody is lost: whichever rule would leave out a row that reads as a paper, the run stops."""

from collections.abc import Callable, Iterator

from knownscore.errors import listing
from knownscore.reading.cells import reads_as_paper
from knownscore.reading.describe.rows import LABELS, Aside, differences
from knownscore.reading.describe.table import Table
from knownscore.reading.headings import numbers_items, shape, words
from knownscore.reading.key_file import KeyFile
from knownscore.reading.labels import is_key_label
from knownscore.reading.roster import Roster
from knownscore.reading.sheet import NAME_THE_ROWS

Rows = Iterator[tuple[int, list[str]]]


def refuse_lost_papers(
    table: Table,
    roster: Roster,
    aside: dict[int, Aside],
    key: KeyFile | None,
    is_result: Callable[[str], bool],
) -> None:
    """Stop if a paper would be left out. `roster` still has the rows that are set aside."""
    sheet = roster.sheet
    examinees = [row for row in sheet.sample().tolist() if row not in aside]
    unexplained = [
        *_header_and_above(table, roster, key, examinees),
        *((int(sheet.rows[row]), sheet.cells(row)) for row in aside if aside[row].is_by_shape),
    ]
    if not unexplained:
        return
    # An answer in words that the key doesn't have is known by others who gave it too.
    has_text = key is not None and key.has_text
    given = {sheet.text(row, at) for at in roster.scores for row in examinees if has_text}
    lost = sorted(
        number
        for number, cells in unexplained
        if reads_as_paper((cells[at] for at in roster.scores), lambda c: is_result(c) or c in given)
    )
    if lost:
        raise sheet.stop(
            f"It isn't clear which rows are the examinees: row {listing(map(str, lost), 6)} could "
            f"be somebody's, but would be left out. {NAME_THE_ROWS}",
            rows=lost,
        )


def _header_and_above(
    table: Table, roster: Roster, key: KeyFile | None, examinees: list[int]
) -> Rows:
    """The header and the rows above it, but for those that a name or a label explains."""
    sheet = roster.sheet
    is_named = table.is_found_by_name or numbers_items(sheet.names) or roster.ids
    if sheet.header and not is_named:
        yield sheet.header, sheet.names
    for number, cells in sheet.outside:
        labels = [cells[place] for place in roster.others]
        is_labelled = any(words(each) in LABELS or is_key_label(each) for each in labels)
        if is_labelled or (key and differences(roster, cells, key) == []):
            continue
        # Above the names stand a test's details, unless a sort has moved the header down.
        if not table.is_found_by_name or _is_like_the_others(roster, number, cells, examinees):
            yield number, cells


def _is_like_the_others(
    roster: Roster, number: int, cells: list[str], examinees: list[int]
) -> bool:
    """Has a row above the header an id shaped like the examinees', or a name like theirs?"""
    for place in roster.own:
        shapes = {shape(roster.text(row, place)) for row in examinees}
        if "#" in shape(cells[place]) and shape(cells[place]) in shapes:
            return True
    if roster.layout.kind.is_by_item:
        return any(cells[place] for place in roster.own)
    if roster.ids or not roster.own:
        return False
    # A lone number may be a count of questions, but such details are usually set apart.
    from_here = [other for other, _ in roster.sheet.outside if other >= number]
    is_adjoining = number + len(from_here) == roster.sheet.header
    return is_adjoining and all(cells[place] for place in roster.own)
