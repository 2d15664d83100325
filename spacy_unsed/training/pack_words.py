"""Which words a pack knows, and which it takes for names."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ..language.cues import Cues
from ..language.pack import pack_for
from ..language.roles import Role
from ..tables.folder import Tables
from ..text.forms import WordForms, unaccented
from .encoder import Encoder
from .pairs import Pair
from .vocabulary import LETTERS, MID_SENTENCE, choose_vocabulary, usage

COMMONEST = 36_000
"""Beside these, a pack knows the words that its texts hold twice."""
OWN_WORD = 12
"""What is a name in English is a word of the language if it is this many times commoner there."""
OWN_NOUN = 100
"""Likewise for a word that has a capital, where all nouns do. Even a local name turns up in English."""
ACCENT_SLIP = 0.1
"""A spelling without accents is a word of its own if edited text has it this often, beside the one with them."""


def pack_words(
    pairs: Sequence[Pair], examples: Sequence[str], cues: Cues, seeds: Iterable[str], english: Tables, encoder: Encoder
) -> tuple[list[str], list[str]]:
    """The words, commonest first, and the names."""
    texts = [*(pair.text for pair in pairs), *examples]
    vocabulary = choose_vocabulary(texts, cues.lang)
    counts, edited = _counts(texts), _counts(pair.text for pair in pairs)
    listed = {word for phrase in (*cues.glosses.values(), *cues.respellings.values(), *cues.alike) for word in phrase}
    listed.update(word for seed in seeds for word in LETTERS.findall(seed))
    common = [word for word in list(vocabulary.frequencies)[:COMMONEST] if word not in listed]
    names = _names(_name_like(common, cues.lang, english, encoder), pairs, texts, cues.lang)
    names = {*vocabulary.names, *names, *cues.words(Role.NAME)} - listed

    # Word lists fold "ß" to "ss".
    spellings = {word.casefold(): word for word, _ in reversed(edited.most_common())}
    ranked = [word if edited[word] else spellings.get(word, word) for word in vocabulary.frequencies]
    used = dict.fromkeys(word for word, count in counts.most_common() if count > 1)
    words = [word for rank, word in enumerate(ranked) if rank < COMMONEST or word in used or word in listed]
    words = list(dict.fromkeys([*words, *used, *sorted(listed)]))
    slips = _slips(words, edited, cues) - listed
    return [word for word in words if word not in names and word not in slips], sorted(names - slips)


def _counts(texts: Iterable[str]) -> Counter[str]:
    return Counter(word for text in texts for word in LETTERS.findall(text.lower()))


def _name_like(words: list[str], lang: str, english: Tables, encoder: Encoder) -> set[str]:
    """The English tables' names, and words that the encoder knows better with a capital."""
    assert english.vectors
    here, there = usage(lang), usage("en")
    names = {name for name in english.vectors.names if here.get(name, 0) <= OWN_WORD * there.get(name, 1e-8)}
    pieces = zip(words, encoder.piece_counts(words), encoder.piece_counts([w.title() for w in words]), strict=True)
    capital = [word for word, lower, title in pieces if title == 1 < lower or title < lower - 1]
    if pack_for(lang).capital_nouns:
        capital = [word for word in capital if here.get(word, 0) <= OWN_NOUN * there.get(word, 0)]
    return names.union(capital)


def _names(names: set[str], pairs: Sequence[Pair], texts: Sequence[str], lang: str) -> set[str]:
    """Those that are not written in lower case or, where all nouns have capitals, that translators leave alone."""
    if not pack_for(lang).capital_nouns:
        lower = Counter(word for text in texts for word in LETTERS.findall(text) if word.islower())
        titled = Counter(word.lower() for text in texts for word in MID_SENTENCE.findall(text) if word.istitle())
        return {name for name in (*names, *titled) if 3 * lower[name] < titled[name] + (name in names)}
    counts = _counts(pair.text for pair in pairs)
    kept = Counter(
        word.lower() for text, en in pairs for word in MID_SENTENCE.findall(en) if word.istitle() and word in text
    )
    copied = _counts(" ".join(w for w in LETTERS.findall(text) if w in en) for text, en in pairs)
    return {name for name in (*names, *kept) if 2 * copied[name] >= counts[name] and (name in names or counts[name])}


def _slips(words: Sequence[str], edited: Counter[str], cues: Cues) -> set[str]:
    """Words that are only commoner ones without their accents, or stretched, and are better read as those."""
    slips = {word for word in words if re.search(r"(.)\1\1", word) and not edited[word]}
    if cues.spelling.accents:
        forms, ranks = WordForms(cues.spelling, {}), {word: rank for rank, word in enumerate(words)}
        for word in words:
            for plain in {unaccented(word), forms.plain(word)} - {word}:
                if ranks.get(plain, 0) > ranks[word] and edited[plain] <= ACCENT_SLIP * min(edited[word], 50):
                    slips.add(plain)
    return slips
