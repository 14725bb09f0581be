"""Setting aside the rows that are surely nobody's. The check `odd-row` stops at doubtful ones."""

import re
from collections.abc import Callable, Sequence
from statistics import multimode

import numpy as np
import pyarrow.compute as pc

from knownscore.errors import InputError, quote
from knownscore.options import ReadingOptions
from knownscore.reading.cells import parse_value, statuses, tidy
from knownscore.reading.headings import says_maximum, words
from knownscore.reading.roster import Points, Roster
from knownscore.reading.sheet import Sheet, all_blank

TOP_ROWS, BOTTOM_ROWS, MOST_SUSPECTS = 4, 12, 2_000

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
SUMMARY_LABEL = f"{_PLAIN}|{_PHRASE.pattern}"  # never a name, so the look-up page needs no figure
COMMON_NAMES = ("min", "max", "low", "high", "mode")
HINT = rf"(?i){_PLAIN}|mean|possible|^\s*(answer )?key\b"  # finds candidates, for a closer look


KEY_LABEL = re.compile(r"(answer |master )?key( \w{1,2})?|master|correct answers?|solutions?")

# Says how a row of answers differs from the key: "" if it doesn't.
KeyComparison = Callable[[Roster, int], str]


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


def suspects(roster: Roster) -> list[int]:
    """The rows worth a closer look: both ends, and any without an id or with a summary's word."""
    height = len(roster.sheet)
    found = {*range(min(TOP_ROWS, height)), *range(max(height - BOTTOM_ROWS, 0), height)}
    found.update(roster.without_id[:MOST_SUSPECTS].tolist())
    for place in () if roster.ids else {*roster.names[:3], *roster.others[:1]}:
        hinted = pc.indices_nonzero(pc.match_substring_regex(roster.sheet.columns[place], HINT))
        found.update(hinted[:MOST_SUSPECTS].to_pylist())
    return sorted(found)


def figures_above(roster: Roster, row: int, skipped: Sequence[int]) -> list[Points]:
    """What a summary in this row could sum up: everyone above, or those since the last break."""
    people = np.delete(np.arange(row), [each for each in skipped if each < row])
    breaks = np.flatnonzero(np.diff(roster.sheet.rows[people]) > 1) + 1
    return [roster.points[each] for each in (people, *(people[at:] for at in breaks[-1:]))]


class Row:
    """One row under examination. Each rule gives its reason for setting the row aside, or None."""

    def __init__(
        self,
        roster: Roster,
        at: int,
        aside: dict[int, str],
        options: ReadingOptions,
        compare: KeyComparison | None,
    ) -> None:
        self.roster, self.sheet, self.at, self.aside = roster, roster.sheet, at, aside
        self.options, self.compare = options, compare
        self.label, self.score = roster.label(at), roster.text(at, roster.scores[0])
        self.value, self.is_total = (
            parse_value(self.score),
            "key" not in options and "marks" not in options,
        )
        self.is_first = at == len(aside)

    def header_again(self) -> str | None:
        is_header = (
            self.score == self.sheet.names[self.roster.scores[0]]
            and self.sheet.cells(self.at) == self.sheet.names
        )
        return "the header again" if is_header else None

    def ruling(self) -> str | None:
        """Nothing but dashes or the like, as under a header or around pasted text."""
        if self.value or self.sheet.frame is not None or not self.roster.others:
            return None
        return (
            None if "".join(self.sheet.cells(self.at)).strip("-=_`~*|:+ ") else "only punctuation"
        )

    def test_student(self) -> str | None:
        """Canvas adds one for the teacher to try things with, and gives it a hash for a login."""
        if (
            not {"student", "id", "section"} <= set(map(tidy, self.sheet.names[:8]))
            and "SIS Login ID" not in self.sheet.names
        ):
            return None
        cells = dict(zip(self.sheet.names, self.sheet.cells(self.at), strict=True))
        is_named = words(self.roster.name(self.at)) in ("student test", "test student")
        has_hash = re.fullmatch("[0-9a-f]{32,40}", cells.get("SIS Login ID", ""))
        is_last = self.at == len(self.sheet) - 1
        return (
            "the test student"
            if (is_named or (has_hash and is_last)) and not cells.get("SIS User ID")
            else None
        )

    def answer_key(self) -> str | None:
        """Scanners often list the teacher's own sheet among the others."""
        if self.compare is None:
            return None
        roster, at = self.roster, self.at
        texts = [roster.text(at, place) for place in (*roster.ids, *roster.names)]
        texts = [text for text in texts if text and not re.fullmatch("0+|9{3,}", text)]  # dummy ids
        label = self.label or (texts[0] if len(texts) == 1 else "")
        # Key is a surname too, though not in capitals, or where everyone else has an id.
        is_plain = roster.lacks_id(at) or label.isupper() or words(label) not in ("key", "master")
        if "answer key" in map(words, texts) or (KEY_LABEL.fullmatch(words(label)) and is_plain):
            return quote(label or "answer key") + self.compare(roster, at)
        return quote(label) if self._is_unlike_a_person() and not self.compare(roster, at) else None

    def points_possible(self) -> str | None:
        if self.roster.has_id(self.at):
            return None
        label = self.label or self.roster.name(self.at)
        if says_maximum(label) or (self.is_first and words(label) in ("maximum", "points")):
            return quote(label)
        if (
            self.is_first
            and self.value
            and "key" not in self.options
            and self._is_unlike_a_person()
        ):
            return (
                quote(label or self.score)
                if self.value.points >= np.nanmax(self.roster.points)
                else None
            )
        return None

    def remark_under_header(self) -> str | None:
        """Nameless, with text where a score or answers would be."""
        roster = self.roster
        cells = [text for place in roster.scores if (text := roster.text(self.at, place))]
        heads = {roster.text(self.at, p) for p in (*roster.ids, *roster.names) or roster.others[:1]}
        heads -= {"", "Date", "Due date", *self.sheet.names}  # a header's cell can be merged down
        if not (self.is_first and cells and roster.others) or (
            heads and not roster.lacks_id(self.at)
        ):
            return None
        is_answer = not self.is_total and (heads or min(map(len, cells)) < 3)
        is_status = tidy(cells[0]) in statuses(self.options.get("absent", ()))
        is_word = heads and not re.search(r"\d", cells[0])  # may be a person's own mark of absence
        return (
            None
            if is_answer or is_status or is_word or parse_value(cells[0])
            else f"{quote(self.score)}, under the header"
        )

    def summary_by_label(self) -> str | None:
        """A phrase is nobody's name. One word needs a missing id, or the figure that it names."""
        label = words(self.label)
        if _PHRASE.fullmatch(label) or (
            re.fullmatch(_PLAIN, label) and self.roster.lacks_id(self.at)
        ):
            return quote(self.label)
        if not self._holds(label):
            return None
        if re.fullmatch(_PLAIN, label):
            return quote(self.label)
        # The rest can be names, so they count only in a closing block of such labels.
        below = range(self.at + 1, min(len(self.sheet), self.at + 1 + BOTTOM_ROWS))
        scored = (row for row in below if not np.isnan(self.roster.points[row]))
        is_closing = all(
            statistic(words(self.roster.label(row))) or self.roster.lacks_id(row) for row in scored
        )
        is_sure = label not in COMMON_NAMES or self._stands_apart()
        return quote(self.label) if is_closing and is_sure else None

    def summary_by_figure(self) -> str | None:
        """In any language: no id, and the mean or the maximum of the rows above."""
        if not self.is_total or not self.value or self.roster.has_id(self.at):
            return None
        kinds = [
            "mean",
            "max",
            *(("min", "median", "sum", "sd", "count") if self._stands_apart() else ()),
        ]
        if self._is_unlike_a_person() and any(map(self._holds, kinds)):
            return quote(self.label) if self.label else "a summary"
        if self.value.points % 1 and self._holds("mean"):
            everyone = figures_above(self.roster, self.at, list(self.aside))[0]
            return None if np.nansum(everyone % 1) else quote(self.label or "the mean")
        return None

    def footnote(self) -> str | None:
        """A lone text where the others have an id."""
        cells = [cell for cell in self.sheet.cells(self.at) if cell]
        in_ids = self.label and self.label in [
            self.roster.text(self.at, p) for p in self.roster.ids
        ]
        below = range(self.at + 1, len(self.sheet))
        is_last = len(below) < BOTTOM_ROWS and not any(
            self.roster.text(row, self.roster.scores[0]) for row in below
        )
        return (
            quote(self.label)
            if len(cells) == 1 and in_ids and " " in self.label and is_last
            else None
        )

    def _holds(self, label: str) -> bool:
        if not self.value or not statistic(label):
            return False
        return any(
            holds(self.score, label, each)
            for each in figures_above(self.roster, self.at, list(self.aside))
        )

    def _stands_apart(self) -> bool:
        rows = self.sheet.rows
        return self.at > 0 and (self.at - 1 in self.aside or rows[self.at] - rows[self.at - 1] > 1)

    def _is_unlike_a_person(self) -> bool:
        """No id, and something more: an examinee can forget an id."""
        roster = self.roster
        if not roster.lacks_id(self.at):
            return False
        doubted = roster.without_id[:MOST_SUSPECTS].tolist()
        return not roster.name(self.at) or bool(roster.differences(self.at, doubted))


RULES = (
    Row.header_again,
    Row.ruling,
    Row.test_student,
    Row.answer_key,
    Row.points_possible,
    Row.remark_under_header,
    Row.summary_by_label,
    Row.summary_by_figure,
    Row.footnote,
)


def examinees(
    sheet: Sheet,
    scores: Sequence[int],
    options: ReadingOptions,
    compare: KeyComparison | None = None,
) -> Roster:
    """The roster of the rows that are left. `--rows` has chosen them already."""
    roster = Roster(sheet, scores)
    if "rows" in options:
        return roster
    aside: dict[int, str] = {}
    for at in suspects(roster):
        row = Row(roster, at, aside, options, compare)
        if reason := next(filter(None, (rule(row) for rule in RULES)), None):
            aside[at] = reason
    aside = _nobody(roster) | aside
    if len(aside) == len(sheet):
        raise InputError(
            f"{quote(sheet.origin.name)} has no examinees in it. Export it again, or name their "
            "rows with --rows."
        )
    return Roster(sheet.without(aside), scores) if aside else roster


def _nobody(roster: Roster) -> dict[int, str]:
    """Rows with no name, id or score, and the zeros of a formula filled down past the class."""
    sheet, scores = roster.sheet, roster.scores
    nameless = all_blank((sheet.columns[p] for p in (*roster.ids, *roster.names)), len(sheet))
    if nameless.all() or not nameless.any():
        return {}
    nameless &= ~pc.match_substring_regex(sheet.columns[roster.others[0]], r"\pL").to_numpy()
    is_nobody = nameless & all_blank((sheet.columns[place] for place in scores), len(sheet))
    last = int(np.flatnonzero(~nameless)[-1]) + 1
    if len(scores) == 1 and (roster.names or len(sheet) - last > 1):
        tail = sheet.columns[scores[0]][last:]
        is_nobody[last:] |= pc.match_substring_regex(tail, r"^0([.,]0*)?$").to_numpy()
    return dict.fromkeys(np.flatnonzero(is_nobody).tolist(), "no name, id or score")
