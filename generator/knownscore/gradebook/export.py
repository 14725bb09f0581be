"""A gradebook's export: its students, and the column that is to take the grades."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from knownscore import limits
from knownscore.errors import InputError, quote
from knownscore.gradebook.systems import GRADE, OTHER, System, system_of
from knownscore.options import ReadingOptions
from knownscore.reading.cells import parse_value, tidy
from knownscore.reading.describe.columns import who_is_who
from knownscore.reading.describe.header import Wanted
from knownscore.reading.describe.rows import rows_aside
from knownscore.reading.describe.table import find_table
from knownscore.reading.headings import find_column, says_id, says_maximum
from knownscore.reading.layout import Kind, Layout
from knownscore.reading.maxima import stated_maximum
from knownscore.reading.roster import Roster
from knownscore.reading.sheet import Sheet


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
            if value and number < self.sheet.rows[0] and any(map(says_maximum, cells)):
                return value.points
        return stated_maximum(self.heading)


def read_export(data: Any, into: str, papers: Roster, options: ReadingOptions) -> Export:
    """Read the gradebook. `options` are those that say how to open it."""
    sheet = _table(data, papers, options)
    place = find_column(sheet, into, "--into")
    ids, names = who_is_who(sheet, [], {})
    # Whatever its language, a heading means here what it means in the class's file.
    ids += [each for each in _headed_as(sheet, papers, papers.ids) if each not in ids]
    names += [each for each in _headed_as(sheet, papers, papers.names) if each not in ids + names]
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


def _table(data: Any, papers: Roster, options: ReadingOptions) -> Sheet:
    """The rows under the first that has a heading for ids."""
    own = {tidy(papers.sheet.names[place]) for place in papers.ids} - {""}

    def heads_ids(row: Sequence[str]) -> bool:
        # One cell alone never does, or the search for the header would want scores under it.
        return len(row) > 1 and any(says_id(cell) or tidy(cell) in own for cell in row)

    wanted = Wanted(heads_ids, lambda cell: bool(parse_value(cell)))
    try:
        sheet = find_table(data, options, Kind.points, wanted).sheet
    except InputError as error:
        # Its advice would name options that are about the class's file.
        fault = re.split(r"(?<=\.) (?=[^.]*--)", error.message)[0]
        raise InputError(
            f"--gradebook: {fault}", option="gradebook", excerpt=error.excerpt
        ) from None
    if not heads_ids([*sheet.names, ""]):
        raise sheet.stop(
            "No heading in the gradebook says which column has the students' ids. Export it with "
            "their ids or email addresses, or head that column as in the class's file.",
            option="gradebook",
        )
    return sheet


def _headed_as(sheet: Sheet, papers: Roster, places: list[int]) -> list[int]:
    headings = {tidy(papers.sheet.names[place]) for place in places}
    return [place for place, name in enumerate(sheet.names) if name and tidy(name) in headings]


def _refuse_other_columns(export: Export, papers: Roster) -> None:
    """Stop unless the column is one for grades, and the importer would take them."""
    system, heading = export.system, export.heading
    is_one_gradebook = system is not OTHER or export.sheet.names == papers.sheet.names
    identifying = [*export.students.ids, *export.students.names]
    if not heading:
        fault = "that column has no heading"
    elif export.into in identifying or export.places.count(export.into) > 1:
        fault = f"column {quote(heading)} is not one for grades"
    elif is_one_gradebook and heading in (papers.sheet.names[place] for place in papers.scores):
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
