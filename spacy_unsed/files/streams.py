"""Users' files: reading them as they were saved, and replacing them only when the new one is whole."""

import bz2
import gzip
import io
import lzma
import os
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import filterfalse
from pathlib import Path
from secrets import token_hex
from typing import IO, Any

from ..errors import UnsedError
from .encodings import detect_encoding, not_text, require_encoding

COMPRESSED: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
TEXT_FORMATS = ("", ".txt", ".text", ".md")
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


def text_files(path: Path, note: Callable[[str], None]) -> dict[str, Path]:
    """The file itself, or those in a folder, by name."""
    if not path.is_dir():
        with reading(path):
            path.stat()
        return {path.name: path}
    if not (found := files_under(path, lambda file: format_of(file) in TEXT_FORMATS, note)):
        raise UnsedError(f"There are no text files in {path}.")
    return {file.relative_to(path).as_posix(): file for file in found}


def open_bytes(path: Path) -> IO[bytes]:
    stream: IO[bytes] = COMPRESSED.get(path.suffix.lower(), open)(path, "rb")
    return stream


def encoding_of(path: Path) -> str:
    with reading(path), open_bytes(path) as stream:
        return detect_encoding(stream, path)


def open_text(path: Path, encoding: str | None = None, newline: str | None = None) -> IO[str]:
    """Starts after any byte-order mark."""
    encoding = encoding or encoding_of(path)
    require_encoding(encoding)
    with ExitStack() as on_failure:
        stream = on_failure.enter_context(io.TextIOWrapper(open_bytes(path), encoding, newline=newline))
        if stream.read(1) != "\ufeff":
            stream.seek(0)
        on_failure.pop_all()
    return stream


def read_text(path: Path, encoding: str | None = None, newline: str | None = None) -> str:
    with reading(path), open_text(path, encoding, newline) as stream:
        return require_text(stream.read(), path)


def read_small_text(path: Path, limit: int) -> str:
    """No more than `limit` bytes are ever unpacked."""
    with reading(path), open_bytes(path) as stream:
        if len(stream.read(limit + 1)) > limit:
            raise UnsedError(f"{path.name} is too large: the limit is {limit:,} bytes, unpacked.")
    return read_text(path)


def require_text(text: str, path: Path) -> str:
    if "\0" in text:
        raise not_text(path)
    return text


@contextmanager
def reading(path: Path, position: Callable[[], str] = str) -> Iterator[None]:
    """Turns a failure to read into a message that names the file and the place."""
    try:
        yield
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise UnsedError(f"Cannot open {path}: {error.strerror}.") from error
    except UnicodeError as error:
        raise UnsedError(
            f"{path} mixes encodings or is damaged{position()}: {error}. Save it as UTF-8, or give its --encoding."
        ) from error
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
