"""A list without names tells each id's result, and nothing else."""

import random
import re
import shutil
from pathlib import Path

import pytest

import knownscore
from conftest import INPUTS
from readback import prose_of

T = "--items 40 --choices 4 --standard 50% --grades 1,5.5,10"
KEYS = {"key-1.csv": "A" * 20, "key-2.csv": "BB" + "A" * 18}
CODES = {
    "id": lambda rng: f"{rng.randrange(10**5)}",
    "Candidate": lambda rng: "".join(rng.choices("KTRWD7", k=6)),
    "Pupil": lambda rng: " ".join("".join(rng.choices("ktrwdm", k=4)) for _ in range(2)),
    "Student": lambda rng: "".join(rng.choices("KTRWDM", k=6)),
}


def board(rows, heading, keep, name):
    lines = [f"{heading},Name,answers", *map(",".join, rows)]
    Path(name).write_text("\n".join(lines), "utf-8")
    scores = knownscore.score(
        name,
        key="key-2.csv",
        original_key="key-1.csv",
        standard="50%",
        grades="1,5.5,10",
        blanks="wrong",
        keep=f"{heading},{keep}",
    )
    knownscore.save(scores, "board.html")
    return Path("board.html").read_text("utf-8").replace(scores.record.fingerprint, "")


@pytest.mark.parametrize("keep", ["grade", "passed", "known,passed,grade,passed_original"])
@pytest.mark.parametrize("heading", CODES)
def test_the_order_and_the_reasons_change_nothing_but_the_fingerprint(run, write, heading, keep):
    for name, key in KEYS.items():
        write("item,key,choices\n" + "".join(f"{i},{k},4\n" for i, k in enumerate(key, 1)), name)
    for seed in range(4):
        rng = random.Random(seed)
        rows = [
            [CODES[heading](rng), f"Pupil {chr(65 + i)}", "".join(rng.choices("AAAAAABCD", k=20))]
            for i in range(24)
        ]
        pages = []
        for name in ("biology.csv", "other.csv"):
            for row in rows:
                if row[1][-1] in "CKQ":
                    row[2] = rng.choice(["absent", "excused", "pending", "-" * 20])
            pages.append(board(rows, heading, keep, name))
            rng.shuffle(rows)
        assert pages[0] == pages[1]
        assert not re.search(r"\.csv|Pupil [A-Z]|excused|absent|not yet marked", pages[0])
        assert "(earlier grade)" not in pages[0] or "grade" in keep


def test_the_printed_board(run, tmp_path):
    shutil.copytree(INPUTS / "harms", tmp_path, dirs_exist_ok=True)
    assert run(f"score excused.csv {T} --keep id,grade -o board.pdf").status == 0
    text = prose_of("board.pdf")
    assert ("1 without a score" in text, "excused" in text) == (True, False)
    assert run(f"score codes.csv {T} --keep Candidate,grade -o board.pdf").status == 0
    text = prose_of("board.pdf")
    assert re.findall(r"([A-Z\d]{4}) \d\.\d", text) == ["A2M8", "B4X9", "F5P1", "K7Q2", "TRWD"]
    assert "SHA-256" not in text
