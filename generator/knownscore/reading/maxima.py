"""The maximum that a heading states, as in `Grade/10.00` or `Score (20 pts)`.

The look-up page runs these same patterns. They may use what JavaScript reads alike, and the three
escapes that `fromPython` in templates/cells.js spells out.
"""

import re
from decimal import Decimal

from knownscore.reading.cells import tidy

_NUMBER = r"(\d{1,9}(?:[.,]\d{1,9})?)"
_POINTS = r"pts?|points|marks|punkten?|punten|puntos|pontos|punti|балл\w*"
_UNIT = rf"(?:{_POINTS}|point|mark|items|questions)\b\.?"
# Each matches tidy text, and has the maximum in its one group. The first that matches counts.
MAXIMA = (
    rf"\b(?:out of|ma(?:x|ks)(?:im\w+|points)?\b\.?|total pts|points possible)(?: {_UNIT}| score)?"
    rf" ?[:=]? ?{_NUMBER}",
    rf"(?<!\d)/ ?{_NUMBER}(?![\d/])",  # Grade/10.00, but not a date such as 3/4
    # "Quiz 1 Points Grade" numbers a quiz, and "2 points each" is one item's worth.
    rf"(?<![\w.,]){_NUMBER} ?(?:{_POINTS})\b(?! (?:each|per|grade)\b)",
    rf"[(\[] ?{_NUMBER} ?{_UNIT}",
    rf"[(\[]of {_NUMBER}",
    rf"[(\[](?:van de|van|von|de|av) {_NUMBER}(?: ?[)\]]|$)",
    r"\b(?:sur|sobre|su|из) (\d{1,3})[)\]]?$",  # "Note sur 20"; a year has four digits
    rf"^(?:total )?(?:score|correct|grade|marks?|points) ?[(\[]{_NUMBER}[)\]]$",
)
PERCENTAGE = r"(?<!\d)(?<!\d )%|\bpercent(age)?\b"  # "Midterm 30%" is a weight
# These two only hint at one: "Quiz (25)" may be the 25th, and "20 questions" may have 40 points.
BRACKETED = r"[(\[](\d{1,3})[)\]]$"
LENGTH = r"(?<![\w.,–-])(\d+) (?:questions|items)\b"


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
