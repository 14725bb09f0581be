"""Regenerate one published file in tables/. `make` calls this once for each.

    python generator/publish.py tables/scores.parquet

Nothing replaces a file until the table behind it has passed `verify`.
"""

import io
import json
import sys
from pathlib import Path

import pyarrow.parquet

import knownscore
from knownscore.files.parquet import write_parquet
from knownscore.files.target import replacing
from knownscore.table.build import tabulate
from knownscore.table.descriptor import descriptor
from knownscore.table.request import published


def publish_table(target: Path) -> None:
    stored = io.BytesIO()
    write_parquet(tabulate(published()), stored)
    found = knownscore.verify(pyarrow.parquet.ParquetFile(stored).read())
    if not found:
        sys.exit("\n".join([*map(str, found.differences), f"{target} was not replaced."]))
    with replacing(target) as file:
        file.write(stored.getvalue())


def publish(target: Path) -> None:
    if target.name == "scores.parquet":
        publish_table(target)
        return
    table = knownscore.load_table(target.with_name("scores.parquet"))
    if target.name == "datapackage.json":
        files = {
            name: target.with_name(name).read_bytes() for name in ("scores.parquet", "scores.csv")
        }
        with replacing(target) as file:
            file.write(json.dumps(descriptor(table.schema, files), indent=2).encode() + b"\n")
    else:
        knownscore.save(table, target)


if __name__ == "__main__":
    publish(Path(sys.argv[1]))
