"""Each check on items allows for how many there are. `make simulate` measures the rates."""

import numpy as np
import pytest

import knownscore
from knownscore.analysis.concerns import listed_items
from knownscore.analysis.items import analyse_items, pooled_items
from model_classes import papers, sheet

UNCHECKED = ["key-misfit", "at-chance", "wrong-version"]


def reasons(choices, has_versions=False):
    data = sheet(choices)
    names, key = list(data), ["A"] * len(data)
    if has_versions:
        data["version"], empty = np.resize(["A", "B"], len(choices)), [""] * len(names)
        versions = [version for version in "AB" for _ in names]
        key = {"version": versions, "item": names * 2, "key": key + empty, "same_as": empty + names}
    scores = knownscore.score(data, key=key, choices=4, accept=UNCHECKED)
    pooled = pooled_items(scores.sitting)
    items = analyse_items(scores.sitting, pooled, 0)
    return {each.item["item"]: each.reason for each in listed_items(scores, items, pooled)}


@pytest.mark.parametrize(
    ("size", "knowledge", "has_versions"),
    [(100, (4, 3), False), (25, (1, 12), False), (8, (1, 12), False), (200, (20, 30), True)],
    ids=["correlations", "keys in a weak class", "a handful of guessers", "versions"],
)
def test_a_long_sound_test_seldom_has_an_item_listed(size, knowledge, has_versions):
    found = [reasons(papers(size, seed, 80, knowledge), has_versions) for seed in range(40)]
    assert sum(map(bool, found)) <= 2, found


def test_a_sound_mix_seldom_has_an_item_listed_in_a_weak_class():
    choices, count = np.repeat([2, 4], 20), 0
    for seed in range(150):
        rng = np.random.default_rng(seed)
        knows = rng.random((25, 40)) < rng.beta(1.5, 8, (25, 1))
        data = sheet(np.where(knows, 0, rng.integers(choices, size=(25, 40))))
        key = {"item": list(data), "key": ["A"] * 40, "choices": choices}
        scores = knownscore.score(data, key=key, accept=UNCHECKED)
        pooled = pooled_items(scores.sitting)
        count += bool(listed_items(scores, analyse_items(scores.sitting, pooled, 0), pooled))
    assert count <= 0.05 * 150


def test_an_easy_item_is_listed_only_if_it_works_against_the_test():
    choices = papers(600, seed=1)
    ranked = np.argsort((choices[:, 2:] == 0).sum(axis=1))
    choices[:, :2] = 0
    choices[ranked[::20], 0] = choices[ranked[-30:], 1] = [1, 2, 3] * 10
    assert reasons(choices) == {"Q2": "low_correlation"}
