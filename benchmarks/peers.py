"""The other systems that are measured beside ours. Each gets our grouping of narrow feelings under a task's labels."""

import re
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import spacy
from nrclex import NRCLex

from spacy_unsed.language.emotions import NEUTRAL, bundled_catalogue, resolve_emotions
from spacy_unsed.methods.kinship import balanced, feeling_shares
from spacy_unsed.tables.folder import Tables

WORD = re.compile(r"[a-z']+")
TRANSFORMER = "sentence-transformers/all-mpnet-base-v2"
TRANSFORMER_THRESHOLD, TRANSFORMER_TEMPERATURE = 0.15, 0.03
"""The best on a sample of the tuning half, by tuning.py."""
CACHE = Path(tempfile.gettempdir()) / "unsed-benchmark-encodings"
FEELINGS = list(bundled_catalogue().kin)


@cache
def grouping(emotions: tuple[str, ...], grouped: bool) -> np.ndarray:
    """How much of each feeling counts for each label."""
    if not grouped:
        return np.array([[feeling == label for label in emotions] for feeling in FEELINGS], dtype=float)
    catalogue = bundled_catalogue()
    shares = feeling_shares(FEELINGS, resolve_emotions(emotions, catalogue), catalogue, None)
    return balanced(shares, Tables.load(None).network["priors"])


def at_its_best(task, answer) -> list[str]:
    """With our grouping or without, whichever serves the peer better on this task."""
    return max((answer(task.texts, task.emotions, grouped) for grouped in (True, False)), key=task.macro_f1)


def best_label(counts: dict[str, float], emotions: list[str], grouped: bool = True) -> str:
    totals = np.array([counts.get(feeling, 0) for feeling in FEELINGS]) @ grouping(tuple(emotions), grouped)
    return emotions[totals.argmax()] if totals.any() else NEUTRAL


def nrclex_labels(texts: list[str], emotions: list[str], grouped: bool) -> list[str]:
    """Its most frequent emotion."""
    lexicon, labels = NRCLex(), []
    for text in texts:
        lexicon.load_token_list(WORD.findall(text.lower()))
        labels.append(best_label(lexicon.raw_emotion_scores, emotions, grouped))
    return labels


def keyword_labels(texts: list[str], emotions: list[str]) -> list[str]:
    """Agrawal and An's baseline, with the ontology's words: the most frequent emotion among those that match."""
    nlp = spacy.blank("en")
    nlp.add_pipe("ontology_emotion", config={"context": False})
    labels = []
    for doc in nlp.pipe(texts):
        counts = Counter(
            label_in(emotions, doc[s.start : s.end]._.ontology_emotion_path) for s in doc.spans["ontology_emotion"]
        )
        labels.append(max(sorted(counts.keys() - {NEUTRAL}), key=counts.get, default=NEUTRAL))
    return labels


def label_in(emotions: list[str], path: list[str]) -> str:
    """The deepest class on an ontology's path that the task has a label for, or else one that a label takes in."""
    found = [
        *(name for name in reversed(path) if name in emotions),
        *(best_label({n: 1}, emotions) for n in reversed(path)),
    ]
    return next((label for label in found if label != NEUTRAL), NEUTRAL)


def vader_valences(texts: list[str]) -> list[float]:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    vader = SentimentIntensityAnalyzer()
    return [vader.polarity_scores(text)["compound"] for text in texts]


def transformer_labels(texts: list[str], emotions: list[str], grouped: bool, threshold: float | None) -> list[str]:
    """Zero-shot: a softmax over the text's nearness to each feeling's seeds, in "I feel ...", then grouped."""
    shares = grouping(tuple(emotions), grouped)
    cosines = encodings(TRANSFORMER, texts) @ anchors().T
    odds = np.exp(cosines / TRANSFORMER_TEMPERATURE) @ shares
    nearest = cosines[:, shares.any(axis=1)].max(axis=1)
    floor = TRANSFORMER_THRESHOLD if threshold is None else -1
    return [
        emotions[best] if near >= floor else NEUTRAL for best, near in zip(odds.argmax(axis=1), nearest, strict=True)
    ]


@cache
def anchors() -> np.ndarray:
    seeds = bundled_catalogue().seeds
    means = np.array([encodings(TRANSFORMER, [f"I feel {seed}." for seed in seeds[f]]).mean(axis=0) for f in FEELINGS])
    return means / np.linalg.norm(means, axis=1, keepdims=True)


def encodings(name: str, texts: list[str]) -> np.ndarray:
    """Kept on disk, and made with the same eight-bit layers as our encoder's."""
    return cached_encoder(name).encode(texts, name)


@cache
def cached_encoder(name: str):
    from spacy_unsed.training.encoder import Encoder

    return Encoder(name, CACHE, progress=False)
