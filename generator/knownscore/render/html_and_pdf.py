"""Laying a document out through the Jinja templates."""

import base64
from collections.abc import Iterable, Iterator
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
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters["least_width"] = line_breaks.least_width
    environment.globals["course"] = document.course
    values: dict[str, Any] = {
        "document": document,
        "box": document.box and document.box(),
        "landscape": any(
            line_breaks.least_width(table) > line_breaks.PORTRAIT for table in _tables(document)
        ),
    }
    return environment.get_template("document.html.j2").render(values).encode()


def to_pdf(document: Document, paper: str) -> bytes:
    progress.begin("Typesetting")
    (pdf,) = to_pdfs([document], paper)
    return pdf


def to_pdfs(documents: Iterable[Document], paper: str) -> Iterator[bytes]:
    """These share their templates and fonts, which take longer to load than a page to set."""
    import typst

    if paper not in PAPERS:
        raise InputError(f"--paper can't be {quote(paper)}. Choose a4 or letter.")
    fonts = FontChoice()

    def literal(value: Any) -> str:
        """Every `{{ }}` becomes a Typst value, so no text is ever read as markup."""
        if isinstance(value, str):
            text = value if value.startswith("<svg xmlns") else fonts.spelled(value)
            return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
        if isinstance(value, list | tuple):
            return "(" + "".join(f"{literal(each)}," for each in value) + ")"
        return "none" if value is None else str(value).lower()

    environment = templates(finalize=literal)
    environment.filters["fitted"] = line_breaks.fit
    template, compiler, folders = environment.get_template("document.typ.j2"), None, 0
    for document in documents:
        pages = [
            replace(
                page, blocks=[fonts.drawable(b) if isinstance(b, Table) else b for b in page.blocks]
            )
            for page in document.pages
        ]
        drawable = replace(document, pages=pages)
        are_wide = [
            any(line_breaks.needs_landscape(b) for b in page.blocks if isinstance(b, Table))
            for page in pages
        ]
        source = template.render(
            document=drawable, paper=PAPERS[paper], are_wide=are_wide, fonts=fonts
        )
        # No date and no stray system fonts: the same input gives the same bytes. Tags would make
        # the file many times larger.
        if compiler is None or len(fonts.folders) > folders:
            compiler, folders = (
                typst.Compiler(font_paths=typst.Fonts(False, True, fonts.folders)),
                len(fonts.folders),
            )
        yield compiler.compile(source.encode(), format="pdf", pdf_tags=False)  # type: ignore[misc]
    fonts.warn_of_missing()


def _tables(document: Document) -> list[Table]:
    return [block for page in document.pages for block in page.blocks if isinstance(block, Table)]
