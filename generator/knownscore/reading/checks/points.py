"""Totals that are points, not counts: unequal weights, a penalty, a bonus, or even steps."""

from collections.abc import Iterator
from itertools import combinations, groupby, permutations

import numpy as np

from knownscore.errors import InputError, quote
from knownscore.reading import headings
from knownscore.reading.sampled_totals import SampledTotals
from knownscore.reading.sitting import Reading

MOST_EXTRAS = 100


def weights(reading: Reading) -> InputError | None:
    if reading.unequal_points:
        return InputError(
            f"{reading.unequal_points} gives the items unequal points, but the score needs a "
            "count of items. To count every item once, add --accept weights."
        )
    if not reading.column or not reading.items:
        return None
    figures = reading.totals
    for run in _runs_adding_up(figures, reading.items):
        values = np.array([figures.beside[place] for place in run])
        points, pattern = (
            values[values != 0],
            quote(headings.pattern_for(figures.sheet.names, run), 200),
        )
        if np.ptp(points) > 0.011:
            what, advice = "unequal points", "--accept weights"
        elif points[0] != 1 and len(run) != reading.items:
            what, advice = f"{points[0]:g} points each", f"--items {len(run)}"
        else:
            continue
        return InputError(
            f"Column {quote(figures.name)} adds up {len(run)} columns with {what}, so it is no "
            f"count of {reading.items} items. To count every item once, give --marks {pattern} "
            f"{advice}, and leave out the other options for totals.",
            column=figures.name,
        )
    return None


def _runs_adding_up(figures: SampledTotals, length: int) -> Iterator[list[int]]:
    """Runs of columns, side by side or named alike, that are the items behind the total.

    They are as many as the test has items, or else each holds only 0 and one other number.
    """
    beside, places = figures.beside, list(figures.beside)
    if not figures.top or len(places) < 2:
        return
    is_marks = {place: len(set(values) - {0}) <= 1 for place, values in beside.items()}
    shapes = {place: headings.shape(figures.sheet.names[place]) for place in places}
    runs = [places[start : start + length] for start in range(len(places) - length + 1)]
    runs += [
        [place for place in places if shapes[place] == each]
        for each in sorted(set(shapes.values()))
    ]
    for stretch in (list(group) for is_item, group in groupby(places, is_marks.get) if is_item):
        # A count of attempts or a maximum can stand at either end.
        runs += [stretch[start : len(stretch) - end] for start in range(4) for end in range(4)]
    for run in runs:
        are_items = len(run) == length > 1 or (
            len(run) > 3 and len(figures.totals) > 4 and all(map(is_marks.get, run))
        )
        if are_items and np.allclose(
            sum(beside[p] for p in run), figures.totals, 0, 0.006 * len(run)
        ):
            yield run


def with_penalty(figures: SampledTotals) -> InputError | None:
    """The total is one column less a share of another: it is corrected for guessing already."""
    totals, beside = figures.totals, figures.beside
    for right, wrong in permutations(figures.near, 2) if len(np.unique(totals)) > 4 else ():
        # With a whole point for each, the columns could also be attempted, wrong and right. But
        # attempted and wrong would add up to more than the test has.
        shares = range(1 if (beside[right] + beside[wrong]).max() <= figures.expected else 2, 6)
        penalised = (np.maximum(beside[right] - beside[wrong] / share, 0) for share in shares)
        if np.ptp(beside[right] - totals) > 1 and any(
            np.allclose(each, totals, 0, 0.501) for each in penalised
        ):
            names = [quote(figures.sheet.names[place]) for place in (right, wrong)]
            return InputError(
                f"Column {quote(figures.name)} is {names[0]} less a penalty for {names[1]}, so it "
                f"is no count of items. Give --column {names[0]}.",
                column=figures.name,
            )
    return None


def with_bonus(figures: SampledTotals) -> InputError | None:
    """The total is one or more columns plus a bonus, or one plus the same for everyone."""
    totals, beside, cap = figures.totals, figures.beside, figures.expected
    if len(np.unique(totals)) < 5:
        return None
    extras = [at for at, extra in beside.items() if 0 < extra.max() <= cap / 4][:MOST_EXTRAS]
    for parts in (each for size in (1, 2, 3) for each in combinations(figures.near, size)):
        raw = sum(beside[place] for place in parts)
        added = (totals - raw)[totals < cap]
        is_curved = not parts[1:] and len(added) and not np.ptp(added) and 0 < added[0] <= cap / 4
        # Parts of one test add up too, but never to more than its length.
        if is_curved or any(
            at not in parts
            and np.array_equal(np.minimum(raw + beside[at], cap), totals)
            and ((raw + beside[at] > cap).any() or headings.says_bonus(figures.sheet.names[at]))
            for at in extras
        ):
            names = " plus ".join(quote(figures.sheet.names[place]) for place in sorted(parts))
            advice = (
                "Add a column without it, and give that with --column"
                if parts[1:]
                else f"Give --column {names}"
            )
            return InputError(
                f"Column {quote(figures.name)} is {names} plus a bonus, so it is no count of "
                f"items. {advice}.",
                column=figures.name,
            )
    return None


def in_steps(figures: SampledTotals, is_count: bool) -> InputError | None:
    """Counts are odd as often as even. Points, and percentages of a short test, come in steps."""
    totals = figures.totals
    if (
        not is_count
        or len(totals) < 16
        or len(np.unique(totals)) < 5
        or (totals % 1).any()
        or figures.top > figures.expected
    ):
        return None
    if (step := int(np.gcd.reduce(totals.astype(np.int64)))) == 1:
        return None
    if any(value and value.points % step for value in figures.column.distinct.values):
        return None
    return InputError(
        f"Every score in column {quote(figures.name)} is a multiple of {step}, so it seems to "
        "hold points or percentages. Give the number of items with --items, and the most points "
        "that one can get with --out-of.",
        column=figures.name,
    )
