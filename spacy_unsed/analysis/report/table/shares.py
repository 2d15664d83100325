"""How the labels of a table are distributed: overall, by group and by period."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ....errors import UnsedError
from ....files.sheets.sheet import Row
from ..choices import BY_NAME, BY_SIZE
from ..statistics import Reals, wilson
from .groups import natural_order
from .periods import Calendar
from .texts import Texts

ALL = "all"

Places = NDArray[np.intp]


@dataclass(eq=False)
class Breakdown:
    """Some of a table's texts, divided into parts such as groups or periods. Its arrays have a row for each part."""

    texts: Texts
    by: str
    names: list[str]
    members: Places
    """The places of its texts."""
    parts: Places
    """The part that each of those is in."""

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        width = len(self.texts.answers)
        cells = self.parts * width + self.texts.winners[self.members]
        return np.bincount(cells, minlength=len(self.names) * width).reshape(-1, width)

    @cached_property
    def sizes(self) -> NDArray[np.intp]:
        return np.bincount(self.parts, minlength=len(self.names))

    @cached_property
    def shares(self) -> Reals:
        """NaN for an empty part."""
        return np.asarray(self.counts / np.where(self.sizes, self.sizes, np.nan)[:, None])

    @cached_property
    def intervals(self) -> tuple[Reals, Reals]:
        effects = self.texts.design_effects
        return wilson(self.counts / effects, self.sizes[:, None] / effects)

    def largest(self, most: int, first: Sequence[int] = ()) -> list[int]:
        """In their own order. Up to half of the room goes to the parts that come `first`, however small."""
        kept = list(dict.fromkeys(first))[: (most + 1) // 2]
        by_size = np.argsort(-self.sizes, kind="stable")[:most].tolist()
        return sorted(list(dict.fromkeys(kept + by_size))[:most])

    def members_of(self, part: int) -> Places:
        ordered, ends = self._by_part
        return ordered[ends[part] - self.sizes[part] : ends[part]]

    def rows(self, part: int) -> Iterator[Row]:
        """For each label: the part's texts, the label, its count, its share and that share's interval."""
        size, numbers = int(self.sizes[part]), (values[part].tolist() for values in (self.shares, *self.intervals))
        for label, count, *shares in zip(self.texts.answers, self.counts[part].tolist(), *numbers, strict=True):
            yield [size, label, count, *(round(share, 4) if size else None for share in shares)]

    def reordered(self, order: list[int] | Places) -> "Breakdown":
        names = [self.names[part] for part in order]
        return Breakdown(self.texts, self.by, names, self.members, np.argsort(order)[self.parts])

    @cached_property
    def _by_part(self) -> tuple[Places, Places]:
        return self.members[self.parts.argsort(kind="stable")], self.sizes.cumsum()


def overall(texts: Texts) -> Breakdown:
    return Breakdown(texts, ALL, [ALL], np.arange(len(texts)), np.zeros(len(texts), dtype=np.intp))


def by_groups(texts: Texts, sort: str) -> list[Breakdown]:
    """By each column alone, and then by all of them together."""
    everything, alone = np.arange(len(texts)), []
    for by, groups in texts.groups.items():
        found = Breakdown(texts, by, groups.names, everything, texts.in_groups[by].astype(np.intp))
        alone.append(found.reordered(natural_order(found.names)))
    together = alone[0] if alone else None
    for other in alone[1:]:
        assert together
        pairs, parts = np.unique(together.parts * len(other.names) + other.parts, return_inverse=True)
        names = [
            f"{together.names[n // len(other.names)]} / {other.names[n % len(other.names)]}" for n in pairs.tolist()
        ]
        together = Breakdown(texts, f"{together.by} / {other.by}", names, everything, parts)
    return [_sorted(found, sort) for found in (*alone, *([together] if together and alone[1:] else []))]


def by_period(texts: Texts, calendar: Calendar, members: Places) -> Breakdown:
    """Of the `members` that have a date."""
    dated = members[calendar.places[members] >= 0]
    return Breakdown(
        texts, f"{calendar.period} of {texts.columns.date_name}", calendar.names, dated, calendar.places[dated]
    )


def require_order(sort: str, answers: tuple[str, ...]) -> None:
    if sort not in (BY_NAME, BY_SIZE, *answers):
        raise UnsedError(f"Groups are sorted by {BY_NAME}, {BY_SIZE} or a label ({', '.join(answers)}), not {sort!r}.")


def _sorted(groups: Breakdown, sort: str) -> Breakdown:
    if sort == BY_NAME:
        return groups
    values = groups.sizes if sort == BY_SIZE else groups.shares[:, groups.texts.answers.index(sort)]
    return groups.reordered(np.argsort(-values, kind="stable"))
