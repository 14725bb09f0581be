"""The book's first two pages: a guide that needs no statistics, and the paper's figure."""

from collections.abc import Sequence
from functools import partial
from math import ceil

from knownscore.errors import counted
from knownscore.model.columns import Columns
from knownscore.model.exam import Exam
from knownscore.model.settings import Settings
from knownscore.pages import plots, wording
from knownscore.pages.document import Block, Bullets, Figure, Heading, Table, Text
from knownscore.version import CITATION, VERSION

PAPERS_LENGTHS = (20, 30, 40, 50)


def example_of(tests: Sequence[tuple[Exam, Columns]]) -> tuple[Exam, Columns, int]:
    """The test nearest to 40 four-choice items, and a good result on it."""
    exam, table = min(tests, key=lambda t: (abs(t[0].items - 40), abs((t[0].choices or 4) - 4)))
    return exam, table, ceil(0.7 * exam.items)


def guide(exam: Exam, table: Columns, x: int, settings: Settings) -> list[Block]:
    known, n = table["known"], exam.items
    column = f"the column for {exam.choices} choices" if exam.choices else "the score"
    return [
        Heading("What the number means"),
        Text(
            "Some right answers on a multiple-choice test are lucky guesses. These tables turn "
            "the number right into the number of items that the examinee can be expected to have "
            "known. It is a best estimate: of two people with the same number right, one may have "
            "been luckier."
        ),
        Heading("How to look a score up"),
        Text(
            f"A test has {wording.test_name(exam)}, and an examinee has {x} right. Find the block "
            f"headed “{counted(n, 'item')}”, go down to {x}, and read across to {column}. The "
            f"examinee knew about {known[x]} items."
        ),
        Table(
            ["Right", f"{exam.choices} choices" if exam.choices else "Known", ""],
            [[str(i), known[i], "← this one" * (i == x)] for i in range(x - 1, min(x + 1, n) + 1)],
            frozenset({2}),
        ),
        Text(
            "The tables take it that everyone answers every item, so tell examinees to guess when "
            "they don’t know. One who leaves items blank gives up lucky guesses, and scores lower.",
            "A blank counts as wrong.",
        ),
        Heading("Three conditions"),
        Bullets(
            [
                Text("There is no half knowing.", "An item is known or it isn’t."),
                Text("Nobody slips.", "A known item is answered right."),
                Text(
                    "No choice can be ruled out, and none is a trap. Real items often miss this, "
                    "so treat the score as an estimate.",
                    "To someone who doesn’t know, all choices are equally likely.",
                ),
            ]
        ),
        Heading("Three surprises"),
        Bullets(_surprises(exam, table, x, settings)),
        Text(
            f"The model is from {CITATION}. Computed exactly by knownscore {VERSION}.", small=True
        ),
    ]


def _surprises(exam: Exam, table: Columns, x: int, settings: Settings) -> list[Text]:
    classical = wording.signed(table["formula_score"][x])
    perfect = table["known"][-1]
    if float(perfect) == exam.items:
        perfect = f"just under {exam.items} before rounding"
    above = (
        "Well above chance, it is a little under the classical correction."
        if settings.prior.is_uniform
        else "It is not the classical correction."
    )
    return [
        Text(
            f"{exam.items} right of {exam.items} scores {perfect}, because even a "
            "perfect paper may hold a lucky guess.",
            "A perfect paper doesn’t get full marks.",
        ),
        Text(
            f"That older formula takes off a share of each wrong answer, and gives {classical} in "
            "the example. Below chance it goes negative, while this score never does.",
            above,
        ),
        Text(
            "On the same items, more right always scores higher. The score says how much was "
            "known; it doesn’t change who did best.",
            "The rank order stays the same.",
        ),
    ]


def figure(tests: Sequence[tuple[Exam, Columns]]) -> list[Block]:
    lengths = sorted({exam.items for exam, _ in tests})
    is_papers = set(PAPERS_LENGTHS) <= set(lengths)
    drawn = PAPERS_LENGTHS if is_papers else lengths[:: -ceil(len(lengths) / 4)]
    guesses = sorted({exam.kinds[0][0] for exam, _ in tests}, reverse=True)[:4]
    curves = [
        (exam.items, wording.kind_of_item(exam.kinds[0][0]), table["known"])
        for exam, table in tests
        if exam.items in drawn and exam.kinds[0][0] in guesses
    ]
    caption = "The share of items known against the share right."
    if is_papers and len(guesses) == 4:
        caption += (
            " The number of choices separates the curves; the test’s length matters much less."
        )
    return [Heading("The tables at a glance"), Figure(partial(plots.curves, curves), caption)]
