"""Telling examinees from the other rows of a gradebook. In doubt, a row is an examinee."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cached_property

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from knownscore.errors import InputError, quote
from knownscore.scoring.cells import NOTHING, Status, parse_value, tidy
from knownscore.scoring.headings import says_maximum, words
from knownscore.scoring.sheet import Sheet

TOP_ROWS, BOTTOM_ROWS, MOST_SUSPECTS = 4, 12, 2_000

_SCOPE = r"((overall|class|group|course|section|grand) )?"
# Labels that are nobody's name.
_SUMMARY = re.compile(
    rf"{_SCOPE}(averages?|avg|moyenne|durchschnitt|mittelwert|promedio|gemiddelde|median|totals?"
    r"|subtotal|summe|minimum|maximum|standard deviation|std ?dev|stdev|highest|lowest)"
    r"( scores?| grade)?|(overall|class|group|course) mean|mean score"
)
# Labels that can be names too, with the figure that such a row would hold.
_STATISTICS: dict[str, Callable[[NDArray[np.float64]], Sequence[float]]] = {
    "mean|media|média|average|avg": lambda x: [x.mean()],
    "median": lambda x: [float(np.median(x))],
    "min|minimum|low|lowest": lambda x: [x.min()],
    "max|maximum|high|highest": lambda x: [x.max()],
    "sum|totals?": lambda x: [x.sum()],
    "count|n": lambda x: [len(x)],
    "sd|std": lambda x: [x.std(), x.std(ddof=len(x) > 1)],
}
_NAMES = ("min", "max", "low", "high")
_HINT = r"(?i)average|total|possible|mean|moyenne|schnitt|promedio|gemiddelde|^\s*key\s*$"


class Rows:
    """A sheet's rows, seen through the columns that are not scores."""

    def __init__(self, sheet: Sheet, scores: Sequence[int]) -> None:
        self.sheet, self.scores = sheet, scores
        self._others = sorted(set(range(len(sheet.names))) - set(scores))
        self._ids = [place for place in sheet.id_places if place in self._others]
        named = [place for place in self._others if place in sheet.id_places + sheet.name_places]
        self._identity = named or self._others[:1]

    def text(self, row: int, place: int) -> str:
        return str(self.sheet.columns[place][row].as_py()).strip()

    def identity(self, row: int) -> list[str]:
        return [text for place in self._identity if (text := self.text(row, place))]

    def label(self, row: int) -> str:
        """The one text that heads a row. An examinee with an id or a second name has two."""
        texts = {self.text(row, place) for place in (*self._identity, *self._others[:1])}
        wordy = [text for text in texts if tidy(text) not in NOTHING]
        if not wordy:  # the label may stand in any column
            wordy = [t for p in self._others if (t := self.text(row, p)) and not parse_value(t)]
        return wordy[0] if len(wordy) == 1 else ""

    @cached_property
    def has_identity(self) -> bool:
        return bool(self._identity)

    def lacks_id(self, row: int) -> bool:
        """Do examinees have ids, while this row has none, or a word among numbers?"""
        middle = len(self.sheet) // 2

        def has_id(at: int) -> bool:
            return any(re.search(r"[\d@]", self.text(at, place)) for place in self._ids)

        return not has_id(row) and (has_id(middle) or has_id(max(middle - 1, 0)))

    def is_ruling(self, row: int) -> bool:
        """Nothing but dashes or the like, as under a header or around pasted text."""
        return self.sheet.frame is None and not "".join(self.sheet.cells(row)).strip("-=_`~*|:+ ")

    def suspects(self) -> list[int]:
        """The rows worth a closer look: both ends, and any that mention a summary."""
        height = len(self.sheet)
        found = {*range(min(TOP_ROWS, height)), *range(max(height - BOTTOM_ROWS, 0), height)}
        for place in {*self._identity[:3], *self._others[:1]}:
            column = self.sheet.columns[place]
            if not pc.all(pc.ascii_is_decimal(column)).as_py():
                hinted = pc.indices_nonzero(pc.match_substring_regex(column, _HINT))
                found.update(hinted[:MOST_SUSPECTS].to_pylist())
        return sorted(found)


def set_aside(
    sheet: Sheet, scores: Sequence[int], statuses: dict[str, Status], *, totals: bool
) -> tuple[Sheet, Decimal | None]:
    """The examinees' rows, and the maximum if another row states one."""
    rows, maximum = Rows(sheet, scores), None
    reasons: dict[int, str] = {}
    for row in rows.suspects():
        label, score = rows.label(row), rows.text(row, scores[0])
        value = parse_value(score)
        if not label and rows.lacks_id(row):  # other cells can hold remarks: "(read only)"
            label = next(filter(says_maximum, rows.identity(row)), "")
        if says_maximum(label):
            reasons[row] = quote(label)
            maximum = value.points if value else maximum
        elif _SUMMARY.fullmatch(words(label)) and (rows.lacks_id(row) or " " in words(label)):
            reasons[row] = quote(label)
        elif score == sheet.names[scores[0]] and sheet.cells(row) == sheet.names:
            reasons[row] = "the header again"
        elif rows.has_identity and not value and rows.is_ruling(row):
            reasons[row] = "only punctuation"
        elif row == len(reasons) and rows.has_identity and not rows.identity(row):
            is_answer = not totals and len(score) < 3
            if score and not value and tidy(score) not in statuses and not is_answer:
                reasons[row] = f"{quote(score)}, under the header"
    if totals:
        reasons |= _summaries(rows, reasons)
    if len(reasons) == len(sheet):
        raise InputError(f"{quote(sheet.origin.name)} has no examinees in it. Export it again.")
    return sheet.without(reasons), maximum


def _summaries(rows: Rows, known: dict[int, str]) -> dict[int, str]:
    """The last rows, where each holds the very statistic that its label names."""
    sheet, place = rows.sheet, rows.scores[0]
    labels: dict[int, str] = {}
    for row in range(len(sheet) - 1, max(len(sheet) - BOTTOM_ROWS, 0), -1):
        label = words(rows.label(row))
        if rows.has_identity and not rows.identity(row) and not label:
            label = "mean"
        if not (row in known or any(re.fullmatch(name, label) for name in _STATISTICS)):
            break
        labels[row] = label
    if labels.keys() <= known.keys():
        return {}
    distinct = sheet.distinct(place)
    values = [parse_value(text) for text in distinct.texts]
    points = distinct.spread((value.points if value else np.nan for value in values), float)
    points[list(known)] = np.nan
    # The summaries start at the first row that fits all above it. Min and Max are common names,
    # and their bearers can have the lowest or highest score, so those rows need more than a fit.
    for start in sorted(labels):
        block = [row for row in labels if row >= start and row not in known]
        if block and all(_holds(rows.text(r, place), labels[r], points[:start]) for r in block):
            has_gap = sheet.rows[start] - sheet.rows[start - 1] > 1
            sure = [r for r in labels if r >= start and labels[r] not in _NAMES]
            is_clear = has_gap or start in sure or (sure and rows.lacks_id(start))
            if is_clear:
                return {r: quote(rows.label(r)) if rows.label(r) else "the mean" for r in block}
            if sure:
                raise InputError(
                    f"Row {sheet.rows[start]}, {quote(rows.label(start))}, could be an examinee or "
                    "a summary. Put an empty row above the summary rows, or delete them."
                )
    return {}


def _holds(text: str, label: str, points: NDArray[np.float64]) -> bool:
    value, present = parse_value(text), points[~np.isnan(points)]
    if value is None or not len(present):
        return False
    tolerance = max(0.5 * 10.0 ** int(value.points.as_tuple().exponent), 1e-9) * (1 + 1e-9)
    statistic = next(each for name, each in _STATISTICS.items() if re.fullmatch(name, label))
    figures = [*statistic(present), *statistic(np.nan_to_num(points))]  # absent may count as 0
    return any(abs(figure - float(value.points)) <= tolerance for figure in figures)
