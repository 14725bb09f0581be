"""Answers and a key: finding each item's column and each examinee's version, and marking them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from knownscore import limits
from knownscore.errors import InputError, counted, listing, quote
from knownscore.model.numbers import whole
from knownscore.options import ReadingOptions
from knownscore.reading.answer_cells import AnswerCells, split_strings, string_column
from knownscore.reading.cells import Integers, Status, markers, plain, tidy
from knownscore.reading.headings import shape, words
from knownscore.reading.key import BLANK, Item, Key, is_choice
from knownscore.reading.key_file import KeyFile, read_key
from knownscore.reading.roster import SAMPLED_ROWS, Roster
from knownscore.reading.rows import KEY_LABEL, examinees
from knownscore.reading.sheet import Sheet, read_sheet
from knownscore.reading.sitting import Part, Reading, Sitting
from knownscore.reading.versions import in_doubt, versions_of


def read_answers(data: Any, options: ReadingOptions) -> Reading:
    found = read_key(options["key"], options, "--key")
    originals = (
        read_key(options["original_key"], options, "--original-key").keys
        if "original_key" in options
        else []
    )
    names = list(dict.fromkeys(tidy(item.name) for key in found.keys for item in key.items))

    def recognises(row: Sequence[str]) -> bool:
        # Answers needn't be numbers, so a lone name must not pass for a column of scores.
        return (
            bool(row[1:])
            and len(set(names) & set(map(tidy, row))) > len(names) / 2
            and not all(map(is_choice, row))
        )

    sheet = read_sheet(data, recognises, options)
    is_one_file = sheet.origin.sha256 and sheet.origin.sha256 == found.keys[0].origin.sha256
    if is_one_file and (sheet.title or "") == found.sheet:
        own = np.flatnonzero(np.isin(sheet.rows, found.own_rows)).tolist()
        if len(own) == len(sheet):
            raise InputError(
                "--key names the file of answers, but no row in it is the key. Write KEY for "
                "that row's name."
            )
        sheet = sheet.without(dict.fromkeys(own, "the key"))
    places = _item_places(sheet, [*found.keys, *originals], names)
    if places is not None:  # a key without names takes those of the columns
        found = found._replace(keys=[_named(key, sheet, places) for key in found.keys])
        originals = [_named(key, sheet, places) for key in originals]
        places = {tidy(sheet.names[place]): place for place in places.values()}
    originals = _matched(found.keys, originals, options)
    read = list(places.values()) if places else [string_column(sheet, found.keys[0], names)]
    compare = partial(_differences, originals or found.keys, places) if places else lambda *_: " "
    roster = examinees(sheet, read, options, compare)
    inside = [
        (n, row)
        for n, row in roster.sheet.outside
        if any(KEY_LABEL.fullmatch(words(c)) for c in row[:4])
    ]
    if len({tuple(tidy(row[place]) for place in read) for _, row in inside}) > len(
        found.keys
    ) + len(originals):
        raise InputError(
            f"Rows {listing(str(n) for n, _ in inside)} hold different keys. For versions of a "
            "test, give this file as --key too. Otherwise delete the rows that don't apply."
        )
    limits.EXAMINEES_WITH_ANSWERS.check(len(roster.sheet))
    limits.ANSWERS.check(len(roster.sheet) * len(names))
    exam = found.keys[0].exam
    if options.get("blanks") == "skip" and exam.is_mix and exam.items > 100:
        limits.EXAMINEES_SKIPPING.check(len(roster.sheet))
    sitting = partial(_mark, roster, places, found, originals, options)
    return Reading(
        roster,
        options,
        sitting,
        items=exam.items,
        unequal_points=found.unequal_points,
        key_remark=found.remark,
        against_key=compare if places else None,
    )


def _item_places(sheet: Sheet, keys: list[Key], names: list[str]) -> dict[str, int] | None:
    """Each item's column, by its name or else in order. None where no column fits: a string may."""
    found = defaultdict(list)
    for place, name in enumerate(sheet.names):
        found[tidy(name)].append(place)
    scored = {tidy(item.name): item.name for key in keys for item in key.scored}
    if not found.keys() & scored.keys():
        return _in_order(sheet, names)
    if missing := [quote(written) for name, written in scored.items() if name not in found]:
        numbered = [(int(name), at) for at, name in enumerate(sheet.names) if name.isdecimal()]
        numbers = [int(name) for name in names if name.isdecimal()]
        if len(numbers) == len(names) and sorted(numbers) == sorted(n for n, _ in numbered):
            return {name: dict(numbered)[int(name)] for name in names}  # 01 is 1
        raise InputError(
            f"The key doesn't match the columns: there is none for {listing(missing, 6)}. "
            f"The columns are {listing(map(quote, sheet.names))}."
        )
    if repeated := [quote(written) for name, written in scored.items() if len(found[name]) > 1]:
        raise InputError(f"More than one column is named {listing(repeated)}. Rename one.")
    # A column named like the items, but for its number, is an item that the key forgot.
    shapes = {shape(name) for name in names} - set(names)
    extra = [at[0] for name, at in found.items() if name not in names and shape(name) in shapes]
    if extra := [place for place in extra if any(sheet.texts(place, sheet.sample(SAMPLED_ROWS)))]:
        raise InputError(
            "The key doesn't match the columns: it has no answer for "
            f"{listing((quote(sheet.names[p]) for p in extra), 6)}. Add the item to the key, as "
            "void if it shouldn't count."
        )
    return {name: found[name][0] for name in names if name in found}


def _in_order(sheet: Sheet, names: list[str]) -> dict[str, int] | None:
    """For items that are only numbered: the one run of as many columns of answers."""
    if [re.findall(r"[1-9]\d*", name)[-1:] for name in names] != [
        [str(i + 1)] for i in range(len(names))
    ]:
        return None
    sample, families = sheet.sample(SAMPLED_ROWS), defaultdict(list)
    cells = [
        [cell for cell in sheet.texts(place, sample) if cell] for place in range(len(sheet.names))
    ]
    is_answers = [
        sum(map(is_choice, each)) > len(each) / 2 and len(set(each)) < 40 for each in cells
    ]
    for place, name in enumerate(sheet.names):
        families[shape(name)].append(place)
    runs = [[place for place in range(len(cells)) if is_answers[place]]]
    for family in families.values():
        if not any(cells[place] for place in family[len(names) :]):
            runs.append(family[: len(names)])
    runs = [run for run in runs if len(run) == len(names) > 1]
    if (
        len(set(map(tuple, runs))) > 1
    ):  # beside the answers, an export can have each item's key and its points
        runs = [run for run in runs if any(len(set(cells[place])) > 1 for place in run)]
        runs = [
            run
            for run in runs
            if not all(plain(cell) in ("0", "1") for place in run for cell in cells[place])
        ]
    if len(set(map(tuple, runs))) != 1 or len(
        {tidy(sheet.names[place]) for place in runs[0]}
    ) < len(names):
        return None
    places = {sheet.names[place]: place for place in runs[0]}  # a pivot sorts Q10 before Q2
    return dict(zip(names, map(places.__getitem__, _by_number(list(places))), strict=True))


def _named(key: Key, sheet: Sheet, places: dict[str, int]) -> Key:
    def column(name: str) -> str:
        place = places.get(tidy(name))
        return (
            name if place is None or tidy(sheet.names[place]) == tidy(name) else sheet.names[place]
        )

    return replace(
        key, items=[replace(i, name=column(i.name), same_as=column(i.same_as)) for i in key.items]
    )


def _matched(keys: list[Key], originals: list[Key], options: ReadingOptions) -> list[Key]:
    """The original keys in the order of the corrected ones, once all agree with the options."""
    for key in keys:
        lengths = (len(key.items), key.exam.items)
        if "items" in options and whole(str(options["items"]), "--items", 1) not in lengths:
            raise InputError(
                f"The key has {lengths[0]} items, not {options['items']}. Complete the key, or "
                "leave --items out."
            )
        for item in key.scored if "choices" in options else ():
            if len(item.labels) != whole(str(options["choices"]), "--choices", 2):
                raise InputError(
                    f"The key gives {quote(item.name)} {len(item.labels)} choices, not "
                    f"{options['choices']}. Leave --choices out."
                )
    if keys[1:] or originals[1:]:
        by_version = {tidy(key.version): key for key in originals}
        if originals and by_version.keys() != {tidy(key.version) for key in keys}:
            raise InputError("--original-key and --key must have the same versions.")
        originals = [by_version[tidy(key.version)] for key in keys if originals]
    for key, original in zip(keys, originals, strict=False):
        now, before = ({tidy(item.name): item for item in each.items} for each in (key, original))
        for name in sorted(now.keys() | before.keys()):
            sizes = {len(each[name].labels) if name in each else -1 for each in (now, before)} - {0}
            if len(sizes) > 1 or -1 in sizes:
                raise InputError(
                    f"Item {quote((now | before)[name].name)} is missing from one key, or has "
                    "other choices there. Both keys need the same items; write void to drop one."
                )
    return originals


def _differences(keys: list[Key], places: dict[str, int], roster: Roster, row: int) -> str:
    """How a row that may be a key differs from the key that it is nearest to."""

    def differs(item: Item) -> bool:
        text = plain(roster.text(row, places[tidy(item.name)]))
        return text != plain(item.answer) and not (item.choices(text) or {0}) <= item.accepted

    names = min(([item.name for item in key.scored if differs(item)] for key in keys), key=len)
    return f", which differs from --key on {listing(names, 5)}" if names else ""


def _mark(
    roster: Roster,
    places: dict[str, int] | None,
    found: KeyFile,
    originals: list[Key],
    options: ReadingOptions,
) -> Sitting:
    sheet, keys = roster.sheet, found.keys
    if places is None:
        longest = max(keys, key=lambda key: len(key.items))
        sheet = split_strings(
            sheet, roster.scores[0], _by_number([item.name for item in longest.items])
        )
        places = {tidy(name): place for place, name in enumerate(sheet.names)}
    cells = AnswerCells(sheet, places, options)
    version, where = versions_of(roster, found, options)
    status = cells.statuses()
    status[(version < 0) & (status == Status.scored)] = Status.check_version
    if keys[1:] and "wrong-version" not in markers(options.get("accept", ())):
        doubted = in_doubt(version, keys, [_part(cells, key, None).right for key in keys])
        status[doubted & (status == Status.scored)] = Status.check_version
    parts = []
    for number, key in enumerate(keys):
        rows = np.flatnonzero(version.clip(min=0) == number)
        part = _part(cells, key, rows)
        cells.review(part.key or key, part.marks or [], rows, status[rows] == Status.scored)
        parts.append(
            replace(part, original=_part(cells, originals[number], rows)) if originals else part
        )
    account = _account(roster.sheet, parts, status, version, where, cells)
    return Sitting(
        roster,
        account,
        status,
        parts,
        lambda row: {
            name: sheet.columns[place][row].as_py().strip() for name, place in places.items()
        },
    )


def _by_number(names: list[str]) -> list[str]:
    """Items run from 1 up, in whatever order their rows or columns stand."""
    numbers = [re.findall(r"\d+", name) for name in names]
    if len(set(map(shape, names))) > 1 or any(len(each) != 1 for each in numbers):
        return names
    return sorted(names, key=lambda name: int(re.findall(r"\d+", name)[0]))


def _part(cells: AnswerCells, key: Key, rows: Integers | None) -> Part:
    """Mark some rows, or all of them, by one key."""
    rows = np.arange(len(cells.sheet)) if rows is None else rows
    key = replace(
        key,
        items=[cells.with_texts(item, rows) if item.kind == "text" else item for item in key.items],
    )
    return tally(key, [cells.marks(item, rows) for item in key.scored], rows)


def tally(key: Key, marks: list[Integers], rows: Integers) -> Part:
    right = np.zeros(len(rows), np.int16)
    blank = {guess: np.zeros(len(rows), np.int16) for guess, _ in key.exam.kinds}
    for item, column in zip(key.scored, marks, strict=True):
        for choice in item.right_marks:
            right += column == choice
        blank[item.guess] += column == BLANK
    return Part(rows, key.exam, right, list(blank.values()), key, marks)


def _account(
    sheet: Sheet,
    parts: list[Part],
    status: Integers,
    version: Integers,
    where: str,
    cells: AnswerCells,
) -> str:
    right = np.concatenate([part.right[status[part.rows] == Status.scored] for part in parts])
    source = f" from sheet {quote(sheet.title)}" if sheet.title else ""
    span = f": from {right.min()} to {right.max()} right" if len(right) else ""
    lengths = " or ".join(sorted({counted(part.exam.items, "item") for part in parts}))
    lines = [f"Read the answers to {lengths}{source}{span}."]
    if parts[1:]:
        sizes = (
            f"{p.key.version} ({(version == i).sum():,})" for i, p in enumerate(parts) if p.key
        )
        lines.append(f"Versions in {where}: {', '.join(sizes)}.")
    notable: dict[str, list[str]] = defaultdict(list, {"Void": []})
    for part in parts:
        key = part.key or Key(sheet.origin, [])
        marks = dict(zip((item.name for item in key.scored), part.marks or [], strict=True))
        for item in key.items:
            name = quote(item.name) + (f" in {key.version}" if parts[1:] else "")
            if not item.accepted:
                notable["Void"].append(name)
            elif item.kind == "all" or item.own_guess:
                notable["Chance of a right guess"].append(f"{item.guess} for {name}")
            elif len(item.accepted) > 1:
                notable["Scored as having fewer choices"].append(name)
            if item.accepted and len(part.rows) and not marks[item.name].any():
                notable["Answered by nobody"].append(name)
    lines += [f"{note}: {listing(names)}." for note, names in notable.items() if names]
    doubted = status == Status.check_version
    if len(rows := sheet.rows[doubted & (version < 0)]):
        lines.append(
            f"No score for row {listing(map(str, rows), 8)}: no version of the key is marked. "
            "Fill it in."
        )
    if len(rows := sheet.rows[doubted & (version >= 0)]):
        lines.append(
            f"No score for row {listing(map(str, rows), 8)}: the answers fit another version's "
            "key, not the one marked. Correct the version, or score it as marked with --accept "
            "wrong-version."
        )
    return " ".join([*lines, *cells.notes()])
