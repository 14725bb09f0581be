"""Opening a key: a file, a table, a list, or letters typed in its place."""

import hashlib
import re
from itertools import pairwise
from numbers import Integral, Real
from pathlib import Path
from typing import Any, NamedTuple

from knownscore import limits
from knownscore.errors import InputError, keyword, quote
from knownscore.files.grid import Grid
from knownscore.files.read_file import Origin, read_grids
from knownscore.files.write_file import identity
from knownscore.model.numbers import whole
from knownscore.options import ReadingOptions, flag
from knownscore.reading.cells import tidy
from knownscore.reading.headings import words
from knownscore.reading.key import Key, parse_keys
from knownscore.reading.key_shapes import (
    Found,
    Row,
    find_entries,
    has_a_key_row,
    heads_items,
    holds_key,
)

KEY_FILES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".parquet")
TRANSPOSE = (
    "The file seems to have a row for each item and a column for each examinee. It needs a row "
    "for each examinee: transpose it, with Paste Special in a spreadsheet."
)


class KeyFile(NamedTuple):
    keys: list[Key]  # one for each version
    originals: list[list[Key]]  # the same for each earlier key
    found: Found
    sheet: str | None  # a worksheet's name

    @property
    def has_text(self) -> bool:
        """Are any answers in words?"""
        return any(item.kind == "text" for key in self.keys for item in key.items)

    @property
    def names(self) -> list[str]:
        """The tidy names of all the items."""
        return list(dict.fromkeys(tidy(item.name) for key in self.keys for item in key.items))


def read_keys(data: Any, options: ReadingOptions) -> KeyFile:
    found = _read(options["key"], data, options, "--key")
    for key in found.keys:
        _check_options(key, options)
    given = earlier_keys(options.get("original_key"))
    originals = (_read(each, data, options, "--original-key").keys for each in given)
    return found._replace(originals=[_in_order_of(found.keys, each) for each in originals])


def earlier_keys(given: Any) -> list[Any]:
    """The keys in --original-key. A list of single answers is one key, as it is for --key."""
    if given is None:
        return []
    if not isinstance(given, list | tuple):
        return [given]
    # A short row of letters could be either, so one that is surely a key speaks for the others.
    are_keys = all(_is_whole_key(each) or is_typed(each) for each in given)
    return list(given) if are_keys and (not given or any(map(_is_whole_key, given))) else [given]


def _is_whole_key(given: Any) -> bool:
    """Is this surely a file, a table, a list or a row of letters, and not one item's answer?"""
    if not isinstance(given, str):
        return not isinstance(given, Real)
    marks = re.findall(r"\w", given)
    is_letters = is_typed(given) and len(set(marks)) < len(marks)  # no answer has a choice twice
    return is_letters or Path(given).suffix.lower() in KEY_FILES or identity(given) is not None


def _in_order_of(keys: list[Key], originals: list[Key]) -> list[Key]:
    if len(originals) == len(keys) == 1:
        return originals
    by_version = {tidy(key.version): key for key in originals}
    if by_version.keys() != {tidy(key.version) for key in keys}:
        message = "--original-key and --key must have the same versions."
        raise InputError(message, option="original_key")
    return [by_version[tidy(key.version)] for key in keys]


def keys_of_one_test(options: Any) -> list[Key]:
    """The keys, if all their versions describe one test, as a table needs."""
    if clash := [name for name in ("guess", "mix") if name in options]:
        raise InputError(f"{flag(clash[0])} doesn't go with --key. Leave it out.", option=clash[0])
    first, *others = read_keys(None, options).keys
    if any(key.exam.kinds != first.exam.kinds for key in others):
        raise InputError(
            "The key's versions differ in their items or choices, so no one table fits them. "
            "Give --key one version's key.",
            option="key",
        )
    return [first, *others]


def is_typed(given: Any, folder: Path = Path()) -> bool:
    """Are these a key's letters, which no file has for its name?"""
    is_letters = isinstance(given, str) and re.fullmatch(r"[A-JTa-jt\d ,;|]{2,}", given)
    return bool(is_letters) and identity(str(folder / given)) is None


def _read(given: Any, data: Any, options: ReadingOptions, option: str) -> KeyFile:
    try:
        sheet, rows, origin = _rows(given, options)
        is_the_class = isinstance(data, str | Path) and origin.identity == identity(str(data))
        if origin.is_file and is_the_class and sheet is None:
            _refuse_class_without_key(rows)
        found = find_entries(rows, has_choices="choices" in options)
        limits.ITEMS.check(len(found.entries))
        keys = parse_keys(found.entries, origin, options.get("choices"))
    except InputError as error:
        message = f"{option}: {error.message}"
        raise InputError(
            message, option=keyword(option), row=error.row, column=error.column
        ) from None
    limits.VERSIONS.check(len(keys))
    return KeyFile(keys, [], found, sheet)


def _refuse_class_without_key(rows: list[Row]) -> None:
    """Stop where a file that is its own key has no row that is surely the key."""
    if heads_items(rows):
        raise InputError(TRANSPOSE)
    if not has_a_key_row(rows):
        raise InputError("No row is named KEY. Name the key's row so, or give the key as a file.")


def _rows(given: Any, options: ReadingOptions) -> tuple[str | None, list[Row], Origin]:
    if is_typed(given):
        return None, [Row(1, [given])], _typed(given)
    if pairs := _listed(given):
        rows = [Row(i, [str(name), str(key)]) for i, (name, key) in enumerate(pairs.items(), 1)]
        return (
            None,
            [Row(0, ["item", "key"]), *rows],
            _typed(",".join(row.cells[1] for row in rows)),
        )
    grids, origin = read_grids(given, None, options.get("encoding"), unless_utf8=True)
    sheets = {grid.sheet: _filled_rows(grid) for grid in grids}
    if len(sheets) > 1:
        named = [title for title in sheets if "key" in words(title or "").split()]
        likely = named or [title for title, rows in sheets.items() if holds_key(rows)]
        if len(likely) != 1:
            raise InputError(
                "The workbook has several sheets. Name the key's sheet Key, or save it as a file "
                "of its own."
            )
        sheets = {likely[0]: sheets[likely[0]]}
    title, rows = sheets.popitem()
    if not rows:
        raise InputError(f"{quote(origin.name)} is empty.")
    return title, rows, origin


def _typed(answers: str) -> Origin:
    """Where a typed key came from: only its fingerprint, so that no record gives it away."""
    return Origin("the answers given", hashlib.sha256(answers.encode()).hexdigest())


def _listed(given: Any) -> dict[Any, Any]:
    """Each item's answer, from a list, an array, a Series or a dict of single answers."""
    if isinstance(given, dict):
        return given if all(isinstance(each, str | int) for each in given.values()) else {}
    is_series = hasattr(given, "to_list") or getattr(given, "ndim", 0) == 1
    if not is_series and not isinstance(given, list | tuple):
        return {}
    names = list(getattr(given, "keys", list)())
    # pandas numbers a plain list's entries in a row, and those numbers name nothing.
    is_counting = all(isinstance(a, Integral) and b == a + 1 for a, b in pairwise(names))
    if (
        names
        and len(set(names)) == len(given)
        and not (is_counting and isinstance(names[0], Integral))
    ):
        return dict(zip(names, given, strict=True))
    return dict(enumerate(given, 1))


def _filled_rows(grid: Grid) -> list[Row]:
    height = min(grid.height, limits.KEY_CELLS.most // max(len(grid.columns), 1))
    rows = [Row(i, cells) for i, cells in enumerate(grid.top(height), 1)]
    if grid.frame is not None:
        rows.insert(0, Row(0, grid.frame.column_names))
    return [row for row in rows if re.search(r"\w", "".join(row.cells))]


def _check_options(key: Key, options: ReadingOptions) -> None:
    lengths = (len(key.items), key.exam.items)
    if "items" in options and whole(str(options["items"]), "--items", 1) not in lengths:
        raise InputError(
            f"The key has {lengths[0]} items, not {options['items']}. Complete the key, or "
            "leave --items out.",
            option="items",
        )
    # Items that are true or false have two choices, whatever the others have.
    lettered = [item for item in key.scored if item.labels != ("T", "F")] or key.scored
    for item in lettered if "choices" in options else ():
        if len(item.labels) != whole(str(options["choices"]), "--choices", 2):
            raise InputError(
                f"The key gives {quote(item.name)} {len(item.labels)} choices, not "
                f"{options['choices']}. Leave --choices out.",
                option="choices",
            )
