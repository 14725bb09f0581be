"""How often the report's 95% intervals hold the truth, and its group test rejects a true null."""

import sys
from typing import Any

import numpy as np
from scipy.stats import betabinom, binom

from knownscore import stats

CLASSES, RESAMPLES, ITEMS = 4_000, 2_000, 40
SCORES = np.arange(ITEMS + 1)
LEAST_SPREAD_COVERAGE = {15: 0.88, 30: 0.90, 200: 0.925}


def population(a: float, b: float) -> Any:
    """The chance of each number right, on four-choice items with Beta(a, b) knowledge."""
    return binom.pmf(SCORES[:, None] - SCORES, ITEMS - SCORES, 0.25) @ betabinom.pmf(
        SCORES, ITEMS, a, b
    )


def coverage(size: int, chances: Any) -> dict[str, float]:
    mean = chances @ SCORES
    variance = chances @ (SCORES - mean) ** 2
    median = np.searchsorted(chances.cumsum(), 0.5)
    truth = {"mean": mean, "median": median, "variance": variance, "sd": variance**0.5}
    rng, hits = np.random.default_rng(size), dict.fromkeys(truth, 0)
    for seed in range(CLASSES):
        found = stats.summarise(rng.choice(SCORES, size, p=chances), resamples=RESAMPLES, seed=seed)
        for name, value in truth.items():
            hits[name] += found[name].low <= value <= found[name].high
    return {name: count / CLASSES for name, count in hits.items()}


def rejections(sizes: tuple[int, int], groups: tuple[Any, Any], studentised: bool) -> float:
    rng, count = np.random.default_rng(sizes), 0
    for seed in range(CLASSES):
        first, second = (rng.choice(SCORES, n, p=p) for n, p in zip(sizes, groups, strict=True))
        found = stats.compare(
            first, second, studentised=studentised, resamples=RESAMPLES, seed=seed
        )
        count += found.p_value is not None and found.p_value < 0.05
    return count / CLASSES


def exclusions(sizes: tuple[int, int], chances: Any) -> float:
    rng, count = np.random.default_rng(sizes), 0
    for seed in range(CLASSES):
        first, second = (rng.choice(SCORES, n, p=chances) for n in sizes)
        found = stats.compare(first, second, resamples=RESAMPLES, seed=seed)
        count += not (found.low or 0) <= 0 <= (found.high or 0)
    return count / CLASSES


def main() -> int:
    usual, holds = population(4, 3), True
    print("| Class size | Mean | Median | Variance | sd |\n|--:|--:|--:|--:|--:|")
    for size, least in LEAST_SPREAD_COVERAGE.items():
        found = coverage(size, usual)
        print(
            f"| {size} |", " | ".join(f"{share:.1%}" for share in found.values()), "|", flush=True
        )
        holds &= 0.925 <= found["mean"] <= 0.98 and found["median"] >= 0.925
        holds &= min(found["variance"], found["sd"]) >= least
    wide, close = population(2, 1.5), population(40, 30)  # the same mean as the usual class
    nulls = {
        "15 and 15, alike": ((15, 15), (usual, usual)),
        "30 and 30, alike": ((30, 30), (usual, usual)),
        "200 and 200, alike": ((200, 200), (usual, usual)),
        "15 widely spread and 60 close": ((15, 60), (wide, close)),
        "15 close and 60 widely spread": ((15, 60), (close, wide)),
    }
    print("\n| Groups | Studentised (the default) | Plain |\n|---|--:|--:|")
    for name, (sizes, groups) in nulls.items():
        default, plain = (rejections(sizes, groups, studentised) for studentised in (True, False))
        print(f"| {name} | {default:.1%} | {plain:.1%} |", flush=True)
        holds &= 0.035 <= default <= 0.065
    print("\n| Identical groups | Intervals that exclude 0 |\n|---|--:|")
    for sizes in ((2, 25), (3, 25), (5, 25), (10, 25), (25, 25), (3, 200), (100, 100)):
        share = exclusions(sizes, usual)
        print(f"| {sizes[0]} and {sizes[1]} | {share:.1%} |", flush=True)
        holds &= share <= 0.07
    return int(not holds)


if __name__ == "__main__":
    sys.exit(main())
