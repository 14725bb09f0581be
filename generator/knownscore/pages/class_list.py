"""A scored class, to print or to read in a terminal."""

from collections import Counter
from dataclasses import replace

import pyarrow as pa

from knownscore.errors import counted
from knownscore.model.columns import SCORE_COLUMNS, Columns
from knownscore.model.settings import Settings
from knownscore.pages import wording
from knownscore.pages.card import (
    HOW_TO_READ,
    legend,
    row_in_words,
    score_table,
    unusual_prior,
    widened,
)
from knownscore.pages.facts import class_facts, class_test, pass_marks, source_facts, verdict_notes
from knownscore.render.document import Block, Document, Facts, Heading, Page, Table, Text
from knownscore.render.line_breaks import LANDSCAPE, least_width
from knownscore.scoring.scores import Scores

PASS_BY_ORIGINAL = "pass (original key)"
NEED_A_LOOK = ("fail", "check version")  # an absence is no fault, and isn't marked like one
TALLIED_AS = {
    "pass": "passed",
    "fail": "failed",
    "pending": "not yet marked",
    "no answers": "without answers",
    "check version": "to be checked",
}
MOST_ON_SCREEN = 5_000
MOST_OWN_COLUMNS = 4  # of the input's; a gradebook can have hundreds


def class_list(scores: Scores) -> Document:
    own, roster, rows = _own_places(scores), scores.sitting.roster, scores.rows("shown")
    table = _table(rows, own, scores.settings)
    # Rather than break a word, leave out what isn't needed to tell who is who, the widest first.
    spare = [place for place in own if place not in (*roster.names[:2], *roster.ids[:1])]
    for place in sorted(
        spare, key=lambda place: -max(map(len, roster.sheet.texts(place, roster.sheet.sample(50))))
    ):
        if own[1:] and least_width(table) > LANDSCAPE:
            own.remove(place)
            table = _table(rows, own, scores.settings)
    subtitle = f"{wording.visible(scores.sitting.sheet.origin.name)} — {class_test(scores)}"
    marks = pass_marks(scores) if scores.settings.has_verdicts else ""
    if scores.blanks == "skip" and marks:
        marks = f"{marks.rstrip('.')}, with no blanks."
    blocks: list[Block] = [
        Heading(_tally(_results(_score_columns(rows)))),
        *verdict_notes(scores),
        *_first_score(scores, rows, HOW_TO_READ),
        replace(table, running_head=wording.sentences(f"{subtitle}.", marks)),
    ]
    facts = class_facts(scores) + source_facts(scores.origins, scores.account)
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
        f"{wording.MEANING}, allowing for lucky guesses.",
        legend(table),
        unusual_prior(scores.settings).text,
    )
    pages = [Page([*blocks, Heading("For the record"), Facts(facts)], guide)]
    return Document("Class list", subtitle, foot, pages)


def class_screen(scores: Scores) -> list[Block]:
    rows = scores.rows("shown")
    table = _table(rows.slice(0, MOST_ON_SCREEN), _own_places(scores), scores.settings)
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
    counts.update("pass" if each == PASS_BY_ORIGINAL else each or "scored" for each in results)
    del counts["superseded"]  # these are attempts, and not more people
    order = sorted(counts, key=lambda result: result not in ("pass", "fail", "scored"))
    return ", ".join(f"{counts[result]:,} {TALLIED_AS.get(result, result)}" for result in order)


def _first_score(scores: Scores, rows: pa.Table, lead: str) -> list[Text]:
    if not scores.sitting.scored.any():
        return []
    row = rows.slice(int(scores.sitting.scored.argmax()), 1).to_pydict()
    return [Text(row_in_words(row, 0, row["n_items"][0], scores.settings), lead)]


def _score_columns(rows: pa.Table) -> Columns:
    return {name: rows[name].to_pylist() for name in SCORE_COLUMNS if name in rows.column_names}


def _table(rows: pa.Table, own: list[int], settings: Settings) -> Table:
    ours = _score_columns(rows)
    before = {
        wording.visible(rows.column_names[place]): list(
            map(wording.visible, rows[place].to_pylist())
        )
        for place in own
    }
    results = _results(ours)
    after = {"Result" if settings.has_verdicts else "Note": results} if any(results) else {}
    table = widened(score_table(ours, settings), before, after)
    calm = sorted({*results} - {*NEED_A_LOOK})
    return replace(table, stressed=len(table.head) - 1, calm=calm) if after else table


def _results(ours: Columns) -> list[str]:
    nobody, results = [None] * len(ours["n_correct"]), []
    for status, x, mark, passed in zip(
        ours["score_status"],
        ours["n_correct"],
        ours.get("pass_mark", nobody),
        ours.get("passed", nobody),
        strict=True,
    ):
        if passed is None:
            results.append("" if status == "scored" else status.replace("_", " "))
        elif passed and (mark is None or x < mark):
            results.append(PASS_BY_ORIGINAL)
        else:
            results.append("pass" if passed else "fail")
    return results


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
