"""Relatedness from counts: which words keep the company of an emotion's seeds."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .counts import Counts

PRIOR_PAIRS = 3.0
"""Added to the seen and the expected count, so that a few chance meetings prove nothing."""
FULL_LIFT = 20.0
"""A word seen this many times more often than chance near the seeds is as related as can be."""
UNSEEN_PAIR = 0.5


class Cooccurrence:
    """The layers of counts, lined up with a list of stems."""

    def __init__(self, layers: Sequence[Counts], stems: Sequence[str]) -> None:
        self.layers = layers
        self._places = [np.array([layer.rows.get(stem, -1) for stem in stems]) for layer in layers]

    def has_column(self, stem: str) -> bool:
        return any(stem in layer.columns for layer in self.layers)

    def relatedness(self, seeds: Sequence[str]) -> NDArray[np.float64]:
        """PMI with the seeds taken together, shrunk where evidence is thin, from -1 to 1.

        Layers add their counts, so each has a say in proportion to how often it has seen the word.
        """
        seen, expected = np.zeros((2, len(self._places[0])))
        for seed in dict.fromkeys(filter(self.has_column, seeds)):
            pairs, frequencies, pairs_per_word = self._counts(seed)
            seen += pairs
            expected += frequencies * pairs_per_word
        lift = (seen + PRIOR_PAIRS) / (expected + PRIOR_PAIRS)
        return np.asarray(np.clip(np.log(lift) / np.log(FULL_LIFT), -1, 1))

    def paper_relatedness(self, seeds: Sequence[str]) -> NDArray[np.float64]:
        """The geometric mean of PMI with each seed (Agrawal and An, eqs. 1 and 2).

        One seed that a word never met would make the product zero, so it counts as half a meeting, or as
        what chance would give if that is less. A word that met none of them scores zero.
        """
        logs, met = [], np.zeros(len(self._places[0]), dtype=bool)
        for seed in seeds:
            pairs, frequencies, pairs_per_word = self._counts(seed)
            frequencies = np.maximum(frequencies, 1)
            unseen = np.clip(frequencies * pairs_per_word, 1e-9, UNSEEN_PAIR)
            occurrences = sum(layer.frequencies[layer.rows[seed]] for layer in self.layers if seed in layer.columns)
            logs.append(np.log(np.where(pairs > 0, pairs, unseen) / (frequencies * occurrences)))
            met |= pairs > 0
        return np.asarray(np.exp(np.mean(logs, axis=0)) * met)

    def _counts(self, seed: str) -> tuple[NDArray[np.float64], NDArray[np.float64], float]:
        pairs, frequencies = np.zeros((2, len(self._places[0])))
        all_pairs = all_words = 0.0
        for layer, places in zip(self.layers, self._places, strict=True):
            if seed in layer.columns:
                column = layer.column(seed)
                # A stem that the layer lacks has place -1, and so the appended zero.
                pairs += np.append(column, 0)[places]
                frequencies += np.append(layer.frequencies, 0)[places]
                all_pairs += column.sum()
                all_words += layer.frequencies.sum()
        return pairs, frequencies, all_pairs / all_words
