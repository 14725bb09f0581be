"""The published tables, installed as `knownscore.tables`."""
