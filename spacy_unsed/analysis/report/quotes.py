"""Quotes: the part of a text that gave its label, cut where a reader would cut it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from markupsafe import Markup

from ...files.books import Stretch, Unit, split
from ...text.batching import batches
from ...text.markup import without_markup
from ..analyser import Analyser, deciding
from .marks import TOPIC, Mark, marked, marks_at

QUOTE_CHARACTERS = 240
MOST_MARKS = 3

_SPACE = re.compile(r"\s+")


def quotes(texts: Sequence[str], topics: Sequence[Stretch | None], analyser: Analyser) -> Iterator[Markup]:
    """Each text is cut around its topic if it has one, and else around the word that gave most to its label."""
    labels = analyser.pooling.labels
    for batch in batches(zip(texts, topics, strict=True), lambda pair: len(pair[0])):
        clean = [text if topic else without_markup(text).strip() for text, topic in batch]
        located = analyser.locate(clean)
        owners, strongest = located.owners, deciding(located.analysis)
        ranks = np.arange(len(strongest)) - owners[strongest].searchsorted(owners[strongest])
        words = np.sort(strongest[ranks < MOST_MARKS])
        found = marks_at(located, clean, words, located.analysis.pooled.winners[owners[words]], analyser)
        marks = {owner: [found[word] for word in own] for owner, own in groupby(found, owners.item)}
        foci = {owners.item(word): found[word][:2] for word in reversed(strongest.tolist()) if word in found}
        for place, (text, (_, topic)) in enumerate(zip(clean, batch, strict=True)):
            own = marks.get(place, [])
            if topic:
                apart = (mark for mark in own if mark.end <= topic[0] or mark.start >= topic[1])
                own = sorted([Mark(*topic, TOPIC), *apart])
            focus = topic or foci.get(place, (0, 0))
            yield _around(text, focus, own, labels, analyser.abbreviations)


def _around(
    text: str, focus: Stretch, marks: list[Mark], labels: Sequence[str], abbreviations: Sequence[str]
) -> Markup:
    """The sentence that holds `focus`, with as many whole sentences after and before it as fit."""
    start, end = 0, len(text)
    if end > QUOTE_CHARACTERS:
        sentences = list(split(text, Unit.SENTENCE, abbreviations))
        start, end = next((sentence for sentence in sentences if sentence[1] > focus[0]), (start, end))
        end = max([end, *(last for _, last in sentences if last - start <= QUOTE_CHARACTERS)])
        start = min([start, *(first for first, _ in sentences if end - first <= QUOTE_CHARACTERS)])
    return excerpt(text, (start, end), focus, marks, labels, QUOTE_CHARACTERS, whole=(0, len(text)))


def excerpt(
    text: str,
    stretch: Stretch,
    focus: Stretch,
    marks: Sequence[Mark],
    labels: Sequence[str],
    most: int,
    whole: Stretch | None = None,
) -> Markup:
    """At `most` so many characters of `stretch`, cut between words. Dots show where some of `whole` is missing."""
    (start, end), (first, last) = stretch, whole or stretch
    if end - start > most:
        start = max(start, min((focus[0] + focus[1] - most) // 2, end - most))
        end = start + most
        if start > stretch[0] and (gap := _SPACE.search(text, start - 1, focus[0])):
            start = gap.end()
        if end < stretch[1]:
            end = max((gap.start() for gap in _SPACE.finditer(text, max(start, focus[1]), end + 1)), default=end)
    return ("… " if start > first else "") + marked(text, start, end, marks, labels) + (" …" if end < last else "")
