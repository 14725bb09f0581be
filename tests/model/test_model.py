"""The model against its definition and the reference values."""

import math
from dataclasses import FrozenInstanceError
from fractions import Fraction as F
from itertools import pairwise

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import definition
from knownscore import build_table, load_table, lookup
from knownscore.model.columns import posterior_of
from knownscore.model.exam import Exam
from knownscore.model.settings import Settings

guesses = st.fractions(F(1, 1000), F(999, 1000), max_denominator=1000) | st.integers(2, 6).map(
    lambda a: F(1, a)
)
levels = st.sampled_from(["0.95", "0.5", "0.8", "0.99999", "0.001", "0.75"])
shapes = st.integers(1, 900).map(lambda hundredths: F(hundredths, 100))


def assert_is(row, chances, level=F(19, 20), digits=2):
    assert row["known"] == float(definition.mean(chances))
    assert row["known_rounded"] == definition.rounded(definition.mean(chances), digits)
    assert (row["known_low"], row["known_high"]) == definition.interval(chances, level)
    sd, place = F(row["known_sd"]), F(math.ulp(row["known_sd"]))
    assert max(sd - place, 0) ** 2 <= definition.variance(chances) <= (sd + place) ** 2
    if "known_exact" in row:
        assert row["known_exact"] == str(definition.mean(chances))
    if "standard" in row:
        is_likely = sum(chances[math.ceil(row["standard"]) :]) >= F(1, 2)
        assert row["passed"] == (is_likely or definition.mean(chances) >= F(row["standard"]))
        assert row["p_meets_standard"] == float(sum(chances[math.ceil(row["standard"]) :]))


def test_all_5300_published_cells_equal_the_definition():
    rows = load_table().to_pylist()
    grid = [(n, a, x) for n in range(1, 51) for a in range(2, 6) for x in range(n + 1)]
    assert [(row["n_items"], row["n_choices"], row["n_correct"]) for row in rows] == grid
    for row, (n, a, x) in zip(rows, grid, strict=True):
        assert_is(row, definition.posterior(n, F(1, a), x))
        assert row["formula_score"] == float((x - F(n, a)) / (1 - F(1, a)))
        assert (row["guess"], row["prior"], row["level"]) == (f"1/{a}", "uniform", 0.95)


def test_the_generator_gives_the_published_table():
    assert build_table(items=range(1, 51), choices=[2, 3, 4, 5], exact=True).equals(load_table())


FOUR = {"items": 20, "choices": 4}


@pytest.mark.parametrize(
    ("x", "test", "known", "sd", "ends"),
    [
        (1, {"items": 1, "choices": 2}, F(2, 3), 0.471405, (0, 1)),
        (5, FOUR, F(1859, 1206), 1.312048, (0, 4)),
        (12, FOUR, F(1005564828, 111680437), 1.989771, (4, 12)),
        (25, {"items": 40, "choices": 4}, 19.666671560429418, 2.666647, (14, 24)),
        (26, {"items": 40, "choices": 4}, 21.000000941108045, 2.581985, (15, 25)),
        (1, {"items": 37, "choices": 3}, F(3, 40), 0.263391, (0, 1)),
        (3, {"items": 3, "choices": 3}, F(51, 20), 0.739932, (0, 3)),
        (12, {"items": 20, "guess": 0.3}, 8.167230007508165, 2.297026, (3, 12)),
        (12, FOUR | {"prior": "beta:5,2"}, 9.868072473123247, 1.535347, (6, 12)),
        (12, FOUR | {"prior": "logit-normal:0.5,1"}, 9.427590796807861, 1.739117, (5, 12)),
        (
            120,
            {"items": 200, "choices": 4, "prior": "logit-normal:0.5,1"},
            93.40808267505604,
            5.919581,
            (81, 104),
        ),
        (12, {"mix": "7x3,11x4,2x5"}, 8.614988471828543, 2.132082, (4, 12)),
    ],
)
def test_reference_values(x, test, known, sd, ends):
    score = lookup(x, **test)
    assert type(known)(score.known) == known
    assert score.known_sd == pytest.approx(sd, abs=5e-7)
    assert (score.known_low, score.known_high) == ends


def test_ties_and_near_ties_round_from_the_exact_value():
    assert lookup(1, items=37, choices=3).known_rounded == "0.08"
    near = lookup(26, items=28, choices=5, digits=1)
    assert (float(near.known), near.known_rounded) == (25.25, "25.3")
    assert (round(near.known_sd, 6), near.known_low, near.known_high) == (0.968246, 23, 26)


def test_a_score_is_frozen():
    with pytest.raises(FrozenInstanceError):
        lookup(1, **FOUR).known = 0


@given(st.integers(1, 45), guesses, levels, st.integers(0, 40), st.integers(0, 4))
def test_any_plain_test_equals_the_definition(n, p, level, digits, quarters):
    options = {"level": level, "digits": digits, "standard": f"{25 * quarters}%", "exact": True}
    for x, row in enumerate(build_table(items=n, guess=p, **options).to_pylist()):
        assert_is(row, definition.posterior(n, p, x), F(level), digits)


@given(st.integers(1, 600), guesses, levels)
def test_scores_rise_and_stay_in_range(n, p, level):
    table = build_table(items=n, guess=p, level=level).to_pydict()
    assert all(0 <= known <= x for x, known in enumerate(table["known"]))
    assert all(a < b for a, b in pairwise(table["known"]))
    ends = list(zip(table["known_low"], table["known_high"], strict=True))
    assert all(0 <= low <= high <= x for x, (low, high) in enumerate(ends))
    assert all(a[0] <= b[0] and a[1] <= b[1] for a, b in pairwise(ends))


@given(st.integers(1, 30), guesses, shapes, shapes, st.integers(30, 60))
def test_brackets_hold_the_exact_values_at_any_precision(n, p, a, b, bits):
    posterior = posterior_of(Exam.plain(n, p), Settings.parse({"prior": f"beta:{a},{b}"}))
    means = posterior.means(bits)
    variances = posterior.variances(means)
    for x in range(n + 1):
        chances = definition.posterior(n, p, x, definition.beta_prior(n, a, b))
        assert 0 <= definition.mean(chances) * 2**bits - means.lows[x] <= means.slack
        assert 0 <= definition.variance(chances) * 4**bits - variances.lows[x] <= variances.slack


extremes = st.sampled_from([F(1, 10**6), F(1, 1000), F(1, 2), F(1), F(2), F(1000), F(10**6)])
odd_guesses = st.sampled_from([F(1, 2), F(1, 3), F(1, 10**20), 1 - F(1, 10**19)])


@settings(max_examples=250)
@given(
    st.integers(1, 30),
    guesses | odd_guesses,
    extremes | shapes,
    extremes,
    levels,
    st.integers(0, 30),
)
def test_u_shaped_and_extreme_beta_priors_equal_the_definition(n, p, a, b, level, digits):
    options = {"prior": f"beta:{a},{b}", "level": level, "digits": digits, "standard": "50%"}
    for x, row in enumerate(build_table(items=n, guess=p, **options).to_pylist()):
        assert_is(
            row, definition.posterior(n, p, x, definition.beta_prior(n, a, b)), F(level), digits
        )


def test_exact_ties_under_a_beta_prior():
    # One right of one: 2/3 against 1/3 · 2/3 makes both the score and P(K ≥ 1) exactly 3/4.
    score = lookup(1, items=1, guess="2/3", prior="beta:2,1", digits=1, level=0.5, standard="75%")
    assert (score.known, score.known_rounded, score.known_low, score.passed) == (
        F(3, 4),
        "0.8",
        0,
        True,
    )
    assert lookup(1, items=37, choices=3, prior="beta:1,1").known_rounded == "0.08"


@pytest.mark.parametrize("x", [2, 1300, 3100, 5000])
def test_a_long_beta_table_far_below_chance_at_chance_and_at_the_top(x):
    n, weights = 5000, [math.prod(range(2 * (5000 - x) + 5, 2 * 5000 + 5, 2))]
    for k in range(x):  # C(x, k)·4^k·(1/2)^(k rising)·(5/2)^(n − k rising), with the halves cleared
        weights.append(weights[-1] * (x - k) * 4 * (1 + 2 * k) // ((k + 1) * (2 * (n - k) + 3)))
    total, first = sum(weights), sum(k * weight for k, weight in enumerate(weights))
    row = build_table(items=n, choices=4, prior="beta:0.5,2.5", standard="50%").to_pylist()[x]
    assert (row["known"], row["p_meets_standard"]) == (first / total, sum(weights[2500:]) / total)
    for end, fortieths in ((row["known_low"], 1), (row["known_high"], 39)):
        assert 40 * sum(weights[:end]) < fortieths * total <= 40 * sum(weights[: end + 1])


@given(st.integers(1, 25), guesses, shapes, shapes)
def test_a_beta_prior_equals_the_definition(n, p, a, b):
    prior = definition.beta_prior(n, a, b)
    table = build_table(
        items=n, guess=p, prior=f"beta:{float(a)},{float(b)}", standard="50%", exact=True
    )
    for x, row in enumerate(table.to_pylist()):
        assert_is(row, definition.posterior(n, p, x, prior))


@given(st.lists(guesses, min_size=2, max_size=6), st.none() | st.tuples(shapes, shapes), levels)
def test_a_mix_equals_the_definition(ps, beta, level):
    n = len(ps)
    prior = beta and definition.beta_prior(n, *beta)
    spec = f"beta:{beta[0]},{beta[1]}" if beta else "uniform"
    mix = ",".join(f"1x{p}" for p in ps)
    for x, row in enumerate(
        build_table(mix=mix, prior=spec, level=level, standard="50%").to_pylist()
    ):
        assert_is(row, definition.mixed_posterior(ps, x, prior), F(level))
        assert row["formula_score"] == float((x - sum(ps)) / (1 - sum(ps) / n))


def test_a_mix_of_equal_items_is_the_plain_test():
    assert build_table(mix="7x4,12x4,1x0.25").equals(build_table(**FOUR))


@pytest.mark.parametrize("test", [{"items": 300, "choices": 3}, {"mix": "30x2,50x4,9x2/5"}])
def test_beta_1_1_is_uniform(test):
    flat, uniform = (
        build_table(**test, prior=prior, standard=40) for prior in ("beta:1,1", "uniform")
    )
    assert flat.drop_columns("prior").equals(uniform.drop_columns("prior"))


@pytest.mark.parametrize(("mu", "sigma"), [(0.5, 1), (-3, 0.25), (2, 8)])
def test_logit_normal_digits_agree_with_mpmath_quadrature(mu, sigma):
    def weight(k):
        def density(z):
            return mpmath.npdf(z, mu, sigma) * mpmath.exp(k * z) / (1 + mpmath.exp(z)) ** 4

        knots = sorted({*(mu + sigma * i for i in range(-15, 16)), -4, -2, 0, 2, 4})
        return math.comb(4, k) * math.comb(4 - k, 3 - k) * 3**k * mpmath.quad(density, knots)

    with mpmath.workdps(45):
        weights = [weight(k) for k in range(4)]
        expected = F(mpmath.nstr(mpmath.fdot(range(4), weights) / sum(weights), 45))
    score = lookup(3, items=4, choices=3, prior=f"logit-normal:{mu},{sigma}", digits=30)
    assert score.known_rounded == definition.rounded(expected, 30)


def test_a_symmetric_logit_normal_keeps_its_exact_tie():
    score = lookup(1, items=1, choices=3, prior="logit-normal:0,2", digits=1, level=0.5)
    assert (score.known, score.known_rounded, score.known_low) == (F(3, 4), "0.8", 0)


@pytest.mark.parametrize("x", [3, 1000, 3510, 14042])
def test_14042_items_far_below_chance_at_chance_and_at_the_top(x):
    n, weights = 14042, [math.comb(14042, x)]
    for k in range(x):  # C(n − k, x − k)·4^k
        weights.append(weights[-1] * 4 * (x - k) // (n - k))
    total, first = sum(weights), sum(k * weight for k, weight in enumerate(weights))
    score = lookup(x, items=n, choices=4)
    assert score.known == F(first, total)
    assert build_table(items=n, choices=4)["known"][x].as_py() == first / total
    for end, fortieths in ((score.known_low, 1), (score.known_high, 39)):
        assert 40 * sum(weights[:end]) < fortieths * total <= 40 * sum(weights[: end + 1])
    assert len(repr(score)) < 300


def test_csv_digits_are_right_in_every_column(run):
    rows = run("table --items 30 --guess 3/10 --standard 12 --digits 25").rows
    for x, row in enumerate(rows):
        chances = definition.posterior(30, F(3, 10), x)
        assert row["known"] == definition.rounded(definition.mean(chances), 25)
        assert row["p_meets_standard"] == definition.rounded(sum(chances[12:]), 25)
        assert row["formula_score"] == definition.rounded((x - 9) / F(7, 10), 25)
        sd, half = F(row["known_sd"]), F(1, 2 * 10**25)
        assert max(sd - half, 0) ** 2 <= definition.variance(chances) < (sd + half) ** 2


def test_there_is_no_minus_zero(run):
    assert run("lookup 1 --items 4 --guess 0.2501 --digits 2").column("formula_score") == ["0.00"]


def test_an_exact_lookup_reduces_only_the_fractions_asked_for(run, monkeypatch):
    reduced = []
    monkeypatch.setattr(
        "knownscore.model.uniform.fraction_text", lambda *ratio: reduced.append(F(*ratio))
    )
    run("lookup 12 5 --items 20 --choices 4 --exact")
    assert reduced == [F(1859, 1206), F(1005564828, 111680437)]
