"""`weights` and `amended`: the items' own points, or the key's remarks, say something else."""

from collections.abc import Iterator

import numpy as np

from knownscore.errors import InputError, listing, quote
from knownscore.reading.cells import tidy
from knownscore.reading.checks.reading import Points, Reading, Totals
from knownscore.reading.follow.marks import full_points
from knownscore.reading.headings import as_option, families
from knownscore.reading.key import Key
from knownscore.reading.key_file import KeyFile

ROUNDING = 0.006  # of an item's points, shown to two decimals
FEWEST_ITEMS = 4  # fewer columns that add up to the total are parts of the test


def weights(reading: Reading) -> Iterator[InputError]:
    if source := _unequal_points(reading):
        yield InputError(
            f"{source} gives the items unequal points, but the score needs a count of items. If "
            "each item is all or nothing, accepting this check counts it once."
        )
    if not (totals := reading.totals) or not reading.items or not totals.top:
        return
    for places, points in _item_columns(totals, reading.items):
        if not np.allclose(points.sum(axis=0), totals.values, 0, ROUNDING * len(places)):
            continue
        earned = points[points != 0]
        if np.ptp(earned) > 2 * ROUNDING:
            what = "unequal points"
        elif len(places) != reading.items or (earned[0] != 1 and "out_of" not in reading.options):
            what = f"{earned[0]:g} for each right answer"
        else:
            continue
        # Other items may be named in another way, so offer only columns that make a whole test.
        is_whole = reading.items in (len(places), points.max(axis=1).sum())
        way = f"give {_marks_option(totals, places)}" if is_whole else "name them all with --marks"
        yield InputError(
            f"Column {quote(totals.column.name)} adds up {len(places)} columns with {what}, so it "
            f"seems to be no count of {reading.items} items. To count every item once, {way}, and "
            "leave out the other options for totals.",
            column=totals.column.name,
        )


def amended(reading: Reading) -> Iterator[InputError]:
    if reading.key:
        yield from _amendments(reading.key)
    if not (totals := reading.totals) or reading.items != totals.expected:
        return
    for places, points in _item_columns(totals, int(totals.expected)):
        sums = points.sum(axis=0)
        gaps = np.abs(sums - totals.values)
        # Marks that are far from the totals are another test's.
        is_near = 0 < gaps.mean() <= len(places) / 8
        if len(places) == reading.items and np.isin(points, (0, 1)).all() and is_near:
            rows = totals.sheet.rows[totals.rows[gaps > 0]]
            yield InputError(
                f"In row {listing(map(str, rows), 6)}, the marks don't add up to the total in "
                f"column {quote(totals.column.name)}. To count the marks, give "
                f"{_marks_option(totals, places)}, and leave out the options for totals.",
                row=rows[0],
                column=totals.column.name,
            )


def _amendments(found: KeyFile) -> Iterator[InputError]:
    if remarks := found.found.remarks:
        yield InputError(
            f"Remarks in the key aren't followed: {listing(remarks, 6)}. If one changes its item, "
            "put that in the key itself: another answer, A|B or void. Then clear the remark.",
            option="key",
        )
    for original in found.originals:
        yield from _another_exams_key(found.keys[0], original[0])
    if len(found.keys) > 1:
        yield from _uneven_corrections(found)


def _another_exams_key(key: Key, original: Key) -> Iterator[InputError]:
    """An earlier key that differs on most items. At a resit, an exam file can still name one."""
    before = {tidy(item.name): item.accepted for item in original.items}
    changed = sum(not item.accepted & before.get(tidy(item.name), set()) for item in key.scored)
    if changed > max(len(key.items) / 2, 2):
        yield InputError(
            f"--original-key has other answers for {changed} of the {len(key.items)} items. If it "
            "is another exam's, leave it out, in the exam file too.",
            option="original_key",
        )


def _uneven_corrections(found: KeyFile) -> Iterator[InputError]:
    """A correction that only some versions have, though they share their items."""
    counts = np.array(list(map(_void_and_widened, found.keys)))
    if found.originals:
        counts -= np.array(list(map(_void_and_widened, found.originals[0])))
    elif len({key.exam.items for key in found.keys}) == 1:
        counts[:, 0] = 0  # a version can fill its unused lines with void
    if np.ptp(counts, axis=0).any():
        versions = (
            f"{void} void and {widened} widened in version {quote(key.version)}"
            for key, (void, widened) in zip(found.keys, counts, strict=True)
        )
        yield InputError(
            "The key drops items, or accepts more answers, in one version more than in another: "
            f"{listing(versions, 4)}. Make the same correction in every version.",
            option="key",
        )


def _void_and_widened(key: Key) -> tuple[int, int]:
    widened = sum(item.tells_choices and len(item.accepted) > 1 for item in key.scored)
    return len(key.items) - len(key.scored), widened


def _unequal_points(reading: Reading) -> str:
    """What shows that the items have unequal points: the key, the marks, or nothing."""
    if reading.key:
        return "The key" if reading.key.found.has_unequal_points else ""
    if not reading.sitting or not (cells := reading.sitting.cells):
        return ""
    full = {full_points(cells.column(name).texts) for name in cells.places}
    return "The file" if len(full - {0}) > 1 else ""


def _item_columns(totals: Totals, items: int) -> Iterator[tuple[list[int], Points]]:
    """Columns numbered alike that may be the items behind a total, with their points."""
    for family in families(totals.sheet.names):
        places = [place for place in family if place in totals.beside]
        # An item that nobody reached has an empty column.
        rest = (place for place in family if place not in totals.beside)
        empty = [place for place in rest if not any(totals.sheet.texts(place, totals.rows))]
        if places and len(places) + len(empty) == items:
            places = sorted(places + empty)
        points = np.array([totals.beside.get(place, 0 * totals.values) for place in places])
        are_marks = all(len(set(each) - {0}) <= 1 for each in points)
        if len(places) == items > 1 or (len(places) >= FEWEST_ITEMS and are_marks):
            yield places, points


def _marks_option(totals: Totals, places: list[int]) -> str:
    return f"--marks {as_option(totals.sheet, places)}"
