"""Adding up the shards' counts into one layer."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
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
FEWEST_USES = 5
"""Of a word that is added to a full vocabulary. A rarer one would take its emotion from chance meetings."""
NAME_SHARE = 0.4
"""A word with a capital this often is a name. Reviewers leave it off a name far more often than editors do."""


class Layer(NamedTuple):
    """The packed counts of a corpus, with the figures that describe them."""

    data: bytes
    words: int
    min_count: int
    columns: list[str]


def merge(shards: Sequence[Path], plan: Plan, adding: bool = False) -> Layer:
    """`adding` is for tables that have a full vocabulary already."""
    total, spellings = _spellings(_read(shards))
    if not total:
        raise UnsedError("The corpus is empty: it has no words. Check the paths, and for a table or JSONL, --column.")
    min_count = 1 + total // WORDS_PER_MIN_COUNT
    words = _commonest(spellings, min_count)
    common = dict.fromkeys(plan.stemmer.stems(words))
    if adding:
        words = _worth_adding(words, spellings, plan)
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


def _spellings(shards: Iterable[ShardCounts]) -> tuple[int, dict[str, int]]:
    """The number of words, and the count of each spelling."""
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
    return total, counts


def _commonest(spellings: Mapping[str, int], min_count: int) -> list[str]:
    counts: Counter[str] = Counter()
    for spelling, count in spellings.items():
        counts[spelling.lower()] += count
    ranked = nsmallest(MAX_WORDS, [(-count, word) for word, count in counts.items() if count >= min_count])
    return [word for _, word in ranked]


def _worth_adding(words: list[str], spellings: Mapping[str, int], plan: Plan) -> list[str]:
    """Without rare words, and without names: a product's would take on the mood of its reviews. Seeds stay."""
    uses: Counter[str] = Counter()
    capitals: Counter[str] = Counter()
    for (spelling, count), stem in zip(spellings.items(), plan.stemmer.stems(map(str.lower, spellings)), strict=True):
        uses[stem] += count
        if spelling != spelling.lower():
            capitals[stem] += count
    kept = {stem for stem, count in uses.items() if count >= FEWEST_USES and capitals[stem] < NAME_SHARE * count}
    kept.update(plan.columns)
    return [word for word, stem in zip(words, plan.stemmer.stems(words), strict=True) if stem in kept]


def _read(shards: Sequence[Path]) -> Iterator[ShardCounts]:
    for path in shards:
        try:
            yield ShardCounts.from_bytes(path.read_bytes())
        except (BadZipFile, ValueError, EOFError) as error:
            path.unlink()
            raise UnsedError(
                f"The saved shard {path} was damaged and is removed. Run the same command again."
            ) from error
