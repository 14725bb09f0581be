"""One score."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any

from knownscore.errors import InputError
from knownscore.model.columns import COLUMNS, Columns, Form, Scorer, posterior_of
from knownscore.model.exam import parse_exam
from knownscore.model.numbers import Exact, fraction_text, whole
from knownscore.model.request import Request, TableOptions
from knownscore.model.settings import Settings


@dataclass(frozen=True, repr=False)
class Score:
    """A row of the score table. `known` and `formula_score` are exact.

    Under a logit-normal prior `known` is irrational, and the fraction has 40 or more digits right.
    """

    n_items: int
    n_choices: int | None
    n_correct: int
    guess: str
    prior: str
    known: Fraction
    known_rounded: str
    known_sd: float
    known_low: int
    known_high: int
    level: float
    formula_score: Fraction
    standard: float | None = None
    pass_mark: int | None = None
    passed: bool | None = None
    p_meets_standard: float | None = None
    pass_rule: str | None = None
    grade: str | None = None
    grade_scale: str | None = None

    @property
    def known_exact(self) -> str:
        return fraction_text(*self.known.as_integer_ratio())

    @property
    def posterior(self) -> list[float]:
        """P(K = k | x) for k = 0..n_items, each as the nearest double."""
        test: Any = (
            {"mix": self.guess}
            if "x" in self.guess
            else {"items": self.n_items, "guess": self.guess}
        )
        posterior = posterior_of(parse_exam(test), Settings.parse({"prior": self.prior}))
        total = sum(posterior.weights(self.n_correct))
        chances = [weight / total for weight in posterior.weights(self.n_correct)]
        return chances[::-1] + [0.0] * (self.n_items - self.n_correct)

    def _repr_html_(self) -> str:
        """For a notebook."""
        from html import escape

        shown = {field.name: getattr(self, field.name) for field in fields(self)}
        shown |= {"known": shown.pop("known_rounded"), "formula_score": f"{self.formula_score:.2f}"}
        rows = (
            f"<tr><th>{name}</th><td>{escape(str(v))}</td></tr>"
            for name, v in shown.items()
            if v is not None
        )
        return f"<table>{''.join(rows)}</table>"

    def __repr__(self) -> str:
        # The fraction itself can run to thousands of digits.
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        parts = (
            f"{name}≈{float(value)}" if isinstance(value, Fraction) else f"{name}={value!r}"
            for name, value in values.items()
            if value is not None
        )
        return f"Score({', '.join(parts)})"


def score_of(n_correct: int, options: TableOptions) -> Score:
    scorer, columns = look_up([n_correct], options, "doubles")
    row = {name: value for name, (value,) in columns.items() if name != "known_exact"}
    cell = scorer.posterior.cell(row["n_correct"])
    (top,), scale = scorer.exam.classical([row["n_correct"]])
    row["known"] = Exact(cell.first, cell.total)
    row["formula_score"] = Exact(top, scale)
    return Score(**row)


def look_up(
    numbers_right: Sequence[int | str], options: TableOptions, form: Form
) -> tuple[Scorer, Columns]:
    """The table's rows for some numbers right, in the order given."""
    exam, settings, exact = (
        parse_exam(options),
        Settings.parse(options),
        options.get("exact", False),
    )
    wanted = [whole(x, "The number right", 0) for x in numbers_right]
    if max(wanted) > exam.items:
        raise InputError(
            f"{max(wanted)} right is more than the test's {exam.items} items. "
            "Give the number right first, then --items."
        )
    rights = sorted(set(wanted))
    Request([exam], settings, exact).check([len(rights)])
    settings.refuse_grade_as_standard(exam)
    scorer = Scorer(exam, settings)
    place = {x: row for row, x in enumerate(rights)}
    varying = scorer.scores(rights, [form], exact)[form]
    found = {name: [column[place[x]] for x in wanted] for name, column in varying.items()}
    found |= {name: [value] * len(wanted) for name, value in scorer.constants(form).items()}
    return scorer, {name: found[name] for name in COLUMNS if name in found}
