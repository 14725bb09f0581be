"""From a teacher's file to a `Sitting`, in three steps. `read.py` takes them in turn.

Only what is certain may choose. A hunch may stop a run, and nothing more.

1. `describe/` makes every decision, and writes it down in a `Layout`. Where a decision has no
   candidate or several, it stops with the option that settles it.
2. `follow/` reads the cells that the `Layout` points to, and guesses nothing.
3. `checks/` looks for contradictions. A check can stop the run, but never changes a result.

A key goes the same way: `key_shapes.py` finds its entries, and `key.py` says what each means.
"""
