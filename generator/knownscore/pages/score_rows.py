"""Rows of a score table as people read them, on a card or in a terminal."""

from knownscore.model.columns import Columns
from knownscore.model.settings import Settings
from knownscore.pages import wording
from knownscore.pages.document import Table


def score_table(columns: Columns, settings: Settings) -> Table:
    """`columns` are in the shown form. A row without a score has empty cells."""
    shown = {
        "Right": columns["n_correct"],
        "Blank": columns.get("n_blank"),
        "Known": columns["known"],
        f"{wording.level(settings)}\ninterval": [
            None if low is None else wording.span(low, high)
            for low, high in zip(columns["known_low"], columns["known_high"], strict=True)
        ],
        "Classical\nscore": [each and wording.signed(each) for each in columns["formula_score"]],
        "Knew\nenough": columns.get("p_meets_standard"),
    }
    present = {name: cells for name, cells in shown.items() if cells is not None}
    rows = zip(*present.values(), strict=True)
    return Table(list(present), [["" if c is None else str(c) for c in row] for row in rows])


def widened(table: Table, before: dict[str, list[str]], after: dict[str, list[str]]) -> Table:
    """The table with columns of text on either side."""
    head = [*before, *table.head, *after]
    sides = list(zip(*before.values(), *after.values(), table.rows, strict=True))
    rows = [[*side[: len(before)], *side[-1], *side[len(before) : -1]] for side in sides]
    words = frozenset({*range(len(before)), *range(len(head) - len(after), len(head))})
    return Table(head, rows, words, len(before) + table.head.index("Known"))
