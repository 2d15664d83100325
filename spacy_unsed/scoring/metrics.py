"""How well predicted labels match true ones."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 1000


@dataclass(frozen=True)
class Evaluation:
    """The measures of one set of answers."""

    labels: list[str]
    """The true labels, then any that were only predicted."""
    confusion: list[list[int]]
    """A row for each true label and a column for each predicted one."""
    per_label: dict[str, dict[str, float]]
    accuracy: float
    macro_f1: float
    """The mean F1 of the true labels. Any other answer counts as wrong."""
    interval: tuple[float, float]
    """Holds macro-F1 in 95% of bootstrap resamples of the rows."""


def macro_f1(truth: Sequence[str], predicted: Sequence[str]) -> float:
    return _macro_f1(_confusion(truth, predicted)[1])


def _confusion(truth: Sequence[str], predicted: Sequence[str]) -> tuple[list[str], NDArray[np.int64]]:
    true_labels = sorted(set(truth))
    labels = true_labels + sorted(set(predicted) - set(truth))
    pairs = Counter(zip(truth, predicted, strict=True))
    return labels, np.array([[pairs[true, guess] for guess in labels] for true in true_labels])


def evaluate(truth: Sequence[str], predicted: Sequence[str]) -> Evaluation:
    labels, confusion = _confusion(truth, predicted)
    true_labels = labels[: len(confusion)]
    precision, recall, f1 = _measures(confusion)
    # Drawing rows with replacement is the same as drawing the matrix's cells in proportion to their counts.
    rng = np.random.default_rng(0)
    draws = (rng.multinomial(len(truth), confusion.ravel() / len(truth)) for _ in range(RESAMPLES))
    resampled = [_macro_f1(draw.reshape(confusion.shape)) for draw in draws]
    low, high = np.percentile(resampled, [2.5, 97.5]).tolist()
    per_label = {
        label: {"precision": float(p), "recall": float(r), "f1": float(f), "support": int(n)}
        for label, p, r, f, n in zip(true_labels, precision, recall, f1, confusion.sum(axis=1), strict=True)
    }
    accuracy = float(confusion.trace() / len(truth))
    return Evaluation(labels, confusion.tolist(), per_label, accuracy, _macro_f1(confusion), (low, high))


def _measures(confusion: NDArray[np.int64]) -> tuple[NDArray[np.float64], ...]:
    right, true, guessed = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)[: len(confusion)]
    return right / np.maximum(guessed, 1), right / np.maximum(true, 1), 2 * right / np.maximum(true + guessed, 1)


def _macro_f1(confusion: NDArray[np.int64]) -> float:
    return float(_measures(confusion)[2][confusion.any(axis=1)].mean())
