"""Messages on standard error, and progress there for work that turns out to be long."""

import sys
import threading

from knownscore import progress

PATIENCE, REFRESH = 0.8, 0.1  # seconds

_stopping = threading.Event()
_watchers: list[threading.Thread] = []


def start() -> None:
    if sys.stderr.isatty():
        _stopping.clear()
        _watchers.append(threading.Thread(target=_watch, daemon=True))
        _watchers[-1].start()


def stop() -> None:
    _stopping.set()
    while _watchers:
        _watchers.pop().join()


def _watch() -> None:
    if _stopping.wait(PATIENCE):
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    with Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task = bar.add_task("")
        while not _stopping.is_set():
            stage = progress.current
            bar.tasks[0].total = stage.total  # `update` can't go back to an unknown total
            bar.update(task, description=stage.label, completed=stage.done, refresh=True)
            _stopping.wait(REFRESH)


def say(*lines: str) -> None:
    """A message for the user, apart from the result."""
    stop()
    print(*lines, sep="\n", file=sys.stderr)
