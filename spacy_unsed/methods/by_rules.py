"""The default method where the tables have no network: affinity to the seeds, weighted by the rules of context."""

from collections.abc import Sequence

import numpy as np

from ..language.emotions import Emotion
from ..scoring.pooling import Pooling, sides_of
from ..settings import Settings
from ..tables.folder import Tables
from .entries import Entries
from .lookup import Lookup

THRESHOLD = 0.25
RUNNER_UP = 0.7
"""By affinity alone, every word has some of every emotion, and "sad" has half as much anger as sadness."""
SEED_STRENGTH, SEED_LEAD = 0.6, 1.2
OVERRIDE_STRENGTH = 2.0


def rules_method(tables: Tables, settings: Settings, emotions: Sequence[Emotion]) -> Lookup:
    entries = Entries(tables, settings, emotions)
    affinity, labels = entries.affinity, entries.labels
    known = affinity.matrix(emotions).T
    rows, columns = np.array(entries.seed_cells(), np.intp).reshape(-1, 2).T
    values = entries.with_cues(
        np.column_stack((known, affinity.valence * affinity.lengths, affinity.charges(emotions, known)))
    )
    matrix, valences, charges = values[:, :-2], values[:, -2], values[:, -1]
    matrix[rows, columns] = np.maximum(SEED_STRENGTH, SEED_LEAD * matrix[rows].max(axis=1))
    sides = {emotion.label: affinity.side(emotion) for emotion in emotions}
    for row, label in entries.overridden.items():
        matrix[row] = [OVERRIDE_STRENGTH if label == other else 0 for other in labels]
        valences[row] = OVERRIDE_STRENGTH * sides.get(label, 0)
    reader = entries.reader(entries.roles_by_charge(charges), sides)
    pooling = Pooling(labels, settings.threshold_or(THRESHOLD), "peak", 0 if tables.literal else RUNNER_UP)
    return Lookup(reader, np.hstack((matrix, sides_of(valences))), pooling)
