"""What a call asks for, and a forecast of its work, so that too much is refused before any is done.

The forecasts are curves fitted to timings on the machine named in docs/performance.md, rounded up.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import pow
from typing import Annotated

from knownscore import limits
from knownscore.errors import InputError
from knownscore.model.exam import Exam, exam_options, parse_exams
from knownscore.model.mix import FEW_CELLS
from knownscore.model.priors import BetaPrior
from knownscore.model.settings import SettingOptions, Settings
from knownscore.options import Help, KeyOptions

DIGITS_TO_A_BIT = 0.3
ROUNDED_COLUMNS = 4


class TableOptions(KeyOptions, SettingOptions, total=False):
    exact: Annotated[bool, Help("", "Add each score as a fraction.")]


@dataclass(frozen=True)
class Request:
    exams: list[Exam]
    settings: Settings
    exact: bool

    @classmethod
    def parse(cls, options: TableOptions, *, is_stored: bool = False) -> "Request":
        request = cls(parse_exams(options), Settings.parse(options), options.get("exact", False))
        request.check([exam.items + 1 for exam in request.exams])
        if not is_stored:
            request.settings.refuse_grade_as_standard(request.exams[-1])
        return request

    def check(self, cells: Sequence[int]) -> None:
        """Refuse what doesn't go together, given how many cells of each test are wanted."""
        longest = self.exams[-1]
        self.settings.check(longest)
        if self.exact:
            limits.ITEMS_EXACT.check(longest.items)
            if not (prior := self.settings.prior).is_rational:
                raise InputError(
                    f"A {prior.family} prior has no exact fractions. Use --digits.", option="exact"
                )
        check_effort(list(zip(self.exams, cells, strict=True)), self.settings, self.exact)

    @property
    def cells(self) -> int:
        return sum(exam.items + 1 for exam in self.exams)

    @property
    def options(self) -> dict[str, object]:
        """Options that give this request again."""
        return {**exam_options(self.exams), **self.settings.options, "exact": self.exact}


def published() -> Request:
    """The tables that van der Ven asked for."""
    return Request.parse({"items": "1-50", "choices": "2-5", "exact": True})


def check_effort(jobs: Sequence[tuple[Exam, int]], settings: Settings, exact: bool = False) -> None:
    """Each job is a test and how many of its numbers right are wanted."""
    microseconds = settings.prior.microseconds({exam.items for exam, _ in jobs}, settings.digits)
    characters = 0.0
    to_round = settings.digits / 20 + (settings.digits / 65) ** 2  # one cell's digits
    for exam, cells in jobs:
        n, bits = exam.items + 1, exam.bits
        if isinstance(settings.prior, BetaPrior) and not exam.is_mix:
            microseconds += 40 + n * (3 + to_round)
            if settings.has_verdicts:
                microseconds += 60 + n * (6 + to_round)
            if not settings.prior.is_uniform:  # with one pass in exact fractions, for a tie
                bits += settings.prior.bits(n)
                microseconds += n * (2 + bits / 8000 * (1 + bits / n / 30))
        else:
            bits += 1.5 * n + settings.prior.bits(n)
            cells += 6 if settings.has_verdicts else 0  # to find the pass mark
            microseconds += _to_sum(exam, settings, cells, bits) + cells * to_round
        characters += cells * ROUNDED_COLUMNS * settings.digits
        if exact:
            microseconds += cells * (5 + (bits / 450) ** 2)  # to reduce to lowest terms
            characters += cells * 2 * bits * DIGITS_TO_A_BIT
    limits.TEXT.check(characters / 1e6)
    limits.WORK.check(microseconds / 1e6)


def _to_sum(exam: Exam, settings: Settings, cells: int, bits: float) -> float:
    """Microseconds for cells that are summed term by term, on integers of so many bits."""
    n = exam.items + 1
    to_summarise = 12 + pow(bits / 700, 1.6)
    if settings.prior.is_uniform:
        start = 40 + n * (1.5 + len(exam.kinds) * (0.05 + bits / 50_000) + bits / 1000)
        by_cell, by_walk = cells * n * (0.5 + (bits / 1200) ** 1.6), n * n * (0.04 + bits / 25_000)
        return start + cells * to_summarise + (by_walk if cells > FEW_CELLS + 6 else by_cell)
    if exam.is_mix:
        start = 50 + n * n * (0.03 + exam.bits / 40_000)
        term = 0.2 + bits * (exam.bits + 2 * n) / 2e6
    else:
        start, term = 50, 0.15 + bits / 8000
    return start + cells * (to_summarise + n * term)
