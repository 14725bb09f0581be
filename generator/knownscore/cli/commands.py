"""The commands. Each imports what it needs, so that `lookup` never waits for Arrow or SciPy."""

import sys
from collections.abc import Callable
from typing import Any

import click

from knownscore.cli import messages
from knownscore.cli.destination import Destination, lookup_text
from knownscore.errors import InputError, counted
from knownscore.model.exam import Exam, parse_exam
from knownscore.model.planning import Plan, PlanOptions
from knownscore.model.request import Request, TableOptions
from knownscore.model.settings import SettingOptions, Settings
from knownscore.options import AnalysisOptions, FeedbackOptions, ReadingOptions, flag, helps
from knownscore.version import VERSION

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def flags(*declarations: Any) -> Decorator:
    """A flag for each declared option. Values stay text: the library reads them, exactly."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for name, (metavar, text, repeatable) in reversed(helps(*declarations).items()):
            shown = f"{text} Repeatable." if repeatable else text
            is_file = metavar == "FILE"
            command = click.option(
                flag(name),
                metavar=metavar,
                help=shown,
                multiple=repeatable or is_file,
                is_flag=not metavar,
                callback=_only_one if is_file else None,
            )(command)
        return command

    return decorate


def _only_one(_: click.Context, option: click.Parameter, paths: tuple[str, ...]) -> str | None:
    """Click would quietly take the last."""
    if paths[1:]:
        raise InputError(
            f"Give {option.opts[0]} once. For several versions, put their keys in one file, with "
            "a column version."
        )
    return paths[0] if paths else None


def written_to(extensions: str, formats: list[str]) -> Decorator:
    output = click.option("-o", "--output", metavar="FILE", help=f"Write a file: {extensions}.")
    choice = click.Choice(formats, case_sensitive=False)
    format_ = click.option("--format", "format_", type=choice, help="For standard output.")
    return lambda command: output(format_(command))


def given(options: dict[str, Any]) -> Any:
    """The options that the user set. The library has the defaults."""
    return {name: value for name, value in options.items() if value is not None}


PAPERS = click.Choice(["a4", "letter"], case_sensitive=False)
PAPER = click.option("--paper", type=PAPERS, default="a4", help="For a PDF; default a4.")
TITLE = click.option("--title", metavar="TEXT", help="The course and date, to head the document.")
EVERY_FORMAT = written_to(".pdf .html .xlsx .csv .json or .parquet", ["csv", "json", "text"])
MOST_DIFFERENCES_IN_A_TERMINAL = 100


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(VERSION, prog_name="knownscore", message="%(prog)s %(version)s")
def knownscore() -> None:
    """Score multiple-choice tests fairly: from the number right to the number known.

    \b
      knownscore lookup 28 --items 40 --choices 4
      knownscore plan --choices 4 --standard 50%
      knownscore table --items 40 --choices 4 -o card.pdf
      knownscore score class.csv --items 40 --choices 4 -o scored.xlsx
      knownscore report class.csv --items 40 --choices 4 -o report.pdf
      knownscore feedback class.csv --items 40 --choices 4 -o sheets.pdf
    """


@knownscore.command()
@click.argument("right", nargs=-1, required=True)
@flags(TableOptions)
@written_to(".csv or .json", ["csv", "json", "text"])
def lookup(right: tuple[str, ...], output: str | None, format_: str | None, **test: Any) -> None:
    """Look up the score for one or more numbers right.

    \b
      knownscore lookup 28 --items 40 --choices 4
      knownscore lookup 12 15 --mix 10x2,10x4 --standard 50%
    """
    destination = Destination(output, format_, ("csv", "json"))
    text = lookup_text(right, given(test), destination.extension)
    with destination.open() as file:
        file.write(text.encode())
    _say_if_unpassable([parse_exam(given(test))], Settings.parse(given(test)), destination)


@knownscore.command()
@flags(TableOptions)
@EVERY_FORMAT
@PAPER
@TITLE
def table(
    output: str | None, format_: str | None, paper: str, title: str | None, **test: Any
) -> None:
    """Make a card for one test, or a book for several.

    --items and --choices also take ranges and lists.

    \b
      knownscore table --items 40 --choices 4 --standard 50% -o card.pdf
      knownscore table --items 20,30,40 --choices 2-5 -o book.html
    """
    from knownscore.files.write_file import FORMATS

    destination, request = Destination(output, format_, FORMATS), Request.parse(given(test))

    with destination.writer(paper, title, test["digits"] is not None) as writer:
        writer.table(request)
    _say_if_unpassable(request.exams, request.settings, destination)


@knownscore.command()
@flags(PlanOptions)
@EVERY_FORMAT
@PAPER
@TITLE
def plan(
    output: str | None, format_: str | None, paper: str, title: str | None, **rest: Any
) -> None:
    """Find how long a test must be, or how often its verdict is wrong.

    Without --items, it finds the shortest test. --items and --choices take ranges and lists.

    \b
      knownscore plan --choices 2-5 --standard 50% --margin 10% --risk 10%
      knownscore plan --items 20,40,60 --choices 4 --standard 50% -o plan.pdf
    """
    from knownscore.files.write_file import FORMATS

    destination, found = Destination(output, format_, FORMATS), Plan.make(given(rest))
    with destination.writer(paper, title, rest["digits"] is not None) as writer:
        writer.plan(found)


@knownscore.command()
@click.argument("file", required=False)
def verify(file: str | None) -> None:
    """Recheck a Parquet table by a second route.

    Without FILE, it rechecks the published table. The exit status is 1 if anything differs.
    """
    from knownscore.table.verify import verify

    found = verify(file)
    messages.stop()
    most = MOST_DIFFERENCES_IN_A_TERMINAL if sys.stdout.isatty() else None
    for difference in found.differences[:most]:
        print(difference)
    rows = counted(found.rows, "row")
    if found:
        print(f"Every cell of the {rows} is right.")
    else:
        messages.say(f"{counted(len(found.differences), 'difference')} in {rows}.")
        raise click.exceptions.Exit(1)


@knownscore.command()
@click.argument("file")
@flags(ReadingOptions, SettingOptions)
@EVERY_FORMAT
@PAPER
@TITLE
def score(
    file: str, output: str | None, format_: str | None, paper: str, title: str | None, **rest: Any
) -> None:
    """Score a class from a gradebook export or a scanner's answers.

    FILE is CSV, TSV, xlsx, xls, ods or Parquet; - is standard input.

    \b
      knownscore score class.xlsx --items 40 --choices 4 --standard 50% -o scored.xlsx
      knownscore score answers.csv --key key.csv --blanks wrong -o class.pdf
    """
    from knownscore.files.write_file import FORMATS

    inputs = (file, rest["key"], rest["original_key"])
    destination = Destination(output, format_, FORMATS, inputs=inputs)
    from knownscore.pages.facts import verdict_notes
    from knownscore.scoring.scores import score

    scores = score(file, **rest)
    notes = [*scores.account, *(note.whole for note in verdict_notes(scores))]
    with destination.writer(paper, title) as writer:
        writer.scores(scores)
    messages.say(*notes)


@knownscore.command()
@click.argument("file")
@flags(ReadingOptions, SettingOptions, AnalysisOptions)
@written_to(".pdf .html .json or .txt", ["text", "json"])
@PAPER
@TITLE
def report(
    file: str, output: str | None, format_: str | None, paper: str, title: str | None, **rest: Any
) -> None:
    """Report on a class: error bars, groups, the shape of the scores and item checks.

    It reads whatever `score` reads. With --out-of and no --items, it describes ordinary points.

    \b
      knownscore report class.csv --items 40 --choices 4 --by section -o report.pdf
      knownscore report answers.csv --key key.csv --blanks wrong -o report.html
      knownscore report essays.csv --column essay --out-of 100
    """
    from knownscore.files.write_file import REPORT_FORMATS

    inputs = (file, rest["key"], rest["original_key"])
    destination = Destination(output, format_, REPORT_FORMATS, in_a_pipe="text", inputs=inputs)
    from knownscore.analysis.report import report

    found = report(file, **rest)
    with destination.writer(paper, title) as writer:
        writer.report(found)
    if output or destination.extension != "txt":
        messages.say(*found.account)


@knownscore.command()
@click.argument("file")
@flags(ReadingOptions, SettingOptions, FeedbackOptions)
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    required=True,
    help="One .pdf to print, or a .zip with one each.",
)
@PAPER
@TITLE
def feedback(file: str, output: str, paper: str, title: str | None, **rest: Any) -> None:
    """Write a sheet for each examinee, with their result and their answers as read.

    It reads whatever `score` reads.

    \b
      knownscore feedback answers.csv --key key.csv --blanks wrong --standard 50% -o sheets.pdf
    """
    from knownscore.files.write_file import FEEDBACK_FORMATS

    destination = Destination(
        output, None, FEEDBACK_FORMATS, inputs=(file, rest["key"], rest["original_key"])
    )
    from knownscore.scoring.feedback import feedback

    found = feedback(file, **rest)
    with destination.writer(paper, title) as writer:
        writer.feedback(found)
    messages.say(*found.account)


def _say_if_unpassable(exams: list[Exam], settings: Settings, destination: Destination) -> None:
    if settings.standard and destination.extension != "txt":
        from knownscore.pages.card import unpassable

        for note in unpassable(exams, settings):
            messages.say(note)
