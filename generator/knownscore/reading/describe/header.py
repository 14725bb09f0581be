"""Which row is the header. Rows are judged by the columns that hold results, never on their own."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from knownscore.reading.cells import is_no_result, parse_value, reads_as_paper, statuses, tidy
from knownscore.reading.headings import numbers_items, says_who, shape
from knownscore.reading.sheet import spanning_rows

FEWEST_IN_A_TABLE = 3  # rows of numbers; fewer can be the details of an export

Top = list[list[str]]  # the first rows of a file


class Wanted(NamedTuple):
    """How to know the header, and a result, for what is being read."""

    has_names: Callable[[Sequence[str]], bool]
    is_result: Callable[[str], bool]  # could this cell be a score, a mark or an answer?


def named_header(top: Top, wanted: Wanted) -> int | None:
    """The row that has the names looked for, and scores under them before any other such row."""
    spanning = spanning_rows(top) or [0]
    named = [row for row, cells in enumerate(top) if wanted.has_names(cells)]
    for row, following in zip(named, [*named[1:], len(top)], strict=False):
        is_title = sum(map(bool, top[row])) == 1 and row < spanning[0]
        if is_title or not _has_scores(top[row], top[row + 1 : following + 1], wanted):
            continue
        above = [top[each] for each in spanning[1:] if each < row]
        is_second_table = sum(any(map(parse_value, cells)) for cells in above) >= FEWEST_IN_A_TABLE
        return None if is_second_table and not _is_wider(top[row], above) else row
    return None


def _is_wider(row: list[str], others: Top) -> bool:
    return sum(map(bool, row)) > max(sum(map(bool, each)) for each in others)


def _has_scores(names: list[str], below: Top, wanted: Wanted) -> bool:
    """Is there a score under the name looked for? The names of many items need none."""
    places = [place for place, name in enumerate(names) if wanted.has_names([name])]
    cells = [row[place] for row in below for place in places if row[place]]
    return not places or any(parse_value(cell) or tidy(cell) in statuses(()) for cell in cells)


class Unnamed:
    """The first rows of a file in which none has the names looked for."""

    def __init__(self, top: Top, wanted: Wanted) -> None:
        self.top, is_result = top, wanted.is_result
        columns = list(zip(*top, strict=True))
        self.results = [at for at, cells in enumerate(columns) if reads_as_paper(cells, is_result)]
        self.papers = [
            row
            for row, cells in enumerate(top)
            if reads_as_paper((cells[place] for place in self.results), is_result)
        ]

    def headers(self) -> list[int]:
        """The rows that can be the header: by a heading for ids or names, or else by shape."""
        rows = [row for row in range(len(self.top)) if self._can_head(row)]
        if not self.papers:  # there is nothing to score, and the columns will say why
            return ([row for row in rows if self.says_who(row)] or spanning_rows(self.top))[:1]
        rows = [row for row in rows if row < self.papers[-1]]
        headed = [row for row in rows if self.says_who(row) and self._heads_labels(row)]
        rows = headed or [row for row in rows if self._heads_results(row) or self._heads_ids(row)]
        if not rows:
            return []
        # A header that comes again further down is no rival, and nor is a row of topics.
        first_paper = next(paper for paper in self.papers if paper > rows[0])
        rows = [row for row in rows if row < first_paper]
        return [row for row in rows if self._heads_labels(row)] or rows

    def header_above(self, first: int) -> int | None:
        """The header for the examinees that --rows names, from this row on."""
        rows = [row for row in range(min(first, len(self.top))) if any(self.top[row])]
        headings = [row for row in rows if self._can_head(row)]
        headed = [row for row in headings if self.says_who(row) and self._heads_labels(row)]
        if found := headed or [row for row in self.headers() if row < first]:
            return found[-1]
        # The user has left these rows out, so one can be the header though it isn't certain.
        spanning = [row for row in spanning_rows(self.top) if row < first]
        named = [row for row in spanning if self.says_who(row)]
        beside = [row for row in headings if self._heads_labels(row)]
        return next(iter(named or beside[::-1] or spanning or rows), None)

    def _can_head(self, row: int) -> bool:
        """Is the row filled, and no examinee's by its results or its id?"""
        cells = self.top[row]
        if row in self.papers:  # but items that are named by numbers look like results
            return (numbers_items(cells) or self.says_who(row)) and self._heads_ids(row)
        return any(cells) and not any({shape(cells[at])} == own for at, own in self._ids.items())

    def says_who(self, row: int) -> bool:
        return any(map(says_who, self.top[row]))

    def _heads_results(self, row: int) -> bool:
        cells = [self.top[row][place] for place in self.results]
        return 2 * sum(not is_no_result(cell) for cell in cells) > len(cells)

    def _heads_labels(self, row: int) -> bool:
        """Does the row fill most of the other columns that the papers fill? A title doesn't."""
        return 2 * sum(bool(self.top[row][at]) for at in self._labels) > len(self._labels) - 1

    def _heads_ids(self, row: int) -> bool:
        """Does it have a word over each column in which every paper below has a digit?"""
        below = [self.top[paper] for paper in self.papers if paper > row]
        columns = enumerate(zip(*below, strict=True))
        places = [at for at, cells in columns if all(re.search(r"\d", cell) for cell in cells)]
        words = [tidy(self.top[row][at]) for at in places if at not in self.results or at == 0]
        is_word = (not is_no_result(word) and not re.search(r"\d", word) for word in words)
        return bool(words) and all(is_word) and self._heads_labels(row)

    @cached_property
    def _labels(self) -> list[int]:
        """The columns beside the results that most papers fill, such as names."""
        columns = enumerate(zip(*(self.top[row] for row in self.papers), strict=True))
        results = set(self.results)
        return [at for at, own in columns if at not in results and 2 * own.count("") < len(own)]

    @cached_property
    def _ids(self) -> dict[int, set[str]]:
        """The columns of labels that hold numbers, with the shapes of their cells."""
        shapes = {at: {shape(self.top[row][at]) for row in self.papers} for at in self._labels}
        return {at: own for at, own in shapes.items() if all("#" in each for each in own)}


def has_second_line(top: Top, row: int) -> bool:
    """Does the next row continue this one as a header, as `Part A` and `Total` under `Score`?"""
    if row >= len(top) - 2:
        return False
    pairs = [pair for pair in zip(top[row], top[row + 1], strict=True) if any(pair)]
    is_text = not any(parse_value(low) or tidy(low) in statuses(()) for _, low in pairs if low)
    spans = any(lower and not upper for upper, lower in pairs)
    return is_text and spans and bool(pairs[0][0]) and pairs[0][1] in ("", pairs[0][0])


def header_lines(top: Top, header: int, wanted: Wanted) -> tuple[int, int, list[str]]:
    """A header's first and last row, and its names."""
    if header and has_second_line(top, header - 1) and sum(map(bool, top[header - 1])) > 1:
        lines = zip(top[header - 1], top[header], strict=True)
        return header - 1, header, [lower or upper for upper, lower in lines]
    if not has_second_line(top, header) or any(map(wanted.is_result, top[header + 1])):
        return header, header, _with_headings_above(top, header)
    names, span = [], ""
    for upper, lower in zip(top[header], top[header + 1], strict=True):
        span = upper or span
        names.append(f"{span} {lower}".strip() if lower and lower != upper else upper)
    return header, header + 1, names


def _with_headings_above(top: Top, header: int) -> list[str]:
    """A header's names. If it names only the items, a row above it can head the ids and names."""
    for row in reversed([row for row in spanning_rows(top) if row < header]):
        pairs = list(zip(top[row], top[header], strict=True))
        under_who = [lower for upper, lower in pairs if says_who(upper)]
        if under_who and not any(under_who):
            return [lower or upper for upper, lower in pairs]
    return top[header]
