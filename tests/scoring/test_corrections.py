"""A corrected key costs nobody a pass or a grade."""

import random

import pytest

import knownscore
from knownscore import InputError

ITEMS = [f"Q{i}" for i in range(1, 13)]
MERITS = {
    "1,5.5,10": float,
    "6,4,1": lambda grade: -float(grade),
    "A=80%,B=65%,C=50%,F": "FCBA".index,
}


def table_of(keys):
    rows = [
        (v, item, answer)
        for v, key in keys.items()
        for item, answer in zip(ITEMS, key, strict=True)
    ]
    return dict(zip(("version", "item", "key"), map(list, zip(*rows, strict=True)), strict=True))


def corrected(rng, key):
    """One item void, one widened and one with another answer."""
    key, (void, widened, changed) = list(key), rng.sample(range(len(key)), 3)
    key[void], key[widened] = "void", f"{key[widened]}|{'B' if key[widened] == 'A' else 'A'}"
    key[changed] = "B" if key[changed] == "A" else "A"
    return key


@pytest.mark.parametrize("seed", range(36))
def test_everyone_gets_the_better_of_the_two_keys(seed):
    rng, grades = random.Random(seed), list(MERITS)[seed % 3]
    first = {version: rng.choices("ABCD", k=len(ITEMS)) for version in "AB"[: 1 + seed % 2]}
    second = {version: corrected(rng, key) for version, key in first.items()}
    versions, papers = rng.choices(list(first), k=40), []
    for version in versions:
        knows = rng.random()
        papers.append([k if rng.random() < knows else rng.choice("ABCD-") for k in first[version]])
    data = {
        "version": versions,
        **dict(zip(ITEMS, map(list, zip(*papers, strict=True)), strict=True)),
    }
    options = {
        "choices": 4,
        "standard": "50%",
        "grades": grades,
        "blanks": rng.choice(["wrong", "skip"]),
        "pass_rule": rng.choice(["likely", "score", "classical"]),
        "accept": ["wrong-version", "key-misfit"],
    }
    before, after = (
        knownscore.score(data, key=table_of(key), **options).table.to_pylist()
        for key in (first, second)
    )
    scores = knownscore.score(data, key=table_of(second), original_key=table_of(first), **options)
    merit, rose, kept = MERITS[grades], 0, 0
    for row, old, new in zip(scores.table.to_pylist(), before, after, strict=True):
        assert row["passed"] == (old["passed"] or new["passed"])
        assert row["grade"] == max(old["grade"], new["grade"], key=merit)
        assert (row["passed_original"], row["grade_original"]) == (old["passed"], old["grade"])
        rose += merit(new["grade"]) > merit(old["grade"])
        kept += merit(new["grade"]) < merit(old["grade"])
    assert (scores.correction["grades_rose"], scores.correction["grades_kept"]) == (rose, kept)


def test_the_best_attempt_may_be_best_by_the_original_key():
    """The first attempt has 12 right, and 9 by the corrected key. The second has 8, and 10."""
    papers = ["AAAAAAAAAAAA", "BBCAAAAAAAAC"]
    data = {"id": [7, 7], **dict(zip(ITEMS, map(list, zip(*papers, strict=True)), strict=True))}
    keys = {"key": "BBBAAAAAAAAA", "original_key": "A" * 12, "choices": 4}
    scores = knownscore.score(data, **keys, standard="50%", grades="0,50,100", repeats="best")
    assert scores.table["grade"].to_pylist() == ["100", None]


@pytest.mark.parametrize("change", ["void", "A|B"])
@pytest.mark.parametrize("with_original", [False, True])
def test_a_correction_to_just_one_version_stops(change, with_original):
    first = {"A": list("ABCD" * 3), "B": list("ADCB" * 3)}
    data = {
        "version": ["A", "B"],
        **{q: [a, b] for q, a, b in zip(ITEMS, *first.values(), strict=True)},
    }
    options = {"choices": 4, "standard": "50%"}
    options |= {"original_key": table_of(first)} if with_original else {}
    one = first | {"A": [change, *first["A"][1:]]}
    with pytest.raises(InputError, match=r"amended.*every version"):
        knownscore.score(data, key=table_of(one), **options)
    both = one | {"B": [change, *first["B"][1:]]}
    assert knownscore.score(data, key=table_of(both), **options).passed.all()


def test_a_key_that_accepts_every_choice_is_told_what_costs_nobody_anything():
    with pytest.raises(InputError, match=r"void.*original_key.*costs nobody"):
        knownscore.score({"Q1": ["A"], "Q2": ["B"]}, key=["A|B|C|D", "B"], choices=4)
