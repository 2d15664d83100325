"""Which token each word of a batch of Docs came from, and the reverse."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc, Token

from .reading import Tokens


class Alignment:
    """Between the words of a batch and the tokens of its Docs."""

    def __init__(self, docs: Sequence[Doc], tokens: Tokens) -> None:
        self.docs = docs
        self._words = np.concatenate(([0], np.cumsum(tokens.word_counts, dtype=np.int64)))
        # The token for END follows each Doc.
        self._tokens = np.cumsum([0, *(len(doc) + 1 for doc in docs)])

    def locate(self, words: NDArray[np.intp] | list[int]) -> tuple[list[int], list[int]]:
        """For each word, the place of its Doc in the batch, and of its token in that Doc."""
        places = self._words.searchsorted(words, "right") - 1
        owners = self._tokens.searchsorted(places, "right") - 1
        return owners.tolist(), (places - self._tokens[owners]).tolist()

    def token(self, word: int) -> Token:
        [owner], [place] = self.locate([word])
        return self.docs[owner][place]

    def words(self, token: Token) -> range:
        place = self._first_token[id(token.doc)] + token.i
        return range(self._words[place], self._words[place + 1])

    @cached_property
    def _first_token(self) -> dict[int, int]:
        return {id(doc): first for doc, first in zip(self.docs, self._tokens.tolist(), strict=False)}
