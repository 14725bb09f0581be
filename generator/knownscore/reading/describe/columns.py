"""Which columns hold the totals or marks, and which say who is who."""

import re
from collections.abc import Sequence

from knownscore.errors import InputError, listing, quote
from knownscore.model.numbers import exact
from knownscore.options import Names, ReadingOptions
from knownscore.reading import headings
from knownscore.reading.cells import parse_value, tidy
from knownscore.reading.describe.table import Wanted
from knownscore.reading.headings import find_column
from knownscore.reading.maxima import stated_maximum
from knownscore.reading.sheet import Sheet

TOP_ROWS = 40  # where a column's maximum is looked for


def wanted(options: ReadingOptions) -> Wanted:
    def has_names(names: Sequence[str]) -> bool:
        if "marks" in options:
            return len(named_columns(names, options["marks"])) > 1
        if "column" in options:
            return bool(headings.matches(names, str(options["column"])))
        return any(map(headings.says_points, names))

    return Wanted(has_names, lambda _: [])


def score_column(sheet: Sheet, options: ReadingOptions) -> int:
    """The one column that says it is the score. Anything less is for the user to settle."""
    if "column" in options:
        found = [find_column(sheet.names, options["column"], "--column")]
    else:
        names = list(enumerate(sheet.names))
        counts = [place for place, name in names if headings.says_count(name)]
        points = [place for place, name in names if headings.says_points(name)]
        found = counts or [place for place in points if _has_stated_maximum(sheet, place)]
    if len(found) != 1:
        raise _unclear(sheet, found, options)
    if parse_value(sheet.names[found[0]]) and sheet.frame is None:
        raise _no_header(sheet.names[found[0]])
    return found[0]


def maximum_columns(sheet: Sheet, place: int) -> list[int]:
    """The columns of maxima: those named after this one, else any such as `Max Points`."""
    name, others = sheet.names[place] or "score", list(enumerate(sheet.names))
    found = [i for i, other in others if i != place and headings.says_maximum(other, name)]
    own = [i for i in found if headings.words(sheet.names[i]).startswith(headings.words(name))]
    return own or found


def fitting_columns(sheet: Sheet, most: float) -> list[int]:
    """The columns whose values could be scores up to `most`, those that come nearest first."""
    tops = {}
    for place, name in enumerate(sheet.names):
        values = {float(v.points) for v in map(parse_value, sheet.texts(place)) if v}
        if len(values) > 1 and max(values) <= most and not headings.says_id(name):
            tops[place] = max(values)
    return sorted(tops, key=lambda place: -tops[place])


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


def _unclear(sheet: Sheet, named: list[int], options: ReadingOptions) -> InputError:
    places = [i for i, name in enumerate(sheet.names) if not headings.says_id(name)]
    candidates = named or [i for i in places if any(map(parse_value, sheet.texts(i)))]
    if not candidates:
        return InputError(
            f"No column holds scores. The columns are {listing(map(quote, sheet.names))}. "
            "If they hold answers, give the key with --key."
        )
    if all(parse_value(sheet.names[place]) for place in candidates):
        return _no_header(sheet.names[candidates[-1]])
    if len(candidates) == 1:
        name = quote(sheet.names[candidates[0]])
        return InputError(f"If column {name} holds the number right, say so with --column {name}.")
    most = exact(str(options.get("out_of") or options.get("items") or 0), "--items", "40")
    fitting = [place for place in fitting_columns(sheet, float(most)) if place in candidates]
    names = (quote(sheet.names[place]) for place in dict.fromkeys(fitting + candidates))
    return InputError(
        "It isn't clear which column holds the number right. Name it with --column. Candidates: "
        f"{listing(names, 20)}. For a column of 0 and 1 to each item, give --marks."
    )


def _no_header(name: str) -> InputError:
    return InputError(
        f"The file seems to have no header: a column is named {quote(name)}. "
        "Add a first row that names the columns, such as id,correct."
    )


def beside(sheet: Sheet, scores: list[int], name: str | None, option: str) -> int | None:
    """The column that an option names, if it is given."""
    if name is None:
        return None
    place = find_column(sheet.names, name, option)
    if place in scores:
        raise InputError(f"{option} names a column that is being scored. Name another.")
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
        places = named_columns(sheet.names, [part]) or _lettered_columns(sheet, part)
        if not places:
            raise InputError(
                f"{option} {quote(part)} matches no column. The columns are "
                f"{listing(map(quote, sheet.names))}."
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
        raise InputError(f"{option} takes the names of columns, such as 'Q*', not {quote(given)}.")
    return list(map(str, given)) or [""]


def _lettered_columns(sheet: Sheet, part: str) -> list[int]:
    """The columns in a range such as `G:P`."""
    from xlsxwriter.utility import xl_cell_to_rowcol

    if not (span := re.fullmatch(r" *([A-Z]{1,3}) *: *([A-Z]{1,3}) *", part.upper())):
        return []
    first, last = (xl_cell_to_rowcol(f"{letters}1")[1] for letters in span.groups())
    return [place for place, letter in enumerate(sheet.letters) if first <= letter <= last]
