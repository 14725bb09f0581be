"""Finding the answers by what the columns hold, where the key's items aren't their headings."""

import re
from collections.abc import Callable
from functools import cache, partial

from knownscore.errors import InputError
from knownscore.reading import headings
from knownscore.reading.answer_cells import string_pieces
from knownscore.reading.cells import is_no_result, plain, tidy
from knownscore.reading.headings import by_number, families, in_order
from knownscore.reading.key import PLAIN_FORM, is_choice
from knownscore.reading.key_file import TRANSPOSE, KeyFile
from knownscore.reading.sheet import Sheet

NAME_THE_ANSWERS = "Give the first and the last column of answers, as in --answers FIRST:LAST."
# Beside each answer, an export can give the item's key, its weight and the points earned.
_BESIDE_AN_ANSWER = re.compile(r"\b(correct|(pri)?key|weight|score|points|mark)\b")
Cells = dict[int, list[str]]  # a sample of each column, without its blanks


def answer_test(key: KeyFile) -> Callable[[str], bool]:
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


def is_answer_string(cell: str, key: KeyFile, is_answer: Callable[[str], bool]) -> bool:
    """Does one cell hold an answer, or a blank, for each item?"""
    count = len(key.keys[0].items)
    if len(cell) < count / 2 or count == 1:
        return False
    pieces = string_pieces(cell, count)
    filled = [piece for piece in pieces if piece.strip("-._ *")]
    # One string of another length is refused later, by its row.
    is_long_enough = abs(len(pieces) - count) <= count / 5
    return is_long_enough and sum(map(is_answer, filled)) > 0.8 * len(filled)


def only_run(sheet: Sheet, key: KeyFile) -> list[int]:
    """The one place for the answers: columns numbered alike, neighbours, or a column of strings."""
    count, is_answer = len(key.names), answer_test(key)
    cells = {
        place: [cell for cell in sheet.texts(place) if not is_no_result(cell)]
        for place, name in enumerate(sheet.names)
        if not headings.is_no_item(name)
    }
    found = []
    if by_number(key.names):  # items with names of their own must be found by those
        found = _numbered_alike(sheet, cells, key) or _neighbours(sheet, cells, key)
    is_string = partial(is_answer_string, key=key, is_answer=is_answer)
    found = found or [[place] for place in cells if mostly(is_string, cells, [place])]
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
        places=[place for place in cells if mostly(is_answer, cells, [place])],
    )


def _fits_better_shifted(sheet: Sheet, cells: Cells, key: KeyFile, run: list[int]) -> bool:
    """Do the answers show that a headed column before unheaded ones was judged wrongly?

    Such a column is the first item, or else a group. With a key that has an item too many or too
    few, the one would be taken for the other.
    """
    if len(run) < 2 or sheet.names[run[1]] or _is_surely_an_item(sheet.names[run[0]] or "-", []):
        return False
    shift = 1 if sheet.names[run[0]] else -1
    if shift < 0 and not mostly(is_choice, cells, [run[0] - 1]):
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


def mostly(test: Callable[[str], bool], cells: Cells, places: list[int]) -> bool:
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
    found = [own for own in found if key.has_text or mostly(is_choice, cells, own)]
    if len(found) < 2:
        return found
    return [own for own in found if _can_be_answers(sheet, cells, own)]


def _can_be_answers(sheet: Sheet, cells: Cells, places: list[int]) -> bool:
    """Of several sets of columns, is this not the one with each item's key or points?"""
    values = [set(map(plain, cells.get(place, ()))) for place in places]
    vary = any(len(each) > 1 for each in values) and not set().union(*values) <= {"0", "1"}
    heading = re.sub(r"[\d_]+", " ", tidy(sheet.names[places[0]]))
    return vary and not _BESIDE_AN_ANSWER.search(heading)


def _neighbours(sheet: Sheet, cells: Cells, key: KeyFile) -> list[list[int]]:
    """Each way to take just so many columns side by side, and leave out none that has answers."""
    count, is_answer = len(key.names), answer_test(key)

    def may_hold_answers(place: int) -> bool:
        if key.has_text and cells[place]:
            return any(map(is_answer, cells[place]))  # in words, only the right ones are known
        return not cells[place] or mostly(is_answer, cells, [place])

    places = list(filter(may_hold_answers, cells))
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
