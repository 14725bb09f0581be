"""Which rows the page unticks. reading/test_rows.py holds the command to the same cases."""

import pytest
from browsing import BOOK, FORTY, LOOKUP, enter, known, outcomes, paste, printed

from row_cases import clean_list, sections, table

pytestmark, pytest_plugins = pytest.mark.browser, ["browsing"]
CASES = {title: case for title, case in table().items() if not title.endswith("(command)")}
RULES = [
    *("labelled", "statistics", "besideASummary", "repeatedLabels", "scannedKeys"),
    *("nameless", "unlikeTheIds", "bareRows", "setApart"),
    *("testStudent", "ungraded", "absentZeros", "added", "numberedTitle"),
]
# A paste, with the column of scores chosen as a user would. Hundreds of real ones take too long.
UNTICKED = """(text) => {
  const enter = (field, value) => {
    field.value = value;
    field.dispatchEvent(new Event("input"));
  };
  for (const value of ["", text]) enter(document.querySelector("#pasted"), value);
  const which = document.querySelector("#which select");
  if (!which.value) enter(which, [...which.options].find((o) => o.text.startsWith("Score")).value);
  return [...document.querySelectorAll("#results input:not(:checked)")].map((tick) => +tick.value);
}"""


def unticked(page, text):
    return set(page.evaluate(UNTICKED, text))


def test_the_table_of_cases(page):
    page.goto(FORTY)
    found = {title: unticked(page, text) for title, (text, _) in CASES.items()}
    assert found == {title: nobodys for title, (_, nobodys) in CASES.items()}


@pytest.mark.parametrize("rule", RULES)
def test_no_rule_is_needless(page, rule):
    page.goto(FORTY)
    page.evaluate("rule => { window[rule] = () => [] }", rule)
    assert any(nobodys - unticked(page, text) for text, nobodys in CASES.values())


def test_clean_lists_seldom_have_someone_unticked(page):
    page.goto(FORTY)
    doubted = [
        seed
        for seed in range(400)
        if unticked(page, clean_list(seed).text) or not page.is_visible("#summary")
    ]
    assert len(doubted) <= 0.005 * 400, doubted


def test_the_summaries_of_every_section_are_unticked_and_no_examinee(page):
    page.goto(FORTY)
    for seed in range(150):
        text, nobodys = sections(seed)
        assert unticked(page, text) == nobodys, seed


def test_two_sections_are_scored_without_their_summaries(page):
    page.goto(FORTY)
    paste(page, CASES["two-sections.tsv"].text)
    assert "19 scored" in page.text_content("#summary")
    assert "Rows 12 (Class avg.), 13 (Max), 24" in page.text_content("#faults")


def test_max_under_the_headings_contradicts_the_items(page):
    page.goto(FORTY)
    paste(page, CASES["max-row.tsv"].text)
    assert "Row 2 (Max) suggests scores out of 36, but Items is 40" in page.text_content("#faults")
    assert outcomes(page) == []
    enter(page, items="36")
    assert outcomes(page)[1] == known(28, 36)


def test_the_best_of_a_section_is_no_maximum(page):
    page.goto(FORTY)
    paste(page, "ID\tScore\n101\t35\n102\t28\nMax score\t35\n103\t31\n104\t22\nMax score\t31")
    assert "4 scored" in page.text_content("#summary")


def test_a_pupil_called_key_may_have_a_short_test_all_right(page):
    page.goto(f"{LOOKUP}#items=9&choices=4")
    assert unticked(page, "Name\tScore\nKey\t9\nAx\t7\nBx\t5") == set()


def test_without_ids_the_summary_names_the_first_and_the_last(page):
    page.goto(FORTY)
    paste(page, CASES["late-joiner.csv"].text)
    ends = "The first examinee is in row 2 (Ava Lind), and the last is in row 8 (Ali Abbas)."
    assert page.inner_text("#ends:visible") == ends
    paste(page, CASES["two-sections.tsv"].text)
    assert not page.is_visible("#ends")


def test_an_id_that_stands_twice_is_marked_and_one_that_lacks_is_named(page):
    page.goto(FORTY)
    ids = ["101", "102", "101", "000", "000", "", "103"]
    paste(page, "ID\tName\tScore\n" + "".join(f"{i}\tP{n}x\t{20 + n}\n" for n, i in enumerate(ids)))
    assert page.locator("tr:has(mark) .tick").all_text_contents() == ["2", "4"]
    assert "Rows 2 (101 P0x) and 4 (101 P2x) share an id" in page.text_content("#faults")
    assert "Row 7 (P5x) has no id." in page.text_content("#faults")
    assert printed(page)[0].count("101 repeated") == 2
    page.uncheck("[aria-label='Include row 4']")
    assert page.locator("#results mark").count() == 0


def test_a_column_in_which_everybody_has_the_same_is_questioned(page):
    page.goto(FORTY)
    paste(page, "Ava\t40\nBen\t40\nCy\t40")
    assert ("Everybody has 40" in page.text_content("#faults"), outcomes(page)) == (True, [])
    page.check("#accepted")
    assert outcomes(page) == [known(40, 40)] * 3


def test_a_correction_keeps_the_title_and_a_new_class_does_not(page):
    page.goto(FORTY)
    paste(page, "Ava\t28\nBen\t31\nCy\t22")
    enter(page, title="Biology 7B")
    paste(page, "Ava\t28\nBen\t32\nCy\t22")
    assert "Biology 7B" in printed(page)[0]
    paste(page, "Di\t25\nEd\t33\nFlo\t27")
    assert (page.input_value("#title"), "Biology" in printed(page)[0]) == ("", False)


@pytest.mark.parametrize(
    "text",
    ["Ava, 27\nBen 39\nCy, 30", "Ava 27\nBen, 39\nCy, 30", "Name, Score\nAva, 27\nBen, 39\nCy 30"],
    ids=repr,
)
def test_a_typed_line_may_lack_the_others_comma(page, text):
    page.goto(FORTY)
    paste(page, text)
    assert outcomes(page) == [known(right, 40) for right in (27, 39, 30)]


def test_the_printed_count_agrees_with_the_rows_that_it_names(page):
    page.goto(FORTY)
    pupils = "1001\tAva\t28\n1002\tBen\t31\n1003\tCy\t22"
    paste(page, f"ID\tName\tScore\n\tPoints possible\t40\n\tRaja\t25\n{pupils}\n\tAverage\t27")
    page.uncheck("[aria-label='Include row 5']")
    text = " ".join(printed(page)[0].split())
    assert "2 left out." in text
    assert " ".join(page.text_content("#left-out").split()) == (
        "Rows 5 (1002 Ben) and 3 (Raja) are left out of this list. "
        "Rows 2 (Points possible) and 7 (Average) are not examinees."
    )
    assert "Rows 5 (1002 Ben) and 3 (Raja) are left out" in text


@pytest.mark.parametrize("address", [BOOK, LOOKUP], ids=["book", "look-up"])
def test_too_many_choices_get_advice_on_choices(page, address):
    page.goto(address)
    enter(page, items="40", choices="6")
    advice = page.text_content("output.error").partition(". ")[2]
    assert ("choices" in advice, "knownscore table" in advice) == (True, True)
    assert "items" not in advice


def test_blackboards_work_in_waiting_is_not_scored(page):
    page.goto(FORTY)
    paste(page, "Username\tScore\ns101\t28\ns102\tNeeds Grading(8.00)\ns103\tpending\ns104\t31")
    first, waiting, pending, last = outcomes(page)
    assert (first, waiting, last) == (known(28, 40), pending, known(31, 40))
