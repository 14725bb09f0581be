"""The logit-normal prior's weights, the model's only irrational numbers."""

from bisect import bisect_left
from collections.abc import Iterator
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from fractions import Fraction
from functools import cache
from math import ceil, exp, log, log1p, pi, sqrt

GUARD_DIGITS = 25
MOST_REFINEMENTS = 4


def logit_normal_weights(n: int, mu: Fraction, sigma: Fraction, digits: int) -> list[int]:
    """∫ θ^k (1−θ)^(n−k) for k = 0..n, with logit θ ~ Normal(mu, sigma), scaled to integers."""
    places = max(digits, 17) + GUARD_DIGITS
    depth = places * log(10)
    # The trapezoid rule's error falls with the narrowest peak's width, and with the distance
    # to the integrand's poles at ±iπ.
    width = 1 / sqrt(n / 4 + 1 / sigma**2)
    step = min(width * pi / sqrt(2 * depth), 2 * pi / depth) * 0.9
    with localcontext(Context(prec=places + 12, Emin=MIN_EMIN, Emax=MAX_EMAX)):
        for _ in range(MOST_REFINEMENTS):
            sums = list(_trapezoid(n, mu, sigma, step, depth + 10))
            if all(abs(fine - coarse) <= fine.scaleb(-places) for fine, coarse in sums):
                break
            step /= 2
        else:
            raise ArithmeticError("The logit-normal integrals did not converge.")
        weights = [fine for fine, _ in sums]
        if mu == 0:  # exact symmetry, so that true ties stay ties
            weights = [weights[min(k, n - k)] for k in range(n + 1)]
        shift = places + 5 - min(weights).adjusted()
        return [int(weight.scaleb(shift)) for weight in weights]


def _trapezoid(
    n: int, mu: Fraction, sigma: Fraction, step: float, depth: float
) -> Iterator[tuple[Decimal, Decimal]]:
    """For each k, the sum on the logits mu + i·step, and on every other one as a check."""
    centre, spread = (Decimal(value.numerator) / value.denominator for value in (mu, sigma))
    stride = Decimal(f"{step:.3e}")

    @cache
    def odds(i: int) -> Decimal:
        return (centre + i * stride).exp()

    def height(i: int, k: int) -> Decimal:
        return (-((i * stride / spread) ** 2) / 2).exp() * odds(i) ** k / (1 + odds(i)) ** n

    terms: dict[int, Decimal] = {}
    for k in range(n + 1):
        nodes = _window(n, k, float(mu), float(sigma), float(stride), depth)
        terms = {i: terms[i] * odds(i) if i in terms else height(i, k) for i in nodes}
        heights = list(terms.values())
        yield sum(heights, Decimal()), 2 * sum(heights[::2], Decimal())


def _window(n: int, k: int, mu: float, sigma: float, step: float, depth: float) -> range:
    """The nodes within e^−depth of the peak. The integrand is log-concave, so they adjoin."""

    def log_height(i: int) -> float:
        z = mu + i * step
        return k * z - n * (max(z, 0) + log1p(exp(-abs(z)))) - (i * step / sigma) ** 2 / 2

    reach = ceil((n * sigma**2 + sigma * sqrt(2 * depth)) / step) + 1
    nodes = range(-reach, reach + 1)
    peak = bisect_left(nodes, True, key=lambda i: log_height(i + 1) < log_height(i))
    floor = log_height(nodes[peak]) - depth
    first = bisect_left(nodes, True, hi=peak, key=lambda i: log_height(i) > floor)
    last = bisect_left(nodes, True, lo=peak, key=lambda i: log_height(i) < floor)
    return nodes[first:last]
