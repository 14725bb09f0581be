"""`make bench`: each job beside its peers. The exit status is 1 only if their results disagree."""

import json
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

import float_tables
import knownscore
import peers
import uploads
from timing import best_times, process

FLOAT_ERROR = 1e-8
CLOSED_FORM_ERROR = 1e-7  # it subtracts large logarithms, and loses more digits
HERE = Path(__file__).parent
TablePeer = Callable[[Sequence[int], int], tuple[Any, ...]]


class Result(NamedTuple):
    job: str
    peer: str
    ours: float
    theirs: float
    errors: str
    agrees: bool = True  # within what floats allow

    def __str__(self) -> str:
        times = f"{self.ours * 1000:,.1f} ms | {self.theirs * 1000:,.1f} ms"
        errors = self.errors if self.agrees else f"WRONG: {self.errors}"
        return f"| {self.job} | {self.peer} | {times} | {self.theirs / self.ours:.2f}x | {errors} |"


def tables(
    job: str, items: Sequence[int], choices: list[int], name: str, peer: TablePeer, **options: Any
) -> Result:
    def theirs() -> list[tuple[Any, ...]]:
        return [peer(items, each) for each in choices]

    ours = partial(knownscore.build_table, items=items, choices=choices, **options)
    mine, time = best_times([ours, theirs], 7)
    found = [np.concatenate(column) for column in zip(*theirs(), strict=True)]
    allowed = CLOSED_FORM_ERROR if peer is float_tables.one_table else FLOAT_ERROR
    return Result(job, name, mine, time, *table_errors(ours(), found, allowed))


def grid_as_a_process(folder: Path) -> Result:
    outputs = [folder / "a.parquet", folder / "b.parquet"]
    ours = process(
        "-m", "knownscore", "table", "--items", "1-50", "--choices", "2-5", "-o", outputs[0]
    )
    mine, time = best_times([ours, process(HERE / "float_tables.py", outputs[1])], 8)
    table, found = map(pyarrow.parquet.read_table, outputs)
    errors = table_errors(table, [column.to_numpy() for column in found.columns])
    return Result("`table`, the published grid, whole process", "Shared sums", mine, time, *errors)


def mix(items: int) -> Result:
    kinds = [(items // 5, 2), (items * 3 // 5, 4), (items // 5, 5)]
    ours = partial(knownscore.build_table, mix=",".join(f"{n}x{a}" for n, a in kinds))
    theirs = partial(peers.float_recurrence, kinds)
    mine, time = best_times([ours, theirs], 7)
    errors = table_errors(ours(), theirs())
    return Result(f"A mix of {items:,}", "NumPy recurrence", mine, time, *errors)


def table_errors(
    table: pa.Table, found: Sequence[Any], allowed: float = FLOAT_ERROR
) -> tuple[str, bool]:
    table = table.sort_by("n_choices")  # as the peers have them
    known = table["known"].to_numpy()
    worst = np.nanmax(np.abs(found[0] - known))
    text = f"{np.mean(found[0] != known):.0%} of means not the nearest double, worst by {worst:.0e}"
    if missing := np.isnan(found[0]).sum():
        text += f"; {missing} NaN"
    if len(found) == 1:
        return text, worst < allowed
    text += f"; sd off by {np.abs(found[1] - table['known_sd']).max():.0e}"
    wrong = (found[2] != table["known_low"]) | (found[3] != table["known_high"])
    # Floats misjudge an end only at a tie.
    return f"{text}; wrong intervals: {wrong.sum()}", worst < allowed and wrong.mean() < 0.001


def lookup() -> Result:
    ours = process("-m", "knownscore", "lookup", 28, "--items", 40, "--choices", 4)
    theirs = process(HERE / "scripts" / "scipy_lookup.py")
    error = abs(Fraction(float(theirs())) - knownscore.lookup(28, items=40, choices=4).known)
    mine, time = best_times([ours, theirs], 10)
    job, errors = "`lookup`, whole process", f"off by {float(error):.0e}"
    return Result(job, "SciPy script", mine, time, errors, error < FLOAT_ERROR)


def numbers_right(size: int) -> Any:
    rng = np.random.default_rng(size)
    known = rng.binomial(40, rng.beta(4, 3, size))
    return known + rng.binomial(40 - known, 0.25)


def write_class(path: Path, size: int) -> Path:
    rows = (f"{i:07},Student {i},{x}\n" for i, x in enumerate(numbers_right(size)))
    path.write_text("id,name,correct\n" + "".join(rows), "utf-8")
    return path


def scoring(folder: Path) -> Result:
    source, outputs = (
        write_class(folder / "million.csv", 10**6),
        [folder / "a.csv", folder / "b.csv"],
    )
    ours = process(
        "-m", "knownscore", "score", source, "--items", 40, "--choices", 4, "-o", outputs[0]
    )
    table = HERE.parent / "tables" / "scores.parquet"
    theirs = process(HERE / "scripts" / "pandas_join.py", table, source, outputs[1])
    mine, time = best_times([ours, theirs], 4)
    same = pyarrow.csv.read_csv(outputs[0]).equals(pyarrow.csv.read_csv(outputs[1]))
    return Result(
        "`score`, a million, whole process", "pandas join", mine, time, "the same cells", same
    )


def bootstrap(size: int) -> Result:
    scores = numbers_right(size)
    ours = partial(knownscore.stats.summarise, scores)
    theirs = partial(peers.scipy_bootstrap, scores, max(2_000_000 // size, 1))
    mine, time = best_times([ours, theirs], 5)
    gap = abs(theirs().standard_error[0] / (ours()["mean"].se or 0) - 1)
    errors = f"the mean's standard errors differ by {gap:.1%}"
    return Result(
        f"Bootstrap, {size:,} examinees", "`stats.bootstrap`", mine, time, errors, gap < 0.1
    )


def report(folder: Path) -> Result:
    source = write_class(folder / "class.csv", 20_000)
    options = ("--items", 40, "--choices", 4, "--format", "json")
    ours = process("-m", "knownscore", "report", source, *options)
    mine, time = best_times([ours, process(HERE / "peers.py", source)], 3)
    job = f"JSON report on {json.loads(ours())['examinees']:,}, whole process"
    return Result(job, "`stats.bootstrap` alone", mine, time, "-")


def answer_sheets(folder: Path) -> Result:
    size, items, rng = 450_000, 70, np.random.default_rng(70)
    key, letters = rng.integers(4, size=items), np.array(list("ABCD"))
    knows = rng.random((size, items)) < rng.beta(4, 3, (size, 1))
    answers = letters[np.where(knows, key, rng.integers(4, size=(size, items)))]
    names = [f"Q{i + 1}" for i in range(items)]
    source, key_file, table, *outputs = (
        folder / name for name in ("answers.csv", "key.csv", "table.parquet", "a.csv", "b.csv")
    )
    rows = (f"{i:07},{','.join(row)}\n" for i, row in enumerate(answers.tolist()))
    source.write_text(f"id,{','.join(names)}\n" + "".join(rows), "utf-8")
    key_file.write_text(
        "item,key,choices\n"
        + "".join(f"{n},{k},4\n" for n, k in zip(names, letters[key], strict=True)),
        "utf-8",
    )
    knownscore.save(knownscore.build_table(items=items, choices=4), table)
    ours = process("-m", "knownscore", "score", source, "--key", key_file, "-o", outputs[0])
    theirs = process(HERE / "scripts" / "pandas_key.py", table, key_file, source, outputs[1])
    mine, time = best_times([ours, theirs], 6)
    one, other = (pyarrow.csv.read_csv(each)["known"] for each in outputs)
    job, same = "`score`, 450,000 sheets of 70, whole process", one.equals(other)
    return Result(job, "pandas script", mine, time, "the same scores", same)


def upload(folder: Path, students: int, absent: float) -> Result:
    mine, time = best_times(uploads.jobs(folder, students, absent), 6)
    same = (folder / "a.csv").read_bytes() == (folder / "b.csv").read_bytes()
    job = f"Upload, {students:,} students, {absent:.0%} absent, whole process"
    return Result(job, "pandas merge, no checks", mine, time, "the same bytes", same)


def results(folder: Path) -> Iterator[Result]:
    choices, shared = [2, 3, 4, 5], float_tables.many_tables
    yield tables("The published grid", range(1, 51), choices, "mpmath, mean only", peers.tuned_sum)
    yield tables("The published grid", range(1, 51), choices, "Shared sums", shared)
    yield tables("n = 1..200, 2 to 5 choices", range(1, 201), choices, "Shared sums", shared)
    yield tables("One table, n = 2,000", [2000], [4], "Closed form", float_tables.one_table)
    for n in (1000, 5000):
        job, beta = f"Beta prior, n = {n:,}", partial(float_tables.beta_table, a=3.55, b=4.13)
        yield tables(job, [n], [4], "Our recurrence in floats", beta, prior="beta:3.55,4.13")
    yield from map(mix, (100, 300, 1000))
    yield grid_as_a_process(folder)
    yield lookup()
    yield scoring(folder)
    yield answer_sheets(folder)
    for students, absent in (400, 0), (5_000, 0), (50_000, 0), (20_000, 0.5), (200_000, 0.5):
        yield upload(folder, students, absent)
    yield from map(bootstrap, (30, 200, 1000, 5000))
    yield report(folder)


def main() -> int:
    print("| Job | Peer | Ours | Peer's | Ratio | The peer's errors |\n|---|---|--:|--:|--:|---|")
    agrees = True
    with tempfile.TemporaryDirectory() as folder:
        for result in results(Path(folder)):
            print(result, flush=True)
            agrees &= result.agrees
    return int(not agrees)


if __name__ == "__main__":
    sys.exit(main())
