"""The manual's examples run, and say what they show."""

import doctest
import importlib
import re
import shutil
import sys

import pytest

from conftest import ROOT
from knownscore import limits
from knownscore.cli.commands import knownscore
from knownscore.model.columns import COLUMNS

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
    for example in blocks(page, "console").split("$ knownscore ")[1:]:
        line, _, expected = example.partition("\n")
        status, out, err = run(line)
        assert status == 0, err
        assert doctest.OutputChecker().check_output(expected, out + err, doctest.ELLIPSIS), (
            out + err
        )


@having("pycon")
def test_python(page, samples):
    examples = doctest.DocTestParser().get_doctest(blocks(page, "pycon"), {}, page.name, None, 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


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
