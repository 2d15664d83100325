"""Batches large enough to spread numpy's overhead, and small enough to stay in the processor's cache."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, islice
from typing import TypeVar

T = TypeVar("T")

BATCH_ITEMS = 4000
BATCH_CHARACTERS = 400_000


def batches(
    items: Iterable[T], size_of: Callable[[T], int], budget: int = BATCH_CHARACTERS, most: int = BATCH_ITEMS
) -> Iterator[list[T]]:
    # Going item by item in Python would take a tenth of the scoring's time, so items are drawn in handfuls,
    # as many as the last ones suggest will fill the budget.
    rest, count = iter(items), 1
    while handful := list(islice(rest, count)):
        sizes = list(accumulate(map(size_of, handful), initial=0))
        start = 0
        while start < len(handful):
            end = bisect_left(sizes, sizes[start] + budget, start + 1)
            yield handful[start:end]
            start = end
        count = max(1, min(most, 8 * count, int(0.9 * budget * len(handful) / (sizes[-1] + 1))))
