"""Writing a file whole or not at all, and never over an input or someone's work."""

import os
import stat
import sys
import weakref
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from knownscore.errors import InputError, quote

# Our workbooks have a fixed date, so that one input gives one file, and so that we know them again.
WORKBOOK_DATE = "2000-01-01T00:00:00Z"
# The date alone wouldn't do: LibreOffice can keep it, but writes the properties in its own order.
_OUR_PROPERTIES = (
    "<dc:creator></dc:creator><cp:lastModifiedBy></cp:lastModifiedBy>"
    f'<dcterms:created xsi:type="dcterms:W3CDTF">{WORKBOOK_DATE}</dcterms:created>'
    f'<dcterms:modified xsi:type="dcterms:W3CDTF">{WORKBOOK_DATE}</dcterms:modified>'
    "</cp:coreProperties>"
)
# The files behind each table that is alive, by its id. In its metadata they would be written out.
_BEHIND: dict[int, list[str]] = {}


def remember_inputs(table: Any, options: Mapping[str, Any]) -> Any:
    """Give the table back, having noted the files that saving it must not replace."""
    _BEHIND[id(table)] = options["inputs"]
    weakref.finalize(table, _BEHIND.pop, id(table))
    return table


def inputs_behind(table: object) -> list[str]:
    return _BEHIND.get(id(table), [])


def identity(path: str) -> tuple[int, int] | None:
    """What stays the same under every name of a file. `-` is standard input."""
    try:
        status = os.fstat(0) if path == "-" else Path(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def check_standard_output(inputs: Iterable[str]) -> None:
    """Refuse to write to an input through standard output, as `>> class.csv` would."""
    try:
        status = os.fstat(sys.stdout.fileno())
    except (OSError, ValueError):
        return
    is_file = stat.S_ISREG(status.st_mode)
    if is_file and (status.st_dev, status.st_ino) in map(identity, inputs):
        raise InputError("Standard output goes to an input file. Send it elsewhere, or use -o.")


def check_target(
    path: str | os.PathLike[str],
    formats: Iterable[str],
    inputs: Iterable[str] = (),
) -> str:
    """The format to write, once it is clear that writing can do no harm."""
    target = Path(path)
    extension = target.suffix.lower().removeprefix(".")
    if extension not in formats:
        known = ", ".join(f".{each}" for each in formats)
        raise InputError(f"Can't tell what to write from {quote(target.name)}. End it in {known}.")
    with _failure_reported(target):
        if not target.parent.is_dir():
            raise InputError(f"There is no folder {str(target.parent)!r}. Create it first.")
        with suppress(FileNotFoundError):  # a link that leads in a circle fails otherwise
            status = target.stat()
            if (status.st_dev, status.st_ino) in map(identity, inputs):
                raise InputError(
                    f"{str(target)!r} is an input. Choose another name for the output."
                )
            if not target.is_file() or not os.access(target, os.W_OK):
                raise InputError(
                    f"{str(target)!r} is read-only or not a file. Choose another name."
                )
            if extension == "xlsx" and status.st_size and not _is_as_we_wrote_it(target):
                raise InputError(
                    f"{str(target)!r} was last saved by another program, so it may hold someone's "
                    "work. Choose another name for the output, or delete that file first."
                )
    return extension


def _is_as_we_wrote_it(workbook: Path) -> bool:
    """Is this one of our workbooks, which no spreadsheet program has saved since?"""
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(workbook) as parts, parts.open("docProps/core.xml") as part:
            properties = part.read(10_000).decode()
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, ValueError, EOFError):
        return False
    return properties.endswith(_OUR_PROPERTIES)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A new file that takes the name only when it is complete."""
    with _failure_reported(Path(path)):
        target = Path(path).resolve()  # through a link, not over it
        draft = target.with_name(f".knownscore-{os.urandom(6).hex()}.part")
        try:
            with draft.open("xb") as file:
                if target.exists():  # grades that were private stay private
                    _copy_access(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _copy_access(target: Path, draft: Path) -> None:
    status = target.stat()
    mode = stat.S_IMODE(status.st_mode)
    if draft.stat().st_gid != status.st_gid:
        try:
            os.chown(draft, -1, status.st_gid)
        except PermissionError:  # what that group could do, our own group must not gain
            mode &= ~stat.S_IRWXG
    if hasattr(os, "chown"):
        with suppress(PermissionError):  # only an administrator can leave it with its owner
            os.chown(draft, status.st_uid, -1)
    draft.chmod(mode)


@contextmanager
def _failure_reported(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Can't write {str(target)!r}: {error.strerror or error}. Nothing was changed. "
            "Close the file if it is open elsewhere, or choose another place."
        ) from None
