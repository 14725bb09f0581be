"""The model as it is defined, in exact fractions: slow, and too plain to be wrong."""

from fractions import Fraction
from itertools import accumulate, combinations
from math import comb, floor, prod


def beta_prior(n, a, b):
    def rising(start, count):
        return prod(start + i for i in range(count))

    return [comb(n, k) * rising(a, k) * rising(b, n - k) for k in range(n + 1)]


def posterior(n, p, x, prior=None):
    return normalised(
        [(prior[k] if prior else 1) * comb(n - k, x - k) * p ** (x - k) for k in range(x + 1)]
    )


def chance_right(guesses, k, x):
    """P(X = x | K = k), by listing every set of known items and every set of lucky guesses."""
    n, total = len(guesses), Fraction(0)
    for unknown in combinations(range(n), n - k):
        for lucky in combinations(unknown, x - k):
            total += prod(guesses[i] if i in lucky else 1 - guesses[i] for i in unknown)
    return total / comb(n, k)


def mixed_posterior(guesses, x, prior=None):
    return normalised(
        [(prior[k] if prior else 1) * chance_right(guesses, k, x) for k in range(x + 1)]
    )


def normalised(weights):
    total = sum(weights)
    return [Fraction(weight) / total for weight in weights]


def mean(chances):
    return sum(k * chance for k, chance in enumerate(chances))


def variance(chances):
    return sum(k * k * chance for k, chance in enumerate(chances)) - mean(chances) ** 2


def interval(chances, level=Fraction(19, 20)):
    below = list(accumulate(chances))
    cuts = ((1 - level) / 2, (1 + level) / 2)
    return tuple(next(k for k, total in enumerate(below) if total >= cut) for cut in cuts)


def rounded(value, digits=2):
    text = str(floor(abs(value) * 10**digits + Fraction(1, 2))).zfill(digits + 1)
    sign = "-" if value < 0 and int(text) else ""
    return sign + (f"{text[:-digits]}.{text[-digits:]}" if digits else text)


def meets(rule, n, p, x, standard, prior=None):
    chances = posterior(n, p, x, prior)
    if rule == "classical":
        return (x - n * p) / (1 - p) >= standard
    is_likely = sum(chance for k, chance in enumerate(chances) if k >= standard) >= Fraction(1, 2)
    return mean(chances) >= standard or (rule == "likely" and is_likely)


def at_least_right(n, chance, mark):
    return sum(comb(n, x) * chance**x * (1 - chance) ** (n - x) for x in range(mark, n + 1))
