"""Fonts for users' names. A character that no font can draw is spelled out, never dropped."""

import re
import unicodedata
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from knownscore.errors import listing
from knownscore.render.document import Table, code_point

# Anything but what Typst's own Libertinus is known to draw.
_UNUSUAL = re.compile("[^\n -~\xa0-\u017f–—‘’“”−≥←√²χμσ]")


class FontChoice:
    """The fonts that a document turns out to need beyond the built-in one."""

    def __init__(self) -> None:
        self.families = ["Libertinus Serif"]
        self.folders: list[Any] = []
        self._covered: set[int] = set()
        self._missing: set[str] = set()
        self._characters: dict[str, set[int]] = {}

    def warn_of_missing(self) -> None:
        if self._missing:
            codes = listing(map(code_point, sorted(self._missing)), 3)
            warnings.warn(
                "No installed font draws some characters, so the PDF shows their Unicode numbers: "
                f"{codes}. Install a font for them, such as Noto, or write .html or .xlsx.",
                stacklevel=2,
            )

    def drawable(self, table: Table) -> Table:
        """Spelled out before the columns are measured."""
        rows = [list(map(self.spelled, row)) for row in table.rows]
        return replace(table, head=list(map(self.spelled, table.head)), rows=rows)

    def spelled(self, text: str) -> str:
        if text.isascii():
            return text
        return _UNUSUAL.sub(lambda match: self._draw(match[0]), unicodedata.normalize("NFC", text))

    def _draw(self, character: str) -> str:
        # Joiners and variation selectors shape their neighbours, and have no glyph to lose.
        if ord(character) in self._covered or character in "\u200c\u200d\ufe0e\ufe0f":
            return character
        if character not in self._missing:
            for family, path, characters in self._candidates():
                if ord(character) in characters:
                    self.families.append(family)
                    self.folders += {path.parent} - set(self.folders)
                    self._covered |= characters
                    return character
            self._missing.add(character)
        return code_point(character)

    def _candidates(self) -> Iterator[tuple[str, Path, set[int]]]:
        for font in self._installed:
            if font.family not in self._characters:
                self._characters[font.family] = _characters(font.path, font.index)
            yield font.family, Path(font.path), self._characters[font.family]

    @cached_property
    def _installed(self) -> list[Any]:
        """matplotlib's DejaVu first, since every installation has it; then the system's fonts."""
        import typst

        spec = find_spec("matplotlib")
        bundled = Path((spec and spec.origin) or "").parent / "mpl-data" / "fonts" / "ttf"
        fonts = [
            font
            for font in typst.Fonts(True, False, [bundled]).fonts()
            if font.path and "lastresort" not in font.family.lower().replace(" ", "")
        ]
        return sorted(
            fonts,
            key=lambda f: (
                f.family != "DejaVu Sans",
                f.style != "normal",
                abs(f.weight - 400),
                f.family,
            ),
        )


def _characters(path: str, index: int) -> set[int]:
    from fontTools.ttLib import TTFont, TTLibError

    try:
        with TTFont(path, fontNumber=index, lazy=True) as font:
            return set(font.getBestCmap() or ())
    except (TTLibError, OSError, KeyError):  # a font that can't be read draws nothing
        return set()
