"""Each option, declared once: a keyword with its type and docstring, and a flag with its help.

The settings that shape a table are in model/settings.py, beside the code that reads them.
"""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any, NamedTuple, TypedDict

Number = int | float | str | Fraction | Decimal
Wholes = int | str | Iterable[int]
Markers = str | int | Iterable[str | int]
Names = str | Sequence[str]

FORMATS = ("pdf", "html", "xlsx", "csv", "json", "parquet")
REPORT_FORMATS = ("pdf", "html", "json", "txt")
FEEDBACK_FORMATS = ("pdf", "zip")
# Each option that describes a class's test, with the options that don't go with it.
CLASHES = {
    "key": ("marks", "blank_column", "items_column", "out_of", "guess", "mix"),
    "marks": ("column", "blank_column", "items_column", "out_of"),
    "items_column": ("items", "mix", "out_of"),
    "items": (),
    "mix": (),
}
NEED_A_KEY = ("original_key", "version_column", "answers")


class Help(NamedTuple):
    metavar: str  # empty for a flag that takes no value
    text: str
    repeatable: bool = False


class ExamOptions(TypedDict, total=False):
    exam: Annotated[Any, Help("FILE", "An exam file, which holds these settings in TOML.")]
    items: Annotated[Wholes | None, Help("N", "The number of items.")]
    choices: Annotated[Wholes | None, Help("A", "Choices to an item.")]
    guess: Annotated[
        Number | None, Help("P", "The chance of a right guess, in place of --choices.")
    ]
    mix: Annotated[
        str | None, Help("MIX", "Unlike items: 7x3,11x4 is seven with 3 choices, eleven with 4.")
    ]


class KeyOptions(ExamOptions, total=False):
    key: Annotated[Any, Help("FILE", "The answer key, with the columns item,key,choices.")]


class ReadingOptions(KeyOptions, total=False):
    column: Annotated[str, Help("NAME", "The column of numbers right, or words of its name.")]
    out_of: Annotated[Number, Help("M", "The column holds points out of M, not a count.")]
    original_key: Annotated[
        Any, Help("FILE", "A key from before a correction. The best result counts.", True)
    ]
    blanks: Annotated[
        str, Help("wrong|skip", "Count a blank as wrong, or skip it and score the rest.")
    ]
    blank_column: Annotated[str, Help("NAME", "The column of numbers left blank.")]
    blank_code: Annotated[Markers, Help("TEXT", "Another marker for a blank answer.", True)]
    absent: Annotated[Markers, Help("TEXT", "Another marker for an absence.", True)]
    version_column: Annotated[str, Help("NAME", "The column of versions, for a shuffled test.")]
    marks: Annotated[
        Names, Help("NAMES", 'The columns of 0 and 1, one to an item: "Q*" or Q1:Q40.')
    ]
    answers: Annotated[Names, Help("NAMES", 'The columns of answers: "Q*", Q1:Q40 or G:P.')]
    id_column: Annotated[str, Help("NAME", "The column of the examinees' own ids.")]
    name_column: Annotated[Markers, Help("NAME", "A column of their own names.", True)]
    items_column: Annotated[str, Help("NAME", "The column with each row's number of items.")]
    repeats: Annotated[str, Help("best|last|all", "Which attempt counts where an id repeats.")]
    rows: Annotated[
        Wholes, Help("ROWS", "The examinees' rows, as a spreadsheet numbers them: 2-26,28.")
    ]
    accept: Annotated[Markers, Help("CHECK", "Go on, though this check would stop the run.", True)]
    sheet: Annotated[str, Help("NAME", "The workbook's sheet.")]
    encoding: Annotated[str, Help("NAME", "For text in another encoding, such as cp1251.")]


class AnalysisOptions(TypedDict, total=False):
    by: Annotated[str, Help("COLUMN", "Compare the groups in this column.")]
    seed: Annotated[int, Help("N", "For the resampling; default 1974.")]
    resamples: Annotated[int, Help("N", "How many resamples; default 10000.")]


class FeedbackOptions(TypedDict, total=False):
    show_key: Annotated[bool, Help("", "Show the key, and which answers were right.")]
    note: Annotated[
        str | Sequence[str],
        Help("TEXT", "A paragraph for every sheet, such as how to appeal.", True),
    ]


class KeepOptions(TypedDict, total=False):
    keep: Annotated[
        Names, Help("NAMES", 'Write only these columns, in order: "id,name,grade".', True)
    ]


class UploadOptions(TypedDict, total=False):
    gradebook: Annotated[Any, Help("FILE", "The gradebook's export, to write a file to upload.")]
    into: Annotated[str, Help("NAME", "Its column for the grades, or words of its name.")]
    existing: Annotated[
        str, Help("best|replace", "Where a grade would fall: leave the cell, or overwrite it.")
    ]


class OutputOptions(TypedDict, total=False):
    title: Annotated[str, Help("TEXT", "The course and date, to head the document.")]
    paper: Annotated[str, Help("a4|letter", "For a PDF; default a4.")]


def helps(*declarations: Any) -> dict[str, Help]:
    hints = (hint for each in declarations for hint in each.__annotations__.items())
    return {name: hint.__metadata__[0] for name, hint in hints}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")
