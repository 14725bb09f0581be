"""A printed list of the columns that --keep chose. Without names, it is a notice board.

A board tells each id's result and nothing else: not the order of the input, which is often that of
the names, and not why somebody has no score.
"""

import re
from dataclasses import replace

import pyarrow as pa

from knownscore.errors import InputError
from knownscore.pages import class_table
from knownscore.reading.headings import says_surely_name
from knownscore.render.document import Table
from knownscore.render.line_breaks import LANDSCAPE, least_width
from knownscore.scoring.scores import Scores

ON_THE_RECORD = ("Test", "Blanks", "Corrected key", "Made by", "Fingerprint")


def is_notice_board(scores: Scores) -> bool:
    """Are there chosen columns, and no names among them?"""
    roster = scores.sitting.roster
    kept = [each.place for each in scores.kept]
    return bool(kept) and not any(_holds_names(scores, at) for at in roster.names if at in kept)


def _holds_names(scores: Scores, place: int) -> bool:
    sheet, name = scores.sitting.sheet, r"\D+"
    if not says_surely_name(sheet.names[place]):  # under Candidate or Student may stand codes
        if any(says_surely_name(sheet.names[other]) for other in scores.sitting.roster.names):
            return False
        name = r"\D+[ ,]\D+"
    texts = [text for text in sheet.joined([place]).to_pylist() if text]
    return sum(bool(re.fullmatch(name, text)) for text in texts) > len(texts) / 2


def kept_for_print(scores: Scores, rows: pa.Table, is_board: bool) -> Table:
    table = class_table.kept_table(scores, rows, is_board)
    if least_width(table) > LANDSCAPE:
        raise InputError(
            f"The {len(table.head)} columns in --keep are too wide for a page. Keep fewer, or "
            "write .xlsx.",
            option="keep",
        )
    if not is_board:
        return table
    theirs = [at for at, each in enumerate(scores.kept) if each.place is not None]
    in_order = sorted(
        table.rows, key=lambda row: ([_with_even_numbers(row[at]) for at in theirs], row)
    )
    return replace(table, rows=in_order)


def _with_even_numbers(text: str) -> str:
    """Text that sorts s9 before s10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(30), text.casefold())
