"""Cutting a batch of texts into runs of characters, and hashing each.

Both happen in numpy. A Python object for every word would cost more than all the rest of the scoring.
"""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .spelling import BLANK_LINE, DASH

Keys = NDArray[np.uint64]

_READ_AS = {b"\xff": b"", b"-": DASH.encode(), b"\xfe": b"\n"}
"""No UTF-8 holds the bytes that stand for the end of a text and for a line break."""
_PADDING = b" " * 16
_BLANK_LINE = re.compile(BLANK_LINE.encode())
_KEPT_BYTES = np.array([[2 ** (8 * min(max(n - i, 0), 8)) - 1 for i in (0, 8)] for n in range(17)], dtype=np.uint64)
"""For a run of each length, which bytes of its first sixteen are its own."""
_AT = {offset: slice(4 + offset, offset - 4) for offset in range(-4, 3)}
"""For each place but those in the padding's margins, the byte at an offset from it."""

# Constants are arrays, which numpy takes twice as fast as Python's numbers.
_BYTE = {chr(byte): np.array(byte, dtype=np.uint8) for byte in range(128)}
_ODD, _OTHER_ODD, _HALF = (np.array(n, dtype=np.uint64) for n in (0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93, 32))
_MARGIN, _SIXTEEN, _SIXTEEN_BYTES = np.array(4), np.array(16), np.dtype("V16")


class Runs:
    """The runs of a batch. One more, which is spelt "", follows each text."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._data = _joined(texts)
        self._starts, self._ends = _cut(self._data)
        self.keys = _keys(self._data, self._starts, self._ends)

    def spellings(self, places: NDArray[np.intp]) -> list[str]:
        slices = map(slice, self._starts.take(places).tolist(), self._ends.take(places).tolist())
        runs = list(map(self._data.__getitem__, slices))
        return b" ".join(map(_READ_AS.get, runs, runs)).decode(errors="replace").split(" ")


def _joined(texts: Sequence[str]) -> bytes:
    encoded = [text.encode("utf-8", "replace") for text in texts]
    encoded[0] = _PADDING + encoded[0]
    data = b" \xff ".join([*encoded, _PADDING])
    # Cutting at white space would lose line breaks, and blank lines, which end a sentence as a full stop does.
    return _BLANK_LINE.sub(b" . ", data).replace(b"\n", b" \xfe ") if b"\n" in data else data


def _cut(data: bytes) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Runs lie between spaces and double quotes. Marks that open or close a plain word are runs of their own.

    That halves the distinct runs. Asking for small letters beside the marks rules out "Mrs." and emoticons.
    """
    characters = np.frombuffer(data, np.uint8)
    space = (characters <= _BYTE[" "]) | (characters == _BYTE['"'])
    if b"\xe2" in data:
        # Curly double quotes are the bytes E2 80 9C and E2 80 9D.
        at = (characters == 0xE2).nonzero()[0]
        at = at[(characters[at + 1] == 0x80) & (characters[at + 2] | 1 == 0x9D)]
        space[at] = space[at + 1] = space[at + 2] = True
    solid, underscore = ~space, characters == _BYTE["_"]
    small = _between(characters, "a", "z")
    mark = solid & ((characters <= _BYTE["/"]) | _between(characters, ":", "?") | underscore)
    opening = _between(characters, "'", "(") | underscore

    cut = mark[_AT[0]] & (space[_AT[1]] | (mark[_AT[1]] & space[_AT[2]])) & small[_AT[-1]] & small[_AT[-2]]
    cut &= small[_AT[-3]] & (small[_AT[-4]] | (characters[_AT[0]] != _BYTE["."]))
    before, here = space[_AT[-1]], space[_AT[0]]
    cut |= space[_AT[-2]] & opening[_AT[-1]] & small[_AT[1]] & small[_AT[2]] & solid[_AT[0]]
    return ((before > here) | cut).nonzero()[0] + _MARGIN, ((before < here) | cut).nonzero()[0] + _MARGIN


def _between(characters: NDArray[np.uint8], first: str, last: str) -> NDArray[np.bool_]:
    return (characters >= _BYTE[first]) & (characters <= _BYTE[last])


def _keys(data: bytes, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> Keys:
    """A hash of each run: of its first sixteen bytes read as two numbers, unless it is longer."""
    lengths = ends - starts
    sixteen = np.ndarray((len(data) - 15,), _SIXTEEN_BYTES, data, 0, (1,))[starts].view("<u8")
    sixteen &= _KEPT_BYTES.take(lengths, axis=0, mode="clip").ravel()
    keys = sixteen[::2] * _ODD
    keys ^= keys >> _HALF
    keys += sixteen[1::2]
    keys *= _OTHER_ODD
    keys ^= keys >> _HALF
    for place in (lengths > _SIXTEEN).nonzero()[0].tolist():
        keys[place] = hash(data[starts[place] : ends[place]]) % 2**64
    return np.asarray(keys)
