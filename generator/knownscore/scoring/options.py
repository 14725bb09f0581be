"""What users can say about their file."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from knownscore.errors import InputError, quote
from knownscore.model.numbers import Number

Markers = str | int | Iterable[str | int]

BLANKS_CHOICE = (
    "  --blanks wrong   a blank is a wrong answer: use it if examinees were free to guess\n"
    "  --blanks skip    only attempted items are scored: use it if they were told not to guess"
)


@dataclass(frozen=True)
class Options:
    items: int | None = None
    choices: int | None = None
    guess: Number | None = None
    mix: str | None = None
    column: str | None = None
    blank_column: str | None = None
    out_of: Number | None = None
    key: Any = None
    original_key: Any = None
    blanks: str | None = None
    blank_code: Markers = ()
    absent: Markers = ()
    sheet: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.blanks not in (None, "wrong", "skip"):
            raise InputError(
                f"--blanks can't be {quote(self.blanks)}. Choose one:\n{BLANKS_CHOICE}"
            )
        if self.key is not None:
            for name in ("column", "blank_column", "out_of", "guess", "mix"):
                if getattr(self, name) is not None:
                    option = "--" + name.replace("_", "-")
                    raise InputError(f"{option} is for a file of totals. Leave it out with --key.")
        elif self.original_key is not None:
            raise InputError("--original-key needs the corrected key too. Give that with --key.")
        elif self.blank_column is None and (self.blanks == "skip" or self.blank_code):
            raise InputError(
                "Totals alone don't show blanks. Name the column that counts them with "
                "--blank-column, or score the answers with --key."
            )

    @property
    def describes_test(self) -> bool:
        return any(
            x is not None for x in (self.items, self.choices, self.guess, self.mix, self.key)
        )
