"""A scored class as `score` writes it: whole, in the columns of --keep, or as an upload."""

from dataclasses import replace
from typing import Any

from knownscore.errors import InputError
from knownscore.model.settings import ListOptions
from knownscore.options import UploadOptions, helps
from knownscore.scoring.keep import kept_columns
from knownscore.scoring.repeats import alike_in, repeated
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
    places = [place for each in kept if (place := each.place) is not None]
    if not scores.repeats and (people := scores.people or alike_in(roster, places)):
        raise InputError(
            f"{repeated(roster, people)} In an upload, one attempt would overwrite another. "
            "Say which count: --repeats best, --repeats last or --repeats all."
        )
    return replace(scores, kept=kept)
