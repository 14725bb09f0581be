"""A gradebook's export: its students, and the column that is to take the grades."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from knownscore import limits
from knownscore.errors import InputError, quote
from knownscore.gradebook.systems import FORM_OF_AN_ITEM, GRADE, OTHER, System, system_of
from knownscore.options import ReadingOptions
from knownscore.reading.cells import parse_value, tidy
from knownscore.reading.describe.header import Wanted
from knownscore.reading.describe.rows import rows_aside
from knownscore.reading.describe.table import find_table
from knownscore.reading.headings import (
    find_column,
    letters_in,
    matches,
    says_id,
    says_maximum,
    says_name,
)
from knownscore.reading.layout import Kind, Layout
from knownscore.reading.maxima import stated_maximum
from knownscore.reading.roster import Roster
from knownscore.reading.sheet import Sheet

HeadingTest = Callable[[str], bool]


@dataclass(frozen=True)
class Export:
    students: Roster
    system: System
    into: int

    @property
    def sheet(self) -> Sheet:
        return self.students.sheet

    @property
    def heading(self) -> str:
        return self.sheet.names[self.into]

    @property
    def places(self) -> list[int]:
        """The columns of an upload, in order."""
        if self.system is OTHER:
            return [*sorted({*self.students.ids, *self.students.names}), self.into]
        found = {tidy(name): place for place, name in reversed(list(enumerate(self.sheet.names)))}
        found[GRADE] = self.into
        return [found[name] for name in self.system.columns if name in found]

    @property
    def maximum(self) -> Decimal | None:
        """What the column is worth, by a row such as Points Possible or else by its heading."""
        for number, cells in self.sheet.outside:
            value = parse_value(cells[self.into])
            label = next(filter(says_maximum, cells), "")
            # Under the class, "Max score" is the best that anyone did.
            if value and label and (number < self.sheet.rows[0] or "max" not in tidy(label)):
                return value.points
        return stated_maximum(self.heading)

    @property
    def holds_shares(self) -> bool:
        """Does the column seem to hold percentages, which a workbook stores as 0.95 for 95%?"""
        if not self.sheet.title:
            return False
        values = [value.points for value in self.sheet.distinct(self.into).values if value]
        return any(0 < each < 1 for each in values) and max(values) <= 1


def read_export(data: Any, into: str, papers: Roster, options: ReadingOptions) -> Export:
    """Read the gradebook. `options` are those that say how to open it."""
    heads_ids = _heads(says_id, papers, papers.ids)
    heads_names = _heads(says_name, papers, papers.names)
    sheet = _table(data, into, heads_ids, options)
    ids = _columns(sheet, heads_ids)
    if not ids:
        raise sheet.stop(
            "No heading in the gradebook says which column has the students' ids. Export it with "
            "their ids or email addresses, or head that column as in the class's file.",
            option="gradebook",
        )
    names = [at for at in _columns(sheet, heads_names) if at not in ids]
    place = find_column(sheet, into, "--into")
    # What makes a row a student's is an id, so the ids take the place of scores here.
    layout = Layout(Kind.points, [], ids, ids, names)
    is_student = np.ones(len(sheet), bool)
    is_student[list(rows_aside(Roster(sheet, layout), None, {}))] = False
    limits.STUDENTS.check(is_student.sum())
    if not is_student.any():
        raise sheet.stop("The gradebook lists no students. Export it again.", option="gradebook")
    export = Export(Roster(sheet.examinees(is_student), layout), system_of(sheet.names), place)
    _refuse_other_columns(export, papers)
    return export


def _table(data: Any, into: str, heads_ids: HeadingTest, options: ReadingOptions) -> Sheet:
    """The rows under the header, which has a heading for ids beside the one for the grades."""

    def is_header(row: Sequence[str]) -> bool:
        has_ids = any(map(heads_ids, row))
        return len(row) > 1 and has_ids and bool(letters_in(into) or matches(row, into))

    wanted = Wanted(is_header, lambda cell: bool(parse_value(cell)))
    try:
        return find_table(data, options, Kind.points, wanted).sheet
    except InputError as error:
        # Any sentence that names an option is advice for the class's file.
        fault, *advice = re.split(r"(?<=\.) (?=[^.]*--)", error.message)
        if advice:
            fault += " Save just its table as a CSV file in UTF-8, with the headings in row 1."
        raise InputError(
            f"--gradebook: {fault}", option="gradebook", excerpt=error.excerpt
        ) from None


def _heads(says_so: HeadingTest, papers: Roster, like: list[int]) -> HeadingTest:
    """A heading passes if it says so, or is the same as one of these in the class's file."""
    own = {tidy(papers.sheet.names[place]) for place in like} - {""}
    return lambda heading: says_so(heading) or tidy(heading) in own


def _columns(sheet: Sheet, test: HeadingTest) -> list[int]:
    return [at for at, heading in enumerate(sheet.names) if test(heading)]


def _is_being_scored(export: Export, papers: Roster) -> bool:
    """Is the column one of the class's own scores, in this export or in another of the same?"""

    def item(heading: str) -> str:
        return re.sub(FORM_OF_AN_ITEM, "", tidy(heading))

    def filled(sheet: Sheet, place: int) -> set[str]:
        return set(sheet.joined([place]).unique().to_pylist()) - {""}

    namesakes = [at for at in papers.scores if item(papers.sheet.names[at]) == item(export.heading)]
    if export.system is not OTHER:
        return bool(namesakes)
    # Two plain lists can both have a column Score, so there the cells must be the same too.
    return any(filled(papers.sheet, at) <= filled(export.sheet, export.into) for at in namesakes)


def _refuse_other_columns(export: Export, papers: Roster) -> None:
    """Stop unless the column is one for grades, and the importer would take them."""
    system, heading = export.system, export.heading
    identifying = [*export.students.ids, *export.students.names]
    if not heading:
        fault = "that column has no heading"
    elif export.into in identifying or export.places.count(export.into) > 1:
        fault = f"column {quote(heading)} is not one for grades"
    elif _is_being_scored(export, papers):
        fault = f"column {quote(heading)} is being scored, and would be overwritten"
    elif system.passes_over and re.search(system.passes_over, tidy(heading)):
        fault = f"{system.name} passes over a heading such as {quote(heading)} when it imports"
    else:
        return
    raise export.sheet.stop(
        f"--into: {fault}. Make a column for the grades in the gradebook, export it again, and "
        "name that one.",
        places=[export.into],
        option="into",
    )
