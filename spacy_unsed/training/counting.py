"""Counting one shard of a corpus. This is all that a worker does, in this process, another, or on a cluster."""

import threading
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ..language.cues import parse_cues
from ..language.morphology import Stemmer
from ..text.batching import batches
from ..text.cache import CodeCache
from ..text.spelling import MARKS, MAX_WORD, Speller
from .corpus import Passage

WINDOW = 16
MAX_WORDS = 500_000
"""A worker starts its numbering afresh beyond this, to bound its memory."""

_MARKS = frozenset(MARKS.values())


@dataclass(frozen=True)
class Plan:
    """All that a worker needs in order to count."""

    stemmer: Stemmer
    cues: str
    columns: tuple[str, ...]
    capitals: bool = False
    """Whether to count a word's uses with a capital apart, so that names can be told."""


class ShardCounts(NamedTuple):
    """What was counted in one shard."""

    words: list[str]
    word_counts: NDArray[np.int64]
    stems: list[str]
    stem_counts: NDArray[np.int64]
    pairs: NDArray[np.int64]
    """The place of a column times the number of stems, plus the place of a stem."""
    pair_counts: NDArray[np.int64]

    def to_bytes(self) -> bytes:
        buffer = BytesIO()
        # The narrowest type that holds each array keeps the shards of a large corpus small on disk.
        arrays = [
            np.frombuffer("\n".join(f).encode(), np.uint8)
            if isinstance(f, list)
            else f.astype(np.min_scalar_type(f.max(initial=0)))
            for f in self
        ]
        np.savez(buffer, *arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "ShardCounts":
        with np.load(BytesIO(data)) as file:
            words, word_counts, stems, *counts = file.values()
        lists = [text.tobytes().decode().splitlines() for text in (words, stems)]
        return cls(lists[0], word_counts.astype(np.int64), lists[1], *(values.astype(np.int64) for values in counts))


class Tokeniser:
    """Numbers the words and stems of a corpus. Number 0 is no word."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.words, self.stems = {"": 0}, {"": 0} | {stem: i + 1 for i, stem in enumerate(plan.columns)}
        self._stem_of_word = array("I", [0])
        self._speller = Speller(parse_cues(plan.cues, plan.stemmer.lang))
        self._cache = CodeCache(self._encode, end=0)

    def numbers(self, texts: Sequence[str]) -> NDArray[np.uint32]:
        """A window's worth of zeros stands before, between and after the texts, to keep them apart."""
        numbers = np.concatenate([self._cache.texts(batch) for batch in batches(["", *texts], len)])
        return numbers.repeat(np.where(numbers, 1, WINDOW))

    def stem_of_word(self) -> NDArray[np.uint32]:
        stems = self.plan.stemmer.stems(map(str.lower, list(self.words)[len(self._stem_of_word) :]))
        self._stem_of_word.extend([self.stems.setdefault(stem, len(self.stems)) for stem in stems])
        return np.array(self._stem_of_word)

    def _encode(self, run: str) -> list[int]:
        words = (word for word in self._speller.split(run) if len(word) <= MAX_WORD and word not in _MARKS)
        # A word that is all in capitals may only be shouted.
        spellings = (word if self.plan.capitals and not word.isupper() else word.lower() for word in words)
        return [self.words.setdefault(spelling, len(self.words)) for spelling in spellings]


_worker = threading.local()


def count_shard(plan: Plan, passages: Sequence[Passage]) -> bytes:
    """Only the first passage may have a lead."""
    tokeniser: Tokeniser | None = getattr(_worker, "tokeniser", None)
    if tokeniser is None or tokeniser.plan != plan or len(tokeniser.words) > MAX_WORDS:
        tokeniser = _worker.tokeniser = Tokeniser(plan)
    lead = tokeniser.numbers([passages[0].lead])[WINDOW:-WINDOW][-WINDOW:]
    words = tokeniser.numbers([passage.plain() for passage in passages])
    stems = tokeniser.stem_of_word().take(np.concatenate((words[:WINDOW], lead, words[WINDOW:], words[:1])))
    first = WINDOW + len(lead)

    word_list, word_counts, _ = _present(words, list(tokeniser.words))
    stem_list, stem_counts, places = _present(stems, list(tokeniser.stems), uncounted=stems[:first])
    centres = np.flatnonzero((stems > 0) & (stems <= len(plan.columns)))
    windows = sliding_window_view(places.astype(np.int32).take(stems), 2 * WINDOW + 1)[centres - WINDOW]
    windows[:, WINDOW] = -1
    # A pair inside the lead was counted with the shard before.
    for i, centre in enumerate(centres[: centres.searchsorted(first)]):
        windows[i, : first - centre + WINDOW] = -1
    # Narrow keys sort twice as fast.
    kind: type[np.signedinteger[Any]] = np.int32 if len(plan.columns) * len(stem_list) < 2**31 else np.int64
    keys = ((stems[centres].astype(kind) - 1) * len(stem_list))[:, None] + windows
    pairs, pair_counts = np.unique(keys[windows >= 0], return_counts=True)
    return ShardCounts(word_list, word_counts, stem_list, stem_counts, pairs, pair_counts).to_bytes()


def _present(
    numbers: NDArray[np.uint32], names: list[str], uncounted: NDArray[np.uint32] | None = None
) -> tuple[list[str], NDArray[np.int64], NDArray[np.int64]]:
    """The names that occur, their counts, and each number's place among them. That of number 0 is -1."""
    counts = np.bincount(numbers, minlength=len(names))
    counts[0] = 0
    present, places = np.flatnonzero(counts), np.cumsum(counts > 0) - 1
    if uncounted is not None:
        np.subtract.at(counts, uncounted, 1)
    return [names[i] for i in present.tolist()], counts[present], places
