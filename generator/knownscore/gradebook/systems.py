"""What each gradebook's importer needs."""

import re
from typing import NamedTuple

from knownscore.reading.cells import tidy


class System(NamedTuple):
    name: str
    shown_by: tuple[str, ...]  # a pattern for each of the headings that only its export has
    before: str  # the columns that stand before the grade, as --keep would list them
    after: str
    next_step: str  # `{column}` is the grades' heading
    passes_over: str = ""  # a pattern for the headings that its importer ignores
    quotes_every_cell: bool = False


SYSTEMS = (
    System(
        "Canvas",
        shown_by=("student|lastname", "id", "section"),
        before="Student:Section,LastName:Section",
        after="",
        next_step="In Canvas, open Grades, choose Import and give it this file. Check that only "
        "{column} changes, and save.",
        passes_over=r"(current|final) (score|points|grade)|override (score|grade|status)",
    ),
    System(
        "Moodle",
        shown_by=("email address", "last downloaded from this course"),
        before="First name,Last name,Surname,ID number,Email address",
        after="Last downloaded from this course",
        next_step="In Moodle, open Grades, choose Import and then CSV file. Set both “Map from” "
        "and “Map to” to Email address. Map {column} to its grade item, or nothing will change.",
    ),
    System(
        "Brightspace",
        shown_by=("orgdefinedid|username", "end-of-line indicator"),
        before="OrgDefinedId,Username",
        after="End-of-Line Indicator",
        next_step="In Brightspace, open Grades and Enter Grades, choose Import and give it this "
        "file. Check that only {column} changes.",
    ),
    System(
        "Blackboard",
        shown_by=("username", r".*\|\d+"),
        before="Username",
        after="",
        next_step="In Blackboard's Grade Center, choose Work Offline and then Upload, and give it "
        "this file. Check that only {column} changes.",
        quotes_every_cell=True,
    ),
)
# Any other list keeps its ids and names.
OTHER = System("", (), "", "", "Import this file into your gradebook, with {column} as the grades.")


def system_of(headings: list[str]) -> System:
    def has(pattern: str) -> bool:
        return any(re.fullmatch(pattern, tidy(heading)) for heading in headings)

    return next((system for system in SYSTEMS if all(map(has, system.shown_by))), OTHER)
