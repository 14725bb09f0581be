"""How a result was made: the command that makes it again, and its inputs' fingerprints."""

import hashlib
import shlex
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from knownscore.files.read_file import Origin
from knownscore.model.settings import ListOptions, ReportOptions, ScoreOptions, SheetOptions
from knownscore.options import Help, OutputOptions, flag, helps
from knownscore.shell import shell_word

SHORT = 12  # hexadecimal digits of a fingerprint


def key_roles(count: int) -> list[str]:
    """What a record files this many keys under: the present one, and then the earlier ones."""
    return ["key", "original_key", *(f"original_key_{n}" for n in range(2, count))][:count]


@dataclass(frozen=True)
class Record:
    command: str  # score, report or feedback
    options: Mapping[str, Any]  # with the exam file spelled out
    origins: dict[str, Origin]  # under `input`, and the `key_roles`

    @property
    def file_names(self) -> dict[str, str]:
        """What the command calls each input. One that was no file gets a name in capitals."""
        names: dict[str, str] = {}
        owners: dict[str, Origin] = {}
        for role, origin in self.origins.items():
            name = origin.name if origin.is_file else role.upper()
            if owners.setdefault(name, origin).sha256 != origin.sha256:  # from another folder
                name = f"{role}-{name}"
            names[role] = f"./{name}" if name.startswith("-") else name
        return names

    def command_line(self, extension: str = "") -> str:
        """The command, quoted for sh, cmd and PowerShell alike, or else for sh."""
        flags = self._flags(helps(ReportOptions, SheetOptions, ListOptions, OutputOptions))
        words = ["knownscore", self.command, self.file_names["input"], *flags]
        if extension:
            stem = "again" if f"again.{extension}" not in self.file_names.values() else "once-more"
            words += ["-o", f"{stem}.{extension}"]
        return " ".join(shell_word(word) or shlex.quote(word) for word in words)

    @property
    def fingerprint(self) -> str:
        """A hash of the inputs and the options that score them: the same in every document."""
        declared = {
            name: each for name, each in helps(ScoreOptions).items() if each.metavar != "FILE"
        }
        parts = [*self._flags(declared), *(each.sha256 or "" for each in self.origins.values())]
        return hashlib.sha256(ascii(parts).encode()).hexdigest()[:SHORT]

    def _flags(self, declared: Mapping[str, Help]) -> Iterator[str]:
        for name, each in declared.items():
            value = self.options.get(name)
            if value is None or value is False:
                continue
            if name in self.origins:
                for role, file in self.file_names.items():
                    if role.startswith(name):
                        yield from (flag(name), file)
            elif not each.metavar:
                yield flag(name)
            else:
                for text in _texts(value) if each.repeatable else [",".join(_texts(value))]:
                    yield from (flag(name), text)


def _texts(value: Any) -> list[str]:
    """The parts of a Python value, as a flag writes them."""
    if isinstance(value, Mapping):
        return [str(name) if at is None else f"{name}={at}" for name, at in value.items()]
    is_several = isinstance(value, Iterable) and not isinstance(value, str)
    return list(map(str, value if is_several else [value]))
