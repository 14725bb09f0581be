"""What a column's name says."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal

from knownscore.errors import InputError, listing, quote
from knownscore.reading.cells import tidy

_NUMBER = r"(\d{1,9}(?:[.,]\d{1,9})?)"
_UNIT = r"(?:pts?|points?|marks?|items|questions)\b\.?"
_MAXIMUM = re.compile(
    rf"(?<!\d)/ ?{_NUMBER}(?![\d/])"  # Grade/10.00, but not a date such as 3/4
    rf"|\b(?:out of|ma(?:x|ks)(?:im\w+)?\b\.?|total pts|points possible)(?: {_UNIT}| score)?"
    rf" ?[:=]? ?{_NUMBER}"
    rf"|(?<![\w.,]){_NUMBER} ?(?:pts?|points|marks)\b(?! (?:each|per)\b)"
    rf"|[(\[] ?{_NUMBER} ?{_UNIT}|[(\[]of {_NUMBER}"
    rf"|^(?:total )?(?:score|correct|grade|marks?|points) ?[(\[]{_NUMBER}[)\]]$"
)
_PERCENTAGE = re.compile(r"(?<!\d)(?<!\d )%|\bpercent(age)?\b")  # "Midterm 30%" is a weight
_COUNT = re.compile(
    r"((n|no|nr|num|number|total|items|answers|questions)( of)? ?)?(correct|right)"
    r"( answers| count)?|((total|raw) ?)?score|raw"
)
_POINTS = re.compile(r"((total|earned) )?(grade|marks?|points)( earned)?")
_MOST = re.compile(
    r"(max(imum)?|possible|available) ?(points|score|marks?|grade)|(points|marks) possible|out of"
    r"|full marks|(total )?possible|max(imum)? \w+ (points|score|marks?)"
)
_ID = re.compile(
    r"(.* )?(id|sid|uid|uin|ids)( .*)?|(student|user|candidate)id|user ?name|login"
    r"|e ?mail( address)?|matrikel(nummer|nr)"
    r"|(student|candidate|roll|matriculation|registration) (number|no|nr)"
)
_OWN = re.compile(
    r"\b(student|pupil|examinee|candidate|learner|what is|your"
    r"|first|last|full|given|family|middle|s) "
)
_NAME = re.compile(
    r"(.* )?(sur|first|last|full|vor|nach|student)?name|student|pupil|examinee|candidate|model"
    r"|(pré)?nom|nombre|apellidos?|(voor|achter)?naam"
)


def words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", tidy(name)))


def stated_maximum(name: str) -> Decimal | None:
    if match := _MAXIMUM.search(tidy(name)):
        return Decimal(next(filter(None, match.groups())).replace(",", "."))
    return Decimal(100) if _PERCENTAGE.search(tidy(name)) else None


def _subject(name: str) -> str:
    """The name without the maximum that it states."""
    plain = re.sub(rf"[(\[]{_NUMBER}[)\]]$", "", tidy(name))
    return words(_PERCENTAGE.sub("", _MAXIMUM.sub("", plain)))


def says_count(name: str) -> bool:
    return bool(_COUNT.fullmatch(_subject(name))) and not _PERCENTAGE.search(tidy(name))


def says_points(name: str) -> bool:
    return bool(_POINTS.fullmatch(_subject(name)) or _COUNT.fullmatch(_subject(name)))


def says_maximum(text: str, of: str | None = None) -> bool:
    """`Max Points`; with `of`, also a column such as `Midterm - Max Points` or `Max`."""
    rest = words(text) if of is None else words(text).removeprefix(words(of) + " ")
    return bool(_MOST.fullmatch(rest)) or (of is not None and rest in ("max", "maximum"))


def says_length(name: str) -> bool:
    """`n_items` or `Number of questions`."""
    return bool(
        re.fullmatch(
            r"((n|no|nr|num|number|total)( of)? ?)?(items|questions)( count| total)?", words(name)
        )
    )


def says_category(text: str) -> bool:
    """A number beside one of these counts no items and no points."""
    kinds = "room|class|year|age|week|group|period|section"
    kinds += "|chapter|unit|lesson|module|topic|page|level|difficulty"
    return bool(re.search(rf"^({kinds})\b|\b({kinds}) \d+$", words(text)))


def says_bonus(name: str) -> bool:
    return bool(re.search(r"bonus|\b(extra|ec|curve|grace)\b", words(name)))


def says_id(name: str) -> bool:
    return bool(_ID.fullmatch(words(name)))


def says_own_name(name: str) -> bool:
    """Not `Parent name` or `Quiz name`."""
    whose = _OWN.sub("", words(name))
    return " " not in whose and says_name(whose)


def says_own_id(name: str) -> bool:
    """Not `Supervisor ID` or `Tutor email`."""
    whose = set(_OWN.sub("", words(name)).split())
    return says_id(name) and ("id" not in whose or whose <= {"id", "user", "number", "no"})


def says_name(name: str) -> bool:
    return bool(_NAME.fullmatch(words(name)))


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


def pattern_for(names: Sequence[str], places: Sequence[int]) -> str:
    """What to give --marks for just these columns."""
    prefix = re.split(r"\d", names[places[0]])[0]
    if [i for i, name in enumerate(names) if tidy(name).startswith(tidy(prefix))] == list(places):
        return prefix + "*"
    if list(places) == list(range(places[0], places[-1] + 1)):
        return f"{names[places[0]]}:{names[places[-1]]}"
    return ",".join(names[place] for place in places)


def find_column(names: Sequence[str], wanted: str, option: str) -> int:
    found = matches(names, str(wanted))
    if not found:
        known = listing((quote(name) for name in names if name), 20)
        raise InputError(f"{option} {quote(wanted)} matches no column. The columns are {known}.")
    if len(found) > 1:
        candidates = [names[i] for i in found]
        advice = "Give the whole name" if len(set(candidates)) > 1 else "Rename one in the file"
        raise InputError(
            f"{option} {quote(wanted)} matches {listing(map(quote, candidates))}. {advice}."
        )
    return found[0]
