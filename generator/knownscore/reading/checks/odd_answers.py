"""Answers that can't be what the key says they are. No --accept goes past these.

A rare double mark or stray mark is a slip of the pen. Many show that the key describes its items
wrongly, or that the answers are written in another way.
"""

from collections import Counter
from difflib import get_close_matches

import numpy as np

from knownscore.errors import InputError, listing, quote
from knownscore.reading.answer_cells import AnswerCells, Oddity
from knownscore.reading.cells import in_cell, plain
from knownscore.reading.key import BLANK, DOUBLE, STRAY, Item, Key
from knownscore.reading.sitting import Part, Sitting

RARE_IN_A_COLUMN, RARE_IN_ALL = 0.05, 0.02  # shares of stray marks
MANY_DOUBLES = 0.1  # of the class, on one item
FILLS_MUCH = 0.25  # of a column
FEWEST_EXAMINEES = 4  # for it to mean something that nobody marked two choices


def refuse_odd_answers(sitting: Sitting) -> None:
    assert sitting.cells, "answers were read"
    cells = sitting.cells
    for part in sitting.parts:
        assert part.key, "answers are marked by a key"
        size = int(sitting.scored[part.rows].sum())
        _refuse_marks(cells, part.key)
        _refuse_clashes(cells, part.key)
        faults = [
            _either_keyed_as_all(cells, part.key) if size >= FEWEST_EXAMINEES else "",
            _all_keyed_as_either(part, size),
            _all_keyed_as_one(part, part.key, size),
            _unmatched_texts(cells, part.key),
            *(_unclear_bar(cells, item) for item in part.key.scored if item.kind == "text"),
        ]
        if any(faults):
            raise InputError(" ".join([fault for fault in faults if fault][:4]), option="key")
        _refuse_strays(cells, part, size)


def _seen(cells: AnswerCells) -> set[str]:
    return {plain(text) for name in cells.places for text in cells.answers(name)}


def _names(items: list[Item]) -> str:
    return listing((quote(item.name) for item in items), 30)


def _refuse_marks(cells: AnswerCells, key: Key) -> None:
    is_keyed_otherwise = any(item.answer not in ("0", "1") for item in key.scored)
    if is_keyed_otherwise and _seen(cells) == {"0", "1"}:
        raise InputError(
            "The cells hold only 0 and 1, so they seem to be marks for wrong and right, not "
            "answers. If so, leave --key out, name their columns with --marks, and give --choices.",
            column=key.scored[0].name,
        )


def _refuse_clashes(cells: AnswerCells, key: Key) -> None:
    for code in sorted(cells.own_markers):
        if items := [item for item in key.scored if item.kind != "text" and item.choice(code)]:
            raise InputError(
                f"{quote(code)} is a choice of {quote(items[0].name)}, so it can't mark a blank "
                "or an absence. Check --blank-code and --absent."
            )


def _either_keyed_as_all(cells: AnswerCells, key: Key) -> str:
    items = [
        item
        for item in key.scored
        if item.kind == "all" and len(item.accepted) > 1
        if all(len(item.choices(plain(text)) or ()) < 2 for text in cells.answers(item.name))
    ]
    if not items:
        return ""
    either = "|".join(items[0].labels[choice - 1] for choice in sorted(items[0].accepted))
    return (
        f"For {_names(items)}, the key asks for several marks, but nobody made more than one. If "
        f"any of them is right, write {either} in the key, and so on. To drop an item, write void."
    )


def _all_keyed_as_either(part: Part, size: int) -> str:
    items = [
        odd.item
        for odd in part.oddities
        if len(odd.rows) > max(FILLS_MUCH * size, 1)
        if odd.mark == DOUBLE and odd.item.choices(plain(odd.text)) == odd.item.accepted
    ]
    if not items:
        return ""
    return (
        f"For {_names(items)}, the key takes either choice, but many marked both. If all must be "
        f"marked, write {items[0].answer.replace('|', '')} in the key, and so on."
    )


def _all_keyed_as_one(part: Part, key: Key, size: int) -> str:
    doubles = Counter[Item]()
    for odd in part.oddities:
        doubles[odd.item] += len(odd.rows) if odd.mark == DOUBLE else 0
    items = list(+doubles)
    has_select_all = any(item.kind == "all" for item in key.scored)
    if not has_select_all or max(doubles.values(), default=0) <= max(MANY_DOUBLES * size, 1):
        return ""
    return (
        f"Some marked several choices for {_names(items)}, on a test with select-all items. For "
        f"each that is one too, write [{items[0].answer}] in the key, and so on. For any other, "
        "clear those cells."
    )


def _unmatched_texts(cells: AnswerCells, key: Key) -> str:
    """Items keyed by a text that nobody gave, where that looks like another spelling."""
    faults = []
    for item in (item for item in key.scored if item.kind == "text"):
        given = {plain(text): text for text in cells.answers(item.name)}
        keyed = [plain(item.labels[choice - 1]) for choice in sorted(item.accepted)]
        if not given or any(plain(text) in keyed for text in cells.column(item.name).texts):
            continue
        is_part = len(keyed[0]) > 3 and any(keyed[0] in text for text in given)
        are_letters = all(len(text) == 1 and text.isalnum() for text in given)
        has_no_room = len(given) >= len(item.labels)  # for a right answer that nobody chose
        if has_no_room or are_letters or is_part or get_close_matches(keyed[0], given, 1, 0.8):
            spellings = listing(map(quote, sorted(given.values())), 4)
            faults.append(f"{quote(item.answer)} for {quote(item.name)} (they have {spellings})")
    if not faults:
        return ""
    return (
        f"Nobody gave the key's answer {listing(faults, 4)}. Write the key as the answers have "
        "it. Write A|B if either is right, or void to drop an item."
    )


def _unclear_bar(cells: AnswerCells, item: Item) -> str:
    """A key with a bar, where the answers show that it was meant in the other way."""
    keyed = [plain(label) for label in item.labels[: len(item.accepted)]]
    given = set(map(plain, cells.answers(item.name)))
    if len(keyed) > 1 and plain(item.answer).replace(" ", "") in {
        t.replace(" ", "") for t in given
    }:
        return (
            f"For {quote(item.name)}, a bar in the key separates right answers, but some gave all "
            f"of {quote(item.answer)}. If the bar is part of it, write it as \\| in the key."
        )
    parts = {part for text in keyed if " | " in text for part in text.split(" | ")}
    if parts & given and not given & set(keyed):
        return (
            f"For {quote(item.name)}, nobody gave all of {quote(item.answer)}. If either part is "
            "right, take the spaces around the bar out of the key."
        )
    return ""


def _refuse_strays(cells: AnswerCells, part: Part, size: int) -> None:
    strays = [odd for odd in part.oddities if odd.mark == STRAY]
    if not strays:
        return
    marks = part.marks or []
    # A row of nothing but stray marks is no answer sheet: it may say why someone was away.
    has_answer = np.any([(each != BLANK) & (each != STRAY) for each in marks], axis=0)
    allowed = max(RARE_IN_ALL * size * len(marks), 1 if size > 2 else 0)
    are_rare = sum(len(odd.rows) for odd in strays) <= allowed
    for odd in sorted(strays, key=lambda odd: -len(odd.rows)):
        is_alone = not has_answer[np.searchsorted(part.rows, odd.rows[0])]
        is_rare = are_rare and len(odd.rows) <= max(RARE_IN_A_COLUMN * size, 2)
        if is_alone or not is_rare or plain(odd.text) == "0":
            count = sum(len(each.rows) for each in strays if each.text == odd.text)
            advice = _advice(odd, _seen(cells), count / (size * len(marks)), is_alone)
            raise in_cell(cells.sheet.rows[odd.rows[0]], odd.item.name, advice)


def _advice(odd: Oddity, seen: set[str], share: float, is_alone: bool) -> str:
    """For a stray mark that makes up this share of all the answers."""
    item, mark, size = odd.item, plain(odd.text), len(odd.item.labels)
    if item.kind == "text":
        return (
            f"The column has more different answers than the item's {size} choices, such as "
            f"{quote(odd.text)}. Correct the number of choices, or the spelling of the key and "
            "the cells. For select-all in digits, write the key as 1+3. Open questions can't be "
            "scored: make them void."
        )
    # If 0 were the first choice, it would be about as common as any other.
    if mark == "0" and "1" in seen and str(size) not in seen and share > 0.5 / size:
        advice = (
            f"Nobody has a {size}, so the choices seem to count from 0. Write the key in those "
            f"same digits (A is 0), with 0-{size - 1} for its choices"
        )
    elif mark in (str(size + 1), chr(ord("a") + size)) and not is_alone:
        advice = (
            f"If it has {size + 1} choices, say so in the key or with --choices. If not, clear "
            "the cell"
        )
    elif is_alone and len(mark) > 1:
        advice = (
            "If it marks someone who didn't sit the test, give that text to --absent. If it "
            "is an answer, write the key in the same way"
        )
    else:
        advice = (
            "If it marks a blank, give it to --blank-code. If it is an answer, write "
            "the key and the answers alike"
        )
    return f"{quote(odd.text)} is not among the item's choices, {item.span}. {advice}."
