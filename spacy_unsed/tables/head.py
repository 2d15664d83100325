"""What was fitted to a user's labels, as it is stored. It holds weights for single words, and no sentence."""

from dataclasses import dataclass, fields
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from numpy.typing import NDArray

from .archive import array_members, pack_zip, zipped_array, zipped_lines

MOST_GAIN = 9.0
"""In logs, either way."""


@dataclass(frozen=True)
class Head:
    """Each array has a column for each label."""

    words: list[str]
    shares: NDArray[np.float32]
    """How much of each of the network's feelings goes to each label."""
    bias: NDArray[np.float32]
    directions: NDArray[np.float32]
    """With a word's unit vector, and the bias, this gives the log of its gain."""
    corrections: NDArray[np.float32]
    """What each of `words` adds to that."""

    def pack(self) -> bytes:
        arrays = {name: value for name, value in vars(self).items() if name != "words"}
        return pack_zip({"words.txt": self.words}, array_members(arrays), ZIP_DEFLATED)

    @classmethod
    def unpack(cls, data: bytes) -> "Head":
        archive = ZipFile(BytesIO(data))
        return cls(
            zipped_lines(archive, "words.txt"),
            *(zipped_array(archive, name) for name in [field.name for field in fields(cls)][1:]),
        )
