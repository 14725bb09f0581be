"""Score tables in Arrow: building, loading and rechecking them."""
