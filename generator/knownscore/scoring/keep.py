"""The columns that --keep chooses, from the input's and ours."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from knownscore.errors import InputError, listing, quote
from knownscore.model.columns import SCORE_COLUMNS
from knownscore.options import Names
from knownscore.reading.cells import tidy
from knownscore.reading.describe.columns import named_columns
from knownscore.reading.headings import lettered
from knownscore.reading.roster import Roster

MOST_LISTED = 20
# The option that adds each column that isn't always there.
NEEDS = {
    **dict.fromkeys(("passed", "standard", "pass_mark", "p_meets_standard"), "--standard"),
    "grade": "--grades",
    "passed_original": "--original-key",
    "grade_original": "--original-key and --grades",
}


class Kept(NamedTuple):
    name: str  # in the full output, where the input's `grade` can be `grade_input`
    heading: str  # as it is written
    place: int | None  # in the input; None for one of ours


def kept_columns(given: Names, roster: Roster, theirs: list[str], ours: list[str]) -> list[Kept]:
    """The columns in the order listed. `theirs` are the input's names in the full output."""
    headings, names = roster.sheet.names, [*theirs, *ours]
    parts = [part for entry in _entries(given) for part in _parts(entry, headings)]
    places = dict.fromkeys(place for part in parts for place in _places(part, roster, names, ours))
    # A gradebook knows its columns by their headings, so they stay as they were, unless two clash.
    wanted = [*headings, *ours]
    uses = Counter(wanted[place] for place in places)
    return [
        Kept(
            names[place],
            wanted[place] if wanted[place] and uses[wanted[place]] == 1 else names[place],
            place if place < len(theirs) else None,
        )
        for place in places
    ]


def _entries(given: Names) -> list[str]:
    """Each --keep adds to the list."""
    is_several = isinstance(given, Iterable) and not isinstance(given, str)
    return (list(map(str, given)) or [""]) if is_several else [str(given)]


def _parts(entry: str, headings: list[str]) -> Iterator[str]:
    """A comma separates two columns, unless it stands inside a heading."""
    pieces, whole = entry.split(","), set(map(tidy, headings))
    while pieces:
        lengths = range(len(pieces), 1, -1)
        length = next((n for n in lengths if tidy(",".join(pieces[:n])) in whole), 1)
        yield ",".join(pieces[:length]).strip()
        del pieces[:length]


def _places(part: str, roster: Roster, names: list[str], ours: list[str]) -> list[int]:
    """The columns that one entry means. The exact spelling tells our `grade` from a `Grade`."""
    if part in ours:
        return [names.index(part)]
    if part and (exact := [i for i, name in enumerate(roster.sheet.names) if name == part]):
        return exact
    # A forgotten --grades must not turn `grade` into the gradebook's own Grade.
    if part not in NEEDS:
        sheet = roster.sheet
        found = named_columns(names, [part]) or named_columns(sheet.names, [part])
        if found := found or lettered(sheet, part):
            return found
    raise _unknown(part, roster, ours)


def _unknown(part: str, roster: Roster, ours: list[str]) -> InputError:
    sheet = roster.sheet
    names = (quote(sheet.names[place]) for place in roster.others if sheet.names[place])
    theirs = ", and ".join(filter(None, [listing(names, MOST_LISTED), sheet.where(*roster.scores)]))
    fault = f"There is no column {quote(part)}"
    if part in NEEDS:
        fault += f" without {NEEDS[part]}"
    results = ", ".join(name for name in ours if name in SCORE_COLUMNS)
    settings = ", ".join(name for name in ours if name not in SCORE_COLUMNS)
    return InputError(
        f"--keep: {fault}.\nThe input has {theirs}.\nThe results are {results}.\n"
        f"The settings are {settings}.",
        option="keep",
    )


def kept_account(kept: Sequence[Kept], left_out: int) -> Iterator[str]:
    """Where each column came from, since the input can have a column named like one of ours."""
    if theirs := [quote(each.heading) for each in kept if each.place is not None]:
        yield f"Kept from the input: {listing(theirs)}."
    if ours := [each.name for each in kept if each.place is None]:
        yield f"Kept from the results: {listing(ours)}."
    if left_out:
        rows = "1 attempt that doesn't" if left_out == 1 else f"{left_out:,} attempts that don't"
        yield f"Left out {rows} count."
