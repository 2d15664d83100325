"""Values by word that the network does not supply: those by affinity to the seeds, and a fitted model's gains."""

import numpy as np

from ..scoring.pooling import Floats
from ..tables.head import MOST_GAIN, Head
from ..tables.vectors import cosines
from ..text.codes import SPECIAL, UNKNOWN
from .affinity import name_rows
from .entries import Entries
from .word_roles import Roles

SIDES = 2
"""After the labels, each table has a column for pleasant and one for unpleasant evidence."""
LOOKUP_ODDS = 20.0
"""A word's affinity, squared and times this, is on the scale of the network's evidence."""


def unlearned_values(entries: Entries, claims: Floats, most: float) -> tuple[Floats, Roles]:
    """Evidence for the user's own labels and for the words of further layers, and roles for those words.

    `claims` tells how fully each label stands for a feeling that the network knows.
    """
    emotions = entries.emotions
    own = np.array([bool(emotion.seeds) and not emotion.bundled for emotion in emotions])
    first_new = name_rows(entries.tables).stop
    if not own.any() and first_new == len(entries.lexicon.stems):
        matrix = np.zeros((len(entries.lexicon), len(emotions) + SIDES), dtype=np.float32)
        return matrix, entries.roles_by_charge(matrix[:, 0])
    known = entries.affinity.matrix(emotions).T
    charges = entries.affinity.charges(emotions, known)
    charges[:first_new] = 0
    known[:first_new] *= np.where(own, np.sqrt(1 - claims), 0)
    values = entries.with_cues(np.column_stack((known, charges)))
    matrix = np.column_stack((values, -values[:, -1])).clip(min=0)
    return np.minimum(LOOKUP_ODDS * matrix**2, most, dtype=np.float32), entries.roles_by_charge(values[:, -1])


def word_gains(head: Head, entries: Entries) -> Floats:
    """What each word's evidence is multiplied by. Overrides, and the evidence for valence, stay as they are."""
    vectors, lexicon = entries.tables.vectors, entries.lexicon
    assert vectors
    logs = np.tile(head.bias, (len(lexicon), 1))
    logs[len(SPECIAL) :][: len(vectors.words)] += cosines(vectors.directions, head.directions.T).T
    logs[[lexicon.rows.get(word, UNKNOWN) for word in head.words]] += head.corrections
    logs[list(entries.overridden)] = 0
    return np.asarray(np.exp(np.pad(logs.clip(-MOST_GAIN, MOST_GAIN), ((0, 0), (0, SIDES)))))
