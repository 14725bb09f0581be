"""A prior fitted to a class, by the marginal likelihood of its numbers right."""

from collections import defaultdict
from collections.abc import Callable
from math import exp, log, sqrt
from typing import Any

import numpy as np
from scipy.special import gammaln, log_expit, logit

from knownscore import limits, progress
from knownscore.analysis.figures import FittedPrior
from knownscore.model.exam import Exam
from knownscore.model.mix import patterns
from knownscore.model.priors import LogitNormalPrior
from knownscore.scoring.cases import Cases
from knownscore.stats.fits import climb
from knownscore.stats.sample import Floats, dot

MOST_TERMS = 20_000_000  # in the likelihoods of all the distinct tests that examinees attempted
BETA_RANGE, LEAST_SIGMA = (0.01, 10_000), 0.01


def fit_priors(cases: Cases, exam: Exam) -> list[FittedPrior]:
    """Beta and logit-normal, best first. Empty past the size that `--prior` or time allows."""
    n, counts = exam.items, np.bincount(cases.index)
    terms = sum(
        ((test.items**2 if test.is_mix else 0) + 5 * n * len(xs)) for test, xs in cases.tests
    )
    if n > limits.ITEMS_WITH_PRIOR.most or terms > MOST_TERMS or len(cases.index) < 2:
        return []
    progress.begin("Fitting priors")
    likelihoods, k = _likelihoods(cases, n), np.arange(n + 1)
    log_ways = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)

    def log_likelihood(weights: Floats) -> float:
        return float(
            dot(np.log(np.maximum(dot(likelihoods, weights) / weights.sum(), 1e-300)), counts)
        )

    def beta(a: float, b: float) -> float:
        logs = log_ways + gammaln(a + k) + gammaln(b + n - k)
        return log_likelihood(np.exp(logs - logs.max()))

    def logit_normal(mu: float, sigma: float) -> float:
        step = min(1 / sqrt(n / 4 + 1 / sigma**2), 0.6)
        offsets = np.arange(-7 * sigma, 7 * sigma, step)
        masses, z = np.exp(-((offsets / sigma) ** 2) / 2), mu + offsets
        inner = np.abs(z) < 30  # beyond it, nothing or everything is known
        logs = log_ways[:, None] + np.outer(k, z[inner]) + n * log_expit(-z[inner])
        weights = dot(np.exp(logs), masses[inner])
        weights[[0, -1]] += masses[~inner & (z < 0)].sum(), masses[~inner & (z > 0)].sum()
        return log_likelihood(weights)

    share = float(np.clip(cases.of_examinees("known", float).mean() / n, 0.05, 0.95))
    mus, sigmas = (tuple(map(float, each)) for each in LogitNormalPrior.ranges.values())
    strengths = (log(BETA_RANGE[0]), log(BETA_RANGE[1]))
    fits = [
        _fit(
            "beta", beta, (exp, exp), (log(5 * share), log(5 - 5 * share)), [strengths] * 2, counts
        ),
        _fit(
            "logit-normal",
            logit_normal,
            (float, exp),
            (logit(share), 0),
            [(mus[0], mus[1]), (log(LEAST_SIGMA), log(sigmas[1]))],
            counts,
        ),
    ]
    return sorted(fits, key=lambda fit: -fit["log_likelihood"])


def _fit(
    family: str,
    log_likelihood: Callable[[float, float], float],
    scales: tuple[Callable[[float], float], Callable[[float], float]],
    start: tuple[float, float],
    bounds: list[tuple[float, float]],
    counts: Any,
) -> FittedPrior:
    size = counts.sum()
    peak = climb(lambda u, v: log_likelihood(scales[0](u), scales[1](v)) / size, start, bounds)
    # The likelihood reported is that of the very text that users will paste.
    found = (round(scale(at), 4) + 0.0 for scale, at in zip(scales, peak.at, strict=True))
    first, second = (float(f"{value:.4g}") for value in found)
    return {
        "spec": f"{family}:{first:g},{second:g}",
        "log_likelihood": log_likelihood(first, second),
        "converged": peak.is_inside,
    }


def _likelihoods(cases: Cases, n: int) -> Floats:
    """[case][k]: the chance of the case's number right, knowing k items of the whole test."""
    rows: dict[int, list[Floats]] = defaultdict(list)
    places: dict[int, list[int]] = defaultdict(list)
    done = 0
    for test, rights in cases.tests:
        rows[test.items].append(_chances(test, rights))
        places[test.items] += range(done, done + len(rights))
        done += len(rights)
    found, shorter = np.empty((done, n + 1)), np.zeros((0, min(rows)))
    order: list[int] = []
    for m in range(min(rows), n + 1):
        # With one item more than was attempted, that item is among the k known with chance k/m.
        known = np.arange(m + 1) / max(m, 1)
        shorter = np.pad(shorter, [(0, 0), (1, 0)]) * known + np.pad(shorter, [(0, 0), (0, 1)]) * (
            1 - known
        )
        shorter = np.vstack([shorter, *rows.get(m, [])])
        order += places.get(m, [])
    found[order] = shorter
    return found


def _chances(test: Exam, rights: list[int]) -> Floats:
    n, k, x = test.items, np.arange(test.items + 1), np.array(rights)[:, None]
    lucky = np.maximum(x - k, 0)
    if test.is_mix:
        logs = np.zeros(lucky.shape)
        for known, row in enumerate(patterns(test)):
            logs[:, known] = [log(row[each]) for each in lucky[:, known]]
        logs -= log(row[0])
    else:
        guess = test.kinds[0][0]
        logs = lucky * log(guess) + (n - x) * log(1 - guess)
    logs = logs + gammaln(n - k + 1) - gammaln(lucky + 1) - gammaln(n - x + 1)
    return np.exp(np.where(k <= x, logs, -np.inf))
