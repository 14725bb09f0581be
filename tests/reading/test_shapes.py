"""Files in the shapes of real exports: each is scored rightly, or stops with advice that works."""

import re
import shutil

import pytest

from conftest import INPUTS, right

TWENTY, ANSWERS = "--items 20 --choices 4", "--choices 4 --blanks wrong"
VERSIONS = "22 21 15 16 20 20 16 19 18 21 19 17 22 19 17 18 20 18 20 13"


@pytest.fixture(autouse=True)
def shapes(tmp_path):
    shutil.copytree(INPUTS / "shapes", tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (f"average-german.csv {TWENTY} --column Bewertung", "16 12 18 10"),
        (f"test-student.csv {TWENTY} --column quiz", "16 12 18 10"),
        (f"unfamiliar-id.csv {TWENTY}", "16 16 0"),
        (f"header-two-lines.csv {TWENTY} --column total", "16 12"),
        (f"near-names.csv {TWENTY} --column 'Quiz 1'", "16 12"),
        (f"attempts.csv {TWENTY} --repeats best", "- 16 18 -"),
        (f"attempts.csv {TWENTY} --repeats last", "- 16 - 12"),
        (f"quoted-lines.csv {TWENTY}", "16 12 18"),
        (f"formula-elsewhere.xlsx {TWENTY}", "16 0"),
        *(
            (f"{answers}.csv --key {key}.csv {ANSWERS}", "4 3 2 1 0")
            for answers, key in [
                ("answers", "key-pairs"),
                ("answers", "key-bare"),
                ("answers", "key-scanner"),
                ("key-inside", "key-inside"),
                ("strings", "key"),
                ("strings", "key-bare"),
                ("row-names", "key"),
                ("brackets", "key"),
                ("words", "words-key"),
                ("from-zero", "from-zero-key"),
                ("select-all", "select-all-key"),
            ]
        ),
        (f"marks.csv --marks Q* {ANSWERS}", "4 3 2 1 0"),
        ("versions.csv --key versions-key.csv", VERSIONS),
        ("versions.csv --key versions-key-rows.csv --choices 4", VERSIONS),
    ],
)
def test_scored_rightly(run, line, expected):
    assert right(run(f"score {line}")) == expected


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"header-two-lines.csv {TWENTY}", "'Score Total'"),
        (f"zero-but-absent.csv {TWENTY}", "row 3"),
        (f"all-zero.csv {TWENTY}", "at-chance"),
        (f"dates.csv {TWENTY}", "is a date"),
        (f"near-names.csv {TWENTY} --column correct", "matches no column"),
        ("row-per-item.csv --items 4 --choices 4", "a row for each item"),
        ("versions.csv --key versions-key-a.csv", "'Reeks'"),
        ("answers.csv --key key.csv --key key-bare.csv", "once"),
    ],
)
def test_stops_and_writes_nothing(run, tmp_path, line, cause):
    outcome = run(f"score {line} -o out.csv")
    outcome.refuses(cause)
    assert not re.search("--absent '|--blank-code", outcome.err)
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize(
    ("line", "dropped", "advice", "expected"),
    [
        (f"second-table.csv {TWENTY}", "", "--rows 2-5", "16 12 18 10"),
        (f"maximum-column.csv {TWENTY}", "", "--items 10", "9 8"),
        (f"maximum-implied.csv {TWENTY}", "", "--items 10", "9 8 5"),
        (f"maximum-row.csv {TWENTY}", "", "--items 10", "9 8"),
        (f"maximum-title.csv {TWENTY}", "", "--items 10", "9 8"),
        (f"maximum-under-header.csv {TWENTY}", "", "--items 10", "9 8"),
        ("own-lengths.csv --choices 4", "--items 40", "--items-column 'n_items'", "12 28"),
        (
            "weighted-total.csv --items 4 --choices 4",
            "--column points",
            "--marks 'points.*' --accept weights",
            "3 1 2",
        ),
        (f"marks.csv {ANSWERS}", "--key key.csv", "--marks 'Q*'", "4 3 2 1 0"),
        (f"answers.csv --key key-weighted.csv {ANSWERS}", "", "--accept weights", "4 3 2 1 0"),
        (f"all-zero.csv {TWENTY}", "", "--accept at-chance", "0 0 0 0 0 0"),
    ],
)
def test_following_the_advice(run, line, dropped, advice, expected):
    run(f"score {line} {dropped}").refuses(advice.split()[0])
    assert right(run(f"score {line} {advice}")) == expected


def test_following_the_advice_on_choices_from_zero(run, write):
    outcome = run(f"score from-zero.csv --key key.csv {ANSWERS}")
    outcome.refuses("count from 0", "A is 0", "0-3")
    assert "--blank-code" not in outcome.err
    write("item,key,choices\nQ1,0,0-3\nQ2,1,0-3\nQ3,2,0-3\nQ4,3,0-3\n", "digits.csv")
    assert right(run("score from-zero.csv --key digits.csv")) == "4 3 2 1 0"


def test_following_the_advice_on_select_all(run, write):
    write("item,key,choices\nQ1,A|C,4\nQ2,B,4\nQ3,C,4\nQ4,D,4\n", "either.csv")
    write("Name,Q1,Q2,Q3,Q4\nA,AC,B,C,D\nB,AC,B,C,A\nC,A,B,C,A\n")
    run(f"score class.csv --key either.csv {ANSWERS}").refuses("write AC in the key")
    outcome = run(f"score class.csv --key select-all-key.csv {ANSWERS}")
    assert (right(outcome), outcome.rows[0]["guess"]) == ("4 3 2", "3x4,1x15")
    assert "1/15 for 'Q1'" in outcome.err


def test_following_the_advice_on_absent_zeros(run, write):
    write("id,Stato,score\n1,ok,16\n2,Assente,0.00\n3,ok,9\n4,ok,12\n")
    run(f"score class.csv {TWENTY}").refuses("row 3", "--absent")
    assert right(run(f"score class.csv {TWENTY} --absent 0")) == "16 - 9 12"
    write("id,Stato,score\n1,ok,16\n2,missing,0\n3,ok,0\n4,ok,12\n")
    assert "--absent 0" not in run(f"score class.csv {TWENTY}").err


def test_tests_of_different_lengths(run):
    outcome = run("score own-lengths.csv --items-column n_items --choices 4 --standard 50%")
    assert (outcome.column("known"), outcome.column("n_items")) == (["9.00", "23.67"], ["20", "40"])
    assert (outcome.column("pass_mark"), outcome.column("passed")) == (
        ["13", "25"],
        ["false", "true"],
    )
    assert "13 of 20, 25 of 40" in outcome.err
    run("report own-lengths.csv --items-column n_items --choices 4").refuses("one length")


def test_repeats_are_counted_truthfully_and_a_report_asks(run, write):
    assert "4 attempts by 2 examinees" in run(f"score attempts.csv {TWENTY}").err
    assert (
        run(f"score attempts.csv {TWENTY} --repeats best")
        .column("score_status")
        .count("superseded")
        == 2
    )
    run(f"report attempts.csv {TWENTY}").refuses("--repeats best")
    assert "averaged 17.00" in run(f"report attempts.csv {TWENTY} --repeats best").out
    write("id,name,correct\n101,Student A,9\n101,Student B,16\n102,Student C,3\n")
    run(f"score class.csv {TWENTY} --repeats best").refuses("one id, but the names")


def test_an_override_is_recorded(run, tmp_path):
    line = f"all-zero.csv {TWENTY} --accept at-chance"
    assert set(run(f"score {line}").column("accepted")) == {"at-chance"}
    run(f"score {line} -o s.html")
    assert "overridden by the user: at-chance" in (tmp_path / "s.html").read_text("utf-8")
    assert '"at-chance"' in run(f"report {line} --format json").out
    run(f"score {line} --accept all").refuses("odd-row")


def test_a_wrong_or_missing_version_gets_no_verdict(run, tmp_path, write):
    write(
        (tmp_path / "versions.csv").read_text().replace("001,A", "001,B").replace("003,A", "003,")
    )
    line = "score class.csv --key versions-key.csv --standard 50%"
    outcome = run(line)
    assert outcome.column("score_status")[:4] == [
        "check_version",
        "scored",
        "check_version",
        "scored",
    ]
    assert outcome.column("passed")[:3] == ["", "true", ""]
    assert run(f"{line} --accept wrong-version").column("passed")[:3] == ["false", "true", ""]


def test_a_correction_is_made_once_for_all_versions(run, tmp_path, write):
    """A's Q2 is B's Q1, with its choices in the order DBCA: so D there is A here."""
    write((tmp_path / "versions-key.csv").read_text().replace("A,Q2,B,4", "A,Q2,D,4"), "new.csv")
    rows = run("score versions.csv --key new.csv").rows
    for row, before in zip(rows, VERSIONS.split(), strict=True):
        mark, old, new = (row["Q2"], "B", "D") if row["Reeks"] == "A" else (row["Q1"], "B", "A")
        assert int(row["n_correct"]) == int(before) + (mark == new) - (mark == old)
    write((tmp_path / "new.csv").read_text().replace("B,Q1,,", "B,Q1,B,"), "stale.csv")
    run("score versions.csv --key stale.csv").refuses("Leave this key empty")
