"""Priors on the number of items known."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from math import lcm
from operator import add, mul

from knownscore.errors import InputError, quote
from knownscore.model.logit_normal import logit_normal_weights
from knownscore.model.numbers import exact
from knownscore.model.rounding import in_full

INTEGRATED_LENGTHS = 25  # integrals are slow: other lengths follow from the next multiple
_BETA_RANGE = (Fraction(1, 10**6), Fraction(10**6))

# Each family's parameters, with the least and the greatest value allowed.
FAMILIES = {
    "uniform": {},
    "beta": {"A": _BETA_RANGE, "B": _BETA_RANGE},
    "logit-normal": {
        "MU": (Fraction(-20), Fraction(20)),
        "SIGMA": (Fraction(1, 10**6), Fraction(20)),
    },
}


@dataclass(frozen=True)
class Prior:
    spec: str
    family: str
    parameters: tuple[Fraction, ...]

    @property
    def is_uniform(self) -> bool:
        return self.family == "uniform"


def parse_prior(text: str) -> Prior:
    spec = " ".join(str(text).split())
    family, colon, rest = spec.partition(":")
    family = family.strip().lower().replace("_", "-")
    values = rest.split(",") if colon else []
    if family not in FAMILIES or len(values) != len(FAMILIES[family]):
        raise InputError(
            f"--prior can't be {quote(text)}. Write uniform, beta:A,B or logit-normal:MU,SIGMA."
        )
    parameters = []
    for value, (name, (least, most)) in zip(values, FAMILIES[family].items(), strict=True):
        parameters.append(exact(value, f"{name} in --prior", "2.5"))
        if not least <= parameters[-1] <= most:
            raise InputError(
                f"{name} in --prior is past its limit: it must be from {in_full(least)} "
                f"to {in_full(most)}, not {quote(value)}."
            )
    return Prior(spec, family, tuple(parameters))


@lru_cache(maxsize=64)
def set_weights(prior: Prior, n: int, digits: int) -> list[int]:
    """For k = 0..n, the chance of knowing one given set of k items, up to a common factor."""
    first, second = prior.parameters
    if prior.family == "logit-normal":
        if n % INTEGRATED_LENGTHS == 0:
            return logit_normal_weights(n, first, second, digits)
        longer = set_weights(prior, n + 1, digits)  # its last item is either known or not
        return list(map(add, longer, longer[1:]))
    scale = lcm(first.denominator, second.denominator)

    def rising(start: Fraction) -> list[int]:
        return list(accumulate((int(start * scale) + i * scale for i in range(n)), mul, initial=1))

    return list(map(mul, rising(first), reversed(rising(second))))
