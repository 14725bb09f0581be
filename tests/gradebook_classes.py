"""Seeded gradebooks and papers with a known truth, and importers that act as the real ones do.

`python tests/gradebook_classes.py 2000` measures false alarms, and wrong ids that are caught.
"""

import csv
import io
import random
import re
import sys
import tempfile
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from math import floor
from pathlib import Path

import definition
import knownscore

ITEMS = 20
FIRST = (
    "Ada,Ahmed,Aiko,Alexander,Alexandra,Amara,Ana,Anna,Anne-Marie,Bo,Carlos,Chloé,Daan,Dmitri,"
    "Elizabeth,Emma,Fatima,Finn,Hana,Inés,Ivan,Jan,Janneke,João,José,Katherine,Kwame,Lars,Leila,Li,"
    "Łukasz,Margaret,María José,Mei,Min,Mohammed,Noor,Olga,Omar,Priya,Richard,Robert,Sam,Samantha,"
    "Sanne,Seán,Søren,Thomas,Tú,Wei,William,Yusuf,Zoë,Bobby,Liza,Aisha,Bruno,Clara,Diego,Eva"
)
LAST = (
    "Abbas,Adeyemi,Andersson,Bäcker,Bakker,Chen,Costa,de Jong,de Vries,Díaz,Dubois,Fischer,García,"
    "García López,Gąsior,Haddad,Ivanova,Jansen,Janssen,Johnson,Kaya,Khan,Kim,Kowalski,Lee,Li,"
    "Martin,Martínez,Müller,Murphy,Nakamura,Nguyễn,Novák,O'Brien,Okafor,Park,Patel,Peña,Petrov,"
    "Rossi,Santos,Schmidt,Silva,Singh,Smit,Smith,Smith-Jones,Thomas,Trần,van der Berg,van der Meer,"
    "Virtanen,Wang,Williams,Yilmaz,Zhang"
)
SYLLABLES = "ba,ber,dal,fen,gor,han,kel,lin,mar,nov,ol,pet,ros,san,tor,ul,ves,win,ya,zel"
NICKNAMES = {
    "Alexander": "Sasha",
    "Elizabeth": "Liz",
    "Katherine": "Kate",
    "Margaret": "Peggy",
    "Richard": "Dick",
    "Robert": "Bob",
    "Thomas": "Tom",
    "William": "Bill",
}
# Each scale as its worst grade, the pass grade, the best and a step. None is for bands.
GRADINGS = {
    "1,5.5,10": ("1", "5.5", "10", "0.1"),
    "0,60,100": ("0", "60", "100", "1"),
    "6.0,4.0,1.0": ("6", "4", "1", "-0.1"),
    "A=85%,B=70%,C=50%,F": None,
}
BANDS = {"A": 17, "B": 14, "C": 10, "F": 0}
FAULTS = ("to nobody", "to an absentee", "to a classmate", "swapped", "in a ring", "twice")


@cache
def known(right):
    return definition.mean(definition.posterior(ITEMS, Fraction(1, 4), right))


def true_grade(right, grading):
    """From the definition: straight lines through nothing known, half, and a perfect paper."""
    score = known(right)
    if not GRADINGS[grading]:
        return next(name for name, least in BANDS.items() if score >= least)
    worst, passing, best, step = map(Fraction, GRADINGS[grading])
    if score < 10:
        steps = min(floor((score - 10) / 10 * (passing - worst) / step + Fraction(1, 2)), -1)
    else:
        steps = floor((score - 10) / (known(ITEMS) - 10) * (best - passing) / step + Fraction(1, 2))
    return definition.rounded(passing + steps * step, 0 if step == 1 else 1)


def merit(cell, grading):
    if not GRADINGS[grading]:
        return BANDS[cell]
    return Fraction(cell) / Fraction(GRADINGS[grading][3])


@dataclass(eq=False)
class Student:
    first: str
    last: str
    number: int
    held: str = ""
    rights: list = field(default_factory=list)  # one for each paper

    @property
    def id(self):
        return f"{self.number:07}"

    @property
    def login(self):
        return f"s{self.number}"

    @property
    def email(self):
        return f"S{self.number}@example.org"


def person(rng):
    """Half have a common surname, so that there are many namesakes."""
    last = rng.choice(LAST.split(","))
    if rng.random() < 0.5:
        last = "".join(rng.choices(SYLLABLES.split(","), k=rng.randint(2, 3))).title()
    return rng.choice(FIRST.split(",")), last


def written(rng, student, by_scanner):
    first = NICKNAMES.get(student.first, student.first) if rng.random() < 0.5 else student.first
    if rng.random() < 0.15:
        first = student.first[0]
    if not by_scanner:
        return f"{first} {student.last}"
    name = unicodedata.normalize("NFKD", f"{student.last} {first}".upper().replace("Ø", "O"))
    return re.sub("[^A-Z -]", "", name.replace("Ł", "L"))[:14]


def canvas(s, most):
    if s:
        name = f"{s.last}, {s.first}"
        return [name, 9_000_000 + s.number, s.id, s.login, "Biology", "7.00", s.held, "70"]
    return [
        "Student,ID,SIS User ID,SIS Login ID,Section,Homework (1),Exam (2),Final Score".split(","),  # noqa: SIM905
        ["", "", "", "", "", "", "Manual Posting", ""],
        ["    Points Possible", "", "", "", "", "10.00", f"{most}.00", "(read only)"],
    ]


def moodle(s, _):
    if s:
        return [s.first, s.last, s.id, "", s.email, "7.00", s.held or "-", "1798909164"]
    who = ["First name", "Last name", "ID number", "Institution", "Email address"]
    return [[*who, "Homework (Real)", "Exam (Real)", "Last downloaded from this course"]]


def brightspace(s, most):
    if s:
        return [f"#{s.id}", f"#{s.login}", s.last, s.first, s.email, "7", s.held, "#"]
    grades = [f"{name} Points Grade <Numeric MaxPoints:{most}>" for name in ("Homework", "Exam")]
    who = ["OrgDefinedId", "Username", "Last Name", "First Name", "Email"]
    return [[*who, *grades, "End-of-Line Indicator"]]


def blackboard(s, most):
    if s:
        return [s.last, s.first, s.login, s.id, "Yes", "7.00", s.held]
    grades = ["Homework [Total Pts: 10 Score] |1", f"Exam [Total Pts: {most} Score] |2"]
    return [["Last Name", "First Name", "Username", "Student ID", "Availability", *grades]]


def plain_list(s, _):
    if s:
        return [s.id, f"{s.first} {s.last}", s.email, "7", s.held]
    return [["Student number", "Name", "E-mail", "Homework", "Exam"]]


# For each system: its export, the column by which its importer finds a student, and the
# headings that it insists on.
SYSTEMS = {
    "Canvas": (canvas, "ID", r"Student,ID,SIS User ID,SIS Login ID,Section,.*"),
    "Moodle": (moodle, "Email address", r".*,Last downloaded from this course"),
    "Brightspace": (brightspace, "OrgDefinedId", r".* Points Grade.*,End-of-Line Indicator"),
    "Blackboard": (blackboard, "Username", r'"Username","[^"]*\|2"'),
    "list": (plain_list, "Student number", r".*"),
}


@dataclass
class Paper:
    writer: Student
    owner: Student | None  # of its id
    name: str
    right: int


class Course:
    def __init__(self, seed, faults=(), size=None, *, unnamed=None):
        rng = self.rng = random.Random(seed)
        self.system, self.grading = rng.choice(list(SYSTEMS)), rng.choice(list(GRADINGS))
        size = size or rng.choice([8, 30, 30, 60])
        numbers = rng.sample(range(100_000, 999_999), size)
        self.students = [Student(*person(rng), number) for number in numbers]
        self.students[1].first, self.students[1].last = person(rng)[0], self.students[2].last
        self.students[3].first, self.students[3].last = (
            self.students[4].first,
            self.students[4].last,
        )
        rng.shuffle(self.students)
        away = max(1, round(size * rng.choice([0.05, 0.1, 0.25])))
        self.absent, present = self.students[:away], self.students[away:]
        self.by_scanner = (
            self.system == "Blackboard" or self.system == "Canvas" or rng.random() < 0.5
        )
        self.loses_zeros = rng.random() < 0.5
        self.unnamed = rng.choice([0, 0, 0.05, 1]) if unnamed is None else unnamed
        self.papers = list(map(self._paper, present))
        self.repeats = self.existing = None
        for fault in faults:
            self._make(fault)
        rng.shuffle(self.students)

    def _paper(self, student):
        rng = self.rng
        name = "" if rng.random() < self.unnamed else written(rng, student, self.by_scanner)
        student.rights.append(rng.randint(6, ITEMS))
        return Paper(student, student, name, student.rights[-1])

    def _make(self, fault):
        one, two, three = self.rng.sample(self.papers, 3)
        if fault == "twice":
            self.papers.append(Paper(one.writer, one.writer, one.name, self.rng.randint(6, ITEMS)))
            one.writer.rights.append(self.papers[-1].right)
            self.repeats = self.rng.choice([None, "best", "last"])
        elif fault == "swapped":
            one.owner, two.owner = two.owner, one.owner
        elif fault == "in a ring":
            one.owner, two.owner, three.owner = two.owner, three.owner, one.owner
        else:
            absentee = self.rng.choice(self.absent)
            one.owner = {"to an absentee": absentee, "to a classmate": two.owner}.get(fault)

    def give_earlier_grades(self):
        self.existing = self.rng.choice([None, "best", "best", "replace"])
        for student in self.rng.sample(self.students, self.rng.randint(1, len(self.students) // 2)):
            same = student.rights[:1] or [12]
            grade = true_grade(self.rng.choice([*same, 5, 12, 16, 20]), self.grading)
            student.held = f"{float(grade):.2f}" if GRADINGS[self.grading] else grade
            if self.rng.random() < 0.1:
                student.held = "EX"

    @property
    def export(self):
        row, ends = SYSTEMS[self.system][0], GRADINGS[self.grading] or ("100",)
        rows = [*row(None, max(map(Fraction, ends))), *(row(s, None) for s in self.students)]
        if self.system == "Canvas":
            rows.append(["Student, Test", 5, "", "ab12" * 10, "Biology", "", "", ""])
        return rows

    def _id(self, paper):
        student = paper.owner or Student("", "", paper.writer.number + 1_000_000)
        if not self.by_scanner:
            return student.email.lower()
        return student.id.lstrip("0") if self.loses_zeros else student.id

    def upload(self, folder):
        """The file's text and the result, or an InputError."""
        papers = [["id" if self.by_scanner else "Email", "name", "correct"]]
        papers += ([self._id(each), each.name, each.right] for each in self.papers)
        for name, rows in ("papers.csv", papers), ("export.csv", self.export):
            with (folder / name).open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(rows)
        result = knownscore.score(
            folder / "papers.csv",
            items=ITEMS,
            choices=4,
            standard="50%",
            pass_rule="score",
            grades=self.grading,
            repeats=self.repeats,
            gradebook=folder / "export.csv",
            into="Exam",
            existing=self.existing,
        )
        knownscore.save(result, folder / "upload.csv")
        return (folder / "upload.csv").read_text("utf-8"), result

    def imported(self, text):
        """The column after the import. As in the real ones, an empty cell erases."""
        row_of, key, insists_on = SYSTEMS[self.system]
        assert re.fullmatch(insists_on, text.splitlines()[0]), "the importer refuses the header"
        headings = self.export[0]
        (into,) = (name for name in headings if name.startswith("Exam"))
        by_key = {str(row_of(s, None)[headings.index(key)]): s for s in self.students}
        column = {student: student.held for student in self.students}
        for row in csv.DictReader(io.StringIO(text)):
            assert not any(name.startswith("Homework") for name in row), "stale work is written"
            column[by_key.pop(row[key])] = row[into]  # an unknown user refuses the file
        return column

    def truth(self, student):
        """What their cell must hold after the upload. None if the run must stop."""
        if not student.rights:
            return student.held
        if student.rights[1:] and not self.repeats:
            return None
        right = student.rights[-1] if self.repeats == "last" else max(student.rights)
        grade = true_grade(right, self.grading)
        if not student.held:
            return grade
        if student.held != "EX" and merit(grade, self.grading) == merit(student.held, self.grading):
            return student.held
        if student.held != "EX" and merit(grade, self.grading) > merit(student.held, self.grading):
            return grade
        return {None: None, "best": student.held, "replace": grade}[self.existing]

    @property
    def can_be_told(self):
        """Does the name on some paper with a wrong id show that? A namesake's doesn't."""
        wrong = [each for each in self.papers if each.owner is not each.writer]
        return not wrong or any(
            not each.owner or (each.name and not _share_a_name(each.writer, each.owner))
            for each in wrong
        )


def _share_a_name(one, other):
    def starts(student):
        names = f"{student.first} {student.last} {NICKNAMES.get(student.first, '')}"
        return {word[:2] for word in re.split("[ -]", names.lower()) if word}

    return bool(starts(one) & starts(other))


def stops(course, folder):
    try:
        course.upload(folder)
    except knownscore.InputError:
        return True
    return False


def rates(count, size, folder):
    """How many clean classes stop, and how many with a named paper under an absentee's id."""
    found = Counter()
    for seed in range(count):
        found["clean"] += stops(Course(f"clean {seed}", size=size), folder)
        misread = Course(f"misread {seed}", ["to an absentee"], size, unnamed=0)
        found["caught"] += stops(misread, folder)
    return found


if __name__ == "__main__":
    classes = int(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        for students in (30, 240):
            found = rates(classes, students, Path(scratch))
            print(
                f"Of {classes:,} classes of {students}, {found['clean']} clean ones stop, and "
                f"{found['caught']:,} with a paper under an absentee's id."
            )
