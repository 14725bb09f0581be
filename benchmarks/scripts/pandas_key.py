"""pandas_key.py TABLE KEY ANSWERS OUTPUT: mark answer sheets, and join their scores to them."""

import sys

import pandas as pd

table = pd.read_parquet(
    sys.argv[1], columns=["n_correct", "known_rounded", "known_low", "known_high"]
)
key = pd.read_csv(sys.argv[2]).set_index("item")["key"]
sheets = pd.read_csv(sys.argv[3], dtype={"id": str})
sheets["n_correct"] = sum(sheets[item] == answer for item, answer in key.items())
scored = sheets.merge(table.rename(columns={"known_rounded": "known"}), how="left", on="n_correct")
scored.to_csv(sys.argv[4], index=False)
