"""Texts of unequal length, laid end to end in one array."""

import numpy as np
from numpy.typing import NDArray


def word_places(starts: NDArray[np.intp], counts: NDArray[np.intp]) -> NDArray[np.intp]:
    """Where the words of some of the texts are, from the start of each and its number of words."""
    return np.repeat(starts - offsets_of(counts), counts) + np.arange(counts.sum())


def offsets_of(counts: NDArray[np.intp]) -> NDArray[np.intp]:
    """Where each text starts, from their numbers of words."""
    return np.cumsum(counts) - counts
