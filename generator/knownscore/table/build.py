"""Generating a score table."""

import json
from collections import defaultdict
from typing import Any

import numpy as np
import pyarrow as pa

from knownscore import progress
from knownscore.model.columns import ORDER, Form, constants, posterior_of, scores
from knownscore.model.exam import Exam
from knownscore.model.numbers import Number, Wholes
from knownscore.table.request import Request
from knownscore.table.schema import METADATA_KEY, field
from knownscore.version import FORMAT_VERSION

BATCH_CELLS = 100_000  # Python's numbers take ten times the room of Arrow's


def build_table(
    *,
    items: Wholes | None = None,
    choices: Wholes | None = None,
    guess: Number | None = None,
    mix: str | None = None,
    prior: str = "uniform",
    level: Number = 0.95,
    standard: Number | None = None,
    digits: int = 2,
    exact: bool = False,
) -> pa.Table:
    """A row for every number right of every test, sorted by items, choices and number right.

    >>> build_table(items=range(1, 51), choices=[2, 3, 4, 5]).num_rows
    5300
    """
    return tabulate(Request.parse(**locals()))


def tabulate(request: Request, form: Form = "doubles") -> pa.Table:
    settings, batches = request.settings, []
    exams: list[Exam] = []
    varying: dict[str, list[Any]] = defaultdict(list)
    for exam in progress.track(request.exams, "Computing"):
        posterior, standard = posterior_of(exam, settings), settings.standard_for(exam)
        found = scores(posterior, range(exam.items + 1), standard, [form], request.exact)
        exams.append(exam)
        for name, column in found[form].items():
            varying[name] += column
        if len(varying["known"]) >= BATCH_CELLS or exam is request.exams[-1]:
            batches.append(_batch(request, exams, varying, form))
            exams, varying = [], defaultdict(list)
    stamp = {"format_version": FORMAT_VERSION, "options": request.options}
    return pa.concat_tables(batches).replace_schema_metadata({METADATA_KEY: json.dumps(stamp)})


def _batch(
    request: Request, exams: list[Exam], varying: dict[str, list[Any]], form: Form
) -> pa.Table:
    fixed = [constants(exam, request.settings, form) for exam in exams]
    owner = pa.array(np.repeat(np.arange(len(exams)), [exam.items + 1 for exam in exams]))
    fields = [field(name, form) for name in ORDER if name in varying or name in fixed[0]]
    columns = [
        pa.array(varying[each.name], each.type)
        if each.name in varying
        else pa.array([row[each.name] for row in fixed], each.type).take(owner)
        for each in fields
    ]
    return pa.table(columns, schema=pa.schema(fields))
