"""A scored class, to print or to read in a terminal."""

from collections import Counter
from dataclasses import replace

import pyarrow as pa

from knownscore.errors import counted
from knownscore.model.columns import SCORE_COLUMNS
from knownscore.pages import wording
from knownscore.pages.card import (
    HOW_TO_READ,
    legend,
    row_in_words,
    score_table,
    unusual_prior,
    widened,
)
from knownscore.pages.facts import Fact, class_facts, class_test, verdict_notes
from knownscore.render.document import Block, Document, Facts, Heading, Page, Table, Text
from knownscore.render.line_breaks import LANDSCAPE, least_width
from knownscore.scoring.scores import Scores

BY_ORIGINAL = {"pass": "pass (original key)", "fail": "fail (original grade)"}
NEED_A_LOOK = ("fail", BY_ORIGINAL["fail"], "check version")  # an absence is no fault
TALLIED_AS = {
    "pass": "passed",
    "fail": "failed",
    "pending": "not yet marked",
    "no answers": "without answers",
    "check version": "to be checked",
}
MOST_ON_SCREEN = 5_000
MOST_OWN_COLUMNS = 4  # of the input's; a gradebook can have hundreds


def class_list(scores: Scores, sources: list[Fact]) -> Document:
    own, roster, rows = _own_places(scores), scores.sitting.roster, scores.rows("shown")
    table = _table(scores, rows, own)
    # Rather than break a word, leave out what isn't needed to tell who is who, the widest first.
    spare = [place for place in own if place not in (*roster.names[:2], *roster.ids[:1])]
    for place in sorted(
        spare, key=lambda place: -max(map(len, roster.sheet.texts(place, roster.sheet.sample(50))))
    ):
        if len(own) > 1 and least_width(table) > LANDSCAPE:
            own.remove(place)
            table = _table(scores, rows, own)
    subtitle = f"{wording.visible(scores.sitting.sheet.origin.name)} — {class_test(scores)}"
    notes = verdict_notes(scores)
    marks = notes[0].lead if notes else ""
    if scores.blanks == "skip" and marks:
        marks = f"{marks.rstrip('.')}, with no blanks."
    blocks: list[Block] = [
        Heading(_tally(_results(rows.take(scores.rows_that_count)))),
        *notes,
        *_first_score(scores, rows, HOW_TO_READ),
        replace(table, running_head=wording.sentences(f"{subtitle}.", marks)),
    ]
    facts = class_facts(scores) + sources
    if marks:
        facts.insert(1, ("Passing", marks))
    sheet = scores.sitting.sheet
    if left_out := len(sheet.names) - len({*own, *scores.sitting.roster.scores}):
        note = (
            f"{counted(left_out, 'more column')} of the input. A spreadsheet or CSV keeps them all."
        )
        facts.insert(-1, ("Not printed", note))
    # Each page has the pass mark in its head. A list of several is too long, and goes in the foot.
    guide = marks.rstrip(".") if len(scores.tests) == 1 else ""
    foot = wording.sentences(
        f"{counted(scores.exam.items, 'item')}." if len(scores.tests) == 1 else marks,
        wording.MEANING,
        legend(table),
        unusual_prior(scores.settings).text,
    )
    pages = [Page([*blocks, Heading("For the record"), Facts(facts)], guide)]
    return Document("Class list", subtitle, foot, pages)


def class_screen(scores: Scores) -> list[Block]:
    rows = scores.rows("shown")
    table = _table(scores, rows.slice(0, MOST_ON_SCREEN), _own_places(scores))
    blocks: list[Block] = [Heading(class_test(scores)), table]
    if (more := len(scores.sitting.sheet) - MOST_ON_SCREEN) > 0:
        blocks.append(Text(f"And {counted(more, 'more row')}. Write them all with -o scored.csv."))
    return [
        *blocks,
        *_first_score(scores, rows, "The first score:"),
        unusual_prior(scores.settings),
    ]


def _tally(results: list[str]) -> str:
    counts = Counter({"pass": 0, "fail": 0} if {*results} & {"pass", "fail"} else {})
    counts.update(each or "scored" for each in results)
    order = sorted(counts, key=lambda result: result not in ("pass", "fail", "scored"))
    return ", ".join(f"{counts[result]:,} {TALLIED_AS.get(result, result)}" for result in order)


def _first_score(scores: Scores, rows: pa.Table, lead: str) -> list[Text]:
    if not scores.sitting.scored.any():
        return []
    row = rows.slice(int(scores.sitting.scored.argmax()), 1).to_pydict()
    return [Text(row_in_words(row, 0, row["n_items"][0], scores.settings), lead)]


def _results(rows: pa.Table) -> list[str]:
    passed = rows["passed"].to_pylist() if "passed" in rows.column_names else [None] * len(rows)
    return list(map(_result, rows["score_status"].to_pylist(), passed))


def _table(scores: Scores, rows: pa.Table, own: list[int]) -> Table:
    settings = scores.settings
    ours = {name: rows[name].to_pylist() for name in SCORE_COLUMNS if name in rows.column_names}
    before = {
        wording.visible(rows.column_names[place]): list(
            map(wording.visible, rows[place].to_pylist())
        )
        for place in own
    }
    pairs = zip(_results(rows), scores.by_original, strict=False)
    results = [BY_ORIGINAL[result] if is_kept else result for result, is_kept in pairs]
    after = {"Result" if settings.has_verdicts else "Note": results} if any(results) else {}
    table = widened(score_table(ours, settings), before, after)
    calm = sorted({*results} - {*NEED_A_LOOK})
    return replace(table, stressed=len(table.head) - 1, calm=calm) if after else table


def _result(status: str, passed: bool | None) -> str:
    if passed is None:
        return "" if status == "scored" else status.replace("_", " ")
    return "pass" if passed else "fail"


def _own_places(scores: Scores) -> list[int]:
    """The input's columns that tell who is who: names and ids first, then what else fits."""
    sheet, read = scores.sitting.sheet, set(scores.sitting.roster.scores)
    others = [
        place for place, name in enumerate(sheet.names) if place not in read and (name or not place)
    ]
    named = [
        place
        for place in (*scores.sitting.roster.names[:2], *scores.sitting.roster.ids[:1])
        if place not in read
    ]
    most = MOST_OWN_COLUMNS if len(others) <= MOST_OWN_COLUMNS else max(len(named), 2)
    return sorted(list(dict.fromkeys(named + others))[: min(most, MOST_OWN_COLUMNS)])
