"""The second derivation: the paper's own sum, in mpmath's interval arithmetic.

Nothing here comes from the model. Every term is scaled to an integer and the precision is made
to hold it, so each interval has zero width and each digit is certain.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from decimal import ROUND_DOWN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import mpmath
from mpmath.ctx_iv import MPIntervalContext

if TYPE_CHECKING:  # only for what was asked: none of its arithmetic is used
    from knownscore.model.settings import Settings


def expected_rows(
    kinds: Sequence[tuple[Fraction, int]], settings: "Settings", exact: bool
) -> list[dict[str, Any]]:
    """The columns for x = 0..n, of a test with so many items at each chance of a right guess."""
    guesses = [guess for guess, count in kinds for _ in range(count)]
    n, lucky, iv = len(guesses), sum(guesses), MPIntervalContext()
    prior, standard = _prior(n, settings), None
    if asked := settings.standard:
        standard = asked.amount * n / 100 if asked.is_percentage else asked.amount
    size = sum(2 + n.bit_length() + guess.denominator.bit_length() for guess in guesses)
    iv.prec = max(prior).bit_length() + size + 128
    whole_numbers = [iv.mpf(k) for k in range(n + 1)]
    rows = []
    for x, terms in enumerate(_terms(guesses, [iv.mpf(weight) for weight in prior], iv)):
        at_most = list(accumulate(terms))
        weighted = [k * term for k, term in zip(whole_numbers, terms, strict=False)]
        squared = [k * term for k, term in zip(whole_numbers, weighted, strict=False)]
        total, first, second = map(_certain, (at_most[-1], sum(weighted), sum(squared)))
        mean = Fraction(first, total)
        low, high = (
            bisect_left(at_most, total * share, key=lambda each: Fraction(_certain(each)))
            for share in ((1 - settings.level) / 2, (1 + settings.level) / 2)
        )
        row: dict[str, Any] = {
            "n_choices": guesses[0].denominator
            if lucky * guesses[0].denominator == n and len(kinds) == 1
            else None,
            "prior": settings.prior.spec,
            "level": float(settings.level),
            "known": first / total,
            "known_rounded": _half_up(mean, settings.digits),
            "known_sd": math.sqrt((second * total - first * first) / (total * total)),
            "known_low": low,
            "known_high": high,
            "formula_score": float((x - lucky) / (1 - Fraction(lucky, n))),
        }
        if exact:
            top, bottom = (format(Decimal(part), "f") for part in mean.as_integer_ratio())
            row["known_exact"] = f"{top}/{bottom}".removesuffix("/1")
        if standard is not None:
            short = at_most[: math.ceil(standard)]
            row["passed"] = mean >= standard
            row["p_meets_standard"] = (total - (_certain(short[-1]) if short else 0)) / total
        rows.append(row)
    if standard is not None:
        mark = next((x for x, row in enumerate(rows) if row["passed"]), None)
        rows = [row | {"pass_mark": mark, "standard": float(standard)} for row in rows]
    return rows


def _terms(guesses: Sequence[Fraction], prior: list[Any], iv: Any) -> Iterator[list[Any]]:
    """For each x, prior(k)·P(x | k) for k = 0..x, up to a factor that is the same for every k."""
    n = len(guesses)
    if len(set(guesses)) > 1:
        # Each set of k known items has 1 / C(n, k) of the prior.
        shares = [p * (math.factorial(k) * math.factorial(n - k)) for k, p in enumerate(prior)]
        for coefficients in _expand(guesses):
            yield [share * each for share, each in zip(shares, coefficients, strict=False)]
        return
    a, b = guesses[0].as_integer_ratio()
    scaled = [weight * iv.mpf(b**k) for k, weight in enumerate(prior)]
    ways: list[int] = []  # C(n − k, x − k)·a^(x − k)
    for x in range(n + 1):
        ways = [each * a * (n - x + 1) // (x - k) for k, each in enumerate(ways)] + [1]
        yield [weight * each for weight, each in zip(scaled, ways, strict=False)]


def _expand(guesses: Sequence[Fraction]) -> list[list[int]]:
    """[x][k]: the coefficient of z^x t^k in Π (t·z + p·z + q), times the denominators."""
    product = [[1]]
    for guess in guesses:
        a, b = guess.as_integer_ratio()
        product = [
            [
                b * known + a * lucky + (b - a) * wrong
                for known, lucky, wrong in zip([0, *fewer], [*fewer, 0], same, strict=True)
            ]
            for fewer, same in zip(
                [[], *product], [*product, [0] * (len(product) + 1)], strict=True
            )
        ]
    return product


def _prior(n: int, settings: "Settings") -> list[int]:
    family, parameters = settings.prior.family, settings.prior.parameters
    if family == "uniform":
        return [1] * (n + 1)
    if family == "logit-normal":
        return _logit_normal(n, *parameters, max(settings.digits, 17) + 30)
    if family != "beta":
        raise NotImplementedError(f"The recheck has no derivation for the prior {family}.")
    first, second = parameters
    weights = [Fraction(1)]
    for k in range(n):
        weights.append(weights[-1] * (n - k) * (first + k) / ((k + 1) * (second + n - k - 1)))
    common = math.lcm(*(weight.denominator for weight in weights))
    return [int(weight * common) for weight in weights]


@cache
def _logit_normal(n: int, mu: Fraction, sigma: Fraction, places: int) -> list[int]:
    """The midpoint rule, with a fresh walk outwards from each integrand's peak."""
    mp = mpmath.mp.clone()
    mp.dps = places + 10
    centre, spread = (mp.mpf(value.numerator) / value.denominator for value in (mu, sigma))
    step = min(2 / mp.sqrt(places * (n / 4 + spread**-2)), mp.mpf(2) / places)

    @cache
    def node(i: int) -> tuple[Any, Any]:
        offset = (i + mp.mpf(0.5)) * step
        odds = mp.exp(centre + offset)
        return odds, mp.exp(-((offset / spread) ** 2) / 2) / (1 + odds) ** n

    def height(i: int, k: int) -> Any:
        odds, base = node(i)
        return base * odds**k

    weights, peak = [], 0
    for k in range(n + 1):
        stride = 256
        while stride:  # climb: the integrand has one peak
            best = max((peak, peak - stride, peak + stride), key=lambda i: height(i, k))
            peak, stride = best, stride // 2 if best == peak else stride
        heights = [height(peak, k)]
        floor = heights[0] * mp.mpf(10) ** -(places + 5)
        for direction in (-1, 1):
            i = peak + direction
            while (term := height(i, k)) > floor:
                heights.append(term)
                i += direction
        weights.append(mp.fsum(heights) * math.comb(n, k))
    if mu == 0:
        weights = [(one + other) / 2 for one, other in zip(weights, weights[::-1], strict=True)]
    unit = min(weights) * mp.mpf(10) ** -places
    return [int(weight / unit) for weight in weights]


def _certain(interval: Any) -> int:
    if interval.a != interval.b:
        raise ArithmeticError("An interval has width, so the recheck's precision is too low.")
    return int(interval)


def _half_up(value: Fraction, digits: int) -> str:
    # Cutting off far past the last digit can't carry a value across a tie.
    context = Context(prec=digits + 20, rounding=ROUND_DOWN)
    quotient = context.divide(value.numerator, value.denominator)
    return format(quotient.quantize(Decimal(1).scaleb(-digits), ROUND_HALF_UP, context), "f")
