"""The pages in Chromium, by real keystrokes: `make browser-test`."""

import io
import shutil

import pdfplumber
import pytest

from conftest import ROOT

pytestmark = pytest.mark.browser
BOOK, LOOKUP = ((ROOT / "tables" / name).as_uri() for name in ("book.html", "lookup.html"))


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """A small phone with no network."""
    context = browser.new_context(
        viewport={"width": 320, "height": 640}, offline=True, locale="en-GB"
    )
    context.grant_permissions(["clipboard-read", "clipboard-write"])
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("requestfailed", lambda request: faults.append(request))
    yield page
    context.close()
    assert not faults


def enter(page, **fields):
    for name, text in fields.items():
        page.click(f"[name={name}]")
        page.keyboard.press("Control+a")
        page.keyboard.type(text)


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.click("#pasted")
    page.keyboard.press("Control+a")
    page.keyboard.press("Control+v")


def copied(page):
    page.click("#copy")
    return page.evaluate("navigator.clipboard.readText()")


def printed(page, paper="A4"):
    with pdfplumber.open(io.BytesIO(page.pdf(format=paper))) as pdf:
        return [each.extract_text() for each in pdf.pages]


@pytest.mark.parametrize("address", [BOOK, LOOKUP], ids=["book", "lookup"])
def test_typing_a_test_and_one_paper_after_another(page, address):
    page.goto(address)
    enter(page, items="37", choices="3", right="3")
    page.keyboard.press("Enter")
    page.keyboard.type("1")
    assert (
        page.text_content("output")
        == "0.08 known; 95% interval 0–1. 1 right of 37 items with 3 choices."
    )


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"items": "201"}, "1 to 200 items. For another test"),
        ({"items": "4o"}, "1 to 200 items"),
        ({"choices": "6"}, "2 to 5 choices"),
        ({"right": "41"}, "from 0 to 40"),
        ({"right": "2.5"}, "whole number"),
        ({"standard": "25"}, "from 30 to 90"),
    ],
    ids=str,
)
def test_out_of_range_clears_the_result_and_says_what_to_do(page, fields, words):
    page.goto(LOOKUP)
    enter(page, right="25")
    enter(page, **fields)
    assert words in page.text_content("output.error")
    assert not page.locator("output b, .found").count()


def test_a_standard_gives_verdicts_and_the_address_keeps_the_test(page):
    page.goto(LOOKUP)
    enter(page, items="50", standard="60", right="35")
    assert "pass 35 right of 50 items with 4 choices. Pass mark: 35." in page.text_content("output")
    enter(page, right="34")
    assert page.text_content("output strong") == "fail"
    enter(page, items="120")
    page.reload()
    assert (page.input_value("[name=items]"), page.input_value("[name=standard]")) == ("120", "60")
    page.go_back()
    assert page.text_content("output").startswith("50 items with 4 choices. Pass mark: 35.")
    assert page.url.endswith("#items=50&choices=4&standard=60")


def test_a_pasted_class_comes_back_row_for_row(page):
    page.goto(f"{LOOKUP}#items=40&choices=4&standard=50")
    paste(page, "25\n\n24\n12,5\n41\n-3\n28.0\n")
    fault = "\t\t\t\tnot a whole number from 0 to 40"
    assert copied(page).split("\n") == [
        "25\t19.67\t14\t24\tpass",
        "",
        "24\t18.33\t12\t23\tfail",
        *(cell + fault for cell in ("12,5", "41", "-3")),
        "28.0\t23.67\t18\t27\tpass",
    ]
    assert page.locator("#results tbody tr").count() == 7
    assert page.locator("#results .error").count() == 3
    page.check("#comma")
    assert copied(page).startswith("25\t19,67\t")


def test_names_stay_text_and_stay_in_the_page(page):
    page.goto(LOOKUP)
    paste(page, '<img src=x onerror=alert(1)>\t0071\t25\n=1+1\t0072\t28\n"Two\nlines"\t0073\t\n')
    assert page.locator("#results img").count() == 0
    assert (
        page.locator("#results tbody .name").all_text_contents()[0]
        == "<img src=x onerror=alert(1)> 0071"
    )
    assert copied(page).split("\n")[1:] == ["'=1+1\t0072\t28\t23.67\t18\t27", "Two lines\t0073\t"]
    assert "img" not in page.url
    assert (
        page.evaluate("localStorage.length + sessionStorage.length + document.cookie.length") == 0
    )
    page.reload()
    assert page.input_value("#pasted") == ""


def test_two_columns_of_numbers_are_not_guessed_between(page):
    page.goto(LOOKUP)
    paste(page, "1\tStudent A\t25\n2\tStudent B\t28")
    assert "Choose one" in page.text_content("#summary")
    assert not page.locator("#results").is_visible()
    page.select_option("#which select", "2")
    assert page.locator("#results .known").all_text_contents() == ["19.67", "23.67"]
    paste(page, "Student 12\nStudent 13")
    assert not page.locator("#results .known").count()


@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize("items", [40, 120, 200])
def test_the_card_prints_alone_on_one_sheet(page, items, paper):
    page.goto(f"{LOOKUP}#items={items}&choices=4&standard=50")
    paste(page, "Student A\t25")
    (text,) = printed(page, paper)
    assert text.startswith(f"{items} items with 4 choices")
    assert (f"{items} {items - 1}.67" in text, "Student" in text) == (True, False)


def test_a_books_box_has_its_grades_keeps_the_cell_in_view_and_prints_one_test(page, run, tmp_path):
    run("table --items 20-60 --choices 3-5 --standard 50% --grades 1,5.5,10 -o school.html")
    page.goto((tmp_path / "school.html").as_uri())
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


def test_a_pasted_heading_gets_headings_back_unless_it_states_another_maximum(page):
    page.goto(LOOKUP)
    paste(page, "Naam\tGoed\nStudent A\t25")
    assert copied(page) == "Naam\tGoed\tKnown\tLow\tHigh\nStudent A\t25\t19.67\t14\t24"
    paste(page, "Naam\tScore /20\nStudent A\t15")
    assert "Score /20" in page.text_content("#summary.error")
    assert not page.locator("#results .known").count()
    for top in (
        "Naam\tPunten (van de 30)",
        "Nom\tNote sur 30",
        "Name\tQuiz [Total Pts: 30 Score] |991",
        "Points possible\t30",
    ):
        paste(page, f"{top}\nStudent A\t15")
        assert "Correct Items" in page.text_content("#summary.error")
        assert not page.locator("#results .known").count()
    for top in (
        "Name\tExam (2025)",
        "Name\tExam (60 min)",
        "Name\tExam (25% of grade)",
        "Points possible\t40",
    ):
        paste(page, f"{top}\nStudent A\t15")
        assert page.locator("#results .known").count() == 1


def test_a_pasted_average_is_no_examinee_but_someone_named_mean_is(page):
    page.goto(LOOKUP)
    paste(page, "Mean\t24\nStudent B\t28\n\nClass average:\t26")
    assert "2 scored" in page.text_content("#summary")
    assert "not an examinee" in page.text_content("#results tr:last-child .error")
