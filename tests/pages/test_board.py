"""A report's first page: its advice claims only what was checked, and the page is well filled."""

import re

import numpy as np
import pdfplumber
import pytest

import knownscore
from model_classes import papers, sheet
from readback import prose_of

TEST = {"choices": 4, "standard": "50%", "resamples": 100}


@pytest.fixture
def said(tmp_path):
    """The board's part of a report, and the rest."""

    def parts(data, **options):
        knownscore.save(knownscore.report(data, **TEST | options), tmp_path / "r.txt")
        return prose_of(tmp_path / "r.txt").split("Other findings")

    return parts


def miskeyed(count, size=200, items=20):
    choices = papers(size, items=items)
    choices[:, :count] = (choices[:, :count] + 1) % 4
    return sheet(choices)


@pytest.mark.parametrize(("close", "is_advised"), [(0, False), (9, False), (10, True)])
def test_a_longer_test_is_advised_where_a_fifth_of_the_verdicts_are_close(said, close, is_advised):
    rights = [32] * close + [45, 46] * 25  # so alike that any reliability is low
    board, _ = said({"correct": rights[:50]}, items=50)
    assert ("A longer test would decide more surely" in board) == is_advised
    assert (f"Weigh other evidence for the {close} close verdicts" in board) == is_advised
    assert "reliability" not in board


@pytest.mark.parametrize("items", [69, 71, 72, 73, 74, 100])
def test_a_test_as_long_as_a_plan_advised_is_not_told_to_be_longer(said, items):
    assert knownscore.plan(choices=4, standard="50%")["n_items"].to_pylist() == [71]
    board, _ = said({"correct": [round(items * 5 / 8) + i % 5 for i in range(50)]}, items=items)
    assert "Weigh other evidence" in board
    assert ("A longer test" in board) == (items < 71)


@pytest.mark.parametrize("size", [3, 14, 15])
def test_no_reliability_for_a_handful(said, size):
    text = " ".join(said(sheet(papers(size)), key="A" * 20))
    assert ("reliability" in text.lower(), "typically off by" in text) == (size == 15,) * 2


def test_no_negative_reliability(said):
    choices = np.array([np.roll([0] * 12 + [1, 2, 3, 1, 2, 3, 1, 2], i) for i in range(40)])
    choices[0, 0] = 1
    _, rest = said(sheet(choices), key="A" * 20)
    assert ("doesn’t tell these examinees apart" in rest, "reliability is" in rest) == (True, False)


def test_only_answers_and_a_key_can_vouch_for_the_key(said):
    choices, clear = papers(300, knowledge=(6, 1)), "Nothing. No item needs changing"
    assert clear in said(sheet(choices), key="A" * 20)[0]
    marks = {name: (column == "A").astype(int) for name, column in sheet(choices).items()}
    for data, options, words in [
        (marks, {"marks": "Q*"}, "Marks can’t show a wrong key."),
        ({"correct": (choices == 0).sum(axis=1)}, {"items": 20}, "Totals can’t show"),
        (sheet(choices[:4]), {"key": "A" * 20}, "too few examinees"),
    ]:
        board, rest = said(data, **options)
        assert words in board
        assert not re.search("Nothing[.]|doubtful key|key is flagged|key to check", board + rest)


def test_a_key_that_was_not_checked_is_named(said):
    data = sheet(papers(200)) | {"Q1": ["AC"] * 180 + ["AG"] * 20}
    key = {"item": list(data), "key": ["AC"] + ["A"] * 19, "choices": [7] + [4] * 19}
    board, _ = said(data, key=key, choices=None)
    assert ("The key wasn’t checked for Q1:" in board, "doubtful key" in board) == (True, False)


def test_a_negative_correlation_that_is_not_listed_is_explained(said):
    right = papers(24) == 0
    lowest = min(np.corrcoef(own, right.sum(axis=1) - own)[0, 1] for own in right.T)
    luck = f"With 24 examinees, a correlation as low as −{-lowest:.2f} can be luck."
    assert all(luck in part for part in said(sheet(papers(24)), key="A" * 20))
    assert not any("can be luck" in part for part in said(sheet(papers(600)), key="A" * 20))


@pytest.mark.parametrize("earlier", [0, 1, 2])
def test_the_advice_names_every_key_and_leaves_options_to_the_summary(run, write, earlier):
    data = miskeyed(2)
    write("\n".join(map(",".join, [list(data), *zip(*data.values(), strict=True)])))
    names = [f"key-{i}.csv" for i in range(earlier + 1)]
    for i, name in enumerate(names):
        rows = (
            f"{item},{'B' if item == f'Q{10 + i}' and i < earlier else 'A'},4\n" for item in data
        )
        write("item,key,choices\n" + "".join(rows), name)
    given = {"original_key": names[:-1]} if earlier else {}
    report = knownscore.report("class.csv", key=names[-1], standard="50%", resamples=100, **given)
    knownscore.save(report, "r.html")
    page, _, record = prose_of("r.html").partition(" Settings ")
    advice = page.partition("What to do")[2]
    assert re.findall(r"key-\d.csv", advice.partition("lower result than under")[2]) == names
    assert ("add the present key to the earlier ones" in advice) == bool(earlier)
    assert "--" not in page
    assert "--original-key" in report.account[-1]
    assert ("to the earlier ones" in report.account[-1]) == bool(earlier)
    assert report.account[-1] in record


@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize("faults", [0, 1, 2, 3, 9])
def test_page_one_is_full_and_the_histogram_gives_way_only_to_advice(tmp_path, faults, paper):
    data = miskeyed(faults, items=40)
    report = knownscore.report(data, key="A" * 40, grades="1,5.5,10", **TEST)
    knownscore.save(report, tmp_path / "r.pdf", paper=paper)
    with pdfplumber.open(tmp_path / "r.pdf") as pdf:
        first, second = (" ".join(p.extract_text(x_tolerance=1.5).split()) for p in pdf.pages[:2])
        height = pdf.pages[0].height
        body = [word for word in pdf.pages[0].extract_words() if word["bottom"] < height - 64]
    histogram = "How many examinees had each number right"
    assert (first + second).count(histogram) == 1
    assert (first + second).count("Dropping it would") == faults
    assert max(word["bottom"] for word in body) > 0.8 * (height - 64)
    if faults <= 1:
        assert histogram in first
    if faults <= 3:
        assert "To change an item" not in second
