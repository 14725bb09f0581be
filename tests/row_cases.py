"""Classes that the command and the page must read alike: a table of cases, and seeded lists."""

import random
import re
from typing import NamedTuple

import knownscore
from conftest import INPUTS

GIVEN = ["Ava", "Ben", "Chloe", "Dan", "Eva", "Finn", "Gia", "Hal", "Ivy", "Jo", "Kim", "Leo"]
GIVEN += ["Mia", "Noah", "Omar", "Pia", "Quin", "Rae", "Sam", "Tia", "Uma", "Wei", "Yara", "Zoë"]
FAMILY = ["Abe", "Bay", "Cox", "de Vries", "Ek", "Fox", "Hu", "Ito", "Lind", "Park", "Voss"]
LISTED = ["Class avg.", "Average", "Median", "Section average", "Durchschnitt"]
UNLISTED = ["Max", "Min", "SD", "Passed", "Failed", "Suurin", "Top quarter"]
# The headings that say who is who, and the cells under them for a row's number and name.
WHO = [
    (["Name"], lambda number, name: [name]),
    (["Nimi"], lambda number, name: [name]),
    (["ID", "Name"], lambda number, name: [str(1000 + number), name]),
    (["Username", "Name"], lambda number, name: [name.lower().replace(" ", ""), name]),
    (["Name", "Group"], lambda number, name: [name, ["red", "blue"][number % 2]]),
    (["Nro", "Nimi"], lambda number, name: [f"S{number:03}", name]),
]


class Case(NamedTuple):
    text: str
    nobodys: set[int]  # the rows that must be left out or named


def table():
    """The cases of inputs/rows/cases.txt, by their titles."""
    cases = {}
    for part in (INPUTS / "rows" / "cases.txt").read_text("utf-8").split("\n== ")[1:]:
        title, *lines = part.rstrip("\n").split("\n")
        text = "\n".join(line.removeprefix("?").replace(",", "\t") for line in lines)
        cases[title] = Case(text, {n for n, line in enumerate(lines, 1) if line.startswith("?")})
    for name, nobodys in [
        ("two-sections.tsv", {12, 13, 24, 25}),
        ("usernames.tsv", {22, 23, 24, 25}),
        ("max-row.tsv", {2}),
        ("late-joiner.csv", set()),
    ]:
        cases[name] = Case((INPUTS / "rows" / name).read_text("utf-8"), nobodys)
    return cases


def _right(rng):
    knows = rng.betavariate(4, 3)
    return sum(rng.random() < knows + (1 - knows) / 4 for _ in range(40))


def _as_text(rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def clean_list(seed):
    """An alphabetical list with late joiners, one-word names and a pupil called Max."""
    rng = random.Random(f"clean {seed}")
    head, cells_of = rng.choice([*WHO, *WHO[:2] * 3])
    one_word = rng.choice([0, 0.1, 1])
    given = rng.sample(GIVEN, rng.randint(5, len(GIVEN)))
    names = [g if rng.random() < one_word else f"{g} {rng.choice(FAMILY)}" for g in given]
    names.insert(rng.choice([0, len(names)]), "Max")
    on_time = len(names) - rng.randint(0, 3)
    names[:on_time] = sorted(names[:on_time])
    rows = [[*cells_of(number, name), _right(rng)] for number, name in enumerate(names, 1)]
    return Case(_as_text([[*head, "Score"], *rows]), set())


def sections(seed):
    """Sections that each end with the same summaries: a listed label, and then unlisted ones."""
    rng = random.Random(f"sections {seed}")
    is_numbered = rng.random() < 0.2  # a column of running numbers goes on through the summaries
    head, cells_of = rng.choice(WHO)
    if is_numbered:
        head, cells_of = [rng.choice(["ID", "Nr"]), "Name"], lambda number, name: [number, name]
    labels = [rng.choice(LISTED), *rng.sample(UNLISTED, rng.randint(0, 4))]
    place = 1 if is_numbered else rng.randrange(len(head))
    names = rng.sample([f"{given} {family}" for given in GIVEN for family in FAMILY], 75)
    rows, nobodys, has_gaps = [[*head, "Score"]], set(), rng.random() < 0.3
    for _ in range(rng.randint(1, 3)):
        for _ in range(rng.randint(8, 25)):
            score = "absent" if rng.random() < 0.05 else _right(rng)
            rows.append([*cells_of(len(rows), names.pop()), score])
        for label in labels:
            cells = [len(rows) if is_numbered else ""] * len(head)
            cells[place] = label
            rows.append([*cells, _right(rng)])
            nobodys.add(len(rows))
        rows += [[""] * len(rows[0])] * has_gaps
    return Case(_as_text(rows), nobodys)


def kept_from_the_command(text, folder):
    """The rows that the command sets aside, or that its stop names."""
    path = folder / "class.txt"
    path.write_text(text, "utf-8")
    test = {"key": "ABC"} if "Q1" in text else {"items": 40}
    try:
        scores = knownscore.score(path, choices=4, **test)
    except knownscore.InputError as error:
        if not error.message.startswith("Check “odd-row”"):
            return {error.row}
        lists = re.findall(r"Row ([\d, -]+):", re.sub(r" \('.*?'\)", "", error.message))
        spans = [span.split("-") for each in lists for span in each.split(", ")]
        return {row for span in spans for row in range(int(span[0]), int(span[-1]) + 1)}
    filled = {number for number, line in enumerate(text.split("\n"), 1) if line.strip()}
    return filled - {1} - set(scores.sitting.sheet.rows.tolist())
