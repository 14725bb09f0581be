"""Reading the numbers that users type, exactly and within bounds."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from itertools import islice

from knownscore.errors import InputError, quote
from knownscore.limits import Limit

Number = int | float | str | Fraction | Decimal
Wholes = int | str | Iterable[int]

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
        raise InputError(f"{option} can't be {quote(value)}. Give a number such as {example}.")
    if max(abs(number.numerator), number.denominator) > 10**MOST_DIGITS:
        raise InputError(f"The limit is {MOST_DIGITS} digits in a number for {option}.")
    return number


def whole(value: Number, option: str, least: int, limit: Limit | None = None) -> int:
    number = value if type(value) is int and value < 10**9 else exact(value, option, str(least + 2))
    if number.denominator != 1 or number < least:
        raise InputError(f"{option} must be a whole number, {least} or more, not {quote(value)}.")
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
                raise InputError(f"{option} {quote(part)} runs backwards. Write {last}-{first}.")
            found.update(range(first, last + 1))
    elif isinstance(value, Iterable):
        if isinstance(value, range) and value:
            limit.check(value[-1])
        found.update(whole(each, option, least, limit) for each in islice(value, limit.most + 1))
    else:
        found.add(whole(value, option, least, limit))
    if not found:
        raise InputError(f"{option} is empty. Give at least one number.")
    return sorted(found)
