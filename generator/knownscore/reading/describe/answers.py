"""Which columns hold the answers to a key's items, and which holds the versions."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial

from knownscore.errors import InputError, listing, quote
from knownscore.options import ReadingOptions
from knownscore.reading import headings
from knownscore.reading.answer_cells import DOUBLES, string_pieces
from knownscore.reading.cells import NOTHING, is_no_result, plain, reads_as_paper, tidy
from knownscore.reading.describe.columns import beside, listed_columns, named_columns, own_markers
from knownscore.reading.describe.header import Wanted
from knownscore.reading.headings import by_number, families, in_order, shape
from knownscore.reading.key import PLAIN_FORM, is_choice
from knownscore.reading.key_file import TRANSPOSE, KeyFile
from knownscore.reading.sheet import Sheet

MOST_MISTYPED = 2  # more cells with one unknown version are a version that the key lacks
NAME_THE_ANSWERS = "Give the first and the last column of answers, as in --answers FIRST:LAST."
# Beside each answer, an export can give the item's key, its weight and the points earned.
_BESIDE_AN_ANSWER = re.compile(r"\b(correct|(pri)?key|weight|score|points|mark)\b")

Cells = dict[int, list[str]]  # a sample of each column, without its blanks


def wanted(key: KeyFile, options: ReadingOptions) -> Wanted:
    names, is_answer = set(map(_unpadded, key.names)), _answer_test(key)
    count = len(key.names)

    written = {"blank", *DOUBLES, *own_markers(options)}

    def is_result(cell: str) -> bool:
        is_double = re.fullmatch("[A-H]{2}", cell)
        return (
            is_answer(cell)
            or bool(is_double)
            or plain(cell) in written
            or _is_string(cell, key, is_answer)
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
    for spelling in (tidy, _unpadded):
        headed = {spelling(sheet.names[place]) for place in allowed}
        missing = [written for name, written in scored.items() if spelling(name) not in headed]
        if not missing and len(set(map(spelling, names))) == len(names):
            items = _by_name(sheet, {spelling(name): name for name in names}, allowed, spelling)
            return sorted(items.values()), items
    if not given and any(not n.isdecimal() for n in scored if scored[n] not in missing):
        raise sheet.stop(
            "The key doesn't match the columns: there is none for "
            f"{listing(map(quote, missing), 6)}. Name the items alike in both files. If the key "
            "runs in the order of the columns, you can name those with --answers instead."
        )
    places = given or _only_run(sheet, key)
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


def _only_run(sheet: Sheet, key: KeyFile) -> list[int]:
    """The one place for the answers: columns numbered alike, neighbours, or a column of strings."""
    count, is_answer = len(key.names), _answer_test(key)
    cells = {
        place: [cell for cell in sheet.texts(place) if not is_no_result(cell)]
        for place, name in enumerate(sheet.names)
        if not headings.is_no_item(name)
    }
    found = []
    if by_number(key.names):  # items with names of their own must be found by those
        found = _numbered_alike(sheet, cells, key) or _neighbours(sheet, cells, count, is_answer)
    is_string = partial(_is_string, key=key, is_answer=is_answer)
    found = found or [[place] for place in cells if _mostly(is_string, cells, [place])]
    if len(found) == 1 and not _fits_better_shifted(sheet, cells, key, found[0]):
        return found[0]
    if len(found) > 1:
        raise sheet.stop(
            f"The answers could be in several places. {NAME_THE_ANSWERS} If they don't stand side "
            "by side, give their heading, with * for the item's number.",
            places=[run[0] for run in found],
        )
    if len(set(key.names) & set(map(tidy, sheet.texts(0)))) > 2 and not key.names[0].isdecimal():
        raise InputError(TRANSPOSE, excerpt=sheet.excerpt())
    if len(sheet.names) == 1 < count:
        raise sheet.stop(
            "The file has just one column, and that holds more than the answers. To split it, see "
            "“Text from a scanner” in the manual."
        )
    raise sheet.stop(
        f"The key has {count} items, but no columns have their names, and there is no run of just "
        f"{count} columns of answers. Check the key. {PLAIN_FORM} "
        f"{NAME_THE_ANSWERS} If the file has only totals, name them with --column.",
        places=[place for place in cells if _mostly(is_answer, cells, [place])],
    )


def _fits_better_shifted(sheet: Sheet, cells: Cells, key: KeyFile, run: list[int]) -> bool:
    """Do the answers show that a headed column before unheaded ones was judged wrongly?

    Such a column is the first item, or else a group. With a key that has an item too many or too
    few, the one would be taken for the other.
    """
    if len(run) < 2 or sheet.names[run[1]] or _is_surely_an_item(sheet.names[run[0]] or "-", []):
        return False
    shift = 1 if sheet.names[run[0]] else -1
    if shift < 0 and not _mostly(is_choice, cells, [run[0] - 1]):
        return False
    by_name = [{tidy(item.name): item for item in each.scored} for each in key.keys]

    def matches(by: int) -> int:
        pairs = list(zip(run, in_order(key.names), strict=True))[1:-1]
        return sum(
            any(
                name in own and own[name].choice(plain(cell)) in own[name].accepted
                for own in by_name
            )
            for place, name in pairs
            for cell in cells.get(place + by, ())
        )

    return matches(shift) > 1.5 * matches(0) + 1


def _mostly(test: Callable[[str], bool], cells: Cells, places: list[int]) -> bool:
    own = [cell for place in places for cell in cells.get(place, ())]
    return sum(map(test, own)) > len(own) / 2


def _numbered_alike(sheet: Sheet, cells: Cells, key: KeyFile) -> list[list[int]]:
    """The sets such as Q1 to Q20 that have as many columns. A scanner adds empty ones."""
    count = len(key.names)
    found = [
        own[:count]
        for own in families(sheet.names)
        if len(own) >= count > 1 and not any(cells.get(place) for place in own[count:])
    ]
    found = [own for own in found if key.has_text or _mostly(is_choice, cells, own)]
    if len(found) < 2:
        return found
    return [own for own in found if _can_be_answers(sheet, cells, own)]


def _can_be_answers(sheet: Sheet, cells: Cells, places: list[int]) -> bool:
    """Of several sets of columns, is this not the one with each item's key or points?"""
    values = [set(map(plain, cells.get(place, ()))) for place in places]
    vary = any(len(each) > 1 for each in values) and not set().union(*values) <= {"0", "1"}
    heading = re.sub(r"[\d_]+", " ", tidy(sheet.names[places[0]]))
    return vary and not _BESIDE_AN_ANSWER.search(heading)


def _neighbours(
    sheet: Sheet, cells: Cells, count: int, is_answer: Callable[[str], bool]
) -> list[list[int]]:
    """Each way to take just so many columns side by side, and leave out none that has answers."""
    places = [place for place in cells if not cells[place] or _mostly(is_answer, cells, [place])]
    found = []
    for run in headings.neighbours(places):
        answered = [place for place in run if cells[place]]
        if sum(not sheet.names[place] for place in run) > 1:
            # Of the headed columns beside unheaded items, only the one before can be the first.
            first = next(place for place in run if not sheet.names[place])
            run = [place for place in run if not sheet.names[place] or place == first - 1]
            answered = [p for p in run if _is_surely_an_item(sheet.names[p], cells[p])]
        elif len(asking := [p for p in run if _is_question(sheet.names[p])]) == count:
            answered = asking
        ways = [run[start : start + count] for start in range(len(run) - count + 1)]
        ways = [way for way in ways if answered and {*answered} <= {*way}]
        # An empty column at an end may be an item that nobody answered, or no item at all.
        if len(ways) > 1 or all(cells[way[0]] and cells[way[-1]] for way in ways):
            found += ways
    # A column just before Q1, Q2 and so on is a group or the like, and makes up no missing item.
    numbered = families(sheet.names)
    return [way for way in found if way[1:] not in numbered and way[-1] - way[0] < count]


def _is_question(name: str) -> bool:
    """Is the heading an item's own text, as forms and clickers write it?"""
    return name.endswith(("?", "？")) or len(name.split()) > 3


def _is_surely_an_item(name: str, answers: list[str]) -> bool:
    """Among unheaded items: has the column answers and no heading, or a heading for them all?"""
    return headings.words(name) in ("answers", "responses") if name else bool(answers)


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
        found = [place for place in cells if _mostly(versions.__contains__, cells, [place])]
    if len({tuple(cells[place]) for place in found}) == 1:
        return found[0]
    which = f"The {sheet.where(*found)} all hold" if found else "No column holds"
    raise sheet.stop(
        f"{which} the key's versions, {listing(quote(each.version) for each in key.keys)}. Name "
        "the column that does with --version-column. If the test has no versions, give the key "
        "just the columns item,key,choices.",
        places=found,
    )
