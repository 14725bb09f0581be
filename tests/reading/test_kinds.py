"""Files that a guess would misread. Each is read rightly, or stops with advice that works."""

import csv
import shutil
from pathlib import Path

import pytest

from conftest import INPUTS, right

TWENTY, FORTY = "--items 20 --choices 4", "--items 40 --choices 4"
ZERO_BLANK_KEY = "231442111431233213213322333134"


@pytest.fixture(autouse=True)
def kinds(tmp_path):
    shutil.copytree(INPUTS / "kinds", tmp_path, dirs_exist_ok=True)


def cells(name):
    return list(csv.reader(Path(name).read_text("utf-8-sig").splitlines()))


def matching(rows, key):
    return " ".join(str(sum(a == b for a, b in zip(row, key, strict=True))) for row in rows)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("digit-header.csv --key 12354 --choices 5", "5 5 4 4 4 5"),
        ("digits.csv --key digits-key-points.csv --choices 4", "6 5 4 3"),
        ("digits.csv --key digits-key-pairs.csv --choices 4", "6 5 4 3"),
        ("digit-versions.csv --key digit-versions-key.csv --choices 4", "6 6 4 4"),
        (f"name-best.csv {FORTY}", "28 31 25 22 35 30"),
        ("name-key.csv --key BADCAB --choices 4", "6 5 4 4 5 5"),
        (f"unread-id.csv {TWENTY}", "14 18 11 18 9 15 12"),
        (f"repeats-seat.csv {FORTY} --repeats best --name-column name", "- 25 - 35 30 29 27"),
        (f"repeats-duration.csv {FORTY} --repeats best", "- 25 30 33 29"),
        ("one-form.csv --key one-form-key.csv --choices 5 --blanks wrong", "- 7 - - 11 -"),
        (f"dated-title.csv {TWENTY}", "14 18 11"),
        ("models.csv --items 14042 --choices 4", "12133 9675 11023 8439 10082"),
    ],
)
def test_scored_rightly(run, line, expected):
    assert right(run(f"score {line}")) == expected


def test_a_bare_key_runs_left_to_right_over_numbers_from_an_item_bank(run):
    found = right(run("score bank-ids-short.csv --key AAACBCCB --choices 4"))
    assert found.startswith("8 2 5 7 7 4 ")
    assert found == matching([row[1:] for row in cells("bank-ids-short.csv")[1:]], "AAACBCCB")


@pytest.mark.parametrize(
    ("name", "options", "header", "place"),
    [
        ("key-above-header.csv", "--key bbcdaadcbbdd --choices 4", 2, 12),
        ("comment.csv", TWENTY, 1, 2),
        ("course-points.csv", "--items 60 --choices 4", 1, 4),
    ],
)
def test_a_clean_file_gives_its_own_totals(run, name, options, header, place):
    outcome = run(f"score {name} {options}")
    assert outcome.column("n_correct") == [row[place] for row in cells(name)[header:]]
    assert f"the header in row {header}" in outcome.err


def test_other_versions_than_the_keys_are_not_scored(run):
    outcome = run("score one-form.csv --key one-form-key.csv --choices 5 --blanks wrong")
    assert outcome.column("score_status").count("check_version") == 4


def test_polish_names(run):
    lines = Path("polish.csv").read_text("cp1250").splitlines()[1:]
    assert run(f"score polish.csv {TWENTY}").column("name") == [x.split(";")[1] for x in lines]


@pytest.mark.parametrize(
    ("line", "dropped", "advice", "expected"),
    [
        ("tally.csv --key tally-key.csv --choices 4 --blanks wrong", "", "--rows 2-4", "8 7 6"),
        (
            "unheaded-answers.csv --items 10 --choices 4 --out-of 50",
            "",
            "--rows 3-14",
            "9 8 7 7 8 7 7 8 8 8 8 10",
        ),
        (
            "weights.csv --items 6 --choices 5",
            "--column points",
            "--marks 'points.*' --accept weights",
            "2 2 3 3 3",
        ),
        (
            f"percent-and-points.csv {FORTY}",
            "",
            "--column 'Points Received'",
            "38 37 35 39 25 31 40 28",
        ),
        (
            f"text-for-score.csv {TWENTY} --column 'Total Points'",
            "",
            "--absent 'NOT KEYED'",
            "14 9 - - - - - -",
        ),
    ],
)
def test_following_the_advice(run, tmp_path, line, dropped, advice, expected):
    run(f"score {line} {dropped} -o out.csv").refuses(advice.split()[0])
    assert not (tmp_path / "out.csv").exists()
    assert right(run(f"score {line} {advice}")) == expected


def test_a_rare_zero_is_a_blank(run):
    line = f"score zero-blank.csv --key {ZERO_BLANK_KEY} --choices 5 --blanks wrong"
    run(line).refuses("'0'", "--blank-code")
    rows = [row[1:] for row in cells("zero-blank.csv")[1:]]
    assert right(run(f"{line} --blank-code 0")) == matching(rows, ZERO_BLANK_KEY)


def test_one_key_for_two_short_versions(run, write):
    run("score short-versions.csv --key short-versions-key.csv --choices 4").refuses(
        "'Test Form Code'", "a key for each"
    )
    keys = {"A": "BDCADBAC", "B": "CABDACDB"}
    write("version,key\n" + "".join(f"{v},{key}\n" for v, key in keys.items()), "both.csv")
    expected = [matching([row[2:]], keys[row[1]]) for row in cells("short-versions.csv")[1:]]
    assert (
        run("score short-versions.csv --key both.csv --choices 4").column("n_correct") == expected
    )


def test_a_scanners_zeros_for_papers_that_it_has_not_marked(run):
    run(f"score placeholder-zeros.csv {TWENTY}").refuses("at-chance", "--key")
    rows = [row[3:] for row in cells("placeholder-zeros.csv")[1:]]
    outcome = run(f"score placeholder-zeros.csv --choices 4 --key {''.join(rows[0])}")
    assert right(outcome) == matching(rows, rows[0])


def test_all_select_all_items_are_named_at_once(run, write):
    line = "score select-all-singles.csv --choices 4 --key"
    run(f"{line} select-all-singles-key.csv").refuses("'Q1', 'Q3', 'Q5', 'Q7', 'Q8', 'Q10'", "[A]")
    key = [answer for _, answer in cells("select-all-singles-key.csv")[1:]]
    write("item,key\n" + "".join(f"Q{i},[{k}]\n" for i, k in enumerate(key, 1)), "all.csv")
    rows = [row[1:] for row in cells("select-all-singles.csv")[1:]]
    assert right(run(f"{line} all.csv")) == matching(rows, key)


def test_a_column_for_each_examinee(run, write):
    run("score transposed.csv --key transposed.csv --choices 4").refuses("transpose it")
    _, _, ids, *items = cells("transposed.csv")
    columns = list(zip(*items, strict=True))
    rows = [["id", *columns[0]], ["KEY", *columns[3]]]
    rows += [[id_, *answers] for id_, answers in zip(ids[5:], columns[5:], strict=True)]
    write("\n".join(map(",".join, rows)))
    outcome = run("score class.csv --key class.csv --choices 4")
    assert right(outcome) == matching(columns[5:], columns[3])
