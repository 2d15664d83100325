"""From the vectors of words to the scores and label of a text. Docs, spans and batches all pool here."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .emotions import NEUTRAL
from .errors import UnsedError
from .roles import IS_KNOWN, NOT_WORDS, Role, letters

Floats = NDArray[np.float32]

DENSITY_SHARE = 2.0
"""How much the feeling per word counts, beside the strongest word."""
MIDPOINT = 0.85
"""The raw score that is scaled to 0.5."""
SHORT_TEXT = 4
"""Words, with function words as quarters."""

_CONTENT = letters(Role.PLAIN, Role.PLEASANT, Role.UNPLEASANT, Role.EMOJI, Role.NAME, Role.IDENTITY, Role.UNKNOWN)
_WEIGHT_IN_TEXT = np.array(
    [1 if role in _CONTENT else 0 if role in NOT_WORDS + b"+" else 0.25 for role in range(256)], dtype=np.float32
)
_KNOWN = IS_KNOWN.astype(np.float32)
_AFFECT_WORD = np.array([role in letters(Role.PLAIN, Role.UNKNOWN) for role in range(256)], dtype=np.float32)
_TINY = np.float32(1e-30)


class Pooled(NamedTuple):
    factors: Floats
    """For each text, what turns a word's vector into its contribution to the raw scores."""
    scores: Floats
    winners: NDArray[np.intp]
    """Places in `Pooling.answers`."""


@dataclass(frozen=True)
class Pooling:
    labels: tuple[str, ...]
    threshold: float
    rule: Literal["peak", "mean", "sum"]

    @cached_property
    def answers(self) -> tuple[str, ...]:
        return (*self.labels, NEUTRAL)

    def pool(self, vectors: Floats, roles: bytes, starts: NDArray[np.intp]) -> Pooled:
        """Each text starts at one of `starts`, and holds at least its END."""
        kinds = np.frombuffer(roles, np.uint8)
        sums = np.add.reduceat(vectors, starts)
        if self.rule == "sum":
            # Three thirds must tie with one whole.
            sums = sums.round(5)
        winners = sums.argmax(axis=1)
        places = np.arange(0, sums.size, sums.shape[1]) + winners
        top = sums.take(places)
        if self.rule == "peak":
            # The sums say which emotion. How strongly is told by the strongest word and the feeling per
            # word, neither of which grows when a text is repeated or fades to nothing in a long one.
            length = np.add.reduceat(_WEIGHT_IN_TEXT.take(kinds), starts)
            # Floats that are not negative order as their bits do, and integers compare twice as fast.
            peak = np.maximum.reduceat(vectors.view(np.int32), starts).take(places).view(np.float32)
            peak /= top + _TINY
            factors = peak + DENSITY_SHARE * np.minimum(1 / (length + _TINY), peak)
            scores = _scaled(sums * factors[:, None])
            # With a threshold, a text of unknown words falls short of it anyway.
            silent = top == 0 if self.threshold else np.add.reduceat(_KNOWN.take(kinds), starts) == 0
        elif self.rule == "mean":
            # Agrawal and An, eq. 5.
            factors = np.reciprocal(np.maximum(np.add.reduceat(_AFFECT_WORD.take(kinds), starts), 1))
            scores = sums * factors[:, None]
            silent = top == 0
        else:
            factors, scores, silent = np.ones_like(top), sums, top == 0
        # Agrawal and An, eq. 6.
        winners[silent | (scores.take(places) < self.threshold)] = len(self.labels)
        return Pooled(factors, scores, winners)

    def carried(self, vectors: Floats) -> NDArray[np.intp]:
        """For each word, its emotion if it is strong enough to label a short text, as a place in `answers`."""
        top = vectors.max(axis=1)
        score = _scaled(top * (1 + DENSITY_SHARE / SHORT_TEXT)) if self.rule == "peak" else top
        return np.where((score >= self.threshold) & (top > 0), vectors.argmax(axis=1), len(self.labels))

    def rounded(self, scores: Floats) -> list[list[float]]:
        """For a table of results. PMI is tiny, and needs more places."""
        return list(scores.astype(float).round(12 if self.rule == "mean" else 3).tolist())

    def reaching(self, scores: list[float], winner: int) -> list[str]:
        """Every label that reaches the threshold, strongest first."""
        if winner == len(self.labels):
            return []
        floor = float(np.float32(self.threshold))
        others = [i for i, score in enumerate(scores) if i != winner and score >= floor and score > 0]
        return [self.labels[i] for i in (winner, *sorted(others, key=lambda i: -scores[i]))]


def _scaled(raw: Floats) -> Floats:
    return raw / (raw + MIDPOINT)


def resolve_threshold(threshold: float | None, default: float) -> float:
    if threshold is None:
        return default
    if not isinstance(threshold, Real) or not 0 <= threshold <= 1:
        raise UnsedError(f"`threshold` must be a number from 0 to 1, as scores are, not {threshold!r}.")
    return float(threshold)
