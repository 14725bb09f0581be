"""python examples/join_pandas.py"""

import pandas as pd

# Nullable types keep the interval's ends whole where someone has no score.
scores = pd.read_parquet("tables/scores.parquet", dtype_backend="numpy_nullable")
group = pd.read_csv("examples/class.csv", dtype={"id": str, "n_correct": "Int32"})

scored = group.merge(scores, on=["n_items", "n_choices", "n_correct"], how="left")
if (scored["n_correct"].notna() & scored["known"].isna()).any():
    raise SystemExit(
        "A number right has no row in the table, which ends at 50 items. See docs/columns.md."
    )
scored[["id", "known", "known_rounded", "known_low", "known_high"]].to_csv(
    "scored.csv", index=False
)
