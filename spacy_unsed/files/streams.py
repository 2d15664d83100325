"""Users' files: reading them as they were saved, and replacing them only when the new one is whole."""

import bz2
import gzip
import io
import json
import lzma
import os
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import filterfalse
from pathlib import Path
from secrets import token_hex
from typing import IO, Any

import srsly

from ..errors import UnsedError

COMPRESSED: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
TEXT_FORMATS = ("", ".txt", ".text", ".md")
NESTED_FORMATS = (".json", ".yaml", ".yml")
READ_ERRORS = (OSError, EOFError, UnicodeError, lzma.LZMAError, zlib.error)


def format_of(path: Path) -> str:
    """The suffix, less any that marks compression."""
    return Path(path.stem if path.suffix.lower() in COMPRESSED else path.name).suffix.lower()


def files_under(folder: Path, wanted: Callable[[Path], bool], note: Callable[[str], None]) -> list[Path]:
    """In a fixed order. Hidden files are passed over silently, and other unwanted ones with a note."""
    visible = (path for path in folder.rglob("*") if not any(part[0] == "." for part in path.relative_to(folder).parts))
    files = sorted(filter(Path.is_file, visible), key=lambda path: path.parts)
    if others := list(filterfalse(wanted, files)):
        note(f"Left out {len(others)} file(s) of other kinds in {folder}, such as {others[0].name}.")
    return list(filter(wanted, files))


def open_bytes(path: Path) -> IO[bytes]:
    stream: IO[bytes] = COMPRESSED.get(path.suffix.lower(), open)(path, "rb")
    return stream


def encoding_of(path: Path) -> str:
    """What the byte-order mark says; else UTF-8, or Windows-1252 if the first line beyond ASCII is not UTF-8."""
    from bs4.dammit import EncodingDetector, UnicodeDammit

    with open_bytes(path) as stream:
        line = next(filterfalse(bytes.isascii, stream), b"").ljust(4)
    marked = EncodingDetector.strip_byte_order_mark(line)[1]
    if marked:
        return "utf-8-sig" if marked == "utf-8" else marked[:6]
    return "utf-8" if UnicodeDammit(line, ["utf-8", "latin-1"]).original_encoding == "utf-8" else "cp1252"


def open_text(path: Path, newline: str | None = None) -> IO[str]:
    return io.TextIOWrapper(open_bytes(path), encoding_of(path), newline=newline)


def read_text(path: Path, newline: str | None = None) -> str:
    with reading(path), open_text(path, newline) as stream:
        return require_text(stream.read(), path)


def read_nested(path: Path) -> Any:
    """The data in a JSON or YAML file."""
    text = read_text(path)
    try:
        return json.loads(text) if format_of(path) == ".json" else srsly.yaml_loads(text)
    except (ValueError, RecursionError) as error:
        raise UnsedError(f"{path.name} is not valid JSON or YAML: {error}") from error


def require_text(text: str, path: Path) -> str:
    if "\0" in text:
        raise UnsedError(f"{path} is not text: it holds NUL bytes. If it is UTF-16, save it as UTF-8.")
    return text


@contextmanager
def reading(path: Path, position: Callable[[], str] = str) -> Iterator[None]:
    """Turns a failure to read into a message that names the file and the place."""
    try:
        yield
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise UnsedError(f"Cannot open {path}: {error.strerror}.") from error
    except UnicodeError as error:
        raise UnsedError(f"{path} mixes encodings or is damaged{position()}: {error}. Save it as UTF-8.") from error
    except READ_ERRORS as error:
        raise UnsedError(f"{path} is damaged{position()}: {error}.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary file that takes the place of `path` if the block ends well."""
    if path.exists() and not path.is_file():
        # A device or a pipe, such as /dev/stdout, must not be replaced by a file.
        yield path
        return
    path = path.resolve()
    partial = path.with_name(f".{token_hex(4)}.{path.name[-100:]}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.touch()
    except OSError as error:
        raise UnsedError(f"Cannot write {path}: {error.strerror}.") from error
    try:
        if path.exists():
            shutil.copymode(path, partial)
        yield partial
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)
