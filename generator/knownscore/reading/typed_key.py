"""A key typed freely: blocks of letters, letters under their numbers, or a numbered list."""

import re

from knownscore.errors import InputError
from knownscore.reading.key import Entry

Lines = list[tuple[int, str]]  # each with its number

_NUMBERED = re.compile(  # 1. B, 2) a|b, 03-void
    r"\b(Q?\d+) ?[.:)=–-] *(void|\(?[A-Za-z]\)?(?: ?\| ?[A-Za-z])*|[A-F]{2,6})(?![\w|])"
)
_BLOCKS = re.compile(r"([A-E]{4}[ -]+)+[A-E]{1,4}|([A-E]{5}[ -]+)+[A-E]{1,5}")
_ANSWERS = re.compile(r"\b([a-e]{4,}|void|true|false|yes)\b", re.I)


def typed_entries(rows: list[tuple[int, list[str]]]) -> list[Entry]:
    """Items 1 to n; or none, unless every row is understood. A last row is never a heading."""
    filled = [(number, [cell for cell in row if cell]) for number, row in rows]
    lines = [
        (number, " ".join(cells))
        for number, cells in filled
        if number == rows[-1][0] or cells[1:] or not _is_heading(cells[0])
    ]
    entries = _in_blocks(lines) or _under_numbers(lines) or _in_a_list(lines)
    by_number = {int(entry.item.lstrip("Q")): entry for entry in entries}
    if len(entries) < 2 or min(by_number) != 1:
        return []
    if len(by_number) < len(entries):
        raise InputError(
            "The key uses a number twice. Number the items straight through, as the columns of "
            "answers run. For versions of a test, give the key the columns version,item,key."
        )
    if gap := next((n for n in range(1, len(entries) + 1) if n not in by_number), None):
        raise InputError(f"The key has no item {gap}. Add its answer, or {gap}. void to drop it.")
    return [by_number[number] for number in sorted(by_number)]


def _is_heading(text: str) -> bool:
    starts_with_a_word = bool(re.match(r"[^\W\d]{3,}", text))
    return starts_with_a_word and not _NUMBERED.search(text) and not _ANSWERS.search(text)


def _in_blocks(lines: Lines) -> list[Entry]:
    """`BDACC ABDDB`, or with a range such as `1-5` before each block."""
    text = " ".join(re.sub(r"^\d+ ?[-–] ?\d+[.:)]? ", "", line) for _, line in lines)
    letters = filter(str.isalpha, text) if _BLOCKS.fullmatch(text.upper()) else ()
    return [Entry(lines[0][0], str(item), letter) for item, letter in enumerate(letters, 1)]


def _under_numbers(lines: Lines) -> list[Entry]:
    """Two or more pairs of lines. A single pair is a table with a header."""
    if len(lines) < 4 or len(lines) % 2:
        return []
    entries = []
    for (_, upper), (number, lower) in zip(lines[::2], lines[1::2], strict=True):
        items, keys = upper.split(), lower.split()
        if len(items) != len(keys) or len(items) < 2 or not all(map(str.isdecimal, items)):
            return []
        entries += [Entry(number, item, key) for item, key in zip(items, keys, strict=True)]
    return entries


def _in_a_list(lines: Lines) -> list[Entry]:
    """In any number of columns, or on one line after a label."""
    entries = []
    for number, line in lines:
        listed = re.sub(r"^\D{3,}:", "", line)
        if _NUMBERED.sub("", listed).strip(" ,;."):
            return []
        entries += [Entry(number, item, key) for item, key in _NUMBERED.findall(listed)]
    return entries
