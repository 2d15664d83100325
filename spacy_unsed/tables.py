"""The tables folder: a record in JSON, a zip of counts for each layer, and a zip of word vectors.

Each zip is named after its checksum and the record is written last, so a folder is always whole.
"""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property
from hashlib import sha256
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import numpy as np
from numpy.typing import NDArray

from .cues import Cues, bundled_cues, parse_cues
from .errors import UnsedError
from .files import replacing
from .morphology import Stemmer

FORMAT = 1
RECORD = "tables.json"
BUNDLED = Path(__file__).parent / "data" / "tables"
_PART = re.compile(r"(counts|vectors)-[0-9a-f]{16}\.zip")

Part = tuple[dict[str, Any], bytes]
"""A layer or the vectors: its description in the record, and its zip."""


class Counts:
    """One corpus: how often each stem occurs, and how often near each stem that has a column."""

    def __init__(self, data: bytes) -> None:
        self._zip = ZipFile(BytesIO(data))
        self.stems = _lines(self._zip, "stems.txt")
        self.rows = dict(zip(self.stems, range(len(self.stems)), strict=True))
        self.columns = {stem: i for i, stem in enumerate(_lines(self._zip, "columns.txt"))}
        self.frequencies = self._integers("frequencies")

    @cached_property
    def words(self) -> list[str]:
        """The spellings behind the stems, commonest first."""
        return _lines(self._zip, "words.txt")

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
        return _zip(lists, zip(names, map(planes, chain([frequencies], pairs)), strict=True), ZIP_DEFLATED)


class Vectors:
    """A direction and a length for each word and phrase, commonest first. Names have neither."""

    def __init__(self, data: bytes) -> None:
        archive = ZipFile(BytesIO(data))
        self.words = _lines(archive, "words.txt")
        self.names = _lines(archive, "names.txt")
        self.directions = np.frombuffer(archive.read("directions"), np.int8).reshape(len(self.words), -1)
        self.lengths = np.frombuffer(archive.read("lengths"), "<f4")

    @staticmethod
    def pack(words: list[str], names: list[str], vectors: NDArray[np.float32]) -> bytes:
        directions = np.rint(127 * vectors / np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-9))
        lengths = np.linalg.norm(vectors, axis=1)
        members = {"directions": directions.astype(np.int8).tobytes(), "lengths": lengths.astype("<f4").tobytes()}
        return _zip({"words.txt": words, "names.txt": names}, members.items(), ZIP_STORED)


class Tables:
    def __init__(self, read: Callable[[str], bytes], origin: str) -> None:
        """`read` gives the bytes of a file of the folder. All are read and checked at once."""
        try:
            self.files = {RECORD: read(RECORD)}
            self.record: dict[str, Any] = json.loads(self.files[RECORD])
            if self.record["format"] > FORMAT:
                raise UnsedError(
                    f"The tables in {origin} have format {self.record['format']}, newer than format {FORMAT}, "
                    "which this version reads. Upgrade spacy-unsed, or build them again with this version."
                )
            if self.record["checksum"] != _checksum(self.record):
                raise ValueError(f"{RECORD} does not match its checksum")
            for part in filter(None, (*self.record["layers"], self.record["vectors"])):
                name = part["file"]
                if not _PART.fullmatch(name) or name != _name(name.partition("-")[0], data := read(name)):
                    raise ValueError(f"{name} does not match its checksum")
                self.files[name] = data
        except UnsedError:
            raise
        except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
            raise UnsedError(
                f"The tables in {origin} are damaged ({error}). Copy them afresh, or run `unsed build` again."
            ) from error
        self.lang: str = self.record["lang"]
        self.checksum: str = self.record["checksum"]
        self.stemmer = Stemmer(self.lang, self.record["stemmed"])

    @classmethod
    def load(cls, folder: str | Path | None) -> "Tables":
        """None and "default" are the bundled tables."""
        if folder is None or folder == "default":
            return _bundled()
        path = Path(folder).expanduser()
        if not (path / RECORD).is_file():
            raise UnsedError(f"There are no tables in {path}: {RECORD} is missing. Give a folder from `unsed build`.")
        return cls(lambda name: (path / name).read_bytes(), str(path))

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> "Tables":
        return cls(files.__getitem__, "memory")

    @classmethod
    def assemble(cls, settings: Mapping[str, Any], layers: Iterable[Part], vectors: Part | None) -> "Tables":
        files = {}

        def part(kind: str, description: Mapping[str, Any], data: bytes) -> dict[str, Any]:
            files[name := _name(kind, data)] = data
            return {**description, "file": name}

        record = {**settings, "format": FORMAT, "layers": [part("counts", *layer) for layer in layers]}
        record["vectors"] = vectors and part("vectors", *vectors)
        record["checksum"] = _checksum(record)
        return cls.from_files(files | {RECORD: json.dumps(record, indent=1, sort_keys=True).encode() + b"\n"})

    @cached_property
    def layers(self) -> list[Counts]:
        return [Counts(data) for _, data in self.parts()[0]]

    @cached_property
    def vectors(self) -> Vectors | None:
        part = self.parts()[1]
        return part and Vectors(part[1])

    @property
    def cues(self) -> Cues:
        return parse_cues(self.record["cues"] or bundled_cues(self.lang), self.lang)

    def parts(self) -> tuple[list[Part], Part | None]:
        """The layers and the vectors, as `assemble` takes them."""
        layers, vectors = self.record["layers"], self.record["vectors"]
        return [(layer, self.files[layer["file"]]) for layer in layers], vectors and (
            vectors,
            self.files[vectors["file"]],
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Tables.from_files, (self.files,)


def save_files(files: Mapping[str, bytes], folder: Path) -> None:
    """Writes the files, the record last, and then removes the zips of any earlier tables."""
    for name in sorted(files, key=lambda name: name == RECORD):
        with replacing(folder / name) as partial:
            partial.write_bytes(files[name])
    for path in folder.iterdir():
        if _PART.fullmatch(path.name) and path.name not in files:
            path.unlink()


@cache
def _bundled() -> Tables:
    return Tables.load(BUNDLED)


def _checksum(record: Mapping[str, Any]) -> str:
    return sha256(json.dumps({**record, "checksum": ""}, sort_keys=True).encode()).hexdigest()


def _name(kind: str, data: bytes) -> str:
    return f"{kind}-{sha256(data).hexdigest()[:16]}.zip"


def _lines(archive: ZipFile, name: str) -> list[str]:
    return archive.read(name).decode().splitlines()


def _zip(lists: Mapping[str, list[str]], members: Iterable[tuple[str, bytes]], compression: int) -> bytes:
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for group in (((name, "\n".join(lines).encode()) for name, lines in lists.items()), members):
            for name, data in group:
                # A bare ZipInfo has a fixed date, so the same input gives the same bytes.
                info = ZipInfo(name)
                info.create_system = 3
                archive.writestr(info, data, compression)
    return buffer.getvalue()
