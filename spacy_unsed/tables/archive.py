"""The zips that hold the parts of the tables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import BytesIO
from typing import Any
from zipfile import ZipFile, ZipInfo

import numpy as np
from numpy.typing import NDArray


def zipped_lines(archive: ZipFile, name: str) -> list[str]:
    return archive.read(name).decode().splitlines()


def pack_zip(lists: Mapping[str, Sequence[str]], members: Iterable[tuple[str, bytes]], compression: int) -> bytes:
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for group in (((name, "\n".join(lines).encode()) for name, lines in lists.items()), members):
            for name, data in group:
                # A bare ZipInfo has a fixed date, so the same input gives the same bytes.
                info = ZipInfo(name)
                info.create_system = 3
                archive.writestr(info, data, compression)
    return buffer.getvalue()


def zipped_array(archive: ZipFile, name: str) -> NDArray[Any]:
    return np.asarray(np.load(BytesIO(archive.read(f"{name}.npy")), allow_pickle=False))


def array_members(arrays: Mapping[str, Any]) -> Iterator[tuple[str, bytes]]:
    for name in sorted(arrays):
        np.save(buffer := BytesIO(), arrays[name], allow_pickle=False)
        yield f"{name}.npy", buffer.getvalue()
