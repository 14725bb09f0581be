"""The second derivation: the paper's own sum, in mpmath.

Nothing here comes from the model. Every term is scaled to an integer, and mpmath, given no
precision, adds the terms without rounding. So each digit is certain.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from decimal import ROUND_DOWN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import cache
from itertools import accumulate, count, islice
from operator import mul
from typing import TYPE_CHECKING, Any, NamedTuple

import mpmath
from mpmath.libmp import mpf_sum, to_int

if TYPE_CHECKING:  # only for what was asked: none of its arithmetic is used
    from knownscore.model.settings import Settings


class Row(NamedTuple):
    """One number right, exactly."""

    mean: Fraction
    variance: float
    classical: Fraction
    low: int
    high: int
    median: int  # the most that K reaches with a chance of a half or more
    reaches_standard: float

    def meets(self, standard: Fraction, rule: str) -> bool:
        if rule == "classical":
            return self.classical >= standard
        return self.mean >= standard or (rule == "likely" and self.median >= standard)

    def score(self, rule: str) -> Fraction:
        return max(self.classical, Fraction(0)) if rule == "classical" else self.mean


def expected_rows(
    kinds: Sequence[tuple[Fraction, int]], settings: "Settings", exact: bool
) -> list[dict[str, Any]]:
    """The columns for x = 0..n, of a test with so many items at each chance of a right guess."""
    guesses = [guess for guess, items in kinds for _ in range(items)]
    prior, standard = _prior(len(guesses), settings), Fraction(0)
    if settings.standard:
        standard = _in_items(settings.standard, len(guesses))
    elif settings.pass_mark is not None:
        terms = next(islice(_terms(guesses, prior), settings.pass_mark, None))
        standard = _row(terms, guesses, settings.level, standard).score(settings.pass_rule)
    rows = [_row(terms, guesses, settings.level, standard) for terms in _terms(guesses, prior)]
    is_one_in = len(kinds) == 1 and guesses[0].numerator == 1 and guesses[0] > Fraction(1, 2**31)
    found = []
    for row in rows:
        cells: dict[str, Any] = {
            "n_choices": guesses[0].denominator if is_one_in else None,
            "prior": settings.prior.spec,
            "level": float(settings.level),
            "known": float(row.mean),
            "known_rounded": _half_up(row.mean, settings.digits),
            "known_sd": math.sqrt(row.variance),
            "known_low": row.low,
            "known_high": row.high,
            "formula_score": float(row.classical),
        }
        if exact:
            top, bottom = (format(Decimal(part), "f") for part in row.mean.as_integer_ratio())
            cells["known_exact"] = f"{top}/{bottom}".removesuffix("/1")
        found.append(cells)
    if settings.has_verdicts:
        found = [a | b for a, b in zip(found, _verdicts(rows, standard, settings), strict=True)]
    return found


def _verdicts(rows: list[Row], standard: Fraction, settings: "Settings") -> list[dict[str, Any]]:
    """Each row is judged on its own, and the pass mark is read off afterwards."""
    rule, mark, n = settings.pass_rule, settings.pass_mark, len(rows) - 1
    scores = [row.score(rule) for row in rows]
    passed = [
        row.meets(standard, rule) if mark is None else x >= mark for x, row in enumerate(rows)
    ]
    lowest_pass = passed.index(True) if any(passed) else None
    found: list[dict[str, Any]] = [
        {
            "standard": float(standard),
            "pass_mark": lowest_pass,
            "passed": verdict,
            "p_meets_standard": row.reaches_standard,
            "pass_rule": rule if mark is None else "mark",
        }
        for row, verdict in zip(rows, passed, strict=True)
    ]
    if scale := settings.options.get("grades"):
        step = settings.options.get("grade_step")
        for cells, row, score in zip(found, rows, scores, strict=True):
            cells["grade_scale"] = f"{scale} by {step}" if step else scale
            if step:
                cells["grade"] = _scale_grade(
                    str(scale), Fraction(step), score, standard, scores[n], cells["passed"]
                )
            else:
                cells["grade"] = _band(row, settings.grades, rule, n)
    return found


def _in_items(standard: Any, n: int) -> Fraction:
    return Fraction(standard.amount * n / 100 if standard.is_percentage else standard.amount)


def _scale_grade(
    scale: str, step: Fraction, score: Fraction, standard: Fraction, perfect: Fraction, passed: bool
) -> str:
    lowest, passing, highest = map(Fraction, scale.split(","))
    if score <= standard:
        line = lowest + (passing - lowest) * score / standard
    else:
        line = highest - (highest - passing) * (perfect - score) / (perfect - standard)
    better = step if highest > lowest else -step
    under = lowest + better * ((line - lowest) // better)
    grade = under if abs(line - under) < step / 2 else under + better
    if passed != ((grade - passing) * better >= 0):
        grade = passing if passed else passing - better
    return _half_up(grade, len(scale.split(",")[0].partition(".")[2]))


def _band(row: Row, bands: Any, rule: str, n: int) -> str:
    met = [row.meets(_in_items(each, n), rule) for each in bands.standards]
    return str(bands.names[[*met, True].index(True)])


def _row(terms: list[int], guesses: Sequence[Fraction], level: Fraction, standard: Fraction) -> Row:
    x, n = len(terms) - 1, len(guesses)
    weighted = list(map(mul, terms, count()))
    total, first, second = map(_sum, (terms, weighted, map(mul, weighted, count())))
    at_most = list(accumulate(terms))
    low, high = (
        bisect_left(at_most, math.ceil(total * share))
        for share in ((1 - level) / 2, (1 + level) / 2)
    )
    lucky = sum(guesses) if guesses[0] != guesses[-1] else n * guesses[0]
    short = at_most[: math.ceil(standard)]
    return Row(
        Fraction(first, total),
        (second * total - first * first) / (total * total),
        (x - lucky) / (1 - Fraction(lucky, n)),
        low,
        high,
        bisect_right(at_most, total // 2),
        (total - (short[-1] if short else 0)) / total,
    )


def _sum(terms: Iterable[int]) -> int:
    """mpmath's own form of a number is (sign, mantissa, exponent, bits)."""
    return int(to_int(mpf_sum([(0, term, 0, term.bit_length()) for term in terms if term])))


def _terms(guesses: Sequence[Fraction], prior: list[int]) -> Iterator[list[int]]:
    """For each x, prior(k)·P(x | k) for k = 0..x, up to a factor that is the same for every k."""
    n = len(guesses)
    if len(set(guesses)) > 1:
        # Each set of k known items has 1 / C(n, k) of the prior.
        shares = [p * math.factorial(k) * math.factorial(n - k) for k, p in enumerate(prior)]
        for coefficients in _expand(guesses):
            yield list(map(mul, shares, coefficients))
        return
    a, b = guesses[0].as_integer_ratio()
    terms: list[int] = []  # prior(k)·b^k·C(n − k, x − k)·a^(x − k)
    for x in range(n + 1):
        terms = [each * (a * (n - x + 1)) // (x - k) for k, each in enumerate(terms)]
        terms.append(prior[x] * b**x)
        yield terms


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


def _half_up(value: Fraction, digits: int) -> str:
    # Cutting off far past the last digit can't carry a value across a tie.
    context = Context(prec=digits + 20, rounding=ROUND_DOWN)
    quotient = context.divide(value.numerator, value.denominator)
    return format(quotient.quantize(Decimal(1).scaleb(-digits), ROUND_HALF_UP, context), "f")
