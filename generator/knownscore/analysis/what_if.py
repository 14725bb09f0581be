"""The class scored as if its guesses weren't blind."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction

from knownscore import limits
from knownscore.analysis.figures import ItemFigures, WhatIf
from knownscore.analysis.items import Pooled
from knownscore.errors import InputError
from knownscore.model.numbers import units
from knownscore.reading.follow.answers import tally
from knownscore.reading.key import Item
from knownscore.reading.sitting import Part, Sitting
from knownscore.scoring.cases import score_cases
from knownscore.scoring.scores import Scores

MOST_ITEMS = limits.ITEMS_IN_MIX_WITH_PRIOR.most  # The test becomes a mix, under any prior.
MOST_ANSWERS_WITH_SKIP = 100_000  # Nearly everyone has a test of their own, which takes long.
Guesses = dict[tuple[int, str], Fraction | None]  # by a version's place and an item's name


def what_if(scores: Scores, items: list[ItemFigures], pooled: list[Pooled]) -> dict[str, WhatIf]:
    """As if each key drew guessers like its least, or its most, popular wrong choice."""
    sitting, skip = scores.sitting, scores.blanks == "skip"
    size = int(sitting.scored.sum()) * scores.exam.items
    if scores.exam.items > MOST_ITEMS or (skip and size > MOST_ANSWERS_WITH_SKIP):
        return {}
    found: dict[str, WhatIf] = {}
    settings = replace(scores.settings, grades=None)
    for name, pick in (("least", min), ("most", max)):
        guesses: Guesses = {}
        for figures, each in zip(items, pooled, strict=True):
            guess = _guess(figures, each.members[0].item, pick)
            guesses |= {(member.part, member.item.name): guess for member in each.members}
        try:
            cases = score_cases(list(_guessed(sitting, guesses)), sitting.scored, settings, skip)
        except InputError:  # It is past the limit on work.
            return {}
        passed = None
        if scores.settings.standard and not scores.originals:
            passed = int(cases.of_examinees("passed", bool).sum())
        found[name] = {"known": float(cases.of_examinees("known", float).mean()), "passed": passed}
    return found


def _guess(figures: ItemFigures, item: Item, pick: Callable[[list[int]], int]) -> Fraction | None:
    counts = list(figures["counts"].values())
    wrong = [count for choice, count in enumerate(counts, 1) if choice not in item.accepted]
    if not sum(wrong):
        return None
    lucky = min(pick(wrong) * len(item.accepted), sum(counts) - sum(wrong))
    return Fraction(min(max(units(lucky, sum(wrong) + lucky, 2), 1), 99), 100)


def _guessed(sitting: Sitting, guesses: Guesses) -> Iterator[Part]:
    for place, part in enumerate(sitting.parts):
        if key := part.key:
            items = [
                replace(item, own_guess=guesses.get((place, item.name)) or item.guess)
                for item in key.scored
            ]
            yield tally(replace(key, items=items), part.marks or [], part.rows)
