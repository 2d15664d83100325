"""From a batch of strings or Docs to one flat array of word codes."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import IDX, LENGTH, ORTH
from spacy.strings import get_string_id
from spacy.tokens import Doc

from .cache import CodeCache
from .codes import CASE_BITS, END, LINE, MIXED, STOP, Codes
from .lexicon import Lexicon
from .lines import ending_statements
from .markup import all_without_markup, may_hold_markup, traced, without_markup
from .spelling import DASH, MAX_WORD

TOKEN_ATTRIBUTES: list[int | str] = [int(ORTH), int(IDX), int(LENGTH)]

_END_TOKEN = np.zeros((1, len(TOKEN_ATTRIBUTES)), dtype=np.uint64)
"""No token is the empty string, whose id is 0."""
_HASH, _HYPHEN, _DASH = (np.uint64(get_string_id(mark)) for mark in ("#", "-", DASH))
_LINE = np.array(LINE << CASE_BITS, dtype=np.uint32)
_SIGN = MIXED << 30
"""Comes before the codes of a token that may be part of some markup. No row is as high."""
_RUN = re.compile(r"\S+|\s*\n\s*")


class Tokens(NamedTuple):
    """How the words of a batch of Docs line up with their tokens. One more token, for END, follows each Doc."""

    attributes: NDArray[np.uint64]
    word_counts: NDArray[np.int32]
    extents: NDArray[np.int32] | None = None
    """Where there is markup, each word's own offset and length, or zeros if they are its token's."""

    def word_extents(self) -> NDArray[np.int64]:
        """Each word's offset and length in its Doc."""
        extents = self.attributes[:, 1:].astype(np.int64).repeat(self.word_counts, axis=0)
        return extents if self.extents is None else np.where(self.extents[:, 1:] > 0, self.extents, extents)


class Reader:
    """Reads strings or Docs as the codes of a lexicon, with its phrases joined."""

    def __init__(self, lexicon: Lexicon, roles: NDArray[np.uint8], literal: bool) -> None:
        """`roles` has the role of each code. A `literal` reader knows no markup, and passes over line breaks."""
        self.lexicon, self._roles, self._literal = lexicon, roles, literal
        self._cache = CodeCache(lexicon.encode, END << CASE_BITS)
        self._token_cache = CodeCache(self._encode_token, END << CASE_BITS)

    def preload(self) -> None:
        """Works out the commonest spellings of strings, which is worth it only before many are read."""
        self._cache.preload(*self.lexicon.common_spellings())

    def texts(self, texts: Sequence[str]) -> Codes:
        if not self._literal:
            texts = all_without_markup(texts)
        codes = self._cache.texts(texts)
        codes, wraps = self._settle_lines(codes)
        return self.lexicon.phrases.join(np.delete(codes, wraps) if len(wraps) else codes)

    def docs(self, docs: Sequence[Doc]) -> tuple[Codes, Tokens]:
        """The Docs must share a vocabulary. A token's id is a hash of its text, so it outlives a memory zone."""
        arrays: list[Any] = [_END_TOKEN] * (2 * len(docs))
        arrays[::2] = [doc.to_array(TOKEN_ATTRIBUTES) for doc in docs]
        attributes = np.concatenate(arrays)
        orths, keys = attributes[:, 0], attributes[:, 0].copy()
        # Two tokens are read by what they touch, and so get other keys: the rest of a hashtag, and a dash.
        if len(marks := ((orths == _HASH) | (orths == _HYPHEN)).nonzero()[0]):
            touching, hashes = attributes[marks + 1, 1] == attributes[marks, 1] + 1, orths[marks] == _HASH
            keys[marks[hashes & touching] + 1] ^= ~_HASH
            keys[marks[~hashes & ~touching]] = _DASH

        def spellings(places: NDArray[np.intp]) -> list[str]:
            strings, pairs = docs[0].vocab.strings, zip(orths[places].tolist(), keys[places].tolist(), strict=True)
            return [
                strings[orth] if key == orth else DASH if key == _DASH else "#" + strings[orth] for orth, key in pairs
            ]

        codes, counts = self._token_cache.lookup(keys, spellings)
        tokens = Tokens(attributes, counts)
        if codes.max() == _SIGN:
            codes, tokens = self._reread(docs, codes, tokens)
        codes, wraps = self._settle_lines(codes)
        if len(wraps):
            codes, tokens = _without(wraps, codes, tokens)
        return self.lexicon.phrases.join(codes), tokens

    def _encode_token(self, token: str) -> Sequence[int]:
        codes = self.lexicon.encode(token)
        return codes if self._literal or not may_hold_markup(token) else [_SIGN, *codes]

    def _settle_lines(self, codes: Codes) -> tuple[Codes, NDArray[np.intp]]:
        """Turns the line breaks that end a statement into stops, and gives the places of the others."""
        lines = (codes == _LINE).nonzero()[0]
        if self._literal or not len(lines):
            return codes, lines
        ends = ending_statements(codes, lines, self._roles)
        codes[lines[ends]] = STOP << CASE_BITS
        return codes, lines[~ends]

    def _reread(self, docs: Sequence[Doc], codes: Codes, tokens: Tokens) -> tuple[Codes, Tokens]:
        """spaCy cuts markup across its tokens, so a Doc that holds any is read again from its text."""
        ends = (codes == END << CASE_BITS).nonzero()[0]
        signs = (codes == _SIGN).nonzero()[0]
        suspects = {i: docs[i].text for i in set(ends.searchsorted(signs).tolist())}
        codes, tokens = _without(signs, codes, tokens)
        if not (marked := {i: text for i, text in suspects.items() if without_markup(text) != text}):
            return codes, tokens
        pieces = np.split(codes, (codes == END << CASE_BITS).nonzero()[0][:-1] + 1)
        extents = [np.zeros((len(piece), 2), dtype=np.int32) for piece in pieces]
        firsts = np.cumsum([0, *(len(doc) + 1 for doc in docs)]).tolist()
        for i, text in marked.items():
            found = np.array([*self._located_words(text), (END << CASE_BITS, 0, 0)])
            pieces[i], extents[i] = found[:, 0].astype(np.uint32), found[:, 1:].astype(np.int32)
            own = slice(firsts[i], firsts[i + 1] - 1)
            owners = tokens.attributes[own, 1].astype(np.int64).searchsorted(found[:-1, 1], "right") - 1
            tokens.word_counts[own] = np.bincount(owners, minlength=len(docs[i]))
        return np.concatenate(pieces), tokens._replace(extents=np.concatenate(extents))

    def _located_words(self, text: str) -> Iterator[tuple[int, int, int]]:
        """The code of each word of the clean text, with its offset and length in the original."""
        clean, starts, ends = traced(text)
        for run in _RUN.finditer(clean):
            place, end = run.span()
            for word, code in self.lexicon.words(DASH if run.group() == "-" else run.group()):
                found = clean.find(word, place, min(end, place + MAX_WORD + len(word)))
                # A word that was respelt, as "not" is in "wasn't", stands for the rest of its run.
                first, last = (found, found + len(word)) if found >= 0 else (min(place, end - 1), end)
                yield code, starts[first], ends[last - 1] - starts[first]
                place = last if found >= 0 else place


def _without(words: NDArray[np.intp], codes: Codes, tokens: Tokens) -> tuple[Codes, Tokens]:
    counts = tokens.word_counts.copy()
    np.subtract.at(counts, counts.cumsum().searchsorted(words, "right"), 1)
    extents = None if tokens.extents is None else np.delete(tokens.extents, words, axis=0)
    return np.delete(codes, words), Tokens(tokens.attributes, counts, extents)
