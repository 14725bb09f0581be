"""An exam described once, in a TOML file whose names are the Python keywords."""

import os
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from knownscore.errors import InputError, quote
from knownscore.files.write_file import identity
from knownscore.model.planning import PlanOptions
from knownscore.model.request import TableOptions
from knownscore.model.settings import ListOptions, ReportOptions, SheetOptions
from knownscore.options import CLASHES, NEED_A_KEY, OutputOptions, UploadOptions, flag, helps

SETTINGS = helps(TableOptions, PlanOptions, ListOptions, ReportOptions, SheetOptions, OutputOptions)
FOR_ONE_FILE = ("rows", "accept", *helps(UploadOptions))
READ_A_CLASS = ("score", "report", "feedback")
# Options that answer one question in different ways. Giving one takes the others' place.
ALTERNATIVES = [
    ("standard", "pass_mark"),
    ("choices", "guess", "mix"),
    ("items", "mix"),
    ("keep", "gradebook"),
    *((name, other) for name, others in CLASHES.items() for other in others),
]


def with_exam(
    command: str, given: Mapping[str, Any], used: Collection[str], data: Any = None
) -> Any:
    """The options given, over those settings of their exam file that the command has a use for.

    `inputs` is added: every file that is named here or there, used or not. None may be replaced.
    """
    options = {name: value for name, value in given.items() if value is not None}
    settings = _read(options["exam"]) if "exam" in options else {}
    options["inputs"] = [*_paths(data), *_files(options), *_files(settings)]
    if options.pop("exam", None) is None:
        return options
    if "original_key" in options.keys() & settings.keys():
        _refuse_forgotten_keys(options["original_key"], settings["original_key"])
    replaced = {name for names in ALTERNATIVES if options.keys() & names for name in names}
    if "key" in options:
        replaced.add("column")
    if "items" in options and command not in READ_A_CLASS:  # a table of another length
        replaced.add("key")
    if command == "plan" and "choices" in settings | options:  # a plan can come before the key
        replaced.add("key")
    if "key" in replaced and "key" not in options:
        replaced.update(NEED_A_KEY)
    if "=" in str(options.get("grades")) or isinstance(options.get("grades"), Mapping):
        replaced.add("grade_step")  # bands have no step
    return {name: settings[name] for name in settings.keys() & set(used) - replaced} | options


def _files(options: Mapping[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        if name in SETTINGS and SETTINGS[name].metavar == "FILE":
            yield from _paths(*value) if isinstance(value, list | tuple) else _paths(value)


def _paths(*values: Any) -> list[str]:
    """Those that are paths, in full, as a program may change its folder before it saves."""
    paths = [os.fspath(each) for each in values if isinstance(each, str | os.PathLike)]
    return [path if path == "-" else str(Path(path).absolute()) for path in paths]


def _refuse_forgotten_keys(given: Any, listed: Any) -> None:
    """Stop where the earlier keys given would take the place of one that may have passed people."""
    from knownscore.reading.key_file import earlier_keys

    def files(keys: Any) -> dict[Any, str]:
        paths = [str(key) for key in earlier_keys(keys) if isinstance(key, str | os.PathLike)]
        return {identity(path) or path: path for path in paths}

    still_there = files(given)
    if forgotten := [path for which, path in files(listed).items() if which not in still_there]:
        raise InputError(
            f"--original-key leaves out {quote(forgotten[0])}, which the exam file has as an "
            "earlier key, so someone could lose their result. List all the earlier keys in the "
            "exam file, and leave this option out.",
            option="original_key",
        )


def _read(path: str | os.PathLike[str]) -> dict[str, Any]:
    import tomllib

    try:
        # Numbers stay as they are written, so that 0.3 is 3/10.
        found = tomllib.loads(Path(path).read_text("utf-8-sig"), parse_float=str)
    except OSError as error:
        raise _fault(f"Can't read {str(path)!r}: {error.strerror}.") from None
    except (ValueError, TypeError) as error:
        if "overwrite" in str(error):
            raise _fault(f"A setting stands twice. Keep just one line for it. {error}.") from None
        raise _fault(
            f"{quote(path)} isn't TOML in UTF-8: {error}. Write a setting to a line, with "
            'text in straight quotation marks and / between folders: standard = "55%".'
        ) from None
    return {name: _value(name, value, Path(path).parent) for name, value in found.items()}


def _value(name: str, value: Any, folder: Path) -> Any:
    """A setting as its flag would give it."""
    if isinstance(value, dict):
        raise _fault(
            f"{quote(name)} is a section or a table, and an exam file has none. Delete any line in "
            'square brackets, and write a setting to a line: standard = "55%".'
        )
    if name in FOR_ONE_FILE:
        raise _fault(
            f"{name} is about one run, and would do harm at a resit. Take it out of the exam "
            f"file, and give {flag(name)} with the command."
        )
    if name == "exam":
        raise _fault("An exam file can't name another. Delete the line exam, or make it the title.")
    if name not in SETTINGS:
        from difflib import get_close_matches

        known = SETTINGS.keys() - {"exam", *FOR_ONE_FILE}
        nearest = get_close_matches(name.lower(), known, 1, 0)[0]
        raise _fault(f"There is no setting {quote(name)}. The nearest is {nearest}.")
    metavar, _, is_repeatable = SETTINGS[name]
    if isinstance(value, bool) == bool(metavar):
        needed = "text in quotation marks, a number or a list" if metavar else "true or false"
        raise _fault(f"{name} must be {needed}.")
    if not metavar:
        return value
    texts = list(map(str, value if isinstance(value, list) else [value]))
    if metavar != "FILE":
        return tuple(texts) if is_repeatable else ",".join(texts)
    if not isinstance(value, list):
        return _key(texts[0], folder)
    return _earlier_keys(texts, folder) if is_repeatable else texts


def _fault(message: str) -> InputError:
    return InputError(f"--exam: {message}", option="exam")


def _earlier_keys(texts: list[str], folder: Path) -> list[str]:
    """Several keys, or else the answers of one, which stay as they are."""
    from knownscore.reading.key_file import earlier_keys

    keys = [_key(text, folder) for text in texts]
    return keys if earlier_keys(keys) == keys else texts


def _key(text: str, folder: Path) -> str:
    """A file beside the exam file, or else the key's own letters."""
    from knownscore.reading.key_file import is_typed

    return text if is_typed(text, folder) else str(folder / text)
