"""One end of the interval for every x, for equal items under the uniform prior."""

from collections.abc import Callable
from fractions import Fraction

from knownscore.model.posterior import Cell


def walk(
    n: int, p: Fraction, shrinks: list[float], cut: Fraction, cell: Callable[[int], Cell]
) -> list[int]:
    """For x = 0..n, the last k with P(K ≥ k | x) over the cut.

    That k never falls as x rises, so one walk along (x, k) finds them all. The walk carries
    floats and a bound on their error; a step that the bound leaves open is decided exactly.
    """
    a, b = p.as_integer_ratio()
    guess, odds, target = a / b, a / (b - a), cut.numerator / cut.denominator
    # `mass` gains under 16 roundings an item. `tail` is off by that share of all that has been
    # added to it and taken from it, and no more is taken than was added. This doubles that bound.
    error = 64 * (n + 1) * 2.0**-53
    floor, ceiling = target - (n + 1) * error, target + (n + 1) * error  # `added` stays under n + 1
    added = tail = mass = 1.0  # P(K ≥ k | x) and P(K = k | x), at k = x = 0
    lucky, unknown = 0.0, float(n)  # x − k and n − k
    k, ends = 0, [0]
    for shrink in shrinks:
        lucky += 1.0
        ratio = mass * odds * shrink / lucky
        gain = ratio * (unknown + 1.0)
        mass = ratio * (unknown + 1.0 - lucky)
        tail = tail * shrink + gain
        added += gain
        while (above := tail - mass) > floor and lucky:
            if above < ceiling:
                is_open = abs(above - target) < added * error
                if not (cell(len(ends)).exceeds(k + 1, cut) if is_open else above > target):
                    break
            tail = above
            mass *= lucky / (unknown * guess)
            lucky -= 1.0
            unknown -= 1.0
            k += 1
        ends.append(k)
    return ends
