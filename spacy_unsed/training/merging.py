"""Adding up the shards' counts into one layer."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import nsmallest
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from ..errors import UnsedError
from ..tables.counts import Counts
from .counting import Plan, ShardCounts

WORDS_PER_MIN_COUNT = 5_000_000
"""A word must occur once more for each so many in the corpus; rarer ones have too few neighbours to tell anything."""
MAX_WORDS = 150_000
MAX_CELLS = 120_000_000
"""Stems times columns. At eight bytes each, this keeps the merge within 1 GB."""
MAX_TRACKED = 3_000_000


class Layer(NamedTuple):
    """The packed counts of a corpus, with the figures that describe them."""

    data: bytes
    words: int
    min_count: int
    columns: list[str]


def merge(shards: Sequence[Path], plan: Plan) -> Layer:
    total, min_count, words = _vocabulary(_read(shards))
    if not total:
        raise UnsedError("The corpus is empty: it has no words. Check the paths, and for a table or JSONL, --column.")
    common = dict.fromkeys(plan.stemmer.stems(words))
    # A seed is kept however rare it is.
    stems = list(dict.fromkeys([*plan.columns, *common]))[: MAX_CELLS // len(plan.columns)]
    places = dict(zip(stems, range(len(stems)), strict=True))
    # The extra place takes the stems that are not kept.
    frequencies = np.zeros(len(stems) + 1, dtype=np.int64)
    pairs = np.zeros((len(plan.columns), len(stems) + 1), dtype=np.int64)
    for shard in _read(shards):
        rows = np.array([places.get(stem, len(stems)) for stem in shard.stems], dtype=np.int64)
        columns, own = np.divmod(shard.pairs, max(1, len(rows)))
        np.add.at(frequencies, rows, shard.stem_counts)
        np.add.at(pairs.ravel(), columns * pairs.shape[1] + rows[own], shard.pair_counts)

    seen = np.flatnonzero(frequencies[:-1])
    found = {stem: i for i, stem in enumerate(plan.columns) if frequencies[i]}
    kept = (pairs[i].take(seen) for i in found.values())
    return Layer(
        Counts.pack(words, [stems[i] for i in seen], frequencies[seen], list(found), kept),
        total,
        min_count,
        list(found),
    )


def _vocabulary(shards: Iterable[ShardCounts]) -> tuple[int, int, list[str]]:
    counts: dict[str, int] = {}
    total = 0
    for shard in shards:
        total += int(shard.word_counts.sum())
        for word, count in zip(shard.words, shard.word_counts.tolist(), strict=True):
            counts[word] = counts.get(word, 0) + count
        if len(counts) > MAX_TRACKED:
            # Only the choice of words depends on these counts; the tables' own are taken afresh.
            floor = np.median(list(counts.values()))
            counts = {word: count for word, count in counts.items() if count > floor}
    min_count = 1 + total // WORDS_PER_MIN_COUNT
    ranked = nsmallest(MAX_WORDS, [(-count, word) for word, count in counts.items() if count >= min_count])
    return total, min_count, [word for _, word in ranked]


def _read(shards: Sequence[Path]) -> Iterator[ShardCounts]:
    for path in shards:
        try:
            yield ShardCounts.from_bytes(path.read_bytes())
        except (BadZipFile, ValueError, EOFError) as error:
            path.unlink()
            raise UnsedError(
                f"The saved shard {path} was damaged and is removed. Run the same command again."
            ) from error
