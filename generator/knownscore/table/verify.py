"""Comparing a stored table, cell by cell, with the recheck."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from knownscore import limits, progress
from knownscore.errors import quote
from knownscore.files.read_frame import to_arrow
from knownscore.model.columns import COLUMNS
from knownscore.model.request import Request, published
from knownscore.table.recheck import expected_rows
from knownscore.table.stored import checked, load_table, request_of


@dataclass(frozen=True)
class Difference:
    """A cell that is wrong, or (with no column) a row that is missing, repeated or stray."""

    n_items: int
    guess: str
    n_correct: int
    column: str | None
    problem: str

    def __str__(self) -> str:
        place = f"n_items={self.n_items} guess={quote(self.guess)} n_correct={self.n_correct}"
        return f"{place}: {self.column or 'the row'} {self.problem}"


@dataclass(frozen=True)
class Verification:
    rows: int
    differences: tuple[Difference, ...]

    def __bool__(self) -> bool:
        return not self.differences


def verify(table: pa.Table | str | os.PathLike[str] | None = None) -> Verification:
    """Recheck a table, a Parquet file or the published table. True if nothing differs."""
    stored = (
        load_table(table)
        if isinstance(table, str | os.PathLike | None)
        else checked(to_arrow(table))
    )
    request = published() if table is None else request_of(stored)
    _check_effort(request, stored.num_rows)
    rows, names = defaultdict(list), set(stored.column_names)
    for row in stored.select([name for name in stored.column_names if name in COLUMNS]).to_pylist():
        rows[row["n_items"], row["guess"], row["n_correct"]].append(row)
    differences = []
    for exam in progress.track(request.exams, "Rechecking"):
        for x, row in enumerate(expected_rows(exam.kinds, request.settings, request.exact)):
            place = (exam.items, exam.guess, x)
            # A table may lack optional columns, such as those of a later release.
            expected = {name: value for name, value in row.items() if name in names}
            problems = _problems(rows.pop(place, []), expected)
            differences += [Difference(*place, *problem) for problem in problems]
    differences += [Difference(n, p, x, None, "doesn't belong in the table") for n, p, x in rows]
    return Verification(stored.num_rows, tuple(differences))


def _check_effort(request: Request, rows: int) -> None:
    terms = [(exam.items + 1) * (exam.items + 2) // 2 for exam in request.exams]
    limits.VERIFY_TERMS.check(max(sum(terms), rows))
    prior, digits = request.settings.prior, request.settings.digits
    # The recheck integrates for each length, and by a slower rule than the generator's.
    microseconds = sum(3 * prior.microseconds({exam.items}, digits) for exam in request.exams)
    microseconds /= len(request.exams) ** 0.5
    for exam, count in zip(request.exams, terms, strict=True):
        n, bits = exam.items, exam.bits + exam.items + prior.bits(exam.items) / 2
        microseconds += count * (1 + bits / 6000) + n * (60 + (bits / 1000) ** 2)
        if exam.is_mix:
            limits.VERIFY_MIX.check(n)
            microseconds += count * (n * (0.1 + exam.bits / 10_000) + bits * exam.bits / 1e6)
    limits.WORK.check(microseconds / 1e6)


def _problems(
    found: list[dict[str, Any]], expected: dict[str, Any]
) -> Iterator[tuple[str | None, str]]:
    if len(found) != 1:
        yield None, f"appears {len(found)} times" if found else "is missing"
    for row in found:
        for column, value in expected.items():
            # repr tells −0.0 from 0.0, which == doesn't.
            if repr(stored := row.get(column)) != repr(value):
                yield column, f"is {quote(stored)}, and should be {quote(value)}"
