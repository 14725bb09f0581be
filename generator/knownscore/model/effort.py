"""A forecast of a call's arithmetic, so that too much is refused before any is done.

The constants are rounded-up timings from the machine named in docs/performance.md.
"""

from collections.abc import Iterable
from math import ceil, log2, pow, sqrt

from knownscore import limits
from knownscore.model.exam import Exam
from knownscore.model.priors import INTEGRATED_LENGTHS
from knownscore.model.settings import Settings


def check_effort(
    jobs: Iterable[tuple[Exam, int]], settings: Settings, *, exact: bool = False
) -> None:
    """Each job is a test and how many of its numbers right are wanted."""
    microseconds = characters = 0.0
    lengths = set()
    for exam, cells in jobs:
        n, bits = exam.items + 1, exam.bits
        if settings.prior.is_uniform and not exam.is_mix:
            microseconds += 40 + n * (3 + _digits_cost(settings))
            if settings.standard:
                microseconds += 60 + n * (2 + bits / 1000)
        else:
            bits += 1.5 * n + _prior_bits(settings, n)
            cells += 2 * bool(settings.standard)
            microseconds += _summing_cost(exam, settings, cells, bits)
            microseconds += cells * _digits_cost(settings)
            lengths.add(ceil(exam.items / INTEGRATED_LENGTHS) * INTEGRATED_LENGTHS)
        characters += cells * 4 * settings.digits
        if exact:
            microseconds += cells * (5 + (bits / 450) ** 2)
            characters += cells * bits * 0.6
    if settings.prior.family == "logit-normal":
        microseconds += sum(_integration_cost(settings, n) for n in lengths)
    limits.TEXT.check(characters / 1e6)
    limits.WORK.check(microseconds / 1e6)


def _digits_cost(settings: Settings) -> float:
    return settings.digits / 20 + (settings.digits / 65) ** 2


def _summing_cost(exam: Exam, settings: Settings, cells: int, bits: float) -> float:
    n = exam.items + 1
    each_cell = 12 + pow(bits / 700, 1.6)
    if settings.prior.is_uniform:
        start = 30 + n * (0.5 + len(exam.kinds) * (0.05 + bits / 50_000))
        return start + cells * (each_cell + n * (0.2 + bits * n / 1e6))
    if exam.is_mix:
        term = 0.2 + bits * (exam.bits + 2 * n) / 2e6
        return 50 + n * n * (0.03 + exam.bits / 40_000) + cells * (each_cell + n * term)
    return 50 + cells * (each_cell + n * (0.15 + bits / 8000))


def _prior_bits(settings: Settings, n: int) -> float:
    if settings.prior.is_uniform:
        return 0
    first, second = settings.prior.parameters
    if settings.prior.family == "beta":
        return n * log2(max(first.denominator, second.denominator) * (n + first + second))
    return 300 + n * 1.5 * abs(float(first))


def _integration_cost(settings: Settings, n: int) -> float:
    sigma, places = float(settings.prior.parameters[1]), max(settings.digits, 17) / 17
    return places * (150 * n + (1 + sigma) * (20_000 + 1_500 * sqrt(n)))
