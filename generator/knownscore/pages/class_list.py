"""A scored class, to print or to read in a terminal."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from knownscore.errors import counted, listing
from knownscore.pages import class_table, wording
from knownscore.pages.card import HOW_TO_READ, legend, row_in_words, unusual_prior
from knownscore.pages.facts import (
    Fact,
    class_facts,
    class_test,
    earlier_pass_marks,
    under_the_standard,
    verdict_notes,
)
from knownscore.pages.notice_board import ON_THE_RECORD, is_notice_board, kept_for_print
from knownscore.pages.side_by_side import in_bands
from knownscore.render.document import Block, Document, Facts, Heading, Page, Table, Text
from knownscore.scoring.correction import correction_notice
from knownscore.scoring.feedback import name_and_id
from knownscore.scoring.scores import Scores

TALLIED_AS = {
    "pass": "passed",
    "fail": "failed",
    class_table.NO_SCORE: "without a score",
    "pending": "not yet marked",
    "no answers": "without answers",
    "check version": "to be checked",
}
MOST_ON_SCREEN = 5_000
SHORT_LIST = 30  # rows that the eye takes in at once
MOST_NAMED = 20  # of those without a score, above a longer list


def class_list(scores: Scores, sources: list[Fact], *, is_pdf: bool) -> Document:
    rows, facts = scores.rows.whole("shown"), class_facts(scores) + sources
    is_board = is_notice_board(scores)
    if is_board:  # a list for the corridor needs no command, no files and no hashes
        facts = [fact for fact in facts if fact[0] in ON_THE_RECORD]
    if scores.kept:
        table = kept_for_print(scores, rows, is_board)
    else:
        table, own = class_table.table_for_print(scores, rows)
        if left_out := len(scores.rows.input_names) - len({*own, *scores.sitting.roster.scores}):
            more = counted(left_out, "more column")
            note = f"{more} of the input. A spreadsheet or CSV keeps them all."
            facts.insert(-1, ("Not printed", note))
    subtitle = class_test(scores)
    if not is_board:
        subtitle = f"{wording.visible(scores.sitting.sheet.origin.name)} — {subtitle}"
    notes = verdict_notes(scores)
    marks = notes[0].lead if notes else ""
    if scores.blanks == "skip" and marks:
        marks = f"{marks.rstrip('.')}, with no blanks."
    if marks:
        facts.insert(1, ("Passing", marks))
    corrected = (
        "The key was corrected, and everyone keeps their best result." if scores.originals else ""
    )
    tables = [replace(table, running_head=wording.sentences(f"{subtitle}.", marks, corrected))]
    if is_pdf and scores.kept and len(table.rows) > SHORT_LIST and table.stressed is None:
        tables = in_bands(table)
    blocks: list[Block] = [
        Heading(_tally(class_table.results(rows.filter(scores.counts), is_board=is_board))),
        *_correction(scores, table, is_board),
        *notes,
        *_without_a_score(scores, rows),
        *_how_to_read(scores, rows, table),
        *tables,
    ]
    # Each page has the pass mark in its head. A list of several is too long, and goes in the foot.
    guide = marks.rstrip(".") if len(scores.tests) == 1 else ""
    foot = wording.sentences(
        f"{counted(scores.exam.items, 'item')}." if len(scores.tests) == 1 else marks,
        corrected,
        wording.MEANING if "Known" in table.head else None,
        legend(table),
        unusual_prior(scores.settings).text,
    )
    pages = [Page([*blocks, Heading("For the record"), Facts(facts)], guide)]
    return Document("Class list", subtitle, foot, pages)


def class_screen(scores: Scores) -> list[Block]:
    rows = scores.rows.whole("shown")
    first = rows.slice(0, MOST_ON_SCREEN)
    if scores.kept:
        table = class_table.kept_table(scores, first)
    else:
        table = class_table.usual_table(scores, first, class_table.own_places(scores))
    blocks: list[Block] = [Heading(class_test(scores)), table]
    if (more := len(rows) - MOST_ON_SCREEN) > 0:
        blocks.append(Text(f"And {counted(more, 'more row')}. Write them all with -o scored.csv."))
    if example := _first_score(scores, rows):
        blocks.append(Text(example, "The first score:"))
    if table.stressed is not None and scores.by_original.any():
        blocks.append(Text(wording.visible(earlier_pass_marks(scores))))
    if "Known" in table.head:
        blocks.append(Text(under_the_standard(scores)))
    return [*blocks, unusual_prior(scores.settings)]


def _tally(results: list[str]) -> str:
    counts = Counter({"pass": 0, "fail": 0} if {*results} & {"pass", "fail"} else {})
    counts.update(each or "scored" for each in results)
    order = sorted(counts, key=lambda result: result not in ("pass", "fail", "scored"))
    return ", ".join(f"{counts[result]:,} {TALLIED_AS.get(result, result)}" for result in order)


def _correction(scores: Scores, table: Table, is_board: bool) -> Iterator[Text]:
    if not scores.correction:
        return
    text = correction_notice(scores.correction, with_effects=not is_board)
    yield Text(wording.visible(text), "The key was corrected after the exam.")
    if table.stressed is None or not any("(" in row[table.stressed] for row in table.rows):
        return
    if is_board:
        yield Text("A result marked “earlier” is better than the corrected key gives.")
        return
    yield Text(
        "Where an earlier key counts, the result gives the number right by that key. "
        f"{wording.visible(earlier_pass_marks(scores))} The scores are by the corrected key."
    )


def _without_a_score(scores: Scores, rows: pa.Table) -> Iterator[Text]:
    """Who has no score, by name, since they are easily missed in a long list."""
    lacking = np.flatnonzero(scores.counts & ~scores.sitting.scored)
    if len(lacking) and len(rows) > SHORT_LIST and not scores.kept:
        reasons = zip(lacking.tolist(), class_table.results(rows.take(lacking)), strict=True)
        who = (f"{name_and_id(scores.sitting.roster, row)} ({why})" for row, why in reasons)
        yield Text(wording.visible(f"{listing(who, MOST_NAMED)}."), "No score:")


def _how_to_read(scores: Scores, rows: pa.Table, table: Table) -> Iterator[Text]:
    """Whatever the table's columns need explained, to stand before its first row."""
    has_known, example = "Known" in table.head, _first_score(scores, rows)
    has_interval = any("interval" in name.lower() for name in table.head)
    level = wording.level(scores.settings)
    interval = f"It is at least {level} likely that the number known lies in the interval."
    text = wording.sentences(
        example,
        wording.MEANING if has_known and not example else None,
        interval if has_interval and not example else None,
        wording.LUCK if has_interval else None,
        wording.BLANKS.get(scores.blanks or "") if "Blank" in table.head else None,
        legend(table),
        under_the_standard(scores) if has_known else None,
    )
    if text:
        yield Text(text, HOW_TO_READ)


def _first_score(scores: Scores, rows: pa.Table) -> str:
    """The first score in words, unless --keep may have hidden its figures."""
    if scores.kept or not scores.sitting.scored.any():
        return ""
    row = rows.slice(int(scores.sitting.scored.argmax()), 1).to_pydict()
    return row_in_words(row, 0, row["n_items"][0], scores.settings)
