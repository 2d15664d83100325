"""The titles in a book of stories, essays or poems, which have no numbers to tell them by."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

LONGEST_TITLE = 80
SHORTEST_STORY = 1500
"""Characters. A line in capitals with less after it may as well be a sign, a signature or a speaker."""
SHORTEST_LISTED = 200
"""The same, for a title that the table of contents has."""
LONGEST_CONTENTS = 6000
FEWEST_UNLISTED = 3
LONGEST_MEAN = 65_000
"""Characters for each title. Rarer lines than that are the notices and headlines that any novel has."""
MOST_UNEVEN = 50
"""How many times the length of the usual story the longest may have."""

_SHORT_LINE = re.compile(rf"^[^\S\n]*+(\S.{{0,{LONGEST_TITLE}}}+)$", re.M)
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")
_CONTENTS = re.compile(r"^[^\w\n]*+(?:table of )?contents\W*?$", re.I | re.M)
_NO_TITLE = re.compile(
    r"(?:the )?end\b.*|finis|(?:table of )?contents|by\b.*|illustration.*|footnotes?|page|to|(?:part )?[ivxlc]+"
)
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")


class Title(NamedTuple):
    """A short line that starts a paragraph, in capitals or with a capital to each long word."""

    start: int
    end: int
    words: str
    is_set_apart: bool
    """By more than the one blank line that comes before any paragraph."""


def find_titles(text: str, start: int, end: int) -> list[Title]:
    """None, or at least two, between `start` and `end`. A book is taken to keep to one way of setting them."""
    lines = list(_lines(text, start, end))
    listed = _followed(_listed(lines, text, start, end), end, SHORTEST_LISTED)
    if len(listed) > 1 and _divide(listed, end):
        return listed
    # A speaker or a refrain comes again.
    counts = Counter(_plain(line.words) for line in lines)
    for style in (
        [line for line in lines if line.is_set_apart],
        [line for line in lines if line.words.isupper()],
        [line for line in lines if not line.words.isupper()],
    ):
        titles = _followed([line for line in style if counts[_plain(line.words)] < 3], end, SHORTEST_STORY)
        is_usual = len(titles) >= max(FEWEST_UNLISTED, len(style) / 3, (end - start) / LONGEST_MEAN)
        if is_usual and titles[0].start - start < (end - start) / 10 and _divide(titles, end):
            return titles
    return []


def _lines(text: str, start: int, end: int) -> Iterator[Title]:
    # A text with few blank lines has each paragraph on a line.
    is_spaced = len(_BLANK_LINE.findall(text, start, end)) * 50 > text.count("\n", start, end)
    for line in _SHORT_LINE.finditer(text, start, end):
        if _is_title(words := line[1].strip(" \t\r*_")):
            before = text[max(start, line.start() - LONGEST_TITLE) : line.start()]
            breaks = before[len(before.rstrip()) :].count("\n") if before.strip() else 3
            if breaks > 1 or not is_spaced:
                yield Title(line.start(), line.end(), words, is_spaced and breaks > 2)


def _is_title(line: str) -> bool:
    words = _WORD.findall(line)
    if not words or line[0] in "[(" or line[-1] in ",;:-—" or _NO_TITLE.fullmatch(_plain(line)):
        return False
    if line[0] in "\"“'‘" and not (line.isupper() and line[-2].isalpha()):
        return False
    is_cased = line[0].isupper() and all(word[0].isupper() for word in words if len(word) > 4 or word is words[-1])
    return line.isupper() or (is_cased and line[-1] not in '.!?"”')


def _plain(words: str) -> str:
    return " ".join(_WORD.findall(words.casefold().replace("’", "'")))


def _listed(lines: Sequence[Title], text: str, start: int, end: int) -> list[Title]:
    """Those that a table of contents has before them, each at its first place after that."""
    if not (heading := _CONTENTS.search(text, start, start + (end - start) // 4)):
        return []
    contents, stop = "", heading.end() + LONGEST_CONTENTS
    found: dict[str, Title] = {}
    for line in lines:
        if line.start > heading.end():
            # The table ends where the first of its entries comes again.
            if not found and line.start < stop + LONGEST_CONTENTS:
                contents = f" {_plain(text[heading.end() : min(stop, line.start)])} "
            if f" {_plain(line.words)} " in contents:
                found.setdefault(_plain(line.words), line)
    return list(found.values())


def _followed(lines: Sequence[Title], end: int, shortest: int) -> list[Title]:
    """Those with enough text after them. That leaves out the title page, and all but the last line of a long title."""
    stops = [*(line.start for line in lines[1:]), end]
    return [line for line, stop in zip(lines, stops, strict=False) if stop - line.end >= shortest]


def _divide(titles: Sequence[Title], end: int) -> bool:
    """Whether they run through the text, unlike the headlines that a novel quotes in one place."""
    sizes = [stop - start for start, stop in pairwise([*(title.start for title in titles), end])]
    return max(sizes) <= min(0.75 * sum(sizes), MOST_UNEVEN * median(sizes))
