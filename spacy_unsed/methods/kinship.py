"""Which of the network's feelings count for which of the user's labels."""

from collections.abc import Callable, Sequence

import numpy as np

from ..language.emotions import Catalogue, Emotion
from ..scoring.pooling import Floats
from .affinity import Affinity

NARROWER, NEARBY = 0.5, 0.3
"""The part of a feeling's evidence that goes to a label which takes it in, and to one that is only near it."""
BALANCE, TYPICAL_MASS = 0.15, 0.05
APART, SYNONYM = 0.6, 0.8
"""Cosines between a user's seeds and a feeling's: below the one it has none of that feeling, above the other all."""


def feeling_shares(
    feelings: Sequence[str], emotions: Sequence[Emotion], catalogue: Catalogue, affinity: Callable[[], Affinity]
) -> Floats:
    """A row for each feeling and a column for each emotion."""
    claims = np.array([[e.bundled and e.label.lower() == feeling for e in emotions] for feeling in feelings], "f")
    if own := [column for column, emotion in enumerate(emotions) if not emotion.bundled]:
        cosines = affinity().between([catalogue.seeds[f] for f in feelings], [emotions[i].seeds for i in own])
        claims[:, own] = np.clip((cosines - APART) / (SYNONYM - APART), 0, 1)
        # A feeling goes to the labels that are nearest to it, and a label takes directly only its nearest feeling.
        claims[:, own] *= np.where(cosines == cosines.max(axis=0), 1, NARROWER)
        claims[claims < claims.max(axis=1, keepdims=True)] = 0
    claimed, shares = dict(zip(feelings, claims, strict=True)), claims.copy()
    for feeling, row in zip(feelings, shares, strict=True):
        weight = NARROWER
        for kin in catalogue.kin[feeling]:
            if kin == "~":
                weight = NEARBY
            elif claimed[kin].any():
                if weight * claimed[kin].max() > row.max():
                    row[:] = weight * claimed[kin]
                break
    return shares


def balanced(shares: Floats, priors: Floats) -> Floats:
    """A label that takes in many common feelings would otherwise swallow a rare one, as joy does pride."""
    masses = np.maximum(priors @ shares, priors.min())
    return np.asarray(shares * (masses / TYPICAL_MASS) ** -BALANCE, dtype=np.float32)
