"""A scored class, to print or to read in a terminal."""

from dataclasses import replace

from knownscore.errors import counted
from knownscore.model.columns import SCORE_COLUMNS
from knownscore.pages import wording
from knownscore.pages.card import score_table, widened
from knownscore.pages.facts import class_facts, class_test, source_facts, verdict_notes
from knownscore.render.document import Block, Document, Facts, Heading, Page, Table, Text
from knownscore.render.line_breaks import LANDSCAPE, least_width
from knownscore.scoring.scores import Scores

PASSES = ("pass", "pass (original key)")
MOST_ON_SCREEN = 5_000
MOST_OWN_COLUMNS = 4  # of the input's; a gradebook can have hundreds


def class_list(scores: Scores) -> Document:
    own, roster = _own_places(scores), scores.sitting.roster
    table = class_table(scores, own)
    # Rather than break a word, leave out what isn't needed to tell who is who, the widest first.
    spare = [place for place in own if place not in (*roster.names[:2], *roster.ids[:1])]
    for place in sorted(
        spare, key=lambda place: -max(map(len, roster.sheet.texts(place, roster.sheet.sample(50))))
    ):
        if own[1:] and least_width(table) > LANDSCAPE:
            own.remove(place)
            table = class_table(scores, own)
    blocks: list[Block] = [*verdict_notes(scores), table]
    facts = class_facts(scores) + source_facts(scores.origins, scores.account)
    sheet = scores.sitting.sheet
    if left_out := len(sheet.names) - len({*own, *scores.sitting.roster.scores}):
        note = (
            f"{counted(left_out, 'more column')} of the input. A spreadsheet or CSV keeps them all."
        )
        facts.insert(-1, ("Not printed", note))
    return Document(
        "Class list",
        f"{wording.visible(sheet.origin.name)} — {class_test(scores)}",
        wording.foot(scores.settings, scores.blanks, chances=True),
        [Page([*blocks, Heading("How these scores were made"), Facts(facts)])],
    )


def class_screen(scores: Scores) -> list[Block]:
    blocks: list[Block] = [
        Heading(class_test(scores)),
        class_table(scores, _own_places(scores), MOST_ON_SCREEN),
    ]
    if (more := len(scores.sitting.sheet) - MOST_ON_SCREEN) > 0:
        blocks.append(Text(f"And {counted(more, 'more row')}. Write them all with -o scored.csv."))
    return [*blocks, Text(wording.foot(scores.settings, scores.blanks, chances=True))]


def class_table(scores: Scores, own: list[int], most: int | None = None) -> Table:
    rows = scores.rows("shown").slice(0, most)
    ours = {name: rows[name].to_pylist() for name in SCORE_COLUMNS if name in rows.column_names}
    before = {
        wording.visible(rows.column_names[place]): list(
            map(wording.visible, rows[place].to_pylist())
        )
        for place in own
    }
    nobody = [None] * rows.num_rows
    results = []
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
            results.append("pass (original key)")
        else:
            results.append("pass" if passed else "fail")
    after = {"Result" if scores.settings.has_verdicts else "Note": results} if any(results) else {}
    table = widened(score_table(ours, scores.settings), before, after)
    return replace(table, stressed=len(table.head) - 1, calm=PASSES) if after else table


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
