"""Which columns hold the answers to a key's items, and which holds the versions."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from knownscore.errors import InputError, listing, quote
from knownscore.options import ReadingOptions
from knownscore.reading import headings
from knownscore.reading.answer_cells import written_for_answers
from knownscore.reading.cells import NOTHING, plain, reads_as_paper, tidy
from knownscore.reading.describe.columns import beside, listed_columns, named_columns
from knownscore.reading.describe.header import Wanted
from knownscore.reading.describe.runs import answer_test, is_answer_string, mostly, only_run
from knownscore.reading.headings import by_number, families, in_order, shape
from knownscore.reading.key import is_choice
from knownscore.reading.key_file import KeyFile
from knownscore.reading.sheet import Sheet

MOST_MISTYPED = 2  # more cells with one unknown version are a version that the key lacks


def wanted(key: KeyFile, options: ReadingOptions) -> Wanted:
    names, is_answer = set(map(_unpadded, key.names)), answer_test(key)
    count = len(key.names)

    written = written_for_answers(options)

    def is_result(cell: str) -> bool:
        is_double = re.fullmatch("[A-H]{2}", cell)
        return (
            is_answer(cell)
            or bool(is_double)
            or plain(cell) in written
            or is_answer_string(cell, key, is_answer)
        )

    def has_names(row: Sequence[str]) -> bool:
        if len(row) < 2:
            return False
        if _counts_items(row, count, is_answer):
            return True
        if "answers" in options and len(given := named_columns(row, options["answers"])) > 1:
            return not reads_as_paper((row[place] for place in given), is_answer)
        # Answers in digits can look like the names 1, 2 and 3, so those prove nothing.
        known = {_unpadded(name) for name in row if not is_choice(name)} & names
        numbered = [
            [row[place] for place in own[:count]]
            for own in families(row)
            if len(own) >= count > 1 and not is_choice(row[own[0]])
        ]
        return len(known) > count / 2 or any(map(by_number, numbered))

    return Wanted(has_names, is_result)


def _unpadded(name: str) -> str:
    """A name without its leading zeros: Q01 is Q1."""
    return re.sub(r"(?<![\d.,])0+(?=\d)", "", tidy(name))


def _counts_items(row: Sequence[str], count: int, is_answer: Callable[[str], bool]) -> bool:
    """Is this the header `id,1,2,3`? While its digits could all be answers, it needs a heading."""
    numbers = ",".join(map(str, range(1, count + 1)))
    is_no_paper = not is_answer(str(count)) or any(map(headings.is_no_item, row)) or not row[0]
    return is_no_paper and f",{numbers}," in f",{','.join(cell.lstrip('0') for cell in row)},"


def answer_columns(
    sheet: Sheet, key: KeyFile, options: ReadingOptions
) -> tuple[list[int], dict[str, int]]:
    """The columns of answers, and each item's own among them. A column of strings has no items."""
    given = listed_columns(sheet, options["answers"], "--answers") if "answers" in options else []
    allowed = given or list(range(len(sheet.names)))
    for spelling in (tidy, _unpadded):
        spelled = {spelling(name): name for name in key.names}
        if len(spelled) == len(key.names) and not _lacking(sheet, key, allowed, spelling):
            items = _by_name(sheet, spelled, allowed, spelling)
            return sorted(items.values()), items
    if not given:
        _refuse_half_a_match(sheet, key, _lacking(sheet, key, allowed, _unpadded))
    return _by_position(sheet, key.names, given or only_run(sheet, key))


def _lacking(
    sheet: Sheet, key: KeyFile, allowed: list[int], spelling: Callable[[str], str]
) -> set[str]:
    """The tidy names of the scored items that head none of these columns."""
    headed = {spelling(sheet.names[place]) for place in allowed}
    scored = {tidy(item.name) for each in key.keys for item in each.scored}
    return {name for name in scored if spelling(name) not in headed}


def _refuse_half_a_match(sheet: Sheet, key: KeyFile, lacking: set[str]) -> None:
    """Stop where some items have their columns by name and others don't. A number is no name."""
    scored = {tidy(item.name): item.name for each in key.keys for item in each.scored}
    if any(not name.isdecimal() for name in scored.keys() - lacking):
        missing = (quote(written) for name, written in scored.items() if name in lacking)
        raise sheet.stop(
            f"The key doesn't match the columns: there is none for {listing(missing, 6)}. Name "
            "the items alike in both files. If the key runs in the order of the columns, you can "
            "name those with --answers instead."
        )


def _by_position(
    sheet: Sheet, names: list[str], places: list[int]
) -> tuple[list[int], dict[str, int]]:
    """Give these columns to the items in turn: by their numbers, or else from left to right."""
    if len(places) == 1 < len(names):
        return places, {}
    if len(places) != len(names):
        raise sheet.stop(
            f"--answers names {len(places)} columns, but the key has {len(names)} items. Correct "
            "the one or the other.",
            places=places,
            option="answers",
        )
    places = [places[i] for i in by_number([sheet.names[p] for p in places]) or range(len(places))]
    return sorted(places), dict(zip(in_order(names), places, strict=True))


def _by_name(
    sheet: Sheet, names: dict[str, str], allowed: list[int], spelling: Callable[[str], str]
) -> dict[str, int]:
    """Each item's column. `names` has the items' names by their spelling."""
    found = {place: spelling(sheet.names[place]) for place in allowed}
    counts = Counter(found.values())
    if twice := [place for place, name in found.items() if name in names and counts[name] > 1]:
        repeated = listing(dict.fromkeys(quote(sheet.names[place]) for place in twice))
        raise sheet.stop(f"More than one column is named {repeated}. Rename one.", places=twice)
    # A column named like the items, but for its number, is an item that the key forgot.
    shapes = set(map(shape, names))
    extra = [place for place, name in found.items() if name not in names and shape(name) in shapes]
    if extra := [place for place in extra if any(sheet.texts(place))]:
        raise sheet.stop(
            "The key doesn't match the columns: it has no answer for "
            f"{listing((quote(sheet.names[p]) for p in extra), 6)}. Add the item to the key, as "
            "void if it shouldn't count. If that is no item, name the items with --answers.",
            places=extra,
        )
    return {names[name]: place for place, name in found.items() if name in names}


def version_column(
    sheet: Sheet, scores: list[int], key: KeyFile, options: ReadingOptions
) -> int | None:
    versions = [each.version for each in key.keys]
    if not versions[0]:
        if "version_column" in options:
            raise InputError(
                "--version-column needs a key that names its versions, in a column version.",
                option="version_column",
            )
        return None
    place = beside(sheet, scores, options.get("version_column"), "--version-column")
    if place is None:
        place = _only_version_column(sheet, scores, key)
    if place is not None and len(versions) > 1:
        column, known = sheet.distinct(place), {*map(plain, versions), *NOTHING}
        met = zip(column.texts, column.counts, strict=True)
        if lacking := [text for text, n in met if n > MOST_MISTYPED and plain(text) not in known]:
            raise sheet.stop(
                f"The key has no version {listing(map(quote, lacking), 4)}, which "
                f"{sheet.where(place)} holds. Add it to the key, or correct the cells.",
                places=[place],
            )
    return place


def _only_version_column(sheet: Sheet, scores: list[int], key: KeyFile) -> int | None:
    versions, heading = {plain(each.version) for each in key.keys}, key.found.version_heading
    others = sorted(set(range(len(sheet.names))) - set(scores))
    cells = {place: [plain(cell) for cell in sheet.texts(place) if cell] for place in others}
    cells = {place: own for place, own in cells.items() if own}
    alike = [place for place in cells if heading and tidy(sheet.names[place]) == tidy(heading)]
    headed = alike or [place for place in cells if headings.says_version(sheet.names[place])]
    if len(versions) == 1 and not headed:
        return None
    found = [place for place in headed if versions & set(cells[place])]
    if not headed:
        found = [place for place in cells if mostly(versions.__contains__, cells, [place])]
    if len({tuple(cells[place]) for place in found}) == 1:
        return found[0]
    which = f"The {sheet.where(*found)} all hold" if found else "No column holds"
    raise sheet.stop(
        f"{which} the key's versions, {listing(quote(each.version) for each in key.keys)}. Name "
        "the column that does with --version-column. If the test has no versions, give the key "
        "just the columns item,key,choices.",
        places=found,
    )
