"""`make bench`: each job beside its peers. The exit status is 1 if a target is missed."""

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

import knownscore
import peers
from timing import best_times, process

HERE = Path(__file__).parent
TablePeer = Callable[[int, int], tuple[Any, ...]]
Rivals = dict[str, tuple[TablePeer, float | None]]  # each with our target against it


class Result(NamedTuple):
    job: str
    peer: str
    ours: float
    theirs: float
    target: float | None
    errors: str

    @property
    def missed(self) -> bool:
        return self.theirs / self.ours < (self.target or 0)

    def __str__(self) -> str:
        target = f"{self.target:g}x{', MISSED' * self.missed}" if self.target else "-"
        times = f"{self.ours * 1000:,.1f} ms | {self.theirs * 1000:,.1f} ms"
        ratio = f"{self.theirs / self.ours:.2f}x"
        return f"| {self.job} | {self.peer} | {times} | {ratio} | {target} | {self.errors} |"


def tables(
    job: str, items: range, choices: list[int], rivals: Rivals, exact: bool = False
) -> Iterator[Result]:
    def whole_grid(peer: TablePeer) -> list[tuple[Any, ...]]:
        return [peer(n, a) for n in items for a in choices]

    ours = partial(knownscore.build_table, items=items, choices=choices, exact=exact)
    jobs = [partial(whole_grid, peer) for peer, _ in rivals.values()]
    mine, *theirs = best_times([ours, *jobs], 7)
    for (name, (_, target)), run, time in zip(rivals.items(), jobs, theirs, strict=True):
        found = [np.concatenate(column) for column in zip(*run(), strict=True)]
        yield Result(job, name, mine, time, target, table_errors(ours(), found))


def table_errors(table: pa.Table, found: Sequence[Any]) -> str:
    known = table["known"].to_numpy()
    text = f"{np.mean(found[0] != known):.0%} of means not the nearest double"
    text += f", worst by {np.nanmax(np.abs(found[0] - known)):.0e}"
    if missing := np.isnan(found[0]).sum():
        text += f"; {missing} NaN"
    if found[1:]:
        wrong = (found[2] != table["known_low"]) | (found[3] != table["known_high"])
        text += f"; wrong intervals: {wrong.sum()}"
    return text


def lookup() -> Result:
    ours = process("-m", "knownscore", "lookup", 28, "--items", 40, "--choices", 4)
    theirs = process(HERE / "scripts" / "scipy_lookup.py")
    error = abs(Fraction(float(theirs())) - knownscore.lookup(28, items=40, choices=4).known)
    mine, time = best_times([ours, theirs], 10)
    return Result(
        "`lookup`, whole process", "SciPy script", mine, time, 10, f"off by {float(error):.0e}"
    )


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
    errors = "the same cells" if same else "DIFFERENT CELLS"
    return Result("`score`, a million, whole process", "pandas join", mine, time, 3, errors)


def bootstrap(size: int, target: float | None) -> Result:
    scores = numbers_right(size)
    ours = partial(knownscore.stats.summarise, scores)
    theirs = partial(peers.scipy_bootstrap, scores, max(2_000_000 // size, 1))
    mine, time = best_times([ours, theirs], 5)
    gap = abs(theirs().standard_error[0] / (ours()["mean"].se or 0) - 1)
    errors = f"the mean's standard errors differ by {gap:.1%}"
    return Result(f"Bootstrap, {size:,} examinees", "`stats.bootstrap`", mine, time, target, errors)


def report(folder: Path) -> Result:
    source = write_class(folder / "class.csv", 20_000)
    options = ("--items", 40, "--choices", 4, "--format", "json")
    ours = process("-m", "knownscore", "report", source, *options)
    mine, time = best_times([ours, process(HERE / "peers.py", source)], 3)
    job = f"JSON report on {json.loads(ours())['examinees']:,}, whole process"
    return Result(job, "`stats.bootstrap` alone", mine, time, 5, "-")


def results(folder: Path) -> Iterator[Result]:
    def matrices(target: float) -> Rivals:
        return {
            "SciPy matrix": (peers.scipy_matrix, target),
            "Hand-tuned matrix": (peers.tuned_matrix, None),
            "Float closed form, mean only": (peers.closed_form, None),
        }

    choices = [2, 3, 4, 5]
    yield from tables(
        "The published grid",
        range(1, 51),
        choices,
        {
            "mpmath sum, mean only": (peers.mpmath_sum, 25),
            "Hand-tuned sum": (peers.tuned_sum, None),
        },
    )
    plain: Rivals = {"mpmath sum, mean only": (peers.mpmath_sum, None)}
    yield from tables("The same, with `known_exact`", range(1, 51), choices, plain, exact=True)
    yield from tables("n = 1..200, 2 to 5 choices", range(1, 201), choices, matrices(2))
    yield from tables("One table, n = 2,000", range(2000, 2001), [4], matrices(15))
    yield lookup()
    yield scoring(folder)
    for size, target in ((30, None), (200, None), (1000, 4), (5000, 40)):
        yield bootstrap(size, target)
    yield report(folder)


def main() -> int:
    print("| Job | Peer | Ours | Peer's | Ratio | Target | The peer's errors |")
    print("|---|---|--:|--:|--:|--:|---|")
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        for result in results(Path(folder)):
            print(result, flush=True)
            missed |= result.missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
