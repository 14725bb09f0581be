"""A corrected key costs nobody a pass or a grade."""

import csv
import hashlib
import json
import random
import shutil
from fractions import Fraction
from pathlib import Path

import pytest

import definition
import knownscore
from conftest import INPUTS
from knownscore import InputError
from knownscore.pages.feedback import sheets
from knownscore.render.text import blocks_text
from readback import HtmlTables, prose_of

ITEMS = [f"Q{i}" for i in range(1, 13)]
MERITS = {
    "1,5.5,10": float,
    "6,4,1": lambda grade: -float(grade),
    "A=80%,B=65%,C=50%,F": "FCBA".index,
}


def table_of(keys):
    rows = [
        (v, item, answer)
        for v, key in keys.items()
        for item, answer in zip(ITEMS, key, strict=True)
    ]
    return dict(zip(("version", "item", "key"), map(list, zip(*rows, strict=True)), strict=True))


def corrected(rng, key):
    """One item void, one widened and one with another answer."""
    key, (void, widened, changed) = list(key), rng.sample(range(len(key)), 3)
    key[void], key[widened] = "void", f"{key[widened]}|{'B' if key[widened] == 'A' else 'A'}"
    key[changed] = "B" if key[changed] == "A" else "A"
    return key


def corrected_class(seed):
    """A class, its options, and its keys from the first to the present one."""
    rng = random.Random(seed)
    keys = [{version: rng.choices("ABCD", k=len(ITEMS)) for version in "AB"[: 1 + seed // 4 % 2]}]
    for _ in range(1 + seed % 4):
        # From the first key, so that an item can be dropped, restored and changed again.
        keys.append({version: corrected(rng, key) for version, key in keys[0].items()})
    versions, papers = rng.choices(list(keys[0]), k=40), []
    for version in versions:
        knows, key = rng.random(), keys[0][version]
        papers.append([k if rng.random() < knows else rng.choice("ABCD-") for k in key])
    data = {
        "id": [str(100 + row) for row in range(40)],
        "version": versions,
        **dict(zip(ITEMS, map(list, zip(*papers, strict=True)), strict=True)),
    }
    options = {
        "choices": 4,
        "standard": "50%",
        "grades": list(MERITS)[seed % 3],
        "blanks": rng.choice(["wrong", "skip"]),
        "pass_rule": rng.choice(["likely", "score", "classical"]),
        "accept": ["wrong-version", "key-misfit"],
    }
    return data, options, list(map(table_of, keys))


def results_by_id(data, merit, **options):
    """Each examinee's verdict, the merit of their grade, and their grade."""
    rows = knownscore.score(data, **options).table.to_pylist()
    return {r["id"]: (r["passed"], merit(r["grade"]), r["grade"]) for r in rows if r["grade"]}


def counts_of(now, before):
    """Who gained and who kept something, from each key's results on its own."""
    best = {id_: max(each[id_] for each in before) for id_ in now}
    return {
        "newly_passed": sum(now[id_][0] > best[id_][0] for id_ in now),
        "passed_by_original": sum(now[id_][0] < best[id_][0] for id_ in now),
        "grades_rose": sum(now[id_][1] > best[id_][1] for id_ in now),
        "grades_kept": sum(now[id_][1] < best[id_][1] for id_ in now),
    }


@pytest.mark.parametrize("seed", range(24))
def test_everyone_gets_their_best_under_any_key_and_every_document_agrees(seed, tmp_path):
    data, options, keys = corrected_class(seed)
    merit = MERITS[options["grades"]]
    *before, now = (results_by_id(data, merit, key=key, **options) for key in keys)
    earlier = {id_: max(each[id_] for each in before) for id_ in now}
    best = {id_: max(earlier[id_], now[id_]) for id_ in now}
    options |= {"key": keys[-1], "original_key": keys[:-1]}
    scores = knownscore.score(data, **options)
    for row in scores.table.to_pylist():
        assert (row["passed"], row["grade"]) == best[row["id"]][::2]
        assert (row["passed_original"], row["grade_original"]) == earlier[row["id"]][::2]

    knownscore.save(scores, tmp_path / "list.html")
    *_, head = (rows := HtmlTables(tmp_path / "list.html").tables[0])[: -len(best)]
    assert head[-2]["text"] == "Grade"
    for id_, *_, grade, result in ([cell["text"] for cell in row] for row in rows[-len(best) :]):
        assert (result.startswith("pass"), grade) == best[id_][::2]
        assert ("(" in result) == (best[id_] != now[id_])

    report = json.loads(knownscore.report(data, resamples=100, **options).to_json())
    assert report["passed"] == sum(passed for passed, *_ in best.values())
    grades = [grade for *_, grade in best.values()]
    assert {g: n for g, n in report["grades"].items() if n} == {g: grades.count(g) for g in grades}
    assert report["correction"].items() >= counts_of(now, before).items()

    for page in sheets(knownscore.feedback(data, **options)):
        text, (passed, _, grade) = " ".join(blocks_text(page.blocks).split()), best[page.guide]
        verdict = "passed" if passed else "did not pass"
        assert f"You {verdict} this multiple-choice test, with the grade {grade} " in text
        if best[page.guide] != now[page.guide]:
            source = text.split("Your result is by ")[1].split(".")[0]
            number = 1 if source == "the original key" else int(source.split()[-1])
            assert before[number - 1][page.guide] == best[page.guide]


@pytest.mark.parametrize("repeats", ["best", "last"])
@pytest.mark.parametrize("seed", range(8))
def test_with_several_attempts_nobody_loses_and_people_are_counted(seed, repeats):
    data, options, keys = corrected_class(seed)
    data["id"] = [str(100 + row % 15) for row in range(40)]
    merit, options = MERITS[options["grades"]], options | {"repeats": repeats}
    *before, now = (results_by_id(data, merit, key=key, **options) for key in keys)
    options |= {"key": keys[-1], "original_key": keys[:-1]}
    best = {id_: max(each[id_] for each in (now, *before)) for id_ in now}
    assert results_by_id(data, merit, **options) == best
    assert knownscore.score(data, **options).correction.items() >= counts_of(now, before).items()


TWICE = "twice.csv --key twice-key-2.csv --blanks wrong --standard 50%"
BOTH = "--original-key twice-key-0.csv --original-key twice-key-1.csv"


@pytest.fixture
def twice(run):
    for path in INPUTS.glob("twice/*"):
        shutil.copy(path, path.name)


def rows_of(name):
    return list(csv.DictReader(Path(name).read_text().splitlines()))


def test_a_second_correction_costs_nobody_the_pass_that_the_first_gave(run, twice):
    keys = [rows_of(f"twice-key-{number}.csv") for number in range(3)]
    expected = {}
    for paper in rows_of("twice.csv"):
        rights = [sum(paper[each["item"]] == each["key"] for each in key) for key in keys]
        expected[paper["id"]] = [
            definition.meets("likely", 20, Fraction(1, 4), right, 10) for right in rights
        ]
    assert expected["s21"] == [False, True, False]
    outcome = run(f"score {TWICE} {BOTH}")
    passed = {row["id"]: row["passed"] == "true" for row in outcome.rows}
    assert passed == {id_: any(verdicts) for id_, verdicts in expected.items()}
    assert "Nobody has a lower result than under twice-key-0.csv or twice-key-1.csv." in outcome.err
    alone = run(f"score {TWICE} --original-key twice-key-0.csv").err
    assert "Nobody has a lower result than under twice-key-0.csv." in alone


def test_one_earlier_key_has_the_fingerprint_that_0_3_0_printed(run, twice):
    run(f"score {TWICE} --original-key twice-key-0.csv -o list.html")
    assert "f042231f77c9, as on each" in prose_of("list.html")


def test_an_exam_file_and_python_take_a_list_of_keys(run, twice):
    Path("exam").mkdir()
    Path("exam/e.toml").write_text('original_key = ["../twice-key-0.csv", "../twice-key-1.csv"]')
    expected = run(f"score {TWICE} {BOTH}")
    assert run(f"score {TWICE} --exam exam/e.toml") == expected
    options = {"key": "twice-key-2.csv", "blanks": "wrong", "standard": "50%"}
    scores = knownscore.score(
        "twice.csv", original_key=["twice-key-0.csv", Path("twice-key-1.csv")], **options
    )
    assert list(map(json.dumps, scores.table["passed"].to_pylist())) == expected.column("passed")


def test_a_list_of_answers_in_an_exam_file_is_one_key(run, twice):
    answers = [row["key"] for row in rows_of("twice-key-0.csv")]
    Path("exam").mkdir()
    Path("exam/e.toml").write_text(f"choices = 4\noriginal_key = {json.dumps(answers)}")
    line = f"score twice.csv --key DD{''.join(answers[2:])} --blanks wrong --standard 50%"
    expected = run(f"score {TWICE} --original-key twice-key-0.csv").rows
    assert run(f"{line} --exam exam/e.toml").rows == expected


@pytest.mark.parametrize("target", ["twice-key-0.csv", "twice-key-1.csv"])
def test_no_earlier_key_is_written_over(run, twice, target):
    run(f"score {TWICE} {BOTH} -o {target}").refuses("is an input")
    Path("e.toml").write_text('original_key = ["twice-key-0.csv", "twice-key-1.csv"]')
    run(f"score {TWICE} --exam e.toml -o {target}").refuses("is an input")
    scores = knownscore.score("twice.csv", key="twice-key-2.csv", standard="50%", exam="e.toml")
    with pytest.raises(InputError, match="is an input"):
        knownscore.save(scores, target)


def test_the_record_tells_keys_of_one_name_apart(run, twice):
    for number in range(3):
        Path(str(number)).mkdir()
        shutil.copy(f"twice-key-{number}.csv", f"{number}/key.csv")
    keys = "--key 2/key.csv --original-key 0/key.csv --original-key 1/key.csv"
    outcome = run(f"score twice.csv {keys} --standard 50% -o list.html")
    assert "than under earlier key 1 or earlier key 2." in outcome.err
    page = prose_of("list.html")
    for number, called in enumerate(["original_key-key.csv", "original_key_2-key.csv"]):
        digest = hashlib.sha256(Path(f"{number}/key.csv").read_bytes()).hexdigest()
        assert f"--original-key {called}" in page
        assert f"key {number + 1} key.csv ({called} in the command), SHA-256 {digest}" in page


def test_a_corrected_list_says_so_before_its_rows_and_gives_no_answer_away(run, twice):
    run(f"score {TWICE} {BOTH} --keep id,passed -o list.pdf")
    top, rest = prose_of("list.pdf").split("s0 pass")
    assert "The answer to Q2 was changed. Everyone keeps the best of their results." in top
    assert "s21 pass (earlier key)" in rest
    assert "accepts" not in top + rest


def test_too_many_earlier_keys(run, twice):
    run(f"score {TWICE} " + f" {BOTH}" * 6).refuses("10 earlier keys")


def test_the_best_attempt_may_be_best_by_the_original_key():
    """The first attempt has 12 right, and 9 by the corrected key. The second has 8, and 10."""
    papers = ["AAAAAAAAAAAA", "BBCAAAAAAAAC"]
    data = {"id": [7, 7], **dict(zip(ITEMS, map(list, zip(*papers, strict=True)), strict=True))}
    keys = {"key": "BBBAAAAAAAAA", "original_key": "A" * 12, "choices": 4}
    scores = knownscore.score(data, **keys, standard="50%", grades="0,50,100", repeats="best")
    assert scores.table["grade"].to_pylist() == ["100", None]


@pytest.mark.parametrize("change", ["void", "A|B"])
@pytest.mark.parametrize("with_original", [False, True])
def test_a_correction_to_just_one_version_stops(change, with_original):
    first = {"A": list("ABCD" * 3), "B": list("ADCB" * 3)}
    data = {
        "version": ["A", "B"],
        **{q: [a, b] for q, a, b in zip(ITEMS, *first.values(), strict=True)},
    }
    options = {"choices": 4, "standard": "50%"}
    options |= {"original_key": table_of(first)} if with_original else {}
    one = first | {"A": [change, *first["A"][1:]]}
    with pytest.raises(InputError, match=r"amended.*every version"):
        knownscore.score(data, key=table_of(one), **options)
    both = one | {"B": [change, *first["B"][1:]]}
    assert knownscore.score(data, key=table_of(both), **options).passed.all()


def test_a_key_that_accepts_every_choice_is_told_what_costs_nobody_anything():
    with pytest.raises(InputError, match=r"void.*original_key.*costs nobody"):
        knownscore.score({"Q1": ["A"], "Q2": ["B"]}, key=["A|B|C|D", "B"], choices=4)


def test_several_earlier_keys_typed_as_letters(run, write):
    write("id,Q1,Q2,Q3,Q4\n101,A,B,C,D\n102,A,B,C,C\n103,A,B,C,A\n104,A,B,C,B\n")
    keys = "--key ABCA --original-key ABCD --original-key ABCC"
    outcome = run(f"score class.csv {keys} --choices 4 --pass-mark 4")
    assert outcome.column("passed") == ["true", "true", "true", "false"]


def test_a_correction_tells_an_answer_with_a_bar_whole(run, write):
    write("id,Q1,Q2\n101,ls | wc,Paris\n102,P(A|B),Lyon\n")
    write("item,key,choices\nQ1,ls | wc,3\nQ2,Paris,3\n", "first.csv")
    write("item,key,choices\nQ1,P(A\\|B),3\nQ2,Paris,3\n", "second.csv")
    outcome = run("score class.csv --key second.csv --original-key first.csv --pass-mark 2")
    assert "Q1 now accepts P(A|B), not ls | wc." in outcome.err


def test_a_correction_withholds_no_score_that_was_given():
    """The last paper fits version B, and passes as version A only by the items now dropped."""
    first, second = "ABCD" * 10, "BCDA" * 10
    papers = [("A", first), ("B", second)] * 10 + [("A", first[:16] + second[16:])]
    data = {"version": [version for version, _ in papers]}
    data |= {f"Q{i + 1}": [paper[i] for _, paper in papers] for i in range(40)}

    def key(dropped):
        answers = [*["void"] * dropped, *first[dropped:], *["void"] * dropped, *second[dropped:]]
        items = [f"Q{i + 1}" for i in range(40)] * 2
        return {"version": ["A"] * 40 + ["B"] * 40, "item": items, "key": answers}

    def last(**keys):
        return knownscore.score(data, choices=4, standard="10%", **keys).table.to_pylist()[-1]

    assert last(key=key(0))["passed"]
    assert last(key=key(6))["score_status"] == "check_version"
    assert last(key=key(6), original_key=key(0))["passed"]


def test_a_correction_uses_the_keys_own_names(run, write):
    write("id,Stu1,Stu2,Stu3\n101,A,B,C\n102,A,B,D\n")
    for name, last in (("first.csv", "C"), ("second.csv", "void")):
        write(f"item,key,choices\nQ1,A,4\nQ2,B,4\nQ3,{last},4\n", name)
    outcome = run("score class.csv --key second.csv --original-key first.csv --pass-mark 2")
    assert "Q3 was dropped." in outcome.err


def test_a_flag_cannot_drop_an_earlier_key_of_the_exam_file(run, twice):
    Path("e.toml").write_text('original_key = ["twice-key-0.csv"]')
    line = f"score {TWICE} --exam e.toml --original-key twice-key-1.csv"
    run(line).refuses("leaves out", "twice-key-0.csv")
    assert run(f"{line} --original-key ./twice-key-0.csv").status == 0
