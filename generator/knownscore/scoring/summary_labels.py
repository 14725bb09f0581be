"""The labels of a gradebook's summary rows, and the figures that such rows hold."""

import re
from collections.abc import Callable, Sequence
from statistics import multimode

import numpy as np
from numpy.typing import NDArray

from knownscore.scoring.cells import parse_value

Points = NDArray[np.float64]  # NaN for someone with no score

# For each statistic: labels that are nobody's name, labels that can be names too, and its values.
_STATISTICS: list[tuple[str, str, Callable[[Points], Sequence[float]]]] = [
    (
        "averages?|avg|moyenne|durchschnitt|mittelwert|promedio|gemiddelde|среднее|平均[分点]?|평균",
        "mean|m[eé]dia",
        lambda x: [x.mean()],
    ),
    ("median", "", lambda x: [float(np.median(x))]),
    ("minimum|lowest|最低[分点]", "min|low", lambda x: [x.min()]),
    ("maximum|highest|最高[分点]", "max|high", lambda x: [x.max()]),
    ("(sub)?totals?|summe|合[计計]", "sum", lambda x: [x.sum()]),
    ("", "range", lambda x: [np.ptp(x)]),
    ("", "mode", lambda x: multimode(x.tolist())),
    ("", "count|n", lambda x: [len(x)]),
    ("std? ?dev(iation)?", "sd|std", lambda x: [x.std(), x.std(ddof=len(x) > 1)]),
]
_PLAIN = "|".join(plain for plain, _, _ in _STATISTICS if plain)
_SCOPE = r"(overall|class|group|course|section|period|grand)( \w+)?|(\w+ )?\w*\d\w*"
_PHRASE = re.compile(
    rf"({_SCOPE}) ({_PLAIN}|mean)( scores?| grade)?"
    rf"|({_PLAIN}|mean|top|best|worst) (scores?|grade|marks?|(of|for|de|der) .*)"
    r"|standard deviation|pass(ing)? (mark|rate|score)|number of .*|passed|failed"
    r"|total (students|pupils|examinees)"
)
COMMON_NAMES = ("min", "max", "low", "high", "mode")
HINT = rf"(?i){_PLAIN}|mean|possible|^\s*(answer )?key\b"  # finds candidates, for a closer look


def is_phrase(label: str) -> bool:
    """`class average` or `7a total`: a summary, whatever the row holds."""
    return bool(_PHRASE.fullmatch(label))


def is_no_name(label: str) -> bool:
    return bool(re.fullmatch(_PLAIN, label))


def statistic(label: str) -> Callable[[Points], Sequence[float]] | None:
    found = (each for plain, names, each in _STATISTICS if re.fullmatch(f"{plain}|{names}", label))
    return next(found, None) if label else None


def holds(text: str, label: str, points: Points) -> bool:
    """Is the cell's text that statistic of the points, at its own rounding?"""
    value, present, figures_of = parse_value(text), points[~np.isnan(points)], statistic(label)
    if value is None or figures_of is None or not len(present):
        return False
    tolerance = max(0.5 * 10.0 ** int(value.points.as_tuple().exponent), 1e-9) * (1 + 1e-9)
    figures = [*figures_of(present), *figures_of(np.nan_to_num(points))]  # absent may count as 0
    return any(abs(figure - float(value.points)) <= tolerance for figure in figures)
