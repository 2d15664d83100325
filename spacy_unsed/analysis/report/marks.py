"""The words that a page marks in a text, and the text as HTML with those marks."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from ...language.roles import CHARGED, flags
from ...scoring.effects import Effect, cue_of
from ..analyser import Analyser, Located

CANCELLED = -1
"""In place of an emotion, for a word of feeling that context took away."""
TOPIC = -2
"""Likewise, for the words that a quote is to show."""

IS_CHARGED = flags(*CHARGED)
_TAGS = {CANCELLED: "s", TOPIC: "b"}


class Mark(NamedTuple):
    """A word or phrase of a text, with the place of its emotion among the labels."""

    start: int
    end: int
    emotion: int


def cancelled_words(located: Located) -> NDArray[np.bool_]:
    roles, effects = (np.frombuffer(data, np.uint8) for data in (located.analysis.roles, located.analysis.effects))
    return IS_CHARGED.take(roles) & np.isin(effects, (Effect.NEGATED, Effect.UNREAL))


def marks_at(
    located: Located, texts: Sequence[str], words: NDArray[np.intp], emotions: NDArray[np.intp], analyser: Analyser
) -> dict[int, Mark]:
    """The marks for some words of a batch, by their place in it. No two overlap: one that would is left out."""
    marks: dict[int, Mark] = {}
    names, effects = analyser.names.take(located.analysis.rows[words]), located.analysis.effects
    columns = (words, located.owners[words], located.starts[words], located.ends[words], emotions, names)
    last = (-1, 0)
    for word, owner, start, end, emotion, name in zip(*(column.tolist() for column in columns), strict=True):
        token = texts[owner][start:end]
        # spaCy leaves some words joined, as in `joy,"--said`.
        if token.isascii() and not token.isalpha() and (place := token.lower().find(name)) >= 0:
            start, end = start + place, start + place + len(name)
        if effects[word] == Effect.DENIAL and (denied := cue_of(located.analysis.cues, word)) is not None:
            # "not happy" tells more than "not".
            end = max(end, int(located.ends[denied]))
        if start and texts[owner][start - 1 : start + 1].isalpha() and located.ends[word - 1] == start:
            # "n't" is half a word.
            start = int(located.starts[word - 1])
        if (owner, start) >= last:
            marks[word], last = Mark(start, end, emotion), (owner, end)
    return marks


def marked(text: str, start: int, end: int, marks: Iterable[Mark], labels: Sequence[str]) -> Markup:
    """A stretch of `text`. The marks are in order, and those that reach beyond it are cut at its ends."""
    pieces = []
    for first, last, emotion in marks:
        first, last = max(first, start), min(last, end)
        if first < last:
            before, word, start = escape(text[start:first], False), escape(text[first:last], False), last
            if tag := _TAGS.get(emotion):
                pieces.append(f"{before}<{tag}>{word}</{tag}>")
            else:
                pieces.append(f'{before}<mark class="e{emotion}" title="{escape(labels[emotion])}">{word}</mark>')
    return Markup("".join(pieces) + escape(text[start:end], False))
