"""Planning a test: what `plan` prints, and the two pages that end the full book."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, partial

from knownscore.errors import counted
from knownscore.model.columns import posterior_of
from knownscore.model.exam import Exam
from knownscore.model.numbers import in_full
from knownscore.model.passing import mark_under
from knownscore.model.planning import LOOK_AHEAD, Design, Plan, Planner, rough_chance
from knownscore.model.settings import Settings
from knownscore.pages import plots, wording
from knownscore.render.document import Block, Document, Figure, Page, Panel, Shelf, Table, Text
from knownscore.render.prose import prose

MOST_CURVES = 4
LENGTHS, CHOICES, STANDARDS = range(10, 51), range(2, 6), (50, 55, 60, 70, 80)
PLANNED_STANDARDS, MARGINS, RISKS = (50, 60, 70), (5, 10, 15), (5, 10, 20)


def plan_document(plan: Plan) -> Document:
    planner, settings = plan.planner, plan.planner.settings
    margin, risk = (in_full(100 * share) + "%" for share in (planner.margin, planner.risk))
    if settings.standard and settings.standard.is_percentage:
        weak, able = (
            f"{in_full(settings.standard.amount + side * 100 * planner.margin)}% of the subject"
            for side in (-1, 1)
        )
    else:
        weak, able = (
            f"{margin} of the subject {side} than the standard" for side in ("less", "more")
        )
    standard = f"The standard is {settings.standard} known. " if settings.standard else ""
    digits = max(settings.digits - 2, 1)
    rows = [
        [
            str(each.exam.choices or each.exam.guess),
            str(each.exam.items),
            "none" if each.mark is None else str(each.mark),
            *(
                _beside_risk(chance, planner.risk, digits)
                for chance in (each.false_pass, each.false_fail)
            ),
            "yes" if max(each.false_pass, each.false_fail) <= planner.risk else "no",
        ]
        for each in plan.designs
    ]
    kind = "Choices" if plan.designs[0].exam.choices else "Guess"
    blocks: list[Block] = [
        Text(
            f"A false pass is the chance that someone who knows {weak} passes. A false fail is the "
            f"chance that someone who knows {able} fails."
            + (
                f" Each test below is the shortest that keeps both within {risk}."
                if plan.is_search
                else ""
            )
        ),
        Table(
            [kind, "Items", "Pass\nmark", "False\npass", "False\nfail", f"Both within\n{risk}"],
            rows,
            key=1,
        ),
        Text(standard + wording.rule(settings)),
    ]
    if plan.is_search:
        blocks.append(_longer_tests(plan, risk))
    drawn = plan.designs[:: -(-len(plan.designs) // MOST_CURVES)]
    caption = (
        "The chance of passing, for each share of the subject known. A steeper curve is a surer "
        "verdict."
    )
    blocks.append(Figure(partial(_plot, drawn, planner), caption))
    title = "How long must the test be?" if plan.is_search else "How often is the verdict wrong?"
    foot = (
        "A plan allows for lucky guesses and for which items happen to be asked. It takes the "
        "items to be drawn at random from the subject. A blank counts as wrong. "
        f"{wording.prior_name(settings)}."
    )
    return Document(title, f"A margin of {margin} and a risk of {risk}", foot, [Page(blocks)])


def _beside_risk(chance: Fraction, risk: Fraction, digits: int) -> str:
    """With more digits where a chance just over the risk would round to it."""
    while chance > risk >= Fraction(wording.percent(chance, digits).strip("<>%")) / 100:
        digits += 1
    return wording.percent(chance, digits)


def _longer_tests(plan: Plan, risk: str) -> Text:
    parts = []
    for each in plan.designs:
        if worse := plan.planner.worse_though_longer(each.exam):
            parts.append(
                f"with {wording.kind_of_item(each.exam.kinds[0][0])}, {wording.runs(worse)} items"
            )
    if not parts:
        return Text(f"The next {LOOK_AHEAD} lengths keep both within {risk} too.")
    return Text(
        f"A pass mark is a whole number, so of the next {LOOK_AHEAD} lengths these go over {risk} "
        f"again: {'; '.join(parts)}.",
        "A longer test can be worse.",
    )


def _plot(designs: Sequence[Design], planner: Planner) -> str:
    shares = [i / 200 for i in range(201)]
    curves = [
        (
            counted(each.exam.items, "item") if each.exam.is_mix else wording.test_name(each.exam),
            [rough_chance(each.exam, each.mark, share) for share in shares],
        )
        for each in designs
    ]
    standards = {each.standard / each.exam.items for each in designs}
    band = None if len(standards) > 1 else (float(standards.pop()), float(planner.margin))
    return plots.passing(shares, curves, band)


def covers_planning(exams: Sequence[Exam]) -> bool:
    return {(exam.items, exam.choices) for exam in exams} >= {
        (n, a) for n in LENGTHS for a in CHOICES
    }


@cache
def planning_pages() -> list[Page]:
    settings = Settings.parse({})

    def marks(n: int, choices: int) -> list[str]:
        posterior = posterior_of(Exam.plain(n, Fraction(1, choices)), settings)
        return [
            str(mark_under("likely", posterior, Fraction(share * n, 100))) for share in STANDARDS
        ]

    def shortest(standard: int, margin: int, risk: int, choices: int) -> Design:
        planner = Planner.parse(
            {"standard": f"{standard}%", "margin": f"{margin}%", "risk": f"{risk}%"}
        )
        return planner.shortest(Fraction(1, choices))

    head = ["Items", *map(str, STANDARDS)]
    panels = [
        Panel(
            head,
            [[str(n), *marks(n, a)] for n in LENGTHS],
            f"{a} choices",
            spanner="Standard, in %",
        )
        for a in CHOICES
    ]
    rows = [
        [f"{standard}%", f"{margin}%", f"{risk}%", *(f"{d.exam.items} ({d.mark})" for d in designs)]
        for standard in PLANNED_STANDARDS
        for margin in MARGINS
        for risk in RISKS
        for designs in [[shortest(standard, margin, risk, a) for a in CHOICES]]
    ]
    example = shortest(50, 10, 10, 4)
    values = {
        "marks": Shelf(panels, len(panels), 113, 10, 11.4, 4),
        "mark": marks(40, 4)[0],
        "lengths": Table(
            ["Standard", "Margin", "Risk", *(f"{a} choices" for a in CHOICES)],
            rows,
            group=len(RISKS),
        ),
        "example": example,
        "false_pass": wording.percent(example.false_pass, 1),
        "false_fail": wording.percent(example.false_fail, 1),
    }
    foot = (
        "Pass marks follow the rule “likely”. Everyone answers every item, and a blank counts as "
        "wrong. Uniform prior."
    )
    guides = {"pass marks": "Pass marks", "lengths": "Length of a test"}
    return [
        Page(prose("book_planning.md.j2", page=page, **values), guide, foot)
        for page, guide in guides.items()
    ]
