"""Item checks: difficulty, discrimination, the key, and whether guesses look blind."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from math import sqrt
from typing import Any

import numpy as np
from scipy.special import bdtr, chdtrc

from knownscore import limits, progress
from knownscore.analysis.figures import Concern, ItemFigures, WhatIf, WrongChoices, number_right
from knownscore.errors import InputError
from knownscore.model.numbers import units
from knownscore.reading.answer_cells import UNUSED
from knownscore.reading.cells import Integers, tidy
from knownscore.reading.key import BLANK, RIGHT, STRAY, WRONG, Item
from knownscore.reading.layouts.answers import tally
from knownscore.reading.sitting import Sitting
from knownscore.scoring.cases import score_cases
from knownscore.scoring.scores import Scores
from knownscore.stats import holm

SIGNIFICANCE = 0.05
SUSPECT_LEAD = 1.8  # in standard errors, of a wrong choice over the key
LOW_CORRELATION = 0.15
CLEARLY_LOWER = 2.5  # in standard errors, than the median item's correlation
SIMULATIONS = 20_000
MOST_SKIPPED_FOR_WHAT_IF = 100_000  # answers; nearly everyone then has a test of their own


@dataclass(frozen=True)
class Pooled:
    """One item, with the answers of every version that has it."""

    item: Item
    members: list[tuple[int, int]]  # each version's place, and the item's among its scored ones
    names: dict[str, str]  # by version, where `item` is named without one


def pooled_items(sitting: Sitting) -> list[Pooled]:
    found: dict[tuple[int, str], Pooled] = {}
    keys = [part.key for part in sitting.parts if part.key]
    is_linked = any(item.same_as for key in keys for item in key.items)
    for version, key in enumerate(keys):
        for place, item in enumerate(
            key.scored if sitting.scored[sitting.parts[version].rows].any() or is_linked else []
        ):
            name = (0, tidy(item.same_as)) if item.same_as else (version, tidy(item.name))
            if name not in found:
                is_plain = not keys[1:] or (is_linked and not version)
                found[name] = Pooled(
                    item if is_plain else replace(item, name=f"{item.name} in {key.version}"),
                    [],
                    {},
                )
            elif not item.order or item.kind != found[name].item.kind:
                # Without the order of its choices, versions share only right and wrong.
                found[name] = replace(found[name], item=replace(found[name].item, kind="marked"))
            found[name].members.append((version, place))
            if is_linked and not name[0]:
                found[name].names[key.version] = item.name
    return [
        each
        for each in found.values()
        if any(sitting.scored[sitting.parts[v].rows].any() for v, _ in each.members)
    ]


def _answers(
    sitting: Sitting, pooled: Pooled, owns: list[Any]
) -> tuple[Integers, Integers, list[str]]:
    """The marks as the first version's choices, each taker's number right, and the labels."""
    marks, right, labels = [], [], list(pooled.item.labels)
    for version, place in pooled.members:
        part = sitting.parts[version]
        item, meaning = (
            (part.key.scored if part.key else [])[place],
            np.arange(STRAY + 1, dtype=np.int8),
        )
        if not pooled.item.tells_choices:
            meaning[1:] = [RIGHT if mark in item.right_marks else WRONG for mark in meaning[1:]]
        elif item.kind == "text":
            for label in item.labels:  # a choice that only this version's examinees took
                spare = [i for i, each in enumerate(labels) if each.startswith(UNUSED)]
                if spare and label not in labels and not label.startswith(UNUSED):
                    labels[spare[0]] = label
            known = list(map(tidy, labels))
            meaning[1 : len(item.labels) + 1] = [
                known.index(tidy(each)) + 1 if tidy(each) in known else STRAY
                for each in item.labels
            ]
        elif item.order:
            meaning[1 : len(item.order) + 1] = item.order
        marks.append(meaning[(part.marks or [])[place][owns[version]]])
        right.append(part.right[owns[version]])
    return np.concatenate(marks), np.concatenate(right), labels


def analyse_items(sitting: Sitting, pooled: list[Pooled], seed: int) -> list[ItemFigures]:
    owns = [sitting.scored[part.rows] for part in sitting.parts]
    items = [
        _analyse(each, *_answers(sitting, each, owns), seed)
        for each in progress.track(pooled, "Checking items")
    ]
    for item, adjusted in zip(items, holm([each["p_value"] for each in items]), strict=True):
        item["p_adjusted"] = adjusted
        if adjusted is not None and adjusted < SIGNIFICANCE:
            item["flags"].append("unequal_wrong_choices")
    return items


def _analyse(
    pooled: Pooled, marks: Integers, right: Integers, labels: list[str], seed: int
) -> ItemFigures:
    item = pooled.item
    is_key = np.isin(np.arange(STRAY + 1), list(item.accepted) if item.tells_choices else RIGHT)
    is_right = is_key[marks]
    rest = right - is_right  # the number right on the other items
    counts, share, spread = (
        np.bincount(marks, minlength=STRAY + 1),
        float(is_right.mean()),
        float(rest.std()),
    )
    correlation = None
    if 0 < share < 1 and spread:
        covariance = share * (rest[is_right].mean() - rest.mean())
        correlation = float(np.clip(covariance / (spread * sqrt(share * (1 - share))), -1, 1))
    choices = range(1, len(labels) + 1) if item.tells_choices else range(0)
    wrong = [choice for choice in choices if not is_key[choice]]
    rival = _rival(marks, rest, is_key, wrong)
    return {
        "item": item.name,
        "versions": pooled.names,
        "key": "" if item.labels == ("1", "0") else item.answer,
        "counts": {labels[choice - 1]: int(counts[choice]) for choice in choices},
        "blank": int(counts[BLANK]),
        "examinees": len(marks),
        "share_right": share,
        "item_total_correlation": correlation,
        **_wrong_choices({labels[choice - 1]: int(counts[choice]) for choice in wrong}, seed),
        "p_adjusted": None,
        "suggested_key": labels[rival - 1] if rival else None,
        "flags": ["suspect_key"] if rival else [],
    }


def _rival(marks: Integers, rest: Integers, is_key: Any, wrong: list[int]) -> int | None:
    """A wrong choice that is preferred to the key, with each examinee weighed by their rank."""
    ties = np.bincount(rest)
    weights = (ties.cumsum() - (ties - 1) / 2)[rest]
    sums, squares = (np.bincount(marks, each, len(is_key)) for each in (weights, weights**2))
    leads = {
        choice: (sums[choice] - sums[is_key].sum()) / sqrt(squares[choice] + squares[is_key].sum())
        for choice in wrong
        if sums[choice]
    }
    best = max(leads, key=leads.__getitem__, default=None)
    return best if best and leads[best] >= SUSPECT_LEAD else None


def look_first(items: list[ItemFigures], pooled: list[Pooled]) -> list[Concern]:
    """The items that need a look, the gravest reason first, and the worst item first within it."""
    found: list[tuple[int, float, Concern]] = []
    usual = float(np.median([each["item_total_correlation"] or 0 for each in items] or [0]))
    for figures, each in zip(items, pooled, strict=True):
        size, share, correlation = (
            figures["examinees"],
            figures["share_right"],
            figures["item_total_correlation"],
        )
        answered, name = size - figures["blank"], figures["item"]
        if figures["suggested_key"]:
            found.append((0, share, {"item": name, "reason": "suspect_key"}))
        elif _is_outvoted(figures):
            found.append((0, 1 + share, {"item": name, "reason": "outvoted"}))
        elif not answered:
            found.append((1, 0, {"item": name, "reason": "unanswered"}))
        elif correlation is not None and _is_low(correlation, usual, size) and share < 0.9:
            found.append((2, correlation, {"item": name, "reason": "low_correlation"}))
        elif each.item.kind != "marked" and bdtr(
            number_right(figures), answered, float(each.item.guess)
        ) < SIGNIFICANCE / len(items):
            found.append((3, share, {"item": name, "reason": "below_chance"}))
    return [concern for *_, concern in sorted(found, key=lambda each: each[:2])]


def _is_outvoted(item: ItemFigures) -> bool:
    """One wrong choice has twice the key's takers, and a sign test doubts that this is luck."""
    right, rival = (
        number_right(item),
        item["counts"].get(item["dominant_wrong"] or "", 0),
    )
    return rival >= 2 * right and rival > 0 and bool(bdtr(right, right + rival, 0.5) < SIGNIFICANCE)


def _is_low(correlation: float, usual: float, size: int) -> bool:
    """In a small class, some item's correlation is low by luck. It must stand out from the rest."""
    return (
        correlation < LOW_CORRELATION
        and (usual - correlation) * sqrt(max(size - 3, 0)) > CLEARLY_LOWER
    )


def reliability(sitting: Sitting, items: list[ItemFigures]) -> tuple[float | None, float | None]:
    """KR-20 and the standard error of measurement. With no items, just the error, from KR-21."""
    n, scored = sitting.parts[0].exam.items, sitting.scored
    right = sitting.gathered(part.right for part in sitting.parts)[scored]
    if n < 2 or not (variance := float(right.var())):
        return None, None
    within = sum(
        i["share_right"] * (1 - i["share_right"]) * i["examinees"] / len(right) for i in items
    )
    if not items:
        within = float(right.mean() * (1 - right.mean() / n))
    kr = n / (n - 1) * (1 - within / variance)
    return kr if items else None, sqrt(max(variance * (1 - kr), 0))


def what_if(scores: Scores, items: list[ItemFigures], pooled: list[Pooled]) -> dict[str, WhatIf]:
    """The class scored as if each key drew guessers like its least, or its most, popular rival."""
    sitting, skip = scores.sitting, scores.blanks == "skip"
    size = int(sitting.scored.sum()) * scores.exam.items
    if scores.exam.items > limits.ITEMS_IN_MIX.most or (skip and size > MOST_SKIPPED_FOR_WHAT_IF):
        return {}
    found: dict[str, WhatIf] = {}
    for name, pick in (("least", min), ("most", max)):
        guesses = {
            m: _guess(figures, each.item, pick)
            for figures, each in zip(items, pooled, strict=True)
            for m in each.members
        }
        try:
            cases = score_cases(
                list(_guessed(sitting, guesses)),
                sitting.scored,
                replace(scores.settings, grades=None),
                skip,
            )
        except InputError:  # past the limit on work
            return {}
        passed = None
        if scores.settings.standard and not scores.original:
            passed = int(cases.of_examinees("passed", bool).sum())
        found[name] = {"known": float(cases.of_examinees("known", float).mean()), "passed": passed}
    return found


def _guess(figures: ItemFigures, item: Item, pick: Any) -> Fraction | None:
    counts = list(figures["counts"].values())
    wrong = [count for choice, count in enumerate(counts, 1) if choice not in item.accepted]
    if not sum(wrong):
        return None
    lucky = min(pick(wrong) * len(item.accepted), sum(counts) - sum(wrong))
    return Fraction(min(max(units(lucky, sum(wrong) + lucky, 2), 1), 99), 100)


def _guessed(sitting: Sitting, guesses: dict[tuple[int, int], Fraction | None]) -> Iterator[Any]:
    for version, part in enumerate(sitting.parts):
        if key := part.key:
            items = [
                replace(item, own_guess=guesses.get((version, i)) or item.guess)
                for i, item in enumerate(key.scored)
            ]
            yield tally(replace(key, items=items), part.marks or [], part.rows)


def _wrong_choices(wrong: dict[str, int], seed: int) -> WrongChoices:
    """Are the wrong choices equally popular? One wrong choice, or no wrong answer, can't tell."""
    total, cells = sum(wrong.values()), len(wrong)
    if cells < 2 or not total:
        return {"chi_square": None, "effect_size": None, "dominant_wrong": None, "p_value": None}
    squares = sum(count**2 for count in wrong.values())
    chi_square = (cells * squares - total**2) / total
    if total >= 5 * cells:
        p_value = float(chdtrc(cells - 1, chi_square))
    else:
        simulated = _simulated_squares(total, cells, seed)
        p_value = (int((simulated >= squares).sum()) + 1) / (SIMULATIONS + 1)
    leaders = [label for label, count in wrong.items() if count == max(wrong.values())]
    return {
        "chi_square": chi_square,
        "effect_size": sqrt(chi_square / total),
        "dominant_wrong": leaders[0] if len(leaders) == 1 else None,
        "p_value": p_value,
    }


@lru_cache(maxsize=512)
def _simulated_squares(total: int, cells: int, seed: int) -> Integers:
    """χ² rises with the sum of squared counts, and integers have no rounding to decide a tie."""
    counts = np.random.default_rng(seed).multinomial(total, [1 / cells] * cells, SIMULATIONS)
    return (counts**2).sum(axis=1).astype(np.int16)  # type: ignore[no-any-return]
