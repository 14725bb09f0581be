"""The checks, by a file's structure: no heading or label here is English."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import knownscore
from knownscore import InputError

SCORE = "score --items 20 --choices 4 --column Pisteet"
POINTS = [16, 12, 18, 10, 15, 13]
PEOPLE = [f"{100 + i},Oppilas {'ABCDEF'[i]}x,{x}" for i, x in enumerate(POINTS)]


def finnish(rows, head="Nro,Nimi,Pisteet"):
    return "\n".join([head, *rows]) + "\n"


def test_a_mean_that_nobody_could_have_scored_is_set_aside(run, write):
    outcome = run(SCORE, write(finnish([*PEOPLE[:5], ",Keskiarvo,14.2"])))
    assert outcome.column("n_correct") == list(map(str, POINTS[:5]))
    assert "row 7 ('Keskiarvo')" in outcome.err
    run(SCORE, write(finnish([*PEOPLE[:5], ",Keskiarvo,14.3"]))).refuses("odd-row")


@pytest.mark.parametrize(
    ("text", "check", "way"),
    [
        (finnish([*PEOPLE, ",Raja,11"]), "odd-row", "--rows 2-7"),
        (finnish([*PEOPLE, ",Keskiarvo,14"]), "odd-row", "--rows 2-7"),
        (finnish([*PEOPLE, "Paras,,18", "Huonoin,,10"]), "odd-row", "--rows 2-7"),
        (finnish([",Enintään,20", *PEOPLE]), "odd-row", "--rows 3-8"),
        (finnish([*PEOPLE, "", "Uusinta,,", "101,Oppilas Bx,19"]), "odd-row", "--rows 2-7"),
        (
            finnish(
                [f"{r},{x * 4}%" for r, x in zip(PEOPLE, POINTS, strict=True)],
                "Nro,Nimi,Pisteet,Osuus",
            ),
            "maximum",
            "--items 25",
        ),
    ],
    ids=["no id", "a whole mean", "best and worst", "top row", "second block", "percentages"],
)
def test_a_check_stops_and_its_advice_works(run, write, text, check, way):
    run(SCORE, write(text)).refuses(check, way.split()[0])
    assert run(f"{SCORE} {way}", write(text)).column("n_correct") == list(map(str, POINTS))


def test_rows_overrides_every_guess(run, write):
    assert len(run(f"{SCORE} --rows 2-8", write(finnish([*PEOPLE, ",Keskiarvo,14"]))).rows) == 7
    run(f"{SCORE} --rows 2-99", write(finnish(PEOPLE))).refuses("--rows")


def test_percentages_of_a_short_test_are_not_counts_of_a_long_one(run, write):
    path = write(finnish(f"{i + 100},A Bx,{5 * (8 + i % 11)}" for i in range(20)))
    run("score --items 100 --choices 4 --column Pisteet", path).refuses("multiple of 5", "--out-of")


def answers(seed, size, keys, shape=(4, 3), choices=4):
    rng = np.random.default_rng(seed)
    version = np.arange(size) % len(keys)
    knows = rng.random((size, 40)) < rng.beta(*shape, (size, 1))
    marks = np.where(knows, np.array(keys)[version], rng.integers(0, choices, (size, 40)))
    return {"Sarja": version + 1} | {
        f"K{i + 1}": np.array(list("ABCD"))[marks[:, i]] for i in range(40)
    }


KEYS = np.random.default_rng(0).integers(0, 4, (4, 40))


def letters(key):
    return "".join("ABCD"[each] for each in key)


@pytest.mark.parametrize("seed", range(5))
def test_a_key_that_does_not_fit(seed):
    def score(data, key=KEYS[0]):
        return knownscore.score(data, key=letters(key), choices=4)

    assert len(score(answers(seed, 30, KEYS[:1], (1.5, 8))).table) == 30
    with pytest.raises(InputError, match=r"key-misfit.*shifted"):
        score(answers(seed, 30, KEYS[:1]), np.roll(KEYS[0], 1))
    with pytest.raises(InputError, match=r"From about item 'K2[0-4]'"):
        score(answers(seed, 30, KEYS[:1]), [*KEYS[0][:20], *KEYS[0][21:], 0])
    for count in (2, 4):
        with pytest.raises(InputError, match=r"key-misfit.*'Sarja'"):
            score(answers(seed, 30, KEYS[:count]))
    with pytest.raises(InputError, match="key-misfit"):
        score(answers(seed, 60, KEYS[:2]) | {"Sarja": ["x"] * 60})


def test_a_choice_that_nobody_took():
    data, key = answers(1, 40, KEYS[:1] % 3, choices=3), letters(KEYS[0] % 3)
    with pytest.raises(InputError, match=r"unused-choice.*choices="):
        knownscore.score(data, key=key, choices=4)
    assert knownscore.score(data, key=key, choices=3).exam.choices == 3


@pytest.mark.parametrize(
    "key",
    [
        "ABC",
        "A B C",
        ["A", "B", "C"],
        np.array([1, 2, 3]),
        pd.Series(list("CAB"), ["Q3", "Q1", "Q2"]),
        pl.Series(list("ABC")),
        {"Q1": "A", "Q2": "B", "Q3": "C"},
        {"Frage": ["Q1", "Q2", "Q3"], "Lösung": list("ABC")},
    ],
    ids=["string", "spaced", "list", "array", "pandas", "polars", "dict", "other headings"],
)
def test_keys_from_python(key):
    data = {"id": ["x", "y"], "Q1": ["A", "B"], "Q2": ["B", "B"], "Q3": ["C", "D"]}
    assert knownscore.score(data, key=key, choices=4).table["n_correct"].to_pylist() == [3, 1]


def test_a_matrix_of_marks_gives_a_report_without_counts_of_choices():
    marks = np.array([[1, 1, 0], [1, 0, 0], [1, 1, 1], [0, 0, 0]])
    assert knownscore.score(marks, choices=4).table["n_correct"].to_pylist() == [2, 1, 3, 0]
    data = knownscore.report(marks, choices=4).data
    assert [(item["share_right"], item["counts"]) for item in data["items"]] == [
        (0.75, {}),
        (0.5, {}),
        (0.25, {}),
    ]
    assert data["kr20"] == pytest.approx(3 / 2 * (1 - marks.var(0).sum() / marks.sum(1).var()))


def test_a_guess_in_the_key_and_a_rare_stray_mark(run, write):
    write("item,key,choices,guess\nQ1,AC,4,1/6\nQ2,B,4,\n", "key.csv")
    outcome = run("score --key key.csv", write("id,Q1,Q2\n1,CA,B\n2,AB,X\n3,AC,A\n"))
    assert (outcome.column("n_correct"), outcome.rows[0]["guess"]) == (["2", "0", "1"], "1x4,1x6")
    assert "1 mark outside the choices counted as wrong: 'X'" in outcome.err


def test_an_encoding_leaves_a_utf_8_key_alone(run, write):
    write("item,key,choices\nВ1,Москва,3\nВ2,Киев,3\n", "key.csv")
    path = write("id,В1,В2\n1,Москва,Рим\n2,Москва,Киев\n".encode("cp1251"))
    assert run("score --key key.csv --encoding cp1251", path).column("n_correct") == ["1", "2"]


def test_versions_that_share_half_of_their_keys():
    keys = [KEYS[0], np.append(KEYS[0][:20], KEYS[1][20:])]
    with pytest.raises(InputError, match=r"'2' in column 'Sarja'"):
        knownscore.score(answers(0, 30, keys), key=letters(KEYS[0]), choices=4)


def test_weighted_items_that_are_fewer_than_were_stated(run, write):
    marks = [[1, 0, 2, 3], [0, 0, 2, 0], [1, 1, 2, 3], [1, 1, 0, 0], [0, 1, 0, 3]]
    path = write(
        finnish(
            [f"{100 + i},{sum(m)},{','.join(map(str, m))}" for i, m in enumerate(marks)],
            "Nro,Pisteet,T1,T2,T3,T4",
        )
    )
    run("score --items 7 --choices 4 --column Pisteet", path).refuses('--marks "T*"')
    assert run("score --choices 4 --marks T* --accept weights", path).column("n_correct") == list(
        "31422"
    )


@pytest.mark.parametrize("name", ["王小明", "Oppilas Ax\t", "Mononyymi"])
def test_a_name_of_another_shape_is_no_label(run, write, name):
    rows = [f"{name},16", *(row[4:] for row in PEOPLE[1:]), "李明,11"]
    assert len(run(SCORE, write(finnish(rows, "Nimi,Pisteet"))).rows) == 7


def test_an_empty_row_among_strings_and_a_total_under_marks(run, write):
    write("name,answers\nStudent A,ABCD\n\nStudent B,ABCA\nStudent C,ABAA\n")
    assert run("score class.csv --key ABCD --choices 4").column("n_correct") == ["4", "3", "2"]
    write("name,Q1,Q2\nStudent A,1,1\nStudent B,1,0\nStudent C,0,0\nTotal,2,1\n")
    assert run("score class.csv --marks Q* --choices 4").column("n_correct") == ["2", "1", "0"]


def test_last_rows_set_off_from_a_list_of_first_names(run, write):
    rows = [
        f"{name},{x}" for name, x in zip(["Aa", "Bo", "Cy", "Di", "Ed", "Fi"], POINTS, strict=True)
    ]
    run(SCORE, write(finnish([*rows, "", "Raja,11"], "Nimi,Pisteet"))).refuses("Row 9", "--rows")


@pytest.mark.parametrize("last", ["Oppilas, Gx de", "Oppilas Gx (uusinta)"])
def test_a_last_name_may_end_in_lower_case(run, write, last):
    rows = [*(row[4:] for row in PEOPLE), f'"{last}",11']
    assert len(run(SCORE, write(finnish(rows, "Nimi,Pisteet"))).rows) == 7


def test_a_key_with_a_column_for_each_version(run, write):
    write("Vraag,Versie A,Versie B\nQ1,A,C\nQ2,B,B\nQ3,C,D\n", "key.csv")
    path = write("id,v,Q1,Q2,Q3\n1,A,A,B,D\n2,B,C,B,D\n")
    assert run("score --key key.csv --choices 4", path).column("n_correct") == ["2", "3"]


def test_own_lengths_do_not_hide_another_maximum(run, write):
    line = "score --items-column n --choices 4"
    run(line, write("id,n,Grade/10\nx,20,8\ny,30,9\n")).refuses("maximum of 10")
    run(line, write("id,n,score,Max Points\nx,20,8,10\ny,30,9,10\n")).refuses("maximum of 10")
    assert run(line, write("id,n,score,Max Points\nx,20,8,20\ny,30,9,30\n")).status == 0


def test_a_room_or_a_year_is_no_maximum(run, write):
    text = "Biology; Room 18\n" + finnish([f"{row},19" for row in PEOPLE], "Nro,Nimi,Pisteet,Age")
    assert len(run(SCORE, write(text)).rows) == 6


def test_sections_under_headings_can_all_be_kept(run, write):
    rows = [row[4:] for row in PEOPLE]
    path = write(finnish(["Ryhmä Yksi,", *rows[:3], "", "Ryhmä Kaksi,", *rows[3:]], "Nimi,Pisteet"))
    run(SCORE, path).refuses("Row 7", "--rows")
    assert run(f"{SCORE} --rows 3-5,8-10", path).column("n_correct") == list(map(str, POINTS))


def test_repeats_go_by_name_only_if_told_and_not_by_roll_number(run, write):
    write("No,Name,Pisteet\n1,Student A,9\n2,Student B,12\n3,Student A,15\n")
    run(f"{SCORE} class.csv --repeats best").refuses("share a name", "--name-column")
    named = run(f"{SCORE} class.csv --repeats best --name-column Name")
    assert named.column("n_correct") == ["", "12", "15"]
    write(
        "id,Luokka,Pisteet\n"
        + "".join(f"{i % 3 + 1},{'AB'[i // 3]},{x}\n" for i, x in enumerate(POINTS))
    )
    run(f"{SCORE} class.csv --repeats best").refuses("different people", "--repeats all")


def test_every_part_of_marks_must_match(run, write):
    run("score --marks Q1:Q2,Q3:Q5 --choices 4", write("id,Q1,Q2,Q3,Q4\nx,1,0,1,1\n")).refuses(
        "'Q3:Q5'"
    )


def test_a_mean_under_a_bare_column(run, write):
    path = write("Pisteet\n10\n12\n17\n\n13\n")
    run(SCORE, path).refuses("Row 6", "--rows")
    assert run(f"{SCORE} --rows 2-4", path).column("n_correct") == ["10", "12", "17"]


def test_a_remark_in_the_key(run, write):
    path = write("id,Q1,Q2,Q3,Q4,Q5\n101,A,B,C,D,A\n102,A,C,C,D,B\n")
    key = "item,key,nota\nQ1,A,\nQ2,{},annullata\nQ3,C,\nQ4,D,\nQ5,A,\n"
    write(key.format("B"), "key.csv")
    run("score --key key.csv --choices 4", path).refuses("'annullata'")
    write(key.format("void"), "key.csv")
    assert run("score --key key.csv --choices 4", path).column("n_correct") == ["4", "3"]


def test_a_sum_that_leaves_out_the_last_item(run, write):
    marks = [[1] * x + [0] * (19 - x) + [x % 2] for x in (8, 11, 12, 15, 17)]
    head = "id," + ",".join(f"F{i}" for i in range(1, 21)) + ",Pisteet\n"
    path = write(
        head
        + "".join(f"S10{i},{','.join(map(str, m))},{sum(m[:-1])}\n" for i, m in enumerate(marks))
    )
    run(SCORE, path).refuses('--marks "F*"')
    assert run("score --marks F* --choices 4", path).column("n_correct") == [
        "8",
        "12",
        "12",
        "16",
        "18",
    ]


def test_a_heading_that_counts_its_questions(run, write):
    path = write('id,"Pisteet: 10 questions, 2 pts each"\nS101,12\nS102,18\n')
    run(SCORE, path).refuses("10 questions", "--items")
    line = "score --column Pisteet --items 10 --out-of 20 --choices 4"
    assert run(line, path).column("n_correct") == ["6", "9"]


def test_one_long_row_is_not_a_file_with_row_names(run, write):
    path = write("id,Name,Q1,Q2\n101,Ax,A,B\n102,Bx, Jr.,A,B\n103,Cx,A,C\n")
    run("score --key AB --choices 4", path).refuses("Row 3 has more cells")


def test_an_erratum_under_the_key(run, write):
    write("item,key\nQ1,A\nQ2,B\n,\nErratum : Q2 = C et non B,\n", "key.csv")
    run("score --key key.csv --choices 4", write("id,Q1,Q2\n101,A,C\n")).refuses("Erratum")


def test_a_row_of_sums_under_marks_is_named_as_odd(run, write):
    rows = "".join(f"10{i},Siswa {n}x,1,{i % 2}\n" for i, n in enumerate("ABCD"))
    run("score --marks S* --choices 4", write(f"id,Nama,S1,S2\n{rows},Jumlah,4,2\n")).refuses(
        "Row 6", "--rows"
    )


@pytest.mark.parametrize("heading", ["Nimi,Pisteet /10", "Make-up (10 questions),"])
def test_a_second_block_with_a_maximum_of_its_own(run, write, heading):
    path = write(f"Nimi,Pisteet\nOppilas Ax,15\nOppilas Bx,12\n\n{heading}\nOppilas Cx,7\n")
    run(f"{SCORE} --rows 2-3,6", path).refuses("two runs")
    assert run(f"{SCORE} --rows 2-3", path).column("n_correct") == ["15", "12"]
    assert run("score --column Pisteet --items 10 --choices 4 --rows 6", path).column(
        "n_correct"
    ) == ["7"]


def test_a_stop_shows_everything_that_accept_would_hide(run, write):
    text = "Quiz (out of 25)\nid,status,Score /30\n1,ok,12\n2,absent,0\n3,ok,9\n4,sick,0\n,,7\n"
    run("score --items 20 --choices 4", write(text)).refuses("odd-row", "Row 7")
    outcome = run("score --items 20 --choices 4 --rows 3-6", write(text))
    assert outcome.status == 2
    for evidence in ("of 25", "of 30", "zero-absent", "row 4", "row 6"):
        assert evidence in outcome.err


def test_a_zero_beside_another_status_in_any_language(run, write):
    path = write("id,Pisteet,Huom\nS101,12,\nS102,15,\nS103,9,\nS105,0,poissa\n")
    run(SCORE, path).refuses("'poissa'", "give 0 to --absent")
    assert run(f"{SCORE} --absent 0", path).column("n_correct") == ["12", "15", "9", ""]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Ученик Первый", "Ученица Вторая"]),
        ("cp1254", ["Öğrenci Şahin", "Öğrenci Yılmaz"]),
        ("cp1250", ["Žákyně Dvořáková", "Žák Růžička"]),
        ("gb18030", ["学生王小明", "学生李小红"]),
    ],
)
def test_older_encodings_are_read_and_named(run, write, encoding, names):
    outcome = run(SCORE, write(f"name,Pisteet\n{names[0]},15\n{names[1]},9\n".encode(encoding)))
    assert outcome.column("name") == names
    assert f"Read the text as {encoding}" in outcome.err


@pytest.mark.parametrize("encoding", ["utf-8", "cp1250"])
def test_accents_far_down_a_long_file(run, write, encoding):
    text = "name,Pisteet\n" + "Student A,15\n" * 20_000 + "Uczeń Świeży-Łącki,9\n"
    assert run(SCORE, write(text.encode(encoding))).column("name")[-1] == "Uczeń Świeży-Łącki"


def test_repeats_stop_where_it_is_unsure_who_is_who(run, write):
    line = "score class.csv --items 20 --choices 4 --repeats best"
    write("ID,Email,Score\n71,a@example.org,9\n72,b@example.org,12\n73,a@example.org,15\n")
    run(line).refuses("'Email'", "--id-column")
    assert run(f"{line} --id-column Email").column("n_correct") == ["", "12", "15"]
    write("Tunnus,Name,Score\n70011,Student A,9\n70012,Student A,12\n70012,Student A,15\n")
    run(line).refuses("Tunnus", "--id-column")
    assert run(f"{line} --id-column Tunnus").column("n_correct") == ["9", "", "15"]
    assert run(f"{line} --name-column Name").column("n_correct") == ["", "", "15"]


def test_two_rows_that_could_be_the_header(run, write):
    path = write("Kurssi,Biologia,Opettaja,Xy\nNimi,Solu,Geeni,Laji\nAa,A,B,C\nBo,A,B,D\n")
    run("score --key ABC --choices 4", path).refuses("More than one row", "--rows FIRST-LAST")
    assert run("score --key ABC --choices 4 --rows 3-4", path).column("n_correct") == ["3", "2"]
    run("score --key ABC --choices 4", write("Aa,A,B,C\nBo,A,B,D\n")).refuses("no header")


def test_two_runs_of_answers_are_told_apart_by_name_or_by_letter(run, write):
    path = write("id,T1,T2,T3,U1,U2,U3\n101,A,B,C,A,A,A\n102,A,B,D,B,B,C\n")
    line = "score --key ABC --choices 4"
    run(line, path).refuses("several places", "--answers FIRST:LAST")
    for answers, expected in [("T*", "32"), ("U1:U3", "12"), ("B:D", "32"), ("e:g", "12")]:
        assert run(f"{line} --answers {answers}", path).column("n_correct") == list(expected)
    run(f"{line} --answers B:E", path).refuses("4 columns", "3 items")
