"""Each word's learned evidence: what the network finds, weighted where the word names a feeling."""

import numpy as np
from numpy.typing import NDArray

from ..scoring.effects import WEIGHTS, Effect
from ..scoring.network import ContextNetwork, ShareColumns
from ..scoring.network_inputs import Voice, lay_out
from ..scoring.pooling import Floats
from .lookup import Words
from .network_rows import NetworkRows

NAMED = 2.5
"""A feeling that is named outweighs one that an event implies."""

# The network sees what the rules did, but where a feeling is named, degree and contrast are too sure to leave to it.
_NAMED_WEIGHTS = np.where((WEIGHTS > 0) & (np.arange(len(Effect)) != Effect.DENIAL), WEIGHTS, np.float32(1))


class NetworkEvidence:
    """The network, as it reads the words of one lexicon."""

    def __init__(self, network: ContextNetwork, rows: NetworkRows, can_carry: NDArray[np.bool_]) -> None:
        self._network, self._rows = network, rows
        self.naming = rows.voices == Voice.UNLESS_CANCELLED
        self._silent = (rows.voices == Voice.NEVER) | ~can_carry
        self._named_weights = NAMED * _NAMED_WEIGHTS[:, None]

    def alone(self, columns: ShareColumns) -> Floats:
        """For each row of the lexicon, with no context."""
        values = self._network.alone(self._rows.rows, columns)
        values[self._silent] = 0
        values[self.naming] *= NAMED
        return values

    def in_context(self, words: Words, columns: ShareColumns) -> Floats:
        inputs = self._rows.inputs(words)
        layout, carriers = lay_out(inputs), inputs.places[inputs.carries]
        odds = self._network.evidence(layout, columns)
        named = self.naming.take(words.rows.take(carriers)).nonzero()[0]
        if len(named):
            # With nothing else in its sentence that could be meant, "I am afraid" is no polite refusal.
            if len(lone := named[layout.counts.repeat(layout.counts).take(named) == 1]):
                odds[lone] = self._network.alone(layout.rows.take(layout.carriers.take(lone)), columns)
            effects = np.frombuffer(words.context.effects, np.uint8).take(carriers.take(named))
            odds[named] *= self._named_weights.take(effects, axis=0)
        values = np.zeros((len(words.rows), odds.shape[1]), dtype=np.float32)
        values[carriers] = odds
        return values
