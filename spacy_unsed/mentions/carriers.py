"""The words that have an emotion by themselves. They are found for many Docs at once, to spread numpy's overhead."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..language.roles import Role, flags
from ..results.words import ScoredWords
from ..scoring.effects import Effect
from ..scoring.pooling import Pooling

PLAINNESS = 2.5
"""A word that names no feeling must have this many times the strength that is enough to label a short text."""

_NO_FEELING = np.isin(np.arange(256), (Effect.MODIFIER, Effect.UNREAL, Effect.NAME, Effect.FOREIGN))
_ONLY_QUALIFIES = flags(Role.CONDITION, Role.WISH, Role.INTENSIFIER, Role.SOFTENER, Role.HONORIFIC, Role.JOINED)


class Carrier(NamedTuple):
    """A word that would get a label as a text of its own."""

    place: int
    label: int
    score: float
    is_strong: bool
    """Whether it is enough for a mention even if it names no feeling."""


class ScoredDoc(NamedTuple):
    """A Doc, with what a detector found in it."""

    doc: Doc
    words: ScoredWords
    carriers: list[Carrier]


def scored_docs(docs: Sequence[Doc], records: Iterable[str]) -> Iterator[ScoredDoc]:
    """`records` has the name of each Doc's results."""
    words = list(map(ScoredWords, docs, records))
    alike = groupby(words, lambda own: own.header.pooling)
    return map(ScoredDoc, docs, words, (own for pooling, run in alike for own in _carriers(list(run), pooling)))


def _carriers(batch: Sequence[ScoredWords], pooling: Pooling) -> Iterator[list[Carrier]]:
    vectors = np.concatenate([words.vectors for words in batch])
    roles, effects = b"".join([words.roles for words in batch]), b"".join([words.effects for words in batch])
    alone, neutral = pooling.pool(vectors, roles, np.arange(len(roles))), len(pooling.labels)
    ruled_out = _NO_FEELING.take(np.frombuffer(effects, np.uint8))
    ruled_out |= _ONLY_QUALIFIES.take(np.frombuffer(roles, np.uint8))
    places = np.flatnonzero(pooling.reaches(alone.scores).any(axis=1) & (alone.winners < neutral) & ~ruled_out)
    labels = alone.winners[places]
    strong = pooling.carried(np.divide(vectors[places], PLAINNESS, dtype=np.float32)) < neutral
    firsts = np.cumsum([0, *(len(words.roles) for words in batch)])
    own_places = places - firsts[firsts.searchsorted(places, "right") - 1]
    columns = (own_places, labels, alone.scores[places, labels], strong)
    found = list(map(Carrier, *(column.tolist() for column in columns)))
    return (found[start:stop] for start, stop in pairwise(places.searchsorted(firsts).tolist()))
