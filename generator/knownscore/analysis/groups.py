"""Groups within a class, and their differences."""

import re
import unicodedata
from dataclasses import asdict
from itertools import combinations

import numpy as np

from knownscore import limits, progress
from knownscore.analysis.figures import TINY, Difference, Group, within
from knownscore.reading.cells import Flags, Integers, tidy
from knownscore.reading.sheet import Sheet
from knownscore.stats import Beta, chance_best, compare, holm
from knownscore.stats.sample import Floats, Resampling, Sample

MOST_PAIRED = 5  # past this many groups, each is compared with the rest instead
NO_GROUP, THE_REST = "(empty)", "(the rest)"


class Groups:
    def __init__(
        self, sheet: Sheet, place: int, scored: Flags, values: Floats, whole: Sample
    ) -> None:
        self.names, self._members = _membership(sheet, place, scored)
        order = np.argsort(self._members, kind="stable")
        parts = np.split(values[order], np.bincount(self._members).cumsum()[:-1])
        self.samples = [Sample.of(part) for part in parts]
        self._whole = whole

    def _pairs(self) -> list[tuple[int, int | None]]:
        places = range(len(self.names))
        if len(places) <= MOST_PAIRED:
            return list(combinations(places, 2))
        return [(place, None) for place in places]

    def draws(self) -> float:
        """The work in one resample of every comparison."""
        sizes, whole = [sample.size for sample in self.samples], self._whole
        return sum(
            whole.draws(sizes[i]) + whole.draws(whole.size if j is None else sizes[j])
            for i, j in self._pairs()
        )

    def describe(self, passed: Flags | None, level: float) -> list[Group]:
        groups: list[Group] = [
            {"name": name, "examinees": sample.size, "mean": sample.mean, "pass_rate": None}
            for name, sample in zip(self.names, self.samples, strict=True)
        ]
        if passed is not None:
            passes = np.bincount(self._members[passed], minlength=len(groups)).tolist()
            rates = [
                Beta().update(n, g["examinees"] - n) for n, g in zip(passes, groups, strict=True)
            ]
            # So little is known of a tiny group's rate that it would often seem the best.
            entrants = {i: rate for i, rate in enumerate(rates) if groups[i]["examinees"] >= TINY}
            best = {}
            if len(entrants) > 1:
                best = dict(zip(entrants, chance_best(list(entrants.values())), strict=True))
            for i, (group, rate) in enumerate(zip(groups, rates, strict=True)):
                low, high = rate.interval(level)
                found = {"mean": rate.mean, "low": low, "high": high, "p_best": best.get(i)}
                group["pass_rate"] = asdict(rate) | found
        return groups

    def comparisons(self, plan: Resampling, maximum: float) -> list[Difference]:
        found: list[Difference] = []
        for i, j in progress.track(self._pairs(), "Comparing groups"):
            other = self._rest(i) if j is None else self.samples[j]
            result = compare(self.samples[i], other, **plan._asdict())
            found.append(
                {
                    "first": self.names[i],
                    "second": THE_REST if j is None else self.names[j],
                    "difference": result.difference,
                    **within(result.low, result.high, -maximum, maximum),
                    "p_value": result.p_value,
                    "p_adjusted": None,
                }
            )
        for each, adjusted in zip(found, holm([each["p_value"] for each in found]), strict=True):
            each["p_adjusted"] = adjusted
        return found

    def _rest(self, place: int) -> Sample:
        group, counts = self.samples[place], self._whole.counts.copy()
        counts[np.searchsorted(self._whole.values, group.values)] -= group.counts
        return Sample(self._whole.values[counts > 0], counts[counts > 0])


def _membership(sheet: Sheet, place: int, scored: Flags) -> tuple[list[str], Integers]:
    """The groups' names in natural order, and each scored examinee's. `a` and `A ` are one."""
    distinct = sheet.distinct(place)
    used = np.flatnonzero(np.bincount(distinct.places[scored]))
    limits.GROUPS.check(len({tidy(distinct.texts[i]) for i in used}))
    spellings: dict[str, str] = {}
    for text in sorted((distinct.texts[i] for i in used), key=str.strip):
        spellings.setdefault(tidy(text), unicodedata.normalize("NFC", " ".join(text.split())))
    keys = sorted(
        spellings, key=lambda key: (not key, re.sub(r"\d+", lambda m: m[0].zfill(20), key))
    )
    places = {key: i for i, key in enumerate(keys)}
    members = distinct.spread((places.get(tidy(text), 0) for text in distinct.texts), np.uint8)
    return [spellings[key] or NO_GROUP for key in keys], members[scored]
