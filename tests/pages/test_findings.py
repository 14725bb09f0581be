"""Each sentence of a report, with a class for which it is true and one for which it isn't."""

import json
import os
import subprocess
import sys
from fractions import Fraction as F

import numpy as np
import pdfplumber
import pytest
import scipy.stats
from pytest import approx

import definition
import knownscore
from conftest import INPUTS, ROOT
from knownscore import stats
from model_classes import papers, sheet
from readback import prose_of

FORTY = {"items": 40, "choices": 4, "resamples": 2000}


@pytest.fixture
def said(tmp_path):
    def text(data, **options):
        knownscore.save(knownscore.report(data, **options), tmp_path / "r.txt")
        return prose_of(tmp_path / "r.txt")

    return text


def two_versions(choices, order="ABCD"):
    """Alternate papers are of version B, whose key has `order` for Q3 and otherwise follows A's."""
    names = list(sheet(choices))
    key = {
        "version": ["A"] * 20 + ["B"] * 20,
        "item": names * 2,
        "key": ["A"] * 20 + [""] * 20,
        "same_as": [""] * 20 + names,
        "order": [""] * 20 + [order if name == "Q3" else "ABCD" for name in names],
    }
    return {"version": np.resize(["A", "B"], len(choices)), **sheet(choices)}, key


def reasons(data, **options):
    found = knownscore.report(data, choices=4, resamples=200, **options).data["look_first"]
    return [(each["item"], each["reason"]) for each in found]


def test_a_bell_curve_only_where_it_fits(said):
    bell = np.rint(scipy.stats.norm.ppf(np.arange(0.5, 60) / 60, 24, 4))
    assert "A bell curve (the Normal) can describe" in said({"correct": bell}, **FORTY)
    for copies in (3, 10):
        text = said({"correct": [15, 16, 17, 24, 25, 26] * copies}, **FORTY)
        assert ("can describe" in text, "doesn’t describe the scores" in text) == (False, True)


def test_groups_that_skip_are_compared_by_the_score(said):
    data = {
        "set": list("AAAABBBB"),
        "correct": [21, 22, 21, 22, 23, 24, 23, 24],
        "blank": [18] * 4 + [0] * 4,
    }
    text = said(data, by="set", blank_column="blank", blanks="skip", standard="50%", **FORTY)
    assert "4 of 8 passed" in text
    known = [
        definition.mean(definition.posterior(n, F(1, 4), x))
        for n, x in ((22, 21), (22, 22), (40, 23), (40, 24))
    ]
    gap = definition.rounded((known[0] + known[1] - known[2] - known[3]) / 2)
    assert f"“set A” averaged {gap} more items known than “set B”" in text
    assert "“set A” averaged 2.00 fewer right" in said(data, by="set", **FORTY)


def test_no_difference_is_never_said_beside_an_interval_without_zero(said):
    base = np.arange(15, 30)
    data = {
        "set": np.repeat(list("ABCD"), 15),
        "correct": np.concatenate([base, base + 2, base + 2, base + 4]),
    }
    text = said(data, by="set", **FORTY)
    assert ("No difference between" in text, "the evidence is weak" in text) == (False, True)
    data["correct"] = np.tile(base, 4)
    assert "No difference between groups" in (text := said(data, by="set", **FORTY))
    assert "averaged the same as" in text


@pytest.mark.parametrize("sizes", [(2, 25), (3, 25), (15, 15)], ids=str)
def test_an_interval_agrees_with_its_p_value_and_seldom_excludes_zero(sizes):
    rng, excluded = np.random.default_rng(sizes), 0
    for seed in range(300):
        found = stats.compare(
            *(rng.binomial(40, rng.beta(8, 4, n)) for n in sizes), resamples=400, seed=seed
        )
        if found.low is not None:
            assert (found.low > 0 or found.high < 0) == (found.p_value < 0.05)
            excluded += found.p_value < 0.05
    assert excluded / 300 < 0.09  # `make simulate` measures it more closely


def test_no_interval_without_a_standard_error(said):
    assert stats.compare([5] * 6, [9] * 6).low is None
    text = said({"set": list("aaaaaabbbbbb"), "correct": [15] * 6 + [19] * 6}, by="set", **FORTY)
    assert "set a minus set b −4.00 – " in text


def test_every_interval_holds_its_value_in_a_class_of_two_extremes():
    data = knownscore.report({"correct": [0] * 5 + [10] * 5}, items=10, choices=4, level=0.5).data
    for figures in (each for measure in data["summary"].values() for each in measure.values()):
        assert figures["low"] <= figures["value"] <= figures["high"]


def test_sentences_about_spread_and_those_left_out(said):
    text = said({"id": [1, 2, 3], "correct": [20, 20, None]}, **FORTY)
    assert "All 2 examinees had 20.00 right" in text
    assert "leave out 1 examinee who was absent" in text
    assert not any(words in text for words in ("would differ. Taken over", "typically off by"))
    text = said({"correct": [20, 25]}, **FORTY)
    assert not any(
        words in text for words in ("All 2", "leave out", "no spread", "passed", "can describe")
    )


def test_the_line_the_grades_and_the_error_of_measurement(said):
    choices = papers(80)
    right, marks = (choices == 0).sum(axis=1), (choices == 0).astype(int)
    options = {
        "key": "A" * 20,
        "choices": 4,
        "standard": "50%",
        "grades": "P=50%,F",
        "resamples": 200,
    }
    kr20 = 20 / 19 * (1 - marks.var(axis=0, ddof=1).sum() / right.var(ddof=1))
    data = knownscore.report(sheet(choices), **options).data
    assert data["sem"] == approx(right.std(ddof=1) * np.sqrt(1 - kr20))
    near = np.abs(right - 12.5) <= np.sqrt(12.5 * 7.5 / 19)
    text = said(sheet(choices), **options)
    assert "move a result by about 2 right answers" in text
    assert (
        f"close for {near.sum()} of 80, those with {right[near].min()} to {right[near].max()} "
        f"right: {(near & (right >= 13)).sum()} passed and "
        f"{(near & (right < 13)).sum()} failed" in text
    )
    assert "of 11 of 12 as set of 14 of 15" in text
    assert "a pass rate is no reason to move it" in text
    assert (
        " ".join(
            f"{(right >= m).sum()} ({definition.rounded(F(100 * int((right >= m).sum()), 80), 0)}%)"
            for m in range(11, 16)
        )
        in text
    )
    assert f"Examinees {(right < 13).sum()} {(right >= 13).sum()}" in text
    from_totals = knownscore.report({"correct": right}, items=20, choices=4, resamples=200).data
    assert from_totals["sem"] == approx(np.sqrt((right * (20 - right)).sum() / 79 / 19))


def test_items_to_look_at_are_ranked_on_page_one_and_a_clean_test_has_none(said, tmp_path):
    choices, options = (
        papers(600),
        {"key": "A" * 20, "choices": 4, "blanks": "wrong", "resamples": 200},
    )
    text = said(sheet(choices), **options)
    assert "No item needs changing" in text and "Look first" not in text
    assert "No item has wrong choices that are clearly unequal" in text
    assert "could that matter" not in text
    choices[:, 4] = np.resize([0, 1, 0, 2, 0, 3], 600)
    choices[:, 8], choices[:, 11] = (choices[:, 8] + 2) % 4, 4
    report = knownscore.report(sheet(choices), standard="50%", grades="1,5.5,10", **options)
    assert [(each["item"], each["reason"]) for each in report.data["look_first"]] == [
        ("Q9", "suspect_key"),
        ("Q12", "unanswered"),
        ("Q5", "low_correlation"),
    ]
    knownscore.save(report, tmp_path / "r.pdf", paper="letter")
    with pdfplumber.open(tmp_path / "r.pdf") as pdf:
        first, *others = (
            " ".join(page.extract_text(x_tolerance=1.5).split()) for page in pdf.pages
        )
    assert "Q9. It is keyed A, but the abler examinees prefer C" in first
    assert f"{(choices[:, 8] == 2).sum()} chose C and {(choices[:, 8] == 0).sum()} the key" in first
    assert "Q5. Those who had it right" in first
    headings = ["Who passed", "Grades run from", "How sure the verdicts are", "What to do"]
    assert sorted(headings, key=first.index) == headings
    assert (first.count("Dropping it would"), first.count("Keying it C would")) == (3, 1)
    assert "Taking the suggested key and dropping the other 2 items would move the pass" in first
    assert "Dropping all 3 would move the pass mark to 11 of 17" in first
    assert "A (C?)" in " ".join(others)
    assert all(
        f"{item} {rank} " in " ".join(others) for item, rank in (("Q9", 1), ("Q12", 2), ("Q5", 3))
    )


def test_the_what_if_scores_the_class_as_two_mixes():
    columns = ["A" * 40 + "B" * 36 + "C" * 3 + "D", "AB" * 30 + "C" * 12 + "D" * 8, "A" * 80]
    data = {f"Q{i + 1}": list(column) for i, column in enumerate(columns)}
    found = knownscore.report(data, key="AAA", choices=4, standard="50%", resamples=200).data[
        "what_if"
    ]
    right = [sum(column[row] == "A" for column in columns) for row in range(80)]
    # 1/41 and 8/58; 36/76 and 30/80. Nobody missed the third.
    for name, ps in (("least", ["0.02", "0.14", "1/4"]), ("most", ["0.47", "0.38", "1/4"])):
        means = [definition.mean(definition.mixed_posterior(list(map(F, ps)), x)) for x in range(4)]
        assert found[name]["known"] == approx(float(sum(means[x] for x in right) / 80))


def test_what_a_corrected_key_changed(said):
    data = {"Q1": list("AAAAA"), "Q2": list("BBBBB"), "Q3": list("CDDDD"), "Q4": list("BAADB")}
    options = {"key": "ABCA", "choices": 4, "standard": "50%"}
    expected = "2 examinees have one right answer more. 1 examinee has one right answer fewer"
    assert expected in said(data, original_key="ABCD", **options)
    assert "one right answer more" not in said(data, original_key="ABCA", **options)


def test_versions_are_pooled_by_item_and_choice():
    shapes = INPUTS / "shapes"
    items = knownscore.report(
        shapes / "versions.csv", key=shapes / "versions-key.csv", resamples=200
    ).data["items"]
    rows = [line.split(",") for line in (shapes / "versions.csv").read_text().split()[1:]]
    # A's Q2 is B's Q1, whose choices A to D are its D, B, C and A.
    took = [row[3] if row[1] == "A" else "DBCA"["ABCD".index(row[2])] for row in rows]
    assert (len(items), items[1]["counts"]) == (
        24,
        {choice: took.count(choice) for choice in "ABCD"},
    )


def test_every_documented_key_is_in_the_json():
    data = knownscore.report(
        sheet(papers(30)) | {"g": ["a", "b"] * 15},
        key="A" * 20,
        choices=4,
        by="g",
        standard="50%",
        resamples=200,
    ).data
    keys = json.dumps(data)
    table = (ROOT / "docs" / "reference" / "report.md").read_text("utf-8").partition("## JSON")[2]
    released = (
        "examinees not_scored passed settings summary fits priors groups comparisons items kr20"
    )
    assert set(released.split()) <= set(data)
    assert all(f"`{key}`" in table for key in data)
    for key in [
        "se_formula",
        "mean_log_likelihood",
        "spec",
        "p_best",
        "p_adjusted",
        "dominant_wrong",
        "suggested_key",
        "flags",
        "numpy",
    ]:
        assert f'"{key}"' in keys


def test_the_json_does_not_depend_on_blas(write):
    path = write("correct\n" + "\n".join(map(str, (papers(500, items=100) == 0).sum(axis=1))))
    line = [
        sys.executable,
        "-m",
        "knownscore",
        "report",
        path,
        *["--items", "100", "--choices", "4", "--format", "json"],
    ]
    kernels = [
        {"OPENBLAS_NUM_THREADS": "2"},
        {"OPENBLAS_NUM_THREADS": "1", "OPENBLAS_CORETYPE": "NEHALEM"},
    ]
    one, other = (
        subprocess.run(line, env=os.environ | each, capture_output=True, check=True).stdout
        for each in kernels
    )
    assert one == other


def test_a_key_that_most_reject_gets_a_look_in_a_small_class(said):
    choices = papers(27, seed=2)
    ranked = np.argsort((choices[:, 1:] == 0).sum(axis=1))
    choices[ranked, 0] = [2] * 5 + [1] * 16 + [0] * 6
    assert "Q1. 16 chose B, and only 6 the key, A" in said(
        sheet(choices), key="A" * 20, choices=4, resamples=200
    )


def test_a_pooled_item_is_named_in_each_version(said):
    choices = papers(60, seed=1)
    version = np.array(["A", "B"] * 30)
    choices[1::2] = choices[1::2, ::-1]  # B has the items in reverse
    names = [f"Q{i + 1}" for i in range(20)]
    key = {
        "version": ["A"] * 20 + ["B"] * 20,
        "item": names * 2,
        "key": ["B"] + ["A"] * 19 + [""] * 20,
        "same_as": [""] * 20 + names[::-1],
    }
    text = said({"version": version, **sheet(choices)}, key=key, choices=4, resamples=200)
    assert (
        "Q1 in version A (Q20 in version B). It is keyed B, but the abler examinees prefer A"
        in text
    )
    assert "named as in version A" in text


def test_a_key_that_is_wrong_in_one_version_comes_first(said):
    choices = papers(200, seed=1)
    data, key = two_versions(choices)
    assert reasons(data, key=key) == []
    data, key = two_versions(choices, order="BACD")
    assert reasons(data, key=key) == [("Q3", "suspect_version")]
    in_a, in_b = (choices[::2, 2] == 0).sum(), (choices[1::2, 2] == 1).sum()
    text = said(data, key=key, choices=4, resamples=200)
    assert (
        f"In version B, {in_b}% had it right; elsewhere, {in_a}%. Its abler examinees prefer A. "
        "Check that version’s key, B," in text
    )
    assert "A (A? in B)" in text
    text = said(data, key=key, choices=4, standard="50%", resamples=200)
    assert "Keying it A in version B would pass" in text


@pytest.mark.parametrize(
    ("in_a", "in_b", "reason"),
    [
        pytest.param("AAABC", "ABB", "suspect_version", id="a rival in one"),
        pytest.param("AAAAB", "ABCD", "suspect_version", id="unanswerable in one"),
        pytest.param("C" * 50 + "A" * 50, "A" * 50 + "-" * 50, "suspect_version", id="contrary"),
        pytest.param("ABB", "A" + "B" * 9, "suspect_key", id="wrong in both, and harder in one"),
    ],
)
def test_how_a_version_stands_out(in_a, in_b, reason):
    """Each version's answers to Q3 repeat a pattern, from its weakest examinee to its ablest."""
    choices = papers(200, seed=1)
    for first, pattern in enumerate((in_a, in_b)):
        ranked = first + 2 * np.argsort((choices[first::2, 3:] == 0).sum(axis=1))
        choices[ranked, 2] = np.resize(["ABCD-".index(each) for each in pattern], 100)
    data, key = two_versions(choices)
    assert reasons(data, key=key, blanks="wrong") == [("Q3", reason)]


def test_versions_that_share_no_choices_are_each_checked():
    choices = papers(200, seed=1)
    choices[:, 2] = (choices[:, 2] + 1) % 4
    data, key = two_versions(choices)
    key |= {"key": ["A"] * 40, "order": [""] * 40}
    assert reasons(data, key=key) == [("Q3", "suspect_version")]


def test_one_wrong_answer_does_not_accuse_a_version_of_one():
    choices = papers(200, seed=1)
    choices[:, 2] = [0] * 199 + [1]
    data, key = two_versions(choices)
    assert reasons(data | {"version": ["A"] * 199 + ["B"]}, key=key) == []


def test_a_trap_for_the_weak_is_not_taken_for_the_key():
    choices = papers(200, seed=1)
    ranked = np.argsort((choices[:, 1:] == 0).sum(axis=1))
    choices[ranked, 0] = [1] * 100 + [1, 1, 1, 0, 0] * 10 + [1, 0, 0, 1, 0] * 10
    assert ("Q1", "suspect_key") not in reasons(sheet(choices), key="A" * 20)


def test_an_answer_that_is_only_more_popular_gets_no_question_mark(said):
    choices = papers(200, seed=1)
    choices[np.argsort((choices[:, 1:] == 0).sum(axis=1)), 0] = [1] * 140 + [0] * 60
    text = said(sheet(choices), key="A" * 20, choices=4, resamples=200)
    assert ("?)" in text, "only more popular gets no mark" in text) == (False, True)
    assert "Q1. " not in text.partition("Other findings")[0]


@pytest.mark.parametrize(("right", "reason"), [(0, "nobody_right"), (3, "below_chance")])
def test_marks_that_next_to_nobody_had_right(right, reason):
    marks = (papers(80, seed=1) == 0).astype(int)
    marks[:, 0] = 0
    marks[np.argsort(-marks.sum(axis=1))[:right], 0] = 1
    data = {f"Q{i + 1}": column for i, column in enumerate(marks.T)}
    assert reasons(data, marks="Q*") == [("Q1", reason)]


def test_a_select_all_item_with_a_wrong_key(said):
    data = sheet(papers(80)) | {"Q1": ["AC"] * 65 + ["A", "BC", "C"] * 5}
    text = said(data, key=["AD"] + ["A"] * 19, choices=4, resamples=200)
    assert "keyed AD, but the abler examinees prefer AC. In all, 65 chose AC and 0 the key" in text


@pytest.mark.parametrize(
    ("grades", "head", "counts"),
    [
        ("1,3.5,6", "1.0–1.9 2.0–2.9 3.0–3.4 3.5–3.9 4.0–4.9 5.0–5.9 6.0", "1 0 1 2 0 1 1"),
        ("4,3.0,1", "4.0 3.1–3.9 3.0 2.0–2.9 1.0–1.9", "1 1 2 0 2"),
        ("0,50,100", "0–9 10–19 20–29 30–39 40–49 50–59 60–69", "1 0 0 0 1 2 0 0 1 0 1"),
        ("-1.0,0,1", "−1.0 to −0.1 0.0 to 0.9 1.0", "2 3 1"),
    ],
)
def test_grades_are_counted_by_whole_steps_and_split_at_the_pass(said, grades, head, counts):
    data = {"correct": [10, 24, 25, 25, 34, 40]}  # classical scores: 0, 18.67, 20, 20, 32 and 40
    text = said(data, standard="50%", pass_rule="classical", grades=grades, **FORTY)
    assert f"Grade {head} " in text
    assert f"Examinees {counts} How sure" in text


def test_a_tiny_group_is_not_in_the_contest_for_the_best_rate(said):
    data = {"set": list("a" * 6 + "b" * 6 + "c"), "correct": [20, 20, 30] * 4 + [30]}
    groups = knownscore.report(data, by="set", standard="50%", **FORTY).data["groups"]
    assert [group["pass_rate"]["p_best"] for group in groups] == [approx(0.5), approx(0.5), None]
    assert "groups of at least 5 examinees" in said(data, by="set", standard="50%", **FORTY)
