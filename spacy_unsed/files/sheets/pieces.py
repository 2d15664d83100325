"""A table whose texts are cut into sentences, lines or paragraphs, with a row for each."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count, pairwise

from ...errors import UnsedError
from ..books import Stretch, Unit, split
from .sheet import Row, Sheet, cell_text, plain

PLACES = ("row", "start", "end")

# In a cell, unlike a book, a new line that opens with a capital or a bullet starts a new statement.
_NEW_STATEMENT = re.compile(r"(?:<[bB][rR] ?/?>\s*+)++|\n(?=[^\S\n]{0,8}[A-ZÀ-Þ*•+-])")


class Pieces(Sheet):
    """Each row has the table's other cells, the number of its row there, the piece's offsets, and the piece.

    The whole cell is not repeated, since the output would then grow with the square of a cell's length.
    """

    def __init__(
        self, whole: Sheet, text: int, unit: Unit, abbreviations: Sequence[str], needed: Sequence[str] = ()
    ) -> None:
        """A nested field becomes a column only when it is asked for, so any that are `needed` later are named now."""
        for name in needed:
            whole.column(name)
        if unit not in (Unit.SENTENCE, Unit.LINE, Unit.PARAGRAPH):
            raise UnsedError(f"The cells of a table can be cut by sentence, line or paragraph, not by {unit}.")
        taken = set(map(plain, whole.columns))
        prefixes = chain(("", f"{unit}_"), (f"{unit}_{n}_" for n in count(2)))
        prefix = next(prefix for prefix in prefixes if taken.isdisjoint(prefix + name for name in PLACES))
        others = whole.columns[:text] + whole.columns[text + 1 :]
        columns = [*others, *(prefix + name for name in PLACES), whole.columns[text]]
        super().__init__(whole.path, whole.format, columns, self._rows, derived=len(PLACES) + 1)
        self.encoding, self.delimiter, self.epoch = whole.encoding, whole.delimiter, whole.epoch
        self.unit, self.row_number, self.text = unit, len(others), len(columns) - 1
        self.whole, self._text, self._abbreviations, self._read = whole, text, abbreviations, 0

    def tally(self, labelled: int, blank: int, others: Mapping[str, int] = {}) -> str:
        return f"{self.whole.tally(self._read - blank, blank, others)} Cut them into {labelled:,} {self.unit}s."

    def _rows(self) -> Iterator[Row]:
        number = 0
        for number, row in enumerate(self.whole.rows(), 1):
            text, others = cell_text(row[self._text]), row[: self._text] + row[self._text + 1 :]
            # A blank cell keeps its row.
            for start, end in list(split_cell(text, self.unit, self._abbreviations)) or [(0, 0)]:
                yield [*others, number, start, end, text[start:end]]
        self._read = number


def split_cell(text: str, unit: Unit, abbreviations: Sequence[str]) -> Iterator[Stretch]:
    breaks = [cut for found in _NEW_STATEMENT.finditer(text) for cut in found.span()] if unit is Unit.SENTENCE else []
    for first, last in list(pairwise([0, *breaks, len(text)]))[::2]:
        yield from ((first + start, first + end) for start, end in split(text[first:last], unit, abbreviations))
