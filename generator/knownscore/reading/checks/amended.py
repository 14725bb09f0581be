"""`amended`: somewhere beside the key or the totals, the file says something else."""

import re
from collections import defaultdict

import numpy as np

from knownscore.errors import InputError, quote
from knownscore.reading.cells import Integers, parse_value
from knownscore.reading.headings import pattern_for, says_bonus, shape, stated_maximum
from knownscore.reading.roster import SAMPLED_COLUMNS, SAMPLED_ROWS
from knownscore.reading.sampled_totals import SampledTotals
from knownscore.reading.score_column import ScoreColumn
from knownscore.reading.sitting import Reading

_ONE_NUMBER = re.compile(r"(?:\D*[\s(])?(\d{1,4})(?:[\s)](?!min)\D*)?")  # among words
# +2, or 2 pts, Punkte, puntos, pkt, body, marks and the like.
_FEW_POINTS = re.compile(r"(?<!\w)\+\d\b|\b\d ?(p(k?t|[ou]i?n|o[äe]n)|bod|бал|mark)", re.I)


def amended(reading: Reading) -> InputError | None:
    if reading.key_remark:
        return InputError(
            f"The key has a remark {reading.key_remark}, and remarks aren't followed. If it "
            "changes the item, put that in the key itself: another answer, A|B or void. Then "
            "clear the remark."
        )
    if not (column := reading.column) or not reading.items or "items_column" in reading.options:
        return None
    for place in range(column.place + 1, len(column.sheet.names))[:SAMPLED_COLUMNS]:
        filled = column.sheet.occasional(place, 3)[:SAMPLED_ROWS]
        if found := _recount(column, place, filled) or _remark(column, place, filled):
            return found
    return _other_sum(reading.totals, reading.items) or _swapped(reading.totals)


def _recount(column: ScoreColumn, place: int, filled: Integers) -> InputError | None:
    """After a recount, a few get a new figure: in the next column, or in a remark."""
    sheet, found = column.sheet, []
    cells = (sheet.texts(at, filled) for at in (column.place, place))
    for row, total, text in zip(sheet.rows[filled].tolist(), *cells, strict=True):
        old, new = parse_value(total), parse_value(text)
        if new and place > column.place + 1:
            return None  # further off, bare numbers are another test's
        if not new and (number := _ONE_NUMBER.fullmatch(text)):
            new = parse_value(number[1])
        if new:
            if (
                not old
                or abs(new.points - old.points)
                > min(float(column.maximum), 2 * float(old.points)) / 8
            ):
                return None
            found += [(row, total, text)] * (new.points != old.points)
    if not found:
        return None
    row, total, text = found[0]
    return InputError(
        f"Row {row} has {total} in {sheet.where(column.place)}, but {quote(text)} in "
        f"{sheet.where(place)}, as after a recount. Put the figures that count in the first of "
        "those, and clear the second.",
        row=row,
        column=sheet.names[place],
    )


def _remark(column: ScoreColumn, place: int, filled: Integers) -> InputError | None:
    sheet = column.sheet
    texts = sheet.texts(place, filled)
    for row, text in zip(sheet.rows[filled], texts, strict=True):
        if _is_another_maximum(column, text, filled[[each == text for each in texts]]):
            return InputError(
                f"Row {row} says {quote(text)}, so its score may have another maximum. Add a "
                "column with each row's number of items, and give --items-column for --items.",
                row=row,
                column=sheet.names[place],
            )
        is_worded = re.search(r"[^\W\d]{3}", text) and _FEW_POINTS.search(text)
        # Extra time is no bonus.
        is_named = says_bonus(re.sub(r"(?i)extra(?! (credit|point|mark))", "", text))
        if is_worded or (is_named and re.search(r"\d", text)):
            return InputError(
                f"Row {row} says {quote(text)}, so its score may be no count of items. Put the "
                "number right there, and clear the remark.",
                row=row,
                column=sheet.names[place],
            )
    return None


def _is_another_maximum(column: ScoreColumn, text: str, filled: Integers) -> bool:
    """It says so; or its one number is above just the scores that have this remark."""
    if re.search(r"(?i)out of|\bmax", text):
        return stated_maximum(text) not in (None, column.maximum)
    if not (number := _ONE_NUMBER.fullmatch(text)) or parse_value(text):
        return False
    under = np.flatnonzero(column.roster.points <= int(number[1]))
    return int(number[1]) % 5 == 0 and np.array_equal(under, filled)


def _swapped(figures: SampledTotals) -> InputError | None:
    """A grade follows the totals, but in a row or two it fits another cell of that row."""
    totals, near = figures.totals, figures.near
    first, second = np.nonzero(totals[:, None] > totals)
    for place in near if len(np.unique(totals)) >= 8 else ():
        grades = figures.beside[place]
        # Medians give a line that those rows don't move.
        slope = np.median((grades[first] - grades[second]) / (totals[first] - totals[second]))
        base = np.median(grades - slope * totals)
        slack = 0.6 * abs(slope) + (0.06 if (grades % 1).any() else 0.5)
        gaps = np.abs(base + slope * totals - grades)
        if slope <= 0 or (gaps > slack).sum() > max(len(totals) / 10, 1):
            continue
        # A grade with a floor or a bend leaves the line too, but keeps the order.
        falls = grades[first] < grades[second]
        for at in np.intersect1d(np.flatnonzero(gaps > 4 * slack), [first[falls], second[falls]]):
            for other in near:
                grade = totals[at] if other == place else grades[at]
                if abs(base + slope * figures.beside[other][at] - grade) <= slack:
                    row = int(figures.sheet.rows[figures.rows[at]])
                    return InputError(
                        f"In row {row}, column {quote(figures.name)} and "
                        f"{figures.sheet.where(other)} seem to have changed places. Put each "
                        "figure in its own column.",
                        row=row,
                        column=figures.name,
                    )
    return None


def _other_sum(figures: SampledTotals, items: int) -> InputError | None:
    """A column of marks for each item, that nearly adds up to the total, but not quite."""
    families = defaultdict(list)
    for place, values in figures.beside.items():
        if np.isin(values, (0, 1)).all():
            families[shape(figures.sheet.names[place])].append(place)
    for places in families.values():
        sums = np.sum([figures.beside[place] for place in places], axis=0)
        gaps = np.abs(sums - figures.totals)
        if len(places) == items == figures.expected and 0 < gaps.mean() <= items / 8:
            at = int((gaps > 0).argmax())
            row = int(figures.sheet.rows[figures.rows[at]])
            return InputError(
                f"Row {row} has {figures.totals[at]:g} in column {quote(figures.name)}, but its "
                f"marks add up to {sums[at]:g}. To count the marks, give --marks "
                f"{quote(pattern_for(figures.sheet.names, places), 200)}, and leave out the "
                "options for totals.",
                row=row,
                column=figures.name,
            )
    return None
