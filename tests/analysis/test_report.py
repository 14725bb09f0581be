"""The class report."""

import json
import re
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pdfplumber
import pytest
import scipy.stats
from pytest import approx

import definition
import knownscore
from conftest import INPUTS

REPORT = "report --items 20 --choices 4"
ITEMS = [f"Q{i}" for i in range(1, 13)]
KEY = {"item": ITEMS, "key": ["A"] * 12, "choices": [4] * 11 + [2]}


@pytest.fixture(scope="module")
def answers():
    """400 examinees who follow the model, but for a trap in Q1 and a wrong key for Q2."""
    rng = np.random.default_rng(5)
    knows = rng.random((400, 12)) < rng.beta(3, 3, (400, 1))
    marks = np.where(knows, 0, rng.integers(0, KEY["choices"], (400, 12)))
    marks[:, 0] = np.where(knows[:, 0], 0, rng.choice(4, 400, p=[0.1, 0.1, 0.7, 0.1]))
    marks[:, 1] = (marks[:, 1] + 1) % 4
    return {name: list(np.array(list("ABCD"))[marks[:, i]]) for i, name in enumerate(ITEMS)}


def test_the_summary_groups_and_pass_rates(run, write):
    first, second = [10, 12, 13, 15, 20], [4, 7, 7, 14]
    rows = [f"S10,{x}" for x in first] + [
        f"{g},{x}" for g, x in zip(["S2", "s2 "] * 2, second, strict=True)
    ]
    path = write("\n".join(["section,correct", *rows, "S2,absent"]))
    data = json.loads(
        run(f"{REPORT} --by section --standard 50% --pass-rule score --format json", path).out
    )
    assert (data["examinees"], data["not_scored"], data["passed"]) == (9, 1, 4)
    score = data["summary"]["score"]
    assert score["variance"]["value"] == approx(np.var(first + second, ddof=1))
    assert score["mean"]["se_formula"] == approx(scipy.stats.sem(first + second))
    known = [definition.mean(definition.posterior(20, F(1, 4), x)) for x in first + second]
    assert data["summary"]["known"]["mean"]["value"] == approx(sum(known) / 9)
    groups = [
        (g["name"], g["mean"], g["pass_rate"]["a"], g["pass_rate"]["b"]) for g in data["groups"]
    ]
    assert groups == [("S2", 8, 2, 4), ("S10", 14, 4, 3)]
    assert [(c["first"], c["difference"]) for c in data["comparisons"]] == [("S2", -6)]


@pytest.mark.parametrize(("groups", "rows", "second"), [(5, 10, "1"), (6, 6, "(the rest)")])
def test_past_five_groups_each_is_compared_with_the_rest(groups, rows, second):
    data = {"g": [i // 2 for i in range(2 * groups)], "correct": [20, 18] + [9, 11] * (groups - 1)}
    found = knownscore.report(data, items=20, choices=4, by="g", resamples=100).data["comparisons"]
    assert (len(found), found[0]["second"], found[0]["difference"]) == (rows, second, 9)


def test_item_figures_agree_with_scipy_and_find_the_planted_faults(answers):
    data = knownscore.report(answers, key=KEY).data
    right = np.array([np.array(answers[name]) == "A" for name in ITEMS], float)
    for item, own in zip(data["items"][:11], right, strict=False):
        wrong = [answers[item["item"]].count(choice) for choice in "BCD"]
        chi_square, p = scipy.stats.chisquare(wrong)
        assert (item["p_value"], item["effect_size"]) == approx(
            (p, np.sqrt(chi_square / sum(wrong)))
        )
        assert item["item_total_correlation"] == approx(np.corrcoef(own, right.sum(0) - own)[0, 1])
    assert data["kr20"] == approx(12 / 11 * (1 - right.var(1).sum() / right.sum(0).var()))
    assert data["items"][11]["p_value"] is None
    assert (data["items"][0]["dominant_wrong"], data["items"][1]["suggested_key"]) == ("C", "B")
    assert [item["item"] for item in data["items"] if "suspect_key" in item["flags"]] == ["Q2"]


def test_few_wrong_answers_get_the_multinomial_test():
    key = {"item": ["Q"], "key": ["A"], "choices": [4]}
    (item,) = knownscore.report({"Q": list("AAAABBBB")}, key=key).data["items"]
    assert item["p_value"] == approx(3 / 3**4, abs=0.005)
    assert item["counts"] == {"A": 4, "B": 4, "C": 0, "D": 0}


def test_the_class_prior_recovers_the_true_one_and_is_ready_for_use():
    rng = np.random.default_rng(1)
    known = rng.binomial(20, rng.beta(2, 5, 40_000))
    right = known + rng.binomial(20 - known, 0.25)
    priors = knownscore.report({"correct": right}, items=20, choices=4).data["priors"]
    assert priors[0]["spec"].startswith("beta:")
    assert list(map(float, priors[0]["spec"][5:].split(","))) == approx([2, 5], rel=0.06)
    for prior in priors:
        assert knownscore.lookup(9, items=20, choices=4, prior=prior["spec"]).prior == prior["spec"]


def test_the_priors_likelihood_is_that_of_the_attempted_items():
    sheets = ["AAAB", "AB A", " BBB", "AA  ", "AAAA", "BBAB", "A AA"]
    key = {"item": list("WXYZ"), "key": ["A"] * 4, "choices": [2, 3, 3, 5]}
    data = {name: [sheet[i] for sheet in sheets] for i, name in enumerate("WXYZ")}
    priors = knownscore.report(data, key=key, blanks="skip").data["priors"]
    (beta,) = (prior for prior in priors if prior["spec"].startswith("beta"))
    expected = 0
    for sheet in sheets:
        ps = [F(1, a) for a, mark in zip(key["choices"], sheet, strict=True) if mark != " "]
        prior = definition.normalised(
            definition.beta_prior(len(ps), *map(F, beta["spec"][5:].split(",")))
        )
        x = sheet.count("A")
        expected += np.log(
            float(sum(prior[k] * definition.chance_right(ps, k, x) for k in range(x + 1)))
        )
    assert beta["log_likelihood"] == approx(expected)


@pytest.mark.parametrize(
    "rights",
    [
        [15],
        [12] * 20,
        [20] * 20,
        [0] * 20,
        [0] * 12 + [1, 2, 19] + [20] * 12,
        [3, 17],
        [9, 9, 9, 10],
    ],
    ids=["one", "equal", "perfect", "zeros", "U-shaped", "two", "tied"],
)
def test_odd_classes_give_a_sensible_report(run, write, rights):
    path = write(
        "g,correct\n" + "".join(f"{'b' if i else 'a'},{x}\n" for i, x in enumerate(rights))
    )
    command = f"{REPORT} --by g --standard 10 --resamples 1000 --accept at-chance"
    data = json.loads(run(f"{command} --format json", path).out, parse_constant=pytest.fail)
    mean = data["summary"]["score"]["mean"]
    assert mean["value"] == approx(np.mean(rights))
    assert mean["low"] is None if len(rights) == 1 else 0 <= mean["low"] <= mean["high"] <= 20
    assert all(each["p_value"] is None for each in data["comparisons"])
    assert not re.search(r"\b(nan|inf|None)\b", run(command, path).out)
    assert run(f"{command} -o r.html", path).status == 0


def test_an_item_that_nobody_missed(tmp_path):
    key = {"item": ["Q1", "Q2"], "key": ["A", "A"], "choices": [4, 4]}
    report = knownscore.report({"Q1": list("AAA"), "Q2": list("ABC")}, key=key)
    first = report.data["items"][0]
    assert (first["share_right"], first["item_total_correlation"], first["p_value"]) == (
        1,
        None,
        None,
    )
    knownscore.save(report, tmp_path / "r.pdf")


def test_ordinary_points(run, write):
    path = write("id,essay\n1,80.5\n2,61.25\n3,\n4,99\n")
    data = json.loads(run("report --column essay --out-of 100 --format json", path).out)
    assert list(data["summary"]) == ["score"]
    assert (data["summary"]["score"]["mean"]["value"], data["priors"], len(data["fits"])) == (
        80.25,
        [],
        4,
    )


@pytest.mark.parametrize("extension", ["json", "html", "pdf"])
def test_the_same_file_gives_the_same_report(run, extension):
    for name in "ab":
        assert run(f"{REPORT} -o {name}.{extension}", INPUTS / "plain.csv").status == 0
    assert Path(f"a.{extension}").read_bytes() == Path(f"b.{extension}").read_bytes()


def test_the_document_leads_with_findings_that_are_true(answers, tmp_path):
    totals = sum(np.array(answers[name]) == "A" for name in ITEMS)
    data = answers | {"band": np.where(totals > 6, "<i>upper", "$lower$")}
    knownscore.save(knownscore.report(data, key=KEY, by="band"), tmp_path / "r.pdf")
    with pdfplumber.open(tmp_path / "r.pdf") as pdf:
        text = " ".join(" ".join(page.extract_text(x_tolerance=1.5).split()) for page in pdf.pages)
    gap = totals[totals > 6].mean() - totals[totals <= 6].mean()
    expected = [
        f"averaged {definition.rounded(F(int(totals.sum()), 400))} right out of 12",
        "Q2. It is keyed A, but the abler examinees prefer B",
        f"“$lower$” averaged {gap:.2f} fewer right than “<i>upper”",
        "shows no cause",
        "depends on one’s classmates",
        "seed 1974",
    ]
    assert [text.index(part) for part in expected] == sorted(map(text.index, expected))


def test_no_interval_reaches_past_the_scale():
    data = {"g": list("aaaaabbbbb"), "correct": [20, 20, 19, 19, 2, 18, 18, 18, 18, 19]}
    found = knownscore.report(data, items=20, choices=4, by="g").data
    assert found["summary"]["score"]["sd"]["high"] <= 10
    assert found["comparisons"][0]["low"] >= -20


def test_a_share_that_is_a_tie_rounds_up(run, write):
    write("item,key,choices\nQ,A,4\n", "key.csv")
    path = write("id,Q\n" + "".join(f"{i},{'A' if i < 29 else 'B'}\n" for i in range(40)))
    assert " 73% " in run("report --key key.csv", path).out
