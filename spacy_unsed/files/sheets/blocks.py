"""Rows on their way out, held column by column: spelling each cell in Python would take longer than labelling."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .sheet import Row

Figures = NDArray[np.float64]
"""NaN is a blank cell."""
Column = Sequence[Any] | Figures
Block = list[Column]

BLOCK_ROWS = 256

_THOUSANDTHS = np.arange(-1000, 1001) / 1000
_SPELT = np.array([*(f"{figure}," for figure in _THOUSANDTHS.tolist()), "\n"], dtype="S8")
"""Each is padded with NULs. The last ends a row."""


def blocks_of(rows: Iterable[Row]) -> Iterator[Block]:
    rest = iter(rows)
    while some := list(islice(rest, BLOCK_ROWS)):
        yield list(zip(*some, strict=True))


def rows_of(blocks: Iterable[Block]) -> Iterator[Row]:
    for block in blocks:
        yield from map(list, zip(*map(cells_of, block), strict=True))


def cells_of(column: Column) -> Sequence[Any]:
    if isinstance(column, np.ndarray):
        return [figure if figure == figure else None for figure in column.tolist()]
    return column


def spelt(columns: Sequence[Figures], delimiter: str = ",") -> list[str]:
    """Each row's figures, as `repr` spells them. Nearly all are scores of three places, which are looked up."""
    figures = np.column_stack(columns)
    places = np.full((len(figures), len(columns) + 1), -1)
    # Unlike `clip`, these give a number for NaN.
    places[:, :-1] = np.fmin(np.fmax(figures, -1), 1) * 1000 + 1000.5
    text = _SPELT.take(places).tobytes().translate(None, b"\0").decode()
    rows = text.replace(",", delimiter).split(delimiter + "\n")[:-1]
    # The bits are compared, since -0.0 equals 0.0.
    is_other = _THOUSANDTHS.take(places[:, :-1]).view(np.int64) != figures.view(np.int64)
    for row in set((np.flatnonzero(is_other) // len(columns)).tolist()):
        rows[row] = delimiter.join("" if figure is None else repr(figure) for figure in cells_of(figures[row]))
    return rows
