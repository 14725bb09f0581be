"""One list of headings, read by the command and by the page."""

import pytest
from browsing import FORTY, known, outcomes, paste

from knownscore.reading.maxima import stated_maximum

pytest_plugins = ["browsing"]
STATED = {
    "Percent": 100,
    "%": 100,
    "Score (%)": 100,
    "Score 20 pts": 20,
    "Score (20)": 20,
    "Score /20": 20,
    "/20": 20,
    "Score /40": 40,
    "Grade/20.00": 20,
    "Score (of 20)": 20,
    "Quiz (20 questions)": 20,
    "Test, out of 20": 20,
    "Test (Max. 20)": 20,
    "Quiz [Total Pts: 20 Score] |991": 20,
    "Quiz 1 Points Grade <Numeric MaxPoints:12 Weight:10 Category:Quizzes CategoryWeight:20>": 12,
    "Note sur 20": 20,
    "Punten (van de 20)": 20,
    "Test (20 Punkte)": 20,
    "Test (30 Jan)": None,
    "Test 3/4": None,
    "Exam (2025)": None,
    "Exam (90 min)": None,
    "Midterm 30%": None,
    "Exam (25% of grade)": None,
    "Quiz (2)": None,
    "Quiz, 2 points each": None,
    "Examen de 30 de enero": None,
    # Outside ASCII, the two languages differ on what a letter, a digit or a word's end is.
    "Оценка/20,00": 20,
    "Тест (20 баллов)": 20,
    "Баллы из 20": 20,
    "Анализ 20": None,
    "Clímax 20": None,
    "Café20 pts": None,
    "Percentá": None,
    "Test 20 ptsé": None,
    "Score /٢٠": 20,
    "Score /४०": 40,
    "Test ٣/20": None,
    "Midterm ٣٠%": None,
    "得点／２０": 20,
    "Score\u200b\u00a020\u00a0PTS": 20,
}
HINTED = ["Quiz (25)", "Test of 20 questions"]  # these state none, but stop a class all the same
STOPS = {name: most not in (None, 40) for name, most in STATED.items()} | dict.fromkeys(
    HINTED, True
)


def gradebook(heading):
    return f"Name\t{heading}\nStudent A\t11\nStudent B\t12\n"


@pytest.mark.parametrize("heading", STOPS)
def test_the_command(run, write, heading):
    assert stated_maximum(heading) == STATED.get(heading)
    outcome = run("score --items 40 --choices 4", write(gradebook(heading)), "--column", heading)
    assert (outcome.status, "Check “maximum”" in outcome.err) == (
        2 * STOPS[heading],
        STOPS[heading],
    )


@pytest.mark.browser
def test_the_page(page):
    page.goto(FORTY)
    for heading, stops in STOPS.items():
        assert page.evaluate("statedMaximum", heading) == STATED.get(heading), heading
        paste(page, gradebook(heading))
        assert outcomes(page) == ([] if stops else [known(11, 40), known(12, 40)]), heading
