"""The process: its set-up, and how each kind of failure ends it."""

import atexit
import errno
import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

import click

from knownscore.cli import messages
from knownscore.cli.commands import knownscore
from knownscore.errors import InputError

BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141

# Under a cap on address space, each thread's stack and each allocator's reserve count.
LEAN_LIBRARIES = {
    "OPENBLAS_NUM_THREADS": "1",
    "JE_ARROW_MALLOC_CONF": "background_thread:false",
    "OMP_NUM_THREADS": str(min(os.cpu_count() or 1, 4)),  # Arrow's
    "MIMALLOC_ARENA_RESERVE": "32M",
}


class _WithoutPandas:
    """Hides pandas from Arrow, which would import it: that takes longer than most commands."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    messages.start()
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: messages.say(str(message))
            # On Windows, Click would turn the * in --marks Q* into the names of files.
            status = knownscore.main(
                arguments, "knownscore", standalone_mode=False, windows_expand_args=False
            )
        sys.stdout.flush()
        return int(status or 0)
    except SystemExit as stop:
        # Click ends with status 1 on a closed pipe, but that status is verify's.
        return PIPE_CLOSED if stop.code == 1 else int(stop.code or 0)
    except BrokenPipeError:
        return PIPE_CLOSED
    except click.ClickException as error:
        messages.stop()
        error.show()
    except (click.Abort, KeyboardInterrupt):
        with suppress(OSError):  # after a hang-up there is no terminal to tell
            messages.say("Interrupted. No file was changed.")
        return INTERRUPTED
    except InputError as error:
        messages.say(f"Error: {error.for_command_line}")
    except MemoryError:
        messages.say("Error: There isn't enough memory. Split the job, or close other programs.")
    except OSError as error:
        if error.errno == errno.EINVAL and sys.platform == "win32":  # its word for a closed pipe
            return PIPE_CLOSED
        messages.say(f"Error: Can't write the result: {error.strerror or error}.")
    finally:
        messages.stop()
    return BAD_INPUT


def run() -> NoReturn:
    """The installed command: set the process up, run `main` and leave."""
    for name, value in LEAN_LIBRARIES.items():
        os.environ.setdefault(name, value)
    sys.meta_path.insert(0, _WithoutPandas())
    gc.set_threshold(100_000)  # the work makes many objects, and few cycles
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):  # clean up as for Ctrl-C, unless under nohup
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    # A scheduler can start a program with its outputs closed.
    sys.stdout, sys.stderr = (
        each or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
        for each in (sys.stdout, sys.stderr)
    )
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    status = main()
    with suppress(OSError):
        sys.stderr.flush()
        if status not in (BAD_INPUT, PIPE_CLOSED):  # or a write that failed would be tried again
            sys.stdout.flush()
    # Python's own shutdown can abort under Arrow's last threads, so it is skipped. Libraries still
    # get to tidy up: without a home folder, Matplotlib has a temporary one to remove.
    atexit._run_exitfuncs()
    os._exit(status)
