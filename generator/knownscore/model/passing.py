"""From a standard in items known to a pass mark in items right."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, comb

from knownscore.model.direct_sums import patterns
from knownscore.model.exam import Exam
from knownscore.model.numbers import rounded
from knownscore.model.posterior import Posterior, first_true
from knownscore.model.uniform import at_most


@dataclass(frozen=True)
class PassMarks:
    """Our pass mark and the classical one, each with a borderline examinee's chance to pass."""

    standard: Fraction
    borderline: int  # the fewest items known that meet the standard
    mark: int | None
    chance: Fraction
    classical_mark: int | None
    classical_chance: Fraction


def pass_mark(posterior: Posterior, standard: Fraction) -> int | None:
    """The lowest number right whose score reaches the standard."""
    n = posterior.exam.items
    near = _classical_mark(posterior.exam, standard)
    mark = first_true(lambda x: posterior.reaches(x, standard), near, n)
    return mark if mark <= n else None


def pass_marks(posterior: Posterior, standard: Fraction) -> PassMarks:
    exam, borderline = posterior.exam, ceil(standard)
    ours = pass_mark(posterior, standard)
    classical = _classical_mark(exam, standard) if standard <= exam.items else None
    return PassMarks(
        standard,
        borderline,
        ours,
        _chance_of_passing(exam, borderline, ours),
        classical,
        _chance_of_passing(exam, borderline, classical),
    )


def shown_score(posterior: Posterior, x: int, text: str, standard: Fraction, passed: bool) -> str:
    """The rounded score, with more digits where it would contradict the verdict."""
    digits = posterior.settings.digits
    if abs(float(text) - float(standard)) > 1:
        return text
    while (Fraction(text) >= standard) != passed:
        digits += 1
        cell = posterior.cell(x)
        text = rounded(cell.first, cell.total, digits)
    return text


def _classical_mark(exam: Exam, standard: Fraction) -> int:
    (at_zero, at_one), scale = exam.classical([0, 1])
    return ceil((standard * scale - at_zero) / (at_one - at_zero or 1))


def _chance_of_passing(exam: Exam, known: int, mark: int | None) -> Fraction:
    """P(X ≥ mark | K = known)."""
    if mark is None:
        return Fraction(0)
    guessed, needed = exam.items - known, max(mark - known, 0)
    if exam.is_mix:
        table = patterns(exam)
        failing = sum(comb(guessed, r) * table[r][guessed - r] for r in range(needed))
        return 1 - Fraction(failing, table[0][0])
    guess = exam.kinds[0][0]
    failing = at_most(needed - 1, guessed, guess)
    return 1 - Fraction(failing, guess.denominator**guessed)
