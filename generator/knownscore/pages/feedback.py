"""A sheet for each examinee. It holds what an appeal needs, and nothing about anyone else."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from math import ceil
from typing import Any

from knownscore.errors import counted
from knownscore.model.columns import SCORE_COLUMNS
from knownscore.pages import wording
from knownscore.pages.facts import keyed_name
from knownscore.reading.cells import NOTHING, Status, tidy
from knownscore.reading.key import BLANK, STRAY
from knownscore.reading.roster import Roster
from knownscore.reading.sitting import Part
from knownscore.render.document import ROWS_TO_A_GROUP, Block, Document, Heading, Page, Table, Text
from knownscore.render.line_breaks import needs_landscape
from knownscore.scoring.feedback import Feedback
from knownscore.scoring.scores import Scores
from knownscore.version import VERSION

MOST_ACROSS, SHORT_COLUMN, LONGEST_FILE_NAME, LONGEST_HEAD = 6, 15, 60, 200
NO_SCORE = {
    Status.absent: "You are recorded as absent.",
    Status.excused: "You are recorded as excused.",
    Status.pending: "Your paper hasn’t been marked yet.",
    Status.no_answers: "No answers were read from your sheet.",
    Status.check_version: (
        "It isn’t clear which version of the test you sat, so your paper must be checked."
    ),
}


def handout(feedback: Feedback, pages: list[Page]) -> Document:
    scores, guide = feedback.scores, pages[0].guide if len(pages) == 1 else ""
    made_by = f"Made by knownscore {VERSION}, fingerprint {scores.record.fingerprint}."
    foot = f"{wording.LUCK} {wording.record(scores.settings, scores.blanks)} {made_by}"
    return Document("Your result", guide, foot, pages, is_handout=True)


def sheets(feedback: Feedback) -> list[Page]:
    scores, sitting = feedback.scores, feedback.scores.sitting
    table, roster = scores.rows("shown"), sitting.roster
    ours = table.column_names[len(sitting.sheet.names) :]
    rows = table.select([name for name in SCORE_COLUMNS if name in ours]).to_pylist()
    pages, marks, wanted = {}, _pass_marks(scores), set(feedback.rows)
    for part in sitting.parts:
        test = _test(part, len(sitting.parts) > 1)
        for place, row in enumerate(part.rows.tolist()):
            if row not in wanted:
                continue
            if (status := Status(sitting.status[row])) == Status.scored:
                blocks = list(_result(scores, part, place, rows[row], marks.get(row)))
                blocks += [*_attempts(scores, row), test, *_marks(feedback, part, place)]
            else:
                why = f"{NO_SCORE[status]} If that is wrong, tell your teacher."
                blocks = [Text(why, "You have no score.")]
            who = wording.visible(" · ".join(filter(None, [roster.name(row), _id(roster, row)])))
            pages[row] = Page(blocks, who[:LONGEST_HEAD] or f"Row {sitting.sheet.rows[row]}")
    return [pages[row] for row in feedback.rows]


def _id(roster: Roster, row: int) -> str:
    return next(filter(None, (roster.name(row, [place]) for place in roster.ids)), "")


def _attempts(scores: Scores, row: int) -> Iterator[Text]:
    if scores.people:
        own = scores.people.firsts == scores.people.firsts[row]
        if others := int((scores.sitting.status[own] == Status.superseded).sum()):
            yield Text(f"This is the {scores.repeats} of your {others + 1} attempts.")


def _pass_marks(scores: Scores) -> dict[int, Text]:
    """For each row with a verdict. Where blanks are skipped, it depends on the items attempted."""
    if not scores.settings.has_verdicts:
        return {}
    cases, sitting, passing = scores.cases, scores.sitting, cache(wording.passing)
    attempted = [exam for exam, rights in cases.tests for _ in rights]  # for each case
    parts = sitting.gathered(range(len(sitting.parts)))
    rows = sitting.scored.nonzero()[0].tolist()
    return {
        row: passing(cases.scorers[parts[row]], attempted[case])
        for row, case in zip(rows, cases.index, strict=True)
    }


def _result(
    scores: Scores, part: Part, place: int, row: dict[str, Any], passing: Text | None
) -> Iterator[Block]:
    settings, right, items = scores.settings, row["n_correct"], part.exam.items
    count, score = wording.score(right, items, row["known"]).split(". ", 1)
    if passing:
        grade = f", with the grade {row['grade']}" if settings.grades else ""
        yield Heading(f"You {'passed' if row['passed'] else 'did not pass'}{grade}")
    else:
        yield Heading(count)
    interval = wording.interval(right, row["known_low"], row["known_high"], settings, "you")
    classical = None
    if passing and settings.pass_rule == "classical":
        classical = f"Your classical score is {wording.signed(row['formula_score'])}."
    yield Text(wording.sentences(score, interval, classical), f"{count}." if passing else "")
    blank = row.get("n_blank")
    if blank and scores.blanks == "skip":
        own_mark = ", and so is your pass mark" if passing else ""
        yield Text(
            f"Your score is based on the {items - blank} that you attempted{own_mark}.",
            f"You left {blank} blank.",
        )
    elif blank:
        yield Text(wording.BLANKS["wrong"], f"You left {blank} blank.")
    if passing:
        is_short = not row["passed"] and row["pass_mark"] is not None
        short = f"You were {row['pass_mark'] - right} short." if is_short else None
        yield Text(wording.sentences(short, passing.text), passing.lead)
        yield from _correction(scores, part, place, row)
    if settings.grades:
        yield Text(wording.grades(settings))


def _test(part: Part, has_versions: bool) -> Text:
    version = f" Version {wording.visible(part.key.version)}." if part.key and has_versions else ""
    return Text(f"{keyed_name(part.exam, part.key)}.{version}", "The test:")


def _correction(scores: Scores, part: Part, place: int, row: dict[str, Any]) -> Iterator[Text]:
    """Only where the two keys make something different of this paper."""
    if not part.originals:
        return
    original = part.originals[-1]
    before, is_kept = original.right[place], scores.by_original[part.rows[place]]
    now = (row["n_correct"], row["passed"], row.get("grade"))
    if is_kept or now != (before, row["passed_original"], row.get("grade_original")):
        outcome = "a pass" if row["passed_original"] else "no pass"
        grade = f", with the grade {row['grade_original']}" if scores.settings.grades else ""
        yield Text(
            f"By the original key you had {before} right of {original.exam.items}: {outcome}"
            f"{grade}. The better of the two counts. Your result is by the "
            f"{'original' if is_kept else 'corrected'} key.",
            "The key was corrected.",
        )


def _marks(feedback: Feedback, part: Part, place: int) -> Iterator[Block]:
    as_read, key = feedback.scores.sitting.as_read, part.key
    # Marks of 0 and 1 show which answers were right, so they are as secret as a key.
    if not as_read or not key or (key.items[0].kind == "marked" and not feedback.show_key):
        return
    texts = as_read(int(part.rows[place]))
    marks = {
        item.name: column[place] for item, column in zip(key.scored, part.marks or [], strict=True)
    }
    rows = []
    for item in key.items:
        text, mark = wording.visible(texts.get(tidy(item.name), "")), marks.get(item.name)
        if tidy(text) in NOTHING and mark in (BLANK, None):
            text = "blank"
        elif mark == BLANK and tidy(text) != "blank":
            text += " (as blank)"
        elif mark == STRAY:
            text += " (no choice)"
        row = [wording.visible(item.name), text if item.accepted else f"{text} (void)"]
        if feedback.show_key:
            answer = (
                "" if item.kind == "marked" else wording.visible(item.answer.replace("|", " or "))
            )
            row += [answer, "" if mark is None else "yes" if mark in item.right_marks else "no"]
        rows.append(row)
    yield Heading("Your answers, as they were read")
    yield _side_by_side(["Item", "You", *(["Key", "Right"] if feedback.show_key else [])], rows)
    if void := len(key.items) - len(key.scored):
        yield Text(f"Void: {counted(void, 'item')}, not counted for anyone.", small=True)


def _side_by_side(head: list[str], rows: list[list[str]]) -> Table:
    """As many runs of rows across as the page holds."""
    for across in range(min(MOST_ACROSS, ceil(len(rows) / SHORT_COLUMN)), 0, -1):
        length = ROWS_TO_A_GROUP * ceil(len(rows) / (ROWS_TO_A_GROUP * across))
        runs = [rows[start : start + length] for start in range(0, len(rows), length)]
        lines = [
            [cell for run in runs for cell in (run[i] if i < len(run) else [""] * len(head))]
            for i in range(len(runs[0]))
        ]
        width = len(head) * len(runs)
        table = Table(
            head * len(runs),
            lines,
            frozenset(range(width)),
            key=None,
            bold=frozenset(range(0, width, len(head))),
        )
        if not needs_landscape(table):
            break
    return table


def file_names(feedback: Feedback) -> list[str]:
    """By id, in characters that every system takes, and distinct in any letter case."""
    roster = feedback.scores.sitting.roster
    names: dict[str, str] = {}
    for row, number in zip(feedback.rows, roster.sheet.rows[feedback.rows], strict=True):
        text = unicodedata.normalize("NFC", _id(roster, row) or roster.name(row))
        safe = "".join(
            c if unicodedata.category(c)[0] in "LMN" or c in "@.+-" else "_" for c in text
        )
        stem = safe[:LONGEST_FILE_NAME].strip("._-+@") or f"row-{number}"
        if re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?", stem):  # Windows's devices
            stem = f"_{stem}"
        name = stem
        while name.casefold() in names:
            name = f"{name}_row-{number}"
        names[name.casefold()] = f"{name}.pdf"
    return list(names.values())
