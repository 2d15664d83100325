"""The zips that hold the parts of the tables."""

from collections.abc import Iterable, Mapping, Sequence
from io import BytesIO
from zipfile import ZipFile, ZipInfo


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
