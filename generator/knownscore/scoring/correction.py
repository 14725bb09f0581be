"""What correcting a key changed, and for how many."""

from collections.abc import Callable, Iterable, Iterator
from typing import NotRequired, TypedDict

import numpy as np

from knownscore.errors import and_list, counted
from knownscore.files.read_file import Origin
from knownscore.reading.cells import Integers, tidy
from knownscore.reading.key import alternatives
from knownscore.reading.sitting import Sitting
from knownscore.scoring.cases import Cases

MOST_TOLD = 6  # changes that are spelled out


class Change(TypedDict):
    item: str
    original: str  # the first earlier answer that isn't the present one
    earlier: list[str]  # the answer in each earlier key
    key: str
    version: NotRequired[str]  # if there are several. `item` then ends with it, as in "Q2 in A"
    same_as: NotRequired[str]  # if it follows an item of the first version


class WholeEffect(TypedDict):
    """Each examinee's best under all the keys, against their result under the first alone."""

    passed_before: int
    newly_passed: int
    grades_rose: int | None


class Correction(TypedDict):
    """Each count sets the present key against the examinee's best under the earlier ones."""

    keys: list[str]  # what to call each earlier key
    items: list[Change]
    more_right: int
    fewer_right: int
    most_gained: int  # right answers, by any one examinee
    most_lost: int
    newly_passed: int
    passed_by_original: int
    grades_rose: int | None
    grades_kept: int | None  # by an earlier key, where the present one gives a worse grade
    since_first: WholeEffect


def correction_of(
    sitting: Sitting, by_key: list[Cases], best_of_each: Callable[[Integers], Integers]
) -> Correction:
    """Count who gained and who kept a result. The present key comes first in `by_key`."""

    def of_people(values: Iterable[Integers]) -> Integers:
        return np.array(list(map(best_of_each, values)))

    rights = of_people(each.of_examinees("n_correct", int) for each in by_key)
    verdicts = of_people(each.of_examinees("passed", int) for each in by_key)
    merits = of_people(each.merits for each in by_key)
    right, passes, grades = (each[0] - each[1:].max(axis=0) for each in (rights, verdicts, merits))
    has_grades = "grade" in by_key[0].columns["doubles"]
    return {
        "keys": _key_names(key_origins(sitting)),
        "items": list(_changes(sitting)),
        "more_right": int((right > 0).sum()),
        "fewer_right": int((right < 0).sum()),
        "most_gained": int(right.max(initial=0)),
        "most_lost": -int(right.min(initial=0)),
        "newly_passed": int((passes > 0).sum()),
        "passed_by_original": int((passes < 0).sum()),
        "grades_rose": int((grades > 0).sum()) if has_grades else None,
        "grades_kept": int((grades < 0).sum()) if has_grades else None,
        "since_first": {
            "passed_before": int(verdicts[1].sum()),
            "newly_passed": int((verdicts.max(axis=0) > verdicts[1]).sum()),
            "grades_rose": int((merits.max(axis=0) > merits[1]).sum()) if has_grades else None,
        },
    }


def key_origins(sitting: Sitting) -> list[Origin]:
    """Where the present key came from, and then each earlier one."""
    part = sitting.parts[0]
    return [each.key.origin for each in (part, *part.originals) if each.key]


def earlier_labels(count: int) -> list[str]:
    """What the sheets and the record call the earlier keys."""
    if count == 1:
        return ["the original key"]
    return [f"earlier key {number}" for number in range(1, count + 1)]


def _key_names(origins: list[Origin]) -> list[str]:
    """Each earlier key's file name, or its label where a name wouldn't tell it from the others."""
    names, earlier = [each.name for each in origins], origins[1:]
    return [
        each.name if each.is_file and names.count(each.name) == 1 else label
        for each, label in zip(earlier, earlier_labels(len(earlier)), strict=True)
    ]


def _changes(sitting: Sitting) -> Iterator[Change]:
    for part in sitting.parts:
        assert part.key, "an earlier key needs a present one"
        answers = [
            {tidy(item.name): item.answer or "void" for item in original.key.items}
            for original in part.originals
            if original.key
        ]
        for item in part.key.items:
            earlier, new = [each[tidy(item.name)] for each in answers], item.answer or "void"
            if others := [old for old in earlier if old != new]:
                change = Change(item=item.name, original=others[0], earlier=earlier, key=new)
                if len(sitting.parts) > 1:
                    change["item"] += f" in {part.key.version}"
                    change["version"] = part.key.version
                if item.same_as and (item.order or not item.accepted):
                    change["same_as"] = item.same_as
                yield change


def correction_text(found: Correction) -> str:
    """The whole story, for the summary and the board: the changes, and what they did."""
    return " ".join([*_items_told(found, with_answers=True), *_effects(found)])


def correction_notice(found: Correction, *, with_effects: bool) -> str:
    """The changes, for the top of a list. It gives no answer away, as a list may be pinned up."""
    best = "better" if len(found["keys"]) == 1 else "best"
    told = [*_items_told(found, with_answers=False), f"Everyone keeps the {best} of their results."]
    if with_effects and len(found["keys"]) > 1:
        told += _gains_by_several(found)
    return " ".join([*told, _nobody_lost(found)] if with_effects else told)


def changes_in(found: Correction, version: str) -> str:
    """The changes to one version, for its sheets. They give no answer away."""
    own = [each for each in found["items"] if each.get("version", version) == version]
    return " ".join(_first_few([_change_told(_spoken(_own_name(c)), c, False) for c in own]))


def _first_few(sentences: list[str]) -> Iterator[str]:
    yield from sentences[:MOST_TOLD]
    if len(sentences) > MOST_TOLD:
        yield f"{counted(len(sentences) - MOST_TOLD, 'more item')} changed."


def _spoken(name: str) -> str:
    """An item's name for a sentence. A question's own text needs quotation marks."""
    if len(name.split()) > 2 or name.endswith(("?", ".", ":")):
        return f"“{name}”"
    return f"Item {name}" if name[:1].isdecimal() else name


def _items_told(found: Correction, *, with_answers: bool) -> Iterator[str]:
    if not found["items"]:
        yield "The corrected key has the same answers as before."
    # An item that follows one of the first version's is that same item, and is told once.
    changes = [each for each in found["items"] if "same_as" not in each] or found["items"]
    yield from _first_few(
        [_change_told(_in_every_version(c, found["items"]), c, with_answers) for c in changes]
    )


def _own_name(change: Change) -> str:
    return (
        change["item"].removesuffix(f" in {change['version']}")
        if "version" in change
        else change["item"]
    )


def _in_every_version(change: Change, changes: list[Change]) -> str:
    """An item's name, and its names in the versions that follow it."""
    name = _own_name(change)
    followers = [each for each in changes if each.get("same_as") == name and each is not change]
    name = _spoken(name)
    if "version" not in change:
        return name
    others = ", ".join(f"{_own_name(each)} in version {each['version']}" for each in followers)
    is_first = change["version"] == changes[0]["version"]
    return f"{name} in version {change['version']}" + (
        f" ({others})" if others and is_first else ""
    )


def _change_told(name: str, change: Change, with_answers: bool) -> str:
    if change["key"] == "void":
        return f"{name} was dropped."
    if not with_answers:
        return f"The answer to {name} was changed."
    accepted = alternatives(change["key"])
    before = dict.fromkeys(each for old in change["earlier"] for each in alternatives(old))
    verb = "counts again, and accepts" if "void" in before else "now accepts"
    refused = " or ".join(each for each in before if each not in (*accepted, "void"))
    return f"{name} {verb} {' or '.join(accepted)}" + (f", not {refused}." if refused else ".")


def _effects(found: Correction) -> Iterator[str]:
    is_one = len(found["keys"]) == 1
    yield from _gains_by_one(found) if is_one else _gains_by_several(found)
    only = f"only by {'the original' if is_one else 'an earlier'} key"
    if count := found["passed_by_original"]:
        yield f"{_examinees(count, 'passes', 'pass')} {only}."
    if count := found["grades_kept"] or 0:
        yield f"{_examinees(count, 'keeps', 'keep')} an earlier grade."
    yield _nobody_lost(found)


def _gains_by_one(found: Correction) -> Iterator[str]:
    if count := found["more_right"]:
        more = "one right answer more" if found["most_gained"] == 1 else "more right answers"
        yield f"{_examinees(count, 'has', 'have')} {more}."
    if count := found["fewer_right"]:
        fewer = "one right answer fewer" if found["most_lost"] == 1 else "fewer right answers"
        keep = "keeps" if count == 1 else "keep"
        yield (
            f"{_examinees(count, 'has', 'have')} {fewer}, and {keep} their earlier result if it "
            "was better."
        )
    if count := found["newly_passed"]:
        yield f"{counted(count, 'examinee')} gained a pass."
    if count := found["grades_rose"] or 0:
        yield f"{counted(count, 'grade')} rose."


def _gains_by_several(found: Correction) -> Iterator[str]:
    """The whole effect first, since that is what a board records, and then the last step's."""
    whole = found["since_first"]
    before, gained = whole["passed_before"], whole["newly_passed"]
    overall, last = "nobody gained a pass", "gave no pass"
    if gained:
        overall = f"{counted(gained, 'examinee')} gained a pass ({before:,} to {before + gained:,})"
        last = f"gave {found['newly_passed'] or 'none'} of those passes"
    if whole["grades_rose"] is not None:
        overall += f" and {counted(whole['grades_rose'], 'grade')} rose"
        last += f", and raised {counted(found['grades_rose'] or 0, 'grade')}"
    yield f"Since the first key ({found['keys'][0]}), {overall}."
    if gained or whole["grades_rose"]:
        yield f"The last correction {last}."


def _nobody_lost(found: Correction) -> str:
    return f"Nobody has a lower result than under {and_list(found['keys'], 'or')}."


def _examinees(count: int, singular: str, plural: str) -> str:
    return f"{counted(count, 'examinee')} {singular if count == 1 else plural}"
