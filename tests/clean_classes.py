"""Clean classes in every layout that the manual shows, each with its true numbers right.

Run as a program, this tries many: `python tests/clean_classes.py 5000`.
"""

import csv
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

import knownscore

GIVEN = ["Ana", "Max", "Min", "Jo", "Mark", "Sum", "Ed", "Élodie", "Ngọc", "Wei", "A"]
FAMILY = ["Best", "Key", "Mean", "Low", "High", "Master", "Date", "Bell", "de Vries", "Ng", "Abba"]
ONE_WORD = [*GIVEN, *FAMILY, "王小明", "Ученик", "Μαθητής", "طالب", "김민준", "baseline", "Dada"]
COMMENTS = ["", "", "", "", "room 12", "late", "above average", "see me", "15 min extra", "3 May"]
OTHER_COLUMNS = {
    "Seat": lambda rng: f"{rng.choice('ABCD')}{rng.randint(1, 30)}",
    "Room": lambda rng: rng.choice(["12", "20", "101"]),
    "Date": lambda rng: f"2026-05-{rng.randint(10, 12)}",
    "Time taken": lambda rng: f"{rng.randint(20, 59)} mins {rng.randint(0, 59)} secs",
    "Comment": lambda rng: rng.choice(COMMENTS),
    "Homework": lambda rng: str(rng.randint(0, 10)),
    "Credits": lambda rng: str(rng.randint(1, 4)),
    "Group": lambda rng: rng.choice("AB"),
}
LAYOUTS = ["totals", "points", "marks", "answers", "answers", "answers", "strings", "versions"]


def people(rng, size):
    """The headings that say who is who, and each examinee's cells under them."""
    names = rng.choice(
        [
            {"Name": lambda: f"{rng.choice(GIVEN)} {rng.choice(FAMILY)}"},
            {"Student": lambda: f"{rng.choice(FAMILY)}, {rng.choice(GIVEN)}"},
            {"Name": lambda: rng.choice(ONE_WORD)},
            {"Nimi": lambda: rng.choice(ONE_WORD)},
            {"Surname": lambda: rng.choice(FAMILY), "First name": lambda: rng.choice(GIVEN)},
            {},
        ]
    )
    ids = [
        {"id": lambda i: str(i + 1)},
        {"Student ID": lambda i: f"S{i:03}"},
        {"Nro": lambda i: str(70_000 + 7 * i)},
        {"Email": lambda i: f"s{i}@example.org"},
    ]
    ids = rng.choice([*ids, {}, {}] if names else ids)
    rows = [[*(f(i) for f in ids.values()), *(f() for f in names.values())] for i in range(size)]
    return [*ids, *names], rows


def item_names(rng, count):
    if rng.random() < 0.3:
        prefix = rng.choice(["Q", "ITEM_", ""])
        return [f"{prefix}{number}" for number in rng.sample(range(11, 999), count)]
    form = rng.choice(["Q{}", "{}", "Item {}", "q{:02}"])
    return [form.format(number) for number in range(1, count + 1)]


def key_rows(rng, names, key, choices):
    """One version's key, in any shape."""
    pairs = [list(pair) for pair in zip(names, key, strict=True)]
    return rng.choice(
        [
            [["item", "key", "choices"], *([*pair, choices] for pair in pairs)],
            [["Question", "Points", "Solution"], *([name, 1, each] for name, each in pairs)],
            [["Frage", "Lösung"], *pairs],
            pairs,
            [key],
            [[each] for each in key],
            [["".join(key)]],
            [[f"{number}. {each}"] for number, each in enumerate(key, 1)],
            [names, key],
        ]
    )


def version_rows(rng, names, keys):
    by_item = [[v, *pair] for v, key in keys.items() for pair in zip(names, key, strict=True)]
    return rng.choice(
        [
            [["version", "item", "key"], *by_item],
            [["Form", *names], *([version, *key] for version, key in keys.items())],
            [
                ["item", *(f"Version {version}" for version in keys)],
                *zip(names, *keys.values(), strict=True),
            ],
        ]
    )


def make(seed, folder):
    """Write one class, and give its path, its options and the truth."""
    rng = random.Random(seed)
    size, count = (round(3 * (most / 3) ** rng.random()) for most in (300, 100))
    layout, choices = rng.choice(LAYOUTS), rng.randint(3, 5)
    labels, names = rng.choice(["ABCDE", "12345"])[:choices], item_names(rng, count)
    keys = {v: rng.choices(labels, k=count) for v in ("AB" if layout == "versions" else "A")}
    head, who = people(rng, size)
    before, after = (rng.sample(sorted(OTHER_COLUMNS), rng.choice([0, 0, 1, 2])) for _ in "ab")
    after = [name for name in after if name not in before]
    options, papers = {"choices": choices}, []
    for cells in who:
        version, knows = rng.choice(list(keys)), rng.betavariate(4, 3)
        answers = [k if rng.random() < knows else rng.choice(labels) for k in keys[version]]
        marks = [int(a == k) for a, k in zip(answers, keys[version], strict=True)]
        own = {
            "totals": [sum(marks)],
            "points": [f"{10 * sum(marks) / count:.2f}"],
            "marks": marks,
            "answers": answers,
            "strings": ["".join(answers)],
            "versions": [version, *answers],
        }[layout]
        left, right = ([OTHER_COLUMNS[name](rng) for name in side] for side in (before, after))
        papers.append((sum(marks), [*cells, *left, *own, *right]))
    order = rng.choice([lambda paper: 0, lambda paper: paper[0], lambda paper: paper[1][0]])
    papers.sort(key=order, reverse=rng.random() < 0.5)
    own = {
        "totals": [rng.choice(["Score", "correct", "Number right"])],
        "points": ["Grade/10.00"],
        "strings": ["Answers"],
        "versions": ["Version", *names],
    }.get(layout, names)
    rows = [[*head, *before, *own, *after], *(cells for _, cells in papers)]
    path, key_path, key = folder / "class.csv", folder / "key.csv", []
    if layout in ("totals", "points"):
        options |= {"items": count} | ({"out_of": 10} if layout == "points" else {})
    elif layout == "marks":
        options["marks"] = f"{names[0]}:{names[-1]}"
    elif layout == "answers" and rng.random() < 0.15:
        blanks = [""] * (len(head) + len(before) - 1)
        rows.insert(rng.choice([1, len(rows)]), ["KEY", *blanks, *keys["A"], *[""] * len(after)])
        options["key"] = path
    else:
        options["key"] = key_path
        is_one = layout != "versions"
        key = key_rows(rng, names, keys["A"], choices) if is_one else version_rows(rng, names, keys)
    if rng.random() < 0.2:
        rows.insert(0, [rng.choice(["Biology quiz 19 March", "Exam 2, room 40"])])
    for target, content in ((path, rows), (key_path, key)):
        with target.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=rng.choice(",;\t")).writerows(content)
    return path, options, [right for right, _ in papers]


def outcome(seed, folder):
    """`right`, `wrong`, or the message of a stop. A score withheld counts as a stop."""
    path, options, truth = make(seed, folder)
    try:
        found = knownscore.score(path, **options).table["n_correct"].to_pylist()
    except knownscore.InputError as error:
        return str(error)
    if len(found) != len(truth) or any(
        x not in (y, None) for x, y in zip(found, truth, strict=True)
    ):
        return "wrong"
    return "right" if found == truth else "A version is doubted."


if __name__ == "__main__":
    counts = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(int(sys.argv[1])):
            found = outcome(seed, Path(folder))
            counts[found if found in ("right", "wrong") else "stopped"] += 1
            if found != "right":
                print(seed, found)
    print(dict(counts))
    sys.exit(bool(counts["wrong"]))
