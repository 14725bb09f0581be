"""Each item's figures: difficulty, discrimination, the key, and whether guesses look blind."""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from knownscore import progress
from knownscore.analysis.figures import SIGNIFICANCE, TINY, ItemFigures, WrongChoices
from knownscore.analysis.keys import Answers, Usual, suspect_versions
from knownscore.reading.answer_cells import UNUSED
from knownscore.reading.cells import Integers, tidy
from knownscore.reading.key import BLANK, STRAY, Item
from knownscore.reading.sitting import Sitting
from knownscore.reading.versions import by_chance
from knownscore.stats import holm

SIMULATIONS = 20_000
FEWEST_EXPECTED = 5  # for each wrong choice; with fewer, the χ² distribution is too rough


class Member(NamedTuple):
    """An item as one version has it."""

    part: int  # the version's place in the sitting
    version: str
    item: Item
    marks: Integers


@dataclass(frozen=True)
class Pooled:
    """One item, in every version that has it."""

    name: str
    members: list[Member]
    names: dict[str, str]  # by version, where `name` doesn't say which

    @property
    def shares_choices(self) -> bool:
        """Can its choices be counted together? Without their order, only right and wrong can."""
        first, *others = (member.item for member in self.members)
        return all(
            first.tells_choices and each.kind == first.kind and each.order for each in others
        )


def pooled_items(sitting: Sitting) -> list[Pooled]:
    """The items that anyone sat."""
    by_origin: dict[tuple[int, str], list[Member]] = {}
    is_linked = False
    for place, part in enumerate(sitting.parts):
        if not part.key:
            return []
        is_linked |= any(item.same_as for item in part.key.items)
        for item, marks in zip(part.key.scored, part.marks or [], strict=True):
            origin = (0, tidy(item.same_as)) if item.same_as else (place, tidy(item.name))
            by_origin.setdefault(origin, []).append(Member(place, part.key.version, item, marks))
    was_sat = [sitting.scored[part.rows].any() for part in sitting.parts]
    found = []
    for members in by_origin.values():
        if not any(was_sat[member.part] for member in members):
            continue
        first, names = members[0], {}
        name = first.item.name
        if is_linked and first.part == 0:
            names = {member.version: member.item.name for member in members}
        elif len(sitting.parts) > 1:
            name += f" in {first.version}"
        found.append(Pooled(name, members, names))
    return found


def analyse_items(sitting: Sitting, pooled: list[Pooled], seed: int) -> list[ItemFigures]:
    scored = [sitting.scored[part.rows] for part in sitting.parts]
    rights = [part.right[own] for part, own in zip(sitting.parts, scored, strict=True)]
    items, usual = [], usual_share(sitting)

    def answers(member: Member) -> Answers:
        marks = member.marks[scored[member.part]]
        is_right = np.zeros(len(marks), bool)
        for mark in member.item.right_marks:
            is_right |= marks == mark
        rest = rights[member.part] - is_right
        return Answers(member.item, marks, is_right, rest, usual, len(pooled))

    for each in progress.track(pooled, "Checking items"):
        items.append(_analyse(each, {m.version: answers(m) for m in each.members}, seed))
    for item, adjusted in zip(items, holm([each["p_value"] for each in items]), strict=True):
        item["p_adjusted"] = adjusted
        if adjusted is not None and adjusted < SIGNIFICANCE:
            item["flags"].append("unequal_wrong_choices")
    return items


def usual_share(sitting: Sitting) -> Usual:
    """How the class's answers go in all. A blank is no answer."""
    parts, scored = sitting.parts, sitting.scored
    right = sitting.gathered(part.right for part in parts)
    given = sitting.gathered(part.exam.items - sum(part.blank or []) for part in parts)
    guess = sitting.gathered((by_chance(part.exam)[0] / part.exam.items for part in parts), float)
    share = int(right[scored].sum()) / max(int(given[scored].sum()), 1)
    return Usual(share, float(guess[scored].mean()))


def _together(versions: list[Answers]) -> Answers:
    """All the answers, with each mark turned into the first version's choice where it can be."""
    if len(versions) == 1:
        return versions[0]
    first, marks = versions[0].item, []
    labels = list(first.labels)
    for each in versions:
        item, meaning = each.item, np.arange(STRAY + 1, dtype=np.int8)
        if item.kind == "text":
            for label in item.labels:  # A choice may have been taken in this version alone.
                spare = [i for i, known in enumerate(labels) if known.startswith(UNUSED)]
                if spare and label not in labels and not label.startswith(UNUSED):
                    labels[spare[0]] = label
            places = {tidy(label): i for i, label in reversed(list(enumerate(labels, 1)))}
            meaning[1 : len(item.labels) + 1] = [places.get(tidy(x), STRAY) for x in item.labels]
        elif item.order:
            meaning[1 : len(item.order) + 1] = item.order
        marks.append(meaning.take(each.marks))
    return replace(
        versions[0],
        item=replace(first, labels=tuple(labels)),
        marks=np.concatenate(marks),
        is_right=np.concatenate([each.is_right for each in versions]),
        rest=np.concatenate([each.rest for each in versions]),
    )


def _analyse(pooled: Pooled, versions: dict[str, Answers], seed: int) -> ItemFigures:
    answers, shares_choices = _together(list(versions.values())), pooled.shares_choices
    item, counts = answers.item, np.bincount(answers.marks, minlength=STRAY + 1).tolist()
    choices = dict(enumerate(item.labels, 1)) if shares_choices and item.tells_choices else {}
    wrong = {label: counts[mark] for mark, label in choices.items() if mark not in item.accepted}
    sat = {name: each for name, each in versions.items() if each.size}
    suspects = suspect_versions(sat, shares_choices)
    rival = answers.rival if shares_choices and not suspects else None
    checked = [answers] if shares_choices else sat.values()
    return {
        "item": pooled.name,
        "versions": pooled.names,
        "key": "" if item.kind == "marked" else item.answer,
        "counts": {label: counts[mark] for mark, label in choices.items()},
        "blank": counts[BLANK],
        "examinees": answers.size,
        "share_right": answers.share,
        "item_total_correlation": answers.correlation,
        **_wrong_choices(wrong, seed),
        "p_adjusted": None,
        "suggested_key": answers.suggested_key if rival else None,
        "chose_suggested": counts[rival] if rival else None,
        "key_checked": all(each.item.possible_marks and each.size >= TINY for each in checked),
        "suspect_versions": suspects,
        "flags": ["suspect_version"] if suspects else ["suspect_key"] if rival else [],
    }


def _wrong_choices(wrong: dict[str, int], seed: int) -> WrongChoices:
    """Are the wrong choices equally popular? One wrong choice, or no wrong answer, can't tell."""
    total, cells = sum(wrong.values()), len(wrong)
    if cells < 2 or not total:
        return {"chi_square": None, "effect_size": None, "dominant_wrong": None, "p_value": None}
    squares = sum(count**2 for count in wrong.values())
    chi_square = (cells * squares - total**2) / total
    if total >= FEWEST_EXPECTED * cells:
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
    """Sums of squared counts under blind guessing. They rank as χ² does, and tie exactly."""
    counts = np.random.default_rng(seed).multinomial(total, [1 / cells] * cells, SIMULATIONS)
    return (counts**2).sum(axis=1).astype(np.int16)  # type: ignore[no-any-return]
