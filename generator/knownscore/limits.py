"""What one call may ask for. Each limit keeps a job under a minute and 2 GB."""

from typing import NamedTuple

from knownscore.errors import InputError


class Limit(NamedTuple):
    most: int
    what: str
    advice: str = ""
    option: str | None = None  # the one whose value is at fault, where that is always the same

    def check(self, amount: float) -> None:
        if amount > self.most:
            asked = f"{amount:,.0f}" if amount < 10**18 else "far more"
            refusal = f"The limit is {self.most:,} {self.what}, and this has {asked}."
            raise InputError(f"{refusal} {self.advice}".strip(), option=self.option)


_SPLIT = "Split the job into several calls."
_SHORTER = "Write the chance of a right guess as a simpler fraction."
_DATA = "Write .csv or .parquet instead."

ITEMS = Limit(20_000, "items")
ITEMS_WITH_PRIOR = Limit(1_000, "items with a logit-normal prior")
ITEMS_IN_MIX = Limit(2_000, "items in a mix")
ITEMS_IN_MIX_WITH_PRIOR = Limit(300, "items in a mix with another prior than the uniform")
ITEMS_EXACT = Limit(2_000, "items with --exact", option="exact")
CHOICES = Limit(1_000_000, "choices to an item")
GUESS_BITS = Limit(400_000, "bits in the items' denominators together", _SHORTER)
MIX_BITS = Limit(10_000, "bits in a mix's denominators together", _SHORTER)
DIGITS = Limit(1_000, "digits", option="digits")
DIGITS_LOGIT_NORMAL = Limit(50, "digits with a logit-normal prior", option="digits")
DIGITS_IN_PRINT = Limit(30, "digits on a page", "Write .csv instead.", "digits")
CELLS = Limit(2_500_000, "cells in one call", _SPLIT)
CELLS_IN_PRINT = Limit(25_000, "cells in print", _DATA)
TEXT = Limit(400, "megabytes of digits in one call", _SPLIT)
WORK = Limit(40, "seconds of estimated work in one call", _SPLIT)
TESTS_IN_PLAN = Limit(1_000, "tests in a plan", _SPLIT)
PLAN_SEARCH = Limit(
    15_000_000, "steps in a search for the shortest test", "Widen --margin, or give --items."
)
VERIFY_MIX = Limit(600, "items in a mix for verify")
VERIFY_TERMS = Limit(6_000_000, "terms for verify (the sum of x + 1 over the rows)")

FILE = Limit(400, "megabytes of text in a file", "Remove unused columns, or split the file.")
UNPACKED = Limit(600, "megabytes in a workbook or Parquet file, unpacked", "Remove unused columns.")
WORKBOOK_CELLS = Limit(15_000_000, "cells in a worksheet", "Save the sheet as CSV.")
COLUMNS = Limit(25_000, "columns in a file")
FILE_CELLS = Limit(160_000_000, "cells in a file", "Remove unused columns, or split the file.")
PARQUET_CELLS = Limit(60_000_000, "cells in a Parquet file", "Remove unused columns, or split it.")
EXAMINEES = Limit(5_000_000, "examinees", _SPLIT)
EXAMINEES_WITH_ANSWERS = Limit(500_000, "examinees with answers", _SPLIT)
EXAMINEES_SKIPPING = Limit(
    50_000, "examinees in a mix of over 100 items with --blanks skip", _SPLIT
)
ANSWERS = Limit(160_000_000, "answers or marks (examinees times items)", _SPLIT)
IRREGULAR_STRINGS = Limit(10_000_000, "answers in strings with brackets or separators", _SPLIT)
STUDENTS = Limit(
    200_000, "papers, or students in a gradebook", "Upload a part of the class at a time."
)
NAME_COMPARISONS = Limit(
    200, "million comparisons of names that don't fit their ids", "Is the gradebook this class's?"
)
VERSIONS = Limit(26, "versions of a test")
EARLIER_KEYS = Limit(10, "earlier keys", option="original_key")
LENGTHS = Limit(1_000, "different lengths in --items-column", _SPLIT, "items_column")
KEY_CELLS = Limit(2_000_000, "cells in a key", "Put the key in a file of its own.")
DISTINCT_VALUES = Limit(1_000_000, "different values in a score column", "Round the points.")
CHARACTERS_IN_TITLE = Limit(100, "characters in --title", option="title")
CHARACTERS_IN_NOTE = Limit(500, "characters in --note", option="note")
ROWS_IN_JSON = Limit(1_000_000, "rows in JSON", _DATA)
ROWS_IN_SPREADSHEET = Limit(250_000, "rows in a spreadsheet", _DATA)
CELLS_IN_SPREADSHEET = Limit(5_000_000, "cells in a spreadsheet", _DATA)
COLUMNS_IN_SPREADSHEET = Limit(16_384, "columns in a spreadsheet", _DATA)
TEXT_IN_SPREADSHEET = Limit(32_767, "characters in a spreadsheet's cell", _DATA)
ROWS_IN_PRINT = Limit(25_000, "rows on a page or in a PDF", _DATA)
SHEETS = Limit(2_000, "feedback sheets", "Make them in parts, with --rows.")
ANSWERS_ON_SHEETS = Limit(
    150_000,
    "answers on feedback sheets, a long one counting as several",
    "Make them in parts, with --rows.",
)
CHARACTERS_IN_AN_ANSWER = 32  # with its item's name and key; longer ones count as several
ANSWERS_FOR_A_SHEET = 25  # what a sheet takes in memory before its answers
SHEETS_IN_ONE_PDF = Limit(
    50_000,
    "answers in one PDF, a long one counting as several, with 25 more for each sheet",
    "Write .zip, or make parts with --rows.",
)
LINES_IN_PDF = Limit(100_000, "lines of text in a PDF's table", "Write .html instead.")

RESAMPLES = Limit(1_000_000, "resamples", option="resamples")
GROUPS = Limit(200, "groups", "Is --by naming a column of ids or names?", "by")
DRAWS = Limit(600, "million random draws in one report", "Lower --resamples, or use fewer groups.")
