"""Reading a result back from each format, with other software than wrote it."""

import csv
import json
import re
from html.parser import HTMLParser
from pathlib import Path

import openpyxl
import pdfplumber
import pyarrow.parquet as pq


class HtmlTables(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tables, self.into = [], None
        self.feed(Path(path).read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        if tag == "table":
            self.tables.append([])
        if tag in ("tr", "caption"):
            self.tables[-1].append([])
        if tag in ("td", "th", "caption"):
            self.into = {"text": "", **dict(attributes)}
            self.tables[-1][-1].append(self.into)

    def handle_endtag(self, tag):
        self.into = None if tag in ("td", "th", "caption") else self.into

    def handle_data(self, data):
        if self.into:
            self.into["text"] += data


def text_of(path):
    """What a reader sees in a PDF, a page or a text file, line by line."""
    if str(path).endswith(".pdf"):
        with pdfplumber.open(path) as pdf:
            return "\n".join(page.extract_text(x_tolerance=1.5) for page in pdf.pages)
    text = Path(path).read_text("utf-8")
    if str(path).endswith(".html"):
        text = re.sub(r"(?s)<(script|style)\b.*?</\1>", "", text)
        text = re.sub(r"<[^>]*>", " ", text.replace("</tr>", "\n"))
    return re.sub(" +", " ", text)


def prose_of(path):
    return " ".join(text_of(path).split())


def records(path):
    """The rows of a data file, with every cell as text."""
    extension = Path(path).suffix
    if extension == ".csv":
        return list(csv.DictReader(Path(path).read_text("utf-8").splitlines()))
    if extension == ".xlsx":
        head, *cells = openpyxl.load_workbook(path).worksheets[0].values
        rows = [dict(zip(head, row, strict=True)) for row in cells]
    elif extension == ".json":
        rows = json.loads(Path(path).read_bytes())
    else:
        rows = pq.read_table(path).to_pylist()
    words = {"True": "true", "False": "false", "None": ""}
    return [{name: words.get(str(v), str(v)) for name, v in row.items()} for row in rows]


def box_data(path):
    return json.loads(re.search(r'id="data">(.*?)</script>', Path(path).read_text("utf-8"))[1])
