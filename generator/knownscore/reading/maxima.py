"""The maximum that a heading states, as in `Grade/10.00` or `Score (20 pts)`.

The look-up page runs these same patterns, so they use only what JavaScript reads alike.
"""

import re
from decimal import Decimal

from knownscore.reading.cells import tidy

_NUMBER = r"(\d{1,9}(?:[.,]\d{1,9})?)"
_UNIT = r"(?:pts?|points?|marks?|items|questions)\b\.?"
# Each matches tidy text, and has the maximum in its one group. The first that matches counts.
MAXIMA = (
    rf"\b(?:out of|ma(?:x|ks)(?:im\w+|points)?\b\.?|total pts|points possible)(?: {_UNIT}| score)?"
    rf" ?[:=]? ?{_NUMBER}",
    rf"(?<!\d)/ ?{_NUMBER}(?![\d/])",  # Grade/10.00, but not a date such as 3/4
    # "Quiz 1 Points Grade" numbers a quiz, and "2 points each" is one item's worth.
    rf"(?<![\w.,]){_NUMBER} ?(?:pts?|points|marks)\b(?! (?:each|per|grade)\b)",
    rf"[(\[] ?{_NUMBER} ?{_UNIT}",
    rf"[(\[]of {_NUMBER}",
    rf"^(?:total )?(?:score|correct|grade|marks?|points) ?[(\[]{_NUMBER}[)\]]$",
)
PERCENTAGE = r"(?<!\d)(?<!\d )%|\bpercent(age)?\b"  # "Midterm 30%" is a weight


def stated_maximum(name: str) -> Decimal | None:
    for pattern in MAXIMA:
        if match := re.search(pattern, tidy(name)):
            return Decimal(match[1].replace(",", "."))
    return Decimal(100) if says_percentage(name) else None


def says_percentage(name: str) -> bool:
    return bool(re.search(PERCENTAGE, tidy(name)))


def without_maximum(name: str) -> str:
    """What is left of a heading to say what its column holds."""
    return re.sub("|".join((rf"[(\[]{_NUMBER}[)\]]$", *MAXIMA, PERCENTAGE)), "", tidy(name))
