"""What an emotion is about: the words and phrases that set its sentences apart from the others."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....files.books import Stretch, Unit
from ....files.sheets.pieces import split_cell
from ....text.batching import batches
from ....text.markup import without_markup
from ...analyser import Analyser
from ...mentions import mentions_of
from ..statistics import log_likelihood
from .terms import Term, TermFinder
from .texts import Texts

SAMPLE_BYTES = 4_000_000
"""Topics are counted in at most this much text, drawn at random."""
PARSED_BYTES = 1_000_000
"""The same for causes, since the parser is slow."""
MOST_TOPICS = 25
QUOTE_LENGTHS = range(30, 200)
KEYNESS = 10.83
"""The G² that chance reaches once in a thousand."""
FEWEST = 3
"""Texts that must hold a topic."""
SAME_TOPIC = 0.6
"""A term is left out if this share of its sentences hold a term that is listed, and gives way to a phrase likewise."""

Mask = NDArray[np.bool_]


class Use(NamedTuple):
    """Where a term stands."""

    sentence: int
    start: int
    end: int


class Topic(NamedTuple):
    """A term as it is most often written, with its uses, the best to quote first, and the size of the contrast."""

    name: str
    uses: list[Use]
    share: float
    others: int
    other_share: float
    g2: float


class Sentence(NamedTuple):
    """A sentence of one of the table's texts."""

    owner: int
    text: str
    cause: Stretch | None = None
    """If it is given, only the terms in this stretch count, for this `emotion`."""
    emotion: int = 0


def sentence_topics(texts: Texts, analyser: Analyser) -> "Topics":
    sentences = []
    for place in (sample := texts.sample(SAMPLE_BYTES)):
        text = without_markup(texts[place][:SAMPLE_BYTES])
        sentences += [Sentence(place, text[a:b]) for a, b in split_cell(text, Unit.SENTENCE, analyser.abbreviations)]
    return Topics(sentences, len(sample), analyser)


def cause_topics(texts: Texts, analyser: Analyser) -> "Topics":
    sample, sentences = texts.sample(PARSED_BYTES), {}
    found = mentions_of(analyser, (without_markup(texts[place][:PARSED_BYTES]) for place in sample))
    for place, mentions in zip(sample, found, strict=True):
        for mention in mentions:
            if mention.cause and (start := mention.sentence.find(mention.cause)) >= 0:
                emotion = analyser.pooling.labels.index(mention.emotion)
                cause = start, start + len(mention.cause)
                sentences[place, mention.sentence_start, emotion] = Sentence(place, mention.sentence, cause, emotion)
    return Topics(list(sentences.values()), len(sample), analyser)


class Topics:
    """The terms in some sentences of a table, which come from so many different `texts`."""

    def __init__(self, sentences: Sequence[Sentence], texts: int, analyser: Analyser) -> None:
        self.texts, self.labels, self.sentences = texts, analyser.pooling.labels, [s.text for s in sentences]
        self.owners = np.array([sentence.owner for sentence in sentences], dtype=np.intp)
        finder = TermFinder(analyser)
        uses: defaultdict[Term, dict[int, Stretch]] = defaultdict(dict)
        winners: list[int] = []
        self._scores: list[float] = []
        for batch in batches(sentences, lambda sentence: len(sentence.text)):
            located = analyser.locate(own := [sentence.text for sentence in batch])
            for place, term, (start, end) in finder.terms(located, own):
                if not (cause := batch[place].cause) or cause[0] <= start < end <= cause[1]:
                    uses[term].setdefault(len(winners) + place, (start, end))
            pooled = located.analysis.pooled
            winners += [
                s.emotion if s.cause else winner for s, winner in zip(batch, pooled.winners.tolist(), strict=True)
            ]
            self._scores += pooled.scores.max(axis=1).tolist()
        self.winners = np.array(winners, dtype=np.intp)
        self._uses = {term: found for term, found in uses.items() if len(found) >= FEWEST}
        self._term_list = list(self._uses)
        self._use_terms = np.repeat(np.arange(len(self._uses)), [len(found) for found in self._uses.values()])
        self._use_sentences = np.array([n for found in self._uses.values() for n in found], dtype=np.intp)

    @cached_property
    def by_emotion(self) -> dict[str, list[Topic]]:
        everything = np.ones(len(self.sentences), dtype=bool)
        return {
            label: self.distinctive(self.winners == n, everything, MOST_TOPICS) for n, label in enumerate(self.labels)
        }

    def distinctive(self, inside: Mask, among: Mask, most: int, keyness: float = KEYNESS) -> list[Topic]:
        """The terms that are commoner `inside` than in the other sentences `among` these, by Dunning's G²."""
        size, total = int(inside.sum()), int(among.sum())
        if not 0 < size < total or not self._uses:
            return []
        hits, everywhere = (np.bincount(self._use_terms, mask[self._use_sentences]) for mask in (inside, among))
        g2 = log_likelihood(hits, size, everywhere, total)
        ranked = [n for n in np.argsort(-g2, kind="stable")[: 20 * most].tolist() if g2[n] >= keyness]
        held = {n: {s for s in self._uses[self._term_list[n]] if inside[s]} for n in ranked}
        held = {n: found for n, found in held.items() if len({self.owners[s] for s in found}) >= FEWEST}
        topics = []
        for n in sorted(self._unlike(held, most), key=lambda n: -g2[n]):
            quotable = sorted(held[n], key=lambda s: (len(self.sentences[s]) not in QUOTE_LENGTHS, -self._scores[s], s))
            uses = [Use(s, *self._uses[self._term_list[n]][s]) for s in quotable]
            [(name, _)] = Counter(" ".join(self.sentences[s][a:b].split()) for s, a, b in uses).most_common(1)
            others = int(everywhere[n] - hits[n])
            topics.append(Topic(name, uses, len(uses) / size, others, others / (total - size), float(g2[n])))
        return topics

    def _unlike(self, held: dict[int, set[int]], most: int) -> list[int]:
        """So that "customer", "service" and "customer service" are one topic, under the last name."""
        chosen: list[int] = []
        for n, sentences in held.items():
            words = set(self._term_list[n])
            wider = (
                m for m in held if words <= set(self._term_list[m]) and len(held[m]) >= SAME_TOPIC * len(sentences)
            )
            best = max(wider, key=lambda m: len(self._term_list[m]))
            if all(len(held[best] & held[m]) < SAME_TOPIC * len(held[best]) for m in chosen):
                chosen.append(best)
            if len(chosen) == most:
                break
        return chosen
