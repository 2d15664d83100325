"""A book's title and its chapters, found from the lines that look like headings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from .books import body, gutenberg_header
from .titles import find_titles

SHORTEST = 200
"""Characters. Headings that stand closer together than this are a table of contents, or a list."""
LONGEST_TITLE = 100

_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth"
_TENS = "twent thirt fort fift sixt sevent eight ninet"
_VALUES = {
    **{word: n for n, word in enumerate(f"{_UNITS} eighteen nineteen".split(), 1)},
    **{word: n for n, word in enumerate(f"{_ORDINALS} fifteenth sixteenth seventeenth eighteenth".split(), 1)},
    **{stem + ending: 10 * n for n, stem in enumerate(_TENS.split(), 2) for ending in ("y", "ieth")},
    **dict.fromkeys("primero primeiro premier erstes".split(), 1),
    "nineteenth": 19,
}
_ROMAN_VALUES = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_ROMAN = r"(?=[IVXLC])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})(?<=[IVXLC])"
_SPELT = "|".join(sorted(_VALUES, key=len, reverse=True))
_NUMBER = rf"(?P<number>\d{{1,3}}|{_ROMAN}|(?:{_SPELT})(?:[- ](?:{_SPELT}))?)(?![^\W_]|['’])"
_NAMED = r"(?:the )?" + _NUMBER + r"(?P<title>.{0,300})"
_CHAPTER = r"(?:chapter|chap\.|chapitre|cap[ií]tulo|capitolo|kapitel|hoofdstuk) +"
_BEFORE_TITLE = r"(?:[.:] *|\.? *[-—–]+ *|(?<!\bI) +| +(?=[A-Z]{2}))"
_PART = re.compile(r"(?:volume|vol\.|book|part|act|livre|libro|livro|buch|teil|partie|parte|tome) +" + _NAMED, re.I)
_STYLES = (
    re.compile(_CHAPTER + _NAMED, re.I),
    re.compile(r"(?:stave|canto|scene|section|adventure|story) +" + _NAMED, re.I),
    re.compile(rf"[\[(]?(?i:{_NUMBER})[.\])]?(?P<title>)"),
    re.compile(rf"(?P<number>\d{{1,3}}|{_ROMAN})(?P<title>{_BEFORE_TITLE}[\"'“‘_]?[A-Z].*)"),
    re.compile(r"letter +" + _NAMED, re.I),
    _PART,
)
"""Ways to head a chapter, the surest first. A book is taken to keep to one."""
_UNNUMBERED = re.compile(
    r"(?:the )?(prologue|epilogue|preface|introduction|foreword|afterword|conclusion|postscript)(?:[.:].{0,60})?", re.I
)
_LINE = re.compile(r"^[^\S\n]*+(?P<hashes>#{1,4} +)?[*_]{0,2}(?P<words>[^\sa-z].{0,300}+|chapter .{1,80}+)$", re.M)
_NEXT_PARAGRAPH = re.compile(rf"\s*+(.{{1,{LONGEST_TITLE}}}+)\n[^\S\n]*\n")
_TITLE = re.compile(r"^Title: *(.+(?:\n +\S.*)*)", re.M)
_OLD_TITLE = re.compile(
    r"Project Gutenberg(?:['’]s| E-?(?:text|book),?(?: of)?) +([^*\n]+?)(?:,? by |\*|$)", re.I | re.M
)
_MARKDOWN_TITLE = re.compile(r"\s*# +(.{1,200})\n")


class Chapter(NamedTuple):
    """A chapter, from the start of its heading to the start of the next."""

    name: str
    """Such as "12" or "Epilogue"; "2.3" is the third of the second volume, where the numbers start again."""
    heading: str
    start: int
    heading_end: int
    end: int


class _Heading(NamedTuple):
    """A line that may head a chapter."""

    start: int
    end: int
    words: str
    number: int = 0
    titled: bool = True


def title_of(text: str) -> str | None:
    """From Project Gutenberg's header, or from a Markdown file's only top heading."""
    if header := gutenberg_header(text):
        found = _TITLE.search(text, 0, header.start()) or _OLD_TITLE.search(text, 0, header.start())
    else:
        found = None if "\n# " in text.lstrip() else _MARKDOWN_TITLE.match(text)
    return " ".join(found[1].split()) if found else None


def find_chapters(text: str) -> list[Chapter]:
    """None, or at least two. What comes before the first, such as a title page, belongs to no chapter."""
    start, end = body(text)
    lines = [(line, line["words"].rstrip(" \t\r*_#")) for line in _LINE.finditer(text, start, end)]
    choices = (_in_sequence(list(_matching(style, lines)), end) for style in _STYLES)
    runs = max(choices, key=lambda runs: _cover(runs, end - start))
    if _cover(runs, end - start) and runs[0][0].start - start < 0.6 * (end - start):
        named = {h: f"{n}.{h.number}" if runs[1:] else str(h.number) for n, run in enumerate(runs, 1) for h in run}
        named |= _unnumbered(lines, list(named), end)
    else:
        titles = _markdown(lines) or [_Heading(t.start, t.end, t.words) for t in find_titles(text, start, end)]
        named = {heading: str(n) for n, heading in enumerate(titles, 1)}
    headings = sorted(named)
    ends = [heading.start for heading in headings[1:]] + [end]
    return [_chapter(text, named[heading], heading, stop) for heading, stop in zip(headings, ends, strict=False)]


def with_front_matter(text: str) -> list[Chapter]:
    """The whole body: any text before the first chapter comes first, with no name."""
    chapters, (start, end) = find_chapters(text), body(text)
    end = chapters[0].start if chapters else end
    return [Chapter("", "", start, start, end), *chapters] if text[start:end].strip() or not chapters else chapters


def _matching(style: re.Pattern[str], lines: Sequence[tuple[re.Match[str], str]]) -> Iterator[_Heading]:
    for line, words in lines:
        # "Chapter two was lost" is a sentence.
        if (match := style.fullmatch(words)) and not re.match(r",? [a-z]", match["title"]):
            titled = any(map(str.isalpha, match["title"]))
            yield _Heading(line.start(), line.end(), words, _value(match["number"]), titled)


def _value(number: str) -> int:
    if number.isdigit():
        return int(number)
    words = number.lower().replace("-", " ").split()
    if words[0] in _VALUES:
        return sum(_VALUES.get(word, 0) for word in words)
    digits = [_ROMAN_VALUES.get(letter, 0) for letter in words[0]]
    return sum(-digit if digit < following else digit for digit, following in pairwise([*digits, 0]))


def _in_sequence(headings: Sequence[_Heading], end: int) -> list[list[_Heading]]:
    """The runs whose numbers count up: one for each volume. A misprinted number takes the place that it stands in."""
    runs: list[list[_Heading]] = []
    for heading, following in pairwise([*headings, _Heading(end, end, "")]):
        last = runs[-1][-1].number if runs else 0
        if runs and following.number == last + 2 and heading.number != last + 1 and last > 1:
            runs[-1].append(heading._replace(number=last + 1))
        elif runs and 0 < heading.number - last <= 3:
            runs[-1].append(heading)
        elif heading.number == 1 or following.number == heading.number + 1:
            runs.append([heading])
    stops = dict(pairwise([*(heading.start for heading in headings), end]))
    sizes = [[stops[heading.start] - heading.end for heading in run] for run in runs]
    # The last entry of a table of contents is followed by the preface, so its size says nothing.
    return [run for run, size in zip(runs, sizes, strict=True) if size[1:] and median(size[:-1]) >= SHORTEST]


def _cover(runs: Sequence[Sequence[_Heading]], length: int) -> int:
    """In quarters of the text, rounded, so that a surer style wins unless another covers much more."""
    spanned = sum((run[-1].start - run[0].start) * len(run) / (len(run) - 1) for run in runs)
    return min(3, round(4 * spanned / max(1, length)))


def _unnumbered(
    lines: Sequence[tuple[re.Match[str], str]], numbered: Sequence[_Heading], end: int
) -> dict[_Heading, str]:
    """A prologue before the numbered chapters, and an epilogue after them."""
    first, last = numbered[0], numbered[-1]
    found: dict[str, _Heading] = {}
    for line, words in lines:
        before, after = line.end() < first.start - 5 * SHORTEST, last.end + SHORTEST < line.start() < end - SHORTEST
        if (before or after) and (match := _UNNUMBERED.fullmatch(words)):
            name = match[1].title()
            if before == (name in ("Prologue", "Preface", "Introduction", "Foreword")):
                # Of two, the earlier is in the table of contents.
                found[name] = _Heading(line.start(), line.end(), words)
    return {heading: name for name, heading in found.items()}


def _markdown(lines: Sequence[tuple[re.Match[str], str]]) -> list[_Heading]:
    levels = defaultdict(list)
    for line, words in lines:
        if line["hashes"]:
            levels[line["hashes"].count("#")].append(_Heading(line.start(), line.end(), words))
    return next((levels[level] for level in sorted(levels) if len(levels[level]) > 1), [])


def _chapter(text: str, name: str, heading: _Heading, end: int) -> Chapter:
    words, heading_end = heading.words, heading.end
    below = None if heading.titled else _NEXT_PARAGRAPH.match(text, heading.end, end)
    if below and _is_title(title := below[1].strip()):
        words, heading_end = f"{words.rstrip('.')}. {title}", below.end(1)
    return Chapter(name, " ".join(words.split()), heading.start, heading_end, end)


def _is_title(line: str) -> bool:
    long_words = re.findall(r"[^\W\d_]{5,}", line)
    return line.isupper() or (line[0].isupper() and line[-1] not in ".,:;!\"”’'" and all(map(str.istitle, long_words)))
