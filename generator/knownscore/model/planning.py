"""How often a test's verdict is wrong about the subject, and the shortest test that is good enough.

Someone who knows a share θ of the subject gets each item right with chance θ + (1 − θ)·p.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from math import ceil, exp, gcd, lgamma, log, sqrt
from typing import Annotated, NamedTuple

from knownscore import limits, progress
from knownscore.errors import InputError, quote
from knownscore.model.columns import posterior_of
from knownscore.model.exam import Exam, parse_exams
from knownscore.model.mix import ways_right
from knownscore.model.passing import pass_mark, standard_of
from knownscore.model.request import check_effort
from knownscore.model.settings import PassOptions, Settings
from knownscore.model.standards import Standard
from knownscore.model.uniform import at_most
from knownscore.options import Help, KeyOptions, Number

USUAL_MARGIN = USUAL_RISK = Fraction(1, 10)
ROUND = 5  # a round length is a multiple of this
MOST_ROUND_TRIED = 30  # since each can be slow, and a few nearly always do
FLOAT_ERROR = 1e-7  # more than any chance from `bulk` is off by


class PlanOptions(KeyOptions, PassOptions, total=False):
    margin: Annotated[
        Number, Help("M", "How far from the standard a verdict must be right; default 10%.")
    ]
    risk: Annotated[Number, Help("R", "How often it may be wrong there; default 10%.")]


class Design(NamedTuple):
    """One test, with the chances of a wrong verdict at a margin from its standard."""

    exam: Exam
    standard: Fraction
    mark: int | None
    false_pass: Fraction
    false_fail: Fraction

    @property
    def risk(self) -> Fraction:
        return max(self.false_pass, self.false_fail)


@dataclass(frozen=True)
class Planner:
    settings: Settings
    margin: Fraction
    risk: Fraction

    @classmethod
    def parse(cls, options: PlanOptions) -> "Planner":
        settings = Settings.parse({**options})  # type: ignore[typeddict-item]
        if not settings.has_verdicts:
            raise InputError("A plan needs to know who should pass. Add --standard 50%, say.")
        margin, risk = options.get("margin", USUAL_MARGIN), options.get("risk", USUAL_RISK)
        return cls(settings, _share(margin, "--margin"), _share(risk, "--risk"))

    def design(self, exam: Exam) -> Design:
        standard, mark = self._mark(exam)
        weak, able = self._shares(standard / exam.items)
        false_pass, true_pass = (chance_to_pass(exam, mark, share) for share in (weak, able))
        return Design(exam, standard, mark, false_pass, 1 - true_pass)

    @property
    def scales(self) -> bool:
        """Does the standard apply to other lengths too? Only a percentage does."""
        return bool(self.settings.standard and self.settings.standard.is_percentage)

    def shortest(self, guess: Fraction) -> Design:
        """The shortest test of one kind of item that is within the risk."""
        if not self.scales:
            raise InputError(
                "To find the shortest test, give --standard as a percentage, such as 50%. "
                "Or name the lengths to compare, with --items."
            )
        most = self.settings.prior.most_items.most
        lengths = range(self._fewest_items(guess), most + 1)
        if found := self._first_within(Exam.plain(n, guess) for n in lengths):
            return found
        raise InputError(
            f"That would take more than {most:,} items, the longest test that can be scored. "
            "Widen --margin, or allow a greater --risk."
        )

    def shortest_like(self, mix: Exam) -> Design | None:
        """The shortest test in a mix's proportions that is within the risk, if one is in reach."""
        if not self.scales:
            return None
        copies = gcd(*(n for _, n in mix.kinds))
        # Items that are easier to guess tell less, so no mix does better than its hardest kind.
        fewest = self._fewest_items(mix.kinds[-1][0])

        def multiples() -> Iterator[Exam]:
            for times in count(ceil(fewest * copies / mix.items)):
                exam = Exam(tuple((guess, n // copies * times) for guess, n in mix.kinds))
                exam.check()
                self.settings.check(exam)
                yield exam

        try:
            return self._first_within(multiples())
        except InputError:  # It is past a limit. The given mix still has its answer.
            return None

    def _first_within(self, exams: Iterable[Exam]) -> Design | None:
        tried = 0
        for exam in exams:
            n, has_quick_prior = exam.items, self.settings.prior.most_items is limits.ITEMS
            if exam.is_mix:
                tried += n * n // 50
            else:
                tried += n if has_quick_prior else n * n // 10
            limits.PLAN_SEARCH.check(tried)
            if self.is_within(exam):
                return self.design(exam)
        return None

    def _fewest_items(self, guess: Fraction) -> int:
        """With fewer items of this kind, no pass mark at all is within the risk."""
        standard, most = self.settings.standard, self.settings.prior.most_items.most
        assert standard, "only a percentage scales"
        weak, able = (
            float(each + (1 - each) * guess) for each in self._shares(standard.in_items(1))
        )

        def could_do(n: int) -> bool:
            """No pass mark makes both errors together less than the two curves' overlap."""
            one, other = bulk(n, weak), bulk(n, able)
            overlap = sum(min(chance, other.get(x, 0)) for x, chance in one.items())
            return overlap <= 2 * self.risk + FLOAT_ERROR

        # A longer test never has more overlap, so every shorter one is ruled out by bisection.
        return bisect_left(range(most + 1), True, 1, key=could_do)

    def safe_round_length(self, shortest: Exam) -> Design | None:
        """The first round length within the risk. A pass mark is whole, so the next may not be."""
        (guess, n), most = shortest.kinds[0], self.settings.prior.most_items.most
        lengths = range(ROUND * ceil(n / ROUND), most + 1, ROUND)[:MOST_ROUND_TRIED]
        exams = (Exam.plain(length, guess) for length in lengths)
        return next((self.design(exam) for exam in exams if self.is_within(exam)), None)

    def is_within(self, exam: Exam) -> bool:
        """Are both risks within the one allowed? Floats settle it unless it is close, or a mix."""
        if not exam.is_mix and abs((worst := self.rough_risk(exam)) - self.risk) > FLOAT_ERROR:
            return worst < self.risk
        return self.design(exam).risk <= self.risk

    def rough_risk(self, exam: Exam) -> float:
        """The greater of the two risks, in floats. Not for a mix."""
        standard, mark = self._mark(exam)
        if mark is None:
            return 1.0
        weak, able = self._shares(standard / exam.items)
        return max(_rough_chance(exam, mark, weak), 1 - _rough_chance(exam, mark, able))

    def _mark(self, exam: Exam) -> tuple[Fraction, int | None]:
        posterior = posterior_of(exam, self.settings)
        standard = standard_of(posterior) or Fraction(0)
        return standard, pass_mark(posterior, standard)

    def _shares(self, standard: Fraction) -> tuple[Fraction, Fraction]:
        if not self.margin <= standard <= 1 - self.margin:
            raise InputError(
                "The standard lies within --margin of knowing nothing or everything, so nobody is "
                "that far from it on one side. Narrow the margin, or change --standard."
            )
        return standard - self.margin, standard + self.margin


class Plan(NamedTuple):
    planner: Planner
    designs: list[Design]
    is_search: bool  # each design is the shortest test for its kind of item
    shortest_mix: Design | None = None  # in the proportions of the one design, if that is a mix

    @classmethod
    def make(cls, options: PlanOptions) -> "Plan":
        planner, is_search = Planner.parse(options), not options.keys() & {"items", "mix"}
        exams = parse_exams({**options, "items": 1} if is_search else options)  # type: ignore[typeddict-unknown-key]
        limits.TESTS_IN_PLAN.check(len(exams))
        if is_search:
            guesses = [exam.kinds[0][0] for exam in exams]
            return cls(
                planner, list(map(planner.shortest, progress.track(guesses, "Searching"))), True
            )
        planner.settings.check(exams[-1])
        planner.settings.refuse_grade_as_standard(exams[-1])
        check_effort([(exam, 1) for exam in exams], planner.settings)
        # The exact sums take a step for each item, on integers that grow with each. The share known
        # is a short fraction, except under a fixed pass mark, where it is a score.
        fixed = planner.settings.pass_mark is not None
        limits.WORK.check(
            sum(e.items**2 * (1 + e.bits**2 / 300 if fixed else 1) for e in exams) / 1e8
        )
        designs = list(map(planner.design, progress.track(exams, "Computing")))
        shortest_mix = planner.shortest_like(exams[0]) if exams[0].is_mix else None
        return cls(planner, designs, False, shortest_mix)


def _share(value: Number, option: str) -> Fraction:
    share = Standard.parse(value, option, "10%").in_items(1)
    if not 0 < share <= Fraction(1, 2) or (share * 10**4).denominator != 1:
        raise InputError(
            f"{option} can't be {quote(value)}. Give a percentage from 0.01% to 50%, such as 10%."
        )
    return share


def chance_to_pass(exam: Exam, mark: int | None, share: Fraction) -> Fraction:
    if mark is None or mark == 0 or share == 1:
        return Fraction(mark is not None)
    chances = [(share + (1 - share) * guess, n) for guess, n in exam.kinds]
    if not exam.is_mix:
        ((chance, n),) = chances
        return 1 - Fraction(at_most(mark - 1, n, chance), chance.denominator**n)
    ways = ways_right(chances)
    return Fraction(sum(ways[mark:]), sum(ways))


def _rough_chance(exam: Exam, mark: int, share: Fraction) -> float:
    chances = bulk(exam.items, float(share + (1 - share) * exam.kinds[0][0]))
    return sum(chance for x, chance in chances.items() if x >= mark)


def bulk(n: int, p: float) -> dict[int, float]:
    """The binomial probabilities, but for tails too small to matter."""
    if p >= 1:
        return {n: 1.0}
    reach, whole = 8 * sqrt(n * p * (1 - p)) + 20, lgamma(n + 1)
    return {
        x: exp(whole - lgamma(x + 1) - lgamma(n - x + 1) + x * log(p) + (n - x) * log(1 - p))
        for x in range(max(int(n * p - reach), 0), min(int(n * p + reach), n) + 1)
    }
