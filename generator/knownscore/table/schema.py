"""The type and meaning of each column.

Only int32, float64, string and bool: some reader in R, JavaScript, Julia or Spark refuses or
misreads each of decimal, unsigned, int64 and nested columns.
"""

from typing import NamedTuple

import pyarrow as pa

from knownscore.model.columns import FRACTIONAL, Form

METADATA_KEY = b"knownscore"


class Column(NamedTuple):
    type: pa.DataType
    meaning: str


COLUMNS = {
    "n_items": Column(pa.int32(), "The number of items, n"),
    "n_choices": Column(pa.int32(), "Choices to an item; null for a mix, or where p is not 1/A"),
    "n_correct": Column(pa.int32(), "The number right, x"),
    "guess": Column(pa.string(), "The chance p of a right guess, exactly, or the mix"),
    "prior": Column(pa.string(), "The prior on the number known"),
    "known": Column(pa.float64(), "E(K | x), the expected number known: the nearest double"),
    "known_rounded": Column(pa.string(), "The exact score rounded half up, as the book prints it"),
    "known_sd": Column(pa.float64(), "The posterior standard deviation, within one last place"),
    "known_low": Column(pa.int32(), "The lower end of the interval for the number known"),
    "known_high": Column(pa.int32(), "The upper end of the interval for the number known"),
    "level": Column(pa.float64(), "The interval's level"),
    "formula_score": Column(pa.float64(), "The classical score (x - np)/(1 - p), for comparison"),
    "known_exact": Column(pa.string(), "The score as a fraction in lowest terms"),
    "standard": Column(pa.float64(), "What it takes to pass, in items known"),
    "pass_mark": Column(pa.int32(), "The lowest passing number right; null if there is none"),
    "passed": Column(pa.bool_(), "Whether the exact score reaches the standard"),
    "p_meets_standard": Column(pa.float64(), "P(K >= standard | x)"),
}


def field(name: str, form: Form) -> pa.Field:
    """Rounded decimals are text, marked so that a spreadsheet still gets numbers."""
    if form != "doubles" and name in FRACTIONAL:
        return pa.field(name, pa.string(), metadata={"decimal": "true"})
    return pa.field(name, COLUMNS[name].type)
