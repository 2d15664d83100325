"""Remembering the numbers that each run of characters stands for."""

import threading
from array import array
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from .codes import Codes
from .runs import Keys, Runs

Spellings = Callable[[NDArray[np.intp]], list[str]]
"""Gives the spellings at some places of a batch, and "" for the end of a text."""

FIRST_SLOTS, SLOTS = 2**16, 2**21
"""The table starts small, since clearing a large one takes as long as scoring 10,000 sentences."""
MAX_CODES = 2**22
_NEXT = np.array(1)
_COUNT = 32
"""An entry is a key, and then the offset of its codes with their count in the bits from here up."""


class CodeCache:
    """The codes of each spelling, by a 64-bit hash of it.

    The commonest spellings come early and get their own slots; a later one takes the next slot from whatever held it.
    """

    def __init__(self, encode: Callable[[str], Sequence[int]], end: int) -> None:
        """`end` is the code that follows each text."""
        self._encode, self._end = encode, end
        self._lock = threading.Lock()
        self._clear()

    def preload(self, words: Sequence[str], codes: Codes) -> None:
        """Each word must be one run, with one code. This is ten times as fast as meeting them one by one."""
        keys = Runs([" ".join(words)]).keys[:-1]
        offsets = np.arange(len(self._codes), len(self._codes) + len(codes), dtype=np.uint64)
        self._codes.frombytes(codes.tobytes())
        self._insert(np.column_stack((keys, offsets | np.uint64(1 << _COUNT))))

    def texts(self, texts: Sequence[str]) -> Codes:
        runs = Runs(texts)
        return self.lookup(runs.keys, runs.spellings)[0]

    def lookup(self, keys: Keys, spellings: Spellings) -> tuple[Codes, NDArray[np.int32]]:
        """All the codes, and how many each key has."""
        with self._lock:
            if len(self._codes) > MAX_CODES:
                self._clear()
            slots = self._slots(keys)
            entries = self._entries.take(slots, axis=0)
            missing = (entries[:, 0] != keys).nonzero()[0]
            if len(missing):
                entries[missing] = self._others(keys[missing], slots[missing], missing, spellings)
            halves = entries.view(np.int32)
            offsets, counts = halves[:, 2], halves[:, 3]
            places = (offsets + counts - np.add.accumulate(counts)).repeat(counts)
            places += np.arange(len(places))
            return np.frombuffer(self._codes, np.uint32).take(places), counts

    def _others(self, keys: Keys, slots: NDArray[np.int64], places: NDArray[np.intp], spellings: Spellings) -> Keys:
        """The entries of keys that are not in their own slot: from the next one, or else new."""
        entries: Keys = self._entries.take(slots ^ _NEXT, axis=0)
        unseen = (entries[:, 0] != keys).nonzero()[0]
        if len(unseen):
            keys = keys[unseen]
            unseen_keys = keys.tolist()
            firsts = dict(zip(unseen_keys, unseen.tolist(), strict=True))
            new = np.fromiter(firsts.values(), np.intp)
            used, encode = self._codes, self._encode
            for key, spelling in zip(firsts, spellings(places[new]), strict=True):
                codes = encode(spelling) if spelling else (self._end,)
                firsts[key] = len(codes) << _COUNT | len(used)
                used.extend(codes)
            entries[unseen, 0], entries[unseen, 1] = keys, list(map(firsts.__getitem__, unseen_keys))
            self._insert(entries.take(new, axis=0))
        return entries

    def _slots(self, keys: Keys) -> NDArray[np.int64]:
        return keys.view(np.int64) & self._mask

    def _insert(self, entries: Keys) -> None:
        """Of several new entries for one slot, the first gets it, and the others will come again."""
        self._filled += len(entries)
        if 4 * self._filled > len(self._entries) < SLOTS:
            entries = np.concatenate((self._entries[self._entries[:, 1] != 0], entries))
            self._make_table(8 * self._filled)
        entries = entries[::-1]
        slots = self._slots(entries[:, 0])
        self._entries[slots ^ self._entries[slots, 1].astype(bool)] = entries

    def _make_table(self, slots: int) -> None:
        self._entries = np.zeros((min(SLOTS, 1 << (slots - 1).bit_length()), 2), dtype=np.uint64)
        self._mask: NDArray[np.int64] = np.array(len(self._entries) - 1)
        # The two slots where the key 0 belongs must not pass for it while they are empty.
        self._entries[:2, 0] = 2

    def _clear(self) -> None:
        self._make_table(FIRST_SLOTS)
        self._codes, self._filled = array("I"), 0
