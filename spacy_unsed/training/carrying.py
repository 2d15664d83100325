"""Vectors for another language's words in the English vectors' space, so that a sentence adds up to its translation."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy import sparse

from ..methods.entries import lexicon_of
from ..scoring.pooling import Floats
from ..tables.folder import Tables
from ..tables.vectors import COMMON, unit
from ..text.codes import CASE_BITS, SPECIAL
from ..text.lexicon import Lexicon
from .encoder import Encoder
from .pairs import Pair

ENGLISH_WORDS = 15_000
"""The commonest, on which the map from the encoder's space is fitted."""
MAP_PENALTY = 0.3
WORD_PENALTY = 4.0
"""A word moves halfway from its start when it has been seen in about this many pairs."""
SEEN = 5
STEPS = 40


def full_vectors(tables: Tables) -> Floats:
    assert tables.vectors
    return np.asarray(unit(tables.vectors.directions.astype(np.float32)) * tables.vectors.lengths[:, None])


def carried_vectors(
    lexicon: Lexicon, words: Sequence[str], pairs: Sequence[Pair], english: Tables, encoder: Encoder
) -> Floats:
    """For `words`, which are the first of the lexicon. Each starts from its encoding, and moves with its stem."""
    assert english.vectors
    known = full_vectors(english)
    sums = _bags([pair.english for pair in pairs], lexicon_of(english), len(known)) @ known
    bags = _bags([pair.text for pair in pairs], lexicon, len(words))
    # A long sentence says less about each of its words.
    weights = (6 / np.maximum(bags.sum(axis=1), 3)) ** 0.5
    bags, sums = sparse.diags_array(weights) @ bags, weights[:, None] * sums
    _, stems = np.unique(lexicon.stems[len(SPECIAL) :][: len(words)], return_inverse=True)
    families = sparse.csr_array((np.ones(len(words), np.float32), (np.arange(len(words)), stems)))
    sharing = sparse.hstack((0.6 * sparse.eye_array(len(words), dtype=np.float32), families), format="csr")

    def fitted(start: Floats) -> Floats:
        return np.asarray(start + sharing @ _ridge((bags @ sharing).tocsr(), sums - bags @ start), dtype=np.float32)

    own, theirs = (
        _centred(encoder.encode(listed, "words")) for listed in (words, english.vectors.words[:ENGLISH_WORDS])
    )
    vectors = fitted(own @ _map(theirs, known[:ENGLISH_WORDS]))
    # The words that the pairs have placed now show how this language's encodings map, for the sake of the others.
    seen = (bags > 0).sum(axis=0) >= SEEN
    return fitted(own @ _map(np.vstack((theirs, own[seen])), np.vstack((known[:ENGLISH_WORDS], vectors[seen]))))


def narrowed(vectors: Floats, dimensions: int, feelings: Floats) -> Floats:
    """In fewer dimensions: those in which `feelings` differ, and then those in which words do. Lengths are kept."""
    spread = [unit(rows).T @ unit(rows) / len(rows) for rows in (vectors, feelings)]
    axes = np.linalg.eigh(sum(spread))[1][:, ::-1][:, :dimensions]
    return np.asarray(unit(vectors @ axes) * np.linalg.norm(vectors, axis=1, keepdims=True), dtype=np.float32)


def _centred(encodings: Floats) -> Floats:
    return unit(encodings - encodings[:COMMON].mean(axis=0))


def _map(encodings: Floats, vectors: Floats) -> Floats:
    gram = encodings.T @ encodings + MAP_PENALTY * np.eye(encodings.shape[1], dtype=np.float32)
    return np.asarray(np.linalg.solve(gram, encodings.T @ vectors), dtype=np.float32)


def _bags(texts: Sequence[str], lexicon: Lexicon, words: int) -> sparse.csr_array:
    """How often each text has each of the lexicon's first words."""

    @cache
    def places(run: str) -> list[int]:
        return [place for code in lexicon.encode(run) if 0 <= (place := (code >> CASE_BITS) - len(SPECIAL)) < words]

    found = [[place for run in text.split() for place in places(run)] for text in texts]
    columns, ends = np.array([place for own in found for place in own]), np.cumsum([0, *map(len, found)])
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, ends), shape=(len(texts), words))


def _ridge(inputs: sparse.csr_array, targets: Floats) -> Floats:
    """By conjugate gradients on all columns at once, which scipy's solvers take one at a time."""
    scales = 1 / (inputs.power(2).sum(axis=0) + WORD_PENALTY)[:, None]
    transposed = inputs.T.tocsr()
    residual = transposed @ targets
    solution, direction = np.zeros_like(residual), scales * residual
    size = np.einsum("ij,ij->j", residual, direction)
    for _ in range(STEPS):
        change = transposed @ (inputs @ direction) + WORD_PENALTY * direction
        step = size / (np.einsum("ij,ij->j", direction, change) + 1e-20)
        solution += step * direction
        residual -= step * change
        scaled = scales * residual
        size, before = np.einsum("ij,ij->j", residual, scaled), size
        direction = scaled + size / (before + 1e-20) * direction
    return np.asarray(solution)
