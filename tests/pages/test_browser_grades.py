"""The look-up page's grades, against the command's."""

from fractions import Fraction
from itertools import product

import pytest
from browsing import LOOKUP, enter, paste, printed

import definition
from knownscore.model.columns import Scorer
from knownscore.model.request import Request
from knownscore.pages import wording

pytestmark, pytest_plugins = pytest.mark.browser, ["browsing"]
LENGTHS = [7, 10, 15, 25, 40, 61, 100, 199, 200]
CARDS = """([lengths, standard, grades]) => lengths.flatMap((items) => [2, 3, 4, 5].flatMap((choices) => {
  for (const [name, text] of Object.entries({ items, choices, standard, grades })) fields[name].value = text;
  const test = chosenTest();
  return test.rows.map((row, right) => [row.known, resultOf(test, right).verdict === "pass", row.grade]);
}))"""  # noqa: E501
SCALES = ["1,5.5,10", "0,10,20", "0,60,100", "6,4,1", "5.0,4.0,1.0", "12,2,-3", "1,5.50,10"]
BANDS = "A=90%,B=80%,C=70%,D=60%,F"


def options(standard, grades):
    return f"--grades='{grades}'" + (f" --standard {standard}%" if standard else "")


def test_every_cell_equals_the_commands(page, run):
    page.goto(LOOKUP)
    banded = [("", BANDS), ("70", BANDS), ("", "top=100%,very good=57%,just=1%,no")]
    for standard, grades in [*product(["5", "50", "55", "67"], SCALES), *banded]:
        tests = f"--items {','.join(map(str, LENGTHS))} --choices 2-5 --digits 2"
        rows = run(f"table {tests} {options(standard, grades)}").rows
        expected = [[row["known"], row["passed"] == "true", row["grade"]] for row in rows]
        assert page.evaluate(CARDS, [LENGTHS, standard, grades]) == expected, (standard, grades)


@pytest.mark.parametrize(
    ("standard", "grades"),
    [
        *(("50", each) for each in ("1,10", "1,5,5,10", "1,11,10", "1,1,10", "1,x,10", "A,B,F")),
        *((each, "1,5.5,10") for each in ("", "0", "98", "100")),
        *(("", each) for each in ("A=80%,B=60%", "A=80%,B,F", "A=60%,B=80%,F", "A=80%,A=60%,F")),
        *(("", each) for each in ("A=101%,F", "A=80%,B=20,F", "=80%,F", "A=80%,", "A=%,F")),
        ("", f"{'A' * 25}=80%,F"),
        ("50", BANDS),
    ],
)
def test_what_the_command_refuses_is_refused(page, run, standard, grades):
    assert run(f"lookup 28 --items 40 --choices 2 {options(standard, grades)}").status == 2
    page.goto(f"{LOOKUP}#items=40&choices=2")
    enter(page, right="28", standard=standard, grades=grades)
    assert page.locator("output.error").count() == 1
    assert not page.locator("output b, #card:visible").count()


def test_a_grade_is_in_the_result_the_card_and_the_address(page):
    page.goto(f"{LOOKUP}#items=40&choices=4&standard=50")
    enter(page, grades="1,5.5,10")
    page.reload()
    enter(page, right="28")
    assert page.locator("output strong").all_text_contents() == ["pass", "grade 6.3"]
    assert page.text_content("#card .found + td") == "6.3"
    enter(page, grades="0,55,100.00")
    assert "fewer decimals" in page.text_content("output.error")


@pytest.mark.parametrize("is_book", [False, True], ids=["lookup", "book"])
def test_each_band_shows_the_number_right_that_it_takes_and_why(page, run, tmp_path, is_book):
    run(f"table --items 40,41 --choices 4 --grades {BANDS} -o book.html")
    page.goto((tmp_path / "book.html").as_uri() if is_book else LOOKUP)
    enter(page, items="40", choices="4")
    page.click("text=What it means" if is_book else "text=A to F")
    a, b, c, d = (
        next(x for x in range(41) if definition.meets("likely", 40, Fraction(1, 4), x, standard))
        for standard in (36, 32, 28, 24)
    )
    ranges = {"A": (a, 40), "B": (b, a - 1), "C": (c, b - 1), "D": (d, c - 1), "F": (0, d - 1)}
    bands = [f"{name} {least}–{most} right" for name, (least, most) in ranges.items()]
    why = f"Guessing is why D takes {d} right of 40, and not just 24."
    place = "#help" if is_book else "#passing"
    assert page.locator(f"{place} li:visible").all_text_contents() == bands
    assert why in page.inner_text(place)
    page.keyboard.press("Escape")
    paste(page, "Student A\t26")
    assert all(each in " ".join(printed(page)[0].split()) for each in (*bands, why))


def test_a_band_that_no_paper_gets_says_so(page):
    page.goto(f"{LOOKUP}#items=3&choices=4&grades={BANDS}".replace("%", "%25"))
    assert "B not on this test" in page.locator("#passing li").all_text_contents()


def test_the_pass_marks_reason_is_the_one_that_documents_give(page):
    # The usual case, a pass by the score alone, an even chance, all passing, and a chance of 49.7%.
    for items, choices, standard in [(40, 4, 50), (3, 2, 1), (2, 2, 1), (1, 2, 0), (14, 5, 5)]:
        page.goto(f"{LOOKUP}#items={items}&choices={choices}&standard={standard}")
        request = Request.parse({"items": items, "choices": choices, "standard": f"{standard}%"})
        expected = wording.passing(Scorer(request.exams[0], request.settings)).whole
        assert page.text_content("#passing").strip() == expected
