"""Generating a score table."""

import json
from collections import defaultdict
from typing import Any

import numpy as np
import pyarrow as pa

from knownscore import progress
from knownscore.model.columns import COLUMNS, Form, Scorer
from knownscore.model.request import Request
from knownscore.version import FORMAT_VERSION

METADATA_KEY = b"knownscore"
BATCH_CELLS = 100_000  # Python's numbers take ten times the room of Arrow's


def tabulate(request: Request, form: Form = "doubles") -> pa.Table:
    settings, batches = request.settings, []
    fixed: list[dict[str, Any]] = []
    varying: dict[str, list[Any]] = defaultdict(list)
    for exam in progress.track(request.exams, "Computing"):
        scorer = Scorer(exam, settings)
        found = scorer.scores(range(exam.items + 1), [form], request.exact)
        fixed.append(scorer.constants(form))
        for name, column in found[form].items():
            varying[name] += column
        if len(varying["known"]) >= BATCH_CELLS or exam is request.exams[-1]:
            batches.append(_batch(fixed, varying, form))
            fixed, varying = [], defaultdict(list)
    stamp = {"format_version": FORMAT_VERSION, "options": request.options}
    return pa.concat_tables(batches).replace_schema_metadata({METADATA_KEY: json.dumps(stamp)})


def _batch(fixed: list[dict[str, Any]], varying: dict[str, list[Any]], form: Form) -> pa.Table:
    owner = pa.array(np.repeat(np.arange(len(fixed)), [row["n_items"] + 1 for row in fixed]))
    fields = [field(name, form) for name in COLUMNS if name in varying or name in fixed[0]]
    columns = [
        pa.array(varying[each.name], each.type)
        if each.name in varying
        else pa.array([row[each.name] for row in fixed], each.type).take(owner)
        for each in fields
    ]
    return pa.table(columns, schema=pa.schema(fields))


def field(name: str, form: Form) -> pa.Field:
    is_rounded = form != "doubles" and COLUMNS[name].type == "double"
    return decimal_field(name) if is_rounded else pa.field(name, COLUMNS[name].type)


def decimal_field(name: str) -> pa.Field:
    """Rounded decimals are text, marked so that a spreadsheet still gets numbers."""
    return pa.field(name, pa.string(), metadata={"decimal": "true"})
