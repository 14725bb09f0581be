"""Opening what the user gave. The content tells the format, never the extension."""

import hashlib
import os
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from knownscore import limits
from knownscore.errors import InputError, quote
from knownscore.files.grid import Grid
from knownscore.files.read_frame import grid_of, read_parquet, to_arrow, with_range_index
from knownscore.files.read_text import read_delimited, to_utf8

STANDARD_INPUT = "standard input"
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Origin:
    """Where data came from. A data frame has no hash, and no file to protect."""

    name: str
    sha256: str | None = None
    identity: tuple[int, int] | None = None
    encoding: str | None = None  # of text that wasn't UTF-8

    @property
    def is_file(self) -> bool:
        return self.identity is not None and self.name != STANDARD_INPUT


def read_bytes(path: str | os.PathLike[str]) -> tuple[bytes, Origin]:
    """A whole file, or standard input for `-`."""
    most, from_input = limits.FILE.most * 10**6, path == "-"
    if from_input and sys.stdin is None:
        raise InputError("Standard input is closed. Give the file's name instead of -.")
    try:
        with sys.stdin.buffer if from_input else Path(path).open("rb") as file:
            status = os.fstat(file.fileno())
            limits.FILE.check(status.st_size / 1e6)
            data = file.read() if status.st_size else file.read(most + 10**6)
    except OSError as error:
        raise InputError(f"Can't read {str(path)!r}: {error.strerror}.") from None
    limits.FILE.check(len(data) / 1e6)
    name = STANDARD_INPUT if from_input else os.fsencode(Path(path).name).decode(errors="replace")
    return data, Origin(name, hashlib.sha256(data).hexdigest(), (status.st_dev, status.st_ino))


def read_grids(
    given: Any, sheet: str | None, encoding: str | None, *, unless_utf8: bool = False
) -> tuple[list[Grid], Origin]:
    """The cells of a file or data frame: one grid, or one for each sheet."""
    if not isinstance(given, str | os.PathLike):
        return [grid_of(with_range_index(to_arrow(given)))], Origin("a data frame")
    data, origin = read_bytes(given)
    if data.startswith(_WORKBOOK_SIGNATURES):
        from knownscore.files.read_workbook import read_workbook

        grids = read_workbook(data, sheet)
    elif sheet is not None:
        raise InputError(
            f"{quote(origin.name)} is not a workbook. Leave --sheet out.", option="sheet"
        )
    elif data.startswith(b"PAR1"):
        grids = [
            grid_of(with_range_index(read_parquet(data, limits.EXAMINEES, as_text=True), True))
        ]
    else:
        if unless_utf8 and data.decode(errors="ignore").encode() == data:
            encoding = None
        data, encoding = to_utf8(data, encoding)
        origin = replace(origin, encoding=encoding)
        grids = [read_delimited(data)] if data and not data.isspace() else []
    if not grids:
        raise InputError(f"{quote(origin.name)} is empty. Export it again.")
    return grids, origin
