"""Loading a stored table, and working out what it was meant to hold."""

import json
import os
from collections import Counter
from contextlib import suppress
from importlib import resources
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from knownscore import limits
from knownscore.errors import InputError, listing
from knownscore.files.read_file import read_bytes
from knownscore.files.read_frame import read_parquet
from knownscore.model.columns import COLUMNS
from knownscore.model.request import Request
from knownscore.model.settings import RULES
from knownscore.table.build import METADATA_KEY, tabulate
from knownscore.version import FORMAT_VERSION

_REMEDY = "`knownscore table -o FILE.parquet` writes one."


def load_table(path: str | os.PathLike[str] | None = None) -> pa.Table:
    """The published table (1 to 50 items, 2 to 5 choices), or the Parquet table at `path`."""
    if path is None:
        data = resources.files("knownscore.tables").joinpath("scores.parquet").read_bytes()
    else:
        data, _ = read_bytes(path)
    return checked(read_parquet(data, limits.CELLS))


def checked(table: pa.Table) -> pa.Table:
    """The table with the standard column types, which a trip through other software can change."""
    if _stamp(table).get("format_version", FORMAT_VERSION) != FORMAT_VERSION:
        raise InputError("The table is in a newer format. Upgrade knownscore to read it.")
    names = table.column_names
    needed = {"always", "verdict"} & {
        "always",
        *(COLUMNS[n].in_table for n in names if n in COLUMNS),
    }
    if missing := [n for n, c in COLUMNS.items() if c.in_table in needed and names.count(n) != 1]:
        raise InputError(f"This is not a score table: it lacks {listing(missing, 4)}. {_REMEDY}")
    for place, name in enumerate(names):
        if name in COLUMNS and table.field(place).type != COLUMNS[name].type:
            try:
                table = table.set_column(place, name, table[place].cast(COLUMNS[name].type))
            except pa.ArrowException:
                raise InputError(
                    f"This is not a score table: {name} isn't {COLUMNS[name].type}. {_REMEDY}"
                ) from None
    if not table.num_rows:
        raise InputError(f"The table has no rows. {_REMEDY}")
    return table


def request_of(table: pa.Table) -> Request:
    """What the table says that it holds. Without metadata, its rows tell."""
    options: Any = _stamp(table).get("options") or _inferred_options(table)
    try:
        options["exact"] = "known_exact" in table.column_names
        options.setdefault("pass_rule", "score")  # the only rule before tables named theirs
        return Request.parse(options, is_stored=True)
    except (InputError, TypeError) as error:
        reason = error.args[0]
        raise InputError(f"The table describes no test that can be scored. {reason}") from None


def _stamp(table: pa.Table) -> dict[str, Any]:
    try:
        return dict(json.loads((table.schema.metadata or {}).get(METADATA_KEY, b"{}")))
    except (ValueError, TypeError):
        raise InputError("The table's metadata is damaged.") from None


def _inferred_options(table: pa.Table) -> dict[str, Any]:
    """Every row says how it was made, so those of the shortest and the longest test are enough."""
    sizes = Counter(zip(table["n_items"].to_pylist(), table["guess"].to_pylist(), strict=True))
    # A test with under half of its rows is taken for damage to rows of the others.
    tests = sorted((n, p) for (n, p), rows in sizes.items() if n and p and 2 * rows > n + 1)
    if not tests:
        raise InputError(f"The table has no whole test in it. {_REMEDY}")
    lengths, guesses = [n for n, _ in tests], sorted({guess for _, guess in tests})
    first, last = (
        table.filter(pc.field("n_items") == n).slice(0, 1).to_pylist()[0]
        for n in (lengths[0], lengths[-1])
    )
    options = {"items": lengths, "prior": first["prior"], "level": first["level"]}
    options["digits"] = len(str(first["known_rounded"]).partition(".")[2])
    if len(guesses) > 1:
        options["choices"] = [guess.removeprefix("1/") for guess in guesses]
    else:
        options["mix" if "x" in guesses[0] else "guess"] = guesses[0]
    if "grade_scale" in first:
        options["grades"] = first["grade_scale"]
    if first.get("pass_rule") == "mark":
        options["pass_mark"] = first["pass_mark"]
        return options | {"pass_rule": _rule_beside_mark(table, options)}
    if "pass_rule" in first:
        options["pass_rule"] = first["pass_rule"]
    if (standard := first.get("standard")) is not None:
        share = f"{100 * standard / lengths[0]:.12g}%"
        options["standard"] = f"{standard:.12g}" if standard == last["standard"] else share
    return options


def _rule_beside_mark(table: pa.Table, options: Any) -> str:
    """A fixed pass mark leaves the rule to show only in the standard and the grades."""
    names = [name for name in ("standard", "grade") if name in table.column_names]
    for rule in RULES:
        with suppress(InputError):
            fresh = tabulate(Request.parse(options | {"pass_rule": rule}))
            if fresh.select(names).equals(table.select(names)):
                return rule
    return RULES[0]
