"""How documents lie on a phone, with large text and in print, in Chromium: `make browser-test`."""

import base64
import io
import re
import shutil
from pathlib import Path
from random import Random

import pdfplumber
import pytest

from knownscore.pages import plots

pytestmark = pytest.mark.browser
TEST = "--items 40 --choices 4 --standard 50%"
SCREENS = pytest.mark.parametrize(("width", "text"), [(320, 100), (390, 200)])


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def opened(browser, run, write):
    generator, page = Random(1), browser.new_page()
    rows = [f"{i},{i % 2},{generator.randint(15, 39)}\n" for i in range(1001, 1091)]
    write("id,room,correct\n" + "".join(rows))

    def document(command, width=800, text=100):
        assert run(f"{command} -o out.html").status == 0
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(Path("out.html").resolve().as_uri())
        page.add_style_tag(content=f"html {{ font-size: {text}% }}")
        page.evaluate("dispatchEvent(new Event('resize'))")
        return page

    yield document
    page.close()


def printed(page):
    return pdfplumber.open(io.BytesIO(page.pdf(format="A4")))


@SCREENS
@pytest.mark.parametrize(
    "command",
    [f"score class.csv {TEST}", f"report class.csv {TEST} --by room", f"plan {TEST}"],
    ids=lambda command: command.split()[0],
)
def test_nothing_is_cut_off(opened, command, width, text):
    page = opened(command, width, text)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize("width", [320, 390, 640, 641])
@pytest.mark.parametrize("command", ["report class.csv --by room", "plan"])
def test_a_plots_labels_can_be_read_on_a_phone(opened, command, width):
    images = opened(f"{command} {TEST}", width).eval_on_selector_all(
        "figure img", "images => images.map(each => [each.currentSrc, each.clientWidth])"
    )
    assert images
    for address, shown in images:
        svg = base64.b64decode(address.partition(",")[2]).decode()
        points = float(re.search(r'viewBox="0 0 ([\d.]+)', svg)[1])
        assert plots.STYLE["font.size"] * shown / points >= 12


@SCREENS
def test_every_cell_of_a_stacked_row_has_its_label(opened, width, text):
    page = opened(f"score class.csv {TEST}", width, text)
    labels = page.eval_on_selector_all(
        ".listing tbody:first-of-type tr:first-child td",
        "cells => cells.map(cell => getComputedStyle(cell, '::before').content.slice(1, -1))",
    )
    assert labels[:4] + labels[-1:] == ["id", "room", "Right", "Known", "Result"]


def test_a_table_that_fits_is_not_stacked(opened):
    assert opened(f"score class.csv {TEST}").is_visible(".listing thead")


@SCREENS
def test_a_row_of_the_book_is_seen_whole(opened, width, text):
    page = opened("table --items 40,50 --choices 2-5", width, text)
    assert page.eval_on_selector_all(
        ".sheet .panel", "panels => panels.every(panel => panel.scrollWidth <= panel.clientWidth)"
    )


def test_a_printed_cards_panels_stand_together(opened):
    with printed(opened(f"table {TEST} --grades 1,5.5,10")) as pdf:
        (page,) = pdf.pages
        words = page.extract_words()
    left_end = min(word["x1"] for word in words if word["text"] == "Grade")
    right_start = max(word["x0"] for word in words if word["text"] == "Right")
    assert 0 < right_start - left_end < 90


def test_each_printed_page_of_a_class_has_the_title_and_the_pass_mark(opened):
    with printed(opened(f"score class.csv {TEST} --title Biology")) as pdf:
        texts = [page.extract_text() for page in pdf.pages]
    with_rows = [text for text in texts if "pass\n" in text]
    assert len(with_rows) > 1
    assert all("Biology" in text for text in with_rows)
    assert all("Pass mark: 25 right" in text for text in texts)
