"""What a result needs beside it to be defended a year later."""

from collections import Counter, defaultdict
from fractions import Fraction
from math import ceil

from knownscore.errors import and_list, counted
from knownscore.model.columns import Scorer
from knownscore.model.exam import Exam
from knownscore.model.passing import PassMarks, pass_mark
from knownscore.model.settings import Settings
from knownscore.pages import wording
from knownscore.reading.key import Item, Key
from knownscore.render.document import Text
from knownscore.scoring.correction import earlier_labels
from knownscore.scoring.record import Record
from knownscore.scoring.scores import Scores
from knownscore.version import CITATION, VERSION

Fact = tuple[str, str]
MADE_BY = ("Made by", f"knownscore {VERSION}, after {CITATION}")
MOST_MARKS = 8  # that are listed for a class that sat tests of many lengths
MOST_NAMED, LONGEST_ITEM_NAME = 3, 12  # past these, a test's name counts its unusual items


def settings_facts(settings: Settings, test: Scorer | None) -> list[Fact]:
    """The settings, for the record. `test` is the one that everybody sat, if there is one."""
    facts, marks = [], test.pass_marks if test else None
    if marks:
        facts.append(("Standard", wording.standard_name(settings, marks.standard)))
    if settings.has_verdicts:
        at_the_line = _at_the_line(marks) if marks else None
        facts.append(("Pass rule", wording.sentences(wording.rule(settings), at_the_line)))
    if settings.grades:
        facts.append(("Grading", wording.grading(settings)))
    return [
        *facts,
        ("Prior", settings.prior.spec),
        ("Interval", f"{wording.level(settings)}. {wording.LUCK}"),
        ("Rounding", wording.rounding(settings)),
    ]


def _at_the_line(marks: PassMarks) -> str:
    luck = (
        f"Someone who knows exactly {ceil(marks.standard)} and guesses the rest passes "
        f"{wording.percent(marks.chance, 1)} of the time."
    )
    return wording.sentences(None if marks.mark is None else luck, wording.other_marks(marks))


def class_facts(scores: Scores) -> list[Fact]:
    test = scores.tests[0] if len(scores.tests) == 1 else None
    facts = [("Test", class_test(scores)), *settings_facts(scores.settings, test)]
    if scores.blanks:
        facts.append(("Blanks", wording.BLANKS[scores.blanks]))
    if scores.originals:
        facts.append(("Corrected key", "The best result counts, by this key or an earlier one."))
    return facts


def verdict_notes(scores: Scores) -> list[Text]:
    """The pass mark with its reason, and then the grades."""
    if not scores.settings.has_verdicts:
        return []
    first = wording.passing(scores.tests[0])
    lead, text = first.lead, first.text
    if len(scores.tests) > 1:
        lead, text = _mark_of_each_test(scores), f"Take the first of these. {text}"
    if scores.blanks == "skip":
        text += f" {wording.OWN_MARKS}"
    grades = wording.grades(scores.settings)
    return [Text(text, lead), Text(grades)] if grades else [Text(text, lead)]


def under_the_standard(scores: Scores) -> str:
    """Why a paper passes with a score under the standard, if one in this class does."""
    shown = scores.cases.columns["shown"]
    if scores.settings.standard is None:
        return ""
    for known, standard, passed in zip(
        shown["known"], shown["standard"], shown["passed"], strict=True
    ):
        if passed and Fraction(known) < Fraction(standard):
            return f"{wording.BY_NUMBER_RIGHT.removesuffix('.')}, as {known} known does here."
    return ""


def earlier_pass_marks(scores: Scores) -> str:
    """`Key 1 (key.csv) had the pass mark 20 of 31.`, for each earlier key."""
    assert scores.correction, "there are earlier keys"
    told = []
    for number, (name, cases) in enumerate(
        zip(scores.correction["keys"], scores.originals, strict=True), 1
    ):
        marks = and_list(list(dict.fromkeys(map(_mark_of, cases.scorers))), "or")
        told.append(f"Key {number} ({name}) had the pass mark {marks}.")
    return " ".join(told)


def _mark_of(test: Scorer) -> str:
    mark = pass_mark(test.posterior, test.standard or Fraction())
    return f"{'none' if mark is None else mark} of {test.exam.items}"


def _mark_of_each_test(scores: Scores) -> str:
    marks = map(_mark_of, scores.tests[:MOST_MARKS])
    more = ", and others" if len(scores.tests) > MOST_MARKS else ""
    return f"Pass marks: {', '.join(marks)}{more}."


def class_test(scores: Scores) -> str:
    parts = scores.sitting.parts
    # Versions number their items differently, so with several, an item's name would mislead.
    names = {keyed_name(part.exam, part.key, by_name=len(parts) == 1) for part in parts}
    if len(names) == 1:
        return names.pop()
    lengths = sorted({part.exam.items for part in parts})
    name = f"Tests of {lengths[0]}{f' to {lengths[-1]}' if len(lengths) > 1 else ''} items"
    kinds = {kind for part in parts for kind in _kinds(part.exam, part.key)}
    return f"{name} with {kinds.pop()}" if len(kinds) == 1 else name


def keyed_name(exam: Exam, key: Key | None, *, by_name: bool = True) -> str:
    """A test's name, from its key: the chance of a guess doesn't tell the number of choices."""
    items, remarks = _keyed_items(key), defaultdict(list)
    for item in items:
        if remark := _remark(item):
            remarks[remark].append(item.name)
    clauses = [wording.items_of(_kinds(exam, key))]
    for (singular, plural), names in remarks.items():
        subject = counted(len(names), "item")
        if by_name and len(names) <= MOST_NAMED and max(map(len, names)) <= LONGEST_ITEM_NAME:
            subject = and_list([f"item {n}" if n.isdecimal() else n for n in names])
        clauses.append(f"{subject} {singular if len(names) == 1 else plural}")
    return wording.visible("; ".join(clauses))


def _keyed_items(key: Key | None) -> list[Item]:
    """The items whose choices the key states. The key that we make for marks states none."""
    return [item for item in key.scored if item.kind != "marked"] if key else []


def _kinds(exam: Exam, key: Key | None) -> dict[str, int]:
    choices = Counter(sorted(len(item.labels) for item in _keyed_items(key)))
    from_key = {f"{each} choices": count for each, count in choices.items()}
    return from_key or wording.kinds_of(exam)


def _remark(item: Item) -> tuple[str, str] | None:
    """What sets an item apart from one with a single right choice, said of one and of several."""
    if item.kind == "all":
        return "is select-all", "are select-all"
    if len(item.accepted) > 1:
        answers = "two answers" if len(item.accepted) == 2 else "several answers"
        return f"accepts {answers}", f"accept {answers}"
    if item.guess != Fraction(1, len(item.labels)):
        return "has its own chance of guessing", "have their own chances of guessing"
    return None


def source_facts(record: Record, account: list[str], extension: str) -> list[Fact]:
    """What was read, the command that reads it again, and each input's name and hash."""
    facts = [("What was read", " ".join(account))] if account else []
    facts.append(("Command", record.command_line(extension)))
    earlier = [role for role in record.origins if role.startswith("original_key")]
    labels = dict(zip(earlier, earlier_labels(len(earlier)), strict=True))
    for role, origin in record.origins.items():
        called = record.file_names[role]
        name = origin.name if called == origin.name else f"{origin.name} ({called} in the command)"
        digest = f", SHA-256 {origin.sha256}" if origin.sha256 else ""
        facts.append((labels.get(role, role).removeprefix("the ").capitalize(), name + digest))
    facts.append(("Fingerprint", f"{record.fingerprint}, as on each examinee’s sheet"))
    return [*((name, wording.visible(text)) for name, text in facts), MADE_BY]
