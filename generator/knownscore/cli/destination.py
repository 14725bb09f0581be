"""Where a command's result goes: a file, a pipe or a terminal."""

import csv
import io
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, BinaryIO

from knownscore.cli import messages
from knownscore.errors import InputError
from knownscore.files.write_file import check_standard_output, check_target, replacing
from knownscore.model.lookup import look_up
from knownscore.model.request import TableOptions

if TYPE_CHECKING:
    from knownscore.output import Writer


class Destination:
    """Where a result will go, checked before any work. `txt` is text for a person to read."""

    def __init__(
        self,
        path: str | None,
        format_: str | None,
        formats: Sequence[str],
        options: Mapping[str, Any],
    ) -> None:
        self.path, self.options = path, options
        if path is None:
            is_read = sys.stdout.isatty() and "gradebook" not in options  # an upload is only CSV
            chosen = format_ or ("text" if is_read or "csv" not in formats else "csv")
            self.extension = "txt" if chosen == "text" else chosen
            check_standard_output(options["inputs"])
            return
        self.extension = check_target(path, formats, options["inputs"])
        if format_ and format_.replace("text", "txt") != self.extension:
            raise InputError(
                "--format is for standard output; with -o, the extension decides.", option="format"
            )

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        if self.path is None:
            yield _StandardOutput()  # type: ignore[misc]
            sys.stdout.flush()
        else:
            with replacing(self.path) as file:
                yield file

    @contextmanager
    def writer(self) -> "Iterator[Writer]":
        from knownscore.output import Writer

        with self.open() as file:
            yield Writer(file, self.extension, self.options)


class _StandardOutput:
    def write(self, data: bytes) -> None:
        if sys.stdout.isatty():  # in the terminal's own encoding
            messages.stop()
            sys.stdout.write(bytes(data).decode())
        else:
            # Unbuffered, a write can stop short without an error.
            rest = memoryview(data)
            while rest:
                rest = rest[sys.stdout.buffer.write(rest) :]


def lookup_text(rights: Sequence[str], options: TableOptions, extension: str) -> str:
    """What `lookup` prints. It uses the standard library, since Arrow would triple the wait."""
    if extension == "txt":
        from knownscore.pages.card import screen
        from knownscore.render.text import blocks_text

        scorer, columns = look_up(rights, options, "shown")
        return blocks_text(screen([scorer.exam], [columns], scorer.settings))
    is_rounded = "digits" in options and extension == "csv"
    _, columns = look_up(rights, options, "decimals" if is_rounded else "doubles")
    rows = list(zip(*columns.values(), strict=True))
    if extension == "json":
        import json

        return json.dumps([dict(zip(columns, row, strict=True)) for row in rows], indent=2) + "\n"
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [list(columns), *(map(_csv_cell, row) for row in rows)]
    )
    return text.getvalue()


def _csv_cell(cell: object) -> object:
    if isinstance(cell, bool):
        return str(cell).lower()
    # A grade's name is the user's own text, which a spreadsheet must not run as a formula.
    is_formula = isinstance(cell, str) and re.match(r"[=+@]|-(?![\d.]*$)", cell)
    return f"'{cell}" if is_formula else cell
