"""Priors on the number of items known: a class for each family, with its weights and their cost."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from math import ceil, lcm, log2, sqrt
from operator import mul
from typing import ClassVar

from knownscore import limits
from knownscore.errors import InputError, quote
from knownscore.model.logit_normal import logit_normal_weights
from knownscore.model.numbers import exact, in_full

MILLIONTH = Fraction(1, 10**6)


@dataclass(frozen=True)
class Prior(ABC):
    spec: str  # as it was typed
    parameters: tuple[Fraction, ...]

    family: ClassVar[str]
    ranges: ClassVar[dict[str, tuple[Fraction | int, Fraction | int]]]  # of each parameter
    is_uniform: ClassVar[bool] = False
    is_rational: ClassVar[bool] = True
    most_items: ClassVar[limits.Limit] = limits.ITEMS_WITH_PRIOR
    most_digits: ClassVar[limits.Limit] = limits.DIGITS

    @abstractmethod
    def set_weights(self, n: int, digits: int) -> list[int]:
        """For k = 0..n, the chance of knowing one given set of k items, up to a common factor."""

    @abstractmethod
    def bits(self, n: int) -> float:
        """About how long those weights are."""

    def microseconds(self, lengths: set[int], digits: int) -> float:
        """The time to find the weights for tests of these lengths, where it isn't negligible."""
        return 0


class BetaPrior(Prior):
    family = "beta"
    most_items = limits.ITEMS
    ranges: ClassVar = {"A": (MILLIONTH, 10**6), "B": (MILLIONTH, 10**6)}

    @cached_property
    def shape(self) -> tuple[int, int, int]:
        """A and B as numerators over their common denominator, which comes last."""
        a, b = self.parameters or (Fraction(1), Fraction(1))
        scale = lcm(a.denominator, b.denominator)
        return int(a * scale), int(b * scale), scale

    def set_weights(self, n: int, digits: int) -> list[int]:
        a, b, scale = self.shape

        def rising(start: int) -> list[int]:
            return list(accumulate(range(start, start + n * scale, scale), mul, initial=1))

        return list(map(mul, rising(a), reversed(rising(b))))

    def bits(self, n: int) -> float:
        a, b, scale = self.shape
        return n * log2(a + b + n * scale)


class UniformPrior(BetaPrior):
    family = "uniform"
    ranges: ClassVar = {}
    is_uniform = True

    def bits(self, n: int) -> float:
        return 0  # the weights cancel out of every sum


class LogitNormalPrior(Prior):
    family = "logit-normal"
    ranges: ClassVar = {"MU": (-20, 20), "SIGMA": (MILLIONTH, 20)}
    is_rational = False
    most_digits = limits.DIGITS_LOGIT_NORMAL

    def set_weights(self, n: int, digits: int) -> list[int]:
        return _integrated_weights(self, n, digits)

    def bits(self, n: int) -> float:
        return 300 + n * 1.5 * abs(float(self.parameters[0]))

    def microseconds(self, lengths: set[int], digits: int) -> float:
        sigma, places = float(self.parameters[1]), max(digits, 17) / 17
        integrated = {ceil(n / INTEGRATED_LENGTHS) * INTEGRATED_LENGTHS for n in lengths}
        return places * sum(150 * n + (1 + sigma) * (20_000 + 1_500 * sqrt(n)) for n in integrated)


INTEGRATED_LENGTHS = 25  # integrals are slow, so they are taken only for multiples of this


@lru_cache(maxsize=64)
def _integrated_weights(prior: LogitNormalPrior, n: int, digits: int) -> list[int]:
    """∫ θ^k (1−θ)^(n−k) under the prior, for k = 0..n. Most lengths follow from the next one up."""
    if n % INTEGRATED_LENGTHS == 0:
        mu, sigma = prior.parameters
        return logit_normal_weights(n, mu, sigma, digits)
    # Since (1−θ) + θ = 1, the integral for k of n is the sum of those for k and k + 1 of n + 1.
    longer = _integrated_weights(prior, n + 1, digits)
    return [unknown + known for unknown, known in pairwise(longer)]


FAMILIES: list[type[Prior]] = [UniformPrior, BetaPrior, LogitNormalPrior]
FORMS = " or ".join(f"{each.family}:{','.join(each.ranges)}".rstrip(":") for each in FAMILIES)


def parse_prior(text: str) -> Prior:
    spec = " ".join(str(text).split())
    name, colon, rest = spec.partition(":")
    family = {each.family: each for each in FAMILIES}.get(name.strip().lower().replace("_", "-"))
    values = rest.split(",") if colon else []
    if family is None or len(values) != len(family.ranges):
        raise InputError(f"--prior can't be {quote(text)}. Write {FORMS}.", option="prior")
    parameters = []
    for value, (name, (least, most)) in zip(values, family.ranges.items(), strict=True):
        parameters.append(exact(value, f"{name} in --prior", "2.5"))
        if not least <= parameters[-1] <= most:
            raise InputError(
                f"{name} in --prior is past its limit: it must be from {in_full(least)} "
                f"to {in_full(most)}, not {quote(value)}.",
                option="prior",
            )
    return family(spec, tuple(parameters))
