"""How much of each emotion each word carries, by the default method."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..language.cues import Phrase
from ..language.emotions import Emotion
from ..language.roles import Role
from ..scoring.pooling import Floats
from ..tables.folder import Tables
from ..tables.pmi import Cooccurrence
from ..tables.vectors import anchor, cosines, unit
from ..text.codes import SPECIAL
from ..text.lexicon import Lexicon

PMI_SHARE = 0.25
UNRELATED = -0.2
SHARPNESS = 2.5
"""Feeling is this power of relatedness above UNRELATED, so that a few telling words outweigh many faint ones."""
FAMILY_FLOOR = 0.5
"""Only words nearer than this to a narrower feeling, such as gratitude, count for its label, joy."""
OPPOSITION = 4.0
RIVALRY = 6.0
LEEWAY, PARENT_LEEWAY = 0.1, 0.25


def name_rows(tables: Tables) -> slice:
    """In the lexicon, names follow the words that have vectors."""
    if not tables.vectors:
        return slice(0, 0)
    first = len(SPECIAL) + len(tables.vectors.words)
    return slice(first, first + len(tables.vectors.names))


class Affinity:
    """Relatedness of the tables' words to seeds. Its arrays cover the lexicon's first `size` rows."""

    def __init__(self, tables: Tables, lexicon: Lexicon) -> None:
        self.lexicon, self.stemmer, self.cues = lexicon, tables.stemmer, tables.cues
        self.catalogue = tables.catalogue
        self.size = len(lexicon.stems)
        self.counts = Cooccurrence(tables.layers, lexicon.stems)
        self.vectors = tables.vectors
        self.with_vectors = slice(len(SPECIAL), len(SPECIAL) + (len(self.vectors.words) if self.vectors else 0))
        self.lengths, self.pmi_shares = np.ones((2, self.size), dtype=np.float32)
        self.lengths[: len(SPECIAL)] = 0
        if self.vectors:
            self.lengths[self.with_vectors] = self.vectors.lengths
            self.pmi_shares[self.with_vectors] = PMI_SHARE
        self.lengths[name_rows(tables)] = 0
        pleasant, unpleasant = (self.cues.words(role) for role in (Role.PLEASANT, Role.UNPLEASANT))
        self.valence = (self._pmi(pleasant) - self._pmi(unpleasant)) * self.pmi_shares
        if self.vectors:
            axis = unit(self._anchor(pleasant) - self._anchor(unpleasant))
            self.valence += self._cosines([axis])[0] * (1 - self.pmi_shares)

    def matrix(self, emotions: Sequence[Emotion]) -> Floats:
        """A row for each emotion."""
        for emotion in emotions:
            if emotion.seeds:
                emotion.require_seeds([seed for seed in emotion.seeds if not self.knows(seed)], self.cues.lang)
        related = np.array([self._pmi(emotion.seeds) for emotion in emotions]) * self.pmi_shares
        damping: Floats | float = 1.0
        if self.vectors:
            near, damping = self._nearness(emotions)
            related += near * (1 - self.pmi_shares)
        related = np.maximum(related - UNRELATED, 0)
        return np.asarray(related**SHARPNESS * self.lengths * damping, dtype=np.float32)

    def side(self, emotion: Emotion) -> float:
        """From -1 for an unpleasant emotion to 1 for a pleasant one."""
        rows = self.rows(emotion.seeds)
        return float(np.clip(4 * self.valence[rows].sum() / max(1, len(rows)), -1, 1))

    def charges(self, emotions: Sequence[Emotion], values: Floats) -> Floats:
        """How pleasant each word is, by its valence and by its strongest emotion in `values`."""
        sides = np.array([self.side(emotion) for emotion in emotions])
        return np.asarray(self.valence * self.lengths + sides[values.argmax(axis=1)] * values.max(axis=1))

    def between(self, these: Sequence[Sequence[str]], those: Sequence[Sequence[str]]) -> Floats:
        """The cosine of each of these lists of seeds with each of those."""
        return np.asarray(np.array(list(map(self._anchor, these))) @ np.array(list(map(self._anchor, those))).T)

    def likeness(self, rows: NDArray[np.intp]) -> Floats:
        """The cosine of every row of the lexicon with each of `rows`. Words with one stem count as the same."""
        words, stems = [self.lexicon.names[row] for row in rows], np.array(self.lexicon.stems, dtype=object)
        result = np.zeros((len(self.lexicon), len(rows)), dtype=np.float32)
        result[: self.size] = self._cosines([self._anchor([word]) for word in words]).T
        result[: self.size][stems[:, None] == np.array(self.stemmer.stems(words), dtype=object)] = 1
        result[rows, np.arange(len(rows))] = 1
        return result

    def knows(self, seed: str) -> bool:
        words = self.meaning(seed)
        return bool(words) and all(self._vector(word) is not None or self._column(word) for word in words)

    def fit(self, seed: str, seeds: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        """How near `seed` is to each list of seeds, itself left out."""
        others = [[other for other in listed if other != seed] or listed for listed in seeds]
        if self.vectors and self._anchor([seed]).any():
            return np.asarray(np.array([self._anchor(listed) for listed in others]) @ self._anchor([seed]))
        return np.array([self._pmi(listed)[self.rows([seed])].sum() for listed in others])

    def spell(self, seed: str) -> Phrase:
        """In lower case, unless it is an emoticon such as :D."""
        phrase = self.lexicon.spell(seed)
        return phrase if phrase in self.cues.glosses else self.lexicon.spell(seed.lower())

    def meaning(self, seed: str) -> Phrase:
        """The words that stand for a seed: its gloss if it has one, else its own."""
        return self.cues.glosses.get(phrase := self.spell(seed)) or phrase

    def rows(self, seeds: Sequence[str]) -> list[int]:
        return [row for seed in seeds for word in self.meaning(seed) if (row := self.lexicon.find(word)) < self.size]

    def _nearness(self, emotions: Sequence[Emotion]) -> tuple[Floats, Floats]:
        """Cosines with each emotion, and the share of each word's feeling that is left by two corrections."""
        labels = {emotion.label.lower() for emotion in emotions if emotion.bundled}
        families = [
            [
                kin
                for kin in self.catalogue.families.get(emotion.label.lower(), ())
                if emotion.bundled and kin not in labels
            ]
            for emotion in emotions
        ]
        rivals = [label for label in self.catalogue.sets["ekman"] if label not in labels.union(*families)]
        others = list(dict.fromkeys([*(kin for family in families for kin in family), *rivals]))
        anchors = [self._anchor(emotion.seeds) for emotion in emotions]
        near, near_others = np.split(
            self._cosines([*anchors, *(self._anchor(self.catalogue.seeds[label]) for label in others)]), [len(anchors)]
        )
        near_other = dict(zip(others, near_others, strict=True))
        for own, family in zip(near, families, strict=True):
            for kin in family:
                np.maximum(own, (near_other[kin] - FAMILY_FLOOR) / (1 - FAMILY_FLOOR), out=own)

        # Opposites share their topic, so "unreliable" is near trust; but the one is unpleasant and the other pleasant.
        sides = np.array([self.side(emotion) for emotion in emotions], dtype=np.float32)
        damping = np.clip(1 + OPPOSITION * sides[:, None] * self.valence, 0, 1)
        if rivals:
            # All unpleasant feelings are somewhat near each other: with anger alone in the set, "sad" is not anger.
            # A label's own parent is given leeway: "furious" is frustration more than it is nothing.
            leeway = [
                LEEWAY if labels.isdisjoint(self.catalogue.families.get(r, ())) else PARENT_LEEWAY for r in rivals
            ]
            nearest = np.max([near_other[rival] - less for rival, less in zip(rivals, leeway, strict=True)], axis=0)
            damping *= np.exp(-RIVALRY * np.maximum(nearest - near.max(axis=0), 0))
        return near, damping

    def _pmi(self, seeds: Sequence[str]) -> Floats:
        stems = self.stemmer.stems([word for seed in seeds for word in self.meaning(seed)])
        return self.counts.relatedness(stems).astype(np.float32)

    def _anchor(self, seeds: Sequence[str]) -> Floats:
        assert self.vectors
        places = [self._vector(word) for seed in seeds for word in self.meaning(seed)]
        return anchor(self.vectors.directions, [place for place in places if place is not None])

    def _cosines(self, anchors: Sequence[Floats]) -> Floats:
        assert self.vectors
        result = np.zeros((len(anchors), self.size), dtype=np.float32)
        result[:, self.with_vectors] = cosines(self.vectors.directions, np.array(anchors))
        return result

    def _vector(self, word: str) -> int | None:
        row = self.lexicon.find(word)
        return row - self.with_vectors.start if self.with_vectors.start <= row < self.with_vectors.stop else None

    def _column(self, word: str) -> bool:
        return self.counts.has_column(self.stemmer(word))
