"""`verify` passes what is right, and names whatever isn't."""

import struct
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

from knownscore import InputError, build_table, load_table, verify

TABLE = build_table(items="5-8", choices="2-4", standard="50%", grades="1,5.5,10", exact=True)


def flipped(table, name, row, bit=0):
    cells = table[name].to_pylist()
    value = cells[row]
    if isinstance(value, float):
        (bits,) = struct.unpack("Q", struct.pack("d", value))
        (cells[row],) = struct.unpack("d", struct.pack("Q", bits ^ 1 << bit))
    elif isinstance(value, str):
        cells[row] = value[:-1] + chr(ord(value[-1]) ^ 1)
    else:
        cells[row] = type(value)(value ^ 1 << bit)
    return table.set_column(table.column_names.index(name), name, pa.array(cells, table[name].type))


def test_the_published_table_passes(run):
    assert run("verify") == (0, "Every cell of the 5,300 rows is right.\n", "")


def test_one_changed_bit_in_the_published_table_gives_status_1(run):
    pq.write_table(flipped(load_table(), "known", 3000), "t.parquet")
    outcome, row = run("verify t.parquet"), load_table().slice(3000, 1).to_pylist()[0]
    assert outcome.status == 1
    assert outcome.out.startswith(
        f"n_items={row['n_items']} guess='{row['guess']}' n_correct={row['n_correct']}: known is"
    )
    assert outcome.out.count("\n") == 1


@pytest.mark.parametrize("has_metadata", [True, False])
@pytest.mark.parametrize("name", TABLE.column_names)
def test_every_column_is_covered(name, has_metadata):
    table = TABLE if has_metadata else TABLE.replace_schema_metadata()
    assert verify(table)
    columns = {each.column for each in verify(flipped(table, name, 40)).differences}
    assert None in columns if name in ("n_items", "n_correct", "guess") else columns == {name}


def test_a_minus_zero_and_a_huge_length_are_differences():
    assert not verify(flipped(TABLE, "known", 0, bit=63))
    assert not verify(flipped(TABLE, "n_items", 0, bit=30).replace_schema_metadata())


def test_missing_and_repeated_rows():
    (missing,) = verify(pa.concat_tables([TABLE[:3], TABLE[4:]])).differences
    assert (missing.n_correct, missing.problem) == (3, "is missing")
    (repeated,) = verify(pa.concat_tables([TABLE, TABLE[2:3]])).differences
    assert (repeated.n_correct, repeated.problem) == (2, "appears 2 times")
    assert len(verify(TABLE.filter(pc.field("n_items") < 8)).differences) == 27


@pytest.mark.parametrize(
    "options",
    [
        "--items 1-12 --guess 0.37 --level 0.5 --digits 40 --exact",
        "--items 60 --choices 4 --prior beta:0.3,2.5 --standard 20",
        "--items 1-3,30 --choices 3 --prior logit-normal:0,3 --digits 50",
        "--mix 7x3,11x4,2x2/5 --standard 100% --digits 0",
        "--items 5 --guess 1/3000000000",
        "--items 5 --guess 1/2000000",
        "--items 20,30 --choices 4 --pass-mark 15 --grades 6,4,1 --grade-step 0.25",
        "--items 30 --choices 4 --pass-mark 15 --pass-rule classical --grades 0.0,10,20",
        "--items 40 --choices 4 --grades A=90%,B=80%,F --pass-mark 35 --pass-rule score",
        "--items 9-20 --choices 2,3 --grades A=90%,B=60%,F --pass-rule classical",
        "--mix 7x3,11x4,2x5 --prior logit-normal:-1,0.5",
    ],
)
def test_any_table_that_was_written_passes(run, options):
    assert run(f"table {options} -o t.parquet").status == 0
    assert run("verify t.parquet").status == 0
    assert verify(load_table("t.parquet").replace_schema_metadata())


def test_what_is_not_a_table_is_refused(run, write):
    pq.write_table(pa.table({"a": [1]}), "other.parquet")
    run("verify other.parquet").refuses("not a score table")
    pq.write_table(TABLE, "t.parquet")
    run("verify", write(Path("t.parquet").read_bytes()[:-30])).refuses("damaged")
    run("verify", write("id,correct\n")).refuses("isn't Parquet")
    run("verify nowhere.parquet").refuses("nowhere.parquet")


def test_a_newer_format_is_refused():
    with pytest.raises(InputError, match="newer format"):
        verify(TABLE.replace_schema_metadata({"knownscore": '{"format_version": 2}'}))


def test_too_many_terms_are_refused():
    with pytest.raises(InputError, match="6,000,000 terms"):
        verify(build_table(items=3463, choices=2))
