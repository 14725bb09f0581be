"""Scoring a class for a gradebook, where its students say which papers are one person's."""

import os
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from knownscore import limits
from knownscore.errors import InputError, quote
from knownscore.files.write_file import identity
from knownscore.gradebook.doubts import Doubts
from knownscore.gradebook.entries import Entries
from knownscore.gradebook.existing import POLICIES
from knownscore.gradebook.export import read_export
from knownscore.gradebook.pairing import Pairing, labels, pair_up
from knownscore.gradebook.upload import refuse_problems, upload_of
from knownscore.model.settings import ListOptions
from knownscore.options import UploadOptions, flag, helps
from knownscore.reading.cells import Flags
from knownscore.reading.checks import PAIRING_CHECKS, accepted
from knownscore.scoring.repeats import CHOOSING, People, one_id_two_names, told_apart
from knownscore.scoring.scores import Scores, score_attempts, with_repeats


def class_to_upload(data: Any, options: ListOptions) -> Scores:
    """Score a class, and pair its grades with the students in --gradebook."""
    _check(data, options)
    scores = score_attempts(data, _for_scoring(options))
    papers, status = scores.sitting.roster, scores.sitting.status
    limits.STUDENTS.check(len(papers.sheet))
    opening: Any = {}
    if _is_same_file(data, options["gradebook"]):
        opening = {name: value for name, value in options.items() if name in ("sheet", "encoding")}
    export = read_export(options["gradebook"], str(options["into"]), papers, opening)
    pairing = pair_up(papers, export.students, scores.sitting.scored)
    doubts, overridden = Doubts(pairing, scores.repeats in CHOOSING), accepted(options)

    is_sure = pairing.graded & ~doubts.unmatched
    if "wrong-id" not in overridden:
        is_sure &= ~doubts.wrong_id
    people, twice = _people(pairing, is_sure | (~pairing.graded & (pairing.owners >= 0))), []
    if people:
        twice = _several_papers(pairing, told_apart(papers, people), scores.repeats)
        # Where that stops the run, the best attempt shows what else would.
        scores = with_repeats(scores, people, scores.repeats or "best")

    scored = np.flatnonzero(scores.sitting.scored)
    order = np.flatnonzero(is_sure[scored])
    order = order[pairing.owners[scored[order]].argsort()]
    assert scores.settings.grades, "that was checked"
    grades = pa.array(scores.grades[order], pa.string())
    entries = Entries(
        export, pairing, pairing.owners[scored[order]], grades, scores.settings.grades
    )
    refuse_problems(doubts, entries, twice, options.get("existing"), overridden)
    return replace(scores, upload=upload_of(doubts, entries, status, options.get("existing")))


def _check(data: Any, options: ListOptions) -> None:
    if "gradebook" not in options:
        given = next(name for name in helps(UploadOptions) if name in options)
        raise InputError(f"{flag(given)} needs --gradebook, the gradebook's export.", option=given)
    if "into" not in options:
        raise InputError("--gradebook needs --into, to name its column for the grades.")
    if "grades" not in options:
        raise InputError("--gradebook needs --grades, to say what grades there are.")
    if "keep" in options:
        message = "--keep doesn't go with --gradebook, which chooses the columns. Leave it out."
        raise InputError(message, option="keep")
    if options.get("repeats") == "all":
        message = (
            "A gradebook has one grade for a student. Choose --repeats best or --repeats last."
        )
        raise InputError(message, option="repeats")
    if (existing := options.get("existing")) not in (None, *POLICIES):
        message = f"--existing can't be {quote(existing)}. Choose best or replace."
        raise InputError(message, option="existing")
    if all(isinstance(each, str) and each == "-" for each in (data, options["gradebook"])):
        message = "Standard input can be read only once. Give --gradebook the file's name."
        raise InputError(message, option="gradebook")


def _for_scoring(options: ListOptions) -> Any:
    """The options without the upload's own, so that the fingerprint is that of the sheets."""
    rest = {name: value for name, value in options.items() if name not in helps(UploadOptions)}
    if any(check in PAIRING_CHECKS for check in accepted(options)):
        rest["accept"] = [check for check in accepted(options) if check not in PAIRING_CHECKS]
    return rest


def _is_same_file(data: Any, gradebook: Any) -> bool:
    are_paths = all(isinstance(each, str | os.PathLike) for each in (data, gradebook))
    return are_paths and identity(os.fspath(data)) == identity(os.fspath(gradebook))


def _people(pairing: Pairing, is_paired: Flags) -> People | None:
    """Which of these rows are one student's. None if nobody has several."""
    rows, firsts = np.flatnonzero(is_paired), np.arange(len(is_paired))
    _, first, student = np.unique(pairing.owners[rows], return_index=True, return_inverse=True)
    firsts[rows] = rows[first[student]]
    return People(firsts, [pairing.pair.ours]) if len(first) < len(rows) else None


def _several_papers(pairing: Pairing, people: People, repeats: str | None) -> list[str]:
    """What stops a run in which some student has several papers."""
    lines = [
        f"{each} Correct the id or the name." for each in one_id_two_names(pairing.papers, people)
    ]
    if len(people.again) and repeats not in CHOOSING:
        rows = people.repeating
        rows = rows[people.firsts[rows].argsort(kind="stable")]
        papers = zip(
            pairing.papers.sheet.rows[rows], labels(pairing.these_papers(rows)), strict=True
        )
        lines += [
            "Some students have more than one paper.",
            *(f"  Row {number}: {label}." for number, label in papers),
            "  If an id is wrong, correct it. If they are attempts, choose --repeats best or "
            "--repeats last.",
        ]
    return lines
