"""python examples/join_polars.py"""

import polars as pl

key = ["n_items", "n_choices", "n_correct"]
group = pl.scan_csv("examples/class.csv", schema_overrides={"id": pl.String})

(
    group.with_columns(pl.col(key).cast(pl.Int32))
    .join(pl.scan_parquet("tables/scores.parquet"), on=key, how="left", maintain_order="left")
    .select("id", "known", "known_rounded", "known_low", "known_high")
    .sink_csv("scored.csv")
)
