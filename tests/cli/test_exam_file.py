"""An exam described once, and the record of how a result was made."""

import html
import json
import random
import re
import shlex
import shutil
from pathlib import Path

import openpyxl
import pdfplumber
import pytest

import knownscore
from conftest import ROOT
from knownscore.cli.commands import knownscore as commands
from knownscore.cli.flags import SUBJECTS

CHOICES = {
    "title": ["Biology 101, January", "It's “quoted”"],
    "paper": ["letter"],
    "original_key": ["first.csv"],
    "blanks": ["wrong", "skip"],
    "pass_rule": ["score", "classical"],
    "grades": ["1,5.5,10", "6,4,1", "A=70%,B=50%,F"],
    "digits": [1, 3],
    "level": [0.9],
    "prior": ["beta:2,3"],
    "absent": [["sick", "ill"]],
    "repeats": ["best"],
    "by": ["version"],
    "seed": [7],
    "show_key": [True],
    "note": ["Appeals close on Friday, at noon."],
    "keep": ["id,name,passed"],
    "exact": [True],
    "margin": ["15%"],
}
LINES = {
    "lookup": "7 9 --format text",
    "table": "-o out.html",
    "plan": "-o out.html",
    "score": "exam/versions.csv -o out.html",
    "report": "exam/versions.csv -o out.json",
    "feedback": "exam/versions.csv -o out.pdf",
}


@pytest.fixture
def exam(run, tmp_path):
    """Writes exam/exam.toml, beside the answers and keys."""
    folder = tmp_path / "exam"
    shutil.copytree(ROOT / "docs" / "samples", folder)
    key = (folder / "versions-key.csv").read_text()
    (folder / "first.csv").write_text(re.sub("A,Q1,[A-C]", "A,Q1,D", key))

    def file(**settings):
        lines = (f"{name} = {json.dumps(value)}\n" for name, value in settings.items())
        (folder / "exam.toml").write_text("".join(lines), "utf-8-sig")
        return "--exam exam/exam.toml"

    return file


def as_flags(settings, command):
    known = {each.name for each in commands.commands[command].params}
    for name in known & settings.keys() - ({"key"} if command == "plan" else set()):
        flag, value = "--" + name.replace("_", "-"), settings[name]
        value = f"exam/{value}" if name in ("key", "original_key") else value
        for each in value if isinstance(value, list) else [value]:
            yield flag if each is True else f"{flag} {shlex.quote(str(each))}"


def result(run, line):
    for old in Path().glob("out.*"):
        old.unlink()
    outcome = run(line)
    assert outcome.status == 0, outcome.err
    return outcome, [each.read_bytes() for each in Path().glob("out.*")]


@pytest.mark.parametrize("command", LINES)
@pytest.mark.parametrize("seed", range(4))
def test_an_exam_file_gives_what_its_flags_give(run, exam, command, seed):
    rng = random.Random(f"{command} {seed}")
    settings = {"key": "versions-key.csv", "choices": 4, "standard": "50%", "resamples": 100}
    settings |= {name: rng.choice(each) for name, each in CHOICES.items() if rng.random() < 0.5}
    line = f"{command} {LINES[command]}"
    by_flags = result(run, f"{line} {' '.join(as_flags(settings, command))}")
    assert result(run, f"{line} {exam(**settings)}") == by_flags


@pytest.mark.parametrize(
    ("settings", "flags", "alone"),
    [
        ({"standard": "50%"}, "--standard 60%", "--items 12 --choices 4"),
        ({"standard": "50%"}, "--pass-mark 5", "--items 12 --choices 4"),
        ({"pass_mark": 5}, "--standard 60%", "--items 12 --choices 4"),
        ({}, "--mix 6x2,7x4", ""),
        ({}, "--guess 3/10", "--items 12"),
        ({"key": "versions-key.csv"}, "--items 20", "--choices 4"),
        ({"grades": [1, 5.5, 10], "grade_step": 0.5}, "--grades P=50%,F", "--items 12 --choices 4"),
        ({"exact": True}, "--no-exact", "--items 12 --choices 4"),
    ],
)
def test_a_flag_takes_a_settings_place(run, exam, settings, flags, alone):
    file = exam(items=12, choices=4, **settings)
    assert run(f"table {file} {flags}").rows == run(f"table {alone} {flags}").rows


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"standart": "50%"}, ["'standart'", "nearest is standard"]),
        ({"original-key": "x"}, ["nearest is original_key"]),
        ({"rows": "2-9"}, ["resit", "--rows"]),
        ({"accept": "odd-row"}, ["resit", "--accept"]),
        ({"exact": "no"}, ["true or false"]),
        ({"standard": "50% }"}, ["--standard"]),
    ],
)
def test_refusals(run, exam, settings, words):
    run(f"table --items 9 --choices 4 {exam(**settings)}").refuses(*words)


def test_a_file_that_is_not_toml(run, write):
    run("table --exam", write("standard = 55%\n", "exam.toml")).refuses("line 1", '"55%"')
    run("table --exam nowhere.toml").refuses("nowhere.toml")


@pytest.mark.parametrize("line", ["[exam]", "[settings]", "[key]"])
def test_a_section_is_called_one(run, write, line):
    run("table --exam", write(f"{line}\nitems = 9\n", "exam.toml")).refuses("square brackets")


def test_the_recorded_command_has_double_quotes_where_every_shell_reads_them(run, write):
    write("id,Right\n1,7\n", "my class.csv")
    line = "score 'my class.csv' --column Right --mix 4x2,6x4 --standard 50% -o out.html"
    run(line)
    assert recorded(Path("out.html")) == (
        'knownscore score "my class.csv" --mix "4x2,6x4" --column Right --standard 50% '
        "-o again.html"
    )
    run(f"{line} --title '$5 a go!'")
    assert "--title '$5 a go!'" in recorded(Path("out.html"))


def test_a_key_from_the_exam_file_is_never_written_over(run, exam):
    line = f"table {exam(key='versions-key.csv')} -o exam/versions-key.csv"
    run(line).refuses("is an input")


def test_python_takes_it_too(exam):
    exam(key="versions-key.csv", standard="50%", title="Biology 101")
    path = Path("exam/exam.toml")
    scores = knownscore.score("exam/versions.csv", exam=path, pass_mark=9)
    assert set(scores.table["pass_mark"].to_pylist()) == {9}
    assert knownscore.lookup(7, exam=path) == knownscore.lookup(7, mix="12x4", standard="50%")
    knownscore.save(knownscore.build_table(exam=path), "card.html", exam=path)
    assert "Biology 101" in Path("card.html").read_text("utf-8")


def test_a_table_takes_its_test_from_the_key(run, write):
    write("item,key,choices\nQ1,B,4\nQ2,A|D,4\nQ3,T,2\nQ4,C,5\nQ5,void,4\n", "key.csv")
    assert run("table --key key.csv").rows == run("table --mix 2x2,1x4,1x5").rows
    assert run("lookup 3 --key key.csv").rows == run("lookup 3 --mix 2x2,1x4,1x5").rows
    assert "Q2 accepts two answers" in run("table --key key.csv --format text").out


def recorded(path):
    if path.suffix == ".json":
        return json.loads(path.read_text("utf-8"))["settings"]["command"]
    if path.suffix == ".xlsx":
        cells = [str(c.value) for s in openpyxl.load_workbook(path) for row in s for c in row]
    else:
        cells = map(html.unescape, re.split("<[^>]*>", path.read_text("utf-8")))
    (command,) = (cell for cell in cells if re.match("knownscore (score|report) ", cell))
    return command


@pytest.mark.parametrize("made", ["score out.xlsx", "score out.html", "report out.html"])
def test_the_recorded_command_makes_the_same_file_in_a_fresh_folder(run, exam, monkeypatch, made):
    command, name = made.split()
    settings = {name: values[-1] for name, values in CHOICES.items()}
    file = exam(key="versions-key.csv", standard="50%", resamples=100, **settings)
    result(run, f"{command} exam/versions.csv {file} --rows 2-20 -o {name}")
    line, first = recorded(Path(name)), Path(name).read_bytes()
    assert "exam" not in line
    Path("exam/exam.toml").unlink()
    monkeypatch.chdir("exam")
    assert run(line.removeprefix("knownscore ")).status == 0
    assert Path(shlex.split(line)[-1]).read_bytes() == first


def test_keys_of_one_name_in_two_folders_are_told_apart(run, exam):
    shutil.copy("exam/first.csv", "versions-key.csv")
    keys = "--key exam/versions-key.csv --original-key versions-key.csv"
    result(run, f"report exam/versions.csv {keys} --standard 50% --resamples 100 -o out.json")
    assert "--original-key original_key-versions-key.csv" in recorded(Path("out.json"))


def test_a_typed_key_is_only_a_fingerprint_and_a_sheet_has_the_class_lists(run, write):
    write("id,Q1,Q2,Q3,Q4,Q5\n101,B,A,D,C,C\n")
    line = "class.csv --key BADCA --choices 4"
    run(f"score {line} -o out.html")
    page = Path("out.html").read_text("utf-8")
    assert "BADCA" not in page
    assert "--key KEY" in recorded(Path("out.html"))

    def fingerprint(line):
        run(f"feedback {line} -o out.pdf")
        with pdfplumber.open("out.pdf") as pdf:
            text = " ".join(pdf.pages[0].extract_text().split())
        return re.search(rf"knownscore {knownscore.__version__}, fingerprint (\w{{12}})", text)[1]

    assert fingerprint(line) in page
    assert fingerprint(line.replace("BADCA", "BADCB")) not in page
    assert fingerprint(f"{line} --prior beta:2,3") not in page


def test_help_has_a_subject_for_every_option_and_the_usual_ones_first(run):
    names = {each.name for command in commands.commands.values() for each in command.params}
    assert names - set(" ".join(SUBJECTS.values()).split()) == {"file", "right"}
    text = run("score --help").out
    assert text.index("--exam") < text.index("--standard S") < text.index("The test:")


def test_the_command_in_a_pdf_breaks_only_between_words(run, exam):
    settings = {name: values[0] for name, values in CHOICES.items()}
    line = f"score exam/versions.csv {exam(key='versions-key.csv', standard='50%', **settings)}"
    result(run, f"{line} -o out.html")
    command = recorded(Path("out.html")).replace("again.html", "again.pdf")
    result(run, f"{line} -o out.pdf")
    with pdfplumber.open("out.pdf") as pdf:
        assert command in " ".join(pdf.pages[-1].extract_text().split())


def test_a_plan_and_totals_take_their_test_from_the_key(run, exam, write):
    write(
        "item,key,choices\n" + "".join(f"Q{i},A,{2 + i // 4 * 2}\n" for i in range(8)), "exam/k.csv"
    )
    write("id,Midterm\n1,7\n2,5\n")
    file, mix = exam(key="k.csv", standard="50%"), "--mix 4x2,4x4 --standard 50%"
    for line in ("plan", "score class.csv --column Midterm"):
        assert run(f"{line} {file}").rows == run(f"{line} {mix}").rows
    run(f"score class.csv {file}").refuses("--column")
    run(f"table {exam(key='k.csv', choices=4)}").refuses("the line choices in the exam file")
    file = exam(key="k.csv", original_key="k.csv", standard="50%")
    run(f"score class.csv --column Midterm {file}").refuses('--mix "4x2,4x4"')
    assert run(f"score class.csv --column Midterm {file} --mix 4x2,4x4").status == 0


def test_a_setting_that_stands_twice(run, write):
    write("items = 20\nchoices = 4\nitems = 30\n", "twice.toml")
    run("table --exam twice.toml").refuses("stands twice", "line 3")
