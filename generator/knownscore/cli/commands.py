"""The commands. Each imports what it needs, so that `lookup` never waits for Arrow or SciPy."""

import sys
from typing import Any

import click

from knownscore import public
from knownscore.cli import messages
from knownscore.cli.destination import Destination, lookup_text
from knownscore.cli.flags import Grouped, flags, output
from knownscore.errors import counted
from knownscore.model.exam import Exam, parse_exam
from knownscore.model.planning import Plan, PlanOptions
from knownscore.model.request import Request, TableOptions
from knownscore.model.settings import ListOptions, ReportOptions, Settings, SheetOptions
from knownscore.options import FEEDBACK_FORMATS, FORMATS, REPORT_FORMATS, OutputOptions
from knownscore.version import VERSION

MOST_DIFFERENCES_IN_A_TERMINAL = 100


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(VERSION, prog_name="knownscore", message="%(prog)s %(version)s")
def knownscore() -> None:
    """Score multiple-choice tests fairly: from the number right to the number known.

    \b
      knownscore lookup 28 --items 40 --choices 4
      knownscore plan --choices 4 --standard 50%
      knownscore score class.csv --items 40 --choices 4 -o scored.xlsx

    Or describe the exam once, in a file, and give that to each command:

    \b
      knownscore table --exam exam.toml -o card.pdf
      knownscore score answers.csv --exam exam.toml -o scored.xlsx
      knownscore report answers.csv --exam exam.toml -o report.pdf
      knownscore feedback answers.csv --exam exam.toml -o sheets.pdf
    """


@knownscore.command(cls=Grouped)
@click.argument("right", nargs=-1, required=True)
@output(("csv", "json"))
@flags(TableOptions)
def lookup(right: tuple[str, ...], destination: Destination, options: Any) -> None:
    """Look up the score for one or more numbers right.

    \b
      knownscore lookup 28 --items 40 --choices 4
      knownscore lookup 12 15 --key key.csv --standard 50%
    """
    options = public.with_test_of_key(options)
    text = lookup_text(right, options, destination.extension)
    with destination.open() as file:
        file.write(text.encode())
    _say_if_unpassable([parse_exam(options)], Settings.parse(options), destination)


@knownscore.command(cls=Grouped)
@output(FORMATS)
@flags(TableOptions, OutputOptions)
def table(destination: Destination, options: Any) -> None:
    """Make a card for one test, or a book for several.

    --items and --choices also take ranges and lists.

    \b
      knownscore table --items 40 --choices 4 --standard 50% -o card.pdf
      knownscore table --items "20,30,40" --choices 2-5 -o book.html
    """
    request = Request.parse(public.with_test_of_key(options))
    with destination.writer() as writer:
        writer.table(request)
    _say_if_unpassable(request.exams, request.settings, destination)


@knownscore.command(cls=Grouped)
@output(FORMATS)
@flags(PlanOptions, OutputOptions)
def plan(destination: Destination, options: Any) -> None:
    """Find how long a test must be, or how often its verdict is wrong.

    Without --items, it finds the shortest test. --items and --choices take ranges and lists.

    \b
      knownscore plan --choices 2-5 --standard 50% --margin 10% --risk 10%
      knownscore plan --items "20,40,60" --choices 4 --standard 50% -o plan.pdf
    """
    found = Plan.make(public.with_test_of_key(options))
    with destination.writer() as writer:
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


@knownscore.command(cls=Grouped)
@click.argument("file")
@output(FORMATS)
@flags(ListOptions, OutputOptions)
def score(file: str, destination: Destination, options: Any) -> None:
    """Score a class from a gradebook export or a scanner's answers.

    FILE is CSV, TSV, xlsx, xls, ods or Parquet; - is standard input.

    \b
      knownscore score class.xlsx --items 40 --choices 4 --standard 50% -o scored.xlsx
      knownscore score answers.csv --key key.csv --blanks wrong -o class.pdf
      knownscore score answers.csv --exam exam.toml --gradebook export.csv --into Exam -o upload.csv
    """
    from knownscore.pages.facts import verdict_notes
    from knownscore.scoring.hand_in import class_to_write

    scores = class_to_write(file, options)
    notes = [*scores.account, *(note.whole for note in verdict_notes(scores))]
    with destination.writer() as writer:
        writer.scores(scores)
    messages.say(*notes, *(scores.upload.account if scores.upload else ()))


@knownscore.command(cls=Grouped)
@click.argument("file")
@output(REPORT_FORMATS)
@flags(ReportOptions, OutputOptions)
def report(file: str, destination: Destination, options: Any) -> None:
    """Report on a class: error bars, groups, the shape of the scores and item checks.

    It reads whatever `score` reads. With --out-of and no --items, it describes ordinary points.

    \b
      knownscore report class.csv --items 40 --choices 4 --by section -o report.pdf
      knownscore report answers.csv --key key.csv --blanks wrong -o report.html
      knownscore report essays.csv --column essay --out-of 100
    """
    from knownscore.analysis.report import report_on

    found = report_on(file, options)
    with destination.writer() as writer:
        writer.report(found)
    if destination.path or destination.extension != "txt":
        messages.say(*found.account)


@knownscore.command(cls=Grouped)
@click.argument("file")
@output(FEEDBACK_FORMATS)
@flags(SheetOptions, OutputOptions)
def feedback(file: str, destination: Destination, options: Any) -> None:
    """Write a sheet for each examinee, with their result and their answers as read.

    It reads whatever `score` reads. Write one .pdf to print, or a .zip with a file for each.

    \b
      knownscore feedback answers.csv --key key.csv --blanks wrong --standard 50% -o sheets.pdf
    """
    from knownscore.scoring.feedback import feedback_for

    found = feedback_for(file, options)
    with destination.writer() as writer:
        writer.feedback(found)
    messages.say(*found.account)


def _say_if_unpassable(exams: list[Exam], settings: Settings, destination: Destination) -> None:
    if settings.standard and destination.extension != "txt":
        from knownscore.pages.card import unpassable

        for note in unpassable(exams, settings):
            messages.say(note)
