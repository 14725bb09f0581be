"""The options that commands share. Values stay text: the library reads them, exactly."""

from collections.abc import Callable
from typing import Any

import click

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def _together(*options: Decorator) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _option(name: str, metavar: str, text: str, **more: Any) -> Decorator:
    return click.option(name, metavar=metavar, help=text, **more)


test = _together(
    _option("--items", "N", "The number of items."),
    _option("--choices", "A", "Choices to an item."),
    _option("--guess", "P", "The chance of a right guess, as 3/10 or 0.3, in place of --choices."),
    _option(
        "--mix",
        "MIX",
        "In place of both: 7x3,11x4 is seven 3-choice items and eleven 4-choice.",
    ),
    _option("--standard", "S", "What it takes to pass, in items known: 20 or 50%."),
    _option("--prior", "PRIOR", "uniform (default), beta:A,B or logit-normal:MU,SIGMA."),
    _option("--level", "L", "The level of intervals; default 0.95."),
    _option("--digits", "N", "Decimals; default 2."),
)

exact = click.option("--exact", is_flag=True, help="Add each score as a fraction.")

reading = _together(
    click.argument("file"),
    _option("--column", "NAME", "The column of numbers right, by its name or a part of it."),
    _option("--out-of", "M", "The column holds points out of M, not a count."),
    _option("--key", "FILE", "Score answers with this key: columns item,key,choices."),
    _option("--original-key", "FILE", "The key before corrections; passing under either passes."),
    _option("--blanks", "wrong|skip", "Count a blank as wrong, or score only attempted items."),
    _option("--blank-column", "NAME", "The column of numbers left blank."),
    _option(
        "--blank-code", "TEXT", "Another marker for a blank answer. Repeatable.", multiple=True
    ),
    _option("--absent", "TEXT", "Another marker for an absence. Repeatable.", multiple=True),
    _option("--sheet", "NAME", "The workbook's sheet."),
    _option("--encoding", "NAME", "For text not in UTF-8, UTF-16 or Windows-1252, such as cp1251."),
)

paper = click.option(
    "--paper",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    default="a4",
    help="For a PDF; default a4.",
)


def destination(extensions: str, formats: list[str]) -> Decorator:
    return _together(
        click.option("-o", "--output", metavar="FILE", help=f"Write a file: {extensions}."),
        click.option(
            "--format",
            "format_",
            type=click.Choice(formats, case_sensitive=False),
            help="For standard output.",
        ),
    )


def given(options: dict[str, Any], *names: str) -> dict[str, Any]:
    """The named options, or all of them, that the user set. The library has the defaults."""
    return {name: v for name, v in options.items() if v is not None and name in (names or options)}
