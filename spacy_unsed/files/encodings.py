"""Which encoding a file is in."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

import chardet

from ..errors import UnsedError

NAMES = {"cp1252": "Windows-1252", "mac-roman": "Mac Roman"}
LEAD = 1.2
"""How much likelier Mac Roman must be than Windows-1252, which most such files are in. A short file is often a tie."""
MARKS = {
    codecs.BOM_UTF32_LE: "utf_32_le",
    codecs.BOM_UTF32_BE: "utf_32_be",
    codecs.BOM_UTF16_LE: "utf_16_le",
    codecs.BOM_UTF16_BE: "utf_16_be",
    codecs.BOM_UTF8: "utf_8",
}
SAMPLE_BYTES = 8000

_CHUNK, _BLOCK = 65_536, 64
_UTF8 = re.compile(
    rb"[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\xbf]{2}|\xef\xbb\xbf|\xf0\x9f[\x80-\xbf]{2}"
    rb"|(?:[\xc4-\xdf][\x80-\xbf]){3}|(?:[\xe0-\xef][\x80-\xbf]{2}){2}"
)
"""Accents, punctuation, emoji and words of other scripts, but not what older encodings spell by chance, as in Spaß“."""


def byte_order_mark(stream: IO[bytes]) -> bytes:
    """The one that the stream starts with, or nothing."""
    start = stream.read(4)
    stream.seek(0)
    return next(filter(start.startswith, MARKS), b"")


def detect_encoding(stream: IO[bytes], path: Path) -> str:
    if mark := byte_order_mark(stream):
        return "utf_8_sig" if mark == codecs.BOM_UTF8 else MARKS[mark]
    sample = _sample(stream)
    with suppress(UnicodeError):
        sample.decode()
        return "utf_8"
    _refuse_utf8(stream, path)
    guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=NAMES, compat_names=False)
    best = max(guesses, key=lambda guess: guess["confidence"] * (LEAD if guess["encoding"] == "cp1252" else 1))
    if not best["encoding"]:
        raise UnsedError(f"{path} does not seem to be text. If it is, save it as UTF-8, or name its --encoding.")
    return best["encoding"]


def encoding_remarks(path: Path, encoding: str) -> list[str]:
    if encoding not in NAMES:
        return []
    return [f"Reading {path.name} as {NAMES[encoding]}; --encoding picks another."]


def require_encoding(name: str) -> None:
    try:
        "a".encode(name)
    except (LookupError, ValueError) as error:
        raise UnsedError(f"There is no encoding {name!r}. Try utf-8, cp1252, mac-roman or shift-jis.") from error


def _sample(stream: IO[bytes]) -> bytes:
    """The first stretches that are not plain ASCII, wherever they are. It never ends inside a character."""
    sample = bytearray()
    for chunk in _chunks(stream):
        for start in range(0, 0 if chunk.isascii() else len(chunk), _BLOCK):
            block = chunk[start : start + _BLOCK]
            if not block.isascii():
                sample += block
            if len(sample) >= SAMPLE_BYTES and block[-1:].isascii():
                return bytes(sample)
    return bytes(sample)


def _refuse_utf8(stream: IO[bytes], path: Path) -> None:
    stream.seek(0)
    lines = 1
    for chunk in _chunks(stream):
        chunk += stream.readline(SAMPLE_BYTES)
        if b"\0" in chunk:
            raise not_text(path)
        if found := _UTF8.search(chunk):
            line = lines + chunk.count(b"\n", 0, found.start())
            raise UnsedError(
                f"{path} mixes encodings: line {line} has UTF-8, and other parts do not. "
                "Save each part as UTF-8 before joining them. If it is all in one encoding, name that with --encoding."
            )
        lines += chunk.count(b"\n")


def not_text(path: Path) -> UnsedError:
    return UnsedError(f"{path} is not text: it holds NUL bytes. If it is UTF-16, add --encoding utf-16-le.")


def _chunks(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: stream.read(_CHUNK), b"")
