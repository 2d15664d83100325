"""What a pack's network learns from: the English model's answers on the pairs, and examples."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..language.emotions import NEUTRAL
from ..methods.choosing import make_method
from ..methods.learned import Learned
from ..methods.protocol import text_starts
from ..scoring.pooling import Floats, odds_factors, softmax
from ..settings import Settings
from ..tables.folder import Part, Tables
from ..text.batching import batches
from ..text.forms import unaccented
from .carrying import full_vectors
from .encoder import Encoder
from .examples import Example, label_shares
from .pairs import Pair
from .teacher import fit_head
from .teaching import learn
from .word_for_word import word_for_word

UNTRANSLATED, HEAD_PAIRS = 40_000, 14_000
"""The most sentences that a head on the encoder scores, and the most pairs that it is fitted on."""
FEW_UNTRANSLATED = 1000
WITHOUT_ACCENTS = 0.1
EPOCHS, FEWEST_READINGS = 4, 400_000
"""Texts times epochs. With few pairs it takes more epochs, or the network would stop before it had learned anything."""


class PackTexts(NamedTuple):
    """The texts for a pack's network. Only the pairs are needed."""

    pairs: Sequence[Pair]
    examples: Sequence[Example]
    english_examples: Sequence[Example]
    english_sentences: Sequence[str]


def teach_pack(tables: Tables, english: Tables, given: PackTexts, encoder: Encoder, epochs: int | None) -> Part:
    """The vectors of `tables` must be in the space of the English ones."""
    assert tables.vectors
    answers = [*english.catalogue.kin, NEUTRAL]
    texts, shares = [example.text for example in given.examples], label_shares(given.examples, answers)
    pairs = [pair for pair in given.pairs if pair.english]
    sentences = [pair.text for pair in pairs]
    targets = english_shares(english, [pair.english for pair in pairs])

    untranslated = [pair.text for pair in given.pairs if not pair.english][:UNTRANSLATED]
    if len(untranslated) > FEW_UNTRANSLATED:
        encodings = encoder.encode([*texts, *sentences[:HEAD_PAIRS]], "pairs")
        head = fit_head(encodings, np.vstack((shares, targets[:HEAD_PAIRS])))
        sentences += untranslated
        targets = np.vstack((targets, softmax(head.logits(encoder.encode(untranslated, "sentences")))))
    if tables.cues.spelling.accents:
        rng = random.Random(0)
        sentences = [unaccented(text) if rng.random() < WITHOUT_ACCENTS else text for text in sentences]

    borrowed = [*(example.text for example in given.english_examples), *given.english_sentences]
    if borrowed:
        sentences += word_for_word(borrowed, english, tables.vectors.words, full_vectors(tables))
        labelled = label_shares(given.english_examples, answers)
        targets = np.vstack((targets, labelled, english_shares(english, given.english_sentences)))
    epochs = epochs or max(EPOCHS, FEWEST_READINGS // (len(texts) + len(sentences)))
    network = learn(tables, texts, sentences, np.vstack((shares, targets)), epochs, encoder.progress, {})
    return Part({"examples": len(texts), "pairs": len(pairs), "sentences": len(sentences)}, network)


def english_shares(english: Tables, texts: Sequence[str]) -> Floats:
    """For each text, the English model's share for each feeling, and last for neutral."""
    method = make_method(english, Settings())
    assert isinstance(method, Learned)
    found = [np.zeros((0, len(method.shares)), dtype=np.float32)]
    for batch in batches(texts, len):
        words, evidence, _ = method.parts(batch)
        starts = text_starts(words.rows)
        factors = odds_factors(evidence, np.frombuffer(words.roles, np.uint8), starts)
        found.append(np.add.reduceat(evidence, starts) * factors[:, None])
    odds = np.pad(np.concatenate(found), ((0, 0), (0, 1)), constant_values=1)
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
