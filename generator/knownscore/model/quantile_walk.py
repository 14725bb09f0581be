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
    # Each item costs `mass` and `tail` under 25 roundings together. So `tail` is off by at most
    # that share of all that was added to it and taken from it, each part shrunk as it was.
    error = 32 * (n + 1) * 2.0**-53
    widest = (2 * n + 1) * error
    floor, ceiling = target - widest, target + widest
    tail = mass = 1.0  # P(K ≥ k | x) and P(K = k | x), at k = x = 0
    taken = 0.0
    lucky, unknown = 0.0, float(n)  # x − k and n − k
    k, ends = 0, [0]
    for shrink in shrinks:
        lucky += 1.0
        ratio = mass * odds * shrink / lucky
        mass = ratio * (unknown + 1.0 - lucky)
        tail = tail * shrink + ratio * (unknown + 1.0)
        taken *= shrink
        while (above := tail - mass) > floor and lucky:
            if above < ceiling:
                is_open = abs(above - target) < (tail + 2 * taken) * error
                if not (cell(len(ends)).exceeds(k + 1, cut) if is_open else above > target):
                    break
            tail = above
            taken += mass
            mass *= lucky / (unknown * guess)
            lucky -= 1.0
            unknown -= 1.0
            k += 1
        ends.append(k)
    return ends
