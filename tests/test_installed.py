"""The package as users install it, outside the checkout: `make wheel-test`."""

import os
import subprocess
import sys
import venv

import pytest

from conftest import INPUTS, ROOT

pytestmark = pytest.mark.installed


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_main_jobs(source, tmp_path):
    def run(*line):
        done = subprocess.run(line, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)  # by way of the sdist
        (package,) = tmp_path.glob("*.whl")
    venv.create(tmp_path / "env", with_pip=True)
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    python, knownscore = scripts / "python", scripts / "knownscore"
    run(python, "-m", "pip", "install", "--constraint", ROOT / "constraints.txt", package)
    test = ["--items", "20", "--choices", "4"]
    assert ",1.54," in run(knownscore, "lookup", "5", *test)
    assert "5,300 rows is right" in run(knownscore, "verify")
    assert run(python, "-c", "import knownscore; print(len(knownscore.load_table()))") == "5300\n"
    for name in ("book.pdf", "book.html"):
        run(knownscore, "table", "--items", "1-50", "--choices", "2-5", "-o", name)
        assert (tmp_path / name).read_bytes() == (ROOT / "tables" / name).read_bytes()
    run(knownscore, "score", INPUTS / "plain.ods", *test, "-o", "scored.xlsx")
    assert "averaged 10.50 right" in run(knownscore, "report", INPUTS / "plain.csv", *test)
