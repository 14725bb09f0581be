"""Keys that could be read in more than one way."""

import openpyxl
import pandas as pd
import pytest

import knownscore
from knownscore import InputError


def right(data, key, **options):
    return knownscore.score(data, key=key, blanks="wrong", **options).table["n_correct"].to_pylist()


def test_a_key_on_another_sheet_of_the_same_workbook_takes_no_examinees_row(tmp_path):
    book = openpyxl.Workbook()
    for row in (["id", "Q1", "Q2"], [1, "A", "B"], [2, "A", "C"], [3, "D", "C"]):
        book.active.append(row)
    key = book.create_sheet("Key")
    for row in (["item", "key", "choices"], ["Q1", "A", 4], ["Q2", "B", 4]):
        key.append(row)
    book.save(tmp_path / "b.xlsx")
    assert right(tmp_path / "b.xlsx", tmp_path / "b.xlsx") == [2, 1, 0]


@pytest.mark.parametrize(
    ("key", "others"),
    [("10", ["10,000", "100"]), ("Aa", ["AA", "aa"]), ("12", ["21", "3"]), ("K", ["Na", "Ca"])],
    ids=["thousands", "letter case", "digits", "sodium"],
)
def test_texts_that_look_alike_are_different_answers(key, others):
    data = {"id": list("xyz"), "Q1": [key, *others], "Q2": ["Paris"] * 3}
    table = knownscore.score(data, key={"Q1": key, "Q2": "Paris"}, choices=4).table
    assert (table["n_correct"].to_pylist(), table["n_blank"].to_pylist()) == ([2, 1, 1], [0, 0, 0])


def test_either_written_like_select_all():
    data = {"id": list("wxyz"), "Q1": list("BDAB")}
    with pytest.raises(InputError, match=r"write B\|D in the key"):
        right(data, {"Q1": "B/D"}, choices=4)
    assert right(data, {"Q1": "B|D"}, choices=4) == [1, 1, 0, 1]


def test_select_all_with_one_right_mark():
    data = {"id": list("wxyz"), "Q1": ["AC", "AC", "A", "CA"], "Q2": ["B", "BC", "BD", "A"]}
    with pytest.raises(InputError, match=r"write \[B\]"):
        right(data, {"Q1": "AC", "Q2": "B"}, choices=4)
    scores = knownscore.score(data, key={"Q1": "AC", "Q2": "[B]"}, choices=4)
    assert (scores.table["n_correct"].to_pylist(), scores.exam.guess) == ([2, 1, 0, 1], "1/15")
    report = knownscore.report(data, key={"Q1": "AC", "Q2": "[B]"}, choices=4, resamples=100)
    assert [item["share_right"] for item in report.data["items"]] == [0.75, 0.25]


def test_a_shifted_key_of_select_all_items():
    key = ["AB", "CD", "AC", "BD", "AD", "BC"] * 2
    data = {f"Q{i}": [answer] * 8 for i, answer in enumerate(key, 1)}
    assert right(data, key, choices=4) == [12] * 8
    with pytest.raises(InputError, match="key-misfit"):
        right(data, key[1:] + key[:1], choices=4)


def test_another_column_of_a_key_is_neither_choices_nor_points():
    data = {"id": ["x"], "Q1": ["A"], "Q2": ["B"], "Q3": ["B"]}
    key = {"item": ["Q1", "Q2", "Q3"], "key": list("ABC"), "chapter": [5, 5, 6]}
    with pytest.raises(InputError, match="choices is missing"):
        right(data, key)
    assert right(data, key, choices=4) == [2]


def test_a_string_runs_by_item_number():
    key = {"item": ["Q1", "Q3", "Q2"], "key": list("ACB")}
    assert right({"id": ["x", "y"], "answers": ["ABC", "ACB"]}, key, choices=4) == [3, 1]


def test_keys_as_strings_inside_the_answers_and_for_each_version(write):
    path = write("name,answers\nKEY,ABCD\nStudent A,ABCA\nStudent B,ABCD\n")
    assert right(path, path, choices=4) == [3, 4]
    data = {"id": ["x", "y"], "form": ["A", "B"], "answers": ["ABCAB", "ABCAB"]}
    assert right(data, write("form,key\nA,ABCAB\nB,ABCAA\n", "key.csv"), choices=4) == [5, 4]


def test_a_last_column_in_a_key_row_is_not_taken_for_an_item(write):
    path = write("name,Q1,Q2,Class\nKEY,A,B,A\nStudent A,A,B,A\nStudent B,A,C,B\n")
    with pytest.raises(InputError, match="clear that cell"):
        right(path, path, choices=4)
    write(path.read_text().replace("KEY,A,B,A", "KEY,A,B,"))
    assert right(path, path, choices=4) == [2, 1]


def test_two_columns_that_could_hold_the_versions():
    data = {"Section": list("AABB"), "Sheet": list("AB*B"), "Q1": list("ABAB"), "Q2": list("CCCC")}
    key = {"version": list("AABB"), "item": ["Q1", "Q2"] * 2, "key": list("ACBC")}
    with pytest.raises(InputError, match="version_column="):
        right(data, key, choices=4)
    assert right(data, key, choices=4, version_column="Sheet") == [2, 2, None, 2]


@pytest.mark.parametrize(
    "typed",
    [
        "1. B\n2. a | b\n3. D\n4. C\n5. C\n6. A\n",
        "Biology 101\n\n1 - B\n2 - A|B\n3 - D\n4 - C.\n5 - C\n6 - A\n",
        "1. B\t4. C\n2. A|B\t5. C\n3. D\t6. A\n",
        "1.B, 2.A|B, 3.D, 4.C, 5.C, 6.A\n",
        "B A|B D C C A\n",
        "BA|BDCCA\n",
        "KEY: 01-B, 02-B, 03-D, 04-C, 05-C, 06-A.\n",
        "Deel 1\n1.\tB\n2.\tB\n3.\tD\n\nDeel 2\n4.\tC\n5.\tC\n6.\tA\n",
        "bbdc ca\n",
        "1. B    4. C\n2. B    5. C\n3. D    6. A\n",
        "B.\nB.\nD.\nC.\nC.\nA.\n",
    ],
    ids=[
        "list",
        "dashes",
        "two columns",
        "one line",
        "spaced",
        "string",
        "label",
        "parts",
        "blocks",
        "spaced columns",
        "dots",
    ],
)
def test_keys_typed_by_hand(tmp_path, typed):
    (tmp_path / "key.txt").write_text(typed)
    answers = {"id": [101, 102], **{f"Q{i}": [a, "C"] for i, a in enumerate("BBDCCA", 1)}}
    assert right(answers, tmp_path / "key.txt", choices=4) == [6, 2]


@pytest.mark.parametrize(("key", "guess"), [("(c)", "1/4"), ("C.", "1/4"), ("[C]", "1/15")])
def test_only_square_brackets_make_one_mark_select_all(key, guess):
    scores = knownscore.score(
        {"id": [101, 102], "Q1": ["C", "A"]}, key={"item": ["Q1"], "key": [key]}, choices=4
    )
    assert str(scores.exam.kinds[0][0]) == guess
    assert scores.table["n_correct"].to_pylist() == [1, 0]


def test_item_01_is_column_1():
    answers = {"id": [101, 102], **{str(i): ["A", "AB"[i % 2]] for i in range(10, 0, -1)}}
    key = {"item": [f"{i:02}" for i in range(1, 11)], "key": list("BABABABABA")}
    assert right(answers, key, choices=4) == [5, 10]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("Part A\n1. B\n2. C\nPart B\n1. A\n2. D\n", "straight through"),
        ("1. B\n2. C\n4. D\n", "no item 3"),
    ],
    ids=["starts again", "skips one"],
)
def test_a_misnumbered_list(tmp_path, typed, message):
    (tmp_path / "key.txt").write_text(typed)
    with pytest.raises(InputError, match=message):
        right(
            {"id": [101], **{f"Q{i}": ["B"] for i in range(1, 5)}}, tmp_path / "key.txt", choices=4
        )


def test_true_and_false_as_v_and_f():
    answers = {"id": [101, 102], "D1": ["V", "F"], "D2": ["F", "F"]}
    assert right(answers, ["V", "F"], choices=2) == [2, 1]


def test_a_key_without_names_follows_the_columns_numbers():
    key = "ABCDABCDAB"
    answers = {
        name: [key[int(name[1:]) - 1], "A"] for name in sorted(f"Q{i}" for i in range(1, 11))
    }
    assert right({"id": [101, 102], **answers}, key, choices=4) == [10, 3]


@pytest.mark.parametrize("typed", ["1  2  3\nB  B  D\n\n4  5  6\nC  C  A\n", "1-5 BBDCC\n6-6 A\n"])
def test_any_other_shape_is_refused_with_the_plain_form(write, typed):
    answers = {"id": [101], **{f"Q{i}": [a] for i, a in enumerate("BBDCCA", 1)}}
    with pytest.raises(InputError, match="item,key,choices"):
        right(answers, write(typed, "key.txt"), choices=4)


@pytest.mark.parametrize(
    "key",
    [
        "No,Key,Chapter\n1,B,1\n2,A,1\n3,D,2\n",
        "Question,A,B,C,D,Correct\nQ1,w,x,y,z,B\nQ2,w,x,y,z,A\nQ3,w,x,y,z,D\n",
        "set,item,key\nA,Q1,B\nA,Q2,A\nA,Q3,D\nB,Q1,A\nB,Q2,A\nB,Q3,A\n",
        "Key Letter,Question Number,Response/Mapping,Point Value\nA,1,B,1\nA,2,A,1\nA,3,D,1\n",
        "id,name,Q1,Q2,Q3\n,Answer Key,B,A,D\n102,Key,B,A,A\n",
    ],
    ids=["no", "choices as headings", "set", "a scanner's", "beside a surname"],
)
def test_a_keys_own_heading_decides(write, key):
    data = {
        "id": [101, 102],
        "Form": ["A"] * 2,
        "Q1": ["B", "B"],
        "Q2": ["A", "C"],
        "Q3": ["D", "D"],
    }
    assert right(data, write(key, "key.csv"), choices=4) == [3, 2]


def test_no_item_is_lost_from_a_row_under_names(write):
    data = {"id": [101, 102], "cells": ["B", "A"], "co2": ["D", "D"], "h2o": ["C", "C"]}
    assert right(data, write("cells,co2,h2o\nB,D,C\n", "key.csv"), choices=4) == [3, 2]
    with pytest.raises(InputError, match="under 'Bonus'"):
        right(data, write("Bonus,Q1,Q2\nA,B,A\n", "key.csv"), choices=4)


@pytest.mark.parametrize(
    "text",
    [
        "id,group,name,cell,gene,leaf\n11,A,Ax,B,A,\n12,B,Bx,B,C,\n",
        "id,group,Q1,Q2\n11,A,B,A\n12,B,B,C\n",
    ],
)
def test_another_column_never_makes_up_a_missing_item(write, text):
    with pytest.raises(InputError, match="no run of just 3"):
        right(write(text), "BAD", choices=4)


def test_a_series_names_its_items_by_number_too():
    frame = pd.DataFrame({"id": [101, 102], 3: ["B", "B"], 1: ["A", "C"], 2: ["D", "D"]})
    assert right(frame, frame.iloc[0, 1:], choices=4) == [3, 2]
    assert right(frame, pd.Series(list("ADB")), choices=4) == [3, 2]


def test_no_other_column_overrules_one_headed_as_versions():
    data = {"section": ["A", "B"], "version": [1, 2], "Q1": ["A", "B"], "Q2": ["C", "C"]}
    key = {"version": list("AABB"), "item": ["Q1", "Q2"] * 2, "key": list("ACBC")}
    with pytest.raises(InputError, match="version_column="):
        right(data, key, choices=4)


def test_columns_whose_names_have_commas_can_be_named_by_letter(run, write):
    write('id,"Cells, what?",Genes?,note,"Leaves, why?",Roots?\n11,A,B,late,C,D\n12,A,C,,C,D\n')
    run("score class.csv --key AB --choices 4").refuses("several places", "--answers")
    assert run("score class.csv --key AB --choices 4 --answers B:C").column("n_correct") == [
        "2",
        "1",
    ]


def test_another_exams_original_key_stops():
    data = {"id": [101], **{f"Q{i}": [a] for i, a in enumerate("ABCDAB", 1)}}
    with pytest.raises(InputError, match=r"amended.*6 of the 6 items"):
        right(data, "ABCDAB", original_key="BCDABC", choices=4, standard="50%")


def test_a_letter_among_answers_in_words_is_a_word_too():
    data = {
        "id": [101, 102, 103],
        "1. Which vitamin?": ["C", "K", "K"],
        "2. Which blood type?": ["A", "AB", "O"],
        "3. Which organ?": ["Liver", "Lung", "Kidney"],
        "4. Which gas?": ["Oxygen", "Argon", "Neon"],
        "5. Which bone?": ["Femur", "Femur", "Ulna"],
    }
    key = ["C", "A", "Liver", "Oxygen", "Femur"]
    table = knownscore.score(data, key=key, choices=4, blanks="skip").table
    assert (table["n_correct"].to_pylist(), table["n_blank"].to_pylist()) == ([5, 1, 0], [0, 0, 0])
