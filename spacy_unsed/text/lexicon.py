"""The words and phrases that a detector knows. Each has a row number in its word x emotion matrix."""

from collections.abc import Callable, Sequence

import numpy as np

from ..language.cues import Phrase
from ..language.morphology import Stemmer, inflections
from ..language.pack import pack_for
from .codes import CASE_BITS, LOWER, SPECIAL, TITLE, UNKNOWN, Codes, case_of
from .forms import WordForms
from .phrases import Phrases
from .spelling import MARKS, MAX_WORD, Speller

_PIECES = 2**16
_COMMON = 40_000
"""Words whose codes are worked out in advance."""


class _PieceCodes(dict[str, tuple[int, ...]]):
    """A new run is mostly made of pieces that have come before, as in "well-known". `lru_cache` is slower."""

    def __init__(self, encode: Callable[[str], tuple[int, ...]]) -> None:
        self._encode = encode

    def __missing__(self, piece: str) -> tuple[int, ...]:
        if len(self) > _PIECES:
            self.clear()
        codes = self._encode(piece)
        if len(piece) <= MAX_WORD:
            self[piece] = codes
        return codes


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
        self._cased: set[str] = set()
        """Words that have another row when they have a capital."""
        self._piece_codes = _PieceCodes(self._encode_piece)
        self.extend([*SPECIAL, *words])
        self.phrases = Phrases()

    def __len__(self) -> int:
        return len(self.names)

    def extend(self, words: Sequence[str]) -> None:
        """More words from the tables. They come before anything that is added."""
        rows = range(len(self.names), len(self.names) + len(words))
        self.names += words
        self._piece_codes.clear()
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
            self._piece_codes.clear()
            if name != name.lower():
                self._cased.add(name.lower())
            if self.forms:
                self.forms.learn([name])
        if len(phrase) > 1:
            self.phrases.add([self._own_row(word.lower()) for word in phrase], tuple(map(case_of, phrase)), row)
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
        row = self.rows.get(word) or self.rows.get(lower := word.lower())
        return self._stem_row(lower) if row is None else row

    def encode(self, run: str) -> Sequence[int]:
        """The codes of a run's words and marks."""
        # Most runs are one word and nothing else.
        if run.isalpha() and run.isascii():
            return self._encode_piece(run)
        codes: list[int] = []
        for piece in self.speller.pieces(run):
            codes += self._piece_codes[piece]
        return codes

    def common_spellings(self) -> tuple[list[str], Codes]:
        """The commonest plain words, in lower case and with a capital, and what `encode` gives for them."""
        words = [word for word in self.names[:_COMMON] if word.isalpha() and word.islower() and self._is_plain(word)]
        codes = np.fromiter(map(self.rows.__getitem__, words), np.uint32) << CASE_BITS
        return [*words, *map(str.capitalize, words)], np.concatenate((codes | LOWER, codes | TITLE))

    def words(self, run: str) -> list[tuple[str, int]]:
        """Each word and mark of a run, with its code."""
        return self._coded(self._split(run))

    def _is_plain(self, word: str) -> bool:
        """Whether a known word is read as itself, with a capital too. Not so "nº", nor one that starts with "ß"."""
        if word in self._cased or not self.speller.is_plain(word, True):
            return False
        if word.isascii():
            return True
        capital = word.capitalize()
        return capital.lower() == word != capital and all(self.speller.pieces(w) == [w] for w in (word, capital))

    def _split(self, run: str) -> list[str]:
        return [word for piece in self.speller.pieces(run) for word in self._read(piece)]

    def _read(self, piece: str) -> list[str]:
        words = self.speller.read(piece, self.rows if self.casual else None)
        return [part for word in words for part in self._parts(word)] if self.forms else words

    def _coded(self, words: list[str]) -> list[tuple[str, int]]:
        # An emoji that the tables lack is no sign of another language, so it is dropped.
        return [
            (word, row << CASE_BITS | case_of(word))
            for word in words
            if (row := self.find(word)) != UNKNOWN or word[0].isalpha()
        ]

    def _encode_piece(self, piece: str) -> tuple[int, ...]:
        if piece.isalpha() and (lower := piece.lower()) not in self._cased:
            row = self.rows.get(lower)
            if (row or not self.forms) and self.speller.is_plain(lower, row is not None):
                return ((row or self._stem_row(lower)) << CASE_BITS | (LOWER if piece == lower else case_of(piece)),)
        return tuple([code for _, code in self._coded(self._read(piece))])

    def _stem_row(self, word: str) -> int:
        return self._by_stem.get(self.stemmer(word), UNKNOWN) if self.stemmer and len(word) <= MAX_WORD else UNKNOWN

    def _parts(self, word: str) -> list[str]:
        assert self.forms
        if word in self.rows or word.lower() in self.rows or len(word) > MAX_WORD or not word.isalpha():
            return [word]
        return self.forms.read(word, lambda lower: self._stem_row(lower) != UNKNOWN)

    def _forms(self, word: str, lang: str) -> list[str]:
        if pack_for(lang).suffixes or not self.stemmer or word != word.lower():
            return inflections(word, lang)
        stem = self.stemmer(word)
        return [word, *(self.names[row] for row, its_stem in enumerate(self.stems) if its_stem == stem)]

    def _own_row(self, word: str) -> int:
        return self.rows.get(word) or self.add((word,))
