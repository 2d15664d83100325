"""Labelling the rows of a table, in batches, and keeping count of what was found."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, islice, tee
from operator import itemgetter, length_hint
from typing import NamedTuple

import numpy as np

from ..files.sheets.blocks import Block, Figures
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
    known_shares: Figures


class Labelled(NamedTuple):
    """The new columns for some texts, and what those add to a `Labeller`'s totals. It can come from another process."""

    columns: Block
    labels: Counter[str | None]
    words: int
    known: int
    languages: Counter[str]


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
        for batch, texts in _with_texts(rows, column):
            yield self.tally(batch, texts, self.analyser.analyse(texts))

    def tally(self, rows: list[Row], texts: list[str], analysis: Analysis) -> Batch:
        words, known = word_counts(analysis)
        labels = np.array(self.analyser.pooling.answers, dtype=object).take(analysis.pooled.winners).tolist()
        for i in np.flatnonzero(words == 0).tolist():
            labels[i] = labels[i] if texts[i].strip() else None
        self.labels.update(labels)
        self.languages += other_languages(analysis, texts.__getitem__, self.analyser.component.lang)
        self.words += int(words.sum())
        self.known += int(known.sum())
        return Batch(rows, texts, labels, analysis, (known / np.maximum(words, 1)).round(2))

    def new_columns(self, taken: Sequence[str]) -> list[str]:
        """Names for the results that none of the user's columns has."""
        stem = self.analyser.component.extension
        extras = ("words", "known") if self.analyser.component.has_tree else ("words", "known", "valence")
        scores = [f"{label}_score" if label in extras else label for label in self.analyser.pooling.labels]
        prefixes = chain((stem, f"unsed_{stem}"), (f"unsed_{stem}_{n}" for n in count(2)))
        choices = ([prefix, *(f"{prefix}_{name}" for name in (*scores, *extras))] for prefix in prefixes)
        used = {name.strip().casefold() for name in taken}
        return next(names for names in choices if used.isdisjoint(map(str.casefold, names)))

    def labelled_blocks(
        self, rows: Iterable[Row], column: int, label_all: Callable[[Iterable[list[str]]], Iterable[Labelled]]
    ) -> Iterator[Block]:
        """The rows with their `new_columns`. `label_all` gives `label_texts` of each batch, and may read ahead."""
        waiting: deque[list[Row]] = deque()

        def handed_out() -> Iterator[list[str]]:
            for batch, texts in _with_texts(rows, column):
                waiting.append(batch)
                yield texts

        for labelled in label_all(handed_out()):
            self.labels += labelled.labels
            self.words += labelled.words
            self.known += labelled.known
            self.languages += labelled.languages
            yield [*zip(*waiting.popleft(), strict=True), *labelled.columns]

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


def label_texts(analyser: Analyser, texts: list[str]) -> Labelled:
    totals, analysis = Labeller(analyser), analyser.analyse(texts)
    batch = totals.tally([], texts, analysis)
    scores = analysis.pooled.scores.T.astype(float, order="C").round(analyser.pooling.places)
    words: list[str | None] = [""] * len(texts)
    for place, names in analyser.words_by_text(analysis):
        words[place] = ", ".join(names)
    extras = [batch.known_shares]
    if (pleasantness := valences(analysis)) is not None:
        # Adding zero turns -0.0 into 0.0.
        extras.append(pleasantness.astype(float).round(3) + 0.0)
    if totals.labels[None]:
        blank = [place for place, label in enumerate(batch.labels) if label is None]
        for figures in (*scores, *extras):
            figures[blank] = np.nan
        for place in blank:
            words[place] = None
    return Labelled(
        [batch.labels, *scores, words, *extras], totals.labels, totals.words, totals.known, totals.languages
    )


def _with_texts(rows: Iterable[Row], column: int) -> Iterator[tuple[list[Row], list[str]]]:
    rows, ahead = tee(rows)
    for cells in batches(map(itemgetter(column), ahead), length_hint):
        texts = cells if set(map(type, cells)) == {str} else [c if type(c) is str else cell_text(c) for c in cells]
        yield list(islice(rows, len(texts))), texts
