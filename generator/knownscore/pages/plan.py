"""Planning a test: what `plan` prints, and the two pages that end the full book."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from math import ceil

from knownscore import limits
from knownscore.errors import and_list, counted
from knownscore.model.columns import Scorer, posterior_of
from knownscore.model.exam import Exam
from knownscore.model.numbers import in_full
from knownscore.model.passing import mark_under
from knownscore.model.planning import ROUND, Design, Plan, Planner
from knownscore.model.priors import BetaPrior
from knownscore.model.settings import Settings
from knownscore.pages import plots, wording
from knownscore.render.document import (
    Block,
    Document,
    Figure,
    Page,
    Panel,
    Shape,
    Shelf,
    Table,
    Text,
)
from knownscore.render.prose import prose

MOST_PLOTS, MOST_POINTS = 4, 200
MOST_ANSWERS = 4  # kinds of item that each get a sentence
LENGTHS, CHOICES, STANDARDS = range(10, 51), range(2, 6), (50, 55, 60, 70, 80)
PLANNED_STANDARDS, MARGINS, RISKS = (50, 60, 70), (5, 10, 15), (5, 10, 20)


def plan_document(plan: Plan) -> Document:
    planner, settings = plan.planner, plan.planner.settings
    margin, risk = (in_full(100 * share) + "%" for share in (planner.margin, planner.risk))
    first = plan.designs[0]
    answer = _what_to_ask(plan) if plan.is_search else _which_will_do(plan, risk)
    blocks: list[Block] = [answer, _table(plan, risk), _margin(planner)]
    if plan.is_search:
        blocks.append(_round_lengths(plan))
    example = wording.passing(Scorer(first.exam, settings)).text
    blocks.append(Text(example, f"The pass mark for {wording.test_name(first.exam)}."))
    # Other lengths need a standard that scales, and a prior whose pass marks are quick to find.
    if planner.scales and not first.exam.is_mix and isinstance(settings.prior, BetaPrior):
        caption = (
            "The greater of the false pass and the false fail, by length. A solid dot is "
            "within the risk, and a ring marks a test in the table."
        )
        blocks.append(Figure(partial(_plot, plan), caption))
    title = "How long must the test be?" if plan.is_search else "How often is the verdict wrong?"
    foot = wording.sentences(
        "A plan allows for lucky guesses and for which items happen to be asked. It takes the "
        "items to be drawn at random from the subject. A blank counts as wrong.",
        wording.rule(settings),
        f"{wording.prior_name(settings)}.",
    )
    aim = f"A standard of {settings.standard}" if settings.standard else "A fixed pass mark"
    subtitle = f"{aim}, a margin of {margin} and a risk of {risk}"
    return Document(title, subtitle, foot, [Page(blocks)])


def _what_to_ask(plan: Plan) -> Text:
    """The answer of a search."""
    answers = [
        f"With {wording.kind_of_item(each.exam.kinds[0][0])}, ask "
        f"{counted(each.exam.items, 'item')} and pass {each.mark:,} right."
        for each in plan.designs
    ]
    if len(answers) > MOST_ANSWERS:
        answers = [answers[0], answers[-1], "The table has the rest."]
    which = "That is the shortest test" if len(answers) == 1 else "Each is the shortest test"
    return Text(
        f"{which} that is within the risk at the pass mark that the standard gives.",
        " ".join(answers),
    )


def _which_will_do(plan: Plan, risk: str) -> Text:
    """The answer for tests that were given."""
    within = [each for each in plan.designs if each.risk <= plan.planner.risk]
    first, *others = plan.designs
    if not others:
        lead = f"This test is {'within' if within else 'over'} the risk of {risk}."
        advice = "" if within else "To find the shortest one within it, give only the choices."
        return Text(_in_proportion(plan) if first.exam.is_mix else advice, lead)
    if not within:
        return Text("", f"None of these tests is within the risk of {risk}.")
    shortest = min(within, key=lambda each: each.exam.items)
    return Text(
        f"It is the shortest of these tests that is within the risk of {risk}.",
        f"Ask {wording.test_name(shortest.exam)}, and pass {shortest.mark:,} right.",
    )


def _in_proportion(plan: Plan) -> str:
    if not plan.planner.scales:
        return "To find the shortest test in the same proportions, state the standard in percent."
    if not (found := plan.shortest_mix):
        return "The search for the shortest test in the same proportions ended at its limit."
    if found.exam.kinds == plan.designs[0].exam.kinds:
        return "No shorter test in the same proportions is within it."
    return (
        f"In the same proportions, ask {wording.test_name(found.exam)}. Pass {found.mark:,} right. "
        "That is the shortest such test within the risk."
    )


def _table(plan: Plan, risk: str) -> Table:
    planner, designs = plan.planner, plan.designs
    if plan.shortest_mix and plan.shortest_mix.exam.kinds != designs[0].exam.kinds:
        designs = [*designs, plan.shortest_mix]
    digits = max(planner.settings.digits - 2, 1)
    rows = [
        [
            str(each.exam.choices or each.exam.guess),
            str(each.exam.items),
            "none" if each.mark is None else str(each.mark),
            _beside_risk(each.false_pass, planner.risk, digits),
            _beside_risk(each.false_fail, planner.risk, digits),
            "yes" if each.risk <= planner.risk else "no",
        ]
        for each in designs
    ]
    exam = plan.designs[0].exam
    kind = "Choices" if exam.choices else "Mix" if exam.is_mix else "Guess"
    head = [kind, "Items", "Pass\nmark", "False\npass", "False\nfail", f"Both within\n{risk}"]
    table = Table(head, rows)
    # A search finds only tests that are within the risk.
    return replace(table.only(*head[:-1]) if plan.is_search else table, key=1)


def _margin(planner: Planner) -> Text:
    standard, margin = planner.settings.standard, 100 * planner.margin
    if standard and standard.is_percentage:
        weak = f"{in_full(standard.amount - margin)}% of the subject"
        able = f"{in_full(standard.amount + margin)}%"
    else:
        weak, able = "that much less of the subject than the standard", "that much more"
    return Text(
        "No test can sort those who stand right at the standard, so a plan leaves a margin of "
        f"{in_full(margin)}% of the subject on each side. A false pass is the chance that someone "
        f"who knows {weak} passes. A false fail is the chance that someone who knows {able} "
        "fails. The risk is the most that either may be.",
        "The margin and the risk.",
    )


def _beside_risk(chance: Fraction, risk: Fraction, digits: int) -> str:
    """A chance as a percentage, with more digits where one over the risk would round to it."""
    while chance > risk >= Fraction(wording.percent(chance, digits).strip("<>%")) / 100:
        digits += 1
    return wording.percent(chance, digits)


def _round_lengths(plan: Plan) -> Text:
    lengths = []
    for each in plan.designs:
        if safe := plan.planner.safe_round_length(each.exam):
            lengths.append(f"{wording.test_name(safe.exam)} (pass mark {safe.mark})")
    advice = "Make a plan for any other length before you use it."
    if lengths:
        which = "length is" if len(lengths) == 1 else "lengths are"
        advice = f"The first safe round {which} {and_list(lengths)}."
    return Text(
        f"as a pass mark is a whole number. {advice}", "A slightly longer test can be worse,"
    )


def _plot(plan: Plan, shape: Shape = "page") -> str:
    planner, listed = plan.planner, defaultdict(list)
    for each in plan.designs:
        listed[each.exam.kinds[0][0]].append(each.exam.items)
    panels = []
    for guess in list(listed)[:: ceil(len(listed) / MOST_PLOTS)]:
        own = listed[guess]
        around = range(ceil(min(own) / 2), min(max(own) * 3 // 2 + ROUND, limits.ITEMS.most) + 1)
        lengths = sorted({*around[:: ceil(len(around) / MOST_POINTS)], *own})
        risks = {n: planner.rough_risk(Exam.plain(n, guess)) for n in lengths}
        panels.append((f"With {wording.kind_of_item(guess)}", risks, own))
    return plots.risks(panels, float(planner.risk), shape)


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
    example, half = shortest(50, 10, 10, 4), Settings.parse({"standard": "50%"})
    values = {
        "marks": Shelf(panels, len(panels), 113, 10, 11.4, 4),
        "passing": wording.passing(Scorer(Exam.plain(40, Fraction(1, 4)), half)).whole,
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
        f"{wording.rule(settings)} Everyone answers every item, and a blank counts as wrong. "
        "Uniform prior."
    )
    guides = {"pass marks": "Pass marks", "lengths": "Length of a test"}
    return [
        Page(prose("book_planning.md.j2", page=page, **values), guide, foot)
        for page, guide in guides.items()
    ]
