"""A class report as data."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from knownscore import limits, progress
from knownscore.analysis.attempts import Attempts
from knownscore.analysis.changes import Trial
from knownscore.analysis.class_prior import fit_priors
from knownscore.analysis.concerns import all_listed, listed_items, look_first
from knownscore.analysis.figures import Figures, ItemFigures, Statistic, has_key, within
from knownscore.analysis.groups import Groups
from knownscore.analysis.items import analyse_items, pooled_items
from knownscore.analysis.verdicts import Reliability, borderline, grade_counts, reliability
from knownscore.analysis.what_if import what_if
from knownscore.errors import InputError
from knownscore.files.read_file import Origin
from knownscore.model.settings import ReportOptions, Settings
from knownscore.reading.cells import Flags
from knownscore.reading.checks import accepted
from knownscore.reading.headings import find_column
from knownscore.reading.read import read_points
from knownscore.reading.roster import Roster
from knownscore.reading.sheet import Sheet
from knownscore.reading.sitting import notes
from knownscore.scoring.record import Record
from knownscore.scoring.repeats import People, find_people, repeats_told
from knownscore.scoring.scores import Scores, score_class
from knownscore.stats import Fit, fit_distributions, summarise
from knownscore.stats.fits import histogram
from knownscore.stats.sample import RESAMPLES, SEED, Floats, Resampling, Sample
from knownscore.version import VERSION


@dataclass(frozen=True, repr=False)
class Report:
    """A class report. `data` is its JSON, and `scores` is None for ordinary points."""

    data: Figures
    scores: Scores | None
    settings: Settings
    record: Record
    account: list[str]
    fits: list[Fit]
    histogram: Floats
    to_html: Callable[["Report"], str | None] | None = None  # for a notebook

    def to_json(self) -> str:
        return json.dumps(self.data, indent=2, ensure_ascii=False, allow_nan=False) + "\n"

    def _repr_html_(self) -> str | None:
        return self.to_html(self) if self.to_html else None

    def __repr__(self) -> str:
        return "\n".join(["Report (the figures are in .data)", *self.account])


class Measured(NamedTuple):
    """A class, whether it has numbers right or ordinary points."""

    sheet: Sheet
    scored: Flags
    measures: dict[str, Floats]  # of those scored
    maximum: float
    origins: dict[str, Origin]
    account: list[str]
    scores: Scores | None = None


def report_on(data: Any, options: ReportOptions) -> Report:
    settings = Settings.parse(options)
    plan = Resampling.parse(
        options.get("resamples", RESAMPLES), settings.level, options.get("seed", SEED)
    )
    sheet, scored, measures, maximum, origins, account, scores = _measure(data, options, settings)
    if not scored.any():
        raise InputError("Nobody in the file has a score, so there is nothing to report on.")
    samples = {name: Sample.of(values) for name, values in measures.items()}
    draws, groups, by = sum(each.draws(each.size) for each in samples.values()), None, None
    # Where blanks are skipped, one number right can be a pass or a fail.
    compared = "known" if scores and scores.blanks == "skip" else "score"
    if (wanted := options.get("by")) is not None:
        place = find_column(sheet, wanted, "--by")
        groups, by = (
            Groups(sheet, place, scored, measures[compared], samples[compared]),
            sheet.names[place],
        )
        draws += groups.draws()
    limits.DRAWS.check(draws * plan.resamples / 1e6)
    progress.begin("Resampling")
    fits = fit_distributions(samples["score"], maximum, steps=scores.exam.items if scores else None)
    pooled = pooled_items(scores.sitting) if scores else []
    items = analyse_items(scores.sitting, pooled, plan.seed) if scores else []
    attempts = Attempts(scores) if scores else None
    concerns, together = [], None
    if attempts:
        listed, trial = listed_items(attempts.scores, items, pooled), Trial(attempts)
        concerns, together = look_first(listed, trial), all_listed(listed, trial)
        account = [*account, *_what_to_type(attempts.scores, items)] if listed else account
    kr20, kr21, sem = reliability(scores.sitting, items) if scores else Reliability()
    is_unequal = any("unequal_wrong_choices" in item["flags"] for item in items)
    counts = histogram(samples["score"], maximum, fits[0].steps)
    passed = scores.passed if scores else None
    classical = (test.classical([0]) for test, _ in scores.cases.tests) if scores else ()
    lowest = {"formula_score": min((top / scale for (top,), scale in classical), default=0.0)}
    record = Record("report", options, origins)
    figures: Figures = {
        "examinees": samples["score"].size,
        "not_scored": len(sheet) - samples["score"].size,
        "settings": {
            "version": VERSION,
            "command": record.command_line(),
            "numpy": np.__version__,  # its random streams can change between versions
            **{role: {"name": o.name, "sha256": o.sha256} for role, o in origins.items()},
            "maximum": maximum,
            **(_test_settings(scores) if scores else {}),
            "by": by,
            "compared": compared,
            "accepted": accepted(options),
            **plan._asdict(),
        },
        "summary": {
            name: _summary(each, plan, lowest.get(name, 0.0), maximum)
            for name, each in samples.items()
        },
        "passed": None if passed is None else int(passed.sum()),
        "fits": [vars(fit) | {"describes": fit.describes(counts)} for fit in fits],
        "priors": fit_priors(scores.cases, scores.exam) if scores else [],
        "groups": groups.describe(passed, plan.level) if groups else [],
        "comparisons": groups.comparisons(plan, maximum) if groups else [],
        "items": items,
        "kr20": kr20,
        "kr21": kr21,
        "sem": sem,
        "borderline": borderline(attempts) if attempts else None,
        "grades": grade_counts(scores) if scores else {},
        "correction": scores.correction if scores else None,
        "look_first": concerns,
        "all_listed": together,
        "what_if": what_if(scores, items, pooled) if scores and is_unequal else {},
    }
    return Report(figures, scores, settings, record, account, fits, counts)


def _what_to_type(scores: Scores, items: list[ItemFigures]) -> list[str]:
    """How to make the changes that the report counts. The board's page names no options."""
    if not has_key(items):
        return ["To drop an item that the report lists, leave its column out of --marks."]
    change = (
        "To change an item that the report lists, write its right answer or void in a copy of "
        "the key, and give the copy as --key."
    )
    if scores.originals:
        return [f"{change} Add the present key to the earlier ones, each as an --original-key."]
    if scores.settings.has_verdicts:
        return [f"{change} Give the present key as --original-key, so that it still counts."]
    return [change]


def _measure(data: Any, options: ReportOptions, settings: Settings) -> Measured:
    if "out_of" not in options or options.keys() & {
        "items",
        "choices",
        "guess",
        "mix",
        "key",
        "marks",
        "items_column",
    }:
        scores = score_class(data, options)
        if len({test.exam.items for test in scores.tests}) > 1:
            raise InputError(
                "A report compares numbers right, so its tests need one length. Report on each "
                "length apart, with --rows or a file of its own."
            )
        _refuse_repeats(scores.sitting.roster, scores.people, options)
        names = {"score": "n_correct", "known": "known", "formula_score": "formula_score"}
        measures = {name: scores.cases.of_examinees(of, float) for name, of in names.items()}
        sitting, maximum = scores.sitting, float(scores.exam.items)
        return Measured(
            sitting.sheet,
            sitting.scored,
            measures,
            maximum,
            scores.record.origins,
            scores.account,
            scores,
        )
    if settings.has_verdicts or not settings.prior.is_uniform or "blank_column" in options:
        raise InputError("--standard, --prior and --blank-column need --items and --choices.")
    if options.get("repeats", "all") != "all":
        raise InputError(
            "For ordinary points, --repeats can only be all. Leave other attempts out with --rows."
        )
    roster, scored, values, maximum_points, line = read_points(data, options)
    _refuse_repeats(roster, find_people(roster, options), options)
    sheet, account = roster.sheet, [line, *notes(roster, accepted(options))]
    return Measured(
        sheet, scored, {"score": values}, float(maximum_points), {"input": sheet.origin}, account
    )


def _refuse_repeats(roster: Roster, people: People | None, options: ReportOptions) -> None:
    if people is not None and "repeats" not in options:
        raise InputError(
            f"{repeats_told(roster, people)} A report takes each row for another person. Say which "
            "attempts count: --repeats best, --repeats last or --repeats all."
        )


def _test_settings(scores: Scores) -> dict[str, Any]:
    found = scores.cases.scorers[0].constants("doubles") | {"blanks": scores.blanks}
    marks = {test.pass_marks.mark for test in scores.tests if test.pass_marks}
    return found | ({"pass_mark": None if len(marks) > 1 else marks.pop()} if marks else {})


def _summary(sample: Sample, plan: Resampling, least: float, most: float) -> dict[str, Statistic]:
    spread = max((most - least) ** 2 / 4, float(sample.moments.variance))
    bounds = {"variance": (0.0, spread), "sd": (0.0, spread**0.5)}
    found = {}
    for name, each in summarise(sample, **plan._asdict()).items():
        ends = within(each.low, each.high, *bounds.get(name, (least, most)))
        found[name] = Statistic(value=each.value, se=each.se, low=ends["low"], high=ends["high"])
    found["mean"]["se_formula"] = float(sample.moments.standard_error) if sample.size > 1 else None
    return found
