"""Reading a word that the tables lack as words that they know: without accents, with clitics, or as a compound."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping
from itertools import filterfalse

from ..language.cues import Spelling

SHORTEST_VERB = 3
SHORTEST_PART = 4
"""Of a compound. Shorter words turn up inside others by chance."""
MOST_CLITICS, MOST_PARTS = 2, 3


def unaccented(word: str) -> str:
    return "".join(filterfalse(unicodedata.combining, unicodedata.normalize("NFD", word)))


class WordForms:
    """What a language's `[spelling]` allows. It is asked only about words that are not known as they stand."""

    def __init__(self, spelling: Spelling, ranks: Mapping[str, int]) -> None:
        self._spelling, self._ranks = spelling, ranks
        self._letters = str.maketrans(dict(spelling.letters))
        self._by_plain: dict[str, str] = {}

    def learn(self, words: Iterable[str]) -> None:
        """Of two words that differ only in their accents, the earlier is taken."""
        if self._spelling.accents:
            for word in words:
                if not word.isascii() and word.isalpha():
                    self._by_plain.setdefault(unaccented(word), word)
                    self._by_plain.setdefault(self.plain(word), word)

    def plain(self, word: str) -> str:
        """As it is typed on a keyboard that lacks the language's letters."""
        return unaccented(word.translate(self._letters))

    def read(self, word: str, has_stem: Callable[[str], bool]) -> list[str]:
        """The known words that `word` stands for, or itself."""
        lower = word.lower()
        parts = self._with_clitics(lower, MOST_CLITICS)
        if not parts and self._spelling.compounds and not has_stem(lower):
            parts = self._compound(lower, MOST_PARTS)
        if not parts:
            return [word]
        return [parts[0].title() if word.istitle() else parts[0], *parts[1:]]

    def _known(self, word: str) -> str | None:
        if word in self._ranks:
            return word
        if not self._spelling.accents:
            return None
        if word.isascii():
            return self._by_plain.get(word)
        plain = self.plain(word)
        return plain if plain in self._ranks else self._by_plain.get(plain)

    def _with_clitics(self, word: str, most: int) -> list[str]:
        if known := self._known(word):
            return [known]
        for clitic in self._spelling.clitics if most and word.endswith(self._spelling.clitics) else ():
            verb = word.removesuffix(clitic)
            if SHORTEST_VERB <= len(verb) < len(word) and (parts := self._with_clitics(verb, most - 1)):
                return [*parts, clitic]
        return []

    def _compound(self, word: str, most: int) -> list[str]:
        """With the longest last part, which is the one that says what the whole is."""
        for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1) if most > 1 else ():
            if last := self._known(word[cut:]):
                start = word[:cut]
                firsts = [start.removesuffix(link) for link in ("", *self._spelling.compounds)]
                known = [found for first in firsts if len(first) >= SHORTEST_PART and (found := self._known(first))]
                if known:
                    return [min(known, key=self._ranks.__getitem__), last]
                if parts := next(filter(None, (self._compound(f, most - 1) for f in dict.fromkeys(firsts))), None):
                    return [*parts, last]
        return []
