"""A report's advice to the board: the items to look at, and what changing them would do.

It names no option. What to type is in the report's account, for the terminal and the record.
"""

from collections.abc import Iterator
from fractions import Fraction

from knownscore.analysis.figures import (
    TINY,
    Concern,
    Effect,
    Effects,
    ItemFigures,
    Reason,
    SuspectVersion,
    has_key,
    number_right,
)
from knownscore.errors import and_list, counted, listing
from knownscore.pages import wording
from knownscore.pages.findings import Style, lucky_correlation, who_is_close
from knownscore.render.document import Block, Bullets, Heading, Text
from knownscore.scoring.correction import key_origins
from knownscore.scoring.scores import Scores

SMALL_CLASS = 100  # In a smaller one, the checks often miss a wrong key.
MANY_CLOSE = Fraction(1, 5)  # of the verdicts
MOST_UNCHECKED = 3  # items that are named


def what_to_do(style: Style, scores: Scores) -> Iterator[Block]:
    concerns = style.data["look_first"]
    items = {item["item"]: item for item in style.data["items"]}
    tasks = [_concern(style, concern, items[concern["item"]]) for concern in concerns]
    if together := style.data["all_listed"]:
        tasks += _together(style, together)
    tasks += _close_verdicts(style)
    yield Heading("What to do")
    if tasks:
        yield Bullets(tasks)
    notes = [*_all_clear(style), *_unchecked(style), *_how_to_correct(style, scores)]
    if notes:
        is_all_well = not tasks and _are_keys_checked(style)
        yield Text(wording.visible(" ".join(notes)), "Nothing." if is_all_well else "")


def _concern(style: Style, concern: Concern, item: ItemFigures) -> Text:
    """Why an item needs a look, and what changing it alone would do."""
    name, names = item["item"], [f"{own} in version {v}" for v, own in item["versions"].items()]
    if names:
        name = f"{names[0]} ({', '.join(names[1:])})" if len(names) > 1 else names[0]
    new_key = item["suggested_key"] or " and ".join(
        f"{each['suggested_key']} in version {each['version']}"
        for each in item["suspect_versions"]
        if each["suggested_key"]
    )
    text = wording.sentences(
        _why(item, concern["reason"]),
        _effect(style, f"Keying it {new_key}", concern["with_suggested"]),
        _effect(style, "Dropping it", concern["without"]),
    )
    return Text(
        wording.visible(text), wording.visible(name if name.endswith(("?", ".")) else f"{name}.")
    )


def _together(style: Style, together: Effects) -> list[Text]:
    """What changing all the listed items would do. Two can move the pass mark where one doesn't."""
    concerns = style.data["look_first"]
    if len(concerns) < 2:
        return []
    rekeyed = sum(concern["with_suggested"] is not None for concern in concerns)
    mending = f"Taking the suggested key{'s' if rekeyed > 1 else ''}"
    if rest := len(concerns) - rekeyed:
        mending += f" and dropping the other {'item' if rest == 1 else counted(rest, 'item')}"
    dropping = "Dropping both" if len(concerns) == 2 else f"Dropping all {len(concerns):,}"
    text = wording.sentences(
        _effect(style, mending, together["with_suggested"]),
        _effect(style, dropping, together["without"]),
    )
    return [Text(text, "Together.")] if text else []


def _effect(style: Style, change: str, effect: Effect | None) -> str | None:
    if effect is None:
        return None
    gain, lose = effect["gain"], effect["lose"]
    results = [f"pass {f'{gain:,} more' if gain else 'nobody else'}"]
    if (mark := effect["pass_mark"]) is not None:
        stays = mark == style.data["settings"]["pass_mark"]
        verb = "leave the pass mark at" if stays else "move the pass mark to"
        results.insert(0, f"{verb} {mark} of {effect['n_items']}")
    if not lose:
        return f"{change} would {', '.join(results)}, and fail nobody."
    passing = f"{change} would {', and '.join(results)}"
    unless = ", unless the present key still counts too" if has_key(style.data["items"]) else ""
    return f"{passing}. It would fail {lose:,} who {'passes' if lose == 1 else 'pass'} now{unless}."


def _why(item: ItemFigures, reason: Reason) -> str:
    key, right, share = item["key"], number_right(item), wording.percent(item["share_right"])
    if reason == "suspect_key":
        rival = item["suggested_key"]
        return (
            f"It is keyed {key}, but the abler examinees prefer {rival}. In all, "
            f"{item['chose_suggested']:,} chose {rival} and {right:,} the key. Check the key."
        )
    if reason == "suspect_version":
        return " ".join(_in_version(item, each) for each in item["suspect_versions"])
    if reason == "outvoted":
        rival = item["dominant_wrong"] or ""
        return (
            f"{item['counts'][rival]:,} chose {rival}, and only {right:,} the key, {key}. Check "
            f"whether {rival} is right, or a trap."
        )
    if reason == "unanswered":
        return "Nobody answered it. Check that it was on the paper."
    if reason == "nobody_right":
        return "Nobody had it right. Check its key and its wording."
    if reason == "below_chance":
        return f"Only {share} had it right, fewer than guessing would give. Check its wording."
    how = "worse" if (item["item_total_correlation"] or 0) < 0 else "hardly better"
    return (
        f"Those who had it right ({share}) did {how} than the others on the rest of the test. "
        "Check its wording."
    )


def _in_version(item: ItemFigures, own: SuspectVersion) -> str:
    share = wording.percent(Fraction(own["right"], own["examinees"]))
    elsewhere = Fraction(number_right(item) - own["right"], item["examinees"] - own["examinees"])
    text = f"In version {own['version']}, {share} had it right; elsewhere, "
    text += f"{wording.percent(elsewhere)}."
    if rival := own["suggested_key"]:
        text += f" Its abler examinees prefer {rival}."
    elif (own["item_total_correlation"] or 0) < 0:
        text += " Those in that version who had it right did worse on the rest of the test."
    return f"{text} Check that version’s key, {own['key']}, against its paper."


def _close_verdicts(style: Style) -> Iterator[Text]:
    border = style.data["borderline"]
    if border and (near := border["near"]) and near >= MANY_CLOSE * style.size:
        longer = (
            "A longer test would decide more surely." if border["is_long_enough"] is False else ""
        )
        lead = f"Weigh other evidence for the {counted(near, 'close verdict')}."
        yield Text(wording.sentences(f"They are {who_is_close(style, border)}.", longer), lead)


def _are_keys_checked(style: Style) -> bool:
    items = style.data["items"]
    return bool(items) and all(item["key_checked"] for item in items)


def _all_clear(style: Style) -> Iterator[str]:
    """That no item is listed, where the checks could run."""
    if style.data["look_first"] or not style.data["items"] or style.size < TINY:
        return
    if _are_keys_checked(style):
        yield "No item needs changing, and none has a doubtful key."
    else:
        yield "No item stands out."
    yield from lucky_correlation(style)
    if style.size < SMALL_CLASS:
        yield "A class this small can hide a fault."


def _unchecked(style: Style) -> Iterator[str]:
    """What the file couldn't show."""
    items = style.data["items"]
    if not items:
        yield "Totals can’t show a faulty item. To check the items, give the answers and the key."
    elif not has_key(items):
        yield "Marks can’t show a wrong key. To check it, give the answers and the key."
    elif style.size < TINY:
        yield "There are too few examinees to check the items."
    elif names := [item["item"] for item in items if not item["key_checked"]]:
        yield (
            f"The key wasn’t checked for {listing(names, MOST_UNCHECKED)}: too few examinees sat "
            "that version, or there are too many ways to answer."
        )


def _how_to_correct(style: Style, scores: Scores) -> Iterator[str]:
    """The way in which nobody loses, which the counts of analysis/changes.py assume."""
    items = style.data["items"]
    if not has_key(items) or not any(each["without"] for each in style.data["look_first"]):
        return
    if len(scores.sitting.parts) > 1 and not any(item["versions"] for item in items):
        yield "Each count is for that version alone, but a correction belongs in every version."
    earlier = scores.correction["keys"] if scores.correction else []
    keeping = "let the present key still count too"
    if earlier:
        keeping = "add the present key to the earlier ones"
    yield f"To change an item, correct a copy of the key, and {keeping}."
    present = key_origins(scores.sitting)[0]
    keys = and_list([*earlier, present.name if present.is_file else "the present key"], "or")
    yield f"Nobody then has a lower result than under {keys}."
