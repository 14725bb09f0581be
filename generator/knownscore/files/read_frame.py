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
        rows.check(file.metadata.num_rows)
        limits.PARQUET_CELLS.check(file.metadata.num_rows * file.metadata.num_columns)
        parts = []
        for batch in chain([file.schema_arrow.empty_table()], file.iter_batches(use_threads=False)):
            part = pa.table(batch)
            part.validate(full=True)
            names = part.column_names
            parts.append(pa.table(grid_of(part).columns, names=names) if as_text else part)
        return pa.concat_tables(parts)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        if isinstance(error, MemoryError):
            raise
        raise InputError("The file isn't Parquet, or is damaged or cut short.") from None


def is_pandas(frame: Any) -> bool:
    return hasattr(frame, "iloc") and hasattr(frame, "columns")


def to_arrow(frame: Any) -> pa.Table:
    """A pyarrow, pandas or Polars table or a dict of columns, with unusual types as text."""
    try:
        if is_pandas(frame):
            table = _from_pandas(frame)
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
