"""What each gradebook's importer needs."""

import re
from typing import NamedTuple

from knownscore.reading.cells import tidy

GRADE = "(the grade)"  # stands for the column that --into names
# Moodle and Brightspace can export one grade item in several forms, each with its own heading.
FORM_OF_AN_ITEM = r" \((real|percentage|letter)\)$| (points grade|weighted grade|scheme symbol)\b.*"


class System(NamedTuple):
    name: str
    shown_by: tuple[str, ...]  # a pattern for each of the headings that only its export has
    columns: tuple[str, ...]  # of an upload, in order, where the export has them
    next_step: str  # `{column}` is the grades' heading
    goes_by: str = ""  # the column by which its importer finds a student, if there is just one
    passes_over: str = ""  # a pattern for the headings that its importer ignores
    quotes_every_cell: bool = False


SYSTEMS = (
    System(
        "Canvas",
        shown_by=("student|lastname", "id", "section", r"sis (user|login) id|.*\(\d+\)"),
        columns=(
            *("student", "lastname", "firstname", "id", "sis user id", "sis login id"),
            *("integration id", "root account", "section", GRADE),
        ),
        next_step="In Canvas, open Grades, choose Import and give it this file. Check that only "
        "{column} changes, and save.",
        goes_by="id",
        passes_over=r"(current|final) (score|points|grade)|override (score|grade|status)",
    ),
    System(
        "Moodle",
        shown_by=("email address", "last downloaded from this course"),
        columns=(
            *("first name", "last name", "surname", "id number", "email address", GRADE),
            "last downloaded from this course",
        ),
        next_step="In Moodle, open Grades, choose Import and then CSV file. Set both “Map from” "
        "and “Map to” to Email address. Map {column} to its grade item, or nothing will change.",
        goes_by="email address",
    ),
    System(
        "Brightspace",
        shown_by=("orgdefinedid|username", "end-of-line indicator"),
        columns=("orgdefinedid", "username", GRADE, "end-of-line indicator"),
        next_step="In Brightspace, open Grades and Enter Grades, choose Import and give it this "
        "file. Check that only {column} changes.",
    ),
    System(
        "Blackboard",
        shown_by=("username", r".*\|\d+"),
        columns=("username", GRADE),
        next_step="In Blackboard's Grade Center, choose Work Offline and then Upload, and give it "
        "this file. Check that only {column} changes.",
        goes_by="username",
        quotes_every_cell=True,
    ),
)
# Any other list keeps its ids and names.
OTHER = System("", (), (), "Import this file into your gradebook, with {column} as the grades.")


def system_of(headings: list[str]) -> System:
    def has(pattern: str) -> bool:
        return any(re.fullmatch(pattern, tidy(heading)) for heading in headings)

    return next((system for system in SYSTEMS if all(map(has, system.shown_by))), OTHER)
