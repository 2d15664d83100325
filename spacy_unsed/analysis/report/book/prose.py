"""A book's text as HTML: headings, paragraphs and verse, with its marks and the places that links lead to."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from markupsafe import Markup

from ....files.books import HEADER_LIMIT
from ..marks import marked
from .reading import Book

WIDEST_MARGIN = 130
_ITALICS = re.compile(r"(?<![\w>])_(?=\S)([^_]{1,2000})(?<=\S)_(?!\w)")


class Block(NamedTuple):
    """A heading or a paragraph."""

    html: Markup
    chapter: int | None
    """For a heading, the place of its chapter."""
    keeps_lines: bool


def blocks(book: Book, linked: Collection[int]) -> Iterator[Block]:
    """Each of the `linked` sentences gets an id."""
    text, sentences, margin = book.text, book.sentences, _margin(book)
    headings = {bisect_left(sentences, (chapter.start,)): place for place, chapter in enumerate(book.chapters)}
    openings = {bisect_left(sentences, (chapter.heading_end,)) for chapter in book.chapters}
    breaks, in_heading = [], False
    for place, ((_, before), (start, _)) in enumerate(pairwise([(0, 0), *sentences])):
        in_heading = place in headings or (in_heading and place not in openings)
        blank_line = text.count("\n", before, start) > 1 and not in_heading
        if not place or place in headings or place in openings or blank_line:
            breaks.append(place)
    for first, stop in pairwise([*breaks, len(sentences)]):
        start, end = sentences[first][0], sentences[stop - 1][1]
        line = text[max(0, start - WIDEST_MARGIN) : start].rpartition("\n")[2]
        indent = line if line.isspace() else ""
        keeps_lines = first not in headings and _keeps_lines(indent + text[start:end], margin)
        pieces, done = [indent if keeps_lines else ""], start
        for has_id, places in groupby(range(first, stop), lambda place: place if place in linked else None):
            run = list(places)
            begin, finish = sentences[run[0]][0], sentences[run[-1]][1]
            html = marked(text, begin, finish, book.marks_in(begin, finish), book.labels)
            pieces += [text[done:begin], html if has_id is None else f'<span id="s{has_id}">{html}</span>']
            done = finish
        html = with_italics("".join(pieces).lstrip("#") if first in headings else "".join(pieces))
        yield Block(html, headings.get(first), keeps_lines)


def with_italics(html: str) -> Markup:
    """Project Gutenberg writes _italics_ so."""
    return Markup(_ITALICS.sub(r"<i>\1</i>", str(html)) if "_" in html else html)


def _margin(book: Book) -> int:
    start = book.sentences[0][0]
    lengths = sorted(len(line) for line in book.text[start : start + HEADER_LIMIT].split("\n") if line.strip())
    return lengths[len(lengths) * 9 // 10]


def _keeps_lines(paragraph: str, margin: int) -> bool:
    """Whether the writer broke its lines, as in verse, rather than the margin."""
    lines = paragraph.split("\n")
    if len(lines) == 1:
        return False
    early = sum(len(line) + len(below.split()[0]) < 0.85 * margin for line, below in pairwise(lines) if below.strip())
    return not 50 <= margin <= WIDEST_MARGIN or early > (len(lines) - 1) / 2
