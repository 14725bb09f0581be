"""`key-misfit` and `unused-choice`: the answers show that the key isn't theirs."""

import re
from collections.abc import Iterator
from math import log, sqrt

import numpy as np

from knownscore.errors import InputError, listing, quote
from knownscore.reading.cells import Flags, Integers, parse_value, plain
from knownscore.reading.headings import words
from knownscore.reading.key import STRAY
from knownscore.reading.roster import SAMPLED_COLUMNS, Roster
from knownscore.reading.sitting import Part, Reading
from knownscore.reading.versions import AT_CHANCE, by_chance

FEWEST_EXAMINEES, FEWEST_ITEMS, MOST_EXAMINEES, MOST_ITEMS, MOST_GROUPS = 4, 10, 600, 200, 8
# Shares above chance, on a scale where chance is 0 and certainty 1.
FITS_KEY, AGREES, AGREES_A_LITTLE, FAVOURS = 0.15, 0.2, 0.06, 0.2
FAR_ABOVE, NEAR_CHANCE = 4.5, 0.8  # a group's median lead, in a guesser's standard deviations
SHIFTED_ITEMS = 6
SLIPPED_FITS, SLIPPED_ODDS = 0.8, 2_000  # luck gives such odds in at most 1 class in so many
FEWEST_WRONG_ANSWERS = 200
_VERSION = re.compile(r"((test|exam|key) )?(version|booklet|form|variant)")
_ADVICE = (
    "If the test had versions, give a key for each; the manual shows how. If not, correct the key."
)


class Papers:
    """Some examinees' answers, as an array of examinee × item × choice."""

    def __init__(self, part: Part, scored: Flags) -> None:
        own = np.flatnonzero(scored[part.rows])
        own = (
            np.sort(np.random.default_rng(0).permutation(own)[:MOST_EXAMINEES])
            if len(own) > MOST_EXAMINEES
            else own
        )
        self.rows, self.right = part.rows[own], part.right[own]
        pairs = zip(part.key.scored if part.key else [], part.marks or [], strict=True)
        items = [(item, marks) for item, marks in pairs if item.possible_marks][:MOST_ITEMS]
        choices = np.arange(1, max((item.possible_marks for item, _ in items), default=0) + 1)
        self.took = (
            np.array([marks[own, None] == choices for _, marks in items])
            .reshape(len(items), len(own), len(choices))
            .swapaxes(0, 1)
        )
        self.is_key = np.array(
            [np.isin(choices, list(item.right_marks)) for item, _ in items], bool
        ).reshape(len(items), len(choices))
        self.names = [item.name for item, _ in items]
        self.sizes = np.array([item.possible_marks for item, _ in items])
        mean, sd = by_chance(part.exam)
        self.is_low = self.right <= mean + AT_CHANCE * sd
        self.lead = (self.right - mean) / sd

    def misfit(self, group: Flags, agrees: float = AGREES) -> bool:
        """Is the group at chance under the key, yet agreed on its answers?"""
        if group.sum() < FEWEST_EXAMINEES or len(self.sizes) < FEWEST_ITEMS:
            return False
        counts = self.took[group].sum(axis=0)
        answered, keyed = counts.sum(axis=1), self.is_key.sum(axis=1)
        pairs, alike = answered * (answered - 1) / 2, (counts * (counts - 1) / 2).sum()
        by_luck = (pairs / self.sizes).sum()
        if (
            _above(counts[self.is_key].sum(), (answered * keyed / self.sizes).sum(), answered.sum())
            >= FITS_KEY
            or _above(alike, by_luck, pairs.sum()) <= agrees
            or alike - by_luck < 5 * sqrt(by_luck)
        ):
            return False
        # Weak examinees agree too, on wrong choices that tempt. But then the key comes second...
        favourite = counts.argmax(axis=1)
        is_trap = ~self.is_key[np.arange(len(favourite)), favourite]
        rest = (answered - counts.max(axis=1)) * is_trap
        on_key = (counts * self.is_key).sum(axis=1)[is_trap].sum()
        if _clearly_above(on_key, (rest * keyed / (self.sizes - 1)).sum(), rest.sum(), FAVOURS):
            return False
        # ...and the abler ones, where they go wrong, are tempted by the same choices.
        wrong = (
            self.took[~group & (self.lead > 2 * AT_CHANCE)].sum(axis=0)
            * ~self.is_key
            * is_trap[:, None]
        )
        tempted, missed = wrong[np.arange(len(favourite)), favourite].sum(), wrong.sum(axis=1)
        return not _clearly_above(
            tempted, (missed / (self.sizes - keyed)).sum(), missed.sum(), FITS_KEY
        )

    def differs_on_some_items(self, group: Flags) -> bool:
        """Does the group do as well as the rest, but on several items agree on another answer?"""
        sizes = int(group.sum()), int((~group).sum())
        if min(sizes) <= FEWEST_EXAMINEES or len(self.sizes) < FEWEST_ITEMS:
            return False
        own, rest = self.took[group].mean(axis=0), self.took[~group].mean(axis=0)
        favourite = (np.arange(len(own)), own.argmax(axis=1))
        both = (own * sizes[0] + rest * sizes[1]) / sum(sizes)
        error = np.sqrt(both * (1 - both) * (1 / sizes[0] + 1 / sizes[1]))
        right, rest_right = ((each * self.is_key).sum(axis=1) for each in (own, rest))
        differs = (
            ((own - rest) > 2.3 * error)[favourite]
            & (own[favourite] * sizes[0] > FEWEST_EXAMINEES + 0.5)
            & (own[favourite] >= 2 * right)
            & (rest_right > 2 * rest[favourite])
        )
        if differs.sum() < max(4, len(differs) / 8):
            return False
        # Among guessers, a few agree by luck on some item or other.
        knows = (
            _above(right[~differs].sum(), (1 / self.sizes[~differs]).sum(), (~differs).sum())
            > 2 * FITS_KEY
        )
        is_as_able = differs.all() or (knows and (rest_right - right)[~differs].mean() < FAVOURS)
        return bool(is_as_able and own[favourite][differs].mean() > 0.55)

    def shifted_from(self) -> str | None:
        """The item from which most examinees give the key of a neighbour, and not its own."""
        counts = self.took.sum(axis=0)
        for shift in (1, -1, 2, -2) if len(self.rows) >= FEWEST_EXAMINEES and self.names else ():
            moved, start, run, gain, involved = np.roll(self.is_key, shift, axis=0), 0, 0, 0, 0
            for at in np.flatnonzero(~(moved & self.is_key).any(axis=1)).tolist():
                if run <= 0:
                    start, run, gain, involved = at, 0, 0, 0
                theirs, own = counts[at][moved[at]].sum(), counts[at][self.is_key[at]].sum()
                run += 1 if theirs == counts[at].max() > own else -2
                gain, involved = gain + theirs - own, involved + theirs + own
                if run >= SHIFTED_ITEMS and gain > 5 * sqrt(involved):
                    return self.names[start]
        return None

    def slipped(self) -> tuple[int, str] | None:
        """Someone whose last cell is empty, and who from some item on has each next item's key."""
        if len(self.names) < FEWEST_ITEMS:
            return None
        answered = self.took.sum(axis=2) > 0
        suspects = np.flatnonzero(answered[:, -2] & ~answered[:, -1])
        took, luck = self.took[suspects, :-1], (self.is_key.sum(axis=1) / self.sizes)[1:]
        # An item keyed like the next one fits either way, so it is no evidence.
        tells = ~(self.is_key[1:] & self.is_key[:-1]).any(axis=1) & (luck < SLIPPED_FITS)
        fits = (took & self.is_key[1:]).any(axis=2)
        steps = np.log(np.where(fits, SLIPPED_FITS / luck, (1 - SLIPPED_FITS) / (1 - luck)))
        odds = (steps * tells)[:, ::-1].cumsum(axis=1)[:, ::-1]  # against a guesser, from each on
        if not odds.size or odds.max() < log(SLIPPED_ODDS * len(suspects)):
            return None
        who, start = np.unravel_index(odds.argmax(), odds.shape)
        return int(self.rows[suspects[who]]), self.names[start]


def _above(count: float, by_luck: float, most: float) -> float:
    return (count - by_luck) / (most - by_luck) if most > by_luck else 0


def _clearly_above(count: float, by_luck: float, most: float, least: float) -> bool:
    return _above(count, by_luck, most) > least and count - by_luck > 2 * sqrt(
        by_luck * (1 - by_luck / most)
    )


def key_misfit(reading: Reading) -> InputError | None:
    if "key" not in reading.options or not (sitting := reading.sitting):
        return None
    sheet = sitting.sheet
    for part in sitting.parts:
        papers = Papers(part, sitting.scored)
        whose = f" of version {quote(part.key.version)}" if part.key and sitting.parts[1:] else ""
        columns = dict(_few_valued(reading.roster, papers.rows))
        apart = _other_totals(reading.roster, papers, part.exam.items)
        for place, groups in columns.items():
            is_versions = not sitting.parts[1:] and _VERSION.fullmatch(words(sheet.names[place]))
            off = [
                value
                for value, group in groups.items()
                if papers.misfit(group)
                or papers.differs_on_some_items(group)
                or (apart and apart[1][group].all() and group.sum() > 1)
                or (
                    is_versions
                    and value
                    and papers.lead[group].mean() <= AT_CHANCE
                    and len(groups.keys() - {""}) > 1
                )
            ]
            if off and len(off) < len(groups):
                return InputError(
                    f"The key{whose} doesn't fit those with {listing(map(quote, off), 4)} in "
                    f"{sheet.where(place)}, as if that column showed versions of the test. "
                    f"{_ADVICE}",
                    column=sheet.names[place],
                )
            if off and is_versions:
                return InputError(
                    f"Column {quote(sheet.names[place])} shows several versions of the test, but "
                    f"there is one key. {_ADVICE}"
                )
        if papers.misfit(np.ones(len(papers.rows), bool)):
            return InputError(
                f"The examinees{whose} are at chance under the key, yet agree with one another. "
                "The key may be shifted by an item, or be another test's. Correct it."
            )
        if start := papers.shifted_from():
            return InputError(
                f"From about item {quote(start)} on, most examinees{whose} give the key of a "
                "neighbouring item. The key seems to be shifted there, by an answer left out or "
                "typed twice. Correct it."
            )
        if slipped := papers.slipped():
            row = int(sheet.rows[slipped[0]])
            return InputError(
                f"From about item {quote(slipped[1])} on, row {row} has each next item's key, and "
                "its last cell is empty, as if an answer was left out in typing. Check it against "
                "the paper.",
                row=row,
            )
        if apart:
            rows = listing(map(str, sheet.rows[papers.rows[apart[1]]]), 5)
            return InputError(
                f"The totals in {sheet.where(apart[0])} match the key's for many, but are far "
                f"higher in row {rows}. {_ADVICE}"
            )
        # With no column to part them, several other versions blur one another's agreement. A little
        # will do where the rest of the class is far above chance.
        rest = papers.lead[~papers.is_low]
        is_apart = (
            len(rest) >= FEWEST_EXAMINEES
            and np.median(rest) > FAR_ABOVE
            and np.median(papers.lead[papers.is_low] if papers.is_low.any() else 0) < NEAR_CHANCE
        )
        if papers.misfit(papers.is_low, AGREES_A_LITTLE if is_apart else AGREES):
            rows = listing(map(str, sheet.rows[papers.rows[papers.is_low]]), 5)
            return InputError(
                f"Some examinees{whose} are at chance under the key, yet agree with one another: "
                f"row {rows}. {_ADVICE}"
            )
    return None


def _beside_answers(roster: Roster) -> set[int]:
    return {*roster.others[:SAMPLED_COLUMNS], *roster.others[-SAMPLED_COLUMNS:]} - set(roster.ids)


def _few_valued(roster: Roster, rows: Integers) -> Iterator[tuple[int, dict[str, Flags]]]:
    """The columns that split the class into a few groups, those with the fewest first."""
    columns = {
        place: np.array(list(map(plain, roster.sheet.texts(place, rows))))
        for place in sorted(_beside_answers(roster))
    }
    for place, cells in sorted(columns.items(), key=lambda each: len(set(each[1]))):
        if 1 < len(values := sorted(set(cells.tolist()))) <= MOST_GROUPS:
            spelled = (roster.text(rows[(cells == value).argmax()], place) for value in values)
            yield place, {name: cells == value for name, value in zip(spelled, values, strict=True)}


def _other_totals(roster: Roster, papers: Papers, items: int) -> tuple[int, Flags] | None:
    """A column of the file's own totals, and whom it puts far higher than the key does."""
    for place in _beside_answers(roster):
        values = map(parse_value, roster.sheet.texts(place, papers.rows))
        gaps = (
            np.array([value.points if value else np.nan for value in values], float) - papers.right
        )
        same, far = gaps == 0, (gaps >= max(3, 0.15 * items)) & (gaps + papers.right <= items)
        if (
            same.sum() >= max(3, len(gaps) / 5)
            and far.sum() >= 2
            and (same | far).mean() >= 0.85
            and papers.is_low[far].mean() > 0.5
        ):
            return place, far
    return None


def unused_choice(reading: Reading) -> InputError | None:
    if "key" not in reading.options or not (sitting := reading.sitting):
        return None
    wrong: dict[int, int] = {}  # by the number of choices, while nobody has taken the last
    for part in sitting.parts:
        for item, marks in zip(part.key.scored if part.key else [], part.marks or [], strict=True):
            size = len(item.labels)
            if not item.tells_choices or size < 3 or wrong.get(size) == -1:
                continue
            if size in item.accepted or (marks == size).any():
                wrong[size] = -1
            else:
                wrong[size] = wrong.get(size, 0) + int(
                    (~np.isin(marks, [0, STRAY, *item.accepted])).sum()
                )
    for size, count in wrong.items():
        if count >= FEWEST_WRONG_ANSWERS:
            return InputError(
                f"In {count:,} wrong answers to items with {size} choices, nobody took the last "
                "choice. If they had fewer, give that number with --choices, or in the key."
            )
    return None
