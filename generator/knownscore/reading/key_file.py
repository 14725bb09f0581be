"""Finding a key's entries in the shapes that systems write: rows of items, or a row of answers."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from knownscore import limits
from knownscore.errors import InputError, listing, quote
from knownscore.files.read_file import Origin, read_grids
from knownscore.files.write_file import identity
from knownscore.options import ReadingOptions
from knownscore.reading.cells import parse_value, plain, tidy
from knownscore.reading.headings import says_category, says_id, says_name, says_points, shape, words
from knownscore.reading.key import Entry, Key, is_choice, parse_keys
from knownscore.reading.rows import KEY_LABEL
from knownscore.reading.typed_key import typed_entries

Rows = list[tuple[int, list[str]]]  # each with its number

_SYNONYMS = {
    "question": "item",
    "answer": "key",
    "correct answer": "key",
    "form": "version",
    "options": "choices",
    "alternatives": "choices",
    "same as": "same_as",
}
_ROLES = ("item", "key", "choices", "version", "same_as", "order", "guess")


class Found(NamedTuple):
    entries: list[Entry]
    unequal_points: str = ""  # where the key shows them
    version_heading: str = ""
    remark: str = ""


class KeyFile(NamedTuple):
    keys: list[Key]
    unequal_points: str
    remark: str
    version_heading: str
    sheet: str  # with its row numbers, for when it lies inside the answers
    own_rows: list[int]


def read_key(given: Any, options: ReadingOptions, option: str) -> KeyFile:
    try:
        sheet, rows, origin = _rows(given, options)
        found = _find(rows, has_choices="choices" in options)
        limits.ITEMS.check(len(found.entries))
        keys = parse_keys(found.entries, origin, options.get("choices"))
    except InputError as error:
        raise InputError(f"{option}: {error.args[0]}", row=error.row, column=error.column) from None
    limits.VERSIONS.check(len(keys))
    return KeyFile(
        keys,
        found.unequal_points,
        found.remark,
        found.version_heading,
        sheet,
        sorted({e.row for e in found.entries}),
    )


def _rows(given: Any, options: ReadingOptions) -> tuple[str, Rows, Origin]:
    is_letters = isinstance(given, str) and re.fullmatch(r"[A-JTa-jt\d ,;|]{2,}", given)
    if is_letters and identity(given) is None:  # no file has that name
        return "", [(1, [given])], Origin("the letters given")
    if (
        isinstance(given, list | tuple)
        or getattr(given, "ndim", 0) == 1
        or hasattr(given, "to_list")
    ):
        cells = [str(each) for each in given]
        names = list(given.keys()) if hasattr(given, "keys") else []
        if not all(isinstance(name, str) for name in names) or not names:
            names = [str(number) for number in range(1, len(cells) + 1)]
        pairs = enumerate(map(list, zip(names, cells, strict=True)), 1)
        return "", [(0, ["item", "key"]), *pairs], Origin("a list")
    grids, origin = read_grids(given, None, options.get("encoding"), unless_utf8=True)
    tables = []
    for grid in grids:
        height = min(grid.height, limits.KEY_CELLS.most // max(len(grid.columns), 1))
        rows = list(
            enumerate(([(cell or "").strip() for cell in row] for row in grid.top(height)), 1)
        )
        rows = [(0, grid.frame.column_names), *rows] if grid.frame is not None else rows
        tables.append(
            (
                grid.sheet or "",
                [
                    (number, row)
                    for number, row in rows
                    if re.search(r"\w", "".join(row)) and not row[0].startswith("```")
                ],
            )
        )
    if len(tables) > 1:
        likely = [
            t
            for t in tables
            if "key" in words(t[0]) or _header(t[1]) is not None or _key_rows(t[1])
        ]
        if len(likely) != 1:
            raise InputError(
                "The workbook has several sheets. Name the key's sheet Key, or save it as a file "
                "of its own."
            )
        tables = likely
    if not tables[0][1]:
        raise InputError(f"{quote(origin.name)} is empty.")
    return *tables[0], origin


def _role(name: str) -> str:
    return _SYNONYMS.get(words(name), words(name))


def _header(rows: Rows) -> int | None:
    return next(
        (i for i, (_, row) in enumerate(rows[:60]) if {"item", "key"} <= set(map(_role, row))), None
    )


def _key_rows(rows: Rows) -> Rows:
    """Rows labelled as the key. In capitals or a phrase, where Key could be a surname too."""
    labelled = [
        (cell.isupper() or " " in cell, (number, row))
        for number, row in rows[1:]
        for cell in row[:4]
        if KEY_LABEL.fullmatch(words(cell))
    ]
    return list(
        dict(
            row for is_sure, row in labelled if is_sure or not any(sure for sure, _ in labelled)
        ).items()
    )


def _is_numbering(names: Sequence[str]) -> bool:
    shapes = set(map(shape, names))
    return len(set(names)) > 1 and len(shapes) == 1 and "#" in shapes.pop()


def _find(rows: Rows, has_choices: bool) -> Found:
    if (header := _header(rows)) is not None:
        return _by_item(rows[header][1], rows[header + 1 :], has_choices)
    if typed := typed_entries(rows):
        return Found(typed)
    widest = max(sum(map(bool, row)) for _, row in rows)
    while sum(map(bool, rows[0][1])) <= widest / 2 and rows[1:]:  # a title
        rows = rows[1:]
    used = [i for i in range(len(rows[0][1])) if any(row[i] for _, row in rows)]
    rows = [(number, [row[i] for i in used]) for number, row in rows]
    (number, top), firsts = rows[0], [row[0] for _, row in rows]
    if len(top) > 1 and (strings := _as_strings(rows)):
        return strings
    if len(top) == 1:
        return _in_one_column(rows, has_choices)
    if len(rows) == 1 and not (
        len(top) == 2 and shape(top[0]).endswith("#") and not is_choice(top[0])
    ):
        has_label = not is_choice(top[0]) and all(map(is_choice, top[1:]))
        return _bare([(number, cell) for cell in top[has_label:]])
    is_counted = [plain(first) for first in firsts] == [str(i + 1) for i in range(len(rows))]
    is_numbered = _is_numbering(firsts) and (is_counted or not _is_numbering(top))
    if (
        len(rows) == 1
        or is_numbered
        or (len(top) == 2 and all(is_choice(row[1]) for _, row in rows))
    ):
        return _by_item([""] * len(top), rows, has_choices)
    numbered = sum("#" in shape(name) for name in top)
    is_down = _is_numbering(firsts[1:]) and len(rows) > len(top) + 1
    if (numbered < 2 or is_down) and len(rows) > 2 and len(top) < 9 and not _key_rows(rows):
        return _by_item(top, rows[1:], has_choices)
    return _by_version(top, rows)


def _bare(cells: Sequence[tuple[int, str]]) -> Found:
    return Found([Entry(row, str(i), cell) for i, (row, cell) in enumerate(cells, 1)])


def _as_strings(rows: Rows) -> Found | None:
    """A whole key in one cell: in a row named KEY, or in a row for each version."""
    labelled, names = _key_rows(rows), rows[0][1]

    def is_string(cell: str) -> bool:  # select-all never repeats a choice
        is_choices = re.fullmatch(r"[A-HT]{4,}|[1-6]{10,}", cell.upper())
        return bool(is_choices and (labelled or len(set(cell)) < len(cell)))

    chosen = labelled or [(number, row) for number, row in rows if any(map(is_string, row))]
    places = [i for i in range(len(names)) if all(is_string(row[i]) for _, row in chosen)]
    if (
        not chosen
        or len(places) != 1
        or len(names) > 8
        or (not labelled and len(chosen) < len(rows) - 1)
    ):
        return None
    beside = [
        i
        for i in range(len(names))
        if i != places[0] and len({row[i] for _, row in chosen}) == len(chosen)
    ]
    if not beside:
        return None
    place = min(beside, key=lambda i: (_role(names[i]) != "version", len(chosen[0][1][i])))
    entries = [
        Entry(number, str(item), choice, version=row[place] if chosen[1:] else "")
        for number, row in chosen
        for item, choice in enumerate(row[places[0]], 1)
    ]
    return Found(entries, version_heading=names[place])


def _in_one_column(rows: Rows, has_choices: bool) -> Found:
    """A string of answers, an answer to a line, or lines such as `1. B`."""
    cells = [(number, row[0]) for number, row in rows]
    pairs = [(number, re.fullmatch(r"(\D*\d+)[.:)\s]+(\S.*)", cell)) for number, cell in cells]
    if cells[1:] and all(pair for _, pair in pairs[1:]):
        return _by_item(
            ["", ""], [(number, list(pair.groups())) for number, pair in pairs if pair], has_choices
        )
    if (
        len(cells) == 2
        and "#" in shape(cells[0][1])
        and not is_choice(cells[0][1])
        and not re.fullmatch(r"[\w ,;]{3,}", cells[1][1])
    ):
        return Found([Entry(cells[1][0], cells[0][1], cells[1][1])])
    if (
        len(cells) > 1
        and not is_choice(cells[0][1].rstrip("."))
        and all(re.fullmatch(r"[\w|]", c) or is_choice(c) or c.isupper() for _, c in cells[1:])
    ):
        cells = cells[1:]  # a heading
    if len(cells) == 1:
        number, text = cells[0]
        pieces = re.split(r"[\s,;]+", re.sub(r" ?\| ?", "|", text))
        if not pieces[1:]:
            pieces = re.findall(r"\(\w+\)|\[\w+\]|\w(?:\|\w)+|.", pieces[0])
        cells = [(number, piece) for piece in pieces]
    return _bare(cells)


def _by_item(names: list[str], rows: Rows, has_choices: bool) -> Found:
    """A row for each item. Columns are known by their headings, or else by what they hold."""
    if not rows:
        raise InputError("The key has no rows under its header.")
    columns = [[row[i] for _, row in rows] for i in range(len(names))]
    given = [words(name).replace(" ", "_") for name in names]
    places: dict[str, int] = {}
    for place, name in enumerate(names):  # beside a column `item`, `question` is its wording
        role = given[place] if _role(name) in given else _role(name)
        if role in _ROLES and places.setdefault(role, place) != place:
            raise InputError(f"More than one column is named {quote(name)}. Rename one.")

    def unused() -> list[int]:
        return [
            place
            for place in range(len(names))
            if place not in places.values() and any(columns[place])
        ]

    if "item" not in places and unused():
        places["item"] = max(
            unused(),
            key=lambda place: (
                len(set(columns[place]))
                + (len(rows) if _is_numbering(columns[place]) else 0)
                - place * len(rows) / 10
            ),
        )
    after = [place for place in unused() if place > places.get("item", 0)]
    lettered = [
        p for p in after if all(is_choice(c) and not c[0].isdigit() for c in columns[p] if c)
    ]
    if not {"key", "version"} & places.keys() and lettered[1:] and all(names[p] for p in lettered):
        # A column for each version, such as `Version A`.
        sizes = places.get("choices")
        return Found(
            [
                Entry(
                    number,
                    row[places["item"]],
                    row[p],
                    "" if sizes is None else row[sizes],
                    names[p].split()[-1],
                )
                for p in lettered
                for number, row in rows
            ]
        )
    if "key" not in places and (len(lettered) == 1 or (after and len(names) < 5 and not lettered)):
        places["key"] = (lettered or after)[0]
    if "item" not in places or "key" not in places:
        raise InputError(
            "A key has the columns item,key,choices, and a row such as Q1,B,4 for each item. "
            f"This one has {listing(map(quote, names), 6)}."
        )
    if "version" not in places and len(set(columns[places["item"]])) < len(rows):
        before = [
            p
            for p in unused()
            if len(set(zip(columns[p], columns[places["item"]], strict=True))) == len(rows)
            and len(set(columns[p])) <= len(rows) / 2
        ]
        places |= {"version": before[0]} if before else {}
    figures = {p: [v.points for cell in columns[p] if (v := parse_value(cell))] for p in unused()}
    figures = {
        p: values for p, values in figures.items() if len(values) == sum(map(bool, columns[p]))
    }
    points = [p for p in figures if says_points(names[p]) or words(names[p]) in ("weight", "pts")]
    if (
        not any(names) and not has_choices and list(figures) == [2]
    ):  # item,key,choices without its header
        places["choices"] = 2
    # Under another heading, points are a few small values of which one is usual.
    points += [
        p
        for p, v in figures.items()
        if p in unused()
        and not says_category(names[p])
        and max(v) <= 10
        and len(set(v)) <= 4
        and Counter(v).most_common(1)[0][1] >= len(v) / 2
    ]
    entries = [
        Entry(number, **{role: row[place] for role, place in places.items()})
        for number, row in rows
    ]
    footnotes = []
    while entries[1:] and not entries[-1].key and not entries[-1].same_as:  # unused lines of a form
        footnotes.append(entries.pop().item)
    counted = [i for i, entry in enumerate(entries) if plain(entry.key) != "void"]
    unequal = [
        p
        for p in points
        if len({v.points for i in counted if (v := parse_value(columns[p][i]))}) > 1
    ]
    where = f"The key's column {quote(names[unequal[0]] or unequal[0] + 1)}" if unequal else ""
    version = names[places["version"]] if "version" in places else ""
    return Found(
        entries, where, version, _remark(entries, [columns[p] for p in unused()], footnotes)
    )


def _remark(entries: list[Entry], others: list[list[str]], footnotes: list[str]) -> str:
    """Words beside just a few items may drop or correct them, unless the key shows that already."""
    remarks = (
        f"at item {quote(entry.item)}, {quote(cell)}"
        for column in others
        if sum(map(bool, column)) <= len(entries) / 5
        for entry, cell in zip(entries, column, strict=False)
        if re.search(r"[^\W\d]", cell) and not re.search(r"^void$|\|", plain(entry.key))
    )
    names = {words(entry.item) for entry in entries}
    errata = (
        f"under it, {quote(note)}"
        for note in footnotes
        if len(words(note).split()) > 2 and names & set(words(note).split())
    )
    return next(remarks, "") or next(errata, "")


def _by_version(names: list[str], rows: Rows) -> Found:
    """The items' names across the top, and a row of answers for each version."""
    others = {
        i
        for i, name in enumerate(names)
        if says_id(name) or says_name(name) or says_points(name) or not name
    }
    numbered = [i for i, name in enumerate(names) if "#" in shape(name) and i not in others]
    chosen = _key_rows(rows) or rows[1:]
    start = (
        numbered[0]
        if len(numbered) > 1 and len(numbered) >= (len(names) - len(others)) / 3
        else int(len(chosen) > 1)
    )
    places = [i for i in range(start, len(names)) if i not in others]
    if start and numbered:  # after the numbered items, only what is keyed like them
        style = chosen[0][1][start][:1].isdigit()
        places = [
            i
            for i in places
            if i <= numbered[-1]
            or (
                is_choice(chosen[0][1][i])
                and chosen[0][1][i][0].isdigit() == style
                and _role(names[i]) != "version"
            )
        ]
    if start and numbered and places[-1] > numbered[-1] and len(chosen) < len(rows) - 1:
        raise InputError(
            f"The key's row has an entry under {quote(names[places[-1]])}. If that is an item, "
            "number it like the others. If not, clear that cell."
        )
    weights = [
        row
        for _, row in chosen[1:]
        if not chosen[0][1][places[0]][:1].isdigit()
        and all(parse_value(row[i]) for i in places if row[i])
    ]
    chosen = [(number, row) for number, row in chosen if row not in weights]
    if len(chosen) > 8 and not _key_rows(
        rows
    ):  # answers, with the key as the one row without an id
        chosen = _without_id(chosen, [i for i in range(len(names)) if i not in places])
    beside = [i for i in range(len(names)) if i not in places and all(row[i] for _, row in chosen)]
    beside = [i for i in beside if len({tidy(row[i]) for _, row in chosen}) == len(chosen)]
    place = min(
        beside, key=lambda i: (_role(names[i]) != "version", len(chosen[0][1][i])), default=None
    )
    if place is None and len({tuple(row[i] for i in places) for _, row in chosen}) > 1:
        raise InputError(
            f"Rows {listing((str(n) for n, _ in chosen), 6)} hold different keys. Add a column "
            "that names each one's version. If the key is one row among the answers, write KEY "
            "for its name."
        )
    entries = []
    for number, row in chosen if place is not None else chosen[:1]:
        last = max((i for i in places if row[i]), default=-1)  # a form's later items go unused
        version = "" if place is None else row[place]
        entries += [Entry(number, names[i], row[i], version=version) for i in places if i <= last]
    is_unequal = any(len({parse_value(row[i]) for i in places if row[i]}) > 1 for row in weights)
    return Found(
        entries,
        "The key's row of points" if is_unequal else "",
        "" if place is None else names[place],
    )


def _without_id(rows: Rows, others: list[int]) -> Rows:
    for place in others:
        lacking = [each for each in rows if not re.search("[1-9@]", each[1][place])]
        if len(lacking) == 1 and lacking[0] in (rows[0], rows[-1]):
            return lacking
    return rows
