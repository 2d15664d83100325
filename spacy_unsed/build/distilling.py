"""From a corpus and a sentence encoder to the tables' word vectors."""

import re
from collections.abc import Callable, Sequence

import emoji
import numpy as np

from ..context import WEIGHTS
from ..errors import UnsedError
from ..lexicon import SPECIAL
from ..pooling import Floats
from ..scorer import Scorer
from ..spelling import EMOJI
from ..tables import Part, Vectors
from ..vectors import COMMON, unit
from .corpus import Corpus
from .encoder import Encoder
from .fitting import Lessons, fit
from .sentences import FEELINGS, candidate_sentences, choose_sentences, word_needs
from .vocabulary import Vocabulary

DIMENSIONS = 224
MIN_SENTENCES = 20
_SAMPLE = 100_000


def distil(
    corpus: Corpus,
    vocabulary: Vocabulary,
    encoder: Encoder,
    sentence_count: int,
    seeds: Sequence[str],
    opposites: Sequence[str],
    scorer_with: Callable[[Part], Scorer],
) -> Part:
    """`scorer_with` gives a scorer on provisional vectors, so that sentences are read here as they are in use."""
    pool = candidate_sentences(corpus.documents())
    if len(pool) < MIN_SENTENCES:
        raise UnsedError(f"--encoder needs at least {MIN_SENTENCES} short sentences, and the corpus has {len(pool)}.")
    pictures = {
        e: data["en"].strip(":").replace("_", " ") for e, data in emoji.EMOJI_DATA.items() if re.fullmatch(EMOJI, e)
    }
    words = [*vocabulary.frequencies, *pictures]
    encodings = encoder.encode([pictures.get(word, word) for word in words], "words")
    needs = word_needs(vocabulary.frequencies, encodings[: -len(pictures)], encoder.encode(FEELINGS, "feelings"))
    sentences = choose_sentences(pool, needs, sentence_count)
    targets = encoder.encode(sentences, "sentences")
    targets -= targets[:_SAMPLE].mean(axis=0)
    axes = np.linalg.eigh(targets[:_SAMPLE].T @ targets[:_SAMPLE])[1][:, ::-1][:, :DIMENSIONS].copy()
    centre = encodings[:COMMON].mean(axis=0)
    encodings = unit(encodings - centre) @ axes
    feelings = unit((encoder.encode(seeds, "seeds") - centre) @ axes)

    def part(vectors: Floats) -> Part:
        description = {"encoder": encoder.public_name, "sentences": len(sentences), "words": len(words)}
        return description, Vectors.pack(words, vocabulary.names, _apart(words, vectors, opposites))

    scorer = scorer_with(part(encodings))
    read = scorer.texts(sentences)
    weights = WEIGHTS[np.frombuffer(read.effects, np.uint8)] * (read.rows >= len(SPECIAL))
    # Names and idioms get vectors too, which are not kept, so that their meaning is not put down to their neighbours.
    start = np.zeros((len(scorer.lexicon), axes.shape[1]), dtype=np.float32)
    start[(kept := slice(len(SPECIAL), len(SPECIAL) + len(words)))] = encodings
    lessons = Lessons(read.rows, weights, read.starts, unit(targets @ axes))
    return part(fit(start, lessons, feelings, encoder.progress)[kept])


def _apart(words: list[str], vectors: Floats, opposites: Sequence[str]) -> Floats:
    """Takes "fear" out of "fearless": an encoder that reads pieces of words leaves it in."""
    places = dict(zip(words, range(len(words)), strict=True))
    result = vectors.copy()
    for pattern in opposites:
        prefix, _, suffix = pattern.partition("*")
        for word in filter(re.compile(f"{re.escape(prefix)}.{{3,}}{re.escape(suffix)}").fullmatch, words):
            base = word.removeprefix(prefix).removesuffix(suffix)
            # "pitiless" comes from "pity".
            if (place := places.get(re.sub("i$", "y", base) if suffix else base)) is not None:
                direction = unit(vectors[place])
                result[places[word]] -= max(0, vectors[places[word]] @ direction) * direction
    return result
