"""The groups and the changes over time that stand out beyond chance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ....files.sheets.sheet import Row
from ..statistics import critical_value, log_likelihood
from .shares import Breakdown, Places

CHANCE = 0.05
"""Of any false finding in a whole report. Groups and changes each get half."""
LONGEST_SPELL = 30
"""Periods. A longer one is found as a change and a change back."""
MOST_CHANGES = 5
"""For one emotion of one trend."""
COLUMNS = [
    *("kind", "by", "group", "emotion", "first", "last", "texts", "count", "share"),
    *("other_texts", "other_count", "other_share", "g2"),
]


@dataclass(frozen=True)
class Trend:
    """The periods of one group, or of all the texts."""

    by: str
    group: str
    periods: Breakdown


@dataclass(frozen=True)
class Finding:
    """Some parts of a breakdown whose share of an emotion differs from that of the other parts `among` them."""

    breakdown: Breakdown
    emotion: int
    parts: range
    among: range
    g2: float
    trend: Trend | None = None

    @property
    def kind(self) -> str:
        """A step lasts to the end of the periods that it is judged among. A spell is over before that."""
        return "group" if not self.trend else "step" if self.parts.stop == self.among.stop else "spell"

    @property
    def by(self) -> str:
        return (self.trend or self.breakdown).by

    @property
    def group(self) -> str:
        return self.trend.group if self.trend else self.breakdown.names[self.parts[0]]

    @property
    def higher(self) -> bool:
        return self.g2 > 0

    @property
    def inside(self) -> tuple[int, int]:
        """The texts with the emotion, and all the texts."""
        return self._totals(self.parts)

    @property
    def outside(self) -> tuple[int, int]:
        (hits, size), (own_hits, own_size) = self._totals(self.among), self.inside
        return hits - own_hits, size - own_size

    @property
    def members(self) -> Places:
        return np.concatenate([self.breakdown.members_of(part) for part in self.parts])

    def row(self) -> Row:
        names, (hits, size), (other_hits, others) = self.breakdown.names, self.inside, self.outside
        span = [names[self.parts[0]], names[self.parts[-1]]] if self.trend else [None, None]
        numbers = [size, hits, round(hits / size, 4), others, other_hits, round(other_hits / others, 4)]
        label = self.breakdown.texts.answers[self.emotion]
        return [self.kind, self.by, self.group, label, *span, *numbers, round(abs(self.g2), 1)]

    def _totals(self, parts: range) -> tuple[int, int]:
        rows = slice(parts.start, parts.stop)
        return int(self.breakdown.counts[rows, self.emotion].sum()), int(self.breakdown.sizes[rows].sum())


class Findings:
    """Each comparison is a G-test with Yates's correction, and Bonferroni's for how many there are."""

    def __init__(self, groupings: Sequence[Breakdown], trends: Sequence[Trend], emotions: int) -> None:
        self.group_comparisons = emotions * sum(len(groups.names) for groups in groupings)
        self.time_comparisons = emotions * sum(len(_spans(np.count_nonzero(t.periods.sizes))[0]) for t in trends)
        group_bar, time_bar = (critical_value(CHANCE / 2, n) for n in (self.group_comparisons, self.time_comparisons))
        groups = [finding for groups in groupings for finding in _unusual_groups(groups, group_bar)]
        changes = [finding for t in trends for emotion in range(emotions) for finding in _changes(t, emotion, time_bar)]
        self.groups = sorted(groups, key=lambda finding: -abs(finding.g2))
        self.changes = sorted(changes, key=lambda finding: -abs(finding.g2))

    def within(self, breakdown: Breakdown) -> list[Finding]:
        return [finding for finding in (*self.groups, *self.changes) if finding.breakdown is breakdown]

    def rows(self) -> Iterator[Row]:
        return (finding.row() for finding in (*self.groups, *self.changes))


def _unusual_groups(groups: Breakdown, bar: float) -> Iterator[Finding]:
    counts, sizes = groups.counts[:, :-1], groups.sizes[:, None]
    g2 = log_likelihood(counts, sizes, counts.sum(axis=0), sizes.sum()) / groups.texts.design_effects[:-1]
    for part, emotion in np.argwhere(abs(g2) >= bar).tolist():
        yield Finding(groups, emotion, range(part, part + 1), range(len(sizes)), float(g2[part, emotion]))


def _changes(trend: Trend, emotion: int, bar: float) -> list[Finding]:
    """Binary segmentation: the run of periods that differs most from the rest, then the same within each piece."""
    periods, found = trend.periods, list[Finding]()
    pieces = [np.flatnonzero(periods.sizes)]
    while pieces and len(found) < MOST_CHANGES:
        if len(filled := pieces.pop(0)) < 2:
            continue
        hits, sizes = (np.append(0, values[filled].cumsum()) for values in (periods.counts[:, emotion], periods.sizes))
        starts, stops = _spans(len(filled))
        g2 = log_likelihood(hits[stops] - hits[starts], sizes[stops] - sizes[starts], hits[-1], sizes[-1])
        g2 /= periods.texts.design_effects[emotion]
        if abs(g2[best := abs(g2).argmax()]) >= bar:
            start, stop = starts[best], stops[best]
            parts, among = (range(run[0], run[-1] + 1) for run in (filled[start:stop], filled))
            found.append(Finding(periods, emotion, parts, among, float(g2[best]), trend))
            pieces += np.split(filled, [start, stop])
    return found


@lru_cache(maxsize=8)
def _spans(periods: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The start and stop of each run to try: from any later period to the end, and each short one in between."""
    starts, lengths = np.meshgrid(np.arange(1, periods), np.arange(1, LONGEST_SPELL + 1))
    inner, steps = starts + lengths < periods, np.arange(1, periods)
    return np.append(steps, starts[inner]), np.append(np.full(len(steps), periods), (starts + lengths)[inner])
