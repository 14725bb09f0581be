"""The one error that users' input can cause, and helpers for wording it."""

from collections.abc import Iterable


class InputError(ValueError):
    """The input can't be used. The message names the value and says what to do."""


def quote(value: object) -> str:
    """A user's value for a message: short, on one line, and harmless to a terminal."""
    if isinstance(value, int) and abs(value) > 10**50:
        return "a huge number"  # Python refuses to print the longest integers
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listing(words: Iterable[str], most: int = 12) -> str:
    """The first few words, and how many more there are."""
    items = list(words)
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest


def counted(count: int, noun: str) -> str:
    """`1 item`, `2 items`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
