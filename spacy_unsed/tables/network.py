"""The learned word table and the context network, as they are stored."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import Any
from zipfile import ZIP_STORED, ZipFile

import numpy as np
from numpy.typing import NDArray

from .archive import array_members, pack_zip, zipped_array, zipped_lines


class Network:
    """It has a row for each special code, then for each word of the vectors, then for each of `phrases`.

    The arrays are the layers of training/student.py, and what training/teaching.py adds to them.
    """

    def __init__(self, data: bytes) -> None:
        archive = ZipFile(BytesIO(data))
        self.feelings, self.phrases = zipped_lines(archive, "feelings.txt"), zipped_lines(archive, "phrases.txt")
        self._archive = archive

    def __getitem__(self, name: str) -> NDArray[Any]:
        return zipped_array(self._archive, name)

    def __contains__(self, name: str) -> bool:
        return f"{name}.npy" in self._archive.namelist()

    def embeddings(self) -> NDArray[np.float32]:
        return np.asarray(self["embeddings"] * self["scales"][:, None], dtype=np.float32)

    @staticmethod
    def pack(
        feelings: Sequence[str], phrases: Sequence[str], embeddings: NDArray[np.float32], arrays: Mapping[str, Any]
    ) -> bytes:
        scales = np.maximum(np.abs(embeddings).max(axis=1), 1e-9) / 127
        arrays = {**arrays, "scales": scales, "embeddings": np.rint(embeddings / scales[:, None]).astype(np.int8)}
        return pack_zip({"feelings.txt": feelings, "phrases.txt": phrases}, array_members(arrays), ZIP_STORED)
