"""The report on one book, and on a shelf of them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from ....errors import UnsedError
from ....files.books import Stretch
from ....files.sheets.sheet import Row
from ...analyser import Analyser
from ...mentions import can_find_mentions
from ..base import NEEDS_PARSER, Numbers, Report
from ..drawing import WIDE, chart
from ..page import listed, render
from ..quotes import excerpt
from . import arcs, characters, figures
from .arcs import Arc, trace_arc
from .characters import Character, Feeling, find_characters, main_characters
from .prose import blocks, with_italics
from .reading import Book

PASSAGES = 3
TARGETS = 4
PASSAGE_WORDS = range(arcs.SHORTEST_PASSAGE, 70)
PASSAGE_CHARACTERS = 420
BESIDE_TEXT = 5.4
"""The width in inches of the arcs that stand beside the text."""
ON_SHELF = 4.6
MOST_DRAWN = 24
"""Books of a shelf whose own arcs are on its page."""
_METHOD = {"per_words": arcs.PER_WORDS, "smoothing": arcs.SMOOTHING, "blocks": arcs.BLOCKS}


class Passage(NamedTuple):
    """A sentence to quote, and where it stands."""

    sentence: int
    html: Markup
    chapter: str
    position: float


class Portrait(NamedTuple):
    """A character, with a quote for each of their commonest emotions and for each person whom they feel most at."""

    character: Character
    quotes: list[tuple[str, Passage]]
    targets: list[tuple[str, list[tuple[str, int]], Passage]]


class ShelfReport(Report):
    """Books side by side, on the same scales."""

    def __init__(self, title: str | None, books: Iterable[Book], bins: int, analyser: Analyser) -> None:
        """With no `title`, it is named after its books."""
        self.analyser, self.arcs = analyser, [trace_arc(book, bins) for book in books]
        if not self.arcs:
            raise UnsedError("None of the books has any words.")
        titles = Counter(arc.title for arc in self.arcs)
        for arc in self.arcs:
            if titles[arc.title] > 1:
                arc.title = f"{arc.title} ({arc.file})"
        self.title = title or (f"{len(self.arcs)} books" if self.arcs[3:] else listed([arc.title for arc in self.arcs]))

    def page(self) -> str:
        count, drawn = len(self.arcs), self.arcs[:MOST_DRAWN]
        overlay = chart("arcs", self._overlay()) if count <= figures.MOST_OVERLAID else None
        means = chart("means", self._means()) if count <= figures.MOST_MEANS else None
        own = [chart(arc.title, figures.arcs_figure(arc, ON_SHELF, drawn)) for arc in drawn]
        return render(
            "shelf.html", self.title, self.analyser, arcs=self.arcs, overlay=overlay, means=means, own=own, **_METHOD
        )

    def _numbers(self) -> Mapping[str, Numbers]:
        return {name: Numbers(columns, partial(self._rows, name)) for name, columns in arcs.COLUMNS.items()}

    def _figures(self) -> Mapping[str, Callable[[], Figure]]:
        if len(self.arcs) > figures.MOST_OVERLAID:
            return {"means": self._means, "arcs": self._overlay}
        return {"arcs": self._overlay, "means": self._means}

    def _rows(self, name: str) -> Iterator[Row]:
        return chain.from_iterable(map(arcs.ROWS[name], self.arcs))

    def _overlay(self) -> Figure:
        return figures.overlay_figure(self.title, self._at_most(figures.MOST_OVERLAID))

    def _means(self) -> Figure:
        return figures.means_figure(self.title, self._at_most(figures.MOST_MEANS))

    def _at_most(self, most: int) -> list[Arc]:
        if len(self.arcs) > most:
            raise UnsedError(f"This figure holds {most} books, not {len(self.arcs)}. Pick fewer, or save the numbers.")
        return self.arcs


class BookReport(ShelfReport):
    """One book, with its text."""

    def __init__(self, book: Book, bins: int, analyser: Analyser, aliases: Mapping[str, str]) -> None:
        super().__init__(book.title, [book], bins, analyser)
        self.book, self.arc, self._aliases = book, self.arcs[0], aliases

    @cached_property
    def characters(self) -> list[Character]:
        if not can_find_mentions(self.analyser):
            raise UnsedError(NEEDS_PARSER.format("Characters"))
        return find_characters(self.book, self.analyser, self._aliases)

    def page(self) -> str:
        book, arc = self.book, self.arc
        peaks = {label: [(peak, self._passage(peak.sentence)) for peak in arc.peaks[label]] for label in arc.labels}
        strongest = {label: self._strongest(column) for column, label in enumerate(arc.labels)}
        parts = book.sentences_at(arc.edges[:-1]).tolist()
        linked = {*parts, *(passage.sentence for passage in chain(*strongest.values()))}
        linked.update(peak.sentence for peak in chain(*arc.peaks.values()))
        parsed = can_find_mentions(self.analyser)
        cast = [self._portrait(character) for character in main_characters(self.characters)] if parsed else []
        linked.update(quote.sentence for portrait in cast for *_, quote in portrait.targets)
        linked.update(quote.sentence for portrait in cast for _, quote in portrait.quotes)
        drawn = chart("arcs", figure := self._arcs(BESIDE_TEXT))
        boxes = sorted((axes.get_position() for axes in figure.axes), key=lambda box: box.x0)
        frames = [Bbox.union(list(column)) for _, column in groupby(boxes, lambda box: round(box.x0, 3))]
        fields = {
            "arc": arc,
            "chart": drawn,
            "frames": frames,
            "part_sentences": parts,
            "peaks": peaks,
            "strongest": strongest,
        }
        fields |= {"parsed": parsed, "cast": cast, "cast_chart": chart("characters", self._cast()) if cast else None}
        return render("book.html", book.title, self.analyser, text=blocks(book, linked), **fields, **_METHOD)

    def _figures(self) -> Mapping[str, Callable[[], Figure]]:
        return {"arcs": self._arcs, "means": self._means, "chapters": self._chapters, "characters": self._cast}

    def _numbers(self) -> Mapping[str, Numbers]:
        feelings = Numbers(characters.COLUMNS, lambda: characters.character_rows(self.book, self.characters))
        return {**super()._numbers(), "characters": feelings}

    def _chapters(self) -> Figure:
        if not self.arc.chapters:
            raise UnsedError(
                f'Found no chapters in {self.arc.file}. Each needs a heading such as "Chapter 1" or "## The Road".'
            )
        return figures.chapters_figure(self.arc)

    def _cast(self) -> Figure:
        if not (main := main_characters(self.characters)):
            raise UnsedError(f"No character in {self.arc.file} has enough feelings to draw.")
        return figures.characters_figure(self.arc, main)

    def _portrait(self, character: Character) -> Portrait:
        quotes = [(label, self._quote(character, label)) for label, _ in character.emotions.most_common(PASSAGES)]
        targets = [
            (name, emotions := own.emotions.most_common(), self._quote(own, emotions[0][0]))
            for name, own in character.targets[:TARGETS]
            if len(own.feelings) >= characters.FEWEST_FEELINGS
        ]
        return Portrait(character, quotes, targets)

    def _quote(self, character: Character, emotion: str) -> Passage:
        def rank(feeling: Feeling) -> tuple[bool, bool, float]:
            """Where the text names who feels it, the reader can see that it is theirs."""
            mention = feeling.mention
            is_named = character.name.split()[-1] in (mention.experiencer or "")
            return len(mention.sentence.split()) in PASSAGE_WORDS, is_named, mention.score

        best = max((feeling for feeling in character.feelings if feeling.mention.emotion == emotion), key=rank)
        return self._passage(best.sentence, (best.mention.start, best.mention.end))

    def _arcs(self, width: float = WIDE) -> Figure:
        return figures.arcs_figure(self.arc, width)

    def _strongest(self, emotion: int) -> list[Passage]:
        """Sentences of a readable length come first, and those that a peak quotes are left out."""
        book, lengths = self.book, np.diff(self.book.first_words)
        own = np.flatnonzero(book.winners == emotion)
        own = np.setdiff1d(own, [peak.sentence for peak in self.arc.peaks[book.labels[emotion]]]).astype(np.intp)
        order = np.lexsort((-book.scores[own], ~np.isin(lengths[own], PASSAGE_WORDS)))
        return [self._passage(sentence) for sentence in own[order[:PASSAGES]].tolist()]

    def _passage(self, sentence: int, focus: Stretch | None = None) -> Passage:
        book, (start, end) = self.book, self.book.sentences[sentence]
        marks = book.marks_in(start, end)
        focus = focus or next((mark[:2] for mark in marks if mark.emotion == book.winners[sentence]), (start, start))
        html = with_italics(excerpt(book.text, (start, end), focus, marks, book.labels, PASSAGE_CHARACTERS))
        return Passage(sentence, html, book.chapter_name(sentence), book.first_words[sentence] / book.words)
