"""How a report writes its numbers and names."""

from typing import Any

from knownscore.analysis.report import Report
from knownscore.model.rounding import rounded
from knownscore.pages import wording

MOST_DIGITS = 6  # a report's figures are doubles, and more decimals would claim too much
FAMILY_NAMES = {
    "normal": "Normal",
    "truncated_normal": "truncated Normal",
    "beta": "Beta",
    "logit_normal": "logit-normal",
}


def fixed(value: float | None, digits: int) -> str:
    if value is None:
        return "–"
    return wording.signed(rounded(*wording.intended(value).as_integer_ratio(), digits))


def p_value(value: float | None) -> str:
    return "<0.001" if value is not None and value < 0.001 else fixed(value, 3)


class Style:
    def __init__(self, report: Report) -> None:
        self.report, self.data = report, report.data
        self.digits = min(report.settings.digits, MOST_DIGITS)
        self.level = wording.level(report.settings)
        self.significance = float(1 - report.settings.level)
        self.unit = "right" if report.scores else "points"
        self.measure = "Number right" if report.scores else "Points"

    def number(self, value: float | None) -> str:
        return fixed(value, self.digits)

    def interval(self, of: dict[str, Any]) -> str:
        return (
            "–" if of["low"] is None else f"{self.number(of['low'])} to {self.number(of['high'])}"
        )

    def group(self, name: str) -> str:
        """`section 2`, where the name alone would read as a number."""
        by = wording.visible(self.data["settings"]["by"])
        return f"{by} {wording.visible(name)}" if len(name) < 3 else wording.visible(name)
