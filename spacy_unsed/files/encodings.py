"""Which encoding a file is in."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from ..errors import UnsedError
from .oddities import is_garbled, oddities

NAMES = {"cp1252": "Windows-1252", "mac_roman": "Mac Roman"}
MARKS = {
    codecs.BOM_UTF32_LE: "utf_32_le",
    codecs.BOM_UTF32_BE: "utf_32_be",
    codecs.BOM_UTF16_LE: "utf_16_le",
    codecs.BOM_UTF16_BE: "utf_16_be",
    codecs.BOM_UTF8: "utf_8",
}
SAMPLE_BYTES = 8000

_CHUNK = 65_536
_AROUND = 8
_STRETCH = re.compile(rb"[\x80-\xff](?:[\0-\x7f]{0,%d}+[\x80-\xff])*+" % (2 * _AROUND))
_UTF8 = re.compile(
    rb"[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\xbf]{2}|\xef\xbb\xbf|\xf0\x9f[\x80-\xbf]{2}"
    rb"|(?:[\xc4-\xdf][\x80-\xbf]){3}|(?:[\xe0-\xef][\x80-\xbf]{2}){2}"
)
"""Accents, punctuation, emoji and words of other scripts, but not what older encodings spell by chance, as in Spaß“."""
_WORD = re.compile(r"[^\0-@]+")


def byte_order_mark(stream: IO[bytes]) -> bytes:
    """The one that the stream starts with, or nothing."""
    start = stream.read(4)
    stream.seek(0)
    return next(filter(start.startswith, MARKS), b"")


def detect_encoding(stream: IO[bytes], path: Path) -> str:
    if mark := byte_order_mark(stream):
        return "utf_8_sig" if mark == codecs.BOM_UTF8 else MARKS[mark]
    sample = _sample(stream)
    if _reading(sample, "utf_8") is not None:
        return "utf_8"
    _refuse_utf8(stream, path)
    return _western_encoding(sample, path)


def _western_encoding(sample: bytes, path: Path) -> str:
    """The one in which the sample reads best. The libraries that guess cannot tell these two apart in short files."""
    texts = {encoding: text for encoding in NAMES if (text := _reading(sample, encoding)) is not None}
    counts = {encoding: oddities(text) for encoding, text in texts.items()}
    best = min(counts, key=counts.__getitem__)
    if is_garbled(texts[best]):
        raise UnsedError(
            f"{path} does not seem to be in Unicode, Windows-1252 or Mac Roman. "
            "Save it as UTF-8, or name its --encoding, such as cp1251 or shift-jis."
        )
    if len(set(texts.values())) > len(set(counts.values())):
        pairs = zip(*map(_WORD.findall, texts.values()), strict=True)
        windows, mac = next(pair for pair in pairs if pair[0] != pair[1])
        raise UnsedError(
            f"{path} may hold {windows!r:.40} or {mac!r:.40}. "
            "Add --encoding cp1252 for the first or --encoding mac-roman for the second, or save it as UTF-8."
        )
    return best


def _reading(sample: bytes, encoding: str) -> str | None:
    try:
        return sample.decode(encoding)
    except UnicodeError:
        return None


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
    """The first stretches that are not ASCII, wherever they are, with the bytes around them. It cuts no character."""
    sample = bytearray()
    for chunk in _chunks(stream):
        for found in () if chunk.isascii() else _STRETCH.finditer(chunk):
            sample += chunk[max(0, found.start() - _AROUND) : found.end() + _AROUND]
            if len(sample) >= SAMPLE_BYTES and sample[-1:].isascii():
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
