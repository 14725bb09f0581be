"""Digits for people: half away from zero, once, from the exact value."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import cache
from math import gcd, isqrt


def units(numerator: int, denominator: int, digits: int) -> int:
    """A non-negative ratio in units of its last printed digit."""
    scale: int = 10**digits
    return (2 * scale * numerator + denominator) // (2 * denominator)


def root_units(numerator: int, denominator: int, digits: int) -> int:
    """The same for the ratio's square root."""
    return (isqrt(4 * 100**digits * numerator // denominator) + 1) // 2


def spell(amounts: Iterable[int], digits: int) -> list[str]:
    """Amounts of last-digit units as decimals, trailing zeros kept."""
    if digits == 0:
        return list(map(str, amounts))
    scale = 10**digits
    if digits > 3:
        return [f"{amount // scale}.{amount % scale:0{digits}}" for amount in amounts]
    endings = _endings(digits)
    return [f"{amount // scale}{endings[amount % scale]}" for amount in amounts]


@cache
def _endings(digits: int) -> list[str]:
    return [f".{amount:0{digits}}" for amount in range(10**digits)]


def rounded(numerator: int, denominator: int, digits: int) -> str:
    """A ratio of either sign as a decimal, and never `-0.00`."""
    amount = units(abs(numerator), denominator, digits)
    return ("-" if numerator < 0 < amount else "") + spell([amount], digits)[0]


def in_full(value: Fraction) -> str:
    """All the digits of a short decimal, or else the fraction."""
    for digits in range(45):
        if 10**digits % value.denominator == 0:
            return rounded(value.numerator, value.denominator, digits)
    return str(value)


def fraction_text(numerator: int, denominator: int) -> str:
    """In lowest terms: `1859/1206`, or `3`."""
    common = gcd(numerator, denominator)
    top, bottom = numerator // common, denominator // common
    if bottom.bit_length() > 10_000:  # `str` refuses integers of over 4,300 digits
        return f"{Decimal(top):f}/{Decimal(bottom):f}"
    return f"{top}/{bottom}" if bottom > 1 else str(top)
