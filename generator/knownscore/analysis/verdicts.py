"""What an exam board asks of the verdicts: how sure they are, and the grades."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from knownscore.analysis.attempts import Attempts
from knownscore.analysis.figures import Borderline, ItemFigures
from knownscore.errors import InputError
from knownscore.model.passing import pass_mark
from knownscore.model.planning import USUAL_MARGIN, USUAL_RISK, Planner
from knownscore.model.standards import Bands
from knownscore.reading.sitting import Part, Sitting
from knownscore.scoring.cases import Cases, score_cases
from knownscore.scoring.scores import Scores
from knownscore.stats.sample import Floats

OFFSETS = range(-2, 3)


class Reliability(NamedTuple):
    kr20: float | None = None
    kr21: float | None = None  # only where there are no items
    sem: float | None = None


def reliability(sitting: Sitting, items: list[ItemFigures]) -> Reliability:
    """How alike another test would order the class, and the error of measurement."""
    n = sitting.parts[0].exam.items
    right = sitting.gathered(part.right for part in sitting.parts)[sitting.scored]
    if n < 2 or not (variance := float(right.var())):
        return Reliability()
    size, mean = len(right), float(right.mean())
    if items:
        within = sum(i["share_right"] * (1 - i["share_right"]) * i["examinees"] for i in items)
    else:
        within = mean * (1 - mean / n) * size
    kr = n / (n - 1) * (1 - within / size / variance)
    sem = sqrt(max(variance * size / (size - 1) * (1 - kr), 0))
    return Reliability(kr20=kr, sem=sem) if items else Reliability(kr21=kr, sem=sem)


def borderline(attempts: Attempts) -> Borderline | None:
    """How many verdicts are close, and how many would pass with a nearby pass mark."""
    scores, sitting = attempts.scores, attempts.scores.sitting
    if scores.passed is None:
        return None
    error = _error_at_the_line(scores)
    reach = int((error or 0) + 0.5)  # The line runs half an item under the pass mark.
    farthest = max(reach, -min(OFFSETS))
    by_key = zip(attempts.by_key, (sitting.parts, *sitting.originals), strict=True)
    # Any key and any attempt can pass someone, so their best lead decides.
    leads = attempts.best(np.max([_leads(attempts, *each, farthest) for each in by_key], axis=0))
    if error is None and np.isinf(leads).all():
        return None
    near = (-reach <= leads) & (leads < reach)
    return {
        "would_pass": [
            {"offset": offset, "passed": int((leads >= offset).sum())} for offset in OFFSETS
        ],
        "error": error,
        "reach": None if error is None else reach,
        "near": None if error is None else int(near.sum()),
        "near_passed": None if error is None else int((near & (leads >= 0)).sum()),
        "near_right": _numbers_right(attempts, reach) if near.any() else [],
        "is_long_enough": _is_long_enough(scores) if near.any() else None,
    }


def _numbers_right(attempts: Attempts, reach: int) -> list[dict[str, int]]:
    """The numbers right that are close, under each key, unless pass marks differ by paper."""
    tests: list[tuple[int, int]] = []
    for cases in attempts.by_key:
        columns = cases.columns["shown"]
        (mark, items), *others = set(zip(columns["pass_mark"], columns["n_items"], strict=True))
        if others or mark is None:
            return []
        tests.append((mark, items))
    return [
        {"low": max(mark - reach, 0), "high": min(mark + reach - 1, items), "n_items": items}
        for mark, items in dict.fromkeys(tests)
    ]


def _is_long_enough(scores: Scores) -> bool | None:
    """Is the test as long as `plan` would advise? None where there can be no plan."""
    planner, exam = Planner(scores.settings, USUAL_MARGIN, USUAL_RISK), scores.exam
    # A dropped item doesn't make the test as it was set too short.
    planned = [exam, *(cases.scorers[0].exam for cases in scores.originals)]
    try:
        if any(map(planner.is_within, planned)):
            return True
        # A pass mark is whole, so a test that is longer than the shortest can just miss the risk.
        shortest = planner.shortest_like(exam)
    except InputError:
        return None
    return bool(shortest and shortest.exam.items <= max(each.items for each in planned))


def _error_at_the_line(scores: Scores) -> float | None:
    """The binomial error at the pass line. A strong class's average error is too small there."""
    n = scores.exam.items
    marks = [pass_mark(test.posterior, test.standard or Fraction()) for test in scores.tests]
    lines = [mark - 0.5 for mark in marks if mark]
    if n < 2 or not lines:
        return None
    return max(sqrt(line * (n - line) / (n - 1)) for line in lines)


def _leads(attempts: Attempts, cases: Cases, parts: Sequence[Part], farthest: int) -> Floats:
    """Each attempt's number right less their own pass mark; −∞ where none is in reach.

    Whoever attempted too few items has no pass mark. Theirs is then the number right that would
    pass if they also had some of their blanks right.
    """
    scores = attempts.scores
    right, marks = cases.of_examinees("n_correct", float), cases.of_examinees("pass_mark", float)
    standard = min(ceil(scorer.standard or 0) for scorer in cases.scorers)
    for _ in range(farthest if scores.blanks == "skip" else 0):
        lacking = np.isnan(marks) & (right + farthest >= standard)
        if not lacking.any():
            break
        parts = [_with_a_blank_right(part) for part in parts]
        longer = score_cases(parts, attempts.by_row(lacking), scores.settings, skip=True)
        marks[lacking] = longer.of_examinees("pass_mark", float)
    return np.where(np.isnan(marks), -np.inf, right - marks)


def _with_a_blank_right(part: Part) -> Part:
    """Everyone with a blank has one fewer, of the kind that is hardest to guess."""
    blank, is_filled = [], np.zeros(len(part.rows), bool)
    for counts in reversed(part.blank or []):
        blank.append(counts - ((counts > 0) & ~is_filled))
        is_filled |= counts > 0
    return replace(part, right=part.right + is_filled, blank=blank[::-1])


def grade_counts(scores: Scores) -> dict[str, int]:
    """How many had each grade, from the worst to the best."""
    if not (grades := scores.settings.grades):
        return {}
    counts = Counter(scores.grades.tolist())
    if isinstance(grades, Bands):
        return {name: counts[name] for name in reversed(grades.names)}
    return dict(sorted(counts.items(), key=lambda each: grades.merit(each[0])))
