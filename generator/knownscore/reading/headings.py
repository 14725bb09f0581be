"""What a column's name says."""

import re
from collections.abc import Sequence
from decimal import Decimal

from knownscore.errors import InputError, listing, quote
from knownscore.reading.cells import tidy

_NUMBER = r"(\d{1,9}(?:[.,]\d{1,9})?)"
_UNIT = r"(?:pts?|points?|marks?|items|questions)\b\.?"
_MAXIMUM = re.compile(
    rf"(?<!\d)/ ?{_NUMBER}(?![\d/])"  # Grade/10.00, but not a date such as 3/4
    rf"|\b(?:out of|max(?:imum)?\b\.?|total pts|points possible)(?: {_UNIT}| score)?"
    rf" ?[:=]? ?{_NUMBER}"
    rf"|(?<![\w.,]){_NUMBER} ?(?:pts?|points|marks)\b|[(\[] ?{_NUMBER} ?{_UNIT}|[(\[]of {_NUMBER}"
    rf"|^(?:total )?(?:score|correct|grade|marks?|points) ?[(\[]{_NUMBER}[)\]]$"
)
_PERCENTAGE = re.compile(r"(?<!\d)(?<!\d )%|\bpercent(age)?\b")  # "Midterm 30%" is a weight
_COUNT = re.compile(
    r"((n|no|nr|num|number|total|items|answers|questions)( of)? ?)?(correct|right)"
    r"( answers| count)?|((total|raw) ?)?score"
)
_POINTS = re.compile(r"((total|earned) )?(grade|marks?|points)( earned)?")
_MOST = re.compile(
    r"(max(imum)?|possible|available) ?(points|score|marks?|grade)|(points|marks) possible|out of"
    r"|full marks|possible"
)
_ID = re.compile(
    r"(.* )?(id|sid|uid|uin|ids)( .*)?|(student|user|candidate)id|user ?name|login"
    r"|e ?mail( address)?|matrikel(nummer|nr)"
    r"|(student|candidate|roll|matriculation|registration) (number|no|nr)"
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


def says_id(name: str) -> bool:
    return bool(_ID.fullmatch(words(name)))


def says_name(name: str) -> bool:
    return bool(_NAME.fullmatch(words(name)))


def matches(names: Sequence[str], wanted: str) -> list[int]:
    """The columns named so exactly, else in any letter case, else as a part of the name."""
    plain, tidied = tidy(wanted), [tidy(name) for name in names]
    exactly = [i for i, name in enumerate(names) if name == wanted.strip()]
    loosely = [i for i, name in enumerate(tidied) if name == plain]
    # "Quiz 1" is no part of "Quiz 10", nor "Test I" of "Test II", nor "correct" of "incorrect".
    end = r"(?![^\W_])" if re.search(r"(\d|\b[ivx]+)$", plain) else ""
    part = re.compile(r"(?<!in)(?<!un)(?<!not )" + re.escape(plain) + end)
    return exactly or loosely or [i for i, name in enumerate(tidied) if part.search(name)]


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
