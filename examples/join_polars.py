"""python examples/join_polars.py"""

import polars as pl

key = ["n_items", "n_choices", "n_correct"]
scores = pl.read_parquet("tables/scores.parquet")
group = pl.read_csv("examples/class.csv", schema_overrides={"id": pl.String})

scored = group.cast(dict.fromkeys(key, pl.Int32)).join(scores, key, "left", maintain_order="left")
if (scored["n_correct"].is_not_null() & scored["known"].is_null()).any():
    raise SystemExit(
        "A number right has no row in the table, which ends at 50 items. See docs/columns.md."
    )
scored.select("id", "known", "known_rounded", "known_low", "known_high").write_csv("scored.csv")
