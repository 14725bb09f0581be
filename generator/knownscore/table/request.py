"""What a table holds: which tests, under which settings."""

from dataclasses import dataclass

from knownscore.model.exam import Exam, parse_exams
from knownscore.model.lookup import check_call
from knownscore.model.numbers import Number, Wholes
from knownscore.model.settings import Settings


@dataclass(frozen=True)
class Request:
    exams: list[Exam]
    settings: Settings
    exact: bool

    @classmethod
    def parse(
        cls,
        *,
        items: Wholes | None = None,
        choices: Wholes | None = None,
        guess: Number | None = None,
        mix: str | None = None,
        prior: str = "uniform",
        level: Number = 0.95,
        standard: Number | None = None,
        digits: int | str = 2,
        exact: bool = False,
    ) -> "Request":
        exams = parse_exams(items, choices, guess, mix)
        settings = Settings.parse(prior, level, standard, digits)
        check_call([(exam, exam.items + 1) for exam in exams], settings, exact)
        return cls(exams, settings, exact)

    @property
    def cells(self) -> int:
        return sum(exam.items + 1 for exam in self.exams)

    @property
    def options(self) -> dict[str, object]:
        """Keywords for `parse` that give this request again."""
        first, settings = self.exams[0], self.settings
        tests: dict[str, object] = {"items": sorted({exam.items for exam in self.exams})}
        if first.choices:
            tests["choices"] = sorted({exam.choices or 0 for exam in self.exams})
        else:
            tests["mix" if first.is_mix else "guess"] = first.guess
        return tests | {
            "prior": settings.prior.spec,
            "level": float(settings.level),
            "standard": settings.standard and str(settings.standard),
            "digits": settings.digits,
            "exact": self.exact,
        }


def published() -> Request:
    """The tables that van der Ven asked for."""
    return Request.parse(items="1-50", choices="2-5", exact=True)
