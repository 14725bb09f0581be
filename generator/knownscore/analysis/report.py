"""A class report as data."""

import json
from dataclasses import dataclass
from typing import Any

from knownscore import limits, progress
from knownscore.analysis.class_prior import fit_priors
from knownscore.analysis.groups import Groups
from knownscore.analysis.items import analyse_items, kr20
from knownscore.errors import InputError
from knownscore.files.source import Origin
from knownscore.model.columns import constants
from knownscore.model.numbers import Number
from knownscore.model.settings import Settings
from knownscore.scoring.account import sheet_notes
from knownscore.scoring.headings import find_column
from knownscore.scoring.options import Options
from knownscore.scoring.points import read_points
from knownscore.scoring.scores import Scores, score_class
from knownscore.stats import Fit, fit_distributions, summarise
from knownscore.stats.fits import histogram
from knownscore.stats.sample import RESAMPLES, SEED, Floats, Resampling, Sample
from knownscore.version import VERSION


@dataclass(frozen=True, repr=False)
class Report:
    """`data` is what `report --format json` prints. `scores` is None for ordinary points."""

    data: dict[str, Any]
    scores: Scores | None
    settings: Settings
    origins: dict[str, Origin]
    account: list[str]
    fits: list[Fit]
    histogram: Floats

    def to_json(self) -> str:
        return json.dumps(self.data, indent=2, ensure_ascii=False, allow_nan=False) + "\n"

    def __repr__(self) -> str:
        return "\n".join(["Report (the figures are in .data)", *self.account])


def report(
    data: Any,
    *,
    by: str | None = None,
    seed: int = SEED,
    resamples: int = RESAMPLES,
    prior: str = "uniform",
    level: Number = 0.95,
    standard: Number | None = None,
    digits: int = 2,
    **reading: Any,
) -> Report:
    """Report on a class. It takes every keyword of `score`; `out_of` alone means points."""
    options, settings = Options(**reading), Settings.parse(prior, level, standard, digits)
    plan, scores = Resampling.parse(resamples, level, seed), None
    if options.describes_test or options.out_of is None:
        scores = score_class(data, options, settings)
        sheet, scored, account = scores.sitting.sheet, scores.sitting.scored, scores.account
        maximum, origins = float(scores.exam.items), scores.origins
        names = {"score": "n_correct", "known": "known", "formula_score": "formula_score"}
        measures = {
            name: scores.cases.of_examinees(column, float) for name, column in names.items()
        }
    else:
        if settings.standard or not settings.prior.is_uniform or options.blank_column:
            raise InputError("--standard, --prior and --blank-column need --items and --choices.")
        points = read_points(data, options)
        sheet, scored, maximum = points.sheet, points.scored, float(points.maximum)
        measures, origins = {"score": points.values}, {"input": sheet.origin}
        account = [points.account, *sheet_notes(sheet)]
    if not scored.any():
        raise InputError("Nobody in the file has a score, so there is nothing to report on.")

    samples = {name: Sample.of(values) for name, values in measures.items()}
    place = None if by is None else find_column(sheet.names, by, "--by")
    groups = (
        None if place is None else Groups(sheet, place, scored, measures["score"], samples["score"])
    )
    draws = sum(each.draws(each.size) for each in samples.values()) + (
        groups.draws() if groups else 0
    )
    limits.DRAWS.check(draws * plan.resamples / 1e6)
    progress.begin("Resampling")
    fits = fit_distributions(samples["score"], maximum, steps=scores.exam.items if scores else None)
    key = scores and scores.sitting.key
    items = analyse_items(scores.sitting, key, plan.seed) if scores and key else []
    passed = scores.passed if scores else None
    comparisons = groups.comparisons(plan) if groups else []
    classical = (test.classical([0]) for test, _ in scores.cases.tests) if scores else ()
    lowest = {"formula_score": min((top / scale for (top,), scale in classical), default=0.0)}
    found = {
        "examinees": samples["score"].size,
        "not_scored": len(sheet) - samples["score"].size,
        "settings": {
            "version": VERSION,
            **{role: {"name": o.name, "sha256": o.sha256} for role, o in origins.items()},
            "maximum": maximum,
            **(_test_settings(scores) if scores else {}),
            "by": None if place is None else sheet.names[place],
            **plan._asdict(),
        },
        "summary": {
            name: _summary(each, plan, lowest.get(name, 0.0), maximum)
            for name, each in samples.items()
        },
        "passed": None if passed is None else int(passed.sum()),
        "fits": [vars(fit) for fit in fits],
        "priors": fit_priors(scores.cases, scores.exam) if scores else [],
        "groups": groups.describe(passed, plan.level) if groups else [],
        "comparisons": [_within(each, -maximum, maximum) for each in comparisons],
        "items": items,
        "kr20": kr20(items, measures["score"]),
    }
    counts = histogram(samples["score"], maximum, fits[0].steps)
    return Report(found, scores, settings, origins, account, fits, counts)


def _test_settings(scores: Scores) -> dict[str, Any]:
    found = constants(scores.exam, scores.settings, "doubles") | {"blanks": scores.blanks}
    return found | ({"pass_mark": scores.pass_marks.mark} if scores.pass_marks else {})


def _summary(sample: Sample, plan: Resampling, least: float, most: float) -> dict[str, Any]:
    # With an outlier in a small class, bootstrap-t can reach past what the scale allows.
    spread = max((most - least) ** 2 / 4, float(sample.moments.variance))
    bounds = {"variance": (0.0, spread), "sd": (0.0, spread**0.5)}
    found = {}
    for statistic, result in summarise(sample, **plan._asdict()).items():
        figures = {part: getattr(result, part) for part in ("value", "se", "low", "high")}
        found[statistic] = _within(figures, *bounds.get(statistic, (least, most)))
    found["mean"]["se_formula"] = float(sample.moments.standard_error) if sample.size > 1 else None
    return found


def _within(figures: dict[str, Any], least: float, most: float) -> dict[str, Any]:
    if figures["low"] is None:
        return figures
    return figures | {"low": max(figures["low"], least), "high": min(figures["high"], most)}
