"""Writing a table, a scored class or a report in the format that a file's name asks for.

Modules for one format or one kind of result are imported where they are used: together they take
longer to load than a class takes to score.
"""

import os
from typing import TYPE_CHECKING, BinaryIO

import pyarrow as pa

from knownscore import limits
from knownscore.errors import InputError
from knownscore.files.read_frame import to_arrow
from knownscore.files.write_data import write_csv, write_json, write_parquet
from knownscore.files.write_file import FORMATS, REPORT_FORMATS, check_target, replacing
from knownscore.model.columns import Columns, Form
from knownscore.model.request import Request
from knownscore.render.document import Document
from knownscore.scoring.scores import Scores
from knownscore.table.build import tabulate

if TYPE_CHECKING:
    from knownscore.analysis.report import Report

DATA_WRITERS = {"parquet": write_parquet, "csv": write_csv, "json": write_json}


def save(
    result: "pa.Table | Scores | Report", path: str | os.PathLike[str], *, paper: str = "a4"
) -> None:
    """Write what `build_table`, `score` or `report` gave. The extension chooses the format."""
    if not (isinstance(result, pa.Table) and result.num_columns) and not hasattr(result, "origins"):
        raise InputError("save takes the result of build_table, load_table, score or report.")
    formats = FORMATS if isinstance(result, pa.Table | Scores) else REPORT_FORMATS
    inputs = [origin.identity for origin in getattr(result, "origins", {}).values()]
    extension = check_target(path, formats, inputs)
    with replacing(path) as file:
        if isinstance(result, Scores):
            write_scores(result, extension, file, paper)
        elif not isinstance(result, pa.Table):
            write_report(result, extension, file, paper)
        elif extension in DATA_WRITERS:
            DATA_WRITERS[extension](to_arrow(result), file)
        else:
            write_table(_request_behind(result), extension, file, paper)


def write_table(
    request: Request, extension: str, file: BinaryIO, paper: str, *, rounded_csv: bool = False
) -> None:
    _check_size(request.cells, extension, limits.CELLS_IN_PRINT)
    if extension in DATA_WRITERS:
        form: Form = "decimals" if rounded_csv and extension == "csv" else "doubles"
        DATA_WRITERS[extension](tabulate(request, form), file)
    elif extension == "xlsx":
        from knownscore.files.write_workbook import write_spreadsheet
        from knownscore.pages.spreadsheets import table_workbook

        write_spreadsheet(*table_workbook(request), file, "Table")
    elif extension == "txt":
        from knownscore.pages.card import screen
        from knownscore.render.text import blocks_text

        blocks = screen(request.exams, _shown_tests(request), request.settings)
        file.write(blocks_text(blocks).encode())
    else:
        from knownscore.pages.book import book
        from knownscore.pages.card import card

        limits.DIGITS_IN_PRINT.check(request.settings.digits)
        exams, tests, settings = request.exams, _shown_tests(request), request.settings
        document = book(exams, tests, settings) if exams[1:] else card(exams[0], tests[0], settings)
        _write_document(document, extension, file, paper)


def write_scores(scores: Scores, extension: str, file: BinaryIO, paper: str) -> None:
    _check_size(len(scores.sitting.sheet), extension, limits.ROWS_IN_PRINT)
    limits.TEXT.check(len(scores.sitting.sheet) * max(scores.settings.digits - 17, 0) * 3 / 1e6)
    if extension in DATA_WRITERS:
        DATA_WRITERS[extension](scores.rows("decimals" if extension == "csv" else "doubles"), file)
    elif extension == "xlsx":
        from knownscore.files.write_workbook import write_spreadsheet
        from knownscore.pages.spreadsheets import class_workbook

        write_spreadsheet(*class_workbook(scores), file, "Scores")
    elif extension == "txt":
        from knownscore.pages.class_list import class_screen
        from knownscore.render.text import blocks_text

        file.write(blocks_text(class_screen(scores)).encode())
    else:
        from knownscore.pages.class_list import class_list

        limits.DIGITS_IN_PRINT.check(scores.settings.digits)
        _write_document(class_list(scores), extension, file, paper)


def write_report(report: "Report", extension: str, file: BinaryIO, paper: str) -> None:
    if extension == "json":
        file.write(report.to_json().encode())
    else:
        from knownscore.pages.report import report_document

        _write_document(report_document(report), extension, file, paper)


def _shown_tests(request: Request) -> list[Columns]:
    """Each test's columns, rounded for the eye."""
    limits.CELLS_IN_PRINT.check(request.cells)
    table, start, tests = tabulate(request, "shown"), 0, []
    for exam in request.exams:
        tests.append(table.slice(start, exam.items + 1).to_pydict())
        start += exam.items + 1
    return tests


def _request_behind(table: pa.Table) -> Request:
    """Printed digits come from exact values, not doubles, so a table to print is computed again."""
    from knownscore.table.stored import checked, request_of

    table = checked(table)
    request = request_of(table)
    fresh = tabulate(request)
    if not fresh.equals(table.select(fresh.column_names)):
        raise InputError(
            "Only a whole, unchanged score table can be printed. Make one with build_table, "
            "or write this one as .csv, .json or .parquet."
        )
    return request


def _check_size(rows: int, extension: str, in_print: limits.Limit) -> None:
    by_format = {"json": limits.ROWS_IN_JSON, "xlsx": limits.ROWS_IN_SPREADSHEET}
    if limit := (by_format | {"html": in_print, "pdf": in_print}).get(extension):
        limit.check(rows)


def _write_document(document: Document, extension: str, file: BinaryIO, paper: str) -> None:
    if extension == "txt":
        from knownscore.render.text import document_text

        file.write(document_text(document).encode())
    else:
        from knownscore.render.html_and_pdf import to_html, to_pdf

        file.write(to_html(document) if extension == "html" else to_pdf(document, paper))
