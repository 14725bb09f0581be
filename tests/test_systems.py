"""The recipes in docs/systems.md, run as the page gives them, on samples that hold one class."""

import doctest
import re
import shutil
import subprocess
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest

import definition
from conftest import ROOT

PAGE = (ROOT / "docs" / "systems.md").read_text("utf-8")

KEY = "BADCCABDACDB"
PAPERS = {
    "A": "BAAAABBAAAAA",
    "B": "DADBCABDBCBB",
    "C": "-BDDDABDADDB",
    "D": "ABBDCCBDDCDB",
    "E": None,  # absent
    "F": "BADCCABDCDB-",
    "G": "BADCCABDAADD",
    "H": "BADCCABDACDB",
}
EVERYONE = "ABCDEFGH"
PRESENT = "ABCDFGH"
NUMBERS = dict(zip(EVERYONE, range(101, 109), strict=True))
JOINING = "From a scanner or a form to a gradebook"

# For each recipe: a column that tells who is who, the form of its cells, and who is listed.
RECIPES = {
    "Canvas": ("Student", "{letter}, Student", EVERYONE),
    "Moodle": ("Email address", "s{number}@example.org", EVERYONE),
    "Brightspace": ("Username", "#s{number}", EVERYONE),
    "Blackboard": ("Username", "s{number}", EVERYONE),
    "Totals": ("SID", "00{number}", EVERYONE),
    "Bubble sheets": ("Student ID", "00{number}", EVERYONE),
    "ZipGrade": ("StudentID", "{number}", PRESENT),
    "Plickers": ("Last Name", "{letter}", EVERYONE),
    "Google Forms": ("Email Address", "s{number}@example.org", PRESENT),
    "Microsoft Forms": ("Email", "s{number}@example.org", PRESENT),
    "Text from a scanner": ("id", "00000000{number}", EVERYONE),
    JOINING: ("id", "00{number}", PRESENT),
    "A row for each item": ("Username", "s{number}", PRESENT),
}
# For each gradebook: the header that its import needs, and the form of a row.
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Result 1 (4412)",
    '"{letter}, Student",{canvas_id},00{number},s{number},Biology 1,{grade}',
)
UPLOADS = {
    "Canvas": CANVAS,
    "Moodle": (
        "First name,Last name,ID number,Email address,Result 1 (Real),"
        "Last downloaded from this course",
        "Student,{letter},{id_number},s{number}@example.org,{grade},1772704800",
    ),
    "Brightspace": (
        "OrgDefinedId,Username,Result 1 Points Grade <Numeric MaxPoints:100>,End-of-Line Indicator",
        "#00{number},#s{number},{grade},#",
    ),
    "Blackboard": (
        '"Username","Result 1 [Total Pts: 100 Score] |2730002"',
        '"s{number}","{grade}"',
    ),
    JOINING: CANVAS,
}


def section(heading):
    return re.search(rf"^#+ {heading}\n(.*?)(?=^#)", PAGE, re.S | re.M)[1]


def commands(text):
    return re.findall(r"^\$ knownscore (.*)", text, re.M)


def number_right(letter):
    paper = PAPERS[letter]
    return paper and sum(answer == right for answer, right in zip(paper, KEY, strict=True))


def grade(letter):
    """On 0,60,100: straight lines through a score of 0, half of the items, and a perfect paper."""
    if not PAPERS[letter]:
        return ""
    chance = Fraction(1, 4)
    score = definition.mean(definition.posterior(12, chance, number_right(letter)))
    perfect = definition.mean(definition.posterior(12, chance, 12))
    exact = 60 * score / 6 if score < 6 else 60 + 40 * (score - 6) / (perfect - 6)
    return definition.rounded(exact, 0)


def filled(form, letter):
    number = NUMBERS[letter]
    ids = {"canvas_id": 5100 + number, "id_number": "" if letter == "C" else f"00{number}"}
    return form.format(letter=letter, number=number, grade=grade(letter), **ids)


def check_numbers_right(run, heading):
    column, form, listed = RECIPES[heading]
    expected = [(filled(form, letter), str(number_right(letter) or "")) for letter in listed]
    lines = commands(section(heading))
    assert lines
    for line in lines:
        rows = run(line.partition(" --gradebook ")[0]).rows  # all the columns, and no file
        counted = [row for row in rows if row["score_status"] != "superseded"]
        assert [(row[column], row["n_correct"]) for row in counted] == expected


@pytest.fixture(autouse=True)
def samples(run, tmp_path):
    shutil.copytree(ROOT / "docs" / "samples" / "systems", tmp_path / "systems")


@pytest.mark.parametrize("heading", RECIPES)
def test_a_recipe_gives_everyone_their_number_right(run, heading):
    check_numbers_right(run, heading)


def test_no_command_goes_unchecked():
    assert commands(PAGE) == [line for heading in RECIPES for line in commands(section(heading))]


@pytest.mark.parametrize("heading", UPLOADS)
def test_an_upload_has_each_student_once_and_only_the_grade(run, heading):
    header, form = UPLOADS[heading]
    (line,) = commands(section(heading))
    assert run(line).status == 0
    lines = Path("upload.csv").read_text("utf-8").splitlines()
    assert lines == [header, *(filled(form, letter) for letter in PRESENT)]


def test_pandas_makes_the_file_of_marks(run):
    Path("systems/marks.csv").unlink()
    code = re.search(r"```pycon\n(.*?)```", section("A row for each item"), re.S)[1]
    exec(doctest.script_from_examples(code), {})
    check_numbers_right(run, "A row for each item")


def calculated(name, folder):
    """A workbook's first sheet as CSV, with the formulas as LibreOffice works them out."""
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    convert = ["soffice", profile, "--headless", "--convert-to", "csv", name]
    subprocess.run(convert, check=True, capture_output=True)
    return Path(name).with_suffix(".csv").read_text("utf-8")


needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")


@needs_libreoffice
def test_the_formulas_cut_up_a_scanners_lines(run, tmp_path):
    table = re.findall(r"\| [B-D] \| `(.*?)` \| `(.*?)` \|", section("Text from a scanner"))
    book = openpyxl.Workbook()
    book.active.append(["", *(heading for heading, _ in table)])
    for row, line in enumerate(Path("systems/scanner.txt").read_text("utf-8").splitlines(), 2):
        book.active.append([line, *(formula.replace("A2", f"A{row}") for _, formula in table)])
    book.save("cut.xlsx")
    rows = calculated("cut.xlsx", tmp_path).splitlines()
    without_column_a = [row.partition(",")[2] for row in rows]
    Path("systems/scanner.csv").write_text("\n".join(without_column_a), "utf-8")
    check_numbers_right(run, "Text from a scanner")


@pytest.mark.parametrize("line", commands(PAGE), ids=lambda line: line.split()[1])
def test_a_command_means_the_same_in_sh_cmd_and_powershell(line):
    """PowerShell reads a bare comma as a list, and cmd reads %...% as a variable."""
    for word in re.findall(r'(?:"[^"]*"|\S)+', line):
        assert re.fullmatch(r'[\w./%-]+|"[\w ,:*-]+"', word), word
    assert line.count("%") <= 1
