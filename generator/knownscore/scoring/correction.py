"""What correcting a key changed, and for how many."""

from typing import TypedDict

from knownscore.errors import counted, listing
from knownscore.reading.cells import tidy
from knownscore.reading.sitting import Sitting
from knownscore.scoring.cases import Cases


class Correction(TypedDict):
    items: list[dict[str, str]]  # each with its `item`, `original` and `key`
    more_right: int
    fewer_right: int
    newly_passed: int
    passed_by_original: int


def correction_of(sitting: Sitting, now: Cases, before: Cases) -> Correction:
    items = []
    for part in sitting.parts:
        if not (part.key and part.original and part.original.key):
            continue
        originals = {tidy(item.name): item.answer or "void" for item in part.original.key.items}
        for item in part.key.items:
            old, new = originals[tidy(item.name)], item.answer or "void"
            if old != new:
                name = f"{item.name} in {part.key.version}" if sitting.parts[1:] else item.name
                items.append({"item": name, "original": old, "key": new})
    gain = now.of_examinees("n_correct", int) - before.of_examinees("n_correct", int)
    passes, passed = now.of_examinees("passed", bool), before.of_examinees("passed", bool)
    return {
        "items": items,
        "more_right": int((gain > 0).sum()),
        "fewer_right": int((gain < 0).sum()),
        "newly_passed": int((passes & ~passed).sum()),
        "passed_by_original": int((passed & ~passes).sum()),
    }


def item_name(name: str) -> str:
    """For a sentence, where a bare number would read as a count."""
    return f"item {name}" if name.isdecimal() else name


def correction_text(found: Correction) -> str:
    if not found["items"]:
        return "The corrected key is the same as the original one."
    changes = listing(
        (f"{each['item']} from {each['original']} to {each['key']}" for each in found["items"]), 6
    )
    return (
        f"The key changed for {changes}. That gave {counted(found['more_right'], 'examinee')} "
        f"more right and {found['fewer_right']:,} fewer. Passing only by the corrected key: "
        f"{found['newly_passed']:,}. Keeping a pass by the original key: "
        f"{found['passed_by_original']:,}."
    )
