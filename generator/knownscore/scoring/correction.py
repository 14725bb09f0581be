"""What correcting a key changed, and for how many."""

from typing import TypedDict

from knownscore.errors import counted
from knownscore.reading.cells import tidy
from knownscore.reading.sitting import Sitting
from knownscore.scoring.cases import Cases

MOST_TOLD = 6  # changes that are spelled out


class Correction(TypedDict):
    items: list[dict[str, str]]  # `item`, `original`, `key`, and `same_as` if it follows one
    more_right: int
    fewer_right: int
    newly_passed: int
    passed_by_original: int
    grades_rose: int | None
    grades_kept: int | None  # by the original key, where the corrected one gives a worse grade


def correction_of(sitting: Sitting, now: Cases, earlier: list[Cases]) -> Correction:
    before = earlier[-1]
    items = []
    for part in sitting.parts:
        if not (part.key and (original := part.originals[-1].key)):
            continue
        originals = {tidy(item.name): item.answer or "void" for item in original.items}
        for item in part.key.items:
            old, new = originals[tidy(item.name)], item.answer or "void"
            if old != new:
                name = f"{item.name} in {part.key.version}" if len(sitting.parts) > 1 else item.name
                change = {"item": name, "original": old, "key": new}
                if item.same_as and (item.order or not item.accepted):
                    change["same_as"] = item.same_as
                items.append(change)
    gain = now.of_examinees("n_correct", int) - before.of_examinees("n_correct", int)
    passes, passed = now.of_examinees("passed", bool), before.of_examinees("passed", bool)
    has_grades = "grade" in now.columns["doubles"]
    return {
        "items": items,
        "more_right": int((gain > 0).sum()),
        "fewer_right": int((gain < 0).sum()),
        "newly_passed": int((passes & ~passed).sum()),
        "passed_by_original": int((passed & ~passes).sum()),
        "grades_rose": int((now.merits > before.merits).sum()) if has_grades else None,
        "grades_kept": int((now.merits < before.merits).sum()) if has_grades else None,
    }


def correction_text(found: Correction) -> str:
    # An item that follows one of the first version's is that same item, and is told once.
    changes = [each for each in found["items"] if "same_as" not in each] or found["items"]
    told = [_change(each["item"], each["original"], each["key"]) for each in changes[:MOST_TOLD]]
    if len(changes) > MOST_TOLD:
        told.append(f"{counted(len(changes) - MOST_TOLD, 'more item')} changed.")
    if len(changes) < len(found["items"]):
        told.append("The other versions follow.")
    told = told or ["The corrected key has the same answers as the original one."]
    if found["more_right"] or found["fewer_right"]:
        told.append(
            f"That gave {counted(found['more_right'], 'examinee')} more right and "
            f"{found['fewer_right']:,} fewer."
        )
    if found["newly_passed"]:
        told.append(f"{counted(found['newly_passed'], 'examinee')} gained a pass.")
    kept = found["passed_by_original"]
    told.append(
        f"Nobody lost a pass: {kept:,} kept theirs by the original key."
        if kept
        else "Nobody lost a pass."
    )
    if (rose := found["grades_rose"]) is not None:
        told.append(
            f"Nobody’s grade fell: {rose:,} rose, and {found['grades_kept']:,} kept theirs by the "
            "original key."
        )
    return " ".join(told)


def _change(item: str, old: str, new: str) -> str:
    name = f"Item {item}" if item[:1].isdecimal() else item
    if new == "void":
        return f"{name} was dropped."
    accepted = new.split("|")
    if old == "void":
        return f"{name} counts again, and accepts {' or '.join(accepted)}."
    refused = " or ".join(each for each in old.split("|") if each not in accepted)
    return f"{name} now accepts {' or '.join(accepted)}" + (f", not {refused}." if refused else ".")
