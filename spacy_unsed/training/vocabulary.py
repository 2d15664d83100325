"""Which words get a vector: the corpus's own, and those of today's reviews and chat."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import wordfreq

from ..language.pack import pack_for

LETTERS = re.compile(r"[^\W\d_]+")
# After a lower-case word, a capital marks a name rather than the start of a sentence.
MID_SENTENCE = re.compile(r"(?<=[a-z,] )[^\W\d_]+")
TODAYS_WORDS = 80_000
MIN_CORPUS_COUNT = 20
NAME_SHARE = 0.85
OTHER_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "sv", "pl", "tr", "id", "ro", "fi", "fil")
FOREIGN_RATIO = 25
AT_HOME = 1e-6
"""A word seen this often in lower case is the language's own: "hat" is English as well as German."""


@dataclass
class Vocabulary:
    """The words of the vectors."""

    frequencies: dict[str, float]
    """Words that get a vector, commonest first, with their share of running text."""
    names: list[str]
    """Known words that carry no emotion, so that no person or place scores."""


def choose_vocabulary(documents: Iterable[str], lang: str) -> Vocabulary:
    spellings: Counter[str] = Counter()
    for text in documents:
        spellings.update(MID_SENTENCE.findall(text) or LETTERS.findall(text.lower()))
    counts: Counter[str] = Counter()
    for spelling, count in spellings.items():
        counts[spelling.lower()] += count

    today = usage(lang)
    total = counts.total()
    words = {word for word in list(today)[:TODAYS_WORDS] if LETTERS.fullmatch(word)}
    words.update(word for word, count in counts.items() if count >= MIN_CORPUS_COUNT)
    frequencies = {word: today.get(word) or counts[word] / total for word in words}

    at_home = {word for word in words if spellings[word] >= max(AT_HOME * total, 1)}
    # German gives every noun a capital.
    names = {
        word
        for word in words
        if not pack_for(lang).capital_nouns
        and counts[word] >= 3
        and spellings[word.title()] >= NAME_SHARE * counts[word]
        and spellings[word] < 5 * AT_HOME * total
    }
    # Word lists drawn from the web hold other languages' commonest words, which must stay unknown.
    for other in set(OTHER_LANGUAGES) - {lang}:
        abroad = usage(other, "small")
        words = at_home | {word for word in words if abroad.get(word, 0) < FOREIGN_RATIO * frequencies[word]}
    ranked = sorted(words - names, key=lambda word: (-frequencies[word], word))
    return Vocabulary({word: frequencies[word] for word in ranked}, sorted(names))


def usage(lang: str, wordlist: str = "best") -> dict[str, float]:
    return dict(wordfreq.get_frequency_dict(lang, wordlist)) if lang in wordfreq.available_languages() else {}
