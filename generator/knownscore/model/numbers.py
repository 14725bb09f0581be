"""Numbers in and out, exactly: as users type them, and rounded once, halves away from zero."""

import re
from collections.abc import Iterable
from decimal import ROUND_05UP, ROUND_HALF_UP, Context, Decimal, localcontext
from fractions import Fraction
from functools import cache
from itertools import islice
from math import gcd, isqrt

from knownscore.errors import InputError, keyword, quote
from knownscore.limits import Limit
from knownscore.options import Number, Wholes

MOST_DIGITS = 20
# The short exponent matters: Fraction("1e-999999999") would compute the power.
_NUMBER = re.compile(r"[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?|\d+/0*[1-9]\d*)", re.I | re.A)


def exact(value: Number, option: str, example: str) -> Fraction:
    """The number as written: the float 0.3 is 3/10."""
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        number = Fraction(value)
    elif len(text := str(value).strip()) <= 100 and _NUMBER.fullmatch(text):
        number = Fraction(text)
    else:
        raise InputError(
            f"{option} can't be {quote(value)}. Give a number such as {example}.",
            option=keyword(option),
        )
    if max(abs(number.numerator), number.denominator) > 10**MOST_DIGITS:
        raise InputError(
            f"The limit is {MOST_DIGITS} digits in a number for {option}.", option=keyword(option)
        )
    return number


def whole(value: Number, option: str, least: int, limit: Limit | None = None) -> int:
    number = value if type(value) is int and value < 10**9 else exact(value, option, str(least + 2))
    if number.denominator != 1 or number < least:
        raise InputError(
            f"{option} must be a whole number, {least} or more, not {quote(value)}.",
            option=keyword(option),
        )
    if limit:
        limit.check(number.numerator)
    return number.numerator


def wholes(value: Wholes, option: str, least: int, limit: Limit) -> list[int]:
    """Sorted distinct numbers from `40`, `1-50`, `20,30,40` or an iterable."""
    found: set[int] = set()
    if isinstance(value, str):
        for part in value.split(","):
            span = re.fullmatch(r"\s*(\d+)\s*[-–]\s*(\d+)\s*", part)
            ends = span.groups() if span else (part, part)
            first, last = (whole(end, option, least, limit) for end in ends)
            if first > last:
                raise InputError(
                    f"{option} {quote(part)} runs backwards. Write {last}-{first}.",
                    option=keyword(option),
                )
            found.update(range(first, last + 1))
    elif isinstance(value, Iterable):
        if isinstance(value, range) and value:
            limit.check(value[-1])
        found.update(whole(each, option, least, limit) for each in islice(value, limit.most + 1))
    else:
        found.add(whole(value, option, least, limit))
    if not found:
        raise InputError(f"{option} is empty. Give at least one number.", option=keyword(option))
    return sorted(found)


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


def in_full(value: Fraction | int) -> str:
    """All the digits of a short decimal, or else the fraction."""
    for digits in range(45):
        if 10**digits % value.denominator == 0:
            return rounded(value.numerator, value.denominator, digits)
    return str(value)


def fraction_text(numerator: int, denominator: int) -> str:
    """In lowest terms: `1859/1206`, or `3`."""
    common = gcd(numerator, denominator)
    top, bottom = numerator // common, denominator // common
    if bottom.bit_length() > 2_000:  # `str` can be set to refuse integers of over 640 digits
        return f"{Decimal(top):f}/{Decimal(bottom):f}"
    return f"{top}/{bottom}" if bottom > 1 else str(top)


def percent_text(amount: int, digits: int, is_possible: bool, is_uncertain: bool) -> str:
    """A percentage from units of its last digit. It says 0% or 100% only where that is exact."""
    if amount == 0 and is_possible:
        return f"<{spell([1], digits)[0]}%"
    if amount == 100 * 10**digits and is_uncertain:
        return f">{spell([amount - 1], digits)[0]}%"
    return f"{spell([amount], digits)[0]}%"


class Exact(Fraction):
    """A fraction that prints and formats, however long it is and on every Python."""

    __slots__ = ()

    def __str__(self) -> str:
        return fraction_text(*self.as_integer_ratio())

    def __repr__(self) -> str:
        return f"Fraction({Decimal(self.numerator):f}, {Decimal(self.denominator):f})"

    def __format__(self, spec: str) -> str:
        """As a float formats, but rounded from the exact value with halves away from zero."""
        parts = re.fullmatch(r"(.*?)(?:\.(\d+))?([eEfFgG%]?)", spec, re.S)
        if not parts or not (parts[2] or parts[3]):
            return format(str(self), spec)
        digits = int(parts[2] or 6)
        # This rounding keeps a value off any tie that it wasn't on.
        context = Context(prec=digits + 60, rounding=ROUND_05UP)
        with localcontext(Context(rounding=ROUND_HALF_UP)):
            return format(
                context.divide(self.numerator, self.denominator),
                f"{parts[1]}.{digits}{parts[3] or 'g'}",
            )
