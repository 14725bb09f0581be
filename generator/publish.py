"""Regenerate one published file in tables/. `make` calls this once for each.

    python generator/publish.py tables/scores.parquet

Nothing replaces a file until the table behind it has passed `verify`.
"""

import hashlib
import io
import json
import sys
from pathlib import Path
from typing import Any

import pyarrow.parquet

import knownscore
from knownscore.files.write_data import write_parquet
from knownscore.files.write_file import replacing
from knownscore.model.columns import COLUMNS
from knownscore.model.request import published
from knownscore.pages.box import lookup_page
from knownscore.render.html_and_pdf import to_html
from knownscore.table.build import tabulate
from knownscore.version import CITATION, FORMAT_VERSION, VERSION

_TYPES = {"int32": "integer", "double": "number", "string": "string", "bool": "boolean"}
_MEDIA_TYPES = {"parquet": "application/vnd.apache.parquet", "csv": "text/csv"}


def descriptor(schema: pyarrow.Schema, files: dict[str, bytes]) -> dict[str, Any]:
    """The Frictionless Data Package. `files` maps each file's name to its content."""
    fields = [
        {
            "name": each.name,
            "type": _TYPES[str(each.type)],
            "description": COLUMNS[each.name].meaning,
        }
        for each in schema
    ]
    return {
        "name": "knownscore",
        "title": "The expected number of items known, given the number right",
        "description": "Exact tables for tests of 1 to 50 items with 2 to 5 choices.",
        "version": VERSION,
        "format_version": FORMAT_VERSION,
        "licenses": [{"name": "MIT", "path": "https://opensource.org/license/mit"}],
        "citation": f"knownscore {VERSION}, computed from the model in {CITATION}.",
        "sources": [{"title": CITATION}],
        "resources": [
            {
                "name": name.replace(".", "-"),
                "path": name,
                "format": (extension := name.rpartition(".")[2]),
                "mediatype": _MEDIA_TYPES[extension],
                # frictionless counts no bytes in a Parquet file, and would reject the true figure.
                **({"bytes": len(content)} if extension == "csv" else {}),
                "hash": f"sha256:{hashlib.sha256(content).hexdigest()}",
                "schema": {"fields": fields, "primaryKey": ["n_items", "n_choices", "n_correct"]},
            }
            for name, content in files.items()
        ],
    }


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
    if target.name == "lookup.html":
        with replacing(target) as file:
            file.write(to_html(lookup_page()))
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
