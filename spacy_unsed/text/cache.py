"""Cutting a batch of texts into runs of characters, and remembering the numbers that each run stands for.

Both happen in numpy. A Python object for every word would cost more than all the rest of the scoring.
"""

import re
import threading
from array import array
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .spelling import BLANK_LINE, DASH

Keys = NDArray[np.uint64]
Codes = NDArray[np.uint32]
Spellings = Callable[[NDArray[np.intp]], list[str]]
"""Gives the spellings at some places of a batch, and "" for the end of a text."""

SLOTS = 2**21
MAX_CODES = 2**22

_READ_AS = {b"\xff": "", b"-": DASH, b"\xfe": "\n"}
"""No UTF-8 holds the bytes that stand for the end of a text and for a line break."""
_PADDING = b" " * 16
_BLANK_LINE = re.compile(BLANK_LINE.encode())
_FIRST_BYTES = np.array([2 ** (8 * min(n, 8)) - 1 for n in range(17)], dtype=np.uint64)
_LATER_BYTES = np.array([2 ** (8 * max(n - 8, 0)) - 1 for n in range(17)], dtype=np.uint64)
_ODD = (np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD6E8FEB86659FD93))
_HALF = np.uint64(32)


class CodeCache:
    """The codes of each spelling, by a 64-bit hash of it.

    The commonest spellings come early and get their own slots; a later one takes the next slot from whatever held it.
    """

    def __init__(self, encode: Callable[[str], list[int]], end: int) -> None:
        """`end` is the code that follows each text."""
        self._encode, self._end = encode, end
        self._lock = threading.Lock()
        self._clear()

    def texts(self, texts: Sequence[str]) -> Codes:
        data = _joined(texts)
        starts, ends = _runs(data)

        def spellings(places: NDArray[np.intp]) -> list[str]:
            runs = [data[start:end] for start, end in zip(starts[places].tolist(), ends[places].tolist(), strict=True)]
            return [_READ_AS[run] if run in _READ_AS else run.decode(errors="replace") for run in runs]

        return self.lookup(_keys(data, starts, ends), spellings)[0]

    def lookup(self, keys: Keys, spellings: Spellings) -> tuple[Codes, NDArray[np.int32]]:
        """All the codes, and how many each key has."""
        slots = keys.view(np.int64) & (SLOTS - 1)
        with self._lock:
            if len(self._codes) > MAX_CODES:
                self._clear()
            entries = self._entries.take(slots, axis=0)
            missing = (entries[:, 0] != keys).nonzero()[0]
            if len(missing):
                entries[missing] = self._others(keys[missing], slots[missing], missing, spellings)
            halves = entries.view(np.int32)
            offsets, counts = halves[:, 2], halves[:, 3]
            places = (offsets + counts - counts.cumsum()).repeat(counts)
            places += np.arange(len(places))
            return np.frombuffer(self._codes, np.uint32).take(places), counts

    def _others(self, keys: Keys, slots: NDArray[np.int64], places: NDArray[np.intp], spellings: Spellings) -> Keys:
        """The entries of keys that are not in their own slot: from the next one, or else new."""
        entries = self._entries.take(slots ^ 1, axis=0)
        unseen = (entries[:, 0] != keys).nonzero()[0]
        unseen_keys = keys[unseen].tolist()
        if firsts := dict(zip(unseen_keys, unseen.tolist(), strict=True)):
            new = np.fromiter(firsts.values(), np.intp)
            used, offsets = self._codes, {}
            for key, spelling in zip(firsts, spellings(places[new]), strict=True):
                codes = self._encode(spelling) if spelling else (self._end,)
                offsets[key] = len(codes) << 32 | len(used)
                used.extend(codes)
            entries[unseen, 0], entries[unseen, 1] = keys[unseen], list(map(offsets.__getitem__, unseen_keys))
            slots = slots[new]
            self._entries[slots ^ (self._entries[slots, 1] != 0)] = entries[new]
        return entries

    def _clear(self) -> None:
        # Each entry is a key, then the offset and the count of its codes.
        self._entries = np.zeros((SLOTS, 2), dtype=np.uint64)
        # The two slots where the key 0 belongs must not pass for it while they are empty.
        self._entries[:2, 0] = 2
        self._codes = array("I")


def _joined(texts: Sequence[str]) -> bytes:
    encoded = [text.encode("utf-8", "replace") for text in texts]
    encoded[0] = _PADDING + encoded[0]
    data = b" \xff ".join([*encoded, _PADDING])
    # Cutting at white space would lose line breaks, and blank lines, which end a sentence as a full stop does.
    return _BLANK_LINE.sub(b" . ", data).replace(b"\n", b" \xfe ") if b"\n" in data else data


def _runs(data: bytes) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Runs lie between spaces and double quotes. Marks that open or close a plain word are runs of their own.

    That halves the distinct runs. Asking for small letters beside the marks rules out "Mrs." and emoticons.
    """
    characters = np.frombuffer(data, np.uint8)
    space = (characters <= ord(" ")) | (characters == ord('"'))
    if not data.isascii():
        # Curly double quotes are the bytes E2 80 9C and E2 80 9D.
        at = (characters == 0xE2).nonzero()[0]
        at = at[(characters[at + 1] == 0x80) & (characters[at + 2] | 1 == 0x9D)]
        space[at] = space[at + 1] = space[at + 2] = True
    small = characters - ord("a") < 26
    mark = ~space & ((characters < ord("0")) | (characters - ord(":") < 6) | (characters == ord("_")))
    opening = (characters - ord("'") < 2) | (characters == ord("_"))

    def at_offset(flags: NDArray[Any], offset: int) -> NDArray[Any]:
        return flags[4 + offset : offset - 4]

    ends_soon = at_offset(space, 1) | (at_offset(mark, 1) & at_offset(space, 2))
    cut = at_offset(mark, 0) & ends_soon & at_offset(small, -1) & at_offset(small, -2) & at_offset(small, -3)
    cut &= at_offset(small, -4) | (at_offset(characters, 0) != ord("."))
    cut |= at_offset(space, -2) & at_offset(opening, -1) & at_offset(small, 1) & at_offset(small, 2)
    before, here = at_offset(space, -1), at_offset(space, 0)
    cut &= ~here
    return ((before > here) | cut).nonzero()[0] + 4, ((before < here) | cut).nonzero()[0] + 4


def _keys(data: bytes, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> Keys:
    """A hash of each run: of its first sixteen bytes read as two numbers, unless it is longer."""
    lengths = ends - starts
    sixteen = np.ndarray((len(data) - 15,), "V16", data, strides=(1,))[starts].view("<u8")
    keys = sixteen[::2] & _FIRST_BYTES.take(lengths, mode="clip")
    keys *= _ODD[0]
    keys ^= keys >> _HALF
    keys += sixteen[1::2] & _LATER_BYTES.take(lengths, mode="clip")
    keys *= _ODD[1]
    keys ^= keys >> _HALF
    for place in (lengths > 16).nonzero()[0].tolist():
        keys[place] = hash(data[starts[place] : ends[place]]) % 2**64
    return np.asarray(keys)
