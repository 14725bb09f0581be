import csv
import io
import shlex
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from knownscore.cli.main import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
INPUTS = ROOT / "tests" / "inputs"


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.status == 0, self.err
        return list(csv.DictReader(io.StringIO(self.out, newline="")))

    def column(self, name):
        return [row[name] for row in self.rows]

    def refuses(self, *words):
        assert (self.status, self.out) == (2, ""), self.err
        assert all(word in self.err for word in words), self.err
        assert len(self.err.partition("\n\n")[0]) < 700, self.err  # an excerpt may follow


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a command in an empty folder. Paths go after the line, so that none is split."""
    monkeypatch.chdir(tmp_path)

    def command(line, *paths):
        status = main([*shlex.split(line), *map(str, paths)])
        return Outcome(status, *capsys.readouterr())

    return command


@pytest.fixture
def write(tmp_path):
    def file(text, name="class.csv"):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return file


def right(outcome):
    """The numbers right in a line, with a dash for each who has no score."""
    return " ".join(each or "-" for each in outcome.column("n_correct"))


def named_by_words(value):
    """A case of refusal is named by the words that its message must have."""
    return " ".join(value) if isinstance(value, list) else ""
