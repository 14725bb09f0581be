"""Bad input, limits and faults: a clear refusal, and nothing lost."""

import contextlib
import errno
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import knownscore
from conftest import INPUTS
from knownscore import InputError, limits
from knownscore.cli import main

COMMAND = [sys.executable, "-m", "knownscore"]
TEST = ["--items", "20", "--choices", "4"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("lookup 41 --items 40 --choices 4", "41 right is more than"),
        ("lookup 1.5 --items 40 --choices 4", "whole number"),
        ("lookup 1 --items 40 --choices 1", "--choices"),
        ("lookup 1 --items 40", "--choices"),
        ("lookup 1 --items 1-5 --choices 4", "one number each"),
        ("lookup 1 --items 4 --choices 4 --guess 0.2", "only one of"),
        ("lookup 1 --items 4 --guess 1", "below 1"),
        ("lookup 1 --items 4 --guess 1/0", "--guess"),
        ("lookup 1 --items 4 --guess 1e-999999999", "--guess"),
        ("lookup 1 --items 4 --guess 1e-30", "20 digits"),
        ("lookup 1 --items 5 --mix 2x2,2x4", "--mix has 4 items"),
        ("lookup 1 --mix 7", "7x3"),
        ("lookup 1 --mix 2x2 --prior beta:nan,1", "'nan'"),
        ("lookup 1 --mix 2x2 --prior logit-normal:0,1e9", "SIGMA"),
        ("lookup 1 --mix 2x2 --prior logit-normal:0,1 --exact", "no exact"),
        ("lookup 1 --mix 2x2 --level 95", "0.95"),
        ("lookup 1 --mix 2x2 --standard 3", "more than"),
        ("table --mix 2x2 -o nowhere/t.csv", "no folder"),
        ("table --mix 2x2 -o t.docx", ".pdf"),
        ("table --items 5-1 --choices 4", "backwards"),
        ("table --items 1-99999999999 --choices 4", "20,000 items"),
        ("table --items 20001 --choices 4", "20,000 items"),
        ("table --items 1001 --choices 4 --prior logit-normal:1,2", "1,000 items"),
        ("table --mix 1000x2,1001x4", "2,000 items"),
        ("table --mix 150x2,151x4 --prior beta:2,3", "300 items"),
        ("table --items 2001 --choices 4 --exact", "2,000 items"),
        ("table --items 1-2000 --choices 2-5", "2,500,000 cells"),
        ("table --items 1-111 --choices 2-5 -o t.pdf", "25,000 cells"),
        ("table --items 1-400 --choices 2-5 -o t.xlsx", "250,000 rows"),
        ("table --items 1-800 --choices 2-5 -o t.json", "1,000,000 rows"),
        ("table --items 1-1000 --choices 4 --prior logit-normal:1,2", "estimated work"),
        ("table --mix 2x2 --digits 1001", "1,000 digits"),
        ("table --mix 2x2 --digits 51 --prior logit-normal:0,1", "50 digits"),
        ("report x.csv --mix 2x2 --resamples 1000001", "1,000,000 resamples"),
        ("score nowhere.csv --mix 2x2", "nowhere.csv"),
        ("score . --mix 2x2", "Can't read"),
        ("score x.csv --mix 2x2 --blanks skip", "--blank-column"),
    ],
)
def test_bad_input_gets_status_2_and_a_short_message(run, tmp_path, line, words):
    run(line).refuses(words)
    assert not list(tmp_path.iterdir())


def test_the_limit_on_examinees_counts_people(run, monkeypatch):
    for most, status in ((5, 0), (4, 2)):
        monkeypatch.setattr(limits, "EXAMINEES", limits.EXAMINEES._replace(most=most))
        assert run("score --items 20 --choices 4", INPUTS / "excel-semicolons.csv").status == status


def test_no_command_overwrites_its_input(run, write):
    answers, key = write("id,Q\n1,A\n"), write("item,key,choices\nQ,A,4\n", "key.csv")
    os.link(answers, "alias.json")
    for command in ("score -o class.csv", "score -o ./key.csv", "report -o alias.json"):
        run(f"{command} --key key.csv class.csv").refuses("is an input")
    with pytest.raises(InputError, match="is an input"):
        knownscore.save(knownscore.score(answers, key=key), key)
    with answers.open("rb") as source, answers.open("ab") as end:
        line = [*COMMAND, "score", "-", "--key", "key.csv"]
        assert subprocess.run([*line, "-o", "class.csv"], stdin=source).returncode == 2
        assert subprocess.run(line, stdin=source, stdout=end).returncode == 2
    assert answers.read_text() == "id,Q\n1,A\n"


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EACCES])
def test_a_failed_write_keeps_the_old_file(run, write, tmp_path, monkeypatch, code):
    def fail(_):
        raise OSError(code, os.strerror(code))

    old = write("old", "t.csv")
    monkeypatch.setattr(os, "fsync", fail)
    run("table --items 5 --choices 4 -o t.csv").refuses(os.strerror(code))
    assert (list(tmp_path.iterdir()), old.read_text()) == ([old], "old")


@posix
def test_replacing_a_private_file_keeps_it_private(run, write):
    write("old", "t.csv").chmod(0o600)
    run("table --items 5 --choices 4 -o t.csv")
    assert Path("t.csv").stat().st_mode & 0o777 == 0o600


@posix
@pytest.mark.parametrize("extension", ["csv", "parquet", "xlsx", "pdf"])
def test_a_disk_that_fills_up_midway(tmp_path, extension):
    import resource

    done = subprocess.run(
        [*COMMAND, "table", "--items", "300", "--choices", "4", "-o", tmp_path / f"t.{extension}"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "Traceback" not in done.stderr


@posix
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_an_interruption_leaves_the_old_file_whole(tmp_path, write, stop):
    old = write("old", "t.csv")
    line = [*COMMAND, "table", "--items", "1-1100", "--choices", "2-5", "-o", old]
    with subprocess.Popen(
        line,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(getattr(signal, stop), signal.SIG_DFL),
    ) as job:
        while job.poll() is None and len(list(tmp_path.iterdir())) < 2:
            time.sleep(0.01)
        job.send_signal(getattr(signal, stop))
        assert "Traceback" not in job.stderr.read()
    assert (job.returncode, list(tmp_path.iterdir()), old.read_text()) == (130, [old], "old")


@posix
def test_a_closed_pipe_ends_quietly():
    line = [*COMMAND, "table", "--items", "1-99", "--choices", "4"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as job:
        job.stdout.readline()
        job.stdout.close()
        assert job.stderr.read() == b""
    assert job.returncode == 141


@posix
def test_a_terminal_gets_a_readable_table_and_progress():
    import pty

    screen, terminal = pty.openpty()
    script = "from knownscore.cli import messages, main; messages.PATIENCE = 0; main.run()"
    line = [sys.executable, "-c", script, "lookup", "900", "--items", "1000", "--choices", "4"]
    line += ["--prior", "logit-normal:0,2"]
    with subprocess.Popen(
        line, stdout=terminal, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    ):
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):  # how Linux ends a terminal
            while part := os.read(screen, 4096):
                shown += part
    os.close(screen)
    assert shown.index(b"0:00:0") < shown.index(b"Right")


def test_standard_input_in_an_ascii_locale():
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for command in (["score"], ["score", "--format", "text"], ["report", "--by", "name"]):
        done = subprocess.run(
            [*COMMAND, *command, "-", *TEST],
            input=(INPUTS / "plain.csv").read_bytes(),
            env=os.environ | ascii_only,
            capture_output=True,
            check=True,
        )
        assert "Élève A" in done.stdout.decode()


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["lookup", "5"], {"numpy", "pyarrow", "mpmath", "rich", "jinja2"}),
        (["lookup", "5", "--format", "text"], {"numpy", "pyarrow", "mpmath", "rich", "jinja2"}),
        (["score", str(INPUTS / "plain.csv")], {"scipy", "pandas.core", "matplotlib", "jinja2"}),
    ],
)
def test_commands_load_only_what_they_need(arguments, unwanted):
    line = [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments, *TEST]
    report = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    loaded = {row.split("|")[-1].strip() for row in report.splitlines()}
    assert "click" in loaded
    assert not loaded & unwanted


pieces = st.sampled_from(
    [*"0123456789,.-/:%xe ", "beta:", "logit-normal:", "nan", "٣", "²", "99999"]
)


@settings(max_examples=400)
@given(
    st.sampled_from(["items", "choices", "guess", "mix", "prior", "level", "standard", "digits"]),
    st.lists(pieces, max_size=6).map("".join),
)
def test_random_options_give_a_score_or_a_refusal(name, text):
    base = {"mix": {}, "guess": {"items": 9}}.get(name, {"items": 9, "choices": 4})
    with contextlib.suppress(InputError):
        assert 0 < knownscore.lookup(1, **base | {name: text}).known < 1


@settings(max_examples=400)
@given(
    st.sampled_from(sorted(path.name for path in INPUTS.glob("*.*"))),
    st.lists(
        st.tuples(
            st.integers(0, 9999),
            st.integers(0, 9),
            st.binary(max_size=2) | pieces.map(str.encode) | st.sampled_from([b'"', b"\n", b";"]),
        ),
        max_size=4,
    ),
)
def test_damaged_files_give_scores_or_a_refusal(write, name, edits):
    data = (INPUTS / name).read_bytes()
    for at, length, new in edits:
        at %= len(data) + 1
        data = data[:at] + new + data[at + length :]
    options = {"key": INPUTS / "answers-key.csv", "blanks": "skip"}
    if name != "answers.csv":
        options = {"items": 20, "choices": 4, "column": "midterm" if b"Midterm" in data else None}
    with contextlib.suppress(InputError):
        rows = knownscore.score(write(data), **options).table.to_pylist()
        assert all((row["known"] is None) == (row["score_status"] != "scored") for row in rows)


@posix
def test_replacing_a_file_keeps_its_group(run, write):
    groups = [12345] if os.geteuid() == 0 else [g for g in os.getgroups() if g != os.getegid()]
    if not groups:
        pytest.skip("needs a second group")
    os.chown(write("old", "t.csv"), -1, groups[0])
    run("table --items 5 --choices 4 -o t.csv")
    assert Path("t.csv").stat().st_gid == groups[0]


def test_a_plot_needs_no_backend(tmp_path):
    env = os.environ | {"MPLBACKEND": "not_installed"}
    subprocess.run([*COMMAND, "table", *TEST, "-o", tmp_path / "card.html"], env=env, check=True)
    assert "image/svg" in (tmp_path / "card.html").read_text("utf-8")


@posix
def test_the_exit_leaves_no_temporary_folder_where_there_is_no_home(tmp_path):
    temporary, home = tmp_path / "temporary", tmp_path / "a file"
    temporary.mkdir()
    home.touch()
    env = {name: v for name, v in os.environ.items() if not name.startswith(("MPL", "XDG"))}
    env |= {"HOME": str(home), "TMPDIR": str(temporary)}
    line = [*COMMAND, "table", *TEST, "-o", tmp_path / "card.html"]
    done = subprocess.run(line, env=env, capture_output=True, text=True, check=True)
    assert str(temporary) in done.stderr, "Matplotlib says where it made its folder"
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize("status", [0, 1])
def test_the_exit_keeps_the_status_and_what_was_printed(status):
    script = (
        "import sys\n"
        "from knownscore.cli import main\n"
        "def command():\n"
        "    sys.stdout.write('out')\n"
        "    sys.stderr.write('err')\n"
        f"    return {status}\n"
        "main.main = command\n"
        "main.run()"
    )
    env = os.environ | {"PYTHONUNBUFFERED": ""}
    done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (status, b"out", b"err")


def test_windows_gets_no_wildcards_and_its_own_word_for_a_closed_pipe(monkeypatch):
    def command(*_, **given):
        assert given["windows_expand_args"] is False
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(main.knownscore, "main", command)
    monkeypatch.setattr(sys, "platform", "win32")
    assert main.main([]) == 141


def test_a_link_that_leads_in_a_circle(run, tmp_path):
    (tmp_path / "t.csv").symlink_to("t.csv")
    run("table --items 5 --choices 4 -o t.csv").refuses("Can't write 't.csv'")
