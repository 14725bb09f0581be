"""Reading the cells that a `Layout` points to. Nothing here chooses a row, a column or a key."""
