"""The other systems that are measured beside ours."""

import re
from collections import Counter
from functools import cache

import spacy
from nrclex import NRCLex

from spacy_unsed.language.emotions import NEUTRAL, bundled_catalogue

WORD = re.compile(r"[a-z']+")
TRANSFORMER = "sentence-transformers/all-mpnet-base-v2"
TRANSFORMER_THRESHOLD = 0.15
"""The best on a sample of the tuning half, in steps of 0.05."""


def nrclex_labels(texts: list[str], emotions: list[str]) -> list[str]:
    """Its most frequent emotion among those of the task."""
    lexicon, labels = NRCLex(), []
    for text in texts:
        lexicon.load_token_list(WORD.findall(text.lower()))
        counts = {emotion: count for emotion in emotions if (count := lexicon.raw_emotion_scores.get(emotion))}
        labels.append(max(counts, key=counts.get, default=NEUTRAL))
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
    """The deepest class on an ontology's path that the task has a label for."""
    if "love" not in emotions:
        path = ["joy" if name == "love" else name for name in path]
    return next((name for name in reversed(path) if name in emotions), NEUTRAL)


def transformer_labels(texts: list[str], emotions: list[str], threshold: float | None) -> list[str]:
    """Zero-shot: the label whose seeds, each in "I feel ...", are nearest to the text."""
    import numpy as np

    model = transformer()
    anchors = np.array(
        [model.encode([f"I feel {seed}." for seed in bundled_catalogue().seeds[e]]).mean(axis=0) for e in emotions]
    )
    cosines = model.encode(texts, normalize_embeddings=True) @ (anchors.T / np.linalg.norm(anchors, axis=1))
    floor = TRANSFORMER_THRESHOLD if threshold is None else -1
    return [emotions[row.argmax()] if row.max() >= floor else NEUTRAL for row in cosines]


@cache
def transformer():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(TRANSFORMER, device="cpu")
