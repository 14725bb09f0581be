"""The shared sentences are true: each figure and each claim is checked against the definition."""

from fractions import Fraction as F
from math import ceil

import pytest

import definition
from knownscore.model.columns import Scorer
from knownscore.model.exam import Exam
from knownscore.model.settings import Settings
from knownscore.pages import wording


def passing(items, choices, attempted=None, **options):
    scorer = Scorer(Exam.plain(items, F(1, choices)), Settings.parse(options))
    return wording.passing(scorer, attempted and Exam.plain(attempted, F(1, choices))).whole


def test_the_usual_pass_mark():
    assert passing(40, 4, standard="50%") == (
        "Pass mark: 25 right. The standard is to know 20 of the 40 items. Guessing adds some "
        "right answers. Allowing for that, knowing 20 takes 25 right. With 25 right, an examinee "
        "more likely than not knew enough (57%); with 24, not (37%)."
    )


def test_a_fixed_mark_claims_no_rule():
    known = definition.rounded(definition.mean(definition.posterior(40, F(1, 4), 24)))
    assert passing(40, 4, pass_mark=24, pass_rule="classical") == (
        "Pass mark: 24 right. This mark was set as a number right. "
        f"It stands for about {known} items known."
    )


def true_reason(rule, n, p, standard):
    """The case, the mark, and the words and figures that its sentence must have."""
    mark = next((x for x in range(n + 1) if definition.meets(rule, n, p, x, standard)), None)
    if not mark:
        return ("none", mark, "doesn’t meet it", []) if mark is None else ("all", 0, "Every", [])
    both = [definition.posterior(n, p, x) for x in (mark, mark - 1)]
    chances = [sum(each[ceil(standard) :]) for each in both]
    if rule == "classical":
        return rule, mark, "classical score", [(x - n * p) / (1 - p) for x in (mark, mark - 1)]
    if rule == "score" or chances[0] < F(1, 2):
        return f"{rule} by score", mark, "the score reaches", list(map(definition.mean, both))
    if chances[0] < F(505, 1000):
        return "even", mark, "at least as likely as not", [100 * each for each in chances]
    return rule, mark, "more likely than not", [100 * each for each in chances]


@pytest.mark.parametrize(
    ("rule", "cases"),
    [
        ("likely", {"likely", "even", "likely by score", "all", "none"}),
        ("score", {"score by score", "all", "none"}),
        ("classical", {"classical", "none"}),
    ],
)
def test_the_pass_marks_sentence_is_true_under_every_rule(rule, cases):
    met = set()
    for items, attempted, choices in [(2, 2, 2), (9, 9, 2), (12, 12, 4), (12, 8, 4), (20, 20, 3)]:
        for share in (0, 1, 6, 25, 45, 50, 70, 95, 100):
            standard = F(share * items, 100)
            case, mark, claim, figures = true_reason(rule, attempted, F(1, choices), standard)
            text = passing(items, choices, attempted, standard=f"{share}%", pass_rule=rule)
            met.add(case)
            assert text.startswith(
                "No score can pass." if mark is None else f"Pass mark: {mark} right."
            )
            assert f"to know {float(standard):g} of the {items} items" in text
            assert claim in text
            assert (f"knowing {float(standard):g} takes {mark} right" in text) == bool(mark)
            shown = [each.split(")")[0].split()[0] for each in text.split("(")[1:]]
            for each, figure in zip(shown, figures, strict=True):
                number = each.strip("%").replace("−", "-")
                if number[0] in "<>":
                    assert figure < 1 if number[0] == "<" else figure > 99
                else:
                    assert number == definition.rounded(figure, len(number.partition(".")[2]))
            assert not figures or f"; with {mark - 1}, " in text
    assert met == cases


@pytest.mark.parametrize("items", range(18, 24))
def test_a_card_explains_a_pass_with_a_score_under_the_standard(run, items):
    out = run(f"table --items {items} --choices 4 --standard 50% --format text").out
    _, mark, *_ = true_reason("likely", items, F(1, 4), F(items, 2))
    is_under = definition.mean(definition.posterior(items, F(1, 4), mark)) < F(items, 2)
    assert ("Go by the number right" in " ".join(out.split())) == is_under


def test_one_item_is_not_items():
    assert wording.score(2, 4, "1").endswith("about 1 item known.")
    assert wording.score(28, 40, "21").endswith("about 21 items known.")


@pytest.mark.parametrize(
    ("grades", "words"),
    [
        ("6,4,1", "from 6 (worst) to 1 (best), and 4 passes"),
        ("A=90%,B=60%,F", "to know 90% for A and 60% for B. A paper that meets none gets F."),
        ("A=30,B=20,F", "to know 30 items for A and 20 items for B."),
    ],
)
def test_grades(grades, words):
    assert words in wording.grades(Settings.parse({"grades": grades, "standard": "60%"}))
