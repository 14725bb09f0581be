"""A class, pasted into the look-up page through the clipboard."""

import pytest
from browsing import FORTY, LOOKUP, SIXTY, copied, enter, known, outcomes, paste, printed

pytestmark, pytest_plugins = pytest.mark.browser, ["browsing"]
GRADEBOOK = (
    "ID\tName\tGroup\tTest\tAbsences\n"
    "1001\tStudent A\tmorning\t28\t2\n"
    "1002\tStudent B\tmorning\t24\t0\n"
    "1003\tStudent C\tevening\tABS\t5\n"
    "1004\tStudent D\tevening\t25\t1\n"
)

FAULT, LABEL = "not a whole number from 0 to 60", "left out: may be a key or a summary"
NO_ID, NAMELESS = "left out: has no id like the others’", "left out: has no name or id"
HEADINGS, ZERO = "left out: may be headings", "left out: has a 0 that may be an absence"
UNEVEN = "its columns don’t line up with the other rows’"
APART, BARE = "left out: stands apart from the list", "left out: has less on it than the others"
REPEAT = "left out: is like another row that is left out"
READ = {
    "Nr\tName\tScore\n1\tA\t45/60": [45],
    "Nr\tName\tScore\n1\tA\t45 / 60\n2\tB\t37/50": [45, "out of 50, not 60"],
    "ID;Name;Score\n1001;A;45\n1002;B;12,5": [45, FAULT],
    'ID,Name,Score\n1001,"A, junior",45 points': [45],
    "id,Score\n1,45\n2,37\n3,0": [45, 37, 0],
    "Note\n45,00\n37,00\n12,50": [HEADINGS, 45, 37, FAULT],
    "A,45\nB 37": [45, "left out: is typed, unlike the others"],
    "A, 45\nB, 12,5": [45, UNEVEN],
    "Student 12\nStudent 13": ["write a name, a space and the number right"] * 2,
    "A\tl8\nB\t37": [FAULT, 37],
    "A\tabsent\nB\t37\nC\t\nD\tEX\nE\tsick": ["absent", 37, "absent", "excused", FAULT],
    "Quiz\t\nNaam\tGoed\nA\t45": ["left out: above the headings", 45],
    "1001\tA\t45\n1002\tB\t37\n\tSnitt\t41": [45, 37, NO_ID],
    "1001\tA\t45\n\tB\t41\n1003\tC\t37": [45, 41, 37],
    "A\t45\nAverage:\t41\nB\t37": [45, LABEL, LABEL],
    "Score\t\n45\t\nsick\tnote\n37\t": [45, FAULT, 37],
    "Mean\t24\nBest\t28\nKey\t45": [24, 28, 45],
    "KEY\t60\nA\t45": [LABEL, 45],
    "Name\tExam (2025)\nA\t15": [15],
    "Name\tExam (90 min)\nA\t15": [15],
    "Name\tExam (25% of grade)\nA\t15": [15],
    "Name\tQuiz (2)\nA\t15": [15],
    # Rows that are doubted by their shape.
    "ID,correct\n1007,45\n1008,37\nClass avg.,41\nMax,45\nCount,2": [45, 37, *[LABEL] * 3],
    "Nro\tOikein\nYläraja\t60\n1007\t45\n1008\t37\nKeskiarvo\t41": [NO_ID, 45, 37, NO_ID],
    "ID\tName\tScore\n1\tA\t45\n\t\t41\n3\tC\t37": [45, NAMELESS, 37],
    "ID\tName\tScore\n1\tA\t45\n2\tB\t37\nStudent C\t\t": [45, 37, NO_ID],
    "Name\tScore\nA\t45\nB\t37\nMax\t45\nMin\t37": [45, 37, LABEL, LABEL],
    "Name\tScore\nA\t45\nB\t37\nMax\t30": [45, 37, 30],
    "Name\tScore\nA\t45\nB\t37\nC\t39\n\t\nSnitt\t40": [45, 37, 39, APART],
    "Name\tScore\tQ1\tQ2\nA\t45\tB\tC\nB\t0\t-\t-\nC\t0\tA\tA": [45, ZERO, 0],
    "Name\tSet\tScore\nA\tred\t45\nB\tred\t37\nSnitt\t\t41": [45, 37, BARE],
    "ID\tScore\n101\t45\nSnitt\t45\n102\t37\n103\t39\nSnitt\t38": [45, REPEAT, 37, 39, NO_ID],
    "Name\tScore\tStatus\nA\t45\tGraded\nB\t7\tUngraded": [45, "left out: isn’t fully marked yet"],
    "Name\tScore\tNote\nA\t45\t\nB\t0\tsick": [45, ZERO],
    "Name\tScore\nA\t45\nName\tScore\nB\t37": [45, "left out: the headings again", 37],
    # A first row that might be a pupil's is never silently the heading.
    "Student A\tsick\nStudent B\t45": [HEADINGS, 45],
    "1001\tStudent A\tsick\n1002\tStudent B\t45": [FAULT, 45],
    "A\tStudent\tsick\nB\tStudent\t45\nC\tStudent\t37": [HEADINGS, 45, 37],
    "Mark\tsick\nStudent B\t45": [HEADINGS, 45],
    "sick\n45\n37": [HEADINGS, 45, 37],
    "Student\t41\nTeacher\t45": [HEADINGS, 45],
    "Class 7B\tMarch\nName\tScore\nA\t45": ["left out: above the headings", 45],
    "A\t45\nName\tScore\nB\t37": ["left out: stands above the headings", 37],
    # In a single column, an empty cell is an absence.
    "\n45\n\n37\n\n": ["absent", 45, "absent", 37, "absent"],
    "Score\n45\n37" + "\n" * 9: [45, 37],
    # Typed lists.
    "Student A 45\nB, Student  37/60\nStudent C: 41\nStudent D - 39 pts": [45, 37, 41, 39],
    "1. Student A 45\n2. Student B absent\n3. Student C -": [45, "absent", "absent"],
    "1001 Student A 45\n1002 Student B 37 late": [45, 37],
    "1001 45\n1002 37": [45, 37],
    "Class 7\nStudent A 45\nStudent B 37": ["left out: may be a title", 45, 37],
    "45 Student A\n37 Student B": [45, 37],
    "A 45\nB 12,5\nC -3\nD 4o\nE 37\nF 41": [45, FAULT, FAULT, FAULT, 37, 41],
    "A 45\nB sick\nC 37 41\nD 39": [45, "no number right on this line", UNEVEN, 39],
    "Name Score\nStudent A 45\nStudent B 37": [45, 37],
    "Quiz 3\n\nStudent A 45\nStudent B 37": ["left out: may be a title", 45, 37],
    "王小明\u3000４５\nУченик 37": [45, 37],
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
        "1,45\n2,37\n3,0",
        "007\tA\n12\tB",
        "Student A 45 37\nStudent B 41 39",
        "ID\tName\tScore\n12\tA\t\n31\tB\t",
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
        "Name\tScore /50\nB\t344",
        "Name\tScore\n\t/50",
        "Quiz, out of 50\t\nName\tScore",
        "Name\tScore\nB\t37\nMake-up (50 questions)\t",
        "Points possible\t50",
    ],
    ids=repr,
)
def test_another_maximum_stops_the_class(page, top):
    page.goto(SIXTY)
    paste(page, f"{top}\nA\t45")
    assert "out of 50, but Items is 60" in page.text_content("#faults .error")
    assert (outcomes(page), page.locator("#copy").is_visible()) == ([], False)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Name\tScore\tMax Points\nA\t45\t50\nB\t37\t50", "“Max Points” suggests"),
        ("Name\tScore\tShare\nA\t45\t90%\nB\t37\t74%", "out of 50"),
        ("Name\tScore\n" + "".join(f"P{n}\t{n}\n" for n in range(9, 16)), "blind guessing"),
        ("Name\tScore\n" + "".join(f"P{n}\t{n}\n" for n in range(20, 52, 2)), "multiple of 2"),
        ("Name\tScore\nA\t55\nB\t75\nC\t83", "Rows 3 (B) and 4 (C) have no whole"),
        ("Name\tScore\nA\t50\nB\t33.33\nC\t41.67", "may be points"),
    ],
    ids=["maximum", "percentages", "chance", "steps", "over", "fractions"],
)
def test_what_stops_the_command_stops_the_page_until_it_is_accepted(page, run, write, text, words):
    assert run("score --items 60 --choices 4", write(text)).status == 2
    page.goto(SIXTY)
    paste(page, text)
    page.select_option("#which select", "1")
    assert (words in page.text_content("#faults .error"), outcomes(page)) == (True, [])
    page.check("#accepted")
    assert outcomes(page)[0] == known(int(text.splitlines()[1].split()[1]))
    paste(page, text.replace("Score", "Score /55"))
    assert outcomes(page) == []


def test_a_maximum_beside_ids_stops_the_class_until_items_agrees(page):
    page.goto(SIXTY)
    paste(page, "\tPoints possible\t50\n1001\tA\t45\n\tClass average\t41")
    assert "out of 50" in page.text_content("#faults .error")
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
    paste(page, "Student A\tsick\t\nStudent B\t45\t\n\t37\t")
    assert "Row 1 (Student A sick) is left out" in page.text_content("#faults")
    assert "Row 3 (37) may be no examinee" in page.text_content("#faults")
    page.check("#headed")
    assert outcomes(page) == [known(45), NAMELESS]
    page.uncheck("#headed")
    page.check("[aria-label='Include row 3']")
    assert outcomes(page) == [FAULT, known(45), known(37)]


def test_a_list_is_read_as_it_is_typed(page):
    page.goto(SIXTY)
    page.click("#pasted")
    page.keyboard.type("Student A 45\nStudent B absent\nStudent C 37\n")
    assert [line.split("\t")[:3] for line in copied(page).split("\n")] == [
        ["Student A", "45", known(45)],
        ["Student B", "absent", ""],
        ["Student C", "37", known(37)],
    ]


def test_a_latecomer_typed_under_a_pasted_class_is_one_tick_from_a_score(page):
    page.goto(SIXTY)
    paste(page, "ID\tName\tScore\n1001\tStudent A\t45\n")
    page.keyboard.type("1002 Student B 37")
    assert "Row 3 (1002 Student B)" in page.text_content("#faults")
    page.check("[aria-label='Include row 3']")
    assert outcomes(page) == [known(45), known(37)]


def test_one_column_comes_back_row_for_row(page):
    page.goto(FORTY)
    paste(page, '"Number\nright"\n25\n\n24\n12,5\n41\n-3\n28.0\n')
    page.check("#accepted")
    fault = "\t\t\t\tnot a whole number from 0 to 40"
    assert copied(page).split("\n") == [
        "Number right\tKnown\tLow\tHigh\tResult",
        "25\t19.67\t14\t24\tpass",
        "\t\t\t\tabsent",
        "24\t18.33\t12\t23\tfail",
        *(cell + fault for cell in ("12,5", "41", "-3")),
        "28.0\t23.67\t18\t27\tpass",
    ]
    assert "Rows 5 (12,5), 6 (41) and 7 (-3) have no score" in page.text_content("#faults")
    assert "1 absent" in page.text_content("#summary")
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
    paste(page, "".join(f"P{i}x\t{i % 41}\n" for i in range(350)) + "P350x\t4o")
    assert outcomes(page)[-1].startswith("not a whole number")
    assert len(copied(page).split("\n")) == 351
    sheets = printed(page)
    assert all("40 items with 4 choices. Pass mark: 25 right." in each for each in sheets[:-1])
    assert all(f"P{i}x {i % 41} {known(i % 41, 40)}" in "".join(sheets) for i in (0, 320, 349))
    assert ("350 scored" in sheets[0], "Describe" in sheets[0]) == (True, False)


@pytest.mark.parametrize(
    "line", ["Student B absent 28 Jan", "Student B excused until 28", "Student B krank 28 Jan"]
)
def test_a_date_in_a_typed_remark_is_no_score(page, line):
    page.goto(SIXTY)
    paste(page, f"Student A 20\n{line}\nStudent C 30\nStudent D 41")
    fault = "no number right on this line" if line.endswith("Jan") else UNEVEN
    assert outcomes(page) == [known(20), fault, known(30), known(41)]


def test_a_numbered_heading_amid_a_typed_list_is_nobodys(page):
    page.goto(SIXTY)
    paste(page, "Group 1\nStudent A 20\nStudent B 31\nGroup 2\nStudent C 12")
    title = "left out: may be a title"
    assert outcomes(page) == [title, known(20), known(31), title, known(12)]


@pytest.mark.parametrize("heading", ["Incorrect", "Year"])
def test_a_lone_column_of_something_else_scores_nobody(page, heading):
    page.goto(SIXTY)
    paste(page, f"Name\t{heading}\nStudent A\t25\nStudent B\t30")
    assert known(25) not in outcomes(page)
    assert page.is_visible(f"text=The heading “{heading}” suggests")
