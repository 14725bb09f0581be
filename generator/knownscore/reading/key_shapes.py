"""The shapes that a key can have. Each is a function that gives its entries, or None."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from knownscore.errors import InputError, listing, quote
from knownscore.reading import headings
from knownscore.reading.cells import parse_value, plain, tidy
from knownscore.reading.headings import words
from knownscore.reading.key import PLAIN_FORM, Entry, is_choice
from knownscore.reading.labels import (
    MAXIMUM_LABELS,
    OTHER_WORDS_FOR_KEY,
    is_key_label,
    may_be_a_name,
)
from knownscore.reading.sheet import spanning_rows

# The headings that each field of an `Entry` can have. The field's own name goes before these.
_HEADINGS = {
    "item": r"(item|question|q)( (id|identifier|code|name|number|no))?|no|nr|number",
    "key": r"(correct |right |answer )?(key|answer|solution)|correct( response| option| choice)?"
    r"|ans|response mapping",
    "choices": r"choices|options|alternatives",
    "version": headings.VERSION,
    "same_as": r"same as",
    "order": r"order",
    "guess": r"guess",
}
_NUMBERED = re.compile(r"\b(Q?\d+)(?: ?[.:)=–-] *| +)(\(?\w+\)?(?: ?[|+] ?\w+)*|\[\w+\])")
_BLOCKS = re.compile(r"(\w{4}[ -]+)+\w{1,4}|(\w{5}[ -]+)+\w{1,5}")
_ONE_ANSWER = re.compile(r"\(\w+\)|\[\w+\]|\w(?:\|\w)+|.")
_POINTS = ("weight", "weights", "pts", "point value", "marks", *MAXIMUM_LABELS)
LABEL_COLUMNS = 4  # a row's label stands among its first few cells


class Row(NamedTuple):
    number: int
    cells: list[str]


class Found(NamedTuple):
    entries: list[Entry]
    source: str  # where the answers stand, for the account
    version_heading: str = ""
    has_unequal_points: bool = False
    remarks: Sequence[str] = ()


def find_entries(rows: list[Row], has_choices: bool) -> Found:
    """A key's entries, from the first of these shapes that its rows have."""
    table = _without_titles(rows)
    found = (
        _row_without_names(rows)
        or _strings(table)
        or _headed_columns(rows)
        or _numbered_list(rows)
        or _bare_column(table)
        or _rows_under_names(table)
        or _pairs(table, has_choices)
        or _bare_row(table)
        or _columns_under_other_headings(table)
    )
    if not found:
        raise InputError(f"{PLAIN_FORM} This one has {listing(map(quote, table[0].cells), 6)}.")
    return found


def holds_key(rows: list[Row]) -> bool:
    """Does a heading or a row's label say that a key is here?"""
    return _headed_row(rows) is not None or has_a_key_row(rows)


def has_a_key_row(rows: list[Row]) -> bool:
    return bool(_labelled(rows[1:]))


def heads_items(rows: list[Row]) -> bool:
    """Does a first row have a heading for items, and another for their keys?"""

    def has(row: Row, field: str) -> bool:
        return any(re.fullmatch(_HEADINGS[field], words(cell)) for cell in row.cells)

    is_headed = any(has(row, "item") and has(row, "key") for row in rows[:LABEL_COLUMNS])
    return is_headed and not _labelled(rows)


def _without_titles(rows: list[Row]) -> list[Row]:
    """The table itself: from the first row that spans it, and without its empty columns."""
    rows = rows[spanning_rows(row.cells for row in rows)[0] :]
    used = [i for i in range(len(rows[0].cells)) if any(row.cells[i] for row in rows)]
    return [Row(row.number, [row.cells[i] for i in used]) for row in rows]


def _labelled(rows: list[Row]) -> list[Row]:
    """The rows named KEY. Key is a surname too, so it counts only where no other label does."""
    labels = [(row, c) for row in rows for c in row.cells[:LABEL_COLUMNS] if is_key_label(c)]
    sure = [(row, cell) for row, cell in labels if cell.isupper() or not may_be_a_name(cell)]
    return list({row.number: row for row, _ in sure or labels}.values())


def _field(names: list[str], field: str) -> int | None:
    """The column whose heading says that it holds this field of an entry."""
    own = [i for i, name in enumerate(names) if words(name) == words(field)]
    found = own or [i for i, n in enumerate(names) if re.fullmatch(_HEADINGS[field], words(n))]
    if len(found) > 1:
        rivals = listing(quote(names[i]) for i in found)
        raise InputError(f"Any of {rivals} could be the {field}. Head just one of them {field}.")
    return found[0] if found else None


def _says_points(name: str) -> bool:
    return words(name) in _POINTS or (headings.says_points(name) and words(name) != "correct")


def _are_unequal(points: Sequence[str], answers: Sequence[str]) -> bool:
    pairs = zip(points, answers, strict=False)
    values = [parse_value(cell) for cell, answer in pairs if plain(answer) != "void"]
    return len({value.points for value in values if value}) > 1


# A row for each item.


def _headed_row(rows: list[Row]) -> int | None:
    """The header that has a key's heading."""
    first = _without_titles(rows)[0].number
    for at, row in enumerate(rows[:-1]):
        has_key = any(re.fullmatch(_HEADINGS["key"], words(cell)) for cell in row.cells)
        has_answers = any(map(is_choice, row.cells))
        # Under a first row, the word KEY beside answers labels them. In it, `No` is a heading.
        if has_key and (row.number == first or (row.number > first and not has_answers)):
            return at
        if row.number >= first and (has_answers or _names_items(row.cells)):
            break
    return None


def _names_items(names: list[str]) -> bool:
    """Are there columns such as Q1, Q2 and Q3?"""
    return any(len(family) > 2 for family in headings.families(names))


def _headed_columns(rows: list[Row]) -> Found | None:
    """`item,key,choices`, in any order and among other columns."""
    if (at := _headed_row(rows)) is None or sum(map(bool, rows[at].cells)) == 1:
        return None
    names = rows[at].cells
    return _by_item(names, rows[at + 1 :], _field(names, "key") or 0)


def _columns_under_other_headings(rows: list[Row]) -> Found | None:
    """The items' names, then a key headed in another language, or a column for each version."""
    names, body = rows[0].cells, rows[1:]
    taken = [_field(names, field) for field in _HEADINGS]
    if _field(names, "item") is None:
        taken.append(0)
    columns = {
        place: [row.cells[place] for row in body if row.cells[place]]
        for place, name in enumerate(names)
        if name.strip() and place not in taken and not _says_points(name)
    }
    keys = [place for place, cells in columns.items() if cells and all(map(is_choice, cells))]
    headed = [place for place in columns if words(names[place]) in OTHER_WORDS_FOR_KEY]
    if len(headed) == 1 and body:
        return _by_item(names, body, headed[0])
    if len(keys) < 2:
        place = next(iter(keys or columns), None)
        if place is None or not body or (not keys and len(columns) > 1):
            return None
        if not re.match(rf"({headings.VERSION})\b", words(names[place])):
            raise _not_surely_the_key(names[place])  # difficulties and topics look like answers
        return _by_item(names, body, place)
    versions = {place: _by_item(names, body, place) for place in keys}
    entries = [
        entry._replace(version=names[place].split()[-1])
        for place, found in versions.items()
        for entry in found.entries
    ]
    source = f"its columns {listing(quote(names[place]) for place in keys)}"
    return Found(entries, source, has_unequal_points=versions[keys[0]].has_unequal_points)


def _not_surely_the_key(heading: str) -> InputError:
    return InputError(
        f"Its column {quote(heading)} isn't headed as a key. If it holds the right answers, head "
        f"it key. {PLAIN_FORM}"
    )


def _speaks_of_a_key(title: str) -> bool:
    text = words(title)
    has_word = re.search(rf"\b({_HEADINGS['key']}|{headings.VERSION})s?\b", text)
    return bool(has_word) or any(word in text for word in OTHER_WORDS_FOR_KEY)


def _pairs(rows: list[Row], has_choices: bool) -> Found | None:
    """`Q1,B` with no header. A third column holds the choices, or else the points."""
    names, first = [row.cells[0] for row in rows], rows[0].cells
    if len(first) not in (2, 3) or not first[1] or (len(rows) == 1 and is_choice(first[0])):
        return None
    is_numbered = all(re.search(r"\d", name) for name in names)
    is_keyed = len(rows) > 1 and all(is_choice(row.cells[1]) for row in rows)
    has_count = len(first) == 2 or parse_value(first[2])
    is_header = re.fullmatch(_HEADINGS["item"], words(first[0]))
    if not (is_numbered or is_keyed) or not has_count or is_header:
        return None
    columns = ["item", "key", "points" if has_choices else "choices"]
    return _by_item(columns[: len(first)], rows, 1)._replace(source="its second column")


def _by_item(names: list[str], rows: list[Row], key: int) -> Found:
    places = {field: at for field in _HEADINGS if (at := _field(names, field)) is not None}
    places["key"] = key
    if "item" not in places and 0 not in places.values():
        places["item"] = 0
    entries = [
        Entry(row.number, **{"item": str(i), **{f: row.cells[at] for f, at in places.items()}})
        for i, row in enumerate(rows, 1)
    ]
    remarks = []
    while len(entries) > 1 and not entries[-1].key and not entries[-1].same_as:
        last = entries.pop().item  # a form's unused line, or a footnote
        if len(words(last).split()) > 2:
            remarks.append(f"{quote(last)} under it")
    columns = {
        at: [row.cells[at] for row in rows] for at in range(len(names)) if at not in places.values()
    }
    for cells in columns.values():
        remarks += _remarks(entries, cells)
    answers = [entry.key for entry in entries]
    points = [cells for at, cells in columns.items() if _says_points(names[at])]
    return Found(
        entries,
        f"its column {quote(names[key])}",
        names[places["version"]] if "version" in places else "",
        any(_are_unequal(cells, answers) for cells in points),
        remarks,
    )


def _remarks(entries: list[Entry], cells: list[str]) -> list[str]:
    """Words beside just a few items, but for items that the key has voided or widened already."""
    if 5 * sum(map(bool, cells)) > len(entries):  # a topic, say, stands beside every item
        return []
    return [
        f"{quote(cell)} at item {quote(entry.item)}"
        for entry, cell in zip(entries, cells, strict=False)
        if re.search(r"[^\W\d]", cell) and not re.search(r"^void$|\|", plain(entry.key))
    ]


def _numbered_list(rows: list[Row]) -> Found | None:
    """`1. B`, one or several to a line. Lines of words are headings, unless they come last."""
    entries = []
    for row in rows:
        cells = [cell for cell in row.cells if cell]
        line = re.sub(r"^\D{3,}:", "", " ".join(cells))  # a label
        if len(cells) > 1 and not re.match(r"\s*Q?\d+ ?[.:)=–-](?!\d+ \d+ )", line):
            return None
        if not _NUMBERED.sub("", line).strip(" ,;."):
            entries += [Entry(row.number, *pair) for pair in _NUMBERED.findall(line)]
        elif text := re.fullmatch(r"(Q?\d+)[.:)] +([^\W\d]\D*)", line):
            entries.append(Entry(row.number, *text.groups()))
        elif row is rows[-1] or not re.match(r"[^\W\d]{3}", line):
            return None
    numbers = sorted(int(entry.item.lstrip("Q")) for entry in entries)
    is_punctuated = any(re.search(r"\d ?[.:)=–-]", cell) for row in rows for cell in row.cells)
    if len(entries) < 2 or numbers[0] != 1 or not (is_punctuated or len(rows) > 1):
        return None
    if len(set(numbers)) < len(numbers):
        raise InputError(
            "The key uses a number twice. Number the items straight through, as the columns of "
            "answers run. For versions of a test, give the key the columns version,item,key."
        )
    if gap := next((n for n, found in enumerate(numbers, 1) if n != found), None):
        raise InputError(f"The key has no item {gap}. Add its answer, or {gap}. void to drop it.")
    return Found(entries, "its numbered list")


# Answers without names.


def _bare(row: int, answers: Sequence[str], version: str = "") -> list[Entry]:
    return [Entry(row, str(i), answer, version=version) for i, answer in enumerate(answers, 1)]


def _bare_row(rows: list[Row]) -> Found | None:
    """`B,A,D,C`, perhaps after a label."""
    if len(rows) > 1:
        return None
    number, cells = rows[0]
    if not is_choice(cells[0]) and all(map(is_choice, cells[1:])):
        cells = cells[1:]
    return Found(_bare(number, cells), "its one row")


def _row_without_names(rows: list[Row]) -> Found | None:
    """A row named KEY in a class whose header leaves the answers unheaded."""
    labelled = _labelled(rows[1:])
    if len(labelled) != 1:
        return None
    number, cells = labelled[0]
    above = [row.cells for row in rows if row.number < number]
    names = next((row for row in above if any(map(headings.is_no_item, row))), None)
    filled = [at for at, cell in enumerate(cells) if names and not names[at] and cell]
    unheaded = [at for at in filled if is_choice(cells[at])]
    if not unheaded and names:  # then answers in words, if they follow all the headings
        unheaded = [at for at in filled if not any(names[at:])]
    if not names or len(unheaded) < 2:
        return None
    # One heading can stand over them all.
    first = unheaded[0]
    if first and is_choice(cells[first - 1]) and not headings.is_no_item(names[first - 1]):
        first -= 1
    return Found(_bare(number, cells[first : unheaded[-1] + 1]), f"its row {number}")


def _bare_column(rows: list[Row]) -> Found | None:
    """An answer to a line, or all in one string, perhaps under a heading."""
    if len(rows[0].cells) > 1:
        return None
    first, *rest = (row.cells[0].rstrip(".") for row in rows)
    is_above_answers = all(is_choice(cell) or re.fullmatch(r"[A-Z\d |]+", cell) for cell in rest)
    if rest and not is_choice(first) and (is_above_answers or is_key_label(first)):
        if len(rest) > 1 and not _speaks_of_a_key(first):
            raise _not_surely_the_key(first)
        rows = rows[1:]
    if len(rows) == 1:
        return Found(_bare(rows[0].number, _split(rows[0].cells[0])), "its one line")
    entries = [Entry(row.number, str(i), row.cells[0]) for i, row in enumerate(rows, 1)]
    return Found(entries, "its one column")


def _split(text: str) -> list[str]:
    """The answers in `BADC`, `B A D C` or `BADCA BBDCA`."""
    text = re.sub(r" ?\| ?", "|", text)
    if _BLOCKS.fullmatch(text):
        return re.findall(r"\w", text)
    pieces = re.split(r"[\s,;]+", text)
    return pieces if len(pieces) > 1 else _ONE_ANSWER.findall(text)


# A row for each version.


def _strings(rows: list[Row]) -> Found | None:
    """A whole key in one cell: in a row named KEY, or in a row for each version."""
    names, labelled = rows[0].cells, _labelled(rows[1:])
    has_versions = any(map(headings.says_version, names))

    def is_string(cell: str) -> bool:
        if labelled or has_versions:
            return bool(re.fullmatch(r"[A-HT]{3,}|[1-9]{3,}", cell.upper()))
        # Otherwise only a repeated choice tells it from a select-all answer, or from a year.
        is_choices = re.fullmatch(r"[A-HT]{4,}|[1-6]{10,}", cell.upper())
        return bool(is_choices) and len(set(cell)) < len(cell)

    chosen = labelled or (rows if any(map(is_string, names)) else rows[1:])
    places = [i for i in range(len(names)) if all(is_string(row.cells[i]) for row in chosen)]
    places = [i for i in places if not headings.says_id(names[i])]
    has_items = any(re.fullmatch(_HEADINGS["item"], words(name)) for name in names)
    if len(names) < 2 or not chosen or len(places) != 1 or has_items or _names_items(names):
        return None
    heading, versions = _versions(names, chosen, places)
    entries = [
        entry
        for row, version in zip(chosen, versions, strict=True)
        for entry in _bare(row.number, row.cells[places[0]], version)
    ]
    return Found(entries, _row_numbers(chosen), heading)


def _rows_under_names(rows: list[Row]) -> Found | None:
    """The items' names across the top. Under them is the key, a row for each version, or a class
    among which the key's rows are named KEY."""
    names, labelled = rows[0].cells, _labelled(rows[1:])
    points = [
        row for row in rows[1:] if any(words(c) in _POINTS for c in row.cells[:LABEL_COLUMNS])
    ]
    chosen = labelled or [row for row in rows[1:] if row not in points]
    if not chosen or not (places := _item_places(names, chosen, bool(labelled))):
        return None
    heading, versions = _versions(names, chosen, places)
    entries = []
    for row, version in zip(chosen, versions, strict=True):
        last = max((i for i in places if row.cells[i]), default=-1)  # a form has lines to spare
        own = [i for i in places if i <= last]
        entries += [Entry(row.number, names[i], row.cells[i], version=version) for i in own]
    answers = [chosen[0].cells[i] for i in places]
    is_unequal = any(_are_unequal([row.cells[i] for i in places], answers) for row in points)
    return Found(entries, _row_numbers(chosen), heading, is_unequal)


def _item_places(names: list[str], rows: list[Row], is_in_a_class: bool) -> list[int]:
    """The columns from the first numbered heading on. Without numbers, all that hold an answer."""
    cells = rows[0].cells
    free = [i for i, name in enumerate(names) if name and not headings.is_no_item(name)]
    free = [i for i in free if not is_key_label(cells[i])]
    alike = {i for family in headings.families(names) if len(family) > 1 for i in family}
    numbered = [i for i in free if i in alike and cells[i]]
    if not is_in_a_class and _has_a_row_for_each_item(names, rows, len(numbered)):
        return []
    if not numbered:  # with several rows, the first column names their versions
        return [i for i in free if cells[i] and (i > 0 or len(rows) == 1)]
    first, last = numbered[0], max(alike & set(free))
    in_digits = cells[first][0].isdigit()
    keyed = [i for i in free if is_choice(cells[i]) and cells[i][0].isdigit() == in_digits]
    before, after = [i for i in keyed if i < first], [i for i in keyed if i > last]
    # A class has other columns after its answers, and a key can name its version before them.
    unclear = after if is_in_a_class else []
    if not is_in_a_class and len(rows) == 1:
        unclear = before
    if unclear:
        raise InputError(
            f"The key's row has an entry under {quote(names[unclear[0]])}. If that is an item, "
            "number it like the others. If it is the version, head it version. If neither, clear "
            "that cell."
        )
    return [i for i in free if first <= i <= last] + after


def _has_a_row_for_each_item(names: list[str], rows: list[Row], numbered: int) -> bool:
    """Does the first column name the items, rather than the first row?"""
    firsts = [row.cells[0] for row in rows]
    if re.fullmatch(_HEADINGS["item"], words(names[0])):
        return True
    if any(map(headings.says_version, names)):
        return False
    if len(rows) == 1:
        # Two short rows can be pairs, as `Q1,B` over `Q2,A`.
        has_counts = all(map(parse_value, rows[0].cells[2:]))
        return (
            len(names) <= 3 and has_counts and is_choice(names[1]) and not headings.by_number(names)
        )
    are_numbered = all(re.search(r"\d", first) for first in firsts)
    return not numbered or (are_numbered and (len(rows) > numbered or is_choice(names[1])))


def _versions(names: list[str], rows: list[Row], items: list[int]) -> tuple[str, list[str]]:
    """The heading of the key's column of versions, and each row's version."""
    columns = {
        place: [row.cells[place] for row in rows]
        for place, name in enumerate(names)
        if place not in items and not headings.says_id(name) and not _says_points(name)
    }
    fitting = [p for p, own in columns.items() if all(own) and len(set(map(tidy, own))) == len(own)]
    headed = [place for place in fitting if headings.says_version(names[place])]
    if len(rows) == 1 and not headed:
        return "", [""]
    fitting = headed or [p for p in fitting if not is_key_label(columns[p][0])] or fitting
    if len(fitting) != 1:
        raise InputError(
            f"The key could be in any of {_row_numbers(rows)}. If they are versions, head their "
            "column version. If the key is one row among the answers, write KEY for its name."
        )
    versions = columns[fitting[0]]
    return names[fitting[0]], [v.split()[-1] if is_key_label(v) else v for v in versions]


def _row_numbers(rows: list[Row]) -> str:
    numbers = listing((str(row.number) for row in rows), 6)
    return f"its row {numbers}" if len(rows) == 1 else f"its rows {numbers}"
