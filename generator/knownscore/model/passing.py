"""The pass rules: from a standard in items known to a pass mark in items right."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from math import ceil
from operator import mul

from knownscore.errors import InputError
from knownscore.model.exam import Exam
from knownscore.model.mix import binomials, patterns
from knownscore.model.posterior import Posterior, first_true
from knownscore.model.uniform import at_most

HALF = Fraction(1, 2)


@dataclass(frozen=True)
class PassMarks:
    """What there is to say about passing one test."""

    standard: Fraction
    mark: int | None
    chance: Fraction  # that someone who knows just enough items passes
    others: dict[str, int | None]  # the marks of other rules, where they differ


def judged_score(posterior: Posterior, x: int) -> Fraction:
    """The score that the rule goes by, exactly."""
    if posterior.settings.pass_rule == "classical":
        (top,), scale = posterior.exam.classical([x])
        return Fraction(top, scale)
    return posterior.cell(x).mean


def standard_of(whole: Posterior) -> Fraction | None:
    """The standard in items known. A fixed pass mark's standard is that mark's score."""
    settings, n = whole.settings, whole.exam.items
    if settings.pass_mark is None:
        return settings.standard.in_items(n) if settings.standard else None
    if settings.pass_mark > n:
        raise InputError(
            f"--pass-mark {settings.pass_mark} is more than the test's {n} items.",
            option="pass_mark",
        )
    return max(judged_score(whole, settings.pass_mark), Fraction(0))


def pass_mark(posterior: Posterior, standard: Fraction) -> int | None:
    fixed = posterior.settings.pass_mark
    return mark_under(posterior.settings.pass_rule, posterior, standard) if fixed is None else fixed


def mark_under(rule: str, posterior: Posterior, standard: Fraction) -> int | None:
    """The lowest number right that meets the standard by this rule."""
    n, least = posterior.exam.items, ceil(standard)
    (at_zero, at_one), scale = posterior.exam.classical([0, 1])
    top, bottom = standard.as_integer_ratio()
    mark = -((at_zero * bottom - top * scale) // (bottom * (at_one - at_zero or 1)))

    def is_likely(x: int) -> bool:
        return posterior.reaches(x, standard) or posterior.compare_tail(x, least, HALF) >= 0

    if rule == "likely":
        mark = first_true(is_likely, mark, n)
    elif rule == "score":
        mark = first_true(lambda x: posterior.reaches(x, standard), mark, n)
    return mark if mark <= n else None


def chance_of_passing(exam: Exam, known: int, mark: int | None) -> Fraction:
    """P(X ≥ mark | K = known)."""
    if mark is None:
        return Fraction(0)
    guessed, needed = exam.items - known, max(mark - known, 0)
    if exam.is_mix:
        ways = list(map(mul, next(islice(patterns(exam), known, None)), binomials(guessed)))
        return Fraction(sum(ways[needed:]), sum(ways))
    guess = exam.kinds[0][0]
    failing = at_most(needed - 1, guessed, guess)
    return 1 - Fraction(failing, guess.denominator**guessed)
