"""Telling examinees from the other rows of a gradebook. In doubt, a row is an examinee."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cached_property
from statistics import multimode

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from knownscore.errors import InputError, quote
from knownscore.reading.cells import NOTHING, Status, parse_value, tidy
from knownscore.reading.headings import says_maximum, words
from knownscore.reading.sheet import Sheet, all_blank

Points = NDArray[np.float64]  # NaN for someone with no score

# For each statistic: labels that are nobody's name, labels that can be names too, and its values.
_STATISTICS: list[tuple[str, str, Callable[[Points], Sequence[float]]]] = [
    (
        "averages?|avg|moyenne|durchschnitt|mittelwert|promedio|gemiddelde|среднее|平均[分点]?|평균",
        "mean|m[eé]dia",
        lambda x: [x.mean()],
    ),
    ("median", "", lambda x: [float(np.median(x))]),
    ("minimum|lowest|最低[分点]", "min|low", lambda x: [x.min()]),
    ("maximum|highest|最高[分点]", "max|high", lambda x: [x.max()]),
    ("(sub)?totals?|summe|合[计計]", "sum", lambda x: [x.sum()]),
    ("", "range", lambda x: [np.ptp(x)]),
    ("", "mode", lambda x: multimode(x.tolist())),
    ("", "count|n", lambda x: [len(x)]),
    ("std? ?dev(iation)?", "sd|std", lambda x: [x.std(), x.std(ddof=len(x) > 1)]),
]
_PLAIN = "|".join(plain for plain, _, _ in _STATISTICS if plain)
_SCOPE = r"(overall|class|group|course|section|period|grand)( \w+)?|(\w+ )?\w*\d\w*"
_PHRASE = re.compile(
    rf"({_SCOPE}) ({_PLAIN}|mean)( scores?| grade)?"
    rf"|({_PLAIN}|mean|top|best|worst) (scores?|grade|marks?|(of|for|de|der) .*)"
    r"|standard deviation|pass(ing)? (mark|rate|score)|number of .*|passed|failed"
    r"|total (students|pupils|examinees)"
)
COMMON_NAMES = ("min", "max", "low", "high", "mode")
HINT = rf"(?i){_PLAIN}|mean|possible|^\s*(answer )?key\b"  # finds candidates, for a closer look


def is_phrase(label: str) -> bool:
    """`class average` or `7a total`: a summary, whatever the row holds."""
    return bool(_PHRASE.fullmatch(label))


def is_no_name(label: str) -> bool:
    return bool(re.fullmatch(_PLAIN, label))


def statistic(label: str) -> Callable[[Points], Sequence[float]] | None:
    found = (each for plain, names, each in _STATISTICS if re.fullmatch(f"{plain}|{names}", label))
    return next(found, None) if label else None


def holds(text: str, label: str, points: Points) -> bool:
    """Is the cell's text that statistic of the points, at its own rounding?"""
    value, present, figures_of = parse_value(text), points[~np.isnan(points)], statistic(label)
    if value is None or figures_of is None or not len(present):
        return False
    tolerance = max(0.5 * 10.0 ** int(value.points.as_tuple().exponent), 1e-9) * (1 + 1e-9)
    figures = [*figures_of(present), *figures_of(np.nan_to_num(points))]  # absent may count as 0
    return any(abs(figure - float(value.points)) <= tolerance for figure in figures)


TOP_ROWS, BOTTOM_ROWS, MOST_SUSPECTS = 4, 12, 2_000


class Rows:
    """A sheet's rows, seen through the columns that are not scores."""

    def __init__(self, sheet: Sheet, scores: Sequence[int]) -> None:
        self.sheet, self.scores = sheet, scores
        self._others = sorted(set(range(len(sheet.names))) - set(scores))
        self._ids = [place for place in sheet.id_places if place in self._others]
        named = [place for place in self._others if place in sheet.id_places + sheet.name_places]
        self._identity = named or self._others[:1]
        self.has_identity = bool(self._identity)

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

    def lacks_id(self, row: int) -> bool:
        """Do examinees have ids, while this row has none, or a word among numbers?"""
        middle = len(self.sheet) // 2

        def has_id(at: int) -> bool:
            return any(re.search(r"[\d@]", self.text(at, place)) for place in self._ids)

        return not has_id(row) and (has_id(middle) or has_id(max(middle - 1, 0)))

    @cached_property
    def points(self) -> Points:
        distinct = self.sheet.distinct(self.scores[0])
        return distinct.spread((v.points if v else np.nan for v in distinct.values), float)

    def is_remark(self, row: int, statuses: dict[str, Status], totals: bool) -> bool:
        """Nameless, with text where a score or answers would be."""
        cells = [text for place in self.scores if (text := self.text(row, place))]
        names = set(self.identity(row)) - set(self.sheet.names)  # a header cell can be merged down
        names -= {"Date", "Due date"}
        if not (cells and self.has_identity) or names:
            return False
        is_answer = not totals and min(map(len, cells)) < 3
        return not (is_answer or parse_value(cells[0]) or tidy(cells[0]) in statuses)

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
                hinted = pc.indices_nonzero(pc.match_substring_regex(column, HINT))
                found.update(hinted[:MOST_SUSPECTS].to_pylist())
        return sorted(found)


def set_aside(
    sheet: Sheet, scores: Sequence[int], statuses: dict[str, Status], *, totals: bool
) -> tuple[Sheet, list[Decimal]]:
    """The examinees' rows, and any maxima that the other rows state."""
    rows, maxima = Rows(sheet, scores), []
    reasons: dict[int, str] = {}
    for row in rows.suspects():
        label, score = rows.label(row), rows.text(row, scores[0])
        value, is_first = parse_value(score), row == len(reasons)
        if not label and rows.lacks_id(row) and len(names := rows.identity(row)) == 1:
            label = names[0] if says_maximum(names[0]) else ""  # a remark can stand beside it
        if says_maximum(label) or (is_first and words(label) in ("maximum", "points")):
            reasons[row] = quote(label)
            # Under the class, "Max score" is the best that anyone did.
            maxima += [value.points] if value and (is_first or "max" not in words(label)) else []
        elif _is_summary(rows, row, words(label), reasons, totals):
            reasons[row] = quote(label)
        elif score == sheet.names[scores[0]] and sheet.cells(row) == sheet.names:
            reasons[row] = "the header again"
        elif rows.has_identity and not value and rows.is_ruling(row):
            reasons[row] = "only punctuation"
        elif is_first and rows.is_remark(row, statuses, totals):
            reasons[row] = f"{quote(score)}, under the header"
    if totals:
        reasons |= _last_summaries(rows, reasons)
    reasons = _nobody(sheet, scores) | reasons
    if len(reasons) == len(sheet):
        raise InputError(f"{quote(sheet.origin.name)} has no examinees in it. Export it again.")
    return sheet.without(reasons), maxima


def _nobody(sheet: Sheet, scores: Sequence[int]) -> dict[int, str]:
    """Rows with no name, id or score, and the zeros of a formula filled down past the class."""
    places = {*sheet.id_places, *sheet.name_places} - set(scores)
    nameless = all_blank((sheet.columns[place] for place in places), len(sheet))
    if nameless.all() or not nameless.any():
        return {}
    first = sheet.columns[min(set(range(len(sheet.names))) - set(scores))]
    nameless &= ~pc.match_substring_regex(first, r"\pL").to_numpy()  # a name, under any heading
    is_nobody = nameless & all_blank((sheet.columns[place] for place in scores), len(sheet))
    last = int(np.flatnonzero(~nameless)[-1]) + 1
    if len(scores) == 1 and (sheet.name_places or len(sheet) - last > 1):
        tail = sheet.columns[scores[0]][last:]
        is_nobody[last:] |= pc.match_substring_regex(tail, r"^0([.,]0*)?$").to_numpy()
    return dict.fromkeys(np.flatnonzero(is_nobody).tolist(), "no name, id or score")


def _is_summary(rows: Rows, row: int, label: str, known: dict[int, str], totals: bool) -> bool:
    """By a label that is nobody's name. Where there are no ids, one word needs its figure too."""
    if is_phrase(label):
        return True
    if not is_no_name(label):
        return False
    if rows.lacks_id(row) or not totals:
        return rows.lacks_id(row)
    people = np.delete(np.arange(row), list(known))
    # It may sum up everyone, or a section: those since the summary before, or an empty row.
    breaks = np.flatnonzero(np.diff(rows.sheet.rows[people]) > 1) + 1
    parts = (people, people[breaks[-1] :]) if len(breaks) else (people,)
    return any(holds(rows.text(row, rows.scores[0]), label, rows.points[p]) for p in parts)


def _last_summaries(rows: Rows, known: dict[int, str]) -> dict[int, str]:
    """The last rows whose labels could be names, where each holds the very figure that it says."""
    sheet, place = rows.sheet, rows.scores[0]
    labels: dict[int, str] = {}
    for row in range(len(sheet) - 1, max(len(sheet) - BOTTOM_ROWS, 0), -1):
        label = words(rows.label(row))
        if rows.has_identity and not rows.identity(row) and not label:
            label = "mean"
        if not parse_value(rows.text(row, place)) and row not in known:
            continue  # a footnote, or someone absent
        if row not in known and not statistic(label):
            break
        labels[row] = label
    if labels.keys() <= known.keys():
        return {}
    points = rows.points.copy()
    points[list(known)] = np.nan
    # The summaries start at the first row that fits all above it. Min and Max are common names,
    # and their bearers can have the lowest or highest score, so those rows need more than a fit.
    for start in sorted(labels):
        block = [row for row in labels if row >= start and row not in known]
        fits = (holds(rows.text(r, place), labels[r], points[:start]) for r in block)
        if block and all(fits):
            has_gap = sheet.rows[start] - sheet.rows[start - 1] > 1
            sure = [r for r in labels if r >= start and labels[r] not in COMMON_NAMES]
            if has_gap or start in sure or (sure and rows.lacks_id(start)):
                return {r: quote(rows.label(r)) if rows.label(r) else "the mean" for r in block}
            if sure:
                raise InputError(
                    f"Row {sheet.rows[start]}, {quote(rows.label(start))}, could be an examinee or "
                    "a summary. Put an empty row above the summary rows, or delete them."
                )
    return {}
