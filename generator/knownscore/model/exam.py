"""What the model needs to know of a test: its items, and the chance of guessing each."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import log2

from knownscore import limits
from knownscore.errors import InputError, keyword, quote
from knownscore.model.numbers import exact, whole, wholes
from knownscore.options import ExamOptions, Number


class Exam:
    """Kinds of item, each as (chance of a right guess, how many), easiest to guess first."""

    def __init__(self, kinds: tuple[tuple[Fraction, int], ...], name: str = "") -> None:
        self.kinds, self.is_mix = kinds, len(kinds) > 1
        self.name = name  # a key tells more of its items than their kinds do
        self.items = sum([count for _, count in kinds])

    @classmethod
    def plain(cls, items: int, guess: Fraction) -> "Exam":
        return cls(((guess, items),))

    @classmethod
    def of(cls, kinds: Iterable[tuple[Fraction, int]]) -> "Exam":
        merged: Counter[Fraction] = Counter()
        for guess, count in kinds:
            merged[guess] += count
        return cls(tuple(sorted(merged.items(), reverse=True)))

    @property
    def choices(self) -> int | None:
        """A, where every item has p = 1/A and A fits the column's 32 bits."""
        guess = self.kinds[0][0]
        is_one_in = not self.is_mix and guess.numerator == 1 and guess.denominator < 2**31
        return guess.denominator if is_one_in else None

    @property
    def guess(self) -> str:
        """p exactly, or the mix."""
        return self.mix if self.is_mix else str(self.kinds[0][0])

    @property
    def mix(self) -> str:
        return ",".join(f"{n}x{p.denominator if p.numerator == 1 else p}" for p, n in self.kinds)

    @property
    def bits(self) -> float:
        """The size of the integers in its exact sums."""
        return sum(count * log2(guess.denominator) for guess, count in self.kinds)

    def without(self, counts: Sequence[int]) -> "Exam":
        """The test with so many items fewer of each kind. It may have none left."""
        if not any(counts):
            return self
        pairs = zip(self.kinds, counts, strict=True)
        kinds = tuple((guess, count - fewer) for (guess, count), fewer in pairs if count > fewer)
        return Exam(kinds or ((self.kinds[0][0], 0),))

    def classical(self, rights: Iterable[int]) -> tuple[Sequence[int], int]:
        """The formula scores (x − Σp) / (1 − mean p), as numerators and their denominator."""
        lucky, scale = 0, 1  # Σp as a ratio
        for guess, count in self.kinds:
            a, b = guess.as_integer_ratio()
            lucky, scale = lucky * b + count * a * scale, scale * b
        step, offset = self.items * scale, self.items * lucky
        if rights == range(self.items + 1) and step:
            return range(-offset, step * (self.items + 1) - offset, step), step - lucky
        return [step * x - offset for x in rights], step - lucky or 1  # no items: a score of 0

    def check(self) -> None:
        if self.is_mix:
            limits.ITEMS_IN_MIX.check(self.items)
            limits.MIX_BITS.check(self.bits)
        limits.ITEMS.check(self.items)
        limits.GUESS_BITS.check(self.bits)


def parse_exams(options: ExamOptions) -> list[Exam]:
    """Every test that the options describe, sorted by items and then choices."""
    items, choices = options.get("items"), options.get("choices")
    guess, mix = options.get("guess"), options.get("mix")
    if sum(option is not None for option in (choices, guess, mix)) > 1:
        raise InputError("Give only one of --choices, --guess and --mix.")
    if mix is not None:
        exam = parse_mix(mix)
        if items is not None and wholes(items, "--items", 1, limits.ITEMS) != [exam.items]:
            raise InputError(
                f"--mix has {exam.items} items, not {quote(items)}. Leave --items out.",
                option="items",
            )
        return [exam]
    if items is None or (choices is None and guess is None):
        raise InputError(
            "Describe the test with --items and --choices, with --items and --guess, or with --mix."
        )
    lengths = wholes(items, "--items", 1, limits.ITEMS)
    counts = [] if choices is None else wholes(choices, "--choices", 2, limits.CHOICES)
    limits.CELLS.check(sum(n + 1 for n in lengths) * max(len(counts), 1))
    guesses = [Fraction(1, a) for a in counts] if guess is None else [parse_guess(guess, "--guess")]
    Exam.plain(lengths[-1], guesses[-1]).check()
    return [Exam.plain(n, p) for n in lengths for p in guesses]


def exam_options(exams: list[Exam]) -> dict[str, object]:
    """Options that describe these tests again."""
    lengths, first = sorted({exam.items for exam in exams}), exams[0]
    if first.choices and first.choices <= limits.CHOICES.most:
        return {"items": lengths, "choices": sorted({exam.choices or 0 for exam in exams})}
    return {"items": lengths, "mix" if first.is_mix else "guess": first.guess}


def parse_exam(options: ExamOptions) -> Exam:
    exam, *others = parse_exams(options)
    if others:
        raise InputError(
            "Give one number each for --items and --choices. Only `table` takes lists."
        )
    return exam


def parse_guess(value: Number, option: str) -> Fraction:
    guess = exact(value, option, "3/10 or 0.3")
    if not 0 < guess < 1:
        raise InputError(
            f"{option} must be a chance above 0 and below 1, not {quote(value)}.",
            option=keyword(option),
        )
    return guess


def parse_mix(text: str | Exam) -> Exam:
    if isinstance(text, Exam):  # a key's
        return text
    kinds = []
    for part in str(text).split(","):
        match = re.fullmatch(r"\s*(\d+)\s*[xX×]\s*(\S+)\s*", part)
        if not match:
            raise InputError(
                f"--mix can't read {quote(part)}. Write 7x3,11x4 for seven 3-choice items "
                "and eleven 4-choice items.",
                option="mix",
            )
        count, kind = whole(match[1], "A count in --mix", 1), match[2]
        if kind.isdecimal():
            guess = Fraction(1, whole(kind, "A number of choices in --mix", 2, limits.CHOICES))
        else:
            guess = parse_guess(kind, "A chance in --mix")
        kinds.append((guess, count))
    exam = Exam.of(kinds)
    exam.check()
    return exam
