"""Whether a paper's name fits somebody else better than the owner of its id.

Scanners cut names short, and people write initials. So a name's fit is the number of its words that
begin one of the student's, where a lone letter counts half. Fits are doubled here, to stay whole.
"""

import re
from typing import NamedTuple
from unicodedata import category

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knownscore import limits
from knownscore.gradebook.pairing import NOBODY, Pairing
from knownscore.reading.cells import Flags, Integers, unaccented

WORD = 2  # what a word adds to a fit, where a lone letter adds 1
MOST_WORDS, MOST_LETTERS = 8, 16  # that are compared, of a name and of a word
AT_A_TIME = 1_000_000  # comparisons
_WORD = re.compile(r"[\u2e80-\u9fff]|[^\W_\u2e80-\u9fff]+")  # in Chinese, a character is a word


class Rivals(NamedTuple):
    """For each row of the class: who else may have written it, or NOBODY."""

    first: Integers
    last: Integers  # the same student, unless several fit equally well
    is_unlike_owner: Flags  # its name and its owner's have no word in common
    is_checked: Flags  # both have a name


def find_rivals(pairing: Pairing, has_attempts: bool) -> Rivals:
    """The students whom a paper fits better than its owner, and better than their own paper does.

    That is an absentee whose paper has a wrong id, or either of two who have each other's ids.
    """
    owners, names = pairing.owners, _Names(pairing)
    paired = np.flatnonzero(pairing.graded & (owners >= 0))
    own_fit = np.zeros(len(owners), np.int64)
    own_fit[paired] = names.fit(paired, owners[paired])
    whole_fit = names.weights[names.papers].sum(axis=0)
    is_whole = own_fit == whole_fit
    claims = np.zeros(len(pairing.students.sheet), np.int64)
    np.maximum.at(claims, owners[paired], own_fit[paired])
    # A student is settled once a paper has their id and more than one word, all of them theirs.
    is_open = np.ones(len(claims), bool)
    is_open[owners[is_whole & (own_fit > WORD)]] = False
    # Where one id has two papers, a namesake who fits just as well may have written one of them.
    has_twin = np.zeros(len(owners), bool)
    has_twin[paired] = np.bincount(owners[paired])[owners[paired]] > 1
    to_beat = np.maximum(own_fit - has_twin, 0)
    doubted = np.flatnonzero(pairing.graded & (has_twin | ~is_whole))
    first, last = np.full((2, len(owners)), NOBODY)
    first[doubted], last[doubted] = names.search(doubted, to_beat[doubted], is_open, claims)
    if has_attempts:  # then a student who has a paper may have written this one too
        rest = np.flatnonzero(pairing.graded & ~is_whole & (whole_fit > WORD) & (first == NOBODY))
        anyone = np.ones(len(claims), bool)
        first[rest], last[rest] = names.search(rest, whole_fit[rest] - 1, anyone, 0 * claims)
    is_checked = np.zeros(len(owners), bool)
    is_checked[paired] = (names.papers[0, paired] > 0) & (names.students[0, owners[paired]] > 0)
    return Rivals(first, last, is_checked & (own_fit == 0), is_checked)


class _Names:
    """Everybody's name as a column of numbers: its words' places in one alphabetical list.

    The words that a word begins then follow it in one run. The place 0 stands for no word.
    """

    def __init__(self, pairing: Pairing) -> None:
        sides = (pairing.papers, pairing.students)
        texts = pa.concat_arrays([each.sheet.joined(each.names) for each in sides])
        alphabetical, numbered = _numbered_words(texts)
        self.papers, self.students = np.split(numbered, [len(pairing.papers.sheet)], axis=1)
        self.weights = np.minimum(np.char.str_len(alphabetical), WORD)
        self.run_ends = alphabetical.searchsorted(np.char.add(alphabetical, chr(0x10FFFF)))
        self.run_ends[0] = 0

    def fit(self, papers: Integers, students: Integers) -> Integers:
        """How well each paper fits the student beside it. A student's word serves only once."""
        fits, unused = np.zeros(len(papers), np.int64), self.students.take(students, axis=1)
        for word in self.papers.take(papers, axis=1):
            run_end, is_found = self.run_ends[word], np.zeros(len(papers), bool)
            for theirs in unused:
                begins = (word <= theirs) & (theirs < run_end) & ~is_found
                theirs[begins] = 0
                is_found |= begins
            fits += self.weights[word] * is_found
        return fits

    def search(
        self, papers: Integers, to_beat: Integers, is_open: Flags, claims: Integers
    ) -> tuple[Integers, Integers]:
        """The first and the last open student that each paper fits best, beyond both those fits.

        Comparing everyone with everyone would take too long. So a paper is compared with those who
        have its rarest word, and then its next, until the words left can't add up to a better fit.
        """
        open_words = self.students * is_open
        order = open_words.argsort(axis=None)
        index, bearers = open_words.ravel()[order], order % len(is_open)
        words = self.papers.take(papers, axis=1)
        starts = index.searchsorted(words)
        counts = index.searchsorted(self.run_ends[words]) - starts
        best, left = to_beat.copy(), self.weights[words].sum(axis=0)
        first, last = np.full((2, len(papers)), NOBODY)
        everyone = np.arange(len(papers))
        for rarest in counts.argsort(axis=0):
            start, count = starts[rarest, everyone], counts[rarest, everyone] * (left > best)
            limits.NAME_COMPARISONS.check(count.sum() / 1e6)
            for some in np.array_split(everyone, count.sum() // AT_A_TIME + 1):
                at = some.repeat(count[some])
                students = bearers[start[at] + _places_in_runs(count[some])]
                fits = self.fit(papers[at], students)
                is_better = (fits > best[at]) & (fits > claims[students])
                np.maximum.at(best, at[is_better], fits[is_better])
                is_best = is_better & (fits == best[at])
                won, winners = at[is_best], students[is_best]
                first[won] = last[won] = winners  # in place of an earlier word's
                np.minimum.at(first, won, winners)
                np.maximum.at(last, won, winners)
            left -= self.weights[words[rarest, everyone]]
        return first, last


def _numbered_words(names: pa.Array) -> tuple[np.ndarray, Integers]:
    """All the words in order, and a column of their places for each name."""
    pieces = pc.ascii_split_whitespace(pc.replace_substring(pc.ascii_lower(names), ",", " "))
    distinct = pieces.flatten().dictionary_encode()  # so that each piece is folded just once
    words = pa.array(map(_words, distinct.dictionary.to_pylist()), pa.list_(pa.string()))
    spelled = np.array(["", *words.flatten().to_pylist()], f"U{MOST_LETTERS}")
    alphabetical, places = np.unique(spelled, return_inverse=True)
    in_pieces = pa.ListArray.from_arrays(words.offsets, places[1:]).take(distinct.indices)
    bearers = pc.list_parent_indices(pieces).take(pc.list_parent_indices(in_pieces)).to_numpy()
    nth = _places_in_runs(np.bincount(bearers))
    numbered = np.zeros((min(nth.max(initial=0) + 1, MOST_WORDS), len(names)), np.int32)
    is_kept = nth < MOST_WORDS
    numbered[nth[is_kept], bearers[is_kept]] = in_pieces.flatten().to_numpy()[is_kept]
    # Last in the alphabet first, so that JANSEN has found its word before JAN can take it.
    return alphabetical, np.sort(numbered, axis=0)[::-1]


def _words(piece: str) -> list[str]:
    """The words of a text, without letter case or accents."""
    if piece.isascii() and piece.isalnum():
        return [piece]
    # In scripts such as Devanagari a vowel is a mark, at which a word must not break.
    return _WORD.findall("".join(c for c in unaccented(piece) if category(c)[0] != "M"))


def _places_in_runs(lengths: Integers) -> Integers:
    """0, 1, 2, 0, 1 for runs of 3 and 2."""
    return np.asarray(np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths))
