"""Reading data frames and Parquet files as text cells."""

from contextlib import suppress
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from knownscore import limits
from knownscore.errors import InputError
from knownscore.files.grid import Grid


def read_parquet(data: bytes, rows: limits.Limit, *, as_text: bool = False) -> pa.Table:
    """A batch at a time, so that a large file is never in memory as both numbers and text."""
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(pa.BufferReader(data))
        about, schema = file.metadata, file.schema_arrow
        rows.check(about.num_rows)
        limits.PARQUET_CELLS.check(about.num_rows * about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        limits.UNPACKED.check(sum(group.total_byte_size for group in groups) / 1e6)
        # Text is first read as dictionaries, which show its full size without taking it up.
        leaves = [leaf.path for leaf in file.schema if leaf.physical_type == "BYTE_ARRAY"]
        size = 0
        for batch in ParquetFile(pa.BufferReader(data), read_dictionary=leaves).iter_batches(
            columns=leaves, use_threads=False
        ):
            size += sum(map(_text_size, batch.columns))
            limits.UNPACKED.check(size / 1e6)
        parts = []
        for batch in chain([schema.empty_table()], file.iter_batches(use_threads=False)):
            part = pa.table(batch)
            part.validate(full=True)
            names = part.column_names
            parts.append(pa.table(grid_of(part).columns, names=names) if as_text else part)
        return pa.concat_tables(parts).replace_schema_metadata(schema.metadata)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        if isinstance(error, MemoryError):
            raise
        raise InputError("The file isn't Parquet, or is damaged or cut short.") from None


def _text_size(column: pa.Array) -> int:
    if pa.types.is_dictionary(column.type):
        lengths = pc.binary_length(column.dictionary).take(column.indices)
        return int(pc.sum(lengths).as_py() or 0)
    if pa.types.is_struct(column.type):
        return sum(map(_text_size, column.flatten()))
    return _text_size(column.values) if pa.types.is_nested(column.type) else int(column.nbytes)


def with_range_index(table: pa.Table, as_text: bool = False) -> pa.Table:
    """pandas stores evenly spaced ids in the metadata alone, as a range."""
    with suppress(ValueError, TypeError, KeyError):
        (index,) = table.schema.pandas_metadata["index_columns"]
        ids = range(index["start"], index["stop"], index["step"])
        if len(ids) == table.num_rows and (index["name"] or ids != range(len(ids))):
            column = pa.array(ids).cast(pa.string() if as_text else pa.int64())
            return table.add_column(0, str(index["name"] or "index"), column)
    return table


def is_pandas(frame: Any) -> bool:
    return hasattr(frame, "iloc") and hasattr(frame, "columns")


def to_arrow(frame: Any) -> pa.Table:
    """Any data frame, matrix or dict of columns as a table, with unusual types as text."""
    try:
        if is_pandas(frame):
            table = _from_pandas(frame)
        elif getattr(frame, "ndim", None) == 2:
            table = pa.table({f"Q{i}": _column(cells) for i, cells in enumerate(frame.T, 1)})
        elif isinstance(frame, dict):
            table = pa.table({str(name): _column(cells) for name, cells in frame.items()})
        else:
            table = pa.table(frame)
    except (TypeError, ValueError, AttributeError, pa.ArrowException):
        raise InputError(
            f"This {type(frame).__name__} isn't a table with columns of one length. Give a path, "
            "or a pyarrow, pandas or Polars table: a Series needs .to_frame(), and a lazy frame "
            ".collect()."
        ) from None
    columns = [each if _is_plain(each.type) else _as_text(each) for each in table.columns]
    return pa.table(columns, names=table.column_names, metadata=table.schema.metadata)


def grid_of(table: pa.Table) -> Grid:
    return Grid([_as_text(column).fill_null("") for column in table.columns], frame=table)


def _is_plain(kind: pa.DataType) -> bool:
    return bool(pa.types.is_primitive(kind) or pa.types.is_string(kind))


def _from_pandas(frame: Any) -> pa.Table:
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":  # it holds ids or names
        frame = frame.reset_index(allow_duplicates=True)
    columns = [_column(frame.iloc[:, i]) for i in range(frame.shape[1])]
    return pa.table(columns, names=list(map(str, frame.columns)))


def _column(cells: Any) -> pa.Array:
    cells = [cells] if isinstance(cells, str | int) else cells
    # Numbers among text, such as 15 and "absent", and pandas's own types read as Python shows them.
    with suppress(pa.ArrowInvalid, pa.ArrowTypeError, OverflowError):
        column = pa.array(cells, from_pandas=True)
        kind = getattr(column.type, "value_type", column.type)
        if not isinstance(kind, pa.BaseExtensionType | pa.DurationType | pa.StructType):
            return column
    missing = {"None", "nan", "<NA>", "NaT"}
    return pa.array(
        [str(c) if isinstance(c, str) or str(c) not in missing else None for c in cells]
    )


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    try:
        if pa.types.is_floating(column.type):
            text = pc.if_else(pc.is_nan(column), None, column).cast(pa.string())
            # Arrow writes a long id such as 20270001234.0 with an exponent.
            whole = pc.and_(pc.equal(pc.trunc(column), column), pc.less(pc.abs(column), 1e18))
            digits = pc.if_else(whole, column, None).cast(pa.int64(), safe=False).cast(pa.string())
            return pc.coalesce(digits, text)
        return column.cast(pa.string())
    except pa.ArrowException:  # lists, structs and raw bytes
        cells = [None if cell is None else str(cell) for cell in column.to_pylist()]
        return pa.chunked_array([cells], pa.string())
