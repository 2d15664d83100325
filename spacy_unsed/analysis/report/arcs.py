"""A book's emotional arc: how many words in a thousand carry each emotion, part by part."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...errors import UnsedError
from ...files.books import Stretch, Unit, split
from ...files.sheets.sheet import Row
from ..analyser import word_mask
from ..labelling import Labeller

PER_WORDS = 1000
SMOOTHING = 0.025
"""The Gaussian kernel's standard deviation, as a share of the book."""
SMOOTHER = (
    f"Gaussian kernel with a standard deviation of {SMOOTHING:.1%} of the book. At the ends the kernel is cut off "
    "and rescaled, with no padding, so they rest on half as much text."
)
COLUMNS = ["book", "bin", "first_word", "words", "emotion", "rate", "smoothed_rate"]


@dataclass
class Arc:
    """A book's sentences, and the rate of each emotion along it."""

    name: str
    text: str
    labels: tuple[str, ...]
    sentences: list[Stretch]
    sentence_labels: list[str | None]
    sentence_scores: list[float]
    first_words: NDArray[np.int64]
    """For each sentence, and for the end, how many words come before."""
    edges: NDArray[np.int64]
    """The same for each bin."""
    rates: NDArray[np.float64]
    smoothed: NDArray[np.float64]

    def rows(self) -> Iterator[Row]:
        for part, (first, words) in enumerate(zip(self.edges.tolist(), np.diff(self.edges).tolist(), strict=False)):
            values = (self.rates[part].round(3).tolist(), self.smoothed[part].round(3).tolist())
            for label, rate, smoothed in zip(self.labels, *values, strict=True):
                yield [self.name, part + 1, first, words, label, rate, smoothed]


def trace_arc(name: str, text: str, labeller: Labeller, bins: int, note: Callable[[str], None]) -> Arc:
    analyser = labeller.analyser
    sentences = list(split(text, Unit.SENTENCE, analyser.abbreviations))
    labels: list[str | None] = []
    scores: list[float] = []
    carried, lengths = [np.zeros(0, dtype=np.intp)], [0]
    for batch in labeller.batches(([text[start:end]] for start, end in sentences), 0):
        words = word_mask(batch.analysis)
        carried.append(analyser.pooling.carried(batch.analysis.vectors[words]))
        lengths += np.add.reduceat(words, batch.analysis.starts, dtype=np.int64).tolist()
        labels += batch.labels
        scores += batch.analysis.pooled.scores.max(axis=1).tolist()
    emotions = np.concatenate(carried)
    if not len(emotions):
        raise UnsedError(f"{name} has no words.")
    if len(emotions) < bins:
        note(f"{name} has only {len(emotions)} words, so it gets that many bins.")
        bins = len(emotions)
    edges = np.arange(bins + 1) * len(emotions) // bins
    sizes = np.diff(edges)
    counts = np.zeros((bins, len(analyser.pooling.answers)))
    np.add.at(counts, (np.repeat(np.arange(bins), sizes), emotions), PER_WORDS)
    counts = counts[:, :-1]
    rates, smoothed = counts / sizes[:, None], smooth(counts, sizes)
    return Arc(
        name, text, analyser.pooling.labels, sentences, labels, scores, np.cumsum(lengths), edges, rates, smoothed
    )


def smooth(counts: NDArray[np.float64], sizes: NDArray[np.int64]) -> NDArray[np.float64]:
    places = np.arange(len(sizes)) / len(sizes)
    kernel = np.exp(-0.5 * ((places[:, None] - places) / SMOOTHING) ** 2)
    return np.asarray(kernel @ counts / (kernel @ sizes)[:, None])
