"""A Canvas export and a scanner's papers of any size, and the jobs that make their upload."""

import random
from itertools import accumulate, product
from pathlib import Path

import knownscore
from timing import Job, process

SYLLABLES = "ba bér dal fen gor han kel lin mar nov ol pet ros san tor ul ves win ya zel"
TEST = ("--items", 40, "--choices", 4, "--standard", "50%", "--grades", "1,5.5,10")


def names(rng: random.Random, count: int, syllables: int) -> list[str]:
    """Made-up names, of which a few are common and most are rare, as real ones are."""
    every = ["".join(parts).title() for parts in product(SYLLABLES.split(), repeat=syllables)]
    rng.shuffle(every)
    weights = list(accumulate(1 / rank for rank in range(10, len(every) + 10)))
    return rng.choices(every, cum_weights=weights, k=count)


def jobs(folder: Path, students: int, absent: float) -> tuple[Job, Job]:
    """Ours writes a.csv, and pandas b.csv. One paper in twenty has a nickname."""
    rng = random.Random(students)
    export = ["Student,ID,SIS User ID,SIS Login ID,Section,Homework (1),Exam (2),Final Score"]
    export.append("    Points Possible,,,,,10.00,10.00,(read only)")
    papers = []
    for i, (first, last) in enumerate(
        zip(names(rng, students, 2), names(rng, students, 3), strict=True)
    ):
        export.append(f'"{last}, {first}",{5_000_000 + i},{i + 1000:07},s{i},Biology,7.00,,70')
        called = "Jo" if rng.random() < 0.05 else first
        scanned = f"{last} {called}".upper().replace("É", "E")[:16]
        if rng.random() >= absent:
            papers.append(f"{i + 1000:07},{scanned},{rng.randint(12, 40)}")
    rng.shuffle(papers)
    source, gradebook, table = (folder / name for name in ("p.csv", "export.csv", "t.parquet"))
    source.write_text("\n".join(["id,name,correct", *papers]), "utf-8")
    gradebook.write_text("\n".join(export), "utf-8")
    grades = knownscore.build_table(items=40, choices=4, standard="50%", grades="1,5.5,10")
    knownscore.save(grades, table)
    into = ("--gradebook", gradebook, "--into", "Exam", "-o", folder / "a.csv")
    script = Path(__file__).parent / "scripts" / "pandas_upload.py"
    return (
        process("-m", "knownscore", "score", source, *TEST, *into),
        process(script, table, source, gradebook, folder / "b.csv"),
    )
