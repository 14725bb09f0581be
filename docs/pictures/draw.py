"""Draw the pictures in first-exam.md from its sample. `make pictures` runs this."""

import tempfile
from pathlib import Path

import pdfplumber

from knownscore.cli.main import main

HERE = Path(__file__).parent
SAMPLE = HERE.parent / "samples" / "first-exam"
ANSWERS = SAMPLE / "answers.csv"
NOTE = "Appeals close on 20 January."
# Each picture's command, its page from 0, and how much of that page's height is shown.
PICTURES = {
    "card": (["table", "--exam", SAMPLE / "exam.toml"], 0, 0.78),
    "report": (["report", ANSWERS, "--exam", SAMPLE / "exam.toml"], 0, 1.0),
    "sheet": (["feedback", ANSWERS, "--exam", SAMPLE / "exam-3.toml", "--note", NOTE], 3, 0.8),
}

with tempfile.TemporaryDirectory() as folder:
    for name, (command, number, share) in PICTURES.items():
        path = Path(folder) / f"{name}.pdf"
        if status := main([*map(str, command), "-o", str(path)]):
            raise SystemExit(status)
        with pdfplumber.open(path) as pdf:
            page = pdf.pages[number]
            shown = page.crop((0, 0, page.width, page.height * share))
            shown.to_image(resolution=110, antialias=True).save(HERE / f"{name}.png", colors=32)
