"""Does a file of answers belong with its key?"""

import re
from collections import defaultdict

from knownscore.errors import InputError, listing, quote
from knownscore.scoring.cells import tidy
from knownscore.scoring.headings import words
from knownscore.scoring.key import Item, Key
from knownscore.scoring.people import Rows
from knownscore.scoring.sheet import Sheet

_KEY_ROW = re.compile(r"(answer |master )?key( \w{1,2})?|master|correct answers?")
_VERSION = re.compile(r"((test|exam|key) )?(version|booklet)|(test|exam) form")


def item_places(sheet: Sheet, key: Key, items: dict[str, Item]) -> dict[str, int]:
    """Each item's column, and those of void items after them."""
    found = defaultdict(list)
    for place, name in enumerate(sheet.names):
        found[tidy(name)].append(place)
    if missing := [quote(item.name) for name, item in items.items() if name not in found]:
        raise InputError(
            f"The key doesn't match the columns: there is none for {listing(missing, 6)}. "
            f"The columns are {listing(map(quote, sheet.names))}."
        )
    if repeated := [quote(item.name) for name, item in items.items() if len(found[name]) > 1]:
        raise InputError(f"More than one column is named {listing(repeated)}. Rename one.")
    listed = dict.fromkeys([*items, *(tidy(item.name) for item in key.items)])
    # A column named like the items, but for its number, is an item that the key forgot.
    shapes = {re.sub(r"\d+", "#", name) for name in listed if re.search(r"\d", name)}
    if extra := [
        quote(sheet.names[at[0]])
        for name, at in found.items()
        if name not in listed and re.sub(r"\d+", "#", name) in shapes
    ]:
        raise InputError(
            f"The key doesn't match the columns: it has no row for {listing(extra, 6)}. "
            "Add the item to the key, as void if it shouldn't count."
        )
    return {name: found[name][0] for name in listed if name in found}


def without_key_rows(sheet: Sheet, places: dict[str, int], key: Key) -> Sheet:
    """Scanners often list the teacher's own sheet among the others."""
    rows, reasons = Rows(sheet, list(places.values())), {}
    for row in rows.suspects():
        names = [name for name in rows.identity(row) if not re.fullmatch("0+|9{3,}", name)]
        label = rows.label(row) or (names[0] if len(names) == 1 else "")  # beside a dummy id
        # Key is a surname too, though not in capitals, or where everyone else has an id.
        is_plain = rows.lacks_id(row) or label.isupper() or words(label) not in ("key", "master")
        named = "answer key" in map(words, rows.identity(row))
        if named or (_KEY_ROW.fullmatch(words(label)) and is_plain):
            marks = ((item, tidy(rows.text(row, places[tidy(item.name)]))) for item in key.scored)
            others = [i.name for i, mark in marks if (i.choice(mark) or 0) not in {0, *i.accepted}]
            differs = f", which differs from --key on {listing(others, 5)}" if others else ""
            reasons[row] = quote(label or "answer key") + differs
    keys = {tuple(tidy(rows.text(row, place)) for place in places.values()) for row in reasons}
    if len(keys) > 1:
        raise InputError(
            f"Rows {listing(str(sheet.rows[row]) for row in reasons)} hold different keys. "
            "Put each version of the test in a file of its own."
        )
    return sheet.without(reasons) if len(reasons) < len(sheet) else sheet


def check_one_version(sheet: Sheet, places: dict[str, int]) -> None:
    for place, name in enumerate(sheet.names):
        if place not in places.values() and _VERSION.fullmatch(words(name)):
            versions = sorted(set(map(tidy, sheet.distinct(place).texts)) - {""})
            if len(versions) > 1:
                raise InputError(
                    f"Column {quote(name)} shows several versions of the test, but there is one "
                    "key. Put each version in a file of its own. If one key fits them all, rename "
                    "that column."
                )
