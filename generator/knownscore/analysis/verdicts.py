"""What an exam board asks of the verdicts: how firm the line is, and the grades."""

from collections import Counter
from fractions import Fraction

import numpy as np

from knownscore.analysis.figures import Borderline
from knownscore.model.standards import Bands
from knownscore.scoring.cases import Cases
from knownscore.scoring.scores import Scores
from knownscore.stats.sample import Floats

OFFSETS = range(-2, 3)


def borderline(scores: Scores, sem: float | None) -> Borderline | None:
    if scores.passed is None:
        return None
    leads = _leads(scores.cases)
    if scores.original:  # either key can pass
        leads = np.maximum(leads, _leads(scores.original))
    if np.isinf(leads).all():
        return None
    near = np.abs(leads + 0.5) <= (sem or 0)  # the line runs between the pass mark and one less
    return {
        "would_pass": [
            {"offset": offset, "passed": int((leads >= offset).sum())} for offset in OFFSETS
        ],
        "near": None if sem is None else int(near.sum()),
        "near_passed": None if sem is None else int((near & scores.passed).sum()),
    }


def _leads(cases: Cases) -> Floats:
    """Each examinee's number right less their own pass mark; −∞ where there is none."""
    leads: Floats = cases.of_examinees("n_correct", float) - cases.of_examinees("pass_mark", float)
    return np.where(np.isnan(leads), -np.inf, leads)


def grade_counts(scores: Scores) -> dict[str, int]:
    """From the worst grade to the best."""
    if not (grades := scores.settings.grades):
        return {}
    counts = Counter(scores.grades.tolist())
    if isinstance(grades, Bands):
        return {name: counts[name] for name in reversed(grades.names)}
    return dict(sorted(counts.items(), key=lambda each: grades.steps_to(Fraction(each[0]))))
