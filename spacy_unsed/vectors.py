"""Relatedness from word vectors: the cosine of a word with the mean direction of some seeds."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

COMMON = 8000
"""The commonest words, whose mean is the centre of the space."""
_BLOCK = 4096


def unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9), dtype=np.float32)


def anchor(directions: NDArray[np.int8], seeds: Sequence[int]) -> NDArray[np.float32]:
    """Zero if there are no seeds."""
    return unit(unit(directions[list(seeds)].astype(np.float32)).sum(axis=0))


def cosines(directions: NDArray[np.int8], anchors: NDArray[np.float32]) -> NDArray[np.float32]:
    """A row for each anchor and a column for each word."""
    result = np.empty((len(anchors), len(directions)), dtype=np.float32)
    # In blocks, so that the vectors are never all in memory as floats.
    for start in range(0, len(directions), _BLOCK):
        block = directions[start : start + _BLOCK].astype(np.float32)
        result[:, start : start + _BLOCK] = anchors @ block.T / np.sqrt(np.einsum("ij,ij->i", block, block) + 1e-9)
    return result
