"""Reading text with separators: CSV, TSV and their relatives."""

import codecs
import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from knownscore import limits
from knownscore.errors import InputError, quote
from knownscore.files.grid import BATCH_CELLS, Grid, batch_of, columns_of

ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254"),
    *("cp932", "gb18030", "cp949"),
)
# Spanish names look Polish by a hair, and far more files are Western.
WEIGHTS: dict[str | None, float] = {"cp1252": 1.5}
SEPARATORS = "\t;,|"  # by preference: a comma is the likeliest to be part of a value
SAMPLE_CHARACTERS = 1_000_000
SAMPLE_ROWS = 300
_NUMBER = re.compile(r" ?\d+([.,]\d+)? ?")


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str | None]:
    """The text as UTF-8, and the encoding that it had, if that was another."""
    if not encoding and data.isascii():
        return data, None
    if not encoding:
        from chardet import detect_all

        # It judges by the start of what it is given, so begin where the ASCII lines end.
        start = data.rfind(b"\n", 0, int((np.frombuffer(data, np.uint8) > 127).argmax())) + 1
        sample = data[start : start + SAMPLE_CHARACTERS]
        found = detect_all(sample, True, include_encodings=ENCODINGS, compat_names=False)
        best = max(found, key=lambda each: each["confidence"] * WEIGHTS.get(each["encoding"], 1))
        encoding = best["encoding"]
    encoding = encoding or "utf-8"
    try:
        text = data.decode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            f"The file isn't a table, or isn't text in {quote(encoding)}. Name its encoding with "
            "--encoding, or save it as .xlsx.",
            option="encoding",
        ) from None
    if encoding.startswith("utf-8"):
        return data.removeprefix(codecs.BOM_UTF8), None
    return text.removeprefix("\ufeff").encode(errors="replace"), encoding


def read_delimited(data: bytes) -> Grid:
    """Split UTF-8 text into cells. Rows keep their places, so that messages can number them."""
    csv.field_size_limit(max(csv.field_size_limit(), len(data)))
    sample = data[:SAMPLE_CHARACTERS].decode(errors="ignore")
    _refuse_other_formats(sample)
    if stated := re.match(r'"?sep=([^\w"\r\n])"?[^\w\r\n]*(?=[\r\n])', sample, re.I | re.A):
        separator, sample = stated[1], sample[stated.end() :]
        data = data[len(stated[0].encode()) :]
    else:
        separator = max(SEPARATORS, key=lambda each: _agreement(_sample_rows(sample, each), each))
    rows = _sample_rows(sample, separator)
    width = max(map(len, rows), default=0)
    limits.COLUMNS.check(width)
    limits.FILE_CELLS.check(width * data.count(b"\n"))
    padded, has_quotes, columns = _is_padded(rows), b'"' in data, None
    # Arrow is many times faster, but reads only regular files, and closes a stray quote silently.
    if not padded and width and not (has_quotes and data.count(b'"') % 2):
        with suppress(pa.ArrowInvalid):
            columns = _read_regular(data, separator, width)
    grid = Grid(columns or _read_irregular(data, separator, max(width, 1), padded))
    if has_quotes and _has_more_lines(data, grid.height):
        _refuse_swallowed_rows(grid, separator, data)
    return grid


def _has_more_lines(data: bytes, rows: int) -> bool:
    ends = data.count(b"\n") + data.count(b"\r") - data.count(b"\r\n")
    return ends + (data[-1:] not in b"\r\n") > rows


def _refuse_swallowed_rows(grid: Grid, separator: str, data: bytes) -> None:
    """Stop where two stray quotation marks, such as ditto marks, made one cell of several rows."""
    last = len(grid.columns) - 1
    for place, column in enumerate(grid.columns if last else []):
        start = 0
        broken = pc.indices_nonzero(pc.match_substring_regex(column, "[\r\n]"))
        for row, text in zip(broken.to_pylist(), column.take(broken).to_pylist(), strict=True):
            # The rest of its own row, then any whole rows, then the start of a later one.
            lines = [line.split(separator) for line in re.split("[\r\n]+", text)]
            widths = [last - place + 1, *[last + 1] * (len(lines) - 2), place + 1]
            if not row or list(map(len, lines)) != widths:
                continue
            # A remark can have as many commas by chance, but not a number wherever the row has one.
            own = [each[row].as_py() or "" for each in grid.columns]
            moved = [
                *zip(own[place + 1 :], lines[0][1:], strict=True),
                *zip(own, lines[-1][:-1], strict=False),
            ]
            numbers = [piece for cell, piece in moved if _NUMBER.fullmatch(cell)]
            is_ditto = not lines[0][0] and not lines[-1][-1]
            # Arrow also lets text follow a closing quotation mark, and joins it to the cell.
            start = data.find(b'"' + text.replace('"', '""').encode() + b'"', start)
            is_quoted = start >= 0
            if is_ditto or not is_quoted or (numbers and all(map(_NUMBER.fullmatch, numbers))):
                raise _stray_quote(row + 1)


def _stray_quote(row: int) -> InputError:
    return InputError(
        f"Row {row} has a quotation mark that doesn't close where its cell ends. Remove it, or "
        "save the file again from a spreadsheet.",
        row=row,
    )


def _refuse_other_formats(sample: str) -> None:
    if re.match(r"\s*(%PDF|<(\?xml|!doctype|html|table)|\[\s*\{|\{\s*[\"\\])", sample, re.I):
        raise InputError(
            "The file is a PDF, a web page, XML or JSON, not a table. For a log in JSON Lines, "
            "see “A row for each item” in the manual. Export it as .csv or .xlsx, or open it in "
            "a spreadsheet and save it so."
        )
    if sample.count("\0") > len(sample) / 5:
        raise InputError(
            "The file is full of zero bytes: it is damaged, or needs --encoding utf-16-le."
        )


def _sample_rows(sample: str, separator: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator)
    try:
        return list(islice(reader, SAMPLE_ROWS))
    except csv.Error:
        return []


def _agreement(rows: list[list[str]], separator: str) -> int:
    """How many rows share the commonest width. In just a few, a bar is a key's `A|B`."""
    most = max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
    return 0 if separator == "|" and most <= max(sum(map(bool, rows)) / 3, 1) else most


def _is_padded(rows: list[list[str]]) -> bool:
    """Is a space part of the separator, as in `a, b, c`?"""
    later_cells = [cell for row in rows for cell in row[1:] if cell]
    return sum(cell[0] == " " for cell in later_cells) > len(later_cells) / 2


def _read_regular(data: bytes, separator: str, width: int) -> list[pa.ChunkedArray]:
    names = list(map(str, range(width)))
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(
            column_names=names, use_threads=True, block_size=max(1 << 20, 200 * width)
        ),
        pyarrow.csv.ParseOptions(
            delimiter=separator, newlines_in_values=b'"' in data, ignore_empty_lines=False
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
    return list(table.columns)


def _read_irregular(data: bytes, separator: str, width: int, padded: bool) -> list[pa.ChunkedArray]:
    lines = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=True)
    batches, done = [], 0
    rows: list[list[str]] = []
    try:
        for row in reader:
            rows.append(row)
            if len(row) > width:
                width = len(row)
                limits.COLUMNS.check(width)
                limits.FILE_CELLS.check(width * data.count(b"\n"))
            if len(rows) * width >= BATCH_CELLS:
                batches.append(batch_of(rows))
                done, rows = done + len(rows), []
    except csv.Error:
        raise _stray_quote(done + len(rows) + 1) from None
    return columns_of([*batches, batch_of(rows)])
