"""Each count on a report's first page is what running `score` again gives."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pytest

import knownscore
from readback import prose_of

NAMES = [f"Q{i}" for i in range(1, 15)]
CHOICES = [4] * 10 + [3] * 4
MISKEYED = {"Q2": "B", "Q12": "B"}  # The present key is all A.
SIZE = 240
RULES = [
    {"standard": "50%", "blanks": "wrong", "grades": "1,6,10"},
    {"standard": "50%", "blanks": "skip", "grades": "A=75%,B=50%,F"},
    {"standard": "45%", "blanks": "skip", "pass_rule": "classical"},
    {"standard": 5, "blanks": "skip", "pass_rule": "score"},
    {"pass_mark": 8, "blanks": "wrong"},
]


@dataclass(frozen=True)
class Exam:
    answers: dict
    versions: str  # one, linked or unlinked
    earlier: list  # for each earlier key, how it differs from the present one
    options: dict

    def key(self, changes):
        """`changes` are by the names that the report gives the items."""
        if self.versions == "one":
            return {"item": NAMES, "key": [changes.get(n, "A") for n in NAMES], "choices": CHOICES}
        both = {"version": [v for v in "AB" for _ in NAMES], "item": NAMES * 2}
        both |= {"choices": CHOICES * 2}
        if self.versions == "unlinked":
            keys = [changes.get(f"{n} in {v}", changes.get(n, "A")) for v in "AB" for n in NAMES]
            return both | {"key": keys}
        empty = [""] * len(NAMES)
        return both | {
            "key": [changes.get(name, "A") for name in NAMES] + empty,
            "same_as": empty + NAMES,
            "order": empty + ["BCDA" if choices == 4 else "BCA" for choices in CHOICES],
        }

    def run(self, command, changes, **options):
        if self.earlier:
            options["original_key"] = [self.key(each) for each in self.earlier]
        accept = ["amended", "key-misfit", "wrong-version"]
        return command(self.answers, key=self.key(changes), accept=accept, **self.options | options)

    def pass_mark(self, changes):
        """With the test's length, as a card for the changed key gives them."""
        rules = {n: v for n, v in self.options.items() if n not in ("blanks", "repeats")}
        row = knownscore.build_table(key=self.key(changes), **rules).to_pylist()[0]
        return row["pass_mark"], row["n_items"]

    def passing(self, changes, **options):
        """Who passes: ids, or rows where each attempt stands alone."""
        rows = self.run(knownscore.score, changes, **options).table.to_pylist()
        is_each_alone = self.options["repeats"] == "all"
        return {i if is_each_alone else row["id"] for i, row in enumerate(rows) if row["passed"]}


def exam_for(seed):
    """Two miskeyed items, one that favours the weak, blanks, second attempts and earlier keys."""
    rng = np.random.default_rng(seed)
    shape, versions = (SIZE, len(NAMES)), ["one", "linked", "unlinked"][seed % 3]
    knows = rng.random(shape) < rng.beta(1.5, 1, (SIZE, 1))
    knows[:, 6] = knows.sum(axis=1) < 6
    truth = ["AB".index(MISKEYED.get(name, "A")) for name in NAMES]
    marks = np.where(knows, truth, rng.integers(0, CHOICES, shape))
    answers = {"id": [f"s{100 + i}" for i in rng.integers(0, SIZE * 2 // 3, SIZE)]}
    if versions != "one":
        answers["version"] = rng.choice(["A", "B"], SIZE)
    if versions == "linked":
        marks = (marks - (answers["version"] == "B")[:, None]) % CHOICES
    letters = np.where(rng.random(shape) < 0.08, "", np.array(list("ABCD"))[marks])
    earlier = [
        {name: rng.choice(["B", "C", "A|B", "void"]) for name in rng.choice(NAMES, 2)}
        for _ in range(seed % 4)
    ]
    options = RULES[seed % 5] | {"repeats": rng.choice(["best", "best", "last", "all"]).item()}
    return Exam(answers | dict(zip(NAMES, letters.T, strict=True)), versions, earlier, options)


def counts(effect):
    return {name: effect[name] for name in ("gain", "lose", "passed")}


def effects_told(page):
    """Each gain and loss, in the order of the page."""
    told = r" pass (?:(\d+) more|nobody else)(?:, and fail nobody|\. It would fail (\d+) who)"
    return [(int(gain or 0), int(lose or 0)) for gain, lose in re.findall(told, page)]


@pytest.mark.parametrize("seed", range(20))
def test_each_count_on_page_one_equals_a_rerun(seed, tmp_path):
    exam = exam_for(seed)
    report = exam.run(knownscore.report, {}, resamples=100)
    knownscore.save(report, tmp_path / "r.txt")
    page, data = prose_of(tmp_path / "r.txt").partition("Other findings")[0], report.data
    now, rows = exam.passing({}), exam.run(knownscore.score, {}).table.to_pylist()
    scored = [row for row in rows if row["score_status"] == "scored"]
    assert f"{len(now)} of {len(scored)} passed" in page
    if "grades" in exam.options:
        assert +Counter(data["grades"]) == Counter(row["grade"] for row in scored)

    suggested = {item["item"]: item["suggested_key"] for item in data["items"]}
    listed = [concern["item"] for concern in data["look_first"]]
    assert {*MISKEYED} <= {name.split()[0] for name in listed}
    cases = []
    for concern in data["look_first"]:
        name = concern["item"]
        if suggested[name]:
            cases.append((concern["with_suggested"], {name: suggested[name]}))
            assert concern["passed_with_suggested"] == concern["with_suggested"]["passed"]
        cases.append((concern["without"], {name: "void"}))
        assert concern["passed_without"] == concern["without"]["passed"]
    cases.append(
        (data["all_listed"]["with_suggested"], {n: suggested[n] or "void" for n in listed})
    )
    cases.append((data["all_listed"]["without"], dict.fromkeys(listed, "void")))
    as_advised, expected = replace(exam, earlier=[*exam.earlier, {}]), []
    for found, changes in cases:
        kept, replaced = as_advised.passing(changes), exam.passing(changes)
        assert kept >= now
        assert counts(found) == {
            "gain": len(kept - now),
            "lose": len(now - replaced),
            "passed": len(kept),
        }
        if "void" in changes.values() and exam.versions != "unlinked":
            mark, items = exam.pass_mark(changes)
            assert (found["pass_mark"], found["n_items"]) == (mark, items)
            assert re.search(f"pass mark (to|at) {mark} of {items}", page)
        expected.append((len(kept - now), len(now - replaced)))
    assert effects_told(page) == expected


@pytest.mark.parametrize("seed", range(12))
def test_the_counts_near_the_line_equal_reruns_with_other_pass_marks(seed):
    exam = exam_for(seed)
    exam = replace(exam, options={"blanks": "wrong", "repeats": exam.options["repeats"]})
    found = exam.run(knownscore.report, {}, pass_mark=8, resamples=100).data["borderline"]
    passed = {mark: len(exam.passing({}, pass_mark=mark)) for mark in range(6, 11)}
    assert {8 + each["offset"]: each["passed"] for each in found["would_pass"]} == passed
    assert found["reach"] == 2
    assert {(each["low"], each["high"]) for each in found["near_right"]} == {(6, 9)}
    assert (found["near"], found["near_passed"]) == (passed[6] - passed[10], passed[8] - passed[10])


def test_a_key_that_is_wrong_in_one_version_is_tried_in_that_version_alone():
    exam = replace(exam_for(1), earlier=[], options=RULES[0] | {"repeats": "all"})
    right = exam.key(MISKEYED)
    wrong = right | {"order": [*right["order"][:14], "ABCD", *right["order"][15:]]}
    first = knownscore.report(exam.answers, key=wrong, **exam.options).data["look_first"][0]
    now, mended = (
        knownscore.score(exam.answers, key=key, **exam.options).passed for key in (wrong, right)
    )
    assert (first["item"], first["reason"]) == ("Q1", "suspect_version")
    assert counts(first["with_suggested"]) == {
        "gain": (mended & ~now).sum(),
        "lose": (now & ~mended).sum(),
        "passed": (now | mended).sum(),
    }


def test_with_marks_the_counts_are_for_leaving_columns_out():
    answers = exam_for(0).answers
    marks = {name: (answers[name] == "A").astype(int) for name in NAMES[:10]}
    options = {"choices": 4, "standard": "50%"}
    data = knownscore.report(marks, marks="Q*", resamples=100, **options).data
    now = knownscore.score(marks, marks="Q*", **options).passed
    cases = [(each["without"], [each["item"]]) for each in data["look_first"]]
    for found, dropped in [*cases, (data["all_listed"]["without"], ["Q2", "Q7"])]:
        left = [name for name in marks if name not in dropped]
        then = knownscore.score(marks, marks=left, **options).passed
        gain, lose = (then & ~now).sum(), (now & ~then).sum()
        assert counts(found) == {"gain": gain, "lose": lose, "passed": then.sum()}


@pytest.mark.parametrize(
    "options",
    [{"mix": "10x4,4x3", "standard": "50%"}, {"choices": 4, "pass_mark": 14}, {"choices": 4}],
    ids=["kind unknown", "mark past the shorter test", "no verdicts"],
)
def test_no_count_where_there_can_be_none(options):
    answers = exam_for(0).answers
    marks = {name: (answers[name] == "A").astype(int) for name in NAMES}
    data = knownscore.report(marks, marks="Q*", resamples=100, **options).data
    assert {each["passed_without"] for each in data["look_first"]} == {None}
    assert data["all_listed"] == {"without": None, "with_suggested": None}


def test_no_count_for_dropping_every_item():
    answers = {"Q1": ["B"] * 30, "Q2": ["B"] * 30}
    options = {"choices": 4, "standard": "50%", "accept": "at-chance", "resamples": 100}
    assert knownscore.report(answers, key="AA", **options).data["all_listed"] == {
        "without": None,
        "with_suggested": {"gain": 30, "lose": 0, "passed": 30, "pass_mark": None, "n_items": None},
    }


def test_a_suggested_key_in_words_has_the_counts_of_a_rerun():
    rng, words = np.random.default_rng(3), np.array(["Liver", "Kidney", "Heart", "Spleen"])
    knows = rng.random((80, 20)) < rng.beta(6, 4, (80, 1))
    answers = words[np.where(knows, 0, rng.integers(4, size=(80, 20)))]
    data = {f"Q{i + 1}": answers[:, i] for i in range(20)}
    wrong, right = ["Kidney", *["Liver"] * 19], ["Liver"] * 20
    test = {"choices": 4, "standard": "50%"}
    (concern,) = knownscore.report(data, key=wrong, **test).data["look_first"]
    before, after = (
        knownscore.score(data, key=key, **test).table["passed"].to_numpy() for key in (wrong, right)
    )
    assert (after & ~before).any()
    assert counts(concern["with_suggested"]) == {
        "gain": (after & ~before).sum(),
        "lose": (before & ~after).sum(),
        "passed": (before | after).sum(),
    }
