"""Finding a lexicon's phrases among the codes of a batch."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from .codes import CASE_BITS, HYPHEN, JOINED, MIXED, Codes

_FACTOR, _MASK = 40_503, 2**18 - 1
_PART, _WHOLE = 1, 2
"""Flags for the hash of two or three rows: some phrase starts with them, or is no more than them."""
_MANY = 20
_ROWS = -1
"""In the tree, the key under which a node has the rows of the phrases that end there, by their cases."""
_ANY_CASE = ()
_SHIFT, _TIMES, _KEEP = (np.array(number, dtype=np.uint32) for number in (CASE_BITS, _FACTOR, _MASK))
_JOINED = JOINED << CASE_BITS


class Phrases:
    """A tree of rows. Hashes of its openings let numpy rule out most places, before Python walks it."""

    def __init__(self) -> None:
        self._tree: dict[int, Any] = {}
        self._flags = np.zeros(_MASK + 1, dtype=np.uint8)

    def add(self, path: Sequence[int], cases: tuple[int, ...], row: int) -> None:
        """`path` has the row of each word. With any capital in `cases`, the phrase matches only so."""
        node = self._tree
        for step in path:
            node = node.setdefault(step, {})
        node.setdefault(_ROWS, {})[cases if any(cases) else _ANY_CASE] = row
        self._flag(*path[:2], flag=_WHOLE if len(path) == 2 else _PART)
        self._flag(path[0], HYPHEN, flag=_PART)
        self._flag(path[0], HYPHEN, path[1], flag=_PART)
        for third in (*path[2:3], HYPHEN):
            self._flag(*path[:2], third, flag=_PART)

    def join(self, codes: Codes) -> Codes:
        """Rewrites each phrase, longest first, as its own row and then JOINED for its other words."""
        rows = codes >> _SHIFT
        at, out, tree, free = rows.data, codes.data, self._tree, 0
        for start in self._candidates(rows):
            node = tree.get(at[start]) if start >= free else None
            end, found = start, None
            # Every batch ends in END, which no phrase holds.
            while node is not None:
                end += 1
                if _ROWS in node and (row := _matching(node[_ROWS], out, start, end)):
                    found, free = row, end
                if (step := at[end]) == HYPHEN:
                    end += 1
                    step = at[end]
                node = node.get(step)
            if found:
                out[start] = found << CASE_BITS | out[start] & MIXED
                for place in range(start + 1, free):
                    out[place] = _JOINED
        return codes

    def _candidates(self, rows: Codes) -> list[int]:
        pairs = rows[:-1] * _TIMES + rows[1:]
        flags = self._flags.take(pairs & _KEEP)
        places = flags.astype(bool).nonzero()[0]
        if len(places) > _MANY:
            # "in the" opens a phrase, but seldom goes on as one.
            triples = pairs.take(places) * _TIMES + rows.take(places + 2, mode="clip")
            places = places[(flags.take(places) & _WHOLE | self._flags.take(triples & _KEEP)) > 0]
        return list(places.tolist())

    def _flag(self, *rows: int, flag: int) -> None:
        self._flags.data[reduce(lambda key, row: key * _FACTOR + row, rows) & _MASK] |= flag


def _matching(rows: dict[tuple[int, ...], int], codes: memoryview, start: int, end: int) -> int | None:
    if len(rows) == 1 and _ANY_CASE in rows:
        return rows[_ANY_CASE]
    cases = tuple(code & MIXED for code in codes[start:end] if code >> CASE_BITS != HYPHEN)
    return rows.get(cases) or rows.get(_ANY_CASE)
