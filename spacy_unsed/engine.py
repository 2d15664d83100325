"""A pipeline with one of the detectors, as the commands and reports use it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc

from .component import EmotionComponent
from .context import Effect
from .errors import UnsedError
from .explanation import Explanation, explain
from .pooling import Pooling
from .roles import IS_KNOWN, IS_WORD
from .scorer import Analysis
from .version import VERSION

DECIDING_SHARE = 0.3
DECIDING_WORDS = 5

_LONG_RUN = re.compile(r"(?<!\S)(?!https?://)\S{200,}")
_RUN_PIECE = 50
_PLEASANT = re.compile(rb"[gGM]")


@dataclass
class Engine:
    nlp: Language
    component: EmotionComponent

    @property
    def pooling(self) -> Pooling:
        return self.component.scorer.pooling

    @property
    def abbreviations(self) -> list[str]:
        return self.component.scorer.lexicon.speller.abbreviations

    def analyse(self, texts: Sequence[str]) -> Analysis:
        if not self.component.needs_docs:
            return self.component.scorer.texts(texts)
        return self.component.scorer.docs(list(self._docs(texts)))[0]

    def explain(self, texts: Iterable[str]) -> Iterator[Explanation]:
        return (explain(doc, self.component.extension) for doc in self.component.pipe(self._docs(texts)))

    def deciding_words(self, analysis: Analysis) -> list[list[str]]:
        """For each text, the words that gave most to its label, strongest first. A neutral text has none."""
        winners, starts, width = analysis.pooled.winners, analysis.starts, analysis.vectors.shape[1]
        owners = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(analysis.rows)))
        given = analysis.vectors.take(np.arange(len(owners)) * width + (winners % width).take(owners))
        floors = np.where(winners < width, DECIDING_SHARE * np.maximum.reduceat(given, starts), np.inf)
        words = np.flatnonzero(given > floors.take(owners))
        words = words[np.lexsort((-given[words], owners[words]))]
        names = self._names.take(analysis.rows.take(words)).tolist()
        for i in np.flatnonzero(np.frombuffer(analysis.effects, np.uint8).take(words) == Effect.DENIAL).tolist():
            # "not happy" tells more than "not".
            if denied := _PLEASANT.search(analysis.roles, words[i]):
                names[i] += " " + self._names[analysis.rows[denied.start()]]
        bounds = owners[words].searchsorted(np.arange(len(starts) + 1)).tolist()
        return [
            names[a:b] if b - a < 2 else list(dict.fromkeys(names[a:b]))[:DECIDING_WORDS] for a, b in pairwise(bounds)
        ]

    def provenance(self) -> dict[str, Any]:
        """What a reader needs in order to repeat a result."""
        component, meta = self.component, self.nlp.meta
        settings = {key: value for key, value in component.settings.items() if key != component.source_setting}
        return {
            "version": f"spacy-unsed {VERSION}",
            "detector": "ontology_emotion" if component.has_tree else "unsed",
            **settings,
            "threshold": self.pooling.threshold,
            f"{component.source_setting} checksum": component.checksum,
            "pipeline": f"{meta['lang']}_{meta['name']} {meta['version']}"
            if component.needs_docs
            else f"blank {meta['lang']}",
        }

    @cached_property
    def _names(self) -> NDArray[np.object_]:
        return np.array(self.component.scorer.lexicon.names, dtype=object)

    def _docs(self, texts: Iterable[str]) -> Iterator[Doc]:
        docs = map(self._tokenise, texts)
        return self.nlp.pipe(docs, disable=[self.component.name]) if self.component.needs_docs else docs

    def _tokenise(self, text: str) -> Doc:
        if self.component.needs_docs and len(text) > self.nlp.max_length:
            raise UnsedError(
                f"A text of {len(text):,} characters is too long to parse. Cut it up, as with --by sentence."
            )
        text = text.encode(errors="replace").decode()
        # spaCy's tokenizer is quadratic on a long run of emoji or punctuation, so it gets such runs in pieces.
        cuts = [cut for run in _LONG_RUN.finditer(text) for cut in range(*run.span(), _RUN_PIECE)]
        pieces = [self.nlp.tokenizer(text[start:end]) for start, end in pairwise([0, *cuts, len(text)])]
        if not cuts:
            return pieces[0]
        words, spaces = zip(
            *((token.text, bool(token.whitespace_)) for piece in pieces for token in piece), strict=True
        )
        return Doc(self.nlp.vocab, list(words), list(spaces))


def word_mask(analysis: Analysis) -> NDArray[np.bool_]:
    """Words, as against punctuation."""
    return IS_WORD.take(np.frombuffer(analysis.roles, np.uint8))


def word_counts(analysis: Analysis) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """For each text, its words, and those of them that the detector knows."""
    known = IS_KNOWN.take(np.frombuffer(analysis.roles, np.uint8))
    known &= np.frombuffer(analysis.effects, np.uint8) != Effect.FOREIGN
    words, known_words = (
        np.add.reduceat(mask, analysis.starts, dtype=np.int32) for mask in (word_mask(analysis), known)
    )
    return words, known_words
