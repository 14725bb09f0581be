"""Which of a file's first rows names its columns."""

from collections.abc import Callable, Sequence

from knownscore.scoring.cells import parse_value, statuses, tidy

SEARCH_ROWS = 60

Top = list[list[str]]
# Does a row hold the names that the caller is looking for?
Recognises = Callable[[Sequence[str]], bool]


def find_header(top: Top, recognises: Recognises) -> int:
    """The first row with the names looked for and scores under them.

    A title, details of the export or a row of group names can stand above it. A second table can
    stand below, so a later row never wins over one that has examinees.
    """
    filled = [sum(map(bool, row)) for row in top]
    first = next((i for i, count in enumerate(filled) if count > max(filled) / 2), 0)
    known = [i for i, row in enumerate(top) if recognises(row)]
    for row, following in zip(known, [*known[1:], len(top)], strict=False):
        is_title = filled[row] == 1 and row < first
        if not is_title and has_scores(top[row], top[row + 1 : following + 1], recognises):
            numbered = sum(any(map(parse_value, cells)) for cells in top[first + 1 : row])
            is_second_table = numbered > 2 and filled[first] >= filled[row] - 1 > 1
            return first if is_second_table else row
    return next((i for i in known if i >= first and not any(map(parse_value, top[i]))), first)


def has_scores(names: list[str], below: Top, recognises: Recognises) -> bool:
    """Where no one name is enough, as with answers, having the names is."""
    places = [place for place, name in enumerate(names) if recognises([name])]
    cells = (row[place] for row in below for place in places if row[place])
    return not places or any(parse_value(cell) or tidy(cell) in statuses(()) for cell in cells)
