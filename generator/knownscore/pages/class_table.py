"""The table of a scored class, on a page or in a terminal."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from knownscore.model.columns import SCORE_COLUMNS
from knownscore.pages import wording
from knownscore.pages.card import score_table, widened
from knownscore.render.document import Table
from knownscore.render.line_breaks import LANDSCAPE, least_width
from knownscore.scoring.scores import Scores

MOST_OWN_COLUMNS = 4  # of the input's; a gradebook can have hundreds
NO_SCORE = "no score"
# The heads of our columns, where --keep chooses them. Any other is its name, in words.
HEADS = {
    "n_correct": "Right",
    "n_blank": "Blank",
    "n_items": "Items",
    "n_choices": "Choices",
    "known_rounded": "Known",
    "known_low": "Interval\nfrom",
    "known_high": "Interval\nto",
    "formula_score": "Classical\nscore",
    "p_meets_standard": "Knew\nenough",
    "passed": "Result",
    "passed_original": "Earlier\nresult",
    "grade_original": "Earlier\ngrade",
    "score_status": "Status",
}
IN_WORDS = ("passed", "passed_original", "score_status")


def results(rows: pa.Table, column: str = "passed", *, is_board: bool = False) -> list[str]:
    """Each row's verdict, or why it has no score. A score without a verdict has nothing."""

    def result(status: str, passed: bool | None) -> str:
        if status != "scored":
            return NO_SCORE if is_board else status.replace("_", " ")
        return "" if passed is None else "pass" if passed else "fail"

    passed = rows[column].to_pylist() if column in rows.column_names else [None] * len(rows)
    return list(map(result, rows["score_status"].to_pylist(), passed))


def _marked_results(scores: Scores, rows: pa.Table, is_board: bool = False) -> list[str]:
    """The results, with the number right by an earlier key that counts. A board omits that."""
    marked, scored = results(rows, is_board=is_board), np.flatnonzero(scores.sitting.scored)
    has_grades = any(each.name == "grade" for each in scores.kept)
    for examinee in np.flatnonzero(scores.by_original[scored[scored < len(rows)]]).tolist():
        row, key = scored[examinee], scores.counting_keys[examinee]
        if not is_board:
            cases = scores.originals[key - 1]
            right, items = (cases.of_examinee(name, examinee) for name in ("n_correct", "n_items"))
            marked[row] += f" ({right} of {items} by key {key})"
        elif scores.saved[row] or has_grades:
            marked[row] += f" (earlier {'key' if scores.saved[row] else 'grade'})"
    return marked


def _stressing(table: Table, place: int) -> Table:
    """The table, with each result in that column standing out if it needs a look."""
    cells = {row[place] for row in table.rows}
    calm = sorted(each for each in cells if each.startswith("pass") or each == "superseded")
    return replace(table, stressed=place, calm=calm)


def usual_table(scores: Scores, rows: pa.Table, own: list[int]) -> Table:
    """These of the input's columns, then the scores and the result."""
    settings, names = scores.settings, rows.column_names[len(scores.rows.input_names) :]
    ours = {name: rows[name].to_pylist() for name in names if name in SCORE_COLUMNS}
    before = {wording.visible(rows.column_names[place]): _texts(rows[place]) for place in own}
    marked = _marked_results(scores, rows)
    after = {"Result" if settings.has_verdicts else "Note": marked} if any(marked) else {}
    table = widened(score_table(ours, settings), before, after)
    return _stressing(table, len(table.head) - 1) if after else table


def own_places(scores: Scores) -> list[int]:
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


def table_for_print(scores: Scores, rows: pa.Table) -> tuple[Table, list[int]]:
    """The usual table, narrow enough for paper, and which of the input's columns it has."""
    own, roster = own_places(scores), scores.sitting.roster
    table = usual_table(scores, rows, own)
    # Rather than break a word, leave out what isn't needed to tell who is who, the widest first.
    spare = [place for place in own if place not in (*roster.names[:2], *roster.ids[:1])]
    for place in sorted(
        spare, key=lambda place: -max(map(len, roster.sheet.texts(place, roster.sheet.sample(50))))
    ):
        if len(own) > 1 and least_width(table) > LANDSCAPE:
            own.remove(place)
            table = usual_table(scores, rows, own)
    return table, own


def kept_table(scores: Scores, rows: pa.Table, is_board: bool = False) -> Table:
    """Just the columns that --keep chose, for the attempts that count."""
    head, columns, words = [], [], set()
    for place, kept in enumerate(scores.kept):
        if kept.place is None:
            head.append(HEADS.get(kept.name, kept.name.replace("_", " ").capitalize()))
            columns.append(_our_cells(scores, rows, kept.name, is_board))
        else:
            head.append(wording.visible(kept.heading))
            columns.append(_texts(rows[kept.place]))
        if kept.place is not None or kept.name in IN_WORDS:
            words.add(place)
    ours = {kept.name: place for place, kept in enumerate(scores.kept) if kept.place is None}
    if ours and not ours.keys() & IN_WORDS:
        # An empty cell would look like a slip. The reason stays private, as it wasn't asked for.
        first = min(ours.values())
        columns[first] = [cell or NO_SCORE for cell in columns[first]]
    lines = zip(zip(*columns, strict=True), scores.counts, strict=False)
    key = ours.get("grade", ours.get("known"))
    table = Table(head, [line for line, counts in lines if counts], frozenset(words), key)
    return _stressing(table, ours["passed"]) if "passed" in ours else table


def _our_cells(scores: Scores, rows: pa.Table, name: str, is_board: bool) -> list[str]:
    if name == "passed":
        return _marked_results(scores, rows, is_board)
    if name == "passed_original":
        return results(rows, name, is_board=is_board)
    cells = _texts(rows["known" if name == "known_rounded" else name])
    if name == "score_status":
        return [cell.replace("_", " ") for cell in cells]
    return list(map(wording.signed, cells)) if name == "formula_score" else cells


def _texts(column: pa.ChunkedArray) -> list[str]:
    return ["" if cell is None else wording.visible(str(cell)) for cell in column.to_pylist()]
