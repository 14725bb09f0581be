"""A scored class as `score` writes it: whole, in the columns of --keep, or as an upload."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow.compute as pc

from knownscore.errors import InputError
from knownscore.model.settings import ListOptions
from knownscore.options import UploadOptions, helps
from knownscore.reading.cells import parse_value
from knownscore.reading.headings import says_id, says_points
from knownscore.reading.roster import Roster
from knownscore.reading.sheet import Sheet
from knownscore.scoring.keep import kept_columns
from knownscore.scoring.repeats import CHOOSING, People, refuse_strangers, repeated, told_apart
from knownscore.scoring.scores import Scores, score_class


def class_to_write(data: Any, options: ListOptions) -> Scores:
    if options.keys() & helps(UploadOptions).keys():
        from knownscore.scoring.to_gradebook import class_to_upload

        return class_to_upload(data, options)
    scores = score_class(data, options)
    if "keep" not in options:
        return scores
    roster = scores.sitting.roster
    kept = kept_columns(options["keep"], roster, scores.rows.input_names, scores.rows.our_names)
    _refuse_listing_twice(scores, [place for each in kept if (place := each.place) is not None])
    return replace(scores, kept=kept)


def _refuse_listing_twice(scores: Scores, places: list[int]) -> None:
    """Stop where these columns would list somebody twice, but for attempts that were asked for."""
    whole = scores.sitting.roster
    roster = Roster(whole.sheet.keeping(scores.counts), whole.layout)
    for people in _listed_twice(scores, roster, places):
        if set(people.places) <= set(places):
            refuse_strangers(roster, people, "Correct the id or the name.")
        if not len(people.again) or (scores.repeats == "all" and _are_attempts(roster, people)):
            continue
        advice = "Say which attempts count: --repeats best, --repeats last or --repeats all."
        if scores.repeats:
            advice = "Correct that, or name the column that --repeats is to go by with --id-column."
        raise InputError(f"{repeated(roster, people)} The list would have somebody twice. {advice}")


def _listed_twice(scores: Scores, roster: Roster, places: list[int]) -> Iterator[People]:
    """The rows that count and are alike: by the class's own id, or by any id that is kept."""
    sheet, is_chosen = roster.sheet, scores.repeats in CHOOSING
    if scores.people and not is_chosen:
        yield scores.people
    # Scoring has looked at these already: at all the ids to choose attempts, or else at the first.
    searched = roster.ids if is_chosen else roster.ids[:1]
    ids = [place for place in places if place in roster.ids or says_id(sheet.names[place])]
    for place in (place for place in ids if place not in searched):
        if (firsts := roster.people([place])) is not None:
            yield told_apart(roster, People(firsts, [place]))
    if roster.ids or scores.repeats:
        return
    # Where no heading says id, the kept columns serve as one if they tell most rows apart.
    labels = [at for at in places if at in roster.others and not _holds_results(sheet, at)]
    sample = sheet.joined(labels, sheet.sample())
    tell_most_apart = labels and len(sample.unique()) > len(sample) / 2
    if tell_most_apart and (firsts := roster.people(labels)) is not None:
        yield People(firsts, labels)


def _are_attempts(roster: Roster, people: People) -> bool:
    """Do these rows agree on the class's own id, where both have one?"""
    one, other = (
        np.asarray(pc.utf8_lower(roster.sheet.joined(roster.ids[:1], rows)))
        for rows in (people.again, people.firsts[people.again])
    )
    return not ((one != other) & (one != "") & (other != "")).any()


def _holds_results(sheet: Sheet, place: int) -> bool:
    """Is the column headed as points, or has it a figure such as 7.5 or 2 / 2?"""
    values = filter(None, map(parse_value, sheet.texts(place)))
    return says_points(sheet.names[place]) or any(v.maximum or v.points % 1 for v in values)
