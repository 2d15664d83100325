"""Plain text: where a book's own words begin and end, and its lines, sentences and paragraphs."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import pairwise
from statistics import mean, median

Stretch = tuple[int, int]

HEADER_LIMIT = 60_000
_START = re.compile(r"^\s?\*{3} ?START OF (?:TH\w+ )?(?:COPYRIGHTED )?PROJECT GUTENBERG[^*]{0,300}\*+.*\n", re.I | re.M)
_OLD_START = re.compile(r"^[ *]{1,8}(?:END[* ]+THE SMALL PRINT|SMALL PRINT!.{0,80}\*END\*).*\n", re.I | re.M)
_END = re.compile(r"^[ *]{0,8}END OF (?:TH\w+ )?(?:COPYRIGHTED )?PROJECT GUTENBERG", re.I | re.M)
_CREDIT = re.compile(
    r"\s*(?:Produced by|E-?text prepared by|This e-?(?:text|book) was|Transcribed from)(?:.+\n){1,8}", re.I
)


class Unit(StrEnum):
    """What a plain text is cut into."""

    LINE = "line"
    SENTENCE = "sentence"
    PARAGRAPH = "paragraph"
    CHAPTER = "chapter"
    DOCUMENT = "document"


_BREAKS = {
    Unit.LINE: re.compile(r"\n"),
    Unit.PARAGRAPH: re.compile(r"\n[^\S\n]*+\n"),
    Unit.SENTENCE: re.compile(r"""\n[^\S\n]*+\n|(?<![.!?…])(?P<mark>[.!?…]++)(?P<closing>["'”’)\]_]*+)\s++"""),
    Unit.DOCUMENT: re.compile(r"(?!)"),
}
_WORD = re.compile("[^\\W\\d_]|[\u2600-\u27bf\U0001f300-\U0001faff]")
_LAST_WORD = re.compile(r"[\w.]+\Z")


def gutenberg_header(text: str) -> re.Match[str] | None:
    """Its last line. The small print may come before the line that starts the book, after it, or after the book."""
    start = _START.search(text, 0, HEADER_LIMIT)
    footer = _END.search(text, start.end(), HEADER_LIMIT) if start else None
    return _OLD_START.search(text, start.end() if start else 0, footer.start() if footer else HEADER_LIMIT) or start


def body(text: str) -> Stretch:
    """The text less Project Gutenberg's header, credits and licence, if it has them."""
    if not (header := gutenberg_header(text)):
        return 0, len(text)
    start = (_CREDIT.match(text, header.end()) or header).end()
    footer = _END.search(text, start)
    return start, footer.start() if footer else len(text)


def has_words(text: str) -> bool:
    """Emoji count, and numbers do not."""
    return _WORD.search(text, *body(text)) is not None


def is_wrapped(text: str) -> bool:
    """Whether lines break at a margin, in mid-sentence, rather than between texts."""
    lines = [line.rstrip() for line in text[:HEADER_LIMIT].strip().split("\n")]
    pairs = [(line, following) for line, following in pairwise(lines) if line and following]
    if len(pairs) < 4 or "" not in lines or mean(following[0].isupper() for _, following in pairs) > 0.7:
        return False
    running = [line for line, _ in pairs]
    margin = sorted(map(len, running))[len(running) * 9 // 10]
    unfinished = sum(line[-1] not in ".!?" for line in running) / len(running)
    return 50 <= margin <= 130 and median(map(len, running)) > 0.85 * margin and unfinished > 0.6


def split(text: str, unit: Unit, abbreviations: Sequence[str]) -> Iterator[Stretch]:
    """The offsets of each unit of the body, without the white space around it. Blank ones are left out.

    Chapters have names, and so have their own `find_chapters`.
    """
    start, end = body(text)
    for match in _BREAKS[unit].finditer(text, start, end):
        if unit is not Unit.SENTENCE or _ends_sentence(match, abbreviations):
            yield from _trimmed(text, start, match.end())
            start = match.end()
    yield from _trimmed(text, start, end)


def _ends_sentence(match: re.Match[str], abbreviations: Sequence[str]) -> bool:
    if match.group().count("\n") > 1:
        return True
    if match.string[match.end() : match.end() + 1].islower() and (match["closing"] or match["mark"] in ("...", "…")):
        return False
    before = _LAST_WORD.search(match.string, max(0, match.start() - 12), match.start())
    word = before.group() if before and match["mark"] == "." else ""
    initial = len(word) == 1 and word.isupper() and word != "I"
    return not (initial or word.lower() in abbreviations)


def _trimmed(text: str, start: int, end: int) -> Iterator[Stretch]:
    piece = text[start:end]
    if kept := piece.strip():
        start += len(piece) - len(piece.lstrip())
        yield start, start + len(kept)
