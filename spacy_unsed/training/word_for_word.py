"""English texts put word for word into another language. They are poor prose, but they keep their feeling."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..methods.choosing import make_method
from ..scoring.pooling import Floats
from ..settings import Settings
from ..tables.folder import Tables
from ..tables.vectors import unit
from ..text.codes import END, JOINED, SPECIAL, UNKNOWN
from .carrying import full_vectors

CHOICES = 6
TEMPERATURE = 0.03
"""A word whose cosine is lower by this much is chosen e times less often."""
RARITY = 0.025
"""Taken from a word's cosine for each step in the logarithm of its rank."""
BLOCK = 1000


def word_for_word(texts: Sequence[str], english: Tables, words: Sequence[str], vectors: Floats) -> list[str]:
    """Each word becomes one of the nearest of `words`, whose `vectors` are in the English ones' space."""
    method, known = make_method(english, Settings(context=False)), full_vectors(english)
    read = method.texts(texts)
    rows = {name: row for row, name in enumerate(method.words)}

    def plain(row: int) -> list[int]:
        """An idiom gives way to its gloss."""
        phrase = tuple(method.words[row].split(" "))
        return [rows.get(word, UNKNOWN) for word in english.cues.glosses.get(phrase) or phrase] if phrase[1:] else [row]

    plainly: dict[int, list[int]] = {row: plain(row) for row in np.unique(read.rows).tolist()} | {JOINED: []}
    source = np.array([word for row in read.rows.tolist() for word in plainly[row]])
    result = np.array(method.words, dtype=object)[source]
    places = np.flatnonzero((source >= len(SPECIAL)) & (source < len(SPECIAL) + len(known)))
    used, kinds = np.unique(source[places] - len(SPECIAL), return_inverse=True)
    nearest, scores = _nearest(unit(known[used]), unit(vectors))
    luck = np.random.default_rng(0).gumbel(size=(len(kinds), CHOICES))
    result[places] = np.array(words, dtype=object)[nearest[kinds, (scores[kinds] / TEMPERATURE + luck).argmax(axis=1)]]
    ends = np.flatnonzero(source == END).tolist()
    result[source == UNKNOWN] = ""
    return [" ".join(result[start + 1 : end]) for start, end in pairwise([-1, *ends])]


def _nearest(these: Floats, those: Floats) -> tuple[NDArray[np.intp], Floats]:
    costs = RARITY * np.log(np.arange(len(those), dtype=np.float32) + 10)
    places, scores = [], []
    for start in range(0, len(these), BLOCK):
        block = these[start : start + BLOCK] @ those.T - costs
        places.append(block.argpartition(-CHOICES, axis=1)[:, -CHOICES:].copy())
        scores.append(np.take_along_axis(block, places[-1], axis=1))
    return np.concatenate(places), np.concatenate(scores)
