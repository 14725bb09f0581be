"""Chromium, and what a user does in it. `make browser-test` runs the tests that need it.

Tests import this before pytest loads it as a plugin, hence PYTEST_DONT_REWRITE.
"""

import io
import shutil
from fractions import Fraction

import pdfplumber
import pytest

import definition
from conftest import ROOT

BOOK, LOOKUP = ((ROOT / "tables" / name).as_uri() for name in ("book.html", "lookup.html"))
FORTY, SIXTY = (f"{LOOKUP}#items={items}&choices=4&standard=50" for items in (40, 60))
SCHOOL = "table --items 20-60 --choices 3-5 --standard 50% --grades 1,5.5,10 -o school.html"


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
    context.set_default_timeout(10_000)
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("requestfailed", lambda request: faults.append(request))
    yield page
    context.close()
    assert not faults


@pytest.fixture
def school(run, tmp_path):
    """The address of a school's own book, with its standard and grades."""
    run(SCHOOL)
    return (tmp_path / "school.html").as_uri()


def known(right, items=60):
    return definition.rounded(definition.mean(definition.posterior(items, Fraction(1, 4), right)))


def outcomes(page):
    """Each row's score, or the note in its place."""
    return page.locator("#results td:is(.known, .note)").all_text_contents()


def enter(page, **fields):
    for name, text in fields.items():
        page.click(f"[name={name}]")
        page.keyboard.press("Control+a")
        page.keyboard.type(text)


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    if not page.is_visible("#pasted"):
        page.click("text=Score a class")
    page.click("#pasted")
    page.keyboard.press("Control+a")
    page.keyboard.press("Control+v")


def copied(page):
    page.click("#copy")
    return page.evaluate("navigator.clipboard.readText()")


def printed(page, paper="A4"):
    with pdfplumber.open(io.BytesIO(page.pdf(format=paper))) as pdf:
        return [each.extract_text() for each in pdf.pages]
