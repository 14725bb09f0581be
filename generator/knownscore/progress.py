"""Where long work says how far it is. The command line watches; a library call shows nothing."""

from collections.abc import Collection, Iterator
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Stage(NamedTuple):
    label: str
    done: int = 0
    total: int | None = None


current = Stage("Working")


def begin(label: str) -> None:
    """Start a stage whose length is unknown."""
    global current
    current = Stage(label)


def track(steps: Collection[T], label: str) -> Iterator[T]:
    """Yield the steps of a stage. An inner loop leaves the display to a longer outer one."""
    global current
    if (current.total or 0) > 1:
        yield from steps
        return
    try:
        for done, step in enumerate(steps):
            current = Stage(label, done, len(steps))
            yield step
    finally:
        current = Stage(label)
