"""From the vectors of words to the scores and label of a text. Docs, spans and batches all pool here."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..language.emotions import NEUTRAL
from ..language.roles import CONTENT, IS_KNOWN, MARK_ROLES, Role, flags

Floats = NDArray[np.float32]

DENSITY_SHARE = 2.0
"""How much the feeling per word counts, beside the strongest word."""
MIDPOINT = 0.85
"""The raw score that is scaled to 0.5."""
VALENCE_ODDS = 8.0
"""A word's valence by affinity, squared and times this, is on the scale of the network's evidence."""
LONG_TEXT, LONG_WORD = 50, 4
VALENCE_PRIOR = 2.0
SHORT_TEXT = 4
"""Words, with function words as quarters."""

_WEIGHT_IN_TEXT = np.where(flags(*MARK_ROLES, Role.JOINED), 0, 0.25).astype(np.float32)
_WEIGHT_IN_TEXT[flags(*CONTENT, Role.EMOJI, Role.NAME, Role.IDENTITY, Role.UNKNOWN)] = 1
_KNOWN = IS_KNOWN.astype(np.float32)
IS_AFFECT_WORD = flags(Role.PLAIN, Role.UNKNOWN)
"""For the paper's method, which gives all other words another role."""
_AFFECT_WORD = IS_AFFECT_WORD.astype(np.float32)
# Constants are arrays, which numpy takes twice as fast as Python's numbers.
_TINY, _ONE, _LONG_TEXT, _LONG_WORD = (np.array(n, dtype=np.float32) for n in (1e-30, 1, LONG_TEXT, LONG_WORD))


class Pooled(NamedTuple):
    """The results for each text of a batch."""

    factors: Floats
    """For each text, what turns a word's vector into its contribution to the raw scores."""
    scores: Floats
    winners: NDArray[np.intp]
    """Places in `Pooling.answers`."""


@dataclass(frozen=True)
class Pooling:
    """The labels, and how the vectors of words become scores for them."""

    labels: tuple[str, ...]
    threshold: float
    rule: Literal["odds", "peak", "mean", "sum"]
    runner_up: float = 0
    """A further label is listed only with this much of the winner's raw score."""

    @cached_property
    def answers(self) -> tuple[str, ...]:
        return (*self.labels, NEUTRAL)

    @cached_property
    def _least_score(self) -> Floats:
        """A score of zero reaches no threshold."""
        return np.array(max(np.float32(self.threshold), np.finfo(np.float32).tiny))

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
        if self.rule == "odds":
            factors = odds_factors(vectors, kinds, starts)
            scores = sums * factors[:, None]
            scores /= _ONE + scores
        elif self.rule == "peak":
            # The sums say which emotion. How strongly is told by the strongest word and the feeling per
            # word, neither of which grows when a text is repeated or fades to nothing in a long one.
            length = np.add.reduceat(_WEIGHT_IN_TEXT.take(kinds), starts)
            # Floats that are not negative order as their bits do, and integers compare twice as fast.
            peak = np.maximum.reduceat(vectors.view(np.int32), starts).take(places).view(np.float32)
            peak /= top + _TINY
            factors = peak + DENSITY_SHARE * np.minimum(1 / (length + _TINY), peak)
            scores = _scaled(sums * factors[:, None])
        elif self.rule == "mean":
            # Agrawal and An, eq. 5.
            factors = np.reciprocal(np.maximum(np.add.reduceat(_AFFECT_WORD.take(kinds), starts), 1))
            scores = sums * factors[:, None]
        else:
            factors, scores = np.ones_like(top), sums
        return Pooled(factors, scores, self._decided(winners, scores.take(places), kinds, starts))

    def _decided(
        self, best: NDArray[np.intp], scores: Floats, kinds: NDArray[np.uint8], starts: NDArray[np.intp]
    ) -> NDArray[np.intp]:
        """Agrawal and An, eq. 6: each text's best label if its score reaches the threshold, and otherwise neutral."""
        if self.rule in ("odds", "peak") and not self.threshold:
            reached = np.add.reduceat(_KNOWN.take(kinds), starts) > 0
        else:
            reached = self.reaches(scores)
        best[~reached] = len(self.labels)
        return best

    def reaches(self, scores: Floats) -> NDArray[np.bool_]:
        return scores >= self._least_score

    def carried(self, vectors: Floats) -> NDArray[np.intp]:
        """For each word, its emotion if it is strong enough to label a short text, as a place in `answers`."""
        top = vectors.max(axis=1)
        if self.rule == "odds":
            score = top / (top + SHORT_TEXT**0.5)
        else:
            score = _scaled(top * (1 + DENSITY_SHARE / SHORT_TEXT)) if self.rule == "peak" else top
        return np.where(self.reaches(score), vectors.argmax(axis=1), len(self.labels))

    @property
    def places(self) -> int:
        """For a table of results. PMI is tiny, and needs more places."""
        return 12 if self.rule == "mean" else 3

    def rounded(self, scores: Floats) -> list[list[float]]:
        return list(scores.astype(float).round(self.places).tolist())

    def reaching(self, scores: Floats, winner: int) -> list[str]:
        """Every label that reaches the threshold, strongest first."""
        if winner == len(self.labels):
            return []
        listed = self.reaches(scores)
        if self.runner_up:
            odds = scores / (1 - scores + _TINY)
            listed &= odds >= self.runner_up * odds[winner]
        others = [i for i in np.flatnonzero(listed).tolist() if i != winner]
        return [self.labels[i] for i in (winner, *sorted(others, key=lambda i: -scores[i]))]


def _scaled(raw: Floats) -> Floats:
    return raw / (raw + MIDPOINT)


def text_lengths(kinds: NDArray[np.uint8], starts: NDArray[np.intp]) -> Floats:
    """In words, of which those that only join others count a quarter.

    A long text has more chances to hold one misread word, so its words count for more.
    """
    words = np.maximum(np.add.reduceat(_WEIGHT_IN_TEXT.take(kinds), starts), _ONE)
    return np.asarray(words * np.minimum(np.maximum(words / _LONG_TEXT, _ONE), _LONG_WORD))


def odds_factors(vectors: Floats, kinds: NDArray[np.uint8], starts: NDArray[np.intp]) -> Floats:
    """Makes a text's total the geometric mean of its strongest word's evidence and its evidence per word.

    Neither grows when a text is repeated. One strong word outlasts a page of plain ones, and a faint one does not.
    """
    totals = np.einsum("ij->i", vectors)
    peaks, sums = np.maximum.reduceat(totals, starts), np.add.reduceat(totals, starts)
    return damping(peaks, sums, text_lengths(kinds, starts))


def damping(peaks: Floats, sums: Floats, lengths: Floats) -> Floats:
    return np.asarray(np.sqrt(peaks / (sums * lengths + _TINY)))


def sides_of(valences: Floats) -> Floats:
    """Pleasant and unpleasant evidence, for words that have only a valence."""
    return np.asarray(VALENCE_ODDS * np.column_stack((valences, -valences)).clip(min=0) ** 2, dtype=np.float32)


def pool_valence(sides: Floats, roles: bytes, starts: NDArray[np.intp]) -> Floats:
    """From -1 to 1, and near 0 for a text with little feeling or with as much of either kind."""
    # So that several faint signs can outweigh one strong word, as in a complaint that opens with thanks.
    sides = np.sqrt(sides)
    factors = odds_factors(sides, np.frombuffer(roles, np.uint8), starts)
    pleasant, unpleasant = np.add.reduceat(sides, starts).T * factors
    return np.asarray((pleasant - unpleasant) / (pleasant + unpleasant + VALENCE_PRIOR))


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
