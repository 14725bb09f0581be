"""Reading the cells that a `Layout` points to: totals, marks, or answers. Nothing here guesses."""
