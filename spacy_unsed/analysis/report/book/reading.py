"""A book as the detector read it: its chapters, its sentences, and the words that carry an emotion."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ....errors import UnsedError
from ....files.books import Stretch, Unit, body, split
from ....files.chapters import Chapter, find_chapters, title_of
from ....text.batching import batches
from ...analyser import word_mask
from ...labelling import Labeller
from ..marks import CANCELLED, Mark, cancelled_words, marks_at

_QUOTABLE = re.compile(r"\S(?:.{0,1999}(?<=\S)(?!\S)|.{0,1999})", re.DOTALL)
"""A transcript with no full stops is cut between words, so that each peak has a passage of its own."""


@dataclass
class Book:
    """One book's text, and what was found in it. Its marks are what the page shows and what the arc counts."""

    file: str
    title: str
    text: str
    labels: tuple[str, ...]
    chapters: list[Chapter]
    sentences: list[Stretch]
    winners: NDArray[np.intp]
    """For each sentence, the place of its label."""
    scores: NDArray[np.float32]
    first_words: NDArray[np.int64]
    """For each sentence, and for the end, how many words come before."""
    marks: list[Mark]
    mark_words: NDArray[np.int64]
    """The same for each mark."""

    @property
    def words(self) -> int:
        return int(self.first_words[-1])

    @cached_property
    def mark_emotions(self) -> NDArray[np.intp]:
        return np.array([mark.emotion for mark in self.marks], dtype=np.intp)

    def marks_in(self, start: int, end: int) -> list[Mark]:
        return self.marks[bisect_left(self.marks, (start,)) : bisect_left(self.marks, (end,))]

    def sentence_at(self, offset: int) -> int:
        return max(0, bisect_left(self.sentences, (offset + 1,)) - 1)

    def word_at(self, offset: int) -> int:
        """How many words come before the first sentence that starts at or after `offset`."""
        return int(self.first_words[bisect_left(self.sentences, (offset,))])

    def sentences_at(self, words: NDArray[np.int64]) -> NDArray[np.intp]:
        return self.first_words.searchsorted(words, "right") - 1

    def chapter_name(self, sentence: int) -> str:
        """Empty for a sentence before the first chapter."""
        place = bisect_right(self.chapters, self.sentences[sentence][0], key=lambda chapter: chapter.start)
        return self.chapters[place - 1].name if place else ""


def read_book(file: str, text: str, labeller: Labeller) -> Book:
    analyser, chapters = labeller.analyser, find_chapters(text)
    sentences = list(_sentences(text, chapters, analyser.abbreviations))
    marks: list[Mark] = []
    mark_words, winners, scores, first_words = [], [], [], [0]
    for batch in batches(sentences, lambda sentence: sentence[1] - sentence[0]):
        located = analyser.locate(texts := [text[start:end] for start, end in batch])
        analysis, is_word = located.analysis, word_mask(located.analysis)
        labeller.tally([], texts, analysis)
        emotions = np.where(cancelled_words(located), CANCELLED, analyser.pooling.carried(analysis.vectors))
        chosen = np.flatnonzero(is_word & (emotions < len(analyser.pooling.labels)))
        found = marks_at(located, texts, chosen, emotions[chosen], analyser)
        for owner, (start, end, emotion) in zip(located.owners[list(found)].tolist(), found.values(), strict=True):
            marks.append(Mark(batch[owner][0] + start, batch[owner][0] + end, emotion))
        so_far = first_words[-1] + is_word.cumsum()
        mark_words.append(so_far[list(found)] - 1)
        first_words += so_far[np.append(analysis.starts[1:], 0) - 1].tolist()
        winners.append(analysis.pooled.winners)
        scores.append(analysis.pooled.scores.max(axis=1))
    if not first_words[-1]:
        raise UnsedError(f"{file} has no words.")
    return Book(
        file,
        title_of(text) or file,
        text,
        analyser.pooling.labels,
        chapters,
        sentences,
        np.concatenate(winners),
        np.concatenate(scores),
        np.array(first_words),
        marks,
        np.concatenate(mark_words),
    )


def _sentences(text: str, chapters: Sequence[Chapter], abbreviations: Sequence[str]) -> Iterator[Stretch]:
    """None runs into or out of a heading, even where no blank line sets that off."""
    start, end = body(text)
    cuts = [start, *(cut for chapter in chapters for cut in (chapter.start, chapter.heading_end)), end]
    for first, last in pairwise(cuts):
        for a, b in split(text[first:last], Unit.SENTENCE, abbreviations):
            yield from (piece.span() for piece in _QUOTABLE.finditer(text, first + a, first + b))
