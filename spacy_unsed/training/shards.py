"""Cutting a corpus into shards and having them counted. Finished shards stay on disk, so a build can resume."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from ..errors import UnsedError
from ..files.streams import replacing
from ..language.morphology import snowball_version
from ..version import VERSION
from .corpus import PIECE, Passage
from .counting import WINDOW, Plan, count_shard
from .executors import Workers

ATTEMPTS = 3
MARKUP_COST = 8
"""Wikitext is slow to parse, so its shards are smaller, to share the work evenly."""


class Counted(NamedTuple):
    """Where the shards of a corpus lie, once all are counted."""

    shards: list[Path]
    documents: int
    checksum: str
    """Of the corpus's text, however it was stored."""
    resumed: int


def count_corpus(passages: Iterable[Passage], plan: Plan, workers: Workers, folder: Path) -> Counted:
    paths: list[Path] = []
    running: deque[tuple[Future[bytes], list[Passage], Path]] = deque()
    whole = sha256()
    documents = resumed = 0

    def finish_oldest() -> None:
        future, shard, path = running.popleft()
        for _ in range(ATTEMPTS):
            try:
                counts = future.result()
            except BrokenExecutor:
                future = workers.executor.submit(count_shard, plan, shard)
            else:
                with replacing(path) as partial:
                    partial.write_bytes(counts)
                return
        raise UnsedError("The workers keep dying, perhaps for lack of memory. Run the same command with fewer --jobs.")

    for shard in _shards(passages):
        whole.update(digest := _digest(shard))
        documents += sum(not passage.lead for passage in shard)
        # A saved shard serves only where all that could change its counts is the same.
        circumstances = ascii((VERSION, snowball_version(), plan, shard[0].lead)).encode()
        paths.append(path := folder / f"{sha256(digest + circumstances).hexdigest()}.npz")
        if path.exists():
            resumed += 1
            continue
        running.append((workers.executor.submit(count_shard, plan, shard), shard, path))
        while running and (running[0][0].done() or len(running) > 2 * workers.capacity()):
            finish_oldest()
    while running:
        finish_oldest()
    return Counted(paths, documents, whole.hexdigest(), resumed)


def _digest(shard: list[Passage]) -> bytes:
    """UTF-8 never holds the two bytes that divide and mark the passages."""
    texts = [(b"\xfe" if passage.wikitext else b"") + passage.text.encode(errors="replace") for passage in shard]
    return sha256(b"\xff".join(texts)).digest()


def _shards(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    """They depend on the corpus alone, not on the number of workers."""
    shard: list[Passage] = []
    size = 0
    for passage in passages:
        if shard and (size >= PIECE or passage.lead):
            yield shard
            shard, size = [], 0
        shard.append(passage)
        size += len(passage.text) * (MARKUP_COST if passage.wikitext else 1) + WINDOW
    if shard:
        yield shard
