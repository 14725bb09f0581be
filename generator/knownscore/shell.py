"""Writing a value so that it can be pasted into sh, cmd and PowerShell alike."""

import re

# PowerShell reads a comma as a list, and splits a word that starts with a dash at a dot or colon.
_BARE = re.compile(r"--?[a-z][a-z-]*|[\w./][\w./:=+%-]*")
# What one of the three still acts on between double quotes. PowerShell takes curly ones too.
_ACTIVE = re.compile(r'["“”„$`\\!]|%[^%\s,]+%')


def shell_word(text: str) -> str | None:
    """The text as one word, in double quotes if need be. None if no quoting serves all three."""
    if not text or not text.isprintable() or _ACTIVE.search(text):
        return None
    return text if _BARE.fullmatch(text) else f'"{text}"'
