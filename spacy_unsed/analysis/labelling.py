"""Labelling the rows of a table, in batches, and keeping count of what was found."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np

from ..files.sheets.sheet import Row, cell_text
from ..language.emotions import NEUTRAL
from ..methods.other_languages import LANG_OPTION, advice, other_languages
from ..methods.protocol import Analysis, valences
from ..text.batching import batches
from .analyser import Analyser, word_counts

FEW_KNOWN = 0.6
FEW_KNOWN_TO_ONTOLOGY = 0.1
"""An ontology knows only its own words and the cues."""


class Batch(NamedTuple):
    """Some rows of a table, with their results."""

    rows: list[Row]
    texts: list[str]
    labels: list[str | None]
    """None for a blank text."""
    analysis: Analysis
    known_shares: list[float]


@dataclass
class Labeller:
    """Labels rows, and keeps the totals that the closing remarks give."""

    analyser: Analyser
    labels: Counter[str | None] = field(default_factory=Counter)
    words: int = 0
    known: int = 0
    languages: Counter[str] = field(default_factory=Counter)
    """The texts that seem to be in each other language."""

    def batches(self, rows: Iterable[Row], column: int) -> Iterator[Batch]:
        for batch in batches(rows, lambda row: len(str(row[column]))):
            texts = [cell if type(cell := row[column]) is str else cell_text(cell) for row in batch]
            analysis = self.analyser.analyse(texts)
            yield self.tally(batch, texts, analysis)

    def tally(self, rows: list[Row], texts: list[str], analysis: Analysis) -> Batch:
        words, known = word_counts(analysis)
        labels = np.array(self.analyser.pooling.answers, dtype=object).take(analysis.pooled.winners).tolist()
        for i in np.flatnonzero(words == 0).tolist():
            labels[i] = labels[i] if texts[i].strip() else None
        self.labels.update(labels)
        self.languages += other_languages(analysis, texts.__getitem__, self.analyser.component.lang)
        self.words += int(words.sum())
        self.known += int(known.sum())
        return Batch(rows, texts, labels, analysis, (known / np.maximum(words, 1)).round(2).tolist())

    def new_columns(self, taken: Sequence[str]) -> list[str]:
        """Names for the results that none of the user's columns has."""
        stem = self.analyser.component.extension
        extras = ("words", "known") if self.analyser.component.has_tree else ("words", "known", "valence")
        scores = [f"{label}_score" if label in extras else label for label in self.analyser.pooling.labels]
        prefixes = chain((stem, f"unsed_{stem}"), (f"unsed_{stem}_{n}" for n in count(2)))
        choices = ([prefix, *(f"{prefix}_{name}" for name in (*scores, *extras))] for prefix in prefixes)
        used = {name.strip().casefold() for name in taken}
        return next(names for names in choices if used.isdisjoint(map(str.casefold, names)))

    def labelled_rows(self, rows: Iterable[Row], column: int) -> Iterator[Row]:
        blank = [None] * len(self.new_columns(()))
        for batch in self.batches(rows, column):
            scores = self.analyser.pooling.rounded(batch.analysis.pooled.scores)
            extras: list[list[Any]] = [
                list(map(", ".join, self.analyser.deciding_words(batch.analysis))),
                batch.known_shares,
            ]
            if (pleasantness := valences(batch.analysis)) is not None:
                extras.append((pleasantness.astype(float).round(3) + 0.0).tolist())
            for row, label, own_scores, *rest in zip(batch.rows, batch.labels, scores, *extras, strict=True):
                yield [*row, label, *own_scores, *rest] if label else row + blank

    @property
    def labelled(self) -> int:
        return self.labels.total() - self.labels[None]

    def remarks(self) -> Iterator[str]:
        if shares := ", ".join(f"{label} {n / self.labelled:.1%}" for label, n in self.labels.most_common() if label):
            yield f"Labels: {shares}."
        yield from self.doubts()

    def doubts(self) -> Iterator[str]:
        texts, share = self.labelled, self.known / max(1, self.words)
        if self.languages:
            yield advice(self.languages, self.analyser.component.lang, LANG_OPTION)
        elif texts and share < (FEW_KNOWN_TO_ONTOLOGY if self.analyser.component.has_tree else FEW_KNOWN):
            yield f"Few of the words are known ({share:.0%}). Is this another language, or the wrong column?"
        elif texts > 2 and self.labels[NEUTRAL] == texts and self.words <= 2 * texts:
            yield "The texts have few words, and none is known to carry an emotion. Is this the wrong column?"
