"""Which encoding a file is in."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from charset_normalizer import from_bytes

from ..errors import UnsedError

NAMES = {"cp1252": "Windows-1252", "mac_roman": "Mac Roman"}
UNICODE = ["utf_8", "utf_16", "utf_32"]
SAMPLE_BYTES = 8000

_BLOCK = 64
"""A multiple of four, so that leaving blocks out keeps UTF-16 and UTF-32 in step."""
_UTF8 = re.compile(
    rb"[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\xbf]{2}|\xef\xbb\xbf|\xf0\x9f[\x80-\xbf]{2}"
    rb"|(?:[\xc4-\xdf][\x80-\xbf]){3}|(?:[\xe0-\xef][\x80-\xbf]{2}){2}"
)
"""Accents, punctuation, emoji and words of other scripts, but not what older encodings spell by chance, as in Spaß“."""


def detect_encoding(stream: IO[bytes], path: Path) -> str:
    sample = _sample(stream)
    # Every encoding that can read the sample is wanted, however odd the text. Guessing its language as well
    # takes one small Windows file in ten for Mac Roman.
    matches = from_bytes(
        sample,
        steps=1,
        chunk_size=len(sample),
        threshold=float("inf"),
        language_threshold=float("inf"),
        cp_isolation=[*UNICODE, *NAMES],
        preemptive_behaviour=False,
    )
    match = min(matches, key=lambda match: match.encoding not in UNICODE)
    if match.encoding in NAMES:
        _refuse_utf8(stream, path)
    return "utf_8_sig" if match.bom and match.encoding == "utf_8" else match.encoding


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
            if len(sample) >= SAMPLE_BYTES and block[-2:].isascii():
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
    return iter(lambda: stream.read(1024 * _BLOCK), b"")
