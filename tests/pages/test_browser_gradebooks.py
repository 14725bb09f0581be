"""Generated gradebooks: each row is scored as the command scores it, or is visibly not scored."""

import csv
import io
import random
from collections import Counter
from fractions import Fraction

import pytest
from browsing import FORTY, known, paste

import definition
import knownscore
from clean_classes import OTHER_COLUMNS, people

pytestmark, pytest_plugins = pytest.mark.browser, ["browsing"]
SEEDS, ITEMS = range(200), 40
FOOTERS = [
    ["Class avg."],
    ["Max", "Min"],
    ["Count"],
    ["Keskiarvo", "Suurin"],
    ["Average"],
    ["n = 20"],
    ["Section average", "Mean"],
    [""],
]
SHOWN = """(rows) => rows.map((row) => [
  Number(row.querySelector("input").value),
  row.querySelector(".known") && [".known", ".verdict"].map((part) => row.querySelector(part).textContent),
  row.querySelector(".note")?.textContent,
])"""  # noqa: E501


def gradebook(seed):
    """The rows, the column of scores, and each row's truth: a number right, or what else it is."""
    rng = random.Random(seed)
    head, who = people(rng, rng.choice([3, 4, 8, 25]))
    before, after = (rng.sample(sorted(OTHER_COLUMNS), rng.choice([0, 0, 1])) for _ in "ab")
    answers = [f"Q{number}" for number in range(1, ITEMS + 1)] * (rng.random() < 0.25)
    form = rng.choice(["{}", "{}", "{}", "{}.00", "{}/40"])
    away = rng.choice(["", "-", "absent", "EX", "sick", "sick", *["0"] * 3 * bool(answers)])
    column, rows = len(head) + len(before), []
    for cells in who:
        right = rng.choice([0, ITEMS, *range(11, ITEMS)])
        is_away = rng.random() < (0.1 if rows else 0.4)
        left, rest = ([OTHER_COLUMNS[name](rng) for name in side] for side in (before, after))
        chosen = [rng.choice(["-", ""]) if is_away else rng.choice("ABCD") for _ in answers]
        score = away if is_away else form.format(right)
        rows.append(([*cells, *left, score, *rest, *chosen], "away" if is_away else right))

    def nobody(label, figure, place=0):
        cells = [""] * len(rows[-1][0])
        cells[place], cells[column] = label, str(figure)
        return cells, "nobody"

    if rng.random() < 0.1:
        rows.insert(rng.randrange(1, len(rows)), nobody("", 30))
    if rng.random() < 0.1:
        rows.insert(0, nobody(rng.choice(["Points possible", "KEY", "Yläraja"]), ITEMS))
    if rng.random() < 0.5:
        place = rng.randrange(len(head))
        rows += [nobody("", "")] * (rng.random() < 0.3)
        rows += [nobody(label, rng.randint(20, ITEMS), place) for label in rng.choice(FOOTERS)]
    if rng.random() < 0.75:
        heading = rng.choice(["Score", "Correct", "Oikein", "Test (30 Jan)", "Score /40"])
        rows.insert(0, ([*head, *before, heading, *after, *answers], "headings"))
        if rng.random() < 0.2:
            rows.insert(0, nobody("Biology, 19 March", ""))
    text = io.StringIO()
    writer = csv.writer(text, delimiter=rng.choice("\t\t;,"), lineterminator="\n")
    writer.writerows(cells for cells, _ in rows)
    return text.getvalue(), column, dict(enumerate(rows, 1))


def by_the_command(path, heading):
    """Each scored row's score and verdict by its number, or else the row at which it stops."""
    try:
        scores = knownscore.score(path, items=ITEMS, choices=4, standard="50%", column=heading)
    except knownscore.InputError as error:
        return None, error.row
    rows = zip(scores.sitting.sheet.rows.tolist(), scores.table.to_pylist(), strict=True)
    return {
        number: [definition.rounded(Fraction(row["known"])), "pass" if row["passed"] else "fail"]
        for number, row in rows
        if row["score_status"] == "scored"
    }, None


def check(page, write, seed):
    """Paste one gradebook, and count its examinees by what became of them."""
    text, column, rows = gradebook(seed)
    page.fill("#pasted", "")
    paste(page, text)
    if "Which column" in page.text_content("#faults"):
        page.select_option("#which select", str(column))
    shown = page.locator("#results tbody tr").evaluate_all(SHOWN)
    scored = {number: result for number, result, _ in shown if result}
    is_stopped = page.is_visible("#faults .stop")
    assert all(result or note or is_stopped for _, result, note in shown), seed
    listed = {number for number, _, _ in shown}
    hidden = [truth for n, (cells, truth) in rows.items() if any(cells) and n not in listed]
    assert hidden in ([], ["headings"]), seed

    # The command needs headings, so a gradebook without them is held to the truth alone.
    headings = [cells[column] for cells, truth in rows.values() if truth == "headings"]
    expected, stop = by_the_command(write(text), headings[0]) if headings else (None, None)
    assert stop not in scored or isinstance(rows[stop][1], int), seed
    for number, result in scored.items():
        truth = rows[number][1]
        if expected is not None:
            assert result == expected.get(number), seed
        if truth != "nobody":  # a footer with the shape of a name can't be told from one
            assert isinstance(truth, int), seed
            assert result[0] == known(truth, ITEMS), seed
    kinds = {n: truth if isinstance(truth, str) else "examinee" for n, (_, truth) in rows.items()}
    return Counter((kind, n in scored) for n, kind in kinds.items()) + Counter(
        compared=len(scored) * bool(expected)
    )


def test_every_row_is_scored_as_the_command_scores_it_or_visibly_not(page, write):
    page.goto(FORTY)
    counts = sum((check(page, write, seed) for seed in SEEDS), Counter())
    # A page that scored nobody would keep the promise too.
    assert counts["examinee", False] < 0.02 * counts["examinee", True]
    assert counts["compared"] > 0.2 * counts["examinee", True]
