"""The default method where the tables have a network: learned evidence, and lookups for what it never learned."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..language.emotions import NEUTRAL, Emotion
from ..language.roles import CONTENT, Role, capitalised
from ..scoring.effects import WEIGHTS, Effect
from ..scoring.network import CEILING, ContextNetwork
from ..scoring.network_inputs import CAN_CARRY, Voice, lone_carriers
from ..scoring.pooling import Floats, Pooling
from ..settings import Settings
from ..tables.folder import Tables
from ..text.lexicon import CASE_BITS, MIXED, TITLE, UNKNOWN
from ..text.reading import Tokens
from .entries import Entries
from .kinship import balanced, feeling_shares
from .lookup import Lookup, Words
from .network_rows import NetworkRows
from .phrase_seeds import PhraseSeeds, with_word_seeds
from .protocol import Analysis
from .unlearned import SIDES, unlearned_values, word_gains

THRESHOLD = 0.25
RUNNER_UP = 0.06
SCALE = 0.42
"""Turns the network's odds into raw scores, and so sets how much is neutral."""
NAMED = 2.5
"""A feeling that is named outweighs one that an event implies."""
FIXED_ODDS = CEILING * SCALE * NAMED
FLOOR = 0.01
"""In a fitted model every word has this much of every label, so that a gain can raise what the network does not see."""

# The network sees what the rules did, but where a feeling is named, degree and contrast are too sure to leave to it.
_NAMED_WEIGHTS = np.where((WEIGHTS > 0) & (np.arange(len(Effect)) != Effect.DENIAL), WEIGHTS, np.float32(1))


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
        self._shares = np.hstack((self.shares, SCALE * sides), dtype=np.float32)
        self._network, self._use_context = ContextNetwork(network), settings.context

        self._phrases = PhraseSeeds(emotions, entries)
        seed_rows, seed_columns = np.array(entries.seed_cells() + self._phrases.cells, np.intp).reshape(-1, 2).T
        self._rows = NetworkRows(tables, entries.lexicon, entries.cues)
        matrix, roles = unlearned_values(entries, claims.max(axis=0), FIXED_ODDS)
        learned = self._rows.rows != UNKNOWN
        roles[learned] = network["roles"].take(self._rows.rows[learned])
        self._fixed = np.zeros(matrix.shape, dtype=bool)
        """Where the user's word is final, and the network has no say."""
        self._fixed[seed_rows, :-SIDES], matrix[seed_rows, :-SIDES] = True, 0
        matrix[seed_rows, seed_columns] = FIXED_ODDS
        reader = entries.reader(roles, self._override(entries, matrix))
        if "proper" in network:
            by_case = reader.roles.reshape(-1, 1 << CASE_BITS)
            proper = network["proper"].take(self._rows.rows) & learned & ~self._fixed[:, 0]
            by_case[np.ix_(proper & np.isin(by_case[:, TITLE], list(capitalised(*CONTENT))), (TITLE, MIXED))] = (
                capitalised(Role.NAME)[0]
            )
        self._can_carry = CAN_CARRY[Effect.NONE].take(reader.row_roles)
        if floor or tables.head:
            speaking = (self._rows.voices != Voice.NEVER) | ~learned
            matrix[speaking & self._can_carry & ~self._fixed[:, 0], :-SIDES] += FLOOR
        self._gains = word_gains(tables.head, entries) if tables.head else None
        self._looks_up = bool(matrix.any() or self._fixed.any() or self._phrases.seeds)
        super().__init__(reader, matrix, Pooling(entries.labels, settings.threshold_or(THRESHOLD), "odds", RUNNER_UP))

    def docs(self, docs: Sequence[Doc]) -> tuple[Analysis, Tokens]:
        words, tokens = self.reader.docs(docs)
        analysis = self._combined(words, self._evidence(words, self._shares, (docs, tokens)))
        return analysis._replace(alone=self._strongest.take(analysis.rows, axis=0)), tokens

    def word_values(self) -> Floats:
        values = np.where(self._fixed, 0, self._alone) + self.matrix
        return np.asarray(values if self._gains is None else values * self._gains)[:, :-SIDES]

    def parts(self, texts: Sequence[str]) -> Parts:
        """With a column for each of the network's feelings, and one for each label."""
        words, feelings = self._read(texts, np.eye(len(self.shares), dtype=np.float32))
        feelings[self._fixed[words.rows, 0]] = 0
        return Parts(words, feelings, self._looked_up(words)[:, :-SIDES])

    def texts(self, texts: Sequence[str]) -> Analysis:
        self._require_no_docs()
        return self._combined(*self._read(texts, self._shares))

    def _read(self, texts: Sequence[str], shares: Floats) -> tuple[Words, Floats]:
        words = self.reader.texts(texts)
        return words, self._evidence(words, shares, None)

    def _evidence(self, words: Words, shares: Floats, source: tuple[Sequence[Doc], Tokens] | None) -> Floats:
        """`source` is for a subclass that needs the text itself."""
        if not self._use_context:
            return self._weighted(self._alone, words)
        values = np.zeros((len(words.rows), shares.shape[1]), dtype=np.float32)
        inputs = self._rows.inputs(words)
        carriers, odds = self._network.evidence(inputs, shares)
        named = (self._rows.voices.take(words.rows.take(carriers)) == Voice.UNLESS_CANCELLED).nonzero()[0]
        # With nothing else in its sentence that could be meant, "I am afraid" is no polite refusal.
        if len(lone := named[lone_carriers(inputs).take(named)]):
            odds[lone] = self._network.alone(self._rows.rows.take(words.rows.take(carriers[lone])), shares)
        odds[named] *= (
            NAMED * _NAMED_WEIGHTS.take(np.frombuffer(words.context.effects, np.uint8)[carriers[named]])[:, None]
        )
        values[carriers] = odds
        return values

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

    def _override(self, entries: Entries, matrix: Floats) -> dict[str, float]:
        """To its neighbours, an overridden word is a seed of its label. Gives how pleasant each label is."""
        emotions = {emotion.label: emotion for emotion in entries.emotions}
        leanings = {
            label: entries.affinity.side(emotions[label]) for label in {*entries.overridden.values()} - {NEUTRAL}
        }
        for row, label in entries.overridden.items():
            self._fixed[row], matrix[row], self._rows.voices[row], self._rows.rows[row] = True, 0, Voice.NEVER, UNKNOWN
            if label != NEUTRAL:
                matrix[row, [entries.labels.index(label), -1 if leanings[label] < 0 else -2]] = FIXED_ODDS
                self._rows.rows[row] = self._rows.rows[[*entries.affinity.rows(emotions[label].seeds), UNKNOWN][0]]
        return leanings

    @cached_property
    def _alone(self) -> Floats:
        """Each word's learned evidence with no context."""
        values = self._network.alone(self._rows.rows, self._shares)
        values[(self._rows.voices == Voice.NEVER) | ~self._can_carry] = 0
        values[self._rows.voices == Voice.UNLESS_CANCELLED] *= NAMED
        return values

    @cached_property
    def _strongest(self) -> Floats:
        values = self.word_values()
        return np.column_stack((values.argmax(axis=1), values.max(axis=1))).astype(np.float32)
