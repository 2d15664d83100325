"""Where a text's paragraphs and quotations are."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..files.books import Stretch, body, is_wrapped

WRAPPED_LINE = range(40, 131)
"""The lengths of a line that a margin has ended."""

_LINE_BREAK = re.compile(r"\n\s*+")
_OPENING = re.compile(r"""["“‘`]|(?<!\w)'""")
_DOUBLE = re.compile(r"""(?P<opening>“|(?<![^\s(\[_—–:‘`-])"(?=[^\s,;)]))|(?P<closing>[”"])""")
_SINGLE = re.compile(
    r"""(?P<opening>(?<![^\s(\["“—–-])(?:‘|['`](?!(?:tis|twas|em|till?|cause)\b))(?=\S))
    |(?P<closing>(?<=[.,!?;:—_-])['’](?!\w)|(?<=\w)(?<!s|n)['’](?![\w]))""",
    re.VERBOSE,
)


class Quotation(NamedTuple):
    """From its opening mark to just after its closing one."""

    start: int
    end: int
    closed: bool
    """If not, the speech goes on in the next paragraph."""


class Paragraph(NamedTuple):
    """A paragraph's place, and its quotations in order."""

    start: int
    end: int
    quotations: list[Quotation]


def find_paragraphs(text: str) -> list[Paragraph]:
    marks = _marks_of_speech(text)
    return [Paragraph(start, end, list(_quotations(text, start, end, marks))) for start, end in paragraph_edges(text)]


def paragraph_edges(text: str) -> Iterator[Stretch]:
    """A blank line ends a paragraph. So does any line break that no margin explains, unless the text is wrapped.

    Project Gutenberg's header and licence are left out.
    """
    if "\n" not in text:
        yield 0, len(text)
        return
    start, end = body(text)
    line, wrapped = start, is_wrapped(text[start:end])
    for found in _LINE_BREAK.finditer(text, start, end):
        before, after = text[line : found.start()].rstrip(), text[found.end() : found.end() + 1]
        is_unfinished = len(before) in WRAPPED_LINE and before[-1] not in ".!?\"”’'"
        if found.group().count("\n") > 1 or not (wrapped or is_unfinished or after.islower()):
            yield start, found.start()
            start = found.end()
        line = found.end()
    yield start, end


def is_speech(text: str, quotation: Quotation) -> bool:
    """A title or a "so-called" word in quotation marks is no one's turn."""
    inside = text[quotation.start + 1 : quotation.end - 1]
    return not quotation.closed or not inside[-1:].isalnum() or inside.count(" ") > 3


def inner_speech(text: str, outer: Quotation) -> list[Quotation]:
    """What a speaker quotes, in the other kind of marks. One that is left open is most often an apostrophe."""
    marks = _SINGLE if text[outer.start] in '"“' else _DOUBLE
    inner = _quotations(text, outer.start + 1, outer.end, marks)
    return [quotation for quotation in inner if quotation.closed and is_speech(text, quotation)]


def between(quotations: Sequence[Quotation], start: int, end: int) -> list[Stretch]:
    """The narration before each quotation of a stretch, and after the last."""
    starts, ends = [start, *(quotation.end for quotation in quotations)], [*(q.start for q in quotations), end]
    return list(zip(starts, ends, strict=True))


def may_have_speech(text: str) -> bool:
    return bool(_OPENING.search(text))


def has_dialogue(text: str) -> bool:
    """Whether it reads as a story: many of its paragraphs start with speech, and some of that has a tag."""
    paragraphs = find_paragraphs(text)
    spoken = sum(any(quotation.start == start for quotation in quotations) for start, _, quotations in paragraphs)
    tagged = any(text[q.end - 2] in ",!?" and q.end < end for _, end, quotations in paragraphs for q in quotations)
    return tagged and 20 * spoken >= len(paragraphs)


def _marks_of_speech(text: str) -> re.Pattern[str]:
    """A book puts speech in double or in single marks, and keeps the other kind for quotations inside it."""
    doubles = text.count("“") + text.count('"') / 2
    singles = len(re.findall(r"""(?:^|\s)[‘'`][A-Z]""", text))
    return _SINGLE if singles > doubles or (singles == doubles and text.startswith(("‘", "'"))) else _DOUBLE


def _quotations(text: str, start: int, end: int, marks: re.Pattern[str]) -> Iterator[Quotation]:
    opened = None
    for mark in marks.finditer(text, start, end):
        if opened is None:
            opened = mark.start() if mark["opening"] else None
        elif mark["closing"] or (mark.group() == '"' and not text[mark.start() - 1].isspace()):
            yield Quotation(opened, mark.end(), True)
            opened = None
    if opened is not None:
        yield Quotation(opened, end, False)
