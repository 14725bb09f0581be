"""Reading the numbers back from pages, as a person would: by where they stand."""

import re
from fractions import Fraction as F
from functools import cache
from itertools import groupby

import openpyxl
import pdfplumber
import pytest

import definition
import knownscore
from conftest import ROOT
from readback import HtmlTables, box_data, text_of


@cache
def cell(n, a, x):
    chances = definition.posterior(n, F(1, a), x)
    return definition.rounded(definition.mean(chances)), "{}–{}".format(
        *definition.interval(chances)
    )


def grid(lengths, choices):
    return {(n, a, x): cell(n, a, x)[0] for n in lengths for a in choices for x in range(n + 1)}


def lines(words):
    ordered = sorted(words, key=lambda word: word["bottom"])
    rows, last = [], -9
    for word in ordered:
        rows += [[]] if word["bottom"] - last > 3 else []
        rows[-1].append(word)
        last = word["bottom"]
    return [sorted(row, key=lambda word: word["x0"]) for row in rows]


def panels(page):
    """Each table's words from its title to its last rule, found from the three rules."""
    rules = sorted(
        (round(r["x0"] + r["linewidth"] / 2), r["top"], r["x1"])
        for r in page.lines
        if r["width"] > 90
    )
    words = page.extract_words(x_tolerance=1.5)
    for left, group in groupby(rules, lambda rule: rule[0]):
        found = list(group)
        for top, middle, bottom in zip(found[::3], found[1::3], found[2::3], strict=True):
            inside = [w for w in words if left - 1 <= w["x0"] and w["x1"] <= top[2] + 1]
            bands = ((top[1] - 13, top[1]), (top[1], middle[1]), (middle[1], bottom[1]))
            yield [
                lines([w for w in inside if a < (w["top"] + w["bottom"]) / 2 < b]) for a, b in bands
            ]


def book_from_pdf(path, end=None):
    found = {}
    with pdfplumber.open(path) as pdf:
        for page in pdf.pages[2:end]:
            for title, head, body in panels(page):
                choices = {round(word["x1"]): int(word["text"]) for word in head[-1][1:]}
                for key, *scores in body:
                    for score in scores:
                        (a,) = (a for edge, a in choices.items() if abs(edge - score["x1"]) < 2)
                        place = (int(title[0][0]["text"]), a, int(key["text"]))
                        assert place not in found
                        found[place] = score["text"]
    return found


def test_every_number_in_the_published_pdf():
    assert book_from_pdf(ROOT / "tables/book.pdf", -2) == grid(range(1, 51), range(2, 6))


def test_every_number_and_interval_in_the_published_html():
    found, places = {}, grid(range(1, 51), range(2, 6))
    for (title,), _, head, *rows in HtmlTables(ROOT / "tables/book.html").tables[2:-5]:
        for key, *scores in rows:
            for choices, score in zip(head[1:], scores, strict=True):
                found[int(title["text"].split()[0]), int(choices["text"]), int(key["text"])] = (
                    score["text"]
                )
    assert found == places
    tests = box_data(ROOT / "tables/book.html")["tests"]
    for n, a, x in places:
        known, low, high = tests[f"{n}/{a}"]["rows"].split("|")[x].split()
        assert (known, f"{low}–{high}") == cell(n, a, x)


def test_pass_marks_stand_level_with_their_labels_in_a_graded_book(run):
    run("table --items 20,21 --choices 3,4 --standard 55% --grades 1,5.5,10 -o b.pdf")
    marks = [
        next(x for x in range(n + 1) if definition.meets("likely", n, F(1, a), x, F(55 * n, 100)))
        for n in (20, 21)
        for a in (3, 4)
    ]
    assert re.findall(r"Pass (\d+) (\d+)", text_of("b.pdf")) == [
        tuple(map(str, marks[i : i + 2])) for i in (0, 2)
    ]


def test_no_name_or_id_breaks_in_a_printed_class_list(run, write):
    words = ["2027-000-417", "Müller-Lüdenscheidt", "first.second@students.example-university.org"]
    write(f"id,name,email,correct\n{words[0]},Dagny-Marie {words[1]} de la Cruz,{words[2]},30\n")
    run("score class.csv --items 40 --choices 4 --standard 50% --grades 1,5.5,10 -o s.pdf")
    assert all(word in text_of("s.pdf") for word in words)


def test_the_book_follows_the_print_rules():
    with pdfplumber.open(ROOT / "tables/book.pdf") as pdf:
        assert len(pdf.pages) <= 30
        assert len(list(pdf.doc.get_outlines())) > 50
        for page in pdf.pages[2:]:
            assert min(character["size"] for character in page.chars) > 8.99
            assert "Uniform prior" in page.extract_text(x_tolerance=1.5)
    assert not re.search(r'(src|href)="(?!data:|#)', (ROOT / "tables/book.html").read_text("utf-8"))


def test_a_books_first_page_explains_the_score_the_interval_and_the_pass_mark(run):
    run("table --items 39,40 --choices 4 --standard 50% --grades 1,5.5,10 --paper letter -o b.pdf")
    with pdfplumber.open("b.pdf") as pdf:
        text = " ".join(pdf.pages[0].extract_text(x_tolerance=1.5).split())
    for words in ("about 23.67 items", "from 18 to 27", "Pass mark: 25 right", "Computed exactly"):
        assert words in text


def test_every_page_of_a_class_list_has_the_title_and_the_pass_mark(run, write):
    write("id,correct\n" + "".join(f"P{i},{15 + i % 25}\n" for i in range(90)))
    run("score class.csv --items 40 --choices 4 --standard 50% --title Biology -o s.pdf")
    with pdfplumber.open("s.pdf") as pdf:
        texts = [page.extract_text(x_tolerance=1.5) for page in pdf.pages]
    assert len(texts) > 1
    assert all("Biology" in text and "Pass mark: 25 right" in text for text in texts)


def test_a_book_with_long_tests_and_many_choices_on_letter(run):
    assert run("table --items 3,50,130 --choices 2-11 --paper letter -o b.pdf").status == 0
    assert book_from_pdf("b.pdf") == grid((3, 50, 130), range(2, 12))


@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize("n", [5, 40, 120])
def test_a_card_is_one_page_with_every_row(run, n, paper):
    assert run(f"table --items {n} --choices 4 --standard 50% --paper {paper} -o c.pdf").status == 0
    with pdfplumber.open("c.pdf") as pdf:
        (page,) = pdf.pages
        assert round(page.height) == {"a4": 842, "letter": 792}[paper]
        text = page.extract_text(x_tolerance=1.5)
    rows = re.findall(r"(\d+) (\d+\.\d\d) (\d+–\d+) (−?\d+\.\d\d) [<>]?\d+%", text)
    classical = [definition.rounded(F(4 * x - n, 3)).replace("-", "−") for x in range(n + 1)]
    assert sorted(rows, key=lambda row: int(row[0])) == [
        (str(x), *cell(n, 4, x), classical[x]) for x in range(n + 1)
    ]
    assert "Pass from here" in text


@pytest.mark.parametrize("items", ["700", "9,70"])
def test_a_prior_is_named_on_every_page(run, items):
    run(f"table --items {items} --choices 4 --prior beta:5,2 -o c.pdf")
    with pdfplumber.open("c.pdf") as pdf:
        assert len(pdf.pages) > 1
        assert all("beta:5,2" in page.extract_text() for page in pdf.pages)


def test_the_card_as_a_spreadsheet_is_ready_for_vlookup(run):
    run("table --items 37 --choices 3 -o c.xlsx")
    head, *rows = openpyxl.load_workbook("c.xlsx")["Table"].values
    assert head[:2] == ("n_correct", "known")
    assert [row[:2] for row in rows] == [(x, float(cell(37, 3, x)[0])) for x in range(38)]


def test_a_changed_table_is_not_printed_as_if_it_were_whole(tmp_path):
    with pytest.raises(knownscore.InputError, match="whole, unchanged"):
        knownscore.save(knownscore.build_table(items=9, choices=4)[1:], tmp_path / "c.html")


def test_the_books_pass_marks_and_test_lengths():
    with pdfplumber.open(ROOT / "tables/book.pdf") as pdf:
        marks, lengths = pdf.pages[-2:]
        found = {
            (int(title[0][0]["text"]), int(row[0]["text"]), int(share["text"])): int(mark["text"])
            for title, head, body in panels(marks)
            for row in body
            for share, mark in zip(head[-1][1:], row[1:], strict=True)
        }
        assert "50% 10% 10% 127 (96) 83 (56) 71 (45) 67 (41)" in lengths.extract_text(
            x_tolerance=1.5
        )
        assert "Length of a test" in pdf.pages[1].extract_text(x_tolerance=1.5)
    assert len(found) == 4 * 41 * 5
    for (a, n, share), mark in found.items():
        verdicts = [
            definition.meets("likely", n, F(1, a), x, F(share * n, 100)) for x in (mark - 1, mark)
        ]
        assert verdicts == [False, True]
