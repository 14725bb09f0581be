"""A sheet for each examinee. It holds what an appeal needs, and nothing about anyone else."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from knownscore.errors import counted
from knownscore.model.columns import SCORE_COLUMNS
from knownscore.pages import wording
from knownscore.pages.facts import keyed_name
from knownscore.pages.side_by_side import side_by_side
from knownscore.reading.cells import NOTHING, Status, tidy
from knownscore.reading.key import BLANK, STRAY, alternatives
from knownscore.reading.layout import Kind
from knownscore.reading.sitting import Part
from knownscore.render.document import Block, Document, Heading, Page, Table, Text
from knownscore.scoring.cases import Cases
from knownscore.scoring.correction import changes_in, earlier_labels
from knownscore.scoring.feedback import Feedback, own_id
from knownscore.scoring.scores import Scores
from knownscore.version import VERSION

LONGEST_FILE_NAME = 60
NO_SCORE = {
    Status.absent: "You are recorded as absent.",
    Status.excused: "You are recorded as excused.",
    Status.pending: "Your paper hasn’t been marked yet.",
    Status.no_answers: "No answers were read from your sheet.",
    Status.check_version: (
        "It isn’t clear which version of the test you sat, so your paper must be checked."
    ),
}


class Outcome(NamedTuple):
    """What one key makes of a paper."""

    passed: bool
    right: int
    grade: str


def handout(feedback: Feedback, pages: list[Page]) -> Document:
    scores, guide = feedback.scores, pages[0].guide if len(pages) == 1 else ""
    made_by = f"Made by knownscore {VERSION}, fingerprint {scores.record.fingerprint}."
    foot = f"{wording.LUCK} {wording.record(scores.settings, scores.blanks)} {made_by}"
    return Document("Your result", guide, foot, pages, is_handout=True)


def sheets(feedback: Feedback) -> list[Page]:
    scores, sitting = feedback.scores, feedback.scores.sitting
    table = scores.rows.whole("shown")
    ours = table.column_names[len(sitting.sheet.names) :]
    rows = table.select([name for name in SCORE_COLUMNS if name in ours]).to_pylist()
    pages, marks = {}, _pass_marks(scores)
    headings = dict(zip(feedback.rows, feedback.headings, strict=True))
    note = [Text(wording.visible(text), "Note:") for text in feedback.notes]
    for part in sitting.parts:
        test = _test(part, len(sitting.parts) > 1)
        for place, row in enumerate(part.rows.tolist()):
            if row not in headings:
                continue
            if (status := Status(sitting.status[row])) == Status.scored:
                blocks = list(_result(scores, part, place, rows[row], marks.get(row)))
                blocks += [*_attempts(scores, row), test, *note, *_marks(feedback, part, place)]
            else:
                why = f"{NO_SCORE[status]} If that is wrong, tell your teacher."
                blocks = [Text(why, "You have no score."), *note]
            pages[row] = Page(blocks, wording.visible(headings[row]))
    return [pages[row] for row in feedback.rows]


def _attempts(scores: Scores, row: int) -> Iterator[Text]:
    if scores.people:
        own = scores.people.firsts == scores.people.firsts[row]
        if others := int((scores.sitting.status[own] == Status.superseded).sum()):
            yield Text(f"This is the {scores.repeats} of your {others + 1} attempts.")


def _pass_marks(scores: Scores) -> dict[int, Text]:
    """The pass mark of each scored row. Where blanks are skipped, rows have their own."""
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
        verdict = "passed" if row["passed"] else "did not pass"
        yield Heading(f"You {verdict} this multiple-choice test{grade}")
        if scores.by_original[part.rows[place]]:  # or the figures below would seem to contradict it
            kept = "You keep your result from before the key was corrected."
            yield Text("The number right and the pass mark below are by the corrected key.", kept)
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
        yield from _correction(scores, part, place)
    if settings.grades:
        yield Text(wording.grades(settings))


def _test(part: Part, has_versions: bool) -> Text:
    version = f" Version {wording.visible(part.key.version)}." if part.key and has_versions else ""
    return Text(f"{keyed_name(part.exam, part.key)}.{version}", "The test:")


def _correction(scores: Scores, part: Part, place: int) -> Iterator[Text]:
    """What each earlier key made of this paper, unless all the keys make the same of it."""
    row = part.rows[place]
    examinee = int(scores.sitting.scored[:row].sum())
    now, *before = (_outcome(cases, examinee) for cases in (scores.cases, *scores.originals))
    if all(each == now for each in before):
        return
    assert scores.correction and part.key, "there are earlier keys"
    labels = earlier_labels(len(before))
    told = [wording.visible(changes_in(scores.correction, part.key.version))]
    for label, outcome, original in zip(labels, before, part.originals, strict=True):
        verdict = "a pass" if outcome.passed else "no pass"
        grade = f", with the grade {outcome.grade}" if scores.settings.grades else ""
        told.append(
            f"By {label} you had {outcome.right} right of {original.exam.items}: {verdict}{grade}."
        )
    best = "better of the two" if len(before) == 1 else f"best of all {len(before) + 1} keys"
    source = ["the corrected key", *labels][scores.counting_keys[examinee]]
    told.append(f"The {best} counts. Your result is by {source}.")
    yield Text(" ".join(told), "The key was corrected.")


def _outcome(cases: Cases, examinee: int) -> Outcome:
    grade = cases.of_examinee("grade", examinee) if "grade" in cases.columns["shown"] else ""
    return Outcome(
        cases.of_examinee("passed", examinee), cases.of_examinee("n_correct", examinee), grade
    )


def _marks(feedback: Feedback, part: Part, place: int) -> Iterator[Block]:
    as_read, key = feedback.scores.sitting.as_read, part.key
    # Marks of 0 and 1 show which answers were right, so they are as secret as a key.
    are_marks = feedback.scores.sitting.roster.layout.kind is Kind.marks
    if not as_read or not key or (are_marks and not feedback.show_key):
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
            answer = "" if are_marks else wording.visible(" or ".join(alternatives(item.answer)))
            row += [answer, "" if mark is None else "yes" if mark in item.right_marks else "no"]
        rows.append(row)
    yield Heading("Your answers, as they were read")
    head = ["Item", "You", *(["Key", "Right"] if feedback.show_key else [])]
    yield side_by_side(Table(head, rows, frozenset(range(len(head)))))
    if void := len(key.items) - len(key.scored):
        yield Text(f"Void: {counted(void, 'item')}, not counted for anyone.", small=True)


def file_names(feedback: Feedback) -> list[str]:
    """Each sheet's file name: its id, in characters that every system takes, made distinct."""
    roster = feedback.scores.sitting.roster
    names: dict[str, str] = {}
    for row, number in zip(feedback.rows, roster.sheet.rows[feedback.rows], strict=True):
        text = unicodedata.normalize("NFC", own_id(roster, row) or roster.name(row))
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
