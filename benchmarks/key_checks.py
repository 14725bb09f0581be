"""How often the checks on a key stop or flag a simulated class, rightly and wrongly."""

import sys
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np

import knownscore
from knownscore.analysis.concerns import listed_items
from knownscore.analysis.items import analyse_items, pooled_items

ITEMS, CHOICES, CLASSES = 40, 4, 100
LETTERS = np.array(list("ABCD"))
Shape = tuple[float, float]
ABLE: list[Shape] = [(4, 3), (20, 15)]
WEAK: list[Shape] = [(1.5, 8), (0.7, 1.5)]
MODEL, UNEQUAL, TEMPTING = "Follow the model", "Unequal items", "Also tempting choices"
UNCHECKED = ["key-misfit", "at-chance", "unused-choice", "wrong-version"]  # to reach the report
KINDS = (MODEL, UNEQUAL, TEMPTING)


def sit(rng: Any, size: int, shape: Shape, kind: str, key: Any) -> Any:
    """Each examinee's choices. Items differ by a Normal on the logit; guesses by a Dirichlet."""
    share = rng.beta(*shape, (size, 1)).clip(1e-9, 1 - 1e-9)
    items = len(key)
    ease = rng.normal(0, 0 if kind == MODEL else 1, items)
    knows = rng.random((size, items)) < 1 / (1 + (1 - share) / share * np.exp(-ease))
    appeal = rng.dirichlet([2 if kind == TEMPTING else 1e9] * CHOICES, items)
    guesses = (rng.random((size, items, 1)) > appeal.cumsum(axis=1)[:, :-1]).sum(axis=2)
    return np.where(knows, key, guesses)


def score(choices: Any, key: Any, columns: dict[str, Any], **options: Any) -> Any:
    data = {"id": [f"s{1000 + i}" for i in range(len(choices))], **columns}
    data |= {f"Q{i + 1}": LETTERS[choices[:, i]] for i in range(len(key))}
    return knownscore.score(data, key=list(LETTERS[key]), choices=CHOICES, **options)


def stops(fault: str, rng: Any, size: int, shape: Shape, kind: str) -> bool:
    versions = int(fault[0]) if fault[0].isdigit() else 1
    keys, version = rng.integers(CHOICES, size=(versions, ITEMS)), np.arange(size) % versions
    papers = np.array([sit(rng, size, shape, kind, key) for key in keys])[version, np.arange(size)]
    columns = {"room": rng.integers(3, size=size), "age": rng.integers(18, 23, size=size)}
    if versions > 1 and "no column" not in fault:
        columns["x"] = LETTERS[version]
    try:
        if fault == "Clean totals":
            totals = {
                "name": [f"Student {i}" for i in range(size)],
                **columns,
                "correct": (papers == keys[0]).sum(axis=1),
            }
            knownscore.score(totals, items=ITEMS, choices=CHOICES)
        else:
            start = {"Shifted key": 0, "Key shifted from item 21": 20}.get(fault, ITEMS)
            score(papers, np.append(keys[0][:start], np.roll(keys[0], -1)[start:]), columns)
    except knownscore.InputError:
        return True
    return False


def doubts(is_mismarked: bool, rng: Any, size: int, shape: Shape, kind: str) -> bool:
    """With both keys given: is a mismarked version doubted, or in a clean class anyone's?"""
    keys, version = rng.integers(CHOICES, size=(2, ITEMS)), np.arange(size) % 2
    papers = np.array([sit(rng, size, shape, kind, key) for key in keys])[version, np.arange(size)]
    version[0] = is_mismarked
    names = [f"Q{i + 1}" for i in range(ITEMS)]
    key = {"version": LETTERS[:2], **dict(zip(names, LETTERS[keys].T, strict=True))}
    data = {"version": LETTERS[version], **dict(zip(names, LETTERS[papers].T, strict=True))}
    try:
        status = knownscore.score(data, key=key, choices=CHOICES).table["score_status"].to_pylist()
    except knownscore.InputError:
        return True
    return "check_version" in (status[:1] if is_mismarked else status)


def flags(has_wrong_key: bool, rng: Any, size: int, shape: Shape, kind: str) -> bool:
    """Is the wrong key missed, or in a clean class any key flagged?"""
    key = rng.integers(CHOICES, size=ITEMS)
    papers = sit(rng, size, shape, kind, key)
    key[0] = (key[0] + has_wrong_key) % CHOICES
    sitting = score(papers, key, {}, accept=UNCHECKED).sitting
    items = analyse_items(sitting, pooled_items(sitting), 0)
    return (
        not items[0]["suggested_key"] if has_wrong_key else any(i["suggested_key"] for i in items)
    )


def listed(scores: Any) -> list[str]:
    """The items that a report would list."""
    pooled = pooled_items(scores.sitting)
    items = analyse_items(scores.sitting, pooled, 0)
    return [each.item["item"] for each in listed_items(scores, items, pooled)]


def in_two_versions(papers: Any, first_order: str) -> Any:
    """Alternate papers scored as two linked versions. The key is all A, but for that `order`."""
    size, items = papers.shape
    names = [f"Q{i + 1}" for i in range(items)]
    keys = {
        "version": ["A"] * items + ["B"] * items,
        "item": names * 2,
        "key": ["A"] * items + [""] * items,
        "same_as": [""] * items + names,
        "order": [""] * items + [first_order] + ["ABCD"] * (items - 1),
    }
    data = {"version": np.resize(["A", "B"], size)}
    data |= dict(zip(names, LETTERS[papers].T, strict=True))
    return knownscore.score(data, key=keys, choices=CHOICES, accept=UNCHECKED)


def lists_any(items: int, versions: int, rng: Any, size: int, shape: Shape, kind: str) -> bool:
    """Is any item of a sound test listed, for any reason?"""
    key = np.zeros(items, int)
    papers = sit(rng, size, shape, kind, key)
    if versions == 2:
        return bool(listed(in_two_versions(papers, "ABCD")))
    return bool(listed(score(papers, key, {}, accept=UNCHECKED)))


def lists_any_in_a_mix(rng: Any, size: int, shape: Shape, kind: str) -> bool:
    """The same for 20 items with two choices and 20 with four, which follow the model."""
    choices, names = np.repeat([2, 4], 20), [f"Q{i + 1}" for i in range(ITEMS)]
    knows = rng.random((size, ITEMS)) < rng.beta(*shape, (size, 1))
    papers = np.where(knows, 0, rng.integers(choices, size=(size, ITEMS)))
    data = dict(zip(names, LETTERS[papers].T, strict=True))
    key = {"item": names, "key": ["A"] * ITEMS, "choices": choices}
    return bool(listed(knownscore.score(data, key=key, accept=UNCHECKED)))


def misses_version(rng: Any, size: int, shape: Shape, kind: str) -> bool:
    """With two letters swapped in one item's `order`, is any other item first, or none?"""
    papers = sit(rng, 2 * size, shape, kind, np.zeros(ITEMS, int))
    return listed(in_two_versions(papers, "BACD"))[:1] != ["Q1"]


def share(
    trial: Callable[..., bool], size: int, shapes: list[Shape], kinds: tuple[str, ...], classes: int
) -> float:
    rng = np.random.default_rng(size)
    return float(
        np.mean(
            [trial(rng, size, *each) for each in product(shapes, kinds) for _ in range(classes)]
        )
    )


def print_stops() -> bool:
    holds = True
    print("| Stopped | 10 | 25 | 100 | 500 |\n|---|--:|--:|--:|--:|")
    faults = [
        "Shifted key",
        "Key shifted from item 21",
        "2 versions",
        "3 versions",
        "4 versions",
        "2 versions, no column",
        "4 versions, no column",
    ]
    for fault in ["Clean totals", "Clean answers", *faults]:
        shapes = ABLE + WEAK if "Clean" in fault else ABLE
        found = [
            share(partial(stops, fault), n, shapes, KINDS, CLASSES // 2) for n in (10, 25, 100, 500)
        ]
        print(f"| {fault} |", " | ".join(f"{each:.1%}" for each in found), "|", flush=True)
        holds &= (
            max(found) <= 0.01
            if "Clean" in fault
            else "no column" in fault or min(found[1:]) >= 0.95
        )
    for name, is_mismarked in [("Clean, with both keys", False), ("One mismarked version", True)]:
        shapes = ABLE if is_mismarked else ABLE + WEAK
        found = [
            share(partial(doubts, is_mismarked), n, shapes, KINDS, CLASSES // 2)
            for n in (10, 25, 100, 500)
        ]
        print(f"| {name} |", " | ".join(f"{each:.1%}" for each in found), "|", flush=True)
        holds &= is_mismarked or max(found) <= 0.01
    return holds


def print_flags() -> bool:
    holds = True
    print(
        "\n| Knowledge | Items | Missed at 25 / 100 / 500 | Clean classes flagged |\n"
        "|---|---|--:|--:|"
    )
    for shape, kind in product([*ABLE, WEAK[0]], KINDS):
        rates = [
            [
                share(
                    partial(flags, is_wrong), n, [shape], (kind,), CLASSES * (4 if n == 25 else 1)
                )
                for n in (25, 100, 500)
            ]
            for is_wrong in (True, False)
        ]
        print(
            f"| Beta{shape} | {kind} |",
            " | ".join(" / ".join(f"{r:.0%}" for r in row) for row in rates),
            "|",
            flush=True,
        )
        holds &= shape not in ABLE or kind != MODEL or np.max(rates) <= 0.1
    missed = share(misses_version, 80, ABLE, KINDS, CLASSES)
    print(f"\nA wrong key in one of two versions of 80 comes first in {1 - missed:.0%}.")
    return holds and missed <= 0.1


def print_listings() -> bool:
    """How often a class that follows the model has any item listed."""
    worst, sizes = 0.0, (6, 25, 100, 500)
    print("\n| Knowledge | Items |", " | ".join(map(str, sizes)), "|\n|---|--:|--:|--:|--:|--:|")
    trials: dict[str, Callable[..., bool]] = {
        **{str(items): partial(lists_any, items, 1) for items in (10, 40, 100)},
        "40, in two versions": partial(lists_any, 40, 2),
        "`20x2,20x4`": lists_any_in_a_mix,
    }
    for shape, (test, trial) in product([ABLE[0], (8, 2), *WEAK], trials.items()):
        rates = [share(trial, size, [shape], (MODEL,), 3 * CLASSES) for size in sizes]
        print(f"| Beta{shape} | {test} |", " | ".join(f"{r:.1%}" for r in rates), "|", flush=True)
        worst = max(worst, *rates)
    return worst <= 0.05


def main() -> int:
    held = [print_stops(), print_flags(), print_listings()]
    return int(not all(held))


if __name__ == "__main__":
    sys.exit(main())
