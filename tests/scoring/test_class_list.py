"""What a class list says before its first row."""

import pytest

from readback import prose_of

SCORE = "score class.csv --items 40 --choices 4 --standard 50%"


@pytest.mark.parametrize("extension", ["pdf", "html"])
def test_absences_and_explanations_come_before_the_rows(run, write, extension):
    rows = [f"{100 + i},Student {i},{'absent' if i == 70 else 25}\n" for i in range(80)]
    write("id,name,correct\n" + "".join(rows))
    run(f"{SCORE} -o out.{extension}")
    top = prose_of(f"out.{extension}").split("100 Student 0")[0]
    assert "No score: Student 70 · 170 (absent)." in top
    assert "The classical score takes off" in top
    assert "“Knew enough” is the chance" in top
    assert "Go by the number right" in top
    assert "as 19.67 known does here" in top


def test_nothing_is_said_of_a_pass_under_the_standard_where_there_is_none(run, write):
    write("id,correct\n1,24\n2,26\n")
    assert "Go by" not in run(f"{SCORE} --format text").out
