"""The one error that users' input can cause, and helpers for wording it."""

import re
from collections.abc import Iterable

# A user's own text, which stays as it is, or an option with the value that follows it.
_MENTION = (
    r"""(?<!\w)(?:'[^']*'|"[^"]*")(?!\w)|--(?P<name>[a-z][a-z-]+)"""
    r"""(?: (?P<value>'[^']*'|"[^"]*"|\d(?:\S*[\w%])?|(?<=accept )[a-z-]+|utf-16-le"""
    r"|(?:wrong|skip|best|last|all|likely|score|classical)\b))?"
)


class InputError(ValueError):
    """The input can't be used. The message names the value and says what to do.

    `option` is the first keyword that the message names. `row` and `column` are the place at
    fault in a file, as a spreadsheet shows it. Each is None where it doesn't apply.
    """

    def __init__(
        self,
        message: str,
        *,
        option: str | None = None,
        row: int | None = None,
        column: str | None = None,
    ) -> None:
        """Write options in the message as the command line has them."""
        super().__init__(message)
        self.for_command_line = message
        self.row, self.column = None if row is None else int(row), column
        named = (match["name"] for match in re.finditer(_MENTION, message) if match["name"])
        self.option = option or next(named, "").replace("-", "_") or None

    def __str__(self) -> str:
        return for_python(self.for_command_line)


def for_python(message: str) -> str:
    """The message with each `--out-of 25` written as `out_of=25`."""

    def keyword(match: re.Match[str]) -> str:
        if not match["name"]:
            return match[0]
        value = match["value"] or ""
        is_literal = re.fullmatch(r"""[\d.]*|['"].*""", value)
        return f"{match['name'].replace('-', '_')}={value if is_literal else repr(value)}"

    return re.sub(_MENTION, keyword, message)


def quote(value: object, longest: int = 60) -> str:
    """A user's value for a message: short, on one line, and harmless to a terminal."""
    if isinstance(value, int) and abs(value) > 10**50:
        return "a huge number"  # Python refuses to print the longest integers
    text = str(value)
    return repr(text if len(text) <= longest else text[: longest - 3] + "...")


def listing(words: Iterable[str], most: int = 12) -> str:
    """The first few words, and how many more there are."""
    items = list(words)
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest


def counted(count: int, noun: str) -> str:
    """`1 item`, `2 items`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
