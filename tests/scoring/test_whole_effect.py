"""After any number of corrections, each count is what two separate runs would show."""

import re
from fractions import Fraction

import numpy as np
import pytest

import knownscore
from model_classes import papers, sheet
from readback import HtmlTables, prose_of

TEST = {"choices": 4, "standard": "50%", "grades": "1,5.5,10"}


def results(data, keys, repeats):
    """Each examinee's best verdict, grade and number right, from a run for each key alone."""
    found = {}
    for key in keys:
        for row in knownscore.score(data, key=key, **TEST).table.to_pylist():
            own = (row["passed"], Fraction(row["grade"]), row["n_correct"])
            found[row["id"]] = tuple(map(max, own, found.get(row["id"], own)))
    assert len(found) == (30 if repeats else 40)
    return np.array(list(found.values())).T


def stated(pattern, summary):
    found = re.search(pattern, summary)
    return int(found[1]) if found else 0


def corrections(seed):
    rng, keys = np.random.default_rng(seed), [["A"] * 20]
    for item in rng.choice(20, seed % 4 + 1, replace=False):
        keys.append([*keys[-1]])
        keys[-1][item] = rng.choice(["B", "A|C", "void"])
    return keys


@pytest.mark.parametrize("seed", range(24))
def test_every_count_compares_two_runs(seed):
    repeats, keys = "best" if seed % 3 == 0 else None, corrections(seed)
    data = {"id": [f"s{i % (30 if repeats else 40)}" for i in range(40)], **sheet(papers(40, seed))}
    scores = knownscore.score(data, key=keys[-1], original_key=keys[:-1], repeats=repeats, **TEST)
    (summary,) = (line for line in scores.account if "Nobody has a lower" in line)
    first, before, present, now = (
        results(data, each, repeats) for each in (keys[:1], keys[:-1], keys[-1:], keys)
    )
    expected = {
        r"(\d+) examinees? gained a pass": (now[0] > first[0]).sum(),
        r"(\d+) grades? rose": (now[1] > first[1]).sum(),
        r"(\d+) examinees? pass(?:es)? only": (now[0] > present[0]).sum(),
        r"(\d+) examinees? keeps? an earlier grade": (now[1] > present[1]).sum(),
    }
    if len(keys) == 2:
        expected[r"(\d+) examinees? ha\w+ (?:one right answer more|more)"] = (
            present[2] > first[2]
        ).sum()
        expected[r"(\d+) examinees? ha\w+ (?:one right answer fewer|fewer)"] = (
            present[2] < first[2]
        ).sum()
    else:
        expected[r"gave (\d+) of those"] = (now[0] > before[0]).sum()
        expected[r"raised (\d+)"] = (now[1] > before[1]).sum()
        if (now[0] > first[0]).any():
            expected[r"\((\d+) to"], expected[r" to (\d+)\)"] = first[0].sum(), now[0].sum()
    assert {pattern: stated(pattern, summary) for pattern in expected} == expected
    assert scores.correction["since_first"] == {
        "passed_before": first[0].sum(),
        "newly_passed": (now[0] > first[0]).sum(),
        "grades_rose": (now[1] > first[1]).sum(),
    }


@pytest.mark.parametrize("seed", [2, 3, 7])
def test_a_corrected_list_gives_the_number_right_by_the_key_that_counts(tmp_path, seed):
    keys, data = corrections(seed), {"id": [f"s{i}" for i in range(40)], **sheet(papers(40, seed))}
    alone = [knownscore.score(data, key=key, **TEST).table.to_pylist() for key in keys]
    scores = knownscore.score(data, key=keys[-1], original_key=keys[:-1], **TEST)
    knownscore.save(scores, tmp_path / "list.html")
    shown = [row[-1]["text"] for row in HtmlTables(tmp_path / "list.html").tables[0][2:]]
    assert any("by key" in cell for cell in shown)
    for cell, *rows in zip(shown, *alone, strict=True):
        best = max(Fraction(row["grade"]) for row in rows)
        if Fraction(rows[-1]["grade"]) == best:
            assert cell in ("pass", "fail")
            continue
        right, items, key = map(int, re.findall(r"\d+", cell))
        own = rows[key - 1]
        assert (right, items, best) == (own["n_correct"], own["n_items"], Fraction(own["grade"]))
    for number, (row, *_) in enumerate(alone[:-1], 1):
        mark = f"Key {number} (earlier key {number}) had the pass mark {row['pass_mark']} of "
        assert f"{mark}{row['n_items']}." in prose_of(tmp_path / "list.html")
