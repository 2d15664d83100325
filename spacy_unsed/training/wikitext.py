"""The prose of a MediaWiki article."""

import re
from collections.abc import Collection
from typing import Any

UNSHOWN_KEYS = ("6", "14")
"""The namespaces of pictures and categories, whose names a dump gives in its own language."""

_ENGLISH_NAMES = ("file", "image", "category")
"""Every wiki understands these as well."""
_NO_PROSE = ("ref", "references", "table", "gallery", "imagemap", "timeline", "math", "score")
_BREAKING = ("br", "hr", "p", "div", "li", "dd", "dt", "blockquote", "center", "poem")
_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|svg|tiff?|webp|og[agv]|webm)\s*\Z", re.I)
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")


def without_markup(wikitext: str, unshown: Collection[str] = ()) -> str:
    import mwparserfromhell

    # Unbalanced quotation marks would otherwise make the parser give up on the markup around them.
    code = mwparserfromhell.parse(wikitext, skip_style_tags=True)
    _keep_prose(code, (*_ENGLISH_NAMES, *unshown))
    return str(code.strip_code())


def _keep_prose(code: Any, unshown: Collection[str]) -> None:
    """At every depth: a heading, a quotation or a link's label may hold references and pictures too."""
    from mwparserfromhell.nodes import ExternalLink, Heading, Tag, Text, Wikilink

    kept: list[Any] = []
    for node in code.nodes:
        inner, gap = None, []
        if isinstance(node, Tag):
            name = str(node.tag).lower()
            if name in _NO_PROSE:
                continue
            inner, gap = node.contents, [Text(" ")] if name in _BREAKING else []
        elif isinstance(node, Wikilink):
            if not _is_shown(node, unshown):
                continue
            inner = node.text
        elif isinstance(node, Heading | ExternalLink):
            inner = node.title
        if inner is not None:
            _keep_prose(inner, unshown)
        kept += [*gap, node, *gap]
    code.nodes = kept


def _is_shown(link: Any, unshown: Collection[str]) -> bool:
    """A link to another wiki, as in [[wikt:joy|joy]], is part of its sentence. One to a translation is not."""
    prefix, colon, rest = (part.strip() for part in str(link.title).partition(":"))
    if not colon or not prefix:
        return True
    is_translation = link.text is None and _LANGUAGE.fullmatch(prefix)
    if prefix.casefold() in unshown or _PICTURE.search(rest) or is_translation:
        return False
    if link.text is None and prefix.islower():
        link.text = rest
    return True
