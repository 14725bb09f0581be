"""Writing CSV, JSON and Parquet, a batch of rows at a time and without a loop over rows."""

import json
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from knownscore import limits, progress
from knownscore.files.grid import characters

BATCH_BYTES = 16_000_000

_FORMULA = r"^[\s\pZ]*[=+\-@]|^[\t\r]"
_HARMLESS = r"^ *(-|[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?%?) *$"

# Gives a column's cells as they stand in a line, in one or more pieces.
Encoder = Callable[[pa.Array, int], list[pa.Array | str]]


def write_csv(table: pa.Table, file: BinaryIO, *, quote_all: bool = False) -> None:
    def encode(column: pa.Array, place: int) -> list[pa.Array | str]:
        cells = _csv_cells(column, quote_all)
        if table.num_columns == 1:  # readers skip an empty line, and the later rows would shift
            cells = pc.if_else(pc.equal(cells, ""), '""', cells)
        return [cells]

    header = _csv_cells(pa.array(table.column_names, pa.string()), quote_all).to_pylist()
    file.write(",".join(header).encode() + b"\n")
    for lines in _lines(table, encode, ",", "\n"):
        file.write(lines)


def write_json(table: pa.Table, file: BinaryIO) -> None:
    names = [json.dumps(name, ensure_ascii=False) for name in table.column_names]

    def encode(column: pa.Array, place: int) -> list[pa.Array | str]:
        return [(", " if place else ",\n{") + names[place] + ": ", _json_cells(column)]

    limits.ROWS_IN_JSON.check(table.num_rows)
    file.write(b"[")
    for batch, lines in enumerate(_lines(table, encode, "", "}")):
        file.write(lines if batch else lines[1:])
    file.write(b"\n]\n")


def _lines(table: pa.Table, encode: Encoder, between: str, ending: str) -> Iterator[memoryview]:
    # Neighbouring dictionary columns with one index are joined once for each entry, not each row.
    runs: list[tuple[list[int], pa.Array | None]] = []
    for index, group in groupby(range(table.num_columns), lambda i: _index_of(table.column(i))):
        places = list(group)
        if index is None:
            runs.append((places, None))
        else:
            entries = (encode(table.column(i).chunk(0).dictionary, i) for i in places)
            runs.append((places, joined([part for parts in entries for part in parts], between)))
    # In CSV, text grows by just a separator. Other cells grow by their digits, or their name.
    growth = (2 if between and kind == pa.string() else 20 for kind in table.schema.types)
    width = table.nbytes // max(table.num_rows, 1) + sum(growth)
    step = max(BATCH_BYTES // width, 2_000)

    def lines(start: int) -> memoryview:
        batch = table.slice(start, step)
        parts: list[pa.Array | str] = []
        for places, shared in runs:
            if shared is None:
                parts += [p for i in places for p in encode(batch.column(i).combine_chunks(), i)]
            else:
                parts.append(shared.take(batch.column(places[0]).chunk(0).indices))
        return characters(joined([*parts[:-1], joined([parts[-1], ending])], between))

    # Arrow works without the interpreter's lock, so two batches are made at a time.
    with ThreadPoolExecutor(2) as threads:
        for start in progress.track(range(0, table.num_rows, 2 * step), "Writing"):
            yield from threads.map(lines, range(start, min(start + 2 * step, table.num_rows), step))


def _index_of(column: pa.ChunkedArray) -> int | None:
    if pa.types.is_dictionary(column.type) and column.num_chunks == 1 and not column.null_count:
        return int(column.chunk(0).indices.buffers()[1].address)
    return None


def joined(parts: list[pa.Array | str], between: str = "") -> pa.Array:
    return pc.binary_join_element_wise(*parts, between)


def _has_any(text: pa.Array, wanted: bytes) -> bool:
    """Is any of these bytes in the text? This spares most columns a regular expression."""
    data = bytes(characters(text))
    return any(character in data for character in wanted)


def _is_text(column: pa.Array) -> bool:
    kinds = (pa.types.is_integer, pa.types.is_floating, pa.types.is_boolean)
    return not any(is_kind(column.type) for is_kind in kinds)


def _plain(column: pa.Array) -> pa.Array:
    text = column.cast(pa.string())
    if pa.types.is_floating(column.type):  # 13.0, so that readers infer a float
        text = pc.if_else(pc.is_finite(column), text, None)  # JSON has no NaN
        whole = pc.ascii_is_decimal(pc.ascii_ltrim(text, "-"))
        return pc.if_else(whole, joined([text, ".0"]), text)
    return text


def looks_like_a_formula(text: pa.Array) -> pa.Array:
    """For each cell: would a spreadsheet run it?"""
    runs = pc.match_substring_regex(text, _FORMULA)
    if not pc.any(runs).as_py():
        return runs
    return pc.and_not(runs, pc.match_substring_regex(text, _HARMLESS))


def _csv_cells(column: pa.Array, quote_all: bool) -> pa.Array:
    text = _plain(column).fill_null("")
    if not _is_text(column):
        return text
    if _has_any(text, b"=+-@\t\r") and pc.any(runs := looks_like_a_formula(text)).as_py():
        text = pc.if_else(runs, joined(["'", text]), text)
    # Some spreadsheets also split at semicolons and tabs, and would find a formula after one.
    if quote_all or _has_any(text, b'",;\t\r\n'):
        quoted = joined(['"', pc.replace_substring(text, '"', '""'), '"'])
        needs_quotes = quote_all or pc.match_substring_regex(text, '[",;\t\r\n]')
        text = pc.if_else(needs_quotes, quoted, text)
    return text


def _json_cells(column: pa.Array) -> pa.Array:
    text = _plain(column)
    if _is_text(column):
        if _has_any(text, b'"\\' + bytes(range(32))):
            cells = [json.dumps(cell, ensure_ascii=False) for cell in text.to_pylist()]
            return pa.array(cells, pa.string())
        text = joined(['"', text, '"'])
    return text.fill_null("null")


GROUP_CELLS = 10_000_000


def plain_schema(schema: pa.Schema) -> pa.Schema:
    """Dictionary columns as their values' type."""
    fields = [
        f.with_type(f.type.value_type) if pa.types.is_dictionary(f.type) else f for f in schema
    ]
    return pa.schema(fields, schema.metadata)


def write_parquet(table: pa.Table, file: BinaryIO) -> None:
    from pyarrow.parquet import ParquetWriter

    schema, step = plain_schema(table.schema), GROUP_CELLS // table.num_columns
    with ParquetWriter(
        file, schema, compression="snappy", version="1.0", data_page_version="1.0"
    ) as writer:
        for start in progress.track(range(0, table.num_rows, step), "Writing"):
            writer.write_table(table.slice(start, step).cast(schema))
