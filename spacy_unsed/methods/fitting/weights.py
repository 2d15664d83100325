"""Adapting the untrained model to a user's labels. Every weight is pulled toward what it was, so few rows do no harm.

A word's evidence for a label becomes (its feelings x shares + lookups) x gain. The shares and the gains are
fitted. A gain has a part for the label, a part from the word's vector, and a part of the word's own.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...scoring.pooling import Floats, damping, softmax
from ...tables.head import MOST_GAIN

SHARE_FLOOR = 0.01
PULLS = {"shares": 2.0, "bias": 3.0, "directions": 0.5, "words": 3.0}
"""The precision of each weight's prior."""
NEW_LABEL_PULL = 0.3
"""Of a label that the untrained model knows nothing about, there is less to keep."""
RATES = {"shares": 0.1, "bias": 0.05, "directions": 0.1, "words": 0.03}
BALANCE = 0.6
"""A row weighs this power of its label's rarity. At 1 all labels weigh the same, as they do in macro-F1."""
SHARPNESS = 0.45
"""The model is surer than it deserves on labels that it was not made for, so the loss takes this power of its odds."""
STEPS, PASSES, BATCH = 100, 4, 1000
_TINY = np.float32(1e-7)

Weights = dict[str, NDArray[Any]]


class Sample(NamedTuple):
    """Texts as the untrained model reads them: only their words that can carry a feeling."""

    counts: NDArray[np.intp]
    lengths: Floats
    """For each text. The other fields have an entry for each word."""
    rows: NDArray[np.intp]
    feelings: Floats
    lookups: Floats
    adjustable: NDArray[np.bool_]
    """False for an override, which stays as the user gave it."""

    def of(self, texts: NDArray[np.intp]) -> "Sample":
        counts = self.counts[texts]
        words = np.repeat((np.cumsum(self.counts) - self.counts)[texts] - np.cumsum(counts) + counts, counts)
        words += np.arange(len(words))
        return Sample(counts, self.lengths[texts], *(column[words] for column in self[2:]))


def fit_weights(sample: Sample, truth: NDArray[np.intp], shares: Floats, directions: Floats, cut: float) -> Weights:
    """`truth` has each text's label, where one past the last is neutral. `directions` has a vector for each row.

    Neutral competes with the raw score `cut`, or not at all if that is zero.
    """
    labels = shares.shape[1]
    start = np.log(shares + SHARE_FLOOR)
    shapes = {"shares": shares.shape, "bias": labels}
    shapes |= {"directions": (directions.shape[1], labels), "words": (len(directions), labels)}
    weights, means, squares = ({name: np.zeros(shape, np.float32) for name, shape in shapes.items()} for _ in range(3))
    importance = (np.bincount(truth)[truth] ** -BALANCE).astype(np.float32)
    importance /= importance.mean()
    order = np.array_split(np.random.default_rng(0).permutation(len(truth)), -(-len(truth) // BATCH))
    parts = [(sample.of(batch), truth[batch], importance[batch] * len(order)) for batch in order]
    trust = np.where(shares.any(axis=0), 1, NEW_LABEL_PULL).astype(np.float32)
    steps = max(STEPS, PASSES * len(parts))
    for step in range(1, steps + 1):
        gradients = _gradients(weights, start, directions, cut, *parts[step % len(parts)])
        for name, weight in weights.items():
            # Adam (Kingma and Ba 2015), slowing to a stop.
            gradient = gradients[name] + PULLS[name] * trust * weight
            means[name] += 0.2 * (gradient - means[name])
            squares[name] += 0.05 * (gradient**2 - squares[name])
            pace = means[name] / (1 - 0.8**step) / (np.sqrt(squares[name] / (1 - 0.95**step)) + 1e-3)
            weight -= RATES[name] * min(1, 2 * (1 - step / steps)) * pace
    return weights | {"shares": np.exp(start + weights["shares"])}


def word_gains_of(weights: Weights, directions: Floats, sample: Sample) -> Floats:
    logs = np.clip(directions @ weights["directions"] + weights["words"] + weights["bias"], -MOST_GAIN, MOST_GAIN)
    return np.where(sample.adjustable[:, None], np.exp(logs).take(sample.rows, axis=0), np.float32(1))


def fitted_values(sample: Sample, shares: Floats, gains: Floats) -> Floats:
    return (sample.feelings @ shares + sample.lookups) * gains


def pooled_sums(sample: Sample, values: Floats) -> tuple[Floats, Floats, Floats]:
    """Each text's sums and its strongest word's total, and each word's total."""
    starts, totals = np.cumsum(sample.counts) - sample.counts, values.sum(axis=1) + _TINY
    return np.add.reduceat(values, starts) + _TINY, np.maximum.reduceat(totals, starts), totals


def raw_scores(sample: Sample, sums: Floats, peaks: Floats) -> Floats:
    return sums * damping(peaks, sums.sum(axis=1), sample.lengths)[:, None]


def _gradients(
    weights: Weights,
    start: Floats,
    directions: Floats,
    cut: float,
    sample: Sample,
    truth: NDArray[np.intp],
    importance: Floats,
) -> Weights:
    """Of the cross-entropy of the pooled scores."""
    shares, gains = np.exp(start + weights["shares"]), word_gains_of(weights, directions, sample)
    values = fitted_values(sample, shares, gains)
    sums, peaks, totals = pooled_sums(sample, values)
    logs, whole = np.log(raw_scores(sample, sums, peaks)), sums.sum(axis=1)
    if cut:
        logs = np.pad(logs, ((0, 0), (0, 1)), constant_values=np.log(cut))
    errors = softmax(np.float32(SHARPNESS) * logs)
    errors[np.arange(len(truth)), truth] -= 1
    errors *= SHARPNESS * importance[:, None]
    errors = errors[:, : shares.shape[1]]
    strength = errors.sum(axis=1) / 2
    by_value = (errors / sums - (strength / whole)[:, None]).repeat(sample.counts, axis=0)
    at_peak = totals >= peaks.repeat(sample.counts)
    by_value[at_peak] += (strength / peaks).repeat(sample.counts)[at_peak, None]
    by_gain = (by_value * values)[sample.adjustable]
    rows = sample.rows[sample.adjustable]
    by_word = np.column_stack([np.bincount(rows, column, len(directions)) for column in by_gain.T]).astype(np.float32)
    return {
        "shares": sample.feelings.T @ (by_value * gains) * shares,
        "bias": by_word.sum(axis=0),
        "directions": directions.T @ by_word,
        "words": by_word,
    }
