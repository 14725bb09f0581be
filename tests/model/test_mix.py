"""Mixes that are long enough for the walk, against the definition."""

import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction as F
from math import comb

import pytest

import definition
from knownscore import build_table, lookup
from knownscore.model.exam import parse_mix
from knownscore.model.mix import UniformMix
from knownscore.model.settings import Settings

CHANCES = [F(1, 2), F(1, 3), F(1, 4), F(1, 5), F(2, 5), F(1, 15), F(99, 100), F(1, 1000)]


def posteriors(guesses):
    """For each x. Item by item: it is known, guessed right, or guessed wrong."""
    ways = Counter({(0, 0): F(1)})
    for p in guesses:
        before, ways = ways, Counter()
        for (k, x), weight in before.items():
            ways[k + 1, x + 1] += weight
            ways[k, x + 1] += weight * p
            ways[k, x] += weight * (1 - p)
    n = len(guesses)
    return [
        definition.normalised([ways[k, x] / comb(n, k) for k in range(x + 1)]) for x in range(n + 1)
    ]


def random_mix(seed, longest):
    rng = random.Random(seed)
    kinds = rng.sample(CHANCES, rng.randint(2, 5))
    guesses = kinds + rng.choices(kinds, k=rng.randint(8, longest))
    return guesses, ",".join(f"1x{p}" for p in guesses)


@pytest.mark.parametrize("seed", range(20))
def test_a_table_and_a_look_up_equal_the_definition(seed):
    guesses, mix = random_mix(seed, 40)
    level, least = [F(19, 20), F(1, 2), F(99999, 100000)][seed % 3], 1 + seed % 9
    options = {"mix": mix, "level": level, "standard": least}
    rows = build_table(**options, exact=True).to_pylist()
    for x, (row, chances) in enumerate(zip(rows, posteriors(guesses), strict=True)):
        one = vars(lookup(x, **options))
        assert F(row["known_exact"]) == one["known"] == definition.mean(chances)
        for found in (row, one):
            assert (found["known_low"], found["known_high"]) == definition.interval(chances, level)
            assert found["known_sd"] == float(definition.variance(chances)) ** 0.5
            assert found["p_meets_standard"] == float(sum(chances[least:]))


@pytest.mark.parametrize("seed", range(12))
def test_an_end_at_an_exact_tie(seed):
    """The level is chosen so that one tail equals its cut."""
    guesses, mix = random_mix(seed, 16)
    expected, rng = posteriors(guesses), random.Random(seed)
    x = rng.randint(1, len(guesses))
    level = abs(2 * sum(expected[x][rng.randint(1, x) :]) - 1)
    settings = replace(Settings.parse({}), level=level)
    for rights in (range(len(guesses) + 1), [x]):
        found = UniformMix(parse_mix(mix), settings).estimates(
            rights, None, text=False, exact=False
        )
        ends = [definition.interval(expected[each], level) for each in rights]
        assert list(zip(found.low, found.high, strict=True)) == ends


def test_far_below_chance_in_the_longest_mix():
    """With one right, it was known, or the one lucky guess among all the items."""
    known = F(1000 * 2 + 1000 * F(4, 3), 2000)  # 1/q for an item drawn at random
    lucky = 1000 * 1 + 1000 * F(1, 3)  # p/q, summed over the items
    assert lookup(1, mix="1000x2,1000x4").known == known / (known + lucky)
    table = build_table(mix="1000x2,1000x4").to_pylist()
    for x in (1, 40, 750, 1400, 2000):
        one = lookup(x, mix="1000x2,1000x4")
        assert (table[x]["known_low"], table[x]["known_high"]) == (one.known_low, one.known_high)
