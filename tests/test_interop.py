"""Each program in examples/, on a class with every cell of the table: `make interop`."""

import csv
import os
import shutil
import subprocess
import sys

import pytest

import knownscore
from conftest import ROOT

pytestmark = pytest.mark.interop
DUCKDB = "import duckdb, pathlib, sys; duckdb.execute(pathlib.Path(sys.argv[1]).read_text())"
PROGRAMS = {
    "join.R": ["Rscript"],
    "join.mjs": ["node"],
    "join.sql": [sys.executable, "-c", DUCKDB],
    "join_pandas.py": [sys.executable],
    "join_polars.py": [sys.executable],
    "join_spark.py": [sys.executable],
}
LOCAL_SPARK = {
    "SPARK_LOCAL_IP": "127.0.0.1",
    "PYSPARK_SUBMIT_ARGS": "--master local[2] --conf spark.ui.enabled=false pyspark-shell",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_example_reads_every_value_bit_for_bit(name, tmp_path):
    cells = {f"{i:05}": row for i, row in enumerate(knownscore.load_table().to_pylist())}
    lines = [f"{i},{r['n_items']},{r['n_choices']},{r['n_correct']}" for i, r in cells.items()]
    header = (ROOT / "examples" / "class.csv").read_text().splitlines()[0]
    shutil.copytree(ROOT / "tables", tmp_path / "tables")
    (tmp_path / "examples").mkdir()
    (tmp_path / "examples" / "class.csv").write_text("\n".join([header, *lines, "absent,40,4,\n"]))

    line = [*PROGRAMS[name], ROOT / "examples" / name]
    subprocess.run(line, cwd=tmp_path, env=os.environ | LOCAL_SPARK, check=True)

    result = tmp_path / "scored.csv"
    parts = result.glob("*.csv") if result.is_dir() else [result]
    found = {r["id"]: r for part in parts for r in csv.DictReader(part.read_text().splitlines())}
    assert found.pop("absent")["known"] == ""
    assert found.keys() == cells.keys()
    for key, row in cells.items():
        assert float(found[key]["known"]).hex() == row["known"].hex()
        for column in ("known_rounded", "known_low", "known_high"):
            assert found[key][column] == str(row[column])


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_example_fails_where_a_score_has_no_row(name, tmp_path):
    shutil.copytree(ROOT / "tables", tmp_path / "tables")
    (tmp_path / "examples").mkdir()
    rows = "id,n_items,n_choices,n_correct\n007,40,4,28\n012,60,4,41\n"
    (tmp_path / "examples" / "class.csv").write_text(rows)
    line, env = [*PROGRAMS[name], ROOT / "examples" / name], os.environ | LOCAL_SPARK
    done = subprocess.run(line, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode
    assert "ends at 50 items" in done.stderr
