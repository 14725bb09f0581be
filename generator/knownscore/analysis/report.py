"""A class report as data."""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple, Unpack

from knownscore import limits, progress
from knownscore.analysis.class_prior import fit_priors
from knownscore.analysis.figures import Figures, Statistic, within
from knownscore.analysis.groups import Groups
from knownscore.analysis.items import analyse_items, kr20
from knownscore.errors import InputError
from knownscore.files.read_file import Origin
from knownscore.model.settings import Settings
from knownscore.options import AnalysisOptions, takes
from knownscore.reading.cells import Flags
from knownscore.reading.headings import find_column
from knownscore.reading.score_column import read_points
from knownscore.reading.sheet import Sheet
from knownscore.reading.sitting import sheet_notes
from knownscore.scoring.scores import ScoreOptions, Scores, score_class
from knownscore.stats import Fit, fit_distributions, summarise
from knownscore.stats.fits import histogram
from knownscore.stats.sample import RESAMPLES, SEED, Floats, Resampling, Sample
from knownscore.version import VERSION


@dataclass(frozen=True, repr=False)
class Report:
    """`data` is what `report --format json` prints. `scores` is None for ordinary points."""

    data: Figures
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


class ReportOptions(AnalysisOptions, ScoreOptions):
    """The keywords of `report`."""


class Measured(NamedTuple):
    """A class, whether it has numbers right or ordinary points."""

    sheet: Sheet
    scored: Flags
    measures: dict[str, Floats]  # of those scored
    maximum: float
    origins: dict[str, Origin]
    account: list[str]
    scores: Scores | None = None


@takes(ReportOptions)
def report(data: Any, **options: Unpack[ReportOptions]) -> Report:
    """Report on a class, read as `score` reads it. `out_of` without a test means any points."""
    settings = Settings.parse(options)
    plan = Resampling.parse(
        options.get("resamples", RESAMPLES), settings.level, options.get("seed", SEED)
    )
    sheet, scored, measures, maximum, origins, account, scores = _measure(data, options, settings)
    if not scored.any():
        raise InputError("Nobody in the file has a score, so there is nothing to report on.")
    samples = {name: Sample.of(values) for name, values in measures.items()}
    draws, groups, by = sum(each.draws(each.size) for each in samples.values()), None, None
    if (wanted := options.get("by")) is not None:
        place = find_column(sheet.names, wanted, "--by")
        groups, by = (
            Groups(sheet, place, scored, measures["score"], samples["score"]),
            sheet.names[place],
        )
        draws += groups.draws()
    limits.DRAWS.check(draws * plan.resamples / 1e6)
    progress.begin("Resampling")
    fits = fit_distributions(samples["score"], maximum, steps=scores.exam.items if scores else None)
    part = scores.sitting.parts[0] if scores else None
    items = analyse_items(part, part.key, scored, plan.seed) if part and part.key else []
    passed = scores.passed if scores else None
    classical = (test.classical([0]) for test, _ in scores.cases.tests) if scores else ()
    lowest = {"formula_score": min((top / scale for (top,), scale in classical), default=0.0)}
    figures: Figures = {
        "examinees": samples["score"].size,
        "not_scored": len(sheet) - samples["score"].size,
        "settings": {
            "version": VERSION,
            **{role: {"name": o.name, "sha256": o.sha256} for role, o in origins.items()},
            "maximum": maximum,
            **(_test_settings(scores) if scores else {}),
            "by": by,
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
        "comparisons": groups.comparisons(plan, maximum) if groups else [],
        "items": items,
        "kr20": kr20(items, measures["score"]),
    }
    counts = histogram(samples["score"], maximum, fits[0].steps)
    return Report(figures, scores, settings, origins, account, fits, counts)


def _measure(data: Any, options: ReportOptions, settings: Settings) -> Measured:
    if "out_of" not in options or options.keys() & {"items", "choices", "guess", "mix", "key"}:
        scores = score_class(data, options)
        names = {"score": "n_correct", "known": "known", "formula_score": "formula_score"}
        measures = {name: scores.cases.of_examinees(of, float) for name, of in names.items()}
        sitting, maximum = scores.sitting, float(scores.exam.items)
        return Measured(
            sitting.sheet, sitting.scored, measures, maximum, scores.origins, scores.account, scores
        )
    if settings.has_verdicts or not settings.prior.is_uniform or "blank_column" in options:
        raise InputError("--standard, --prior and --blank-column need --items and --choices.")
    sheet, scored, values, maximum_points, account = read_points(data, options)
    notes = [account, *sheet_notes(sheet)]
    return Measured(
        sheet, scored, {"score": values}, float(maximum_points), {"input": sheet.origin}, notes
    )


def _test_settings(scores: Scores) -> dict[str, Any]:
    found = scores.cases.scorers[0].constants("doubles") | {"blanks": scores.blanks}
    return found | ({"pass_mark": scores.pass_marks.mark} if scores.pass_marks else {})


def _summary(sample: Sample, plan: Resampling, least: float, most: float) -> dict[str, Statistic]:
    spread = max((most - least) ** 2 / 4, float(sample.moments.variance))
    bounds = {"variance": (0.0, spread), "sd": (0.0, spread**0.5)}
    found = {}
    for name, each in summarise(sample, **plan._asdict()).items():
        ends = within(each.low, each.high, *bounds.get(name, (least, most)))
        found[name] = Statistic(value=each.value, se=each.se, low=ends["low"], high=ends["high"])
    found["mean"]["se_formula"] = float(sample.moments.standard_error) if sample.size > 1 else None
    return found
