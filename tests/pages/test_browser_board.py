"""A notice board, as a browser prints it."""

import io
from itertools import pairwise

import pdfplumber
import pytest

pytestmark = pytest.mark.browser
pytest_plugins = ["browsing"]
CENTIMETRE = 72 / 2.54


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_each_id_stands_close_to_its_grade(page, run, write, tmp_path, paper):
    write("id,correct\n" + "".join(f"{1000 + i},{15 + i % 25}\n" for i in range(70)))
    test = "--items 40 --choices 4 --standard 50% --grades 1,5.5,10 --title 'Biology 101, January'"
    assert run(f"score class.csv {test} --keep id,grade -o board.html").status == 0
    page.goto((tmp_path / "board.html").as_uri())
    gaps = []
    with pdfplumber.open(io.BytesIO(page.pdf(format=paper))) as pdf:
        for sheet in pdf.pages[:2]:
            assert "40 items with 4 choices. Pass mark: 25 right" in sheet.extract_text()
            words = sheet.extract_words()
            for id_, grade in pairwise(words):
                if id_["text"].isdecimal() and int(id_["text"]) in range(1000, 1070):
                    gaps.append(grade["x0"] - id_["x1"])
    assert len(gaps) == 70
    assert all(0 < gap < 2 * CENTIMETRE for gap in gaps)
