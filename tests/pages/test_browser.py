"""The pages in Chromium: `make browser-test`."""

import io
import shutil

import pdfplumber
import pytest

from conftest import INPUTS, ROOT

pytestmark = pytest.mark.browser
BOOK = (ROOT / "tables" / "book.html").as_uri()


@pytest.fixture
def phone():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 360, "height": 640}, offline=True)
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("requestfailed", lambda request: faults.append(request))
        yield page
        assert not faults


@pytest.mark.parametrize(
    ("items", "choices", "right", "shown"),
    [
        ("40", "4", "25", "19.67 known; 95% interval 14–24"),
        ("37", "3", " 01", "0.08 known; 95% interval 0–1"),
        ("3", "3", "3", "2.55 known; 95% interval 0–3"),
    ],
)
def test_the_box_shows_the_score_and_jumps_to_it(phone, items, choices, right, shown):
    phone.goto(BOOK)
    phone.select_option("[name=items]", items)
    phone.select_option("[name=choices]", choices)
    phone.fill("[name=right]", right)
    assert phone.text_content("output") == shown
    box, cell = (phone.locator(each).bounding_box() for each in ("#finder", ".found"))
    assert box["y"] == 0
    assert box["height"] <= cell["y"] <= 640 - cell["height"]


def test_the_box_reads_the_table_and_refuses_what_is_not_in_it(phone):
    phone.goto(BOOK)
    phone.evaluate(
        "document.querySelector('#items-40-2 tbody td:nth-of-type(3)').textContent = 'x'"
    )
    phone.fill("[name=right]", "0")
    assert phone.text_content("output b") == "x"
    phone.fill("[name=right]", "41")
    assert phone.text_content("output") == "Type a number right from 0 to 40."


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_book_prints_on_the_pdfs_pages(phone, paper):
    phone.goto(BOOK)
    printed = io.BytesIO(phone.pdf(format=paper))
    with pdfplumber.open(printed) as ours, pdfplumber.open(ROOT / "tables" / "book.pdf") as book:
        assert len(ours.pages) == len(book.pages)


@pytest.mark.parametrize("command", ["table", "score", "report"])
def test_no_page_is_wider_than_a_phone(phone, run, tmp_path, command):
    files = [INPUTS / "formula-text.csv"] * (command != "table")
    assert run(f"{command} --items 20 --choices 4 --standard 50% -o p.html", *files).status == 0
    for address in (BOOK, (tmp_path / "p.html").as_uri()):
        phone.goto(address)
        assert phone.evaluate("document.documentElement.scrollWidth") == 360
