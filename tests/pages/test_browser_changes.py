"""A pasted class changes only when the teacher changes it."""

import pytest
from browsing import BOOK, FORTY, LOOKUP, enter, known, outcomes, paste

pytestmark, pytest_plugins = pytest.mark.browser, ["browsing"]
CLASS = "Student A\t25\nStudent B\t26\nStudent C\t30"


def verdicts(page):
    return page.locator("#results .verdict").all_text_contents()


def unticked(page):
    return page.locator("#results .out .tick").all_text_contents()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def go_to_line(page, number):
    page.click("#pasted")
    press(page, "Control+Home", *["ArrowDown"] * (number - 1))


def test_back_and_forward_regrade_nothing_until_the_class_is_cleared(page, school):
    page.goto(school)
    enter(page, items="40", choices="4")
    paste(page, CLASS)
    assert verdicts(page) == ["pass", "pass", "pass"]
    enter(page, items="45")
    for step in (page.go_back, page.go_back, page.go_forward):
        step()
        assert (verdicts(page), "items=45" in page.url) == (["fail", "fail", "pass"], True)
    page.click("#pasted")
    press(page, "Control+a", "Delete")
    enter(page, items="50")
    page.go_back()
    assert page.input_value("[name=items]") == "45"


@pytest.mark.parametrize(
    "link",
    [
        "items=30&choices=4&standard=50",
        "items=40&choices=2&standard=50",
        "items=40&choices=4&standard=70",
        "items=40&choices=4&standard=50&grades=0,10,20",
    ],
)
def test_a_link_changes_neither_the_test_nor_the_standard_nor_the_grades(page, link):
    page.goto(FORTY)
    paste(page, CLASS)
    before = page.text_content("#results")
    page.goto(f"{LOOKUP}#{link}")
    assert "only when you type" in page.inner_text("#kept:visible")
    assert (page.text_content("#results"), page.evaluate("location.href")) == (before, FORTY)


@pytest.mark.parametrize("leaving", ["location.reload()", "history.back()"])
def test_the_browser_asks_before_a_class_is_lost(page, leaving):
    page.goto(FORTY)
    paste(page, CLASS)
    with page.expect_event("dialog") as asked:
        page.evaluate(f"setTimeout(() => {leaving})")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()
    assert page.input_value("#pasted") == CLASS


def test_without_a_class_the_browser_asks_nothing(page):
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog), dialog.accept()))
    page.goto(FORTY)
    enter(page, right="25")
    page.reload()
    assert not asked


def test_a_book_starts_with_no_test_and_scores_nothing_until_one_is_typed(page, school):
    for address in (BOOK, school):
        page.goto(address)
        assert (page.input_value("[name=items]"), page.input_value("[name=choices]")) == ("", "")
        paste(page, CLASS)
        assert ("number of items" in page.text_content("#faults"), outcomes(page)) == (True, [])
        enter(page, items="30", choices="4")
        assert outcomes(page) == [known(right, 30) for right in (25, 26, 30)]


def test_a_tick_stays_on_its_row_when_another_is_corrected_to_the_same_text(page):
    page.goto(FORTY)
    paste(page, "21\n22\n23\n24\n25\n26")
    page.uncheck("[aria-label='Include row 6']")
    go_to_line(page, 2)
    press(page, "End", "Backspace", "6")
    assert (outcomes(page)[1], unticked(page)) == (known(26, 40), ["6"])


@pytest.mark.parametrize(
    ("line", "keys", "expected"),
    [
        (1, ["Shift+ArrowDown", "Delete"], ["1"]),
        (2, ["Shift+ArrowDown", "Delete"], []),
        (3, ["Shift+ArrowDown", "Delete"], ["2"]),
        (1, ["End", "Enter", "2", "5"], ["3"]),
        (2, ["End", "Enter", "2", "5"], ["2"]),
        (2, ["Enter"], ["3"]),
        (2, ["End", "Backspace", "Backspace", "3", "0"], ["2"]),
    ],
    ids=str,
)
def test_a_tick_follows_its_row_among_equal_ones(page, line, keys, expected):
    page.goto(FORTY)
    paste(page, "25\n25\n25\n25")
    page.uncheck("[aria-label='Include row 2']")
    go_to_line(page, line)
    press(page, *keys)
    assert unticked(page) == expected


def test_a_tick_outlasts_a_swap_of_rows_and_a_longer_class(page):
    page.goto(FORTY)
    paste(page, "A\t21\nB\t22\nC\t23\nD\t24")
    page.uncheck("[aria-label='Include row 2']")
    paste(page, "A\t21\nC\t23\nB\t27\nD\t24")
    assert unticked(page) == ["3"]
    paste(page, "A\t21\nC\t23\nB\t27\nD\t24" + "".join(f"\n{name}\t30" for name in "EFGHIJ"))
    assert unticked(page) == ["3"]


def test_deleting_the_headings_makes_no_pupil_the_heading(page):
    page.goto(FORTY)
    paste(page, f"Nimi\tOikein\n{CLASS}")
    page.check("#headed")
    go_to_line(page, 1)
    press(page, "Shift+ArrowDown", "Delete")
    assert outcomes(page) == [known(right, 40) for right in (25, 26, 30)]
