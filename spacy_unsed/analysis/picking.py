"""Which rows of an unlabelled table would teach a fit the most."""

import heapq
import itertools
import random
from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter
from zlib import crc32

import numpy as np

from ..files.sheets.sheet import Row
from .labelling import Labeller

CANDIDATES = 3
"""Each answer's rows are the least certain third of a random sample. The very least certain are mostly noise."""


def rows_to_label(labeller: Labeller, rows: Iterable[Row], column: int, count: int) -> list[tuple[int, Row, str]]:
    """Rows with their numbers and answers, shuffled: as many for each answer as can be, and no text twice."""
    pooling = labeller.analyser.pooling
    # A text's place in the sample is its hash, so copies of it meet there and memory stays small.
    samples: defaultdict[str, dict[int, tuple[float, int, Row]]] = defaultdict(dict)
    numbers = itertools.count(1)
    for batch in labeller.batches(rows, column):
        scores = np.pad(batch.analysis.pooled.scores, ((0, 0), (0, 1)), constant_values=pooling.threshold)
        second, best = np.sort(scores, axis=1)[:, -2:].T
        doubts = (second / np.maximum(best, 1e-30)).tolist()
        for row, text, label, doubt, number in zip(
            batch.rows, batch.texts, batch.labels, doubts, numbers, strict=False
        ):
            if label:
                key = crc32(" ".join(text.casefold().split()).encode(errors="replace"))
                samples[label].setdefault(key, (doubt, number, row))
        for label, sample in samples.items():
            samples[label] = {key: sample[key] for key in heapq.nsmallest(CANDIDATES * count, sample)}
    picked: list[tuple[int, Row, str]] = []
    for done, (label, sample) in enumerate(sorted(samples.items(), key=lambda item: (len(item[1]), item[0]))):
        share = (count - len(picked)) // (len(samples) - done)
        candidates = list(sample.values())[: CANDIDATES * share]
        picked += [(number, row, label) for _, number, row in heapq.nlargest(share, candidates, key=itemgetter(0))]
    random.Random(0).shuffle(picked)
    return picked
