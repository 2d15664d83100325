"""From labelled texts to fitted tables, and to an estimate of what fitting gains."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import UnsedError
from ...scoring.pooling import Floats, text_lengths
from ...settings import Settings
from ...tables.folder import Part, Tables
from ...tables.head import Head
from ...tables.vectors import unit
from ...text.batching import batches
from ...text.lexicon import END, SPECIAL
from ..choosing import chosen_emotions, make_method, saving_settings, with_saved_settings
from ..learned import THRESHOLD, Learned
from ..protocol import text_starts
from .labels import checked_labels, emotions_to_fit
from .weights import Sample, Weights, fit_weights, fitted_values, pooled_sums, raw_scores, word_gains_of

FOLDS = 5


class Fitter:
    """Reads the texts once with the untrained model, and can then fit any part of them."""

    def __init__(self, tables: Tables, settings: Settings, texts: Sequence[Any], labels: Sequence[Any]) -> None:
        names = checked_labels(texts, labels)
        if not tables.network or settings.method == "paper" or settings.syntax:
            raise UnsedError(
                "Only tables with a network can be fitted, such as the bundled ones or any that extend them, and not "
                "with the paper's method or `syntax`."
            )
        unnamed = settings.emotions is None and not tables.saved
        self._given = [] if unnamed else chosen_emotions(tables, settings)
        if tables.head:
            # The labels and the cut that an earlier fit brought go with it.
            self._given = [emotion for emotion in self._given if emotion.label in tables.manifest["head"]["start"]]
            tables = tables.changed(head=None, settings={**tables.saved, "threshold": None})
        self.emotions, self._truth = emotions_to_fit(names, self._given, tables)
        self._tables, self._settings = tables, with_saved_settings(tables, settings, self.emotions)
        method = make_method(tables, replace(self._settings, context=True), self.emotions)
        assert isinstance(method, Learned)
        self._method, self._answers = method, method.pooling.answers
        self._has_neutral = bool((self._truth == len(self.emotions)).any())
        self._cut = THRESHOLD / (1 - THRESHOLD) if self._has_neutral else 0.0
        sample = Sample(*map(np.concatenate, zip(*map(self._sample, batches(texts, len)), strict=True)))
        self._rows, places = np.unique(sample.rows, return_inverse=True)
        self._sample_of_all = sample._replace(rows=places)
        assert tables.vectors
        self._directions = np.zeros((len(self._rows), tables.vectors.directions.shape[1]), dtype=np.float32)
        known = (self._rows >= len(SPECIAL)) & (self._rows < len(SPECIAL) + len(tables.vectors.words))
        self._directions[known] = unit(tables.vectors.directions[self._rows[known] - len(SPECIAL)].astype(np.float32))

    @property
    def truth(self) -> list[str]:
        return [self._answers[place] for place in self._truth]

    def tables(self) -> Tables:
        weights = self._fit(np.arange(len(self._truth)))
        words = [self._method.words[row] for row in self._rows]
        moved = np.flatnonzero((np.abs(weights["words"]).max(axis=1) > 0.01) & (self._rows >= len(SPECIAL)))
        head = Head(
            [words[i] for i in moved],
            weights["shares"],
            weights["bias"],
            weights["directions"],
            weights["words"][moved],
        )
        start = [emotion.label for emotion in self._given]
        description = {"rows": len(self._truth), "method": self._settings.method, "start": start}
        # Where no row is neutral, no text is.
        settings = (
            self._settings if self._has_neutral else replace(self._settings, threshold=self._settings.threshold_or(0))
        )
        return saving_settings(self._tables.changed(head=Part(description, head.pack())), settings, self.emotions)

    def untrained(self) -> list[str]:
        """The answers before fitting."""
        sample = self._sample_of_all
        return self._decide(sample, sample.feelings @ self._method.shares + sample.lookups)

    def cross_validated(self) -> list[str]:
        """Each row's answer from a model that was fitted without it. Each fold has its share of every label."""
        order = np.lexsort((np.random.default_rng(0).random(len(self._truth)), self._truth))
        answers = np.empty(len(order), dtype=object)
        for fold in range(min(FOLDS, len(order))):
            held = order[fold::FOLDS]
            weights, sample = self._fit(np.setdiff1d(order, held)), self._sample_of_all.of(held)
            answers[held] = self._decide(
                sample, fitted_values(sample, weights["shares"], word_gains_of(weights, self._directions, sample))
            )
        return list(answers.tolist())

    def _fit(self, texts: NDArray[np.intp]) -> Weights:
        sample = self._sample_of_all.of(texts)
        return fit_weights(sample, self._truth[texts], self._method.shares, self._directions, self._cut)

    def _decide(self, sample: "Sample", values: Floats) -> list[str]:
        sums, peaks, _ = pooled_sums(sample, values)
        raw = raw_scores(sample, sums, peaks)
        threshold = self._settings.threshold_or(THRESHOLD if self._has_neutral else 0)
        reached = replace(self._method.pooling, threshold=threshold).reaches(raw.max(axis=1) / (1 + raw.max(axis=1)))
        return [self._answers[place] for place in np.where(reached, raw.argmax(axis=1), -1)]

    def _sample(self, texts: list[str]) -> "Sample":
        words, feelings, lookups = self._method.parts(texts)
        starts = text_starts(words.rows)
        # Each text keeps its END, so that none is empty.
        kept = feelings.any(axis=1) | lookups.any(axis=1) | (words.rows == END)
        adjustable = ~np.isin(words.rows[kept], list(self._method.entries.overridden))
        lengths = text_lengths(np.frombuffer(words.roles, np.uint8), starts)
        counts = np.add.reduceat(kept, starts, dtype=np.intp)
        return Sample(counts, lengths, words.rows[kept], feelings[kept], lookups[kept], adjustable)
