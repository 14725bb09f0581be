"""Small files that could give a wrong result, lose something, or stop for an untrue reason."""

import shutil
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import knownscore
from conftest import INPUTS, right
from model_classes import papers, sheet
from readback import prose_of

T = "--items 40 --choices 4 --standard 50% --grades 1,5.5,10"
FORMS = 'score forms-unscored.csv --marks "Points - *" --choices 4 --blanks wrong'
ANONYMOUS = '--column "Total points" --items 20 --choices 4 --repeats best'


@pytest.fixture(autouse=True)
def samples(run, tmp_path):
    shutil.copytree(INPUTS / "harms", tmp_path, dirs_exist_ok=True)


def test_an_empty_column_is_an_item_only_if_the_length_says_so(run):
    run(FORMS).refuses("'Points - Your class'", "4 items or 5")
    run(f"{FORMS} --items 3").refuses("'Points - Your class'")
    for items in "45":
        outcome = run(f"{FORMS} --items {items}")
        assert (right(outcome), set(outcome.column("n_items"))) == ("4 3 2 3", {items})


@pytest.mark.parametrize("columns", ['--marks "Auto Score"', '--column "Auto Score" --items 1'])
def test_a_row_for_each_item_is_no_test_of_one_item(run, columns):
    run(f"score row-per-item.csv {columns} --choices 4 --repeats best").refuses("row for each item")


def test_repeats_stops_where_it_cannot_tell_whose_attempt_a_row_is(run, write):
    run(f"score forms-all-anonymous.csv {ANONYMOUS} --id-column Email").refuses(
        "no id", "2, 3, 4, 5"
    )
    assert (
        right(run(f"score forms-all-anonymous.csv {ANONYMOUS} --name-column Name")) == "18 12 - 17"
    )
    head = "Email,Name,Total points\na@x.edu,Ann Aa,9\n"
    tail = "c@x.edu,Cy Cc,15\nd@x.edu,Di Dd,16\n"
    run(f"score {ANONYMOUS}", write(f"{head}anonymous,Ann Aa,18\n{tail}")).refuses("no id", "row 3")
    outcome = run(f"score {ANONYMOUS}", write(f"{head}anonymous,Bo Bb,18\n{tail}"))
    assert (right(outcome), "Nobody stands twice" in outcome.err) == ("9 18 15 16", True)


@pytest.mark.parametrize("name", ["AA ZOË", '"Aa, Zoë"', "Zoe  Aa"])
def test_a_row_without_an_id_may_have_the_name_as_a_scanner_writes_it(run, write, name):
    rows = ["0012345,Zoë Aa,14", "0023456,Bo Bb,22", f"0000000,{name},28", "0034567,Cy Cc,21"]
    outcome = run(f"score {T} --repeats best", write("\n".join(["id,name,correct", *rows])))
    outcome.refuses("no id", "row 4")


@pytest.mark.parametrize("stand_in", ["0000000", "anonymous"])
@pytest.mark.parametrize("option", ["--repeats best", "--keep id,grade"])
def test_a_row_with_a_stand_in_for_its_id_is_named(run, write, stand_in, option):
    rows = ["0012345,Ann Aa,14", "0023456,Bo Bb,22", f"{stand_in},Di Dd,28", "0034567,Cy Cc,21"]
    outcome = run(f"score {T} {option}", write("\n".join(["id,name,correct", *rows])))
    assert f"no id, only '{stand_in}', in column 'id' for row 4." in outcome.err


@pytest.mark.parametrize("name", ["Ann Aa", "AA ANN", ""])
@pytest.mark.parametrize("command", ["score", "score --repeats best", "report --repeats last"])
def test_an_id_with_and_without_its_zeros_is_not_taken_for_two_people(run, write, command, name):
    rows = ["0012345,Ann Aa,14", "0023456,Bo Bb,22", "0012345,Ann Aa,21", f"12345,{name},28"]
    outcome = run(f"{command} {T}", write("\n".join(["id,name,correct", *rows])))
    outcome.refuses("Rows 2 and 5", "'0012345' and '12345'", "leading zeros")


def test_ids_that_differ_in_zeros_are_two_people_under_two_names(run, write):
    rows = ["007,Ann Aa,14", "7,Bo Bb,22", "007,Ann Aa,21", "7,Bo Bb,18", "12,Cy Cc,28"]
    outcome = run(f"score {T} --repeats best", write("\n".join(["id,name,correct", *rows])))
    assert right(outcome) == "- 22 21 - 28"


def test_a_second_keep_or_note_adds_and_a_second_list_or_file_stops(run):
    assert run(f"score excused.csv {T} --keep id,name --keep grade").out.startswith(
        "id,name,grade\n"
    )
    assert run(f"feedback excused.csv {T} --note First. --note Second. -o s.pdf").status == 0
    assert prose_of("s.pdf").count("Note: First. Note: Second.") == 5
    run(f"score excused.csv {T} --rows 2-3 --rows 5-6").refuses("Give --rows once")
    run(f"score excused.csv {T} -o a.csv -o b.csv").refuses("Give -o once")
    assert set(run(f"score excused.csv {T} --items 50").column("n_items")) == {"50"}


def test_no_list_has_somebody_twice_by_any_id_that_it_keeps(run):
    twice = "score twice-by-username.csv --items 20 --choices 4 --keep Username,n_correct"
    run(twice).refuses("'bob2'", "twice")
    assert right(run(f"{twice} --repeats all")) == "15 16 8 9 9"
    assert right(run(f"{twice} --repeats best --id-column Username")) == "15 16 9 9"


def test_repeats_by_one_id_leaves_nobody_twice_by_another(run, write):
    path = write("id,email,correct\n11,a@x.edu,20\n12,b@x.edu,21\n11,c@x.edu,22\n")
    run(f"score {T} --id-column email --repeats best --keep id,grade", path).refuses(
        "'11'", "twice"
    )


def test_two_ids_under_one_username_are_not_attempts(run, write):
    path = write("id,Username,correct\n11,ann,20\n12,ann,21\n13,bo,22\n")
    run(f"score {T} --repeats all --keep Username,grade", path).refuses("'ann'", "twice")


@pytest.mark.parametrize("repeats", ["", "--repeats all", "--repeats best"])
def test_two_names_under_one_id_are_never_attempts(run, repeats):
    outcome = run(f'score collide.csv {T} --keep "Student ID,grade" {repeats}')
    outcome.refuses("Rows 2 and 4 have one id", "García, Inés", "Müller, Zoë")
    assert "--repeats all" not in outcome.err


def test_the_summary_counts_two_names_as_two_people(run, write):
    assert "5 examinees: 5 scored." in run(f"score collide.csv {T}").err
    rows = ["7,,20", "8,Cy Cc,21", "7,Ann Aa,22", "7,Bo Bb,23", "7,Bo Bb,24", "9,Di Dd,25"]
    summary = run(f"score {T}", write("\n".join(["id,name,correct", *rows]))).err
    assert "6 attempts by 4 examinees" in summary
    assert "Rows 4 and 5 have one id" in summary


def test_scores_are_not_taken_for_ids(run):
    line = "score score-as-id.csv --key AB --choices 4 --blanks wrong --keep Score,n_correct"
    assert right(run(line)) == "2 1 2 0"


@pytest.mark.parametrize("name", ["padded.xlsx", "padded.ods"])
def test_an_id_is_what_the_sheet_shows(run, name):
    assert run(f"score {name} {T}").column("id") == ["0000123", "0004567", "0891011"]


def test_only_a_whole_number_takes_a_formats_zeros(run):
    book = openpyxl.Workbook()
    for row, cells in enumerate([["id", "correct"], [7, 20], ["8", 21], [9.5, 22], [12345, 9]], 2):
        for column, value in enumerate(cells, 3):
            book.active.cell(row, column, value).number_format = "000" if column == 3 else "00"
    book.save("class.xlsx")
    outcome = run(f"score class.xlsx {T}")
    assert (outcome.column("id"), right(outcome)) == (["007", "8", "9.5", "12345"], "20 21 22 9")


def test_an_absentees_zero_is_doubted_on_the_shortest_test(run):
    line = "score plickers-two-items.csv --items 2 --choices 4 --column Correct"
    run(line).refuses("row 9 beside no answers", "--absent 0")
    assert right(run(f"{line} --absent 0")) == "2 1 - 1"


def test_a_real_zero_is_never_offered_as_an_absence(run, write):
    outcome = run("score moodle-zero.csv --items 9 --choices 4")
    assert (right(outcome), "--absent" in outcome.err) == ("9 7 0 6 6 7", False)
    head = "id,score,Why so?,How so?,Who did?,Remark\n"
    rows = "11,3,yes,red,me,ok\n12,0,no,,,\n13,2,yes,red,you,\n14,0,,,,\n15,1,yes,blue,you,\n"
    outcome = run("score --items 3 --choices 4", write(head + rows))
    assert (outcome.status, "--absent 0" in outcome.err) == (2, False)


@pytest.mark.parametrize(
    ("headings", "others", "zero"),
    [
        ("Group,score,Q1,Q2,Q3", "b,2,A,B,C", ",0,D,,"),
        ("Faculty,score,Why so?,How so?,Who did?", ",2,yes,red,me", ",0,no,,"),
    ],
    ids=["beside numbered items", "beside a column that nobody uses"],
)
def test_one_wrong_answer_makes_a_zero_real(run, write, headings, others, zero):
    path = write(f"id,{headings}\n11,{others}\n12,{zero}\n13,{others}\n")
    assert right(run("score --items 3 --choices 4", path)) == "2 0 2"


def test_blackboards_work_in_waiting_is_pending(run):
    outcome = run('score blackboard-ungraded.csv --column "Quiz 1" --items 12 --choices 4')
    assert right(outcome) == "4 - - 6 - 8 10 12"
    assert outcome.column("score_status")[1:3] == ["pending", "pending"]


def test_a_class_as_its_own_key(run, write):
    rest = "--choices 4 --blanks wrong"
    assert right(run(f"score form-own-key.csv --key form-own-key.csv {rest}")) == "8 6 6 7 6 7"
    run(f"score gabarito.csv --key ./gabarito.csv {rest}").refuses("No row is named KEY")
    write(Path("gabarito.csv").read_text("utf-8").replace("GABARITO", "KEY"))
    assert right(run(f"score class.csv --key class.csv {rest} --rows 5-10")) == "8 6 6 7 6 7"


def test_moodles_spanish_headings(run):
    assert (
        run("feedback moodle-es.csv --column Calificación --items 20 --choices 4 -o s.pdf").status
        == 0
    )
    assert "Cc Ana · c@x.edu" in prose_of("s.pdf")


@pytest.mark.parametrize("points", ["3.33", "13"])
def test_a_stop_does_not_ask_for_an_option_that_was_given(run, write, points):
    outcome = run("score --items 12 --choices 4 --out-of 12", write(f"id,score\n1,{points}\n2,6\n"))
    outcome.refuses("--out-of")
    assert "give their maximum" not in outcome.err


@pytest.mark.parametrize("command", ["table", "plan", "lookup 3", "score excused.csv"])
@pytest.mark.parametrize("name", ["key-1.csv", "key-2.csv"])
@pytest.mark.parametrize("more", ["", "--key ABCD"])
def test_no_file_that_the_exam_file_names_is_replaced(run, write, command, name, more):
    for key in ("key-1.csv", "key-2.csv"):
        write("item,key,choices\nQ1,A,4\nQ2,B,4\n", key)
    write('standard = "50%"\nkey = "key-2.csv"\noriginal_key = ["key-1.csv"]', "exam.toml")
    run(f"{command} --exam exam.toml {more} -o {name}").refuses("is an input")
    assert Path(name).read_text("utf-8").startswith("item,key")


def test_nor_is_one_replaced_from_python(write):
    write("item,key,choices\n" + "".join(f"Q{i},A,4\n" for i in range(40)), "key.csv")
    write('key = "key.csv"\ncolumn = "score"', "exam.toml")
    scores, table = (
        knownscore.score("excused.csv", exam="exam.toml"),
        knownscore.build_table(exam="exam.toml"),
    )
    for result, exam in (scores, None), (table, None), (table[:3], "exam.toml"):
        with pytest.raises(knownscore.InputError, match="is an input"):
            knownscore.save(result, "key.csv", exam=exam)


def in_four_versions(seed, knowledge, is_turned):
    """A class of 80 on shuffled choices, with the key's `order` right or the other way round."""
    rng, letters = np.random.default_rng(seed), np.array(list("ABCD"))
    orders = np.array(
        [[rng.permutation(4) if v else range(4) for _ in range(20)] for v in range(4)]
    )
    places, version = orders.argsort(axis=2), np.arange(80) % 4
    chosen = places[version[:, None], np.arange(20), papers(80, seed, 20, knowledge)]
    data = {"version": letters[version], "group": rng.integers(4, size=80), **sheet(chosen)}
    names, written = list(data)[2:], places if is_turned else orders
    key = {
        "version": letters.repeat(20),
        "item": names * 4,
        "key": ["A"] * 20 + [""] * 60,
        "same_as": [""] * 20 + names * 3,
        "order": [""] * 20 + ["".join(each) for each in letters[written[1:]].reshape(60, 4)],
    }
    try:
        knownscore.score(data, key=key, choices=4)
    except knownscore.InputError as error:
        return str(error)
    return ""


def test_an_order_the_other_way_round_is_named_and_no_column_is_blamed():
    for seed in range(20):
        message = in_four_versions(seed, (4, 3), True)
        assert ("other way round" in message, "'group'" in message) == (True, False)
        assert not in_four_versions(seed, (4, 3), False)
        assert "other way round" not in in_four_versions(seed, (1.5, 8), False)


def test_another_exams_key_is_not_said_to_be_shifted():
    for seed in range(20):
        key = np.random.default_rng(seed).choice(list("BCD"), 20).tolist()
        with pytest.raises(knownscore.InputError, match=r"don't fit this key\. It may be another"):
            knownscore.score(sheet(papers(60, seed)), key=key, choices=4)
