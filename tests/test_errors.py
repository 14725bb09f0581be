"""What a Python caller learns from an error, and what must never pass in silence."""

import inspect
from dataclasses import dataclass
from typing import ClassVar

import pytest
import typst

import knownscore
from knownscore import InputError
from knownscore.model import priors
from knownscore.render.document import Document, Page
from knownscore.render.html_and_pdf import to_html, to_pdf
from knownscore.render.text import document_text


def test_an_error_names_keywords_and_carries_its_place():
    with pytest.raises(InputError) as caught:
        knownscore.score({"id": [1, 2], "score": ["5", "15/25"]}, items=20, choices=4)
    assert "with out_of=." in str(caught.value)
    assert "--" not in str(caught.value)
    assert (caught.value.option, caught.value.row, caught.value.column) == ("items", 2, "score")


def test_a_users_text_is_not_taken_for_an_option():
    with pytest.raises(InputError, match=r"'--sick' is not a score.* to absent="):
        knownscore.score({"id": [1, 2], "score": ["5", "--sick"]}, items=20, choices=4)


@pytest.mark.parametrize("name", ["lookup", "build_table", "plan", "score", "report", "feedback"])
def test_every_keyword_is_explained_and_no_other_is_taken(name):
    function = getattr(knownscore, name)
    parameters = inspect.signature(function).parameters.values()
    keywords = [each.name for each in parameters if each.kind == each.KEYWORD_ONLY]
    assert "standard" in keywords
    assert all(f"\n    {keyword}: " in function.__doc__ for keyword in keywords)
    with pytest.raises(TypeError, match=r"standart"):
        function(*[1] * (len(parameters) - len(keywords)), items=9, choices=4, standart=5)


def test_a_prior_needs_weights_of_its_own_and_a_recheck(monkeypatch):
    class Unfinished(priors.Prior):
        family, ranges = "unfinished", {}

    class Unchecked(priors.BetaPrior):
        family = "unchecked"

    monkeypatch.setattr(priors, "FAMILIES", [Unfinished, Unchecked])
    with pytest.raises(TypeError, match=r"set_weights"):
        knownscore.build_table(items=3, choices=4, prior="unfinished")
    with pytest.raises(NotImplementedError, match=r"unchecked"):
        knownscore.verify(knownscore.build_table(items=3, choices=4, prior="unchecked:2,3"))


@dataclass
class Poem:
    kind: ClassVar[str] = "poem"


@pytest.mark.parametrize(
    ("render", "error"),
    [
        (document_text, TypeError),
        (to_html, Exception),
        (lambda d: to_pdf(d, "a4"), typst.TypstError),
    ],
    ids=["text", "html", "pdf"],
)
def test_an_unknown_block_is_never_dropped(render, error):
    with pytest.raises(error, match=r"(?i)poem"):
        render(Document("Title", "", "", [Page([Poem()])]))


@pytest.mark.parametrize("marks", [0, 1.5, True, [], ""])
def test_marks_that_name_no_columns(marks):
    with pytest.raises(InputError) as caught:
        knownscore.score({"Q1": [1, 0], "Q2": [1, 1]}, marks=marks, choices=4)
    assert caught.value.option == "marks"


@pytest.mark.parametrize(
    ("scores", "options", "at_fault"),
    [
        (["5", "1x"], {}, None),
        (["5", "sick"], {}, None),
        (["5", "7"], {"standard": "half"}, "standard"),
        (["5", "7"], {"out_of": "many"}, "out_of"),
        (["5", "7"], {"column": "total"}, "column"),
        (["5", "7"], {"prior": "beta:0,1"}, "prior"),
        (["5", "7"], {"rows": "2-1"}, "rows"),
    ],
)
def test_an_error_blames_an_option_only_for_its_own_value(scores, options, at_fault):
    with pytest.raises(InputError) as caught:
        knownscore.score({"id": [1, 2], "score": scores}, items=20, choices=4, **options)
    assert caught.value.option == at_fault
