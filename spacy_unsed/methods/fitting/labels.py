"""The user's labels, checked, as the emotions of the model to be fitted."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from ...errors import UnsedError
from ...language.emotions import MAX_EMOTIONS, NEUTRAL, Emotion, resolve_emotions
from ...tables.folder import Tables
from ..affinity import Affinity
from ..entries import lexicon_of
from ..kinship import APART

FEWEST_ROWS = 3
"""For a label that the untrained model lacks. One with fewer is more often a slip than a label."""


def checked_labels(texts: Sequence[object], labels: Sequence[object]) -> list[str]:
    if len(texts) != len(labels):
        raise UnsedError(f"There are {len(texts):,} texts and {len(labels):,} labels. Give one label for each text.")
    if not texts:
        raise UnsedError("There are no labelled rows to learn from.")
    for what, cells, kinds in (("text", texts, str), ("label", labels, str | Integral)):
        if wrong := [i for i, cell in enumerate(cells) if not isinstance(cell, kinds) or not str(cell).strip()]:
            raise UnsedError(
                f"{len(wrong):,} of the rows have a missing or unusable {what}, first {cells[wrong[0]]!r:.40} at "
                f"position {wrong[0]:,}. Leave those rows out"
                + (', or label them "neutral".' if what == "label" else ".")
            )
    return [str(label).strip() for label in labels]


def emotions_to_fit(
    labels: Sequence[str], given: Sequence[Emotion], tables: Tables
) -> tuple[list[Emotion], NDArray[np.intp]]:
    """The given emotions and any others among the labels, and each label's place in them, with neutral last."""
    counts = Counter(label.casefold() for label in labels)
    if len(counts) < 2:
        raise UnsedError(f'Every row has the label {labels[0]!r}. Add rows with another, such as "neutral".')
    emotions = {emotion.label.casefold(): emotion for emotion in given}
    new = {label.casefold(): label for label in reversed(labels) if label.casefold() not in (*emotions, NEUTRAL)}
    if len(emotions) + len(new) > MAX_EMOTIONS:
        raise UnsedError(
            f"There are {len(counts):,} different labels, and the limit is {MAX_EMOTIONS}. Is it the right column?"
        )
    affinity = cache(lambda: Affinity(tables, lexicon_of(tables)))
    for key, label in sorted(new.items()):
        [emotion] = resolve_emotions([label], tables.catalogue)
        if not emotion.bundled:
            if counts[key] < FEWEST_ROWS:
                raise UnsedError(
                    f"The label {label!r} has {counts[key]} of the {FEWEST_ROWS} rows that a new label needs at least. "
                    "Check its spelling, label more rows, or merge it with another."
                )
            # "angry" is a good seed for itself, but "other" or "billing" is only a name.
            if (
                not affinity().knows(label)
                or affinity().between(list(tables.catalogue.seeds.values()), [[label]]).max() < APART
            ):
                emotion = Emotion(label, (), False)
        emotions[key] = emotion
    places = {key: place for place, key in enumerate((*emotions, NEUTRAL))}
    return list(emotions.values()), np.array([places[label.casefold()] for label in labels])
