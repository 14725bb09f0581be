"""The class list on paper, and which part of a page prints."""

import pytest
from browsing import BOOK, FORTY, enter, known, paste, printed

pytestmark, pytest_plugins = pytest.mark.browser, ["browsing"]
CLASS = "Name\tScore\nStudent A\t25\nStudent B\t24"
# As a phone does: it says that printing is over, and only then draws the pages.
EARLY = """window.print = () => {
  for (const name of ["beforeprint", "afterprint"]) dispatchEvent(new Event(name));
}; null"""
SCANNED = [
    ["Quiz", "Class", "External Id", "Room", "Student ID", "First Name", "Last Name", "Correct"],
    ["Cells", "7B", "", "", "5001", "Student", "Aa", "25"],
    ["Cells", "7B", "", "", "5002", "Student", "Bb", "24"],
    ["Cells", "7B", "", "", "5003", "Pupil", "Cc", "31"],
]


def on_one_sheet(page):
    (text,) = printed(page)
    return " ".join(text.split())


@pytest.mark.parametrize("is_headed", [True, False], ids=["headed", "unheaded"])
def test_a_scanners_export_prints_with_its_names_and_ids(page, is_headed):
    page.goto(FORTY)
    rows = [[*row, *"ABCD"[i] * 40] for i, row in enumerate(SCANNED)]
    paste(page, "\n".join(map("\t".join, rows if is_headed else rows[1:])))
    page.select_option("#which select", "7")
    text = on_one_sheet(page)
    assert f"5003 Pupil Cc 31 {known(31, 40)}" in text
    assert not any(each in text for each in ("Cells", "7B", "External"))


def test_a_column_that_parts_namesakes_prints_and_a_remark_does_not(page):
    page.goto(FORTY)
    paste(page, "Name\tGroup\tRemark\tScore\nStudent A\tred\tsee me\t25\nStudent A\tblue\t\t24")
    text = on_one_sheet(page)
    assert ("Student A blue 24" in text, "see me" in text) == (True, False)


def test_the_title_heads_every_page_and_the_first_names_who_was_left_out(page):
    page.goto(FORTY)
    pupils = "".join(f"{1000 + i}\tPupil {i}\t{20 + i % 19}\n" for i in range(70))
    paste(page, f"ID\tName\tScore\n{pupils}Class avg.\t\t29")
    page.uncheck("[aria-label='Include row 3']")
    enter(page, title="Biology <b>7B</b>")
    first, second = (" ".join(each.split()) for each in printed(page))
    assert all(each.startswith("Biology <b>7B</b>") for each in (first, second))
    assert "Row 3 (1001 Pupil 1) is left out of this list. Row 72 (Class avg.) is not" in first
    assert ("How to read a row" in first, "Biology" in page.url) == (True, False)


def test_the_browsers_print_gives_the_class_on_screen_and_not_the_book(page):
    page.goto(BOOK)
    paste(page, CLASS)
    assert "First type the number of items" in on_one_sheet(page)
    enter(page, items="40", choices="4")
    assert f"Student B 24 {known(24, 40)}" in on_one_sheet(page)
    page.click("#class summary")
    assert printed(page)[0].startswith("Items known, from the number right")


def test_each_button_prints_its_part_though_afterprint_fires_early(page):
    page.goto(f"{BOOK}#items=40&choices=4")
    page.evaluate(EARLY)
    page.click("#print")
    assert on_one_sheet(page).startswith("40 items with 4 choices")
    paste(page, CLASS)
    for button, has_class in [("#print-class", True), ("#print", False)]:
        page.click(button)
        for _ in ("drawn", "drawn again, for other paper"):
            assert ("Student A" in on_one_sheet(page)) == has_class
    page.keyboard.press("Control")  # as Ctrl+P begins
    assert "Student A" in on_one_sheet(page)


def test_a_card_prints_its_class_or_itself(page, run, tmp_path):
    run("table --items 40 --choices 4 --standard 50% -o card.html")
    page.goto((tmp_path / "card.html").as_uri())
    page.evaluate(EARLY)
    paste(page, CLASS)
    assert "Student A" in on_one_sheet(page)
    page.click("#print")
    text = on_one_sheet(page)
    assert ("Pass from here" in text, "Student A" in text) == (True, False)
