"""A pipeline with one of the detectors, as the commands and reports use it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..errors import UnsedError
from ..language.roles import IS_KNOWN, IS_WORD, Role
from ..methods.choosing import DEFAULT_SET
from ..methods.protocol import Analysis
from ..pipeline.component import EmotionComponent
from ..pipeline.unsed import Unsed
from ..results.explanation import Explanation, explain
from ..scoring.effects import Effect, cue_of
from ..scoring.pooling import Pooling
from ..text.ragged import offsets_of, word_places
from ..text.tokenising import tokenise
from ..version import VERSION

DECIDING_SHARE = 0.3
DECIDING_WORDS = 5

_REMEMBERED_RUNS = 200_000
"""spaCy stops at 10,000, which a novel fills in its first chapters; with more, it takes a third less time."""


class Located(NamedTuple):
    """A batch's analysis, with the place of each word in its own text. A phrase's first word spans all of it."""

    analysis: Analysis
    owners: NDArray[np.intp]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]


@dataclass
class Analyser:
    """Scores and explains strings, through the pipeline only where the method needs it."""

    nlp: Language
    component: EmotionComponent[Any]

    @property
    def pooling(self) -> Pooling:
        return self.component.method.pooling

    @property
    def abbreviations(self) -> Sequence[str]:
        return self.component.method.abbreviations

    def analyse(self, texts: Sequence[str]) -> Analysis:
        if not self.component.method.needs_docs:
            return self.component.method.texts(texts)
        return self.component.method.docs(list(self._docs(texts)))[0]

    def locate(self, texts: Sequence[str]) -> Located:
        """Slower than `analyse`, since it needs spaCy's tokens."""
        if isinstance(self.nlp.tokenizer, Tokenizer):
            self.nlp.tokenizer.max_cache_size = _REMEMBERED_RUNS
        analysis, tokens = self.component.method.docs(list(self._docs(texts)))
        starts, lengths = tokens.word_extents().T
        heads = np.flatnonzero(np.frombuffer(analysis.roles, np.uint8) != Role.JOINED)
        ends = starts + lengths
        ends[heads] = np.maximum.reduceat(ends, heads)
        return Located(analysis, owners_of(analysis), starts, ends)

    def explain(self, texts: Iterable[str]) -> Iterator[Explanation]:
        return (explain(doc, self.component.extension) for doc in self.component.pipe(self._docs(texts)))

    def deciding_words(self, analysis: Analysis) -> list[list[str]]:
        """For each text, the words that gave most to its label, strongest first. A neutral text has none."""
        found = dict(self.words_by_text(analysis))
        return [found.get(text, []) for text in range(len(analysis.starts))]

    def words_by_text(self, analysis: Analysis) -> Iterator[tuple[int, list[str]]]:
        """As `deciding_words`, for only the texts that have some, each with its place."""
        words = deciding(analysis)
        owners = analysis.starts.searchsorted(words, "right") - 1
        names = self.names.take(analysis.rows.take(words)).tolist()
        for i in np.flatnonzero(np.frombuffer(analysis.effects, np.uint8).take(words) == Effect.DENIAL).tolist():
            # "not happy" tells more than "not".
            if (denied := cue_of(analysis.cues, words[i])) is not None:
                names[i] += " " + self.names[analysis.rows[denied]]
        firsts = np.flatnonzero(np.diff(owners, prepend=-1))
        for text, (a, b) in zip(owners.take(firsts).tolist(), pairwise([*firsts.tolist(), len(names)]), strict=True):
            yield text, names[a:b] if b - a < 2 else list(dict.fromkeys(names[a:b]))[:DECIDING_WORDS]

    def provenance(self) -> dict[str, Any]:
        """What a reader needs in order to repeat a result."""
        component, meta = self.component, self.nlp.meta
        settings = {key: value for key, value in asdict(component.settings).items() if key != component.source_setting}
        if isinstance(component, Unsed) and component.settings.emotions is None:
            settings["emotions"] = list(self.pooling.labels) if component.tables.saved else DEFAULT_SET
        settings.pop("encoder", None)
        return {
            "version": f"spacy-unsed {VERSION}",
            "detector": "ontology_emotion" if component.has_tree else "unsed",
            **settings,
            "threshold": self.pooling.threshold,
            f"{component.source_setting} checksum": component.checksum,
            "pipeline": f"{meta['lang']}_{meta['name']} {meta['version']}"
            if component.method.needs_docs
            else f"blank {meta['lang']}",
        }

    @cached_property
    def names(self) -> NDArray[np.object_]:
        return np.array(self.component.method.words, dtype=object)

    def _docs(self, texts: Iterable[str]) -> Iterator[Doc]:
        docs = map(self.tokenise, texts)
        return self.nlp.pipe(docs, disable=[self.component.name]) if self.component.method.needs_docs else docs

    def tokenise(self, text: str) -> Doc:
        if self.component.method.needs_docs and len(text) > self.nlp.max_length:
            raise UnsedError(
                f"A text of {len(text):,} characters is too long to parse. Cut it up, as with --by sentence."
            )
        return tokenise(self.nlp, text)


def owners_of(analysis: Analysis) -> NDArray[np.intp]:
    """For each word, the place of its text in the batch."""
    return np.repeat(np.arange(len(analysis.starts)), np.diff(analysis.starts, append=len(analysis.rows)))


def deciding(analysis: Analysis) -> NDArray[np.intp]:
    """The places of the words that gave most to their text's label: text by text, strongest first."""
    winners, width = analysis.pooled.winners, analysis.vectors.shape[1]
    # Most texts are neutral, and their words are not looked at.
    texts = np.flatnonzero(winners < width)
    lengths = np.diff(analysis.starts, append=len(analysis.rows)).take(texts)
    firsts, words = offsets_of(lengths), word_places(analysis.starts.take(texts), lengths)
    given = analysis.vectors[words, winners.take(texts).repeat(lengths)]
    kept = np.flatnonzero(given > (DECIDING_SHARE * np.maximum.reduceat(given, firsts)).repeat(lengths))
    return np.asarray(words[kept[np.lexsort((-given[kept], firsts.searchsorted(kept, "right")))]])


def word_mask(analysis: Analysis) -> NDArray[np.bool_]:
    """Words, as against punctuation."""
    return _flagged(analysis.roles, IS_WORD)


def word_counts(analysis: Analysis) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """For each text, its words, and those of them that the detector knows."""
    known = _flagged(analysis.roles, IS_KNOWN) & (np.frombuffer(analysis.effects, np.uint8) != Effect.FOREIGN.value)
    words, known_words = (
        np.add.reduceat(mask, analysis.starts, dtype=np.int32) for mask in (word_mask(analysis), known)
    )
    return words, known_words


def _flagged(roles: bytes, flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
    # numpy's `take` would first widen every role to eight bytes.
    return np.frombuffer(bytearray(roles).translate(flags.tobytes()), np.bool_)
