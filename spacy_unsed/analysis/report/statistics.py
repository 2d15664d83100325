"""Intervals and tests for shares. Each function takes numbers or arrays of them."""

from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray

Reals = NDArray[np.float64]

Z_95 = 1.96


def wilson(hits: ArrayLike, totals: ArrayLike, z: float = Z_95) -> tuple[Reals, Reals]:
    """The score interval, which stays within 0..1 for small groups. That of an empty group is NaN."""
    hits, totals = np.asarray(hits, float), np.where(totals, totals, np.nan)
    centre, scale = hits + z**2 / 2, totals + z**2
    margin = z * np.sqrt(hits * (totals - hits) / totals + z**2 / 4)
    return np.maximum(0, (centre - margin) / scale), np.minimum(1, (centre + margin) / scale)


def design_effect(hits: ArrayLike, sizes: ArrayLike) -> float:
    """How many times more a share varies between clusters than if their members were independent; at least 1.

    Counts divided by it can be treated as independent (Kish's effective sample size).
    """
    hits, sizes = np.asarray(hits, float), np.asarray(sizes, float)
    share, clusters = hits.sum() / sizes.sum(), len(sizes)
    if clusters < 2 or share in (0, 1):
        return 1.0
    observed = ((hits - share * sizes) ** 2).sum() * clusters / (clusters - 1)
    return max(1.0, float(observed / (sizes.sum() * share * (1 - share))))


def log_likelihood(hits: ArrayLike, size: ArrayLike, all_hits: ArrayLike, total: ArrayLike) -> Reals:
    """G² for `hits` of `size` against the rest of a whole. It is negative where the part has the lower share.

    It has Yates's correction for continuity, without which small counts would pass too easily.
    """
    hits, size, all_hits, total = (np.asarray(value, float) for value in (hits, size, all_hits, total))
    expected = size * all_hits / total
    excess = np.sign(hits - expected) * np.maximum(0, np.abs(hits - expected) - 0.5)
    cells = (
        (expected, excess),
        (size - expected, -excess),
        (all_hits - expected, -excess),
        (total - size - all_hits + expected, excess),
    )
    tiny = 1e-9
    halves = sum((e + d) * np.log(np.maximum(e + d, tiny) / np.maximum(e, tiny)) for e, d in cells)
    return np.asarray(2 * np.sign(excess) * np.abs(halves))


def critical_value(chance: float, comparisons: int) -> float:
    """The G² that any of so many comparisons reaches by luck with at most this `chance` (Bonferroni)."""
    return NormalDist().inv_cdf(chance / max(1, comparisons) / 2) ** 2
