"""What a grade would do to the cell that it goes into."""

from decimal import Decimal
from enum import IntEnum
from fractions import Fraction

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knownscore.model.standards import Bands, Scale
from knownscore.reading.cells import Flags, Integers, parse_value, tidy

POLICIES = ("best", "replace")
EMPTY = ("", "-", "--", "–", "—")


class Effect(IntEnum):
    new = 0
    raised = 1
    unchanged = 2
    lowered = 3
    overwritten = 4  # the cell holds something that is no grade of this exam, such as EX


def holds_something(cells: pa.Array) -> Flags:
    return ~np.asarray(pc.is_in(cells, pa.array(EMPTY)))


def effects(cells: pa.Array, grades: pa.Array, grading: Scale | Bands) -> Integers:
    """The effect of each grade on the cell beside it. Each different pair is judged once."""
    held, given = cells.dictionary_encode(), grades.dictionary_encode()
    texts, names = held.dictionary.to_pylist(), given.dictionary.to_pylist()
    pairs = held.indices.to_numpy().astype(np.int64) * len(names) + given.indices.to_numpy()
    distinct, places = np.unique(pairs, return_inverse=True)
    old, new = [_merit(text, grading) for text in texts], list(map(grading.merit, names))

    def effect(text: int, name: int) -> Effect:
        merit = old[text]
        if merit is None:
            return Effect.new if tidy(texts[text]) in EMPTY else Effect.overwritten
        if merit == new[name]:
            return Effect.unchanged
        return Effect.raised if merit < new[name] else Effect.lowered

    found = [effect(*divmod(pair, len(names))) for pair in distinct.tolist()]
    return np.array(found, np.int8)[places]


def _merit(cell: str, grading: Scale | Bands) -> Fraction | int | None:
    """How good a cell's grade is on the exam's own scale or bands. None if it is no such grade."""
    if isinstance(grading, Bands):
        exact = [name for name in grading.names if name == cell.strip()]
        names = exact or [name for name in grading.names if _meaning(name) == _meaning(cell)]
        # A dash is how a gradebook writes that there is no grade, even if a band has that name.
        return grading.merit(names[0]) if len(names) == 1 and tidy(cell) not in EMPTY else None
    value = parse_value(cell)
    if not value or value.maximum not in (None, highest_number(grading)):
        return None
    grade = Fraction(value.points)
    # Where 1 is the best grade, a gradebook's 0 for missing work is no better one.
    if grading.highest < grading.lowest and not grading.highest <= grade <= grading.lowest:
        return None
    return grading.steps_to(grade)


def _meaning(grade: str) -> object:
    """What stays the same however a band's name is written: 3,7 is 3.70, and b is B."""
    return parse_value(grade) or tidy(grade)


def highest_number(grading: Scale | Bands) -> Decimal | None:
    """What a column must be worth to hold these grades. None if they aren't all numbers."""
    names = grading.names if isinstance(grading, Bands) else grading.ends
    values = [value.points for value in map(parse_value, names) if value]
    return max(values) if len(values) == len(names) else None
