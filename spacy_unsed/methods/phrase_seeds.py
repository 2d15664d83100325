"""Seeds that are phrases or whole sentences. One counts where most of its words, or words like them, stand close."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import UnsedError
from ..language.emotions import Emotion
from ..language.roles import CONTENT, IS_SENTENCE_END, NEGATORS, Role, flags
from ..scoring.effects import Effect
from ..scoring.pooling import Floats
from ..text.codes import UNKNOWN
from .affinity import Affinity
from .entries import Entries
from .lookup import WordReader, Words

UNLIKE, ALIKE = 0.35, 0.7
"""Cosines below which a word does nothing for a seed's word, and above which it stands for it."""
SOME, ENOUGH = 0.6, 0.85
"""The share of a seed that a sentence must have for any evidence, and for all of it."""
LEAST_WEIGHT = 0.75
"""Beside the seed's weightiest word. So no word of a short seed can be done without."""
MOST_WORDS = 60

_COUNTS = flags(*CONTENT, *NEGATORS, Role.EMOJI, Role.NAME_LIKE, Role.COMPARATIVE, Role.RAISING)


class Seed(NamedTuple):
    """A phrase, as the words in it that count."""

    column: int
    likely: NDArray[np.bool_]
    """The rows of the lexicon that are like any of the words."""
    nearness: Floats
    """For each of those, how well it stands for each of the words."""
    weights: Floats
    negated: NDArray[np.bool_]


class PhraseSeeds:
    """Finds the phrases in a batch. A negated word stands only for one that is negated in the seed too."""

    def __init__(self, emotions: Sequence[Emotion], entries: Entries) -> None:
        self.seeds: list[Seed] = []
        self.cells: list[tuple[int, int]] = []
        """The rows and columns of phrases with one word that counts, as "never again" has. They match only whole."""
        phrases = [(s, column) for column, e in enumerate(emotions) for s in e.seeds if _is_phrase(s, e, entries)]
        if not phrases:
            return
        lexicon = entries.lexicon
        reader = entries.reader(
            entries.roles_by_charge(np.zeros(len(lexicon), np.float32)), dict.fromkeys(entries.labels, 0)
        )
        negators = np.flatnonzero(flags(*NEGATORS).take(reader.row_roles))
        read = [(phrase, column, *_counted_words(phrase, reader)) for phrase, column in phrases]
        for phrase, column, rows, _ in read:
            if len(rows) < 2:
                forms = lexicon.variants(lexicon.spell(phrase.lower()), entries.tables.lang)
                self.cells += [(lexicon.add(form), column) for form in forms]
        self.seeds = [
            _seed(column, rows, negated, negators, entries.affinity)
            for _, column, rows, negated in read
            if len(rows) > 1
        ]

    def add_to(self, values: Floats, words: Words, odds: float) -> None:
        if not self.seeds:
            return
        kinds, effects = np.frombuffer(words.roles, np.uint8), np.frombuffer(words.context.effects, np.uint8)
        sentences = np.cumsum(IS_SENTENCE_END.take(kinds))
        heard = _COUNTS.take(kinds) & (effects != Effect.NAME) & (effects != Effect.FOREIGN)
        positions = np.cumsum(heard)
        for seed in self.seeds:
            places = (heard & seed.likely.take(words.rows)).nonzero()[0]
            if not len(places):
                continue
            nearness = seed.nearness[seed.likely.nonzero()[0].searchsorted(words.rows[places])]
            nearness = np.where((effects[places, None] == Effect.NEGATED) == seed.negated, nearness, 0)
            # A word stands for one of the seed's at most.
            nearness[nearness < nearness.max(axis=1, keepdims=True)] = 0
            found = _nearby(nearness, positions[places], sentences[places]) @ seed.weights
            given = (nearness @ seed.weights) * np.clip((found - SOME) / (ENOUGH - SOME), 0, 1)
            values[places, seed.column] += 2 * odds * given


def _nearby(nearness: Floats, positions: NDArray[np.intp], sentences: NDArray[np.intp]) -> Floats:
    """For each word, the best stand-in around it for each of the seed's. One other word may come between any two."""
    reach, best = 2 * (nearness.shape[1] - 1), nearness.copy()
    for shift in range(1, reach + 1):
        close = (positions[shift:] - positions[:-shift] <= reach) & (sentences[shift:] == sentences[:-shift])
        earlier = np.flatnonzero(close)
        for these, those in ((earlier, earlier + shift), (earlier + shift, earlier)):
            best[these] = np.maximum(best[these], nearness[those])
    return best


def with_word_seeds(emotion: Emotion, entries: Entries) -> Emotion:
    """Without its phrases, whose single words must not pass for seeds."""
    return replace(emotion, seeds=tuple(seed for seed in emotion.seeds if not _is_phrase(seed, emotion, entries)))


def _is_phrase(seed: str, emotion: Emotion, entries: Entries) -> bool:
    """An idiom that the cues know is as good as a word."""
    if emotion.bundled:
        return False
    words = entries.affinity.spell(seed)
    return len(words) > 1 and not entries.tables.cues.glosses.get(words)


def _counted_words(phrase: str, reader: WordReader) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Their rows, and which of them are negated."""
    words = reader.texts([phrase])
    places = _COUNTS.take(np.frombuffer(words.roles, np.uint8)).nonzero()[0]
    if len(places) > MOST_WORDS:
        raise UnsedError(f"The seed {phrase!r:.60} is too long. Give a word, a phrase or one sentence.")
    if not len(places) and (words.rows == UNKNOWN).any():
        raise UnsedError(f"The tables do not know the words of the seed {phrase!r}. Check the spelling.")
    return words.rows[places], np.frombuffer(words.context.effects, np.uint8)[places] == Effect.NEGATED


def _seed(
    column: int, rows: NDArray[np.intp], negated: NDArray[np.bool_], negators: NDArray[np.intp], affinity: Affinity
) -> Seed:
    nearness = np.clip((affinity.likeness(rows) - UNLIKE) / (ALIKE - UNLIKE), 0, 1)
    # Any negator stands for any other.
    denying = np.isin(rows, negators)
    nearness[:, denying] = 0
    nearness[np.ix_(negators, denying)] = 1
    weights = np.array([affinity.lengths[row] if row < affinity.size else 1 for row in rows], dtype=np.float32)
    weights = np.maximum(weights, LEAST_WEIGHT * weights.max(initial=1e-3))
    likely = np.asarray(nearness.any(axis=1))
    return Seed(column, likely, nearness[likely], weights / weights.sum(), negated)
