"""Which sentences the encoder teaches with. Encoding is the slow step, so each must earn its place."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import log

import numpy as np
from numpy.typing import NDArray

from ..files.books import Unit, split
from ..tables.vectors import COMMON, unit
from .pool import Pool, chance
from .vocabulary import LETTERS

MIN_WORDS, MAX_WORDS = 3, 22
PER_DOCUMENT = 400
POOL = 3_000_000
LONG_DOCUMENT = 40
"""In sentences. Those of a longer one weigh half."""
PERSONAL = 3
"""The weight of a sentence in the first person."""
FIRST_PERSON = frozenset({"i", "my", "me", "we"})
# Kept apart from the bundled seeds, so that editing a seed does not change the sample and void its encodings.
FEELINGS = (
    "happy sad angry afraid disgusted surprised ashamed guilty loving proud grateful worried annoyed "
    "disappointed lonely excited relieved confused amused jealous"
).split()


def candidate_sentences(documents: Iterable[str], abbreviations: Sequence[str]) -> dict[str, float]:
    """Short sentences, each with a weight that favours short documents and the first person.

    Users' texts are more like a post or a remark than like a line from the middle of a book.
    """
    pool = Pool(POOL)
    for text in documents:
        pieces = [text[start:end] for start, end in split(text, Unit.SENTENCE, abbreviations)]
        share = min(1.0, PER_DOCUMENT / max(1, len(pieces)))
        for piece in pieces:
            if not MIN_WORDS <= len(words := piece.split()) <= MAX_WORDS:
                continue
            sentence = " ".join(words).strip('"“”')
            if pool.admits(sentence, share):
                personal = not FIRST_PERSON.isdisjoint(LETTERS.findall(sentence.lower()))
                pool.add(sentence, (PERSONAL if personal else 1) * (1 if len(pieces) < LONG_DOCUMENT else 0.5))
        pool.thin()
    return pool.weights


def word_needs(
    frequencies: Mapping[str, float], encodings: NDArray[np.float32], feelings: NDArray[np.float32]
) -> dict[str, float]:
    """How much each word is worth teaching: more if it is common, and more if it is near a feeling."""
    centre = encodings[:COMMON].mean(axis=0)
    nearness = unit(encodings - centre) @ unit(feelings - centre).T
    nearness = (nearness - nearness[:COMMON].mean(axis=0)) / (nearness[:COMMON].std(axis=0) + 1e-9)
    feeling = 0.25 + np.clip(nearness.max(axis=1) - 1, 0, 2)
    return {word: share**0.6 * float(f) for (word, share), f in zip(frequencies.items(), feeling, strict=True)}


def choose_sentences(pool: Mapping[str, float], need: Mapping[str, float], count: int) -> list[str]:
    """A weighted sample in which each word turns up about in proportion to its `need`.

    A larger `count` gives the same sentences and more, so nothing already encoded is wasted.
    """
    supply: Counter[str] = Counter()
    for sentence in pool:
        supply.update(set(LETTERS.findall(sentence.lower())))
    worth = {word: need.get(word, 0) / (seen + 20) for word, seen in supply.items()}

    def turn(sentence: str) -> float:
        words = LETTERS.findall(sentence.lower())
        value = pool[sentence] * sum(worth[word] for word in sorted(set(words))) / (len(words) + 4)
        return -log(1 - chance(sentence, b"turn")) / (value + 1e-12)

    return sorted(pool, key=turn)[:count]
