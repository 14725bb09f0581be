"""pandas_join.py TABLE CLASS OUTPUT: the columns that `knownscore score` writes."""

import sys

import pandas as pd

table = pd.read_parquet(sys.argv[1], filters=[("n_items", "==", 40), ("n_choices", "==", 4)])
table = table.assign(
    known=table["known_rounded"],
    formula_score=table["formula_score"].map("{:.2f}".format),
    score_status="scored",
)
scores = ["n_correct", "known", "known_low", "known_high", "formula_score", "score_status"]
table = table[[*scores, "n_items", "n_choices", "guess", "prior", "level"]]
group = pd.read_csv(sys.argv[2], dtype={"id": str})
group.merge(table, how="left", left_on="correct", right_on="n_correct").to_csv(
    sys.argv[3], index=False
)
