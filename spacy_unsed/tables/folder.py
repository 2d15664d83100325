"""The tables folder: a manifest in JSON, and a zip for each layer of counts and each other part.

Each zip is named after its checksum and the manifest is written last, so a folder is always whole.
"""

import json
import re
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import UnsedError
from ..files.streams import replacing
from ..language.cues import Cues, parse_cues
from ..language.emotions import Catalogue, bundled_catalogue_text, parse_catalogue
from ..language.morphology import Stemmer, snowball_version
from ..language.pack import DATA, FORMAT_1, listed_packs, pack_for
from .counts import Counts
from .head import Head
from .network import Network
from .stems import inferred_stemmer, pack_stems, stored_stemmer
from .vectors import Vectors

FORMAT = 2
MANIFEST = "tables.json"
PARTS = ("vectors", "stems", "network", "head")
_PART_NAME = re.compile(rf"(counts|{'|'.join(PARTS)})-[0-9a-f]{{16}}\.zip")

ReadFile = Callable[[str], bytes]


class Part(NamedTuple):
    """A layer or another part of the tables: what the manifest says of it, and its zip."""

    description: Mapping[str, Any]
    data: bytes


class Tables:
    """A whole model, with the cues and seeds that it was made with, so that an upgrade changes none of its answers."""

    def __init__(self, manifest: dict[str, Any], zips: Mapping[str, bytes]) -> None:
        self.manifest, self._zips = manifest, zips
        self.lang: str = manifest["lang"]
        self.checksum: str = manifest["checksum"]

    @classmethod
    def read(cls, read: ReadFile, origin: str) -> "Tables":
        """`read` gives the bytes of a file of the folder. All are read and checked at once."""
        try:
            manifest = json.loads(read(MANIFEST))
            if manifest["format"] > FORMAT:
                raise UnsedError(
                    f"The tables in {origin} have format {manifest['format']}, newer than format {FORMAT}, "
                    "which this version reads. Upgrade spacy-unsed, or build them again with this version."
                )
            if manifest["checksum"] != _checksum(manifest):
                raise ValueError(f"{MANIFEST} does not match its checksum")
            zips = {}
            for part in filter(None, (*manifest["layers"], *map(manifest.get, PARTS))):
                name = part["file"]
                if not _PART_NAME.fullmatch(name) or name != _name(name.partition("-")[0], data := read(name)):
                    raise ValueError(f"{name} does not match its checksum")
                zips[name] = data
        except UnsedError:
            raise
        except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
            raise UnsedError(
                f"The tables in {origin} are damaged ({error}). Copy them afresh, or run `unsed build` again."
            ) from error
        tables = cls(manifest, zips)
        return _from_format_1(tables) if manifest["format"] == 1 else tables

    @classmethod
    def load(cls, folder: str | Path | None, lang: str | None = None) -> "Tables":
        """None and "default" are the bundled tables of `lang`, or else of English."""
        if folder is None or folder == "default":
            return _bundled(lang or "en")
        path = Path(folder).expanduser()
        if not (path / MANIFEST).is_file():
            raise UnsedError(
                f"There are no tables in {path}: {MANIFEST} is missing. "
                "Give a folder from `unsed build` or `unsed train`."
            )
        return cls.read(lambda name: (path / name).read_bytes(), str(path))

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> "Tables":
        return cls.read(files.__getitem__, "memory")

    @classmethod
    def empty(cls, lang: str, stemmed: bool, window: int) -> "Tables":
        """With no counts yet, and this version's cues and seeds."""
        manifest = {"lang": lang, "window": window, "layers": [], "checksum": "", "edition": FORMAT}
        manifest |= {"stemmed": stemmed, "snowball": pack_for(lang).stemmers[0]}
        return cls(manifest, {}).changed(cues=pack_for(lang).cue_text(), emotions=bundled_catalogue_text())

    def changed(self, layer: Part | None = None, **changes: Any) -> "Tables":
        """A copy with one more layer, or with other parts or fields of the manifest."""
        zips = dict(self._zips)

        def stored(kind: str, part: Part) -> dict[str, Any]:
            zips[name := _name(kind, part.data)] = part.data
            return {**part.description, "file": name}

        manifest = self.manifest | {key: stored(key, v) if isinstance(v, Part) else v for key, v in changes.items()}
        if layer:
            manifest["layers"] = [*manifest["layers"], stored("counts", layer)]
        manifest["format"] = FORMAT
        manifest["checksum"] = _checksum(manifest)
        used = [part["file"] for part in (*manifest["layers"], *map(manifest.get, PARTS)) if part]
        return Tables(manifest, {name: zips[name] for name in used})

    def with_stems(self, stemmer: Stemmer) -> "Tables":
        """A copy that records the stem of each of its words, as `stemmer` gave them when they were counted."""
        if not stemmer.enabled:
            return self
        words = [word for layer in self.layers for word in layer.words]
        words += [*self.vectors.words, *self.vectors.names] if self.vectors else []
        # Unless Snowball gives these stems unaided, no version is named, and they are always read.
        description = {"version": None if stemmer.exceptions else snowball_version()}
        return self.changed(stems=Part(description, pack_stems(words, stemmer)), snowball=stemmer.algorithm)

    @cached_property
    def files(self) -> dict[str, bytes]:
        return {**self._zips, MANIFEST: json.dumps(self.manifest, indent=1, sort_keys=True).encode() + b"\n"}

    @cached_property
    def layers(self) -> list[Counts]:
        return [Counts(self._zips[layer["file"]]) for layer in self.manifest["layers"]]

    @cached_property
    def vectors(self) -> Vectors | None:
        return Vectors(data) if (data := self._part("vectors")) else None

    @cached_property
    def network(self) -> Network | None:
        return Network(data) if (data := self._part("network")) else None

    @cached_property
    def head(self) -> Head | None:
        return Head.unpack(data) if (data := self._part("head")) else None

    @property
    def saved(self) -> Mapping[str, Any]:
        """The emotions, overrides and threshold of the detector that they were saved from, if they were."""
        return dict(self.manifest.get("settings", {}))

    @cached_property
    def stemmer(self) -> Stemmer:
        stemmer = Stemmer(self.lang, self.manifest["snowball"], self.manifest["stemmed"])
        if (data := self._part("stems")) and self.manifest["stems"]["version"] != snowball_version():
            return stored_stemmer(data, stemmer)
        return stemmer

    @property
    def cues(self) -> Cues:
        return parse_cues(self.manifest["cues"], self.lang)

    @property
    def catalogue(self) -> Catalogue:
        return parse_catalogue(self.manifest["emotions"])

    @property
    def literal(self) -> bool:
        """Whether they date from format 1, when markup and line breaks were not read. They keep their answers."""
        return bool(self.manifest["edition"] == 1)

    def _part(self, kind: str) -> bytes | None:
        return self._zips[part["file"]] if (part := self.manifest.get(kind)) else None

    def __reduce__(self) -> tuple[Any, ...]:
        return Tables, (self.manifest, self._zips)


def save_files(files: Mapping[str, bytes], folder: Path) -> None:
    """Writes the files, the manifest last, and then removes the zips of any earlier tables."""
    for name in sorted(files, key=lambda name: name == MANIFEST):
        with replacing(folder / name) as partial:
            partial.write_bytes(files[name])
    for path in folder.iterdir():
        if _PART_NAME.fullmatch(path.name) and path.name not in files:
            path.unlink()


def _from_format_1(tables: Tables) -> Tables:
    """Format 1 took its cues and seeds from the package, which keeps those of that release."""
    migrated = tables.changed(
        cues=tables.manifest["cues"] or pack_for(tables.lang).cue_text(FORMAT_1),
        emotions=bundled_catalogue_text(FORMAT_1),
        snowball=tables.lang,
        edition=1,
    )
    return migrated.with_stems(inferred_stemmer(migrated.layers, migrated.stemmer))


@cache
def _bundled(lang: str) -> Tables:
    if not (folder := pack_for(lang).tables):
        raise UnsedError(
            f"No tables are bundled for the language {lang!r}, only for "
            f"{', '.join(code for code, pack in listed_packs().items() if pack.tables)}. Set `tables` to a folder from "
            f"`unsed pack --lang {lang}` or `unsed build --lang {lang}`."
        )
    return Tables.load(DATA / folder)


def _checksum(manifest: Mapping[str, Any]) -> str:
    return sha256(json.dumps({**manifest, "checksum": ""}, sort_keys=True).encode()).hexdigest()


def _name(kind: str, data: bytes) -> str:
    return f"{kind}-{sha256(data).hexdigest()[:16]}.zip"
