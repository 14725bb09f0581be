"""The one error that users' input can cause, and helpers for wording it."""

import re
from collections.abc import Iterable
from itertools import groupby

# A user's own text, which stays as it is, or an option with the value that follows it.
_MENTION = (
    r"""(?<!\w)(?:'[^']*'|"[^"]*")(?!\w)|--(?P<name>[a-z][a-z-]+)"""
    r"""(?: (?P<value>'[^']*'|"[^"]*"|\d(?:\S*[\w%])?|FIRST.LAST|utf-16-le"""
    r"|(?:wrong|skip|best|last|all|replace|likely|score|classical)\b))?"
)


class InputError(ValueError):
    """The input can't be used. The message names the value and says what to do.

    `option` is the keyword whose value is at fault. `row` and `column` are the place at fault in
    a file, as a spreadsheet shows it, and `excerpt` draws that part of the file. Each is None
    where it doesn't apply.
    """

    def __init__(
        self,
        message: str,
        *,
        option: str | None = None,
        row: int | None = None,
        column: str | None = None,
        excerpt: str | None = None,
    ) -> None:
        """The message names options as flags, and Python shows them as keywords."""
        super().__init__(message)
        self.message, self.option, self.excerpt = message, option, excerpt
        self.row, self.column = None if row is None else int(row), column

    @property
    def for_command_line(self) -> str:
        return self._with_excerpt(self.message)

    def __str__(self) -> str:
        return self._with_excerpt(for_python(self.message))

    def _with_excerpt(self, message: str) -> str:
        return f"{message}\n\n{self.excerpt}" if self.excerpt else message


def keyword(name: str) -> str | None:
    """The keyword of the flag in a value's name, if it has one: `mix` for `A count in --mix`."""
    found = re.search(r"--([a-z-]+)", name)
    return found[1].replace("-", "_") if found else None


def for_python(message: str) -> str:
    """The message with each `--out-of 25` written as `out_of=25`."""

    def rewritten(match: re.Match[str]) -> str:
        if not match["name"]:
            return match[0]
        value = match["value"] or ""
        is_literal = re.fullmatch(r"""[\d.]*|['"].*""", value)
        return f"{match['name'].replace('-', '_')}={value if is_literal else repr(value)}"

    return re.sub(_MENTION, rewritten, message)


def quote(value: object, longest: int = 60) -> str:
    """A user's value for a message: short, on one line, and harmless to a terminal."""
    if isinstance(value, int) and abs(value) > 10**50:
        return "a huge number"  # Python refuses to print the longest integers
    return repr(_shortened(str(value), longest))


def printable(text: str, longest: int = 100) -> str:
    """The same without quotation marks, for a long list of people."""
    text = _shortened(text, longest)
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def _shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 3] + "..."


def spans(numbers: Iterable[int], dash: str) -> list[str]:
    """`3` and `12-14`, from ascending numbers."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    return [f"{run[0]}{dash}{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]


def listing(words: Iterable[str], most: int = 12) -> str:
    """The first few words, and how many more there are."""
    items = list(words)
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest


def and_list(words: list[str], joint: str = "and") -> str:
    """`a, b and c`."""
    return f" {joint} ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def counted(count: int, noun: str) -> str:
    """`1 item`, `2 items`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
