"""From a corpus and a sentence encoder to the tables' word vectors."""

import re
from collections.abc import Callable, Sequence

import emoji
import numpy as np

from ..errors import UnsedError
from ..language.cues import Cues
from ..methods.protocol import Method
from ..scoring.effects import WEIGHTS
from ..scoring.pooling import Floats
from ..tables.folder import Part
from ..tables.vectors import COMMON, Vectors, unit
from ..text.codes import SPECIAL
from ..text.spelling import EMOJI
from .corpus import Corpus
from .encoder import Encoder
from .sentences import FEELINGS, candidate_sentences, choose_sentences, word_needs
from .vocabulary import Vocabulary
from .word_vectors import EncodedSentences, fit

DIMENSIONS = 224
MIN_SENTENCES = 20
_SAMPLE = 100_000


def distil(
    corpus: Corpus,
    vocabulary: Vocabulary,
    encoder: Encoder,
    sentence_count: int,
    seeds: Sequence[str],
    cues: Cues,
    method_with: Callable[[Part], Method],
) -> Part:
    """`method_with` gives a method on provisional vectors, so that sentences are read here as they are in use."""
    pool = candidate_sentences(corpus.documents(), cues.abbreviations)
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
        return Part(description, Vectors.pack(words, vocabulary.names, _apart(words, vectors, cues.opposites)))

    method = method_with(part(encodings))
    read = method.texts(sentences)
    weights = np.where(read.rows >= len(SPECIAL), WEIGHTS[np.frombuffer(read.effects, np.uint8)], 0)
    # Names and idioms get vectors too, which are not kept, so that their meaning is not put down to their neighbours.
    start = np.zeros((len(method.words), axes.shape[1]), dtype=np.float32)
    start[(kept := slice(len(SPECIAL), len(SPECIAL) + len(words)))] = encodings
    encoded = EncodedSentences(read.rows, weights, read.starts, unit(targets @ axes))
    return part(fit(start, encoded, feelings, encoder.progress)[kept])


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
