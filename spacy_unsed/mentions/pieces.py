"""A text as the parser reads it best: in short pieces, without line breaks and the underscores that mark italics."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..files.books import Stretch, Unit, split
from .quotations import paragraph_edges

LONGEST_PIECE = 5000
"""Characters. The parser's memory grows with a piece, by about 1 GB for 100,000."""

_UNTIDY = re.compile(r"(?P<dash>\s*+(?:-{2,}+|—++)\s*+)|(?P<space>\s{2,}|[^\S ])|(?<![^\W_])_++|_++(?![^\W_])")


class Piece(NamedTuple):
    """Part of a text, tidied, with the way back to the text's own offsets."""

    text: str
    marks: list[int]
    """The offsets in the piece from which each shift holds."""
    shifts: list[int]

    def place(self, offset: int) -> int:
        return offset + self.shifts[bisect_right(self.marks, offset) - 1]


def pieces_of(text: str, abbreviations: Sequence[str]) -> Iterator[Piece]:
    for start, end in paragraph_edges(text):
        for first, last in _shortened(text, start, end, abbreviations):
            if (piece := _tidied(text[first:last], first)).text.strip():
                yield piece


def _shortened(text: str, start: int, end: int, abbreviations: Sequence[str]) -> Iterator[Stretch]:
    while end - start > LONGEST_PIECE:
        window = text[start : start + LONGEST_PIECE]
        *_, (cut, _) = (0, 0), *split(window, Unit.SENTENCE, abbreviations)
        if cut < LONGEST_PIECE // 10:
            cut = max(window.rfind("\n", LONGEST_PIECE // 2), 0) or max(window.rfind(" "), 0) or LONGEST_PIECE
        yield start, start + cut
        start += cut
    yield start, end


def _tidied(text: str, origin: int) -> Piece:
    kept: list[str] = []
    marks, shifts = [0], [origin]
    read = length = 0
    for match in _UNTIDY.finditer(text):
        # The tokenizer leaves 'him--"and' whole unless the dash has spaces.
        new = " " if match["space"] else f" {match['dash'].strip()[:2]} " if match["dash"] else ""
        kept += (text[read : match.start()], new)
        length += match.start() - read + len(new)
        read = match.end()
        if match["dash"]:
            marks.append(length - len(new) + 1)
            shifts.append(origin + match.end() - len(match["dash"].lstrip()) - marks[-1])
        marks.append(length)
        shifts.append(origin + read - length)
    return Piece("".join(kept) + text[read:], marks, shifts)
