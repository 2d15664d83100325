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
from ...text.codes import END, SPECIAL
from ..choosing import chosen_emotions, make_method, saving_settings, with_saved_settings
from ..learned import THRESHOLD, Learned
from ..protocol import text_starts
from .labels import checked_labels, emotions_to_fit
from .sample import Sample
from .weights import Problem, fit_weights

FOLDS = 5
LEAST_CORRECTION = 0.01
"""A word's own gain is stored only if its log has moved this far."""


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
        self.emotions, truth = emotions_to_fit(names, self._given, tables)
        self._tables, self._settings = tables, with_saved_settings(tables, settings, self.emotions)
        method = make_method(tables, replace(self._settings, context=True), self.emotions)
        assert isinstance(method, Learned)
        self._method, self._answers = method, method.pooling.answers
        self._has_neutral = bool((truth == len(self.emotions)).any())
        counts, lengths, rows, *evidence = map(np.concatenate, zip(*map(self._read, batches(texts, len)), strict=True))
        self._rows, places = np.unique(rows, return_inverse=True)
        self._problem = Problem(
            Sample(counts, lengths, places, *evidence),
            truth,
            method.shares,
            THRESHOLD / (1 - THRESHOLD) if self._has_neutral else 0.0,
            _directions(tables, self._rows),
            ~np.isin(self._rows, list(method.entries.overridden)),
        )
        self._all = np.arange(len(truth))

    @property
    def truth(self) -> list[str]:
        return [self._answers[place] for place in self._problem.truth]

    def tables(self) -> Tables:
        weights = fit_weights(self._problem, self._all)
        words = [self._method.words[row] for row in self._rows]
        moved = np.flatnonzero((np.abs(weights["words"]).max(axis=1) > LEAST_CORRECTION) & (self._rows >= len(SPECIAL)))
        head = Head(
            [words[i] for i in moved],
            weights["shares"],
            weights["bias"],
            weights["directions"],
            weights["words"][moved],
        )
        start = [emotion.label for emotion in self._given]
        description = {"rows": len(self._all), "method": self._settings.method, "start": start}
        # Where no row is neutral, no text is.
        settings = (
            self._settings if self._has_neutral else replace(self._settings, threshold=self._settings.threshold_or(0))
        )
        return saving_settings(self._tables.changed(head=Part(description, head.pack())), settings, self.emotions)

    def untrained(self) -> list[str]:
        """The answers before fitting."""
        gains = np.ones((len(self._rows), len(self.emotions)), dtype=np.float32)
        return self._decide(self._all, self._problem.shares, gains)

    def cross_validated(self) -> list[str]:
        """Each row's answer from a model that was fitted without it. Each fold has its share of every label."""
        order = np.lexsort((np.random.default_rng(0).random(len(self._all)), self._problem.truth))
        answers = np.empty(len(order), dtype=object)
        for fold in range(min(FOLDS, len(order))):
            held = order[fold::FOLDS]
            weights = fit_weights(self._problem, np.delete(self._all, held))
            gains = self._problem.gains(weights, np.arange(len(self._rows)))
            answers[held] = self._decide(held, weights["shares"], gains)
        return list(answers.tolist())

    def _decide(self, texts: NDArray[np.intp], shares: Floats, gains: Floats) -> list[str]:
        pieces = self._problem.sample.pieces(texts)
        raw = np.concatenate([piece.scored(shares, gains[piece.rows]).raw for _, piece in pieces])
        threshold = self._settings.threshold_or(THRESHOLD if self._has_neutral else 0)
        reached = replace(self._method.pooling, threshold=threshold).reaches(raw.max(axis=1) / (1 + raw.max(axis=1)))
        return [self._answers[place] for place in np.where(reached, raw.argmax(axis=1), -1)]

    def _read(self, texts: list[str]) -> tuple[NDArray[Any], ...]:
        """The fields of a `Sample`."""
        words, feelings, lookups = self._method.parts(texts)
        starts = text_starts(words.rows)
        # Each text keeps its END, so that none is empty.
        kept = feelings.any(axis=1) | lookups.any(axis=1) | (words.rows == END)
        lengths = text_lengths(np.frombuffer(words.roles, np.uint8), starts)
        return np.add.reduceat(kept, starts, dtype=np.intp), lengths, words.rows[kept], feelings[kept], lookups[kept]


def _directions(tables: Tables, rows: NDArray[np.intp]) -> Floats:
    """The unit vector of each row, or zeros if it has none."""
    assert tables.vectors
    directions = np.zeros((len(rows), tables.vectors.directions.shape[1]), dtype=np.float32)
    known = (rows >= len(SPECIAL)) & (rows < len(SPECIAL) + len(tables.vectors.words))
    directions[known] = unit(tables.vectors.directions[rows[known] - len(SPECIAL)].astype(np.float32))
    return directions
