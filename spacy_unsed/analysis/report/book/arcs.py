"""A book's numbers: how many words in a thousand carry each emotion, in all, by part and by chapter."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....files.sheets.sheet import Row
from ..marks import CANCELLED
from ..statistics import Reals, design_effect, wilson
from .reading import Book

PER_WORDS = 1000
SMOOTHING = 0.025
"""The Gaussian kernel's standard deviation, as a share of the book."""
BLOCKS = 20
"""A mean's interval comes from the spread among this many equal blocks of words, since feeling comes in runs."""
_T_95 = 2.093
"""Student's t for BLOCKS - 1 degrees of freedom."""
PEAKS = 3
TOP_WORDS = 50
SHORTEST_PASSAGE = 10
"""Words. A shorter sentence is quoted only for want of another."""


class Mean(NamedTuple):
    """An emotion's words in a whole book, and their rate with its 95% interval."""

    emotion: str
    marked: int
    rate: float
    low: float
    high: float


class Peak(NamedTuple):
    """A summit of a smoothed arc, and the sentence near it that has most of the emotion."""

    position: float
    """As a share of the book."""
    rate: float
    chapter: str
    sentence: int
    passage: str


class ChapterCounts(NamedTuple):
    """A chapter's place and size in words, and its marked words for each emotion."""

    name: str
    heading: str
    first_word: int
    words: int
    counts: list[int]

    @property
    def rates(self) -> list[float]:
        return [PER_WORDS * count / max(1, self.words) for count in self.counts]


@dataclass
class Arc:
    """All of a book's numbers, without its text, so that a large shelf fits in memory."""

    file: str
    title: str
    labels: tuple[str, ...]
    edges: NDArray[np.int64]
    """For each part, and for the end, how many words come before."""
    part_chapters: list[str]
    """The chapter of each part's middle word."""
    rates: Reals
    smoothed: Reals
    means: list[Mean]
    chapters: list[ChapterCounts]
    peaks: dict[str, list[Peak]]
    top_words: dict[str, list[tuple[str, int]]]

    @property
    def words(self) -> int:
        return int(self.edges[-1])

    @property
    def positions(self) -> Reals:
        """The middle of each part, as a share of the book."""
        return np.asarray((self.edges[:-1] + self.edges[1:]) / 2 / self.words)

    def part_rows(self) -> Iterator[Row]:
        for part, (first, words) in enumerate(zip(self.edges.tolist(), np.diff(self.edges).tolist(), strict=False)):
            values = (self.rates[part].round(3).tolist(), self.smoothed[part].round(3).tolist())
            for label, rate, smoothed in zip(self.labels, *values, strict=True):
                yield [self.file, part + 1, first, words, label, rate, smoothed, self.title, self.part_chapters[part]]

    def mean_rows(self) -> Iterator[Row]:
        for label, count, *rates in self.means:
            yield [self.file, self.title, self.words, label, count, *(round(rate, 3) for rate in rates)]

    def chapter_rows(self) -> Iterator[Row]:
        for chapter in self.chapters:
            for label, count, rate in zip(self.labels, chapter.counts, chapter.rates, strict=True):
                yield [self.file, self.title, *chapter[:4], label, count, round(rate, 3)]

    def peak_rows(self) -> Iterator[Row]:
        for label, peaks in self.peaks.items():
            for position, rate, chapter, _, passage in peaks:
                yield [self.file, self.title, label, round(position, 4), round(rate, 3), chapter, passage]

    def word_rows(self) -> Iterator[Row]:
        return ([self.file, self.title, label, *word] for label, words in self.top_words.items() for word in words)


COLUMNS = {
    "arcs": ["book", "bin", "first_word", "words", "emotion", "rate", "smoothed_rate", "title", "chapter"],
    "means": ["book", "title", "words", "emotion", "count", "rate", "low", "high"],
    "chapters": ["book", "title", "chapter", "heading", "first_word", "words", "emotion", "count", "rate"],
    "peaks": ["book", "title", "emotion", "position", "smoothed_rate", "chapter", "passage"],
    "words": ["book", "title", "emotion", "word", "count"],
}
ROWS = {
    "arcs": Arc.part_rows,
    "means": Arc.mean_rows,
    "chapters": Arc.chapter_rows,
    "peaks": Arc.peak_rows,
    "words": Arc.word_rows,
}


def trace_arc(book: Book, bins: int) -> Arc:
    """A book with fewer words than `bins` gets a part for each word."""
    edges = equal_parts(book.words, bins)
    sizes, counts = np.diff(edges), PER_WORDS * _counts(book, edges).astype(float)
    middles, smoothed = (edges[:-1] + edges[1:]) // 2, smooth(counts, sizes)
    part_chapters = [book.chapter_name(sentence) for sentence in book.sentences_at(middles).tolist()]
    peaks = {label: _peaks(book, column, smoothed[:, column], middles) for column, label in enumerate(book.labels)}
    rates = counts / sizes[:, None]
    return Arc(
        *(book.file, book.title, book.labels, edges, part_chapters, rates, smoothed),
        *(_means(book), _chapters(book), peaks, _top_words(book)),
    )


def equal_parts(words: int, parts: int) -> NDArray[np.int64]:
    parts = min(parts, words)
    return np.arange(parts + 1) * words // parts


def smooth(counts: Reals, sizes: NDArray[np.int64], width: float = SMOOTHING) -> Reals:
    places = np.arange(len(sizes)) / len(sizes)
    kernel = np.exp(-0.5 * ((places[:, None] - places) / width) ** 2)
    return np.asarray(kernel @ counts / (kernel @ sizes)[:, None])


def _counts(book: Book, edges: NDArray[np.int64]) -> NDArray[np.intp]:
    """The marks of each emotion between each edge and the next."""
    before = [book.mark_words[book.mark_emotions == column].searchsorted(edges) for column in range(len(book.labels))]
    return np.diff(before).T


def _means(book: Book) -> list[Mean]:
    edges, means = equal_parts(book.words, BLOCKS), []
    for label, counts in zip(book.labels, _counts(book, edges).T, strict=True):
        effect, count = design_effect(counts, np.diff(edges)), int(counts.sum())
        shares = (count / book.words, *wilson(count / effect, book.words / effect, _T_95))
        means.append(Mean(label, count, *(PER_WORDS * float(share) for share in shares)))
    return means


def _chapters(book: Book) -> list[ChapterCounts]:
    edges = np.array([*(book.word_at(chapter.start) for chapter in book.chapters), book.words])
    found = zip(book.chapters, edges.tolist(), np.diff(edges).tolist(), _counts(book, edges).tolist(), strict=False)
    return [ChapterCounts(chapter.name, chapter.heading, *numbers) for chapter, *numbers in found]


def _peaks(book: Book, emotion: int, smoothed: Reals, middles: NDArray[np.int64]) -> list[Peak]:
    """The highest summits that stand above the book's mean, highest first."""
    around = np.pad(smoothed, 1)
    summits = np.flatnonzero((smoothed > around[:-2]) & (smoothed >= around[2:]) & (smoothed >= smoothed.mean()))
    words = book.mark_words[book.mark_emotions == emotion]
    lengths = np.diff(book.first_words)
    reach = book.words * max(SMOOTHING, 1 / len(middles))
    peaks: list[Peak] = []
    for part in sorted(summits.tolist(), key=lambda part: -smoothed[part]):
        middle = int(middles[part])
        near = Counter(book.sentences_at(words[abs(words - middle) <= reach]).tolist())
        # A level stretch has many summits, which differ only by rounding.
        if near and all(abs(middle / book.words - peak.position) > 2 * SMOOTHING for peak in peaks):
            chapter = book.chapter_name(int(book.sentences_at(middles[part])))
            ranks = {
                s: (
                    book.chapter_name(s) == chapter,
                    book.winners[s] == emotion,
                    lengths[s] >= SHORTEST_PASSAGE,
                    min(n, 2),
                    book.scores[s],
                )
                for s, n in near.items()
            }
            sentence = max(ranks, key=ranks.__getitem__)
            passage = " ".join(book.text[slice(*book.sentences[sentence])].split())
            peaks.append(
                Peak(middle / book.words, float(smoothed[part]), book.chapter_name(sentence), sentence, passage)
            )
        if len(peaks) == PEAKS:
            break
    return peaks


def _top_words(book: Book) -> dict[str, list[tuple[str, int]]]:
    words: list[Counter[str]] = [Counter() for _ in book.labels]
    for start, end, emotion in book.marks:
        if emotion != CANCELLED:
            words[emotion][" ".join(book.text[start:end].lower().split())] += 1
    return {label: counts.most_common(TOP_WORDS) for label, counts in zip(book.labels, words, strict=True)}
