"""The guessing model in exact arithmetic: no files, no Arrow, no NumPy."""
