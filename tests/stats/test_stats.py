"""`knownscore.stats` against worked figures and SciPy."""

import itertools

import numpy as np
import pytest
import scipy.special
import scipy.stats
from pytest import approx

from knownscore import InputError, stats
from knownscore.stats import Beta

SCORES = np.random.default_rng(1).binomial(40, np.random.default_rng(2).beta(4, 3, 300))
FUNCTIONS = {
    "mean": np.mean,
    "variance": lambda x, axis=None: np.var(x, axis, ddof=1),
    "sd": lambda x, axis=None: np.std(x, axis, ddof=1),
    "median": np.median,
}


def test_a_variance_of_450_among_200_gives_a_standard_error_of_1_5():
    found = stats.summarise(np.tile([-1, 1], 100) * np.sqrt(450 * 199 / 200))
    assert found["variance"].value == approx(450)
    assert found["mean"].se == approx(1.5, rel=0.03)


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize(
    "data", [SCORES[:60], np.tile(SCORES, 3), np.random.default_rng(3).gamma(5, size=1501)], ids=len
)
def test_the_bootstrap_agrees_with_scipy(data, name):
    ours = stats.bootstrap(data, name, resamples=4000)
    theirs = scipy.stats.bootstrap(
        (data,), FUNCTIONS[name], n_resamples=4000, method="percentile", random_state=0
    )
    assert ours.value == approx(FUNCTIONS[name](data), rel=1e-12)
    assert ours.se == approx(theirs.standard_error, rel=0.12)
    if name != "median" or len(data) > 1000:
        assert (ours.low, ours.high) == approx(theirs.confidence_interval, abs=0.9 * ours.se)


@pytest.mark.parametrize("data", [[1, 2, 9], [1, 2, 4, 9]])
@pytest.mark.parametrize("statistic", ["median", "mean", max, np.ptp])
def test_the_distribution_is_that_of_all_possible_resamples(data, statistic):
    function = FUNCTIONS.get(statistic, statistic)
    every = np.array([function(each) for each in itertools.product(data, repeat=len(data))])
    expected = np.mean((every >= 2) & (every <= 4))
    assert stats.bootstrap(data, statistic).probability(2, 4) == approx(expected, abs=0.015)


def test_constant_tied_and_single_values_give_no_nan():
    assert stats.bootstrap([0.1] * 7) == stats.Bootstrap(0.1, 0, 0.1, 0.1)
    assert stats.bootstrap([3], "sd") == stats.Bootstrap(None)
    for result in stats.summarise([5] * 14 + [6]).values():
        assert result.low <= result.value <= result.high < 7


@pytest.mark.parametrize("studentised", [True, False])
def test_the_group_test_agrees_with_welch_in_large_groups(studentised):
    first, second = SCORES[:150] + 1, SCORES[150:]
    ours = stats.compare(first, second, studentised=studentised)
    theirs = scipy.stats.ttest_ind(first, second, equal_var=False)
    assert ours.p_value == approx(theirs.pvalue, abs=0.02)
    assert (ours.low, ours.high) == approx(theirs.confidence_interval(), abs=0.1)


def test_rounding_decides_no_tie():
    first, second = np.array([1, 2, 2, 3]), np.array([2, 3, 3, 4])
    for studentised in (True, False):
        whole = stats.compare(first, second, studentised=studentised)
        assert (
            stats.compare(first / 10, second / 10, studentised=studentised).p_value == whole.p_value
        )
    assert stats.compare([0.1, 0.2, 0.3], [0.3, 0.1, 0.2]).p_value == 1
    assert stats.compare(range(50), range(100, 150)).p_value == 1 / 10_001


def test_holm():
    assert stats.holm([0.01, None, 0.04, 0.03, 0.6]) == approx([0.04, None, 0.09, 0.09, 0.6])
    with pytest.raises(InputError):
        stats.holm([float("nan"), 0.01])


def test_the_worked_beta_figures():
    after = Beta(5, 2).update(14, 6)
    assert (after, round(after.mean, 4), after.mode) == (Beta(19, 8), 0.7037, 0.72)
    assert round(Beta(3, 4).tail(0.6), 4) == 0.1792
    assert after.interval() == approx(scipy.stats.beta(19, 8).interval(0.95))


def test_thompson_picks_each_arm_with_its_chance_of_being_best():
    assert stats.chance_best([Beta(2, 1), Beta(1, 1)]) == approx([2 / 3, 1 / 3], abs=1e-6)
    arms, rng = [Beta(3, 4), Beta(600, 400), Beta(19, 8)], np.random.default_rng(0)
    picks = np.bincount([stats.thompson(arms, seed=rng) for _ in range(8000)]) / 8000
    assert stats.chance_best(arms) == approx(picks, abs=0.015)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # SciPy's search tries impossible points
def test_fits_agree_with_scipys_on_censored_data():
    fits = {fit.family: fit for fit in stats.fit_distributions(SCORES, 40)}
    edges = np.array([SCORES, SCORES + 1]) / 41
    plain = scipy.stats.CensoredData.interval_censored(*edges)
    logits = scipy.stats.CensoredData.interval_censored(*scipy.special.logit(edges))
    expected = {
        "normal": scipy.stats.norm.fit(plain),
        "beta": scipy.stats.beta.fit(plain, floc=0, fscale=1)[:2],
        "logit_normal": scipy.stats.norm.fit(logits),
    }
    for family, parameters in expected.items():
        assert list(fits[family].parameters.values()) == approx(parameters, rel=2e-3)
    mu, sigma = fits["truncated_normal"].parameters.values()
    below = scipy.stats.truncnorm(-mu / sigma, (1 - mu) / sigma, mu, sigma).cdf(edges)
    height = np.log((below[1] - below[0]) * 41).mean()
    assert fits["truncated_normal"].mean_log_likelihood == approx(height)
    assert height >= fits["normal"].mean_log_likelihood


def test_a_fit_that_runs_off_to_infinity_says_so():
    fits = stats.fit_distributions([0] * 20 + [1] * 9 + [5] + [9] * 9 + [10] * 20, 10)
    assert [fit.family for fit in fits if not fit.converged] == ["truncated_normal"]


@pytest.mark.parametrize(
    ("data", "steps"), [([2.5, 50, 97.5], 40), ([0.5, 9], 200), ([0.3, 9], 100)]
)
def test_points_are_fitted_on_their_common_step(data, steps):
    assert stats.fit_distributions(data, 100)[0].steps == steps


@pytest.mark.parametrize(
    "data", [[], [1, float("nan")], ["a"], [[1, 2]], np.ma.array([1, 9], mask=[0, 1])]
)
def test_what_is_not_a_list_of_numbers_is_refused(data):
    with pytest.raises(InputError):
        stats.bootstrap(data)
