"""A class, pasted into the look-up page through the clipboard."""

from fractions import Fraction

import pytest
from browsing import LOOKUP, copied, enter, paste, printed

import definition

pytestmark, pytest_plugins = pytest.mark.browser, ["browsing"]
FORTY, SIXTY = (f"{LOOKUP}#items={items}&choices=4&standard=50" for items in (40, 60))
GRADEBOOK = (
    "ID\tName\tGroup\tTest\tAbsences\n"
    "1001\tStudent A\tmorning\t28\t2\n"
    "1002\tStudent B\tmorning\t24\t0\n"
    "1003\tStudent C\tevening\tABS\t5\n"
    "1004\tStudent D\tevening\t25\t1\n"
)


def known(right, items=60):
    return definition.rounded(definition.mean(definition.posterior(items, Fraction(1, 4), right)))


def outcomes(page):
    """Each row's score, or the note in its place."""
    return page.locator("#results td:is(.known, .note)").all_text_contents()


FAULT, UNSURE = "not a whole number from 0 to 60", "left out: tick it if it is an examinee"
UNEVEN = "its columns don’t line up with the other rows’"
READ = {
    "Nr\tName\tScore\n1\tA\t45/60": [45],
    "Nr\tName\tScore\n1\tA\t45 / 60\n2\tB\t37/50": [45, "out of 50, not 60"],
    "ID;Name;Score\n1001;A;45\n1002;B;12,5": [45, FAULT],
    'ID,Name,Score\n1001,"A, junior",45 points': [45],
    "A, 45\nB 37": [45, UNEVEN],
    "A, 45\nB, 12,5": [45, UNEVEN],
    "Student 12\nStudent 13": ["put a comma between the name and its number"] * 2,
    "A\tl8\nB\t37": [FAULT, 37],
    "A\tabsent\nB\t37\nC\t\nD\tEX\nE\tsick": ["absent", 37, "absent", "excused", FAULT],
    "Quiz\t\nNaam\tGoed\nA\t45": ["left out: above the headings", 45],
    "1001\tA\t45\n\tSnitt\t41": [45, UNSURE],
    "1001\tA\t45\n\tB\t41\n1003\tC\t37": [45, 41, 37],
    "A\t45\nAverage:\t41\nB\t37": [45, UNSURE, 37],
    "Score\t\n45\t\nsick\tnote\n37\t": [45, FAULT, 37],
    "Mean\t24\nBest\t28\nKey\t45": [24, 28, 45],
    "KEY\t60\nA\t45": [UNSURE, 45],
    "Name\tExam (2025)\nA\t15": [15],
    "Name\tExam (90 min)\nA\t15": [15],
    "Name\tExam (25% of grade)\nA\t15": [15],
    "Name\tQuiz (2)\nA\t15": [15],
}


@pytest.mark.parametrize(("text", "expected"), READ.items(), ids=map(repr, READ))
def test_every_filled_row_is_scored_or_says_why_not(page, text, expected):
    page.goto(SIXTY)
    paste(page, text)
    assert outcomes(page) == [known(each) if isinstance(each, int) else each for each in expected]


@pytest.mark.parametrize(
    "text",
    [
        "ID;Name;Score;Absences\n1001;A;45;2",
        "1\tA\t25\n2\tB\t28",
        "1\tA\t45 punten\n2\tB\t37 punten",
        "1\tA\tB+\n2\tB\tC",
        "007\tA\n12\tB",
        "A\t75\t2\nB\t80\t0",
        "A\t55/60\t45\nB\t50/60\t37",
    ],
    ids=repr,
)
def test_a_column_that_is_not_certain_is_asked_for(page, text):
    page.goto(SIXTY)
    paste(page, text)
    assert "Which column" in page.text_content("#faults")
    assert (outcomes(page), page.locator("#results").is_visible()) == ([], True)


@pytest.mark.parametrize(
    "top",
    [
        "Name\tScore /50",
        "Name\tScore /50\nB\t344",
        "Name\t/50",
        "Name\tScore\n\t/50",
        "Naam\tPunten (van de 50)",
        "Nom\tNote sur 50",
        "Name\tQuiz [Total Pts: 50 Score] |991",
        "Name\t%",
        "Points possible\t50",
    ],
    ids=repr,
)
def test_another_maximum_stops_the_class(page, top):
    page.goto(SIXTY)
    paste(page, f"{top}\nA\t45")
    assert "Correct Items" in page.text_content("#faults.error")
    assert (outcomes(page), page.locator("#copy").is_visible()) == ([], False)


def test_a_maximum_beside_ids_stops_the_class_until_items_agrees(page):
    page.goto(SIXTY)
    paste(page, "\tPoints possible\t50\n1001\tA\t45\n\tClass average\t41")
    assert "maximum of 50" in page.text_content("#faults.error")
    enter(page, items="50")
    assert outcomes(page) == ["left out: the maximum", known(45, 50), "left out: a summary"]


def test_a_five_column_gradebook_is_graded_summed_up_and_copied(page):
    page.goto(LOOKUP)
    enter(page, items="40", choices="4", standard="50")
    page.click("text=1 to 10")
    paste(page, GRADEBOOK)
    page.select_option("#which select", label="Test: 28, 24, ABS")
    assert page.locator("#results td.scored").all_text_contents() == ["28", "24", "ABS", "25"]
    summary = "3 scored: 2 passed and 1 failed. 1 absent. The mean is 25.7 right."
    assert page.text_content("#summary").strip() == summary
    bars = page.get_attribute("#histogram", "aria-label").split(", ")
    assert [bar for bar in bars if not bar.startswith("0")] == [
        f"1 with {low} to {low + 1} right" for low in (23, 25, 27)
    ]
    assert page.text_content("#histogram .failing + :not(.failing) .line") == "pass: 25"
    assert [line.split("\t")[5:] for line in copied(page).split("\n")] == [
        ["Known", "Low", "High", "Result", "Grade"],
        ["23.67", "18", "27", "pass", "6.3"],
        ["18.33", "12", "23", "fail", "5.1"],
        ["", "", "", "absent"],
        ["19.67", "14", "24", "pass", "5.5"],
    ]


def test_a_correction_keeps_the_column_and_the_ticks_but_another_class_does_not(page):
    page.goto(SIXTY)
    paste(page, "A\t2\t45\nB\t0\t41\nC\t1\t3y")
    page.select_option("#which select", "2")
    page.uncheck("[aria-label='Include row 2']")
    page.click("#pasted")
    page.keyboard.press("Control+End")
    page.keyboard.press("Backspace")
    page.keyboard.type("7")
    assert outcomes(page) == [known(45), "left out", known(37)]
    paste(page, "Z\t0\t30\nA\t2\t44\nB\t0\t41\nC\t1\t37")
    assert outcomes(page) == [known(30), known(44), "left out", known(37)]
    paste(page, "D\t45\t2\nB\t0\t41\nE\t41\t0\nF\t39\t1")
    assert outcomes(page) == []


def test_the_user_overrules_a_heading_and_a_row_that_was_left_out(page):
    page.goto(SIXTY)
    paste(page, "A\tsick\t\nB\t45\t\n\t37\t")
    assert "Row 3 may be no examinee" in page.text_content("#faults")
    page.uncheck("#headed")
    page.check("[aria-label='Include row 3']")
    assert outcomes(page) == [FAULT, known(45), known(37)]


def test_one_column_comes_back_row_for_row(page):
    page.goto(FORTY)
    paste(page, '"Number\nright"\n25\n\n24\n12,5\n41\n-3\n28.0\n')
    fault = "\t\t\t\tnot a whole number from 0 to 40"
    assert copied(page).split("\n") == [
        "Number right\tKnown\tLow\tHigh\tResult",
        "25\t19.67\t14\t24\tpass",
        "",
        "24\t18.33\t12\t23\tfail",
        *(cell + fault for cell in ("12,5", "41", "-3")),
        "28.0\t23.67\t18\t27\tpass",
    ]
    assert "Rows 5, 6 and 7 have no score" in page.text_content("#faults")
    page.check("#comma")
    assert "25\t19,67\t" in copied(page)


def test_names_stay_text_and_stay_in_the_page(page):
    page.goto(f"{LOOKUP}#items=40&choices=4&standard=")
    paste(page, "<img src=x onerror=alert(1)>\t0071\t25\n=1+1\t0072\t28")
    assert page.locator("#class img").count() == 0
    assert page.text_content("#results td.words") == "<img src=x onerror=alert(1)>"
    whole = copied(page)
    assert whole.split("\n")[1] == "'=1+1\t0072\t28\t23.67\t18\t27"
    page.evaluate("navigator.clipboard.writeText('')")
    page.locator("#results tbody").select_text()
    page.keyboard.press("Control+c")
    assert page.evaluate("navigator.clipboard.readText()") == whole
    assert "img" not in page.url
    assert not page.evaluate("localStorage.length + sessionStorage.length + document.cookie.length")
    page.reload()
    assert page.input_value("#pasted") == ""


def test_a_long_class_shows_its_faults_and_prints_whole_on_pages_that_stand_alone(page):
    page.goto(FORTY)
    paste(page, "".join(f"P{i}x\t{i % 41}\n" for i in range(350)) + "Last\t4o")
    assert outcomes(page)[-1].startswith("not a whole number")
    assert len(copied(page).split("\n")) == 351
    sheets = printed(page)
    assert all("40 items with 4 choices. Pass mark: 25 right." in each for each in sheets[:-1])
    assert all(f"P{i}x {i % 41} {known(i % 41, 40)}" in "".join(sheets) for i in (0, 320, 349))
    assert ("350 scored" in sheets[0], "Describe" in sheets[0]) == (True, False)
