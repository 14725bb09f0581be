"""What a column's name says."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from knownscore.errors import keyword, listing, quote
from knownscore.reading.cells import tidy
from knownscore.reading.excerpt import letter
from knownscore.reading.labels import MAXIMUM_LABELS
from knownscore.reading.maxima import says_percentage, without_maximum
from knownscore.reading.sheet import Sheet
from knownscore.shell import shell_word

BY_LETTER = "You can also give a column's letter twice, with a colon between."
COUNT = re.compile(
    r"((n|no|nr|num|number|total|items|answers|questions)( of)? ?)?(correct|right)"
    r"( answers| count)?|((total|raw) ?)?score|raw"
)
POINTS = re.compile(
    r"((total|earned) )?(grade|marks?|points)( earned)?"
    r"|.* points grade numeric\b.*"  # Brightspace's, after the name of the quiz
)
LENGTHS = re.compile(r"((n|no|nr|num|number|total)( of)? ?)?(items|questions)( count| total)?")
VERSION = r"((test|exam|key) )?(version|form|set|booklet|variant)( code| id)?|key letter"
_OWNER = r"((student|pupil|examinee|candidate|learner|what is your|your)( s)? ?)"
# These match whole headings, so `Partner email` and `Quiz name` are not the examinee's.
ID = re.compile(
    rf"{_OWNER}?((sis )?(user|login) ?id|[su]?id( number| nummer| no)?|uin|user ?name|login)"
    r"|org ?defined ?id|(zipgrade|external) id"
    rf"|({_OWNER}|(roll|matriculation|registration|reg) )(number|no|nr|nummer)"
    r"|matrikel(nummer|nr)|学号|学籍番号|학번"
)
ADDRESS = re.compile(
    rf"{_OWNER}?e ?mail( address| adresse| adres)?|(adresse de )?courriel"
    r"|(dirección de )?correo( electrónico)?"
)
PERSON = r"student|pupil|examinee|candidate|learner|model"  # over names, or over codes
NAME = re.compile(
    rf"{_OWNER}?(sur|fore|first|last|full|given|family|middle|vor|nach)? ?name|{PERSON}"
    r"|(pré)?nom|nombre|apellido(s| s)?|(voor|achter)?naam|姓名|氏名|이름"
)


def words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", tidy(name)))


def says_count(name: str) -> bool:
    return bool(COUNT.fullmatch(words(without_maximum(name)))) and not says_percentage(name)


def says_points(name: str) -> bool:
    subject = words(without_maximum(name))
    return bool(POINTS.fullmatch(subject) or COUNT.fullmatch(subject))


def says_maximum(text: str, of: str = "") -> bool:
    """Does this name a maximum, as `Max Points` does, or `Quiz - Max` for the column `of`?"""
    rest = words(text).removeprefix(words(of) + " ")
    if of:  # as a heading, `Points` is a score and `Max` is nobody's name
        return rest == "max" or (rest in MAXIMUM_LABELS and rest != "points")
    return rest in MAXIMUM_LABELS


def says_length(name: str) -> bool:
    """`n_items` or `Number of questions`."""
    return bool(LENGTHS.fullmatch(words(name)))


def says_version(name: str) -> bool:
    return bool(re.fullmatch(VERSION, words(name)))


def says_id(name: str) -> bool:
    return bool(ID.fullmatch(words(name))) or says_address(name)


def says_address(name: str) -> bool:
    return bool(ADDRESS.fullmatch(words(name)))


def says_name(name: str) -> bool:
    return bool(NAME.fullmatch(words(name)))


def says_surely_name(name: str) -> bool:
    return says_name(name) and not re.fullmatch(PERSON, words(name))


def says_who(name: str) -> bool:
    return says_id(name) or says_name(name)


def is_no_item(name: str) -> bool:
    """Does the heading say that its column holds something other than an item's answers?"""
    return says_who(name) or says_points(name) or says_version(name)


def _tokens(name: str) -> str:
    """Words, numbers and % between spaces. Chinese and Japanese have a word to a character."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name)
    found = re.findall(
        r"[\u2e80-\u9fff%]|\d+|[^\s\d!-@\[-`{-¿\u2010-\u2027\u2e80-\u9fff]+", tidy(parted)
    )
    return f" {' '.join(found)} "


def matches(names: Sequence[str], wanted: str) -> list[int]:
    """The columns named so: exactly, in any case, spaced otherwise, or else by whole words."""
    tokens = _tokens(wanted)
    tests: list[Callable[[str], object]] = [
        lambda name: name == wanted.strip(),
        lambda name: tidy(name) == tidy(wanted),
        lambda name: tokens.strip() and _tokens(name) == tokens,
        lambda name: tokens.strip() and tokens in _tokens(name).replace(f" not{tokens}", " "),
    ]
    found = ([i for i, name in enumerate(names) if test(name)] for test in tests)
    return next(filter(None, found), [])


def shape(name: str) -> str:
    """A name without its numbers: Q1 and Q12 have one shape."""
    return re.sub(r"\d+", "#", tidy(name))


def by_number(names: Sequence[str]) -> list[int] | None:
    """The names' places from item 1 up, if their numbers are exactly 1 to n."""
    numbers = [re.findall(r"\d{1,9}", name) for name in names]
    # A heading can hold a second number, as in `Q. 3 /1.00` and `Part 1: Q3`.
    for which in (0, -1):
        own = [int(each[which]) if each else 0 for each in numbers]
        if sorted(own) == list(range(1, len(names) + 1)):
            return sorted(range(len(names)), key=own.__getitem__)
    return None


def numbers_items(row: Sequence[str]) -> bool:
    """Do some of these cells count 1, 2, 3?"""
    return ",1,2,3," in f",{','.join(row)},"


def in_order(names: list[str]) -> list[str]:
    """The items in order: by their numbers if those are 1 to n, or else as they are listed."""
    return [names[place] for place in by_number(names) or range(len(names))]


def families(names: Sequence[str]) -> list[list[int]]:
    """The sets of columns whose names are alike but for a number."""
    found = defaultdict(list)
    for place, name in enumerate(names):
        found[shape(name)].append(place)
    return [places for each, places in found.items() if "#" in each]


def as_option(sheet: Sheet, places: Sequence[int]) -> str:
    """What to give --marks for just these columns: a pattern, or else their letters."""
    prefix = re.split(r"\d", sheet.names[places[0]])[0]
    starting = [i for i, name in enumerate(sheet.names) if tidy(name).startswith(tidy(prefix))]
    if starting == list(places) and "," not in prefix and (word := shell_word(prefix + "*")):
        return word
    runs = [[sheet.letters[place] for place in run] for run in neighbours(places)]
    return '"' + ",".join(f"{letter(run[0])}:{letter(run[-1])}" for run in runs) + '"'


def neighbours(places: Iterable[int]) -> list[list[int]]:
    """These columns, in runs that stand side by side."""
    groups = groupby(enumerate(places), lambda pair: pair[1] - pair[0])
    return [[place for _, place in group] for _, group in groups]


def letters_in(given: str) -> range:
    """The numbers of the columns in a range of a spreadsheet's letters, such as `G:P`."""
    if not (span := re.fullmatch(r" *([A-Z]{1,3}) *: *([A-Z]{1,3}) *", given.upper())):
        return range(0)
    from xlsxwriter.utility import xl_cell_to_rowcol

    first, last = (xl_cell_to_rowcol(f"{letters}1")[1] for letters in span.groups())
    return range(first, last + 1)


def lettered(sheet: Sheet, given: str) -> list[int]:
    numbers = letters_in(given)
    return [place for place, number in enumerate(sheet.letters) if number in numbers]


def find_column(sheet: Sheet, wanted: str, option: str) -> int:
    """The one column that an option names: by its heading, or by its letter, as in `E:E`."""
    wanted = str(wanted)
    is_heading = tidy(wanted) in map(tidy, sheet.names)
    found = ([] if is_heading else lettered(sheet, wanted)) or matches(sheet.names, wanted)
    if not found:
        known = listing((quote(name) for name in sheet.names if name), 20) or "unheaded"
        raise sheet.stop(
            f"{option} {quote(wanted)} matches no column. The columns are {known}. {BY_LETTER}",
            option=keyword(option),
        )
    if len(found) > 1:
        raise sheet.stop(
            f"{option} {quote(wanted)} matches {listing(quote(sheet.names[i]) for i in found)}. "
            f"Give the whole name. {BY_LETTER}",
            places=found,
            option=keyword(option),
        )
    return found[0]
