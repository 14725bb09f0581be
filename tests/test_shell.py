"""A printed value means the same in sh, cmd and PowerShell."""

import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knownscore.shell import shell_word


@pytest.mark.parametrize(
    ("text", "word"),
    [
        *((text, text) for text in ("55%", "G:P", "--out-of", "./-a.csv", "Оценка", "2-26")),
        *((text, f'"{text}"') for text in ("Q*", "1,5.5,10", "A=90%,B=80%", "@a", "it's", "a<b")),
        *((text, None) for text in ("", "$5", 'a"b', "a`b", "Hi!", "%PATH%", "a\\", "“a”", "a\nb")),
    ],
)
def test_quoting(text, word):
    assert shell_word(text) == word


@given(st.text(" aé,*'\"$%#;|-\\"))
def test_sh_reads_the_text_back(text):
    word = shell_word(text)
    assert word is None or shlex.split(word, comments=True) == [text]
