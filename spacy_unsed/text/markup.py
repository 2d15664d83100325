"""Text as its writer meant it, without what exports and scrapers leave in: entities, tags, escapes, garbled bytes."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

_BLOCKS = "p|div|li|ul|ol|tr|td|th|table|h[1-6]|blockquote|hr"
_INLINE = "a|b|i|u|em|strong|span|font|img|small|big|sup|sub|mark|code|pre"
_ATTRIBUTES = r"""(?:\s+[\w:-]{1,40}=(?:"[^"<>]{0,2000}"|'[^'<>]{0,2000}'|[^\s<>]{1,2000})){0,20}\s*/?"""
_FOLLOWING_BYTE = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_MARKUP = re.compile(
    rf"""
    # The look ahead lets `re` pass quickly over all other characters.
    (?=[&<\\ÂÃâð‚_\ufffd\x92]) (?:
      (?P<line>(?:<|&lt;)/?(?i:br)\s*/?(?:>|&gt;) | (?:\\r)?\\n | _x000[AD]_\n?)
    | (?P<block></?(?i:{_BLOCKS}){_ATTRIBUTES}>)
    | (?P<inline></?(?i:{_INLINE}){_ATTRIBUTES}>)
    | (?P<entity>&(?:amp;){{0,3}}(?:\#\d{{1,7}}|\#[xX][0-9a-fA-F]{{1,6}}|[a-zA-Z]{{2,8}});)
    | \\{{1,3}}(?P<quote>['"]) | (?P<tab>\\t) | \\u(?P<escape>(?![dD][89a-fA-F])[0-9a-fA-F]{{4}})
    # UTF-8 that was read as Windows-1252
    | (?P<garbled>[ÂÃ]{_FOLLOWING_BYTE} | â{_FOLLOWING_BYTE}{{2}} | ð{_FOLLOWING_BYTE}{{3}})
    # The same read as Mac Roman, and a byte that was lost or never decoded
    | (?P<apostrophe>‚Äô | (?<=[^\W\d_])[\ufffd\x92]{{1,3}}(?=(?i:t|s|m|d|re|ve|ll)\b))
    )""",
    re.VERBOSE,
)
_MEANINGS = {"line": "\n", "block": "\n\n", "inline": "", "tab": " ", "apostrophe": "'"}
SIGNS = ("&", "<", "\\", "Â", "Ã", "â", "ð", "‚", "x000", "\ufffd", "\x92")
"""All markup holds one of these."""
_SIGN = re.compile("|".join(map(re.escape, SIGNS)))


def may_hold_markup(text: str) -> bool:
    return _SIGN.search(text) is not None


def without_markup(text: str) -> str:
    return _MARKUP.sub(_meaning, text) if may_hold_markup(text) else text


def all_without_markup(texts: Sequence[str]) -> Sequence[str]:
    """Few texts have any, so it is looked for in all of them at once."""
    joined = "".join(texts)
    if not (signs := [sign for sign in SIGNS if sign in joined]):
        return texts
    ends, cleaned, suspects = list(accumulate(map(len, texts))), list(texts), set()
    for sign in signs:
        place = joined.find(sign)
        while place >= 0:
            suspects.add(owner := bisect_right(ends, place))
            place = joined.find(sign, ends[owner])
    for owner in suspects:
        cleaned[owner] = _MARKUP.sub(_meaning, texts[owner])
    return cleaned


def traced(text: str) -> tuple[str, list[int], list[int]]:
    """The text without markup, and where each of its characters starts and ends in the original."""
    pieces: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    done = 0
    for start, end, meaning in (*_replacements(text), (len(text), len(text), "")):
        pieces += [text[done:start], meaning]
        starts += [*range(done, start), *[start] * len(meaning)]
        ends += [*range(done + 1, start + 1), *[end] * len(meaning)]
        done = end
    return "".join(pieces), starts, ends


def _replacements(text: str) -> Iterator[tuple[int, int, str]]:
    return ((match.start(), match.end(), _meaning(match)) for match in _MARKUP.finditer(text))


def _meaning(match: re.Match[str]) -> str:
    found, kind = match.group(), str(match.lastgroup)
    if kind == "entity":
        return html.unescape(re.sub("^&(?:amp;)+(?=.)", "&", found))
    if kind == "garbled":
        # Windows-1252 has five gaps, which a lenient reader leaves as they are in Latin-1.
        data = b"".join(letter.encode("latin-1" if letter <= "\xff" else "cp1252") for letter in found)
        return data.decode(errors="ignore") or found
    if kind == "escape":
        return chr(int(match["escape"], 16))
    return match["quote"] if kind == "quote" else _MEANINGS[kind]
