"""An answer key: what each entry means. key_shapes.py finds the entries in a file."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from string import ascii_uppercase
from typing import Literal, NamedTuple

from knownscore.errors import InputError, listing, quote
from knownscore.files.read_file import Origin
from knownscore.model.exam import Exam, parse_guess
from knownscore.model.numbers import whole
from knownscore.reading.cells import plain, tidy

PLAIN_FORM = "A key has the columns item,key,choices, and a row such as Q1,B,4 for each item."
MOST_CHOICES = 26
MOST_COMBINED = 6  # choices whose combinations all have a number under DOUBLE
_PAIRS = (({"t", "true", "v", "w"}, {"f", "false"}), ({"y", "yes"}, {"n", "no"}))
_SYMBOL = re.compile(r"[^\W\d]{1,3}|\S+[A-Z]\S*")  # Aa, CO or mRNA
GENOTYPE = re.compile(r"(([^\W\d])\2)+", re.I)  # aabb
# In text, a bar separates right answers, unless it has a space on each side or a \ before it.
_EITHER = re.compile(r"(?<![ \\])\||(?<= )\|(?! )")

# What a mark can be besides a choice, counted from 1. A person's status is stored negated.
BLANK, DOUBLE, STRAY = 0, 98, 99
RIGHT, WRONG = 1, 2  # for an item whose choices aren't told apart


class Entry(NamedTuple):
    """One item as a key's file has it."""

    row: int
    item: str
    key: str
    choices: str = ""
    version: str = ""
    same_as: str = ""
    order: str = ""
    guess: str = ""


@dataclass(frozen=True)
class Item:
    name: str
    labels: tuple[str, ...] = ()  # the choices, in the key's own style
    accepted: frozenset[int] = frozenset()  # choices count from 1; a void item accepts none
    # One choice, exactly all those accepted, a choice by its text, or already marked.
    kind: Literal["one", "all", "text", "marked"] = "one"
    own_guess: Fraction | None = None
    same_as: str = ""  # an item of the first version
    order: tuple[int, ...] = ()  # that item's choice for each of ours, if known

    @property
    def guess(self) -> Fraction:
        if self.own_guess:
            return self.own_guess
        if self.kind == "all":
            return Fraction(1, 2 ** len(self.labels) - 1)
        return Fraction(len(self.accepted), len(self.labels))

    @cached_property
    def minds_case(self) -> bool:
        """Are Aa and AA different answers? Case is a slip in a word, but the point of a symbol."""
        shapes = (_SYMBOL, GENOTYPE) if self.kind == "text" else ()
        return any(shape.fullmatch(self.labels[0]) for shape in shapes)

    @property
    def tells_choices(self) -> bool:
        return self.kind in ("one", "text")

    @property
    def right_marks(self) -> frozenset[int]:
        return self.accepted if self.tells_choices else frozenset({self.mark_for(self.accepted)})

    @property
    def possible_marks(self) -> int:
        """How many different answers its marks tell apart; 0 if they are only right or wrong."""
        if self.kind == "all":
            return int(2 ** len(self.labels)) - 1 if len(self.labels) <= MOST_COMBINED else 0
        return len(self.labels) if self.tells_choices else 0

    def mark_for(self, chosen: frozenset[int]) -> int:
        """For select-all, a number for each combination."""
        if self.possible_marks:
            return sum(1 << choice - 1 for choice in chosen)
        return RIGHT if chosen == self.accepted else WRONG

    @property
    def answer(self) -> str:
        """The key, as a user would write it."""
        labels = (_EITHER.sub(r"\\|", self.labels[i - 1]) for i in sorted(self.accepted))
        return ("" if self.kind == "all" else "|").join(labels)

    @property
    def span(self) -> str:
        return f"{self.labels[0]} {'or' if len(self.labels) == 2 else 'to'} {self.labels[-1]}"

    def choice(self, text: str) -> int | None:
        """The choice that a plain text names. A is the first, however the key counts."""
        first = self.labels[0]
        for yes, no in _PAIRS:
            if first.lower() in yes:  # whether true is A, 1 or 0 differs between scanners
                return 1 if text in yes else 2 if text in no else None
        number = 0
        if re.fullmatch("[a-z]", text):
            number = ord(text) - ord("a") + 1
        elif re.fullmatch(r"\d{1,3}", text, re.A):
            number = int(text) + (1 if first == "0" else 0)
        return number if 0 < number <= len(self.labels) else None

    def choices(self, text: str) -> frozenset[int] | None:
        """The choices in a plain text such as `b`, `bd`, `b, d` or `[b|d]`."""
        pieces = re.findall(r"[^\s,;|/+&()\[\]{}]+", text)
        is_one_number = text.isdigit() and len(self.labels) >= 10
        if len(pieces) == 1 and not self.choice(pieces[0]) and not is_one_number:
            pieces = list(pieces[0])
        found = frozenset(self.choice(piece) or 0 for piece in pieces)
        return found if pieces and 0 not in found and len(found) == len(pieces) else None


@dataclass(frozen=True)
class Key:
    """The key to one version of a test."""

    origin: Origin
    items: list[Item]
    version: str = ""

    @cached_property
    def scored(self) -> list[Item]:
        return [item for item in self.items if item.accepted]

    @cached_property
    def exam(self) -> Exam:
        return Exam.of((item.guess, 1) for item in self.scored)


@lru_cache(maxsize=4096)
def is_choice(text: str) -> bool:
    """Could this be a key or an answer in letters or digits, whatever the number of choices?"""
    words = {"void", *(word for pair in _PAIRS for side in pair for word in side)}
    text = plain(text)
    return text in words or bool(
        re.fullmatch(
            r"[(\[]?([a-z]|\d\d?|[a-f]([ ,;|+]*[a-f])+|\d([ ,;|+]+\d)+|[a-z](\|[a-z])+)[)\]]?", text
        )
    )


def alternatives(answer: str) -> list[str]:
    """Each answer that a key such as `Paris|Lyon` accepts."""
    return [part.strip().replace("\\|", "|") for part in _EITHER.split(answer)]


class _Style(NamedTuple):
    """How a whole key writes its answers."""

    from_zero: bool
    has_text: bool
    is_in_words: bool  # most answers are, so a lone C is a vitamin and not the third choice


def parse_keys(entries: Sequence[Entry], origin: Origin, usual_choices: object) -> list[Key]:
    """A key for each version, in the order met."""
    # (c), c) and C. are how a choice is lettered. Only [C] is select-all with one mark.
    entries = [e._replace(key=re.sub(r"^\(?([A-Ha-h])[.)]$", r"\1", e.key)) for e in entries]
    entries = _with_choices(entries, str(usual_choices or ""))
    style = _style_of(entries)
    versions: dict[str, list[Entry]] = {}
    for entry in entries:
        versions.setdefault(tidy(entry.version), []).append(entry)
    keys: list[Key] = []
    for own in versions.values():
        first = {tidy(item.name): item for item in keys[0].items} if keys else {}
        keys.append(Key(origin, _parse_items(own, first, style), own[0].version))
    if not keys or not all(key.scored for key in keys):
        raise InputError("Every item is void, so there is nothing to score.")
    for key in keys:
        key.exam.check()
        followed = Counter(item.same_as for item in key.items if item.same_as)
        if twice := [name for name, count in followed.items() if count > 1]:
            raise InputError(
                f"In version {quote(key.version)}, two items are the same as "
                f"{listing(map(quote, twice), 3)}. Correct the column same_as."
            )
    return keys


def _with_choices(entries: list[Entry], usual: str) -> list[Entry]:
    """Give --choices to the items that have none, but two to those keyed true or false."""
    true_or_false = [e for e in entries if plain(e.key) in ("t", "f", "true", "false")]
    # One F could be a slip of the finger, and with six choices it is the sixth.
    is_sure = len(true_or_false) > 1 and usual in ("3", "4", "5")
    is_sure = is_sure and all(is_choice(entry.key) for entry in entries if entry.key)
    two = set(true_or_false if is_sure else ())
    return [
        entry._replace(choices=entry.choices or ("2" if entry in two else usual))
        for entry in entries
    ]


def _style_of(entries: list[Entry]) -> _Style:
    texts = [plain(entry.key) for entry in entries if entry.key]
    from_zero = any(re.fullmatch(r"(\d\|)*0(\|\d)*", text) for text in texts)
    # 12 is the text twelve, unless an item has that many choices. Select-all in digits is 1+2.
    counts = [int(count) for entry in entries for count in re.findall(r"\d{1,9}", entry.choices)]
    numbers = [int(text) for text in texts if text.isdecimal() and is_choice(text)]
    has_text = not all(map(is_choice, texts)) or max([0, *numbers]) > max([9, *counts])
    is_in_words = sum(not is_choice(text) for text in texts) > len(texts) / 2
    return _Style(from_zero, has_text, is_in_words)


def _parse_items(entries: list[Entry], first: dict[str, Item], style: _Style) -> list[Item]:
    """One version's items. `first` has those of the first version, which these may follow."""
    items: dict[str, Item] = {}
    for entry in entries:
        try:
            if not tidy(entry.item) or tidy(entry.item) in items:
                raise InputError(
                    "Each item needs a name of its own: that of its column of answers."
                )
            if entry.same_as and first:
                items[tidy(entry.item)] = _following(entry, first, style)
            else:
                items[tidy(entry.item)] = _parse_item(entry, entry.choices, style)
        except InputError as error:
            raise InputError(
                f"Row {entry.row}, item {quote(entry.item)}: {error.message}", row=entry.row
            ) from None
    return list(items.values())


def _labels(text: str, count: object, from_zero: bool) -> tuple[str, ...]:
    """An item's choices, written as its key is: true and false, digits, or else letters."""
    if not count:
        raise InputError(
            "Its number of choices is missing. Fill in the column choices, or give --choices."
        )
    if span := re.fullmatch(r"0 ?[-–] ?(\d\d?)", str(count)):
        count, from_zero = int(span[1]) + 1, True
    choices = whole(plain(str(count)), "The number of choices", 2)
    if choices > MOST_CHOICES:
        raise InputError(f"The limit is {MOST_CHOICES} choices to an item in a key.")
    for yes, no in _PAIRS:
        if choices == 2 and text in yes | no:
            return min(yes).upper(), min(no).upper()
    if text.lstrip("([")[:1].isdigit():
        return tuple(map(str, range(choices) if from_zero else range(1, choices + 1)))
    return tuple(ascii_uppercase[:choices])


def _parse_item(entry: Entry, count: object, style: _Style) -> Item:
    text = plain(entry.key)
    if text == "void":
        return Item(entry.item)
    if not text:
        raise InputError("It has no key. Write its right answer, or void to drop it.")
    parts = re.split(r" ?\| ?", text)
    labels = _labels(parts[0], count, style.from_zero)
    guess = parse_guess(entry.guess.replace(",", "."), "Its guess") if entry.guess else None
    item = Item(entry.item, labels, own_guess=guess)
    accepted, together = frozenset(item.choice(part) or 0 for part in parts), item.choices(text)
    # Among answers in text, a key can still be a letter, or letters in capitals for select-all.
    is_lettered = labels[0].isalpha() and (0 not in accepted or (together and entry.key.isupper()))
    if style.is_in_words and labels[0] == "A" and 0 not in accepted:
        is_lettered = False
    if style.has_text and not is_lettered:
        spelled = alternatives(entry.key)
        item = replace(item, labels=(*spelled, *[""] * (len(labels) - len(spelled))), kind="text")
        accepted = frozenset(range(1, len(spelled) + 1))
    elif 0 in accepted and together and "|" not in text:
        return replace(item, accepted=together, kind="all")
    if 0 in accepted:
        raise InputError(
            f"{quote(entry.key)} is not among its choices, {item.span}. Write one choice; AC if "
            "just those two must be marked; B|C if either one is right; or void. "
            f"{PLAIN_FORM} For true or false, write 2 choices."
        )
    if len(accepted) >= len(labels):
        raise InputError(
            "It accepts every choice. Write void to drop the item. With the first key as "
            "--original-key, that costs nobody a pass or a grade."
        )
    return replace(item, accepted=accepted)


def _following(entry: Entry, first: dict[str, Item], style: _Style) -> Item:
    """An item that is one of the first version's, perhaps with its choices in another order."""
    if (model := first.get(tidy(entry.same_as))) is None:
        raise InputError(
            f"The first version has no item {quote(entry.same_as)}. Correct the column same_as."
        )
    if not model.accepted or plain(entry.key) == "void":
        if model.accepted or plain(entry.key) not in ("", "void"):
            raise InputError(
                f"It is the same as {quote(model.name)}, but only one is void. Void it in the "
                "first version, and leave this key empty."
            )
        return Item(entry.item, same_as=model.name)
    order = tuple(range(1, len(model.labels) + 1))
    if entry.order and model.kind != "text":
        pieces = re.findall(r"\w" if len(order) < 10 else r"[a-z]|\d+", tidy(entry.order))
        given = tuple(model.choice(piece) or 0 for piece in pieces)
        if tuple(sorted(given)) != order:
            raise InputError(
                f"Its order, {quote(entry.order)}, must hold each of {model.span} once."
            )
        order = given
    accepted = frozenset(i for i, choice in enumerate(order, 1) if choice in model.accepted)
    item = replace(model, name=entry.item, accepted=accepted, same_as=model.name, order=order)
    if not entry.key:
        return item
    own = _parse_item(entry, entry.choices or len(order), style)
    if entry.order and (own.answer, own.kind) != (item.answer, item.kind):
        raise InputError(
            f"Its key is {quote(own.answer)}, but {quote(model.name)} in that order makes it "
            f"{quote(item.answer)}. Leave this key empty, so that it follows the first version's."
        )
    return replace(
        own,
        same_as=model.name,
        order=order if entry.order else (),
        own_guess=own.own_guess or model.own_guess,
    )
