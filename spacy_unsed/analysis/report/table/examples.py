"""The example rows behind each share of a page, as many as its size allows."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from ....files.books import Stretch
from ...analyser import Analyser
from ..drawing import shown
from ..quotes import quotes
from .shares import Breakdown, Places
from .texts import Texts

MOST_EXAMPLES = 5

_EXAMPLE = Markup("<blockquote>{}<cite>{}</cite></blockquote>")


class Source(NamedTuple):
    """A row to quote; for a topic, one of its sentences and the topic's place in that."""

    place: int
    sentence: str | None = None
    topic: Stretch | None = None


class Examples:
    """Gathers what a page would like to quote, and then quotes it, until the page is full."""

    def __init__(self, texts: Texts, analyser: Analyser) -> None:
        self._texts, self._analyser = texts, analyser
        self._wishes: list[tuple[Sequence[Source], list[Markup]]] = []

    def wish(self, sources: Sequence[Source]) -> list[Markup]:
        """The list is empty until `fill` is called."""
        self._wishes.append((sources, found := list[Markup]()))
        return found

    def at_random(self, members: Places) -> list[Markup]:
        """Different texts among `members`."""
        _, firsts = np.unique(self._texts.digests[members], return_index=True)
        return self.wish([Source(place) for place in members[firsts[:MOST_EXAMPLES]].tolist()])

    def of_part(self, breakdown: Breakdown, part: int) -> list[list[Markup]]:
        """For each label."""
        members = breakdown.members_of(part)
        winners = self._texts.winners[members]
        return [self.at_random(members[winners == label]) for label in range(len(self._texts.answers))]

    def fill(self, room: int) -> None:
        """Every wish gets its first quote before any gets a second. `room` is in bytes."""
        made: dict[Source, Markup] = {}
        for turn in range(MOST_EXAMPLES):
            waiting = [(sources[turn], found) for sources, found in self._wishes if len(sources) > turn]
            new = list(dict.fromkeys(source for source, _ in waiting if source not in made))
            texts = [source.sentence or self._texts[source.place] for source in new]
            for source, quote in zip(new, quotes(texts, [source.topic for source in new], self._analyser), strict=True):
                made[source] = _EXAMPLE.format(quote, self._origin(source.place))
            for source, found in waiting:
                if (room := room - len(made[source].encode(errors="replace"))) < 0:
                    return
                found.append(made[source])

    def _origin(self, place: int) -> str:
        texts = self._texts
        groups = [shown(groups.names[texts.in_groups[by][place]]) for by, groups in texts.groups.items()]
        day = [date.fromordinal(texts.days[place]).isoformat()] if texts.days[place] else []
        return " · ".join([f"Row {texts.row_numbers[place]:,}", *groups, *day])
