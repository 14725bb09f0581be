"""From graded papers and a gradebook's export to a file to upload, under three promises.

1. A grade goes to whoever wrote the paper, or the run stops. `pairing.py` goes by ids alone.
   `names.py` and `doubts.py` can only object.
2. An upload takes nothing away. `existing.py` says what each grade would do to its cell.
3. Everybody is accounted for, on both sides. `account.py` has the words.

`export.py` reads the gradebook, and `upload.py` makes the file or the stop.
"""
