"""Adapting the untrained model to a user's labels. Every weight is pulled toward what it was, so few rows do no harm.

A word's evidence for a label becomes (its feelings x shares + lookups) x gain. The shares and the gains are
fitted. A gain has a part for the label, a part from the word's vector, and a part of the word's own.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...scoring.pooling import Floats, softmax
from ...tables.head import MOST_GAIN
from .sample import Sample, Scored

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

Weights = dict[str, NDArray[Any]]


class Problem(NamedTuple):
    """All that a fit learns from."""

    sample: Sample
    truth: NDArray[np.intp]
    """Each text's label, where one past the last is neutral."""
    shares: Floats
    """Those of the untrained model."""
    cut: float
    """The raw score that neutral competes with. At zero, it does not compete."""
    directions: Floats
    adjustable: NDArray[np.bool_]
    """For each of the sample's different words: its vector, and False if it is an override, which stays as given."""

    def gains(self, weights: Weights, words: NDArray[np.intp]) -> Floats:
        logs = self.directions.take(words, axis=0) @ weights["directions"] + weights["words"].take(words, axis=0)
        logs += weights["bias"]
        logs[~self.adjustable[words]] = 0
        return np.asarray(np.exp(logs.clip(-MOST_GAIN, MOST_GAIN)))


class Batch(NamedTuple):
    """The texts of one step."""

    words: NDArray[np.intp]
    pieces: list[tuple[NDArray[np.intp], Sample]]
    """The rows in these are places in `words`, so that a step's work does not grow with the whole vocabulary."""


def fit_weights(problem: Problem, texts: NDArray[np.intp]) -> Weights:
    """From these texts alone."""
    labels = problem.shares.shape[1]
    start = np.log(problem.shares + SHARE_FLOOR)
    shapes = {"shares": problem.shares.shape, "bias": labels}
    shapes |= {"directions": (problem.directions.shape[1], labels), "words": (len(problem.directions), labels)}
    weights, means, squares = ({name: np.zeros(shape, np.float32) for name, shape in shapes.items()} for _ in range(3))
    order = np.array_split(np.random.default_rng(0).permutation(texts), -(-len(texts) // BATCH))
    batches = [_batch(problem.sample, own) for own in order]
    truth, importance = problem.truth[texts], np.zeros(len(problem.truth), dtype=np.float32)
    importance[texts] = np.bincount(truth)[truth] ** -BALANCE
    # Each batch stands for all the texts against the pulls.
    importance *= len(batches) / importance[texts].mean()
    trust = np.where(problem.shares.any(axis=0), 1, NEW_LABEL_PULL).astype(np.float32)
    steps = max(STEPS, PASSES * len(batches))
    for step in range(1, steps + 1):
        batch = batches[step % len(batches)]
        found = _gradients(problem, weights | {"shares": np.exp(start + weights["shares"])}, batch, importance)
        for name, weight in weights.items():
            gradient = PULLS[name] * trust * weight
            gradient[batch.words if name == "words" else slice(None)] += found[name]
            rate = RATES[name] * min(1, 2 * (1 - step / steps))
            weight -= _adam(gradient, means[name], squares[name], step, rate)
    return weights | {"shares": np.exp(start + weights["shares"])}


def _batch(sample: Sample, texts: NDArray[np.intp]) -> Batch:
    pieces = list(sample.pieces(texts))
    words = np.unique(np.concatenate([piece.rows for _, piece in pieces]))
    return Batch(words, [(own, replace(piece, rows=words.searchsorted(piece.rows))) for own, piece in pieces])


def _adam(gradient: Floats, mean: Floats, square: Floats, step: int, rate: float) -> Floats:
    """How far to move (Kingma and Ba 2015). The running means are updated in place."""
    mean *= 0.8
    mean += 0.2 * gradient
    square *= 0.95
    square += 0.05 * gradient**2
    return np.asarray(mean / (np.sqrt(square / (1 - 0.95**step)) + 1e-3) * (rate / (1 - 0.8**step)))


def _gradients(problem: Problem, weights: Weights, batch: Batch, importance: Floats) -> Weights:
    """Of the cross-entropy of the pooled scores. Those for the shares are by their logs."""
    shares, word_gains = weights["shares"], problem.gains(weights, batch.words)
    by_share, by_word, labels = np.zeros_like(shares), np.zeros_like(word_gains), shares.shape[1]
    for texts, piece in batch.pieces:
        gains = word_gains.take(piece.rows, axis=0)
        scored = piece.scored(shares, gains)
        errors = _errors(scored.raw, problem.truth[texts], problem.cut) * importance[texts, None]
        by_value = _through_pooling(errors, piece, scored)
        by_share += piece.feelings.T @ (by_value * gains)
        # `at` is fast only in one dimension.
        cells = piece.rows[:, None] * labels + np.arange(labels)
        np.add.at(by_word.ravel(), cells.ravel(), (by_value * scored.values).ravel())
    by_word[~problem.adjustable[batch.words]] = 0
    return {
        "shares": by_share * shares,
        "bias": by_word.sum(axis=0),
        "directions": problem.directions.take(batch.words, axis=0).T @ by_word,
        "words": by_word,
    }


def _errors(raw: Floats, truth: NDArray[np.intp], cut: float) -> Floats:
    """The gradient of the cross-entropy by the logs of the raw scores."""
    odds = np.column_stack((raw, np.full(len(raw), cut, raw.dtype))) if cut else raw
    errors = softmax(np.float32(SHARPNESS) * np.log(odds))
    errors[np.arange(len(truth)), truth] -= 1
    return np.asarray(SHARPNESS * errors[:, : raw.shape[1]])


def _through_pooling(errors: Floats, sample: Sample, scored: Scored) -> Floats:
    """From the gradient by the logs of each text's raw scores, that by each word's values."""
    # The damping is a square root, of the strongest word's total over the text's.
    strength = errors.sum(axis=1) / 2
    by_value = (errors / scored.sums - (strength / scored.sums.sum(axis=1))[:, None]).repeat(sample.counts, axis=0)
    at_peak = scored.totals >= scored.peaks.repeat(sample.counts)
    by_value[at_peak] += (strength / scored.peaks).repeat(sample.counts)[at_peak, None]
    return np.asarray(by_value)
