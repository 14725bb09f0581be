"""From the declared options to flags, and from the flags given to a command's arguments."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from knownscore.cli.destination import Destination
from knownscore.errors import InputError
from knownscore.exam_file import with_exam
from knownscore.options import flag, helps

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

# The sections of --help. An option that is in none comes last.
SUBJECTS = {
    "Usual options": "exam items choices key blanks standard grades title output",
    "The test": "mix guess original_key marks out_of items_column",
    "Passing and grades": "pass_mark pass_rule grade_step margin risk",
    "Where things are in the file": (
        "sheet rows column answers id_column name_column version_column blank_column"
    ),
    "What the file means": "repeats absent blank_code encoding accept",
    "A file to upload": "gradebook into existing",
    "The report or the sheets": "by seed resamples show_key note",
    "Figures and output": "keep prior level digits exact paper format",
}
# A second value corrects the first. But of these kinds it may be meant to add, so the run stops.
GIVEN_ONCE = ("FILE", "NAME", "NAMES", "ROWS", "COLUMN")


class Grouped(click.Command):
    """A command whose help is grouped by subject, and that is called with its options gathered."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [each for each in self.get_params(ctx) if isinstance(each, click.Option)]
        left = {str(each.name): each.get_help_record(ctx) or ("", "") for each in options}
        for subject, names in {**SUBJECTS, "Help": " ".join(left)}.items():
            if own := [left.pop(name) for name in names.split() if name in left]:
                with formatter.section(subject):
                    formatter.write_dl(own)

    def invoke(self, ctx: click.Context) -> Any:
        given: dict[str, Any] = {
            name: None if value == () else value for name, value in ctx.params.items()
        }
        arguments = {name: given.pop(name) for name in ("file", "right") if name in given}
        (path, formats), format_ = given.pop("output"), given.pop("format", None)
        options = with_exam(str(self.name), given, given.keys(), arguments.get("file"))
        destination = Destination(path, format_, formats, options)
        assert self.callback, "every command has one"
        try:
            return self.callback(**arguments, destination=destination, options=options)
        except InputError as error:
            if error.option and error.option in options and given[error.option] is None:
                where = f"Here {flag(error.option)} is the line {error.option} in the exam file."
                error.message += f"\n{where}"
            raise


def flags(*declarations: Any) -> Decorator:
    """A flag for each declared option. Values stay text: the library reads them, exactly."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for name, (metavar, text, repeatable) in reversed(helps(*declarations).items()):
            is_once = metavar in GIVEN_ONCE and not repeatable
            command = click.option(
                # A switch has an opposite, to override an exam file.
                flag(name) if metavar else f"{flag(name)}/{flag('no_' + name)}",
                metavar=metavar,
                help=f"{text} Repeatable." if repeatable else text,
                multiple=repeatable or is_once,
                default=None,
                callback=_once if is_once else None,
            )(command)
        return command

    return decorate


def _once(_: click.Context, option: click.Parameter, values: tuple[str, ...]) -> str | None:
    """The value of a flag that takes just one. Of several, Click would quietly keep the last."""
    if len(set(values)) > 1:
        advice = " For versions, put their keys in one file." if option.name == "key" else ""
        raise InputError(f"Give {option.opts[0]} once.{advice}", option=option.name)
    return values[0] if values else None


def output(formats: Sequence[str]) -> Decorator:
    """`-o`, which gives its path with these formats, and `--format` if any suits a terminal."""
    printable = [each for each in ("csv", "json") if each in formats]
    to_file = click.option(
        "-o",
        "--output",
        metavar="FILE",
        required=not printable,
        help=f"Write a file: {' '.join(f'.{each}' for each in formats)}.",
        multiple=True,
        callback=lambda context, option, paths: (_once(context, option, paths), formats),
    )
    choice = click.Choice([*printable, "text"], case_sensitive=False)
    to_terminal = click.option("--format", type=choice, help="For standard output.")
    return (lambda command: to_file(to_terminal(command))) if printable else to_file
