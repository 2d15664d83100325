"""The unlabelled sentences that the teacher scores, drawn from several sources."""

from collections import Counter
from collections.abc import Mapping, Sequence

from ..files.books import Unit, split
from .corpus import Corpus
from .pool import Pool
from .sentences import choose_sentences
from .vocabulary import LETTERS

POOL = 200_000
"""A large source is thinned to between this many sentences and twice as many."""
FEWEST_WORDS, MOST_WORDS, MOST_CHARACTERS = 2, 30, 219


def ranked_sentences(corpus: Corpus, abbreviations: Sequence[str], strengths: Mapping[str, float]) -> list[str]:
    """A source's short sentences. Those with uncommon words, or with words of feeling, tend to come first."""
    pool = Pool(2 * POOL)
    for text in corpus.documents():
        for start, end in split(text, Unit.SENTENCE, abbreviations):
            words = text[start:end].split() if end - start <= MOST_CHARACTERS else []
            if FEWEST_WORDS <= len(words) <= MOST_WORDS and pool.admits(sentence := " ".join(words)):
                pool.add(sentence)
        pool.thin()
    counts = Counter(word for sentence in pool.weights for word in LETTERS.findall(sentence.lower()))
    needs = {word: n**0.8 * (0.25 + min(2, 3 * strengths[word])) for word, n in counts.items() if word in strengths}
    return choose_sentences(dict(sorted(pool.weights.items())), needs, len(pool.weights))


def interleaved(sources: Sequence[Sequence[str]]) -> list[str]:
    """Each source takes turns in proportion to the square root of its size, so that a small one is heard."""
    turns = [(rank / min(len(source), POOL) ** 0.5, s) for source in sources for rank, s in enumerate(source, 1)]
    return list(dict.fromkeys(sentence for _, sentence in sorted(turns)))
