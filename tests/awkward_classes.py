"""Classes as exports really come, each with its truth, and the reader's promises about them.

They add to the clean ones: blanks, absentees, answers without headings, no header, and rows that
are nobody's. Run as a program, this tries many: `python tests/awkward_classes.py 5000`.
"""

import csv
import random
import re
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from xlsxwriter.utility import xl_col_to_name

import knownscore
from clean_classes import OTHER_COLUMNS, item_names, key_rows, people, version_rows

LAYOUTS = ["totals", "points", "marks", *["answers"] * 4, "strings", "versions", "texts"]
HEADINGS = [*["names"] * 4, "unheaded", "unheaded", "one", "questions"]
FOOTERS = ["Class avg.", "Max", "Count", "Keskiarvo", "Media de la clase", "Ortalama", "Top 10%"]
TOPICS = ["Plants", "Cells", "Sums", "Shapes"]
# In words, an item's choices can differ in letter case alone, or look like a scanner's markers.
TEXTS = [["Paris", "Lyon", "Nice"], ["Aa", "AA", "aa"], ["Na", "Cl", "Fe"], ["cd", "ls", "*"]]
# An option with a value, as a stop would print it. FIRST-LAST is no value.
OFFER = re.compile(r'--([a-z-]+) ("[^"]*"|\'[^\']*\'|\d[\d,.-]*(?<![.,])|(?<=accept )[a-z-]+)')


@dataclass(frozen=True)
class Paper:
    who: list[str]
    cells: list[str]
    right: int | None


@dataclass(frozen=True)
class Exam:
    above: list[list[str]]  # a title, the header and any rows under it that are nobody's
    papers: list[Paper]
    below: list[list[str]]
    key: list[list[str]]
    options: dict
    columns: dict  # the true --answers, --column, or --marks with --items
    separator: str
    has_header: bool
    is_ordinary: bool  # it has a header, and every row under that is an examinee's

    @property
    def rows(self):
        return f"{len(self.above) + 1}-{len(self.above) + len(self.papers)}"

    def score(self, folder, **more):
        """The scored rows, or the message of a stop."""
        rows = [*self.above, *(paper.cells for paper in self.papers), *self.below]
        for name, content in (("class.csv", rows), ("key.csv", self.key)):
            with (folder / name).open("w", encoding="utf-8", newline="") as file:
                csv.writer(file, delimiter=self.separator).writerows(content)
        key = {"key": folder / "key.csv"} if self.key else {}
        try:
            return knownscore.score(folder / "class.csv", **self.options | key | more).table
        except knownscore.InputError as error:
            return error.message

    def verdict(self, found):
        """`right` only if every examinee is there, with their own name and number right."""
        if isinstance(found, str):
            return "stopped"
        rows = found.to_pylist()
        if len(rows) != len(self.papers):
            return "wrong"
        verdict = "right"
        for row, paper in zip(rows, self.papers, strict=True):
            if list(row.values())[: len(paper.who)] != paper.who:
                return "wrong"
            if row["score_status"] == "check_version":
                verdict = "stopped"
            elif row["n_correct"] != paper.right:
                return "wrong"
        return verdict


def make(seed):
    rng = random.Random(f"awkward {seed}")
    size, count = (round(3 * (most / 3) ** rng.random()) for most in (200, 60))
    layout, choices = rng.choice(LAYOUTS), rng.randint(3, 5)
    labels = [rng.choice(["ABCDE", "12345"])[:choices]] * count
    if layout == "texts":
        labels, choices = [TEXTS[0], *rng.choices(TEXTS, k=count - 1)], 3
    heading = rng.choice(HEADINGS) if layout in ("answers", "versions") else "names"
    names = [f"Q{i + 1}" for i in range(count)]
    if heading == "names" and layout != "texts":
        names = item_names(rng, count)
    versions = "AB" if layout == "versions" else "A"
    keys = {v: [rng.choice([c for c in own if c != "*"]) for own in labels] for v in versions}
    head, who = people(rng, size)
    others = rng.sample(sorted(OTHER_COLUMNS), rng.choice([0, 0, 1, 2, 3]))
    cut = rng.randint(0, len(others))
    before, after = others[:cut], others[cut:]
    blank, most_blank = rng.choice(["", "", "-"]), rng.choice([0, 0.2, 0.6, 0.6])
    away = rng.choice([0, 0, 0.1, 0.3])
    # Some exports give their totals beside the answers, and 0 to whoever was away.
    has_zeros = layout == "totals" and rng.random() < 0.3
    papers = []
    for place, cells in enumerate(who):
        version, knows = rng.choice(versions), rng.betavariate(4, 3)
        skips, is_away = rng.uniform(0, most_blank), place > 1 and rng.random() < away
        answers = [
            None
            if is_away or rng.random() < skips
            else k
            if rng.random() < knows
            else rng.choice(c)
            for k, c in zip(keys[version], labels, strict=True)
        ]
        marks = [a and str(int(a == k)) for a, k in zip(answers, keys[version], strict=True)]
        right = marks.count("1") if any(answers) else None
        written = [each or blank for each in answers]
        own = {
            "totals": [str(right or 0), *written] if has_zeros else [_or(right, blank)],
            "points": [blank if right is None else f"{10 * right / count:.2f}"],
            "marks": [each or blank for each in marks],
            "strings": ["".join(each or "-" for each in answers)],
            "versions": [version, *written],
        }.get(layout, written)
        left, more = ([OTHER_COLUMNS[name](rng) for name in side] for side in (before, after))
        papers.append(Paper(cells, [*cells, *left, *own, *more], right))
    order = rng.choice([lambda p: rng.random(), lambda p: p.right or 0, lambda p: p.who[0]])
    papers.sort(key=order, reverse=rng.random() < 0.5)

    headings = {
        "unheaded": [""] * count,
        "one": [rng.choice(["Answers", "Vastaukset"]), *[""] * (count - 1)],
        "questions": [f"What does the {_word(rng)} do?" for _ in names],
    }.get(heading, names)
    own = {
        "totals": ["Score", *(names if has_zeros else [])],
        "points": ["Grade/10.00"],
        "strings": ["Answers"],
        "versions": ["Version", *headings],
    }.get(layout, headings)
    header, first = [*head, *before, *own, *after], len(head) + len(before)
    first += layout == "versions"
    width = 1 if layout in ("totals", "points", "strings") else count

    def nobodys(label, cells):
        return [label, *[""] * (first - 1), *cells, *[""] * (len(header) - first - len(cells))]

    has_header, under, below = rng.random() > 0.06, [], []
    if has_header and width > 1 and rng.random() < 0.12:
        topics = nobodys(rng.choice(["", "Topic"]), rng.choices(TOPICS, k=count))
        key = nobodys(rng.choice(["", "KEY", "Lösung"]), keys["A"])
        under = rng.choice([[topics], [key], [topics, key]] if layout != "marks" else [[topics]])
    # Beside a lone column of names, no shape tells a footer from an examinee.
    can_tell = len(head) > 1 or head[0] not in ("Name", "Student", "Nimi")
    if can_tell and layout in ("totals", "points", "marks") and rng.random() < 0.25:
        figures = {"totals": count, "points": 10, "marks": 1}[layout]
        for label in rng.sample(FOOTERS, rng.randint(1, 3)):
            below.append(nobodys(label, [str(rng.randint(0, figures)) for _ in range(width)]))
    title = [[rng.choice(["Biology quiz 19 March", "Class 7B"])]] * (rng.random() < 0.2)

    options, key = {"choices": choices}, []
    letters = f"{xl_col_to_name(first)}:{xl_col_to_name(first + width - 1)}"
    if layout in ("totals", "points"):
        options |= {"items": count} | ({"out_of": 10} if layout == "points" else {})
        columns = {"column": letters} | ({"absent": 0} if has_zeros else {})
        if has_zeros and any(paper.right == 0 for paper in papers):
            columns = {}  # no option tells this class's absentees from its real zeros
    elif layout == "marks":
        options |= {"marks": rng.choice([f"{names[0]}:{names[-1]}", letters]), "blanks": "wrong"}
        columns = {"marks": letters, "items": count}  # an item may have an empty column
    else:
        options["blanks"], columns = "wrong", {"answers": letters}
        if layout == "texts":
            key = [["item", "key"], *zip(names, keys["A"], strict=True)]
        elif layout == "versions":
            key = version_rows(rng, names, keys)
        else:
            key = key_rows(rng, names, keys["A"], choices)
    hides_absentees = has_zeros and any(paper.right is None for paper in papers)
    is_ordinary = has_header and not under and not below and not hides_absentees
    above = [*title, *([header] if has_header else []), *under]
    separator = rng.choice(",;\t")
    return Exam(above, papers, below, key, options, columns, separator, has_header, is_ordinary)


def _or(right, blank):
    return blank if right is None else str(right)


def _word(rng):
    return "".join(rng.choices("bcdfglmnrst", k=3)) + rng.choice(["ule", "ome", "ium"])


def broken_promises(seed, folder):
    """Whether the class stops, and each promise that it breaks, with what was found."""
    exam, rng, broken = make(seed), random.Random(seed), []
    found = exam.score(folder)
    if exam.verdict(found) == "wrong":
        broken.append("The result is neither the truth nor a stop.")
    for name, value in OFFER.findall(found) if isinstance(found, str) else []:
        offer = {name.replace("-", "_"): value.strip("\"'")}
        if exam.verdict(exam.score(folder, **offer)) == "wrong":
            broken.append(f"The offer {offer} gives a wrong result.")
    told = {"rows": exam.rows, **exam.columns}
    settled = exam.score(folder, **told)
    # With so few or such weak papers, the cells themselves can set off a check on the results.
    is_checked = isinstance(settled, str) and re.match(
        "Check “(key-misfit|at-chance|zero-absent)", settled
    )
    is_withheld = not isinstance(settled, str) and exam.verdict(settled) == "stopped"
    if exam.has_header and exam.columns and not is_checked and not is_withheld:
        if exam.verdict(settled) != "right":
            broken.append(f"With {told}: {settled if isinstance(settled, str) else 'wrong'}")
    elif exam.verdict(settled) == "wrong":
        broken.append(f"With {told}: wrong")
    if not isinstance(settled, str):
        broken += _moved_marks(exam, settled, rng, folder)
    return exam, found, broken


def _moved_marks(exam, settled, rng, folder):
    """Remove one paper, and garble one: nobody else's number right may change."""
    at = rng.randrange(len(exam.papers))
    paper, before = exam.papers[at], settled["n_correct"].to_pylist()
    others = exam.papers[:at], exam.papers[at + 1 :]
    cells = [rng.choice([c.swapcase(), c.swapcase(), "", c]) for c in paper.cells[len(paper.who) :]]
    for change in ([], [replace(paper, cells=[*paper.who, *cells])]):
        changed = replace(exam, papers=[*others[0], *change, *others[1]])
        found = changed.score(folder, rows=changed.rows, **exam.columns)
        if isinstance(found, str):
            continue
        now = found["n_correct"].to_pylist()
        now, then = now[:at] + now[at + len(change) :], before[:at] + before[at + 1 :]
        if any(a != b and None not in (a, b) for a, b in zip(now, then, strict=True)):
            yield "Another paper's number right changed."


def tally(seeds, folder):
    """How many classes there were and how many stopped, and the faults by seed."""
    counts, faults = Counter(), {}
    for seed in seeds:
        exam, found, broken = broken_promises(seed, folder)
        kind = "ordinary" if exam.is_ordinary else "other"
        counts[kind] += 1
        if exam.verdict(found) == "stopped":
            counts[f"{kind} stopped"] += 1
            if exam.is_ordinary and __name__ == "__main__":
                print(seed, found if isinstance(found, str) else "A version is doubted.")
        if broken:
            faults[seed] = broken
    return counts, faults


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        counts, faults = tally(range(*map(int, sys.argv[1:])), Path(folder))
    for seed, broken in faults.items():
        print("BROKEN", seed, *broken)
    print(dict(counts))
    sys.exit(bool(faults))
