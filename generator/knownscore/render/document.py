"""The description of a document. Its numbers are already rounded: templates only lay it out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

ROWS_TO_A_GROUP = 5
Shape = Literal["page", "low", "phone"]  # of a plot: as usual, to save height, or to save width


@dataclass(frozen=True)
class Heading:
    kind: ClassVar[str] = "heading"
    text: str


@dataclass(frozen=True)
class Text:
    kind: ClassVar[str] = "text"
    text: str
    lead: str = ""  # opening words, in bold
    small: bool = False

    @property
    def whole(self) -> str:
        return f"{self.lead} {self.text}".strip()


@dataclass(frozen=True)
class Bullets:
    kind: ClassVar[str] = "bullets"
    points: list[Text]


@dataclass(frozen=True)
class Figure:
    kind: ClassVar[str] = "figure"
    draw: Callable[..., str]  # gives SVG, in the `shape` asked for; a terminal never calls it
    caption: str
    # So many blocks after it come first on the first sheet of a PDF: it shrinks, or follows them.
    yields_to: int = 0


@dataclass(frozen=True)
class Beside:
    kind: ClassVar[str] = "beside"
    texts: list[Text]
    figure: Figure


@dataclass(frozen=True)
class Facts:
    """A document's record, in small print."""

    kind: ClassVar[str] = "facts"
    facts: list[tuple[str, str]]


@dataclass(frozen=True)
class Table:
    kind: ClassVar[str] = "table"
    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: frozenset[int] = frozenset()  # the columns of text; the others hold numbers
    key: int | None = 0  # the column in bold
    group: int = ROWS_TO_A_GROUP  # rows between gaps
    bold: frozenset[int] = frozenset()  # more columns in bold
    stressed: int | None = None  # a column whose cells stand out, unless empty or `calm`
    calm: Sequence[str] = ()
    running_head: str = ""  # over each page that a browser prints of it, as that has no other

    @property
    def is_across(self) -> bool:
        """One named row, under heads that go on from the first: "Grade", "A", "B"."""
        is_named_row = len(self.rows) == 1 and self.words == {0} and self.key != 0
        return is_named_row and not self.running_head  # not a class list of one examinee

    def only(self, *names: str) -> "Table":
        places = [self.head.index(name) for name in names]
        return Table(names, [[row[place] for place in places] for row in self.rows])


@dataclass(frozen=True)
class Panel:
    """A narrow table that is looked up by number right, its first column."""

    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    title: str = ""
    anchor: str = ""
    spanner: str = ""  # over the columns after the first
    pass_row: int | None = None
    foot: Sequence[Sequence[str]] = ()
    attached: Sequence[int] = ()  # columns that belong to the one before, and stand close to it
    items: int | None = None
    tests: Sequence[str] = ()  # for the look-up box: the test of each column of scores, else ""

    @property
    def runs(self) -> list[tuple[int, list[tuple[str, ...]]]]:
        """Each run of rows between gaps or the pass line: where it starts, and its columns."""
        starts = sorted({*range(0, len(self.rows), ROWS_TO_A_GROUP), self.pass_row or 0})
        ends = [*starts[1:], len(self.rows)]
        return [
            (start, list(zip(*self.rows[start:end], strict=True)))
            for start, end in zip(starts, ends, strict=True)
        ]


@dataclass(frozen=True)
class Shelf:
    """Panels side by side. Sizes are in points."""

    kind: ClassVar[str] = "shelf"
    panels: list[Panel]
    across: int
    width: float  # of each
    size: float
    pitch: float
    gap: float


@dataclass(frozen=True)
class Contents:
    kind: ClassVar[str] = "contents"
    entries: list[tuple[str, int]]  # a guide, and the number of the page that it heads


Block = Heading | Text | Bullets | Figure | Beside | Facts | Table | Shelf | Contents


@dataclass(frozen=True)
class Page:
    """What starts on a new sheet. `guide` stands in its running head."""

    blocks: list[Block]
    guide: str = ""
    foot: str = ""  # in place of the document's


@dataclass(frozen=True)
class Box:
    """The look-up box of a page on screen. templates/box.js says what `data` holds."""

    data: dict[str, Any]
    has_items: bool
    has_choices: bool
    has_standard: bool = False
    has_contents: bool = False


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    foot: str  # on every sheet, so that a photocopy stands alone
    pages: list[Page] = field(repr=False)
    box: Callable[[], Box] | None = None  # only HTML calls it
    is_handout: bool = False  # each page is for another person, and stands alone
    course: str = ""  # from --title, at the head of every sheet


def code_point(character: str) -> str:
    return f"[U+{ord(character):04X}]"
