"""Word vectors as they are stored, and the cosine of a word with the mean direction of some seeds."""

from collections.abc import Sequence
from functools import cached_property
from io import BytesIO
from zipfile import ZIP_STORED, ZipFile

import numpy as np
from numpy.typing import NDArray

from .archive import pack_zip, zipped_lines

COMMON = 8000
"""The commonest words, whose mean is the centre of the space."""
_BLOCK = 4096


class Vectors:
    """A direction and a length for each word and phrase, commonest first. Names have neither."""

    def __init__(self, data: bytes) -> None:
        self._archive = archive = ZipFile(BytesIO(data))
        self.words = zipped_lines(archive, "words.txt")
        self.names = zipped_lines(archive, "names.txt")
        self.lengths = np.frombuffer(archive.read("lengths"), "<f4")

    @cached_property
    def directions(self) -> NDArray[np.int8]:
        return np.frombuffer(self._archive.read("directions"), np.int8).reshape(len(self.words), -1)

    @staticmethod
    def pack(words: list[str], names: list[str], vectors: NDArray[np.float32]) -> bytes:
        directions = np.rint(127 * vectors / np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-9))
        lengths = np.linalg.norm(vectors, axis=1)
        members = {"directions": directions.astype(np.int8).tobytes(), "lengths": lengths.astype("<f4").tobytes()}
        return pack_zip({"words.txt": words, "names.txt": names}, members.items(), ZIP_STORED)


def unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9), dtype=np.float32)


def anchor(directions: NDArray[np.int8], seeds: Sequence[int]) -> NDArray[np.float32]:
    """Zero if there are no seeds."""
    return unit(unit(directions[list(seeds)].astype(np.float32)).sum(axis=0))


def cosines(directions: NDArray[np.int8], anchors: NDArray[np.float32]) -> NDArray[np.float32]:
    """A row for each anchor and a column for each word."""
    result = np.empty((len(anchors), len(directions)), dtype=np.float32)
    # In blocks, so that the vectors are never all in memory as floats.
    for start in range(0, len(directions), _BLOCK):
        block = directions[start : start + _BLOCK].astype(np.float32)
        result[:, start : start + _BLOCK] = anchors @ block.T / np.sqrt(np.einsum("ij,ij->i", block, block) + 1e-9)
    return result
