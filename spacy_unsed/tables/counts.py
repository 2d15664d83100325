"""A layer of counts, as it is stored."""

from collections.abc import Iterable
from functools import cached_property
from io import BytesIO
from itertools import chain
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from numpy.typing import NDArray

from .archive import pack_zip, zipped_lines


class Counts:
    """One corpus: how often each stem occurs, and how often near each stem that has a column."""

    def __init__(self, data: bytes) -> None:
        self._zip = ZipFile(BytesIO(data))

    @cached_property
    def stems(self) -> list[str]:
        return zipped_lines(self._zip, "stems.txt")

    @cached_property
    def rows(self) -> dict[str, int]:
        return dict(zip(self.stems, range(len(self.stems)), strict=True))

    @cached_property
    def columns(self) -> dict[str, int]:
        return {stem: i for i, stem in enumerate(zipped_lines(self._zip, "columns.txt"))}

    @cached_property
    def frequencies(self) -> NDArray[np.float64]:
        return self._integers("frequencies")

    @cached_property
    def words(self) -> list[str]:
        """The spellings behind the stems, commonest first."""
        return zipped_lines(self._zip, "words.txt")

    def column(self, stem: str) -> NDArray[np.float64]:
        return self._integers(f"columns/{self.columns[stem]}")

    def _integers(self, name: str) -> NDArray[np.float64]:
        planes = np.frombuffer(self._zip.read(name), np.uint8).reshape(-1, len(self.stems))
        return np.asarray(sum(plane * 256.0**i for i, plane in enumerate(planes)))

    @staticmethod
    def pack(
        words: list[str],
        stems: list[str],
        frequencies: NDArray[np.int64],
        columns: list[str],
        pairs: Iterable[NDArray[np.int64]],
    ) -> bytes:
        def planes(values: NDArray[np.int64]) -> bytes:
            # All the low bytes, then all the next: the high ones are mostly zero, and compress to nothing.
            width = max(1, (int(values.max()).bit_length() + 7) // 8)
            return b"".join((values >> 8 * i).astype(np.uint8).tobytes() for i in range(width))

        lists = {"words.txt": words, "stems.txt": stems, "columns.txt": columns}
        names = ["frequencies", *(f"columns/{i}" for i in range(len(columns)))]
        return pack_zip(lists, zip(names, map(planes, chain([frequencies], pairs)), strict=True), ZIP_DEFLATED)
