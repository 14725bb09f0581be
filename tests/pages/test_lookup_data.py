"""What tables/lookup.html stores, against the definition."""

from bisect import bisect_left, bisect_right
from fractions import Fraction as F
from functools import cache
from itertools import accumulate
from math import ceil, comb

import numpy as np
import pytest

import definition
from conftest import ROOT
from readback import box_data

PAGE = ROOT / "tables/lookup.html"
each_kind = pytest.mark.parametrize("choices", range(2, 6))
stored = cache(lambda: box_data(PAGE))


@cache
def defined(n, choices):
    """For each number right: the score, the interval, and the highest standard that it meets."""
    rows = []
    for x in range(n + 1):
        # The definition's weights, times choices^x so that they are whole numbers.
        weights = [comb(n - k, x - k) * choices**k for k in range(x + 1)]
        below = list(accumulate(weights))
        mean = F(sum(k * weight for k, weight in enumerate(weights)), below[-1])
        low, high = (bisect_left(below, F(share, 40) * below[-1]) for share in (1, 39))
        # The most that the examinee knew with a chance of a half or more, or else the score.
        rows.append((mean, low, high, max(mean, bisect_right(below, F(below[-1], 2)))))
    return rows


def test_the_page_is_small_enough_to_send():
    assert (len(stored()["tests"]), PAGE.stat().st_size < 2_500_000) == (800, True)


@each_kind
def test_every_cell_and_pass_mark(choices):
    unit = 10 ** stored()["decimals"]
    for n in range(1, 201):
        test, rows = stored()["tests"][f"{n}/{choices}"], defined(n, choices)
        for text, (mean, low, high, _) in zip(test["rows"].split("|"), rows, strict=True):
            assert text == f"{ceil(mean * unit)} {low} {high}"
            # The page rounds the stored score again, to show it and its percentage.
            score = F(ceil(mean * unit), unit)
            assert definition.rounded(score) == definition.rounded(mean)
            assert definition.rounded(score / n, 3) == definition.rounded(mean / n, 3)
        enough = [row[-1] for row in rows]
        marks = [bisect_left(enough, F(share * n, 100)) for share in range(101)]
        assert test["marks"].split() == list(map(str, marks))


def along_the_line(score, standard, perfect):
    """How far a score is from 0 to the standard, or from there to the perfect paper's."""
    return score / standard if score < standard else (score - standard) / (perfect - standard)


def last_convergents(ratios, most):
    """By continued fractions: any fraction this simple that is very near a ratio is this one."""
    top, bottom = np.round(ratios), np.ones_like(ratios)
    top_before, bottom_before = np.ones_like(ratios), np.zeros_like(ratios)
    rest, is_open = ratios - top, np.full(ratios.shape, True)
    with np.errstate(all="ignore"):
        while is_open.any():
            term = np.round(1 / rest)
            rest = 1 / rest - term
            next_top, next_bottom = term * top + top_before, term * bottom + bottom_before
            is_open &= abs(next_bottom) <= most
            top_before, bottom_before = top, bottom
            top, bottom = np.where(is_open, next_top, top), np.where(is_open, next_bottom, bottom)
    return abs(top).astype(int), abs(bottom).astype(int)


@each_kind
def test_the_stored_decimals_give_the_exact_grade_on_every_scale(choices):
    """On m steps a grade changes at an odd multiple of 1/2m. None parts the two lines."""
    unit = F(1, 10 ** stored()["decimals"])
    for n in range(1, 201):
        *scores, perfect = (row[0] for row in defined(n, choices))
        standards = [each for share in range(1, 101) if (each := F(share * n, 100)) < perfect]
        x, s = np.array(scores, float)[:, None], np.array(standards, float)
        lengths = np.where(x < s, s, float(perfect) - s)
        ratios = np.where(x < s, x, x - s) / lengths
        top, bottom = last_convergents(ratios, 2 * stored()["mostSteps"])
        is_near = (bottom % 2 == 0) & (abs(ratios - top / bottom) * lengths < 3 * float(unit))
        end = (ceil(perfect / unit) - 1) * unit
        for i, j in np.argwhere(is_near):
            edge = F(int(top[i, j]), int(bottom[i, j]))
            exact = along_the_line(scores[i], standards[j], perfect)
            drawn = along_the_line(ceil(scores[i] / unit) * unit, standards[j], end)
            assert (exact >= edge) == (drawn >= edge), (n, i, standards[j], edge)
