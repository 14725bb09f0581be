"""The files in tables/."""

import hashlib
import json
import warnings

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest

from conftest import INPUTS, ROOT
from knownscore import load_table, save, verify

TABLES = ROOT / "tables"


def test_the_parquet_file_is_one_that_every_reader_takes():
    file = pq.ParquetFile(TABLES / "scores.parquet")
    assert set(file.schema_arrow.types) == {pa.int32(), pa.float64(), pa.string()}
    assert file.metadata.row_group(0).column(0).compression == "SNAPPY"


def test_the_csv_holds_the_same_values():
    options = pyarrow.csv.ConvertOptions(column_types=load_table().schema)
    assert pyarrow.csv.read_csv(TABLES / "scores.csv", convert_options=options).equals(load_table())


def test_the_data_package_is_valid_and_its_hashes_are_right():
    package = json.loads((TABLES / "datapackage.json").read_bytes())
    for resource in package["resources"]:
        digest = hashlib.sha256((TABLES / resource["path"]).read_bytes()).hexdigest()
        assert resource["hash"] == f"sha256:{digest}"
        assert [f["name"] for f in resource["schema"]["fields"]] == load_table().column_names
    with warnings.catch_warnings(action="ignore"):
        import frictionless

        assert frictionless.validate(TABLES / "datapackage.json").valid


def test_a_table_stored_in_format_1_still_opens_whole():
    table = load_table(INPUTS / "format-1.parquet")
    assert (table.num_rows, table.num_columns) == (21, 17)
    assert verify(table)


@pytest.mark.parametrize("has_metadata", [True, False])
def test_a_table_stored_before_pass_rules_verifies_and_prints_by_its_own_rule(
    has_metadata, tmp_path
):
    table = load_table(INPUTS / "format-1-standard.parquet")
    table = table if has_metadata else table.replace_schema_metadata()
    assert verify(table)
    save(table, tmp_path / "card.html")
    assert "Pass mark: 26 right" in (tmp_path / "card.html").read_text("utf-8")
