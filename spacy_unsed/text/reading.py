"""From a batch of strings or Docs to one flat array of word codes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import IDX, LENGTH, ORTH
from spacy.strings import get_string_id
from spacy.tokens import Doc

from .cache import CodeCache, Codes
from .lexicon import CASE_BITS, END, Lexicon
from .spelling import DASH

TOKEN_ATTRIBUTES: list[int | str] = [int(ORTH), int(IDX), int(LENGTH)]

_END_TOKEN = np.zeros((1, len(TOKEN_ATTRIBUTES)), dtype=np.uint64)
"""No token is the empty string, whose id is 0."""
_HASH, _HYPHEN, _DASH = (np.uint64(get_string_id(mark)) for mark in ("#", "-", DASH))


class Tokens(NamedTuple):
    """How the words of a batch of Docs line up with their tokens. One more token, for END, follows each Doc."""

    attributes: NDArray[np.uint64]
    word_counts: NDArray[np.int32]


class Reader:
    """Reads strings or Docs as the codes of a lexicon, with its phrases joined."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._cache = CodeCache(lexicon.encode, END << CASE_BITS)

    def texts(self, texts: Sequence[str]) -> Codes:
        return self.lexicon.join_phrases(self._cache.texts(texts))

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

        codes, counts = self._cache.lookup(keys, spellings)
        return self.lexicon.join_phrases(codes), Tokens(attributes, counts)
