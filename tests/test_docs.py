"""The manual's examples run, and say what they show."""

import doctest
import importlib
import re
import shutil
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from conftest import ROOT
from definition import posterior
from knownscore import limits
from knownscore.cli.commands import knownscore
from knownscore.model.columns import COLUMNS
from knownscore.version import VERSION

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("**/*.md"))]


def blocks(page, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S))


def having(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize(
        "page", pages, ids=lambda page: page.relative_to(ROOT).as_posix()
    )


@pytest.fixture
def samples(run, tmp_path):
    shutil.copytree(ROOT / "docs" / "samples", tmp_path, dirs_exist_ok=True)


@having("console")
def test_commands(page, run, samples, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    if page.stem == "first-exam":
        monkeypatch.chdir(page.stem)
    for example in blocks(page, "console").split("$ knownscore ")[1:]:
        line, _, expected = example.partition("\n")
        status, out, err = run(line)
        assert status == (2 if expected.startswith("Error:") else 0), err
        assert doctest.OutputChecker().check_output(expected, out + err, doctest.ELLIPSIS), (
            out + err
        )


@having("pycon")
def test_python(page, samples):
    examples = doctest.DocTestParser().get_doctest(blocks(page, "pycon"), {}, page.name, None, 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


def test_the_first_exam_shows_its_own_files(run, samples, monkeypatch):
    monkeypatch.chdir("first-exam")
    page = (ROOT / "docs" / "first-exam.md").read_text("utf-8")
    shown = re.findall(r"```(?:csv|toml)\n(.*?)```", page, re.S)
    names = ["key-1.csv", "exam.toml", "exam-2.toml", "exam-3.toml"]
    for text, name in zip(shown, names, strict=True):
        assert text in Path(name).read_text("utf-8")


def test_the_first_exams_exports_hold_the_uploads_before_them(run, samples, monkeypatch):
    monkeypatch.chdir("first-exam")
    for n in (2, 3):
        outcome = run(
            f"score answers.csv --exam exam-{n}.toml --gradebook export-{n}.csv --into Exam"
        )
        assert "0 new, 0 raised, 31 unchanged" in outcome.err


def test_the_readme_shows_a_true_table():
    posteriors = (posterior(10, Fraction(1, 4), x) for x in range(11))
    means = (sum(k * chance for k, chance in enumerate(each)) for each in posteriors)
    cells = " | ".join(f"{float(mean):.2f}" for mean in means)
    assert f"| **Known** | {cells} |" in (ROOT / "README.md").read_text("utf-8")


def test_the_citation_is_of_this_version():
    assert f"\nversion: {VERSION}\n" in (ROOT / "CITATION.cff").read_text("utf-8")


def test_docstrings():
    found = doctest.testmod(importlib.import_module("knownscore.public"))
    assert found.attempted
    assert not found.failed


def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / (path or page.name)
            assert target.exists(), (page.name, path)
            if anchor:
                assert f"# {anchor.replace('-', ' ')}\n" in target.read_text("utf-8").lower()


def test_every_option_column_and_limit_is_in_the_manual():
    options = {each.opts[-1] for command in knownscore.commands.values() for each in command.params}
    expected = {
        "commands.md": [f"`{name}" for name in options - {"--output"} if name.startswith("--")],
        "columns.md": [f"`{name}`" for name in COLUMNS],
        "limits.md": [f"{v.most:,}" for v in vars(limits).values() if isinstance(v, limits.Limit)],
    }
    for name, words in expected.items():
        text = (ROOT / "docs" / name).read_text("utf-8")
        assert [word for word in words if word not in text] == []
