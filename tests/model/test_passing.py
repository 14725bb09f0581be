"""Standards and pass marks."""

from fractions import Fraction as F

import pytest

import definition
from knownscore import lookup
from knownscore.model.columns import posterior_of
from knownscore.model.exam import parse_exam
from knownscore.model.passing import pass_marks
from knownscore.model.settings import Settings


def marks(standard, items=None, choices=None, mix=None):
    exam = parse_exam({"items": items, "choices": choices, "mix": mix})
    return pass_marks(posterior_of(exam, Settings.parse({})), F(standard))


def test_40_four_choice_items_with_a_standard_of_20():
    found = marks(20, 40, 4)
    assert (found.mark, found.classical_mark) == (26, 25)
    assert (round(found.chance, 4), round(found.classical_chance, 4)) == (F("0.3828"), F("0.5852"))
    score = lookup(25, items=40, choices=4, standard="50%")
    assert (score.standard, score.pass_mark, score.passed) == (20, 26, False)
    assert score.p_meets_standard == pytest.approx(0.566590, abs=5e-7)


def test_the_borderline_chance_in_a_mix():
    ps = [F(1, 2)] * 3 + [F(1, 5)] * 4
    found = marks(F(5, 2), mix="3x2,4x5")
    means = [definition.mean(definition.mixed_posterior(ps, x)) for x in range(8)]
    assert found.mark == sum(mean < F(5, 2) for mean in means)
    assert found.chance == sum(definition.chance_right(ps, 3, x) for x in range(found.mark, 8))


@pytest.mark.parametrize("prior", ["uniform", "beta:1,1"])
def test_a_score_exactly_at_the_standard_passes(prior):
    assert lookup(3, items=3, choices=3, standard=2.55, prior=prior).passed
    assert not lookup(3, items=3, choices=3, standard=2.55000001, prior=prior).passed


def test_a_score_that_would_round_across_the_standard_shows_more_digits(run):
    line = run("lookup 19 --items 50 --choices 3 --standard 5 --format text").out
    assert " 4.9996 " in line
    assert " fail" in line
    assert " 1.541 " in run("lookup 5 --items 20 --choices 4 --standard 1.541 --format text").out


@pytest.mark.parametrize(
    "command", ["lookup 10", "table", "table --format text", "table -o c.html"]
)
def test_it_says_so_when_no_score_can_pass(run, command):
    outcome = run(f"{command} --items 10 --choices 4 --standard 100%")
    assert "No score can pass" in outcome.out + outcome.err
    assert lookup(10, items=10, choices=4, standard=10).pass_mark is None


def test_a_standard_longer_than_one_of_the_tests(run):
    assert (
        "fewer items than" in run("table --items 5,30 --choices 4 --standard 20 --format text").out
    )


def test_a_share_is_not_taken_for_part_of_an_item(run):
    run("lookup 5 --items 40 --choices 4 --standard 0.5").refuses("write 50%")
