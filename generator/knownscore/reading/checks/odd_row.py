"""`odd-row`: a row that would be scored, but doesn't look like the examinees' rows."""

from collections.abc import Callable, Container, Iterator
from itertools import pairwise, permutations, repeat

import numpy as np
import pyarrow.compute as pc

from knownscore.errors import InputError, listing, quote
from knownscore.reading.cells import Integers, parse_value, statuses, tidy
from knownscore.reading.headings import words
from knownscore.reading.key import is_choice
from knownscore.reading.roster import Roster
from knownscore.reading.rows import BOTTOM_ROWS, MOST_SUSPECTS, figures_above, holds, statistic
from knownscore.reading.sitting import Reading

FEWEST_FOR_A_MEAN = 6  # in a smaller class, the last examinee has the mean too often by chance


def odd_row(reading: Reading) -> InputError | None:
    roster, sheet = reading.roster, reading.roster.sheet
    if spilled := _spilled(roster):
        return spilled
    if "rows" in reading.options:
        return None
    if not roster.others:
        return _mean_under_a_bare_column(roster)
    no_score = statuses(reading.options.get("absent", ()))

    def is_scored(row: int) -> bool:
        return any(tidy(roster.text(row, place)) not in no_score for place in roster.scores)

    labels = (
        _without_ids(roster) if roster.ids else _among_names(roster, reading.column is not None)
    )
    odd = {row: why for row, why in labels if is_scored(row)}
    odd |= dict(_scanned_keys(reading, odd))
    labelled = list(odd)
    for start, end in _blocks(roster, is_scored, reading.column is not None):
        why = (
            "stands after a gap, under the heading "
            f"{quote(next(filter(None, sheet.cells(start)), ''))}"
        )
        odd |= dict.fromkeys(range(start + 1, min(end, start + MOST_SUSPECTS)), why) | {start: ""}
    if not (first := [row for row in sorted(odd) if odd[row]][:1]):
        return None
    headings = [row for row in odd if not odd[row]]
    if (
        headings
        and not is_scored(0)
        and sum(map(bool, sheet.cells(0))) == 1
        and not roster.has_id(0)
    ):
        headings.append(0)  # the first block has one too
    example = _rows_option(np.delete(sheet.rows, [*odd, *headings]))
    if headings and set(odd) - {*headings, *labelled}:
        example += (
            ". If they are examinees too, give "
            f"{_rows_option(np.delete(sheet.rows, headings + labelled))}"
        )
    row, others = (
        first[0],
        [str(sheet.rows[row]) for row in sorted(odd)[1:] if row != first[0] and odd[row]],
    )
    label = quote(roster.label(row) or roster.name(row) or roster.text(row, roster.scores[0]))
    also = f" Also odd: row {listing(others, 5)}." if others else ""
    is_answers = all(is_choice(roster.text(row, place)) for place in roster.scores)
    if is_answers and reading.against_key and (differs := reading.against_key(roster, row)):
        also = f" It may be a key{differs}; if so, check which is right.{also}"
    return InputError(
        f"Row {sheet.rows[row]} ({label}) {odd[row]}.{also} To leave such rows out, name the "
        f"examinees' rows with {example}.",
        row=sheet.rows[row],
    )


def _spilled(roster: Roster) -> InputError | None:
    """A row pasted a cell too far has its last answer in a column that is otherwise unused."""
    sheet, place = roster.sheet, max(roster.scores) + 1
    if not roster.scores[1:] or place == len(sheet.names):
        return None
    for row in sheet.occasional(place, 5)[:MOST_SUSPECTS].tolist():
        last, first = (roster.text(row, at) for at in (place, min(roster.scores)))
        if is_choice(last) and not (sheet.names[place] and is_choice(first)):
            return InputError(
                f"Row {sheet.rows[row]} has an answer past the last item, as if its answers had "
                "slipped a cell to the right. Move them back.",
                row=sheet.rows[row],
            )
    return None


def _mean_under_a_bare_column(roster: Roster) -> InputError | None:
    rows, last = roster.sheet.rows, len(roster.sheet) - 1
    if last < 2 or last not in _after_gaps(roster) or not _is_mean(roster, last, exactly=False):
        return None
    return InputError(
        f"Row {rows[last]} stands after an empty row, and holds the mean of the rows above. To "
        f"leave it out, name the examinees' rows with {_rows_option(rows[:last])}.",
        row=rows[last],
    )


def _rows_option(numbers: Integers) -> str:
    runs = [run for run in np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1) if len(run)]
    text = ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"--rows {text}" if 0 < len(runs) <= 12 else "--rows"


def _without_ids(roster: Roster) -> Iterator[tuple[int, str]]:
    """Amid the class, a row with a name like the others' is someone who forgot their id."""
    lacking = [row for row in roster.without_id[:MOST_SUSPECTS].tolist() if not roster.has_id(row)]
    height = len(roster.sheet)
    for row in _with_dragged_numbers(roster):
        yield row, "seems to sum up the rows above, and has no name like theirs"
    at_ends = {row for i, row in enumerate(lacking) if row == i or height - row == len(lacking) - i}
    is_optional = len(lacking) - len(at_ends) > 1
    for row in lacking:
        differences = roster.differences(row, lacking)
        has_two_names = sum(bool(roster.text(row, place)) for place in roster.names) > 1
        is_named = bool(roster.name(row)) or (not roster.names and not roster.label(row))
        if differences:
            yield row, f"has no id, and the others all have {differences[0]}"
        elif not is_named or (row in at_ends and not is_optional and not has_two_names):
            yield (
                row,
                f"has no id, where the others have one in {roster.sheet.where(roster.ids[0])}",
            )
        elif not is_optional and _is_mean(roster, row, exactly=False):
            yield row, "has no id, and holds the mean of the rows above"


def _with_dragged_numbers(roster: Roster) -> range:
    """A running number is no real id: it gets dragged down over rows of summaries."""
    height = len(roster.sheet)
    if roster.ids[1:] or roster.text(height - 1, roster.ids[0]) != str(height):
        return range(0)
    for start in range(max(height - 4, 1), height):
        rows = range(start, height)
        is_labelled = all(
            roster.differences(row, rows)
            or (start >= FEWEST_FOR_A_MEAN and statistic(words(roster.name(row))))
            for row in rows
        )
        # One odd name can be an examinee's, so its figure must speak against it too.
        if is_labelled and (
            (rows[1:] and start >= FEWEST_FOR_A_MEAN) or _is_mean(roster, height - 1, exactly=False)
        ):
            return rows
    return range(0)


def _among_names(roster: Roster, are_totals: bool) -> Iterator[tuple[int, str]]:
    """With no ids to go by, look at both ends of the list, where labels stand."""
    height = len(roster.sheet)
    for end in (range(min(2, height)), range(height - 1, max(height - 1 - BOTTOM_ROWS, 0), -1)):
        # The longest block at this end whose rows all differ from the rest.
        for size in range(min(len(end), height // 2), 0, -1):
            found = [roster.differences(row, end[:size])[:1] for row in end[:size]]
            if all(found) and (end[0] or _could_head_the_list(roster, size - 1, are_totals)):
                yield from (
                    (row, f"is unlike the others, which all have {what}")
                    for row, (what,) in zip(end, found, strict=False)
                )
                break
    if not are_totals:
        return
    for row in range(max(height - BOTTOM_ROWS, 1), height - 1):  # Max or Min, before a Mean
        labels = [words(roster.label(each)) for each in range(row, height)]
        if all(map(statistic, labels)) and holds(
            roster.text(row, roster.scores[0]), labels[0], roster.points[:row]
        ):
            yield from ((each, "could be an examinee or a summary") for each in range(row, height))
    few = [at for at in _after_gaps(roster) if height - at <= min(height / 3, BOTTOM_ROWS // 2)]
    for row in range(min(few, default=height), height) if roster.names else ():
        yield row, "stands apart from the list, after an empty row"
    # One block of summaries, and then only a few rows more.
    summaries = [row for row, _ in roster.sheet.set_aside if row > roster.sheet.rows[0]]
    if summaries and summaries[-1] - summaries[0] < 2 * len(summaries):
        start = int(roster.sheet.rows.searchsorted(summaries[0]))
        if height - start <= min(BOTTOM_ROWS // 2, height / 4):
            yield from ((row, "stands among the summary rows") for row in range(start, height))
    for start in range(max(height - 6, 2 * FEWEST_FOR_A_MEAN), height - 2):
        texts = [roster.text(row, roster.scores[0]) for row in range(start, start + 3)]
        orders = permutations(("mean", "max", "min"))
        is_block = any(
            all(map(holds, texts, order, repeat(roster.points[:start]))) for order in orders
        )
        if is_block and len(set(texts)) == 3 and not roster.name(start)[-1:].isdigit():
            why = "starts three rows that hold the mean, the highest and the lowest of those above"
            yield from ((row, why) for row in range(start, height))
    if height > FEWEST_FOR_A_MEAN and roster.names and _is_mean(roster, height - 1, exactly=True):
        name = roster.name(height - 1)
        if len(name.split()) == 1 and not name[-1:].isdigit():
            yield height - 1, "holds exactly the mean of the rows above"


def _could_head_the_list(roster: Roster, row: int, are_totals: bool) -> bool:
    """Above a class stand its maximum or its mean. Any other figure there is an examinee's."""
    if not are_totals or np.isnan(roster.points[row]) or not roster.name(row):
        return True
    below = roster.points[row + 1 :]
    return not (below > roster.points[row]).any() or holds(
        roster.text(row, roster.scores[0]), "mean", below
    )


def _scanned_keys(reading: Reading, found: Container[int]) -> Iterator[tuple[int, str]]:
    """A teacher's own sheet goes through the scanner first or last, or with a dummy id."""
    roster = reading.roster
    if reading.column or roster.person_place is None:
        return
    ids = roster.sheet.columns[roster.person_place]
    dummies = pc.indices_nonzero(pc.match_substring_regex(ids, r"^\s*\D{0,3}(00+|9{4,})\s*$"))
    # Where the ids may really run that far, the row must differ in some other way.
    is_real = (
        len(dummies) and pc.any(pc.match_substring_regex(ids, r"^\s*\D{0,3}(0+1|9+8)\s*$")).as_py()
    )
    suspects = dict.fromkeys([] if is_real else dummies.to_pylist(), "a dummy id")
    for row in (0, len(roster.sheet) - 1):
        if row not in found and roster.differences(row, []):
            suspects.setdefault(row, "no name like the others'")
    if suspects and (sitting := reading.sitting):
        is_perfect = sitting.gathered(
            (part.right == part.exam.items for part in sitting.parts), bool
        )
        for row, what in suspects.items():
            if is_perfect[row]:
                yield row, f"has {what} and every answer right, like a key"


def _is_mean(roster: Roster, row: int, exactly: bool) -> bool:
    if len(roster.scores) > 1:
        return False
    text, above = roster.text(row, roster.scores[0]), figures_above(roster, row, [])
    if exactly:
        present = above[0][~np.isnan(above[0])]
        return bool(len(set(present)) > 1 and present.mean() == roster.points[row])
    return any(holds(text, "mean", each) for each in above)


def _after_gaps(roster: Roster) -> list[int]:
    """The rows that follow an empty one, unless the whole list is spaced out."""
    sheet = roster.sheet
    aside = [row for row, _ in sheet.set_aside]
    present = np.union1d(sheet.rows, aside) if aside else sheet.rows
    numbers = present[1:][np.diff(present) > 1]
    if len(numbers) > max(len(sheet) / 3, 1):
        return []
    return [
        at
        for at in sheet.rows.searchsorted(numbers[:MOST_SUSPECTS]).tolist()
        if 0 < at < len(sheet)
    ]


def _blocks(
    roster: Roster, is_scored: Callable[[int], bool], are_totals: bool
) -> Iterator[tuple[int, int]]:
    """Each block that follows an empty row and starts with a heading, if it has scores."""
    sheet = roster.sheet
    for start, end in pairwise([*_after_gaps(roster), len(sheet)]):
        cells = [roster.text(start, place) for place in roster.scores]
        is_heading = not any(cells) or (
            are_totals and is_scored(start) and not parse_value(cells[0])
        )
        is_someone = roster.has_id(start) or (
            not roster.ids and sum(map(bool, sheet.cells(start))) > 1 and not any(cells)
        )
        if (
            is_heading
            and not is_someone
            and any(map(is_scored, range(start + 1, min(end, start + BOTTOM_ROWS))))
        ):
            yield start, end
