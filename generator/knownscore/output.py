"""Writing a result in the format that a file's name asks for.

Modules for one format or one kind of result are imported where they are used: together they take
longer to load than a class takes to score.
"""

import html
import io
import os
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, BinaryIO

import pyarrow as pa

from knownscore import limits, progress
from knownscore.errors import InputError, quote
from knownscore.exam_file import with_exam
from knownscore.files.read_frame import to_arrow
from knownscore.files.write_data import write_csv, write_json, write_parquet
from knownscore.files.write_file import check_target, inputs_behind, replacing
from knownscore.model.columns import Columns, Form
from knownscore.model.planning import Plan
from knownscore.model.request import Request
from knownscore.options import FEEDBACK_FORMATS, FORMATS, REPORT_FORMATS, OutputOptions, helps
from knownscore.render.document import Block, Document, Text
from knownscore.table.build import tabulate
from knownscore.table.plan import plan_behind, plan_rows

if TYPE_CHECKING:
    from knownscore.analysis.report import Report
    from knownscore.scoring.feedback import Feedback
    from knownscore.scoring.scores import Scores

MOST_IN_A_NOTEBOOK = 2_000
DATA_WRITERS = {"parquet": write_parquet, "csv": write_csv, "json": write_json}


def save(
    result: "pa.Table | Scores | Report | Feedback",
    path: str | os.PathLike[str],
    *,
    paper: str | None = None,
    title: str | None = None,
    exam: str | os.PathLike[str] | None = None,
) -> None:
    """Write any result, in the format that the extension names.

    It never replaces an input, or a workbook that someone has saved from a spreadsheet program.

    Keywords:
        paper: For a PDF, "a4" (the default) or "letter".
        title: The course and date, for the head of a document.
        exam: An exam file, for its title and paper.
    """
    from knownscore.scoring.feedback import Feedback
    from knownscore.scoring.record import Record
    from knownscore.scoring.scores import Scores

    record = getattr(result, "record", None)
    if not (isinstance(result, pa.Table) and result.num_columns) and not isinstance(record, Record):
        raise InputError(
            "save takes the result of build_table, load_table, plan, score, report or feedback."
        )
    formats: Sequence[str] = FORMATS
    if not isinstance(result, pa.Table | Scores):
        formats = FEEDBACK_FORMATS if isinstance(result, Feedback) else REPORT_FORMATS
    options = with_exam(
        "save", {"paper": paper, "title": title, "exam": exam}, helps(OutputOptions)
    )
    behind = record.options["inputs"] if record else inputs_behind(result)
    extension = check_target(path, formats, [*options["inputs"], *behind])
    with replacing(path) as file:
        Writer(file, extension, options).write(result)


@dataclass(frozen=True)
class Shown:
    """A page within a notebook. The frame keeps its style and the notebook's apart."""

    page: str = field(repr=False)

    def _repr_html_(self) -> str:
        style = "width:100%;height:40em;border:1px solid #999;resize:vertical"
        page = html.escape(self.page)
        return f'<iframe title="knownscore" style="{style}" srcdoc="{page}"></iframe>'


def show(result: "pa.Table | Scores | Report") -> Shown:
    """Show a table, a plan, a scored class or a report in a notebook, as its HTML page."""
    page = io.BytesIO()
    Writer(page, "html").write(result)
    return Shown(page.getvalue().decode())


def in_a_notebook(result: "Scores | Report") -> str | None:
    """Its page, or None where its account as text must do."""
    from knownscore.scoring.scores import Scores

    if isinstance(result, Scores):
        has_many_digits = result.settings.digits > limits.DIGITS_IN_PRINT.most
        if result.upload or has_many_digits or len(result.sitting.sheet) > MOST_IN_A_NOTEBOOK:
            return None
    return show(result)._repr_html_()


@dataclass(frozen=True)
class Writer:
    """An open file and its format. `txt` is text for a person to read."""

    file: BinaryIO
    extension: str
    options: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        limits.CHARACTERS_IN_TITLE.check(len(str(self.options.get("title", ""))))
        if self.paper not in ("a4", "letter"):
            raise InputError(
                f"--paper can't be {quote(self.paper)}. Choose a4 or letter.", option="paper"
            )

    @property
    def paper(self) -> str:
        return str(self.options.get("paper", "a4")).lower()

    def write(self, result: "pa.Table | Scores | Report | Feedback") -> None:
        from knownscore.scoring.feedback import Feedback
        from knownscore.scoring.scores import Scores

        if isinstance(result, Scores):
            self.scores(result)
        elif isinstance(result, Feedback):
            self.feedback(result)
        elif not isinstance(result, pa.Table):
            self.report(result)
        elif self.extension in DATA_WRITERS:
            DATA_WRITERS[self.extension](to_arrow(result), self.file)
        elif plan := plan_behind(result):
            self.plan(plan)
        else:
            self.table(_request_behind(result))

    def table(self, request: Request) -> None:
        self._check_size(request.cells, limits.CELLS_IN_PRINT)
        if self.extension in DATA_WRITERS:
            DATA_WRITERS[self.extension](tabulate(request, self._form), self.file)
        elif self.extension == "xlsx":
            from knownscore.pages.spreadsheets import table_workbook

            self._workbook(*table_workbook(request), "Table")
        elif self.extension == "txt":
            from knownscore.pages.card import screen

            self._text(screen(request.exams, shown_tests(request), request.settings))
        else:
            from knownscore.pages.book import book
            from knownscore.pages.card import card

            limits.DIGITS_IN_PRINT.check(request.settings.digits)
            exams, tests, settings = request.exams, shown_tests(request), request.settings
            if exams[1:]:
                self._document(book(exams, tests, settings, has_box=self.extension == "html"))
            else:
                self._document(card(exams[0], tests[0], settings))

    def plan(self, plan: Plan) -> None:
        if self.extension in DATA_WRITERS:
            DATA_WRITERS[self.extension](plan_rows(plan, self._form), self.file)
            return
        from knownscore.pages.plan import plan_document

        document = plan_document(plan)
        if self.extension == "xlsx":
            texts = [block.whole for block in document.pages[0].blocks if isinstance(block, Text)]
            self._workbook(
                plan_rows(plan, "shown"),
                [("Plan", each) for each in (*texts, document.foot)],
                "Plan",
            )
        else:
            self._document(document)

    def scores(self, scores: "Scores") -> None:
        if scores.upload:
            if self.extension != "csv":
                raise InputError("With --gradebook, the result is a file to upload. Write .csv.")
            write_csv(scores.upload.table, self.file, quote_all=scores.upload.quotes_every_cell)
            return
        self._check_size(len(scores.sitting.sheet), limits.ROWS_IN_PRINT)
        limits.TEXT.check(len(scores.sitting.sheet) * max(scores.settings.digits - 17, 0) * 3 / 1e6)
        if self.extension in DATA_WRITERS:
            form: Form = "decimals" if self.extension == "csv" else "doubles"
            DATA_WRITERS[self.extension](scores.rows.only_kept(scores.rows.whole(form)), self.file)
        elif self.extension == "xlsx":
            from knownscore.pages.spreadsheets import class_workbook

            self._workbook(*class_workbook(scores, self._sources(scores)), "Scores")
        elif self.extension == "txt":
            from knownscore.pages.class_list import class_screen

            self._text(class_screen(scores))
        else:
            from knownscore.pages.class_list import class_list

            limits.DIGITS_IN_PRINT.check(scores.settings.digits)
            self._document(
                class_list(scores, self._sources(scores), is_pdf=self.extension == "pdf")
            )

    def report(self, report: "Report") -> None:
        if self.extension == "json":
            self.file.write(report.to_json().encode())
        else:
            from knownscore.pages.report import report_document

            self._document(report_document(report, self._sources(report)))

    def feedback(self, feedback: "Feedback") -> None:
        from knownscore.pages.feedback import file_names, handout, sheets
        from knownscore.render.html_and_pdf import to_pdfs

        if self.extension == "pdf":
            for_sheets = len(feedback.rows) * limits.ANSWERS_FOR_A_SHEET
            limits.SHEETS_IN_ONE_PDF.check(feedback.answers + for_sheets)
            self._document(handout(feedback, sheets(feedback)))
            return
        pages = sheets(feedback)
        documents = (
            replace(handout(feedback, [page]), course=self._course)
            for page in progress.track(pages, "Typesetting")
        )
        with zipfile.ZipFile(self.file, "w") as archive:
            for pdf, name in zip(to_pdfs(documents, self.paper), file_names(feedback), strict=True):
                archive.writestr(zipfile.ZipInfo(name), pdf)  # undated: one input gives one file

    @property
    def _form(self) -> Form:
        """How a table's numbers are written: in full, unless --digits rounds them for a CSV."""
        return "decimals" if "digits" in self.options and self.extension == "csv" else "doubles"

    @property
    def _course(self) -> str:
        from knownscore.pages.wording import visible

        return visible(str(self.options.get("title", "")))

    def _sources(self, result: "Scores | Report") -> list[tuple[str, str]]:
        from knownscore.pages.facts import source_facts
        from knownscore.reading.roster import FIRST_EXAMINEE

        record = replace(result.record, options={**result.record.options, **self.options})
        # The account can name people and answers, which a list with chosen columns must not.
        is_discreet = getattr(result, "kept", ())
        # In a file that is sorted by score, the first and the last are the best and the weakest.
        account = [line for line in result.account if not line.startswith(FIRST_EXAMINEE)]
        return source_facts(record, [] if is_discreet else account, self.extension)

    def _check_size(self, rows: int, in_print: limits.Limit) -> None:
        by_format = {"json": limits.ROWS_IN_JSON, "xlsx": limits.ROWS_IN_SPREADSHEET}
        if limit := (by_format | {"html": in_print, "pdf": in_print}).get(self.extension):
            limit.check(rows)

    def _workbook(self, rows: pa.Table, facts: Sequence[tuple[str, str]], name: str) -> None:
        from knownscore.files.write_workbook import write_spreadsheet

        title = [("Title", self._course)] if self._course else []
        write_spreadsheet(rows, [*title, *facts], self.file, name)

    def _text(self, blocks: Sequence[Block]) -> None:
        from knownscore.render.text import blocks_text

        self.file.write(blocks_text([Text(self._course), *blocks]).encode())

    def _document(self, document: Document) -> None:
        document = replace(document, course=self._course)
        if self.extension == "txt":
            from knownscore.render.text import document_text

            self.file.write(document_text(document).encode())
        else:
            from knownscore.render.html_and_pdf import to_html, to_pdf

            self.file.write(
                to_html(document) if self.extension == "html" else to_pdf(document, self.paper)
            )


def shown_tests(request: Request) -> list[Columns]:
    """Each test's columns, rounded for the eye."""
    limits.CELLS_IN_PRINT.check(request.cells)
    table, start, tests = tabulate(request, "shown"), 0, []
    for exam in request.exams:
        tests.append(table.slice(start, exam.items + 1).to_pydict())
        start += exam.items + 1
    return tests


def _request_behind(table: pa.Table) -> Request:
    """What would compute this table again, since printed digits come from exact values."""
    from knownscore.table.stored import checked, request_of

    table = checked(table)
    request = request_of(table)
    fresh = tabulate(request)
    names = [name for name in fresh.column_names if name in table.column_names]
    if not fresh.select(names).equals(table.select(names)):
        raise InputError(
            "Only a whole, unchanged score table can be printed. Make one with build_table, "
            "or write this one as .csv, .json or .parquet."
        )
    return request
