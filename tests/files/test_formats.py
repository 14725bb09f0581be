"""What each format allows, the reader takes."""

import io
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from conftest import INPUTS

SCORE = "score --items 20 --choices 4"


def edited(data, part, change):
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(result, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == part else old.read(name))
    return result.getvalue()


def ods(*rows):
    def table(xml):
        start, end = xml.index(b"<table:table-row"), xml.rindex(b"</table:table-row>") + 18
        body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        return xml[:start] + body.encode() + xml[end:]

    return edited((INPUTS / "plain.ods").read_bytes(), "content.xml", table)


def cell(text, more=""):
    return (
        f'<table:table-cell office:value-type="string" {more}>'
        f"<text:p>{text}</text:p></table:table-cell>"
    )


def test_a_very_long_quoted_cell(run, write):
    path = write(f'id,note,correct\n1,"{"word, " * 40_000}",16\n2,12\n3,,9\n')
    assert [row.split(",")[-11] for row in run(SCORE, path).out.splitlines()[1:]] == ["16", "", "9"]


@pytest.mark.parametrize(
    ("formula", "status"),
    [
        (b"<f>3+4</f>", 2),
        (b'<f t="shared" si="0"/>', 2),
        (b"<f>3+4</f><v>0.0</v>", 2),
        (b"<f>3-3</f><v>0</v>", 0),
    ],
    ids=["no value", "shared", "a streaming writer's placeholder", "zero"],
)
def test_a_formula_where_the_workbook_asks_for_no_calculation(run, write, formula, status):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in (["id", "score"], [1, 15], [2, 77]):
        book.active.append(row)
    book.calculation.fullCalcOnLoad = None
    book.save(data)
    outcome = run(
        SCORE,
        write(
            edited(
                data.getvalue(),
                "xl/worksheets/sheet1.xml",
                lambda xml: xml.replace(b"<v>77</v>", formula),
            )
        ),
    )
    assert (outcome.status, "Open the workbook" in outcome.err) == (status, bool(status))


def test_a_formula_without_a_value_in_ods(run, write):
    data = ods(
        cell("id") + cell("score"),
        cell(1) + cell(15),
        cell(2) + '<table:table-cell table:formula="of:=3+4"/>',
    )
    run(SCORE, write(data)).refuses("Row 3", "Open the workbook")


def test_groups_merged_in_ods(run, write):
    merged = cell("9A", 'table:number-rows-spanned="2"')
    data = ods(
        cell("class") + cell("score"), merged + cell(15), "<table:covered-table-cell/>" + cell(7)
    )
    assert run(SCORE, write(data)).column("class") == ["9A", "9A"]


def test_ids_that_pandas_stored_as_a_range(run):
    pd.DataFrame({"correct": [15, 7]}, pd.RangeIndex(1001, 1003, name="id")).to_parquet("c.parquet")
    assert run(f"{SCORE} c.parquet").column("id") == ["1001", "1002"]


@pytest.mark.parametrize("is_nested", [False, True])
def test_a_small_parquet_file_of_long_repeated_text_is_refused(run, is_nested):
    notes = pa.DictionaryArray.from_arrays([0] * 40_000, ["x" * 100_000])
    notes = pa.ListArray.from_arrays(range(40_001), notes) if is_nested else notes
    pq.write_table(
        pa.table({"notes": notes, "correct": [15] * 40_000}), "c.parquet", store_schema=False
    )
    run(f"{SCORE} c.parquet").refuses("600 megabytes")
