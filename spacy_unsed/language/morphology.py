"""Stems, for counts, and inflected forms, for words that a user or an ontology lists."""

import gzip
import json
import re
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from importlib.resources import files
from typing import Any

import Stemmer as snowball

from .pack import pack_for

VOWELS = "aeiou"
SHORT_SYLLABLE = re.compile(r"(?:[^aeiou]|qu)[aeiou][^aeiouwxy]$")


@dataclass(frozen=True)
class Stemmer:
    """Irregular forms, then Snowball, if the language has them. With `enabled` off, words stay as they are."""

    lang: str
    algorithm: str
    enabled: bool = True
    exceptions: Mapping[str, str] = field(default_factory=dict)
    """Words that were counted under another stem than this version of Snowball gives."""

    def __call__(self, word: str) -> str:
        if not self.enabled:
            return word
        base, snow = _irregular(self.lang).get(word, word), _snowball(self.algorithm)
        return self.exceptions.get(word, snow.stemWord(base) if snow else base)

    def stems(self, words: Iterable[str]) -> list[str]:
        """As `__call__`, at twice its speed."""
        words = list(words)
        if not self.enabled:
            return words
        stems = list(map(_irregular(self.lang).get, words, words))
        if snow := _snowball(self.algorithm):
            stems = snow.stemWords(stems)
        return list(map(self.exceptions.get, words, stems)) if self.exceptions else stems


# A Snowball stemmer must not be shared between threads.
_thread = threading.local()


def _snowball(algorithm: str) -> Any:
    made = vars(_thread)
    if algorithm not in made:
        try:
            made[algorithm] = snowball.Stemmer(algorithm, 0)
        except KeyError:
            made[algorithm] = None
    return made[algorithm]


@cache
def snowball_version() -> str:
    return metadata.version("PyStemmer")


def inflections(word: str, lang: str) -> list[str]:
    """`word` and, in English, its other forms: "crashes" gives crash, crashed and crashing.

    A form that no one writes, such as "goed", matches nothing and does no harm. LemmInflect has none of those, but it
    turns "numb" into "number", and takes 0.2 seconds to load.
    """
    if not pack_for(lang).suffixes or not word.isalpha() or word != word.lower():
        return [word]
    forms = [word]
    for lemma in _lemmas(word):
        forms += _forms(lemma)
    return list(dict.fromkeys(forms))


def in_dictionary(words: Sequence[str], stemmer: Stemmer) -> list[bool]:
    """Whether each is a form of a word in spaCy's index of lemmas."""
    known = set(stemmer.stems(frozenset().union(*_index(stemmer.lang).values())))
    return [stem in known for stem in stemmer.stems(words)]


def _lemmas(word: str) -> list[str]:
    if any(word in words for words in _index("en").values()):
        return [word]
    if word in _irregular("en"):
        return [_irregular("en")[word]]
    guesses = [word[:-cut] + ending for cut in (1, 2, 3, 4) for ending in ("", "e", "y")]
    listed = [g for g in guesses if any(g in words for words in _index("en").values()) and word in _forms(g)]
    return listed[:1] or [word]


def _forms(lemma: str) -> list[str]:
    index = _index("en")
    kinds = {pos for pos, words in index.items() if lemma in words} or {"noun", "verb"}
    forms = [lemma]
    if kinds & {"noun", "verb"}:
        forms += _with_suffix(lemma, "s")
    if "verb" in kinds:
        forms += _with_suffix(lemma, "ed") + _with_suffix(lemma, "ing")
    if "adj" in kinds:
        # "number" is no form of "numb".
        forms += [form for form in _with_suffix(lemma, "er") + _with_suffix(lemma, "est") if form not in index["noun"]]
    return forms + _irregular_forms().get(lemma, [])


def _with_suffix(lemma: str, suffix: str) -> list[str]:
    if len(lemma) > 1 and lemma[-1] == "y" and lemma[-2] not in VOWELS and suffix != "ing":
        return [lemma[:-1] + ("ies" if suffix == "s" else "i" + suffix)]
    if suffix == "s":
        return [lemma + ("es" if lemma.endswith(("s", "x", "z", "ch", "sh")) else "s")]
    if lemma.endswith("ie") and suffix == "ing":
        return [lemma[:-2] + "ying"]
    if lemma.endswith("e") and not (suffix == "ing" and lemma.endswith(("ee", "ye"))):
        return [lemma[:-1] + suffix]
    if SHORT_SYLLABLE.search(lemma):
        doubled = lemma + lemma[-1] + suffix
        # One syllable always doubles: "scared" is no form of "scar".
        return [doubled] if len(re.findall("[aeiouy]+", lemma)) == 1 else [doubled, lemma + suffix]
    return [lemma + suffix]


@cache
def _irregular(lang: str) -> dict[str, str]:
    # `lemma_lookup` is unsafe (dying -> dye); the exceptions are right for forms that are not lemmas themselves.
    index = _index(lang)
    return {
        form: lemmas[0]
        for pos, exceptions in sorted(_lookup(lang, "lemma_exc").items())
        for form, lemmas in exceptions.items()
        if form not in index.get(pos, ()) and (pos == "verb" or not any(form in words for words in index.values()))
    }


@cache
def _irregular_forms() -> dict[str, list[str]]:
    forms: dict[str, list[str]] = {}
    for exceptions in _lookup("en", "lemma_exc").values():
        for form, lemmas in exceptions.items():
            forms.setdefault(lemmas[0], []).append(form)
    return forms


@cache
def _index(lang: str) -> dict[str, frozenset[str]]:
    return {pos: frozenset(words) for pos, words in _lookup(lang, "lemma_index").items()}


def _lookup(lang: str, table: str) -> dict[str, Any]:
    path = files("spacy_lookups_data") / "data" / f"{lang}_{table}.json.gz"
    return dict(json.loads(gzip.decompress(path.read_bytes()))) if path.is_file() else {}
