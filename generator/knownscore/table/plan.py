"""A plan for a test, as rows."""

import json
from fractions import Fraction

import pyarrow as pa

from knownscore.model.columns import Form
from knownscore.model.exam import exam_options
from knownscore.model.numbers import in_full, rounded
from knownscore.model.planning import Plan
from knownscore.table.build import decimal_field

PLAN_KEY = b"knownscore.plan"
WHOLE_NUMBERS = ("n_items", "n_choices", "pass_mark", "shortest_items", "shortest_pass_mark")
SHARES = ("false_pass", "false_fail", "standard", "margin", "risk")


def plan_rows(found: Plan, form: Form) -> pa.Table:
    planner, settings = found.planner, found.planner.settings
    digits = max(settings.digits, 4) if form == "shown" else settings.chance_digits

    def number(value: Fraction, places: int | None = None) -> float | str:
        if form == "doubles":
            return float(value)
        return in_full(value) if places is None else rounded(*value.as_integer_ratio(), places)

    rows = [
        {
            "n_items": each.exam.items,
            "n_choices": each.exam.choices,
            "pass_mark": each.mark,
            "false_pass": number(each.false_pass, digits),
            "false_fail": number(each.false_fail, digits),
            "guess": each.exam.guess,
            "prior": settings.prior.spec,
            "standard": number(each.standard, None if settings.standard else settings.digits),
            "pass_rule": settings.pass_rule if settings.standard else "mark",
            "margin": number(planner.margin),
            "risk": number(planner.risk),
        }
        for each in found.designs
    ]
    if found.designs[0].exam.is_mix:
        shortest = found.shortest_mix
        rows[0] |= {
            "shortest_items": shortest.exam.items if shortest else None,
            "shortest_mix": shortest.exam.mix if shortest else None,
            "shortest_pass_mark": shortest.mark if shortest else None,
        }
    fields = [_field(name, form) for name in rows[0]]
    tests = exam_options([each.exam for each in found.designs])
    if found.is_search:
        del tests["items"]
    options = {
        **tests,
        **settings.options,
        "margin": in_full(planner.margin),
        "risk": in_full(planner.risk),
    }
    return pa.Table.from_pylist(rows, pa.schema(fields, {PLAN_KEY: json.dumps(options)}))


def plan_behind(table: pa.Table) -> Plan | None:
    """The plan that these rows came from, unless they have been changed."""
    if options := (table.schema.metadata or {}).get(PLAN_KEY):
        found = Plan.make(json.loads(options))
        return found if plan_rows(found, "doubles").equals(table) else None
    return None


def _field(name: str, form: Form) -> pa.Field:
    if name in SHARES:
        return pa.field(name, "double") if form == "doubles" else decimal_field(name)
    return pa.field(name, "int32" if name in WHOLE_NUMBERS else "string")
