"""What context can do to a word, and the record of what it did to each word of a batch."""

from collections.abc import Callable, Iterable
from enum import IntEnum

import numpy as np


class Effect(IntEnum):
    """What context did to a word. Stored documents hold these numbers: add to them, never change one."""

    NONE = 0
    INTENSIFIED = 1
    SOFTENED = 2
    FADED = 3
    MODIFIER = 4
    OVERRULED = 5
    UNREAL = 6
    NEGATED = 7
    DENIAL = 8
    NAME = 9
    FOREIGN = 10
    AVERAGED = 11
    SPEECH_TAG = 12
    HEDGE = 13


_KEPT = {Effect.NONE: 1, Effect.INTENSIFIED: 1.3, Effect.SOFTENED: 0.75, Effect.FADED: 0.2, Effect.DENIAL: 4}
WEIGHTS = np.array([_KEPT.get(effect, 0) for effect in Effect], dtype=np.float32)

Change = tuple[int, int, Effect, int | None]
"""The start and end of some words, the effect on them, and the place of its cue."""
Rule = Callable[[bytes, bytearray], Iterable[Change]]
"""Finds changes in the roles of a batch, given the effects so far."""

_REACH = 127
_DISTANCES = bytes(distance % 256 for distance in range(_REACH, -_REACH, -1))
_BYTES = [bytes([effect]) for effect in Effect]
_FADED = Effect.FADED
_FADING = bytes.maketrans(bytes([Effect.NONE, Effect.INTENSIFIED, Effect.SOFTENED]), bytes([Effect.FADED]) * 3)


class Context:
    """For each word of a batch, an effect, and the signed distance to its cue or zero."""

    def __init__(self, words: int) -> None:
        self.effects, self.cues = bytearray(words), bytearray(words)
        # A slice of a view is written three times as fast.
        self._views = memoryview(self.effects), memoryview(self.cues)

    def apply(self, changes: Iterable[Change]) -> None:
        """A later change wins, except that a word which counts for nothing cannot fade."""
        effects, cues = self._views
        for start, end, effect, cue in changes:
            count = end - start
            if effect is _FADED:
                effects[start:end] = self.effects[start:end].translate(_FADING)
            else:
                effects[start:end] = _BYTES[effect] * count
            if cue is not None and end - _REACH <= cue <= start + _REACH:
                cues[start:end] = _DISTANCES[_REACH - cue + start : _REACH - cue + end]
            else:
                cues[start:end] = bytes(count)


def cue_of(cues: bytes, word: int) -> int | None:
    distance = int.from_bytes(cues[word : word + 1], signed=True)
    return word + distance if distance else None
