"""Each option, declared once: a keyword with its type and docstring, and a flag with its help.

The settings that shape a table are in model/settings.py, beside the code that reads them.
"""

import inspect
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import wraps
from typing import Annotated, Any, NamedTuple, ParamSpec, TypedDict, TypeVar

from knownscore.errors import for_python

P = ParamSpec("P")
T = TypeVar("T")
Number = int | float | str | Fraction | Decimal
Wholes = int | str | Iterable[int]
Markers = str | int | Iterable[str | int]
Names = str | Sequence[str]


class Help(NamedTuple):
    metavar: str  # empty for a flag that takes no value
    text: str
    repeatable: bool = False


class ExamOptions(TypedDict, total=False):
    items: Annotated[Wholes | None, Help("N", "The number of items.")]
    choices: Annotated[Wholes | None, Help("A", "Choices to an item.")]
    guess: Annotated[
        Number | None, Help("P", "The chance of a right guess, in place of --choices.")
    ]
    mix: Annotated[
        str | None, Help("MIX", "Unlike items: 7x3,11x4 is seven with 3 choices, eleven with 4.")
    ]


class ReadingOptions(ExamOptions, total=False):
    column: Annotated[str, Help("NAME", "The column of numbers right, or words of its name.")]
    out_of: Annotated[Number, Help("M", "The column holds points out of M, not a count.")]
    key: Annotated[Any, Help("FILE", "Score answers with this key: columns item,key,choices.")]
    original_key: Annotated[Any, Help("FILE", "The key before corrections. Either key can pass.")]
    blanks: Annotated[
        str, Help("wrong|skip", "Count a blank as wrong, or skip it and score the rest.")
    ]
    blank_column: Annotated[str, Help("NAME", "The column of numbers left blank.")]
    blank_code: Annotated[Markers, Help("TEXT", "Another marker for a blank answer.", True)]
    absent: Annotated[Markers, Help("TEXT", "Another marker for an absence.", True)]
    version_column: Annotated[str, Help("NAME", "The column of versions, for a shuffled test.")]
    marks: Annotated[
        Names, Help("NAMES", "The columns of 0 and 1, one to an item: 'Q*' or Q1:Q40.")
    ]
    answers: Annotated[Names, Help("NAMES", "The columns of answers: 'Q*', Q1:Q40 or G:P.")]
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


def helps(*declarations: Any) -> dict[str, Help]:
    hints = (hint for each in declarations for hint in each.__annotations__.items())
    return {name: hint.__metadata__[0] for name, hint in hints}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def takes(declaration: Any) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Give a public function's `**options` a signature and a docstring. None means not given."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        *own, _ = inspect.signature(function).parameters.values()
        declared = helps(declaration)
        keywords = [
            inspect.Parameter(n, inspect.Parameter.KEYWORD_ONLY, default=None) for n in declared
        ]
        signature = inspect.Signature([*own, *keywords])

        @wraps(function)
        def checked(*arguments: Any, **given: Any) -> T:
            signature.bind(*arguments, **given)  # a misspelt keyword must not be ignored
            return function(*arguments, **{n: v for n, v in given.items() if v is not None})

        lines = (f"    {name}: {for_python(each.text)}" for name, each in declared.items())
        checked.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Keywords:", *lines])
        checked.__signature__ = signature  # type: ignore[attr-defined]
        return checked

    return decorate
