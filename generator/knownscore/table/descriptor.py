"""The Frictionless Data Package that describes the published files."""

import hashlib
from typing import Any

import pyarrow as pa

from knownscore.table.schema import COLUMNS
from knownscore.version import CITATION, FORMAT_VERSION, VERSION

_TYPES = {"int32": "integer", "double": "number", "string": "string", "bool": "boolean"}
_MEDIA_TYPES = {"parquet": "application/vnd.apache.parquet", "csv": "text/csv"}


def descriptor(schema: pa.Schema, files: dict[str, bytes]) -> dict[str, Any]:
    """`files` maps each file's name to its content."""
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
                "bytes": len(content),
                "hash": f"sha256:{hashlib.sha256(content).hexdigest()}",
                "schema": {"fields": fields, "primaryKey": ["n_items", "n_choices", "n_correct"]},
            }
            for name, content in files.items()
        ],
    }
