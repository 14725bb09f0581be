"""Laying a document out through the Jinja templates."""

import base64
from dataclasses import replace
from typing import Any

from knownscore import progress
from knownscore.errors import InputError, quote
from knownscore.render import line_breaks
from knownscore.render.document import Document, Table
from knownscore.render.fonts import FontChoice
from knownscore.render.prose import templates

PAPERS = {"a4": "a4", "letter": "us-letter"}


def to_html(document: Document) -> bytes:
    environment = templates(autoescape=True)
    environment.filters["base64"] = lambda text: base64.b64encode(text.encode()).decode()
    return environment.get_template("document.html.j2").render(document=document).encode()


def to_pdf(document: Document, paper: str) -> bytes:
    import typst

    if paper not in PAPERS:
        raise InputError(f"--paper can't be {quote(paper)}. Choose a4 or letter.")
    progress.begin("Typesetting")
    fonts = FontChoice()
    pages = [
        replace(
            page, blocks=[fonts.drawable(b) if isinstance(b, Table) else b for b in page.blocks]
        )
        for page in document.pages
    ]
    tables = [block for page in pages for block in page.blocks if isinstance(block, Table)]
    is_wide = any(map(line_breaks.needs_landscape, tables))

    def literal(value: Any) -> str:
        """Every `{{ }}` becomes a Typst value, so no text is ever read as markup."""
        if isinstance(value, str):
            text = value if value.startswith("<svg xmlns") else fonts.spelled(value)
            return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
        if isinstance(value, list | tuple):
            return "(" + "".join(f"{literal(each)}," for each in value) + ")"
        return "none" if value is None else str(value).lower()

    environment = templates(finalize=literal)
    environment.filters["fitted"] = lambda table: line_breaks.fit(table, is_wide)
    source = environment.get_template("document.typ.j2").render(
        document=replace(document, pages=pages), paper=PAPERS[paper], landscape=is_wide, fonts=fonts
    )
    # No date and no stray system fonts: the same input gives the same bytes. Tags would make the
    # file many times larger.
    compiler = typst.Compiler(source.encode(), font_paths=typst.Fonts(False, True, fonts.folders))
    fonts.warn_of_missing()
    return compiler.compile(format="pdf", pdf_tags=False)  # type: ignore[return-value]
