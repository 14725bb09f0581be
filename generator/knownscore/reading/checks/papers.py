"""Whether some examinees' answers fit a key, by how they agree with it and with one another.

A share is put on a scale where blind guessing gives 0 and certainty gives 1.
"""

from math import sqrt

import numpy as np

from knownscore.reading.cells import Flags
from knownscore.reading.sitting import Part
from knownscore.reading.versions import AT_CHANCE, by_chance

FEWEST_EXAMINEES, FEWEST_ITEMS, MOST_EXAMINEES, MOST_ITEMS = 4, 10, 600, 200
FITS_KEY = 0.15  # a group under this share of the key's answers is at chance
AGREES, AGREES_A_LITTLE = 0.2, 0.06  # shares of pairs of examinees with the same answer
FAVOURS = 0.2  # the share that shows a second favourite
CLEARLY, BEYOND_DOUBT = 2, 5  # in standard deviations of luck
FAR_ABOVE, NEAR_CHANCE = 4.5, 0.8  # a group's median lead, in a guesser's standard deviations
SHIFTED_ITEMS = 6


class Papers:
    def __init__(self, part: Part, scored: Flags) -> None:
        own = np.flatnonzero(scored[part.rows])
        if len(own) > MOST_EXAMINEES:
            own = np.sort(np.random.default_rng(0).choice(own, MOST_EXAMINEES, replace=False))
        pairs = zip(part.key.scored if part.key else [], part.marks or [], strict=True)
        items = [(item, marks) for item, marks in pairs if item.possible_marks][:MOST_ITEMS]
        self.rows, self.names = part.rows[own], [item.name for item, _ in items]
        self.sizes = np.array([item.possible_marks for item, _ in items], int)
        choices = np.arange(1, self.sizes.max(initial=0) + 1)
        self.took = np.zeros((len(own), len(items), len(choices)), bool)
        self.is_key = np.zeros((len(items), len(choices)), bool)
        for at, (item, marks) in enumerate(items):
            self.took[:, at] = marks[own, None] == choices
            self.is_key[at] = np.isin(choices, list(item.right_marks))
        self.keyed = self.is_key.sum(axis=1)
        mean, sd = by_chance(part.exam)
        self.lead = (part.right[own] - mean) / sd
        self.is_low = self.lead <= AT_CHANCE

    def misfit(self, group: Flags, agrees: float = AGREES) -> bool:
        """Is the group at chance under the key, yet agreed on its answers?"""
        if group.sum() < FEWEST_EXAMINEES or len(self.sizes) < FEWEST_ITEMS:
            return False
        counts = self.took[group].sum(axis=0)
        answered = counts.sum(axis=1)
        lucky = (answered * self.keyed / self.sizes).sum()
        if _share(counts[self.is_key].sum(), lucky, answered.sum()) >= FITS_KEY:
            return False
        pairs, alike = answered * (answered - 1) / 2, (counts * (counts - 1) / 2).sum()
        by_luck = (pairs / self.sizes).sum()
        is_agreed = _share(alike, by_luck, pairs.sum()) > agrees
        return (
            is_agreed
            and alike - by_luck > BEYOND_DOUBT * sqrt(by_luck)
            and not self._tempted(group)
        )

    def _tempted(self, group: Flags) -> bool:
        """Weak examinees agree too, on wrong choices that tempt them. Two signs show that."""
        counts = self.took[group].sum(axis=0)
        favourite = (np.arange(len(counts)), counts.argmax(axis=1))
        is_trap = ~self.is_key[favourite]
        # The key is the group's second choice.
        rest = (counts.sum(axis=1) - counts[favourite]) * is_trap
        on_key = (counts * self.is_key)[is_trap].sum()
        if _clearly(on_key, (rest * self.keyed / (self.sizes - 1)).sum(), rest.sum(), FAVOURS):
            return True
        # Abler examinees, where they go wrong, take the same choices.
        abler = self.took[~group & (self.lead > 2 * AT_CHANCE)].sum(axis=0)
        wrong = abler * ~self.is_key * is_trap[:, None]
        by_luck = (wrong.sum(axis=1) / (self.sizes - self.keyed)).sum()
        return _clearly(wrong[favourite].sum(), by_luck, wrong.sum(), FITS_KEY)

    def low_group_misfits(self) -> bool:
        """Do those at chance agree with one another?

        Several other versions blur that agreement, so a little will do where most of the class
        is at chance and the rest far above it. The weak tail of a real class is a minority.
        """
        low, rest = self.lead[self.is_low], self.lead[~self.is_low]
        if len(low) < FEWEST_EXAMINEES:
            return False
        is_far = len(rest) >= FEWEST_EXAMINEES and np.median(rest) > FAR_ABOVE
        is_split = is_far and len(low) >= len(rest) and np.median(low) < NEAR_CHANCE
        return self.misfit(self.is_low, AGREES_A_LITTLE if is_split else AGREES)

    def has_other_answers(self, group: Flags) -> bool:
        """Does the group agree, on several items, on a wrong answer that the rest avoid?

        So it goes where versions share many of their keys.
        """
        size, others = int(group.sum()), int((~group).sum())
        if min(size, others) <= FEWEST_EXAMINEES or len(self.sizes) < FEWEST_ITEMS:
            return False
        own, rest = self.took[group].mean(axis=0), self.took[~group].mean(axis=0)
        favourite = (np.arange(len(own)), own.argmax(axis=1))
        right, rest_right = (own * self.is_key).sum(axis=1), (rest * self.is_key).sum(axis=1)
        taken, rest_taken = own[favourite], rest[favourite]
        pooled = (taken * size + rest_taken * others) / (size + others)
        error = np.sqrt(pooled * (1 - pooled) * (1 / size + 1 / others))
        is_its_own = (taken - rest_taken > 2.3 * error) & (taken * size > FEWEST_EXAMINEES + 0.5)
        differs = is_its_own & (taken >= 2 * right) & (rest_right > 2 * rest_taken)
        if differs.sum() < max(4, len(differs) / 8) or taken[differs].mean() <= 0.55:
            return False
        # Guessers agree by luck on some item or other, so the group must know the rest.
        same = ~differs
        knows = _share(right[same].sum(), (1 / self.sizes[same]).sum(), same.sum()) > 2 * FITS_KEY
        return bool(differs.all() or (knows and (rest_right - right)[same].mean() < FAVOURS))

    def shifted_from(self) -> str | None:
        """The item from which most examinees give the key of a neighbour, and not its own."""
        counts = self.took.sum(axis=0)
        for shift in (1, -1, 2, -2) if len(self.rows) >= FEWEST_EXAMINEES and self.names else ():
            moved, start, run, gain, involved = np.roll(self.is_key, shift, axis=0), 0, 0, 0, 0
            for at in np.flatnonzero(~(moved & self.is_key).any(axis=1)).tolist():
                if run <= 0:
                    start, run, gain, involved = at, 0, 0, 0
                theirs, own = counts[at][moved[at]].sum(), counts[at][self.is_key[at]].sum()
                run += 1 if theirs == counts[at].max() > own else -2
                gain, involved = gain + theirs - own, involved + theirs + own
                if run >= SHIFTED_ITEMS and gain > BEYOND_DOUBT * sqrt(involved):
                    return self.names[start]
        return None


def _share(count: float, by_luck: float, most: float) -> float:
    return (count - by_luck) / (most - by_luck) if most > by_luck else 0


def _clearly(count: float, by_luck: float, most: float, least: float) -> bool:
    """Is the count's share over `least`, by more than luck would give?"""
    if _share(count, by_luck, most) <= least:
        return False
    return count - by_luck > CLEARLY * sqrt(by_luck * (1 - by_luck / most))
