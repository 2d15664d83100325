"""Labelled texts as the untrained model reads them, and their scores under other shares and gains."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...scoring.pooling import Floats, damping
from ...text.ragged import offsets_of, word_places

PIECE_CELLS = 50_000
"""Words times labels. The arrays for so many stay in the processor's cache, however long the texts are."""
_TINY = np.float32(1e-7)


class Scored(NamedTuple):
    """A sample's raw scores, with the steps toward them that their gradient needs."""

    values: Floats
    totals: Floats
    """For each word. The other fields have an entry for each text."""
    sums: Floats
    peaks: Floats
    raw: Floats


@dataclass
class Sample:
    """Texts with only their words that can carry a feeling."""

    counts: NDArray[np.intp]
    lengths: Floats
    """For each text. The other fields have an entry for each word."""
    rows: NDArray[np.intp]
    feelings: Floats
    lookups: Floats

    @cached_property
    def starts(self) -> NDArray[np.intp]:
        return offsets_of(self.counts)

    def pieces(self, texts: NDArray[np.intp]) -> Iterator[tuple[NDArray[np.intp], "Sample"]]:
        """These texts, a few at a time: their places, and a sample of them."""
        numbers = offsets_of(self.counts[texts]) * self.lookups.shape[1] // PIECE_CELLS
        for own in np.split(texts, np.flatnonzero(np.diff(numbers)) + 1):
            words = word_places(self.starts[own], self.counts[own])
            feelings, lookups = self.feelings.take(words, axis=0), self.lookups.take(words, axis=0)
            yield own, Sample(self.counts[own], self.lengths[own], self.rows[words], feelings, lookups)

    def scored(self, shares: Floats, gains: Floats) -> Scored:
        """Pools as `Pooling` does by its rule "odds". `gains` has an entry for each word."""
        values = self.feelings @ shares
        values += self.lookups
        values *= gains
        totals = np.einsum("ij->i", values) + _TINY
        sums, peaks = np.add.reduceat(values, self.starts) + _TINY, np.maximum.reduceat(totals, self.starts)
        return Scored(values, totals, sums, peaks, sums * damping(peaks, sums.sum(axis=1), self.lengths)[:, None])
