"""The box in Chromium, by real keystrokes: its fields, its address, its links and its print."""

import pdfplumber
import pytest
from browsing import BOOK, LOOKUP, copied, enter, paste, printed

import knownscore
from conftest import ROOT

pytestmark, pytest_plugins = pytest.mark.browser, ["browsing"]


@pytest.mark.parametrize("address", [BOOK, LOOKUP], ids=["book", "lookup"])
def test_typing_a_test_and_one_paper_after_another(page, address):
    page.goto(address)
    enter(page, items="37", choices="3", right="3")
    page.keyboard.press("Enter")
    page.keyboard.type("1")
    assert page.text_content("output b") == "0.08"
    assert "0–1. 1 right of 37 items with 3 choices." in page.text_content("output")


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"items": "201"}, "1 to 200 items. For another test"),
        ({"items": "4o"}, "1 to 200 items"),
        ({"choices": "6"}, "2 to 5 choices"),
        ({"right": "41"}, "from 0 to 40"),
        ({"right": "2.5"}, "whole number"),
        ({"standard": "101"}, "from 0 to 100"),
        ({"standard": "62.5"}, "whole percentage"),
    ],
    ids=str,
)
def test_out_of_range_clears_the_result_and_says_what_to_do(page, fields, words):
    page.goto(LOOKUP)
    enter(page, items="40", choices="4", right="25")
    enter(page, **fields)
    assert words in page.text_content("output.error")
    assert not page.locator("output b, .found").count()


def test_a_standard_gives_verdicts_and_the_address_keeps_the_test(page):
    page.goto(LOOKUP)
    enter(page, items="50", choices="4", standard="60", right="35")
    assert "pass 35 right of 50 items with 4 choices. Pass mark: 35" in page.text_content("output")
    enter(page, right="34")
    assert page.text_content("output strong") == "fail"
    enter(page, items="120")
    page.reload()
    assert (page.input_value("[name=items]"), page.input_value("[name=standard]")) == ("120", "60")
    page.go_back()
    assert page.text_content("output").startswith("50 items with 4 choices. Pass mark: 35")
    assert page.url.endswith("#items=50&choices=4&standard=60")


@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize("items", [50, 90, 160, 200])
def test_the_card_prints_alone_on_one_sheet(page, items, paper):
    page.goto(f"{LOOKUP}#items={items}&choices=4&standard=50")
    paste(page, "Student A\t25")
    page.evaluate("window.print = () => {}")
    page.click("#print")
    (text,) = printed(page, paper)
    assert text.startswith(f"{items} items with 4 choices")
    assert (f"{items} {items - 1}.67" in text, "Student" in text) == (True, False)


def test_a_books_box_has_its_grades_keeps_the_cell_in_view_and_prints_one_test(page, school):
    page.goto(school)
    enter(page, items="40", choices="4", right="28")
    assert page.locator("output strong").all_text_contents() == ["pass", "grade 6.3"]
    assert page.text_content(".found") == "23.67"
    table = page.locator("table:has(.found)")
    bar, title, head, cell = (
        each.bounding_box()
        for each in (
            page.locator("#box"),
            table.locator("caption"),
            table.locator("thead"),
            page.locator(".found"),
        )
    )
    assert bar["height"] - 1 <= title["y"] < head["y"] <= cell["y"] - head["height"]
    assert (cell["y"] + cell["height"] <= 640, cell["x"] + cell["width"] <= 320) == (True, True)
    page.click("text=Contents >> nth=0")
    assert 0 < page.locator("#contents").bounding_box()["y"] < 320
    assert "items=40" in page.url
    page.click("text=Score a class")
    paste(page, "24")
    assert copied(page) == "24\t18.33\t12\t23\tfail\t5.1"
    page.evaluate("window.print = () => {}")
    page.click("#print")
    (text,) = printed(page)
    assert ("40 items with 4 choices" in text, "28 23.67 6.3" in text) == (True, True)


def test_a_card_has_the_box_too(page, run, tmp_path):
    run("table --mix 7x3,11x4,2x5 --standard 50% -o card.html")
    page.goto((tmp_path / "card.html").as_uri())
    enter(page, right="12")
    assert page.text_content("output").startswith("8.61 known; 95% interval 4–12. fail")


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_book_prints_on_the_pdfs_pages(page, paper):
    page.goto(BOOK)
    with pdfplumber.open(ROOT / "tables" / "book.pdf") as book:
        assert len(printed(page, paper)) == len(book.pages)


@pytest.mark.parametrize("width", [320, 640, 1280])
def test_nothing_is_cut_off(page, run, write, tmp_path, width):
    rows = (
        f"{i},Student Number{i},student.number{i}@students.example.org,{'ab'[i % 2]},{15 + i}\n"
        for i in range(1, 20)
    )
    write("id,name,email,set,correct\n" + "".join(rows))
    page.set_viewport_size({"width": width, "height": 640})
    for name, command in enumerate(
        ["table", "plan", "score class.csv", "report class.csv --by set"]
    ):
        assert run(f"{command} --items 40 --choices 4 --standard 50% -o {name}.html").status == 0
    for address in (BOOK, LOOKUP, *(path.as_uri() for path in tmp_path.glob("*.html"))):
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") == width, address


def test_the_dark_theme(page):
    page.emulate_media(color_scheme="dark")
    page.goto(LOOKUP)
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(22, 22, 22)"


def test_the_page_starts_without_a_test_and_enter_leads_through_it(page):
    page.goto(LOOKUP)
    assert (page.input_value("[name=items]"), page.input_value("[name=choices]")) == ("", "")
    paste(page, "20\n22")
    assert "number of items" in page.text_content("#faults")
    assert not page.locator("#results .known, .error:visible").count()
    enter(page, items="25")
    page.keyboard.type("\n4\n20")
    assert "20 right of 25 items with 4 choices" in page.text_content("output")
    assert page.locator("#results .known").count() == 2


def test_a_result_is_explained_in_its_own_figures(page):
    page.goto(f"{LOOKUP}#items=40&choices=4&standard=50")
    enter(page, right="28")
    assert page.text_content("output").startswith("23.67 known (59.2%); 95% interval 18–27.")
    assert "from 18 to 27" in page.text_content("#meaning")
    assert all(each in page.text_content("#passing") for each in ("20 of the 40", "57%", "37%"))


def test_a_books_result_is_one_tap_from_its_meaning_and_the_pass_marks(page):
    page.goto(BOOK)
    enter(page, items="40", choices="4", right="28")
    height = page.evaluate("scrollY")
    link = page.locator("text=Meaning and pass marks").bounding_box()
    page.mouse.click(link["x"] + link["width"] / 2, link["y"] + link["height"] / 2)
    text = page.inner_text("#help:visible")
    assert "95% likely that the examinee knew from 18 to 27" in text
    assert "25 right for 50%" in text
    page.keyboard.press("Escape")
    assert (page.is_visible("#help"), page.evaluate("scrollY")) == (False, height)


def test_past_its_last_test_a_book_points_to_a_page_that_judges_alike(page, run, tmp_path):
    page.goto(BOOK)
    enter(page, items="60")
    assert page.text_content("output.error").endswith("look-up page, lookup.html.")
    run("table --items 20,30 --choices 4 --standard 50% --pass-rule classical -o own.html")
    page.goto((tmp_path / "own.html").as_uri())
    enter(page, items="60")
    assert page.text_content("output.error").endswith("ask whoever made this page.")


def test_a_link_adds_a_step_moves_the_focus_and_keeps_the_test(page, school):
    page.goto(school)
    enter(page, items="45", choices="4")
    page.click("text=Score a class")
    paste(page, "Student A\t28")
    before = page.text_content("#results")
    page.click(".links >> text=Contents")
    page.click("#contents a >> nth=3")
    assert page.evaluate("document.activeElement.className") == "sheet"
    for place in ("#contents", "#pasted"):
        page.go_back()
        assert page.locator(f"{place}:focus").count() == 1
        assert 0 < page.locator(place).bounding_box()["y"] < 640
        assert (page.input_value("[name=items]"), page.text_content("#results")) == ("45", before)
    page.evaluate("location.hash = 'sheet-4'")
    page.wait_for_selector("#sheet-4:focus")
    assert page.input_value("[name=items]") == "45"


def test_back_from_a_link_stays_in_the_book_where_the_reader_was(page):
    page.goto(BOOK)
    link = page.locator("#contents a").nth(5)
    link.scroll_into_view_if_needed()
    height = page.evaluate("scrollY")
    link.click()
    page.go_back()
    assert (page.url, page.evaluate("scrollY")) == (BOOK, height)


def test_a_book_works_in_a_notebooks_frame(page, write):
    table = knownscore.build_table(items="40,41", choices=4, standard="50%")
    page.goto(write(knownscore.show(table)._repr_html_(), "notebook.html").as_uri())
    frame = page.frames[1]
    for name, text in {"right": "25", "items": "41"}.items():
        frame.click(f"[name={name}]")
        page.keyboard.type(text)
    assert "fail 25 right of 41 items" in frame.text_content("output")
    frame.click("text=Score a class")
    assert frame.locator("#pasted:focus").count() == 1


def test_one_test_from_the_published_book_prints_with_its_pass_marks(page):
    page.goto(BOOK)
    enter(page, items="30", choices="4")
    page.evaluate("window.print = () => {}")
    page.click("text=Print 30 items with 4 choices")
    (text,) = (" ".join(each.split()) for each in printed(page))
    assert all(each in text for each in ("21 17.67", "21 right for 60%", "How to read a row"))


@pytest.mark.parametrize("address", [BOOK, LOOKUP], ids=["book", "lookup"])
def test_large_text_on_a_phone_leaves_the_screen_to_the_tables(page, address):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(f"{address}#items=40&choices=4&standard=50&grades=1,5.5,10")
    page.add_style_tag(content="html { font-size: 200% }")
    page.evaluate("document.getElementById('class').open = true")
    paste(page, "Name\tScore\nStudent A\t25\nStudent B\t2o")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    cells = page.locator("#results td:visible").all()
    assert all((box := cell.bounding_box())["x"] + box["width"] <= 390 for cell in cells)
    page.locator(".shelf:visible").last.scroll_into_view_if_needed()
    bar = page.locator("#box").bounding_box()
    assert bar["y"] + bar["height"] < 844 / 3
