"""Writing Parquet that every reader takes."""

from typing import BinaryIO

import pyarrow as pa

from knownscore import progress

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
