"""The words and phrases that a detector knows. Each has a row number in its word x emotion matrix."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..language.cues import Phrase
from ..language.morphology import Stemmer, inflections
from ..language.pack import pack_for
from .cache import Codes
from .forms import WordForms
from .spelling import MARKS, MAX_WORD, Speller

# A word in a text is a code: its row, shifted left, and its case.
LOWER, TITLE, UPPER, MIXED = range(4)
CASE_BITS = 2
# Rows that stand for no word come first. No word has these names, since none holds a bracket.
SPECIAL = ("<end>", "<unknown>", "<joined>", *MARKS.values())
END, UNKNOWN, JOINED, HYPHEN, PAUSE, STOP, QUESTION, EXCLAMATION, LINE = range(len(SPECIAL))

_FACTOR = np.uint32(40_503)
_MASK = np.uint32(2**18 - 1)
_PART, _WHOLE = 1, 2
"""Flags for the hash of two or three rows: some phrase starts with them, or is no more than them."""
_MANY = 20
_ROWS = -1
"""In the tree of phrases, the key under which a node lists the phrases that end there."""


def case_of(word: str) -> int:
    if word == word.lower():
        return LOWER
    return TITLE if word[1:] == word[1:].lower() else UPPER if word == word.upper() else MIXED


def rows_of(codes: Codes) -> NDArray[np.intp]:
    return codes.astype(np.intp) >> CASE_BITS


class Lexicon:
    """Gives each word and phrase a row, and reads runs of characters as codes."""

    def __init__(
        self, speller: Speller, words: Sequence[str] = (), stemmer: Stemmer | None = None, casual: bool = True
    ) -> None:
        """`words` are in lower case, commonest first. With a `stemmer`, an unknown word takes the row of its stem."""
        self.speller = speller
        self.casual = casual
        self.stemmer = stemmer
        self.names: list[str] = []
        self.rows: dict[str, int] = {}
        self.stems: list[str] = []
        self._by_stem: dict[str, int] = {}
        self.forms = WordForms(speller.spelling, self.rows) if casual and any(speller.spelling) else None
        self.extend([*SPECIAL, *words])
        self._phrases: dict[int, Any] = {}
        self._openings = np.zeros(_MASK + 1, dtype=np.uint8)

    def __len__(self) -> int:
        return len(self.names)

    def extend(self, words: Sequence[str]) -> None:
        """More words from the tables. They come before anything that is added."""
        rows = range(len(self.names), len(self.names) + len(words))
        self.names += words
        self.rows.update(zip(words, rows, strict=True))
        if self.forms:
            self.forms.learn(words)
        if self.stemmer:
            self.stems += (stems := self.stemmer.stems(words))
            self._by_stem = dict(zip(reversed(stems), reversed(rows), strict=True)) | self._by_stem

    def add(self, phrase: Phrase) -> int:
        """The row of a word or phrase, new if need be. One with a capital matches only so."""
        name = " ".join(phrase)
        if (row := self.rows.get(name)) is None:
            row = self.rows[name] = len(self.names)
            self.names.append(name)
            if self.forms:
                self.forms.learn([name])
        if len(phrase) > 1:
            self._add_phrase(phrase, row)
        return row

    def spell(self, entry: str) -> Phrase:
        """A word or phrase that a user listed, as it would be read in a text."""
        words = [word for run in entry.split() for word in self._split(run) if word != MARKS["hyphen"]]
        places = [i for i, word in enumerate(words) if word not in MARKS.values()]
        return tuple(words[places[0] : places[-1] + 1]) if places else ()

    def variants(self, phrase: Phrase, lang: str) -> list[Phrase]:
        """The phrase with any one of its words inflected."""
        return [
            (*phrase[:i], form, *phrase[i + 1 :]) for i, word in enumerate(phrase) for form in self._forms(word, lang)
        ]

    def find(self, word: str) -> int:
        """The row of a word, or UNKNOWN."""
        if (row := self.rows.get(word) or self.rows.get(lower := word.lower())) is not None:
            return row
        if self.stemmer and len(word) <= MAX_WORD:
            return self._by_stem.get(self.stemmer(lower), UNKNOWN)
        return UNKNOWN

    def encode(self, run: str) -> list[int]:
        # Most runs are one word and nothing else.
        if run.isalpha() and self.speller.is_plain(lower := run.lower()) and (not self.forms or lower in self.rows):
            return [self.find(run) << CASE_BITS | case_of(run)]
        return [code for _, code in self.words(run)]

    def words(self, run: str) -> list[tuple[str, int]]:
        """Each word and mark of a run, with its code."""
        # An emoji that the tables lack is no sign of another language, so it is dropped.
        return [
            (word, row << CASE_BITS | case_of(word))
            for word in self._split(run)
            if (row := self.find(word)) != UNKNOWN or word[0].isalpha()
        ]

    def join_phrases(self, codes: Codes) -> Codes:
        """The codes with each phrase, longest first, as its own row and then JOINED for its other words."""
        rows = codes >> CASE_BITS
        pairs = rows[:-1] * _FACTOR + rows[1:]
        candidates = (self._openings.take(pairs & _MASK) > 0).nonzero()[0]
        if len(candidates) > _MANY:
            # "in the" opens a phrase, but seldom goes on as one.
            pairs = pairs.take(candidates)
            triples = pairs * _FACTOR + rows.take(candidates + 2, mode="clip")
            candidates = candidates[
                (self._openings.take(pairs & _MASK) & _WHOLE | self._openings.take(triples & _MASK)) > 0
            ]
        if not len(candidates):
            return codes
        codes = codes.copy()
        at, out, phrases = rows.data, codes.data, self._phrases
        free = 0
        for start in candidates.tolist():
            node = phrases.get(at[start]) if start >= free else None
            end, found = start, None
            # Every batch ends in END, which no phrase holds.
            while node is not None:
                end += 1
                if _ROWS in node and (row := self._matching(node[_ROWS], out, start, end)):
                    found, free = row, end
                if at[end] == HYPHEN:
                    end += 1
                node = node.get(at[end])
            if found:
                out[start] = found << CASE_BITS | out[start] & MIXED
                for place in range(start + 1, free):
                    out[place] = JOINED << CASE_BITS
        return codes

    def _split(self, run: str) -> list[str]:
        words = self.speller.split(run, self.rows if self.casual else None)
        return [part for word in words for part in self._parts(word)] if self.forms else words

    def _parts(self, word: str) -> list[str]:
        assert self.forms
        if word in self.rows or word.lower() in self.rows or len(word) > MAX_WORD or not word.isalpha():
            return [word]
        return self.forms.read(word, lambda lower: self.find(lower) != UNKNOWN)

    def _forms(self, word: str, lang: str) -> list[str]:
        if pack_for(lang).suffixes or not self.stemmer or word != word.lower():
            return inflections(word, lang)
        stem = self.stemmer(word)
        return [word, *(self.names[row] for row, its_stem in enumerate(self.stems) if its_stem == stem)]

    @staticmethod
    def _matching(rows: dict[tuple[int, ...], int], codes: memoryview, start: int, end: int) -> int | None:
        if len(rows) == 1 and () in rows:
            return rows[()]
        cases = tuple(code & MIXED for code in codes[start:end] if code >> CASE_BITS != HYPHEN)
        return rows.get(cases) or rows.get(())

    def _add_phrase(self, phrase: Phrase, row: int) -> None:
        path = [self._own_row(word.lower()) for word in phrase]
        node = self._phrases
        for step in path:
            node = node.setdefault(step, {})
        cases = tuple(map(case_of, phrase))
        node.setdefault(_ROWS, {})[cases if any(cases) else ()] = row
        self._flag(path[0], HYPHEN, flag=_WHOLE)
        self._flag(*path[:2], flag=_WHOLE if len(path) == 2 else _PART)
        for third in (*path[2:3], HYPHEN):
            self._flag(*path[:2], third, flag=_PART)

    def _flag(self, *rows: int, flag: int) -> None:
        self._openings[reduce(lambda key, row: key * int(_FACTOR) + row, rows) & int(_MASK)] |= flag

    def _own_row(self, word: str) -> int:
        return self.rows.get(word) or self.add((word,))
