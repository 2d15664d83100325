"""The path that the methods share: words, their rows of a matrix, context, pooling."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from ..errors import UnsedError
from ..scoring.effects import WEIGHTS, Change, Context, Rule
from ..scoring.pooling import Floats, Pooling
from ..scoring.rules import find_context
from ..scoring.word_rules import WordRule, word_changes
from ..text.codes import CASE_BITS, Codes
from ..text.lexicon import Lexicon
from ..text.reading import Reader, Tokens
from .protocol import Analysis, Node, text_starts
from .word_roles import Roles

SyntaxRule = Callable[[Sequence[Doc], Tokens, bytes, bytearray], Iterable[Change]]
"""Corrects the effects of a batch from its tags and parse."""


class WordReader:
    """Reads a batch as word codes, with the role of each and what the rules of context do to it."""

    def __init__(
        self,
        lexicon: Lexicon,
        roles: Roles,
        rules: Sequence[Rule] = (),
        cased_rules: Sequence[Rule] = (),
        syntax: SyntaxRule | None = None,
        literal: bool = False,
        word_rules: Mapping[int, WordRule] | None = None,
    ) -> None:
        """`roles` has the role of each code. `literal` is as for `Reader`. `word_rules` are by row."""
        self.lexicon, self.roles, self.rules, self.cased_rules, self.syntax = lexicon, roles, rules, cased_rules, syntax
        self._word_rules = word_rules or {}
        self._has_rule = np.isin(np.arange(len(self.row_roles)), list(self._word_rules))
        self._reader = Reader(lexicon, roles, literal)

    @property
    def row_roles(self) -> Roles:
        """The role of each row, in lower case."""
        return self.roles[:: 1 << CASE_BITS]

    def preload(self) -> None:
        self._reader.preload()

    def texts(self, texts: Sequence[str]) -> "Words":
        return self._words(self._reader.texts(texts))

    def docs(self, docs: Sequence[Doc]) -> tuple["Words", Tokens]:
        codes, tokens = self._reader.docs(docs)
        words = self._words(codes)
        if self.syntax:
            words.context.apply(self.syntax(docs, tokens, words.roles, words.context.effects))
        return words, tokens

    def _words(self, codes: Codes) -> "Words":
        places = codes.astype(np.intp)
        roles, rows = self.roles.take(places).tobytes(), places >> CASE_BITS
        context = find_context(roles, self.rules, self.cased_rules)
        if self._word_rules and len(listed := self._has_rule.take(rows).nonzero()[0]):
            rules = map(self._word_rules.__getitem__, rows.take(listed).tolist())
            context.apply(word_changes(roles, zip(listed.tolist(), rules, strict=True)))
        return Words(rows, roles, context)


class Words(NamedTuple):
    """A batch as it was read, before any word has a value."""

    rows: NDArray[np.intp]
    roles: bytes
    context: Context


class Lookup:
    """A method that looks each word up in a matrix, and weights it by the rules of context.

    After the labels, the matrix may have two more columns: how pleasant and how unpleasant each word is.
    """

    tree: Sequence[Node] = ()

    def __init__(self, reader: WordReader, matrix: Floats, pooling: Pooling) -> None:
        self.reader, self.matrix, self.pooling = reader, matrix, pooling
        self.words, self.abbreviations = reader.lexicon.names, reader.lexicon.speller.abbreviations
        self.needs_docs = reader.syntax is not None

    def preload(self) -> None:
        self.reader.preload()

    def texts(self, texts: Sequence[str]) -> Analysis:
        self._require_no_docs()
        return self._analyse(self.reader.texts(texts))

    def docs(self, docs: Sequence[Doc]) -> tuple[Analysis, Tokens]:
        words, tokens = self.reader.docs(docs)
        return self._analyse(words), tokens

    def word_values(self) -> Floats:
        return self.matrix[:, : len(self.pooling.labels)]

    def _require_no_docs(self) -> None:
        if self.needs_docs:
            raise UnsedError("These settings need a tagger and a parser, so they work only in a spaCy pipeline.")

    def _analyse(self, words: Words) -> Analysis:
        return self._pool(words, self._weighted(self.matrix, words))

    def _weighted(self, matrix: Floats, words: Words) -> Floats:
        values = matrix.take(words.rows, axis=0)
        effects = np.frombuffer(words.context.effects, np.uint8)
        if len(changed := effects.astype(bool).nonzero()[0]):
            values[changed] *= WEIGHTS.take(effects.take(changed))[:, None]
        return values

    def _pool(self, words: Words, values: Floats) -> Analysis:
        starts, context, labels = text_starts(words.rows), words.context, len(self.pooling.labels)
        vectors, sides = values[:, :labels], values[:, labels:] if values.shape[1] > labels else None
        pooled = self.pooling.pool(vectors, words.roles, starts)
        return Analysis(
            words.rows, words.roles, bytes(context.effects), bytes(context.cues), vectors, starts, pooled, sides
        )
