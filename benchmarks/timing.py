"""Timing jobs side by side."""

import functools
import gc
import subprocess
import sys
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any

Job = Callable[[], Any]


def best_times(jobs: Sequence[Job], rounds: int) -> list[float]:
    """Each job's best time in seconds. They take turns, so that a busy spell hits them alike."""
    times = [[_cold(job) for job in jobs] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def _cold(job: Job) -> float:
    for name, module in list(sys.modules.items()):
        if name.startswith("knownscore"):
            for value in vars(module).values():
                if isinstance(value, functools._lru_cache_wrapper):
                    value.cache_clear()
    gc.collect()
    start = perf_counter()
    job()
    return perf_counter() - start


def process(*arguments: object) -> Job:
    command = [sys.executable, *map(str, arguments)]
    return lambda: subprocess.run(command, check=True, capture_output=True).stdout
