"""Noticing texts in another language than the tables', which would otherwise pass as neutral."""

import re
import warnings
from collections import Counter
from collections.abc import Callable
from functools import cache

import numpy as np

from ..errors import LanguageWarning
from ..language.pack import listed_packs, pack_for
from ..language.roles import Role, flags
from ..scoring.effects import Effect
from .protocol import Analysis

LANG_OPTION = "--lang {}"
OPENING = 400
"""Characters of a text that are looked at."""
LEAD = 2
"""How many more of its common words another language must have. One is enough where few words are known."""

_WORD = re.compile(r"(?<![\w'’])[^\W\d_]++(?!\w)")
"""Not the "d" of "I'd", which is common in French, nor the letters of a code such as "A4"."""
_IS_FOREIGN = flags(Role.FOREIGN)
_FOREIGN, _CAPITAL_FOREIGN = Role.FOREIGN.to_bytes(), Role.FOREIGN.to_bytes().upper()


def other_languages(analysis: Analysis, text_at: Callable[[int], str], lang: str) -> Counter[str]:
    """How many texts of a batch seem to be in each other language. Only those with foreign words are read again."""
    roles, effects = analysis.roles, analysis.effects
    if not (_FOREIGN in roles or _CAPITAL_FOREIGN in roles or Effect.FOREIGN in effects):
        return Counter()
    unread, foreign = (
        np.logical_or.reduceat(words, analysis.starts)
        for words in (np.frombuffer(effects, np.uint8) == Effect.FOREIGN, _IS_FOREIGN.take(np.frombuffer(roles, "B")))
    )
    suspects = np.flatnonzero(unread | foreign).tolist()
    return Counter(filter(None, (_guess(text_at(i), lang, 1 if unread[i] else LEAD) for i in suspects)))


def advice(found: Counter[str], lang: str, option: str) -> str:
    """`option` is how a language is chosen, with {} for its code."""
    [(code, count)] = found.most_common(1)
    other = pack_for(code)
    remedy = f"use {option.format(code)}" if other.tables else f"make tables with `unsed pack --lang {code}`"
    subject, them = ("1 text seems", "it") if count == 1 else (f"{count:,} texts seem", "them")
    return (
        f"{subject} to be in {other.name}, and the tables are for {pack_for(lang).name or repr(lang)}, "
        f"so the result means little. For {them}, {remedy}."
    )


class LanguageWatch:
    """Warns a Python program, once."""

    def __init__(self, lang: str, option: str) -> None:
        self._lang, self._option, self._warned = lang, option, False

    def silence(self) -> None:
        """For a caller that tells the user itself."""
        self._warned = True

    def see(self, analysis: Analysis, text_at: Callable[[int], str]) -> None:
        if not self._warned and (found := other_languages(analysis, text_at, self._lang)):
            self._warned = True
            warnings.warn(advice(found, self._lang, self._option), LanguageWarning, stacklevel=4)


def _guess(text: str, lang: str, lead: int) -> str | None:
    languages = _languages_by_word()
    counts = Counter(code for word in set(_WORD.findall(text[:OPENING].lower())) for code in languages.get(word, ()))
    best = max(listed_packs(), key=counts.__getitem__)
    return best if counts[best] >= max(counts[lang] + lead, 1.5 * counts[lang]) and pack_for(lang).common else None


@cache
def _languages_by_word() -> dict[str, list[str]]:
    languages: dict[str, list[str]] = {}
    for code, pack in listed_packs().items():
        for word in pack.common.split():
            languages.setdefault(word, []).append(code)
    return languages
