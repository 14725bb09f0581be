"""Which columns hold the answers to a key's items, and which holds the versions."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import groupby

from knownscore.errors import InputError, listing, quote
from knownscore.options import ReadingOptions
from knownscore.reading import headings
from knownscore.reading.answer_cells import string_pieces
from knownscore.reading.cells import NOTHING, plain, statuses, tidy
from knownscore.reading.describe.columns import beside, listed_columns, named_columns
from knownscore.reading.describe.table import Wanted
from knownscore.reading.headings import by_number, families, in_order, shape
from knownscore.reading.key import PLAIN_FORM, is_choice
from knownscore.reading.key_file import TRANSPOSE, KeyFile
from knownscore.reading.sheet import Sheet

MOST_MISTYPED = 2  # more cells with one unknown version are a version that the key lacks


def wanted(key: KeyFile, options: ReadingOptions) -> Wanted:
    names, is_answer = key.names, _answer_test(key)

    def results(row: Sequence[str]) -> list[int]:
        places = [place for place, cell in enumerate(row) if is_answer(cell)]
        if len(places) > len(names) / 2 and not _counts_items(row, len(names)):
            return places
        return [place for place, cell in enumerate(row) if _is_string(cell, key, is_answer)]

    def has_names(row: Sequence[str]) -> bool:
        if len(row) < 2:
            return False
        if "answers" in options and len(named_columns(row, options["answers"])) > 1:
            return not results(row)
        # Answers in digits can look like the names 1, 2 and 3, so those prove nothing.
        known = {name for name in map(tidy, row) if not is_choice(name)} & set(names)
        numbered = [
            [row[place] for place in own[: len(names)]]
            for own in families(row)
            if len(own) >= len(names) > 1 and not is_choice(row[own[0]])
        ]
        return len(known) > len(names) / 2 or any(map(by_number, numbered))

    return Wanted(has_names, results)


def _counts_items(row: Sequence[str], count: int) -> bool:
    """Is this the header `id,1,2,3`? It needs a heading too, for digits can be answers."""
    numbers = ",".join(map(str, range(1, count + 1)))
    has_heading = any(map(headings.is_no_item, row)) or not row[0]
    return has_heading and f",{numbers}," in f",{','.join(cell.lstrip('0') for cell in row)},"


def _answer_test(key: KeyFile) -> Callable[[str], bool]:
    """Is a text a possible answer to some item of this key?"""
    items = [item for each in key.keys for item in each.scored]
    kinds = {item.labels: item for item in items if item.kind != "text"}.values()
    texts = {
        plain(label) for item in items if item.kind == "text" for label in item.labels if label
    }
    has_select_all = any(item.kind == "all" for item in items)

    @cache
    def is_answer(cell: str) -> bool:
        text = plain(cell)
        if has_select_all:
            return text in texts or any(item.choices(text) for item in kinds)
        return text in texts or any(item.choice(text) for item in kinds)

    return is_answer


def _is_string(cell: str, key: KeyFile, is_answer: Callable[[str], bool]) -> bool:
    """Does one cell hold an answer, or a blank, for each item?"""
    count = len(key.keys[0].items)
    if len(cell) < count / 2 or count == 1:
        return False
    pieces = string_pieces(cell, count)
    filled = [piece for piece in pieces if piece.strip("-._ *")]
    # One string of another length is refused later, by its row.
    is_long_enough = abs(len(pieces) - count) <= count / 5
    return is_long_enough and sum(map(is_answer, filled)) > 0.8 * len(filled)


def answer_columns(
    sheet: Sheet, key: KeyFile, options: ReadingOptions
) -> tuple[list[int], dict[str, int]]:
    """The columns of answers, and each item's own among them. A column of strings has no items."""
    names = key.names
    scored = {tidy(item.name): item.name for each in key.keys for item in each.scored}
    given = listed_columns(sheet, options["answers"], "--answers") if "answers" in options else []
    allowed = given or list(range(len(sheet.names)))
    headed = {tidy(sheet.names[place]) for place in allowed}
    if scored.keys() <= headed:
        items = _by_name(sheet, names, allowed)
        return sorted(items.values()), items
    if not given and any(not name.isdecimal() for name in headed & scored.keys()):
        missing = [quote(written) for name, written in scored.items() if name not in headed]
        raise InputError(
            f"The key doesn't match the columns: there is none for {listing(missing, 6)}. "
            f"The columns are {listing(map(quote, sheet.names))}."
        )
    places = given or _only_run(sheet, key)
    if len(places) == 1 < len(names):
        return places, {}
    if len(places) != len(names):
        raise InputError(
            f"--answers names {len(places)} columns, but the key has {len(names)} items. Correct "
            "the one or the other."
        )
    places = [places[i] for i in by_number([sheet.names[p] for p in places]) or range(len(places))]
    return sorted(places), dict(zip(in_order(names), places, strict=True))


def _by_name(sheet: Sheet, names: list[str], allowed: list[int]) -> dict[str, int]:
    found = [(tidy(sheet.names[place]), place) for place in allowed]
    counts, known = Counter(name for name, _ in found), set(names)
    if repeated := [quote(name) for name in names if counts[name] > 1]:
        raise InputError(f"More than one column is named {listing(repeated)}. Rename one.")
    # A column named like the items, but for its number, is an item that the key forgot.
    shapes = set(map(shape, names))
    extra = [place for name, place in found if name not in known and shape(name) in shapes]
    if extra := [place for place in extra if any(sheet.texts(place))]:
        raise InputError(
            "The key doesn't match the columns: it has no answer for "
            f"{listing((quote(sheet.names[p]) for p in extra), 6)}. Add the item to the key, as "
            "void if it shouldn't count. If that is no item, name the items with --answers."
        )
    return {name: place for name, place in found if name in known}


def _only_run(sheet: Sheet, key: KeyFile) -> list[int]:
    """Columns that are numbered alike, else neighbours, else a column of strings."""
    count, is_answer = len(key.names), _answer_test(key)
    cells = {
        place: [cell for cell in sheet.texts(place) if plain(cell) not in statuses(())]
        for place, name in enumerate(sheet.names)
        if not headings.is_no_item(name)
    }
    found = []
    if by_number(key.names):  # items with names of their own must be found by those
        found = _numbered_alike(sheet, cells, key) or _neighbours(sheet, cells, count, is_answer)
    is_string = partial(_is_string, key=key, is_answer=is_answer)
    found = found or [[place] for place in cells if _mostly(is_string, cells, [place])]
    if len(found) == 1:
        return found[0]
    if found:
        ways = (f"--answers {quote(headings.pattern_for(sheet, run), 200)}" for run in found)
        raise InputError(f"The answers could be in several places. Give {' or '.join(ways)}.")
    if len(set(key.names) & set(map(tidy, sheet.texts(0)))) > 2 and not key.names[0].isdecimal():
        raise InputError(TRANSPOSE)
    raise InputError(
        f"The key has {count} items, but no columns have their names, and there is no run of just "
        f"{count} columns of answers. Check the key. {PLAIN_FORM} If it is right, name the "
        "columns, as in --answers 'G:P'. If the file has only totals, name them with --column. "
        f"The columns are {listing(map(quote, sheet.names), 8)}."
    )


def _mostly(test: Callable[[str], bool], cells: dict[int, list[str]], places: list[int]) -> bool:
    own = [cell for place in places for cell in cells.get(place, ())]
    return sum(map(test, own)) > len(own) / 2


def _numbered_alike(sheet: Sheet, cells: dict[int, list[str]], key: KeyFile) -> list[list[int]]:
    """The sets such as Q1 to Q20 that have as many columns. A scanner adds empty ones."""
    count, has_text = len(key.names), any(item.kind == "text" for item in key.keys[0].items)
    found = [
        own[:count]
        for own in families(sheet.names)
        if len(own) >= count > 1 and not any(cells.get(place) for place in own[count:])
    ]
    found = [own for own in found if has_text or _mostly(is_choice, cells, own)]
    if len(found) > 1:
        # Beside each answer, an export can give the item's key and the points earned.
        values = [[set(map(plain, cells.get(place, ()))) for place in own] for own in found]
        return [
            own
            for own, sets in zip(found, values, strict=True)
            if any(len(each) > 1 for each in sets) and not set().union(*sets) <= {"0", "1"}
        ]
    return found


def _neighbours(
    sheet: Sheet, cells: dict[int, list[str]], count: int, is_answer: Callable[[str], bool]
) -> list[list[int]]:
    """The runs of just so many columns of answers."""
    places = [place for place in cells if _mostly(is_answer, cells, [place])]
    groups = groupby(enumerate(places), lambda pair: pair[1] - pair[0])
    runs = [[place for _, place in group] for _, group in groups]
    # A column just before Q1, Q2 and so on is a group or the like, and makes up no missing item.
    return [run for run in runs if len(run) == count and run[1:] not in families(sheet.names)]


def version_column(
    sheet: Sheet, scores: list[int], key: KeyFile, options: ReadingOptions
) -> int | None:
    versions = [each.version for each in key.keys]
    if not versions[0]:
        if "version_column" in options:
            raise InputError(
                "--version-column needs a key that names its versions, in a column version."
            )
        return None
    place = beside(sheet, scores, options.get("version_column"), "--version-column")
    if place is None:
        place = _only_version_column(sheet, scores, key)
    if place is not None and len(versions) > 1:
        column, known = sheet.distinct(place), {*map(plain, versions), *NOTHING}
        met = zip(column.texts, column.counts, strict=True)
        if lacking := [text for text, n in met if n > MOST_MISTYPED and plain(text) not in known]:
            raise InputError(
                f"The key has no version {listing(map(quote, lacking), 4)}, which "
                f"{sheet.where(place)} holds. Add it to the key, or correct the cells.",
                column=sheet.names[place],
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
        found = [place for place in cells if _mostly(versions.__contains__, cells, [place])]
    if len({tuple(cells[place]) for place in found}) == 1:
        return found[0]
    which = f"The {sheet.where(*found)} all hold" if found else "No column holds"
    raise InputError(
        f"{which} the key's versions, {listing(quote(each.version) for each in key.keys)}. Name "
        "the column that does with --version-column. If the test has no versions, give the key "
        "just the columns item,key,choices."
    )
