"""Part of a file, drawn as a spreadsheet shows it, so that a user can say what is where."""

from collections.abc import Callable, Sequence

import numpy as np

from knownscore.reading.cells import Integers

WIDTH = 100  # characters to a line
NARROW, WIDE = 13, 26  # characters to a cell: any, and one in a column that the stop is about
GAP, SKIPPED = "  ", "…"


def letter(number: int) -> str:
    """A column's letter, with 0 for A."""
    from xlsxwriter.utility import xl_col_to_name

    return str(xl_col_to_name(number))


def draw(
    numbers: Integers,
    cells: Callable[[int], Sequence[str]],
    letters: Sequence[int],
    rows: Sequence[int],
    places: Sequence[int] = (),
) -> str:
    """The first and last of the filled rows and columns, and those that a stop is about.

    `numbers` are the filled rows, in order, and `cells` gives any of them.
    """
    from rich.cells import cell_len, set_cell_size

    shown = _rows_to_show(numbers, rows)
    table = [cells(int(numbers[at])) for at in shown]
    # A data frame's header is row 0, which has no number.
    margin = _with_gaps(["", *(str(numbers[at] or "") for at in shown)], shown, SKIPPED)
    widest = max(map(len, margin))
    room, drawn = WIDTH - widest - len(GAP), {}
    for place in _columns_by_interest(len(letters), places):
        texts = [letter(letters[place]), *(_on_one_line(row[place]) for row in table)]
        width = min(
            max(map(cell_len, texts)),
            WIDE if place in ([*places[:1], *places[-1:]] or [0]) else NARROW,
        )
        room -= width + len(GAP)
        if room < 2 * len(GAP + SKIPPED):
            break
        texts = [
            t if cell_len(t) <= width else set_cell_size(t, width - 1) + SKIPPED for t in texts
        ]
        drawn[place] = [set_cell_size(text, width) for text in _with_gaps(texts, shown, "")]
    columns = [[text.rjust(widest) for text in margin]]
    for place in range(len(letters)):
        if place in drawn:
            columns.append(drawn[place])
        elif place == 0 or place - 1 in drawn:
            columns.append(["" if text == SKIPPED else SKIPPED for text in margin])
    return "\n".join((GAP + GAP.join(line)).rstrip() for line in zip(*columns, strict=True))


def _rows_to_show(numbers: Integers, rows: Sequence[int]) -> list[int]:
    """Places among the numbers: both ends, and the rows of interest with their neighbours."""
    about = np.searchsorted(numbers, [*rows[:6], *rows[-1:]]).tolist()
    near = {at + step for at in about for step in (-1, 0, 1)}
    chosen = near | {0, 1, len(numbers) - 2, len(numbers) - 1}
    chosen |= {at + 1 for at in chosen if at + 2 in chosen}  # one row is as short as its dots
    return sorted(at for at in chosen if 0 <= at < len(numbers))


def _columns_by_interest(count: int, places: Sequence[int]) -> list[int]:
    first, last = range(min(count, 2)), range(max(count - 2, 0), count)
    beside = [place + step for place in places[:1] for step in (-1, 1)]
    ends = [*places[:1], *places[-1:], 0, count - 1]
    wanted = [*ends, *first, *places[1:5], *beside, *last, *range(count)]
    return [place for place in dict.fromkeys(wanted) if 0 <= place < count]


def _with_gaps(texts: list[str], shown: list[int], gap: str) -> list[str]:
    """A column's letter and cells, with a line wherever rows are skipped."""
    lines = texts[:1]
    for text, at in zip(texts[1:], shown, strict=True):
        lines += [text] if at == 0 or at - 1 in shown else [gap, text]
    return lines


def _on_one_line(text: str) -> str:
    """The start of a cell, without anything that a terminal would act on."""
    return "".join(c if c.isprintable() else " " for c in text[: 2 * WIDE])
