"""Which columns hold the totals or marks, and which say who is who."""

import re
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from knownscore.errors import InputError, keyword, listing, quote
from knownscore.model.exam import parse_exam
from knownscore.model.numbers import exact
from knownscore.options import Names, ReadingOptions
from knownscore.reading import headings
from knownscore.reading.answer_cells import own_markers
from knownscore.reading.cells import parse_value, tidy
from knownscore.reading.describe.header import Wanted
from knownscore.reading.headings import BY_LETTER, find_column
from knownscore.reading.layout import Kind
from knownscore.reading.maxima import says_percentage, stated_maximum
from knownscore.reading.sheet import Sheet

TOP_ROWS = 40  # where a column's maximum is looked for
SURELY_NUMBERED = 10  # no paper earns so many different points


def wanted(kind: Kind, options: ReadingOptions) -> Wanted:
    worth = Fraction(1)  # of one right answer
    if kind is Kind.totals and "out_of" in options:
        worth = exact(options["out_of"], "--out-of", "100") / parse_exam(options).items

    written = own_markers(options) | ({"true", "false", "blank"} if kind is Kind.marks else set())

    def has_names(names: Sequence[str]) -> bool:
        if kind is Kind.marks:
            return len(named_columns(names, options["marks"])) > 1 or _are_item_numbers(names)
        if "column" in options and not headings.letters_in(str(options["column"])):
            return bool(headings.matches(names, str(options["column"])))
        return any(map(headings.says_points, names))

    def is_result(cell: str) -> bool:
        if not (value := parse_value(cell)):
            return tidy(cell) in written
        if kind is not Kind.totals or not worth:
            return True
        # A total is a whole number of right answers, but rescaled points are rounded.
        rounding = Fraction(10) ** int(value.points.as_tuple().exponent) / 2 if worth != 1 else 0
        return (
            abs(Fraction(value.points) - round(Fraction(value.points) / worth) * worth) <= rounding
        )

    return Wanted(has_names, is_result)


def _are_item_numbers(row: Sequence[str]) -> bool:
    """Does the row name items by numbers? Marks repeat, and those never do."""
    numbers = [cell for cell in row if cell.isdecimal()]
    says_who = any(map(headings.says_who, row))
    is_long_enough = len(numbers) >= (3 if says_who else SURELY_NUMBERED)
    return is_long_enough and len(set(numbers) - {"0"}) == len(numbers)


def score_column(sheet: Sheet, options: ReadingOptions) -> int:
    """The one column that says it is the score. Anything less is for the user to settle."""
    if "column" in options:
        found = [find_column(sheet, options["column"], "--column")]
    else:
        found = _named_as_scores(sheet, is_rescaled="out_of" in options)
    if len(found) != 1:
        raise _unclear(sheet, found)
    if parse_value(sheet.names[found[0]]) and sheet.frame is None and "rows" not in options:
        raise _no_header(sheet, found[0])
    return found[0]


def _named_as_scores(sheet: Sheet, is_rescaled: bool) -> list[int]:
    """The columns named as counts, or else as points whose maximum the file states."""
    names = list(enumerate(sheet.names))
    if counts := [place for place, name in names if headings.says_count(name)]:
        return counts
    points = [place for place, name in names if headings.says_points(name)]
    found = [place for place in points if _has_stated_maximum(sheet, place)]
    if is_rescaled or len(found) != 1 or not says_percentage(sheet.names[found[0]]):
        return found
    # Percentages are no count, but they state the maximum of the points that they come from.
    percents = np.nan_to_num(sheet.distinct(found[0]).points())
    return [
        place
        for place in points
        if place not in found
        and implied_maximum(np.nan_to_num(sheet.distinct(place).points()), percents)
    ] or found


def implied_maximum(points: NDArray[np.float64], percents: NDArray[np.float64]) -> int | None:
    """The maximum of which these points are those percentages, if there is one."""
    if len(np.unique(points[points > 0])) < 2 or not percents.any():
        return None
    percents = percents * 100 if percents.max() <= 1 else percents
    most = round(100 * points.sum() / percents.sum())
    rounding = 0.051 if (percents.round(6) % 1).any() else 0.51
    fits = most >= points.max() and np.allclose(100 * points / most, percents, 0, rounding)
    return most if fits else None


def maximum_columns(sheet: Sheet, place: int) -> list[int]:
    """The columns of maxima: those named after this one, else any such as `Max Points`."""
    name, others = sheet.names[place] or "score", list(enumerate(sheet.names))
    found = [i for i, other in others if i != place and headings.says_maximum(other, name)]
    own = [i for i in found if headings.words(sheet.names[i]).startswith(headings.words(name))]
    return own or found


def _has_stated_maximum(sheet: Sheet, place: int) -> bool:
    """Does the file state this column's maximum? Without one, `Grade` can be a school year."""
    if stated_maximum(sheet.names[place]) or place + 1 in maximum_columns(sheet, place):
        return True
    rows = [row for _, row in sheet.outside]
    rows += map(sheet.cells, range(min(len(sheet), TOP_ROWS)))
    for row in rows:
        value = parse_value(row[place])
        if value and (value.maximum or any(map(headings.says_maximum, row))):
            return True
    return False


def _unclear(sheet: Sheet, named: list[int]) -> InputError:
    places = [i for i, name in enumerate(sheet.names) if not headings.says_id(name)]
    candidates = named or [i for i in places if any(map(parse_value, sheet.texts(i)))]
    if not candidates:
        return sheet.stop("No column holds scores. If they hold answers, give the key with --key.")
    if all(parse_value(sheet.names[place]) for place in candidates):
        return _no_header(sheet, candidates[-1])
    names = listing((sheet.where(place).removeprefix("column ") for place in candidates), 20)
    return sheet.stop(
        f"It isn't clear which column holds the number right. There are numbers in {names}. Name "
        f"it with --column. {BY_LETTER} For a column of 0 and 1 to each item, give --marks.",
        places=candidates,
    )


def _no_header(sheet: Sheet, place: int) -> InputError:
    return sheet.stop(
        f"The file seems to have no header: a column is named {quote(sheet.names[place])}. "
        "Add a first row that names the columns, such as id,correct.",
        places=[place],
    )


def beside(sheet: Sheet, scores: list[int], name: str | None, option: str) -> int | None:
    """The column that an option names, if it is given."""
    if name is None:
        return None
    place = find_column(sheet, name, option)
    if place in scores:
        message = f"{option} names a column that is being scored. Name another."
        raise sheet.stop(message, places=[place], option=keyword(option))
    return place


def who_is_who(
    sheet: Sheet, scores: list[int], options: ReadingOptions
) -> tuple[list[int], list[int]]:
    """The columns of ids and of names: those given, or those headed as the examinee's own."""
    given = options.get("name_column", ())
    wanted = [given] if isinstance(given, str | int) else given
    names = [beside(sheet, scores, str(each), "--name-column") or 0 for each in wanted]
    id_ = beside(sheet, scores, options.get("id_column"), "--id-column")
    taken = {*scores, *names, id_}
    free = [(place, name) for place, name in enumerate(sheet.names) if place not in taken]
    ids = [place for place, name in free if headings.says_id(name)] if id_ is None else [id_]
    if len(ids) > 1:  # a form numbers its responses, and a gradebook has columns that nobody uses
        serial = [str(row + 1) for row in sheet.sample()]
        ids = [p for p in ids if any(sheet.texts(p)) and sheet.texts(p) != serial] or ids[:1]
    ids.sort(key=lambda place: headings.says_address(sheet.names[place]))  # addresses last
    return ids, names or [place for place, name in free if headings.says_name(name)]


def listed_columns(sheet: Sheet, given: Names, option: str) -> list[int]:
    """The columns that --marks or --answers lists, by their names or a spreadsheet's letters."""
    found: list[int] = []
    for part in _parts(given, option):
        places = named_columns(sheet.names, [part]) or headings.lettered(sheet, part)
        if not places:
            raise sheet.stop(
                f"{option} {quote(part)} matches no column. Give the first and the last, by their "
                f"headings or letters, as in {option} FIRST:LAST.",
                option=keyword(option),
            )
        found += places
    return list(dict.fromkeys(found))


def named_columns(names: Sequence[str], given: Names) -> list[int]:
    """Names with `*` for anything, separated by commas, or a range such as `Q1:Q20`."""
    tidied, found = list(map(tidy, names)), set[int]()
    for part in map(tidy, _parts(given, "--marks")):
        first, _, last = (each.strip() for each in part.partition(":"))
        if part not in tidied and last and first in tidied and last in tidied:
            found.update(range(tidied.index(first), tidied.index(last) + 1))
        else:
            pattern = re.compile(re.escape(part).replace(r"\*", ".*").replace(r"\?", "."))
            found.update(i for i, name in enumerate(tidied) if name and pattern.fullmatch(name))
    return sorted(found)


def _parts(given: Names, option: str) -> list[str]:
    if isinstance(given, str):
        return given.split(",")
    if not hasattr(given, "__iter__"):
        message = f"{option} takes the names of columns, not {quote(given)}."
        raise InputError(message, option=keyword(option))
    return list(map(str, given)) or [""]
