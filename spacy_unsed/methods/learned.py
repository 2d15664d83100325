"""The default method where the tables have a network: learned evidence, and lookups for what it never learned."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..language.emotions import Emotion
from ..scoring.network import ContextNetwork, ShareColumns, with_total
from ..scoring.pooling import Floats, Pooling
from ..settings import Settings
from ..tables.folder import Tables
from ..text.reading import Tokens
from .entries import Entries
from .kinship import balanced, feeling_shares
from .learned_words import FIXED_ODDS, SCALE, learned_words
from .lookup import Lookup, Words
from .network_evidence import NetworkEvidence
from .phrase_seeds import PhraseSeeds, with_word_seeds
from .protocol import Analysis
from .unlearned import SIDES, word_gains

THRESHOLD = 0.25
RUNNER_UP = 0.06


class Parts(NamedTuple):
    """The two kinds of evidence for each word of a batch, before a fitted model's gains."""

    words: Words
    learned: Floats
    looked_up: Floats


class Learned(Lookup):
    """The network gives each word its evidence. The matrix adds overrides, own seeds and further layers' words."""

    def __init__(self, tables: Tables, settings: Settings, emotions: Sequence[Emotion], floor: bool = False) -> None:
        """`floor` is for a model that is about to be fitted."""
        assert tables.network
        network = tables.network
        self.entries = entries = Entries(tables, settings, emotions)
        entries.emotions = [with_word_seeds(emotion, entries) for emotion in emotions]
        claims = feeling_shares(network.feelings, entries.emotions, tables.catalogue, lambda: entries.affinity)
        self.shares = tables.head.shares if tables.head else SCALE * balanced(claims, network["priors"])
        """How much of each of the network's feelings goes to each label."""
        sides = np.array([[f in listed for listed in tables.catalogue.sides.values()] for f in network.feelings])
        self._columns = with_total(np.hstack((self.shares, SCALE * sides), dtype=np.float32))
        self._phrases = PhraseSeeds(emotions, entries)

        words = learned_words(entries, self._phrases.cells, claims.max(axis=0), floor or bool(tables.head))
        self._fixed, self._use_context = words.fixed, settings.context
        self._network = NetworkEvidence(ContextNetwork(network, settings.context), words.rows, words.can_carry)
        self._gains = word_gains(tables.head, entries) if tables.head else None
        self._looks_up = bool(words.matrix.any() or words.fixed.any() or self._phrases.seeds)
        pooling = Pooling(entries.labels, settings.threshold_or(THRESHOLD), "odds", RUNNER_UP)
        super().__init__(words.reader, words.matrix, pooling)

    def texts(self, texts: Sequence[str]) -> Analysis:
        self._require_no_docs()
        return self._combined(*self._read(texts, self._columns))

    def docs(self, docs: Sequence[Doc]) -> tuple[Analysis, Tokens]:
        words, tokens = self.reader.docs(docs)
        analysis = self._combined(words, self._evidence(words, self._columns, (docs, tokens)))
        return analysis._replace(alone=self._strongest.take(analysis.rows, axis=0)), tokens

    def word_values(self) -> Floats:
        values = np.where(self._fixed, 0, self._alone) + self.matrix
        return np.asarray(values if self._gains is None else values * self._gains)[:, :-SIDES]

    def parts(self, texts: Sequence[str]) -> Parts:
        """With a column for each of the network's feelings, and one for each label."""
        words, feelings = self._read(texts, self._by_feeling)
        feelings[self._fixed[words.rows, 0]] = 0
        return Parts(words, feelings, self._looked_up(words)[:, :-SIDES])

    def _read(self, texts: Sequence[str], columns: ShareColumns) -> tuple[Words, Floats]:
        words = self.reader.texts(texts)
        return words, self._evidence(words, columns, None)

    def _evidence(self, words: Words, columns: ShareColumns, source: tuple[Sequence[Doc], Tokens] | None) -> Floats:
        """`source` is for a subclass that needs the text itself."""
        return self._network.in_context(words, columns) if self._use_context else self._weighted(self._alone, words)

    def _combined(self, words: Words, values: Floats) -> Analysis:
        if self._looks_up:
            values[self._fixed.take(words.rows, axis=0)] = 0
            values += self._looked_up(words)
        if self._gains is not None:
            values *= self._gains.take(words.rows, axis=0)
        return self._pool(words, values)

    def _looked_up(self, words: Words) -> Floats:
        values = self._weighted(self.matrix, words)
        self._phrases.add_to(values, words, FIXED_ODDS)
        return values

    @cached_property
    def _by_feeling(self) -> ShareColumns:
        return with_total(np.eye(len(self.shares), dtype=np.float32))

    @cached_property
    def _alone(self) -> Floats:
        return self._network.alone(self._columns)

    @cached_property
    def _strongest(self) -> Floats:
        values = self.word_values()
        labels = values.argmax(axis=1)
        return np.column_stack((labels, values[np.arange(len(values)), labels])).astype(np.float32)
